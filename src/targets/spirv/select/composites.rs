//! Vectors and aggregates.

use crate::ir::{Constant, Editor, Inst, Operand, Operands, Type, op};
use crate::pipeline::{Context, Rule};
use crate::targets::spirv::instructions::*;

pub const RULES: &[Rule] = &[
    Rule::optimizing(
        "spirv-construct",
        &[op::INSERT_ELEMENT],
        construct,
        "A chain of insertions that fills every lane builds the vector in one instruction.",
    ),
    Rule::lowering(
        "spirv-constant-vector",
        &[op::BUILD_VECTOR],
        constant_vector,
        "A vector of constants is declared once for the module, not built in the function.",
    ),
    Rule::lowering(
        "spirv-fixed-lane",
        &[op::EXTRACT_ELEMENT, op::INSERT_ELEMENT],
        fixed_lane,
        "A constant lane number is a literal of the composite instructions.",
    ),
    Rule::lowering(
        "spirv-insert-member",
        &[op::INSERT_VALUE],
        insert_member,
        "`OpCompositeInsert` takes the new member first.",
    ),
    Rule::lowering(
        "spirv-swap-bytes",
        &[op::BSWAP],
        swap_bytes,
        "The bytes are put in reverse as the lanes of a vector.",
    ),
];

fn construct(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ty = edit.result_type(inst);
    let mut lanes = [None; 16];
    let lanes = lanes.get_mut(..ty.lanes() as usize)?;
    let mut link = edit.unpack(inst);
    for _ in 0..lanes.len() {
        let [vector, element, lane] = link?;
        lanes.get_mut(usize::try_from(lane.as_unsigned()?).ok()?)?.get_or_insert(element);
        link = edit.defined_by(vector, op::INSERT_ELEMENT).filter(|_| edit.has_one_use(vector));
    }
    let lanes: Operands = lanes.iter().copied().collect::<Option<_>>()?;
    edit.rewrite(inst, OpCompositeConstruct, &lanes);
    Some(())
}

fn constant_vector(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    edit.sources(inst).iter().all(|lane| lane.is_constant()).then(|| {
        let vector = edit.constant(edit.result_type(inst), Constant::Elements(edit.sources(inst).into()));
        edit.replace(inst, vector);
    })
}

fn fixed_lane(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (vector, lane) = (edit.source(inst, 0), edit.sources(inst).last()?.as_unsigned()?);
    let literal = Operand::Imm(lane as i64);
    match edit.opcode(inst) {
        _ if lane >= edit.ty(vector).lanes().into() => edit.replace(inst, Operand::Poison(edit.result_type(inst))),
        op::EXTRACT_ELEMENT => edit.rewrite(inst, OpCompositeExtract, &[vector, literal]),
        _ => edit.rewrite(inst, OpCompositeInsert, &[edit.source(inst, 1), vector, literal]),
    }
    Some(())
}

fn insert_member(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let mut sources = Operands::from_slice(edit.sources(inst));
    sources.swap(0, 1);
    edit.rewrite(inst, OpCompositeInsert, &sources);
    Some(())
}

fn swap_bytes(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ty = edit.result_type(inst);
    let bytes = edit.build(OpBitcast, Type::I8.vector(ty.bits() / 8), &[edit.source(inst, 0)]);
    let size = ty.element_bits() / 8;
    let picks = (0..ty.bits() / 8).map(|byte| Operand::Imm((byte ^ (size - 1)).into()));
    let sources: Operands = [bytes, bytes].into_iter().chain(picks).collect();
    let reversed = edit.build(OpVectorShuffle, edit.ty(bytes), &sources);
    edit.rewrite(inst, OpBitcast, &[reversed]);
    Some(())
}
