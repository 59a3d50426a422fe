//! The dependences among the instructions of one region, and the lanes that each reads and writes.

use smallvec::SmallVec;

use crate::analysis::Liveness;
use crate::ir::{Function, Inst, Operand};
use crate::passes::machine::liveness::lanes_of;
use crate::passes::machine::memory::Footprint;
use crate::passes::machine::pressure::{Pressure, class_of};
use crate::pipeline::Context;

/// The most instructions in a region, and the most accesses that are compared with each other.
pub const CAPACITY: usize = 512;
const ACCESSES_COMPARED: usize = 48;

/// An index into [`Region::nodes`].
pub type NodeIndex = u16;
/// Indices into [`Region::lanes`].
type LaneList = SmallVec<[u32; 4]>;

#[derive(Default)]
pub struct Node {
    /// Where its entries lie in [`Region::edges`].
    edges: std::ops::Range<usize>,
    /// How many edges lead to it from later instructions.
    pub followers: u32,
    latency: u32,
    pub slots: u8,
    /// The cycles that must pass before it can start.
    pub depth: u32,
    pub reads: LaneList,
    /// Those that it does not read too.
    pub writes: LaneList,
    /// The registers that all its sources take.
    pub demand: Pressure,
}

/// An instruction that must start at least `wait` cycles before the one that has this edge.
#[derive(Clone, Copy)]
pub struct Edge {
    pub earlier: NodeIndex,
    pub wait: u32,
}

pub struct Lane {
    number: usize,
    /// What it adds while it is live.
    pub weight: Pressure,
    pub is_live_below: bool,
    /// The last instruction so far that writes it, and those that have read it since.
    writer: Option<NodeIndex>,
    readers: SmallVec<[NodeIndex; 8]>,
}

/// Its buffers serve for all regions of a function.
pub struct Region<'a> {
    cx: &'a Context<'a>,
    liveness: &'a Liveness,
    indices: Vec<Option<u32>>,
    accesses: Vec<(NodeIndex, Footprint)>,
    edges: Vec<Edge>,
    pub nodes: Vec<Node>,
    pub lanes: Vec<Lane>,
}

impl<'a> Region<'a> {
    pub fn new(cx: &'a Context, liveness: &'a Liveness) -> Region<'a> {
        let indices = vec![None; liveness.lane_count()];
        Region { cx, liveness, indices, accesses: Vec::new(), edges: Vec::new(), nodes: Vec::new(), lanes: Vec::new() }
    }

    pub fn edges(&self, node: &Node) -> &[Edge] {
        &self.edges[node.edges.clone()]
    }

    /// Turns to the instructions that end before the point `after`.
    pub fn describe(&mut self, function: &Function, insts: &[Inst], after: u32) {
        self.lanes.drain(..).for_each(|lane| self.indices[lane.number] = None);
        self.nodes.clear();
        self.edges.clear();
        self.accesses.clear();
        for &inst in insts {
            let (latency, slots) = (self.cx.target.latency(function, inst), self.cx.target.slots(function, inst));
            let mut node = Node { latency, slots, edges: self.edges.len()..0, ..Node::default() };
            function.sources(inst).iter().for_each(|&source| self.list_lanes(function, source, after, &mut node.reads));
            function.defs(inst).iter().for_each(|&def| self.list_lanes(function, def, after, &mut node.writes));
            self.order_memory(function, inst);
            self.order_registers(&node);
            node.writes.retain(|lane| !node.reads.contains(lane));
            node.demand = node.reads.iter().fold(node.demand, |sum, &lane| sum + self.lanes[lane as usize].weight);
            node.edges.end = self.edges.len();
            for &Edge { earlier, wait } in &self.edges[node.edges.clone()] {
                let earlier = &mut self.nodes[usize::from(earlier)];
                earlier.followers += 1;
                node.depth = node.depth.max(earlier.depth + wait);
            }
            self.nodes.push(node);
        }
    }

    fn list_lanes(&mut self, function: &Function, operand: Operand, after: u32, list: &mut LaneList) {
        let Some(value) = operand.value() else { return };
        for number in self.liveness.lanes_in(function, operand, &|ty, part| lanes_of(self.cx.target, ty, part)) {
            let index = *self.indices[number].get_or_insert_with(|| {
                let mut weight = Pressure::default();
                weight.0[class_of(function, self.cx, value)] = 1;
                let is_live_below = self.liveness.segment_at(number, after).is_some();
                self.lanes.push(Lane { number, weight, is_live_below, writer: None, readers: SmallVec::new() });
                self.lanes.len() as u32 - 1
            });
            if !list.contains(&index) {
                list.push(index);
            }
        }
    }

    /// An access that is ordered with all before it stands for them from then on.
    fn order_memory(&mut self, function: &Function, inst: Inst) {
        let Some(mut footprint) = Footprint::of(function, self.cx, inst) else { return };
        let base_lanes = footprint.base.and_then(Operand::value).map_or(0..0, |base| self.liveness.lanes(base));
        let writers = base_lanes.filter_map(|number| self.lanes[self.indices[number]? as usize].writer);
        footprint.generation = writers.max().map_or(0, |writer| u64::from(writer) + 1);
        if self.accesses.len() == ACCESSES_COMPARED {
            footprint = Footprint::EVERYTHING;
        }
        let conflicting = self.accesses.iter().filter(|other| footprint.conflicts_with(&other.1, function, self.cx));
        self.edges.extend(conflicting.map(|other| Edge { earlier: other.0, wait: 0 }));
        if footprint.ordered {
            self.accesses.clear();
        }
        self.accesses.push((self.nodes.len() as NodeIndex, footprint));
    }

    fn order_registers(&mut self, node: &Node) {
        let own = self.nodes.len() as NodeIndex;
        for &index in &node.reads {
            let lane = &mut self.lanes[index as usize];
            self.edges
                .extend(lane.writer.map(|earlier| Edge { earlier, wait: self.nodes[usize::from(earlier)].latency }));
            lane.readers.push(own);
        }
        for &index in &node.writes {
            let lane = &mut self.lanes[index as usize];
            let users = lane.readers.drain(..).chain(lane.writer.replace(own)).filter(|&earlier| earlier != own);
            self.edges.extend(users.map(|earlier| Edge { earlier, wait: 0 }));
        }
    }
}
