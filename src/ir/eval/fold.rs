//! The constant folder.

use super::{Bits, Datum, Operation, Scalar, evaluate, scalar};
use crate::ir::{Constant, ConstantPool, Editor, Function, Opcode, Operand, Type, op};

/// The constant that an operation with one result gives for these sources, if an [`Operand::Const`] can hold it.
/// What is undefined or poison is left alone, and so are pointers.
#[inline]
pub(super) fn fold(function: &Function, opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<Operand> {
    let is_known = |source: &Operand| {
        matches!(source, Operand::Const(..) | Operand::Pooled(..) | Operand::Imm(_) | Operand::Predicate(_))
    };
    if !sources.iter().all(is_known) {
        return None;
    }
    if let Some((operation, scalars)) = as_scalars(opcode, ty, sources) {
        return scalar(operation, ty, &scalars).ok().map(|bits| Operand::Const(ty, bits));
    }
    let result = compute(&function.constants, opcode, ty, sources)?;
    let first = result.lane(0);
    (1..ty.lanes()).all(|lane| result.lane(lane) == first).then_some(Operand::Const(ty, first.bits.small()?))
}

impl Editor<'_> {
    /// As [`fold`], and also where the result is a wide integer or a vector of different lanes.
    pub fn fold(&mut self, opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<Operand> {
        if is_narrow_scalar(ty) || !sources.iter().all(|source| source.value().is_none()) {
            return fold(self, opcode, ty, sources);
        }
        let result = compute(&self.constants, opcode, ty, sources)?;
        let mut lane = |lane| self.constant(ty.element(), Constant::Wide(result.lane(lane).bits.words().into()));
        let lanes: Box<[Operand]> = (0..ty.lanes()).map(&mut lane).collect();
        Some(if ty.is_vector() { self.constant(ty, Constant::Elements(lanes)) } else { lanes[0] })
    }
}

fn is_narrow_scalar(ty: Type) -> bool {
    (ty.is_int() || ty.is_float()) && ty.element_bits() <= 64
}

/// Takes a comparison's predicate off its sources.
fn split(opcode: Opcode, sources: &[Operand]) -> (Operation, &[Operand]) {
    match sources {
        [Operand::Predicate(predicate), rest @ ..] => (Operation { predicate: *predicate, ..opcode.into() }, rest),
        _ => (opcode.into(), sources),
    }
}

/// The common case, which needs no [`Datum`].
fn as_scalars(opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<(Operation, [Scalar; 3])> {
    let (operation, sources) = split(opcode, sources);
    let mut scalars = [Scalar::default(); 3];
    for (index, &source) in sources.iter().enumerate() {
        let Operand::Const(ty, bits) = source else { return None };
        *scalars.get_mut(index).filter(|_| is_narrow_scalar(ty))? = Scalar { ty, bits };
    }
    (is_narrow_scalar(ty) && opcode != op::MERGE && !sources.is_empty()).then_some((operation, scalars))
}

fn compute(pool: &ConstantPool, opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<Datum> {
    if ty.bits() == 0 {
        return None;
    }
    let (operation, sources) = split(opcode, sources);
    let sources = sources.iter().map(|&source| read(pool, source)).collect::<Option<Vec<_>>>()?;
    let mut poisoned = false;
    let bits = evaluate(operation, ty, &sources, &mut poisoned).ok()?;
    (!poisoned).then_some(Datum { ty, bits })
}

fn read(pool: &ConstantPool, operand: Operand) -> Option<Datum> {
    if let Operand::Imm(number) = operand {
        return Some(Datum::new(Type::I64, number as u64));
    }
    let ty = operand.constant_type().filter(|ty| ty.bits() > 0)?;
    let lane = |lane: u32| {
        let scalar = if ty.is_vector() { pool.member(operand, lane.into(), ty.element())? } else { operand };
        (0..ty.element_bits()).step_by(64).map(|start| pool.bits_from(scalar, start)).collect::<Option<Bits>>()
    };
    Some(Datum { ty, bits: Bits::join(ty.element_bits(), (0..ty.lanes()).map(lane).collect::<Option<Vec<_>>>()?) })
}
