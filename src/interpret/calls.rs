//! Calls and returns. Arguments travel as values, or through a target's registers and stack.

use cranelift_entity::EntityRef;

use super::cpu::{Frame, State};
use super::decode::{Code, Place, Step};
use super::memory::{Access, MEMORY_LIMIT};
use super::{Cpu, Run, fault, library, variadic};
use crate::ir::eval::{Bits, Datum};
use crate::ir::{Align, Memory, Operand, ParameterFlags, Properties, Signature, SlotKind, Type};
use crate::passes::generic;

const DEEPEST_CALL: usize = 100_000;

/// A call that waits for the end of its packet.
pub(super) struct Call<'a> {
    pub step: &'a Step,
    pub callee: Operand,
    pub address: u64,
    pub arguments: Vec<Datum>,
    pub variadic: u64,
    /// How many locals outlast the call. Any others are copies of its arguments.
    pub outer_locals: usize,
}

/// The shared `CALL`, which also copies `byval` arguments and packs variadic ones.
pub fn call_with_values(cpu: &mut Cpu) -> Run {
    let (header, outer_locals) = (cpu.header(), cpu.item.locals.list.len());
    let signature = cpu.function().call_signature(cpu.inst());
    let mut pieces = cpu.data_from(1 + usize::from(signature.is_some()));
    let has_body = cpu.program.function_at(cpu.get(0)).is_some_and(|callee| !header[callee].is_declaration());
    let mut buffer = 0;
    if let Some(signature) = signature.filter(|signature| has_body && needs_copies(signature)) {
        let (mut used, mut extras) = (0, Vec::new());
        for (index, parameter) in signature.parameters.iter().enumerate() {
            let first = used;
            let mut argument = cpu.gather(parameter.ty, &pieces, &mut used);
            if parameter.flags.contains(ParameterFlags::BYVAL) && first < pieces.len() {
                let memory = cpu.program.memory(parameter.ty.space().unwrap_or_default());
                let size = header.size_of(parameter.pointee);
                let copy =
                    cpu.allocate("a byval argument", size, parameter.align.or(header.align_of(parameter.pointee)))?;
                cpu.copy_bytes(
                    Access::bytes(copy, size),
                    Access { memory, ..Access::bytes(argument.bits.low(), size) },
                )?;
                pieces[first].bits = cpu.cast(copy, Memory::Generic, memory).into();
                argument = Datum { ty: parameter.pointee, bits: cpu.load(Access::bytes(copy, size))? };
            }
            extras.extend(signature.variadic_after.is_some_and(|fixed| index >= fixed as usize).then_some(argument));
        }
        if signature.variadic_after.is_some() {
            buffer = variadic::pack(cpu, &extras)?;
        }
    }
    cpu.call(0, pieces);
    cpu.pending.call.iter_mut().for_each(|call| (call.variadic, call.outer_locals) = (buffer, outer_locals));
    Ok(())
}

fn needs_copies(signature: &Signature) -> bool {
    signature.variadic_after.is_some() || signature.parameters.iter().any(|it| it.flags.contains(ParameterFlags::BYVAL))
}

pub fn take_arguments(cpu: &mut Cpu) -> Run {
    let (step, arguments) = (cpu.step, cpu.arguments().to_vec());
    cpu.scatter(&arguments, &step.defs)
}

impl<'a> Cpu<'a> {
    pub(super) fn make_call(&mut self, call: Call<'a>, is_tail: bool) -> Run {
        let (program, function) = (self.program, self.function());
        self.step = call.step;
        let (name, callee) = match (call.callee, program.function_at(call.address)) {
            (Operand::Symbol(name), _) => (function.text(name), program.header.find(function.text(name))),
            (_, Some(callee)) => (&*program.header[callee].name, Some(callee)),
            _ => return fault(format!("call of address {:#x}, where there is no function", call.address)),
        };
        self.item.frame.calling = Some((call.step, is_tail));
        if let Some(code) = callee.and_then(|callee| program.code(callee)) {
            if self.item.callers.len() == DEEPEST_CALL {
                return fault(format!("stack overflow: calls are nested more than {DEEPEST_CALL} deep"));
            }
            let frame = Frame { variadic: call.variadic, ..Frame::new(code, call.arguments, call.outer_locals) };
            self.item.callers.push(std::mem::replace(&mut self.item.frame, frame));
            return self.enter(is_tail);
        }
        let declared = callee.and_then(|callee| program.header[callee].prototype()).map(|it| &it.signature);
        let Some(signature) = function.call_signature(call.step.inst).or(declared) else {
            return fault(format!("the call of `{name}` has no signature"));
        };
        let arguments = match self.abi() {
            Some(abi) => self.fetch_arguments(abi, signature)?,
            None => self.gather_all(signature, &call.arguments),
        };
        let result = Datum { ty: signature.result.ty, bits: library::call(self, name, &arguments, signature)? };
        if let Some(abi) = self.abi() {
            self.deliver_result(abi, signature, &result)?;
        }
        if self.resume(std::slice::from_ref(&result))? { self.finish_call(Vec::new()) } else { Ok(()) }
    }

    /// Gives the new frame its stack and its slots.
    pub(super) fn enter(&mut self, is_tail: bool) -> Run {
        self.reserve(frame_size(self.item.frame.code))?;
        let incoming = self.abi().map(|abi| self.enter_by(abi, is_tail));
        let slots = self.function().slots();
        if slots.is_empty() {
            return Ok(());
        }
        self.item.frame.base = self.allocate_laid_out_slots()?;
        for (slot, data) in slots {
            let address = match (data.kind, data.offset, incoming) {
                (SlotKind::Dead, ..) => 0,
                (SlotKind::Fixed, Some(offset), Some(incoming)) => incoming.wrapping_add(offset as u64),
                (_, Some(offset), _) => self.item.frame.base.wrapping_add(offset as u64),
                _ => self.allocate(&format!("%stack.{}", slot.index()), data.size, data.align)?,
            };
            self.item.frame.slots.push(address);
        }
        Ok(())
    }

    /// Slots with offsets share one object, since code may reach one from another. Gives the address of offset 0.
    fn allocate_laid_out_slots(&mut self) -> Run<u64> {
        let (mut start, mut end, mut align) = (0, 0, Align::BYTE);
        for data in
            self.function().slots().values().filter(|data| !matches!(data.kind, SlotKind::Dead | SlotKind::Fixed))
        {
            if let Some(offset) = data.offset {
                (start, end) = (offset.min(start), offset.saturating_add_unsigned(data.size).max(end));
                align = align.max(data.align);
            }
        }
        let below = align.round_up(start.unsigned_abs());
        Ok(self.allocate("the stack frame", below.saturating_add(end as u64), align)? + below)
    }

    /// Counts bytes against the limit for all work-items' frames together.
    pub(super) fn reserve(&mut self, bytes: u64) -> Run {
        self.charge(bytes);
        self.frame_bytes += bytes;
        if self.frame_bytes > MEMORY_LIMIT {
            return fault(format!("out of memory: the stack frames take more than {} MiB", MEMORY_LIMIT >> 20));
        }
        Ok(())
    }

    /// Returns from the current function, and from each caller whose last act was to call it.
    pub(super) fn finish_call(&mut self, results: Vec<Datum>) -> Run {
        loop {
            if let Some(abi) = self.abi() {
                self.leave_by(abi)?;
            }
            self.free_locals(self.item.frame.outer_locals);
            self.frame_bytes -= frame_size(self.item.frame.code);
            let Some(caller) = self.item.callers.pop() else { return self.finish_item(&results) };
            self.item.frame = caller;
            if !self.resume(&results)? {
                return Ok(());
            }
        }
    }

    /// Hands a call its results. Says whether it was a tail call.
    fn resume(&mut self, results: &[Datum]) -> Run<bool> {
        let Some((call, is_tail)) = self.item.frame.calling.take() else { return Ok(false) };
        match self.abi() {
            _ if is_tail => {}
            Some(abi) => self.clobber(abi, call),
            None => self.scatter(results, &call.defs)?,
        }
        Ok(is_tail)
    }

    fn finish_item(&mut self, results: &[Datum]) -> Run {
        let signature = &self.header().prototype(self.function()).signature;
        let ty = signature.result.ty;
        if self.record.returned.is_none() && (ty.is_int() || ty.is_float()) && ty.bits() <= 64 {
            let result = match self.abi() {
                Some(abi) => self.fetch_result(abi, signature)?,
                None => self.gather(ty, results, &mut 0),
            };
            self.record.returned = Some(result);
        }
        self.frame_bytes -= self.item.stack.size;
        self.item.state = State::Finished;
        Ok(())
    }

    fn gather_all(&self, signature: &Signature, pieces: &[Datum]) -> Vec<Datum> {
        let mut used = 0;
        signature.parameters.iter().map(|parameter| self.gather(parameter.ty, pieces, &mut used)).collect()
    }

    /// Puts a value together from the pieces that `irtranslator` and the legalizer made of it, and counts them as used.
    fn gather(&self, ty: Type, pieces: &[Datum], used: &mut usize) -> Datum {
        let header = self.header();
        if let Some(whole) = pieces.get(*used).filter(|piece| piece.ty == ty) {
            *used += 1;
            return whole.clone();
        }
        let mut bits = Bits::default();
        for leaf in header.leaves(ty) {
            let plain = header.layout().pointer_as_int(leaf.ty);
            let layout = match self.function().is(Properties::LEGALIZED) && plain.bits() > 0 {
                true => generic::pieces(self.program.target, plain),
                false => [generic::Piece { ty: plain, bit_offset: 0, bits: plain.bits() }].into_iter().collect(),
            };
            for (piece, value) in layout.iter().zip(pieces.get(*used..).unwrap_or_default()) {
                bits.set_field(leaf.offset as u32 * 8 + piece.bit_offset, piece.bits, &value.bits);
            }
            *used += layout.len();
        }
        Datum { ty, bits }
    }

    /// Deals values out to registers. A scalar may take several, and may leave the rest of its last one unspecified.
    fn scatter(&mut self, values: &[Datum], places: &[Place]) -> Run {
        let mut places = places.iter();
        for value in values {
            let (width, mut done) = (self.program.width(value.ty)?, 0);
            for place in places.by_ref() {
                let taken = place.width.min(width - done);
                let mut bits = value.bits.field(done, taken);
                if taken < place.width {
                    bits.set(taken, (place.width - taken).min(64), self.junk());
                }
                self.write_now(place, &bits);
                done += taken;
                if done == width {
                    break;
                }
            }
        }
        Ok(())
    }
}

fn frame_size(code: &Code) -> u64 {
    u64::from(code.words) * 8 + size_of::<Frame>() as u64
}
