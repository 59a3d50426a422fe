//! Variadic arguments, before a target has lowered them. The caller puts them in a buffer, and `va_start` makes a list
//! that says that no argument is left in a register, so that code which clang inlined for the source triple finds them.

use super::memory::Access;
use super::{Cpu, Run};
use crate::builtins::VaList;
use crate::ir::eval::{Bits, Datum};
use crate::ir::{Align, Header, Type};

fn list_of(header: &Header) -> &'static VaList {
    VaList::of(&header.triple).unwrap_or(&VaList::PACKED)
}

/// The address of a new buffer that holds these arguments.
pub fn pack(cpu: &mut Cpu, arguments: &[Datum]) -> Run<u64> {
    let (header, list) = (cpu.header(), list_of(cpu.header()));
    let size = arguments.iter().fold(0, |next, argument| list.place(header, argument.ty, next).1);
    let buffer = cpu.allocate("the variadic arguments", size, Align::natural(64))?;
    let mut next = buffer;
    for argument in arguments {
        let start;
        (start, next) = list.place(header, argument.ty, next);
        argument.bits.to_bytes(cpu.reach(Access::bytes(start, header.store_size(argument.ty)), true)?);
    }
    Ok(buffer)
}

pub fn start(cpu: &mut Cpu) -> Run {
    let (header, list) = (cpu.header(), list_of(cpu.header()));
    let mut bits = Bits::from(list.first_word);
    bits.set(list.pointer_at as u32 * 8, header.bits_of(Type::PTR), cpu.item.frame.variadic);
    cpu.store(Access::bytes(cpu.get(0), list.size(header)), bits)
}

pub fn copy(cpu: &mut Cpu) -> Run {
    let (header, list) = (cpu.header(), list_of(cpu.header()));
    cpu.copy_bytes(Access::bytes(cpu.get(0), list.size(header)), Access::bytes(cpu.get(1), list.size(header)))
}

pub fn take(cpu: &mut Cpu) -> Run {
    let (header, list) = (cpu.header(), list_of(cpu.header()));
    let ty = if cpu.attributes().ty == Type::VOID { cpu.result_type(0) } else { cpu.attributes().ty };
    let pointer = Access::bytes(cpu.get(0).wrapping_add(list.pointer_at), header.size_of(Type::PTR));
    let (start, next) = list.place(header, ty, cpu.load(pointer)?.low());
    cpu.store(pointer, next.into())?;
    let bits = cpu.load(Access::bytes(start, header.store_size(ty)))?;
    cpu.set_bits(0, bits);
    Ok(())
}
