//! A fused multiply-add of `float`s in 64-bit integers, which hold the exact product with room to spare.

use crate::ir::{Editor, Opcode, Operand, Predicate, Type, op};

const INFINITY: i64 = 0x7F80_0000;

/// An `i64` significand times two to an `i32` exponent.
type Unpacked = [Operand; 2];

pub(super) fn expand(edit: &mut Editor, opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<Operand> {
    let (op::FMA, Type::F32, &[left, right, addend]) = (opcode, ty, sources) else { return None };
    let bits = [left, right, addend].map(|value| edit.bitcast(value, Type::I32));
    let sizes = bits.map(|bits| edit.binary_int(op::AND, bits, i32::MAX.into()));
    let fused = of_ordinary_numbers(edit, bits, sizes);
    let fused = edit.bitcast(fused, ty);

    // With a zero, an infinity or a NaN nothing rounds twice, so the plain operations are right.
    let product = edit.binary(op::FMUL, left, right);
    let plain = edit.binary(op::FADD, product, addend);
    let (has_no_addend, addend_wins) =
        (edit.compare_int(Predicate::EQ, sizes[2], 0), edit.compare_int(Predicate::UGE, sizes[2], INFINITY));
    let result = edit.select(has_no_addend, product, fused);
    let result = edit.select(addend_wins, addend, result);
    Some(sizes[..2].iter().fold(result, |otherwise, &size| {
        let below = edit.binary_int(op::ADD, size, -1);
        let is_special = edit.compare_int(Predicate::UGE, below, INFINITY - 1);
        edit.select(is_special, plain, otherwise)
    }))
}

fn of_ordinary_numbers(edit: &mut Editor, bits: [Operand; 3], sizes: [Operand; 3]) -> Operand {
    let [left, right, addend] = sizes.map(|size| unpack(edit, size));
    let product = [edit.binary(op::MUL, left[0], right[0]), edit.binary(op::ADD, left[1], right[1])];
    let [product, addend] = [product, addend].map(|term| normalize(edit, term, 61));
    let exponent = edit.binary(op::SMAX, product[1], addend[1]);
    let product_sign = edit.binary(op::XOR, bits[0], bits[1]);
    let [product, addend] = [(product, product_sign), (addend, bits[2])].map(|(term, sign)| {
        let distance = edit.binary(op::SUB, exponent, term[1]);
        let aligned = shift_down(edit, term[0], distance);
        let (is_negative, negated) =
            (edit.compare_int(Predicate::SLT, sign, 0), edit.binary(op::SUB, Operand::zero(Type::I64), aligned));
        edit.select(is_negative, negated, aligned)
    });
    let sum = edit.binary(op::ADD, product, addend);
    let size = edit.unary(op::ABS, sum);
    let size = round(edit, [size, exponent]);
    let (is_negative, cancels) = (edit.compare_int(Predicate::SLT, sum, 0), edit.compare_int(Predicate::EQ, sum, 0));
    let negated = edit.binary_int(op::OR, size, 1 << 31);
    let signed = edit.select(is_negative, negated, size);
    edit.select(cancels, Operand::zero(Type::I32), signed)
}

/// A subnormal has the exponent of the smallest normal number, without the hidden bit.
fn unpack(edit: &mut Editor, size: Operand) -> Unpacked {
    let field = edit.binary_int(op::LSHR, size, 23);
    let above_smallest = edit.binary_int(op::USUBSAT, field, 1);
    let excess = edit.binary_int(op::SHL, above_smallest, 23);
    let significand = edit.binary(op::SUB, size, excess);
    [edit.resize(op::ZEXT, significand, Type::I64), edit.binary_int(op::ADD, above_smallest, -149)]
}

/// Moves the highest bit that is set up to bit `top`.
fn normalize(edit: &mut Editor, [significand, exponent]: Unpacked, top: i64) -> Unpacked {
    let zeros = edit.unary(op::CTLZ, significand);
    let zeros = edit.resize(op::ZEXT, zeros, Type::I32);
    let distance = edit.binary_int(op::ADD, zeros, top - 63);
    [edit.binary(op::SHL, significand, distance), edit.binary(op::SUB, exponent, distance)]
}

/// The lowest bit records whether any was lost, which is all that rounding needs to know of them.
fn shift_down(edit: &mut Editor, significand: Operand, distance: Operand) -> Operand {
    let distance = edit.binary_int(op::UMIN, distance, 63);
    let kept = edit.binary(op::LSHR, significand, distance);
    let restored = edit.binary(op::SHL, kept, distance);
    let is_inexact = edit.compare(Predicate::NE, restored, significand);
    let sticky = edit.resize(op::ZEXT, is_inexact, Type::I64);
    edit.binary(op::OR, kept, sticky)
}

/// To nearest and ties to even. The hidden bit, and a carry out of the significand, run on into the exponent.
fn round(edit: &mut Editor, exact: Unpacked) -> Operand {
    const DROPPED: i64 = 62 - 23;
    let [significand, exponent] = normalize(edit, exact, 62);
    let above_smallest = edit.binary_int(op::ADD, exponent, DROPPED + 149);
    let field = edit.binary_int(op::SMAX, above_smallest, 0);
    let subnormal_by = edit.binary(op::SUB, field, above_smallest);
    let significand = shift_down(edit, significand, subnormal_by);
    let last_kept = edit.binary_int(op::LSHR, significand, DROPPED);
    let is_odd = edit.binary_int(op::AND, last_kept, 1);
    let nudge = edit.binary_int(op::ADD, is_odd, (1 << (DROPPED - 1)) - 1);
    let nudged = edit.binary(op::ADD, significand, nudge);
    let rounded = edit.binary_int(op::LSHR, nudged, DROPPED);
    let (rounded, field) = (edit.resize(op::ZEXT, rounded, Type::I32), edit.binary_int(op::UMIN, field, 255));
    let field = edit.binary_int(op::SHL, field, 23);
    let size = edit.binary(op::ADD, field, rounded);
    edit.binary_int(op::UMIN, size, INFINITY)
}
