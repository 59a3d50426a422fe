//! Copies short blocks into the predecessors that jump to them, now that there are no phis to mend.
//!
//! ```text
//! bb.1: $r0 = 1; jump bb.3             bb.1: $r0 = 1; $r1 = add $r1, 4; return
//! bb.3: $r1 = add $r1, 4; return   =>
//! ```
//!
//! The copy is scheduled together with the code before it. The busiest jumps go first, until the function has grown
//! by half.

use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Function, Inst, Traits, decline, explain};
use crate::passes::machine::copies::Copies;
use crate::passes::machine::frequency;
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::sorting::Sorting;

pub const TAIL_DUPLICATION: Pass = Pass {
    id: "tailduplication",
    title: "Duplicate tails again",
    explanation: "A jump to a short block is replaced by a copy of that block. That saves the jump, and on a machine \
        that starts several instructions at once, the copy fills slots beside the code before it. It does nothing \
        when optimising for size.",
    phase: Phase::Finish,
    rules: &[&[DUPLICATE]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const DUPLICATE: Rule = Rule::named("duplicate-late-tail", "A jump to a short block is replaced by a copy of it.");

/// What even the smallest function may grow by.
const ALLOWANCE: usize = 16;
/// A jump that runs less often than this in a call is not worth any code.
const RARE: f32 = 0.1;

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if edit.next_block(edit.entry()).is_none() || cx.prefers_size() || !cx.allows(&DUPLICATE) {
        return Ok(());
    }
    let costs = cx.target.machine_costs();
    let longest = (costs.duplication_limit * costs.issue_width) as usize;
    let (frequencies, loops) = (frequency::estimate(edit, cx), cx.loops(edit));
    let mut blocks: Vec<Block> = edit.blocks().filter(|&block| frequencies[block] >= RARE).collect();
    blocks.order_by(|&block| std::cmp::Reverse(frequencies[block].to_bits()));
    let mut budget = edit.size() / 2 + ALLOWANCE;
    for block in blocks {
        let Some(jump) = edit.terminator(block).filter(|&last| edit.opcode(last) == edit.isa.jump) else { continue };
        let Some(tail) = edit.source(jump, 0).block().filter(|&tail| tail != block && !loops.is_header(tail)) else {
            continue;
        };
        let insts: Vec<Inst> = edit.insts(tail).take(longest + 1).collect();
        if insts.len() > longest || !insts.iter().all(|&inst| can_copy(edit, inst)) {
            continue;
        }
        if edit.single_predecessor(tail).is_none() {
            let Some(left) = budget.checked_sub(insts.len()) else {
                decline!(edit, DUPLICATE.id, jump, "The function has grown as much as it may.");
                continue;
            };
            budget = left;
        }
        duplicate(edit, jump, tail, &insts);
        explain!(
            edit,
            DUPLICATE.id,
            "{} is so short that {} gets a copy instead of a jump.",
            edit.show(tail),
            edit.show(block)
        );
    }
    Ok(())
}

fn can_copy(function: &Function, inst: Inst) -> bool {
    !function.info(inst).traits.intersects(Traits::PINNED | Traits::CONVERGENT | Traits::EFFECTS)
}

fn duplicate(edit: &mut Editor, jump: Inst, tail: Block, insts: &[Inst]) {
    let block = edit.block_of(jump);
    if edit.single_predecessor(tail).is_some() {
        return edit.derive_from(jump).merge_into_predecessor(tail, block);
    }
    insts.iter().for_each(|&inst| Copies::default().copy(edit.before(jump), inst));
    edit.remove(jump);
}
