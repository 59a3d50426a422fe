//! Decides where to cut a live range: which of the instructions that name a value share a piece.

use cranelift_entity::SecondaryMap;

use super::LOOP_PIECE;
use super::homes::Extent;
use crate::analysis::{Liveness, Loop, Loops};
use crate::ir::{Block, Function, Inst, Traits};
use crate::pipeline::Context;
use crate::sorting::Sorting;

/// Uses that lie more points apart than this are not worth a register in between.
const LONGEST_GAP: u32 = 64;
/// From one instruction to the next.
const ADJACENT: u32 = 2;

/// The instructions that one piece serves, in the order of the listing.
pub struct Region {
    pub insts: Vec<Inst>,
    /// `None` for a stretch of one block.
    pub around: Option<Loop>,
}

/// The blocks outside a loop that lead into it, and those that it leads to.
#[derive(Clone, Default)]
pub struct Border {
    pub entries: Vec<Block>,
    /// Each with whether only the loop leads there.
    pub exits: Vec<(Block, bool)>,
}

impl Border {
    pub fn of(function: &Function, cx: &Context, around: Loop) -> Border {
        let (cfg, loops) = (cx.cfg(function), cx.loops(function));
        let is_inside = |&block: &Block| loops.contains(around, block);
        let successors = loops.blocks(around).iter().flat_map(|&block| cfg.successors(block));
        let mut exits: Vec<Block> = successors.copied().filter(|block| !is_inside(block)).collect();
        exits.order();
        exits.dedup();
        Border {
            entries: cfg.predecessors(loops.header(around)).iter().copied().filter(|from| !is_inside(from)).collect(),
            exits: exits.into_iter().map(|exit| (exit, cfg.predecessors(exit).iter().all(is_inside))).collect(),
        }
    }
}

/// For each instruction of a round, how many calls come before it in the listing.
pub fn count_calls(function: &Function, liveness: &Liveness) -> SecondaryMap<Inst, u32> {
    let mut counts = SecondaryMap::with_capacity(function.inst_count());
    let mut calls = 0;
    for &inst in liveness.order() {
        counts[inst] = calls;
        calls += u32::from(function.info(inst).traits.contains(Traits::CALL));
    }
    counts
}

/// A value gets a piece for each of the outermost loops that it does not cover already, and one for each stretch of
/// the other uses. A value that lives within one block is cut at its longest gaps.
pub fn choose(
    function: &Function,
    cx: &Context,
    liveness: &Liveness,
    calls_before: &SecondaryMap<Inst, u32>,
    insts: &[Inst],
    extent: Extent,
) -> Vec<Region> {
    let loops = cx.loops(function);
    let covered = match extent {
        _ if !cx.allows(&LOOP_PIECE) => u32::MAX,
        Extent::Whole => shared_depth(function, &loops, insts),
        Extent::Loop(depth) => depth,
        Extent::Stretch | Extent::Instruction => u32::MAX,
    };
    let loop_of = |inst: Inst| {
        let mut nest = std::iter::successors(loops.innermost(function.block_of(inst)), |&inner| loops.parent(inner));
        nest.find(|&around| loops.depth(loops.header(around)) - 1 == covered)
    };
    let (mut in_loops, loose): (Vec<_>, Vec<_>) =
        insts.iter().map(|&inst| (loop_of(inst), inst)).partition(|entry| entry.0.is_some());
    in_loops.order_by(|entry| entry.0);

    let gap = |first: Inst, second: Inst| liveness.point(second) - liveness.point(first);
    let is_near = |first: Inst, second: Inst| {
        function.block_of(first) == function.block_of(second)
            && calls_before[first] == calls_before[second]
            && gap(first, second) <= LONGEST_GAP
    };
    let is_one_stretch = in_loops.is_empty() && insts.windows(2).all(|pair| is_near(pair[0], pair[1]));
    let longest = insts.windows(2).map(|pair| gap(pair[0], pair[1])).max().unwrap_or(0);
    let limit = if is_one_stretch { longest.saturating_sub(ADJACENT) / 2 } else { LONGEST_GAP };
    let stretches = loose.chunk_by(|first, second| is_near(first.1, second.1) && gap(first.1, second.1) <= limit);
    let groups = in_loops.chunk_by(|first, second| first.0 == second.0).chain(stretches);
    groups.map(|group| Region { insts: group.iter().map(|entry| entry.1).collect(), around: group[0].0 }).collect()
}

/// How many loops hold all the instructions.
fn shared_depth(function: &Function, loops: &Loops, insts: &[Inst]) -> u32 {
    let mut shared = insts.first().and_then(|&first| loops.innermost(function.block_of(first)));
    for &inst in insts {
        while let Some(inner) = shared.filter(|&inner| !loops.contains(inner, function.block_of(inst))) {
            shared = loops.parent(inner);
        }
    }
    shared.map_or(0, |inner| loops.depth(loops.header(inner)))
}
