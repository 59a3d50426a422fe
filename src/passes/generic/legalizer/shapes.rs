//! What becomes of a type that the target has no registers for.

use std::cell::Cell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::ir::{Type, TypeKind};
use crate::pipeline::Target;

/// The widest integer whose next power of two is still a type.
pub(super) const WIDEST: u32 = Type::MAX_BITS.div_ceil(2);

/// One step toward types with registers. The types that it leads to may need further steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Legal,
    /// An integer lives in the low bits of this wider one.
    Widened(Type),
    /// An integer lives in two of these.
    Halved(Type),
    /// A float lives in this integer.
    Soft(Type),
    /// A vector lives in several of these shorter vectors or lanes.
    Chunked(Type),
}

impl Shape {
    pub(super) fn of(target: &dyn Target, ty: Type) -> Shape {
        let is_number = ty.is_vector() || matches!(ty.kind(), TypeKind::Int | TypeKind::Float);
        if !is_number || ty == Type::I1 || (target.has_registers(ty) && ty != ty.vector(1)) {
            Shape::Legal
        } else {
            Shape::of_illegal(target, ty)
        }
    }

    fn of_illegal(target: &dyn Target, ty: Type) -> Shape {
        if ty.is_vector() {
            let divisors = (2..ty.lanes().min(17)).rev().filter(|&lanes| ty.lanes().is_multiple_of(lanes));
            let chunk = divisors.map(|lanes| ty.vector(lanes)).find(|&chunk| target.has_registers(chunk));
            return Shape::Chunked(chunk.unwrap_or(ty.element()));
        }
        match wider_register(target, ty.bits()) {
            _ if ty.is_float() => Shape::Soft(ty.as_int()),
            Some(wide) => Shape::Widened(wide),
            None if ty.bits().is_power_of_two() => Shape::Halved(Type::int(ty.bits() / 2)),
            None => Shape::Widened(Type::int(ty.bits().next_power_of_two())),
        }
    }

    /// The type of the parts of a `ty` with this shape, and how many there are.
    pub(super) fn parts(self, ty: Type) -> Option<(Type, u32)> {
        match self {
            Shape::Legal => None,
            Shape::Widened(part) | Shape::Soft(part) => Some((part, 1)),
            Shape::Halved(half) => Some((half, 2)),
            Shape::Chunked(chunk) => Some((chunk, ty.lanes() / chunk.lanes())),
        }
    }
}

/// The shapes of the types that were last asked about. A function has few types, and asks for each operand.
#[derive(Default)]
pub(super) struct Shapes([Cell<Option<(Type, Shape)>>; 32]);

impl Shapes {
    #[inline]
    pub(super) fn of(&self, target: &dyn Target, ty: Type) -> Shape {
        let entry = &self.0[FxBuildHasher.hash_one(ty) as usize % self.0.len()];
        match entry.get() {
            Some((known, shape)) if known == ty => shape,
            _ => {
                let shape = Shape::of(target, ty);
                entry.set(Some((ty, shape)));
                shape
            }
        }
    }
}

/// The narrowest integer with registers that has at least this many bits.
pub(super) fn wider_register(target: &dyn Target, bits: u32) -> Option<Type> {
    [Type::I8, Type::I16, Type::I32, Type::I64].into_iter().find(|&ty| ty.bits() >= bits && target.has_registers(ty))
}

/// One register's share of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub ty: Type,
    /// Where its bits start in the value.
    pub bit_offset: u32,
    /// How many of its bits belong to the value. It can be none: an `i130` takes the registers of an `i256`.
    pub bits: u32,
}

/// The registers that the legalizer gives a scalar or vector, the lowest first. Pointers must already be integers.
pub fn pieces(target: &dyn Target, ty: Type) -> SmallVec<[Piece; 2]> {
    let mut pieces = SmallVec::new();
    push_pieces(target, Piece { ty, bit_offset: 0, bits: ty.bits() }, &mut pieces);
    pieces
}

fn push_pieces(target: &dyn Target, whole: Piece, pieces: &mut SmallVec<[Piece; 2]>) {
    let Some((ty, count)) = Shape::of(target, whole.ty).parts(whole.ty) else { return pieces.push(whole) };
    for start in (0..count).map(|index| index * ty.bits()) {
        let bits = whole.bits.saturating_sub(start).min(ty.bits());
        push_pieces(target, Piece { ty, bit_offset: whole.bit_offset + start, bits }, pieces);
    }
}
