//! Finds each instruction of a block its packet.

use std::cmp::Reverse;

use super::node::{Forwarding, Hazard, Node, Relation};
use super::packet::{Member, Packet, Shortage};
use crate::ir::{Function, Inst, Operand};
use crate::pipeline::Context;
use crate::sorting::Sorting;
use crate::targets::hexagon::instructions::*;
use crate::targets::hexagon::properties::{self, Mode, Unit, needs_extender_if};
use crate::targets::hexagon::registers::{SP, units_of};

/// So many instructions are ordered among themselves at a time, and none moves up by more packets than `LOOKBACK`.
const WINDOW: usize = 96;
const LOOKBACK: usize = 32;

/// Why an instruction cannot join a packet.
#[derive(Clone, Copy)]
pub enum Obstacle {
    Depends(Inst, Hazard),
    Lacks(Shortage),
}

/// The packets of one block.
pub struct Schedule<'a> {
    pub cx: &'a Context<'a>,
    pub packets: Vec<Packet>,
    /// For each packet but the last, the instruction that opened the next, and why it had to.
    pub endings: Vec<(Inst, Obstacle)>,
    pub forwards: bool,
    pub rebases: bool,
}

/// The indices of some nodes, those with the longest chain of packets after them first. Each still comes after all
/// that it depends on.
pub fn by_urgency(function: &Function, cx: &Context, nodes: &[Node]) -> Vec<usize> {
    // Counted in halves, so that of two equal chains the one that needs `.new` to be that short goes first.
    let mut heights = vec![0_u32; nodes.len()];
    for (index, later) in nodes.iter().enumerate().rev() {
        for (before, earlier) in nodes[..index].iter().enumerate() {
            let length = match later.after(earlier, function, cx) {
                Relation::Free => continue,
                Relation::NotBefore => 0,
                Relation::Forwarded(_) => 1,
                Relation::After(_) => 4,
            };
            heights[before] = heights[before].max(heights[index] + length);
        }
    }
    let mut order: Vec<usize> = (0..nodes.len()).collect();
    order.order_by(|&index| Reverse(heights[index]));
    order
}

impl Schedule<'_> {
    /// `nodes` end with the terminator, which is left for [`Schedule::close`].
    pub fn fill(&mut self, function: &Function, nodes: &[Node], reorders: bool) {
        for window in nodes.chunks(WINDOW) {
            let order = if reorders { by_urgency(function, self.cx, window) } else { (0..window.len()).collect() };
            for node in order.into_iter().map(|index| window[index]).filter(|node| function.next(node.inst).is_some()) {
                let floor = self.packets.len().saturating_sub(if reorders { LOOKBACK } else { 1 });
                self.place(function, node.into(), floor);
            }
        }
    }

    /// If there is room for only one of two jumps, the other gets a packet of its own when the code is written out.
    pub fn close(&mut self, function: &Function, terminator: Member) {
        let (floor, single) = (self.packets.len().saturating_sub(1), Member { jumps_twice: false, ..terminator });
        let fits = |member| self.find_place(function, member, floor).is_ok();
        self.place(function, if !fits(terminator) && fits(single) { single } else { terminator }, floor);
    }

    fn place(&mut self, function: &Function, member: Member, floor: usize) {
        match self.find_place(function, member, floor) {
            Ok((index, member)) => self.packets[index].add(member),
            Err(obstacle) => {
                self.endings.extend(obstacle.map(|obstacle| (member.node.inst, obstacle)));
                self.packets.push(Packet::default());
                self.packets.last_mut().into_iter().for_each(|packet| packet.add(member));
            }
        }
    }

    /// The earliest packet from `floor` on that can take an instruction, and its form there. Otherwise, what keeps it
    /// out of the last.
    pub fn find_place(
        &self,
        function: &Function,
        member: Member,
        floor: usize,
    ) -> Result<(usize, Member), Option<Obstacle>> {
        let mut found = Err(None);
        let mut rebased = member;
        for (index, packet) in self.packets.iter().enumerate().skip(floor).rev() {
            let (form, is_bound) = match self.form_in(function, packet, rebased) {
                Ok(outcome) => outcome,
                Err(obstacle) => return found.map_err(|first| first.or(Some(obstacle))),
            };
            found = match packet.admits(&form) {
                Ok(()) => Ok((index, form)),
                Err(shortage) => found.map_err(|first| first.or(Some(Obstacle::Lacks(shortage)))),
            };
            if is_bound {
                break;
            }
            rebased = form;
        }
        found
    }

    /// The form in which an instruction could join a packet, and whether it can go no higher.
    fn form_in(&self, function: &Function, packet: &Packet, mut member: Member) -> Result<(Member, bool), Obstacle> {
        let (node, mut is_bound) = (member.node, false);
        for other in packet.members.iter().filter(|other| other.node.rank < node.rank) {
            let earlier = &other.node;
            let mut relation = node.after(earlier, function, self.cx);
            if let Relation::After(Hazard::Reads(_)) = relation
                && let Some((rebased, remaining)) = self.rebased(function, earlier, member)
            {
                (member, relation) = (rebased, remaining);
            }
            match relation {
                Relation::Free | Relation::NotBefore => {}
                Relation::Forwarded(Forwarding::Predicate) if self.forwards => member.new_predicate = true,
                Relation::Forwarded(Forwarding::Value) if self.forwards && !other.is_split() => member.new_value = true,
                Relation::Forwarded(_) => {
                    return Err(Obstacle::Depends(
                        earlier.inst,
                        Hazard::Reads(earlier.writes & (node.tests | node.stores)),
                    ));
                }
                Relation::After(hazard) => return Err(Obstacle::Depends(earlier.inst, hazard)),
            }
            is_bound |= relation != Relation::Free;
        }
        Ok((member, is_bound))
    }

    /// An access need not wait for a constant step of its base if it adds that to its own offset. This gives its form
    /// then, and what else holds it back. It never goes ahead of the stack pointer, below which memory is not safe.
    fn rebased(&self, function: &Function, earlier: &Node, member: Member) -> Option<(Member, Relation)> {
        let node = member.node;
        let mode = |opcode| properties::access(opcode).map(|access| access.mode);
        let &[base, Operand::Imm(offset), ref rest @ ..] = function.sources(node.inst) else { return None };
        if !self.rebases || mode(node.opcode) != Some(Mode::Offset) || node.is_extended || earlier.guard.is_some() {
            return None;
        }
        let step = match (function.defs(earlier.inst), function.sources(earlier.inst)) {
            (&[.., to], &[from, Operand::Imm(step), ..]) if to == base && from == base => {
                (earlier.opcode == A2_addi || mode(earlier.opcode) == Some(Mode::PostIncrement)).then_some(step)?
            }
            (_, &[Operand::Imm(size), ..]) if earlier.opcode == S2_allocframe && base == SP.into() => -size - 8,
            _ => return None,
        };
        let value = if node.unit == Unit::Load { 0 } else { units_of(&rest[..1]) };
        let relation = match (Node { reads: node.reads & value, ..node }).after(earlier, function, self.cx) {
            Relation::Free if base == SP.into() => Relation::NotBefore,
            relation => relation,
        };
        let rebased_by = member.rebased_by + step;
        let is_short =
            !needs_extender_if(node.opcode, &[base, Operand::Imm(offset + rebased_by)], node.guard.is_some());
        is_short.then_some((Member { rebased_by, ..member }, relation))
    }
}
