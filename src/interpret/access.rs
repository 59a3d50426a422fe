//! Loads, stores, atomics and stack allocation.

use super::cpu::State;
use super::memory::{Access, LOCALS, Object, STATICS, describe};
use super::{Cpu, Run, fault};
use crate::ir::eval::{Bits, Datum};
use crate::ir::{Align, Memory, Opcode, Operand, RmwOp, Type, TypeKind, bit_mask, op};

/// After so many atomic or volatile accesses a work-item may be spinning, and the others get a turn.
const POLLS_IN_A_TURN: u32 = 4096;

impl Access {
    pub fn bytes(address: u64, size: u64) -> Access {
        Access { memory: Memory::Generic, address, size, align: 1 }
    }
}

impl Cpu<'_> {
    /// An access in the instruction's address space that must be aligned to its size, as hardware demands.
    pub fn natural(&self, address: u64, size: u64) -> Access {
        Access { memory: self.step.memory, address, size, align: size.next_power_of_two() }
    }

    pub fn load(&mut self, access: Access) -> Run<Bits> {
        if !self.step.attributes.is_simple() {
            self.poll();
        }
        Ok(Bits::from_bytes(self.reach(access, false)?))
    }

    /// In a packet, loads do not see it yet.
    pub fn store(&mut self, access: Access, bits: Bits) -> Run {
        let is_parallel = self.step.is_parallel;
        let bytes = self.reach(access, true)?;
        if is_parallel {
            self.pending.any = true;
            self.pending.stores.push((access, bits));
        } else {
            bits.to_bytes(bytes);
        }
        Ok(())
    }

    /// Reads the instruction's vector, a lane into each result.
    pub fn load_lanes(&mut self, address: u64) -> Run {
        let (access, ty) = self.described(address, Type::VOID);
        let vector = Datum { ty, bits: self.load(access)? };
        for lane in 0..self.result_count() {
            let bits = self.widen(&vector.lane(lane as u32), self.step.defs[lane].plain);
            self.set_bits(lane, bits);
        }
        Ok(())
    }

    /// Writes the instruction's vector, whose lanes are the sources from `first` on.
    pub fn store_lanes(&mut self, address: u64, first: usize) -> Run {
        let (access, ty) = self.described(address, Type::VOID);
        self.store(access, Bits::join(ty.element_bits(), self.data_from(first).into_iter().map(|lane| lane.bits)))
    }

    /// An `atomicrmw` on a value of type `ty`. Gives the old value.
    pub fn update(&mut self, access: Access, operation: RmwOp, ty: Type, value: Bits) -> Run<Bits> {
        let old = self.load(access)?;
        let (left, right) = (old.low(), value.low());
        let compute = |opcode: Opcode| {
            let sources = vec![Datum { ty, bits: old.clone() }, Datum { ty, bits: value.clone() }];
            self.program.compute(opcode.into(), ty, ty, sources, &mut false)
        };
        let new = match operation {
            _ if let Some(opcode) = operation.opcode() => compute(opcode)?,
            RmwOp::Nand => compute(op::AND).map(|both| (0..2).map(|index| !both.word(index)).collect())?,
            RmwOp::UIncWrap => if left >= right { 0 } else { left + 1 }.into(),
            RmwOp::UDecWrap => if left == 0 || left > right { right } else { left - 1 }.into(),
            RmwOp::USubCond => left.checked_sub(right).unwrap_or(left).into(),
            _ => value,
        };
        self.store(access, new)?;
        Ok(old)
    }

    /// Converts an address between two memories.
    pub fn cast(&self, address: u64, from: Memory, to: Memory) -> u64 {
        self.program.cast(address, from, to)
    }

    /// The generic address of new private memory, which lasts until the function returns.
    pub fn allocate(&mut self, name: &str, size: u64, align: Align) -> Run<u64> {
        let base = self.item.locals.add(name.into(), Memory::Private, size, align)?.base;
        self.reserve(size)?;
        Ok(base)
    }

    /// A generic address that stands for the stack pointer: what is allocated from now on lies above it.
    pub fn stack_mark(&self) -> u64 {
        LOCALS + self.item.locals.extent()
    }

    pub fn free_stack_to(&mut self, mark: u64) {
        let older = self.item.locals.list.partition_point(|object| object.base < mark);
        self.free_locals(older.max(self.item.frame.outer_locals));
    }

    pub(super) fn free_locals(&mut self, kept: usize) {
        let kept = kept.min(self.item.locals.list.len());
        self.frame_bytes -= self.item.locals.list.drain(kept..).map(|object| object.size).sum::<u64>();
    }

    fn poll(&mut self) {
        self.item.polls += 1;
        if self.item.polls >= POLLS_IN_A_TURN {
            (self.item.polls, self.item.state) = (0, State::Yielded);
        }
    }

    pub(super) fn reach(&mut self, access: Access, writes: bool) -> Run<&mut [u8]> {
        let address = access.address.wrapping_sub(self.program.window(access.memory));
        let whole_words = self.item.frame.code.reads_whole_words;
        self.charge(access.size);
        let object = match address {
            STATICS..LOCALS => self.statics.near(address),
            _ if Object::is_stack_address(address) => {
                let old_size = self.item.stack.size;
                self.item.stack.grow_down_to(address)?;
                self.reserve(self.item.stack.size - old_size)?;
                Some(&mut self.item.stack)
            }
            _ if address - LOCALS.min(address) < LOCALS => self.item.locals.near(address),
            _ => None,
        };
        match object {
            Some(object) => object.reach(Access { address, ..access }, writes, whole_words),
            None if access.address < 4096 => fault(format!("{} through a null pointer", describe(access, writes))),
            None => fault(format!("out-of-bounds {} at address {:#x}", describe(access, writes), access.address)),
        }
    }

    pub(super) fn copy_bytes(&mut self, to: Access, from: Access) -> Run {
        if from.size > 0 {
            let bytes = self.reach(from, false)?.to_vec();
            self.reach(to, true)?.copy_from_slice(&bytes);
        }
        Ok(())
    }

    /// A value in a wider type, lane by lane, with junk above each lane's own bits.
    pub(super) fn widen(&mut self, narrow: &Datum, ty: Type) -> Bits {
        let (from, to) = (self.header().bits_of(narrow.ty.element()), ty.element_bits());
        let mut bits: Bits = (0..ty.bits().div_ceil(64)).map(|_| self.junk()).collect();
        for lane in 0..narrow.ty.lanes() {
            bits.set_field(lane * to, from.min(to), &narrow.bits.field(lane * from, from));
        }
        bits
    }

    /// The access that a shared operation describes, and its type in memory. `register` is the type of its value.
    fn described(&self, address: u64, register: Type) -> (Access, Type) {
        let attributes = self.step.attributes;
        let ty = if attributes.ty == Type::VOID { register } else { attributes.ty };
        let size = self.header().store_size(ty);
        (Access { memory: self.step.memory, address, size, align: attributes.align.bytes() }, ty)
    }

    /// The bits of a source that go to memory as a `ty`.
    fn narrowed(&self, source: usize, ty: Type) -> Bits {
        let value = self.datum(source);
        match ty.element_bits() {
            0 => value.bits,
            width if ty.lanes() == value.ty.lanes() && value.ty.kind() != TypeKind::Pointer => {
                Bits::join(width, (0..ty.lanes()).map(|lane| value.lane(lane).bits))
            }
            _ => value.bits.field(0, ty.bits()),
        }
    }

    /// Sets the first result to what was read as a `ty`, which may be narrower.
    fn set_loaded(&mut self, ty: Type, bits: Bits) -> Run {
        let def = &self.step.defs[0];
        if ty.bits() == 0 || ty.bits() >= def.width {
            self.set_bits(0, bits);
            return Ok(());
        }
        let same_lanes = ty.lanes() == def.plain.lanes();
        let (narrow, wide) =
            if same_lanes { (ty.as_int(), def.plain) } else { (Type::int(ty.bits()), Type::int(def.width)) };
        let narrow = Datum { ty: narrow, bits: bits.field(0, ty.bits()) };
        let extend =
            |opcode: crate::ir::Opcode| self.program.compute(opcode.into(), ty, wide, vec![narrow.clone()], &mut false);
        let bits = match self.opcode() {
            op::ZEXTLOAD => extend(op::ZEXT)?,
            op::SEXTLOAD => extend(op::SEXT)?,
            _ => self.widen(&narrow, wide),
        };
        self.set_bits(0, bits);
        Ok(())
    }
}

pub fn load(cpu: &mut Cpu) -> Run {
    let (access, ty) = cpu.described(cpu.get(0), cpu.result_type(0));
    let bits = if access.size == 0 { Bits::default() } else { cpu.load(access)? };
    cpu.set_loaded(ty, bits)
}

pub fn store(cpu: &mut Cpu) -> Run {
    let (access, ty) = cpu.described(cpu.get(1), cpu.source_type(0));
    if access.size == 0 { Ok(()) } else { cpu.store(access, cpu.narrowed(0, ty)) }
}

pub fn update(cpu: &mut Cpu) -> Run {
    let Operand::Rmw(operation) = cpu.operand(0) else { return fault("the atomic update names no operation") };
    let (access, ty) = cpu.described(cpu.get(1), cpu.source_type(2));
    let old = cpu.update(access, operation, ty, cpu.narrowed(2, ty))?;
    cpu.set_loaded(ty, old)
}

pub fn compare_exchange(cpu: &mut Cpu) -> Run {
    let (access, ty) = cpu.described(cpu.get(0), cpu.source_type(1));
    let mut old = cpu.load(access)?;
    let succeeds = old == cpu.narrowed(1, ty);
    if succeeds {
        cpu.store(access, cpu.narrowed(2, ty))?;
    }
    if cpu.result_type(0).is_aggregate() {
        old.set(cpu.header().member_offset(cpu.result_type(0), 1) as u32 * 8, 8, succeeds.into());
        cpu.set_bits(0, old);
        return Ok(());
    }
    if cpu.result_count() > 1 {
        cpu.set(1, succeeds.into());
    }
    cpu.set_loaded(ty, old)
}

/// `memcpy`, `memmove` and `memset`.
pub fn block_operation(cpu: &mut Cpu) -> Run {
    let range = |source: usize| {
        let memory = cpu.source_type(source).space().map_or(Memory::Generic, |space| cpu.program.memory(space));
        Access { memory, ..Access::bytes(cpu.get(source), cpu.get(2)) }
    };
    let (to, from) = (range(0), range(1));
    if cpu.opcode() != op::MEMSET {
        cpu.copy_bytes(to, from)?;
    } else if to.size > 0 {
        cpu.reach(to, true)?.fill(from.address as u8);
    }
    Ok(())
}

pub fn allocate(cpu: &mut Cpu) -> Run {
    let (header, attributes) = (cpu.header(), cpu.attributes());
    let (element, align) = match cpu.opcode() {
        op::ALLOCA => (header.size_of(attributes.ty), attributes.align.or(header.align_of(attributes.ty))),
        _ => (1, attributes.align.or(Align::natural(16))),
    };
    let name = cpu.function().show(cpu.step.defs[0].operand).to_string();
    let address = cpu.allocate(&name, element.saturating_mul(cpu.get(0)), align)?;
    let memory = cpu.program.memory(cpu.result_type(0).space().unwrap_or(header.layout().alloca_space));
    cpu.set(0, cpu.cast(address, Memory::Generic, memory) & bit_mask(cpu.step.defs[0].width));
    Ok(())
}
