//! Signed conversions for a target that converts only between `float` and 32-bit integers. They round as the real
//! ones do.

use super::float::with_constant;
use super::integer::{negate_by, sign_mask};
use crate::ir::{Editor, Opcode, Operand, Predicate, Type, op};

pub(super) fn expand(edit: &mut Editor, opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<Operand> {
    let &[value] = sources else { return None };
    Some(match (opcode, edit.ty(value), ty) {
        (op::SITOFP, Type::I32, Type::F64) => word_to_double(edit, value),
        (op::SITOFP, Type::I64, Type::F64) => long_to_double(edit, value),
        (op::SITOFP, Type::I64, Type::F32) => long_to_single(edit, value),
        (op::FPTOSI, Type::F32 | Type::F64, Type::I32 | Type::I64) => to_integer(edit, value, ty)?,
        _ => return None,
    })
}

/// In a `double` from 2⁵² up, the last bit counts one. So a word put in its low bits is just added to that.
fn word_to_double(edit: &mut Editor, value: Operand) -> Operand {
    const TWO_TO_52: i64 = 0x4330_0000;
    let biased = edit.binary_int(op::XOR, value, 1 << 31);
    let bits = edit.build(op::MERGE, Type::I64, &[biased, Operand::int(Type::I32, TWO_TO_52)]);
    let sum = edit.bitcast(bits, Type::F64);
    with_constant(edit, op::FSUB, sum, libm::exp2(52.0) + libm::exp2(31.0))
}

/// Each half converts exactly, so only their sum rounds.
fn long_to_double(edit: &mut Editor, value: Operand) -> Operand {
    let [low, high] = [(); 2].map(|()| edit.new_value(Type::I32).into());
    edit.emit(op::UNMERGE, &[low, high], &[value]);
    let (low, high) = (edit.build(op::UITOFP, Type::F64, &[low]), edit.build(op::SITOFP, Type::F64, &[high]));
    let high = with_constant(edit, op::FMUL, high, libm::exp2(32.0));
    edit.binary(op::FADD, high, low)
}

/// Converts the top 32 bits, with the lowest set if any below them is, and scales that back up.
fn long_to_single(edit: &mut Editor, value: Operand) -> Operand {
    let sign = sign_mask(edit, value);
    let size = negate_by(edit, value, sign);
    let high = edit.binary_int(op::LSHR, size, 32);
    let high = edit.resize(op::ZEXT, high, Type::I32);
    let zeros = edit.unary(op::CTLZ, high);
    let dropped = edit.binary(op::SUB, Operand::int(Type::I32, 32), zeros);
    let top = edit.binary(op::LSHR, size, dropped);
    let restored = edit.binary(op::SHL, top, dropped);
    let is_inexact = edit.compare(Predicate::NE, restored, size);
    let [top, sticky, sign] = [top, is_inexact, sign].map(|part| edit.resize(op::ZEXT, part, Type::I32));
    let kept = edit.binary(op::OR, top, sticky);
    let rounded = edit.build(op::UITOFP, Type::F32, &[kept]);

    let exponent = edit.binary_int(op::ADD, dropped, 127);
    let (exponent, sign) = (edit.binary_int(op::SHL, exponent, 23), edit.binary_int(op::SHL, sign, 31));
    let scale = edit.binary(op::OR, exponent, sign);
    let scale = edit.bitcast(scale, Type::F32);
    edit.binary(op::FMUL, rounded, scale)
}

/// Puts the significand at the top of 64 bits, and shifts it down as far as the exponent says.
fn to_integer(edit: &mut Editor, value: Operand, ty: Type) -> Option<Operand> {
    let float = edit.ty(value);
    let fraction = i64::from(float.float_format()?.fraction_bits());
    let exponent_bits = i64::from(float.bits()) - 1 - fraction;
    let bits = edit.bitcast(value, float.as_int());
    let exponent = edit.binary_int(op::LSHR, bits, fraction);
    let exponent = edit.resize(op::ZEXT, exponent, Type::I32);
    let exponent = edit.binary_int(op::AND, exponent, (1 << exponent_bits) - 1);
    let distance = edit.binary(op::SUB, Operand::int(Type::I32, (1 << (exponent_bits - 1)) - 1 + 63), exponent);

    let wide = edit.resize(op::SEXT, bits, Type::I64);
    let raised = edit.binary_int(op::SHL, wide, 63 - fraction);
    let (significand, count) = (edit.binary_int(op::OR, raised, i64::MIN), edit.binary_int(op::AND, distance, 63));
    let (size, sign) = (edit.binary(op::LSHR, significand, count), sign_mask(edit, wide));
    let [size, sign] = [size, sign].map(|part| edit.resize(op::ZEXT, part, ty));
    let (whole, is_below_one) = (negate_by(edit, size, sign), edit.compare_int(Predicate::SGT, distance, 63));
    Some(edit.select(is_below_one, Operand::zero(ty), whole))
}
