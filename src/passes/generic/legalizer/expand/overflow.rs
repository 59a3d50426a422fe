//! Arithmetic that reports overflow, or stops at the end of the range.

use super::integer::sign_mask;
use crate::ir::{Editor, Opcode, Operand, Operands, Predicate, Type, op};

/// The plain operation behind one that reports overflow, and whether it is signed.
pub fn checked_operation(opcode: Opcode) -> Option<(Opcode, bool)> {
    Some(match opcode {
        op::UADDO => (op::ADD, false),
        op::SADDO => (op::ADD, true),
        op::USUBO => (op::SUB, false),
        op::SSUBO => (op::SUB, true),
        op::UMULO => (op::MUL, false),
        op::SMULO => (op::MUL, true),
        _ => return None,
    })
}

pub(super) fn checked(edit: &mut Editor, opcode: Opcode, left: Operand, right: Operand) -> Option<Operands> {
    let (operation, signed) = checked_operation(opcode)?;
    let result = edit.binary(operation, left, right);
    let overflow = match (operation, signed) {
        (op::ADD, false) => edit.compare(Predicate::ULT, result, left),
        (op::SUB, false) => edit.compare(Predicate::ULT, left, right),
        (op::MUL, _) => {
            let high = edit.binary(if signed { op::SMULH } else { op::UMULH }, left, right);
            let expected = if signed { sign_mask(edit, result) } else { Operand::zero(edit.ty(high)) };
            edit.compare(Predicate::NE, high, expected)
        }
        // A sum overflows when its sign differs from that of both terms; a difference is a sum read backward.
        _ => {
            let (sum, term) = if operation == op::ADD { (result, left) } else { (left, result) };
            let (first, second) = (edit.binary(op::XOR, sum, term), edit.binary(op::XOR, sum, right));
            let both = edit.binary(op::AND, first, second);
            edit.compare_int(Predicate::SLT, both, 0)
        }
    };
    Some(Operands::from_slice(&[result, overflow]))
}

pub(super) fn saturating(edit: &mut Editor, opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<Operand> {
    let &[left, right] = sources else { return None };
    let (result, overflow) = match opcode {
        op::UADDSAT => checked(edit, op::UADDO, left, right).map(|pair| (pair[0], pair[1]))?,
        op::USUBSAT => checked(edit, op::USUBO, left, right).map(|pair| (pair[0], pair[1]))?,
        op::SADDSAT => checked(edit, op::SADDO, left, right).map(|pair| (pair[0], pair[1]))?,
        op::SSUBSAT => checked(edit, op::SSUBO, left, right).map(|pair| (pair[0], pair[1]))?,
        op::USHLSAT | op::SSHLSAT => {
            let shifted = edit.binary(op::SHL, left, right);
            let back = edit.binary(if opcode == op::USHLSAT { op::LSHR } else { op::ASHR }, shifted, right);
            (shifted, edit.compare(Predicate::NE, back, left))
        }
        _ => return None,
    };
    let limit = match opcode {
        op::USUBSAT => Operand::zero(ty),
        op::UADDSAT | op::USHLSAT => edit.int(ty, -1),
        // A signed result overflows toward the side that the left operand is on.
        _ => {
            let (sign, largest) = (sign_mask(edit, left), edit.bit_range(ty, 0..ty.element_bits() - 1));
            edit.binary(op::XOR, sign, largest)
        }
    };
    Some(edit.select(overflow, limit, result))
}

/// Clamps a value to the range of a narrower integer.
pub fn clamp_to_width(edit: &mut Editor, value: Operand, bits: u32, signed: bool) -> Operand {
    let ty = edit.ty(value);
    let largest = edit.bit_range(ty, 0..bits - u32::from(signed));
    if !signed {
        return edit.binary(op::UMIN, value, largest);
    }
    let smallest = edit.bit_range(ty, bits - 1..ty.element_bits());
    let capped = edit.binary(op::SMIN, value, largest);
    edit.binary(op::SMAX, capped, smallest)
}
