//! IEEE arithmetic on `half`, `bfloat`, `float` and `double`, rounding to nearest even.
//!
//! All of it is done in `f64`. For the basic operations that is wide enough for a second rounding to do no harm. Where
//! it is not, the first rounding is "to odd": an inexact result gets its last bit set, so it cannot pass for a tie.

use std::f64::consts::PI;

use half::{bf16, f16};

use super::{Operation, Scalar, Undefined};
use crate::ir::{Opcode, Type, bit_mask, op, sign_extend};

pub fn decode(ty: Type, bits: u64) -> Result<f64, Undefined> {
    Ok(match ty {
        Type::F32 => f32::from_bits(bits as u32).into(),
        Type::F64 => f64::from_bits(bits),
        Type::F16 => f16::from_bits(bits as u16).to_f32().into(),
        Type::BF16 => bf16::from_bits(bits as u16).to_f32().into(),
        _ => return Err(Undefined::Unsupported),
    })
}

/// The nearest float of a type.
pub fn encode(ty: Type, number: f64) -> Result<u64, Undefined> {
    Ok(match ty {
        Type::F32 if number.is_nan() => 0x7FC0_0000,
        Type::F64 if number.is_nan() => 0x7FF8 << 48,
        Type::F16 if number.is_nan() => 0x7E00,
        Type::BF16 if number.is_nan() => 0x7FC0,
        Type::F32 => (number as f32).to_bits().into(),
        Type::F64 => number.to_bits(),
        Type::F16 => f16::from_f32(single_to_odd(number)).to_bits().into(),
        Type::BF16 => bf16::from_f32(single_to_odd(number)).to_bits().into(),
        _ => return Err(Undefined::Unsupported),
    })
}

fn single_to_odd(number: f64) -> f32 {
    let nearest = number as f32;
    match nearest.to_bits() & 1 {
        0 if f64::from(nearest) < number => nearest.next_up(),
        0 if f64::from(nearest) > number => nearest.next_down(),
        _ => nearest,
    }
}

/// The sum of two numbers, rounded to odd.
pub fn sum_to_odd(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let b_part = sum - a;
    let error = (a - (sum - b_part)) + (b - b_part);
    match sum.to_bits() & 1 {
        0 if error > 0.0 => sum.next_up(),
        0 if error < 0.0 => sum.next_down(),
        _ => sum,
    }
}

/// The float nearest to `magnitude` times 2 to the `exponent`.
pub(super) fn from_integer(ty: Type, negative: bool, magnitude: u64, exponent: i32) -> Result<u64, Undefined> {
    let (high, low) = ((magnitude & !0xFFFF_FFFF) as f64, (magnitude & 0xFFFF_FFFF) as f64);
    let number = libm::scalbn(if ty == Type::F64 { high + low } else { sum_to_odd(high, low) }, exponent);
    encode(ty, if negative { -number } else { number })
}

/// For a conversion to an integer: the whole number, whether the integer is signed, and whether it saturates.
pub(super) fn to_whole(opcode: Opcode, number: f64) -> Result<(f64, bool, bool), Undefined> {
    Ok(match opcode {
        op::FPTOUI => (libm::trunc(number), false, false),
        op::FPTOSI => (libm::trunc(number), true, false),
        op::FPTOUI_SAT => (libm::trunc(number), false, true),
        op::FPTOSI_SAT => (libm::trunc(number), true, true),
        op::LROUND => (libm::round(number), true, false),
        op::LRINT => (libm::roundeven(number), true, false),
        _ => return Err(Undefined::Unsupported),
    })
}

pub(super) fn apply(operation: Operation, result: Type, sources: &[Scalar; 3]) -> Result<u64, Undefined> {
    let [first, second, third] = *sources;
    let sign = bit_mask(first.ty.element_bits()) ^ bit_mask(first.ty.element_bits()) >> 1;
    match operation.opcode {
        op::COPY | op::FREEZE | op::BITCAST => Ok(first.bits),
        op::SELECT => Ok(if first.bits & 1 != 0 { second.bits } else { third.bits }),
        op::FNEG => Ok(first.bits ^ sign),
        op::FABS => Ok(first.bits & !sign),
        op::FCOPYSIGN => Ok(first.bits & !sign | second.bits & sign),
        op::UITOFP => from_integer(result, false, first.bits, 0),
        op::SITOFP => {
            let number = sign_extend(first.bits, first.ty.element_bits());
            from_integer(result, number < 0, number.unsigned_abs(), 0)
        }
        _ if result.is_int() => to_integer(operation, result.element_bits(), first, second),
        opcode => encode(result, arithmetic(opcode, sources)?),
    }
}

fn to_integer(operation: Operation, width: u32, first: Scalar, second: Scalar) -> Result<u64, Undefined> {
    let number = decode(first.ty, first.bits)?;
    let bits = match operation.opcode {
        op::FCMP => operation.predicate.holds(number.partial_cmp(&decode(second.ty, second.bits)?)).into(),
        op::IS_FPCLASS => second.bits >> class(first, number) & 1,
        op::FFREXP => libm::frexp(number).1 as u64,
        opcode => {
            let (whole, signed, saturates) = to_whole(opcode, number)?;
            let lowest: i128 = if signed { -(1 << (width - 1)) } else { 0 };
            let clamped = (whole as i128).clamp(lowest, lowest + i128::from(bit_mask(width)));
            if !saturates && (whole.is_nan() || clamped != whole as i128) {
                return Err(Undefined::Poison);
            }
            clamped as u64
        }
    };
    Ok(bits & bit_mask(width))
}

/// The bit of `llvm.is.fpclass`'s mask that stands for this number.
fn class(float: Scalar, number: f64) -> u64 {
    let fraction_bits = float.ty.float_format().map_or(1, |format| format.fraction_bits());
    let exponent = (float.bits & bit_mask(float.ty.bits() - 1)) >> fraction_bits;
    let distance_from_zero = match exponent {
        _ if number.is_nan() => return float.bits >> (fraction_bits - 1) & 1,
        _ if number.is_infinite() => 3,
        0 => u64::from(number != 0.0),
        _ => 2,
    };
    if number.is_sign_negative() { 5 - distance_from_zero } else { 6 + distance_from_zero }
}

fn arithmetic(opcode: Opcode, sources: &[Scalar; 3]) -> Result<f64, Undefined> {
    let source = |index: usize| decode(sources[index].ty, sources[index].bits);
    let exponent = || sign_extend(sources[1].bits, sources[1].ty.element_bits());
    let (ty, a) = (sources[0].ty, source(0)?);
    Ok(match opcode {
        op::FADD => a + source(1)?,
        op::FSUB => a - source(1)?,
        op::FMUL => a * source(1)?,
        op::FDIV => a / source(1)?,
        op::FREM => libm::fmod(a, source(1)?),
        op::FMA | op::FMULADD if ty == Type::F64 => libm::fma(a, source(1)?, source(2)?),
        op::FMA | op::FMULADD => sum_to_odd(a * source(1)?, source(2)?),
        op::FPEXT | op::FPTRUNC | op::FCANONICALIZE => a,
        op::FMINIMUM | op::FMAXIMUM if a.is_nan() || source(1)?.is_nan() => f64::NAN,
        op::FMINNUM | op::FMINIMUMNUM | op::FMINIMUM => smaller(a, source(1)?),
        op::FMAXNUM | op::FMAXIMUMNUM | op::FMAXIMUM => -smaller(-a, -source(1)?),
        op::FRSQRT => 1.0 / libm::sqrt(a),
        op::FLDEXP => libm::scalbn(a, exponent().clamp(-10_000, 10_000) as i32),
        op::FFREXP => libm::frexp(a).0,
        op::FPOWI => libm::pow(a, exponent() as f64),
        op::FPOW => libm::pow(a, source(1)?),
        op::FATAN2 => libm::atan2(a, source(1)?),
        op::FDEGREES => a * decode(ty, encode(ty, 180.0 / PI)?)?,
        op::FRADIANS => a * decode(ty, encode(ty, PI / 180.0)?)?,
        _ => function_of_one(opcode)?(a),
    })
}

/// Ignores a NaN, and puts -0 below +0.
fn smaller(a: f64, b: f64) -> f64 {
    if b.is_nan() || !a.is_nan() && a.total_cmp(&b).is_le() { a } else { b }
}

fn function_of_one(opcode: Opcode) -> Result<fn(f64) -> f64, Undefined> {
    Ok(match opcode {
        op::FSQRT => libm::sqrt,
        op::FFLOOR => libm::floor,
        op::FCEIL => libm::ceil,
        op::FTRUNC => libm::trunc,
        op::FROUND => libm::round,
        op::FROUNDEVEN | op::FRINT | op::FNEARBYINT => libm::roundeven,
        op::FEXP => libm::exp,
        op::FEXP2 => libm::exp2,
        op::FEXP10 => libm::exp10,
        op::FLOG => libm::log,
        op::FLOG2 => libm::log2,
        op::FLOG10 => libm::log10,
        op::FSIN => libm::sin,
        op::FCOS => libm::cos,
        op::FTAN => libm::tan,
        op::FASIN => libm::asin,
        op::FACOS => libm::acos,
        op::FATAN => libm::atan,
        op::FSINH => libm::sinh,
        op::FCOSH => libm::cosh,
        op::FTANH => libm::tanh,
        _ => return Err(Undefined::Unsupported),
    })
}

/// Whether a correct target may round this operation differently from us.
pub fn is_approximate(opcode: Opcode) -> bool {
    matches!(opcode, op::FMULADD | op::FRSQRT | op::MATRIX_MULTIPLY) || (op::FPOWI..=op::FRADIANS).contains(&opcode)
}
