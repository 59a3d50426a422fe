//! A guess at how often each block runs, from the shape of the graph alone.

use cranelift_entity::SecondaryMap;

use crate::ir::{Block, Function, Traits};
use crate::pipeline::Context;

/// How often a loop is taken to go round.
pub const TRIPS: f32 = 8.0;
/// Keeps the figures finite and above zero, however deep the nest or long the chain of branches.
const LIMITS: (f32, f32) = (1.0 / 1024.0, 1e12);

/// Runs for each call of the function.
pub type Frequencies = SecondaryMap<Block, f32>;

/// A block shares its count evenly among its successors, but for those that leave a loop or end in `unreachable`.
pub fn estimate(function: &Function, cx: &Context) -> Frequencies {
    let (cfg, loops) = (cx.cfg(function), cx.loops(function));
    let mut frequencies = Frequencies::with_capacity(function.block_count());
    frequencies[function.entry()] = 1.0;
    for &block in cfg.reverse_postorder() {
        let arriving = frequencies[block] * if loops.is_header(block) { TRIPS } else { 1.0 };
        frequencies[block] = arriving.clamp(LIMITS.0, LIMITS.1);
        let odds = |to: Block| match loops.innermost(block) {
            _ if is_dead_end(function, to) => 1.0 / 64.0,
            Some(inner) if !loops.contains(inner, to) => 1.0 / (TRIPS - 1.0),
            _ => 1.0,
        };
        let total: f32 = cfg.successors(block).iter().map(|&to| odds(to)).sum();
        for &to in cfg.successors(block).iter().filter(|&&to| cfg.position(to) > cfg.position(block)) {
            frequencies[to] += frequencies[block] * odds(to) / total;
        }
    }
    frequencies
}

/// Whether a block ends the program, as a failed assertion does.
pub fn is_dead_end(function: &Function, block: Block) -> bool {
    function.terminator(block).is_some_and(|last| {
        let returns = function.info(last).traits.contains(Traits::RETURN);
        !returns && function.successors(block).next().is_none()
    })
}
