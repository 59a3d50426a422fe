//! Addresses, loads and stores. Pointee types are not looked at here: `spirv-pointer-casts` makes them agree.

use super::{refuse, resize, target};
use crate::ir::{Attributes, Editor, Flags, Inst, Operand, Operands, Type, op};
use crate::pipeline::{Context, Rule};
use crate::targets::spirv::instructions::*;
use crate::targets::spirv::types::GENERIC;

pub const RULES: &[Rule] = &[
    Rule::lowering(
        "spirv-access-chain",
        &[op::GEP],
        access_chain,
        "An access chain walks the same types. Without a first index to step over whole objects, it is a plain one.",
    ),
    Rule::lowering(
        "spirv-load",
        &[op::LOAD, op::ZEXTLOAD, op::SEXTLOAD],
        load,
        "A load reads exactly its pointee type.",
    ),
    Rule::lowering("spirv-store", &[op::STORE], store, "A store writes exactly its pointee type."),
    Rule::lowering("spirv-copy-memory", &[op::MEMCPY], copy_memory, "Kernels copy blocks of bytes in one instruction."),
    Rule::lowering(
        "spirv-storage-class-cast",
        &[op::ADDRSPACE_CAST],
        storage_class_cast,
        "A pointer changes its storage class only to or from `Generic`.",
    ),
    Rule::lowering(
        "spirv-no-stack",
        &[op::LIFETIME_START, op::LIFETIME_END, op::STACKSAVE, op::STACKRESTORE],
        no_stack,
        "A variable lives as long as its function; the driver that compiles the module decides which share memory.",
    ),
];

fn access_chain(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let mut sources = Operands::from_slice(edit.sources(inst));
    let steps = sources.get(1).is_some_and(|first| !first.is_zero());
    if !steps && sources.len() <= 2 {
        edit.replace(inst, sources[0]);
        return Some(());
    }
    if !steps {
        sources.remove(1);
    }
    let opcodes = [[OpAccessChain, OpInBoundsAccessChain], [OpPtrAccessChain, OpInBoundsPtrAccessChain]];
    edit.rewrite(inst, opcodes[usize::from(steps)][usize::from(edit.flags(inst).contains(Flags::INBOUNDS))], &sources);
    Some(())
}

/// Gives `inst`, a load that may be narrower than its result, the value that was read.
pub(super) fn extend_loaded(edit: &mut Editor, inst: Inst, loaded: Operand) {
    let ty = edit.result_type(inst);
    let value = match edit.opcode(inst) {
        op::SEXTLOAD if ty != edit.ty(loaded) => edit.build(OpSConvert, ty, &[loaded]),
        _ => resize(edit, loaded, ty),
    };
    edit.substitute(inst, value);
}

/// Nothing writes constant memory, so an atomic load from it is a plain one.
fn load(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let access = edit.attributes(inst);
    if access.is_atomic() && !target(cx).is_read_only(access.space) {
        return None;
    }
    if edit.result_type(inst) == access.ty {
        edit.set_opcode(inst, OpLoad);
    } else {
        let loaded = edit.build_with(OpLoad, access.ty, &[edit.source(inst, 0)], access);
        extend_loaded(edit, inst, loaded);
    }
    Some(())
}

/// Refuses an instruction that writes through a pointer into read-only memory.
pub(super) fn check_writable(edit: &mut Editor, cx: &Context, inst: Inst, pointer: Operand) -> Option<()> {
    match edit.ty(pointer).space().filter(|&space| target(cx).is_read_only(space)) {
        Some(space) => refuse(
            edit,
            inst,
            format!("this writes to address space {space}, which is read-only"),
            "use global memory, which is address space 1",
        ),
        None => Some(()),
    }
}

fn store(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let ([value, pointer], access) = (edit.unpack(inst)?, Some(edit.attributes(inst)).filter(|it| !it.is_atomic())?);
    check_writable(edit, cx, inst, pointer)?;
    let value = resize(edit, value, access.ty);
    edit.rewrite(inst, OpStore, &[pointer, value]);
    Some(())
}

/// SPIR-V forbids a constant size of zero, and takes a constant with its top bit set as negative.
fn copy_memory(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let [to, from, size] = edit.unpack(inst)?;
    check_writable(edit, cx, inst, to)?;
    if size.is_zero() || size.is_undefined() {
        edit.remove(inst);
    } else {
        let size = if size.is_constant() { resize(edit, size, target(cx).size_type()) } else { size };
        edit.rewrite(inst, OpCopyMemorySized, &[to, from, size]);
    }
    Some(())
}

fn storage_class_cast(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let (target, pointer, ty) = (target(cx), edit.source(inst, 0), edit.result_type(inst));
    let (from, to) = (edit.ty(pointer).space()?, ty.space()?);
    if target.storage_class(from) == target.storage_class(to) {
        edit.rewrite(inst, op::COPY, &[pointer]);
    } else if !target.converts_to_generic(from) || !target.converts_to_generic(to) {
        let message = format!("SPIR-V cannot cast a pointer from address space {from} to {to}");
        return refuse(edit, inst, message, "only private, shared and global pointers of a kernel can be generic");
    } else if to == GENERIC {
        edit.rewrite(inst, OpPtrCastToGeneric, &[pointer]);
    } else {
        let generic =
            if from == GENERIC { pointer } else { edit.build(OpPtrCastToGeneric, Type::pointer(GENERIC), &[pointer]) };
        edit.rewrite(inst, OpGenericCastToPtr, &[generic]);
    }
    edit.set_attributes(inst, Attributes::default());
    Some(())
}

fn no_stack(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    edit.replace(inst, Operand::Poison(edit.result_type(inst)));
    Some(())
}
