//! Where each lane of each virtual register holds a value that will still be read.
//!
//! Instructions are numbered in the order of the listing. Number `n` reads its sources at point `2n` and writes its
//! results at point `2n + 1`, so a result can share a register with a source that dies there.
//!
//! One walk finds what is live within each block. The lanes that are read before they are written in some block are
//! then followed backward through the graph, 64 at a time, and only through the blocks where one of them is live.

mod flow;

use std::ops::Range;

use cranelift_entity::{EntityRef, SecondaryMap};

use super::Cfg;
use crate::ir::{Block, Function, Inst, Operand, Part, Slot, SlotData, SlotKind, Traits, Type, Value, op};
use crate::sorting::Sorting;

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
    /// Covers only the values that are `wanted`, or all. The others get no lanes.
    pub fn new(function: &Function, cfg: &Cfg, lanes_of: LanesOf, wanted: Option<&[Value]>) -> Liveness {
        let mut liveness = Liveness::numbering(function);
        let mut counts = Vec::with_capacity(function.value_count() + 1);
        counts.resize(function.value_count(), 0);
        let mut count = |value: Value| counts[value.index()] = lanes_of(function.ty(value), None).count_ones();
        match wanted {
            Some(values) => values.iter().copied().for_each(count),
            None => liveness
                .order
                .iter()
                .flat_map(|&inst| function.defs(inst))
                .filter_map(|def| def.value())
                .for_each(&mut count),
        }
        liveness.number_lanes(counts);
        let locals =
            liveness.within_blocks(function, false, |_, operand| liveness.lanes_in(function, operand, lanes_of));
        liveness.completed(cfg, &locals)
    }

    /// The same for the words of spill slots, which stores define and loads use.
    pub fn of_spill_slots(function: &Function, cfg: &Cfg) -> Liveness {
        let mut liveness = Liveness::numbering(function);
        let words =
            |data: &SlotData| if data.kind == SlotKind::Spill { data.size.div_ceil(4).min(8) as u32 } else { 0 };
        liveness.number_lanes(function.slots().values().map(words).collect());
        let locals = liveness.within_blocks(function, true, |inst, operand| {
            let Operand::Slot(slot, offset) = operand else { return 0..0 };
            let words = function.attributes(inst).ty.bits().div_ceil(32);
            let all = liveness.lanes(Value::new(slot.index()));
            let first = all.start.saturating_add(offset as usize / 4);
            first..all.end.min(first.saturating_add(words as usize))
        });
        liveness.completed(cfg, &locals)
    }

    fn numbering(function: &Function) -> Liveness {
        let (order, numbers) = (Vec::with_capacity(function.size()), vec![0; function.inst_count()]);
        let mut liveness = Liveness { order, numbers, ..Liveness::default() };
        for block in function.blocks() {
            let start = liveness.point_count();
            for inst in function.insts(block) {
                liveness.numbers[inst.index()] = liveness.order.len() as u32;
                liveness.order.push(inst);
            }
            liveness.places[block] = (liveness.blocks.len() as u32, Segment { start, end: liveness.point_count() });
            liveness.blocks.push(block);
        }
        liveness
    }

    fn number_lanes(&mut self, mut counts: Vec<u32>) {
        counts.push(0);
        counts.iter_mut().fold(0, |first, count| first + std::mem::replace(count, first));
        self.first_lanes = counts;
    }

    fn completed(mut self, cfg: &Cfg, locals: &[Local]) -> Liveness {
        let mut locals = group_by_lane(locals, self.lane_count());
        let (through, settled) = flow::solve(&self, cfg, &mut locals);
        self.settled = settled;
        self.gather(&locals, &through);
        self
    }

    /// The segments that each block shows by itself, in the order of the listing.
    fn within_blocks<L: Iterator<Item = usize>>(
        &self,
        function: &Function,
        stores_define: bool,
        lanes: impl Fn(Inst, Operand) -> L,
    ) -> Vec<Local> {
        let mut locals: Vec<Local> = Vec::with_capacity(self.order.len() * 2);
        let mut latest = vec![usize::MAX; self.lane_count()];
        let is_tracked =
            |operand: &&Operand| operand.value().map_or(stores_define, |value| !self.lanes(value).is_empty());
        let mut phi_sources = self.phi_sources(function).into_iter().peekable();
        for (index, &block) in self.blocks.iter().enumerate() {
            let (index, span) = (index as u32, self.span(block));
            // A segment that starts at an odd point is a definition; one at an even point is a use.
            let mut mention = |inst: Inst, operand: Operand, point: u32, end: u32| {
                for lane in lanes(inst, operand) {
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
                    let at = point + u32::from(stores_define && function.info(inst).traits.contains(Traits::WRITES));
                    function
                        .sources(inst)
                        .iter()
                        .filter(is_tracked)
                        .for_each(|&source| mention(inst, source, at, at + 1));
                }
                function.defs(inst).iter().filter(is_tracked).for_each(|&def| mention(inst, def, point + 1, point + 2));
            }
            while let Some((_, source)) = phi_sources.next_if(|entry| entry.0 == index) {
                mention(self.inst_at(span.start), source, span.end, span.end);
            }
        }
        locals
    }

    /// A phi reads each source at the end of the block that it comes from.
    fn phi_sources(&self, function: &Function) -> Vec<(u32, Operand)> {
        let phis = self.blocks.iter().flat_map(|&block| function.phis(block));
        let entries = phis.flat_map(|phi| function.incoming(phi));
        let mut sources: Vec<_> = entries.map(|(source, from)| (self.places[from].0, source)).collect();
        sources.order_by(|entry| entry.0);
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
        range.order();
        range.dedup_by(|next, last| {
            let touches = next.start <= last.end;
            last.end = if touches { last.end.max(next.end) } else { last.end };
            touches
        });
        range
    }

    /// The same for a slot, in [`Liveness::of_spill_slots`].
    pub fn slot_range(&self, slot: Slot) -> Vec<Segment> {
        self.range(Value::new(slot.index()))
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
