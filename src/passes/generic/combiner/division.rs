//! Division without dividing. The multipliers are those of Granlund and Montgomery, "Division by invariant integers
//! using multiplication" (1994).

use super::with_constant;
use crate::analysis::{KnownBits, sign_bits};
use crate::ir::{Editor, Flags, Inst, Operand, Type, decline, explain, op, sign_extend};
use crate::pipeline::{Context, Rule};

pub(super) const RULES: &[Rule] = &[
    Rule::optimizing(
        "unsigned-division",
        &[op::SDIV, op::SREM],
        make_unsigned,
        "Neither operand can be negative, and unsigned division is simpler.",
    ),
    BY_CONSTANT,
    Rule::optimizing(
        "narrow-division",
        &[op::UDIV, op::UREM, op::SDIV, op::SREM],
        narrow,
        "Both operands fit in 32 bits, where division is much faster.",
    ),
    Rule::optimizing(
        "remainder-from-quotient",
        &[op::UREM, op::SREM],
        reuse_quotient,
        "The quotient is computed anyway, and the remainder follows from it.",
    ),
    Rule::optimizing(
        "multiply-by-reciprocal",
        &[op::FDIV],
        exact_reciprocal,
        "The divisor is a power of two, so its reciprocal is exact.",
    ),
];

const BY_CONSTANT: Rule = Rule::optimizing(
    "divide-by-constant",
    &[op::UDIV, op::SDIV, op::UREM, op::SREM],
    by_constant,
    "Dividing by a constant is a shift, or a multiplication by its scaled reciprocal.",
);

/// How far `remainder-from-quotient` looks for the division, in either direction.
const NEARBY: usize = 16;

fn make_unsigned(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    edit.sources(inst).iter().rev().all(|&source| KnownBits::of(edit, source).is_non_negative()).then_some(())?;
    edit.set_opcode(inst, if edit.opcode(inst) == op::SDIV { op::UDIV } else { op::UREM });
    Some(())
}

fn by_constant(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let (opcode, ty) = (edit.opcode(inst), edit.result_type(inst));
    let (dividend, bits) = with_constant(edit, inst).filter(|&(_, bits)| bits != 0 && ty.element_bits() > 2)?;
    let signed = sign_extend(bits, ty.element_bits());
    let is_signed = matches!(opcode, op::SDIV | op::SREM);
    let size = if is_signed { signed.unsigned_abs() } else { bits };
    if !size.is_power_of_two() && cx.minimizes_size() {
        decline!(
            edit,
            BY_CONSTANT.id,
            inst,
            "The function is marked minsize, and a division is shorter than a multiplication with its corrections."
        );
        return None;
    }
    let result = if opcode == op::UREM && size.is_power_of_two() {
        edit.binary(op::AND, dividend, Operand::Const(ty, size - 1))
    } else {
        let exact = edit.flags(inst).contains(Flags::EXACT);
        let quotient = if is_signed {
            signed_quotient(edit, dividend, size, exact)
        } else {
            unsigned_quotient(edit, dividend, size)
        };
        match opcode {
            op::SDIV if signed < 0 => edit.binary(op::SUB, Operand::zero(ty), quotient),
            op::SDIV | op::UDIV => quotient,
            _ => {
                let (scale, factor) =
                    if size.is_power_of_two() { (op::SHL, size.ilog2().into()) } else { (op::MUL, size) };
                let multiple = edit.binary_int(scale, quotient, factor as i64);
                edit.binary(op::SUB, dividend, multiple)
            }
        }
    };
    edit.substitute(inst, result);
    let how = if size.is_power_of_two() { "a shift" } else { "the high half of a product with its scaled reciprocal" };
    explain!(edit, BY_CONSTANT.id, "Division is slow, and dividing by {size} is the same as {how}.");
    Some(())
}

fn shift_right(edit: &mut Editor, opcode: crate::ir::Opcode, value: Operand, count: u32) -> Operand {
    if count == 0 { value } else { edit.binary_int(opcode, value, count.into()) }
}

/// The smallest `shift`, with its multiplier, for which `n * multiplier >> (width + shift)` is `n / divisor` for every
/// `n` up to 2 to the `precision`. The multiplier may need one bit more than the width.
fn multiplier(divisor: u64, width: u32, precision: u32) -> (u128, u32) {
    let divisor = u128::from(divisor);
    let (mut quotient, mut remainder) = ((1 << width) / divisor, (1 << width) % divisor);
    for shift in 0.. {
        if divisor - remainder <= 1u128 << (width + shift - precision).min(127) {
            return (quotient + 1, shift);
        }
        (quotient, remainder) = (quotient * 2 + remainder * 2 / divisor, remainder * 2 % divisor);
    }
    unreachable!("the error is below the divisor, so a shift of its length is always enough")
}

fn unsigned_quotient(edit: &mut Editor, dividend: Operand, divisor: u64) -> Operand {
    if divisor.is_power_of_two() {
        return shift_right(edit, op::LSHR, dividend, divisor.ilog2());
    }
    let width = edit.ty(dividend).element_bits();
    let precision = KnownBits::of(edit, dividend).active_bits();
    let (factor, shift) = multiplier(divisor, width, precision);
    if factor >> width == 0 {
        let high = edit.binary_int(op::UMULH, dividend, factor as i64);
        return shift_right(edit, op::LSHR, high, shift);
    }
    if divisor.is_multiple_of(2) {
        let halved = shift_right(edit, op::LSHR, dividend, divisor.trailing_zeros());
        return unsigned_quotient(edit, halved, divisor >> divisor.trailing_zeros());
    }
    // The multiplier's top bit adds the dividend once more. Halving first keeps that sum from overflowing.
    let high = edit.binary_int(op::UMULH, dividend, factor as i64);
    let excess = edit.binary(op::SUB, dividend, high);
    let half = edit.binary_int(op::LSHR, excess, 1);
    let sum = edit.binary(op::ADD, half, high);
    shift_right(edit, op::LSHR, sum, shift - 1)
}

/// Shifts round down, so a negative dividend needs a correction to round toward zero.
fn signed_quotient(edit: &mut Editor, dividend: Operand, divisor: u64, exact: bool) -> Operand {
    let width = edit.ty(dividend).element_bits();
    if divisor.is_power_of_two() {
        let count = divisor.ilog2();
        if exact || count == 0 {
            return shift_right(edit, op::ASHR, dividend, count);
        }
        let sign = shift_right(edit, op::ASHR, dividend, if count == 1 { 0 } else { width - 1 });
        let bias = shift_right(edit, op::LSHR, sign, width - count);
        let biased = edit.binary(op::ADD, dividend, bias);
        return shift_right(edit, op::ASHR, biased, count);
    }
    let (factor, shift) = multiplier(divisor, width, width - 1);
    let mut high = edit.binary_int(op::SMULH, dividend, factor as i64);
    if factor >> (width - 1) != 0 {
        high = edit.binary(op::ADD, high, dividend);
    }
    let floor = shift_right(edit, op::ASHR, high, shift);
    let is_negative = shift_right(edit, op::LSHR, dividend, width - 1);
    edit.binary(op::ADD, floor, is_negative)
}

fn narrow(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (opcode, sources) = (edit.opcode(inst), edit.unpack::<2>(inst)?);
    let is_signed = matches!(opcode, op::SDIV | op::SREM);
    // A signed dividend needs a bit to spare, or the smallest one divided by -1 would overflow.
    let fits = |source, spare: u32| {
        if is_signed { sign_bits(edit, source) > 32 + spare } else { KnownBits::of(edit, source).active_bits() <= 32 }
    };
    (edit.result_type(inst) == Type::I64 && fits(sources[0], 1) && fits(sources[1], 0)).then_some(())?;
    let sources = sources.map(|source| edit.resize(op::ZEXT, source, Type::I32));
    let result = edit.build(opcode, Type::I32, &sources);
    edit.rewrite(inst, if is_signed { op::SEXT } else { op::ZEXT }, &[result]);
    Some(())
}

fn reuse_quotient(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let sources = edit.unpack::<2>(inst).filter(|[_, divisor]| !divisor.is_constant())?;
    let wanted = if edit.opcode(inst) == op::UREM { op::UDIV } else { op::SDIV };
    let matches = |&other: &Inst| {
        edit.opcode(other) == wanted && edit.sources(other) == sources && !edit.flags(other).contains(Flags::EXACT)
    };
    let earlier = std::iter::successors(Some(inst), |&at| edit.previous(at)).take(NEARBY).find(matches);
    let later = std::iter::successors(Some(inst), |&at| edit.next(at)).take(NEARBY).find(matches);
    let division = earlier.or(later)?;
    if earlier.is_none() {
        edit.move_here(division);
    }
    let multiple = edit.binary(op::MUL, edit.defs(division)[0], sources[1]);
    edit.rewrite(inst, op::SUB, &[sources[0], multiple]);
    Some(())
}

fn exact_reciprocal(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [dividend, divisor] = edit.unpack(inst)?;
    // Within this range the reciprocal is a normal number in every format.
    let divisor = divisor.as_float().filter(|&divisor| matches!(libm::frexp(divisor.abs()), (0.5, -12..=14)))?;
    edit.rewrite(inst, op::FMUL, &[dividend, Operand::float(edit.ty(dividend), 1.0 / divisor)]);
    Some(())
}
