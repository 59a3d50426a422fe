//! Lets spill slots whose lives do not overlap share memory.
//!
//! ```text
//! store %stack.0, $r1 … $r1 = load %stack.0        store %stack.0, $r1 … $r1 = load %stack.0
//! store %stack.1, $r2 … $r2 = load %stack.1   =>   store %stack.0, $r2 … $r2 = load %stack.0
//! ```
//!
//! A slot is live from a store to the loads that can follow, like a register. One sweep down the listing gives each
//! slot the memory of one of its size whose last point has passed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::analysis::Liveness;
use crate::diagnostic::Result;
use crate::ir::{Editor, Slot, SlotKind, decline, explain};
use crate::passes::machine::frame::{merge_slot, slot_references, slots_of_kind};
use crate::passes::machine::memory::calls_returns_twice;
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::sorting::Sorting;

pub const STACK_SLOT_COLORING: Pass = Pass {
    id: "stack-slot-coloring",
    title: "Share spill slots",
    explanation: "The register allocator gives each spilled value a stack slot of its own. Slots that are never live \
        at the same time are merged, which makes the frame smaller.",
    phase: Phase::Allocate,
    rules: &[&[SHARE]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const SHARE: Rule = Rule::named("share-spill-slot", "A spill slot takes over the memory of one whose life is over.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let slots = slots_of_kind(edit, SlotKind::Spill);
    if slots.len() < 2 || !cx.allows(&SHARE) || calls_returns_twice(edit) {
        return Ok(());
    }
    let liveness = Liveness::of_spill_slots(edit, &cx.cfg(edit));
    let references = slot_references(edit);
    let life = |slot: Slot| {
        let range = liveness.slot_range(slot);
        Some((edit.slots()[slot].size, range.first()?.start, range.last()?.end, slot))
    };
    let mut lives: Vec<_> = slots.into_iter().filter_map(life).collect();
    lives.order();
    for same_size in lives.chunk_by(|first, second| first.0 == second.0) {
        let mut free_from: BinaryHeap<Reverse<(u32, Slot)>> = BinaryHeap::new();
        for &(_, start, end, slot) in same_size {
            match free_from.peek() {
                Some(&Reverse((free, host))) if free <= start => {
                    free_from.pop();
                    free_from.push(Reverse((end, host)));
                    merge_slot(edit, slot, host, &references[slot]);
                    explain!(
                        edit,
                        SHARE.id,
                        "{} is first stored after the last load of {}, so they share memory.",
                        edit.show(slot),
                        edit.show(host)
                    );
                }
                earlier => {
                    if earlier.is_some() {
                        let first = references[slot].first().copied();
                        decline!(
                            edit,
                            SHARE.id,
                            first,
                            "Every other slot of its size is still live when {} is stored.",
                            edit.show(slot)
                        );
                    }
                    free_from.push(Reverse((end, slot)));
                }
            }
        }
    }
    Ok(())
}
