//! Gives frame objects their places, for the pass of each target that makes its frames.

use cranelift_entity::SecondaryMap;

use crate::ir::{Align, Editor, Function, Inst, Operand, Slot, SlotData, SlotKind, op};
use crate::sorting::Sorting;

/// The area that holds the locals and the spill slots.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// Where the last object ends.
    pub size: u64,
    /// What offset 0 must be aligned to.
    pub align: Align,
}

impl Frame {
    /// Puts an object after all others.
    pub(super) fn append(&mut self, size: u64, align: Align) -> u64 {
        let offset = align.round_up(self.size);
        *self = Frame { size: offset.saturating_add(size), align: self.align.max(align) };
        offset
    }
}

pub fn slots_of_kind(function: &Function, kind: SlotKind) -> Vec<Slot> {
    function.slots().iter().filter(|(_, data)| data.kind == kind).map(|(slot, _)| slot).collect()
}

/// The instructions that name each slot, in the order of the listing.
pub fn slot_references(function: &Function) -> SecondaryMap<Slot, Vec<Inst>> {
    let mut references: SecondaryMap<Slot, Vec<Inst>> = SecondaryMap::new();
    for inst in function.all_insts() {
        for &source in function.sources(inst) {
            if let Operand::Slot(slot, _) = source {
                references[slot].push(inst);
            }
        }
    }
    references
}

/// Makes the `references` to a slot use the memory of `host`, which grows to fit.
pub fn merge_slot(edit: &mut Editor, slot: Slot, host: Slot, references: &[Inst]) {
    for &inst in references.iter().filter(|&&inst| !edit.is_removed(inst)).collect::<Vec<_>>() {
        for index in 0..edit.sources(inst).len() {
            if let Operand::Slot(named, offset) = edit.source(inst, index)
                && named == slot
            {
                edit.set_source(inst, index, Operand::Slot(host, offset));
            }
        }
    }
    let (guest, data) = (edit.slots()[slot], edit.slots()[host]);
    edit.set_slot(host, SlotData { size: data.size.max(guest.size), align: data.align.max(guest.align), ..data });
    edit.set_slot(slot, SlotData { kind: SlotKind::Dead, ..guest });
}

pub(super) fn set_offset(edit: &mut Editor, slot: Slot, offset: u64) {
    edit.set_slot(slot, SlotData { offset: Some(offset as i64), ..edit.slots()[slot] });
}

pub(super) fn remove_lifetime_markers(edit: &mut Editor) {
    let is_marker = |&inst: &_| matches!(edit.opcode(inst), op::LIFETIME_START | op::LIFETIME_END);
    for marker in edit.all_insts().filter(is_marker).collect::<Vec<_>>() {
        edit.remove(marker);
    }
}

/// Lays the spill slots and then the locals out upward from `start`, and removes the lifetime markers. Locals that
/// `localstackalloc` has arranged keep their distances. The caller explains these edits.
pub fn lay_out(edit: &mut Editor, start: u64) -> Frame {
    remove_lifetime_markers(edit);
    let mut frame = Frame { size: start, align: Align::BYTE };
    let mut spills = slots_of_kind(edit, SlotKind::Spill);
    spills.order_by(|&slot| std::cmp::Reverse(edit.slots()[slot].align));
    let (arranged, loose): (Vec<Slot>, Vec<Slot>) =
        slots_of_kind(edit, SlotKind::Local).into_iter().partition(|&slot| edit.slots()[slot].offset.is_some());
    for slot in spills.into_iter().chain(loose) {
        let SlotData { size, align, .. } = edit.slots()[slot];
        set_offset(edit, slot, frame.append(size, align));
    }
    let relative = |data: SlotData| data.offset.unwrap_or(0) as u64;
    let objects = arranged.iter().map(|&slot| edit.slots()[slot]);
    let size = objects.clone().map(|data| relative(data).saturating_add(data.size)).max().unwrap_or(0);
    let base = frame.append(size, objects.map(|data| data.align).max().unwrap_or(Align::BYTE));
    for slot in arranged {
        set_offset(edit, slot, base.saturating_add(relative(edit.slots()[slot])));
    }
    frame
}
