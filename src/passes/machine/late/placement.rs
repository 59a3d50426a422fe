//! Orders the blocks so that the likelier way out of each is the next one.
//!
//! ```text
//! bb.0: branch %c, bb.1, bb.2                bb.0: branch !%c, bb.2, bb.1
//! bb.1: call abort                    =>     bb.2: …
//! bb.2: …                                    bb.1: call abort
//! ```
//!
//! A block is *ready* once all that lead forward to it are placed. The next block is the busiest ready successor of
//! the last, unless that would leave a loop unfinished; or else the ready block that lies in the most loops. Rarely
//! run blocks that end the program go last.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::SecondaryMap;

use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Function, explain};
use crate::passes::machine::frequency::{self, is_dead_end};
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const BLOCK_PLACEMENT: Pass = Pass {
    id: "block-placement",
    title: "Place blocks",
    explanation: "Control falls from one block into the next for free. Blocks are ordered so that it does so on the \
        likelier paths, each loop stays in one piece, and code that ends the program is out of the way. A branch \
        whose destination is then the next block is inverted.",
    phase: Phase::Finish,
    rules: &[&[PLACE, INVERT]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const PLACE: Rule =
    Rule::named("order-blocks", "Each block is followed by its likeliest successor that can come next.");
const INVERT: Rule =
    Rule::named("invert-branch", "A branch to the next block tests the opposite, and goes the other way.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if edit.next_block(edit.entry()).is_none() {
        return Ok(());
    }
    if cx.allows(&PLACE) {
        let order = choose_order(edit, cx);
        for pair in order.windows(2).filter(|pair| edit.next_block(pair[0]) != Some(pair[1])).collect::<Vec<_>>() {
            explain!(edit, PLACE.id, "{} comes next after {}.", edit.show(pair[1]), edit.show(pair[0]));
        }
        order.windows(2).for_each(|pair| edit.place_block(pair[1], Some(pair[0])));
    }
    for branch in edit.blocks().filter_map(|block| edit.terminator(block)).collect::<Vec<_>>() {
        let Some(next) = edit.next_block(edit.block_of(branch)) else { continue };
        let is_taken_to_next = edit.successors(edit.block_of(branch)).next() == Some(next);
        if is_taken_to_next && cx.allows(&INVERT) && cx.target.invert_branch(edit.derive_from(branch), branch) {
            explain!(edit, INVERT.id, "{} is next, so control can fall into it.", edit.show(next));
        }
    }
    Ok(())
}

fn choose_order(function: &Function, cx: &Context) -> Vec<Block> {
    let (cfg, loops, frequencies) = (cx.cfg(function), cx.loops(function), frequency::estimate(function, cx));
    let forward = |from: Block| {
        let successors = cfg.successors(from).iter().copied();
        let cfg = &cfg;
        successors.filter(move |&to| cfg.position(to) > cfg.position(from))
    };
    let mut waiting_for: SecondaryMap<Block, u32> = SecondaryMap::new();
    cfg.reverse_postorder().iter().flat_map(|&from| forward(from)).for_each(|to| waiting_for[to] += 1);
    let rank = |block: Block| (!is_dead_end(function, block), loops.depth(block));
    let mut is_placed: SecondaryMap<Block, bool> = SecondaryMap::new();
    let mut ready = BinaryHeap::new();
    let mut order = Vec::new();
    let mut next = Some(function.entry());
    while let Some(block) = next {
        order.push(block);
        is_placed[block] = true;
        for to in forward(block) {
            waiting_for[to] -= 1;
            ready.extend((waiting_for[to] == 0).then(|| (rank(to), Reverse(cfg.position(to)), to)));
        }
        while ready.peek().is_some_and(|&(.., first)| is_placed[first]) {
            ready.pop();
        }
        next = ready.peek().map(|&(highest, _, first)| {
            let followers = forward(block).filter(|&to| waiting_for[to] == 0 && rank(to) >= highest);
            followers.max_by_key(|&to| (frequencies[to].to_bits(), Reverse(cfg.position(to)))).unwrap_or(first)
        });
    }
    order
}
