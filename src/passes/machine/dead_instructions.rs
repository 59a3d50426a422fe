//! Removes instructions whose results nothing uses.
//!
//! ```text
//! %1 = add %0, 1
//! %2 = mul %1, %1      =>   ret %0
//! ret %0
//! ```
//!
//! Removing one may leave its sources unused, so each removal goes on upward.

use crate::diagnostic::Result;
use crate::ir::{Editor, Inst, explain};
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const DEAD_MI_ELIMINATION: Pass = Pass {
    id: "dead-mi-elimination",
    title: "Remove dead instructions",
    explanation: "Removes each machine instruction that has no effect and whose results nothing uses, and then \
        whatever only it used. Stores, calls, volatile loads and writes to physical registers stay.",
    phase: Phase::Optimize,
    rules: &[&[DEAD]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const DEAD: Rule =
    Rule::named("dead-instruction", "An instruction without effects whose results are unused is removed.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if !cx.allows(&DEAD) {
        return Ok(());
    }
    let is_dead = |&inst: &Inst| !edit.defs(inst).is_empty() && edit.is_dead(inst);
    for inst in edit.all_insts().filter(is_dead).collect::<Vec<_>>() {
        edit.derive_from(inst).remove_with_operands(inst);
        explain!(edit, DEAD.id, "Nothing uses {}.", edit.show(edit.defs(inst)[0]));
    }
    Ok(())
}
