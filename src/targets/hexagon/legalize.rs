//! Which types have registers, which operations have instructions, and what becomes of the rest.

use super::Hexagon;
use super::properties::fits_signed;
use super::select::{lanewise, splat_source};
use crate::ir::{AddressSpace, Function, Inst, Opcode, Operand, RmwOp, Type, TypeKind, op};
use crate::pipeline::target::{Action, Addressing, BlockCopies, Lowering, Preparation};

/// Operations that are calls, with the function for 32 bits and the one for 64.
pub const HELPERS: &[(Opcode, &str, &str)] = &[
    (op::SDIV, "__hexagon_divsi3", "__hexagon_divdi3"),
    (op::UDIV, "__hexagon_udivsi3", "__hexagon_udivdi3"),
    (op::SREM, "__hexagon_modsi3", "__hexagon_moddi3"),
    (op::UREM, "__hexagon_umodsi3", "__hexagon_umoddi3"),
    (op::FDIV, "__hexagon_divsf3", "__hexagon_divdf3"),
    (op::FSQRT, "sqrtf", "sqrt"),
    (op::FREM, "fmodf", "fmod"),
    (op::FMA, "fmaf", "fma"),
    (op::FFLOOR, "floorf", "floor"),
    (op::FCEIL, "ceilf", "ceil"),
    (op::FTRUNC, "truncf", "trunc"),
    (op::FROUND, "roundf", "round"),
    (op::FRINT, "rintf", "rint"),
    (op::FROUNDEVEN, "nearbyintf", "nearbyint"),
    (op::FNEARBYINT, "nearbyintf", "nearbyint"),
    (op::FLDEXP, "ldexpf", "ldexp"),
    (op::FPOWI, "__powisf2", "__powidf2"),
    (op::FPOW, "powf", "pow"),
    (op::FEXP, "expf", "exp"),
    (op::FEXP2, "exp2f", "exp2"),
    (op::FEXP10, "exp10f", "exp10"),
    (op::FLOG, "logf", "log"),
    (op::FLOG2, "log2f", "log2"),
    (op::FLOG10, "log10f", "log10"),
    (op::FSIN, "sinf", "sin"),
    (op::FCOS, "cosf", "cos"),
    (op::FTAN, "tanf", "tan"),
    (op::FASIN, "asinf", "asin"),
    (op::FACOS, "acosf", "acos"),
    (op::FATAN, "atanf", "atan"),
    (op::FATAN2, "atan2f", "atan2"),
    (op::FSINH, "sinhf", "sinh"),
    (op::FCOSH, "coshf", "cosh"),
    (op::FTANH, "tanhf", "tanh"),
];

impl Preparation for Hexagon {
    fn has_library(&self) -> bool {
        true
    }

    fn keeps_intrinsic(&self, name: &str) -> bool {
        ["llvm.hexagon.", "llvm.prefetch", "llvm.readcyclecounter", "llvm.returnaddress", "llvm.frameaddress"]
            .iter()
            .any(|prefix| name.starts_with(prefix))
    }

    fn block_copies(&self) -> BlockCopies {
        BlockCopies { widest: Type::I64, unroll_limit: 16, keeps_large: true }
    }

    fn has_atomic_rmw(&self, operation: RmwOp, ty: Type, _space: AddressSpace) -> bool {
        operation <= RmwOp::UMin && matches!(ty, Type::I32 | Type::I64)
    }

    fn has_variadic_calls(&self) -> bool {
        true
    }

    fn is_legal_address(&self, access: Addressing) -> bool {
        is_scaled(access, 11)
    }

    fn has_post_increment(&self, access: Addressing) -> bool {
        is_scaled(access, 4)
    }

    fn has_counted_loops(&self) -> bool {
        true
    }
}

/// Whether the offset is a whole number of elements that fits a signed field.
fn is_scaled(access: Addressing, bits: u32) -> bool {
    let bytes = if access.ty.bits() == 0 { 4 } else { i64::from(access.ty.bits().div_ceil(8).min(8)) };
    access.offset % bytes == 0 && fits_signed(access.offset / bytes, bits)
}

impl Lowering for Hexagon {
    fn has_registers(&self, ty: Type) -> bool {
        if ty.is_vector() {
            ty.kind() == TypeKind::Int && matches!((ty.bits(), ty.element_bits()), (32, 8 | 16) | (64, 8 | 16 | 32))
        } else {
            matches!(ty, Type::I1 | Type::I32 | Type::I64 | Type::F32 | Type::F64)
        }
    }

    fn action(&self, function: &Function, inst: Inst) -> Action {
        let opcode = function.opcode(inst);
        let ty = match opcode {
            op::ICMP | op::FCMP => function.ty(function.source(inst, 1)),
            op::STORE | op::UITOFP | op::SITOFP | op::IS_FPCLASS => function.ty(function.source(inst, 0)),
            _ => function.result_type(inst),
        };
        match opcode {
            op::LOAD | op::ZEXTLOAD | op::SEXTLOAD | op::STORE => access_action(function, inst, ty),
            op::ARGUMENTS | op::PHI | op::COPY | op::IMPLICIT_DEF | op::FREEZE | op::BITCAST | op::CALL => {
                Action::Legal
            }
            op::MERGE | op::UNMERGE if !is_two_words(function, inst) => Action::Expand,
            op::MERGE | op::UNMERGE | op::BUILD_VECTOR | op::EXTRACT_ELEMENT | op::INSERT_ELEMENT => Action::Legal,
            op::SHUFFLE | op::ATOMICRMW | op::CMPXCHG | op::VAARG => Action::Legal,
            _ if opcode.is_target() || ty == Type::VOID => Action::Legal,
            _ if ty.is_vector() => vector_action(function, inst, ty),
            _ if ty.is_float() => float_action(opcode, ty),
            _ if ty == Type::I1 => predicate_action(opcode),
            _ => integer_action(opcode, ty),
        }
    }

    fn jump_table_threshold(&self) -> Option<usize> {
        Some(5)
    }
}

/// The core traps on a misaligned access.
fn access_action(function: &Function, inst: Inst, ty: Type) -> Action {
    let access = function.attributes(inst);
    match u64::from(access.ty.bits().div_ceil(8)) {
        _ if ty == Type::I1 => Action::Widen(Type::I32),
        bytes if access.align.bytes() >= bytes => Action::Legal,
        _ if access.is_atomic() => Action::Unsupported("Hexagon has no atomic access to a misaligned address"),
        _ => Action::Narrow,
    }
}

fn predicate_action(opcode: Opcode) -> Action {
    match opcode {
        op::AND | op::OR | op::XOR | op::SELECT | op::TRUNC => Action::Legal,
        _ => Action::Widen(Type::I32),
    }
}

fn integer_action(opcode: Opcode, ty: Type) -> Action {
    match opcode {
        op::ADD | op::SUB | op::MUL | op::AND | op::OR | op::XOR | op::SHL | op::LSHR | op::ASHR => Action::Legal,
        op::SMIN | op::SMAX | op::UMIN | op::UMAX | op::ABS | op::SADDSAT | op::FSHL | op::FSHR => Action::Legal,
        op::CTPOP | op::CTLZ | op::CTTZ | op::BSWAP | op::BITREVERSE | op::SEXT_INREG => Action::Legal,
        op::ICMP | op::SELECT | op::TRUNC | op::ZEXT | op::SEXT | op::ANYEXT => Action::Legal,
        op::FPTOUI | op::FPTOSI | op::UITOFP | op::SITOFP => Action::Legal,
        op::FRAME_INDEX | op::DYN_STACKALLOC | op::STACKSAVE | op::ADDRSPACE_CAST => Action::Legal,
        op::LOCAL_ID | op::LOCAL_SIZE | op::GROUP_ID | op::GROUP_COUNT | op::GLOBAL_ID | op::GLOBAL_SIZE => {
            Action::Legal
        }
        op::UMULH | op::SMULH | op::SSUBSAT if ty == Type::I32 => Action::Legal,
        _ => helper_or_expansion(opcode, ty),
    }
}

fn float_action(opcode: Opcode, ty: Type) -> Action {
    match opcode {
        op::FADD | op::FSUB | op::FMUL | op::FNEG | op::FABS | op::FCMP | op::SELECT => Action::Legal,
        op::FMINNUM | op::FMAXNUM | op::FMINIMUMNUM | op::FMAXIMUMNUM | op::FPTRUNC | op::FPEXT => Action::Legal,
        op::FMA | op::FMULADD if ty == Type::F32 => Action::Legal,
        _ => helper_or_expansion(opcode, ty),
    }
}

fn helper_or_expansion(opcode: Opcode, ty: Type) -> Action {
    match (HELPERS.iter().find(|helper| helper.0 == opcode), ty) {
        (Some(helper), Type::I32 | Type::F32) => Action::Call(helper.1),
        (Some(helper), Type::I64 | Type::F64) => Action::Call(helper.2),
        _ => Action::Expand,
    }
}

fn vector_action(function: &Function, inst: Inst, ty: Type) -> Action {
    let is_legal = match function.opcode(inst) {
        op::AND | op::OR | op::XOR => true,
        op::MUL => ty.element_bits() > 8,
        op::SELECT => !function.ty(function.source(inst, 0)).is_vector(),
        op::SHL | op::LSHR if ty.element_bits() == 8 => matches!(function.source(inst, 1), Operand::Const(..)),
        op::SHL | op::LSHR | op::ASHR => {
            ty.element_bits() > 8 && splat_source(function, function.source(inst, 1)).is_some()
        }
        op::ZEXT | op::SEXT | op::ANYEXT | op::TRUNC => is_short_vector(function.ty(function.source(inst, 0))),
        operation => lanewise(operation, ty).is_some(),
    };
    if is_legal { Action::Legal } else { Action::Scalarize }
}

fn is_short_vector(ty: Type) -> bool {
    matches!(ty.bits(), 32 | 64) && ty.element_bits() >= 8
}

fn is_two_words(function: &Function, inst: Inst) -> bool {
    let widths = function.operands(inst).iter().map(|&operand| function.ty(operand).bits());
    function.operands(inst).len() == 3 && widths.sum::<u32>() == 128
}
