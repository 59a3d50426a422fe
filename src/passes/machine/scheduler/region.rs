//! The dependences among the instructions of one region, and what each does to the number of live values.

use smallvec::SmallVec;

use crate::analysis::{Liveness, set_bits};
use crate::ir::{Function, Inst, Operand, Value};
use crate::passes::machine::liveness::lanes_of;
use crate::passes::machine::memory::Footprint;
use crate::passes::machine::queries::is_scarce;
use crate::pipeline::Context;

/// A set of the region's instructions is one word.
pub const CAPACITY: usize = 64;

/// Counts of live lanes: ordinary ones, and those of a class that is too small to share a limit with them.
#[derive(Clone, Copy, Default)]
pub struct Pressure(pub [i32; 2]);

impl Pressure {
    pub fn excess(self, limit: Pressure) -> i32 {
        (self.0[0] - limit.0[0]).max(0) + (self.0[1] - limit.0[1]).max(0)
    }

    pub fn total(self) -> i32 {
        self.0[0] + self.0[1]
    }
}

/// One lane, as an index into [`Region::lanes`].
pub type LaneIndex = u32;

#[derive(Default)]
pub struct Node {
    /// The instructions whose results it reads.
    pub producers: u64,
    /// All that must come before it, the producers included.
    pub earlier: u64,
    pub later: u64,
    pub latency: u32,
    /// The cycles that must pass before it can start.
    pub depth: u32,
    pub reads: SmallVec<[LaneIndex; 4]>,
    pub writes: SmallVec<[LaneIndex; 4]>,
}

pub struct Lane {
    number: usize,
    /// An index into [`Pressure`].
    pub class: usize,
    pub is_live_below: bool,
    /// The last instruction so far that writes it, and those that have read it since.
    writer: u64,
    readers: u64,
}

/// Its buffers serve for all regions of a function.
pub struct Region<'a> {
    cx: &'a Context<'a>,
    liveness: &'a Liveness,
    pressures: [Vec<u32>; 2],
    indices: Vec<Option<LaneIndex>>,
    accesses: Vec<(u64, Footprint)>,
    pub nodes: Vec<Node>,
    pub lanes: Vec<Lane>,
    /// What is live just after the region.
    pub below: Pressure,
    pub limit: Pressure,
}

fn class_of(function: &Function, cx: &Context, value: Value) -> usize {
    usize::from(is_scarce(cx.target, function.ty(value)))
}

impl<'a> Region<'a> {
    pub fn new(function: &Function, cx: &'a Context, liveness: &'a Liveness) -> Region<'a> {
        let classes = cx.target.register_file().map_or(&[][..], |file| file.classes);
        let scarce = classes.iter().find(|class| class.spills_to.is_some()).map_or(0, |class| class.registers.len());
        Region {
            cx,
            liveness,
            pressures: [0, 1].map(|class| liveness.pressure(&|value| class_of(function, cx, value) == class)),
            indices: vec![None; liveness.lane_count()],
            accesses: Vec::new(),
            nodes: Vec::new(),
            lanes: Vec::new(),
            below: Pressure::default(),
            limit: Pressure([cx.target.machine_costs().pressure_limit as i32, scarce as i32]),
        }
    }

    /// Turns to another stretch of instructions. Reordering earlier ones has changed nothing at its ends.
    pub fn describe(&mut self, function: &Function, insts: &[Inst]) {
        self.lanes.drain(..).for_each(|lane| self.indices[lane.number] = None);
        self.nodes.clear();
        self.accesses.clear();
        let after = self.liveness.point(insts[insts.len() - 1]) + 2;
        self.below = Pressure([0, 1].map(|class| self.pressures[class][after as usize] as i32));
        for &inst in insts {
            let mut node = Node { latency: self.cx.target.latency(function, inst), ..Node::default() };
            function.sources(inst).iter().for_each(|&source| self.list_lanes(function, source, after, &mut node.reads));
            function.defs(inst).iter().for_each(|&def| self.list_lanes(function, def, after, &mut node.writes));
            self.order_memory(function, inst, &mut node);
            self.add(node);
        }
    }

    fn list_lanes(&mut self, function: &Function, operand: Operand, after: u32, list: &mut SmallVec<[LaneIndex; 4]>) {
        let Some(value) = operand.value() else { return };
        for number in self.liveness.lanes_in(function, operand, &|ty, part| lanes_of(self.cx.target, ty, part)) {
            let index = *self.indices[number].get_or_insert_with(|| {
                let (class, is_live_below) =
                    (class_of(function, self.cx, value), self.liveness.segment_at(number, after).is_some());
                self.lanes.push(Lane { number, class, is_live_below, writer: 0, readers: 0 });
                (self.lanes.len() - 1) as LaneIndex
            });
            if !list.contains(&index) {
                list.push(index);
            }
        }
    }

    fn order_memory(&mut self, function: &Function, inst: Inst, node: &mut Node) {
        let Some(mut footprint) = Footprint::of(function, self.cx, inst) else { return };
        let base_lanes = footprint.base.and_then(Operand::value).map_or(0..0, |base| self.liveness.lanes(base));
        let writers =
            base_lanes.filter_map(|number| self.indices[number]).map(|index| self.lanes[index as usize].writer);
        footprint.generation = writers.fold(0, |all, writer| all | writer);
        let conflicting = self.accesses.iter().filter(|other| footprint.conflicts_with(&other.1, function, self.cx));
        node.earlier = conflicting.fold(0, |all, other| all | other.0);
        self.accesses.push((1 << self.nodes.len(), footprint));
    }

    fn add(&mut self, mut node: Node) {
        let own = 1 << self.nodes.len();
        for &index in &node.reads {
            let lane = &mut self.lanes[index as usize];
            node.producers |= lane.writer;
            lane.readers |= own;
        }
        for &index in &node.writes {
            let lane = &mut self.lanes[index as usize];
            node.earlier |= std::mem::replace(&mut lane.writer, own) | std::mem::take(&mut lane.readers);
        }
        node.earlier = (node.earlier | node.producers) & !own;
        for index in set_bits(node.earlier) {
            node.depth = node.depth.max(self.nodes[index].depth + self.wait(index, &node));
            self.nodes[index].later |= own;
        }
        self.nodes.push(node);
    }

    /// The cycles from the start of an earlier instruction until one that depends on it may start.
    pub fn wait(&self, earlier: usize, node: &Node) -> u32 {
        if node.producers >> earlier & 1 == 1 { self.nodes[earlier].latency } else { 0 }
    }
}
