//! Where each lane of each virtual register holds a value that will still be read.
//!
//! Instructions are numbered in the order of the listing. Number `n` reads its sources at point `2n` and writes its
//! results at point `2n + 1`, so a result can share a register with a source that dies there.
//!
//! One walk finds what is live within each block. The lanes that are read before they are written in some block are
//! then followed backward through the graph, 64 at a time, and only through the blocks where one of them is live.

use std::collections::BinaryHeap;
use std::ops::Range;

use cranelift_entity::{EntityRef, SecondaryMap};

use super::Cfg;
use crate::ir::{Block, Function, Inst, Operand, Part, Type, Value, op};

/// The points `start..end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Segment {
    pub start: u32,
    pub end: u32,
}

impl Segment {
    /// Otherwise it starts at the top of a block.
    pub fn starts_at_definition(self) -> bool {
        self.start % 2 == 1
    }
}

/// The lanes, one bit each, of a register of some type or of a part of it.
pub type LanesOf<'a> = &'a dyn Fn(Type, Option<Part>) -> u8;

/// The numbers of the bits that are set.
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(bit)
    })
}

/// Lanes are numbered through the whole function.
#[derive(Debug, Default)]
pub struct Liveness {
    order: Vec<Inst>,
    numbers: Vec<u32>,
    blocks: Vec<Block>,
    /// Each block's index in `blocks`, and its points.
    places: SecondaryMap<Block, (u32, Segment)>,
    first_lanes: Vec<u32>,
    first_segments: Vec<u32>,
    segments: Vec<Segment>,
    settled: Vec<bool>,
}

/// A segment of one lane that starts in the block with this index.
#[derive(Clone, Copy, Default)]
struct Local {
    lane: u32,
    block: u32,
    segment: Segment,
}

impl Liveness {
    pub fn new(function: &Function, cfg: &Cfg, lanes_of: LanesOf) -> Liveness {
        let mut liveness = Liveness::default();
        liveness.number(function, lanes_of);
        let mut locals = liveness.within_blocks(function, lanes_of);
        locals = group_by_lane(&locals, liveness.lane_count());
        let mut flow = Flow::new(&liveness, cfg);
        let through = flow.solve(&mut locals);
        liveness.settled = flow.settled;
        liveness.gather(&locals, &through);
        liveness
    }

    fn number(&mut self, function: &Function, lanes_of: LanesOf) {
        self.order.reserve(function.size());
        self.numbers = vec![0; function.inst_count()];
        self.first_lanes = vec![0; function.value_count() + 1];
        for block in function.blocks() {
            let start = self.point_count();
            for inst in function.insts(block) {
                self.numbers[inst.index()] = self.order.len() as u32;
                self.order.push(inst);
                for value in function.defs(inst).iter().filter_map(|def| def.value()) {
                    self.first_lanes[value.index() + 1] = lanes_of(function.ty(value), None).count_ones();
                }
            }
            self.places[block] = (self.blocks.len() as u32, Segment { start, end: self.point_count() });
            self.blocks.push(block);
        }
        for index in 1..self.first_lanes.len() {
            self.first_lanes[index] += self.first_lanes[index - 1];
        }
    }

    /// The segments that each block shows by itself, in the order of the listing.
    fn within_blocks(&self, function: &Function, lanes_of: LanesOf) -> Vec<Local> {
        let mut locals: Vec<Local> = Vec::with_capacity(self.order.len() * 2);
        let mut latest = vec![usize::MAX; self.lane_count()];
        let mut phi_sources = self.phi_sources(function).into_iter().peekable();
        for (index, &block) in self.blocks.iter().enumerate() {
            let (index, span) = (index as u32, self.span(block));
            // A segment that starts at an odd point is a definition; one at an even point is a use.
            let mut mention = |operand: Operand, point: u32, end: u32| {
                for lane in self.lanes_in(function, operand, lanes_of) {
                    let reads = point.is_multiple_of(2);
                    match locals.get_mut(latest[lane]).filter(|open| reads && open.block == index) {
                        Some(open) => open.segment.end = end,
                        None => {
                            latest[lane] = locals.len();
                            let segment = Segment { start: if reads { span.start } else { point }, end };
                            locals.push(Local { lane: lane as u32, block: index, segment });
                        }
                    }
                }
            };
            for point in (span.start..span.end).step_by(2) {
                let inst = self.inst_at(point);
                if function.opcode(inst) != op::PHI {
                    function.sources(inst).iter().for_each(|&source| mention(source, point, point + 1));
                }
                function.defs(inst).iter().for_each(|&def| mention(def, point + 1, point + 2));
            }
            while let Some((_, source)) = phi_sources.next_if(|entry| entry.0 == index) {
                mention(source, span.end, span.end);
            }
        }
        locals
    }

    /// A phi reads each source at the end of the block that it comes from.
    fn phi_sources(&self, function: &Function) -> Vec<(u32, Operand)> {
        let phis = self.blocks.iter().flat_map(|&block| function.phis(block));
        let entries = phis.flat_map(|phi| function.incoming(phi));
        let mut sources: Vec<_> = entries.map(|(source, from)| (self.places[from].0, source)).collect();
        sources.sort_unstable_by_key(|entry| entry.0);
        sources
    }

    /// Merges both kinds of segment into one ordered list for each lane.
    fn gather(&mut self, locals: &[Local], through: &[Local]) {
        let through = group_by_lane(through, self.lane_count());
        let (mut locals, mut through) = (locals.iter().peekable(), through.iter().peekable());
        self.segments.reserve(locals.len());
        for lane in 0..self.lane_count() as u32 {
            let first = self.segments.len();
            self.first_segments.push(first as u32);
            loop {
                let local = locals.peek().filter(|next| next.lane == lane).map(|next| next.segment.start);
                let next = through.next_if(|next| next.lane == lane && local.is_none_or(|at| next.segment.start <= at));
                let Some(&Local { segment, .. }) = next.or_else(|| locals.next_if(|next| next.lane == lane)) else {
                    break;
                };
                let continues = self.settled[lane as usize] && !segment.starts_at_definition();
                match self.segments[first..].last_mut() {
                    Some(last) if segment.start < last.end + u32::from(continues) => {
                        last.end = last.end.max(segment.end)
                    }
                    _ => self.segments.push(segment),
                }
            }
        }
        self.first_segments.push(self.segments.len() as u32);
    }
}

/// Questions.
impl Liveness {
    pub fn point_count(&self) -> u32 {
        self.order.len() as u32 * 2
    }

    /// The instructions, in the order of the listing.
    pub fn order(&self) -> &[Inst] {
        &self.order
    }

    /// Where an instruction reads its sources.
    #[inline]
    pub fn point(&self, inst: Inst) -> u32 {
        self.numbers[inst.index()] * 2
    }

    #[inline]
    pub fn inst_at(&self, point: u32) -> Inst {
        self.order[point as usize / 2]
    }

    pub fn span(&self, block: Block) -> Segment {
        self.places[block].1
    }

    pub fn block_at(&self, point: u32) -> Block {
        self.blocks[self.blocks.partition_point(|&block| self.span(block).end <= point)]
    }

    pub fn lane_count(&self) -> usize {
        self.first_lanes.last().map_or(0, |&count| count as usize)
    }

    /// Empty for a value that nothing defines, or that is newer than this analysis.
    #[inline]
    pub fn lanes(&self, value: Value) -> Range<usize> {
        match self.first_lanes.get(value.index()..value.index() + 2) {
            Some(&[start, end]) => start as usize..end as usize,
            _ => 0..0,
        }
    }

    /// The lanes that an operand names.
    #[inline]
    pub fn lanes_in(
        &self,
        function: &Function,
        operand: Operand,
        lanes_of: LanesOf,
    ) -> impl Iterator<Item = usize> + use<> {
        let (lanes, named) = match operand {
            Operand::Value(value) => (self.lanes(value), u8::MAX),
            Operand::Part(value, part) => (self.lanes(value), lanes_of(function.ty(value), Some(part))),
            _ => (0..0, 0),
        };
        let first = lanes.start;
        lanes.filter(move |lane| named >> (lane - first) & 1 == 1)
    }

    /// The values that have a definition, in the order of their ids.
    pub fn values(&self) -> impl Iterator<Item = Value> + '_ {
        (0..self.first_lanes.len() - 1).map(Value::new).filter(|&value| !self.lanes(value).is_empty())
    }

    /// The segments of all lanes, one lane after another.
    pub fn all_segments(&self) -> &[Segment] {
        &self.segments
    }

    /// Where a lane's segments lie in [`Liveness::all_segments`].
    #[inline]
    pub fn segment_numbers(&self, lane: usize) -> Range<usize> {
        self.first_segments[lane] as usize..self.first_segments[lane + 1] as usize
    }

    /// In order. Each definition starts a new one.
    #[inline]
    pub fn segments(&self, lane: usize) -> &[Segment] {
        &self.segments[self.segment_numbers(lane)]
    }

    /// The number of the segment in which a lane is live at a point.
    pub fn segment_at(&self, lane: usize, point: u32) -> Option<usize> {
        let segments = self.segments(lane);
        let index = segments.partition_point(|segment| segment.end <= point);
        segments.get(index).filter(|segment| segment.start <= point).map(|_| self.segment_numbers(lane).start + index)
    }

    /// Which of a value's own lanes are live at a point.
    pub fn live_lanes(&self, value: Value, point: u32) -> u8 {
        let live = self.lanes(value).map(|lane| self.segment_at(lane, point).is_some());
        live.enumerate().fold(0, |lanes, (index, live)| lanes | u8::from(live) << index)
    }

    /// Whether one block holds all the lane's definitions and dominates its uses, so that every other block sees the
    /// last of them. Only such a lane has segments that run on from a definition into the next block.
    pub fn is_settled(&self, lane: usize) -> bool {
        self.settled[lane]
    }

    /// Where any lane of a value is live, in order.
    pub fn range(&self, value: Value) -> Vec<Segment> {
        let mut range: Vec<Segment> = self.lanes(value).flat_map(|lane| self.segments(lane)).copied().collect();
        range.sort_unstable();
        range.dedup_by(|next, last| {
            let touches = next.start <= last.end;
            last.end = if touches { last.end.max(next.end) } else { last.end };
            touches
        });
        range
    }

    /// How many lanes are live at each point, of the values that count.
    pub fn pressure(&self, counts: &dyn Fn(Value) -> bool) -> Vec<u32> {
        let mut pressure = vec![0_u32; self.point_count() as usize + 1];
        for lane in self.values().filter(|&value| counts(value)).flat_map(|value| self.lanes(value)) {
            for &Segment { start, end } in self.segments(lane) {
                pressure[start as usize] = pressure[start as usize].wrapping_add(1);
                pressure[end as usize] = pressure[end as usize].wrapping_sub(1);
            }
        }
        for point in 1..pressure.len() {
            pressure[point] = pressure[point].wrapping_add(pressure[point - 1]);
        }
        pressure
    }
}

/// A counting sort, which keeps each lane's segments in order.
fn group_by_lane(locals: &[Local], lane_count: usize) -> Vec<Local> {
    if locals.is_empty() {
        return Vec::new();
    }
    let mut next = vec![0_u32; lane_count + 1];
    locals.iter().for_each(|local| next[local.lane as usize + 1] += 1);
    for lane in 1..lane_count {
        next[lane] += next[lane - 1];
    }
    let mut grouped = vec![Local::default(); locals.len()];
    for &local in locals {
        grouped[next[local.lane as usize] as usize] = local;
        next[local.lane as usize] += 1;
    }
    grouped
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

impl<'a> Flow<'a> {
    fn new(liveness: &'a Liveness, cfg: &'a Cfg) -> Flow<'a> {
        let bits = vec![Bits::default(); liveness.blocks.len()];
        Flow { liveness, cfg, bits, reached: Vec::new(), settled: vec![true; liveness.lane_count()] }
    }

    fn span(&self, block: u32) -> Segment {
        self.liveness.span(self.liveness.blocks[block as usize])
    }

    /// Extends the segments that leave their block, and gives those that pass through whole blocks.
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
        self.reached.sort_unstable();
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
