//! One attempt to give every candidate a register. It changes no code.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::CALLEE_SAVED_COST;
use super::candidates::{Candidate, Candidates, Need};
use super::occupancy::Occupancy;
use crate::analysis::{Liveness, Segment, set_bits};
use crate::ir::{Editor, Operand, Register, Value};
use crate::passes::machine::liveness::named_lanes;
use crate::pipeline::Context;
use crate::pipeline::target::{RegisterFile, Units};
use crate::sorting::Sorting;

/// What the first use of a callee-saved register adds to each run of the function. Two are often saved as one.
const SAVING_COST: f32 = 1.0;
/// A register that was in use this few points away would order instructions that could run together.
const NEIGHBOURHOOD: u32 = 24;

/// The registers that may be handed out.
pub struct Pool {
    pub file: &'static RegisterFile,
    /// For each class, its registers with their units.
    classes: Vec<Vec<(Register, Units)>>,
    /// What `--num-regs` holds back.
    withheld: Units,
}

impl Pool {
    pub fn new(cx: &Context, file: &'static RegisterFile, limit: usize) -> Pool {
        let with_units = |registers: &[Register]| registers.iter().map(|&one| (one, cx.target.units(one))).collect();
        let classes: Vec<Vec<_>> = file.classes.iter().map(|class| with_units(class.registers)).collect();
        let beyond = classes[0].iter().skip(if limit == 0 { usize::MAX } else { limit });
        Pool { file, withheld: beyond.fold(0, |all, entry| all | entry.1), classes }
    }

    fn offered(&self, class: usize) -> impl Iterator<Item = (Register, Units)> + '_ {
        self.classes[class].iter().copied().filter(|entry| entry.1 & self.withheld == 0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// Gives up at the first value that finds no register.
    LongestFirst,
    DensestFirst,
}

#[derive(Default)]
pub struct Assignment {
    pub registers: SecondaryMap<Value, Option<Register>>,
    /// The values that got none, each with the reason while tracing.
    pub left_over: Vec<(Value, String)>,
    pub gave_up: bool,
}

impl Assignment {
    pub fn attempt(
        edit: &Editor,
        cx: &Context,
        pool: &Pool,
        liveness: &Liveness,
        candidates: &Candidates,
        occupancy: Occupancy,
        order: Order,
    ) -> Assignment {
        let mut queue: Vec<&Candidate> = candidates.all.iter().collect();
        match order {
            Order::LongestFirst => queue.order_by(|one| Reverse((one.is_drawn, one.length))),
            Order::DensestFirst => queue.order_by(|one| {
                let width = if one.need == Need::Ordinary { 0 } else { liveness.lanes(one.value).len() };
                Reverse((one.need, width, one.density().to_bits()))
            }),
        }
        let offered = (0..pool.classes.len()).map(|class| pool.offered(class).fold(0, |all, entry| all | entry.1));
        let mut chooser = Chooser {
            edit,
            cx,
            pool,
            liveness,
            candidates,
            occupancy,
            order,
            offered: offered.collect(),
            unsaved: pool.file.callee_saved,
            result: Assignment { registers: SecondaryMap::with_capacity(edit.value_count()), ..Assignment::default() },
        };
        for candidate in queue {
            chooser.place(candidate);
            if chooser.result.gave_up {
                break;
            }
        }
        chooser.result
    }
}

struct Chooser<'a> {
    edit: &'a Editor<'a>,
    cx: &'a Context<'a>,
    pool: &'a Pool,
    liveness: &'a Liveness,
    candidates: &'a Candidates,
    occupancy: Occupancy,
    order: Order,
    /// The units of each class.
    offered: Vec<Units>,
    /// The callee-saved units that nothing uses yet.
    unsaved: Units,
    result: Assignment,
}

impl Chooser<'_> {
    fn place(&mut self, candidate: &Candidate) {
        let value = candidate.value;
        let Some((register, units)) = self.choose(candidate) else {
            self.result.gave_up = self.order == Order::LongestFirst;
            return self.leave_over(value, &|chooser| chooser.shortage(candidate));
        };
        let is_rarely_used = candidate.need == Need::Ordinary && candidate.cost < SAVING_COST;
        if units & self.unsaved != 0 && is_rarely_used && self.cx.allows(&CALLEE_SAVED_COST) {
            let name = self.edit.show(register);
            return self
                .leave_over(value, &|_| format!("it is used too rarely to be worth saving and restoring {name}"));
        }
        self.unsaved &= !units;
        self.result.registers[value] = Some(register);
        for (lane, unit) in self.liveness.lanes(value).zip(set_bits(units)) {
            self.liveness.segments(lane).iter().for_each(|&segment| self.occupancy.take(segment, 1 << unit));
        }
    }

    fn leave_over(&mut self, value: Value, reason: &dyn Fn(&Self) -> String) {
        let reason = if self.edit.is_tracing() && !self.result.gave_up { reason(self) } else { String::new() };
        self.result.left_over.push((value, reason));
    }

    /// Of the free registers: the one that saves most copies, then one that needs no saving, then one that has not
    /// just been in use, then the first.
    fn choose(&self, candidate: &Candidate) -> Option<(Register, Units)> {
        let blocked = self.blocked_starts(candidate);
        let is_free = |&(_, units): &(Register, Units)| blocked >> units.trailing_zeros() & 1 == 0;
        let wishes = self.wishes(candidate.value);
        let recent =
            if self.order == Order::LongestFirst && self.cx.optimizes() { self.nearby(candidate.value) } else { 0 };
        let mut best: Option<((f32, bool), (Register, Units))> = None;
        for (register, units) in self.pool.offered(candidate.class).filter(is_free) {
            let saved = wishes.iter().find(|wish| wish.0 == units.trailing_zeros()).map_or(0.0, |wish| wish.1);
            let gain = saved - (units & self.unsaved).count_ones() as f32 * SAVING_COST;
            let merit = (gain, units & recent == 0);
            if best.is_none_or(|(highest, _)| merit > highest) {
                best = Some((merit, (register, units)));
            }
            if wishes.is_empty() && merit == (0.0, true) {
                break;
            }
        }
        let withheld = || self.pool.classes[candidate.class].iter().copied().find(is_free);
        best.map(|(_, choice)| choice)
            .or_else(|| withheld().filter(|_| candidate.need == Need::Absolute && self.order == Order::DensestFirst))
    }

    /// The units at which the value's register cannot start, because some lane would land on one that is taken.
    fn blocked_starts(&self, candidate: &Candidate) -> Units {
        let wanted = if candidate.need == Need::Absolute { Units::MAX } else { self.offered[candidate.class] };
        let mut blocked = 0;
        for (index, lane) in self.liveness.lanes(candidate.value).enumerate() {
            let mut taken = 0;
            for &segment in self.liveness.segments(lane) {
                taken |= self.occupancy.during(segment, wanted);
            }
            blocked |= taken >> index;
        }
        blocked
    }

    /// The units that are in use shortly before or after the value's life.
    fn nearby(&self, value: Value) -> Units {
        let segments = self.liveness.lanes(value).map(|lane| self.liveness.segments(lane));
        segments.filter_map(|segments| segments.first().zip(segments.last())).fold(0, |near, (first, last)| {
            let before = Segment { start: first.start.saturating_sub(NEIGHBOURHOOD), end: first.start };
            let after = Segment { start: last.end, end: last.end + NEIGHBOURHOOD };
            near | self.occupancy.during(before, 0) | self.occupancy.during(after, 0)
        })
    }

    /// The first units of the registers that would make copies needless, with how often those copies run.
    fn wishes(&self, value: Value) -> SmallVec<[(u32, f32); 4]> {
        let first_lane = |operand| named_lanes(self.cx.target, self.edit, operand).trailing_zeros();
        let first_unit = |register| self.cx.target.units(register).trailing_zeros();
        let mut wishes: SmallVec<[(u32, f32); 4]> = SmallVec::new();
        for hint in self.candidates.hints(value) {
            let there = match hint.other {
                Operand::Register(register) => Some(first_unit(register)),
                other => other
                    .value()
                    .and_then(|whole| self.result.registers[whole])
                    .map(|held| first_unit(held) + first_lane(other)),
            };
            let Some(start) = there.and_then(|unit| unit.checked_sub(first_lane(hint.own))) else { continue };
            match wishes.iter_mut().find(|wish| wish.0 == start) {
                Some(wish) => wish.1 += hint.frequency,
                None => wishes.push((start, hint.frequency)),
            }
        }
        wishes
    }

    /// Says what stands in a value's way, at the most crowded point of its life.
    fn shortage(&self, candidate: &Candidate) -> String {
        let free_at =
            |point| self.pool.offered(candidate.class).filter(|entry| entry.1 & self.occupancy.at(point) == 0).count();
        let points = self.liveness.range(candidate.value).into_iter().flat_map(|segment| segment.start..segment.end);
        let (mut fewest, mut worst) = (usize::MAX, 0);
        for point in points {
            (fewest, worst) = (fewest, worst).min((free_at(point), point));
            if fewest == 0 {
                break;
            }
        }
        let (inst, block) = (self.liveness.inst_at(worst), self.edit.show(self.liveness.block_at(worst)));
        let (count, name) = (self.pool.offered(candidate.class).count(), self.pool.file.classes[candidate.class].name);
        let clobbered = if worst % 2 == 1 { self.cx.target.clobbers(self.edit, inst) } else { 0 };
        let preserved = self.pool.offered(candidate.class).filter(|entry| entry.1 & clobbered == 0).count();
        match (fewest, preserved) {
            (0, 0) => format!("it is live across a call in {block}, which preserves none of the {count} {name}"),
            (0, _) if preserved < count => format!(
                "it is live across a call in {block}, and the {preserved} {name} that a call preserves hold values \
                 that are used more densely"
            ),
            (0, _) => format!("in {block}, all {count} {name} hold values that are used more densely"),
            _ => format!("each of the {count} {name} is taken somewhere in its life, most of them in {block}"),
        }
    }
}
