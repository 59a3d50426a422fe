//! The callee's side of a variadic call.
//!
//! With musl, the function saves the argument registers that its named parameters left over. A `va_list` is three
//! pointers: the next saved register, the end of those, and the next argument on the stack. Elsewhere it is only the
//! last of these.

use super::super::Hexagon;
use super::super::abi::{ARGUMENT_WORDS, Assignment};
use super::super::instructions::*;
use super::super::registers;
use super::build::*;
use super::calls::{emit_load, emit_store, fixed_slot};
use crate::ir::{Align, Editor, Inst, Operand, Operands, Predicate, Slot, SlotData, SlotKind, Type, op};
use crate::pipeline::{Context, Rule};

pub const RULES: &[Rule] = &[
    Rule::lowering(
        "va-start",
        &[op::VASTART],
        start,
        "The list points at the saved argument registers and at the arguments on the stack.",
    ),
    Rule::lowering(
        "va-copy",
        &[op::VACOPY, op::VAEND],
        copy_or_end,
        "A list is only pointers: copying it copies them, and ending it takes no code.",
    ),
    Rule::lowering(
        "va-arg",
        &[op::VAARG],
        next_argument,
        "The argument comes from the saved registers while they last, and then from the stack.",
    ),
];

const SAVE_SLOT: &str = "saved-arguments-slot";
const SAVE_BYTES: u64 = 4 * ARGUMENT_WORDS as u64;

fn is_musl(cx: &Context) -> bool {
    cx.subtarget::<Hexagon>().is_musl()
}

/// Whichever `va_start` is selected first makes it.
fn save_slot(edit: &mut Editor) -> Slot {
    edit.fact(SAVE_SLOT)
        .map(|number| Slot::from_u32(number as u32))
        .filter(|&slot| edit.slots().is_valid(slot))
        .unwrap_or_else(|| {
            let slot = edit.new_slot(SlotData::new(SlotKind::Local, SAVE_BYTES, Align::natural(8)));
            edit.set_fact(SAVE_SLOT, slot.as_u32().into());
            slot
        })
}

/// Saves the unnamed argument registers, if a `va_start` has asked for them.
pub fn save_registers(edit: &mut Editor, assignment: &Assignment) {
    if edit.fact(SAVE_SLOT).is_none() {
        return;
    }
    let slot = Operand::Slot(save_slot(edit), 0);
    let mut number = assignment.next_word;
    while number < ARGUMENT_WORDS {
        let register = if number % 2 == 1 { registers::word(number) } else { registers::pair(number / 2) };
        let value = edit.build(op::COPY, edit.ty(register), &[register.into()]);
        let bytes = edit.ty(register).bits() / 8;
        emit_store(edit, bytes.into(), slot, (4 * number).into(), value);
        number += bytes / 4;
    }
}

fn start(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let assignment = Assignment::of(cx, &cx.header.prototype(edit).signature);
    let mut pointers = Vec::new();
    if is_musl(cx) {
        let saved = Operand::Slot(save_slot(edit), 0);
        pointers.extend([[saved, imm(4 * assignment.next_word)], [saved, imm(SAVE_BYTES as i64)]]);
    }
    pointers.push([fixed_slot(edit, assignment.stack_size.next_multiple_of(4), 0), imm(0)]);
    for (index, pointer) in pointers.iter().enumerate() {
        let address = build(edit, PS_fi, pointer);
        emit_store(edit, 4, edit.source(inst, 0), 4 * index as u64, address);
    }
    edit.remove(inst);
    Some(())
}

fn copy_or_end(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    if let Some([to, from]) = edit.unpack(inst) {
        for offset in (0..if is_musl(cx) { 12 } else { 4 }).step_by(4) {
            let pointer = emit_load(edit, 4, from, offset);
            emit_store(edit, 4, to, offset, pointer);
        }
    }
    edit.remove(inst);
    Some(())
}

/// Loads one of the list's pointers, and gives where an argument there would start and end.
fn span(edit: &mut Editor, list: Operand, offset: u64, bytes: i64) -> [Operand; 3] {
    let pointer = emit_load(edit, 4, list, offset);
    let padded = edit.binary_int(op::ADD, pointer, bytes - 1);
    let start = edit.binary_int(op::AND, padded, -bytes);
    [pointer, start, edit.binary_int(op::ADD, start, bytes)]
}

fn next_argument(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let ([list], bytes) = (edit.unpack(inst)?, if gives_pair(edit, inst) { 8 } else { 4 });
    let results = Operands::from_slice(edit.defs(inst));
    let [result] = results[..] else { return None };
    let stack_offset = if is_musl(cx) { 8 } else { 0 };
    let [on_stack, mut address, mut stack_end] = span(edit, list, stack_offset, bytes);
    if is_musl(cx) {
        let [_, start, end] = span(edit, list, 0, bytes);
        let limit = emit_load(edit, 4, list, 4);
        let spilled_over = edit.compare(Predicate::UGT, end, limit);
        let next = edit.select(spilled_over, limit, end);
        emit_store(edit, 4, list, 0, next);
        (address, stack_end) =
            (edit.select(spilled_over, address, start), edit.select(spilled_over, stack_end, on_stack));
    }
    emit_store(edit, 4, list, stack_offset, stack_end);
    let value = emit_load(edit, bytes as u64, address, 0);
    if edit.ty(result) == Type::I1 {
        select(edit, inst, S2_tstbit_i, &[value, imm(0)])
    } else {
        forward(edit, inst, value)
    }
}
