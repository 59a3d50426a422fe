//! What to do with a counter that only ends its loop: let a running pointer or a twin counter end the loop, or else
//! count down, so that no register has to hold the bound.

use super::super::emit::add_bytes;
use super::recurrence::combine;
use super::{COUNT_DOWN, REPLACE_COUNTER, Reducer, Running};
use crate::ir::{Editor, Flags, Function, Inst, Operand, Traits, Type, explain, op};

/// `value = phi(start, next)`, where `next = value + step`.
#[derive(Clone, Copy)]
struct Counter {
    phi: Inst,
    add: Inst,
    value: Operand,
    start: Operand,
    next: Operand,
    step: i64,
}

/// The only use of a counter: whether it is equal to a bound.
struct Test {
    counter: Counter,
    compare: Inst,
    bound: Operand,
    /// It looks at the counter before this trip's step.
    is_early: bool,
    /// The branch that goes round the loop again is its only user.
    is_last: bool,
}

impl Reducer<'_> {
    pub(super) fn simplify_counter(&mut self, edit: &mut Editor, pointers: &[Running]) {
        let counters: Vec<Counter> = edit.phis(self.header).filter_map(|phi| self.counter(edit, phi)).collect();
        let Some(test) = counters.iter().find_map(|&counter| self.test(edit, counter)) else { return };
        let Counter { phi, value, step, .. } = test.counter;
        if test.is_last && !self.cx.target.has_counted_loops() && self.cx.allows(&REPLACE_COUNTER) {
            let is_twin = |other: &&Counter| {
                other.phi != phi && edit.ty(other.value) == edit.ty(value) && other.step.abs() == step.abs()
            };
            if let Some(&twin) = counters.iter().find(is_twin) {
                return self.end_by_twin(edit, &test, twin);
            }
            let keeps_pace = |pointer: &&Running| pointer.steady_step.is_some_and(|bytes| bytes % step == 0);
            if let Some(pointer) = pointers
                .iter()
                .find(keeps_pace)
                .filter(|_| step.unsigned_abs().is_power_of_two() && self.has_one_exit(edit))
            {
                return self.end_by_pointer(edit, &test, pointer);
            }
        }
        if !test.bound.is_constant() && self.cx.allows(&COUNT_DOWN) {
            self.count_down(edit, &test);
        }
    }

    fn counter(&self, function: &Function, phi: Inst) -> Option<Counter> {
        let value = function.defs(phi)[0];
        let (_, start, next) = self.recurrences.variable(function, value)?;
        let [_, step] = function.defined_by(next, op::ADD).filter(|&[from, _]| from == value)?;
        let step = step.as_signed().filter(|&step| step != 0 && i32::try_from(step).is_ok())?;
        let is_plain = function.ty(value).is_int() && (8..=64).contains(&function.ty(value).bits());
        is_plain.then_some(Counter { phi, add: function.definition(next)?, value, start, next, step })
    }

    fn test(&self, function: &Function, counter: Counter) -> Option<Test> {
        let (value, next) = (counter.value.value()?, counter.next.value()?);
        if function.use_count(value) + function.use_count(next) != 3 {
            return None;
        }
        let compare =
            function.users(value).chain(function.users(next)).find(|&user| function.opcode(user) == op::ICMP)?;
        let [predicate, left, right] = function.unpack(compare)?;
        let (tested, bound) = if self.recurrences.is_invariant(function, left) { (right, left) } else { (left, right) };
        let outcome = function.defs(compare)[0];
        let is_last =
            function.has_one_use(outcome) && function.sources(function.last(self.latch)?).first() == Some(&outcome);
        let is_inside = !self.recurrences.is_invariant(function, outcome);
        (predicate.predicate()?.is_equality() && is_inside && self.recurrences.is_invariant(function, bound))
            .then_some(Test { counter, compare, bound, is_early: tested == counter.value, is_last })
    }

    /// Whether the loop can only end at its latch. A bound that is never reached may be too far for a pointer.
    fn has_one_exit(&self, function: &Function) -> bool {
        let (loops, this) = (self.recurrences.loops, self.recurrences.this);
        self.blocks().iter().all(|&block| {
            let leaves = function.successors(block).any(|to| !loops.contains(this, to));
            let may_not_return = |inst| function.traits(inst).contains(Traits::CALL | Traits::EFFECTS);
            leaves == (block == self.latch) && !function.insts(block).any(may_not_return)
        })
    }

    /// Emits, before the loop, how far the counter has moved after the step of the trip on which the test holds.
    fn distance(&mut self, edit: &mut Editor, test: &Test) -> Operand {
        let preheader = self.preheader(edit);
        let distance =
            combine(edit.at_end(preheader).derive_from(test.compare), op::SUB, test.bound, test.counter.start);
        combine(
            edit,
            op::ADD,
            distance,
            Operand::int(edit.ty(distance), if test.is_early { test.counter.step } else { 0 }),
        )
    }

    fn end_by_twin(&mut self, edit: &mut Editor, test: &Test, twin: Counter) {
        let distance = self.distance(edit, test);
        let end = combine(edit, if twin.step == test.counter.step { op::ADD } else { op::SUB }, twin.start, distance);
        // The twin's last step was free to overflow while nothing looked at it.
        edit.set_flags(twin.add, Flags::empty());
        self.end_by(edit, test, twin.next, end);
    }

    /// An address that every trip reaches cannot come round again, so it has its last value only on the last trip.
    fn end_by_pointer(&mut self, edit: &mut Editor, test: &Test, pointer: &Running) {
        let Counter { add, start, step, .. } = test.counter;
        let (narrow, wide) = (edit.ty(start), Type::int(self.cx.header.bits_of(edit.ty(pointer.start))));
        let preheader = self.preheader(edit);
        let (from, to) = if step > 0 { (start, test.bound) } else { (test.bound, start) };
        let mut distance = combine(edit.at_end(preheader).derive_from(test.compare), op::SUB, to, from);
        // A counter that may wrap can go all the way round, which only the trip before the last tells from not moving.
        let cannot_wrap = if step > 0 { Flags::NUW | Flags::NSW } else { Flags::NSW };
        let may_wrap = narrow.bits() < wide.bits() && !edit.flags(add).intersects(cannot_wrap);
        if may_wrap && !test.is_early {
            distance = combine(edit, op::SUB, distance, Operand::int(narrow, step.abs()));
        }
        let bytes_per_trip = pointer.steady_step.unwrap_or(0);
        let distance = edit.resize(op::ZEXT, distance, wide);
        let bytes = combine(edit, op::MUL, distance, Operand::int(wide, bytes_per_trip / step.abs()));
        let end = add_bytes(edit, pointer.start, bytes);
        let end = edit.offset_address(end, if may_wrap || test.is_early { bytes_per_trip } else { 0 });
        self.end_by(edit, test, pointer.next, end);
    }

    fn end_by(&self, edit: &mut Editor, test: &Test, next: Operand, end: Operand) {
        let predicate = edit.source(test.compare, 0);
        edit.at_end(self.latch).move_here(test.compare);
        edit.rewrite(test.compare, op::ICMP, &[predicate, next, end]);
        edit.remove(test.counter.add);
        edit.remove(test.counter.phi);
        explain!(
            edit,
            REPLACE_COUNTER.id,
            "{} only ended the loop, which now ends when {} reaches {}",
            edit.show(test.counter.value),
            edit.show(next),
            edit.show(end)
        );
    }

    fn count_down(&mut self, edit: &mut Editor, test: &Test) {
        let Counter { phi, add, value, start, next, step } = test.counter;
        let (ty, preheader, predicate) = (edit.ty(value), self.preheader(edit), edit.source(test.compare, 0));
        let (remaining, tested) = if test.is_early && !test.is_last {
            (combine(edit.at_end(preheader).derive_from(phi), op::SUB, test.bound, start), value)
        } else {
            (self.distance(edit, test), next)
        };
        if test.is_early && test.is_last {
            edit.at_end(self.latch).move_here(test.compare);
        }
        edit.rewrite(phi, op::PHI, &[remaining, preheader.into(), next, self.latch.into()]);
        edit.rewrite(add, op::ADD, &[value, Operand::int(ty, -step)]);
        edit.rewrite(test.compare, op::ICMP, &[predicate, tested, Operand::zero(ty)]);
        explain!(
            edit,
            COUNT_DOWN.id,
            "{} only ends the loop, so it counts down to 0 and no register has to hold {}",
            edit.show(value),
            edit.show(test.bound)
        );
    }
}
