//! What the reader and the printer must agree on.

use crate::ir::{Flags, FunctionFlags, Opcode, Type, TypeKind, op};

/// The flags that follow an instruction's keyword in LLVM IR, in the order in which they print.
pub const LLVM_FLAGS: &[(&str, Flags)] = &[
    ("inbounds", Flags::INBOUNDS),
    ("nuw", Flags::NUW),
    ("nsw", Flags::NSW),
    ("exact", Flags::EXACT),
    ("disjoint", Flags::DISJOINT),
    ("nneg", Flags::NNEG),
    ("samesign", Flags::SAMESIGN),
    ("fast", Flags::FAST),
    ("reassoc", Flags::REASSOC),
    ("nnan", Flags::NNAN),
    ("ninf", Flags::NINF),
    ("nsz", Flags::NSZ),
    ("arcp", Flags::ARCP),
    ("contract", Flags::CONTRACT),
    ("afn", Flags::AFN),
    ("weak", Flags::WEAK),
    ("volatile", Flags::VOLATILE),
];

/// Those of [`LLVM_FLAGS`] that an operation may have.
pub fn flags_allowed(opcode: Opcode) -> Flags {
    match opcode {
        op::ADD | op::SUB | op::MUL | op::SHL | op::TRUNC => Flags::NUW | Flags::NSW,
        op::UDIV | op::SDIV | op::LSHR | op::ASHR => Flags::EXACT,
        op::OR => Flags::DISJOINT,
        op::ZEXT | op::UITOFP => Flags::NNEG,
        op::ICMP => Flags::SAMESIGN,
        op::GEP => Flags::INBOUNDS | Flags::NUW,
        op::LOAD | op::STORE | op::ATOMICRMW => Flags::VOLATILE,
        op::CMPXCHG => Flags::VOLATILE | Flags::WEAK,
        op::FADD | op::FSUB | op::FMUL | op::FDIV | op::FREM | op::FNEG | op::FCMP => Flags::FAST,
        op::FPTRUNC | op::FPEXT | op::SELECT | op::PHI | op::CALL => Flags::FAST,
        _ => Flags::empty(),
    }
}

/// The flag that the last `i1` argument of an intrinsic stands for.
pub fn argument_flag(opcode: Opcode) -> Flags {
    if is_block_operation(opcode) { Flags::VOLATILE } else { Flags::EDGE_IS_POISON }
}

pub fn is_block_operation(opcode: Opcode) -> bool {
    matches!(opcode, op::MEMCPY | op::MEMMOVE | op::MEMSET)
}

/// Written `keyword type value to type`.
pub fn is_cast(opcode: Opcode) -> bool {
    matches!(opcode, op::TRUNC | op::ZEXT | op::SEXT | op::FPTRUNC | op::FPEXT | op::FPTOUI | op::FPTOSI)
        || matches!(opcode, op::UITOFP | op::SITOFP | op::PTRTOINT | op::INTTOPTR | op::BITCAST | op::ADDRSPACE_CAST)
}

/// Written `keyword type value, value`.
pub fn is_binary(opcode: Opcode) -> bool {
    matches!(op::ROWS[usize::from(opcode.0)].shape, "I=II" | "I=IJ" | "F=FF")
}

/// The member of a set of flags whose name, in lower case, is this word.
pub fn flag_named<F: bitflags::Flags + Copy>(word: &str) -> Option<F> {
    F::FLAGS.iter().find(|flag| flag.name().eq_ignore_ascii_case(word)).map(|flag| *flag.value())
}

/// The number of a numbered value, block, global or node.
#[inline]
pub fn as_number(name: &str) -> Option<u32> {
    match name.as_bytes() {
        [b'0'] => Some(0),
        [b'1'..=b'9', ..] => name.parse().ok(),
        _ => None,
    }
}

/// Whether a register or memory can hold this type.
pub fn is_data(ty: Type) -> bool {
    !matches!(ty.kind(), TypeKind::Void | TypeKind::Label | TypeKind::Metadata | TypeKind::Token)
}

/// The attributes of a callee or call site that a call keeps as flags.
pub const CALL_FLAGS: &[(FunctionFlags, Flags)] = &[
    (FunctionFlags::READNONE, Flags::READ_NONE),
    (FunctionFlags::READONLY, Flags::READ_ONLY),
    (FunctionFlags::CONVERGENT, Flags::CONVERGENT),
    (FunctionFlags::NORETURN, Flags::NO_RETURN),
    (FunctionFlags::RETURNS_TWICE, Flags::RETURNS_TWICE),
];
