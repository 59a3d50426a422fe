//! Removes needless jumps and blocks, and code that several paths have in common.
//!
//! ```text
//! bb.0: branch %c, bb.1, bb.2
//! bb.1: jump bb.3                  =>   bb.0: branch %c, bb.3, bb.2
//! ```
//!
//! First every branch is led past the blocks that only jump, and to the first of several blocks that are the same.
//! Then a block that only one jump leads to is joined to it.

use cranelift_entity::SecondaryMap;

use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Function, IndexMap, Inst, Traits, explain};
use crate::passes::machine::queries::{counted, forwards_to};
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::sorting::Sorting;

pub const BRANCH_FOLDER: Pass = Pass {
    id: "branch-folder",
    title: "Fold branches",
    explanation: "Earlier passes leave blocks that only jump, blocks that are the same, and chains of blocks with no \
        other way in or out. Branches are led straight to where the work is, and chains become one block. When \
        optimising for size, instructions that all predecessors end with move to the block after them.",
    phase: Phase::Finish,
    rules: &[&[BYPASS, SAME_BLOCK, ONE_WAY, UNREACHABLE, JOIN, COMMON_TAIL]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const BYPASS: Rule = Rule::named("bypass-jump", "A branch to a block that only jumps goes on to its destination.");
const SAME_BLOCK: Rule =
    Rule::named("merge-equal-blocks", "Branches to blocks that are the same all go to one of them.");
const ONE_WAY: Rule = Rule::named("fold-one-way-branch", "A branch whose two ways lead to one block becomes a jump.");
const UNREACHABLE: Rule = Rule::essential("drop-unreachable-block", "A block that nothing leads to is removed.");
const JOIN: Rule = Rule::named("join-blocks", "A block that only one jump leads to takes that jump's place.");
const COMMON_TAIL: Rule =
    Rule::named("merge-common-tail", "What all predecessors end with moves to the block after them.");

/// Longer blocks are hardly ever the same.
const LONGEST_COMPARED: usize = 8;

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if edit.next_block(edit.entry()).is_none() {
        return Ok(());
    }
    if cx.allows(&BYPASS) {
        lead_branches(edit, cx, &BYPASS, &destinations(edit));
    }
    if cx.allows(&SAME_BLOCK) {
        lead_branches(edit, cx, &SAME_BLOCK, &first_equals(edit));
    }
    let cfg = cx.cfg(edit);
    for block in edit.blocks().filter(|&block| !cfg.is_reachable(block)).collect::<Vec<_>>() {
        edit.remove_block(block);
        explain!(edit, UNREACHABLE.id, "Nothing leads to {} any more.", edit.show(block));
    }
    for &block in cfg.reverse_postorder() {
        if cx.prefers_size() && cx.allows(&COMMON_TAIL) && edit.has_block(block) {
            merge_common_tail(edit, block);
        }
        while edit.has_block(block)
            && cx.allows(&JOIN)
            && let Some(joined) = absorb_successor(edit, block)
        {
            explain!(edit, JOIN.id, "Only the jump from {} leads to {}.", edit.show(block), edit.show(joined));
        }
    }
    Ok(())
}

type Substitutes = SecondaryMap<Block, Option<Block>>;

/// For each block that only jumps, where its chain of jumps ends.
fn destinations(function: &Function) -> Substitutes {
    let mut ends = Substitutes::new();
    let mut chain = Vec::new();
    for mut block in function.blocks() {
        // A block stands for itself while it is on the chain, which ends an endless loop of jumps too.
        while let Some(next) = forwards_to(function, block).filter(|_| ends[block].is_none()) {
            ends[block] = Some(block);
            chain.push(std::mem::replace(&mut block, next));
        }
        let end = ends[block].unwrap_or(block);
        chain.drain(..).for_each(|link| ends[link] = Some(end));
    }
    ends
}

/// For each short block, the first with the same instructions and successors.
fn first_equals(function: &Function) -> Substitutes {
    let mut seen = IndexMap::default();
    let mut firsts = Substitutes::new();
    for block in function.blocks().skip(1).filter(|&block| function.insts(block).nth(LONGEST_COMPARED).is_none()) {
        let text: smallvec::SmallVec<[_; 4]> = function.insts(block).map(|inst| identity(function, inst)).collect();
        firsts[block] = Some(*seen.entry(text).or_insert(block));
    }
    firsts
}

fn identity(function: &Function, inst: Inst) -> impl std::hash::Hash + Eq {
    (function.opcode(inst), function.defs(inst).len(), function.operands(inst), function.attributes(inst))
}

fn lead_branches(edit: &mut Editor, cx: &Context, rule: &Rule, substitutes: &Substitutes) {
    for branch in edit.blocks().filter_map(|block| edit.terminator(block)).collect::<Vec<_>>() {
        for index in 0..if cx.target.can_redirect(edit, branch) { edit.sources(branch).len() } else { 0 } {
            let Some(old) = edit.source(branch, index).block() else { continue };
            if let Some(new) = substitutes[old].filter(|&new| new != old) {
                edit.derive_from(branch).set_source(branch, index, new.into());
                explain!(edit, rule.id, "Going to {} does the same as going to {}.", edit.show(new), edit.show(old));
            }
        }
        if let Some(both) =
            cx.target.branch(edit, branch).filter(|both| both.if_true == both.if_false && cx.allows(&ONE_WAY))
        {
            edit.before(branch).jump(both.if_true);
            edit.remove(branch);
            explain!(edit, ONE_WAY.id, "Both ways lead to {}.", edit.show(both.if_true));
        }
    }
}

/// Appends the block that this one jumps to, if nothing else leads there, and says which it was.
pub fn absorb_successor(edit: &mut Editor, block: Block) -> Option<Block> {
    let jump = edit.terminator(block).filter(|&last| edit.opcode(last) == edit.isa.jump)?;
    let next =
        edit.source(jump, 0).block().filter(|&next| next != block && edit.single_predecessor(next) == Some(block))?;
    edit.derive_from(jump).merge_into_predecessor(next, block);
    Some(next)
}

fn merge_common_tail(edit: &mut Editor, block: Block) {
    let mut jumps: Vec<Inst> = edit.branches_to(block).collect();
    jumps.order_by(|&jump| edit.block_of(jump));
    if jumps.len() < 2 || jumps.iter().any(|&jump| edit.opcode(jump) != edit.isa.jump || edit.block_of(jump) == block) {
        return;
    }
    let mut moved = 0;
    while let Some(kept) = edit.previous(jumps[0]).filter(|&kept| !edit.traits(kept).contains(Traits::PINNED))
        && jumps
            .iter()
            .all(|&jump| edit.previous(jump).is_some_and(|last| identity(edit, last) == identity(edit, kept)))
    {
        for twin in jumps[1..].iter().filter_map(|&jump| edit.previous(jump)).collect::<Vec<_>>() {
            edit.absorb(twin, kept);
            edit.remove(twin);
        }
        edit.at_top(block).derive_from(kept).move_here(kept);
        moved += 1;
    }
    if moved > 0 {
        explain!(
            edit,
            COMMON_TAIL.id,
            "Every way into {} ends with the same {}.",
            edit.show(block),
            counted(moved, "instruction", "instructions")
        );
    }
}
