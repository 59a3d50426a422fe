//! Registers and their lanes.
//!
//! A value takes one lane for each element, or two for a 64-bit scalar. Two lanes are `xy` or `zw`, and more start
//! at `x`. So a source whose lanes are repeated across the register lines up with any result of the same size.

use crate::ir::{ConstantPool, Operand, Part, Register, Type};

pub const LANE_NAMES: &str = "xyzw";

/// Neighbouring lanes of one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lanes {
    pub number: u32,
    pub first: u32,
    pub count: u32,
}

impl Lanes {
    pub const fn of(register: Register) -> Lanes {
        Lanes { number: register.0 >> 4, first: register.0 >> 2 & 3, count: (register.0 & 3) + 1 }
    }

    pub const fn register(self) -> Register {
        lanes(self.number, self.first, self.count)
    }
}

pub const fn lanes(number: u32, first: u32, count: u32) -> Register {
    Register(number << 4 | first << 2 | (count - 1))
}

/// Those below pass arguments and results.
pub const FIRST_TEMPORARY: u32 = 65;
/// By AMD's convention these are not handed out.
pub const RESERVED: std::ops::Range<u32> = 997..1026;
pub const REGISTER_LIMIT: u32 = 1 << 16;

/// Scratch for an access to part of a word.
pub const FIELD: u32 = 1001;
/// The variables of the structurizer, and the outcome of testing one.
pub const ROUTING: u32 = 1003;
/// The element and the lane that an access to an array reaches.
pub const INDEX: Register = lanes(1007, 0, 1);
pub const SELECTOR: u32 = 1008;
/// The address and the data of an expanded access.
pub const ADDRESS: Register = lanes(1010, 0, 1);
pub const DATA: u32 = 1011;
/// T2 and T1: where the group's emulated local memory and the work-item's emulated private memory start.
pub const LOCAL_BASE: Register = lanes(1017, 0, 1);
pub const PRIVATE_BASE: Register = lanes(1018, 0, 1);

pub fn lane_count(ty: Type) -> u32 {
    ty.lanes() * ty.element_bits().div_ceil(32).max(1)
}

pub fn register_name(register: Register) -> String {
    let Lanes { number, first, count } = Lanes::of(register);
    format!("r{number}.{}", &LANE_NAMES[first as usize..(first + count) as usize])
}

pub fn find_register(name: &str) -> Option<Register> {
    let (number, names) = name.strip_prefix('r')?.split_once('.')?;
    let (number, first, count) = (number.parse().ok()?, LANE_NAMES.find(names)? as u32, names.len() as u32);
    (number < REGISTER_LIMIT && count > 0 && first % count.next_power_of_two() == 0)
        .then(|| lanes(number, first, count))
}

pub fn register_type(register: Register) -> Type {
    match Lanes::of(register).count {
        1 => Type::I32,
        count => Type::I32.vector(count),
    }
}

pub fn part_name(part: Part) -> String {
    LANE_NAMES.chars().skip(part.0.into()).take(1).collect()
}

pub fn find_part(name: &str) -> Option<Part> {
    LANE_NAMES.find(name).filter(|_| name.len() == 1).map(|lane| Part(lane as u16))
}

pub fn part_type(ty: Type, part: Part) -> Type {
    match lane_count(ty) {
        count if count == 1 || u32::from(part.0) >= count => Type::VOID,
        _ if ty.element_bits() == 64 => Type::I32,
        _ => ty.element(),
    }
}

/// What a constant puts in one of its lanes. True is all ones. `None` if it is no plain number.
pub fn constant_lane(pool: &ConstantPool, constant: Operand, lane: u32) -> Option<u32> {
    let ty = constant.constant_type()?;
    let element = if ty.is_vector() { pool.member(constant, lane.into(), ty.element())? } else { constant };
    match element {
        Operand::Const(Type::I1, bit) => Some((bit as u32).wrapping_neg()),
        Operand::Const(ty, bits) => Some((if ty.bits() == 64 { bits >> (32 * lane) } else { bits }) as u32),
        _ => element.is_undefined().then_some(0),
    }
}

/// Where arguments or results of these types are passed: in turn, from `r1.x` on.
pub fn passing(types: impl Iterator<Item = Type>) -> impl Iterator<Item = Lanes> {
    types.scan(4u32, |next, ty| {
        let count = lane_count(ty);
        let start = next.next_multiple_of(count.next_power_of_two());
        *next = start + count;
        Some(Lanes { number: start / 4, first: start % 4, count })
    })
}
