//! The dominator tree, by the semi-NCA algorithm, which stays near linear on any graph.

use cranelift_entity::{EntityRef, SecondaryMap, packed_option::PackedOption};
use smallvec::{SmallVec, smallvec};

use super::Cfg;
use super::cfg::BlockLists;
use crate::ir::Block;

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    parent: PackedOption<Block>,
    depth: u32,
    /// Its subtree is `preorder[enter..leave]`. Both are 0 for an unreachable block.
    enter: u32,
    leave: u32,
}

#[derive(Debug)]
pub struct Dominators {
    nodes: SecondaryMap<Block, Node>,
    children: BlockLists,
    preorder: Vec<Block>,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Dominators {
        let order = cfg.reverse_postorder();
        let mut nodes: SecondaryMap<Block, Node> = SecondaryMap::with_capacity(cfg.block_count());
        nodes.resize(cfg.block_count());
        for (block, parent) in immediate_dominators(cfg) {
            nodes[block].parent = parent.into();
        }
        let edges: Vec<_> =
            order[1..].iter().map(|&block| (nodes[block].parent.expect("it is reachable"), block)).collect();
        let children = BlockLists::group(cfg.block_count(), &edges);

        let mut preorder = Vec::with_capacity(order.len());
        let mut stack: SmallVec<[_; 32]> = smallvec![order[0]];
        while let Some(block) = stack.pop() {
            nodes[block].depth = nodes[block].parent.expand().map_or(0, |parent| nodes[parent].depth + 1);
            nodes[block].enter = preorder.len() as u32;
            preorder.push(block);
            nodes[block].leave = preorder.len() as u32;
            stack.extend(children.of(block).iter().rev().copied());
        }
        for &(parent, child) in edges.iter().rev() {
            nodes[parent].leave = nodes[parent].leave.max(nodes[child].leave);
        }
        Dominators { nodes, children, preorder }
    }

    /// The immediate dominator; `None` for the entry and for unreachable blocks.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent.expand()
    }

    /// In reverse postorder.
    pub fn children(&self, block: Block) -> &[Block] {
        self.children.of(block)
    }

    pub fn depth(&self, block: Block) -> u32 {
        self.nodes[block].depth
    }

    /// The reachable blocks, each followed by all that it dominates.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    /// A reachable block dominates itself. An unreachable one neither dominates nor is dominated.
    #[inline]
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (above, below) = (self.nodes[above], self.nodes[below]);
        above.enter <= below.enter && below.enter < below.leave && below.leave <= above.leave
    }

    /// The nearest block that dominates both of two reachable blocks.
    pub fn common(&self, mut first: Block, second: Block) -> Block {
        while let Some(parent) = self.parent(first).filter(|_| !self.dominates(first, second)) {
            first = parent;
        }
        first
    }
}

/// A block of the depth-first search. All fields but `block` are preorder numbers.
#[derive(Clone, Copy)]
struct Searched {
    block: Block,
    dominator: usize,
    semidominator: usize,
    /// A compressed path toward the root, and the smallest semidominator along it.
    ancestor: usize,
    smallest: usize,
}

/// Each reachable block but the entry, with its immediate dominator.
fn immediate_dominators(cfg: &Cfg) -> Vec<(Block, Block)> {
    let mut numbers = vec![usize::MAX; cfg.block_count()];
    let mut searched: Vec<Searched> = Vec::with_capacity(cfg.reverse_postorder().len());
    let mut stack: SmallVec<[_; 32]> = smallvec![(cfg.reverse_postorder()[0], 0)];
    while let Some((block, parent)) = stack.pop() {
        if numbers[block.index()] == usize::MAX {
            let number = searched.len();
            numbers[block.index()] = number;
            searched.push(Searched {
                block,
                dominator: parent,
                semidominator: number,
                ancestor: parent,
                smallest: number,
            });
            stack.extend(cfg.successors(block).iter().map(|&successor| (successor, number)));
        }
    }

    let mut path = Vec::new();
    for number in (1..searched.len()).rev() {
        let mut semidominator = searched[number].dominator;
        for predecessor in cfg.predecessors(searched[number].block) {
            let from = numbers[predecessor.index()];
            if from != usize::MAX {
                semidominator = semidominator.min(smallest_on_path(&mut searched, from, number, &mut path));
            }
        }
        (searched[number].semidominator, searched[number].smallest) = (semidominator, semidominator);
    }

    for number in 1..searched.len() {
        while searched[number].dominator > searched[number].semidominator {
            searched[number].dominator = searched[searched[number].dominator].dominator;
        }
    }
    searched[1..].iter().map(|node| (node.block, searched[node.dominator].block)).collect()
}

/// The smallest semidominator from `start` up through its ancestors that are numbered above `limit`.
fn smallest_on_path(searched: &mut [Searched], start: usize, limit: usize, path: &mut Vec<usize>) -> usize {
    let mut top = start;
    while searched[top].ancestor > limit {
        path.push(top);
        top = searched[top].ancestor;
    }
    while let Some(node) = path.pop() {
        searched[node].smallest = searched[node].smallest.min(searched[top].smallest);
        searched[node].ancestor = searched[top].ancestor;
        top = node;
    }
    searched[start].smallest
}
