//! Which slot each instruction of a finished packet runs in, for the picture of it. The assembler decides this anew.

use super::node::stored_word;
use crate::ir::{Function, Inst, Operand};
use crate::sorting::Sorting;
use crate::targets::hexagon::instructions::J2_jump;
use crate::targets::hexagon::properties::{self, Unit, needs_extender};
use crate::targets::hexagon::registers::is_new;

/// Each slot that is filled, with its instruction, or with `None` for a constant extender.
pub fn seats(function: &Function, packet: &[Inst]) -> Vec<(u8, Option<Inst>)> {
    let falls_through = |inst| {
        function.opcode(inst) == J2_jump
            && function.source(inst, 0).block() == function.next_block(function.block_of(inst))
    };
    let insts =
        packet.iter().copied().filter(|&inst| properties::slots(function.opcode(inst)) != 0 && !falls_through(inst));
    let mut guests: Vec<(u8, Option<Inst>)> =
        insts.clone().rev().map(|inst| (choices(function, inst), Some(inst))).collect();
    // The choosiest go first, each to its lowest free slot. The later of two stores gets slot 0, before any load.
    let is_load = |inst: Inst| properties::unit(function.opcode(inst)) == Unit::Load;
    guests.order_by(|&(slots, inst)| (slots.count_ones(), inst.is_some_and(is_load)));
    guests.extend(insts.filter(|&inst| needs_extender(function, inst)).map(|_| (0b1111, None)));
    let mut free = 0b1111_u8;
    let mut seat = |(slots, inst): (u8, Option<Inst>)| {
        let slot = (slots & free != 0).then(|| (slots & free).trailing_zeros() as u8)?;
        free &= !(1 << slot);
        Some((slot, inst))
    };
    let mut seated: Vec<_> = guests.into_iter().filter_map(&mut seat).collect();
    seated.order_by(|entry| entry.0);
    seated
}

fn choices(function: &Function, inst: Inst) -> u8 {
    let stored = stored_word(function.opcode(inst)).map(|at| function.source(inst, at));
    if matches!(stored, Some(Operand::Register(value)) if is_new(value)) {
        1
    } else {
        properties::slots(function.opcode(inst))
    }
}
