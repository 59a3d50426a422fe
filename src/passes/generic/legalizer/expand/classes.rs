//! Operations on the fields of a float: its class and its exponent.

use super::float::{compare_with, with_constant};
use crate::ir::{Editor, FloatFormat, Opcode, Operand, Operands, Predicate, Type, op};

/// The layout of an IEEE format.
#[derive(Clone, Copy)]
struct Fields {
    width: u32,
    fraction: u32,
    bias: i64,
}

impl Fields {
    fn of(ty: Type) -> Option<Fields> {
        let format =
            ty.float_format().filter(|format| !matches!(format, FloatFormat::X87 | FloatFormat::DoubleDouble))?;
        let (width, fraction) = (format.bits(), format.fraction_bits());
        Some(Fields { width, fraction, bias: (1 << (width - fraction - 2)) - 1 })
    }
}

pub(super) fn expand(edit: &mut Editor, opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<Operand> {
    match (opcode, sources) {
        (op::IS_FPCLASS, &[value, mask]) => is_in_classes(edit, value, mask.as_unsigned()?),
        (op::FLDEXP, &[value, exponent]) if ty.element_bits() == 16 => {
            let wide = edit.convert_float(value, ty.with_element(Type::F32));
            let scaled = edit.binary(op::FLDEXP, wide, exponent);
            Some(edit.convert_float(scaled, ty))
        }
        (op::FLDEXP, &[value, exponent]) => Some(ldexp(edit, Fields::of(ty)?, value, exponent)),
        _ => None,
    }
}

/// Without its sign, each class is one range of bit patterns.
fn is_in_classes(edit: &mut Editor, value: Operand, mask: u64) -> Option<Operand> {
    let ty = edit.ty(value);
    let (Fields { width, fraction, .. }, int) = (Fields::of(ty)?, ty.as_int());
    let bits = edit.bitcast(value, int);
    let all_but_sign = edit.bit_range(int, 0..width - 1);
    let size = edit.binary(op::AND, bits, all_but_sign);
    let (zero, smallest_normal) = (Operand::zero(int), edit.bit_range(int, fraction..fraction + 1));
    let (infinity, quiet) = (edit.bit_range(int, fraction..width - 1), edit.bit_range(int, fraction - 1..width - 1));
    // The mask's bits for the negative and the positive class, and the tests that its members pass.
    let classes: [(u32, u32, &[_]); 6] = [
        (0, 0, &[(Predicate::UGT, infinity), (Predicate::ULT, quiet)]),
        (1, 1, &[(Predicate::UGE, quiet)]),
        (2, 9, &[(Predicate::EQ, infinity)]),
        (3, 8, &[(Predicate::UGE, smallest_normal), (Predicate::ULT, infinity)]),
        (4, 7, &[(Predicate::NE, zero), (Predicate::ULT, smallest_normal)]),
        (5, 6, &[(Predicate::EQ, zero)]),
    ];
    let mut result = Operand::zero(ty.with_element(Type::I1));
    for (negative, positive, tests) in classes {
        let mut member = match (mask >> negative & 1, mask >> positive & 1) {
            (0, 0) => continue,
            (1, 0) => edit.compare(Predicate::SLT, bits, zero),
            (0, _) => edit.compare(Predicate::SGE, bits, zero),
            _ => Operand::int(edit.ty(result), -1),
        };
        for &(predicate, bound) in tests {
            let passes = edit.compare(predicate, size, bound);
            member = edit.binary(op::AND, passes, member);
        }
        result = edit.binary(op::OR, member, result);
    }
    Some(result)
}

/// One factor cannot span the whole range, so up to two fixed ones come first. Downward they stop short of the
/// subnormals, so that the result is rounded only once.
fn ldexp(edit: &mut Editor, fields: Fields, mut value: Operand, exponent: Operand) -> Operand {
    let (ty, Fields { fraction, bias, .. }) = (edit.ty(value), fields);
    let exponent_type = edit.ty(exponent);
    let wide = exponent_type.with_element(Type::int(exponent_type.element_bits().max(32)));
    let mut exponent = edit.resize(op::SEXT, exponent, wide);
    let directions = [(Predicate::SGT, bias, bias), (Predicate::SLT, 1 - bias, 2 - bias + i64::from(fraction))];
    for (beyond, limit, step) in directions {
        for _ in 0..2 {
            let is_beyond = edit.compare_int(beyond, exponent, limit);
            let scaled = with_constant(edit, op::FMUL, value, libm::exp2(step as f64));
            let rest = edit.binary_int(op::SUB, exponent, step);
            (value, exponent) = (edit.select(is_beyond, scaled, value), edit.select(is_beyond, rest, exponent));
        }
        exponent = edit.binary_int(if limit > 0 { op::SMIN } else { op::SMAX }, exponent, limit);
    }
    let biased = edit.binary_int(op::ADD, exponent, bias);
    let biased = edit.resize(op::ZEXT, biased, ty.as_int());
    let factor = edit.binary_int(op::SHL, biased, fraction.into());
    let factor = edit.bitcast(factor, ty);
    edit.binary(op::FMUL, value, factor)
}

/// A subnormal is first scaled up, so that its exponent can be read from its field.
pub(super) fn frexp(edit: &mut Editor, value: Operand, exponent_type: Type) -> Option<Operands> {
    let ty = edit.ty(value);
    let (Fields { width, fraction, bias }, int) = (Fields::of(ty)?, ty.as_int());
    let size = edit.unary(op::FABS, value);
    let is_tiny = compare_with(edit, Predicate::F_OLT, size, libm::exp2((1 - bias) as f64));
    let scaled = with_constant(edit, op::FMUL, value, libm::exp2(fraction.into()));
    let normal = edit.select(is_tiny, scaled, value);
    let (bits, field_mask) = (edit.bitcast(normal, int), edit.bit_range(int, fraction..width - 1));
    let field = edit.binary(op::AND, bits, field_mask);
    let others = edit.binary(op::XOR, bits, field);
    let mantissa = edit.binary_int(op::OR, others, (bias - 1) << fraction);
    let mantissa = edit.bitcast(mantissa, ty);

    let biased = edit.binary_int(op::LSHR, field, fraction.into());
    let offset = edit.select(is_tiny, Operand::int(int, bias - 1 + i64::from(fraction)), Operand::int(int, bias - 1));
    let exponent = edit.binary(op::SUB, biased, offset);
    let exponent = edit.resize(op::SEXT, exponent, exponent_type);
    let (nonzero, finite) =
        (compare_with(edit, Predicate::F_OGT, size, 0.0), compare_with(edit, Predicate::F_OLT, size, f64::INFINITY));
    let ordinary = edit.binary(op::AND, nonzero, finite);
    Some(Operands::from_slice(&[
        edit.select(ordinary, mantissa, value),
        edit.select(ordinary, exponent, Operand::zero(exponent_type)),
    ]))
}
