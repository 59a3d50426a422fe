//! `prologepilog`: makes the stack frame, and turns each frame object into an offset from a register.
//!
//! ```text
//!                                          $r29, $r30 = S2_allocframe 16
//! $r16 = L2_loadri_io %stack.0, 0    =>    S2_storerd_io $r29, 8, $d8
//!                                          $r16 = L2_loadri_io $r29, 0
//! ```
//!
//! From the top down, a frame holds the return address and the caller's frame pointer, the callee-saved registers,
//! the locals, the spill slots, and the stack arguments of calls. A function that calls nothing saves neither address
//! and only moves the stack pointer, or not even that.

use super::super::abi::{STACK_ALIGN, facts};
use super::super::instructions::*;
use super::super::registers::{self, CALLEE_SAVED, FP, LR, SP};
use crate::diagnostic::Result;
use crate::ir::{
    Align, Attributes, Editor, Inst, Operand, Operands, Properties, Register, SlotKind, Traits, Type, explain,
};
use crate::limits::FRAME_SIZE;
use crate::passes::machine::frame::lay_out;
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "prologepilog",
    title: "Prologue and epilogue",
    explanation: "Only now is it known which registers the function overwrites and how many values were spilled. This \
        pass lays the frame out, reserves it on entry, saves the callee-saved registers that are used, undoes both \
        before each return, and replaces each frame object by an offset from the stack or frame pointer.",
    phase: Phase::Finish,
    rules: &[&[FRAME_OBJECTS, PROLOGUE, EPILOGUE]],
    function: Some(run),
    ..Pass::REQUIRED
};

const FRAME_OBJECTS: Rule =
    Rule::essential("frame-objects", "Each object becomes an offset from the stack or frame pointer.");
const PROLOGUE: Rule =
    Rule::essential("prologue", "The entry reserves the frame and saves what the function must preserve.");
const EPILOGUE: Rule = Rule::essential("epilogue", "Each exit restores the saved registers and frees the frame.");

/// The most that `allocframe` can reserve by itself.
const LARGEST_ALLOCFRAME: i64 = 16376;
/// The return address and the caller's frame pointer.
const RECORD_BYTES: i64 = 8;

struct Frame {
    /// Without the record.
    size: i64,
    has_record: bool,
    /// The stack pointer moves, so objects are found from the frame pointer.
    is_dynamic: bool,
    saved: Vec<Register>,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let objects = lay_out(edit, edit.fact(facts::OUTGOING).unwrap_or(0) as u64);
    FRAME_SIZE.check(objects.size, cx.header[edit.global].location)?;
    let (mut written, mut calls, mut exits, mut references) = (0, false, Vec::new(), Vec::new());
    for inst in edit.all_insts() {
        let traits = edit.info(inst).traits;
        written |= registers::units_of(edit.defs(inst));
        calls |= traits.contains(Traits::CALL);
        exits.extend(traits.contains(Traits::RETURN).then_some(inst));
        references.extend(matches!(edit.sources(inst), [Operand::Slot(..), ..]).then_some(inst));
    }
    let pairs = (CALLEE_SAVED.start / 2..CALLEE_SAVED.end / 2).map(registers::pair);
    let saved: Vec<Register> = pairs.filter(|&pair| registers::units(pair) & written != 0).collect();
    let is_dynamic = edit.fact(facts::FRAME_POINTER).is_some();
    let has_record = calls || is_dynamic || written & (registers::units(LR) | registers::units(FP)) != 0;
    let size = (objects.size.next_multiple_of(STACK_ALIGN) + 8 * saved.len() as u64) as i64;
    let frame = Frame { size, has_record, is_dynamic, saved };

    references.into_iter().for_each(|inst| frame.resolve(edit, inst));
    if edit.has_unexplained_edits() {
        let base =
            if is_dynamic { "the frame pointer r30, because the stack pointer moves" } else { "the stack pointer r29" };
        explain!(
            edit,
            FRAME_OBJECTS.id,
            "Locals, spills and outgoing arguments take {} bytes, found from {base}.",
            objects.size
        );
    }
    if has_record || size > 0 {
        edit.set_fact(facts::FRAME_SIZE, size);
        frame.enter(edit);
        exits.into_iter().for_each(|exit| frame.leave(edit, exit));
    }
    edit.add_properties(Properties::FRAME_LAID_OUT);
    Ok(())
}

impl Frame {
    /// The base and offset of the byte that lies this far above the stack pointer just after the prologue.
    fn address(&self, offset: i64) -> [Operand; 2] {
        if self.is_dynamic { [FP.into(), Operand::Imm(offset - self.size)] } else { [SP.into(), Operand::Imm(offset)] }
    }

    fn resolve(&self, edit: &mut Editor, inst: Inst) {
        let &[Operand::Slot(slot, inside), Operand::Imm(further), ..] = edit.sources(inst) else { return };
        let data = edit.slots()[slot];
        let above =
            if data.kind == SlotKind::Fixed { self.size + i64::from(self.has_record) * RECORD_BYTES } else { 0 };
        let offset = above.wrapping_add(data.offset.unwrap_or(0)).wrapping_add(inside.into()).wrapping_add(further);
        let [base, offset] = self.address((offset as i32).into());
        edit.set_source(inst, 0, base);
        edit.set_source(inst, 1, offset);
        if edit.opcode(inst) == PS_fi {
            edit.set_opcode(inst, A2_addi);
        }
    }

    /// Each saved pair with its address. The frame pointer is always near them, however large the frame.
    fn saves(&self) -> impl Iterator<Item = (Operand, [Operand; 2])> {
        self.saved.iter().zip(1..).map(|(&pair, count)| {
            let is_far = self.has_record && self.size > 1024;
            (
                pair.into(),
                if is_far { [FP.into(), Operand::Imm(-8 * count)] } else { self.address(self.size - 8 * count) },
            )
        })
    }

    fn enter(&self, edit: &mut Editor) {
        let (entry, mut rest) = (edit.entry(), self.size);
        let first = edit.first(entry);
        edit.read_from(first.map_or(crate::diagnostic::Location::UNKNOWN, |first| edit.location(first))).at_top(entry);
        if self.has_record {
            let reserved = if self.size <= LARGEST_ALLOCFRAME { std::mem::take(&mut rest) } else { 0 };
            edit.emit(
                S2_allocframe,
                &[SP.into(), FP.into()],
                &[Operand::Imm(reserved), SP.into(), FP.into(), LR.into()],
            );
        }
        if rest > 0 {
            edit.emit(A2_addi, &[SP.into()], &[SP.into(), Operand::Imm(-rest)]);
        }
        for (pair, [base, offset]) in self.saves() {
            edit.emit_with(S2_storerd_io, &[], &[base, offset, pair], pair_access());
        }
        let how = if self.has_record {
            "`allocframe` saves the return address and"
        } else {
            "The function calls nothing, so it only"
        };
        let saved: Vec<String> = if edit.is_tracing() {
            self.saved.iter().map(|&pair| edit.show(pair).to_string()).collect()
        } else {
            Vec::new()
        };
        let saved = if saved.is_empty() { "none".to_owned() } else { saved.join(", ") };
        explain!(
            edit,
            PROLOGUE.id,
            "{how} reserves {} bytes. Callee-saved pairs that it overwrites: {saved}.",
            self.size
        );
    }

    fn leave(&self, edit: &mut Editor, exit: Inst) {
        edit.before(exit);
        let mut sources = Operands::from_slice(edit.sources(exit));
        for (pair, address) in self.saves() {
            edit.emit_with(L2_loadrd_io, &[pair], &address, pair_access());
            sources.push(pair);
        }
        let restored = [SP.into(), FP.into(), LR.into()];
        if self.has_record && edit.opcode(exit) == PS_jmpret {
            sources[0] = FP.into();
            edit.rewrite_whole(exit, L4_return, &restored, &sources);
        } else {
            match self.has_record {
                true => edit.emit(L2_deallocframe, &restored, &[FP.into()]),
                false => edit.emit(A2_addi, &[SP.into()], &[SP.into(), Operand::Imm(self.size)]),
            };
            edit.rewrite(exit, edit.opcode(exit), &sources);
        }
        explain!(edit, EPILOGUE.id, "{}", EPILOGUE.explanation);
    }
}

fn pair_access() -> Attributes {
    Attributes::access(Type::I64, 0, Align::natural(8))
}
