//! Conversions from the few that every target has.

use super::float::{compare_with, with_constant};
use crate::ir::{Editor, Opcode, Operand, Predicate, Type, op};

pub(super) fn expand(edit: &mut Editor, opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<Operand> {
    let &[value] = sources else { return None };
    let from = edit.ty(value);
    Some(match opcode {
        op::ZEXT | op::SEXT | op::ANYEXT if from.element() == Type::I1 => {
            let set = edit.int(ty, if opcode == op::SEXT { -1 } else { 1 });
            edit.select(value, set, Operand::zero(ty))
        }
        op::ZEXT => {
            let (wide, mask) = (edit.resize(op::ANYEXT, value, ty), edit.bit_range(ty, 0..from.element_bits()));
            edit.binary(op::AND, wide, mask)
        }
        op::SEXT => {
            let wide = edit.resize(op::ANYEXT, value, ty);
            edit.build(op::SEXT_INREG, ty, &[wide, Operand::Imm(from.element_bits().into())])
        }
        op::TRUNC if ty.element() == Type::I1 => {
            let lowest = edit.binary_int(op::AND, value, 1);
            edit.compare_int(Predicate::NE, lowest, 0)
        }
        op::LROUND | op::LRINT => {
            let whole = edit.unary(if opcode == op::LROUND { op::FROUND } else { op::FRINT }, value);
            edit.build(op::FPTOSI, ty, &[whole])
        }
        op::FPTOSI_SAT | op::FPTOUI_SAT => saturate(edit, value, ty, opcode == op::FPTOSI_SAT),
        op::FPTOUI => to_unsigned(edit, value, ty),
        op::UITOFP => from_unsigned(edit, value, ty)?,
        op::FPEXT if from.element_bits() == 16 && ty.element() != Type::F32 => {
            let single = edit.convert_float(value, ty.with_element(Type::F32));
            edit.convert_float(single, ty)
        }
        op::FPEXT if from.element_bits() == 16 => extend_to_single(edit, value),
        op::FPTRUNC if ty.element_bits() == 16 && from.element() == Type::F32 => round_single(edit, value, ty),
        op::FPTRUNC if ty.element_bits() == 16 && from.element() == Type::F64 => {
            let single = round_to_odd(edit, value);
            edit.convert_float(single, ty)
        }
        _ => return None,
    })
}

fn saturate(edit: &mut Editor, value: Operand, ty: Type, signed: bool) -> Operand {
    let magnitude_bits = ty.element_bits() - u32::from(signed);
    let limit = libm::exp2(magnitude_bits.into());
    let (smallest, largest) =
        (edit.bit_range(ty, magnitude_bits..ty.element_bits()), edit.bit_range(ty, 0..magnitude_bits));
    let converted = edit.build(if signed { op::FPTOSI } else { op::FPTOUI }, ty, &[value]);
    let exceptions = [
        (Predicate::F_OLE, if signed { -limit } else { 0.0 }, smallest),
        (Predicate::F_OGE, limit, largest),
        (Predicate::F_UNO, 0.0, Operand::zero(ty)),
    ];
    exceptions.into_iter().fold(converted, |otherwise, (predicate, bound, result)| {
        let applies = compare_with(edit, predicate, value, bound);
        edit.select(applies, result, otherwise)
    })
}

/// The upper half of the range is moved down into the signed one, and gets its top bit back afterwards.
fn to_unsigned(edit: &mut Editor, value: Operand, ty: Type) -> Operand {
    let top = ty.element_bits() - 1;
    let middle = libm::exp2(top.into());
    let lowered = with_constant(edit, op::FSUB, value, middle);
    let is_small = compare_with(edit, Predicate::F_OLT, value, middle);
    let in_range = edit.select(is_small, value, lowered);
    let (converted, top_bit) = (edit.build(op::FPTOSI, ty, &[in_range]), edit.bit_range(ty, top..top + 1));
    let restored = edit.select(is_small, Operand::zero(ty), top_bit);
    edit.binary(op::XOR, converted, restored)
}

fn from_unsigned(edit: &mut Editor, value: Operand, ty: Type) -> Option<Operand> {
    let bits = edit.ty(value).element_bits();
    let signed = edit.build(op::SITOFP, ty, &[value]);
    let large = if bits <= ty.float_format()?.fraction_bits() + 1 {
        with_constant(edit, op::FADD, signed, libm::exp2(bits.into()))
    } else {
        // The bit that halving drops still counts for rounding.
        let (half, dropped) = (edit.binary_int(op::LSHR, value, 1), edit.binary_int(op::AND, value, 1));
        let half = edit.binary(op::OR, half, dropped);
        let half = edit.build(op::SITOFP, ty, &[half]);
        edit.binary(op::FADD, half, half)
    };
    let is_large = edit.compare_int(Predicate::SLT, value, 0);
    Some(edit.select(is_large, large, signed))
}

/// The difference between the exponent biases of `float` and `half`, in the exponent field of a `float`.
const REBIAS: i64 = 112 << 23;
const SINGLE_INFINITY: i64 = 0x7F80_0000;
const HALF_INFINITY: i64 = 0x7C00;

fn extend_to_single(edit: &mut Editor, value: Operand) -> Operand {
    let from = edit.ty(value);
    let (word, single) = (from.with_element(Type::I32), from.with_element(Type::F32));
    let bits = edit.bitcast(value, from.as_int());
    let bits = edit.resize(op::ZEXT, bits, word);
    let raised = edit.binary_int(op::SHL, bits, 16);
    if from.element() == Type::BF16 {
        return edit.bitcast(raised, single);
    }
    let size = edit.binary_int(op::AND, bits, 0x7FFF);
    let aligned = edit.binary_int(op::SHL, size, 13);
    let (normal, special) =
        (edit.binary_int(op::ADD, aligned, REBIAS), edit.binary_int(op::OR, aligned, SINGLE_INFINITY));
    let units = edit.build(op::SITOFP, single, &[size]);
    let subnormal = with_constant(edit, op::FMUL, units, libm::exp2(-24.0));
    let subnormal = edit.bitcast(subnormal, word);
    let size = by_range(edit, size, subnormal, &[(0x400, normal), (HALF_INFINITY, special)]);
    let sign = edit.binary_int(op::AND, raised, 1 << 31);
    let result = edit.binary(op::OR, size, sign);
    edit.bitcast(result, single)
}

/// The result paired with the last start that `key` reaches, or else `lowest`.
fn by_range(edit: &mut Editor, key: Operand, lowest: Operand, ranges: &[(i64, Operand)]) -> Operand {
    ranges.iter().fold(lowest, |below, &(start, result)| {
        let is_below = edit.compare_int(Predicate::ULT, key, start);
        edit.select(is_below, below, result)
    })
}

/// Drops the lowest bits, rounding to nearest and ties to even. A carry runs on into the exponent, as it should.
fn shift_rounding(edit: &mut Editor, bits: Operand, dropped: i64) -> Operand {
    let kept = edit.binary_int(op::LSHR, bits, dropped);
    let odd = edit.binary_int(op::AND, kept, 1);
    let nudged = edit.binary_int(op::ADD, bits, (1 << (dropped - 1)) - 1);
    let nudged = edit.binary(op::ADD, nudged, odd);
    edit.binary_int(op::LSHR, nudged, dropped)
}

fn round_single(edit: &mut Editor, value: Operand, ty: Type) -> Operand {
    let word = ty.with_element(Type::I32);
    let bits = edit.bitcast(value, word);
    let size = edit.binary_int(op::AND, bits, 0x7FFF_FFFF);
    let rounded = if ty.element() == Type::BF16 {
        let finite = shift_rounding(edit, size, 16);
        by_range(edit, size, finite, &[(SINGLE_INFINITY + 1, Operand::int(word, 0x7FC0))])
    } else {
        // Beside 0.5, a float's last bit is worth as much as that of a subnormal half.
        let magnitude = edit.unary(op::FABS, value);
        let subnormal = with_constant(edit, op::FADD, magnitude, 0.5);
        let subnormal = edit.bitcast(subnormal, word);
        let subnormal = edit.binary_int(op::AND, subnormal, 0x7FF);
        let rebiased = edit.binary_int(op::SUB, size, REBIAS);
        let normal = shift_rounding(edit, rebiased, 13);
        let [infinity, nan] = [HALF_INFINITY, 0x7E00].map(|bits| Operand::int(word, bits));
        by_range(edit, size, subnormal, &[(113 << 23, normal), (143 << 23, infinity), (SINGLE_INFINITY + 1, nan)])
    };
    let lowered = edit.binary_int(op::LSHR, bits, 16);
    let sign = edit.binary_int(op::AND, lowered, 0x8000);
    let result = edit.binary(op::OR, rounded, sign);
    let result = edit.resize(op::ZEXT, result, ty.as_int());
    edit.bitcast(result, ty)
}

/// A `double` as a `float` whose last bit records that something was lost, so that rounding it again is still right.
fn round_to_odd(edit: &mut Editor, value: Operand) -> Operand {
    let from = edit.ty(value);
    let (word, single) = (from.with_element(Type::I32), from.with_element(Type::F32));
    let nearest = edit.convert_float(value, single);
    let back = edit.convert_float(nearest, from);
    let (new_size, old_size) = (edit.unary(op::FABS, back), edit.unary(op::FABS, value));
    let [went_out, lost] = [Predicate::F_OGT, Predicate::F_ONE].map(|predicate| {
        let holds = edit.compare(predicate, new_size, old_size);
        edit.resize(op::ZEXT, holds, word)
    });
    let bits = edit.bitcast(nearest, word);
    let truncated = edit.binary(op::SUB, bits, went_out);
    let odd = edit.binary(op::OR, truncated, lost);
    edit.bitcast(odd, single)
}
