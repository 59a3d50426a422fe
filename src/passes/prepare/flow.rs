//! Puts branches and loops in front of an instruction, for the expansions that need them. Each helper leaves the cursor
//! before that instruction.
//!
//! A split moves the rest of the block, so a pass expands its instructions last to first to stay linear.

use crate::ir::{Block, Editor, Function, Inst, Operand, op};

/// An `alloca` of a constant size.
pub fn is_fixed_alloca(function: &Function, inst: Inst) -> bool {
    function.opcode(inst) == op::ALLOCA && function.source(inst, 0).as_unsigned().is_some()
}

/// The instructions that are wanted, last first.
pub fn find_backward(function: &Function, wanted: &dyn Fn(Inst) -> bool) -> Vec<Inst> {
    let mut found: Vec<Inst> = function.all_insts().filter(|&inst| wanted(inst)).collect();
    found.reverse();
    found
}

/// Gives the blocks before and from `inst`. The first has no terminator yet, and keeps the entry's fixed stack objects.
pub fn split(edit: &mut Editor, inst: Inst) -> (Block, Block) {
    let head = edit.block_of(inst);
    if head == edit.entry() {
        let rest = std::iter::successors(Some(inst), |&inst| edit.next(inst));
        for alloca in rest.filter(|&inst| is_fixed_alloca(edit, inst)).collect::<Vec<_>>() {
            edit.before(inst).move_here(alloca);
        }
    }
    (head, edit.split_before(inst))
}

/// Emits one arm, with the cursor before the jump that ends it. Gives the arm's last block.
fn arm(edit: &mut Editor, block: Block, join: Block, body: &mut dyn FnMut(&mut Editor, Inst)) -> Block {
    let jump = edit.at_end(block).jump(join);
    body(edit.before(jump), jump);
    edit.block_of(jump)
}

/// Runs `body` only if the condition holds. Gives the blocks that come to `inst` with and without having run it.
pub fn if_then(
    edit: &mut Editor,
    inst: Inst,
    condition: Operand,
    body: &mut dyn FnMut(&mut Editor, Inst),
) -> [Block; 2] {
    let (head, tail) = split(edit, inst);
    let taken = edit.new_block_after(head);
    edit.emit(op::BRCOND, &[], &[condition, taken.into(), tail.into()]);
    let last = arm(edit, taken, tail, body);
    edit.before(inst);
    [last, head]
}

/// Calls `body` for each arm, with whether the condition holds there.
pub fn if_else(edit: &mut Editor, inst: Inst, condition: Operand, body: &mut dyn FnMut(&mut Editor, Inst, bool)) {
    let (head, tail) = split(edit, inst);
    let [if_false, if_true] = [(); 2].map(|()| edit.new_block_after(head));
    edit.emit(op::BRCOND, &[], &[condition, if_true.into(), if_false.into()]);
    for (block, holds) in [(if_true, true), (if_false, false)] {
        arm(edit, block, tail, &mut |edit, jump| body(edit, jump, holds));
    }
    edit.before(inst);
}

/// A phi for the block that `inst` is in.
pub fn merge(edit: &mut Editor, inst: Inst, values: [Operand; 2], from: [Block; 2]) -> Operand {
    let (ty, block) = (edit.ty(values[0]), edit.block_of(inst));
    let merged = edit.at_top(block).build(op::PHI, ty, &[values[0], from[0].into(), values[1], from[1].into()]);
    edit.before(inst);
    merged
}

/// A loop of one block that runs at least once. `body` turns the variables into their next values, and gives the
/// condition for going round again. The result is their last values.
pub fn repeat<const N: usize>(
    edit: &mut Editor,
    inst: Inst,
    initial: [Operand; N],
    body: &mut dyn FnMut(&mut Editor, &mut [Operand; N]) -> Operand,
) -> [Operand; N] {
    let (head, tail) = split(edit, inst);
    let block = edit.new_block_after(head);
    edit.jump(block);
    edit.at_end(block);
    let phis = initial.map(|value| edit.build(op::PHI, edit.ty(value), &[value, head.into()]));
    let mut variables = phis;
    let again = body(edit, &mut variables);
    edit.emit(op::BRCOND, &[], &[again, block.into(), tail.into()]);
    for (phi, next) in phis.into_iter().zip(variables) {
        if let Some(phi) = edit.definition(phi) {
            edit.push_sources(phi, &[next, block.into()]);
        }
    }
    edit.before(inst);
    variables
}
