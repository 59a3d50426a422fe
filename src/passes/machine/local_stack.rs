//! Lays the locals out in one block, so that one base register reaches them all.
//!
//! ```text
//! %stack.0: 4096 bytes, 1 use         %stack.0: 4096 bytes at offset 4
//! %stack.1: 4 bytes, 9 uses      =>   %stack.1: 4 bytes at offset 0
//! ```
//!
//! An instruction has room for only a short offset. So small objects come first, by alignment to avoid padding, and
//! large ones follow by how much they are used for their size. The frame's own pass later moves the block as a whole.

use std::cmp::Reverse;

use super::analyses::heading;
use super::frame::{Frame, set_offset, slot_references, slots_of_kind};
use crate::diagnostic::Result;
use crate::ir::{Align, Editor, SlotData, SlotKind, explain};
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::sorting::Sorting;

pub const PASS: Pass = Pass {
    id: "localstackalloc",
    title: "Arrange locals",
    explanation: "Gives the locals their places relative to each other, so that all references share one base. Small \
        and much used objects go nearest to it, where a short offset reaches them. A local that nothing names gets \
        no memory.",
    phase: Phase::Optimize,
    rules: &[&[ARRANGE, UNUSED]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const ARRANGE: Rule =
    Rule::named("arrange-locals", "Locals get offsets from a common base, the busiest nearest to it.");
const UNUSED: Rule = Rule::named("drop-unused-local", "A local that no instruction names needs no memory.");

/// So many objects of this size fit within any target's short offsets that their order does not matter.
const SMALL: u64 = 16;

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let locals = slots_of_kind(edit, SlotKind::Local);
    if locals.is_empty() {
        return Ok(());
    }
    let references = slot_references(edit);
    let (unused, mut used): (Vec<_>, Vec<_>) =
        locals.into_iter().partition(|&slot| references[slot].is_empty() && cx.allows(&UNUSED));
    for slot in unused {
        edit.set_slot(slot, SlotData { kind: SlotKind::Dead, ..edit.slots()[slot] });
        explain!(edit, UNUSED.id, "Nothing names {}.", edit.show(slot));
    }
    if used.len() < 2 || !cx.allows(&ARRANGE) {
        return Ok(());
    }
    used.order_by(|&slot| {
        let SlotData { size, align, .. } = edit.slots()[slot];
        (if size <= SMALL { 0 } else { 1 + size / references[slot].len().max(1) as u64 }, Reverse(align))
    });
    let mut block = Frame { size: 0, align: Align::BYTE };
    for &slot in &used {
        let SlotData { size, align, .. } = edit.slots()[slot];
        set_offset(edit, slot, block.append(size, align));
    }
    explain!(edit, ARRANGE.id, "{} locals share one base, in a block of {} bytes.", used.len(), block.size);
    if edit.is_tracing() {
        let mut table = vec![heading(&["Local", "Offset", "Bytes", "References"])];
        for slot in used {
            let SlotData { offset, size, .. } = edit.slots()[slot];
            let figures =
                [offset.unwrap_or(0) as u64, size, references[slot].len() as u64].map(|figure| figure.to_string());
            table.push([edit.show(slot).to_string()].into_iter().chain(figures).collect());
        }
        edit.attach_table(table);
    }
    Ok(())
}
