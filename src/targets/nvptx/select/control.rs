//! Comparisons, selects, branches, and what a thread knows about its place.

use super::{bit_type, bits_input, choose, float, number_type, register, word_constant};
use crate::ir::{Editor, Inst, Keyword, Operand, Predicate, Type, op};
use crate::pipeline::{Context, Rule};
use crate::targets::nvptx::instructions::{self as ptx, word};

pub(super) const RULES: &[Rule] = &[
    Rule::optimizing(
        "compare-and-combine",
        &[op::AND, op::OR, op::XOR],
        compare_and_combine,
        "`setp` can combine its outcome with another predicate.",
    ),
    Rule::lowering(
        "compare",
        &[op::ICMP, op::FCMP],
        compare,
        "`setp` puts the outcome of a comparison in a predicate register.",
    ),
    Rule::lowering("select", &[op::SELECT], select, "`selp` picks a value by a predicate."),
    Rule::lowering(
        "branch",
        &[op::BR, op::BRCOND, op::BRJT],
        branch,
        "A branch is `bra`, guarded by a predicate if it has a condition; a table is `brx.idx`.",
    ),
    Rule::lowering(
        "stop",
        &[op::UNREACHABLE, op::TRAP, op::DEBUGTRAP],
        stop,
        "ptxas must see that control goes no further.",
    ),
    Rule::lowering(
        "barrier",
        &[op::BARRIER],
        |edit, _, inst| choose(edit, inst, ptx::BAR, &[word_constant(0)], &[]),
        "`bar.sync` waits for the block, and orders its memory accesses.",
    ),
    Rule::lowering(
        "special-register",
        &[op::LOCAL_ID, op::LOCAL_SIZE, op::GROUP_ID, op::GROUP_COUNT],
        position,
        "A thread reads its position from a special register.",
    ),
];

/// `None` for the two predicates that are constant.
fn condition(predicate: Predicate) -> Option<Keyword> {
    const FLOAT: [(Predicate, Keyword); 14] = [
        (Predicate::F_OEQ, word::EQ),
        (Predicate::F_ONE, word::NE),
        (Predicate::F_OLT, word::LT),
        (Predicate::F_OLE, word::LE),
        (Predicate::F_OGT, word::GT),
        (Predicate::F_OGE, word::GE),
        (Predicate::F_UEQ, word::EQU),
        (Predicate::F_UNE, word::NEU),
        (Predicate::F_ULT, word::LTU),
        (Predicate::F_ULE, word::LEU),
        (Predicate::F_UGT, word::GTU),
        (Predicate::F_UGE, word::GEU),
        (Predicate::F_ORD, word::NUM),
        (Predicate::F_UNO, word::NAN),
    ];
    // An integer predicate has the modifier of the ordered float one with the same outcomes.
    let outcomes = |predicate: Predicate| [-1, 0, 1].map(|sign: i32| predicate.holds(Some(sign.cmp(&0))));
    FLOAT
        .iter()
        .find(|row| if predicate.is_float() { row.0 == predicate } else { outcomes(row.0) == outcomes(predicate) })
        .map(|row| row.1)
}

/// Makes `inst` a `setp` that does the work of `comparison`, and perhaps of a logical operation with a predicate.
fn set_predicate(
    edit: &mut Editor,
    cx: &Context,
    inst: Inst,
    comparison: Inst,
    logic: Option<(Keyword, Operand)>,
) -> Option<()> {
    let [predicate, left, right] = edit.unpack(comparison)?;
    let predicate = predicate.predicate()?;
    let (condition, ty) =
        (condition(predicate)?, number_type(edit.ty(left), predicate.is_signed() || predicate.is_equality()));
    match logic {
        Some((logic, other)) => {
            let modifiers = float::modifiers(edit, cx, &[condition, logic], &[ty]);
            choose(edit, inst, ptx::SETP_LOGIC, &[left, right, other], &modifiers)
        }
        None => {
            let modifiers = float::modifiers(edit, cx, &[condition], &[ty]);
            choose(edit, inst, ptx::SETP, &[left, right], &modifiers)
        }
    }
}

fn compare(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    set_predicate(edit, cx, inst, inst, None).or_else(|| {
        let holds = edit.source(inst, 0).predicate()? == Predicate::F_TRUE;
        edit.rewrite(inst, ptx::MOV, &[Operand::int(Type::I1, holds.into()), word::PRED.into()]);
        Some(())
    })
}

fn compare_and_combine(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    (edit.result_type(inst) == Type::I1).then_some(())?;
    let (comparison, other) = super::either_way(edit, inst, |other, outcome| {
        let comparison =
            edit.definition(outcome).filter(|&comparison| matches!(edit.opcode(comparison), op::ICMP | op::FCMP))?;
        (edit.has_one_use(outcome) && edit.block_of(comparison) == edit.block_of(inst) && !other.is_constant())
            .then_some((comparison, other))
    })?;
    let logic = match edit.opcode(inst) {
        op::AND => word::AND,
        op::OR => word::OR,
        _ => word::XOR,
    };
    set_predicate(edit, cx, inst, comparison, Some((logic, other)))
}

fn select(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([condition, if_true, if_false], ty) = (edit.unpack(inst)?, edit.result_type(inst));
    let sources =
        [bits_input(edit, if_true), bits_input(edit, if_false), register(edit, condition), bit_type(ty).into()];
    edit.rewrite(inst, ptx::SELP, &sources);
    Some(())
}

fn branch(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let first = register(edit, edit.source(inst, 0));
    edit.set_source(inst, 0, first);
    let opcode = match edit.opcode(inst) {
        op::BR => ptx::BRA,
        op::BRCOND => ptx::BRA_IF,
        _ => ptx::BRX,
    };
    edit.set_opcode(inst, opcode);
    Some(())
}

fn stop(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let opcode = match edit.opcode(inst) {
        op::UNREACHABLE => ptx::EXIT,
        op::TRAP => ptx::TRAP,
        _ => ptx::BRKPT,
    };
    choose(edit, inst, opcode, &[], &[])
}

fn position(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let names = match edit.opcode(inst) {
        op::LOCAL_ID => ["tid.x", "tid.y", "tid.z"],
        op::LOCAL_SIZE => ["ntid.x", "ntid.y", "ntid.z"],
        op::GROUP_ID => ["ctaid.x", "ctaid.y", "ctaid.z"],
        _ => ["nctaid.x", "nctaid.y", "nctaid.z"],
    };
    let name = edit.symbol(names.get(edit.source(inst, 0).as_unsigned()? as usize)?);
    if edit.result_type(inst) == Type::I32 {
        return choose(edit, inst, ptx::MOV_SPECIAL, &[name], &[word::U32]);
    }
    let narrow = super::build(edit, ptx::MOV_SPECIAL, Type::I32, &[name], &[word::U32]);
    choose(edit, inst, ptx::CVT, &[narrow], &[word::U64, word::U32])
}
