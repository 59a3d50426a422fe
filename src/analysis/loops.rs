//! Natural loops and how they nest. A cycle with several entries is not a loop here.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

use super::{Cfg, Dominators};
use crate::ir::Block;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

/// Work on a loop visits the blocks of all loops inside it, so without a bound a deep nest would take quadratic time.
const MOST_LEVELS_OPTIMIZED: u32 = 32;

#[derive(Debug)]
struct LoopData {
    header: Block,
    parent: Option<Loop>,
    depth: u32,
    /// The levels of the nest that it is the outermost loop of.
    levels: u32,
    /// Its blocks are `blocks[start..start + size]`.
    start: usize,
    size: usize,
}

#[derive(Debug, Default)]
pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, PackedOption<Loop>>,
    blocks: Vec<Block>,
}

impl Loops {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Loops {
        let mut loops = Loops::default();
        let mut outermost = SecondaryMap::new();
        for &header in cfg.reverse_postorder().iter().rev() {
            let latches = cfg.predecessors(header).iter().copied().filter(|&from| dominators.dominates(header, from));
            loops.discover(cfg, header, latches.collect(), &mut outermost);
        }
        loops.arrange_blocks(cfg);
        loops
    }

    /// Walks back from the latches to the header, adopting the inner loops that were found before.
    fn discover(
        &mut self,
        cfg: &Cfg,
        header: Block,
        mut pending: Vec<Block>,
        outermost: &mut SecondaryMap<Loop, PackedOption<Loop>>,
    ) {
        if pending.is_empty() {
            return;
        }
        let found = self.loops.push(LoopData { header, parent: None, depth: 1, levels: 1, start: 0, size: 1 });
        self.innermost[header] = found.into();
        while let Some(mut block) = pending.pop() {
            if let Some(mut inner) = self.innermost(block) {
                while let Some(outer) = outermost[inner].expand() {
                    outermost[inner] = found.into();
                    inner = outer;
                }
                if inner == found {
                    continue;
                }
                (self.loops[inner].parent, outermost[inner]) = (Some(found), found.into());
                self.loops[found].size += self.loops[inner].size;
                self.loops[found].levels = self.loops[found].levels.max(self.loops[inner].levels + 1);
                block = self.header(inner);
            } else {
                self.innermost[block] = found.into();
                self.loops[found].size += 1;
            }
            pending.extend(cfg.predecessors(block).iter().filter(|&&from| cfg.is_reachable(from)));
        }
    }

    /// Lists the blocks so that each loop's are together.
    fn arrange_blocks(&mut self, cfg: &Cfg) {
        let mut next_free: SecondaryMap<Loop, usize> = SecondaryMap::new();
        for &block in cfg.reverse_postorder() {
            let Some(inner) = self.innermost(block) else { continue };
            if self.header(inner) == block {
                let size = self.loops[inner].size;
                if let Some(parent) = self.parent(inner) {
                    next_free[inner] = next_free[parent];
                    next_free[parent] += size;
                    self.loops[inner].depth = self.loops[parent].depth + 1;
                } else {
                    next_free[inner] = self.blocks.len();
                    self.blocks.resize(self.blocks.len() + size, block);
                }
                self.loops[inner].start = next_free[inner];
            }
            self.blocks[next_free[inner]] = block;
            next_free[inner] += 1;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    /// Every loop, each before those around it.
    pub fn inner_first(&self) -> impl DoubleEndedIterator<Item = Loop> + use<> {
        self.loops.keys()
    }

    /// The same, without the outer loops of an absurdly deep nest.
    pub fn worth_optimizing(&self) -> impl Iterator<Item = Loop> {
        self.inner_first().filter(|&one| self.loops[one].levels <= MOST_LEVELS_OPTIMIZED)
    }

    #[inline]
    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block].expand()
    }

    /// How many loops a block is in.
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |inner| self.loops[inner].depth)
    }

    pub fn header(&self, of: Loop) -> Block {
        self.loops[of].header
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.innermost(block).is_some_and(|inner| self.header(inner) == block)
    }

    pub fn parent(&self, of: Loop) -> Option<Loop> {
        self.loops[of].parent
    }

    /// Those of inner loops included. Each comes after the blocks that dominate it.
    pub fn blocks(&self, of: Loop) -> &[Block] {
        &self.blocks[self.loops[of].start..][..self.loops[of].size]
    }

    #[inline]
    pub fn contains(&self, outer: Loop, block: Block) -> bool {
        let LoopData { start, size, .. } = self.loops[outer];
        self.innermost(block).is_some_and(|inner| (start..start + size).contains(&self.loops[inner].start))
    }

    /// The one block that branches back to the header.
    pub fn latch(&self, of: Loop, cfg: &Cfg) -> Option<Block> {
        self.only_predecessor(of, cfg, true)
    }

    /// The one block outside that branches to the header. It may have other successors.
    pub fn entering(&self, of: Loop, cfg: &Cfg) -> Option<Block> {
        self.only_predecessor(of, cfg, false)
    }

    fn only_predecessor(&self, of: Loop, cfg: &Cfg, inside: bool) -> Option<Block> {
        let mut found = cfg.predecessors(self.header(of)).iter().filter(|&&from| self.contains(of, from) == inside);
        found.next().copied().filter(|_| found.next().is_none())
    }
}
