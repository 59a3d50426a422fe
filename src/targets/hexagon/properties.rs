//! What the last column of the instruction table says: which unit runs an instruction, how it addresses memory, how
//! long its constant may be, and whether it can be predicated.
//!
//! A predicated instruction keeps its opcode. Its sources end with a guard: `if` or `if_not`, the predicate, and the
//! old value of each result.

use super::instructions::*;
use super::vocabulary::{FAR, IF, IF_NOT, INSTRUCTION_SET};
use crate::ir::{Function, Inst, Opcode, Operand};

/// The words that rows are written with.
pub mod row {
    use super::{Mode, Unit};

    pub const NO_UNIT: u32 = Unit::None as u32;
    pub const ALU: u32 = Unit::Alu as u32;
    pub const XTYPE: u32 = Unit::Xtype as u32;
    pub const MULTIPLY: u32 = Unit::Multiply as u32;
    pub const FLOAT: u32 = Unit::Float as u32;
    pub const CONTROL: u32 = Unit::Control as u32;
    pub const CONTROL3: u32 = Unit::Control3 as u32;
    pub const JUMP: u32 = Unit::Jump as u32;
    pub const JUMP_REGISTER: u32 = Unit::JumpRegister as u32;
    pub const NEW_VALUE_JUMP: u32 = Unit::NewValueJump as u32;
    pub const FRAME_RETURN: u32 = Unit::FrameReturn as u32;
    pub const LOAD: u32 = Unit::Load as u32;
    pub const STORE: u32 = Unit::Store as u32;
    pub const MEMOP: u32 = Unit::Memop as u32;
    pub const SOLO: u32 = Unit::Solo as u32;

    /// It can take a guard.
    pub const IF: u32 = 1 << 4;
    /// It always takes a constant extender.
    pub const LONG: u32 = 1 << 5;

    pub const IO: u32 = (Mode::Offset as u32) << 8;
    pub const SHORT_IO: u32 = (Mode::ShortOffset as u32) << 8;
    pub const PI: u32 = (Mode::PostIncrement as u32) << 8;
    pub const RR: u32 = (Mode::Indexed as u32) << 8;
    pub const UR: u32 = (Mode::GlobalIndexed as u32) << 8 | LONG;
    pub const ABS: u32 = (Mode::Absolute as u32) << 8 | LONG;

    pub const BYTE: u32 = 0;
    pub const HALF: u32 = 1 << 12;
    pub const WORD: u32 = 2 << 12;
    pub const PAIR: u32 = 3 << 12;
    pub const SIGNED: u32 = 1 << 14;

    pub(super) const SIGNED_FIELD: u32 = 1 << 24;

    /// Without an extender, the `x` operand is an unsigned number of this many bits.
    pub const fn u(bits: u32) -> u32 {
        bits << 16
    }

    /// Without an extender, the `x` operand is a signed number of this many bits.
    pub const fn s(bits: u32) -> u32 {
        u(bits) | SIGNED_FIELD
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Takes no slot.
    None,
    /// Simple 32-bit work.
    Alu,
    /// Shifts, bit fields, and work on pairs and vectors.
    Xtype,
    Multiply,
    Float,
    /// Logic on predicates.
    Control,
    /// Loop set-up and control registers.
    Control3,
    Jump,
    JumpRegister,
    NewValueJump,
    FrameReturn,
    Load,
    Store,
    /// Writes memory from slot 0, with no other store in its packet.
    Memop,
    /// Has a packet to itself.
    Solo,
}

/// Each unit, with a bit for each slot that it can use and the cycles until its result is ready.
const UNITS: [(Unit, u8, u32); 15] = [
    (Unit::None, 0b0000, 0),
    (Unit::Alu, 0b1111, 1),
    (Unit::Xtype, 0b1100, 1),
    (Unit::Multiply, 0b1100, 2),
    (Unit::Float, 0b1100, 2),
    (Unit::Control, 0b1100, 1),
    (Unit::Control3, 0b1000, 1),
    (Unit::Jump, 0b1100, 1),
    (Unit::JumpRegister, 0b0100, 1),
    (Unit::NewValueJump, 0b0001, 1),
    (Unit::FrameReturn, 0b0001, 1),
    (Unit::Load, 0b0011, 2),
    (Unit::Store, 0b0011, 1),
    (Unit::Memop, 0b0001, 1),
    (Unit::Solo, 0b0001, 1),
];

/// How an access forms its address from its first sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// A base and an offset.
    Offset = 1,
    /// A base and an offset of at most 63 elements, which cannot be extended.
    ShortOffset,
    /// A base, and the step that is added to it afterwards.
    PostIncrement,
    /// A base, an index and the index's shift.
    Indexed,
    /// An index, its shift and an address.
    GlobalIndexed,
    Absolute,
}

impl Mode {
    const ALL: [Mode; 6] =
        [Mode::Offset, Mode::ShortOffset, Mode::PostIncrement, Mode::Indexed, Mode::GlobalIndexed, Mode::Absolute];

    /// How many sources make the address. What a store writes comes next.
    pub fn operand_count(self) -> usize {
        match self {
            Mode::Absolute => 1,
            Mode::Offset | Mode::ShortOffset | Mode::PostIncrement => 2,
            Mode::Indexed | Mode::GlobalIndexed => 3,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub mode: Mode,
    pub bytes: u32,
    /// Whether a load extends the sign.
    pub signed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard {
    pub predicate: Operand,
    /// The instruction runs when the predicate does not hold.
    pub negated: bool,
}

#[inline]
fn column(opcode: Opcode) -> u32 {
    INSTRUCTION_SET.info(opcode).extra
}

/// [`Unit::None`] for a shared opcode.
#[inline]
pub fn unit(opcode: Opcode) -> Unit {
    UNITS[column(opcode) as usize & 15].0
}

/// A bit for each of the four slots that can run the instruction.
#[inline]
pub fn slots(opcode: Opcode) -> u8 {
    UNITS[column(opcode) as usize & 15].1
}

/// The cycles until a result can be used without a stall.
#[inline]
pub fn latency(opcode: Opcode) -> u32 {
    UNITS[column(opcode) as usize & 15].2
}

/// How an ordinary load, store or update reaches memory.
#[inline]
pub fn access(opcode: Opcode) -> Option<Access> {
    let column = column(opcode);
    let mode = *Mode::ALL.get((column as usize >> 8 & 15).checked_sub(1)?)?;
    Some(Access { mode, bytes: 1 << (column >> 12 & 3), signed: column & row::SIGNED != 0 })
}

pub fn fits_signed(number: i64, bits: u32) -> bool {
    (-(1 << (bits - 1))..1 << (bits - 1)).contains(&number)
}

pub fn fits_unsigned(number: i64, bits: u32) -> bool {
    (0..1 << bits).contains(&number)
}

pub fn is_predicable(opcode: Opcode) -> bool {
    column(opcode) & row::IF != 0
}

#[inline]
pub fn guard(function: &Function, inst: Inst) -> Option<Guard> {
    let sources = function.sources(inst);
    let at = sources.iter().position(|&source| matches!(source, Operand::Keyword(IF | IF_NOT)))?;
    Some(Guard { predicate: *sources.get(at + 1)?, negated: sources[at] == Operand::Keyword(IF_NOT) })
}

/// The index, among the sources, of the one that a constant extender would lengthen.
pub fn extendable_source(opcode: Opcode) -> Option<usize> {
    INSTRUCTION_SET.info(opcode).shape.split_once('=')?.1.find('x')
}

/// Whether the instruction takes a second word of its packet, for the upper bits of a constant.
pub fn needs_extender(function: &Function, inst: Inst) -> bool {
    needs_extender_if(function.opcode(inst), function.sources(inst), guard(function, inst).is_some())
}

/// The same for an instruction that is only planned. A guard leaves less room for the constant.
pub fn needs_extender_if(opcode: Opcode, sources: &[Operand], guarded: bool) -> bool {
    let column = column(opcode);
    if column & row::LONG != 0 || sources.contains(&Operand::Keyword(FAR)) {
        return true;
    }
    let access = access(opcode).filter(|access| access.mode == Mode::Offset);
    let bits = column >> 16 & 31;
    if bits == 0 && access.is_none() {
        return false;
    }
    let Some(number) = extendable_source(opcode).and_then(|index| sources[index].imm()) else { return true };
    !match access {
        Some(access) if number % i64::from(access.bytes) != 0 => false,
        Some(access) if guarded || unit(opcode) == Unit::Memop => fits_unsigned(number / i64::from(access.bytes), 6),
        Some(access) => fits_signed(number / i64::from(access.bytes), 11),
        None if guarded && opcode == A2_tfrsi => fits_signed(number, 12),
        None if guarded => fits_signed(number, if opcode == A2_addi { 8 } else { 6 }),
        None if column & row::SIGNED_FIELD != 0 => fits_signed(number, bits),
        None => fits_unsigned(number, bits),
    }
}
