//! What the shared machine passes need to know about PTX.

use super::Nvptx;
use super::instructions as ptx;
use super::select::bit_type;
use crate::ir::{Editor, Function, Inst, Operand, Traits, Type};
use crate::pipeline::target::{Branch, Machine};

impl Machine for Nvptx {
    fn latency(&self, function: &Function, inst: Inst) -> u32 {
        match function.opcode(inst) {
            ptx::LD | ptx::LD_V2 | ptx::LD_V4 | ptx::ATOM | ptx::ATOM_CAS => 8,
            ptx::DIV | ptx::REM | ptx::SQRT | ptx::RCP => 8,
            _ => 1,
        }
    }

    fn same_class(&self, first: Type, second: Type) -> bool {
        first.bits() == second.bits()
    }

    fn branch(&self, function: &Function, terminator: Inst) -> Option<Branch> {
        let [condition, if_true, if_false] =
            function.unpack(terminator).filter(|_| function.opcode(terminator) == ptx::BRA_IF)?;
        Some(Branch { condition, if_true: if_true.block()?, if_false: if_false.block()? })
    }

    fn select_cost(&self, ty: Type) -> Option<u32> {
        (ty != Type::I1).then_some(1)
    }

    fn select(&self, edit: &mut Editor, to: Operand, condition: Operand, if_true: Operand, if_false: Operand) {
        let [if_true, if_false] = [if_true, if_false].map(|value| super::select::bits_input(edit, value));
        edit.emit(ptx::SELP, &[to], &[if_true, if_false, condition, bit_type(edit.ty(to)).into()]);
    }

    fn address(&self, function: &Function, inst: Inst) -> Option<(Operand, i64)> {
        let is_access = function.info(inst).traits.intersects(Traits::READS | Traits::WRITES)
            && function.info(inst).shape.contains("=ao");
        is_access.then(|| Some((function.source(inst, 0), function.source(inst, 1).imm()?)))?
    }
}
