//! List scheduling of one region, and the two measures of an order.

use super::region::{Lane, Node, NodeIndex, Region};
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
    /// The first cycle from `due` on that has room for an instruction that can take these slots.
    fn first_with_room(self, slots: u8, due: u32, width: u32) -> u32 {
        due.max(self.number + u32::from(self.issued >= width || slots & !self.taken == 0))
    }

    /// That cycle, with the node in it.
    fn with(self, node: &Node, due: u32, width: u32) -> Cycle {
        let number = self.first_with_room(node.slots, due, width);
        let Cycle { issued, taken, .. } = if number == self.number { self } else { Cycle::default() };
        let free = if node.slots.count_ones() < width { node.slots & !taken } else { 0 };
        Cycle { number, issued: issued + 1, taken: taken | free & free.wrapping_neg() }
    }
}

/// An instruction whose users are all placed, with what it is weighed by.
#[derive(Clone, Copy)]
struct Candidate {
    index: NodeIndex,
    slots: u8,
    due: u32,
    depth: u32,
}

/// Its buffers serve for all regions of a function.
#[derive(Default)]
pub struct ListScheduler {
    pub width: u32,
    /// What is live just after the region.
    pub below: Pressure,
    /// For each lane: its weight if it is live, and otherwise nothing.
    held: Vec<Pressure>,
    pressure: Pressure,
    /// For each node: a cycle, and how many edges still lead to it.
    times: Vec<(u32, u32)>,
    /// In the order of their indices.
    ready: Vec<Candidate>,
}

impl ListScheduler {
    fn start_at_bottom(&mut self, region: &Region) {
        self.held.clear();
        let held = |lane: &Lane| if lane.is_live_below { lane.weight } else { Pressure::default() };
        self.held.extend(region.lanes.iter().map(held));
        self.pressure = self.below;
    }

    /// Above an instruction, its results are no longer live and its sources are.
    #[inline]
    fn above(&self, node: &Node) -> Pressure {
        let lanes = node.writes.iter().chain(&node.reads);
        lanes.fold(self.pressure + node.demand, |pressure, &lane| pressure - self.held[lane as usize])
    }

    fn pass(&mut self, region: &Region, node: &Node) {
        self.pressure = self.above(node);
        node.writes.iter().for_each(|&lane| self.held[lane as usize] = Pressure::default());
        node.reads.iter().for_each(|&lane| self.held[lane as usize] = region.lanes[lane as usize].weight);
    }

    /// Picks, among the instructions whose users are all placed: what keeps within the registers, then what would not
    /// stall, then what has the longest chain above it. With no room at all it keeps to the given order, which the
    /// source's expressions made frugal.
    pub fn schedule(&mut self, region: &Region, limit: Pressure) -> Vec<NodeIndex> {
        self.start_at_bottom(region);
        self.times.clear();
        self.times.extend(region.nodes.iter().map(|node| (0, node.followers)));
        for (index, _) in (0..).zip(&region.nodes).filter(|(_, node)| node.followers == 0) {
            self.make_ready(region, index);
        }
        let (mut order, mut cycle) = (Vec::with_capacity(region.nodes.len()), Cycle::default());
        while !self.ready.is_empty() {
            let at = self.choose(region, cycle, limit);
            let Candidate { index, due, .. } = self.ready.remove(at);
            let node = &region.nodes[usize::from(index)];
            cycle = cycle.with(node, due, self.width);
            self.pass(region, node);
            order.push(index);
            for edge in region.edges(node) {
                let (due, waiting) = &mut self.times[usize::from(edge.earlier)];
                (*due, *waiting) = ((*due).max(cycle.number + edge.wait), *waiting - 1);
                if *waiting == 0 {
                    self.make_ready(region, edge.earlier);
                }
            }
        }
        order.reverse();
        order
    }

    fn make_ready(&mut self, region: &Region, index: NodeIndex) {
        let (node, (due, _)) = (&region.nodes[usize::from(index)], self.times[usize::from(index)]);
        let at = self.ready.iter().rposition(|other| other.index < index).map_or(0, |before| before + 1);
        self.ready.insert(at, Candidate { index, slots: node.slots, due, depth: node.depth });
    }

    /// A position in `ready`. Of equals, the one that stood lowest wins.
    fn choose(&self, region: &Region, cycle: Cycle, limit: Pressure) -> usize {
        let (mut best, mut best_merit) = (self.ready.len() - 1, 0);
        let allowed_excess = (self.pressure.excess(limit) - 1).max(0);
        for at in (self.ready.len().saturating_sub(CHOICES)..self.ready.len()).rev() {
            let Candidate { index, slots, due, depth } = self.ready[at];
            let merit = u64::from(!cycle.first_with_room(slots, due, self.width)) << 32 | u64::from(depth);
            if merit > best_merit && self.above(&region.nodes[usize::from(index)]).excess(limit) <= allowed_excess {
                (best, best_merit) = (at, merit);
            }
        }
        best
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
