//! Write masks, swizzles and literals.

use super::super::registers::{LANE_NAMES, Lanes, constant_lane, lane_count};
use super::Writer;
use crate::ir::{Function, Operand};

impl Writer<'_> {
    pub(super) fn literal(&mut self, words: [u32; 4]) -> usize {
        self.literals.insert_full(words).0
    }

    /// `._y__`; nothing for all four lanes.
    pub(super) fn mask(&mut self, first: u32, count: u32) {
        if count < 4 {
            self.out.push(".");
            let letters = LANE_NAMES.chars().zip(0..);
            self.out
                .text
                .extend(letters.map(|(name, lane)| if (first..first + count).contains(&lane) { name } else { '_' }));
        }
    }

    /// Repeats the lanes across the register, which lines them up with any write mask of their size.
    pub(super) fn swizzle(&mut self, lanes: &[u32]) {
        if lanes != [0, 1, 2, 3] {
            self.out.push(".");
            let shown = lanes.iter().cycle().take(if lanes.len() == 1 { 1 } else { 4 });
            self.out.text.extend(shown.map(|&lane| char::from(LANE_NAMES.as_bytes()[lane as usize % 4])));
        }
    }

    pub(super) fn run_of_lanes(&mut self, first: u32, count: u32) {
        self.swizzle(&[first, first + 1, first + 2, first + 3][..count.min(4) as usize]);
    }

    pub(super) fn destination(&mut self, operand: Operand) {
        if let Operand::Register(register) = operand {
            let Lanes { number, first, count } = Lanes::of(register);
            self.out.push("r");
            self.out.number(number.into());
            self.mask(first, count);
        }
    }

    pub(super) fn source(&mut self, function: &Function, operand: Operand) {
        let (first, count) = self.source_register(function, operand);
        self.run_of_lanes(first, count);
    }

    /// Writes the name of the register or literal, and gives the first of the operand's lanes and their count.
    pub(super) fn source_register(&mut self, function: &Function, operand: Operand) -> (u32, u32) {
        if let Operand::Register(register) = operand {
            let Lanes { number, first, count } = Lanes::of(register);
            self.out.push("r");
            self.out.number(number.into());
            return (first, count);
        }
        let count = lane_count(function.ty(operand));
        let word = |lane: u32| constant_lane(&function.constants, operand, lane % count).unwrap_or(0);
        let words =
            self.fixed_address(function, operand).map_or_else(|| [0, 1, 2, 3].map(word), |address| [address; 4]);
        let index = self.literal(words);
        self.out.push("l");
        self.out.number(index as i64);
        (0, if count == 1 { 1 } else { 4 })
    }

    pub(super) fn fixed_address(&self, function: &Function, operand: Operand) -> Option<u32> {
        match operand {
            Operand::Global(_, global, offset) => Some(self.layout.address(self.header, global, offset.into())),
            Operand::Slot(slot, offset) => {
                let start = self.layout.frame_starts[self.current] as u32;
                Some(start.wrapping_add(function.slots()[slot].offset.unwrap_or(0) as u32).wrapping_add_signed(offset))
            }
            _ => None,
        }
    }
}
