//! Arithmetic and bit operations.

use super::super::instructions::{self as il, instruction_for};
use super::lanes::{input, lane};
use super::{lanewise, word};
use crate::ir::{Editor, Flags, Inst, Opcode, Operand, Operands, Type, op};
use crate::pipeline::{Context, Rule};

#[rustfmt::skip]
const DIRECT: &[Opcode] = &[
    op::ADD, op::SUB, op::MUL, op::SMULH, op::UMULH, op::SDIV, op::UDIV, op::SREM, op::UREM,
    op::SMIN, op::SMAX, op::UMIN, op::UMAX, op::FSHR, op::CTPOP, op::BITREVERSE,
    op::FADD, op::FSUB, op::FMUL, op::FMA, op::FDIV, op::FREM, op::FNEG, op::FABS, op::FMINNUM, op::FMAXNUM,
    op::FROUNDEVEN, op::FTRUNC, op::FFLOOR, op::FCEIL, op::FSQRT,
    op::FPTOSI, op::FPTOUI, op::SITOFP, op::UITOFP, op::FPEXT, op::FPTRUNC,
];
const APPROXIMATE: &[Opcode] = &[op::FRSQRT, op::FSIN, op::FCOS, op::FEXP2, op::FLOG2];

pub const RULES: &[Rule] = &[
    Rule::optimizing("multiply-add", &[op::ADD], multiply_add, "One instruction multiplies and adds."),
    Rule::optimizing("bit-field", &[op::AND], bit_field, "A shift and a mask read one bit field."),
    Rule::lowering("arithmetic", DIRECT, direct, "One instruction does this to every lane."),
    Rule::lowering("approximate", APPROXIMATE, direct, "The device has an approximation for this.").inexact(),
    Rule::lowering("float-multiply-add", &[op::FMULADD], float_multiply_add, "One instruction multiplies and adds.")
        .inexact(),
    Rule::lowering("bitwise", &[op::AND, op::OR, op::XOR], bitwise, "Logic works on lanes, whatever they hold."),
    Rule::lowering("shift", &[op::SHL, op::ASHR, op::LSHR], shift, "A shift reads only the low bits of its count."),
    Rule::lowering("funnel-left", &[op::FSHL], funnel_left, "A funnel shift left is one right by the rest."),
    Rule::lowering(
        "count-zeros",
        &[op::CTLZ, op::CTTZ],
        count_zeros,
        "The search for a bit gives -1 if there is none.",
    ),
    Rule::lowering("absolute", &[op::ABS], absolute, "The absolute value is the larger of a number and its negation."),
];

fn direct(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let sources = Operands::from_slice(edit.sources(inst));
    let opcode = instruction_for(edit.opcode(inst), edit.ty(sources[0]), edit.result_type(inst))?;
    lanewise(edit, inst, opcode, &sources)
}

/// The sources of an operation that only this user needs. One from another block may have been hoisted out of a loop.
fn folded(edit: &Editor, user: Inst, operand: Operand, opcode: Opcode) -> Option<[Operand; 2]> {
    let is_near = edit.block_of(edit.definition(operand)?) == edit.block_of(user);
    edit.defined_by(operand, opcode).filter(|_| is_near && edit.has_one_use(operand))
}

fn multiply_add(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [left, right] = edit.unpack(inst).filter(|_| edit.result_type(inst).element_bits() <= 32)?;
    let product = |(product, addend)| Some((folded(edit, inst, product, op::MUL)?, addend));
    let ([first, second], addend) = [(left, right), (right, left)].into_iter().find_map(product)?;
    lanewise(edit, inst, il::MAD_i32, &[first, second, addend])
}

fn bit_field(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [shifted, mask] = edit.unpack(inst).filter(|_| edit.result_type(inst).element() == Type::I32)?;
    let [value, offset] = folded(edit, inst, shifted, op::LSHR)?;
    let (mask, offset) = (mask.as_unsigned()?, offset.as_unsigned().filter(|&offset| offset < 32)? as i64);
    let width = i64::from(mask.trailing_ones());
    (width > 0 && mask >> width == 0 && offset + width < 32).then_some(())?;
    lanewise(edit, inst, il::UBIT_EXTRACT, &[word(width), word(offset), value])
}

fn float_multiply_add(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let opcode = if edit.result_type(inst) == Type::F64 { il::MAD_f64 } else { il::MAD_f32 };
    lanewise(edit, inst, opcode, &edit.unpack::<3>(inst)?)
}

fn bitwise(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    lanewise(edit, inst, instruction_for(edit.opcode(inst), Type::I32, Type::I32)?, &edit.unpack::<2>(inst)?)
}

/// A logical right shift keeps its type, so that the peephole knows which ones need a mask.
fn shift(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([value, count], ty) = (edit.unpack(inst)?, edit.result_type(inst));
    let count = if ty.is_vector() { input(edit, count) } else { lane(edit, count, 0) };
    match instruction_for(edit.opcode(inst), ty, ty)? {
        il::USHR => {
            let opcode = if edit.ty(count).is_vector() { il::USHRVEC } else { il::USHR };
            edit.rewrite(inst, opcode, &[value, count, Operand::Type(ty)]);
            Some(())
        }
        opcode => lanewise(edit, inst, opcode, &[value, count]),
    }
}

/// For a count that may be zero, the first bit is shifted apart from the rest.
fn funnel_left(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([high, low, count], ty) = (edit.unpack(inst)?, edit.result_type(inst));
    if let Some(count @ 1..) = count.as_unsigned().map(|count| count as i64 % 32) {
        return lanewise(edit, inst, il::BIT_ALIGN, &[high, low, word(32 - count)]);
    }
    let low = edit.build(il::BIT_ALIGN, ty, &[high, low, word(1)]);
    let high = edit.build(il::USHR, ty, &[high, word(1), Operand::Type(ty)]);
    let rest = edit.build(il::BINARY_XOR_v4i32, ty, &[count, word(31)]);
    lanewise(edit, inst, il::BIT_ALIGN, &[high, low, rest])
}

fn count_zeros(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (value, ty) = (edit.source(inst, 0), edit.result_type(inst));
    let search = instruction_for(edit.opcode(inst), ty, ty)?;
    if edit.flags(inst).contains(Flags::EDGE_IS_POISON) {
        return lanewise(edit, inst, search, &[value]);
    }
    let found = edit.unary(search, value);
    lanewise(edit, inst, il::UMIN_i32, &[found, word(32)])
}

fn absolute(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let value = edit.source(inst, 0);
    let negated = edit.build(il::SUB_i32, edit.ty(value), &[word(0), value]);
    lanewise(edit, inst, il::IMAX_i32, &[value, negated])
}
