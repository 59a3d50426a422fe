//! Addresses in the frame, and arrays of variable length.

use super::super::abi::{STACK_ALIGN, facts};
use super::super::constants::materialize;
use super::super::instructions::*;
use super::super::properties::{Mode, access};
use super::super::registers::SP;
use super::build::*;
use crate::ir::{Align, Editor, Inst, Operand, Slot, SlotData, Type, op};
use crate::pipeline::{Context, Rule};

pub const RULES: &[Rule] = &[
    Rule::optimizing("fold-frame-address", &[PS_fi], fold_frame_address, "An access can name the frame object itself."),
    Rule::lowering(
        "frame-address",
        &[op::FRAME_INDEX],
        frame_address,
        "The address is an offset from the stack pointer, which `prologepilog` fills in.",
    ),
    Rule::lowering(
        "dynamic-stack",
        &[op::DYN_STACKALLOC],
        allocate,
        "The stack grows by the size, and the room for outgoing arguments moves down below the new object.",
    ),
    Rule::lowering("stack-pointer", &[op::STACKSAVE, op::STACKRESTORE], save_or_restore, "The stack pointer is r29."),
];

/// The addresses of stack arguments appear only after their users have been selected.
fn fold_frame_address(edit: &mut Editor, _: &Context, address: Inst) -> Option<()> {
    let (pointer, [slot, Operand::Imm(offset)]) = (edit.result(address)?, edit.unpack(address)?) else { return None };
    let takes_slot = |&(user, index): &(Inst, usize)| {
        index == 0 && access(edit.opcode(user)).is_some_and(|access| access.mode == Mode::Offset)
    };
    let users = edit.uses(pointer).filter(takes_slot).filter_map(|(user, _)| Some((user, edit.source(user, 1).imm()?)));
    let users: Vec<(Inst, i64)> = users.collect();
    for &(user, further) in &users {
        edit.set_source(user, 0, slot);
        edit.set_source(user, 1, imm(offset + further));
    }
    edit.remove_unused(&[pointer.into()], None);
    (!users.is_empty()).then_some(())
}

fn frame_address(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    select(edit, inst, PS_fi, &[edit.source(inst, 0), imm(0)])
}

/// Pads an object that needs more alignment than the stack has, and rounds its address up inside the padding. So no
/// frame is ever realigned, and none needs a base pointer.
pub fn aligned_address(edit: &mut Editor, slot: Slot, align: Align) -> Operand {
    let (data, padding) = (edit.slots()[slot], align.bytes() - STACK_ALIGN);
    if data.align.bytes() > STACK_ALIGN {
        edit.set_slot(slot, SlotData { size: data.size + padding, align: Align::natural(STACK_ALIGN), ..data });
    }
    let inside = build(edit, PS_fi, &[Operand::Slot(slot, 0), imm(padding as i64)]);
    build(edit, A2_andir, &[inside, word(-(align.bytes() as i64))])
}

fn allocate(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (outgoing, align) = (edit.fact(facts::OUTGOING).unwrap_or(0), edit.attributes(inst).align);
    let bottom = edit.build(op::COPY, Type::I32, &[SP.into()]);
    let top = if outgoing == 0 { bottom } else { build(edit, A2_addi, &[bottom, imm(outgoing)]) };
    let unaligned = build(edit, A2_sub, &[top, edit.source(inst, 0)]);
    let object = build(edit, A2_andir, &[unaligned, word(-(align.bytes().max(STACK_ALIGN) as i64))]);
    edit.emit(A2_addi, &[SP.into()], &[object, imm(-outgoing)]);
    edit.set_fact(facts::FRAME_POINTER, 1);
    edit.set_attributes(inst, Default::default());
    forward(edit, inst, object)
}

fn save_or_restore(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let Some([saved]) = edit.unpack(inst) else { return forward(edit, inst, SP.into()) };
    materialize(edit, SP.into(), saved);
    edit.set_fact(facts::FRAME_POINTER, 1);
    edit.remove(inst);
    Some(())
}
