//! Which types have registers, which operations have instructions, and what becomes of the rest.

use super::Amdil;
use super::instructions::{UPDATES, instruction_for};
use super::memory::{CONSTANT, PRIVATE, REGION};
use crate::ir::{AddressSpace, Attributes, Convention, Function, Inst, Opcode, RmwOp, Type, TypeKind, op};
use crate::pipeline::target::{Action, BlockCopies, Lowering, Preparation};

const NO_DOUBLES: Action =
    Action::Unsupported("this device has no doubles; rv770, cypress and cayman do, unless `--mattr=-fp64` is given");
const NO_LIBRARY: Action =
    Action::Unsupported("there is no math library; of `float`, AMD IL has sin, cos, tan, exp, log and the roots");
const NO_WIDE_ATOMICS: Action = Action::Unsupported("an atomic access must be aligned, and have at most 32 bits");
const NO_STACK: Action = Action::Unsupported("private memory has a fixed size, so an array needs a constant length");

impl Preparation for Amdil {
    fn kernel_convention(&self) -> Convention {
        Convention::SpirKernel
    }

    fn block_copies(&self) -> BlockCopies {
        BlockCopies { widest: Type::I32.vector(4), unroll_limit: 16, keeps_large: false }
    }

    /// A 64-bit update is left for the legalizer to refuse, since no loop could do it either.
    fn has_atomic_rmw(&self, operation: RmwOp, ty: Type, _: AddressSpace) -> bool {
        ty == Type::I32 && UPDATES.contains(&operation) || ty.bits() > 32
    }

    fn widest_division(&self) -> u32 {
        if self.device.is_r7xx { 32 } else { 64 }
    }

    fn has_exact_remainder(&self, ty: Type) -> bool {
        ty.element() == Type::F32
    }

    fn has_vector_access(&self, ty: Type, space: AddressSpace) -> bool {
        matches!(ty.lanes(), 2 | 4) && ty.element_bits() == 32 && space != REGION
    }
}

impl Lowering for Amdil {
    /// A 64-bit integer has a lane pair on every device, even where its arithmetic is done in halves.
    fn has_registers(&self, ty: Type) -> bool {
        match ty.element() {
            Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::F32 => ty.lanes() <= 4,
            _ => ty == Type::I64 || ty == Type::F64 && self.device.has_doubles,
        }
    }

    fn action(&self, function: &Function, inst: Inst) -> Action {
        let (opcode, result) = (function.opcode(inst), function.result_type(inst));
        let last = function.sources(inst).last().copied();
        let source = last.map_or(Type::VOID, |source| function.ty(source));
        let is_below = |limit: u32| last.and_then(|index| index.as_unsigned()).is_some_and(|it| it < limit.into());
        match opcode {
            op::LOAD | op::STORE => access_action(function.attributes(inst)),
            op::ATOMICRMW | op::CMPXCHG => legal_or(result == Type::I32, NO_WIDE_ATOMICS),
            op::DYN_STACKALLOC => NO_STACK,
            op::ARGUMENTS | op::CALL | op::FRAME_INDEX | op::ADDRSPACE_CAST | op::STACKSAVE => Action::Legal,
            op::SELECT | op::FREEZE | op::BUILD_VECTOR | op::SHUFFLE => Action::Legal,
            op::TRUNC | op::ZEXT | op::SEXT | op::ANYEXT => Action::Legal,
            op::MERGE => legal_or(result == Type::I64 && source == Type::I32, Action::Expand),
            op::UNMERGE => legal_or(source == Type::I64 && result == Type::I32, Action::Expand),
            op::BITCAST => legal_or(result.element_bits().min(source.element_bits()) >= 32, Action::Expand),
            op::INSERT_ELEMENT => legal_or(is_below(result.lanes()), Action::Scalarize),
            op::EXTRACT_ELEMENT => legal_or(is_below(function.ty(function.source(inst, 0)).lanes()), Action::Scalarize),
            _ if (op::LOCAL_ID..=op::GLOBAL_SIZE).contains(&opcode) => match result.bits() {
                _ if !is_below(3) => Action::Expand,
                ..32 => Action::Widen(Type::I32),
                32 => Action::Legal,
                _ => Action::Narrow,
            },
            _ if !self.device.has_doubles && [result, source].contains(&Type::F64) => NO_DOUBLES,
            op::FPEXT | op::FPTRUNC => {
                legal_or(self.has_registers(result) && self.has_registers(source), Action::Expand)
            }
            op::FPTOSI | op::FPTOUI => conversion_action(result, source),
            op::SITOFP | op::UITOFP => conversion_action(source, result),
            op::ICMP => self.integer_action(opcode, source),
            op::FCMP => Action::Legal,
            _ if result.kind() == TypeKind::Float => self.float_action(opcode, result),
            _ if result.kind() == TypeKind::Int => self.integer_action(opcode, result),
            _ => legal_or(opcode != op::VAEND, Action::Expand),
        }
    }

    fn has_extending_load(&self, _: Type) -> bool {
        false
    }
}

fn legal_or(is_legal: bool, otherwise: Action) -> Action {
    if is_legal { Action::Legal } else { otherwise }
}

/// An access to an array must stay within one element, and region memory is reached a word at a time.
fn access_action(access: Attributes) -> Action {
    let (ty, bytes) = (access.ty, u64::from(access.ty.bits() / 8));
    let alignment = if matches!(access.space, PRIVATE | CONSTANT) { bytes.next_power_of_two() } else { bytes.min(4) };
    let is_whole = bytes <= 4 && !ty.is_vector() || ty.element_bits() >= 32 && access.space != REGION;
    match is_whole && access.align.bytes() >= alignment {
        true if bytes <= 4 || !access.is_atomic() => Action::Legal,
        _ if access.is_atomic() => NO_WIDE_ATOMICS,
        _ if ty.is_vector() => Action::Scalarize,
        _ => Action::Narrow,
    }
}

/// Whether the conversions between doubles and integers work on these devices is not known, so they are not used.
fn conversion_action(integer: Type, float: Type) -> Action {
    match (integer.element_bits(), float.element()) {
        (..32, _) => Action::Widen(Type::I32),
        (32, Type::F32) => Action::Legal,
        _ => Action::Expand,
    }
}

impl Amdil {
    fn integer_action(&self, opcode: Opcode, ty: Type) -> Action {
        let has_instruction = opcode == op::ICMP || instruction_for(opcode, ty, ty).is_some();
        match (opcode, ty.element_bits()) {
            (op::AND | op::OR | op::XOR, _) => Action::Legal,
            // What these do to the low bits does not depend on the others, save for the shift that the peephole masks.
            (op::ADD | op::SUB | op::MUL | op::SHL | op::LSHR | op::SEXT_INREG, 8..=32) => Action::Legal,
            (op::IS_FPCLASS | op::SCMP | op::UCMP | op::LROUND | op::LRINT | op::FPTOSI_SAT | op::FPTOUI_SAT, _) => {
                Action::Expand
            }
            _ if opcode >= op::REDUCE_ADD => Action::Expand,
            (_, ..32) => Action::Widen(Type::I32),
            (op::FSHL | op::FSHR, 32) => legal_or(!self.device.is_r7xx, Action::Expand),
            (op::ABS, 32) => Action::Legal,
            (_, 32) => legal_or(has_instruction, Action::Expand),
            _ => legal_or(has_instruction && !self.device.is_r7xx, Action::Narrow),
        }
    }

    fn float_action(&self, opcode: Opcode, ty: Type) -> Action {
        let is_single = ty.element() == Type::F32;
        match opcode {
            _ if !self.has_registers(ty) => Action::Expand,
            op::FMA if is_single && !self.device.has_fma => {
                if ty.is_vector() {
                    Action::Scalarize
                } else {
                    Action::Expand
                }
            }
            op::FMULADD => Action::Legal,
            _ if instruction_for(opcode, ty, ty).is_some() => Action::Legal,
            op::FEXP | op::FEXP10 | op::FLOG | op::FLOG10 | op::FTAN if is_single => Action::Expand,
            _ if (op::FPOW..=op::FTANH).contains(&opcode) => NO_LIBRARY,
            _ => Action::Expand,
        }
    }
}
