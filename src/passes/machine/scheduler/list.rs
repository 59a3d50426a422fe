//! List scheduling of one region, and the two measures of an order.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::region::{CAPACITY, Node, Pressure, Region};
use crate::analysis::set_bits;

/// Indices of a region's instructions, from the top down.
pub type Order = SmallVec<[u8; CAPACITY]>;

/// What is live on the way up from the bottom of a region.
struct Climb<'a> {
    region: &'a Region<'a>,
    is_live: SmallVec<[bool; 256]>,
    pressure: Pressure,
}

impl<'a> Climb<'a> {
    fn new(region: &'a Region) -> Climb<'a> {
        Climb { region, is_live: region.lanes.iter().map(|lane| lane.is_live_below).collect(), pressure: region.below }
    }

    /// Above an instruction, its results are no longer live and its sources are.
    fn above(&self, node: &Node) -> Pressure {
        let mut pressure = self.pressure;
        for &lane in node.writes.iter().filter(|lane| !node.reads.contains(lane)) {
            pressure.0[self.region.lanes[lane as usize].class] -= i32::from(self.is_live[lane as usize]);
        }
        for &lane in &node.reads {
            pressure.0[self.region.lanes[lane as usize].class] += i32::from(!self.is_live[lane as usize]);
        }
        pressure
    }

    fn pass(&mut self, node: &Node) {
        self.pressure = self.above(node);
        node.writes.iter().for_each(|&lane| self.is_live[lane as usize] = false);
        node.reads.iter().for_each(|&lane| self.is_live[lane as usize] = true);
    }
}

/// Picks, among the instructions whose users are all placed: what keeps within the registers, then what would not
/// stall, then what has the longest chain above it, then what stood lowest. With no room at all, it keeps to the given
/// order, which the source's expressions made frugal.
pub fn schedule(region: &Region, width: u32) -> Order {
    let mut climb = Climb::new(region);
    let mut order = Order::new();
    let mut unplaced = u64::MAX >> (CAPACITY - region.nodes.len());
    let mut ready =
        set_bits(unplaced).filter(|&index| region.nodes[index].later == 0).fold(0_u64, |all, index| all | 1 << index);
    let mut due = [0; CAPACITY];
    let (mut cycle, mut issued) = (0, 0);
    loop {
        let merit = |&index: &usize| {
            let (node, excess) = (&region.nodes[index], climb.above(&region.nodes[index]).excess(region.limit));
            let urgency = if excess == 0 { (Reverse(due[index].max(cycle)), node.depth) } else { Default::default() };
            (excess == 0, urgency, index)
        };
        let Some(index) = set_bits(ready).max_by_key(merit) else { break };
        if due[index] > cycle {
            (cycle, issued) = (due[index], 0);
        }
        let node = &region.nodes[index];
        climb.pass(node);
        order.push(index as u8);
        (unplaced, ready) = (unplaced & !(1 << index), ready & !(1 << index));
        for earlier in set_bits(node.earlier) {
            due[earlier] = due[earlier].max(cycle + region.wait(earlier, node));
            ready |= u64::from(region.nodes[earlier].later & unplaced == 0) << earlier;
        }
        (cycle, issued) = if issued + 1 == width { (cycle + 1, 0) } else { (cycle, issued + 1) };
    }
    order.reverse();
    order
}

/// How long an order takes on a machine that starts instructions in turn and waits for their sources.
pub fn cycles(region: &Region, order: &[u8], width: u32) -> u32 {
    let mut done = [0; CAPACITY];
    let (mut cycle, mut issued) = (0, 0);
    for index in order.iter().map(|&index| usize::from(index)) {
        let node = &region.nodes[index];
        let start =
            set_bits(node.producers).map(|producer| done[producer]).fold(cycle + u32::from(issued == width), u32::max);
        (cycle, issued) = (start, if start == cycle { issued + 1 } else { 1 });
        done[index] = start + node.latency;
    }
    cycle + 1
}

/// What no order can beat.
pub fn fewest_cycles(region: &Region, width: u32) -> u32 {
    region.nodes.iter().map(|node| node.depth + 1).fold((region.nodes.len() as u32).div_ceil(width), u32::max)
}

/// The most that is live at once.
pub fn peak(region: &Region, order: &[u8]) -> Pressure {
    let mut climb = Climb::new(region);
    order.iter().rev().fold(region.below, |peak, &index| {
        climb.pass(&region.nodes[usize::from(index)]);
        Pressure([0, 1].map(|class| peak.0[class].max(climb.pressure.0[class])))
    })
}
