//! The selection rules. SPIR-V is close to generic machine IR, so most operations only change their name; the rules
//! are for the places where the two differ.

mod arithmetic;
mod atomics;
mod calls;
mod composites;
mod extended;
pub mod library;
mod memory;
mod work_items;

pub use extended::{FUNCTIONS, extended_function};
pub use work_items::QUERIES;

use super::Spirv;
use super::instructions::*;
use crate::ir::{Editor, Inst, Keyword, Operand, Operands, Type, op};
use crate::pipeline::{Context, Rule};

/// In the order in which they are tried. The last takes what the others leave.
pub static TABLES: &[&[Rule]] = &[
    arithmetic::RULES,
    extended::RULES,
    composites::RULES,
    memory::RULES,
    atomics::RULES,
    work_items::RULES,
    library::RULES,
    calls::RULES,
    &[COUNTERPART],
];

#[rustfmt::skip]
const COUNTERPART: Rule = Rule::lowering(
    "spirv-counterpart",
    &[
        op::ARGUMENTS, op::BR, op::BRCOND, op::SWITCH, op::UNREACHABLE, op::ADD, op::SUB, op::MUL, op::UDIV, op::SDIV,
        op::UREM, op::SREM, op::AND, op::OR, op::XOR, op::SHL, op::LSHR, op::ASHR, op::CTPOP, op::BITREVERSE, op::FADD,
        op::FSUB, op::FMUL, op::FDIV, op::FREM, op::FNEG, op::FDOT, op::SELECT, op::REDUCE_AND, op::REDUCE_OR, op::SEXT,
        op::FPTOUI, op::FPTOSI, op::UITOFP, op::SITOFP, op::PTRTOINT, op::INTTOPTR, op::BITCAST, op::BUILD_VECTOR,
        op::EXTRACT_ELEMENT, op::INSERT_ELEMENT, op::SHUFFLE, op::EXTRACT_VALUE, op::FRAME_INDEX,
    ],
    |edit, _, inst| counterpart(edit.opcode(inst)).map(|opcode| edit.set_opcode(inst, opcode)),
    "SPIR-V has an instruction that means the same and takes the same operands.",
);

fn target<'a>(cx: &'a Context) -> &'a Spirv {
    cx.subtarget()
}

fn is_truth(ty: Type) -> bool {
    ty.element() == Type::I1
}

fn refuse(edit: &mut Editor, inst: Inst, message: impl Into<String>, help: &str) -> Option<()> {
    edit.refuse(edit.error(inst, message).with_help(help))
}

/// A scalar in each lane of `shape`. A vector stays as it is.
fn splat(edit: &mut Editor, scalar: Operand, shape: Type) -> Operand {
    let ty = shape.with_element(edit.ty(scalar).element());
    match scalar {
        _ if !shape.is_vector() || edit.ty(scalar).is_vector() => scalar,
        Operand::Const(_, bits) => Operand::Const(ty, bits),
        _ => edit.build(OpCompositeConstruct, ty, &vec![scalar; ty.lanes() as usize]),
    }
}

/// An integer in another width, extended with zeros.
fn resize(edit: &mut Editor, number: Operand, ty: Type) -> Operand {
    match number.as_unsigned() {
        _ if edit.ty(number) == ty => number,
        Some(bits) => Operand::int(ty, bits as i64),
        None => edit.build(OpUConvert, ty, &[number]),
    }
}

/// The sources of an `OpExtInst`.
fn calling(function: Keyword, arguments: &[Operand]) -> Operands {
    std::iter::once(function.into()).chain(arguments.iter().copied()).collect()
}

fn build_extended(edit: &mut Editor, function: Keyword, ty: Type, arguments: &[Operand]) -> Operand {
    edit.build(OpExtInst, ty, &calling(function, arguments))
}
