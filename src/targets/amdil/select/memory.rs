//! Addresses, accesses, atomics and fences.

use super::super::Amdil;
use super::super::instructions::{self as il, UPDATES, word::*};
use super::super::memory::{Home, LOCAL, REGION};
use super::word;
use crate::ir::{AddressSpace, Attributes, Editor, Inst, Opcode, Operand, Operands, Type, op};
use crate::pipeline::{Context, Rule};

pub const RULES: &[Rule] = &[
    Rule::lowering("frame-address", &[op::FRAME_INDEX], frame_address, "Without a stack, a local's address is fixed."),
    Rule::lowering(
        "access",
        &[op::LOAD, op::STORE],
        access,
        "One instruction stands for the access until memory expansion knows its lanes.",
    ),
    Rule::lowering("atomic", &[op::ATOMICRMW, op::CMPXCHG], atomic, "Each memory has atomic instructions of its own."),
    Rule::lowering("fence", &[op::FENCE], fence, "One fence serves for every ordering."),
    Rule::lowering("barrier", &[op::BARRIER], barrier, "A barrier is a fence that waits for the work-group."),
    Rule::lowering(
        "cast-by-base",
        &[op::ADDRSPACE_CAST],
        cast,
        "A generic pointer is a global address, so a cast adds or removes the base of an emulated memory.",
    ),
    Rule::lowering(
        "fixed-stack",
        &[op::STACKSAVE, op::STACKRESTORE],
        fixed_stack,
        "Private memory never grows, so there is nothing to save or restore.",
    ),
];

fn frame_address(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    edit.set_opcode(inst, il::MOVE);
    Some(())
}

/// A fixed address as an operand, or else the value that holds it.
fn address(edit: &Editor, pointer: Operand) -> Operand {
    let (mut base, mut offset) = (pointer, 0i32);
    for _ in 0..4 {
        let constant = |[inner, more]: [Operand; 2]| Some((inner, offset.checked_add(more.as_signed()? as i32)?));
        let Some(sum) = edit.defined_by(base, op::ADD).and_then(constant) else { break };
        (base, offset) = sum;
    }
    match edit.defined_by(base, op::FRAME_INDEX) {
        Some([Operand::Slot(slot, start)]) => Operand::Slot(slot, start.wrapping_add(offset)),
        _ => pointer,
    }
}

/// The instructions order nothing by themselves.
fn order(edit: &mut Editor, inst: Inst) {
    let ordering = edit.attributes(inst).ordering;
    if ordering.releases() {
        edit.before(inst).emit(il::FENCE, &[], &[]);
    }
    if ordering.acquires() {
        edit.after(inst).emit(il::FENCE, &[], &[]);
    }
}

fn access(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let mut sources = Operands::from_slice(edit.sources(inst));
    let pointer = sources.last_mut()?;
    *pointer = address(edit, *pointer);
    edit.rewrite(inst, if edit.opcode(inst) == op::LOAD { il::LOAD } else { il::STORE }, &sources);
    order(edit, inst);
    Some(())
}

fn atomic(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let first = match edit.attributes(inst).space {
        LOCAL => il::ATOM_L_ADD,
        REGION => il::ATOM_R_ADD,
        _ => il::ATOM_G_ADD,
    };
    let (sources, defs) = (edit.unpack::<3>(inst)?, Operands::from_slice(edit.defs(inst)));
    if let Operand::Rmw(operation) = sources[0] {
        let index = UPDATES.iter().position(|&update| update == operation)?;
        edit.rewrite(inst, Opcode(first.0 + index as u16), &sources[1..]);
    } else {
        edit.rewrite_whole(inst, Opcode(first.0 + UPDATES.len() as u16), &defs[..1], &sources);
        edit.after(inst).emit(il::IEQ, &defs[1..], &[defs[0], sources[1]]);
    }
    order(edit, inst);
    Some(())
}

fn fence(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    edit.set_opcode(inst, il::FENCE);
    edit.set_attributes(inst, Attributes::default());
    Some(())
}

/// Emulated local memory is global memory to the fence.
fn barrier(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let memories = match edit.source(inst, 0).as_unsigned() {
        _ if cx.subtarget::<Amdil>().home(cx.header, LOCAL) != Home::Lds => MEMORY,
        Some(0 | 1) => LDS,
        Some(2) => MEMORY,
        _ => MEMORY_LDS,
    };
    edit.rewrite(inst, il::BARRIER, &[memories.into()]);
    Some(())
}

/// Null stays null.
fn cast(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let [pointer, from, to] = edit.unpack(inst)?;
    let home = |space: Operand| Some(cx.subtarget::<Amdil>().home(cx.header, space.imm()? as AddressSpace));
    let (Home::Uav(from), Home::Uav(to)) = (home(from)?, home(to)?) else {
        let problem = edit.error(inst, "AMD IL cannot cast a pointer to or from this memory");
        return edit.refuse(problem.with_help("region memory has no generic pointers: keep its address space"));
    };
    let mut moved = pointer;
    for (base, opcode) in [(from, il::ADD_i32), (to, il::SUB_i32)] {
        moved = base.map_or(moved, |base| edit.build(opcode, edit.ty(pointer), &[moved, base.into()]));
    }
    match from.or(to) {
        Some(_) => edit.rewrite(inst, il::CMOVLOG, &[pointer, moved, word(0)]),
        None => edit.rewrite(inst, op::COPY, &[pointer]),
    }
    Some(())
}

fn fixed_stack(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    match edit.result(inst) {
        Some(_) => edit.rewrite(inst, il::MOVE, &[Operand::zero(Type::I32)]),
        None => edit.remove(inst),
    }
    Some(())
}
