//! The passes on LLVM IR that name no target.

mod address_spaces;
mod alloca_hoisting;
mod arithmetic;
mod atomics;
mod const_offset;
pub mod constants;
mod copies;
mod cse;
mod dce;
mod emit;
mod flow;
mod index;
mod indirect_calls;
mod inline;
mod intrinsics;
mod invariant_loads;
mod loop_reduce;
mod mem2reg;
mod retarget;
mod unreachable;
mod variadics;
mod vectorizer;

pub use address_spaces::INFER_ADDRESS_SPACES;
pub use alloca_hoisting::ALLOCA_HOISTING;
pub use arithmetic::EXPAND_ARITHMETIC;
pub use atomics::ATOMIC_EXPAND;
pub use const_offset::SEPARATE_CONST_OFFSET;
pub use copies::LOWER_AGGR_COPIES;
pub use cse::{EARLY_CSE, GVN};
pub use dce::DCE;
pub use emit::copy_by_value;
pub use indirect_calls::EXPAND_INDIRECT_CALLS;
pub use inline::INLINE_GENERIC_CALLS;
pub use intrinsics::EXPAND_INTRINSICS;
pub use invariant_loads::MARK_INVARIANT_LOADS;
pub use loop_reduce::LOOP_REDUCE;
pub use mem2reg::promote::{Slot, promote};
pub use mem2reg::{MEM2REG, PROMOTE_SLOT};
pub use retarget::RETARGET;
pub use unreachable::{UNREACHABLE_BLOCK_ELIM, fold_to_constant, remove_unreachable_blocks};
pub use variadics::EXPAND_VARIADICS;
pub use vectorizer::LOAD_STORE_VECTORIZER;

use crate::pipeline::{Constraint, Pass, before};

/// IR preparation: expands what the target lacks, and promotes stack slots.
pub fn preparation() -> Vec<Pass> {
    vec![UNREACHABLE_BLOCK_ELIM, EXPAND_INTRINSICS, EXPAND_VARIADICS, ATOMIC_EXPAND, EXPAND_ARITHMETIC, MEM2REG]
}

/// IR preparation for a target without generic pointers, which must trace each of them to its memory at every level.
pub fn preparation_without_generic_pointers() -> Vec<Pass> {
    let mut passes = preparation();
    passes.pop();
    passes.push(INLINE_GENERIC_CALLS);
    passes.extend([MEM2REG, INFER_ADDRESS_SPACES].map(|pass| Pass { required: true, ..pass }));
    passes
}

/// IR clean-up.
pub fn clean_up(level: u8) -> Vec<Pass> {
    vec![SEPARATE_CONST_OFFSET, if level >= 3 { GVN } else { EARLY_CSE }, LOOP_REDUCE, DCE]
}

#[rustfmt::skip]
pub static CONSTRAINTS: &[Constraint] = &[
    before("retarget", "expand-intrinsics", "It leaves casts of globals as constant expressions."),
    before("unreachableblockelim", "mem2reg", "Only reachable blocks have a place in the dominator tree."),
    before("expand-variadics", "mem2reg", "A `va_list` becomes a plain pointer, which can live in a register."),
    before("inline-generic-calls", "mem2reg", "A slot whose address was only passed to the callee is now free."),
    before("mem2reg", "infer-address-spaces", "A pointer that goes through memory loses its address space."),
    before("separate-const-offset-from-gep", "loop-reduce", "Neighbours that share a base share a running pointer."),
    before("early-cse", "loop-reduce", "Equal addresses must be one value to get one running pointer."),
    before("gvn", "loop-reduce", "Equal addresses must be one value to get one running pointer."),
    before("separate-const-offset-from-gep", "load-store-vectorizer", "It finds neighbours by their common base."),
];
