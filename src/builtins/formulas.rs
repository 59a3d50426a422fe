//! Integer, math, geometric and relational built-ins that take a few operations.

use super::Site;
use crate::ir::{Align, Attributes, Flags, Opcode, Operand, Predicate, Type, TypeKind, bit_mask, op};

// The masks of `llvm.is.fpclass`.
pub const NAN: u64 = 0x003;
pub const INFINITE: u64 = 0x204;
pub const NORMAL: u64 = 0x108;
pub const FINITE: u64 = 0x1F8;

pub(super) fn absolute(site: &mut Site) -> Option<Operand> {
    let [x] = site.spread();
    Some(if site.signed { site.edit.unary(op::ABS, x) } else { x })
}

pub(super) fn absolute_difference(site: &mut Site) -> Option<Operand> {
    let [x, y] = site.spread();
    let ends = site.by_sign([op::SMAX, op::SMIN], [op::UMAX, op::UMIN]).map(|end| site.edit.binary(end, x, y));
    Some(site.edit.binary(op::SUB, ends[0], ends[1]))
}

/// Without overflow: `(x & y) + (x ^ y) / 2` rounds down, and `(x | y) - (x ^ y) / 2` rounds up.
pub(super) fn average(site: &mut Site, join: Opcode, adjust: Opcode) -> Option<Operand> {
    let [x, y] = site.spread();
    let (joined, different) = (site.edit.binary(join, x, y), site.edit.binary(op::XOR, x, y));
    let half = site.edit.binary_int(site.by_sign(op::ASHR, op::LSHR), different, 1);
    Some(site.edit.binary(adjust, joined, half))
}

pub(super) fn multiply_add(site: &mut Site, multiply: Opcode) -> Option<Operand> {
    let [x, y, z] = site.spread();
    let product = site.edit.binary(multiply, x, y);
    Some(site.edit.binary(op::ADD, product, z))
}

/// Computed exactly at twice the width, then clamped.
pub(super) fn multiply_add_saturating(site: &mut Site) -> Option<Operand> {
    let bits = site.ty.element_bits();
    let (wide, extension) = (site.ty.with_element(Type::int(bits * 2)), site.by_sign(op::SEXT, op::ZEXT));
    let [x, y, z] = site.spread().map(|argument| site.edit.resize(extension, argument, wide));
    let product = site.edit.binary(op::MUL, x, y);
    let mut sum = site.edit.binary(op::ADD, product, z);
    let largest = bit_mask(bits - u32::from(site.signed));
    if site.signed {
        sum = site.edit.binary_int(op::SMAX, sum, !largest as i64);
    }
    sum = site.edit.binary(site.by_sign(op::SMIN, op::UMIN), sum, Operand::Const(wide, largest));
    Some(site.edit.resize(extension, sum, site.ty))
}

pub(super) fn rotate(site: &mut Site) -> Option<Operand> {
    let [x, count] = site.spread();
    Some(site.edit.build(op::FSHL, site.ty, &[x, x, count]))
}

pub(super) fn upsample(site: &mut Site) -> Option<Operand> {
    let [high, low] = site.spread().map(|half| site.edit.resize(op::ZEXT, half, site.ty));
    let shifted = site.edit.binary_int(op::SHL, high, (site.ty.element_bits() / 2).into());
    Some(site.edit.binary(op::OR, shifted, low))
}

pub(super) fn count_bits(site: &mut Site, opcode: Opcode) -> Option<Operand> {
    let count = site.edit.unary(opcode, site.arguments[0]);
    Some(site.edit.resize(op::ZEXT, count, site.ty))
}

pub(super) fn integer_dot(site: &mut Site) -> Option<Operand> {
    let products = site.edit.binary(op::MUL, site.arguments[0], site.arguments[1]);
    Some(if site.edit.ty(products).is_vector() {
        site.edit.build(op::REDUCE_ADD, site.ty, &[products])
    } else {
        products
    })
}

pub(super) fn clamp(site: &mut Site) -> Option<Operand> {
    let [x, low, high] = site.spread();
    if site.ty.kind() == TypeKind::Float {
        return Some(between(site, x, low, high));
    }
    let raised = site.edit.binary(site.by_sign(op::SMAX, op::UMAX), x, low);
    Some(site.edit.binary(site.by_sign(op::SMIN, op::UMIN), raised, high))
}

fn between(site: &mut Site, x: Operand, low: Operand, high: Operand) -> Operand {
    let raised = site.float(op::FMAXNUM, &[x, low]);
    site.float(op::FMINNUM, &[raised, high])
}

pub(super) fn saturate(site: &mut Site) -> Option<Operand> {
    let [x] = site.spread();
    Some(between(site, x, site.number(0.0), site.number(1.0)))
}

pub(super) fn reciprocal(site: &mut Site) -> Option<Operand> {
    let [x] = site.spread();
    Some(site.float(op::FDIV, &[site.number(1.0), x]))
}

pub(super) fn positive_difference(site: &mut Site) -> Option<Operand> {
    let [x, y] = site.spread();
    let (at_most, difference) = (site.edit.compare(Predicate::F_OLE, x, y), site.float(op::FSUB, &[x, y]));
    Some(site.edit.select(at_most, site.number(0.0), difference))
}

pub(super) fn mix(site: &mut Site) -> Option<Operand> {
    let [from, to, weight] = site.spread();
    let span = site.float(op::FSUB, &[to, from]);
    let part = site.float(op::FMUL, &[span, weight]);
    Some(site.float(op::FADD, &[from, part]))
}

pub(super) fn step(site: &mut Site) -> Option<Operand> {
    let [edge, x] = site.spread();
    let below = site.edit.compare(Predicate::F_OLT, x, edge);
    Some(site.edit.select(below, site.number(0.0), site.number(1.0)))
}

/// `t * t * (3 - 2 * t)`, where `t` goes from 0 at the first edge to 1 at the second.
pub(super) fn smoothstep(site: &mut Site) -> Option<Operand> {
    let [start, end, x] = site.spread();
    let (along, span) = (site.float(op::FSUB, &[x, start]), site.float(op::FSUB, &[end, start]));
    let ratio = site.float(op::FDIV, &[along, span]);
    let t = between(site, ratio, site.number(0.0), site.number(1.0));
    let (square, twice) = (site.float(op::FMUL, &[t, t]), site.float(op::FADD, &[t, t]));
    let rest = site.float(op::FSUB, &[site.number(3.0), twice]);
    Some(site.float(op::FMUL, &[square, rest]))
}

/// Zeros keep their sign, and NaN gives 0.
pub(super) fn sign(site: &mut Site) -> Option<Operand> {
    let ([x], zero) = (site.spread(), site.number(0.0));
    let is_zero = site.edit.compare(Predicate::F_OEQ, x, zero);
    let small = site.edit.select(is_zero, x, zero);
    let unit = site.float(op::FCOPYSIGN, &[site.number(1.0), x]);
    let is_nonzero = site.edit.compare(Predicate::F_ONE, x, zero);
    Some(site.edit.select(is_nonzero, unit, small))
}

pub(super) fn integer_sign(site: &mut Site) -> Option<Operand> {
    let x = site.arguments[0];
    let ty = site.edit.ty(x);
    let sides = if ty.kind() == TypeKind::Float {
        [Predicate::F_OGT, Predicate::F_OLT]
    } else {
        [Predicate::SGT, Predicate::SLT]
    };
    let [above, below] = sides.map(|side| {
        let holds = site.edit.compare(side, x, Operand::zero(ty));
        site.edit.resize(op::ZEXT, holds, site.ty)
    });
    Some(site.edit.binary(op::SUB, above, below))
}

pub(super) fn fraction(site: &mut Site) -> Option<Operand> {
    let [x] = site.spread();
    let whole = site.float(op::FFLOOR, &[x]);
    Some(site.float(op::FSUB, &[x, whole]))
}

/// `x - whole`, but a zero for an infinity.
fn beyond(site: &mut Site, x: Operand, whole: Operand) -> Operand {
    let (is_whole, difference) = (site.edit.compare(Predicate::F_OEQ, x, whole), site.float(op::FSUB, &[x, whole]));
    site.edit.select(is_whole, site.number(0.0), difference)
}

/// The result stays below 1, even where the subtraction rounds up to it.
pub(super) fn fract(site: &mut Site) -> Option<Operand> {
    let [x] = site.spread();
    let Operand::Const(ty, one) = site.number(1.0) else { return None };
    let whole = site.float(op::FFLOOR, &[x]);
    site.store(whole, site.arguments[1]);
    let (rest, limit) = (beyond(site, x, whole), Operand::Const(ty, one - 1));
    let too_large = site.edit.compare(Predicate::F_OGT, rest, limit);
    Some(site.edit.select(too_large, limit, rest))
}

pub(super) fn modf(site: &mut Site) -> Option<Operand> {
    let [x] = site.spread();
    let whole = site.float(op::FTRUNC, &[x]);
    site.store(whole, site.arguments[1]);
    let rest = beyond(site, x, whole);
    Some(site.float(op::FCOPYSIGN, &[rest, x]))
}

pub(super) fn sincos(site: &mut Site) -> Option<Operand> {
    let [x] = site.spread();
    let cosine = site.float(op::FCOS, &[x]);
    site.store(cosine, site.arguments[1]);
    Some(site.float(op::FSIN, &[x]))
}

/// `a.yzx * b.zxy - a.zxy * b.yzx`, with 0 in a fourth lane.
pub(super) fn cross(site: &mut Site) -> Option<Operand> {
    let ([a, b], ty) = (site.spread(), site.ty);
    let [first, second] = [(1, 2), (2, 1)].map(|(turn_a, turn_b)| {
        let turned = [(a, turn_a), (b, turn_b)].map(|(vector, turn)| {
            let mut sources = vec![vector, Operand::zero(ty)];
            sources
                .extend((0..ty.lanes()).map(|lane| Operand::Imm(if lane < 3 { (lane + turn) % 3 } else { 4 }.into())));
            site.edit.build(op::SHUFFLE, ty, &sources)
        });
        site.float(op::FMUL, &turned)
    });
    Some(site.float(op::FSUB, &[first, second]))
}

/// `incident - 2 * dot(normal, incident) * normal`
pub(super) fn reflect(site: &mut Site) -> Option<Operand> {
    let [incident, normal] = site.spread();
    let dot = site.edit.build_with(op::FDOT, site.ty.element(), &[normal, incident], site.flags.into());
    let twice = site.float(op::FADD, &[dot, dot]);
    let factor = super::splat(site.edit, twice, site.ty);
    let along = site.float(op::FMUL, &[factor, normal]);
    Some(site.float(op::FSUB, &[incident, along]))
}

/// In OpenCL, true is 1 in a scalar and all ones in a vector.
fn truth(site: &mut Site, holds: Operand) -> Option<Operand> {
    Some(site.edit.resize(if site.ty.is_vector() { op::SEXT } else { op::ZEXT }, holds, site.ty))
}

pub(super) fn relation(site: &mut Site, predicate: Predicate) -> Option<Operand> {
    let holds = site.edit.compare(predicate, site.arguments[0], site.arguments[1]);
    truth(site, holds)
}

pub(super) fn classify(site: &mut Site, classes: u64) -> Option<Operand> {
    let sources = [site.arguments[0], Operand::Const(Type::I32, classes)];
    let holds = site.edit.build(op::IS_FPCLASS, site.ty.with_element(Type::I1), &sources);
    truth(site, holds)
}

fn top_bit(site: &mut Site, x: Operand) -> Operand {
    let bits = site.edit.bitcast(x, site.edit.ty(x).as_int());
    if site.edit.ty(x).element() == Type::I1 { x } else { site.edit.compare_int(Predicate::SLT, bits, 0) }
}

pub(super) fn sign_bit(site: &mut Site) -> Option<Operand> {
    let negative = top_bit(site, site.arguments[0]);
    truth(site, negative)
}

/// `any` and `all`. OpenCL's look at the top bit of each lane; those that give an `i1` look at all its bits.
pub(super) fn reduce_signs(site: &mut Site, reduction: Opcode) -> Option<Operand> {
    let x = site.arguments[0];
    let mut holds = if site.ty == Type::I1 { site.edit.compare_int(Predicate::NE, x, 0) } else { top_bit(site, x) };
    if site.edit.ty(x).is_vector() {
        holds = site.edit.build(reduction, Type::I1, &[holds]);
    }
    truth(site, holds)
}

pub(super) fn select(site: &mut Site) -> Option<Operand> {
    let [if_false, if_true, mask] = site.spread();
    let holds = if site.ty.is_vector() { top_bit(site, mask) } else { site.edit.compare_int(Predicate::NE, mask, 0) };
    Some(site.edit.select(holds, if_true, if_false))
}

pub(super) fn bit_select(site: &mut Site) -> Option<Operand> {
    let [if_clear, if_set, mask] = site.spread().map(|argument| site.edit.bitcast(argument, site.ty.as_int()));
    let different = site.edit.binary(op::XOR, if_clear, if_set);
    let flips = site.edit.binary(op::AND, different, mask);
    let bits = site.edit.binary(op::XOR, if_clear, flips);
    Some(site.edit.bitcast(bits, site.ty))
}

/// Each index is taken modulo the number of lanes.
pub(super) fn shuffle(site: &mut Site) -> Option<Operand> {
    let (vector, mask, ty) = (site.arguments[0], site.arguments[1], site.ty);
    let (source, edit) = (site.edit.ty(vector), &mut *site.edit);
    if !source.is_vector() || !edit.ty(mask).is_vector() || source.element() != ty.element() {
        return None;
    }
    let indices = edit.binary_int(op::AND, mask, i64::from(source.lanes().next_power_of_two() - 1));
    Some((0..ty.lanes()).fold(Operand::Poison(ty), |result, lane| {
        let lane = Operand::int(Type::I32, lane.into());
        let index = edit.build(op::EXTRACT_ELEMENT, edit.ty(mask).element(), &[indices, lane]);
        let picked = edit.build(op::EXTRACT_ELEMENT, ty.element(), &[vector, index]);
        edit.build(op::INSERT_ELEMENT, ty, &[result, picked, lane])
    }))
}

pub(super) fn load_invariant(site: &mut Site) -> Option<Operand> {
    let (pointer, ty) = (site.arguments[0], site.ty);
    let align = site.arguments[1].as_unsigned().and_then(Align::of).filter(|_| ty != Type::VOID)?;
    let access = Attributes { flags: Flags::INVARIANT, align, ..site.access(pointer, ty, ty) };
    Some(site.edit.build_with(op::LOAD, ty, &[pointer], access))
}
