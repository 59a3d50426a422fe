//! `spirv-module-layout`: puts each function in the order that SPIR-V demands, so that one sweep can assign the ids.
//!
//! ```text
//! %1 = OpIAdd %0, 1                     %2 = OpVariable %stack.0
//! %2 = OpVariable %stack.0      =>      %1 = OpIAdd %0, 1
//! ```
//!
//! A block comes after the blocks that dominate it, and a function's variables before its other instructions.

use cranelift_entity::SecondaryMap;

use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Operand, explain};
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::targets::spirv::instructions::{OpFunctionParameter, OpVariable};

pub const MODULE_LAYOUT: Pass = Pass {
    id: "spirv-module-layout",
    title: "Lay out the module",
    explanation: "SPIR-V is read in one sweep, so almost nothing may be named before it is defined. This pass orders \
        blocks by dominance, and moves each function's variables to its top. The \
        output then numbers everything in that order, and declares each type, constant and capability once.",
    phase: Phase::Finish,
    rules: &[&[ORDER_BLOCKS, VARIABLES_FIRST]],
    function: Some(run),
    ..Pass::REQUIRED
};

const ORDER_BLOCKS: Rule = Rule::essential("order-blocks", "A block must come after the blocks that dominate it.");
const VARIABLES_FIRST: Rule =
    Rule::essential("variables-first", "A function's variables must be its first instructions, one for each object.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    order_blocks(edit, cx);
    hoist_variables(edit);
    Ok(())
}

/// The order of the input stands if it is valid. Otherwise reverse postorder is.
fn order_blocks(edit: &mut Editor, cx: &Context) {
    if edit.next_block(edit.entry()).is_none() {
        return;
    }
    let dominators = cx.dominators(edit);
    let mut seen: SecondaryMap<Block, bool> = SecondaryMap::new();
    let is_early = |&block: &Block| {
        seen[block] = true;
        dominators.parent(block).is_some_and(|parent| !seen[parent])
    };
    let Some(early) = edit.blocks().find(is_early) else { return };
    for pair in cx.cfg(edit).reverse_postorder().windows(2) {
        edit.place_block(pair[1], Some(pair[0]));
    }
    explain!(edit, ORDER_BLOCKS.id, "{} stood before a block that dominates it", edit.show(early));
}

fn hoist_variables(edit: &mut Editor) {
    if edit.slots().is_empty() {
        return;
    }
    let mut last = edit.first(edit.entry()).filter(|&first| edit.opcode(first) == OpFunctionParameter);
    let mut addresses = SecondaryMap::new();
    for variable in edit.find_all(OpVariable) {
        let Operand::Slot(slot, _) = edit.source(variable, 0) else { continue };
        if let Some(address) = addresses[slot] {
            edit.replace(variable, address);
            continue;
        }
        addresses[slot] = Some(edit.defs(variable)[0]);
        let entry = edit.entry();
        match last.replace(variable) {
            Some(last) => edit.after(last).move_here(variable),
            None => edit.at_top(entry).move_here(variable),
        }
    }
    if edit.has_unexplained_edits() {
        explain!(edit, VARIABLES_FIRST.id, "{}", VARIABLES_FIRST.explanation);
    }
}
