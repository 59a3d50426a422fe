//! Finds a constant, or a value that already exists, that an instruction is equal to. It makes no instructions.

use crate::analysis::alias::Displacement;
use crate::ir::{Editor, Function, Header, Inst, Opcode, Operand, Operands, Traits, op};

pub fn simplify(edit: &mut Editor, header: &Header, inst: Inst) -> Option<Operand> {
    let (result, opcode) = (edit.result(inst)?, edit.opcode(inst));
    let is_pure = !edit.info(inst).traits.intersects(Traits::READS | Traits::EFFECTS | Traits::PINNED);
    if is_pure && edit.sources(inst).iter().all(|source| source.value().is_none()) {
        let sources = Operands::from_slice(edit.sources(inst));
        if let Some(constant) = edit.fold(opcode, edit.ty(result), &sources) {
            return Some(constant);
        }
    }
    existing(edit, header, inst).filter(|&simpler| simpler != result.into() && edit.ty(simpler) == edit.ty(result))
}

fn existing(function: &Editor, header: &Header, inst: Inst) -> Option<Operand> {
    let (opcode, ty) = (function.opcode(inst), function.result_type(inst));
    let undone = |operand, inverses: &[Opcode]| {
        inverses.iter().find_map(|&inverse| function.defined_by(operand, inverse)).map(|[original]| original)
    };
    match (opcode, function.sources(inst)) {
        (op::PHI, _) => {
            let mut values =
                function.incoming(inst).map(|(value, _)| value).filter(|&value| value != function.defs(inst)[0]);
            values.next().filter(|&first| values.all(|value| value == first))
        }
        (op::SELECT, &[Operand::Const(_, holds), if_true, if_false]) => {
            Some(if holds != 0 { if_true } else { if_false })
        }
        (op::SELECT, &[condition, Operand::TRUE, Operand::FALSE]) => Some(condition),
        (op::SELECT, &[_, if_true, if_false]) => (if_true == if_false).then_some(if_true),
        (op::ICMP, &[Operand::Predicate(predicate), left @ Operand::Value(_), right]) if left == right => {
            Some(Operand::int(ty, predicate.holds(Some(std::cmp::Ordering::Equal)).into()))
        }
        (op::ICMP, &[Operand::Predicate(crate::ir::Predicate::NE), widened, zero]) if zero.is_zero() => {
            undone(widened, &[op::ZEXT, op::SEXT])
        }
        (op::GEP, &[pointer, ..]) => Displacement::of_inst(function, header, inst)
            .filter(|moved| moved.constant == 0 && moved.scaled.is_empty())
            .map(|_| pointer),
        (op::TRUNC, &[wide]) => undone(wide, &[op::ZEXT, op::SEXT]),
        (op::BITCAST, &[operand]) if function.ty(operand) == ty => Some(operand),
        (op::BITCAST | op::FNEG | op::ADDRSPACE_CAST, &[operand]) => undone(operand, &[opcode]),
        (op::FREEZE, &[constant @ Operand::Const(..)]) => Some(constant),
        (op::EXTRACT_ELEMENT, &[vector, index]) => function
            .known_lane(vector, index.as_unsigned().filter(|&lane| lane < function.ty(vector).lanes().into())? as u32),
        (op::EXTRACT_VALUE, [whole, path @ ..]) => inserted_member(function, *whole, path),
        (_, &[left, right]) => {
            let is_commutative = function.info(inst).traits.contains(Traits::COMMUTATIVE);
            identity(opcode, left, right).or_else(|| identity(opcode, right, left).filter(|_| is_commutative))
        }
        _ => None,
    }
}

fn identity(opcode: Opcode, left: Operand, right: Operand) -> Option<Operand> {
    match (opcode, right.as_signed()) {
        (op::ADD | op::SUB | op::OR | op::XOR | op::SHL | op::LSHR | op::ASHR, Some(0)) => Some(left),
        (op::MUL | op::UDIV | op::SDIV, Some(1)) | (op::AND, Some(-1)) => Some(left),
        (op::MUL | op::AND, Some(0)) | (op::OR, Some(-1)) => Some(right),
        (op::AND | op::OR | op::SMIN | op::SMAX | op::UMIN | op::UMAX, _) if left == right => Some(left),
        _ => None,
    }
}

/// The member that a recent `insertvalue` put at this path.
fn inserted_member(function: &Function, mut whole: Operand, path: &[Operand]) -> Option<Operand> {
    const MAX_STEPS: usize = 32;
    for _ in 0..MAX_STEPS {
        let insert = function.definition(whole).filter(|&inst| function.opcode(inst) == op::INSERT_VALUE)?;
        let [older, member, inserted_at @ ..] = function.sources(insert) else { return None };
        if inserted_at.iter().zip(path).all(|(this, that)| this == that) {
            return (inserted_at.len() == path.len()).then_some(*member);
        }
        whole = *older;
    }
    None
}
