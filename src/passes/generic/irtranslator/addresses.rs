//! Address arithmetic and stack objects.

use super::{ADDRESS, FRAME_SLOT, Translator};
use crate::diagnostic::Result;
use crate::ir::{Attributes, Flags, Inst, Operand, Operands, SlotData, SlotKind, Type, TypeKind, explain, op};

/// Frame offsets must fit the 32 bits of an operand, with room to spare.
const MAX_SLOT_BYTES: u64 = 1 << 30;

impl Translator<'_, '_> {
    /// Records the address spaces that would be lost once pointers are integers.
    pub(super) fn note_address_spaces(&mut self, inst: Inst) {
        let space = |operand| self.edit.ty(operand).space().unwrap_or(0);
        match (self.edit.opcode(inst), self.edit.operands(inst)) {
            (op::ADDRSPACE_CAST, &[result, source]) if !self.keeps_types => {
                let spaces = [source, result].map(|pointer| Operand::Imm(space(pointer).into()));
                self.edit.push_sources(inst, &spaces);
            }
            (op::ALLOCA | op::STACKSAVE | op::STACKRESTORE, &[pointer, ..]) => {
                self.edit.set_attributes(inst, Attributes { space: space(pointer), ..self.edit.attributes(inst) });
            }
            _ => {}
        }
    }

    /// The constant part is added last, where an addressing mode can take it.
    pub(super) fn address(&mut self, gep: Inst) {
        let (header, ty) = (self.cx.header, self.edit.result_type(gep));
        let sources = Operands::from_slice(self.edit.sources(gep));
        let no_wrap = if self.edit.flags(gep).contains(Flags::INBOUNDS) { Flags::NSW } else { Flags::empty() };
        let mut address = self.edit.splat(sources[0], ty);
        let mut walked = self.edit.attributes(gep).ty;
        let mut offset = 0u64;
        for (position, &index) in sources[1..].iter().enumerate() {
            if position > 0 && walked.kind() == TypeKind::Struct {
                let field = index.as_unsigned().unwrap_or(0);
                offset = offset.wrapping_add(header.member_offset(walked, field));
                walked = header.types.member(walked, field).unwrap_or(Type::I8);
                continue;
            }
            if position > 0 {
                walked = header.types.member(walked, 0).unwrap_or(Type::I8);
            }
            let size = header.size_of(walked);
            if let Some(count) = index.as_signed() {
                offset = offset.wrapping_add(size.wrapping_mul(count as u64));
            } else if size > 0 {
                let index = self.edit.resize(op::SEXT, index, self.edit.ty(index).with_element(ty.element()));
                let index = self.edit.splat(index, ty);
                let scaled = self.scale(index, size, no_wrap);
                address = self.edit.binary(op::ADD, address, scaled);
            }
        }
        let offset = crate::ir::sign_extend(offset, ty.element_bits());
        let address = match offset {
            0 => address,
            _ if ty.is_vector() => self.edit.binary_int(op::ADD, address, offset),
            _ => self.edit.offset_address(address, offset),
        };
        self.edit.substitute(gep, address);
        explain!(self.edit, ADDRESS.id, "{}", ADDRESS.explanation);
    }

    fn scale(&mut self, count: Operand, size: u64, flags: Flags) -> Operand {
        let ty = self.edit.ty(count);
        let (opcode, factor) = match size {
            1 => return count,
            _ if size.is_power_of_two() && size.ilog2() < ty.element_bits() => (op::SHL, size.ilog2().into()),
            _ => (op::MUL, size as i64),
        };
        self.edit.build_with(opcode, ty, &[count, Operand::int(ty, factor)], flags.into())
    }

    pub(super) fn alloca(&mut self, inst: Inst) -> Result<()> {
        let (count, attributes) = (self.edit.source(inst, 0), self.edit.attributes(inst));
        let element_size = self.cx.header.size_of(attributes.ty);
        let align = attributes.align.or(self.cx.header.align_of(attributes.ty));
        let in_entry = self.edit.block_of(inst) == self.edit.entry();
        if let Some(count) = count.as_unsigned().filter(|_| in_entry) {
            let size = element_size.saturating_mul(count);
            if size > MAX_SLOT_BYTES {
                return Err(self
                    .edit
                    .error(inst, format!("a stack object of {size} bytes is over the limit of 1 GiB")));
            }
            let ty = if self.keeps_types { attributes.ty } else { Type::VOID };
            let slot = self.edit.new_slot(SlotData { ty, ..SlotData::new(SlotKind::Local, size, align) });
            self.edit.rewrite(inst, op::FRAME_INDEX, &[Operand::Slot(slot, 0)]);
            self.edit.set_attributes(inst, Attributes { space: attributes.space, ..Attributes::default() });
            explain!(
                self.edit,
                FRAME_SLOT.id,
                "The object's size, {size} bytes, is fixed, so it gets a slot in the frame."
            );
        } else {
            let size_type = self.cx.header.layout().pointer_as_int(Type::pointer(attributes.space));
            let count = self.edit.resize(op::ZEXT, count, size_type);
            let bytes = self.scale(count, element_size, Flags::empty());
            self.edit.rewrite(inst, op::DYN_STACKALLOC, &[bytes]);
            self.edit.set_attributes(inst, Attributes { space: attributes.space, align, ..Attributes::default() });
        }
        Ok(())
    }

    /// A marker whose object is unclear could be about any slot, so then none can be trusted and all are dropped.
    pub(super) fn attach_lifetime_markers(&mut self) {
        let markers = std::mem::take(&mut self.lifetime_markers);
        let slots: Option<Vec<Operand>> =
            markers.iter().map(|&marker| self.slot_behind(self.edit.source(marker, 0))).collect();
        for (index, marker) in markers.into_iter().enumerate() {
            match &slots {
                Some(slots) => self.edit.set_source(marker, 0, slots[index]),
                None => self.edit.remove(marker),
            }
        }
    }

    fn slot_behind(&self, mut pointer: Operand) -> Option<Operand> {
        loop {
            let inst = self.edit.definition(pointer)?;
            match self.edit.opcode(inst) {
                op::FRAME_INDEX => return Some(self.edit.source(inst, 0)),
                op::ADDRSPACE_CAST | op::BITCAST => pointer = self.edit.source(inst, 0),
                _ => return None,
            }
        }
    }
}
