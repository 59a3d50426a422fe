//! Work-item queries, which read built-in variables.

use super::{refuse, resize, target};
use crate::builtins::{demangle, without_type_suffix};
use crate::ir::{Editor, Inst, Keyword, Opcode, Operand, Type, op};
use crate::pipeline::{Context, Rule};
use crate::targets::spirv::Spirv;
use crate::targets::spirv::environment::work_group_size;
use crate::targets::spirv::instructions::*;
use crate::targets::spirv::words::built_in::*;

/// The built-in vector behind each query.
pub static QUERIES: &[(Opcode, Keyword)] = &[
    (op::LOCAL_ID, LocalInvocationId),
    (op::LOCAL_SIZE, WorkgroupSize),
    (op::GROUP_ID, WorkgroupId),
    (op::GROUP_COUNT, NumWorkgroups),
    (op::GLOBAL_ID, GlobalInvocationId),
    (op::GLOBAL_SIZE, GlobalSize),
];

/// Queries without a shared operation, by their names in OpenCL C and after `llvm.spv.`, and whether Vulkan has them.
static NAMED_QUERIES: &[(&str, &str, Keyword, bool)] = &[
    ("get_global_offset", "global.offset", GlobalOffset, false),
    ("get_enqueued_local_size", "", EnqueuedWorkgroupSize, false),
    ("get_global_linear_id", "", GlobalLinearId, false),
    ("get_local_linear_id", "flattened.thread.id.in.group", LocalInvocationIndex, true),
    ("get_work_dim", "", WorkDim, false),
    ("get_sub_group_size", "subgroup.size", SubgroupSize, true),
    ("get_max_sub_group_size", "subgroup.max.size", SubgroupMaxSize, false),
    ("get_num_sub_groups", "num.subgroups", NumSubgroups, true),
    ("get_enqueued_num_sub_groups", "", NumEnqueuedSubgroups, false),
    ("get_sub_group_id", "subgroup.id", SubgroupId, true),
    ("get_sub_group_local_id", "subgroup.local.invocation.id", SubgroupLocalInvocationId, true),
];

pub const RULES: &[Rule] = &[
    Rule::lowering(
        "spirv-fixed-group-size",
        &[op::LOCAL_SIZE, op::GLOBAL_SIZE],
        fixed_group_size,
        "A shader's work-group has the size that its entry point states.",
    ),
    Rule::lowering(
        "spirv-work-item-query",
        &[op::LOCAL_ID, op::LOCAL_SIZE, op::GROUP_ID, op::GROUP_COUNT, op::GLOBAL_ID, op::GLOBAL_SIZE, op::CALL],
        query,
        "A work-item reads its place in the launch from a built-in variable.",
    ),
];

/// The built-in variable that the function with this name, in either spelling, reads.
pub fn named_query(target: &Spirv, name: &str) -> Option<Keyword> {
    let row = NAMED_QUERIES.iter().find(|row| row.0 == name || row.1 == name && !name.is_empty())?;
    (row.3 || !target.is_vulkan).then_some(row.2)
}

fn built_in_type(target: &Spirv, built_in: Keyword) -> Type {
    let size = if target.is_vulkan { Type::I32 } else { target.size_type() };
    match built_in {
        _ if built_in <= EnqueuedWorkgroupSize => size.vector(3),
        GlobalLinearId | LocalInvocationIndex => size,
        _ => Type::I32,
    }
}

fn query(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let (built_in, arguments) = match *edit.sources(inst) {
        [Operand::Global(_, callee, 0), _, ref arguments @ ..] if cx.header[callee].is_declaration() => {
            let symbol = &*cx.header[callee].name;
            let intrinsic = symbol.strip_prefix("llvm.spv.").map(without_type_suffix);
            let name = intrinsic.or_else(|| Some(demangle(symbol)?.name)).unwrap_or(symbol);
            (named_query(target(cx), name)?, arguments)
        }
        ref arguments => (QUERIES.iter().find(|row| row.0 == edit.opcode(inst))?.1, arguments),
    };
    let is_number = |ty: Type| ty.is_int() && ty != Type::I1;
    let fits = arguments.len() == usize::from(built_in_type(target(cx), built_in).is_vector())
        && arguments.iter().chain(edit.defs(inst)).all(|&operand| is_number(edit.ty(operand)));
    let dimension = arguments.first().copied();
    edit.result(inst).filter(|_| fits)?;
    let answer = read(edit, target(cx), built_in, dimension);
    let answer = resize(edit, answer, edit.result_type(inst));
    edit.substitute(inst, answer);
    Some(())
}

/// Beyond the third dimension, a size is 1 and a position 0.
fn read(edit: &mut Editor, target: &Spirv, built_in: Keyword, dimension: Option<Operand>) -> Operand {
    let ty = built_in_type(target, built_in);
    let is_size = matches!(built_in, WorkgroupSize | NumWorkgroups | GlobalSize | EnqueuedWorkgroupSize);
    let beyond = Operand::int(ty.element(), is_size.into());
    if dimension.and_then(Operand::as_unsigned).is_some_and(|dimension| dimension >= 3) {
        return beyond;
    }
    let whole = edit.build(OpLoadBuiltIn, ty, &[built_in.into()]);
    let Some(dimension) = dimension else { return whole };
    if let Some(lane) = dimension.as_signed() {
        return edit.build(OpCompositeExtract, ty.element(), &[whole, Operand::Imm(lane)]);
    }
    let exists = edit.build(OpULessThan, Type::I1, &[dimension, Operand::int(edit.ty(dimension), 3)]);
    let lane = edit.build(OpSelect, edit.ty(dimension), &[exists, dimension, Operand::zero(edit.ty(dimension))]);
    let answer = edit.build(OpVectorExtractDynamic, ty.element(), &[whole, lane]);
    edit.build(OpSelect, ty.element(), &[exists, answer, beyond])
}

fn fixed_group_size(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let (target, header) = (target(cx), cx.header);
    let dimension = Some(edit.source(inst, 0)).filter(|_| target.is_vulkan)?;
    let is_entry = target.is_entry_point(&header[edit.global]);
    let entries =
        header.globals().filter(|&(id, global)| target.is_entry_point(global) && (!is_entry || id == edit.global));
    let sizes: Vec<_> = entries.map(|(_, entry)| work_group_size(header, entry).unwrap_or([1; 3])).collect();
    let (Some(size), Some(axis)) =
        (sizes.first().filter(|&first| sizes.iter().all(|size| size == first)), dimension.as_unsigned())
    else {
        let help = "a shader knows it only from its entry point's `hlsl.numthreads`";
        return refuse(edit, inst, "the size of the work-group is not known here", help);
    };
    let ty = edit.result_type(inst);
    let mut answer = Operand::int(ty, size.get(axis as usize).map_or(1, |&extent| extent.into()));
    if edit.opcode(inst) == op::GLOBAL_SIZE {
        let groups = read(edit, target, NumWorkgroups, Some(dimension));
        let groups = resize(edit, groups, ty);
        answer = edit.binary(OpIMul, groups, answer);
    }
    edit.substitute(inst, answer);
    Some(())
}
