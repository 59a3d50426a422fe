//! Atomic accesses, fences and barriers. Each takes a scope and a mask of memory semantics as constant operands.

use spirv::MemorySemantics as Semantics;

use super::memory::{check_writable, extend_loaded};
use super::{refuse, resize, target};
use crate::ir::{Attributes, Editor, Inst, Operand, Ordering, Scope, Type, op};
use crate::pipeline::{Context, Rule};
use crate::targets::spirv::Spirv;
use crate::targets::spirv::instructions::*;
use crate::targets::spirv::types::SHARED;

pub const RULES: &[Rule] = &[
    Rule::lowering(
        "spirv-atomic",
        &[op::LOAD, op::ZEXTLOAD, op::SEXTLOAD, op::STORE, op::ATOMICRMW, op::CMPXCHG],
        atomic,
        "An atomic access names its scope and its ordering as operands. It moves a pointer as an integer.",
    ),
    Rule::lowering("spirv-fence", &[op::FENCE], fence, "A fence orders both shared and global memory."),
    Rule::lowering(
        "spirv-barrier",
        &[op::BARRIER],
        barrier,
        "A control barrier waits for the work-group, and orders the kinds of memory that its mask names.",
    ),
];

fn scope(target: &Spirv, scope: Scope) -> Operand {
    let scope = match scope {
        Scope::Thread if !target.is_vulkan => spirv::Scope::Invocation,
        Scope::Subgroup if !target.is_vulkan => spirv::Scope::Subgroup,
        Scope::Thread | Scope::Subgroup | Scope::Workgroup => spirv::Scope::Workgroup,
        Scope::System if !target.is_vulkan => spirv::Scope::CrossDevice,
        Scope::Cluster | Scope::Device | Scope::System => spirv::Scope::Device,
    };
    Operand::Const(Type::I32, scope as u64)
}

/// `memories` has bit 0 for shared memory and bit 1 for global memory. Vulkan has nothing stronger than acquire-release.
fn semantics(target: &Spirv, ordering: Ordering, memories: u64) -> Operand {
    let mut mask = match (ordering.acquires(), ordering.releases()) {
        _ if ordering == Ordering::SeqCst && !target.is_vulkan => Semantics::SEQUENTIALLY_CONSISTENT,
        (true, true) => Semantics::ACQUIRE_RELEASE,
        (true, false) => Semantics::ACQUIRE,
        (false, true) => Semantics::RELEASE,
        (false, false) => return Operand::zero(Type::I32),
    };
    let global = if target.is_vulkan { Semantics::UNIFORM_MEMORY } else { Semantics::CROSS_WORKGROUP_MEMORY };
    mask.set(Semantics::WORKGROUP_MEMORY, memories & 1 != 0);
    mask.set(global, memories & 2 != 0);
    Operand::Const(Type::I32, mask.bits().into())
}

const ALL_MEMORY: u64 = 3;

fn atomic(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let (target, opcode, mut access) = (target(cx), edit.opcode(inst), edit.attributes(inst));
    let pointer = edit.source(inst, usize::from(matches!(opcode, op::STORE | op::ATOMICRMW)));
    check_writable(edit, cx, inst, pointer)?;
    if access.ty.is_vector() || access.ty.is_aggregate() {
        return refuse(
            edit,
            inst,
            "SPIR-V's atomic instructions take only scalars",
            "access an integer of the same size",
        );
    }
    if target.is_vulkan && (access.space != SHARED || !matches!(access.ty.bits(), 32 | 64)) {
        let message = "without resources, Vulkan has atomics only on 32 or 64 bits of shared memory";
        return refuse(edit, inst, message, "use a plain access for memory that is private to the work-item");
    }
    if access.ty.is_pointer() {
        access.ty = target.size_type();
    }
    let ordering = match (opcode, access.ordering) {
        (op::STORE, Ordering::SeqCst) if target.is_vulkan => Ordering::Release,
        (op::LOAD, Ordering::SeqCst) if target.is_vulkan => Ordering::Acquire,
        (_, ordering) => ordering,
    };
    let head = [pointer, scope(target, access.scope), semantics(target, ordering, ALL_MEMORY)];
    let number = |edit: &mut Editor, source| to_number(edit, edit.source(inst, source), access.ty);
    let old = match (opcode, edit.source(inst, 0)) {
        (op::STORE, _) => {
            let value = number(edit, 0);
            edit.rewrite(inst, OpAtomicStore, &[head[0], head[1], head[2], value]);
            edit.set_attributes(inst, access);
            return Some(());
        }
        (op::ATOMICRMW, Operand::Rmw(update)) => {
            let (opcode, value) = (ATOMIC_UPDATES.iter().find(|row| row.0 == update)?.1, number(edit, 2));
            edit.build_with(opcode, access.ty, &[head[0], head[1], head[2], value], access)
        }
        (op::CMPXCHG, _) => {
            let values = [number(edit, 2), number(edit, 1)];
            return compare_exchange(edit, target, inst, head, values, access);
        }
        _ => edit.build_with(OpAtomicLoad, access.ty, &head, access),
    };
    let old = from_number(edit, old, edit.result_type(inst));
    extend_loaded(edit, inst, old);
    Some(())
}

/// SPIR-V gives only the old value, so whether it was the expected one takes a comparison.
fn compare_exchange(
    edit: &mut Editor,
    target: &Spirv,
    inst: Inst,
    [pointer, scope, on_success]: [Operand; 3],
    [new, expected]: [Operand; 2],
    access: Attributes,
) -> Option<()> {
    let &[Operand::Value(result), Operand::Value(succeeded)] = edit.defs(inst) else { return None };
    let failure = match access.ordering {
        Ordering::SeqCst if !target.is_vulkan => Ordering::SeqCst,
        ordering if ordering.acquires() => Ordering::Acquire,
        _ => Ordering::Monotonic,
    };
    let sources = [pointer, scope, on_success, semantics(target, failure, ALL_MEMORY), new, expected];
    let old = edit.build_with(OpAtomicCompareExchange, access.ty, &sources, access);
    if edit.use_count(succeeded) > 0 {
        edit.emit(OpIEqual, &[succeeded.into()], &[old, expected]);
    }
    let old = from_number(edit, old, edit.ty(result));
    let old = resize(edit, old, edit.ty(result));
    edit.replace_uses(result, old);
    edit.remove(inst);
    Some(())
}

fn to_number(edit: &mut Editor, value: Operand, ty: Type) -> Operand {
    match value {
        _ if !edit.ty(value).is_pointer() => resize(edit, value, ty),
        Operand::Const(_, address) => Operand::Const(ty, address),
        _ => edit.build(OpConvertPtrToU, ty, &[value]),
    }
}

fn from_number(edit: &mut Editor, number: Operand, ty: Type) -> Operand {
    if ty.is_pointer() { edit.build(OpConvertUToPtr, ty, &[number]) } else { number }
}

fn fence(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let (target, attributes) = (target(cx), edit.attributes(inst));
    let sources = [scope(target, attributes.scope), semantics(target, attributes.ordering, ALL_MEMORY)];
    edit.rewrite(inst, OpMemoryBarrier, &sources);
    Some(())
}

fn barrier(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let (target, memories) = (target(cx), edit.source(inst, 0).as_unsigned().unwrap_or(ALL_MEMORY));
    let group = scope(target, Scope::Workgroup);
    let ordering = if memories == 0 { Ordering::Monotonic } else { Ordering::SeqCst };
    edit.rewrite(inst, OpControlBarrier, &[group, group, semantics(target, ordering, memories)]);
    Some(())
}
