//! Operations whose result already exists: a constant, or one of their operands.

use crate::ir::{Editor, Inst, Opcode, Operand, Predicate, Traits, op};
use crate::pipeline::Rule;

#[rustfmt::skip]
const FOLDED: &[Opcode] = &[
    op::ADD, op::SUB, op::MUL, op::UDIV, op::SDIV, op::UREM, op::SREM, op::AND, op::OR, op::XOR, op::SHL, op::LSHR,
    op::ASHR, op::UMULH, op::SMULH, op::SMIN, op::SMAX, op::UMIN, op::UMAX, op::ABS, op::CTPOP, op::CTLZ, op::CTTZ,
    op::BSWAP, op::BITREVERSE, op::SEXT_INREG, op::ICMP, op::FCMP, op::SELECT, op::FADD, op::FSUB, op::FMUL, op::FDIV,
    op::FNEG, op::FABS, op::TRUNC, op::ZEXT, op::SEXT, op::ANYEXT, op::FPTRUNC, op::FPEXT, op::FPTOUI, op::FPTOSI,
    op::UITOFP, op::SITOFP, op::BITCAST, op::EXTRACT_ELEMENT, op::BUILD_VECTOR, op::FREEZE,
];

static IS_FOLDED: [bool; Opcode::FIRST_TARGET as usize] = {
    let (mut table, mut index) = ([false; Opcode::FIRST_TARGET as usize], 0);
    while index < FOLDED.len() {
        table[FOLDED[index].0 as usize] = true;
        index += 1;
    }
    table
};

pub(super) const RULES: &[Rule] = &[
    Rule::optimizing(
        "simplify",
        FOLDED,
        |edit, _, inst| simplify(edit, inst).map(|simpler| edit.replace(inst, simpler)),
        "The result is a constant or a value that already exists, so nothing needs computing.",
    ),
    Rule::optimizing(
        "constant-to-right",
        &[
            op::ADD,
            op::MUL,
            op::AND,
            op::OR,
            op::XOR,
            op::SMIN,
            op::SMAX,
            op::UMIN,
            op::UMAX,
            op::FADD,
            op::FMUL,
            op::ICMP,
            op::FCMP,
        ],
        |edit, _, inst| constant_to_right(edit, inst),
        "A constant goes on the right, where other rules and the target's immediate forms look for it.",
    ),
];

fn constant_to_right(edit: &mut Editor, inst: Inst) -> Option<()> {
    let start = edit.sources(inst).len() - 2;
    let (left, right) = (edit.source(inst, start), edit.source(inst, start + 1));
    (matches!(left, Operand::Const(..)) && !matches!(right, Operand::Const(..))).then_some(())?;
    if let Some(predicate) = edit.source(inst, 0).predicate() {
        edit.set_source(inst, 0, predicate.swapped().into());
    }
    edit.set_source(inst, start, right);
    edit.set_source(inst, start + 1, left);
    Some(())
}

/// What an instruction's result is equal to, if that takes no new instruction.
pub fn simplify(edit: &mut Editor, inst: Inst) -> Option<Operand> {
    let (opcode, ty) = (edit.opcode(inst), edit.ty(edit.result(inst)?));
    if IS_FOLDED.get(usize::from(opcode.0)) != Some(&true) {
        return None;
    }
    if edit.sources(inst).iter().all(|source| source.value().is_none()) {
        let sources = crate::ir::Operands::from_slice(edit.sources(inst));
        // Unspecified bits may as well be zeros.
        let folded = edit.fold(if opcode == op::ANYEXT { op::ZEXT } else { opcode }, ty, &sources);
        if folded.is_some() {
            return folded;
        }
    }
    match (opcode, edit.sources(inst)) {
        (op::SELECT, &[condition, if_true, if_false]) => match condition.as_unsigned() {
            Some(holds) => Some(if holds == 1 { if_true } else { if_false }),
            None if if_true == if_false => Some(if_true),
            None => (edit.ty(condition) == ty && if_true.is_all_ones() && if_false.is_zero()).then_some(condition),
        },
        (op::ICMP, &[Operand::Predicate(predicate), left, right]) => compare(edit, predicate, left, right),
        (op::TRUNC | op::BITCAST, &[value]) => {
            undo_cast(edit, opcode, value).filter(|&original| edit.ty(original) == ty)
        }
        (op::FNEG, &[value]) => edit.defined_by(value, op::FNEG).map(|[original]| original),
        (op::EXTRACT_ELEMENT, &[vector, index]) => edit.known_lane(vector, index.as_unsigned()?.try_into().ok()?),
        (op::BUILD_VECTOR, _) => None,
        (_, &[left, right]) if edit.info(inst).traits.contains(Traits::COMMUTATIVE) => {
            identity(opcode, left, right).or_else(|| identity(opcode, right, left))
        }
        (_, &[left, right]) => identity(opcode, left, right),
        _ => None,
    }
}

fn identity(opcode: Opcode, left: Operand, right: Operand) -> Option<Operand> {
    match (opcode, right.as_signed()) {
        (op::ADD | op::SUB | op::OR | op::XOR | op::SHL | op::LSHR | op::ASHR, Some(0)) => Some(left),
        (op::MUL | op::UDIV | op::SDIV, Some(1)) | (op::AND, Some(-1)) => Some(left),
        (op::MUL | op::AND | op::UMULH | op::SMULH, Some(0)) | (op::OR, Some(-1)) => Some(right),
        (op::SHL | op::LSHR | op::ASHR, _) if left.is_zero() => Some(left),
        (op::AND | op::OR | op::SMIN | op::SMAX | op::UMIN | op::UMAX, _) if left == right => Some(left),
        (op::FMUL | op::FDIV, _) if right.as_float() == Some(1.0) => Some(left),
        (op::FADD, _) if right.as_float().is_some_and(|zero| zero == 0.0 && zero.is_sign_negative()) => Some(left),
        _ => None,
    }
}

fn compare(edit: &Editor, predicate: Predicate, left: Operand, right: Operand) -> Option<Operand> {
    let truth = |holds: bool| Operand::int(edit.ty(left).with_element(crate::ir::Type::I1), holds.into());
    match predicate {
        Predicate::ULT | Predicate::UGE if right.is_zero() => Some(truth(predicate == Predicate::UGE)),
        Predicate::NE if right.is_zero() => {
            let original = edit
                .defined_by(left, op::ZEXT)
                .or_else(|| edit.defined_by(left, op::SEXT))
                .map_or(left, |[narrow]| narrow);
            (edit.ty(original).element_bits() == 1).then_some(original)
        }
        _ => None,
    }
}

fn undo_cast(edit: &Editor, opcode: Opcode, value: Operand) -> Option<Operand> {
    let inner = edit.definition(value)?;
    matches!((opcode, edit.opcode(inner)), (op::TRUNC, op::ZEXT | op::SEXT | op::ANYEXT) | (op::BITCAST, op::BITCAST))
        .then(|| edit.source(inner, 0))
}
