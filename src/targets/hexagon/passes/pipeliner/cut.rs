//! Finds where to cut a loop's body, by estimating the packets of each choice.

use std::cmp::Reverse;

use crate::analysis::set_bits;
use crate::ir::{Block, Function, Inst, Operand, Traits, op};
use crate::passes::machine::memory::Footprint;
use crate::passes::machine::queries::names_physical_register;
use crate::pipeline::Context;
use crate::sorting::Sorting;
use crate::targets::hexagon::properties::{self, Unit, needs_extender};

/// A set of the body's instructions, one bit each.
pub type Set = u64;

const LONGEST_BODY: usize = 60;
/// Each word that the first stage hands to the second takes one more register.
const MOST_HANDED_OVER: u32 = 8;

/// The instructions that one must follow: in a later packet, or in none that is earlier.
#[derive(Clone, Copy, Default)]
struct Needs {
    strictly: Set,
    loosely: Set,
}

struct Node {
    inst: Inst,
    slots: u8,
    words: u8,
    /// What holding its results costs in registers. A predicate counts for several.
    weight: u32,
    readers: Set,
    /// In its own iteration, and in the one before.
    within: Needs,
    across: Needs,
}

pub struct Body(Vec<Node>);

impl Body {
    pub fn of(function: &Function, cx: &Context, block: Block) -> Option<Body> {
        let work =
            function.insts(block).filter(|&inst| function.opcode(inst) != op::PHI && function.next(inst).is_some());
        let insts: Vec<Inst> = work.take(LONGEST_BODY + 1).collect();
        let is_bound = |&inst: &Inst| {
            function.traits(inst).intersects(Traits::EFFECTS | Traits::PINNED | Traits::CALL)
                || names_physical_register(function, inst)
        };
        let carries_constant =
            |phi| function.incoming(phi).any(|(input, from)| from == block && !matches!(input, Operand::Value(_)));
        if insts.len() > LONGEST_BODY || insts.iter().any(is_bound) || function.phis(block).any(carries_constant) {
            return None;
        }
        let mut body = Body(insts.iter().map(|&inst| Node::new(function, inst)).collect());
        body.link_registers(function, block, &insts);
        body.link_memory(function, cx, block);
        Some(body)
    }

    fn link_registers(&mut self, function: &Function, block: Block, insts: &[Inst]) {
        let maker =
            |operand: Operand| function.definition(operand.value()?).filter(|&inst| function.block_of(inst) == block);
        let index_of = |inst| insts.iter().position(|&member| member == inst);
        for (index, &inst) in insts.iter().enumerate() {
            for source in function.sources(inst).iter().filter_map(|&source| maker(source)) {
                if let Some(earlier) = index_of(source) {
                    // A store can take a word in the packet that makes it, and a copy takes no time.
                    let is_forwarded =
                        properties::unit(function.opcode(inst)) == Unit::Store && self.0[earlier].weight == 1;
                    let is_loose = is_forwarded || self.0[earlier].words == 0;
                    self.0[index].within.add(earlier, !is_loose);
                    self.0[earlier].readers |= 1 << index;
                    // Its next value goes to the same register.
                    self.0[earlier].across.add(index, false);
                } else if let Some(last) =
                    function.incoming(source).find(|entry| entry.1 == block).and_then(|entry| index_of(maker(entry.0)?))
                {
                    self.0[index].across.add(last, true);
                }
            }
        }
    }

    fn link_memory(&mut self, function: &Function, cx: &Context, block: Block) {
        let accesses: Vec<(usize, Footprint)> = self
            .0
            .iter()
            .enumerate()
            .filter_map(|(index, node)| Some((index, Footprint::of(function, cx, node.inst)?)))
            .collect();
        for &(index, own) in &accesses {
            let moves = own
                .base
                .and_then(|base| function.definition(base.value()?))
                .is_some_and(|inst| function.block_of(inst) == block);
            let mut next_time = own;
            next_time.generation = moves.into();
            for &(other, theirs) in &accesses {
                let waits = theirs.writes && function.traits(self.0[index].inst).contains(Traits::READS);
                if other < index && own.conflicts_with(&theirs, function, cx) {
                    self.0[index].within.add(other, waits);
                }
                if next_time.conflicts_with(&theirs, function, cx) {
                    self.0[index].across.add(other, waits);
                }
            }
        }
    }

    /// The instructions in the order of a loop whose first stage is `ahead`, each with what it needs there.
    fn rotated(&self, ahead: Set) -> Vec<(usize, Needs)> {
        let behind = (0..self.0.len())
            .filter(|index| ahead >> index & 1 == 0)
            .map(|index| (index, self.0[index].within.among(!ahead)));
        let early = set_bits(ahead).map(|index| {
            let (within, across) = (self.0[index].within, self.0[index].across.among(!ahead));
            (index, Needs { strictly: within.strictly | across.strictly, loosely: within.loosely | across.loosely })
        });
        behind.chain(early).collect()
    }

    /// For each instruction, how many packets must follow its own.
    fn heights(order: &[(usize, Needs)]) -> [u32; 64] {
        let mut heights = [0; 64];
        for &(index, needs) in order.iter().rev() {
            for earlier in set_bits(needs.strictly | needs.loosely) {
                heights[earlier] = heights[earlier].max(heights[index] + (needs.strictly >> earlier & 1) as u32);
            }
        }
        heights
    }

    /// About how many packets an iteration takes if the packetizer does as it usually does.
    pub fn packets(&self, ahead: Set) -> u32 {
        let mut order = self.rotated(ahead);
        let heights = Body::heights(&order);
        order.order_by(|&(index, _)| Reverse(heights[index]));
        // For each packet: its words, and the instructions in the lower and the upper two slots.
        let mut loads = [[0_u8; 3]; LONGEST_BODY + 1];
        let mut places = [0; 64];
        for (index, needs) in order {
            let Node { words, slots, .. } = self.0[index];
            let load = [words, u8::from(slots & 0b1100 == 0), u8::from(slots & 0b0011 == 0)];
            let earliest = set_bits(needs.strictly | needs.loosely)
                .map(|earlier| places[earlier] + (needs.strictly >> earlier & 1) as usize);
            let fits = |&place: &usize| (0..3).all(|kind| loads[place][kind] + load[kind] <= [4, 2, 2][kind]);
            places[index] = (earliest.max().unwrap_or(0)..LONGEST_BODY).find(fits).unwrap_or(LONGEST_BODY);
            (0..3).for_each(|kind| loads[places[index]][kind] += load[kind]);
        }
        loads.iter().filter(|load| load[0] > 0).count() as u32
    }

    /// The first stage that gives the fewest packets, with their number. Each choice is all that has at least some
    /// height, which includes whatever that needs, and perhaps what feeds it from the iteration before.
    pub fn best_cut(&self) -> Option<(Set, u32)> {
        let heights = Body::heights(&self.rotated(0));
        let stage = |least: u32| {
            (0..self.0.len()).filter(|&index| heights[index] >= least).fold(0, |all, index| all | 1 << index)
        };
        let handed_over = |ahead: Set| {
            set_bits(ahead)
                .filter(|&index| self.0[index].readers & !ahead != 0)
                .map(|index| self.0[index].weight)
                .sum::<u32>()
        };
        let cuts = (1..=*heights.iter().max()?)
            .map(stage)
            .flat_map(|ahead| [ahead, self.with_feeders(ahead)])
            .filter(|&ahead| handed_over(ahead) <= MOST_HANDED_OVER);
        cuts.map(|ahead| (ahead, self.packets(ahead))).min_by_key(|&(ahead, packets)| (packets, ahead.count_ones()))
    }

    fn with_feeders(&self, ahead: Set) -> Set {
        let fed = set_bits(ahead).fold(ahead, |all, index| all | self.0[index].across.strictly);
        let add_needs = |all: Set, (index, node): (usize, &Node)| {
            if all >> index & 1 == 1 { all | node.within.strictly | node.within.loosely } else { all }
        };
        self.0.iter().enumerate().rev().fold(fed, add_needs)
    }

    pub fn stages(&self, ahead: Set) -> (Vec<Inst>, Vec<Inst>) {
        let members = |set: Set| set_bits(set).filter_map(|index| self.0.get(index)).map(|node| node.inst).collect();
        (members(ahead), members(!ahead))
    }
}

impl Node {
    fn new(function: &Function, inst: Inst) -> Node {
        let is_real = function.opcode(inst).is_target();
        Node {
            inst,
            slots: if is_real { properties::slots(function.opcode(inst)) } else { u8::MAX },
            words: if is_real { 1 + u8::from(needs_extender(function, inst)) } else { 0 },
            weight: match function.result_type(inst).bits() {
                1 => MOST_HANDED_OVER / 2,
                bits => bits / 32,
            },
            readers: 0,
            within: Needs::default(),
            across: Needs::default(),
        }
    }
}

impl Needs {
    fn add(&mut self, index: usize, is_strict: bool) {
        *if is_strict { &mut self.strictly } else { &mut self.loosely } |= 1 << index;
    }

    fn among(self, set: Set) -> Needs {
        Needs { strictly: self.strictly & set, loosely: self.loosely & set }
    }
}
