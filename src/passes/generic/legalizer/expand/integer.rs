//! Integer operations from additions, shifts, logic and selects.

use crate::ir::{Editor, Opcode, Operand, Predicate, Type, TypeKind, op};

pub(super) fn expand(edit: &mut Editor, opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<Operand> {
    let bits = i64::from(ty.element_bits());
    Some(match (opcode, sources) {
        (op::SMIN, &[left, right]) => choose(edit, Predicate::SLT, left, right),
        (op::SMAX, &[left, right]) => choose(edit, Predicate::SGT, left, right),
        (op::UMIN, &[left, right]) => choose(edit, Predicate::ULT, left, right),
        (op::UMAX, &[left, right]) => choose(edit, Predicate::UGT, left, right),
        (op::ABS, &[value]) => {
            let sign = sign_mask(edit, value);
            negate_by(edit, value, sign)
        }
        (op::SCMP | op::UCMP, &[left, right]) => {
            let less = if opcode == op::SCMP { Predicate::SLT } else { Predicate::ULT };
            let [below, above] = [less, less.swapped()].map(|predicate| {
                let holds = edit.compare(predicate, left, right);
                edit.resize(op::ZEXT, holds, ty)
            });
            edit.binary(op::SUB, above, below)
        }
        (op::UREM | op::SREM, &[dividend, divisor]) => {
            let quotient = edit.binary(if opcode == op::UREM { op::UDIV } else { op::SDIV }, dividend, divisor);
            let multiple = edit.binary(op::MUL, quotient, divisor);
            edit.binary(op::SUB, dividend, multiple)
        }
        (op::SDIV, &[dividend, divisor]) => {
            let (top, bottom) = (edit.unary(op::ABS, dividend), edit.unary(op::ABS, divisor));
            let quotient = edit.binary(op::UDIV, top, bottom);
            let signs = edit.binary(op::XOR, dividend, divisor);
            let sign = sign_mask(edit, signs);
            negate_by(edit, quotient, sign)
        }
        (op::UMULH, &[left, right]) => unsigned_high_product(edit, left, right),
        (op::SMULH, &[left, right]) => {
            // Read as unsigned, a negative factor is too large by 2 to the width, which adds the other factor.
            let unsigned = edit.binary(op::UMULH, left, right);
            [(left, right), (right, left)].into_iter().fold(unsigned, |high, (factor, other)| {
                let sign = sign_mask(edit, factor);
                let excess = edit.binary(op::AND, sign, other);
                edit.binary(op::SUB, high, excess)
            })
        }
        (op::SEXT_INREG, &[value, Operand::Imm(kept)]) => {
            let raised = edit.binary_int(op::SHL, value, bits - kept);
            edit.binary_int(op::ASHR, raised, bits - kept)
        }
        (op::FSHL | op::FSHR, &[high, low, count]) => funnel_shift(edit, opcode == op::FSHL, high, low, count),
        (op::CTPOP, &[value]) => population(edit, value),
        (op::CTLZ, &[value]) => {
            let smeared = doublings(1, bits).fold(value, |value, step| {
                let lower = edit.binary_int(op::LSHR, value, step);
                edit.binary(op::OR, value, lower)
            });
            let leading = edit.binary_int(op::XOR, smeared, -1);
            edit.unary(op::CTPOP, leading)
        }
        (op::CTTZ, &[value]) => {
            let (below, clear) = (edit.binary_int(op::ADD, value, -1), edit.binary_int(op::XOR, value, -1));
            let trailing = edit.binary(op::AND, below, clear);
            edit.unary(op::CTPOP, trailing)
        }
        (op::BSWAP, &[value]) => doublings(8, bits).fold(value, |value, step| swap_neighbours(edit, value, step)),
        (op::BITREVERSE, &[value]) => {
            let bytes = if bits > 8 { edit.unary(op::BSWAP, value) } else { value };
            doublings(1, 8).fold(bytes, |value, step| swap_neighbours(edit, value, step))
        }
        (op::SELECT, &[condition, if_true, if_false]) => select(edit, condition, if_true, if_false)?,
        _ => return None,
    })
}

fn doublings(first: i64, limit: i64) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(first), |step| Some(step * 2)).take_while(move |&step| step < limit)
}

fn choose(edit: &mut Editor, predicate: Predicate, left: Operand, right: Operand) -> Operand {
    let prefers_left = edit.compare(predicate, left, right);
    edit.select(prefers_left, left, right)
}

/// All ones for a negative value, else zero.
pub(super) fn sign_mask(edit: &mut Editor, value: Operand) -> Operand {
    edit.binary_int(op::ASHR, value, i64::from(edit.ty(value).element_bits()) - 1)
}

/// Negates where `mask` is all ones.
pub(super) fn negate_by(edit: &mut Editor, value: Operand, mask: Operand) -> Operand {
    let flipped = edit.binary(op::XOR, value, mask);
    edit.binary(op::SUB, flipped, mask)
}

/// Long multiplication with digits of half the width, whose products cannot overflow.
fn unsigned_high_product(edit: &mut Editor, left: Operand, right: Operand) -> Operand {
    let ty = edit.ty(left);
    let half = ty.element_bits() / 2;
    let mask = edit.bit_range(ty, 0..half);
    let digits =
        |edit: &mut Editor, value| (edit.binary(op::AND, value, mask), edit.binary_int(op::LSHR, value, half.into()));
    let multiply_add = |edit: &mut Editor, first, second, addend| {
        let product = edit.binary(op::MUL, first, second);
        edit.binary(op::ADD, product, addend)
    };
    let ((left_low, left_high), (right_low, right_high)) = (digits(edit, left), digits(edit, right));
    let lowest = edit.binary(op::MUL, left_low, right_low);
    let carry = edit.binary_int(op::LSHR, lowest, half.into());
    let first_cross = multiply_add(edit, left_high, right_low, carry);
    let (middle, first_carry) = digits(edit, first_cross);
    let second_cross = multiply_add(edit, left_low, right_high, middle);
    let second_carry = edit.binary_int(op::LSHR, second_cross, half.into());
    let high = multiply_add(edit, left_high, right_high, first_carry);
    edit.binary(op::ADD, high, second_carry)
}

/// The other operand is shifted by one and then by the rest, so that no count reaches the width.
fn funnel_shift(edit: &mut Editor, leftward: bool, high: Operand, low: Operand, count: Operand) -> Operand {
    let bits = edit.ty(high).element_bits();
    let (kept, other, forward, backward) =
        if leftward { (high, low, op::SHL, op::LSHR) } else { (low, high, op::LSHR, op::SHL) };
    let (shifted, carried) = match count.as_unsigned().map(|count| (count % u64::from(bits)) as i64) {
        _ if bits == 1 => return kept,
        Some(0) => return kept,
        Some(count) => {
            (edit.binary_int(forward, kept, count), edit.binary_int(backward, other, i64::from(bits) - count))
        }
        None => {
            let last = i64::from(bits) - 1;
            let count =
                if bits.is_power_of_two() { edit.binary_int(op::AND, count, last) } else { modulo_width(edit, count) };
            let rest = edit.binary(op::SUB, Operand::int(edit.ty(count), last), count);
            let started = edit.binary_int(backward, other, 1);
            (edit.binary(forward, kept, count), edit.binary(backward, started, rest))
        }
    };
    edit.binary(op::OR, shifted, carried)
}

/// No target divides more than 64 bits, so a wider count is divided as on paper, with digits of 16 bits.
fn modulo_width(edit: &mut Editor, count: Operand) -> Operand {
    let (ty, bits) = (edit.ty(count), edit.ty(count).element_bits());
    if bits <= 64 {
        return edit.binary_int(op::UREM, count, bits.into());
    }
    let word = ty.with_element(Type::I32);
    let remainder = (0..bits.div_ceil(16)).rev().fold(Operand::zero(word), |remainder, index| {
        let lowered = edit.binary_int(op::LSHR, count, i64::from(index) * 16);
        let lowered = edit.resize(op::ZEXT, lowered, word);
        let (carried, digit) = (edit.binary_int(op::SHL, remainder, 16), edit.binary_int(op::AND, lowered, 0xFFFF));
        let joined = edit.binary(op::OR, carried, digit);
        edit.binary_int(op::UREM, joined, bits.into())
    });
    edit.resize(op::ZEXT, remainder, ty)
}

/// The low `run` bits of every `2 * run`, for widths up to 64.
fn alternating(ty: Type, run: i64) -> Operand {
    Operand::int(ty, (u64::MAX / ((1 << run) + 1)) as i64)
}

fn swap_neighbours(edit: &mut Editor, value: Operand, run: i64) -> Operand {
    let mask = alternating(edit.ty(value), run);
    let lows = edit.binary(op::AND, value, mask);
    let lowered = edit.binary_int(op::LSHR, value, run);
    let (raised, highs) = (edit.binary_int(op::SHL, lows, run), edit.binary(op::AND, lowered, mask));
    edit.binary(op::OR, raised, highs)
}

/// Adds neighbouring counts of one, two and four bits, and then all the bytes by one multiplication.
fn population(edit: &mut Editor, value: Operand) -> Operand {
    let ty = edit.ty(value);
    let bytes = doublings(1, 8).fold(value, |counts, run| {
        let lows = edit.binary(op::AND, counts, alternating(ty, run));
        let lowered = edit.binary_int(op::LSHR, counts, run);
        let highs = edit.binary(op::AND, lowered, alternating(ty, run));
        edit.binary(op::ADD, lows, highs)
    });
    let sums = edit.binary_int(op::MUL, bytes, 0x0101_0101_0101_0101);
    edit.binary_int(op::LSHR, sums, i64::from(ty.element_bits()) - 8)
}

fn select(edit: &mut Editor, condition: Operand, if_true: Operand, if_false: Operand) -> Option<Operand> {
    let ty = edit.ty(if_true);
    if ty.is_vector() && !edit.ty(condition).is_vector() {
        let each_lane = edit.splat(condition, ty.with_element(Type::I1));
        return Some(edit.select(each_lane, if_true, if_false));
    }
    if !matches!(ty.kind(), TypeKind::Int | TypeKind::Float) {
        return None;
    }
    if ty.element() == Type::I1 && if_true.is_all_ones() {
        return Some(edit.binary(op::OR, condition, if_false));
    }
    let (if_true, if_false) = (edit.bitcast(if_true, ty.as_int()), edit.bitcast(if_false, ty.as_int()));
    let mask = edit.resize(op::SEXT, condition, ty.as_int());
    let inverse = edit.binary_int(op::XOR, mask, -1);
    let (first, second) = (edit.binary(op::AND, mask, if_true), edit.binary(op::AND, inverse, if_false));
    let bits = edit.binary(op::OR, first, second);
    Some(edit.bitcast(bits, ty))
}
