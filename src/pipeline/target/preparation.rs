//! What the shared passes on LLVM IR ask of a target. The defaults suit a plain GPU.

use crate::builtins::{Builtin, Family};
use crate::ir::{AddressSpace, Convention, Global, RmwOp, Type};

/// How `memcpy`, `memmove` and `memset` are carried out.
#[derive(Clone, Copy, Debug)]
pub struct BlockCopies {
    /// The widest access to use, where alignment allows it. Its size is a power of two.
    pub widest: Type,
    /// A copy that takes at most this many accesses is unrolled.
    pub unroll_limit: u64,
    /// Whether the selector takes the other copies, for a library call or an instruction. If not, they become loops.
    pub keeps_large: bool,
}

/// A memory access whose address is a register plus a constant.
#[derive(Clone, Copy, Debug)]
pub struct Addressing {
    pub ty: Type,
    pub offset: i64,
}

pub trait Preparation {
    /// The convention that marks a kernel. With [`Convention::C`], a kernel becomes a plain function.
    fn kernel_convention(&self) -> Convention {
        Convention::C
    }

    /// Whether constant memory can be reached through a generic pointer. If not, CUDA's becomes global memory.
    fn has_generic_constants(&self) -> bool {
        true
    }

    /// Whether a call of a built-in stays a call, for the target to select or to link. `ty` is the type of the first
    /// argument, or else of the result. A function that the module defines is never a built-in.
    fn keeps_builtin(&self, builtin: &Builtin, _ty: Type) -> bool {
        builtin.family == Family::Libm && self.has_library()
    }

    /// Whether the target selects an `llvm.*` intrinsic that `expand-intrinsics` would otherwise expand or drop.
    fn keeps_intrinsic(&self, _name: &str) -> bool {
        false
    }

    /// Whether programs link with a C library and the compiler's run-time helpers.
    fn has_library(&self) -> bool {
        false
    }

    fn block_copies(&self) -> BlockCopies {
        BlockCopies { widest: Type::I64, unroll_limit: 16, keeps_large: self.has_library() }
    }

    /// Whether the selector takes this `atomicrmw`. If not, it becomes a loop around `cmpxchg`.
    fn has_atomic_rmw(&self, operation: RmwOp, ty: Type, _space: AddressSpace) -> bool {
        let is_basic = operation <= RmwOp::UMin && operation != RmwOp::Nand;
        is_basic && ty.is_int() && ty.bits() >= self.narrowest_compare_exchange()
    }

    /// A narrower atomic update works on the aligned word of this many bits around it.
    fn narrowest_compare_exchange(&self) -> u32 {
        32
    }

    /// A wider integer division or remainder becomes a loop, and a wider conversion to or from a float is spelled out.
    fn widest_division(&self) -> u32 {
        64
    }

    /// Whether the legalizer or the selector gives an exact `frem`. If not, it becomes a loop.
    fn has_exact_remainder(&self, _ty: Type) -> bool {
        self.has_library()
    }

    /// Whether the selector takes variadic calls and `va_*`. If not, the caller puts the extra arguments in a buffer,
    /// each at its own alignment, and passes its address as a last argument.
    fn has_variadic_calls(&self) -> bool {
        false
    }

    /// Whether calls of this one variadic function keep their arguments, even if others do not.
    fn keeps_variadic(&self, function: &Global) -> bool {
        function.name.starts_with("llvm.")
    }

    /// Whether an access folds its constant offset for free.
    fn is_legal_address(&self, access: Addressing) -> bool {
        i32::try_from(access.offset).is_ok()
    }

    /// Whether an access can also step its address register by `access.offset`, for free.
    fn has_post_increment(&self, _access: Addressing) -> bool {
        false
    }

    /// How many running pointers one loop may get. With 0, `loop-reduce` does nothing.
    fn running_pointer_limit(&self) -> usize {
        12
    }

    /// Whether the hardware counts a loop's trips, so that the loop's counter is worth more than a pointer comparison.
    fn has_counted_loops(&self) -> bool {
        false
    }

    /// Whether one load or store, aligned to its whole size, moves a vector of this type.
    fn has_vector_access(&self, _ty: Type, _space: AddressSpace) -> bool {
        false
    }
}
