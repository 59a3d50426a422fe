//! What the shared machine passes need to know about AMD IL.

use super::registers::lane_count;
use super::{Amdil, instructions as il};
use crate::ir::{Editor, Function, Inst, Operand, Part, Traits, Type};
use crate::pipeline::target::{Branch, Lanes, Machine, MachineCosts};

impl Machine for Amdil {
    /// A wavefront runs both arms of a branch that its work-items disagree on, so selects are cheap by comparison.
    /// A copied block would only cost the structurizer a natural meeting point.
    fn machine_costs(&self) -> MachineCosts {
        MachineCosts { speculation_limit: 8, duplication_limit: 0, pressure_limit: 128, issue_width: 1 }
    }

    fn latency(&self, function: &Function, inst: Inst) -> u32 {
        if function.info(inst).traits.contains(Traits::READS) { 8 } else { 1 }
    }

    fn lane_count(&self, ty: Type) -> u32 {
        lane_count(ty).min(4)
    }

    fn part_lanes(&self, _ty: Type, part: Part) -> Lanes {
        1 << part.0
    }

    fn parts_are_registers(&self) -> bool {
        true
    }

    fn same_class(&self, first: Type, second: Type) -> bool {
        lane_count(first) == lane_count(second)
    }

    fn branch(&self, function: &Function, terminator: Inst) -> Option<Branch> {
        let [condition, if_true, if_false] =
            function.unpack(terminator).filter(|_| function.opcode(terminator) == il::BRANCH)?;
        Some(Branch { condition, if_true: if_true.block()?, if_false: if_false.block()? })
    }

    fn select_cost(&self, _ty: Type) -> Option<u32> {
        Some(1)
    }

    fn select(&self, edit: &mut Editor, to: Operand, condition: Operand, if_true: Operand, if_false: Operand) {
        edit.emit(il::CMOVLOG, &[to], &[condition, if_true, if_false]);
    }

    fn address(&self, function: &Function, inst: Inst) -> Option<(Operand, i64)> {
        matches!(function.opcode(inst), il::LOAD | il::STORE).then(|| Some((*function.sources(inst).last()?, 0)))?
    }
}
