//! How an instruction reads its sources, writes its results and says where control goes.

use super::calls::Call;
use super::cpu::Flow;
use super::decode::{Place, Store};
use super::{Cpu, JUNK, Run, fault};
use crate::ir::eval::{self, Bits, Datum, Operation, Scalar, Undefined};
use crate::ir::{Attributes, Function, Header, Inst, Opcode, Operand, Register, Type, bit_mask, sign_extend};
use crate::pipeline::Target;

/// The current instruction. Sources and results are numbered apart, each from 0.
impl<'a> Cpu<'a> {
    pub fn header(&self) -> &'a Header {
        self.program.header
    }

    pub fn target(&self) -> &'a dyn Target {
        self.program.target
    }

    pub fn function(&self) -> &'a Function {
        self.item.frame.code.function(self.program)
    }

    pub fn inst(&self) -> Inst {
        self.step.inst
    }

    pub fn opcode(&self) -> Opcode {
        self.step.operation.opcode
    }

    pub fn attributes(&self) -> Attributes {
        self.step.attributes
    }

    pub fn source_count(&self) -> usize {
        self.step.sources.len()
    }

    pub fn result_count(&self) -> usize {
        self.step.defs.len()
    }

    /// A source as it is written.
    pub fn operand(&self, source: usize) -> Operand {
        self.step.sources[source].operand
    }

    pub fn source_type(&self, source: usize) -> Type {
        self.step.sources[source].ty
    }

    pub fn result_type(&self, result: usize) -> Type {
        self.step.defs[result].ty
    }

    /// The low 64 bits of a source: a register, a constant, an `Imm`, or the address of a global or a slot.
    #[inline]
    pub fn get(&self, source: usize) -> u64 {
        // An intrinsic may be declared with the wrong parameters, or without its result.
        self.step.sources.get(source).map_or(JUNK, |place| self.read(place))
    }

    pub fn signed(&self, source: usize) -> i64 {
        self.step.sources.get(source).map_or(0, |place| sign_extend(self.read(place), place.width))
    }

    /// A source of any size.
    pub fn datum(&self, source: usize) -> Datum {
        self.read_datum(&self.step.sources[source])
    }

    /// The sources from this one on.
    pub fn data_from(&self, first: usize) -> Vec<Datum> {
        self.step.sources.iter().skip(first).map(|place| self.read_datum(place)).collect()
    }

    /// Sets a result to as many of the bits as it holds.
    #[inline]
    pub fn set(&mut self, result: usize, bits: u64) {
        if let Some(place) = self.step.defs.get(result) {
            self.write(place, bits);
        }
    }

    pub fn set_bits(&mut self, result: usize, bits: Bits) {
        if let Some(place) = self.step.defs.get(result) {
            self.write_bits(place, bits);
        }
    }

    /// A physical register that the instruction does not name.
    pub fn register(&self, register: Register) -> u64 {
        self.read(&self.program.physical(register))
    }

    pub fn set_register(&mut self, register: Register, bits: u64) {
        self.write(&self.program.physical(register), bits);
    }

    /// A shared operation on scalars that all have the type `source`. Poison is junk.
    pub fn compute(&mut self, operation: impl Into<Operation>, result: Type, source: Type, bits: &[u64]) -> Run<u64> {
        let scalar =
            |index| Scalar { ty: source, bits: bits.get(index).map_or(0, |bits| bits & bit_mask(source.bits())) };
        match eval::scalar(operation.into(), result, &[scalar(0), scalar(1), scalar(2)]) {
            Err(Undefined::Poison) => Ok(self.poison()),
            other => Ok(other?),
        }
    }
}

/// Control. It moves when the packet ends, and the first branch that is taken wins.
impl Cpu<'_> {
    /// Goes to the block that is this source.
    pub fn jump(&mut self, source: usize) -> Run {
        let Some(block) = self.step.sources.get(source).and_then(|place| place.operand.block()) else {
            return fault("the branch has no such destination");
        };
        self.pending.any = true;
        self.pending.flow.get_or_insert(Flow::Jump(block));
        Ok(())
    }

    /// Calls the function that is this source. What it returns goes to the instruction's results. Under an
    /// [`Abi`](super::Abi) there are no arguments here, and a call followed by [`Cpu::leave`] is a tail call.
    pub fn call(&mut self, callee: usize, arguments: Vec<Datum>) {
        let (step, address, callee) = (self.step, self.get(callee), self.operand(callee));
        let outer_locals = self.item.locals.list.len();
        self.pending.any = true;
        self.pending.call = Some(Call { step, callee, address, arguments, variadic: 0, outer_locals });
    }

    /// Returns from the function.
    pub fn leave(&mut self, results: Vec<Datum>) {
        self.pending.any = true;
        self.pending.flow.get_or_insert(Flow::Return(results));
    }

    /// What the caller passed as values.
    pub fn arguments(&mut self) -> &mut [Datum] {
        &mut self.item.frame.arguments
    }

    /// Room in the frame for what one instruction leaves to another outside any register, such as a reservation.
    pub fn parcels(&mut self) -> &mut Vec<Datum> {
        &mut self.item.frame.parcels
    }

    /// The generic address from which the offsets of the frame's slots count.
    pub fn frame_base(&self) -> u64 {
        self.item.frame.base
    }
}

impl Cpu<'_> {
    #[inline]
    pub(super) fn read(&self, place: &Place) -> u64 {
        let frame = &self.item.frame;
        let bits = match place.store {
            Store::Constant => return place.number,
            Store::Virtual => frame.registers[(place.at / 64) as usize],
            Store::Part => extract(&frame.registers, place.at),
            Store::Physical => extract(&self.item.physical, place.at),
            Store::Forwarded => self.forwarded(place),
            Store::Slot => frame.slots[place.at as usize].wrapping_add(place.number),
            Store::WideConstant => frame.code.wide_constants[place.number as usize].low(),
        };
        bits & bit_mask(place.width)
    }

    /// Junk if nothing in the packet has written it, as when the producer's own predicate was false.
    fn forwarded(&self, place: &Place) -> u64 {
        let covers = |written: &Place| (written.at..written.at + written.width).contains(&place.at);
        let newest = self.pending.writes.iter().rfind(|write| write.0.store == Store::Physical && covers(&write.0));
        newest.map_or(JUNK, |(written, bits)| bits.get(place.at - written.at, place.width))
    }

    pub(super) fn read_datum(&self, place: &Place) -> Datum {
        let bits = match place.store {
            _ if place.width <= 64 => self.read(place).into(),
            Store::WideConstant => self.item.frame.code.wide_constants[place.number as usize].clone(),
            _ => {
                let word = |done| self.read(&Place { at: place.at + done, width: place.width - done, ..*place });
                (0..place.width).step_by(64).map(word).collect()
            }
        };
        Datum { ty: place.ty, bits }
    }

    #[inline]
    pub(super) fn write(&mut self, place: &Place, bits: u64) {
        if self.step.is_parallel || place.width > 64 {
            return self.write_bits(place, bits.into());
        }
        self.write_word(place.store, place.at, place.width, bits);
    }

    pub(super) fn write_bits(&mut self, place: &Place, bits: Bits) {
        if !self.step.is_parallel {
            return self.write_now(place, &bits);
        }
        self.pending.any = true;
        self.pending.writes.push((*place, bits));
    }

    pub(super) fn write_now(&mut self, place: &Place, bits: &Bits) {
        for index in 0..place.width.div_ceil(64) {
            self.write_word(place.store, place.at + index * 64, place.width - index * 64, bits.word(index as usize));
        }
        self.charge(u64::from(place.width / 8));
    }

    #[inline]
    fn write_word(&mut self, store: Store, at: u32, width: u32, bits: u64) {
        match store {
            Store::Virtual => self.item.frame.registers[(at / 64) as usize] = bits & bit_mask(width),
            Store::Part => deposit(&mut self.item.frame.registers, at, width, bits),
            _ => deposit(&mut self.item.physical, at, width, bits),
        }
    }
}

/// 64 bits of a register file, from bit `at` up. What was never written is junk.
#[inline]
pub(super) fn extract(words: &[u64], at: u32) -> u64 {
    let (index, shift) = ((at / 64) as usize, at % 64);
    let word = |index: usize| if index < words.len() { words[index] } else { JUNK };
    if shift == 0 { word(index) } else { word(index) >> shift | word(index + 1) << (64 - shift) }
}

/// Replaces up to 64 bits of a register file, which grows as needed.
#[inline]
pub(super) fn deposit(words: &mut Vec<u64>, at: u32, width: u32, bits: u64) {
    let (index, shift, mask) = ((at / 64) as usize, at % 64, bit_mask(width));
    if words.len() < index + 2 {
        words.resize(index + 2, JUNK);
    }
    words[index] = words[index] & !(mask << shift) | (bits & mask) << shift;
    if shift != 0 {
        words[index + 1] = words[index + 1] & !(mask >> (64 - shift)) | (bits & mask) >> (64 - shift);
    }
}
