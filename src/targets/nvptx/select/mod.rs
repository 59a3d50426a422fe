//! Selection rules for PTX, and the small vocabulary that they are written in.

mod atomics;
mod calls;
mod control;
mod float;
mod integer;
mod memory;

pub use calls::field_type;

use super::instructions::{self as ptx, word};
use crate::ir::{Editor, Inst, Keyword, Opcode, Operand, Operands, Type};
use crate::pipeline::Rule;

pub const RULES: &[&[Rule]] = &[
    integer::RULES,
    float::RULES,
    memory::RULES,
    atomics::RULES,
    control::RULES,
    calls::RULES,
    super::intrinsics::RULES,
];

fn by_width(ty: Type, words: [Keyword; 4]) -> Keyword {
    match ty.element_bits() {
        1 => word::PRED,
        bits => words[(bits.clamp(8, 64).ilog2() - 3) as usize],
    }
}

/// The untyped modifier of a type's width.
pub fn bit_type(ty: Type) -> Keyword {
    by_width(ty, [word::B8, word::B16, word::B32, word::B64])
}

/// The modifier that reads a type as a number.
pub fn number_type(ty: Type, signed: bool) -> Keyword {
    match ty.element() {
        Type::F16 => word::F16,
        Type::BF16 => word::BF16,
        Type::F32 => word::F32,
        Type::F64 => word::F64,
        _ if signed => by_width(ty, [word::S8, word::S16, word::S32, word::S64]),
        _ => by_width(ty, [word::U8, word::U16, word::U32, word::U64]),
    }
}

pub fn register(edit: &mut Editor, operand: Operand) -> Operand {
    let ty = edit.ty(operand);
    match operand {
        Operand::Global(_, global, offset) => edit.build(
            ptx::MOV_ADDRESS,
            ty,
            &[Operand::Global(ty, global, 0), Operand::Imm(offset.into()), number_type(ty, false).into()],
        ),
        Operand::Pooled(..) => {
            let problem =
                crate::diagnostic::Problem::error(edit.current_location(), "PTX cannot take the address of a block");
            edit.refuse(problem).unwrap_or(Operand::Undef(ty))
        }
        _ if operand.is_constant() => edit.build(ptx::MOV, ty, &[operand, bit_type(ty).into()]),
        _ => operand,
    }
}

/// A register or a literal, for an instruction that only moves bits.
pub fn bits_input(edit: &mut Editor, operand: Operand) -> Operand {
    if matches!(operand, Operand::Global(..) | Operand::Pooled(..)) { register(edit, operand) } else { operand }
}

/// A register or a literal, for arithmetic. PTX has no literals for predicates or 16-bit floats.
pub fn input(edit: &mut Editor, operand: Operand) -> Operand {
    if matches!(edit.ty(operand), Type::I1 | Type::F16 | Type::BF16) {
        register(edit, operand)
    } else {
        bits_input(edit, operand)
    }
}

/// Hands the operands of a PTX instruction to `then`, which spares moving the list.
fn with_operands<T>(
    edit: &mut Editor,
    sources: &[Operand],
    modifiers: &[Keyword],
    then: impl FnOnce(&mut Editor, &[Operand]) -> T,
) -> T {
    let mut operands = Operands::new();
    sources.iter().for_each(|&source| operands.push(input(edit, source)));
    modifiers.iter().for_each(|&modifier| operands.push(modifier.into()));
    then(edit, &operands)
}

/// Turns a generic operation into a PTX instruction with the same results.
pub fn choose(edit: &mut Editor, inst: Inst, opcode: Opcode, sources: &[Operand], modifiers: &[Keyword]) -> Option<()> {
    with_operands(edit, sources, modifiers, |edit, operands| edit.rewrite(inst, opcode, operands));
    Some(())
}

/// As [`choose`], with the same sources too.
fn choose_as_is(edit: &mut Editor, inst: Inst, opcode: Opcode, modifiers: &[Keyword]) -> Option<()> {
    let sources = Operands::from_slice(edit.sources(inst));
    choose(edit, inst, opcode, &sources, modifiers)
}

/// Emits a PTX instruction at the cursor and gives its result.
fn build(edit: &mut Editor, opcode: Opcode, ty: Type, sources: &[Operand], modifiers: &[Keyword]) -> Operand {
    with_operands(edit, sources, modifiers, |edit, operands| edit.build(opcode, ty, operands))
}

fn word_constant(number: u64) -> Operand {
    Operand::int(Type::I32, number as i64)
}

/// The sources of the operation behind `operand`, if nothing else needs its result, so that folding it saves it.
fn foldable<const N: usize>(edit: &Editor, operand: Operand, opcode: Opcode) -> Option<[Operand; N]> {
    edit.defined_by(operand, opcode).filter(|_| edit.has_one_use(operand))
}

/// Tries a pattern on the two sources of a commutative operation, both ways round.
fn either_way<T>(edit: &Editor, inst: Inst, pattern: impl Fn(Operand, Operand) -> Option<T>) -> Option<T> {
    let [left, right] = edit.unpack(inst)?;
    pattern(left, right).or_else(|| pattern(right, left))
}
