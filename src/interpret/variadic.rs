//! Variadic arguments, before a target has lowered them. The caller puts them in a buffer, and `va_start` makes a list
//! that says that no argument is left in a register, so that code which clang inlined for the source triple finds them.

use super::memory::Access;
use super::{Cpu, Run};
use crate::ir::eval::{Bits, Datum};
use crate::ir::{Align, Header, Type};

/// The `va_list` of one architecture.
struct List {
    architecture: &'static str,
    /// In bytes; 0 for a plain pointer.
    size: u64,
    /// Its first word, unless the pointer is there.
    first_word: u64,
    /// The byte at which it keeps the address of the next argument in memory.
    pointer_at: u64,
    /// The least room that an argument takes.
    slot: u64,
}

const LISTS: [List; 4] = [
    List { architecture: "x86_64", size: 24, first_word: 304 << 32 | 48, pointer_at: 8, slot: 8 },
    List { architecture: "aarch64", size: 32, first_word: 0, pointer_at: 0, slot: 8 },
    List { architecture: "hexagon", size: 12, first_word: 0, pointer_at: 8, slot: 4 },
    List { architecture: "", size: 0, first_word: 0, pointer_at: 0, slot: 1 },
];

impl List {
    fn of(header: &Header) -> &'static List {
        let is_bare_hexagon = header.triple.starts_with("hexagon") && !header.triple.contains("musl");
        let triple = if is_bare_hexagon { "" } else { &header.triple };
        LISTS.iter().find(|list| triple.starts_with(list.architecture)).unwrap_or(&LISTS[3])
    }

    fn whole(&self, header: &Header, address: u64) -> Access {
        Access::bytes(address, self.size.max(header.size_of(Type::PTR)))
    }

    /// Where an argument lies that comes at `next` or after, and where the one after it may.
    fn place(&self, header: &Header, ty: Type, next: u64) -> (u64, u64) {
        // What takes a register pair on Hexagon is aligned like one.
        let is_pair = self.architecture == "hexagon" && (5..=8).contains(&header.size_of(ty));
        let start = if is_pair { Align::natural(8) } else { header.align_of(ty) }.round_up(next);
        (start, Align::natural(self.slot).round_up(start.saturating_add(header.size_of(ty))))
    }
}

/// The address of a new buffer that holds these arguments.
pub fn pack(cpu: &mut Cpu, arguments: &[Datum]) -> Run<u64> {
    let (header, list) = (cpu.header(), List::of(cpu.header()));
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
    let (header, list) = (cpu.header(), List::of(cpu.header()));
    let mut bits = Bits::from(list.first_word);
    bits.set(list.pointer_at as u32 * 8, header.bits_of(Type::PTR), cpu.item.frame.variadic);
    cpu.store(list.whole(header, cpu.get(0)), bits)
}

pub fn copy(cpu: &mut Cpu) -> Run {
    let (header, list) = (cpu.header(), List::of(cpu.header()));
    cpu.copy_bytes(list.whole(header, cpu.get(0)), list.whole(header, cpu.get(1)))
}

pub fn take(cpu: &mut Cpu) -> Run {
    let (header, list) = (cpu.header(), List::of(cpu.header()));
    let ty = if cpu.attributes().ty == Type::VOID { cpu.result_type(0) } else { cpu.attributes().ty };
    let pointer = Access::bytes(cpu.get(0).wrapping_add(list.pointer_at), header.size_of(Type::PTR));
    let (start, next) = list.place(header, ty, cpu.load(pointer)?.low());
    cpu.store(pointer, next.into())?;
    let bits = cpu.load(Access::bytes(start, header.store_size(ty)))?;
    cpu.set_bits(0, bits);
    Ok(())
}
