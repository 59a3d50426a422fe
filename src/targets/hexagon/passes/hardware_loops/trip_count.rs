//! Proves that a formula gives a loop's number of trips, and builds it.
//!
//! The body runs once before the first test, and once more for each test that holds. The hardware counts from 1 to
//! 2^32 - 1, so a loop that might run 2^32 times, or step over its bound and wrap around, must be left alone.

use super::Obstacle;
use super::counter::{Counter, Shape, condition_for};
use crate::analysis::Dominators;
use crate::ir::{Editor, Flags, Function, Opcode, Operand, Predicate, Type, op};
use crate::targets::hexagon::constants::in_register;
use crate::targets::hexagon::instructions::*;
use crate::targets::hexagon::semantics::compute;

/// How many dominators are searched for a test that guards the loop.
const GUARD_DEPTH: usize = 8;
const ALIGNMENT_DEPTH: u32 = 4;

pub enum TripCount {
    Constant(i64),
    /// The counter hits its bound exactly. With `may_lap`, it may start there and go all the way around.
    Exact {
        may_lap: bool,
    },
    /// The counter passes its bound. `inclusive` is 1 if the bound itself still passes the test.
    Bounded {
        inclusive: i64,
        clamps: bool,
    },
}

/// A constant as the test reads it.
fn value_of(operand: Operand, signed: bool) -> Option<i64> {
    operand.imm().map(|number| if signed { i64::from(number as i32) } else { i64::from(number as u32) })
}

/// `to - from`, if it is known.
fn constant_distance(function: &Function, from: Operand, to: Operand) -> Option<i64> {
    let split = |operand| match (
        operand,
        function.definition(operand).map(|inst| (function.opcode(inst), function.sources(inst))),
    ) {
        (Operand::Imm(number), _) => (Operand::Imm(0), number),
        (Operand::Global(ty, global, offset), _) => (Operand::Global(ty, global, 0), offset.into()),
        (_, Some((A2_addi | PS_fi, &[base, Operand::Imm(offset)]))) => (base, offset),
        _ => (operand, 0),
    };
    let (start, end) = (split(from), split(to));
    if end.0 == from { Some(end.1) } else { (start.0 == end.0).then_some(end.1 - start.1) }
}

/// How many of a word's low bits are surely zero.
fn low_zeros(function: &Function, operand: Operand, depth: u32) -> u32 {
    let Some(inst) = function.definition(operand).filter(|_| depth > 0) else {
        return operand.imm().or(operand.as_signed()).map_or(0, |number| (number as u32).trailing_zeros());
    };
    let zeros = |index| low_zeros(function, function.source(inst, index), depth - 1);
    let count = |index| function.source(inst, index).imm().unwrap_or(0) as u32 & 31;
    match function.opcode(inst) {
        A2_tfrsi | op::COPY => zeros(0),
        A2_add | A2_addi | A2_sub | A2_subri | A2_min | A2_max | A2_minu | A2_maxu => zeros(0).min(zeros(1)),
        A2_and | A2_andir => zeros(0).max(zeros(1)),
        S4_andi_lsr_ri => zeros(0),
        S2_clrbit_i if count(1) == 0 => 1,
        S2_asl_i_r => zeros(0) + count(1),
        M2_mpyi | M2_mpysip => zeros(0) + zeros(1),
        _ => 0,
    }
}

/// Whether `left` stands to `right` as `wanted` says, because a test before the loop has shown it.
fn is_guarded(
    function: &Function,
    dominators: &Dominators,
    shape: &Shape,
    wanted: Predicate,
    [left, right]: [Operand; 2],
) -> bool {
    let blocks = std::iter::successors(Some(shape.header), |&block| dominators.parent(block)).take(GUARD_DEPTH);
    let mut known = blocks.filter_map(|block| {
        let from = if block == shape.header { shape.entering } else { function.single_predecessor(block)? };
        condition_for(function, function.terminator(from)?, block)
    });
    let implies = |predicate: Predicate, first: Operand, second: Operand| {
        let excludes_equal = !predicate.holds(Some(std::cmp::Ordering::Equal));
        match (
            first == left,
            second == right,
            value_of(second, predicate.is_signed()),
            value_of(right, predicate.is_signed()),
        ) {
            (true, true, ..) => predicate == wanted || wanted == Predicate::NE && excludes_equal,
            (true, _, Some(limit), Some(other)) => {
                let is_beyond = !predicate.is_equality() && !predicate.holds(Some(other.cmp(&limit)));
                is_beyond && (wanted == Predicate::NE || wanted == predicate.strict())
            }
            _ => false,
        }
    };
    known.any(|(predicate, first, second)| {
        implies(predicate, first, second) || implies(predicate.swapped(), second, first)
    })
}

impl TripCount {
    pub fn prove(
        function: &Function,
        dominators: &Dominators,
        shape: &Shape,
        counter: &Counter,
    ) -> Result<TripCount, Obstacle> {
        let Counter { start, bound, predicate, .. } = *counter;
        // With the test after the step, this is the test that a `for` loop makes before its first trip.
        let starts_before = |wanted: Predicate| {
            let holds = |wanted, operands| is_guarded(function, dominators, shape, wanted, operands);
            counter.lead == counter.step && (holds(wanted, [start, bound]) || holds(wanted.swapped(), [bound, start]))
        };
        let count = match predicate {
            Predicate::NE => prove_exact(function, shape, counter, &starts_before)?,
            _ if predicate != Predicate::EQ && predicate.holds(Some(0.cmp(&counter.step))) => {
                prove_bounded(shape, counter, starts_before(predicate.strict()))?
            }
            _ => return Err("its counter does not move toward its bound"),
        };
        match count {
            TripCount::Constant(1) => Err("it runs only once"),
            TripCount::Constant(2..=0xFFFF_FFFF) => Ok(count),
            TripCount::Constant(_) => Err(WRAPS),
            _ if counter.step.unsigned_abs().is_power_of_two() => Ok(count),
            _ => Err("its count would take a division"),
        }
    }

    /// Emits the formula at the cursor.
    pub fn build(&self, edit: &mut Editor, counter: &Counter) -> Operand {
        let (size, is_up, signed) = (counter.step.abs(), counter.step > 0, counter.predicate.is_signed());
        let toward_bound =
            |edit: &mut Editor, from, to| if is_up { subtract(edit, to, from) } else { subtract(edit, from, to) };
        let steps =
            |edit: &mut Editor, distance| apply(edit, S2_lsr_i_r, distance, Operand::Imm(size.trailing_zeros().into()));
        let plus =
            |edit: &mut Editor, value, amount: i64| apply(edit, A2_addi, value, Operand::Imm((amount as i32).into()));
        let (inclusive, clamps) = match *self {
            TripCount::Constant(trips) => return Operand::Imm(trips),
            TripCount::Exact { .. } => (0, false),
            TripCount::Bounded { inclusive, clamps } => (inclusive, clamps),
        };
        let rounding = if matches!(self, TripCount::Exact { .. }) { 0 } else { size - 1 };
        if !clamps && counter.lead == counter.step && !matches!(self, TripCount::Exact { may_lap: true }) {
            let distance = toward_bound(edit, counter.start, counter.bound);
            let rounded = plus(edit, distance, rounding + inclusive);
            return steps(edit, rounded);
        }
        let (first, mut end) =
            (plus(edit, counter.start, counter.lead), plus(edit, counter.bound, inclusive * counter.step.signum()));
        if clamps {
            end = apply(
                edit,
                [[A2_minu, A2_min], [A2_maxu, A2_max]][usize::from(is_up)][usize::from(signed)],
                end,
                first,
            );
        }
        let distance = toward_bound(edit, first, end);
        let rounded = plus(edit, distance, rounding);
        let more_trips = steps(edit, rounded);
        plus(edit, more_trips, 1)
    }
}

const WRAPS: Obstacle = "its counter might wrap around";

fn prove_exact(
    function: &Function,
    shape: &Shape,
    counter: &Counter,
    starts_before: &dyn Fn(Predicate) -> bool,
) -> Result<TripCount, Obstacle> {
    let size = counter.step.abs();
    if let Some(distance) = constant_distance(function, counter.start, counter.bound) {
        let distance = i64::from(((distance - counter.lead) * counter.step.signum()) as u32);
        return if distance % size == 0 { Ok(TripCount::Constant(distance / size + 1)) } else { Err(WRAPS) };
    }
    // A counter that never laps, in a loop with no other way out, must meet its bound.
    let must_meet =
        (counter.promises.intersects(Flags::NSW | Flags::NUW) || counter.walks_memory) && !shape.has_other_exits;
    let parts = [counter.start, counter.bound, Operand::Imm(counter.lead)];
    let is_aligned = parts.iter().all(|&part| low_zeros(function, part, ALIGNMENT_DEPTH) >= size.trailing_zeros());
    let is_proved = must_meet || is_aligned && starts_before(Predicate::NE);
    if is_proved || is_aligned && size > 1 { Ok(TripCount::Exact { may_lap: !is_proved }) } else { Err(WRAPS) }
}

fn prove_bounded(shape: &Shape, counter: &Counter, starts_before: bool) -> Result<TripCount, Obstacle> {
    let (signed, size, sign) = (counter.predicate.is_signed(), counter.step.abs(), counter.step.signum());
    let inclusive = i64::from(counter.predicate != counter.predicate.strict());
    // Positions count from where the range starts, in the direction of the step.
    let (least, most) = if signed { (i64::from(i32::MIN), i64::from(i32::MAX)) } else { (0, i64::from(u32::MAX)) };
    let position = |number: i64| if sign > 0 { number - least } else { most - number };
    let first =
        counter.start.imm().and_then(|start| value_of(Operand::Imm(start + counter.lead), signed)).map(position);
    let end = value_of(counter.bound, signed).map(|bound| position(bound) + inclusive);
    let last_position = i64::from(u32::MAX);
    // `nuw` speaks of adding an unsigned number, so it says nothing of a step down.
    let never_wraps = counter.promises.contains(if signed { Flags::NSW } else { Flags::NUW }) && (signed || sign > 0);
    let can_overshoot = end.map_or(size + inclusive > 1, |end| end + size - 1 > last_position);
    if can_overshoot && (!never_wraps || shape.has_other_exits) {
        return Err(WRAPS);
    }
    if let (Some(first), Some(end)) = (first, end) {
        return Ok(TripCount::Constant(((end - first).max(0) + size - 1) / size + 1));
    }
    let fits = size > 1
        || never_wraps
        || starts_before
        || first.is_some_and(|first| first > 0)
        || end.is_some_and(|end| end < last_position);
    if fits { Ok(TripCount::Bounded { inclusive, clamps: !starts_before }) } else { Err(WRAPS) }
}

fn subtract(edit: &mut Editor, left: Operand, right: Operand) -> Operand {
    match (left.value(), right.imm()) {
        (_, Some(amount)) => apply(edit, A2_addi, left, Operand::Imm((amount as i32).wrapping_neg().into())),
        (None, _) => apply(edit, A2_subri, left, right),
        _ => apply(edit, A2_sub, left, right),
    }
}

/// Builds an instruction on words, unless its result is plain to see.
fn apply(edit: &mut Editor, opcode: Opcode, left: Operand, right: Operand) -> Operand {
    let folded =
        left.imm().zip(right.imm()).and_then(|(left, right)| compute(opcode, [left as u64, right as u64, 0, 0]));
    let takes_constant = matches!(opcode, A2_addi | S2_lsr_i_r);
    match folded {
        Some(number) => Operand::Imm((number as i32).into()),
        None if takes_constant && right == Operand::Imm(0) => left,
        None => {
            let left = if opcode == A2_subri { left } else { in_register(edit, left, Type::I32) };
            let right = if takes_constant { right } else { in_register(edit, right, Type::I32) };
            edit.build(opcode, Type::I32, &[left, right])
        }
    }
}
