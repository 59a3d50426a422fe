//! The calling convention: where each argument and result of a signature travels.
//!
//! Arguments fill `r0` to `r5`, with 64-bit ones in an even pair, and the rest go on the stack. A struct passed by
//! value is always copied to the stack. A result of up to 64 bits comes back in `r0` and `r1`; for a larger one the
//! caller passes the address of a buffer in `r0`.

use smallvec::SmallVec;

use super::Hexagon;
use super::registers::{pair, word};
use crate::ir::{Align, Parameter, ParameterFlags, Register, Signature, Type};
use crate::passes::generic::pieces;
use crate::pipeline::Context;

pub const ARGUMENT_WORDS: u32 = 6;
/// The stack pointer is always a multiple of this.
pub const STACK_ALIGN: u64 = 8;

/// The numbers that selection leaves for `prologepilog` and the interpreter.
pub mod facts {
    /// The bytes at the bottom of the frame that hold the stack arguments of calls.
    pub const OUTGOING: &str = "outgoing-arguments";
    /// Present if the stack pointer moves in the body, or the body reads the frame pointer.
    pub const FRAME_POINTER: &str = "frame-pointer";
    pub const FRAME_SIZE: &str = "frame-size";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Register(Register),
    /// An offset into the stack arguments, or into the buffer for the result.
    Memory(u64),
}

/// One register's share of an argument or result.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub home: Home,
    pub ty: Type,
    /// How many of the register's bits belong to the value.
    pub bits: u32,
    pub flags: ParameterFlags,
    /// For a struct passed by value, its size and alignment.
    pub by_value: Option<(u64, Align)>,
}

impl Place {
    /// Whether the sign, or else zeros, must fill the rest of the register; `None` if nothing need.
    pub fn extends_sign(&self) -> Option<bool> {
        let extends = self.flags.intersects(ParameterFlags::SIGNEXT | ParameterFlags::ZEROEXT);
        (extends && (1..self.ty.bits().max(32)).contains(&self.bits))
            .then(|| self.flags.contains(ParameterFlags::SIGNEXT))
    }

    /// The bytes that it takes in the buffer for a result.
    pub fn bytes(&self) -> u64 {
        u64::from(self.bits.div_ceil(8).next_power_of_two())
    }
}

#[derive(Debug, Default)]
pub struct Assignment {
    pub arguments: SmallVec<[Place; 6]>,
    pub results: SmallVec<[Place; 2]>,
    /// The size of the buffer that the results go to, if they do not fit in registers.
    pub buffer: Option<u64>,
    /// The first register that no argument took.
    pub next_word: u32,
    pub stack_size: u64,
}

/// The pieces of a parameter, each with its offset in memory, if it starts on a byte.
fn split(cx: &Context, parameter: &Parameter) -> SmallVec<[(Place, Option<u64>); 2]> {
    let mut places = SmallVec::new();
    for leaf in cx.header.leaves(parameter.ty) {
        places.extend(pieces(cx.target, cx.header.layout().pointer_as_int(leaf.ty)).into_iter().map(|piece| {
            let (ty, bits, flags) = (piece.ty, piece.bits, parameter.flags);
            let offset = (piece.bit_offset % 8 == 0).then(|| leaf.offset + u64::from(piece.bit_offset / 8));
            (Place { home: Home::Memory(0), ty, bits, flags, by_value: None }, offset)
        }));
    }
    places
}

/// Takes the next word or even pair below `limit`.
pub fn take_register(next_word: &mut u32, ty: Type, limit: u32) -> Option<Register> {
    let words = ty.bits().div_ceil(32).max(1);
    let first = next_word.next_multiple_of(words);
    *next_word = (first + words).min(limit);
    (first + words <= limit).then(|| if words == 2 { pair(first / 2) } else { word(first) })
}

impl Assignment {
    pub fn of(cx: &Context, signature: &Signature) -> Assignment {
        let mut assignment = Assignment::default();
        assignment.place_results(cx, &signature.result);
        let in_registers = signature.variadic_after.filter(|_| !cx.subtarget::<Hexagon>().is_musl());
        for (index, parameter) in signature.parameters.iter().enumerate() {
            assignment.place_argument(cx, parameter, in_registers.is_none_or(|count| index < count as usize));
        }
        assignment
    }

    fn place_results(&mut self, cx: &Context, result: &Parameter) {
        let (places, mut next_word) = (split(cx, result), 0);
        let mut in_register =
            |place: Place| Some(Place { home: Home::Register(take_register(&mut next_word, place.ty, 2)?), ..place });
        if let Some(results) = places.iter().map(|&(place, _)| in_register(place)).collect() {
            self.results = results;
            return;
        }
        // C has no type whose pieces are misaligned or smaller than bytes, so those may lie as they like.
        let is_natural = places.iter().all(|(place, offset)| offset.is_some_and(|offset| offset % place.bytes() == 0));
        for (index, (place, offset)) in places.into_iter().enumerate() {
            let offset = offset.filter(|_| is_natural).unwrap_or(8 * index as u64);
            self.buffer = self.buffer.max(Some(offset + place.bytes()));
            self.results.push(Place { home: Home::Memory(offset), ..place });
        }
        self.next_word = 1;
    }

    fn place_argument(&mut self, cx: &Context, parameter: &Parameter, may_use_registers: bool) {
        for (place, _) in split(cx, parameter) {
            let by_value = parameter.flags.contains(ParameterFlags::BYVAL).then(|| {
                (cx.header.size_of(parameter.pointee), parameter.align.or(cx.header.align_of(parameter.pointee)))
            });
            let bytes = u64::from(place.ty.bits().max(32) / 8);
            let home = match by_value {
                Some((size, align)) => self.take_stack(size.max(8), align),
                None if may_use_registers
                    && let Some(register) = take_register(&mut self.next_word, place.ty, ARGUMENT_WORDS) =>
                {
                    Home::Register(register)
                }
                None => self.take_stack(bytes, Align::natural(bytes)),
            };
            self.arguments.push(Place { home, by_value, ..place });
        }
    }

    fn take_stack(&mut self, size: u64, align: Align) -> Home {
        let offset = align.round_up(self.stack_size);
        self.stack_size = offset.saturating_add(size);
        Home::Memory(offset)
    }
}
