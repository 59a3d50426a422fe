//! Comparisons, conversions and truth values. SPIR-V's `bool` is not a one-bit integer: it has instructions of its
//! own, and no conversion to or from a number.

use super::{is_truth, refuse, splat, target};
use crate::ir::{Editor, Inst, Operand, Predicate, Type, TypeKind, op};
use crate::pipeline::{Context, Rule};
use crate::targets::spirv::instructions::*;

pub const RULES: &[Rule] = &[
    Rule::lowering(
        "spirv-logical",
        &[op::AND, op::OR, op::XOR],
        logical,
        "Truth values are not integers in SPIR-V, and have logical instructions of their own.",
    ),
    Rule::lowering(
        "spirv-truth-to-number",
        &[op::ZEXT, op::SEXT, op::ANYEXT],
        truth_to_number,
        "SPIR-V cannot convert a truth value, so it selects one of two constants.",
    ),
    Rule::lowering(
        "spirv-number-to-truth",
        &[op::TRUNC],
        number_to_truth,
        "SPIR-V cannot truncate to a truth value, so the lowest bit is compared with zero.",
    ),
    Rule::lowering(
        "spirv-convert-width",
        &[op::TRUNC, op::ZEXT, op::ANYEXT, op::FPTRUNC, op::FPEXT],
        convert_width,
        "One instruction converts in both directions; the types say which.",
    ),
    Rule::lowering(
        "spirv-same-value",
        &[op::FREEZE, op::BITCAST],
        same_value,
        "The value is already what its users need.",
    ),
    Rule::lowering(
        "spirv-constant-compare",
        &[op::FCMP],
        constant_compare,
        "The predicate does not depend on the operands.",
    ),
    Rule::lowering(
        "spirv-compare-ordered",
        &[op::FCMP],
        ordered_in_shader,
        "Only kernels have `OpOrdered`; a shader tests for NaN by comparing each operand with itself.",
    ),
    Rule::lowering(
        "spirv-compare",
        &[op::ICMP, op::FCMP],
        compare,
        "Each predicate is an instruction of its own. Pointers are compared by their addresses.",
    ),
    Rule::lowering(
        "spirv-select-before-1-4",
        &[op::SELECT],
        select_before_1_4,
        "Before SPIR-V 1.4, a select of vectors needs a condition for each lane.",
    ),
    Rule::lowering(
        "spirv-scalar-dot",
        &[op::FDOT],
        |edit, _, inst| (!edit.ty(edit.source(inst, 0)).is_vector()).then(|| edit.set_opcode(inst, OpFMul)),
        "The dot product of two scalars is their product.",
    ),
];

fn logical(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let opcode = match edit.opcode(inst) {
        op::AND => OpLogicalAnd,
        op::OR => OpLogicalOr,
        _ => OpLogicalNotEqual,
    };
    is_truth(edit.result_type(inst)).then(|| edit.set_opcode(inst, opcode))
}

fn truth_to_number(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (truth, ty) = (edit.source(inst, 0), edit.result_type(inst));
    let if_true = Operand::int(ty, if edit.opcode(inst) == op::SEXT { -1 } else { 1 });
    is_truth(edit.ty(truth)).then(|| edit.rewrite(inst, OpSelect, &[truth, if_true, Operand::zero(ty)]))
}

fn number_to_truth(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    is_truth(edit.result_type(inst)).then(|| {
        let lowest = edit.binary_int(OpBitwiseAnd, edit.source(inst, 0), 1);
        edit.rewrite(inst, OpINotEqual, &[lowest, Operand::zero(edit.ty(lowest))]);
    })
}

fn convert_width(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let opcode = if edit.result_type(inst).kind() == TypeKind::Int { OpUConvert } else { OpFConvert };
    edit.rewrite(inst, opcode, &[edit.source(inst, 0)]);
    Some(())
}

/// Each use of `OpUndef` may see another value, so a frozen one becomes zero.
fn same_value(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (value, ty) = (edit.source(inst, 0), edit.result_type(inst));
    let is_frozen = value.is_undefined() && edit.opcode(inst) == op::FREEZE;
    (edit.ty(value) == ty).then(|| edit.replace(inst, if is_frozen { Operand::zero(ty) } else { value }))
}

fn constant_compare(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let holds = [Predicate::F_FALSE, Predicate::F_TRUE].iter().position(|&each| edit.source(inst, 0) == each.into())?;
    edit.replace(inst, Operand::Const(edit.result_type(inst), holds as u64));
    Some(())
}

fn ordered_in_shader(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let [predicate, left, right] = edit.unpack(inst).filter(|_| target(cx).is_vulkan)?;
    let (test, join) = match predicate.predicate()? {
        Predicate::F_ORD => (OpFOrdEqual, OpLogicalAnd),
        Predicate::F_UNO => (OpFUnordNotEqual, OpLogicalOr),
        _ => return None,
    };
    let tests = [left, right].map(|operand| edit.build(test, edit.result_type(inst), &[operand, operand]));
    edit.rewrite(inst, join, &tests);
    Some(())
}

fn compare(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let [predicate, left, right] = edit.unpack(inst)?;
    let predicate = predicate.predicate()?;
    let opcode = COMPARISONS.iter().find(|row| row.0 == predicate)?.1;
    let size_type = target(cx).size_type();
    let operands = [left, right].map(|operand| match operand {
        _ if !edit.ty(operand).is_pointer() => operand,
        Operand::Const(_, address) => Operand::Const(size_type, address),
        _ => edit.build(OpConvertPtrToU, size_type, &[operand]),
    });
    edit.rewrite(inst, opcode, &operands);
    Some(())
}

fn select_before_1_4(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let [condition, if_true, if_false] = edit.unpack(inst).filter(|_| target(cx).minor_version < 4)?;
    let ty: Type = edit.result_type(inst);
    if ty.is_aggregate() {
        return refuse(edit, inst, "a select of aggregates needs SPIR-V 1.4", "leave the version out of the triple");
    }
    let condition = Some(splat(edit, condition, ty)).filter(|&spread| spread != condition)?;
    edit.rewrite(inst, OpSelect, &[condition, if_true, if_false]);
    Some(())
}
