//! Atomic operations and fences. From sm_70 on, an instruction states its ordering; before, `membar` surrounds it.

use smallvec::SmallVec;

use super::memory::Address;
use super::{bit_type, build, input, number_type};
use crate::ir::{
    AddressSpace, Attributes, Editor, Inst, Keyword, Operand, Operands, Ordering, Predicate, RmwOp, Scope, op,
};
use crate::pipeline::{Context, Rule};
use crate::targets::nvptx::device::Version;
use crate::targets::nvptx::instructions::{self as ptx, word};
use crate::targets::nvptx::{Nvptx, spaces};

pub(super) const RULES: &[Rule] = &[
    Rule::lowering(
        "private-compare-exchange",
        &[op::CMPXCHG],
        private_exchange,
        "No other thread sees local memory, and `atom` cannot reach it, so a load and a store do.",
    ),
    Rule::lowering(
        "atomic",
        &[op::ATOMICRMW, op::CMPXCHG],
        atomic,
        "`atom` updates memory in one step, for the threads of a scope.",
    ),
    Rule::lowering("fence", &[op::FENCE], fence, "A fence orders accesses for the threads of its scope."),
];

type Modifiers = SmallVec<[Keyword; 8]>;

fn scope_word(target: &Nvptx, scope: Scope) -> Keyword {
    match scope {
        Scope::Thread | Scope::Subgroup | Scope::Workgroup => word::CTA,
        Scope::Cluster if target.has(Version::CLUSTERS) => word::CLUSTER,
        Scope::Cluster | Scope::Device => word::GPU,
        Scope::System => word::SYS,
    }
}

fn emit_fence(edit: &mut Editor, target: &Nvptx, Attributes { ordering, scope, .. }: Attributes) {
    let scope = scope_word(target, scope);
    if target.has(Version::MEMORY_ORDERING) {
        edit.emit(
            ptx::FENCE,
            &[],
            &[if ordering == Ordering::SeqCst { word::SC } else { word::ACQ_REL }.into(), scope.into()],
        );
    } else {
        edit.emit(ptx::MEMBAR, &[], &[if scope == word::GPU { word::GL } else { scope }.into()]);
    }
}

fn fence(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    emit_fence(edit, cx.subtarget(), edit.attributes(inst));
    edit.remove(inst);
    Some(())
}

/// Emits the fences around an atomic access, and gives the modifiers that state the rest of its ordering.
fn order(edit: &mut Editor, target: &Nvptx, inst: Inst, reads: bool, writes: bool) -> Option<Modifiers> {
    let access = edit.attributes(inst);
    let (acquires, releases) = (reads && access.ordering.acquires(), writes && access.ordering.releases());
    let states_ordering = target.has(Version::MEMORY_ORDERING);
    if access.ordering == Ordering::SeqCst || releases && !states_ordering {
        emit_fence(edit, target, access);
    }
    if acquires && !states_ordering {
        emit_fence(edit.after(inst), target, access);
        edit.before(inst);
    }
    let semantics =
        [[word::RELAXED, word::RELEASE], [word::ACQUIRE, word::ACQ_REL]][usize::from(acquires)][usize::from(releases)];
    states_ordering.then(|| SmallVec::from_slice(&[semantics, scope_word(target, access.scope)]))
}

/// The first modifiers of a load or store. Memory that one thread owns, or that never changes, needs none.
pub(super) fn order_access(edit: &mut Editor, cx: &Context, inst: Inst, space: AddressSpace) -> Modifiers {
    let (access, is_load) = (edit.attributes(inst), !edit.defs(inst).is_empty());
    if access.is_simple() || !matches!(space, spaces::GENERIC | spaces::GLOBAL | spaces::SHARED) {
        return SmallVec::new();
    }
    let stated = if access.is_atomic() { order(edit, cx.subtarget(), inst, is_load, !is_load) } else { None };
    stated.unwrap_or_else(|| SmallVec::from_slice(&[word::VOLATILE]))
}

fn atomic(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let (target, ty, access) = (cx.subtarget::<Nvptx>(), edit.result_type(inst), edit.attributes(inst));
    let mut values = Operands::from_slice(edit.sources(inst));
    let operation = if let Operand::Rmw(operation) = values[0] { Some(operation) } else { None };
    let pointer = values.drain(..=usize::from(operation.is_some())).next_back()?;
    let (signed, unsigned) = (number_type(ty, true), number_type(ty, false));
    let what = match operation {
        _ if access.ty != ty || ty.bits() < 32 => return None,
        None => [word::CAS, bit_type(ty)],
        Some(RmwOp::Xchg) => [word::EXCH, bit_type(ty)],
        Some(RmwOp::Add | RmwOp::Sub | RmwOp::FAdd) => [word::ADD, unsigned],
        Some(RmwOp::And) => [word::AND, bit_type(ty)],
        Some(RmwOp::Or) => [word::OR, bit_type(ty)],
        Some(RmwOp::Xor) => [word::XOR, bit_type(ty)],
        Some(RmwOp::Min) => [word::MIN, signed],
        Some(RmwOp::Max) => [word::MAX, signed],
        Some(RmwOp::UMin) => [word::MIN, unsigned],
        Some(RmwOp::UMax) => [word::MAX, unsigned],
        Some(RmwOp::UIncWrap) => [word::INC, unsigned],
        Some(RmwOp::UDecWrap) => [word::DEC, unsigned],
        Some(_) => return None,
    };
    let mut address = Address::of(edit, cx, inst, pointer)?;
    match address.space {
        spaces::GENERIC | spaces::GLOBAL | spaces::SHARED => {}
        _ if access.space == spaces::GENERIC => address = Address { base: pointer, offset: 0, space: access.space },
        _ => return edit.refuse(edit.error(inst, "an atomic update needs global or shared memory")),
    }
    if operation == Some(RmwOp::Sub) {
        values[0] = build(edit, ptx::NEG, ty, &values, &[signed]);
    }
    let has_scope = target.has(Version::ATOMIC_SCOPES);
    let mut modifiers = order(edit, target, inst, true, true)
        .unwrap_or_else(|| has_scope.then(|| scope_word(target, access.scope)).into_iter().collect());
    modifiers.extend(spaces::modifier(address.space).into_iter().chain(what));
    let mut operands = address.operands();
    operands.extend(values.into_iter().map(|value| input(edit, value)));
    operands.extend(modifiers.into_iter().map(Operand::Keyword));
    let results = Operands::from_slice(edit.defs(inst));
    edit.rewrite_whole(inst, if operation.is_some() { ptx::ATOM } else { ptx::ATOM_CAS }, &results[..1], &operands);
    if let [old, succeeded] = results[..] {
        edit.after(inst).emit(op::ICMP, &[succeeded], &[Predicate::EQ.into(), old, operands[2]]);
    }
    Some(())
}

fn private_exchange(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([pointer, expected, new], access) = (edit.unpack(inst)?, edit.attributes(inst));
    let &[old, succeeded] = edit.defs(inst) else { return None };
    (access.space == spaces::LOCAL).then_some(())?;
    let plain = Attributes::access(access.ty, access.space, access.align);
    edit.remove(inst);
    edit.emit_with(op::LOAD, &[old], &[pointer], plain);
    edit.emit(op::ICMP, &[succeeded], &[Predicate::EQ.into(), old, expected]);
    let stored = edit.select(succeeded, new, old);
    edit.emit_with(op::STORE, &[], &[stored, pointer], plain);
    Some(())
}
