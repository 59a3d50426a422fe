//! Use lists. Each operand that names a value or a branch's destination is linked to the others that name it.

use std::ops::Range;

use cranelift_entity::packed_option::ReservedValue;

use super::{Block, Function, Inst, Operand, Traits, Value};

/// The end of a list.
pub(super) const NONE: u32 = u32::MAX;

/// Lies beside the operand with the same index.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    inst: Inst,
    previous: u32,
    next: u32,
}

impl Link {
    pub(super) fn unlinked() -> Link {
        Link { inst: Inst::reserved_value(), previous: NONE, next: NONE }
    }
}

impl Function {
    /// The head of the list that an operand belongs in.
    #[inline(always)]
    fn list_head(&mut self, inst: Inst, position: u32, change: i32) -> Option<&mut u32> {
        match self.operands[position as usize] {
            Operand::Value(value) | Operand::Part(value, _) => {
                let (data, value) = (&self.insts[inst], &mut self.values[value]);
                if position < data.start + u32::from(data.def_count) {
                    return Some(&mut value.first_def);
                }
                value.use_count = value.use_count.wrapping_add_signed(change);
                Some(&mut value.first_use)
            }
            Operand::Block(block) if self.info(inst).traits.contains(Traits::TERMINATOR) => {
                self.cfg_version += 1;
                Some(&mut self.blocks[block].first_branch)
            }
            _ => None,
        }
    }

    /// Links the operands of an instruction that lie at these positions of the pool.
    pub(super) fn link(&mut self, inst: Inst, positions: Range<u32>) {
        for position in positions {
            let Some(head) = self.list_head(inst, position, 1) else { continue };
            let next = std::mem::replace(head, position);
            self.links[position as usize] = Link { inst, previous: NONE, next };
            if let Some(next) = self.links.get_mut(next as usize) {
                next.previous = position;
            }
        }
    }

    pub(super) fn unlink(&mut self, inst: Inst, positions: Range<u32>) {
        for position in positions {
            let Link { previous, next, .. } = self.links[position as usize];
            let Some(head) = self.list_head(inst, position, -1) else { continue };
            if previous == NONE {
                *head = next;
            } else {
                self.links[previous as usize].next = next;
            }
            if let Some(next) = self.links.get_mut(next as usize) {
                next.previous = previous;
            }
        }
    }

    /// Each member's instruction and its index among that instruction's operands.
    #[inline]
    fn list(&self, mut position: u32) -> impl Iterator<Item = (Inst, usize)> + '_ {
        std::iter::from_fn(move || {
            let link = self.links.get(position as usize)?;
            let index = std::mem::replace(&mut position, link.next) - self.insts[link.inst].start;
            Some((link.inst, index as usize))
        })
    }

    /// Each use of a value, as an instruction and an index into its sources. The order means nothing.
    pub fn uses(&self, value: Value) -> impl Iterator<Item = (Inst, usize)> + '_ {
        let uses = self.list(self.values[value].first_use);
        uses.map(|(inst, index)| (inst, index - usize::from(self.insts[inst].def_count)))
    }

    /// The instruction of each use. The order means nothing.
    pub fn users(&self, value: Value) -> impl Iterator<Item = Inst> + '_ {
        self.list(self.values[value].first_use).map(|(inst, _)| inst)
    }

    #[inline]
    pub fn use_count(&self, value: Value) -> u32 {
        self.values[value].use_count
    }

    /// Whether the operand is a value that is used exactly once.
    #[inline]
    pub fn has_one_use(&self, operand: impl Into<Operand>) -> bool {
        operand.into().value().is_some_and(|value| self.use_count(value) == 1)
    }

    /// Each definition of a value, as an instruction and an index into its results. The order means nothing.
    pub fn definitions(&self, value: Value) -> impl Iterator<Item = (Inst, usize)> + '_ {
        self.list(self.values[value].first_def)
    }

    /// The instruction that defines a whole value, if exactly one does, as always in SSA.
    #[inline]
    pub fn definition(&self, operand: impl Into<Operand>) -> Option<Inst> {
        let Operand::Value(value) = operand.into() else { return None };
        let link = self.links.get(self.values[value].first_def as usize)?;
        (link.next == NONE).then_some(link.inst)
    }

    /// The terminator of each edge into a block. The order means nothing; `Cfg` has ordered predecessors.
    pub fn branches_to(&self, block: Block) -> impl Iterator<Item = Inst> + '_ {
        self.list(self.blocks[block].first_branch).map(|(inst, _)| inst)
    }

    /// The one block that leads here, by however many edges.
    pub fn single_predecessor(&self, block: Block) -> Option<Block> {
        let mut branches = self.branches_to(block);
        let first = branches.next()?;
        branches.all(|other| other == first).then(|| self.block_of(first))
    }
}
