//! Editing the control-flow graph.

use smallvec::SmallVec;

use super::{Cursor, Editor};
use crate::ir::function::BlockData;
use crate::ir::links::NONE;
use crate::ir::{Block, Inst, Operand, Operands, Properties, op};
use crate::sorting::Sorting;

impl Editor<'_> {
    /// A block that has no place in the function yet: see [`Editor::place_block`].
    pub fn declare_block(&mut self) -> Block {
        self.function.blocks.push(BlockData {
            first: None.into(),
            last: None.into(),
            previous: None.into(),
            next: None.into(),
            first_branch: NONE,
            placed: false,
            name: None.into(),
        })
    }

    pub fn new_block_after(&mut self, previous: Block) -> Block {
        let block = self.declare_block();
        self.place_block(block, Some(previous));
        block
    }

    /// Puts or moves a block after `previous`, or first.
    pub fn place_block(&mut self, block: Block, previous: Option<Block>) {
        if self.has_block(block) {
            if self.previous_block(block) == previous || previous == Some(block) {
                return;
            }
            self.join_blocks(self.previous_block(block), self.next_block(block));
        }
        let next = previous.map_or(self.function.first_block.expand(), |previous| self.next_block(previous));
        self.join_blocks(previous, Some(block));
        self.join_blocks(Some(block), next);
        self.function.blocks[block].placed = true;
    }

    fn join_blocks(&mut self, first: Option<Block>, second: Option<Block>) {
        match first {
            Some(first) => self.function.blocks[first].next = second.into(),
            None => self.function.first_block = second.into(),
        }
        match second {
            Some(second) => self.function.blocks[second].previous = first.into(),
            None => self.function.last_block = first.into(),
        }
        self.function.cfg_version += 1;
        self.effects.reshaped = true;
    }

    /// Removes a block and its instructions. The phis of its successors are left to the caller.
    pub fn remove_block(&mut self, block: Block) {
        while let Some(inst) = self.last(block) {
            self.remove(inst);
        }
        self.join_blocks(self.previous_block(block), self.next_block(block));
        self.function.blocks[block].placed = false;
    }

    /// Emits an unconditional branch in the vocabulary that the function has now.
    pub fn jump(&mut self, to: Block) -> Inst {
        let opcode = if self.is(Properties::SELECTED) { self.isa.jump } else { op::BR };
        self.emit(opcode, &[], &[to.into()])
    }

    /// Moves `inst` and all after it into a new block, which it returns. The old block is left without a terminator,
    /// with the cursor at its end.
    pub fn split_before(&mut self, inst: Inst) -> Block {
        let head = self.block_of(inst);
        let tail = self.new_block_after(head);
        self.transfer(Some(inst), tail);
        self.hand_over_edges(head, tail);
        self.cursor = Cursor::End(head);
        self.derive_from(inst);
        tail
    }

    /// Appends a block without phis to its only predecessor, in place of that one's terminator.
    pub fn merge_into_predecessor(&mut self, block: Block, predecessor: Block) {
        if let Some(terminator) = self.terminator(predecessor) {
            self.remove(terminator);
        }
        self.transfer(self.first(block), predecessor);
        self.hand_over_edges(block, predecessor);
        self.remove_block(block);
    }

    /// Tells the successors of `new` that their edges from `old` now come from there.
    fn hand_over_edges(&mut self, old: Block, new: Block) {
        let mut successors: SmallVec<[Block; 4]> = self.successors(new).collect();
        successors.order();
        successors.dedup();
        for successor in successors {
            self.rename_predecessor(successor, old, new);
        }
    }

    /// Puts a new block, placed after `from`, on the edges from `from` to `to`.
    pub fn split_edge(&mut self, from: Block, to: Block) -> Block {
        let middle = self.new_block_after(from);
        if let Some(terminator) = self.terminator(from) {
            self.redirect(terminator, to, middle);
            self.derive_from(terminator);
        }
        self.at_end(middle).jump(to);
        self.rename_predecessor(to, from, middle);
        middle
    }

    /// Makes an instruction name the block `new` wherever it named `old`.
    pub fn redirect(&mut self, inst: Inst, old: Block, new: Block) {
        for index in 0..self.sources(inst).len() {
            if self.source(inst, index) == Operand::Block(old) {
                self.set_source(inst, index, new.into());
            }
        }
    }

    /// Makes the phis of `block` expect from `new` what they expected from `old`.
    pub fn rename_predecessor(&mut self, block: Block, old: Block, new: Block) {
        for phi in self.phis(block).collect::<SmallVec<[Inst; 8]>>() {
            self.redirect(phi, old, new);
        }
    }

    /// Drops the entries of `block`'s phis for the predecessors that are `gone`.
    pub fn forget_predecessors(&mut self, block: Block, gone: &dyn Fn(Block) -> bool) {
        for phi in self.phis(block).collect::<SmallVec<[Inst; 8]>>() {
            let kept = self.incoming(phi).filter(|&(_, from)| !gone(from));
            let sources: Operands = kept.flat_map(|(value, from)| [value, from.into()]).collect();
            self.rewrite(phi, op::PHI, &sources);
        }
    }
}
