//! `structurizer`: turns any control-flow graph into nested selections and loops.
//!
//! ```text
//! a: branch b, y          if a { if b { x; route = z } else { route = y } } else { route = y }
//! b: branch x, y     =>   if route == y { y }
//! x: jump z; y: jump z    z
//! ```
//!
//! No block is ever copied, so the code grows by a constant for each edge and a barrier stays one barrier. Where a
//! jump has no structured form, it leaves its destination in a variable that later tests read.
//!
//! 1. [`irreducible`] gives each cycle with several entries one header, which picks the entry.
//! 2. [`outline`] hangs each block from its dominator, and finds the blocks that some jump has to skip.
//! 3. [`build`] lays the blocks out in that order and joins them up again.
//!
//! The function must have no phis, and its terminators must have at most two successors. Afterwards:
//!
//! - The blocks of each construct lie together, from its header to just before its merge block.
//! - A construct is left only to its merge block, to the innermost loop's merge block or latch, or by a return.
//! - A two-way branch is the header of a selection, unless one way goes to the innermost loop's merge block or latch.
//!   Then the other way goes to the next block.
//! - No block is the merge block or the latch of two constructs.

mod build;
mod irreducible;
mod outline;

use crate::ir::{Block, Editor, Properties, explain};
use crate::pipeline::{Context, Pass, Phase, Rule};

/// A target adds the function, which calls [`structurize`] and declares the constructs in its own way.
pub const STRUCTURIZER: Pass = Pass {
    id: "structurizer",
    title: "Structurize control flow",
    explanation: "The output language has no jumps, only nested selections and loops. Each block is placed inside or \
        after the branch that dominates it. A jump that does not fit this nesting notes its destination in a variable, \
        and the blocks in its way test that. A cycle with several entries gets one header that picks among them. No \
        block is copied, so the code cannot blow up and a barrier stays one barrier.",
    phase: Phase::Finish,
    rules: &[RULES],
    ..Pass::REQUIRED
};

pub const RULES: &[Rule] = &[SINGLE_ENTRY, LOOP, SELECTION, GUARD, TIDY];

const SINGLE_ENTRY: Rule =
    Rule::essential("single-entry", "A cycle with several entries gets one header, which picks the entry.");
const LOOP: Rule = Rule::essential("structured-loop", "A loop gets one way back and one way out.");
const SELECTION: Rule = Rule::essential("structured-branch", "A branch becomes a selection, a break or a continue.");
const GUARD: Rule =
    Rule::essential("guard-block", "A block that some jump has to skip runs only if it is the destination.");
const TIDY: Rule = Rule::essential("drop-idle-edges", "Unreachable blocks and branches that decide nothing go first.");

/// The two 32-bit integers that carry a jump's destination. Each is set before it is tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    /// Which entry of a cycle is meant.
    Entry,
    /// Which block a jump is on its way to.
    Route,
}

/// How a target writes the instructions that the pass adds. Each goes at the cursor.
pub trait Dialect {
    fn assign(&mut self, edit: &mut Editor, variable: Variable, number: u32);

    /// Ends a block with a branch on whether the variable is below `limit`.
    fn branch_below(&mut self, edit: &mut Editor, variable: Variable, limit: u32, below: Block, otherwise: Block);

    /// Ends a block that control never reaches.
    fn dead_end(&mut self, edit: &mut Editor);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    /// The header ends in a two-way branch, and one of its ways goes to the next block.
    Selection { header: Block, merge: Block },
    /// The header only jumps to the next block. The latch only jumps back to it, and the merge block comes next.
    Loop { header: Block, merge: Block, latch: Block },
}

pub fn structurize(edit: &mut Editor, cx: &Context, dialect: &mut dyn Dialect) -> Vec<Construct> {
    edit.add_properties(Properties::STRUCTURED);
    tidy(edit, cx);
    irreducible::give_single_entries(edit, cx, dialect);
    let outline = outline::Outline::new(edit, cx);
    build::build(edit, &outline, dialect)
}

fn tidy(edit: &mut Editor, cx: &Context) {
    let cfg = cx.cfg(edit);
    for block in edit.blocks().collect::<Vec<_>>() {
        let successors: smallvec::SmallVec<[Block; 2]> = edit.successors(block).collect();
        if !cfg.is_reachable(block) {
            edit.remove_block(block);
        } else if let (&[first, second], Some(branch)) = (&successors[..], edit.terminator(block))
            && first == second
        {
            edit.rewrite(branch, edit.isa.jump, &[first.into()]);
        }
    }
    if edit.has_unexplained_edits() {
        explain!(edit, TIDY.id, "{}", TIDY.explanation);
    }
}
