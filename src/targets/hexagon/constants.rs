//! Putting constants in registers.

use super::instructions::*;
use super::properties::fits_signed;
use crate::ir::{Constant, Editor, Function, Operand, Type, bit_mask, op};

/// The type that stands for a register class after selection.
pub fn class_of(ty: Type) -> Type {
    match ty.bits() {
        1 => Type::I1,
        64 => Type::I64,
        _ => Type::I32,
    }
}

/// A constant's bits as they lie in a register, with the sign of a word extended.
pub fn number(function: &Function, constant: Operand) -> Option<i64> {
    let join = |ty: Type, lane: &dyn Fn(usize) -> Option<u64>| {
        let width = ty.element_bits();
        let place = |all: u64, index: u32| Some(all | (lane(index as usize)? & bit_mask(width)) << (index * width));
        let bits = (0..ty.lanes()).try_fold(0, place)?;
        Some(if ty.bits() == 32 { i64::from(bits as i32) } else { bits as i64 })
    };
    match (constant, function.constants.get(constant)) {
        (Operand::Imm(number), _) => Some(number),
        (Operand::Const(ty, bits), _) if ty.bits() <= 64 => join(ty, &|_| Some(bits)),
        (Operand::Pooled(ty, _), Some(Constant::Elements(lanes))) if ty.is_vector() && ty.bits() <= 64 => {
            join(ty, &|index| match lanes[index] {
                Operand::Const(_, bits) => Some(bits),
                other => other.is_undefined().then_some(0),
            })
        }
        _ => None,
    }
}

/// The high and the low word of a pair.
pub fn halves(number: i64) -> [i64; 2] {
    [number >> 32, i64::from(number as i32)]
}

/// Emits `to = from` at the cursor, with the cheapest instruction if `from` is a constant.
pub fn materialize(edit: &mut Editor, to: Operand, from: Operand) {
    let imm = Operand::Imm;
    match (class_of(edit.ty(to)), number(edit, from)) {
        _ if from.is_undefined() => edit.emit(op::IMPLICIT_DEF, &[to], &[]),
        (Type::I1, Some(number)) => edit.emit(if number == 0 { PS_false } else { PS_true }, &[to], &[]),
        (Type::I32, Some(number)) => edit.emit(A2_tfrsi, &[to], &[imm(i64::from(number as i32))]),
        (_, Some(number)) => match halves(number) {
            _ if fits_signed(number, 8) => edit.emit(A2_tfrpi, &[to], &[imm(number)]),
            [high, low] if fits_signed(low, 8) => edit.emit(A2_combineii, &[to], &[imm(high), imm(low)]),
            [high, low] if fits_signed(high, 8) => edit.emit(A4_combineii, &[to], &[imm(high), imm(low)]),
            _ => edit.emit(CONST64, &[to], &[imm(number)]),
        },
        _ if matches!(from, Operand::Global(..) | Operand::Symbol(_)) => edit.emit(A2_tfrsi, &[to], &[from]),
        _ => edit.emit(op::COPY, &[to], &[from]),
    };
}

/// The operand itself if it is a register; otherwise a new one that holds it.
pub fn in_register(edit: &mut Editor, operand: Operand, class: Type) -> Operand {
    if matches!(operand, Operand::Value(_) | Operand::Part(..) | Operand::Register(_)) {
        return operand;
    }
    let register = edit.new_value(class).into();
    materialize(edit, register, operand);
    register
}

/// The number in a register, if a selected instruction sets it to one.
pub fn selected_number(function: &Function, operand: Operand) -> Option<i64> {
    if let Operand::Part(pair, part) = operand {
        return selected_number(function, pair.into()).map(|number| halves(number)[1 - usize::from(part.0)]);
    }
    let Some(definition) = function.definition(operand) else { return number(function, operand) };
    match (function.opcode(definition), function.sources(definition)) {
        (A2_tfrsi | A2_tfrpi | CONST64, &[Operand::Imm(number)]) => Some(number),
        (A2_combineii | A4_combineii, &[Operand::Imm(high), Operand::Imm(low)]) => Some(high << 32 | low & 0xFFFF_FFFF),
        _ => None,
    }
}
