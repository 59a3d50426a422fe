//! The control-flow graph: distinct predecessors and successors in a fixed order, and reverse postorder.

use cranelift_entity::EntityRef;

use crate::ir::{Block, Function};

/// A list of blocks for each block, all in one buffer.
#[derive(Debug, Default)]
pub(super) struct BlockLists {
    starts: Vec<u32>,
    members: Vec<Block>,
}

impl BlockLists {
    /// Groups `(owner, member)` pairs by owner, keeping their order.
    pub(super) fn group(block_count: usize, pairs: &[(Block, Block)]) -> BlockLists {
        let mut starts = vec![0; block_count + 2];
        for (owner, _) in pairs {
            starts[owner.index() + 2] += 1;
        }
        for index in 2..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut members = vec![Block::new(0); pairs.len()];
        for &(owner, member) in pairs {
            let next = &mut starts[owner.index() + 1];
            members[*next as usize] = member;
            *next += 1;
        }
        BlockLists { starts, members }
    }

    /// Empty for a block that is newer than the lists.
    #[inline]
    pub(super) fn of(&self, block: Block) -> &[Block] {
        match self.starts.get(block.index()..block.index() + 2) {
            Some(&[start, end]) => &self.members[start as usize..end as usize],
            _ => &[],
        }
    }
}

#[derive(Debug)]
pub struct Cfg {
    predecessors: BlockLists,
    successors: BlockLists,
    reverse_postorder: Vec<Block>,
    positions: Vec<u32>,
}

const UNREACHED: u32 = u32::MAX;

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        let count = function.block_count();
        let mut last_seen_from = vec![None; count];
        let mut edges = Vec::with_capacity(count * 2);
        for from in function.blocks() {
            for to in function.successors(from) {
                if last_seen_from[to.index()].replace(from) != Some(from) {
                    edges.push((from, to));
                }
            }
        }
        let successors = BlockLists::group(count, &edges);
        edges.iter_mut().for_each(|edge| *edge = (edge.1, edge.0));
        let predecessors = BlockLists::group(count, &edges);
        let mut cfg = Cfg {
            predecessors,
            successors,
            reverse_postorder: Vec::with_capacity(count),
            positions: vec![UNREACHED; count],
        };
        cfg.number_from(function.entry());
        cfg
    }

    /// Later successors are searched first, so that earlier ones come first in reverse postorder.
    fn number_from(&mut self, entry: Block) {
        self.positions[entry.index()] = 0;
        let mut stack = Vec::with_capacity(self.positions.len());
        stack.push((entry, self.successors.of(entry)));
        while let Some((block, remaining)) = stack.pop() {
            let Some((&next, rest)) = remaining.split_last() else {
                self.reverse_postorder.push(block);
                continue;
            };
            stack.push((block, rest));
            if std::mem::replace(&mut self.positions[next.index()], 0) == UNREACHED {
                stack.push((next, self.successors.of(next)));
            }
        }
        self.reverse_postorder.reverse();
        for (position, block) in self.reverse_postorder.iter().enumerate() {
            self.positions[block.index()] = position as u32;
        }
    }

    /// In the order of the listing, unreachable ones included.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        self.predecessors.of(block)
    }

    /// In the order of the terminator's operands.
    #[inline]
    pub fn successors(&self, block: Block) -> &[Block] {
        self.successors.of(block)
    }

    /// The reachable blocks. Each comes after all that dominate it.
    pub fn reverse_postorder(&self) -> &[Block] {
        &self.reverse_postorder
    }

    /// A block's index in reverse postorder; `None` if it is unreachable.
    #[inline]
    pub fn position(&self, block: Block) -> Option<usize> {
        self.positions.get(block.index()).filter(|&&position| position != UNREACHED).map(|&position| position as usize)
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.position(block).is_some()
    }

    pub(super) fn block_count(&self) -> usize {
        self.positions.len()
    }
}
