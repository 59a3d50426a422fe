//! What the printer, the parser and the verifier know of Hexagon.

use super::instructions::{J2_jump, ROWS};
use super::registers;
use crate::ir::{InstructionSet, Operand, OperandClass, Part, Type, keywords};

keywords! {
    IF = "if",
    IF_NOT = "if_not",
    FAR = "far",
}

const PART_NAMES: [&str; 2] = ["isub_lo", "isub_hi"];

pub static INSTRUCTION_SET: InstructionSet = InstructionSet {
    rows: ROWS,
    classes: CLASSES,
    keywords: KEYWORDS,
    jump: J2_jump,
    register_name: registers::name,
    find_register: registers::find,
    register_type: registers::type_of,
    part_name: |part| PART_NAMES[usize::from(part.0)].to_owned(),
    find_part: |name| PART_NAMES.iter().position(|part| *part == name).map(|index| Part(index as u16)),
    part_type: |ty, part| if ty.bits() == 64 && part.0 < 2 { Type::I32 } else { Type::VOID },
};

const fn class(letter: u8, description: &'static str, accepts: fn(Operand, Type) -> bool) -> OperandClass {
    OperandClass { letter, description, accepts }
}

const CLASSES: &[OperandClass] = &[
    class(b'r', "a 32-bit register", |operand, ty| is_register(operand) && ty.bits() == 32),
    class(b'd', "a register pair", |operand, ty| is_register(operand) && ty.bits() == 64),
    class(b'p', "a predicate register", |operand, ty| is_register(operand) && ty == Type::I1),
    class(b'c', "a control register", |operand, _| is_control(operand)),
    class(b'#', "a number", |operand, _| operand.imm().is_some()),
    class(b'x', "a number or an address", |operand, _| operand.imm().is_some() || is_address(operand)),
    class(b'a', "a 32-bit register or a frame object", |operand, ty| {
        matches!(operand, Operand::Slot(..)) || is_register(operand) && ty.bits() == 32
    }),
    class(b's', "a frame object", |operand, _| matches!(operand, Operand::Slot(..))),
    class(b'f', "a function", |operand, _| is_address(operand)),
    class(b'B', "a block", |operand, _| operand.block().is_some()),
    class(b't', "inline assembly", |operand, _| matches!(operand, Operand::Pooled(..))),
    class(b'm', "a register or a modifier", |operand, _| !matches!(operand, Operand::Const(..))),
];

fn is_control(operand: Operand) -> bool {
    matches!(operand, Operand::Register(register) if registers::is_control(register))
}

fn is_register(operand: Operand) -> bool {
    matches!(operand, Operand::Value(_) | Operand::Part(..) | Operand::Register(_) | Operand::Undef(_))
        && !is_control(operand)
}

fn is_address(operand: Operand) -> bool {
    matches!(operand, Operand::Global(..) | Operand::Symbol(_))
}
