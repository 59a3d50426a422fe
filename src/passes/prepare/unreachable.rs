//! `unreachableblockelim`: removes the blocks that no path from the entry reaches.
//!
//! ```text
//! entry:  br label %exit                 entry:  br label %exit
//! orphan: br label %exit            =>
//! exit:   phi [0, %entry], [1, %orphan]  exit:   (the phi's users get 0)
//! ```
//!
//! This file also folds a branch on a constant, which is how blocks become unreachable.

use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Inst, Operand, Operands, explain, op};
use crate::pipeline::{Context, Pass, Rule};
use crate::sorting::Sorting;

pub const UNREACHABLE_BLOCK_ELIM: Pass = Pass {
    id: "unreachableblockelim",
    title: "Remove unreachable blocks",
    explanation: "Removes the blocks that no path from the entry reaches. Dominance means nothing in such code, where \
        an instruction may even use its own result, so every later pass is simpler without it.",
    rules: &[&[UNREACHABLE_BLOCK]],
    function: Some(run),
    ..Pass::REQUIRED
};

const UNREACHABLE_BLOCK: Rule = Rule::essential("unreachable-block", "No path from the entry leads to the block.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if edit.next_block(edit.entry()).is_none() {
        return Ok(());
    }
    let removed = remove_unreachable_blocks(edit, cx);
    if !removed.is_empty() {
        let names = || removed.iter().map(|&block| edit.show(block).to_string()).collect::<Vec<_>>().join(", ");
        explain!(edit, UNREACHABLE_BLOCK.id, "no path from the entry leads to {}", names());
    }
    Ok(())
}

/// Gives the blocks that it removed.
pub fn remove_unreachable_blocks(edit: &mut Editor, cx: &Context) -> Vec<Block> {
    let cfg = cx.cfg(edit);
    let unreachable: Vec<Block> = edit.blocks().filter(|&block| !cfg.is_reachable(block)).collect();
    if unreachable.is_empty() {
        return unreachable;
    }
    for &block in cfg.reverse_postorder() {
        if cfg.predecessors(block).iter().any(|&from| !cfg.is_reachable(from)) {
            edit.forget_predecessors(block, &|from| !cfg.is_reachable(from));
            for phi in edit.phis(block).collect::<Vec<_>>() {
                if let Some([only, _]) = edit.unpack(phi) {
                    edit.replace(phi, only);
                }
            }
        }
    }
    unreachable.iter().for_each(|&block| edit.remove_block(block));
    unreachable
}

/// Replaces an instruction by a constant, and folds all that follows from it: the instructions that use it, the
/// branches on those, and the arms that no branch leads to any more. A dead loop waits for `unreachableblockelim`.
pub fn fold_to_constant(edit: &mut Editor, inst: Inst, constant: Operand) {
    let mut pending = Vec::new();
    replace_and_revisit(edit, inst, constant, &mut pending);
    while let Some(inst) = pending.pop() {
        if edit.is_removed(inst) {
            continue;
        }
        if let Some(destination) = known_destination(edit, inst) {
            let abandoned = jump_instead(edit, inst, destination);
            remove_abandoned(edit, abandoned, &mut pending);
        } else if let Some(known) = known_result(edit, inst) {
            replace_and_revisit(edit, inst, known, &mut pending);
        }
    }
}

fn replace_and_revisit(edit: &mut Editor, inst: Inst, replacement: Operand, pending: &mut Vec<Inst>) {
    pending.extend(edit.result(inst).into_iter().flat_map(|result| edit.users(result)));
    edit.replace(inst, replacement);
}

fn known_result(edit: &mut Editor, inst: Inst) -> Option<Operand> {
    let (result, sources) = (edit.result(inst)?, Operands::from_slice(edit.sources(inst)));
    let known = match (edit.opcode(inst), &sources[..]) {
        (op::PHI, &[first, ..]) => {
            edit.incoming(inst).all(|(value, _)| value == first && first.is_constant()).then_some(first)
        }
        (op::SELECT, &[Operand::Const(_, holds), if_true, if_false]) => {
            Some(if holds != 0 { if_true } else { if_false })
        }
        (op::AND, _) => sources.iter().copied().find(|source| source.is_zero()),
        (op::OR, _) => sources.iter().copied().find(|source| source.is_all_ones()),
        _ => None,
    };
    known.filter(|&known| known != result.into()).or_else(|| edit.fold(edit.opcode(inst), edit.ty(result), &sources))
}

/// Where a conditional branch or a `switch` on a constant goes.
pub fn known_destination(edit: &Editor, terminator: Inst) -> Option<Block> {
    match (edit.opcode(terminator), edit.sources(terminator)) {
        (op::BRCOND, &[Operand::Const(_, holds), if_true, if_false]) => {
            if holds != 0 { if_true } else { if_false }.block()
        }
        (op::SWITCH, [value @ Operand::Const(..), default, cases @ ..]) => {
            cases.chunks_exact(2).find(|case| case[0] == *value).map_or(*default, |case| case[1]).block()
        }
        _ => None,
    }
}

/// Makes a terminator an unconditional branch. Gives the successors that lost their edge.
pub fn jump_instead(edit: &mut Editor, terminator: Inst, destination: Block) -> Vec<Block> {
    let abandoned = abandon_successors(edit, edit.block_of(terminator), Some(destination));
    edit.rewrite(terminator, op::BR, &[destination.into()]);
    abandoned
}

fn abandon_successors(edit: &mut Editor, block: Block, kept: Option<Block>) -> Vec<Block> {
    let mut abandoned: Vec<Block> = edit.successors(block).filter(|&successor| Some(successor) != kept).collect();
    abandoned.order();
    abandoned.dedup();
    for &successor in &abandoned {
        edit.forget_predecessors(successor, &|from| from == block);
    }
    abandoned
}

fn remove_abandoned(edit: &mut Editor, mut abandoned: Vec<Block>, pending: &mut Vec<Inst>) {
    while let Some(block) = abandoned.pop() {
        if !edit.has_block(block) {
            continue;
        }
        if edit.branches_to(block).next().is_some() {
            pending.extend(edit.phis(block));
            continue;
        }
        abandoned.extend(abandon_successors(edit, block, None));
        for result in edit.insts(block).filter_map(|inst| edit.result(inst)).collect::<Vec<_>>() {
            edit.replace_uses(result, Operand::Poison(edit.ty(result)));
        }
        edit.remove_block(block);
    }
}
