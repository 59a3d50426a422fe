//! `spirv-module-layout`: puts everything in the order that SPIR-V demands, so that one sweep can assign the ids.
//!
//! ```text
//! @list = global ptr @node              @node = global i32 7
//! @node = global i32 7          =>      @list = global ptr @node
//! ```
//!
//! A variable comes after those that its initialiser names, a block after the blocks that dominate it, and a function's
//! variables before its other instructions.

use cranelift_entity::SecondaryMap;

use crate::diagnostic::{Problem, Result};
use crate::ir::{Block, Constant, Editor, GlobalId, Header, Operand, explain};
use crate::pipeline::{Context, ModuleEditor, Pass, Phase, Plan, Rule};
use crate::targets::spirv::instructions::{OpFunctionParameter, OpVariable};

pub const MODULE_LAYOUT: Pass = Pass {
    id: "spirv-module-layout",
    title: "Lay out the module",
    explanation: "SPIR-V is read in one sweep, so almost nothing may be named before it is defined. This pass orders \
        variables by their initialisers and blocks by dominance, and moves each function's variables to its top. The \
        output then numbers everything in that order, and declares each type, constant and capability once.",
    phase: Phase::Finish,
    rules: &[&[ORDER_VARIABLES, ORDER_BLOCKS, VARIABLES_FIRST]],
    module: Some(order_variables),
    function: Some(run),
    ..Pass::REQUIRED
};

const ORDER_VARIABLES: Rule =
    Rule::essential("order-variables", "A variable must come after those that its initialiser names.");
const ORDER_BLOCKS: Rule = Rule::essential("order-blocks", "A block must come after the blocks that dominate it.");
const VARIABLES_FIRST: Rule =
    Rule::essential("variables-first", "A function's variables must be its first instructions, one for each object.");

#[derive(Clone, Copy, Default, PartialEq)]
enum Visit {
    #[default]
    Unseen,
    Open,
    Placed,
}

/// A depth-first search that places each global once all that it names are.
fn order_variables(module: &mut ModuleEditor) -> Result<Plan> {
    let header = module.header();
    let mut visits: SecondaryMap<GlobalId, Visit> = SecondaryMap::new();
    let mut order = Vec::with_capacity(header.order.len());
    let mut pending: Vec<(GlobalId, bool)> = header.order.iter().rev().map(|&id| (id, false)).collect();
    while let Some((id, is_ready)) = pending.pop() {
        match visits[id] {
            Visit::Open if is_ready => {
                visits[id] = Visit::Placed;
                order.push(id);
            }
            Visit::Open => {
                let message =
                    format!("the initialiser of `@{}` leads back to it, which SPIR-V cannot declare", header[id].name);
                return Err(Problem::error(header[id].location, message)
                    .with_help("store one of the pointers when the kernel starts"));
            }
            Visit::Unseen => {
                visits[id] = Visit::Open;
                pending.push((id, true));
                pending.extend(named_variables(header, id).into_iter().map(|named| (named, false)));
            }
            Visit::Placed => {}
        }
    }
    if order != header.order {
        module.header_mut().order = order;
        module.remark(&ORDER_VARIABLES, true, None, format_args!("{}", ORDER_VARIABLES.explanation));
    }
    Ok(None)
}

/// The variables that a global's initialiser names, the last first.
fn named_variables(header: &Header, id: GlobalId) -> Vec<GlobalId> {
    let mut named = Vec::new();
    let mut pending = Vec::from_iter(header[id].variable().and_then(|variable| variable.initializer));
    while let Some(constant) = pending.pop() {
        match (constant, header.constants.get(constant)) {
            (Operand::Global(_, other, _), _) if header[other].variable().is_some() => named.push(other),
            (_, Some(Constant::Elements(members) | Constant::Expression { operands: members, .. })) => {
                pending.extend(members)
            }
            _ => {}
        }
    }
    named
}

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
