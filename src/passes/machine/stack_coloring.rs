//! Lets locals whose lifetimes do not overlap share memory.
//!
//! ```text
//! LIFETIME_START %stack.0 … LIFETIME_END %stack.0        … %stack.0 …
//! LIFETIME_START %stack.1 … LIFETIME_END %stack.1   =>   … %stack.0 …
//! ```
//!
//! A local's address may be anywhere, so its uses say nothing: it is alive on every path from a start marker until an
//! end marker. The largest locals go first, and each joins the first group with none of whose members it overlaps.

use cranelift_entity::SecondaryMap;

use super::frame::{merge_slot, remove_lifetime_markers, slot_references, slots_of_kind};
use super::memory::calls_returns_twice;
use crate::analysis::{Cfg, Segment};
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Function, Inst, Operand, Slot, SlotKind, decline, explain, op};
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::sorting::Sorting;

pub const PASS: Pass = Pass {
    id: "stack-coloring",
    title: "Share memory among locals",
    explanation: "Lifetime markers say when each local variable is in use. Locals that are never in use at the same \
        time get the same memory, which makes the frame smaller. Then the markers are removed.",
    phase: Phase::Optimize,
    rules: &[&[MERGE, DROP_MARKERS]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const MERGE: Rule = Rule::named("merge-locals", "Locals whose lifetimes are disjoint share memory.");
const DROP_MARKERS: Rule = Rule::essential("drop-lifetime-markers", "Lifetime markers go once they have served.");

/// These bound the work: the groups that a local tries to join, and how often a block is walked on average.
const GROUPS_TRIED: usize = 32;
const VISITS_PER_BLOCK: usize = 64;

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if edit.slots().len() > 1 && cx.allows(&MERGE) {
        merge_locals(edit, cx);
    }
    remove_lifetime_markers(edit);
    if edit.has_unexplained_edits() {
        explain!(
            edit,
            DROP_MARKERS.id,
            "No later pass reads the markers, and they would hold loads and stores in place."
        );
    }
    Ok(())
}

fn merge_locals(edit: &mut Editor, cx: &Context) {
    let starts = edit.find_all(op::LIFETIME_START);
    if let Some(&vague) = starts.iter().find(|&&start| !matches!(edit.source(start, 0), Operand::Slot(..))) {
        return decline!(edit, MERGE.id, vague, "This marker may start the life of any local.");
    }
    if starts.len() < 2 || calls_returns_twice(edit) {
        return;
    }
    let (cfg, references) = (cx.cfg(edit), slot_references(edit));
    let mut lifetimes = Lifetimes::new(edit, &cfg);
    let mut locals = slots_of_kind(edit, SlotKind::Local);
    locals.order_by(|&slot| std::cmp::Reverse(edit.slots()[slot].size));
    let mut groups: Vec<(Slot, Vec<Segment>)> = Vec::new();
    for slot in locals {
        let Some(life) = lifetimes.of(edit, slot, &references[slot]) else { continue };
        if let Some((host, taken)) = groups.iter_mut().take(GROUPS_TRIED).find(|group| !overlap(&group.1, &life)) {
            life.into_iter().for_each(|new| taken.insert(taken.partition_point(|old| *old < new), new));
            merge_slot(edit, slot, *host, &references[slot]);
            let size = edit.slots()[slot].size;
            explain!(
                edit,
                MERGE.id,
                "{} is never alive together with {}, which saves {size} bytes.",
                edit.show(slot),
                edit.show(*host)
            );
            continue;
        }
        if let Some(&(other, _)) = groups.first() {
            let marker = references[slot].first().copied();
            decline!(edit, MERGE.id, marker, "{} is alive together with {}.", edit.show(slot), edit.show(other));
        }
        groups.push((slot, life));
    }
}

/// `taken` is in order.
fn overlap(taken: &[Segment], life: &[Segment]) -> bool {
    life.iter()
        .any(|new| taken.get(taken.partition_point(|old| old.end <= new.start)).is_some_and(|old| old.start < new.end))
}

struct Lifetimes<'a> {
    cfg: &'a Cfg,
    numbers: SecondaryMap<Inst, u32>,
    spans: SecondaryMap<Block, Segment>,
    /// The last slot that was found alive at the top of each block.
    entered_by: SecondaryMap<Block, Option<Slot>>,
    visits_left: usize,
}

impl<'a> Lifetimes<'a> {
    fn new(function: &Function, cfg: &'a Cfg) -> Lifetimes<'a> {
        let (mut numbers, mut spans, mut count) = (SecondaryMap::new(), SecondaryMap::new(), 0);
        for block in function.blocks() {
            let start = count;
            for inst in function.insts(block) {
                numbers[inst] = count;
                count += 1;
            }
            spans[block] = Segment { start, end: count };
        }
        Lifetimes {
            cfg,
            numbers,
            spans,
            entered_by: SecondaryMap::new(),
            visits_left: function.block_count() * VISITS_PER_BLOCK + 4096,
        }
    }

    /// Disjoint segments. `None` if the slot has no start marker, and so is always alive.
    fn of(&mut self, function: &Function, slot: Slot, references: &[Inst]) -> Option<Vec<Segment>> {
        let is_marker = |&inst: &Inst| matches!(function.opcode(inst), op::LIFETIME_START | op::LIFETIME_END);
        let markers: Vec<Inst> = references.iter().copied().filter(is_marker).collect();
        let starts = markers.iter().filter(|&&marker| function.opcode(marker) == op::LIFETIME_START);
        let mut pending: Vec<(Block, u32)> =
            starts.map(|&start| (function.block_of(start), self.numbers[start] + 1)).collect();
        let mut life = Vec::new();
        // Any marker ends a segment: another start begins its own.
        while let Some((block, start)) = pending.pop() {
            self.visits_left = self.visits_left.checked_sub(1)?;
            let next = markers.get(markers.partition_point(|&marker| self.numbers[marker] < start));
            let ending = next.map(|&marker| self.numbers[marker]).filter(|&number| number < self.spans[block].end);
            life.push(Segment { start, end: ending.map_or(self.spans[block].end, |number| number + 1) });
            for &to in self.cfg.successors(block).iter().filter(|_| ending.is_none()) {
                if self.entered_by[to].replace(slot) != Some(slot) {
                    pending.push((to, self.spans[to].start));
                }
            }
        }
        life.order();
        (!life.is_empty()).then_some(life)
    }
}
