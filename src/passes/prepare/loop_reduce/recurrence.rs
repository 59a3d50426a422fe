//! How an address changes from one trip of a loop to the next, and what it is on a given trip.

use super::super::emit::add_bytes;
use super::super::index::{Index, Shape};
use crate::analysis::alias::Displacement;
use crate::analysis::{Loop, Loops};
use crate::ir::{Block, Editor, Function, Header, Inst, Opcode, Operand, Type, op};

const MAX_DEPTH: u32 = 8;

/// A constant, times a value that the loop does not change if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub constant: i64,
    pub factor: Option<Index>,
}

impl Step {
    const ZERO: Step = Step { constant: 0, factor: None };

    fn times(self, number: i64) -> Step {
        Step { constant: self.constant.wrapping_mul(number), ..self }
    }

    fn plus(self, other: Step) -> Option<Step> {
        match (self.constant, other.constant) {
            (0, _) => Some(other),
            (_, 0) => Some(self),
            (first, second) => {
                (self.factor == other.factor).then_some(Step { constant: first.wrapping_add(second), ..self })
            }
        }
    }

    pub fn emit(self, edit: &mut Editor, ty: Type) -> Operand {
        let factor = self.factor.map_or(Operand::int(ty, 1), |factor| factor.widen(edit, ty));
        combine(edit, op::MUL, factor, Operand::int(ty, self.constant))
    }
}

/// One loop with one way in and one way round.
pub struct Recurrences<'a> {
    pub header: &'a Header,
    pub loops: &'a Loops,
    pub this: Loop,
    pub latch: Block,
}

impl Recurrences<'_> {
    pub fn is_invariant(&self, function: &Function, operand: Operand) -> bool {
        function.definition(operand).is_none_or(|inst| !self.loops.contains(self.this, function.block_of(inst)))
    }

    /// A phi of the loop's header, with its value on entry and its value for the next trip.
    pub fn variable(&self, function: &Function, operand: Operand) -> Option<(Inst, Operand, Operand)> {
        let phi =
            function.definition(operand).filter(|&inst| function.block_of(inst) == self.loops.header(self.this))?;
        let [first, from, second, _] = function.defined_by(operand, op::PHI)?;
        Some(if from == self.latch.into() { (phi, second, first) } else { (phi, first, second) })
    }

    /// The bytes by which a pointer moves on each trip, if that is always the same.
    pub fn step(&self, function: &Function, mut pointer: Operand) -> Option<Step> {
        let (width, mut total) = (self.header.bits_of(function.ty(pointer)), Step::ZERO);
        for _ in 0..MAX_DEPTH {
            if self.is_invariant(function, pointer) {
                return Some(total);
            }
            let gep = function.definition(pointer)?;
            for (index, stride) in Displacement::of_inst(function, self.header, gep)?.scaled {
                total = total.plus(
                    self.index_step(function, Index::of(function, index, width), width, MAX_DEPTH)?.times(stride),
                )?;
            }
            pointer = function.source(gep, 0);
        }
        None
    }

    fn index_step(&self, function: &Function, index: Index, width: u32, depth: u32) -> Option<Step> {
        if self.is_invariant(function, index.value) {
            return Some(Step::ZERO);
        }
        if let Some((_, _, next)) = self.variable(function, index.value) {
            return self.counter_step(function, index, Index { value: next, ..index }, width);
        }
        let step_of = |part| self.index_step(function, part, width, depth.checked_sub(1)?);
        match index.shape(function, width) {
            Shape::Sum(first, second, sign) => step_of(first)?.plus(step_of(second)?.times(sign)),
            Shape::Scaled(inner, factor) => Some(step_of(inner)?.times(factor)),
            Shape::Extended(inner) => step_of(inner),
            Shape::Product(first, second) => {
                let (moving, fixed) =
                    if self.is_invariant(function, first.value) { (second, first) } else { (first, second) };
                let step =
                    step_of(moving).filter(|step| step.factor.is_none() && self.is_invariant(function, fixed.value))?;
                Some(Step { factor: Some(fixed), ..step })
            }
            _ => None,
        }
    }

    /// What is added to a counter on the way to its next value.
    fn counter_step(&self, function: &Function, counter: Index, mut next: Index, width: u32) -> Option<Step> {
        let mut total = Step::ZERO;
        for _ in 0..MAX_DEPTH {
            if next == counter {
                return Some(total);
            }
            let Shape::Sum(first, second, sign) = next.shape(function, width) else { return None };
            let (rest, added) =
                if sign == 1 && self.is_invariant(function, first.value) { (second, first) } else { (first, second) };
            let step = match added.shape(function, width) {
                Shape::Constant(constant) => Step { constant, factor: None },
                _ if self.is_invariant(function, added.value) => Step { constant: 1, factor: Some(added) },
                _ => return None,
            };
            (total, next) = (total.plus(step.times(sign))?, rest);
        }
        None
    }

    /// Emits a pointer's value on the first trip, plus `extra` bytes. The arithmetic is done at full width, so it holds
    /// even if the loop skips that trip's access.
    pub fn evaluate(&self, edit: &mut Editor, mut pointer: Operand, extra: i64) -> Operand {
        let width = self.header.bits_of(edit.ty(pointer));
        let mut sum = Sum { variable: Operand::zero(Type::int(width)), constant: extra };
        while let Some(gep) = edit.definition(pointer).filter(|_| !self.is_invariant(edit, pointer)) {
            let moved = Displacement::of_inst(edit, self.header, gep).unwrap_or_default();
            sum.constant = sum.constant.wrapping_add(moved.constant);
            for (index, stride) in moved.scaled {
                let term = self.evaluate_index(edit, Index::of(edit, index, width), width).times(edit, stride);
                sum = sum.plus(edit, term, 1);
            }
            pointer = edit.source(gep, 0);
        }
        let moved = add_bytes(edit, pointer, sum.variable);
        add_bytes(edit, moved, Operand::int(Type::int(width), sum.constant))
    }

    fn evaluate_index(&self, edit: &mut Editor, index: Index, width: u32) -> Sum {
        let ty = Type::int(width);
        let of = |edit: &mut Editor, part| self.evaluate_index(edit, part, width);
        if let Some((_, start, _)) = self.variable(edit, index.value) {
            return of(edit, Index { value: start, ..index });
        }
        match index.shape(edit, width) {
            Shape::Constant(constant) => Sum { variable: Operand::zero(ty), constant },
            _ if self.is_invariant(edit, index.value) => Sum { variable: index.widen(edit, ty), constant: 0 },
            Shape::Sum(first, second, sign) => {
                let (first, second) = (of(edit, first), of(edit, second));
                first.plus(edit, second, sign)
            }
            Shape::Scaled(inner, factor) => of(edit, inner).times(edit, factor),
            Shape::Extended(inner) => of(edit, inner),
            Shape::Product(first, second) => {
                let [first, second] = [first, second].map(|part| of(edit, part).whole(edit));
                Sum { variable: combine(edit, op::MUL, first, second), constant: 0 }
            }
            Shape::Wrapping | Shape::Opaque => unreachable!("only an address with a step is evaluated"),
        }
    }
}

/// The constants are kept apart, so that they are added only once.
#[derive(Clone, Copy)]
struct Sum {
    variable: Operand,
    constant: i64,
}

impl Sum {
    fn plus(self, edit: &mut Editor, other: Sum, sign: i64) -> Sum {
        let variable = combine(edit, if sign < 0 { op::SUB } else { op::ADD }, self.variable, other.variable);
        Sum { variable, constant: self.constant.wrapping_add(other.constant.wrapping_mul(sign)) }
    }

    fn times(self, edit: &mut Editor, factor: i64) -> Sum {
        let variable = combine(edit, op::MUL, self.variable, Operand::int(edit.ty(self.variable), factor));
        Sum { variable, constant: self.constant.wrapping_mul(factor) }
    }

    fn whole(self, edit: &mut Editor) -> Operand {
        combine(edit, op::ADD, self.variable, Operand::int(edit.ty(self.variable), self.constant))
    }
}

/// An addition, subtraction or multiplication that is left out where it can be.
pub fn combine(edit: &mut Editor, opcode: Opcode, left: Operand, right: Operand) -> Operand {
    match (opcode, left.as_signed(), right.as_signed()) {
        (op::ADD | op::SUB, _, Some(0)) | (op::MUL, _, Some(1)) | (op::MUL, Some(0), _) => left,
        (op::ADD, Some(0), _) | (op::MUL, Some(1), _) | (op::MUL, _, Some(0)) => right,
        _ => edit.fold(opcode, edit.ty(left), &[left, right]).unwrap_or_else(|| edit.binary(opcode, left, right)),
    }
}
