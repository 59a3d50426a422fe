//! Calls through physical registers and a real stack.

use super::decode::Step;
use super::memory::{Access, LABELS, STACK_TOP};
use super::operands::{deposit, extract};
use super::{Abi, Cpu, Home, Run, fault};
use crate::ir::eval::Datum;
use crate::ir::{Operand, Parameter, ParameterFlags, Properties, Register, Signature, bit_mask, sign_extend};
use crate::pipeline::target::Units;

impl Cpu<'_> {
    /// The convention that the current function follows, once selection has spelled it out.
    pub(super) fn abi(&self) -> Option<&'static Abi> {
        self.program.semantics.abi().filter(|_| self.function().is(Properties::SELECTED))
    }

    /// Plays the caller of the entry point.
    pub(super) fn deliver_arguments(&mut self, abi: &Abi, signature: &Signature, arguments: &[Datum]) -> Run {
        self.put(abi.stack_pointer, STACK_TOP - 16 * (arguments.len() as u64 + 4));
        let homes = (abi.homes)(self.header(), signature).0;
        for ((home, parameter), argument) in homes.into_iter().zip(&signature.parameters).zip(arguments) {
            self.deliver(abi, home, parameter, argument)?;
        }
        Ok(())
    }

    pub(super) fn deliver_result(&mut self, abi: &Abi, signature: &Signature, result: &Datum) -> Run {
        (abi.homes)(self.header(), signature)
            .1
            .map_or(Ok(()), |home| self.deliver(abi, home, &signature.result, result))
    }

    pub(super) fn fetch_arguments(&mut self, abi: &Abi, signature: &Signature) -> Run<Vec<Datum>> {
        let homes = (abi.homes)(self.header(), signature).0;
        homes.into_iter().zip(&signature.parameters).map(|(home, parameter)| self.fetch(abi, home, parameter)).collect()
    }

    pub(super) fn fetch_result(&mut self, abi: &Abi, signature: &Signature) -> Run<Datum> {
        match (abi.homes)(self.header(), signature).1 {
            Some(home) => self.fetch(abi, home, &signature.result),
            None => fault("the calling convention has no register for the result"),
        }
    }

    /// Above a narrow value's own bits there is junk, unless the signature promises an extension.
    fn deliver(&mut self, abi: &Abi, home: Home, parameter: &Parameter, value: &Datum) -> Run {
        let width = self.header().bits_of(parameter.ty).min(64);
        let bits = match value.bits.get(0, width) {
            bits if parameter.flags.contains(ParameterFlags::ZEROEXT) => bits,
            bits if parameter.flags.contains(ParameterFlags::SIGNEXT) => sign_extend(bits, width) as u64,
            bits => bits | self.junk() & !bit_mask(width),
        };
        match home {
            Home::Register(register) => self.put(register, bits),
            Home::Stack(offset) => {
                let size = if width > 32 { 8 } else { 4 };
                let slot = Access::bytes(self.register(abi.stack_pointer) + offset, size as u64);
                self.reach(slot, true)?.copy_from_slice(&bits.to_le_bytes()[..size]);
            }
        }
        Ok(())
    }

    fn fetch(&mut self, abi: &Abi, home: Home, parameter: &Parameter) -> Run<Datum> {
        let width = self.header().bits_of(parameter.ty);
        let bits = match home {
            Home::Register(register) => self.register(register).into(),
            Home::Stack(offset) => {
                self.load(Access::bytes(self.register(abi.stack_pointer) + offset, width.div_ceil(8).into()))?
            }
        };
        Ok(Datum { ty: parameter.ty, bits: bits.field(0, width) })
    }

    /// Sets a register at once, whatever packet the call was in.
    fn put(&mut self, register: Register, bits: u64) {
        self.write_now(&self.program.physical(register), &bits.into());
    }

    /// Notes what the function must preserve, and gives the address of its stack arguments.
    pub(super) fn enter_by(&mut self, abi: &Abi, is_tail: bool) -> u64 {
        if !is_tail {
            self.put(abi.link, LABELS + 4 * self.item.callers.len() as u64);
        }
        self.item.frame.saved = self.item.physical.clone();
        let incoming = self.register(abi.stack_pointer);
        if !self.function().is(Properties::FRAME_LAID_OUT) {
            self.put(abi.stack_pointer, incoming.saturating_sub(self.item.frame.code.outgoing_bytes));
        }
        incoming
    }

    fn preserved(&self, abi: &Abi) -> Units {
        let target = self.program.target;
        let named =
            [abi.stack_pointer, abi.link].iter().chain(abi.preserved).fold(0, |all, &it| all | target.units(it));
        named | target.register_file().map_or(0, |file| file.callee_saved)
    }

    /// Before it has an epilogue a function gets its registers restored. After, it must have done so itself.
    pub(super) fn leave_by(&mut self, abi: &Abi) -> Run {
        let has_epilogue = self.function().is(Properties::FRAME_LAID_OUT);
        for cell in cells(self.preserved(abi)) {
            let saved = extract(&self.item.frame.saved, cell * 32);
            if has_epilogue && saved as u32 != extract(&self.item.physical, cell * 32) as u32 {
                return fault(format!("the function returns without restoring {}", self.cell_name(abi, cell)));
            }
            deposit(&mut self.item.physical, cell * 32, 32, saved);
        }
        Ok(())
    }

    fn cell_name(&self, abi: &Abi, cell: u32) -> String {
        let classes = self.program.target.register_file().map_or(&[][..], |file| file.classes);
        let named = [abi.stack_pointer, abi.link];
        let mut all = named.iter().chain(abi.preserved).chain(classes.iter().flat_map(|class| class.registers));
        let register = all.find(|&&register| self.program.target.units(register) == 1 << cell);
        register.map_or("a register".into(), |&register| self.function().show(register).to_string())
    }

    /// Destroys all that a call may, whether or not this callee did.
    pub(super) fn clobber(&mut self, abi: &Abi, call: &Step) {
        let target = self.program.target;
        let units = |operand| if let Operand::Register(register) = operand { target.units(register) } else { 0 };
        let kept = call.defs.iter().fold(self.preserved(abi), |all, def| all | units(def.operand));
        for cell in cells(target.clobbers(self.function(), call.inst) & !kept) {
            let junk = self.junk();
            deposit(&mut self.item.physical, cell * 32, 32, junk);
        }
    }
}

fn cells(units: Units) -> impl Iterator<Item = u32> {
    (0..Units::BITS).filter(move |cell| units >> cell & 1 != 0)
}
