//! What the legalizer must rewrite before selection.

use super::instructions::counterpart;
use super::select::extended_function;
use super::types::{Fit, fit, is_plain_leaf};
use super::{Extension, Spirv};
use crate::ir::{Function, Header, Inst, Type, op};
use crate::pipeline::target::{Action, Lowering};

const NO_DYNAMIC_STACK: &str = "SPIR-V's variables have a fixed size; give the array a constant length";
const NO_COMPUTED_JUMPS: &str = "SPIR-V cannot jump to a computed address; use a `switch`";
const SINGLE_PRECISION_ONLY: &str = "GLSL.std.450 has this function only for `half` and `float`";

impl Lowering for Spirv {
    fn keeps_types(&self) -> bool {
        true
    }

    fn keeps_aggregate(&self, header: &Header, ty: Type) -> bool {
        fit(header, self, ty) != Fit::Odd
    }

    fn has_registers(&self, ty: Type) -> bool {
        is_plain_leaf(self, ty)
    }

    /// The structurizer takes only two-way branches.
    fn keeps_switch(&self, cases: usize) -> bool {
        !self.is_vulkan && cases <= super::types::MAX_FIELDS
    }

    fn action(&self, function: &Function, inst: Inst) -> Action {
        let (opcode, ty) = (function.opcode(inst), function.result_type(inst));
        let source = |index| function.ty(function.source(inst, index));
        let is_truth = |ty: Type| ty.element() == Type::I1;
        let widen_if = |is_truth: bool| if is_truth { Action::Widen(Type::I32) } else { Action::Legal };
        let expand_unless = |is_legal: bool| if is_legal { Action::Legal } else { Action::Expand };
        match opcode {
            op::DYN_STACKALLOC => Action::Unsupported(NO_DYNAMIC_STACK),
            op::BRINDIRECT => Action::Unsupported(NO_COMPUTED_JUMPS),
            op::LOAD | op::STORE => match function.attributes(inst).ty {
                Type::I1 => Action::Widen(Type::I8),
                access => expand_unless(!is_truth(access)),
            },
            op::SWITCH => widen_if(is_truth(source(0))),
            op::BITCAST => expand_unless(ty == source(0) || !is_truth(ty) && !is_truth(source(0))),
            op::REDUCE_AND | op::REDUCE_OR => expand_unless(is_truth(ty)),
            op::ARGUMENTS | op::PHI | op::COPY | op::IMPLICIT_DEF | op::FREEZE | op::SELECT | op::CALL => Action::Legal,
            op::AND | op::OR | op::XOR | op::ICMP | op::FCMP | op::CMPXCHG | op::ATOMICRMW => Action::Legal,
            op::TRUNC | op::ZEXT | op::SEXT | op::ANYEXT | op::FPTRUNC | op::FPEXT => Action::Legal,
            op::ZEXTLOAD | op::SEXTLOAD | op::FENCE | op::TRAP | op::DEBUGTRAP => Action::Legal,
            op::STACKSAVE | op::STACKRESTORE | op::LIFETIME_START | op::LIFETIME_END => Action::Legal,
            op::BUILD_VECTOR | op::EXTRACT_ELEMENT | op::INSERT_ELEMENT | op::SHUFFLE => Action::Legal,
            op::EXTRACT_VALUE | op::INSERT_VALUE => Action::Legal,
            _ if (op::LOCAL_ID..=op::BARRIER).contains(&opcode) => Action::Legal,
            _ if is_truth(ty) && opcode != op::IS_FPCLASS => Action::Widen(Type::I32),
            op::FSHL | op::FSHR => {
                expand_unless(!self.is_vulkan && function.source(inst, 0) == function.source(inst, 1))
            }
            op::BSWAP => expand_unless(!self.is_vulkan && is_plain_leaf(self, Type::I8.vector(ty.bits() / 8))),
            op::CTPOP => expand_unless(!self.is_vulkan || ty.element() == Type::I32),
            op::CTLZ | op::CTTZ if self.is_vulkan => expand_unless(ty.element() == Type::I32),
            op::BITREVERSE if self.is_vulkan => expand_unless(ty.element() == Type::I32),
            op::BITREVERSE => expand_unless(self.allows(Extension::BitInstructions)),
            op::FLENGTH | op::FDISTANCE | op::FNORMALIZE if source(0).lanes() > 4 => Action::Expand,
            _ if self.is_vulkan && ty.element() == Type::F64 && is_transcendental(opcode) => {
                Action::Unsupported(SINGLE_PRECISION_ONLY)
            }
            op::FDEGREES | op::FRADIANS if self.is_vulkan && ty.element() == Type::F64 => Action::Expand,
            op::FPOWI | op::FFREXP | op::FEXP10 | op::FLOG10 => Action::Legal,
            _ => expand_unless(counterpart(opcode).is_some() || extended_function(self, opcode).is_some()),
        }
    }
}

fn is_transcendental(opcode: crate::ir::Opcode) -> bool {
    (op::FPOWI..=op::FTANH).contains(&opcode)
}
