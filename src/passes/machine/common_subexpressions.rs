//! Reuses the result of an instruction that an equal one has computed already.
//!
//! ```text
//! %1 = shl %i, 2
//! %2 = shl %i, 2       =>   %1 = shl %i, 2
//! %3 = add %1, %2           %3 = add %1, %1
//! ```
//!
//! The walk goes down the dominator tree with a table of the last instruction of each kind. That one can serve if its
//! block dominates the present one; if it does not, it dominates nothing that is still to come.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::memory::{may_change_memory, reads_changing_memory};
use super::peephole::forward_copy;
use super::queries::{is_movable, is_scarce};
use crate::diagnostic::Result;
use crate::ir::{Editor, Function, Inst, Operand, Traits, decline, explain, op};
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "machine-cse",
    title: "Reuse machine instructions",
    explanation: "Selection and hoisting leave instructions that compute the same thing. The later one goes if the \
        earlier always runs before it. A load is reused only if nothing between them may write, and a constant only \
        nearby, since making it again costs less than a register held for long.",
    phase: Phase::Optimize,
    rules: &[&[REUSE, SEE_THROUGH]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const REUSE: Rule = Rule::named("reuse-instruction", "An instruction is replaced by an equal one that dominates it.");
const SEE_THROUGH: Rule =
    Rule::named("see-through-copy", "A copy is replaced by its source, so that equal instructions look equal.");

/// Counts of what the walk has passed. Two instructions with the same count have none of it between them.
#[derive(Clone, Copy, Default)]
struct Clock {
    writes: u32,
    calls: u32,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let dominators = cx.dominators(edit);
    let (reuses, sees_through) = (cx.allows(&REUSE), cx.allows(&SEE_THROUGH));
    let mut latest: Table = FxHashMap::with_capacity_and_hasher(edit.size(), FxBuildHasher);
    let mut now = Clock::default();
    for &block in dominators.preorder() {
        now.writes += 1;
        let mut next = edit.first(block);
        while let Some(inst) = next {
            next = edit.next(inst);
            if !is_movable(edit, inst) || edit.opcode(inst) == op::IMPLICIT_DEF {
                now.writes += u32::from(may_change_memory(edit, inst));
                now.calls += u32::from(edit.traits(inst).contains(Traits::CALL));
            } else if sees_through
                && edit.opcode(inst) == op::COPY
                && forward_copy(edit.derive_from(inst), cx, inst).is_some()
            {
                explain!(
                    edit,
                    SEE_THROUGH.id,
                    "{} is only another name for {}.",
                    edit.show(edit.defs(inst)[0]),
                    edit.show(edit.source(inst, 0))
                );
            } else if reuses {
                let Some(entry) = earlier_of_kind(&mut latest, edit, (inst, now)) else { continue };
                let is_available = dominators.dominates(edit.block_of(entry.0), block);
                if !(is_available && reuse(edit, cx, *entry, (inst, now))) {
                    *entry = (inst, now);
                }
            }
        }
    }
    Ok(())
}

type Table = FxHashMap<u32, (Inst, Clock)>;

/// The entry for an instruction's kind. If there is none, `new` becomes it. A collision moves on to the next key.
fn earlier_of_kind<'a>(table: &'a mut Table, function: &Function, new: (Inst, Clock)) -> Option<&'a mut (Inst, Clock)> {
    let mut key = hash(function, new.0) as u32;
    loop {
        match table.entry(key) {
            Entry::Occupied(entry) if are_equal(function, entry.get().0, new.0) => return table.get_mut(&key),
            Entry::Occupied(_) => key = key.wrapping_add(1),
            Entry::Vacant(entry) => {
                entry.insert(new);
                return None;
            }
        }
    }
}

/// The sources that may change places, and the rest.
fn split_sources(function: &Function, inst: Inst) -> (&[Operand], &[Operand]) {
    let commutes = function.info(inst).traits.contains(Traits::COMMUTATIVE) && function.sources(inst).len() >= 2;
    function.sources(inst).split_at(if commutes { 2 } else { 0 })
}

fn hash(function: &Function, inst: Inst) -> u64 {
    let (unordered, ordered) = split_sources(function, inst);
    let rest = FxBuildHasher.hash_one((function.opcode(inst), function.result_type(inst), ordered));
    unordered.iter().fold(rest, |sum, source| sum.wrapping_add(FxBuildHasher.hash_one(source)))
}

fn are_equal(function: &Function, first: Inst, second: Inst) -> bool {
    let types = |inst| function.defs(inst).iter().map(|&def| function.ty(def));
    let ((unordered, ordered), theirs) = (split_sources(function, first), split_sources(function, second));
    function.opcode(first) == function.opcode(second)
        && function.attributes(first) == function.attributes(second)
        && ordered == theirs.1
        && (unordered == theirs.0 || unordered.iter().eq(theirs.0.iter().rev()))
        && types(first).eq(types(second))
}

fn reuse(edit: &mut Editor, cx: &Context, (earlier, then): (Inst, Clock), (inst, now): (Inst, Clock)) -> bool {
    let (kept, gone) = (edit.defs(earlier)[0], edit.defs(inst)[0]);
    let (from, to) = (edit.block_of(earlier), edit.block_of(inst));
    let is_near = then.calls == now.calls && (from == to || edit.single_predecessor(to) == Some(from));
    if reads_changing_memory(edit, inst) && then.writes != now.writes {
        decline!(edit, REUSE.id, inst, "Memory may have changed since {} was loaded.", edit.show(kept));
        return false;
    }
    if !is_near && (is_scarce(cx.target, edit.ty(gone)) || edit.traits(inst).contains(Traits::CHEAP)) {
        decline!(
            edit,
            REUSE.id,
            inst,
            "{} is the same, but too far away to be worth holding a register for.",
            edit.show(kept)
        );
        return false;
    }
    for index in 0..edit.defs(inst).len() {
        if let Some(result) = edit.defs(inst)[index].value() {
            edit.replace_uses(result, edit.defs(earlier)[index]);
        }
    }
    edit.derive_from(inst).absorb(inst, earlier);
    edit.remove(inst);
    explain!(edit, REUSE.id, "{} computes the same as {}.", edit.show(gone), edit.show(kept));
    true
}
