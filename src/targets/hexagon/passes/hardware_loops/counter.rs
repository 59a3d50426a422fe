//! Finds the variable that a loop counts with, and the condition on which the loop goes on.

use super::Obstacle;
use crate::ir::{Block, Editor, Flags, Function, Inst, Operand, Predicate, Value, op};
use crate::targets::hexagon::constants::selected_number;
use crate::targets::hexagon::instructions::*;
use crate::targets::hexagon::properties::{Access, Mode, access};

pub struct Shape {
    pub entering: Block,
    pub header: Block,
    pub latch: Block,
    pub exit: Block,
    /// The latch's terminator.
    pub jump: Inst,
    pub has_other_exits: bool,
}

/// `variable` starts at `start` and moves by `step`. The loop goes on while `variable + lead` stands to `bound` as
/// `predicate` says.
pub struct Counter {
    pub variable: Value,
    next: Value,
    pub start: Operand,
    pub step: i64,
    pub lead: i64,
    pub predicate: Predicate,
    pub bound: Operand,
    /// What the step promises about overflow, if its result is what is tested.
    pub promises: Flags,
    /// Each trip reaches further into memory, so the loop ends long before a counter could lap.
    pub walks_memory: bool,
}

/// A number or an address in place of the register that holds it.
pub fn resolve(function: &Function, operand: Operand) -> Operand {
    let constant = selected_number(function, operand).map(Operand::Imm);
    constant.or(function.defined_by(operand, A2_tfrsi).map(|[address]| address)).unwrap_or(operand)
}

/// The comparison of words on which a jump goes to a block.
pub fn condition_for(function: &Function, jump: Inst, to: Block) -> Option<(Predicate, Operand, Operand)> {
    let [condition, taken, not_taken] =
        function.unpack(jump).filter(|_| matches!(function.opcode(jump), J2_jumpt | J2_jumpf))?;
    let comparison = function.definition(condition).filter(|_| taken != not_taken)?;
    let predicate = match function.opcode(comparison) {
        C2_cmpeq | C2_cmpeqi => Predicate::EQ,
        C2_cmpgt | C2_cmpgti => Predicate::SGT,
        C2_cmpgtu | C2_cmpgtui => Predicate::UGT,
        C4_cmpneq | C4_cmpneqi => Predicate::NE,
        C4_cmplte | C4_cmpltei => Predicate::SLE,
        C4_cmplteu | C4_cmplteui => Predicate::ULE,
        _ => return None,
    };
    let [left, right] = function.unpack(comparison)?.map(|operand| resolve(function, operand));
    let holds = (function.opcode(jump) == J2_jumpt) == (taken == to.into());
    Some((if holds { predicate } else { predicate.inverse() }, left, right))
}

/// What a value is a constant away from, by an add or a post-increment.
fn stepped_from(function: &Function, value: Operand) -> Option<(Operand, i64, Flags)> {
    let inst = function.definition(value)?;
    let steps_pointer = access(function.opcode(inst)).is_some_and(|access| access.mode == Mode::PostIncrement);
    let is_step = function.opcode(inst) == A2_addi || steps_pointer && function.defs(inst).last() == Some(&value);
    is_step.then(|| Some((function.source(inst, 0), function.source(inst, 1).imm()?, function.flags(inst))))?
}

/// Whether a pointer moves by a constant on each trip and is accessed on each. No object fills the address space.
fn walks_memory(function: &Function, shape: &Shape) -> bool {
    function.phis(shape.header).any(|phi| {
        let (pointer, next) = (function.defs(phi)[0], function.incoming(phi).find(|entry| entry.1 == shape.latch));
        let step = next.and_then(|(next, _)| stepped_from(function, next)).filter(|step| step.0 == pointer);
        let accesses = |(user, index): (Inst, usize)| {
            let is_direct =
                |access: Access| matches!(access.mode, Mode::Offset | Mode::ShortOffset | Mode::PostIncrement);
            let runs_always = [shape.header, shape.latch].contains(&function.block_of(user));
            index == 0
                && runs_always
                && access(function.opcode(user)).is_some_and(is_direct)
                && function.attributes(user).is_simple()
        };
        step.is_some_and(|step| (1..1 << 16).contains(&step.1.abs()))
            && pointer.value().is_some_and(|pointer| function.uses(pointer).any(accesses))
    })
}

impl Counter {
    pub fn find(function: &Function, shape: &Shape, is_inside: &dyn Fn(Block) -> bool) -> Result<Counter, Obstacle> {
        let (predicate, left, right) =
            condition_for(function, shape.jump, shape.header).ok_or("its test is not a comparison of words")?;
        let counter = Counter::tested(function, shape, predicate, left, right);
        let counter = counter.or_else(|| Counter::tested(function, shape, predicate.swapped(), right, left));
        let counter = counter.ok_or("it does not test a variable that moves by a constant step")?;
        let bound = counter.bound.value().and_then(|bound| function.definition(bound));
        if bound.is_some_and(|bound| is_inside(function.block_of(bound))) {
            return Err("its bound is computed inside it");
        }
        Ok(Counter { walks_memory: walks_memory(function, shape), ..counter })
    }

    fn tested(
        function: &Function,
        shape: &Shape,
        predicate: Predicate,
        tested: Operand,
        bound: Operand,
    ) -> Option<Counter> {
        let (variable, lead, _) = stepped_from(function, tested).unwrap_or((tested, 0, Flags::empty()));
        let phi = function
            .definition(variable)
            .filter(|&phi| function.opcode(phi) == op::PHI && function.block_of(phi) == shape.header)?;
        let from = |block| function.incoming(phi).find(|entry| entry.1 == block).map(|entry| entry.0);
        let (start, next) = (resolve(function, from(shape.entering)?), from(shape.latch)?);
        let (_, step, flags) = stepped_from(function, next).filter(|&(base, step, _)| base == variable && step != 0)?;
        let promises = if tested == next { flags } else { Flags::empty() };
        let counter = Counter {
            variable: variable.value()?,
            next: next.value()?,
            start,
            step,
            lead,
            predicate,
            bound,
            promises,
            walks_memory: false,
        };
        (!start.is_undefined() && !bound.is_undefined()).then_some(counter)
    }

    /// Removes the phi and its step if they only feed each other.
    pub fn remove_if_unused(&self, edit: &mut Editor) {
        if let (Some(phi), Some(step)) = (edit.definition(self.variable), edit.definition(self.next))
            && edit.opcode(step) == A2_addi
            && edit.has_one_use(self.variable)
            && edit.has_one_use(self.next)
        {
            edit.remove(step);
            edit.remove_with_operands(phi);
        }
    }
}
