//! Follows lanes backward from the blocks that read them to the blocks that write them.

use std::collections::BinaryHeap;

use super::{Liveness, Local, Segment, set_bits};
use crate::analysis::Cfg;
use crate::sorting::Sorting;

/// Extends the segments that leave their block. Gives the segments that pass through whole blocks, and for each lane
/// whether it is [settled](Liveness::is_settled).
pub(super) fn solve(liveness: &Liveness, cfg: &Cfg, locals: &mut [Local]) -> (Vec<Local>, Vec<bool>) {
    let bits = vec![Bits::default(); liveness.blocks.len()];
    let mut flow = Flow { liveness, cfg, bits, reached: Vec::new(), settled: vec![true; liveness.lane_count()] };
    (flow.solve(locals), flow.settled)
}

/// What one block does with a batch of 64 lanes.
#[derive(Clone, Copy, Default)]
struct Bits {
    written: u64,
    live_in: u64,
    live_out: u64,
    queued: bool,
}

/// The backward flow between blocks, which go by their index in the listing.
struct Flow<'a> {
    liveness: &'a Liveness,
    cfg: &'a Cfg,
    bits: Vec<Bits>,
    /// The blocks whose `live_out` is not empty.
    reached: Vec<u32>,
    settled: Vec<bool>,
}

impl Flow<'_> {
    fn span(&self, block: u32) -> Segment {
        self.liveness.span(self.liveness.blocks[block as usize])
    }

    fn solve(&mut self, locals: &mut [Local]) -> Vec<Local> {
        let mut global: Vec<&mut [Local]> = Vec::new();
        for of_lane in locals.chunk_by_mut(|first, second| first.lane == second.lane) {
            let mut writers = of_lane.iter().filter(|local| local.segment.starts_at_definition());
            let home = writers.next().map(|local| local.block);
            self.settled[of_lane[0].lane as usize] = writers.all(|local| Some(local.block) == home);
            if of_lane.iter().any(|local| !local.segment.starts_at_definition()) {
                global.push(of_lane);
            }
        }
        let mut through = Vec::new();
        for batch in global.chunks_mut(64) {
            self.propagate(batch);
            self.list_through(batch, &mut through);
            self.extend_and_clear(batch);
        }
        through
    }

    /// Later blocks go first, so that most blocks are visited once for the whole batch.
    fn propagate(&mut self, batch: &[&mut [Local]]) {
        let mut queue = BinaryHeap::new();
        for (bit, of_lane) in batch.iter().enumerate() {
            for local in of_lane.iter() {
                let bits = &mut self.bits[local.block as usize];
                if local.segment.starts_at_definition() {
                    bits.written |= 1 << bit;
                } else {
                    bits.live_in |= 1 << bit;
                    queue.extend((!std::mem::replace(&mut bits.queued, true)).then_some(local.block));
                }
            }
        }
        while let Some(block) = queue.pop() {
            self.bits[block as usize].queued = false;
            let live = self.bits[block as usize].live_in;
            for &predecessor in self.cfg.predecessors(self.liveness.blocks[block as usize]) {
                let index = self.liveness.places[predecessor].0;
                let bits = &mut self.bits[index as usize];
                self.reached.extend((bits.live_out == 0).then_some(index));
                bits.live_out |= live;
                if live & !bits.written & !bits.live_in != 0 {
                    bits.live_in |= live & !bits.written;
                    queue.extend((!std::mem::replace(&mut bits.queued, true)).then_some(index));
                }
            }
        }
        for bit in set_bits(self.bits[0].live_in) {
            self.settled[batch[bit][0].lane as usize] = false;
        }
    }

    /// One segment for each run of neighbouring blocks, found by comparing each block with the ones beside it.
    fn list_through(&mut self, batch: &[&mut [Local]], through: &mut Vec<Local>) {
        self.reached.order();
        let passing = |block: u32| self.bits.get(block as usize).map_or(0, |bits| bits.live_out & !bits.written);
        let mut starts = [0; 64];
        for &block in &self.reached {
            for bit in set_bits(passing(block) & !passing(block.wrapping_sub(1))) {
                starts[bit] = block;
            }
            for bit in set_bits(passing(block) & !passing(block + 1)) {
                let segment = Segment { start: self.span(starts[bit]).start, end: self.span(block).end };
                through.push(Local { lane: batch[bit][0].lane, block: starts[bit], segment });
            }
        }
    }

    fn extend_and_clear(&mut self, batch: &mut [&mut [Local]]) {
        for (bit, of_lane) in batch.iter_mut().enumerate() {
            for in_block in of_lane.chunk_by_mut(|first, second| first.block == second.block) {
                if let Some(last) = in_block.last_mut()
                    && self.bits[last.block as usize].live_out >> bit & 1 == 1
                {
                    last.segment.end = self.span(last.block).end;
                }
            }
        }
        let mentioned = batch.iter().flat_map(|of_lane| of_lane.iter()).map(|local| local.block);
        for block in self.reached.drain(..).chain(mentioned) {
            self.bits[block as usize] = Bits::default();
        }
    }
}
