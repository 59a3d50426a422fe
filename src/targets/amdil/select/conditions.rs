//! Comparisons, selects and branches. True is a lane of ones, and any lane that is not zero counts as true.

use super::super::instructions::{self as il, comparisons, computed_as};
use super::lanes::{input, lane};
use super::{lanewise, word};
use crate::ir::{Editor, Inst, Operand, Predicate, Type, op};
use crate::pipeline::{Context, Rule};

pub const RULES: &[Rule] = &[
    Rule::optimizing(
        "test-lane",
        &[op::SELECT, op::BRCOND],
        test_lane,
        "A select or a branch tests its lane against zero, so it needs no such comparison and no negation before it.",
    ),
    Rule::lowering("compare", &[op::ICMP, op::FCMP], compare, "A comparison fills its lane with ones or zeros."),
    Rule::lowering("select", &[op::SELECT], select, "A conditional move picks lane by lane."),
    Rule::lowering("branch", &[op::BRCOND], select, "The branch stays until the structurizer nests it."),
];

fn select(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    choose(edit, inst, edit.unpack(inst)?)
}

fn choose(edit: &mut Editor, inst: Inst, sources: [Operand; 3]) -> Option<()> {
    lanewise(edit, inst, if edit.opcode(inst) == op::SELECT { il::CMOVLOG } else { il::BRANCH }, &sources)
}

fn test_lane(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [condition, yes, no] = edit.unpack(inst)?;
    let test = edit.definition(condition)?;
    let (tested, is_inverted) = match (edit.opcode(test), edit.sources(test)) {
        (op::XOR, &[inner, ones]) if ones.is_all_ones() => (inner, true),
        (op::ICMP, &[Operand::Predicate(predicate), value, zero])
            if predicate.is_equality() && zero.is_zero() && edit.ty(value).element() == Type::I32 =>
        {
            (value, predicate == Predicate::EQ)
        }
        _ => return None,
    };
    choose(edit, inst, if is_inverted { [tested, no, yes] } else { [tested, yes, no] })
}

fn compare(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [predicate, left, right] = edit.unpack(inst)?;
    let outcome = test(edit, edit.result_type(inst), predicate.predicate()?, left, right);
    match outcome {
        Operand::Value(_) => edit.substitute(inst, outcome),
        _ => edit.rewrite(inst, op::COPY, &[outcome]),
    }
    Some(())
}

/// Only `une` is true for NaN, so the other unordered predicates negate their opposite.
fn test(edit: &mut Editor, ty: Type, predicate: Predicate, left: Operand, right: Operand) -> Operand {
    let kind = computed_as(edit.ty(left));
    let find = |wanted| comparisons().find(|row| (row.1, row.2) == (wanted, kind)).map(|row| row.0);
    let as_it_is = find(predicate).map(|opcode| (opcode, [left, right]));
    if let Some((opcode, sources)) = as_it_is.or_else(|| Some((find(predicate.swapped())?, [right, left]))) {
        let sources = sources.map(|source| input(edit, source));
        // A comparison of lane pairs writes a pair.
        let outcome = edit.build(opcode, if kind.bits() == 64 { Type::I64 } else { ty }, &sources);
        return if kind.bits() == 64 { lane(edit, outcome, 0) } else { outcome };
    }
    let (opcode, parts) = match predicate {
        Predicate::F_FALSE => return Operand::zero(ty),
        Predicate::F_ONE => (il::BINARY_OR_v4i32, [(Predicate::F_OLT, left, right), (Predicate::F_OLT, right, left)]),
        Predicate::F_ORD => (il::BINARY_AND_v4i32, [left, right].map(|value| (Predicate::F_OEQ, value, value))),
        Predicate::F_UNO => (il::BINARY_OR_v4i32, [left, right].map(|value| (Predicate::F_UNE, value, value))),
        _ => {
            let opposite = test(edit, ty, predicate.inverse(), left, right);
            return edit.build(il::BINARY_XOR_v4i32, ty, &[opposite, word(-1)]);
        }
    };
    let parts = parts.map(|(predicate, left, right)| test(edit, ty, predicate, left, right));
    edit.build(opcode, ty, &parts)
}
