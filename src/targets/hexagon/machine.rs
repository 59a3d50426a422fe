//! What the shared machine passes need to know of Hexagon.

use super::constants::{class_of, materialize};
use super::instructions::*;
use super::properties::{self, Mode};
use super::registers::{self, CALLEE_SAVED, R28, pair, predicate, word};
use super::{Hexagon, select};
use crate::ir::{Align, Attributes, Editor, Function, Inst, Operand, Part, Register, Traits, Type};
use crate::pipeline::target::{Branch, Lanes, Machine, MachineCosts, RegisterClass, RegisterFile, Units};

const PRESERVED: Units = (1 << CALLEE_SAVED.end) - (1 << CALLEE_SAVED.start);
pub const PREDICATES: Units = 0xF * registers::units(predicate(0));
/// What a call may change: the other words up to r28, and the predicates.
pub const CALLER_SAVED: Units = (registers::units(R28) * 2 - 1) & !PRESERVED | PREDICATES;

/// The registers that need no saving come first.
const WORDS: [Register; 29] = {
    let mut words = [R28; 29];
    let mut number = 0;
    while number < CALLEE_SAVED.end {
        words[(number + (number >= CALLEE_SAVED.start) as u32) as usize] = word(number);
        number += 1;
    }
    words
};

const PAIRS: [Register; 14] = {
    let mut pairs = [pair(0); 14];
    let mut number = 0;
    while number < pairs.len() {
        pairs[number] = pair(number as u32);
        number += 1;
    }
    pairs
};

pub static REGISTER_FILE: RegisterFile = RegisterFile {
    classes: &[
        RegisterClass { name: "registers", registers: &WORDS, spills_to: None },
        RegisterClass { name: "register pairs", registers: &PAIRS, spills_to: None },
        RegisterClass {
            name: "predicate registers",
            registers: &[predicate(0), predicate(1), predicate(2), predicate(3)],
            spills_to: Some(Type::I32),
        },
    ],
    class_of: |ty| match class_of(ty) {
        Type::I32 => 0,
        Type::I64 => 1,
        _ => 2,
    },
    subregister: registers::half,
    callee_saved: PRESERVED,
    reserved: !(PRESERVED | CALLER_SAVED),
    store: |edit, register, slot| {
        let opcode = if edit.ty(register).bits() == 64 { S2_storerd_io } else { S2_storeri_io };
        edit.emit_with(opcode, &[], &[slot, Operand::Imm(0), register], spill_access(edit, register));
    },
    load: |edit, register, slot| {
        let opcode = if edit.ty(register).bits() == 64 { L2_loadrd_io } else { L2_loadri_io };
        edit.emit_with(opcode, &[register], &[slot, Operand::Imm(0)], spill_access(edit, register));
    },
};

fn spill_access(function: &Function, register: Operand) -> Attributes {
    let ty = class_of(function.ty(register));
    Attributes::access(ty, 0, Align::natural(u64::from(ty.bits() / 8)))
}

impl Machine for Hexagon {
    fn machine_costs(&self) -> MachineCosts {
        MachineCosts { speculation_limit: 8, duplication_limit: 2, pressure_limit: 24, issue_width: 4 }
    }

    fn latency(&self, function: &Function, inst: Inst) -> u32 {
        properties::latency(function.opcode(inst))
    }

    fn slots(&self, function: &Function, inst: Inst) -> u8 {
        if function.opcode(inst).is_target() { properties::slots(function.opcode(inst)) } else { u8::MAX }
    }

    fn lane_count(&self, ty: Type) -> u32 {
        if ty.bits() == 64 { 2 } else { 1 }
    }

    fn part_lanes(&self, _: Type, part: Part) -> Lanes {
        1 << part.0
    }

    fn parts_are_registers(&self) -> bool {
        true
    }

    fn same_class(&self, first: Type, second: Type) -> bool {
        class_of(first) == class_of(second)
    }

    fn copy(&self, edit: &mut Editor, to: Operand, from: Operand) {
        match (class_of(edit.ty(to)), class_of(edit.ty(from))) {
            (Type::I32, Type::I1) => _ = edit.emit(C2_tfrpr, &[to], &[from]),
            (Type::I1, Type::I32) => _ = edit.emit(C2_tfrrp, &[to], &[from]),
            _ => materialize(edit, to, from),
        }
    }

    fn register_file(&self) -> Option<&'static RegisterFile> {
        Some(&REGISTER_FILE)
    }

    fn units(&self, register: Register) -> Units {
        registers::units(register)
    }

    fn clobbers(&self, function: &Function, inst: Inst) -> Units {
        if function.info(inst).traits.contains(Traits::CALL) { CALLER_SAVED } else { 0 }
    }

    fn branch(&self, function: &Function, terminator: Inst) -> Option<Branch> {
        match (function.opcode(terminator), function.sources(terminator)) {
            (J2_jumpt, &[condition, Operand::Block(if_true), Operand::Block(if_false), ..])
            | (J2_jumpf, &[condition, Operand::Block(if_false), Operand::Block(if_true), ..]) => {
                Some(Branch { condition, if_true, if_false })
            }
            _ => None,
        }
    }

    fn invert_branch(&self, edit: &mut Editor, terminator: Inst) -> bool {
        let (opcode @ (J2_jumpt | J2_jumpf), &[condition, taken, other]) =
            (edit.opcode(terminator), edit.sources(terminator))
        else {
            return false;
        };
        edit.rewrite(terminator, if opcode == J2_jumpt { J2_jumpf } else { J2_jumpt }, &[condition, other, taken]);
        true
    }

    fn select_cost(&self, ty: Type) -> Option<u32> {
        Some(if ty == Type::I1 { 2 } else { 1 })
    }

    fn select(&self, edit: &mut Editor, to: Operand, condition: Operand, if_true: Operand, if_false: Operand) {
        let (opcode, sources) = select::choice(edit, class_of(edit.ty(to)), [condition, if_true, if_false]);
        edit.emit(opcode, &[to], &sources);
    }

    fn address(&self, function: &Function, inst: Inst) -> Option<(Operand, i64)> {
        let mode = properties::access(function.opcode(inst))?.mode;
        match (mode, function.sources(inst)) {
            (Mode::Offset | Mode::ShortOffset, &[base, Operand::Imm(offset), ..]) => Some((base, offset)),
            (Mode::PostIncrement, &[base, ..]) => Some((base, 0)),
            (Mode::Absolute, &[address @ Operand::Global(..), ..]) => Some((address, 0)),
            _ => None,
        }
    }
}
