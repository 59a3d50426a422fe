//! Builders that fit generic operands to an instruction's shape, so that a rule need only name the instruction.
//!
//! A constant goes into a register or becomes an immediate, as the shape asks. Where a word is wanted, a pair gives
//! its low word; where a pair is wanted, a word is extended with zeros. The same goes for results.

use super::super::constants::{class_of, halves, in_register, number};
use super::super::instructions::*;
use super::super::registers::{HIGH, LOW};
use crate::ir::{Editor, Function, Inst, Opcode, Operand, Operands, Part, Type, op};

pub fn imm(number: impl Into<i64>) -> Operand {
    Operand::Imm(number.into())
}

pub fn word(number: i64) -> Operand {
    Operand::int(Type::I32, number)
}

pub fn is_pair(function: &Function, operand: Operand) -> bool {
    function.ty(operand).bits() == 64
}

pub fn gives_pair(function: &Function, inst: Inst) -> bool {
    function.result_type(inst).bits() == 64
}

/// A constant or an address, as an extendable operand.
pub fn long(function: &Function, operand: Operand) -> Option<Operand> {
    if matches!(operand, Operand::Global(..)) { Some(operand) } else { number(function, operand).map(Operand::Imm) }
}

/// The two sources of a commutative operation, with a constant second.
pub fn constant_last(function: &Function, inst: Inst) -> Option<[Operand; 2]> {
    let [left, right] = function.unpack(inst)?;
    let is_number = |operand| matches!(operand, Operand::Const(..));
    Some(if left.is_constant() && !is_number(right) { [right, left] } else { [left, right] })
}

/// The low word of a pair; a word itself.
pub fn low(function: &Function, operand: Operand) -> Operand {
    if is_pair(function, operand) { half(function, operand, LOW) } else { operand }
}

pub fn high(function: &Function, pair: Operand) -> Operand {
    half(function, pair, HIGH)
}

/// Looks through what only builds the pair from words.
fn half(function: &Function, pair: Operand, part: Part) -> Operand {
    let Operand::Value(value) = pair else {
        let bits = number(function, pair);
        return bits.map_or(Operand::Undef(Type::I32), |bits| word(halves(bits)[usize::from(part == LOW)]));
    };
    let definition = function.definition(value).map(|inst| (function.opcode(inst), function.sources(inst)));
    match definition {
        Some((op::ZEXT | op::SEXT | op::ANYEXT, &[source])) if part == LOW && function.ty(source) == Type::I32 => {
            source
        }
        Some((op::ZEXT, &[source])) if part == HIGH && function.ty(source).is_int() => word(0),
        Some((op::MERGE | op::BUILD_VECTOR, words @ [_, _])) => words[usize::from(part.0)],
        _ => Operand::Part(value, part),
    }
}

/// The pair of two words, as the instruction that makes it and its sources.
pub fn combine(function: &Function, high: Operand, low: Operand) -> (Opcode, [Operand; 2]) {
    match (long(function, high), long(function, low)) {
        (Some(high), _) => (A4_combineir, [high, low]),
        (_, Some(low)) => (A4_combineri, [high, low]),
        _ => (A2_combinew, [high, low]),
    }
}

pub fn build_pair(edit: &mut Editor, high: Operand, low: Operand) -> Operand {
    let (opcode, sources) = combine(edit, high, low);
    build(edit, opcode, &sources)
}

pub fn select_pair(edit: &mut Editor, inst: Inst, high: Operand, low: Operand) -> Option<()> {
    let (opcode, sources) = combine(edit, high, low);
    select(edit, inst, opcode, &sources)
}

fn fit(edit: &mut Editor, letter: u8, operand: Operand) -> Operand {
    match letter {
        b'a' if matches!(operand, Operand::Slot(..)) => operand,
        b'r' | b'a' => in_register(edit, low(edit, operand), Type::I32),
        b'd' if operand.value().is_some() && !is_pair(edit, operand) => build_pair(edit, word(0), operand),
        b'd' => in_register(edit, operand, Type::I64),
        b'p' => in_register(edit, operand, Type::I1),
        b'#' | b'x' => long(edit, operand).unwrap_or(operand),
        _ => operand,
    }
}

pub fn fit_sources(edit: &mut Editor, opcode: Opcode, sources: &[Operand]) -> Operands {
    let shape = edit.isa.info(opcode).shape.as_bytes();
    let letters = shape.iter().skip_while(|&&letter| letter != b'=').skip(1).chain(std::iter::repeat(&b'm'));
    let class = |letter: u8| if letter.is_ascii_digit() { shape[usize::from(letter - b'0')] } else { letter };
    sources.iter().zip(letters).map(|(&source, &letter)| fit(edit, class(letter), source)).collect()
}

/// The class of an instruction's first result.
pub fn result_class(function: &Function, opcode: Opcode) -> Type {
    match function.isa.info(opcode).shape.as_bytes()[0] {
        b'd' => Type::I64,
        b'p' => Type::I1,
        b'r' => Type::I32,
        _ => Type::VOID,
    }
}

/// Emits an instruction at the cursor and gives its result.
pub fn build(edit: &mut Editor, opcode: Opcode, sources: &[Operand]) -> Operand {
    let sources = fit_sources(edit, opcode, sources);
    edit.build(opcode, result_class(edit, opcode), &sources)
}

/// Turns `inst` into a target instruction.
pub fn select(edit: &mut Editor, inst: Inst, opcode: Opcode, sources: &[Operand]) -> Option<()> {
    let class = result_class(edit, opcode);
    if class != Type::VOID && class != class_of(edit.result_type(inst)) {
        let result = build(edit, opcode, sources);
        return forward(edit, inst, result);
    }
    let sources = fit_sources(edit, opcode, sources);
    edit.rewrite(inst, opcode, &sources);
    Some(())
}

/// Makes `inst` give an operand that is already there.
pub fn forward(edit: &mut Editor, inst: Inst, operand: Operand) -> Option<()> {
    match (gives_pair(edit, inst), is_pair(edit, operand)) {
        (true, false) => return select_pair(edit, inst, word(0), operand),
        (false, true) => edit.rewrite(inst, op::COPY, &[low(edit, operand)]),
        _ => edit.rewrite(inst, op::COPY, &[operand]),
    }
    Some(())
}

/// The sources of the instruction that defines `operand`, if it stands in the same block as `user`. Folding one from
/// elsewhere could move its work into a loop.
pub fn nearby<const N: usize>(
    function: &Function,
    user: Inst,
    operand: Operand,
    opcode: Opcode,
) -> Option<[Operand; N]> {
    let definition = function.definition(operand)?;
    let is_match = function.opcode(definition) == opcode && function.block_of(definition) == function.block_of(user);
    is_match.then(|| function.unpack(definition))?
}

/// The same, if nothing else uses the operand, so that folding it saves the instruction.
pub fn foldable<const N: usize>(
    function: &Function,
    user: Inst,
    operand: Operand,
    opcode: Opcode,
) -> Option<[Operand; N]> {
    function.has_one_use(operand).then(|| nearby(function, user, operand, opcode))?
}

/// Tries a pattern on both orders of a commutative operation's sources.
pub fn either<T>([left, right]: [Operand; 2], pattern: impl Fn(Operand, Operand) -> Option<T>) -> Option<T> {
    pattern(left, right).or_else(|| pattern(right, left))
}
