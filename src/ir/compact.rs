//! A function's memory. Most of a large module's would be the remains of removed instructions, and room to grow.

use cranelift_entity::{EntityRef, PrimaryMap};

use super::function::InstData;
use super::links::{Link, NONE};
use super::{Function, Inst};

impl Function {
    /// Moves into the arenas of a function that is no longer needed. They have room to grow, and are in the cache.
    pub fn take_over_arenas(&mut self, old: Function) {
        self.insts = refill(old.insts, self.insts.as_values_slice()).into();
        self.values = refill(old.values, self.values.as_values_slice()).into();
        self.blocks = refill(old.blocks, self.blocks.as_values_slice()).into();
        (self.operands, self.links) = (refill(old.operands, &self.operands), refill(old.links, &self.links));
        self.names.take_over_buffers(old.names);
    }

    /// Gives back the room to grow, for a function that must wait while the others have their turn.
    pub fn trim(&mut self) {
        if self.operands.capacity() > self.operands.len() {
            // Copies, because allocators seldom move a block to shrink it.
            (self.insts, self.values, self.blocks) = (self.insts.clone(), self.values.clone(), self.blocks.clone());
            (self.operands, self.links, self.names) = (self.operands.clone(), self.links.clone(), self.names.clone());
        }
    }

    /// Gives the instructions new ids if that frees much, so it is not for a function that a trace follows. Values
    /// and blocks keep theirs.
    pub fn compact(&mut self) {
        if self.inst_count() * 2 < self.size() * 3 {
            return;
        }
        let operand_count = self.all_insts().map(|inst| self.operands(inst).len()).sum();
        let mut insts: PrimaryMap<Inst, InstData> = PrimaryMap::with_capacity(self.size());
        let mut operands = Vec::with_capacity(operand_count);
        for block in Vec::from_iter(self.blocks()) {
            let first = insts.next_key();
            for old in self.insts(block) {
                let (data, index) = (self.insts[old], insts.len());
                let previous = data.previous.map(|_| Inst::new(index - 1)).into();
                let next = data.next.map(|_| Inst::new(index + 1)).into();
                insts.push(InstData { start: operands.len() as u32, capacity: data.length, previous, next, ..data });
                operands.extend_from_slice(self.operands(old));
            }
            let data = &mut self.blocks[block];
            data.first = data.first.map(|_| first).into();
            data.last = data.last.map(|_| Inst::new(insts.len() - 1)).into();
        }
        (self.insts, self.operands, self.links) = (insts, operands, vec![Link::unlinked(); operand_count]);
        self.values.shrink_to_fit();
        self.relink();
    }

    fn relink(&mut self) {
        for value in self.values.values_mut() {
            (value.first_def, value.first_use, value.use_count) = (NONE, NONE, 0);
        }
        self.blocks.values_mut().for_each(|block| block.first_branch = NONE);
        for inst in self.insts.keys() {
            let InstData { start, length, .. } = self.insts[inst];
            self.link(inst, start..start + length);
        }
    }
}

/// Puts `contents` in place of what an arena holds.
pub(super) fn refill<T: Copy>(arena: impl Into<Vec<T>>, contents: &[T]) -> Vec<T> {
    let mut arena = arena.into();
    arena.clear();
    arena.extend_from_slice(contents);
    arena
}
