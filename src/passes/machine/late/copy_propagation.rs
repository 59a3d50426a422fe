//! Reads a copied register in place of its copy, and removes what is then unused.
//!
//! ```text
//! $r16 = COPY $r0                 $r16 = COPY $r0
//! $r1 = load $r16, 0       =>     $r1 = load $r0, 0
//! ```
//!
//! The user no longer waits for the copy. A walk down each block keeps the copies whose two sides are still equal, and
//! a walk back up removes the instructions whose results are overwritten before anything reads them.

use super::units::{LiveUnits, is_harmless, live_before, units_of, written};
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Inst, Operand, Register, Traits, explain, op};
use crate::passes::machine::queries::as_copy;
use crate::pipeline::target::Units;
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const MACHINE_CP: Pass = Pass {
    id: "machine-cp",
    title: "Propagate copies",
    explanation: "Some copies outlast register allocation, mostly around calls. An instruction that reads a copy \
        reads the original instead while that is still there, so it need not wait. A copy that changes nothing, or \
        whose result nothing reads, is removed.",
    phase: Phase::Allocate,
    rules: &[&[FORWARD, REDUNDANT, UNREAD]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const FORWARD: Rule = Rule::named("read-original", "A use of a copied register reads the original.");
const REDUNDANT: Rule = Rule::named("redundant-copy", "A copy between registers that are equal already is removed.");
const UNREAD: Rule = Rule::named("unread-result", "An instruction whose result is never read is removed.");

/// Two registers that hold the same value, and the units of both.
struct Equal {
    copy: Register,
    original: Register,
    units: Units,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let blocks: Vec<Block> = edit.blocks().collect();
    let mut equal = Vec::new();
    for &block in &blocks {
        equal.clear();
        let mut next = edit.first(block);
        while let Some(inst) = next {
            next = edit.next(inst);
            propagate(edit, cx, inst, &mut equal);
        }
    }
    if cx.allows(&UNREAD) {
        let live = LiveUnits::new(edit, cx);
        blocks.into_iter().for_each(|block| remove_unread(edit, cx, &live, block));
    }
    Ok(())
}

fn propagate(edit: &mut Editor, cx: &Context, inst: Inst, equal: &mut Vec<Equal>) {
    if !equal.is_empty() && cx.allows(&FORWARD) {
        read_originals(edit, inst, equal);
    }
    let registers = match as_copy(edit, inst) {
        Some((Operand::Register(to), Operand::Register(from))) if edit.ty(to) == edit.ty(from) => Some((to, from)),
        _ => None,
    };
    if let Some((to, from)) = registers
        && (to == from || equal.iter().any(|known| [(to, from), (from, to)].contains(&(known.copy, known.original))))
        && cx.allows(&REDUNDANT)
    {
        edit.derive_from(inst).remove(inst);
        return explain!(edit, REDUNDANT.id, "{} holds that value already.", edit.show(to));
    }
    let overwritten = written(cx.target, edit, inst);
    equal.retain(|known| known.units & overwritten == 0);
    let reserved = cx.target.register_file().map_or(0, |file| file.reserved);
    let new =
        registers.map(|(copy, original)| Equal { copy, original, units: units_of(cx.target, edit.operands(inst)) });
    equal.extend(new.filter(|new| new.units & reserved == 0));
}

/// A call or a return needs its values in the very registers that it names, and so does a tied source.
fn read_originals(edit: &mut Editor, inst: Inst, equal: &[Equal]) {
    if edit.info(inst).traits.intersects(Traits::CALL | Traits::RETURN | Traits::PINNED) {
        return;
    }
    for index in 0..edit.sources(inst).len() {
        if let Some(known) = equal.iter().find(|known| edit.source(inst, index) == known.copy.into())
            && edit.info(inst).ties().all(|(_, tied)| tied != index)
        {
            edit.derive_from(inst).set_source(inst, index, known.original.into());
            explain!(
                edit,
                FORWARD.id,
                "{} is a copy of {}, which has not changed since.",
                edit.show(known.copy),
                edit.show(known.original)
            );
        }
    }
}

fn remove_unread(edit: &mut Editor, cx: &Context, live_in: &LiveUnits, block: Block) {
    let reserved = cx.target.register_file().map_or(Units::MAX, |file| file.reserved);
    let mut live = live_in.out_of(edit, block);
    let mut next = edit.last(block);
    while let Some(inst) = next {
        next = edit.previous(inst);
        let results = units_of(cx.target, edit.defs(inst));
        if results != 0
            && results & (live | reserved) == 0
            && (edit.opcode(inst) == op::COPY || is_harmless(edit, inst))
        {
            edit.derive_from(inst).remove(inst);
            explain!(edit, UNREAD.id, "Nothing reads {} before it is written again.", edit.show(edit.defs(inst)[0]));
        } else {
            live = live_before(cx.target, edit, inst, live);
        }
    }
}
