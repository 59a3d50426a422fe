//! `instruction-select`: replaces each generic operation by the target's instructions.
//!
//! ```text
//! %3 = G_MUL %0, %1
//! %4 = G_ADD %3, %2      =>      %4 = MAD %0, %1, %2
//! ```
//!
//! Users are selected before their operands, so a rule still sees the generic operations that feed it and can fold
//! them in. Whatever that leaves unused is removed without being selected.

use crate::diagnostic::Result;
use crate::ir::{Editor, Inst, Properties, Traits};
use crate::pipeline::{Context, Pass, Phase, Rule};

/// The selection pass with a target's rules.
pub const fn selector(rules: &'static [&'static [Rule]]) -> Pass {
    Pass {
        id: "instruction-select",
        title: "Instruction selection",
        explanation: "Replaces each generic operation by instructions that the target really has. It works from the \
            last instruction to the first and tries the target's rules in order, so a rule that covers several \
            operations at once, such as a multiplication feeding an addition, wins over the rules for each alone.",
        phase: Phase::Select,
        establishes: Properties::SELECTED,
        rules,
        function: Some(run),
        ..Pass::REQUIRED
    }
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let cfg = cx.cfg(edit);
    let unreachable = edit.blocks().filter(|&block| !cfg.is_reachable(block));
    let blocks = cfg.reverse_postorder().iter().copied().chain(unreachable);
    let mut pending: Vec<Inst> = Vec::with_capacity(edit.size());
    pending.extend(edit.insts_in(blocks));
    edit.add_properties(Properties::SELECTED);
    while let Some(inst) = pending.pop() {
        if edit.is_removed(inst) || edit.opcode(inst).is_target() {
            continue;
        }
        if edit.is_dead(inst) {
            edit.remove(inst);
            edit.extend_explanation();
            continue;
        }
        let first_new = edit.inst_count();
        if !cx.rules.apply(edit, cx, inst)? && !edit.info(inst).traits.contains(Traits::PSEUDO) {
            return Err(
                edit.error(inst, format!("{} has no instruction for {}", cx.target.name(), edit.describe(inst)))
            );
        }
        // A rule may leave part of its work to other rules, as generic operations.
        pending.extend(edit.insts_since(first_new));
    }
    Ok(())
}
