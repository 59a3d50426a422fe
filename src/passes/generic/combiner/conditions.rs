//! Comparisons, and the selects and branches that use them.

use crate::analysis::{KnownBits, sign_bits};
use crate::ir::{Editor, Inst, Opcode, Operand, Predicate, Type, op};
use crate::pipeline::{Context, Rule};

pub(super) const RULES: &[Rule] = &[
    Rule::optimizing("invert-compare", &[op::XOR], invert_compare, "The opposite comparison needs no negation."),
    Rule::optimizing(
        "swap-arms",
        &[op::BRCOND, op::SELECT],
        swap_arms,
        "Swapping the two outcomes does the negation's work.",
    ),
    Rule::optimizing(
        "select-to-logic",
        &[op::SELECT],
        select_to_logic,
        "A choice between booleans, one of them constant, is an `and` or an `or`.",
    ),
    Rule::optimizing(
        "select-to-extremum",
        &[op::SELECT],
        select_to_extremum,
        "The select picks the smaller or the larger of the values that it compares.",
    ),
    Rule::optimizing(
        "compare-difference",
        &[op::ICMP],
        compare_difference,
        "A difference is zero just when its operands are equal.",
    ),
    Rule::optimizing(
        "narrow-compare",
        &[op::ICMP],
        narrow_compare,
        "Both sides were extended from 32 bits, and compare the same way there.",
    ),
];

fn negated(edit: &Editor, condition: Operand) -> Option<Operand> {
    edit.defined_by(condition, op::XOR).filter(|[_, ones]| ones.is_all_ones()).map(|[original, _]| original)
}

fn invert_compare(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let condition = negated(edit, edit.defs(inst)[0]).filter(|&condition| edit.has_one_use(condition))?;
    let compare = edit.definition(condition).filter(|&compare| matches!(edit.opcode(compare), op::ICMP | op::FCMP))?;
    edit.set_source(compare, 0, edit.source(compare, 0).predicate()?.inverse().into());
    edit.replace(inst, condition);
    Some(())
}

fn swap_arms(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [condition, if_true, if_false] = edit.unpack(inst)?;
    let original = negated(edit, condition)?;
    edit.rewrite(inst, edit.opcode(inst), &[original, if_false, if_true]);
    Some(())
}

/// Machine IR has no poison that an unchosen operand could spread, so this is safe here though not in LLVM IR.
fn select_to_logic(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [condition, if_true, if_false] = edit.unpack(inst)?;
    (edit.result_type(inst) == edit.ty(condition)).then_some(())?;
    match (if_true.as_unsigned(), if_false.as_unsigned()) {
        (Some(1), _) => edit.rewrite(inst, op::OR, &[condition, if_false]),
        (_, Some(0)) => edit.rewrite(inst, op::AND, &[condition, if_true]),
        _ => return None,
    }
    Some(())
}

fn select_to_extremum(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [condition, if_true, if_false] = edit.unpack(inst)?;
    let [predicate, left, right] = edit.defined_by(condition, op::ICMP).filter(|_| edit.ty(if_true).bits() > 1)?;
    let predicate = match (if_true, if_false) {
        arms if arms == (left, right) => predicate.predicate()?,
        arms if arms == (right, left) => predicate.predicate()?.swapped(),
        _ => return None,
    };
    let opcode = match predicate.strict() {
        Predicate::SLT => op::SMIN,
        Predicate::SGT => op::SMAX,
        Predicate::ULT => op::UMIN,
        Predicate::UGT => op::UMAX,
        _ => return None,
    };
    edit.rewrite(inst, opcode, &[left, right]);
    Some(())
}

fn compare_difference(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [predicate, difference, zero] = edit.unpack(inst)?;
    (predicate.predicate()?.is_equality() && zero.is_zero() && edit.has_one_use(difference)).then_some(())?;
    let [left, right] = edit.defined_by(difference, op::SUB).or_else(|| edit.defined_by(difference, op::XOR))?;
    edit.rewrite(inst, op::ICMP, &[predicate, left, right]);
    Some(())
}

fn narrow_compare(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [predicate, left, right] = edit.unpack(inst).filter(|&[_, left, _]| edit.ty(left) == Type::I64)?;
    let narrow = |source: Operand, extension: Opcode| match source {
        Operand::Const(_, bits) => {
            let fits = if extension == op::SEXT {
                sign_bits(edit, source) > 32
            } else {
                KnownBits::of(edit, source).active_bits() <= 32
            };
            fits.then(|| Operand::int(Type::I32, bits as i64))
        }
        _ => edit.defined_by(source, extension).map(|[narrow]| narrow).filter(|&narrow| edit.ty(narrow) == Type::I32),
    };
    let predicate = predicate.predicate()?;
    let sources =
        [(op::SEXT, predicate), (op::ZEXT, predicate.unsigned())].into_iter().find_map(|(extension, predicate)| {
            Some([predicate.into(), narrow(left, extension)?, narrow(right, extension)?])
        })?;
    edit.rewrite(inst, op::ICMP, &sources);
    Some(())
}
