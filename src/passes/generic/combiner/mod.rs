//! Combiners: local rewrites on generic machine IR, each by a named rule.
//!
//! ```text
//! %1 = G_UDIV %0, 10      =>      %2 = G_UMULH %0, 0xCCCCCCCD
//!                                 %1 = G_LSHR %2, 3
//! ```
//!
//! There is one pass from the top down, so a rule sees operands that are already combined. The control-flow graph
//! stays as it is.

mod arithmetic;
mod casts;
mod conditions;
mod division;
mod known_bits;
mod simplify;

pub use known_bits::KNOWN_BITS_RULES;
pub(super) use simplify::simplify;

use super::MATRIX_RULES;
use crate::diagnostic::Result;
use crate::ir::{Editor, Inst, Operand};
use crate::pipeline::{Context, Pass, Phase, Rule};

/// The rules that suit every target that selects plain machine instructions.
const COMBINES: &[&[Rule]] = &[
    simplify::RULES,
    KNOWN_BITS_RULES,
    arithmetic::RULES,
    division::RULES,
    casts::RULES,
    casts::LOAD_RULES,
    conditions::RULES,
    MATRIX_RULES,
];

pub const COMBINER: Pass = Pass {
    id: "combiner",
    title: "Combine",
    explanation: "Rewrites small patterns of generic operations into cheaper ones: it folds constants, turns \
        multiplications and divisions by constants into shifts and multiplications, merges extensions into loads, and \
        drops masks that the known bits prove idle. It may use any operation, because the legalizer comes next.",
    phase: Phase::Select,
    rules: COMBINES,
    function: Some(combine),
    ..Pass::OPTIONAL
};

pub const POST_LEGALIZER_COMBINER: Pass = Pass {
    id: "postlegalizer-combiner",
    title: "Combine after legalizing",
    explanation: "Cleans up after the legalizer, which works on one operation at a time and so leaves masks and \
        extensions that its neighbours make needless. Its rules never introduce an operation that the target lacks.",
    rules: &[simplify::RULES, KNOWN_BITS_RULES, casts::LOAD_RULES],
    ..COMBINER
};

/// How often rules are tried on an instruction that they keep rewriting in place.
const MAX_ROUNDS: usize = 4;

/// Tries the rules of the running pass on each instruction, definitions before their uses.
pub fn combine(edit: &mut Editor, cx: &Context) -> Result<()> {
    let mut insts = Vec::with_capacity(edit.size());
    insts.extend(edit.insts_in(cx.cfg(edit).reverse_postorder()));
    for inst in insts {
        for _ in 0..MAX_ROUNDS {
            if edit.is_removed(inst) || !cx.rules.apply(edit, cx, inst)? {
                break;
            }
        }
    }
    Ok(())
}

/// The left operand and the constant on the right, read as unsigned, of an operation of at most 64 bits.
fn with_constant(edit: &Editor, inst: Inst) -> Option<(Operand, u64)> {
    let [left, right] = edit.unpack(inst)?;
    right.as_unsigned().filter(|_| edit.ty(right).element_bits() <= 64).map(|constant| (left, constant))
}
