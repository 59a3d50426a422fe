//! Which types have registers, which operations have instructions, and what becomes of the rest.

use super::device::{Version, needs};
use super::instructions::is_register_type;
use super::{Nvptx, intrinsics, spaces};
use crate::builtins::{Builtin, Family};
use crate::ir::{AddressSpace, Attributes, Convention, Flags, Function, Inst, Opcode, RmwOp, Type, op};
use crate::pipeline::target::{Action, BlockCopies, Lowering, Preparation};

/// PTX has these only as rough approximations, so the exact ones are calls of NVIDIA's libdevice.
const LIBDEVICE: &[(Opcode, &str, &str)] = &[
    (op::FPOW, "__nv_powf", "__nv_pow"),
    (op::FEXP, "__nv_expf", "__nv_exp"),
    (op::FEXP2, "__nv_exp2f", "__nv_exp2"),
    (op::FEXP10, "__nv_exp10f", "__nv_exp10"),
    (op::FLOG, "__nv_logf", "__nv_log"),
    (op::FLOG2, "__nv_log2f", "__nv_log2"),
    (op::FLOG10, "__nv_log10f", "__nv_log10"),
    (op::FSIN, "__nv_sinf", "__nv_sin"),
    (op::FCOS, "__nv_cosf", "__nv_cos"),
    (op::FTAN, "__nv_tanf", "__nv_tan"),
    (op::FASIN, "__nv_asinf", "__nv_asin"),
    (op::FACOS, "__nv_acosf", "__nv_acos"),
    (op::FATAN, "__nv_atanf", "__nv_atan"),
    (op::FATAN2, "__nv_atan2f", "__nv_atan2"),
    (op::FSINH, "__nv_sinhf", "__nv_sinh"),
    (op::FCOSH, "__nv_coshf", "__nv_cosh"),
    (op::FTANH, "__nv_tanhf", "__nv_tanh"),
];

impl Preparation for Nvptx {
    fn kernel_convention(&self) -> Convention {
        Convention::PtxKernel
    }

    /// The barrier's number, and the exact instruction that an arithmetic intrinsic names, would be lost otherwise.
    fn keeps_builtin(&self, builtin: &Builtin, _: Type) -> bool {
        builtin.family == Family::Nvvm && intrinsics::is_kept(builtin.name)
    }

    fn keeps_intrinsic(&self, name: &str) -> bool {
        name.starts_with("llvm.nvvm.") || matches!(name, "llvm.readcyclecounter" | "llvm.readsteadycounter")
    }

    fn block_copies(&self) -> BlockCopies {
        BlockCopies { widest: Type::I64.vector(2), unroll_limit: 16, keeps_large: false }
    }

    fn has_atomic_rmw(&self, operation: RmwOp, ty: Type, space: AddressSpace) -> bool {
        space != spaces::LOCAL
            && match (operation, ty) {
                (RmwOp::Xchg, Type::F32 | Type::F64) | (RmwOp::FAdd, Type::F32) => true,
                (RmwOp::FAdd, Type::F64) => self.has(needs(60, 50)),
                (RmwOp::UIncWrap | RmwOp::UDecWrap, Type::I32) => true,
                (RmwOp::Xchg | RmwOp::Add | RmwOp::Sub, Type::I64) => true,
                (_, Type::I32 | Type::I64) if operation <= RmwOp::UMin && operation != RmwOp::Nand => {
                    ty == Type::I32 || self.has(Version::WIDE_ATOMICS)
                }
                _ => false,
            }
    }

    fn has_vector_access(&self, ty: Type, _: AddressSpace) -> bool {
        matches!(ty.lanes(), 2 | 4) && ty.bits() <= 128 && matches!(ty.element_bits(), 8 | 16 | 32 | 64)
    }
}

impl Lowering for Nvptx {
    fn has_registers(&self, ty: Type) -> bool {
        is_register_type(ty)
    }

    fn action(&self, function: &Function, inst: Inst) -> Action {
        let (opcode, result) = (function.opcode(inst), function.result_type(inst));
        let source = function.sources(inst).last().map_or(Type::VOID, |&source| function.ty(source));
        match opcode {
            op::LOAD | op::ZEXTLOAD | op::SEXTLOAD | op::STORE => access_action(function.attributes(inst)),
            op::MERGE if function.sources(inst).len() == 2 => Action::Legal,
            op::UNMERGE if function.defs(inst).len() == 2 => Action::Legal,
            op::MERGE | op::UNMERGE | op::VAEND => Action::Expand,
            op::ZEXT | op::SEXT | op::ANYEXT if source == Type::I1 => Action::Expand,
            op::TRUNC | op::SELECT if result == Type::I1 => Action::Expand,
            op::SEXT_INREG if result == Type::I16 && function.source(inst, 1).imm() != Some(8) => Action::Expand,
            op::FPEXT | op::FPTRUNC => self.float_conversion_action(source, result),
            op::FPTOSI | op::FPTOUI | op::SITOFP | op::UITOFP if source == Type::BF16 || result == Type::BF16 => {
                Action::Widen(Type::F32)
            }
            op::FPTOSI | op::FPTOUI if result == Type::I1 => Action::Widen(Type::I16),
            op::LOCAL_ID | op::LOCAL_SIZE | op::GROUP_ID | op::GROUP_COUNT => {
                match function.source(inst, 0).as_unsigned() {
                    Some(0..3) if result.bits() < 32 => Action::Widen(Type::I32),
                    Some(0..3) => Action::Legal,
                    _ => Action::Expand,
                }
            }
            op::FCMP => self.float_action(opcode, source, function.flags(inst)),
            op::SELECT | op::FREEZE | op::BITCAST | op::SITOFP | op::UITOFP | op::FPTOSI | op::FPTOUI => Action::Legal,
            op::ARGUMENTS | op::CALL | op::ATOMICRMW | op::CMPXCHG | op::LOAD_LANES => Action::Legal,
            _ if result.is_float() => self.float_action(opcode, result, function.flags(inst)),
            _ if result.is_int() => self.integer_action(opcode, result),
            _ => Action::Legal,
        }
    }

    fn has_extending_load(&self, ty: Type) -> bool {
        matches!(ty, Type::I16 | Type::I32 | Type::I64)
    }

    fn lanes_per_access(&self, access: Attributes) -> u32 {
        let fits = |&lanes: &u32| {
            let ty = access.ty.vector(lanes);
            lanes <= access.ty.lanes()
                && self.has_vector_access(ty, access.space)
                && access.align.bytes() * 8 >= ty.bits().into()
        };
        [4, 2].into_iter().find(fits).unwrap_or(1)
    }

    fn jump_table_threshold(&self) -> Option<usize> {
        self.has(Version::JUMP_TABLES).then_some(4)
    }
}

/// A misaligned access faults.
fn access_action(access: Attributes) -> Action {
    match access.align.bytes() * 8 >= access.ty.bits().into() {
        true => Action::Legal,
        false if access.is_atomic() => Action::Unsupported("PTX has no atomic access to a misaligned address"),
        false => Action::Narrow,
    }
}

impl Nvptx {
    fn integer_action(&self, opcode: Opcode, ty: Type) -> Action {
        match opcode {
            op::ADD | op::SUB | op::MUL | op::UMULH | op::SMULH | op::UDIV | op::SDIV | op::UREM | op::SREM => {
                Action::Legal
            }
            op::AND | op::OR | op::XOR | op::SHL | op::LSHR | op::ASHR | op::SEXT_INREG | op::ICMP => Action::Legal,
            op::SMIN | op::SMAX | op::UMIN | op::UMAX | op::ABS | op::TRUNC | op::ZEXT | op::SEXT | op::ANYEXT => {
                Action::Legal
            }
            op::FRAME_INDEX | op::DYN_STACKALLOC | op::STACKSAVE | op::ADDRSPACE_CAST => Action::Legal,
            op::CTPOP | op::CTLZ | op::CTTZ | op::BITREVERSE if ty == Type::I16 => Action::Widen(Type::I32),
            op::CTPOP | op::CTLZ | op::CTTZ | op::BITREVERSE => Action::Legal,
            op::BSWAP if ty == Type::I32 => Action::Legal,
            op::BSWAP if ty == Type::I64 => Action::Narrow,
            op::FSHL | op::FSHR if ty == Type::I32 && self.has(Version::FUNNEL_SHIFT) => Action::Legal,
            _ => Action::Expand,
        }
    }

    fn float_conversion_action(&self, from: Type, to: Type) -> Action {
        match (from, to) {
            (Type::F32, Type::BF16) if self.has(Version::AMPERE_FLOATS) => Action::Legal,
            (Type::BF16, _) | (_, Type::BF16) => Action::Expand,
            _ => Action::Legal,
        }
    }

    fn float_action(&self, opcode: Opcode, ty: Type, flags: Flags) -> Action {
        let is_half = ty == Type::F16;
        let may_approximate = ty == Type::F32 && flags.contains(Flags::AFN);
        match opcode {
            _ if !is_register_type(ty) => Action::Expand,
            op::FNEG | op::FABS | op::FCOPYSIGN if ty.bits() == 16 => Action::Expand,
            op::FADD | op::FSUB | op::FMUL | op::FMA | op::FMULADD | op::FCMP
                if is_half && self.has(Version::HALF_ARITHMETIC) =>
            {
                Action::Legal
            }
            op::FMINNUM | op::FMAXNUM | op::FMINIMUM | op::FMAXIMUM if is_half && self.has(Version::AMPERE_FLOATS) => {
                Action::Legal
            }
            op::FFLOOR | op::FCEIL | op::FTRUNC | op::FRINT | op::FNEARBYINT | op::FROUNDEVEN if ty != Type::BF16 => {
                Action::Legal
            }
            _ if ty.bits() == 16 => Action::Widen(Type::F32),
            op::FADD | op::FSUB | op::FMUL | op::FDIV | op::FMA | op::FMULADD | op::FSQRT | op::FCMP => Action::Legal,
            op::FNEG | op::FABS | op::FCOPYSIGN | op::FMINNUM | op::FMAXNUM | op::FMINIMUMNUM | op::FMAXIMUMNUM => {
                Action::Legal
            }
            op::FMINIMUM | op::FMAXIMUM if ty == Type::F32 && self.has(Version::AMPERE_FLOATS) => Action::Legal,
            op::FRSQRT => Action::Legal,
            op::FEXP2 if ty == Type::F32 => Action::Legal,
            op::FSIN | op::FCOS | op::FLOG2 if may_approximate => Action::Legal,
            op::FEXP | op::FEXP10 | op::FLOG | op::FLOG10 | op::FTAN if may_approximate => Action::Expand,
            _ => LIBDEVICE
                .iter()
                .find(|row| row.0 == opcode)
                .map_or(Action::Expand, |row| Action::Call(if ty == Type::F32 { row.1 } else { row.2 })),
        }
    }
}
