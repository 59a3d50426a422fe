//! Taking values apart and putting them together. Where a value is already mapped to its parts this costs nothing;
//! otherwise it emits an instruction, which the walk comes to next.

use super::Legalizer;
use super::shapes::Shape;
use crate::analysis::{KnownBits, sign_bits};
use crate::ir::{Constant, Opcode, Operand, Operands, Type, op};

impl Legalizer<'_, '_> {
    pub(super) fn current(&self, mut operand: Operand) -> Operand {
        while let Some(replacement) = operand.value().and_then(|value| self.replacements[value]) {
            operand = replacement;
        }
        operand
    }

    /// `None` if the type has registers, or the value's definition has not been visited yet.
    pub(super) fn parts_of(&mut self, operand: Operand) -> Option<Operands> {
        let whole = self.edit.ty(operand);
        if let Operand::Value(value) = operand {
            let (start, count) = self.part_ranges[value];
            let parts = &self.parts[start as usize..][..count as usize];
            return (count > 0).then(|| parts.iter().map(|&part| self.current(part)).collect());
        }
        let (ty, count) = self.shape(whole).parts(whole)?;
        (0..count).map(|index| self.constant_part(operand, ty, index)).collect()
    }

    fn constant_part(&mut self, constant: Operand, ty: Type, index: u32) -> Option<Operand> {
        let pool = &self.edit.constants;
        let part = if constant.is_undefined() {
            return Some(Operand::Undef(ty));
        } else if self.edit.ty(constant).is_vector() {
            let lane = |lane: u32| pool.member(constant, (index * ty.lanes() + lane).into(), ty.element());
            if !ty.is_vector() {
                return lane(0);
            }
            Constant::Elements((0..ty.lanes()).map(lane).collect::<Option<_>>()?)
        } else {
            let word = |start| {
                Some(pool.bits_from(constant, index * ty.bits() + start)? & crate::ir::bit_mask(ty.bits() - start))
            };
            Constant::Wide((0..ty.bits()).step_by(64).map(word).collect::<Option<_>>()?)
        };
        Some(self.edit.constant(ty, part))
    }

    pub(super) fn set_parts(&mut self, value: crate::ir::Value, parts: &[Operand]) {
        self.part_ranges[value] = (self.parts.len() as u32, parts.len() as u32);
        self.parts.extend_from_slice(parts);
    }

    /// A `ty` made of equal `parts`, the lowest first: two halves, lanes or shorter vectors.
    pub(super) fn join(&mut self, ty: Type, parts: &[Operand]) -> Operand {
        let part_type = self.edit.ty(parts[0]);
        if part_type == ty {
            return parts[0];
        }
        if self.shape(ty).parts(ty) == Some((part_type, parts.len() as u32)) {
            let value = self.edit.new_value(ty);
            self.set_parts(value, parts);
            return value.into();
        }
        let opcode = if ty.is_vector() && !part_type.is_vector() { op::BUILD_VECTOR } else { op::MERGE };
        self.edit.build(opcode, ty, parts)
    }

    /// The low and the high half of an integer.
    pub(super) fn halves(&mut self, operand: Operand) -> [Operand; 2] {
        let ty = self.edit.ty(operand);
        let half = Type::int(ty.bits() / 2);
        let known = match self.shape(ty) {
            Shape::Halved(_) => self.parts_of(operand),
            _ if operand.is_constant() => (0..2).map(|index| self.constant_part(operand, half, index)).collect(),
            _ => self.edit.defined_by::<2>(operand, op::MERGE).map(|halves| Operands::from_slice(&halves)),
        };
        known.map(|halves| [halves[0], halves[1]]).unwrap_or_else(|| {
            let halves = [self.edit.new_value(half).into(), self.edit.new_value(half).into()];
            self.edit.emit(op::UNMERGE, &halves, &[operand]);
            halves
        })
    }

    pub(super) fn lane(&mut self, vector: Operand, index: u32) -> Operand {
        let ty = self.edit.ty(vector);
        if let Operand::Value(value) = vector
            && let (start, count @ 1..) = self.part_ranges[value]
        {
            let chunk_lanes = ty.lanes() / count;
            let chunk = self.current(self.parts[(start + index / chunk_lanes) as usize]);
            return if self.edit.ty(chunk).is_vector() { self.lane(chunk, index % chunk_lanes) } else { chunk };
        }
        self.edit.extract_lane(vector, index)
    }

    /// A scalar is its own only lane.
    pub(super) fn lanes(&mut self, operand: Operand) -> Operands {
        let ty = self.edit.ty(operand);
        let mut lanes = Operands::from_elem(operand, ty.lanes() as usize);
        if ty.is_vector() {
            lanes.iter_mut().zip(0..).for_each(|(lane, index)| *lane = self.lane(operand, index));
        }
        lanes
    }

    /// A vector in runs of `lanes` lanes; a run of one is a scalar.
    pub(super) fn chunks(&mut self, vector: Operand, lanes: u32) -> Operands {
        let ty = self.edit.ty(vector);
        if lanes == 1 {
            return self.lanes(vector);
        }
        match self.parts_of(vector) {
            _ if lanes == ty.lanes() => Operands::from_slice(&[vector]),
            Some(parts) if self.edit.ty(parts[0]).lanes() == lanes => parts,
            Some(parts) if self.edit.ty(parts[0]).lanes().is_multiple_of(lanes) => {
                parts.into_iter().flat_map(|part| self.chunks(part, lanes)).collect()
            }
            // The halves of a vector that lives in an integer's register are that integer's.
            None if ty.lanes() == 2 * lanes
                && vector.value().is_some()
                && self.shares_integer_register(ty)
                && self.shares_integer_register(ty.vector(lanes)) =>
            {
                let bits = self.edit.bitcast(vector, Type::int(ty.bits()));
                self.halves(bits).into_iter().map(|half| self.edit.bitcast(half, ty.vector(lanes))).collect()
            }
            _ => self.lanes(vector).chunks(lanes as usize).map(|run| self.join(ty.vector(lanes), run)).collect(),
        }
    }

    /// Whether a vector has a register although its lanes have none.
    fn shares_integer_register(&self, vector: Type) -> bool {
        let is_legal = |ty| self.shape(ty) == Shape::Legal;
        is_legal(vector) && !is_legal(vector.element()) && is_legal(Type::int(vector.bits()))
    }

    /// Brings an integer to the type `to`, by `extension` or by truncation.
    pub(super) fn resize(&mut self, extension: Opcode, operand: Operand, to: Type) -> Operand {
        let from = self.edit.ty(operand);
        if from == to || matches!(operand, Operand::Const(..)) && from.element_bits().max(to.element_bits()) <= 64 {
            return self.edit.resize(extension, operand, to);
        }
        match (self.shape(from), self.shape(to)) {
            (Shape::Widened(_), _) if let Some(parts) = self.parts_of(operand) => {
                let kept = if to.bits() > from.bits() {
                    self.extend_in_register(extension, parts[0], from.bits())
                } else {
                    parts[0]
                };
                self.resize(extension, kept, to)
            }
            (_, Shape::Widened(wide)) => {
                let part = self.resize(extension, operand, wide);
                self.join(to, &[part])
            }
            (Shape::Halved(half), _)
                if to.bits() <= half.bits()
                    && let Some(parts) = self.parts_of(operand) =>
            {
                self.resize(extension, parts[0], to)
            }
            _ => self.edit.resize(extension, operand, to),
        }
    }

    /// Fills a register above its lowest `bits` bits, unless they are known to be right already.
    fn extend_in_register(&mut self, extension: Opcode, register: Operand, bits: u32) -> Operand {
        let ty = self.edit.ty(register);
        match extension {
            op::ZEXT if KnownBits::of(self.edit, register).active_bits() > bits => {
                let mask = self.edit.bit_range(ty, 0..bits);
                self.edit.binary(op::AND, register, mask)
            }
            op::SEXT if sign_bits(self.edit, register) <= ty.bits() - bits => {
                self.edit.build(op::SEXT_INREG, ty, &[register, Operand::Imm(bits.into())])
            }
            _ => register,
        }
    }

    /// The bits of a float; anything else as it is.
    pub(super) fn as_int(&mut self, operand: Operand) -> Operand {
        let ty = self.edit.ty(operand);
        match self.shape(ty) {
            Shape::Soft(_) if let Some(parts) = self.parts_of(operand) => parts[0],
            _ if ty.is_float() => self.edit.bitcast(operand, ty.as_int()),
            _ => operand,
        }
    }

    /// An integer's bits as the scalar type `ty`.
    pub(super) fn reinterpret(&mut self, bits: Operand, ty: Type) -> Operand {
        if matches!(self.shape(ty), Shape::Soft(_)) { self.join(ty, &[bits]) } else { self.edit.bitcast(bits, ty) }
    }
}
