//! List scheduling of one region, and the two measures of an order.

use std::cmp::Reverse;

use super::region::{Node, NodeIndex, Region};
use crate::passes::machine::pressure::Pressure;

/// So many of the instructions that could come next are weighed, those that stood lowest.
const CHOICES: usize = 24;

/// One cycle, as it fills.
#[derive(Clone, Copy, Default)]
struct Cycle {
    number: u32,
    issued: u32,
    /// The slots of the instructions that cannot take just any.
    taken: u8,
}

impl Cycle {
    /// The first cycle from `due` on that has room for a node, with the node in it.
    fn with(self, node: &Node, due: u32, width: u32) -> Cycle {
        let has_room = due <= self.number && self.issued < width && node.slots & !self.taken != 0;
        let Cycle { number, issued, taken } =
            if has_room { self } else { Cycle { number: due.max(self.number + 1), ..Cycle::default() } };
        let free = if node.slots.count_ones() < width { node.slots & !taken } else { 0 };
        Cycle { number, issued: issued + 1, taken: taken | free & free.wrapping_neg() }
    }
}

/// Its buffers serve for all regions of a function.
#[derive(Default)]
pub struct ListScheduler {
    pub width: u32,
    /// What is live just after the region.
    pub below: Pressure,
    is_live: Vec<bool>,
    pressure: Pressure,
    /// For each node: a cycle, and how many edges still lead to it.
    times: Vec<(u32, u32)>,
    ready: Vec<NodeIndex>,
}

impl ListScheduler {
    fn start_at_bottom(&mut self, region: &Region) {
        self.is_live.clear();
        self.is_live.extend(region.lanes.iter().map(|lane| lane.is_live_below));
        self.pressure = self.below;
    }

    /// Above an instruction, its results are no longer live and its sources are.
    fn above(&self, region: &Region, node: &Node) -> Pressure {
        let mut pressure = self.pressure;
        for &lane in node.writes.iter().filter(|lane| !node.reads.contains(lane)) {
            pressure.0[region.lanes[lane as usize].class] -= i32::from(self.is_live[lane as usize]);
        }
        for &lane in &node.reads {
            pressure.0[region.lanes[lane as usize].class] += i32::from(!self.is_live[lane as usize]);
        }
        pressure
    }

    fn pass(&mut self, region: &Region, node: &Node) {
        self.pressure = self.above(region, node);
        node.writes.iter().for_each(|&lane| self.is_live[lane as usize] = false);
        node.reads.iter().for_each(|&lane| self.is_live[lane as usize] = true);
    }

    /// Picks, among the instructions whose users are all placed: what keeps within the registers, then what would not
    /// stall, then what has the longest chain above it. With no room at all it keeps to the given order, which the
    /// source's expressions made frugal.
    pub fn schedule(&mut self, region: &Region, limit: Pressure) -> Vec<NodeIndex> {
        self.start_at_bottom(region);
        self.times.clear();
        self.times.extend(region.nodes.iter().map(|node| (0, node.followers)));
        self.ready.extend((0..).zip(&region.nodes).filter(|entry| entry.1.followers == 0).map(|entry| entry.0));
        let (mut order, mut cycle) = (Vec::with_capacity(region.nodes.len()), Cycle::default());
        loop {
            let merit = |&at: &usize| {
                let index = usize::from(self.ready[at]);
                let (node, above) = (&region.nodes[index], self.above(region, &region.nodes[index]));
                let fits = above.excess(limit) == 0 || above.excess(limit) < self.pressure.excess(limit);
                (fits.then(|| (Reverse(cycle.with(node, self.times[index].0, self.width).number), node.depth)), index)
            };
            let Some(at) = (self.ready.len().saturating_sub(CHOICES)..self.ready.len()).max_by_key(merit) else {
                break;
            };
            let index = self.ready.remove(at);
            let node = &region.nodes[usize::from(index)];
            cycle = cycle.with(node, self.times[usize::from(index)].0, self.width);
            self.pass(region, node);
            order.push(index);
            for edge in region.edges(node) {
                let (due, waiting) = &mut self.times[usize::from(edge.earlier)];
                (*due, *waiting) = ((*due).max(cycle.number + edge.wait), *waiting - 1);
                if *waiting == 0 {
                    self.ready.insert(self.ready.partition_point(|&other| other < edge.earlier), edge.earlier);
                }
            }
        }
        order.reverse();
        order
    }

    /// How long an order takes on a machine that starts instructions in turn and waits for their sources.
    pub fn cycles(&mut self, region: &Region, order: &[NodeIndex]) -> u32 {
        self.times.resize(region.nodes.len(), (0, 0));
        let mut cycle = Cycle::default();
        for index in order.iter().map(|&index| usize::from(index)) {
            let node = &region.nodes[index];
            let due = region.edges(node).iter().map(|edge| self.times[usize::from(edge.earlier)].0 + edge.wait).max();
            cycle = cycle.with(node, due.unwrap_or(0), self.width);
            self.times[index].0 = cycle.number;
        }
        cycle.number + 1
    }

    /// What no order can beat.
    pub fn fewest_cycles(&self, region: &Region) -> u32 {
        region.nodes.iter().map(|node| node.depth + 1).fold((region.nodes.len() as u32).div_ceil(self.width), u32::max)
    }

    /// The most that is live at once.
    pub fn peak(&mut self, region: &Region, order: &[NodeIndex]) -> Pressure {
        self.start_at_bottom(region);
        order.iter().rev().fold(self.below, |peak, &index| {
            self.pass(region, &region.nodes[usize::from(index)]);
            peak.max(self.pressure)
        })
    }
}
