//! Loads and stores. An access never grows: it is only split, or given a wider register.

use super::shapes::{Shape, WIDEST};
use super::{Legalizer, Outcome};
use crate::ir::{Attributes, Inst, Opcode, Operand, Operands, Type, op};

/// Whether each element is a power of two of whole bytes.
pub(super) fn is_regular(ty: Type) -> bool {
    let bits = ty.element_bits();
    bits == 0 || bits >= 8 && bits.is_power_of_two()
}

/// A load or a store, so that each way of splitting is written once for both.
#[derive(Clone, Copy)]
struct Access {
    address: Operand,
    attributes: Attributes,
    /// What a store writes.
    value: Option<Operand>,
    register: Type,
    /// How a load fills the rest of its register.
    extension: Opcode,
}

impl Legalizer<'_, '_> {
    fn access(&self, inst: Inst) -> Access {
        let (sources, opcode) = (self.edit.sources(inst), self.edit.opcode(inst));
        Access {
            address: sources[sources.len() - 1],
            attributes: self.edit.attributes(inst),
            value: (opcode == op::STORE).then(|| sources[0]),
            register: self.edit.ty(self.edit.operands(inst)[0]),
            extension: match opcode {
                op::ZEXTLOAD => op::ZEXT,
                op::SEXTLOAD => op::SEXT,
                _ => op::ANYEXT,
            },
        }
    }

    /// Stores `value` as a `ty` at an offset into the access, or without a value loads one from there.
    fn transfer(&mut self, access: Access, ty: Type, offset: u32, value: Option<Operand>) -> Operand {
        let address = self.edit.offset_address(access.address, offset.into());
        let attributes = access.attributes.piece(ty, offset.into());
        let Some(value) = value else { return self.edit.build_with(op::LOAD, ty, &[address], attributes) };
        self.edit.emit_with(op::STORE, &[], &[value, address], attributes);
        value
    }

    /// The outcome of a store, or of a load that `finish` turns into its result.
    fn conclude(&mut self, access: Access, finish: impl FnOnce(&mut Self) -> Operand) -> Option<Outcome> {
        Some(if access.value.is_some() { Outcome::Replaced(Operands::new()) } else { finish(self).into() })
    }

    /// The same access through a register of another width.
    fn through_register(&mut self, access: Access, register: Type) -> Option<Outcome> {
        if let Some(value) = access.value {
            let value = self.resize(op::ANYEXT, value, register);
            self.edit.emit_with(op::STORE, &[], &[value, access.address], access.attributes);
        }
        self.conclude(access, |this| {
            // Zeros cost no more than unspecified bits, and may save a mask later.
            let opcode = match access.extension {
                _ if register == access.attributes.ty => op::LOAD,
                op::SEXT => op::SEXTLOAD,
                _ => op::ZEXTLOAD,
            };
            let loaded = this.edit.build_with(opcode, register, &[access.address], access.attributes);
            this.resize(access.extension, loaded, access.register)
        })
    }

    pub(super) fn widen_access(&mut self, inst: Inst, element: Type) -> Option<Outcome> {
        let access = self.access(inst);
        if !is_regular(access.attributes.ty) || !access.register.is_int() {
            return self.reshape_access(inst);
        }
        self.through_register(access, element)
    }

    /// Makes an access one of a plain integer of whole bytes, in a register of the same width.
    pub(super) fn reshape_access(&mut self, inst: Inst) -> Option<Outcome> {
        let access = self.access(inst);
        let memory = access.attributes.ty;
        if memory.is_vector() && is_regular(memory) {
            return self.split_vector_access(inst, true);
        }
        if !memory.is_int() {
            return self.as_one_integer(access);
        }
        if is_regular(memory) {
            return if access.register == memory {
                self.narrow_access(inst)
            } else {
                self.through_register(access, memory)
            };
        }
        let padded = Type::int(memory.bits().next_multiple_of(8));
        let value = access.value.map(|value| self.resize(op::ANYEXT, value, memory));
        let value = value.map(|value| self.resize(op::ZEXT, value, padded));
        let loaded = if is_regular(padded) {
            self.transfer(access, padded, 0, value)
        } else {
            self.transfer_odd(access, padded, value)
        };
        self.conclude(access, |this| {
            let exact = this.resize(op::ANYEXT, loaded, memory);
            this.resize(access.extension, exact, access.register)
        })
    }

    /// Moves the largest power of two of an integer's bytes, and then the rest.
    fn transfer_odd(&mut self, access: Access, ty: Type, value: Option<Operand>) -> Operand {
        let low_bits = 1 << ty.bits().ilog2();
        let mut whole = Operand::zero(ty);
        for (start, piece) in [(0, Type::int(low_bits)), (low_bits, Type::int(ty.bits() - low_bits))] {
            let stored = value.map(|value| {
                let lowered = self.edit.binary_int(op::LSHR, value, start.into());
                self.resize(op::ANYEXT, lowered, piece)
            });
            let loaded = self.transfer(access, piece, start / 8, stored);
            if value.is_none() {
                let widened = self.resize(op::ZEXT, loaded, ty);
                let placed = self.edit.binary_int(op::SHL, widened, start.into());
                whole = self.edit.binary(op::OR, whole, placed);
            }
        }
        whole
    }

    pub(super) fn narrow_access(&mut self, inst: Inst) -> Option<Outcome> {
        let access = self.access(inst);
        let memory = access.attributes.ty;
        if !memory.is_int() || !is_regular(memory) {
            return self.reshape_access(inst);
        }
        let is_aligned = access.attributes.align.bytes() * 8 >= memory.bits().into();
        if is_aligned && memory != access.register {
            return self.through_register(access, Type::int(access.register.bits() / 2));
        }
        if access.attributes.is_atomic() || memory == Type::I8 {
            return None;
        }
        let half = Type::int(memory.bits() / 2);
        let stored = access.value.map(|value| {
            let value = self.resize(op::ANYEXT, value, memory);
            self.halves(value)
        });
        let halves = [0, 1].map(|index| {
            self.transfer(access, half, index * half.bits() / 8, stored.map(|halves| halves[index as usize]))
        });
        self.conclude(access, |this| {
            let whole = this.join(memory, &halves);
            this.resize(access.extension, whole, access.register)
        })
    }

    pub(super) fn split_vector_access(&mut self, inst: Inst, to_lanes: bool) -> Option<Outcome> {
        let access = self.access(inst);
        let memory = access.attributes.ty;
        if !is_regular(memory) || access.attributes.is_atomic() && memory.lanes() > 1 {
            return self.as_one_integer(access);
        }
        let chunk = match self.shape(memory) {
            Shape::Chunked(chunk) if !to_lanes => chunk,
            _ => memory.element(),
        };
        let stored = access.value.map(|value| self.chunks(value, chunk.lanes()));
        let chunk_bytes = self.cx.header.store_size(chunk) as u32;
        let (count, mut chunks) = (memory.lanes() / chunk.lanes(), Operands::new());
        while (chunks.len() as u32) < count {
            let (done, offset) = (chunks.len(), chunks.len() as u32 * chunk_bytes);
            let rest = access.attributes.piece(memory.vector(count - done as u32), offset.into());
            let lanes = if chunk.is_vector() { 1 } else { self.cx.target.lanes_per_access(rest) };
            let stored = stored.as_ref().map(|stored| &stored[done..done + lanes as usize]);
            if lanes > 1 {
                chunks.extend(self.transfer_lanes(access, memory.vector(lanes), offset, stored));
            } else {
                chunks.push(self.transfer(access, chunk, offset, stored.map(|stored| stored[0])));
            }
        }
        self.conclude(access, |this| this.join(memory, &chunks))
    }

    fn as_one_integer(&mut self, access: Access) -> Option<Outcome> {
        let memory = access.attributes.ty;
        let bits = Type::int(Some(memory.bits()).filter(|bits| (1..=WIDEST).contains(bits))?);
        let value = access.value.map(|value| self.edit.bitcast(value, bits));
        let loaded = self.transfer(access, bits, 0, value);
        self.conclude(access, |this| this.edit.bitcast(loaded, memory))
    }

    /// One access that moves each lane of a `ty` from or to a register of its own.
    fn transfer_lanes(&mut self, access: Access, ty: Type, offset: u32, stored: Option<&[Operand]>) -> Operands {
        let mut sources = Operands::from_slice(&[self.edit.offset_address(access.address, offset.into())]);
        let attributes = access.attributes.piece(ty, offset.into());
        if let Some(stored) = stored {
            sources.extend_from_slice(stored);
            self.edit.emit_with(op::STORE_LANES, &[], &sources, attributes);
            return stored.into();
        }
        let lanes: Operands = (0..ty.lanes()).map(|_| self.edit.new_value(ty.element()).into()).collect();
        self.edit.emit_with(op::LOAD_LANES, &lanes, &sources, attributes);
        lanes
    }
}
