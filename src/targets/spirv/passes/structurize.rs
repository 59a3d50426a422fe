//! `structurizer` for Vulkan: reshapes the control flow with the shared algorithm, and declares what it built.
//!
//! ```text
//!                                          OpSelectionMerge %bb.3
//! OpBranchConditional %c, %bb.1, %bb.2  => OpBranchConditional %c, %bb.1, %bb.2
//! ```
//!
//! The shared algorithm works outside SSA, and SPIR-V must end up in it. So for the length of this pass, the phis, the
//! algorithm's own variables, and each value whose definition no longer dominates a use live in stand-in stack slots.
//! `mem2reg`'s SSA construction then turns those back into values.

use cranelift_entity::SecondaryMap;

use crate::analysis::Dominators;
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Operand, Operands, Type, Value, explain, op};
use crate::passes::prepare::{PROMOTE_SLOT, Slot, promote, remove_unreachable_blocks};
use crate::passes::structurizer::{self, Construct, Dialect, Variable};
use crate::pipeline::{Context, Pass, Rule};
use crate::targets::spirv::instructions::*;

pub const STRUCTURIZER: Pass = Pass {
    rules: &[structurizer::RULES, &[THROUGH_SLOT, PROMOTE_SLOT, DECLARE]],
    function: Some(run),
    ..structurizer::STRUCTURIZER
};

const THROUGH_SLOT: Rule =
    Rule::essential("through-slot", "While the edges change, a value that crosses them waits in a slot.");
const DECLARE: Rule = Rule::essential("declare-construct", "A header names the block where its construct ends.");

#[derive(Default)]
struct Slots {
    all: Vec<Slot>,
    /// The addresses of the algorithm's two variables, once it has used them.
    variables: [Option<Operand>; 2],
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if edit.next_block(edit.entry()).is_none() {
        return Ok(());
    }
    remove_unreachable_blocks(edit, cx);
    let mut slots = Slots::default();
    slots.replace_phis(edit);
    let constructs = structurizer::structurize(edit, cx, &mut slots);
    slots.reach_every_use(edit, &cx.dominators(edit));
    if !slots.all.is_empty() {
        explain!(edit, THROUGH_SLOT.id, "{}", THROUGH_SLOT.explanation);
        promote(edit, cx, &slots.all);
    }
    for construct in constructs {
        match construct {
            Construct::Selection { header, merge } => edit.at_end(header).emit(OpSelectionMerge, &[], &[merge.into()]),
            Construct::Loop { header, merge, latch } => {
                edit.at_end(header).emit(OpLoopMerge, &[], &[merge.into(), latch.into()])
            }
        };
    }
    if edit.has_unexplained_edits() {
        explain!(edit, DECLARE.id, "{}", DECLARE.explanation);
    }
    Ok(())
}

impl Slots {
    /// The address of a new slot. It is defined at the cursor, because it is gone before anyone checks.
    fn add(&mut self, edit: &mut Editor, ty: Type) -> Operand {
        let address = edit.new_value(Type::PTR).into();
        self.all.push(Slot { alloca: edit.emit(op::IMPLICIT_DEF, &[address], &[]), ty });
        address
    }

    fn variable(&mut self, edit: &mut Editor, variable: Variable) -> Operand {
        let address = self.variables[variable as usize].unwrap_or_else(|| self.add(edit, Type::I32));
        *self.variables[variable as usize].insert(address)
    }

    fn replace_phis(&mut self, edit: &mut Editor) {
        for phi in edit.find_all(op::PHI) {
            let ty = edit.result_type(phi);
            let address = self.add(edit.before(phi), ty);
            for (value, from) in Vec::from_iter(edit.incoming(phi)) {
                edit.at_end(from).emit(op::STORE, &[], &[value, address]);
            }
            edit.rewrite(phi, op::LOAD, &[address]);
        }
        if !self.all.is_empty() {
            explain!(edit, THROUGH_SLOT.id, "{}", THROUGH_SLOT.explanation);
        }
    }

    /// A shader cannot merge pointers, so an access chain is computed again where it is used.
    fn reach_every_use(&mut self, edit: &mut Editor, dominators: &Dominators) {
        let mut addresses: SecondaryMap<Value, Option<Operand>> = SecondaryMap::new();
        let mut pending = edit.list_insts();
        pending.reverse();
        while let Some(user) = pending.pop() {
            if edit.is_removed(user) {
                continue;
            }
            for index in 0..edit.sources(user).len() {
                let source = edit.source(user, index);
                let (Some(value), Some(definition)) = (source.value(), edit.definition(source)) else { continue };
                let (ty, opcode) = (edit.ty(value), edit.opcode(definition));
                let is_slot = opcode == op::IMPLICIT_DEF && ty.is_pointer();
                if is_slot || dominators.dominates(edit.block_of(definition), edit.block_of(user)) {
                    continue;
                }
                let nearby = if ty.is_pointer() {
                    let (sources, attributes) =
                        (Operands::from_slice(edit.sources(definition)), edit.attributes(definition));
                    let again = edit.before(user).build_with(opcode, ty, &sources, attributes);
                    pending.extend(edit.definition(again));
                    again
                } else {
                    let address = *addresses[value].get_or_insert_with(|| {
                        let address = self.add(edit.after(definition), ty);
                        edit.emit(op::STORE, &[], &[source, address]);
                        address
                    });
                    edit.before(user).build(op::LOAD, ty, &[address])
                };
                edit.set_source(user, index, nearby);
                edit.remove_unused(&[source], None);
            }
        }
    }
}

impl Dialect for Slots {
    fn assign(&mut self, edit: &mut Editor, variable: Variable, number: u32) {
        let address = self.variable(edit, variable);
        edit.emit(op::STORE, &[], &[Operand::Const(Type::I32, number.into()), address]);
    }

    fn branch_below(&mut self, edit: &mut Editor, variable: Variable, limit: u32, below: Block, otherwise: Block) {
        let address = self.variable(edit, variable);
        let number = edit.build(op::LOAD, Type::I32, &[address]);
        let is_below = edit.build(OpULessThan, Type::I1, &[number, Operand::Const(Type::I32, limit.into())]);
        edit.emit(OpBranchConditional, &[], &[is_below, below.into(), otherwise.into()]);
    }

    fn dead_end(&mut self, edit: &mut Editor) {
        edit.emit(OpUnreachable, &[], &[]);
    }
}
