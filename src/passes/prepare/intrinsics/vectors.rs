//! Intrinsics that move lanes about, as shuffles.

use super::Call;
use super::table::{pair, pair_member};
use crate::builtins::splat;
use crate::ir::{Constant, Editor, Operand, Predicate, Type, op};

/// `None` unless the types agree and every index is a lane of the two vectors or -1.
fn shuffle(edit: &mut Editor, ty: Type, vectors: [Operand; 2], pick: &dyn Fn(i64) -> i64) -> Option<Operand> {
    let source = edit.ty(vectors[0]);
    let indices = (0..ty.lanes()).map(|lane| pick(lane.into()));
    let agrees =
        ty.is_vector() && source.is_vector() && source == edit.ty(vectors[1]) && source.element() == ty.element();
    let sources: Vec<Operand> = vectors.into_iter().chain(indices.clone().map(Operand::Imm)).collect();
    let in_range = indices.into_iter().all(|index| (-1..2 * i64::from(source.lanes())).contains(&index));
    (agrees && in_range).then(|| edit.build(op::SHUFFLE, ty, &sources))
}

fn rearrange(edit: &mut Editor, ty: Type, vector: Operand, pick: &dyn Fn(i64) -> i64) -> Option<Operand> {
    shuffle(edit, ty, [vector, Operand::Poison(edit.ty(vector))], pick)
}

fn small(constant: Operand) -> Option<i64> {
    constant.as_signed().filter(|number| number.unsigned_abs() <= Type::MAX_LANES.into())
}

pub fn reverse(edit: &mut Editor, call: &Call) -> Option<Operand> {
    rearrange(edit, call.ty, call.arguments[0], &|lane| i64::from(call.ty.lanes()) - 1 - lane)
}

pub fn extract(edit: &mut Editor, call: &Call) -> Option<Operand> {
    let first = small(call.arguments[1])?;
    rearrange(edit, call.ty, call.arguments[0], &|lane| first + lane)
}

pub fn insert(edit: &mut Editor, call: &Call) -> Option<Operand> {
    let (whole, part) = (Some(call.arguments[0]).filter(|&whole| edit.ty(whole) == call.ty)?, call.arguments[1]);
    let first = small(call.arguments[2])?;
    let covered = first..first + i64::from(edit.ty(part).lanes());
    let placed = rearrange(edit, call.ty, part, &|lane| if covered.contains(&lane) { lane - first } else { -1 })?;
    shuffle(edit, call.ty, [whole, placed], &|lane| {
        if covered.contains(&lane) { lane + i64::from(call.ty.lanes()) } else { lane }
    })
}

pub fn splice(edit: &mut Editor, call: &Call) -> Option<Operand> {
    let (amount, lanes) = (small(call.arguments[2])?, i64::from(call.ty.lanes()));
    let first = if call.name.ends_with("right") || amount < 0 { lanes - amount.abs() } else { amount };
    shuffle(edit, call.ty, [call.arguments[0], call.arguments[1]], &|lane| first + lane)
}

pub fn interleave(edit: &mut Editor, call: &Call) -> Option<Operand> {
    let half = i64::from(call.ty.lanes() / 2);
    shuffle(edit, call.ty, [call.arguments[0], call.arguments[1]], &|lane| lane / 2 + lane % 2 * half)
}

pub fn deinterleave(edit: &mut Editor, call: &Call) -> Option<Operand> {
    let (ty, mixed) = (pair_member(call)?, call.arguments[0]);
    let odd = rearrange(edit, ty, mixed, &|lane| lane * 2 + 1)?;
    let even = rearrange(edit, ty, mixed, &|lane| lane * 2)?;
    Some(pair(edit, call, [even, odd]))
}

/// 0, 1, 2 and so on.
pub fn steps(edit: &mut Editor, ty: Type) -> Option<Operand> {
    let lanes = (0..ty.lanes()).map(|lane| Operand::int(ty.element(), lane.into())).collect();
    ty.is_vector().then(|| edit.constant(ty, Constant::Elements(lanes)))
}

/// Lane `i` holds where `base + i < count`, without wrapping.
pub fn active_lanes(edit: &mut Editor, call: &Call) -> Option<Operand> {
    let (base, count) = (call.arguments[0], call.arguments[1]);
    let is_well_typed = call.ty.element() == Type::I1 && edit.ty(base).is_int();
    let lanes = is_well_typed.then(|| steps(edit, call.ty.with_element(edit.ty(base))))??;
    let remaining = edit.binary(op::USUBSAT, count, base);
    let remaining = splat(edit, remaining, call.ty);
    Some(edit.compare(Predicate::ULT, lanes, remaining))
}
