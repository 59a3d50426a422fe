//! Float operations from basic arithmetic, comparisons and bit operations.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

use crate::ir::{Editor, FloatFormat, Opcode, Operand, Predicate, Type, op};

pub(super) fn expand(edit: &mut Editor, opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<Operand> {
    Some(match (opcode, sources) {
        (op::FNEG | op::FABS | op::FCOPYSIGN, _) => edit_sign(edit, opcode, ty, sources)?,
        (op::FSUB, &[left, right]) => {
            let negated = edit.unary(op::FNEG, right);
            edit.binary(op::FADD, left, negated)
        }
        (op::FMULADD, &[left, right, addend]) => {
            edit.mark_inexact();
            let product = edit.binary(op::FMUL, left, right);
            edit.binary(op::FADD, product, addend)
        }
        (op::FCANONICALIZE, &[value]) => with_constant(edit, op::FMUL, value, 1.0),
        (op::FCMP, &[Operand::Predicate(predicate), left, right]) => compare(edit, predicate, left, right)?,
        (op::FPOWI, &[base, exponent]) => integer_power(edit, base, exponent),
        (_, &[left, right]) if let Some(result) = extremum(edit, opcode, left, right) => result,
        (_, &[value]) if let Some(result) = round(edit, opcode, value) => result,
        _ => {
            let result = approximate(edit, opcode, ty, sources)?;
            edit.mark_inexact();
            result
        }
    })
}

pub(super) fn with_constant(edit: &mut Editor, opcode: Opcode, value: Operand, constant: f64) -> Operand {
    edit.binary(opcode, value, Operand::float(edit.ty(value), constant))
}

pub(super) fn compare_with(edit: &mut Editor, predicate: Predicate, value: Operand, constant: f64) -> Operand {
    edit.compare(predicate, value, Operand::float(edit.ty(value), constant))
}

fn edit_sign(edit: &mut Editor, opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<Operand> {
    ty.float_format().filter(|&format| format != FloatFormat::DoubleDouble)?;
    let (int, top) = (ty.as_int(), ty.element_bits() - 1);
    let (sign, rest) = (edit.bit_range(int, top..top + 1), edit.bit_range(int, 0..top));
    let bits = edit.bitcast(sources[0], int);
    let mut result =
        if opcode == op::FNEG { edit.binary(op::XOR, bits, sign) } else { edit.binary(op::AND, bits, rest) };
    if opcode == op::FCOPYSIGN {
        let other = edit.bitcast(sources[1], int);
        let its_sign = edit.binary(op::AND, other, sign);
        result = edit.binary(op::OR, result, its_sign);
    }
    Some(edit.bitcast(result, ty))
}

/// Leaves `oeq`, `olt` and `ole`.
fn compare(edit: &mut Editor, predicate: Predicate, left: Operand, right: Operand) -> Option<Operand> {
    Some(match predicate {
        Predicate::F_OEQ | Predicate::F_OLT | Predicate::F_OLE => return None,
        Predicate::F_FALSE => Operand::zero(edit.ty(left).with_element(Type::I1)),
        Predicate::F_OGT | Predicate::F_OGE => edit.compare(predicate.swapped(), right, left),
        Predicate::F_ONE => {
            let (less, greater) =
                (edit.compare(Predicate::F_OLT, left, right), edit.compare(Predicate::F_OLT, right, left));
            edit.binary(op::OR, less, greater)
        }
        Predicate::F_ORD => {
            let [first, second] = [left, right].map(|value| edit.compare(Predicate::F_OEQ, value, value));
            edit.binary(op::AND, first, second)
        }
        _ => {
            let opposite = edit.compare(predicate.inverse(), left, right);
            edit.binary_int(op::XOR, opposite, -1)
        }
    })
}

fn extremum(edit: &mut Editor, opcode: Opcode, left: Operand, right: Operand) -> Option<Operand> {
    let ty = edit.ty(left);
    let is_minimum = matches!(opcode, op::FMINNUM | op::FMINIMUMNUM | op::FMINIMUM);
    Some(match opcode {
        op::FMINNUM | op::FMAXNUM => {
            let wins = edit.compare(if is_minimum { Predicate::F_OLT } else { Predicate::F_OGT }, left, right);
            let other_is_nan = edit.compare(Predicate::F_UNO, right, right);
            let takes_left = edit.binary(op::OR, wins, other_is_nan);
            edit.select(takes_left, left, right)
        }
        // Equal operands differ at most in the sign of zero, so their bits can be combined.
        op::FMINIMUMNUM | op::FMAXIMUMNUM => {
            let plain = edit.binary(if is_minimum { op::FMINNUM } else { op::FMAXNUM }, left, right);
            let (left_bits, right_bits) = (edit.bitcast(left, ty.as_int()), edit.bitcast(right, ty.as_int()));
            let combined = edit.binary(if is_minimum { op::OR } else { op::AND }, left_bits, right_bits);
            let (combined, equal) = (edit.bitcast(combined, ty), edit.compare(Predicate::F_OEQ, left, right));
            edit.select(equal, combined, plain)
        }
        op::FMINIMUM | op::FMAXIMUM => {
            let of_numbers = edit.binary(if is_minimum { op::FMINIMUMNUM } else { op::FMAXIMUMNUM }, left, right);
            let has_nan = edit.compare(Predicate::F_UNO, left, right);
            edit.select(has_nan, Operand::float(ty, f64::NAN), of_numbers)
        }
        _ => return None,
    })
}

fn round(edit: &mut Editor, opcode: Opcode, value: Operand) -> Option<Operand> {
    let ty = edit.ty(value);
    // Adds `step` to `base` where `condition` holds.
    let adjust = |edit: &mut Editor, base, condition, step| {
        let stepped = edit.binary(op::FADD, base, step);
        edit.select(condition, stepped, base)
    };
    Some(match opcode {
        op::FRINT | op::FNEARBYINT => edit.unary(op::FROUNDEVEN, value),
        // From this size up a float has no fraction, so adding it makes the hardware round.
        op::FROUNDEVEN => {
            let whole = f64::from(ty.float_format()?.fraction_bits()).exp2();
            let size = edit.unary(op::FABS, value);
            let raised = with_constant(edit, op::FADD, size, whole);
            let rounded = with_constant(edit, op::FADD, raised, -whole);
            let (signed, has_fraction) =
                (edit.binary(op::FCOPYSIGN, rounded, value), compare_with(edit, Predicate::F_OLT, size, whole));
            edit.select(has_fraction, signed, value)
        }
        op::FTRUNC => {
            let size = edit.unary(op::FABS, value);
            let nearest = edit.unary(op::FROUNDEVEN, size);
            let went_up = edit.compare(Predicate::F_OGT, nearest, size);
            let lower = adjust(edit, nearest, went_up, Operand::float(ty, -1.0));
            edit.binary(op::FCOPYSIGN, lower, value)
        }
        op::FFLOOR | op::FCEIL => {
            let (wrong_side, step) =
                if opcode == op::FFLOOR { (Predicate::F_OGT, -1.0) } else { (Predicate::F_OLT, 1.0) };
            let truncated = edit.unary(op::FTRUNC, value);
            let missed = edit.compare(wrong_side, truncated, value);
            adjust(edit, truncated, missed, Operand::float(ty, step))
        }
        op::FROUND => {
            let truncated = edit.unary(op::FTRUNC, value);
            let fraction = edit.binary(op::FSUB, value, truncated);
            let fraction = edit.unary(op::FABS, fraction);
            let goes_out = compare_with(edit, Predicate::F_OGE, fraction, 0.5);
            let outward = edit.binary(op::FCOPYSIGN, Operand::float(ty, 1.0), value);
            adjust(edit, truncated, goes_out, outward)
        }
        _ => return None,
    })
}

/// Squares and multiplies, one step for each bit of the exponent.
fn integer_power(edit: &mut Editor, base: Operand, exponent: Operand) -> Operand {
    edit.mark_inexact();
    let one = Operand::float(edit.ty(base), 1.0);
    let known = exponent.as_signed().map(i64::unsigned_abs);
    let steps = known.map_or(edit.ty(exponent).bits().min(64), |size| 64 - size.leading_zeros());
    let size = edit.unary(op::ABS, exponent);
    let (mut result, mut square) = (one, base);
    for bit in 0..steps {
        let masked = edit.binary_int(op::AND, size, 1 << bit);
        let is_set = edit.compare_int(Predicate::NE, masked, 0);
        let product = edit.binary(op::FMUL, result, square);
        result = edit.select(is_set, product, result);
        square = edit.binary(op::FMUL, square, square);
    }
    let (inverse, is_negative) = (edit.binary(op::FDIV, one, result), edit.compare_int(Predicate::SLT, exponent, 0));
    edit.select(is_negative, inverse, result)
}

/// Identities that lose a few bits. A target asks for them only where its rules allow that.
fn approximate(edit: &mut Editor, opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<Operand> {
    Some(match (opcode, sources) {
        (op::FRSQRT, &[value]) => {
            let root = edit.unary(op::FSQRT, value);
            edit.binary(op::FDIV, Operand::float(ty, 1.0), root)
        }
        (op::FEXP | op::FEXP10, &[value]) => {
            let scaled = with_constant(edit, op::FMUL, value, if opcode == op::FEXP { LOG2_E } else { LOG2_10 });
            edit.unary(op::FEXP2, scaled)
        }
        (op::FLOG | op::FLOG10, &[value]) => {
            let binary = edit.unary(op::FLOG2, value);
            with_constant(edit, op::FMUL, binary, if opcode == op::FLOG { LN_2 } else { LOG10_2 })
        }
        (op::FTAN, &[angle]) => {
            let (sine, cosine) = (edit.unary(op::FSIN, angle), edit.unary(op::FCOS, angle));
            edit.binary(op::FDIV, sine, cosine)
        }
        (op::FDEGREES, &[angle]) => with_constant(edit, op::FMUL, angle, 1f64.to_degrees()),
        (op::FRADIANS, &[angle]) => with_constant(edit, op::FMUL, angle, 1f64.to_radians()),
        _ => return None,
    })
}
