//! `expand-arithmetic`: long division, exact remainders and wide conversions, for targets without a library to call.
//!
//! ```text
//!                            step: %rest = %rest * 2 + (next bit of %x)
//! %q = udiv i128 %x, %y  =>        if %rest >= %y: %rest -= %y, and the next bit of %q is 1
//!                                  (128 times)
//! ```
//!
//! The legalizer cannot make these, because it adds no blocks.

use super::emit::scalarize;
use super::flow::{find_backward, repeat};
use crate::diagnostic::Result;
use crate::ir::{Editor, Function, Inst, Operand, Predicate, Type, bit_mask, explain, op};
use crate::pipeline::{Context, Pass, Rule};

pub const EXPAND_ARITHMETIC: Pass = Pass {
    id: "expand-arithmetic",
    title: "Expand wide arithmetic",
    explanation: "Some operations have neither an instruction nor a library function. A division that is too wide \
        becomes long division in a loop, frem becomes a loop that is exact for any two floats, and a conversion \
        between a float and a very wide integer is done on the float's bits.",
    rules: &[&[LONG_DIVISION, EXACT_REMAINDER, WIDE_CONVERSION]],
    function: Some(run),
    ..Pass::REQUIRED
};

const LONG_DIVISION: Rule =
    Rule::essential("long-division", "The division is too wide for the target, so it finds one bit at a time.");
const EXACT_REMAINDER: Rule =
    Rule::essential("exact-remainder", "The remainder is taken of the floats' integer significands, which is exact.");
const WIDE_CONVERSION: Rule = Rule::essential(
    "wide-conversion",
    "The integer is too wide for the target's conversions, so its bits are shifted into place.",
);

fn rule_for(function: &Function, cx: &Context, inst: Inst) -> Option<&'static Rule> {
    let result = || function.result_type(inst).element_bits();
    let source = || function.ty(function.source(inst, 0)).element_bits();
    match function.opcode(inst) {
        op::UDIV | op::SDIV | op::UREM | op::SREM if result() > cx.target.widest_division() => Some(&LONG_DIVISION),
        op::FREM if result() <= 64 && !cx.target.has_exact_remainder(function.result_type(inst)) => {
            Some(&EXACT_REMAINDER)
        }
        op::UITOFP | op::SITOFP if source() > 64 && result() <= 64 => Some(&WIDE_CONVERSION),
        op::FPTOUI | op::FPTOSI | op::FPTOUI_SAT | op::FPTOSI_SAT if result() > 64 && source() <= 64 => {
            Some(&WIDE_CONVERSION)
        }
        _ => None,
    }
}

/// An exact remainder leaves a division behind, which may need a second round.
fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    loop {
        let wanted = find_backward(edit, &|inst| rule_for(edit, cx, inst).is_some());
        if wanted.is_empty() {
            return Ok(());
        }
        for inst in wanted {
            let Some(rule) = rule_for(edit, cx, inst) else { continue };
            let scalars = if edit.result_type(inst).is_vector() { scalarize(edit, inst) } else { vec![inst] };
            for scalar in scalars.into_iter().rev() {
                let result = expand(edit.before(scalar), scalar);
                edit.substitute(scalar, result);
            }
            explain!(edit, rule.id, "{}", rule.explanation);
        }
    }
}

fn expand(edit: &mut Editor, inst: Inst) -> Operand {
    let (opcode, ty, x) = (edit.opcode(inst), edit.result_type(inst), edit.source(inst, 0));
    match opcode {
        op::UDIV | op::UREM => divide(edit, inst, x, edit.source(inst, 1))[usize::from(opcode == op::UREM)],
        op::SDIV | op::SREM => {
            let ((x, x_sign), (y, y_sign)) = (magnitude(edit, x), magnitude(edit, edit.source(inst, 1)));
            let [quotient, remainder] = divide(edit, inst, x, y);
            let sign = if opcode == op::SDIV { edit.binary(op::XOR, x_sign, y_sign) } else { x_sign };
            negate_if(edit, if opcode == op::SDIV { quotient } else { remainder }, sign)
        }
        op::FREM if ty.bits() < 32 => {
            let [x, y] = [x, edit.source(inst, 1)].map(|narrow| edit.build(op::FPEXT, Type::F32, &[narrow]));
            let remainder = exact_remainder(edit, inst, x, y);
            edit.build(op::FPTRUNC, ty, &[remainder])
        }
        op::FREM => exact_remainder(edit, inst, x, edit.source(inst, 1)),
        op::UITOFP => unsigned_to_float(edit, x, ty),
        op::SITOFP => {
            let (size, _) = magnitude(edit, x);
            let positive = unsigned_to_float(edit, size, ty);
            let (is_negative, negative) = (edit.compare_int(Predicate::SLT, x, 0), edit.unary(op::FNEG, positive));
            edit.select(is_negative, negative, positive)
        }
        _ => float_to_int(
            edit,
            x,
            ty,
            matches!(opcode, op::FPTOSI | op::FPTOSI_SAT),
            matches!(opcode, op::FPTOUI_SAT | op::FPTOSI_SAT),
        ),
    }
}

/// The absolute value, and all ones if the integer is negative.
fn magnitude(edit: &mut Editor, x: Operand) -> (Operand, Operand) {
    let sign = edit.binary_int(op::ASHR, x, i64::from(edit.ty(x).bits()) - 1);
    (negate_if(edit, x, sign), sign)
}

fn negate_if(edit: &mut Editor, x: Operand, sign: Operand) -> Operand {
    let flipped = edit.binary(op::XOR, x, sign);
    edit.binary(op::SUB, flipped, sign)
}

/// The unsigned quotient and remainder. The dividend's bits leave one register at the top as the quotient's enter it
/// at the bottom.
fn divide(edit: &mut Editor, inst: Inst, x: Operand, y: Operand) -> [Operand; 2] {
    let ty = edit.ty(x);
    if let Some(power) = y.as_unsigned().filter(|y| y.is_power_of_two()) {
        return [
            edit.binary_int(op::LSHR, x, power.ilog2().into()),
            edit.binary(op::AND, x, Operand::Const(ty, power - 1)),
        ];
    }
    let start = [x, Operand::zero(ty), Operand::int(Type::I32, ty.bits().into())];
    let [quotient, remainder, _] = repeat(edit, inst, start, &mut |edit, [bits, rest, steps]| {
        let (top, doubled) =
            (edit.binary_int(op::LSHR, *bits, i64::from(ty.bits()) - 1), edit.binary_int(op::SHL, *rest, 1));
        let brought_down = edit.binary(op::OR, doubled, top);
        let (goes_into, reduced) =
            (edit.compare(Predicate::UGE, brought_down, y), edit.binary(op::SUB, brought_down, y));
        *rest = edit.select(goes_into, reduced, brought_down);
        let (shifted, digit) = (edit.binary_int(op::SHL, *bits, 1), edit.resize(op::ZEXT, goes_into, ty));
        *bits = edit.binary(op::OR, shifted, digit);
        *steps = edit.binary_int(op::ADD, *steps, -1);
        edit.compare_int(Predicate::NE, *steps, 0)
    });
    [quotient, remainder]
}

/// The number of stored fraction bits, and the exponent's bias.
fn format_of(ty: Type) -> (i64, i64) {
    let fraction = ty.float_format().map_or(0, |format| format.fraction_bits());
    (fraction.into(), bit_mask(ty.bits() - fraction - 2) as i64)
}

/// A finite float's size is `significand * 2^(exponent - bias - fraction bits)`. Both have the float's width.
fn decompose(edit: &mut Editor, x: Operand) -> (Operand, Operand) {
    let ty = edit.ty(x);
    let (fraction, _) = format_of(ty);
    let bits = edit.bitcast(x, ty.as_int());
    let size = edit.binary_int(op::AND, bits, bit_mask(ty.bits() - 1) as i64);
    let stored = edit.binary_int(op::LSHR, size, fraction);
    let exponent = edit.binary_int(op::UMAX, stored, 1);
    // Taking away all but one from the exponent field leaves the hidden bit, which a subnormal does not have.
    let excess = edit.binary_int(op::SUB, exponent, 1);
    let excess = edit.binary_int(op::SHL, excess, fraction);
    (edit.binary(op::SUB, size, excess), exponent)
}

/// The significand of `x`, shifted up by the difference of the exponents a few bits at a time, modulo that of `y`.
fn exact_remainder(edit: &mut Editor, inst: Inst, x: Operand, y: Operand) -> Operand {
    let ty = edit.ty(x);
    let (fraction, _) = format_of(ty);
    let ((dividend, x_exponent), (divisor, y_exponent)) = (decompose(edit, x), decompose(edit, y));
    let (divisor, gap) = (edit.binary_int(op::UMAX, divisor, 1), edit.binary(op::USUBSAT, x_exponent, y_exponent));
    let [rest, _] = repeat(edit, inst, [dividend, gap], &mut |edit, [rest, gap]| {
        let step = edit.binary_int(op::UMIN, *gap, i64::from(ty.bits()) - fraction - 1);
        let shifted = edit.binary(op::SHL, *rest, step);
        (*rest, *gap) = (edit.binary(op::UREM, shifted, divisor), edit.binary(op::SUB, *gap, step));
        edit.compare_int(Predicate::NE, *gap, 0)
    });
    let (whole, unit) = (edit.build(op::UITOFP, ty, &[rest]), edit.binary_int(op::SHL, y_exponent, fraction));
    let (scaled, unit) =
        (edit.binary(op::FMUL, whole, Operand::float(ty, libm::exp2(-fraction as f64))), edit.bitcast(unit, ty));
    let size = edit.binary(op::FMUL, scaled, unit);
    let signed = edit.binary(op::FCOPYSIGN, size, x);

    let (x_size, y_size) = (edit.unary(op::FABS, x), edit.unary(op::FABS, y));
    let is_smaller = edit.compare(Predicate::F_OLT, x_size, y_size);
    let remainder = edit.select(is_smaller, x, signed);
    let x_is_finite = edit.compare(Predicate::F_OLT, x_size, Operand::float(ty, f64::INFINITY));
    let y_divides = edit.compare(Predicate::F_OGT, y_size, Operand::zero(ty));
    let is_defined = edit.binary(op::AND, x_is_finite, y_divides);
    edit.select(is_defined, remainder, Operand::float(ty, f64::NAN))
}

/// Converts the top 64 bits, with the lowest set if any below them is, so that it rounds as the whole would.
fn unsigned_to_float(edit: &mut Editor, x: Operand, ty: Type) -> Operand {
    let (wide, (fraction, bias)) = (edit.ty(x), format_of(ty));
    let zeros = edit.unary(op::CTLZ, x);
    let zeros = edit.resize(op::ZEXT, zeros, Type::I32);
    let dropped = edit.binary(op::USUBSAT, Operand::int(Type::I32, i64::from(wide.bits()) - 64), zeros);
    let shift = edit.resize(op::ZEXT, dropped, wide);
    let top = edit.binary(op::LSHR, x, shift);
    let restored = edit.binary(op::SHL, top, shift);
    let lost_bits = edit.compare(Predicate::NE, restored, x);
    let [top, sticky] = [top, lost_bits].map(|part| edit.resize(op::ZEXT, part, Type::I64));
    let kept = edit.binary(op::OR, top, sticky);
    let rounded = edit.build(op::UITOFP, ty, &[kept]);

    let exponent = edit.binary_int(op::ADD, dropped, bias);
    let exponent = edit.binary_int(op::UMIN, exponent, bias * 2 + 1);
    let exponent = edit.resize(op::ZEXT, exponent, ty.as_int());
    let scale = edit.binary_int(op::SHL, exponent, fraction);
    let scale = edit.bitcast(scale, ty);
    edit.binary(op::FMUL, rounded, scale)
}

fn float_to_int(edit: &mut Editor, x: Operand, ty: Type, signed: bool, saturate: bool) -> Operand {
    let x = if edit.ty(x).bits() < 32 { edit.build(op::FPEXT, Type::F32, &[x]) } else { x };
    let (float, (fraction, bias)) = (edit.ty(x), format_of(edit.ty(x)));
    let (significand, exponent) = decompose(edit, x);
    let point = Operand::int(float.as_int(), bias + fraction);
    let (up, down) = (edit.binary(op::USUBSAT, exponent, point), edit.binary(op::USUBSAT, point, exponent));
    let (up, down) =
        (edit.binary_int(op::UMIN, up, i64::from(ty.bits()) - 1), edit.binary_int(op::UMIN, down, fraction + 1));
    let whole = edit.binary(op::LSHR, significand, down);
    let [whole, up] = [whole, up].map(|part| edit.resize(op::ZEXT, part, ty));
    let mut result = edit.binary(op::SHL, whole, up);
    if signed {
        let is_negative = edit.compare(Predicate::F_OLT, x, Operand::zero(float));
        let sign = edit.resize(op::SEXT, is_negative, ty);
        result = negate_if(edit, result, sign);
    }
    if saturate {
        let value_bits = ty.bits() - u32::from(signed);
        let limit = libm::exp2(value_bits.into());
        let ends = [
            (Predicate::F_OGE, limit, 0..value_bits),
            (Predicate::F_OLE, if signed { -limit } else { 0.0 }, value_bits..ty.bits()),
            (Predicate::F_UNO, 0.0, 0..0),
        ];
        for (beyond, bound, ones) in ends {
            let (is_beyond, end) = (edit.compare(beyond, x, Operand::float(float, bound)), edit.bit_range(ty, ones));
            result = edit.select(is_beyond, end, result);
        }
    }
    result
}
