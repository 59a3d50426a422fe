//! What the shared operations compute. The interpreter and the constant folder both ask here, so they cannot disagree.
//!
//! Results are the same on every host: floats go through `libm`, and every computed NaN is the canonical one.
//! Pointers arrive as integers of their width.

mod bits;
pub mod float;
mod fold;
mod integer;
#[cfg(test)]
mod tests;
mod vector;
mod wide;

pub use bits::Bits;
pub use vector::evaluate;

use super::{Opcode, Predicate, Type, TypeKind};

/// Why an operation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    /// Any result will do, as for a shift by more than the width.
    Poison,
    DivisionByZero,
    /// The smallest integer divided by -1.
    DivisionOverflow,
    /// Not a pure operation, or one on a float wider than 64 bits.
    Unsupported,
}

/// One result of an opcode.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub opcode: Opcode,
    /// The condition of a comparison.
    pub predicate: Predicate,
    /// Asks for the second of two results, such as an overflow flag.
    pub second: bool,
}

impl From<Opcode> for Operation {
    #[inline]
    fn from(opcode: Opcode) -> Operation {
        Operation { opcode, predicate: Predicate::EQ, second: false }
    }
}

/// An integer or a float of at most 64 bits, zero-extended.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scalar {
    pub ty: Type,
    pub bits: u64,
}

/// A value of any type. Lanes lie side by side from bit 0, and an aggregate is its image in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Datum {
    pub ty: Type,
    pub bits: Bits,
}

impl Datum {
    pub fn new(ty: Type, bits: u64) -> Datum {
        Datum { ty, bits: bits.into() }
    }

    /// A scalar is its own lane, whatever the index.
    pub fn lane(&self, index: u32) -> Datum {
        if !self.ty.is_vector() {
            return self.clone();
        }
        let width = self.ty.element_bits();
        Datum { ty: self.ty.element(), bits: self.bits.field(index * width, width) }
    }
}

/// An operation on scalars of at most 64 bits. Sources that it does not have are ignored.
#[inline]
pub fn scalar(operation: Operation, result: Type, sources: &[Scalar; 3]) -> Result<u64, Undefined> {
    if result.is_int() && sources[0].ty.is_int() {
        integer::apply(operation, result.element_bits(), sources)
    } else {
        float::apply(operation, result, sources)
    }
}

/// An operation on scalars of any width.
fn any_scalar(operation: Operation, result: Type, sources: &[Datum]) -> Result<Bits, Undefined> {
    let has_number = |ty: Type| matches!(ty.kind(), TypeKind::Int | TypeKind::Float);
    if sources.is_empty() || sources.len() > 3 || !has_number(result) {
        return Err(Undefined::Unsupported);
    }
    if result.bits() > 64 || sources.iter().any(|source| source.ty.bits() > 64) {
        return wide::apply(operation, result, sources);
    }
    let mut narrow = [Scalar::default(); 3];
    for (scalar, source) in narrow.iter_mut().zip(sources) {
        *scalar = Scalar { ty: source.ty, bits: source.bits.low() };
    }
    scalar(operation, result, &narrow).map(Bits::from)
}
