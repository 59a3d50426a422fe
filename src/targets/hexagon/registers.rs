//! The register file: 32 words, which are also 16 pairs, four predicates and a few control registers.

use crate::ir::{Operand, Part, Register, Type};

const FIRST_PAIR: u32 = 32;
const FIRST_PREDICATE: u32 = 48;
const FIRST_CONTROL: u32 = 52;
const CONTROL_NAMES: [&str; 4] = ["lc0", "lc1", "ugp", "upcycle"];
/// One more than the largest register number.
pub const COUNT: u32 = FIRST_CONTROL + CONTROL_NAMES.len() as u32;
/// Marks a read of the value that another instruction of the same packet produces.
const NEW: u32 = 64;

/// No call preserves it and no argument travels in it.
pub const R28: Register = word(28);
pub const SP: Register = word(29);
pub const FP: Register = word(30);
pub const LR: Register = word(31);
/// A hardware loop's count. It stands for the loop's start address too.
pub const LC0: Register = Register(FIRST_CONTROL);
pub const LC1: Register = Register(FIRST_CONTROL + 1);
/// The thread pointer.
pub const UGP: Register = Register(FIRST_CONTROL + 2);
pub const UPCYCLE: Register = Register(FIRST_CONTROL + 3);

/// The words that a function must leave as it found them.
pub const CALLEE_SAVED: std::ops::Range<u32> = 16..28;

pub const LOW: Part = Part(0);
pub const HIGH: Part = Part(1);

pub const fn word(number: u32) -> Register {
    Register(number)
}

/// `pair(n)` is the words `2n + 1` and `2n`.
pub const fn pair(number: u32) -> Register {
    Register(FIRST_PAIR + number)
}

pub const fn predicate(number: u32) -> Register {
    Register(FIRST_PREDICATE + number)
}

pub const fn new(register: Register) -> Register {
    Register(register.0 | NEW)
}

pub const fn is_new(register: Register) -> bool {
    register.0 & NEW != 0
}

/// The register without its `.new` mark.
pub const fn plain(register: Register) -> Register {
    Register(register.0 & !NEW)
}

pub const fn is_pair(register: Register) -> bool {
    matches!(plain(register).0, FIRST_PAIR..FIRST_PREDICATE)
}

pub const fn is_control(register: Register) -> bool {
    register.0 >= FIRST_CONTROL && register.0 < COUNT
}

/// One word of a pair.
pub const fn half(pair: Register, part: Part) -> Register {
    word((pair.0 - FIRST_PAIR) * 2 + part.0 as u32)
}

/// A bit for each word, predicate or control register that a register covers.
pub const fn units(register: Register) -> u64 {
    let register = plain(register);
    if is_pair(register) { 3 << half(register, LOW).0 } else { 1 << register.0 }
}

/// The units of the physical registers among some operands.
pub fn units_of(operands: &[Operand]) -> u64 {
    operands.iter().fold(0, |all, operand| if let Operand::Register(one) = *operand { all | units(one) } else { all })
}

pub fn type_of(register: Register) -> Type {
    match plain(register).0 {
        FIRST_PAIR..FIRST_PREDICATE => Type::I64,
        FIRST_PREDICATE..FIRST_CONTROL => Type::I1,
        _ if register == UPCYCLE => Type::I64,
        _ => Type::I32,
    }
}

/// As machine IR spells it.
pub fn name(register: Register) -> String {
    let suffix = if is_new(register) { "_new" } else { "" };
    match plain(register).0 {
        number @ ..FIRST_PAIR => format!("r{number}{suffix}"),
        number @ FIRST_PAIR..FIRST_PREDICATE => format!("d{}", number - FIRST_PAIR),
        number @ FIRST_PREDICATE..FIRST_CONTROL => format!("p{}{suffix}", number - FIRST_PREDICATE),
        number => CONTROL_NAMES[(number - FIRST_CONTROL) as usize].to_owned(),
    }
}

pub fn find(name: &str) -> Option<Register> {
    if let Some(index) = CONTROL_NAMES.iter().position(|control| *control == name) {
        return Some(Register(FIRST_CONTROL + index as u32));
    }
    let (name, mark) = name.strip_suffix("_new").map_or((name, 0), |name| (name, NEW));
    match (name.get(..1)?, name[1..].parse().ok()?) {
        ("r", number @ 0..32) => Some(Register(number | mark)),
        ("d", number @ 0..16) if mark == 0 => Some(pair(number)),
        ("p", number @ 0..4) => Some(Register(predicate(number).0 | mark)),
        _ => None,
    }
}

/// As the assembler spells it.
pub fn write(register: Register, text: &mut String) {
    let number = |text: &mut String, number: u32| text.push_str(itoa::Buffer::new().format(number));
    match plain(register).0 {
        word @ ..FIRST_PAIR => {
            text.push('r');
            number(text, word);
        }
        FIRST_PAIR..FIRST_PREDICATE => {
            write(half(register, HIGH), text);
            text.push(':');
            number(text, half(register, LOW).0);
        }
        predicate @ FIRST_PREDICATE..FIRST_CONTROL => {
            text.push('p');
            number(text, predicate - FIRST_PREDICATE);
        }
        control => text.push_str(CONTROL_NAMES[(control - FIRST_CONTROL) as usize]),
    }
    if is_new(register) {
        text.push_str(".new");
    }
}
