//! `alloca-hoisting`: moves stack objects of a fixed size to the entry block.
//!
//! ```text
//! entry:  br label %body          entry:  %x = alloca i32
//! body:   %x = alloca i32    =>           br label %body
//!         store i32 1, ptr %x     body:   store i32 1, ptr %x
//! ```

use super::flow::is_fixed_alloca;
use crate::analysis::alias::{Aliases, Object};
use crate::diagnostic::Result;
use crate::ir::{Editor, Inst, decline, explain};
use crate::pipeline::{Context, Pass, Rule};

pub const ALLOCA_HOISTING: Pass = Pass {
    id: "alloca-hoisting",
    title: "Hoist stack objects",
    explanation: "Only an alloca in the entry block gets a fixed place in the frame; any other needs a stack that \
        grows at run time. This pass moves each one of a constant size to the entry block.",
    rules: &[&[HOIST_ALLOCA]],
    function: Some(run),
    ..Pass::REQUIRED
};

const HOIST_ALLOCA: Rule =
    Rule::essential("hoist-alloca", "An object of a fixed size can have a fixed place in the frame.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let entry = edit.entry();
    let later = edit.insts_in(edit.blocks().skip(1));
    let allocas: Vec<Inst> = later.filter(|&inst| is_fixed_alloca(edit, inst)).collect();
    if allocas.is_empty() {
        return Ok(());
    }
    let (loops, mut aliases) = (cx.loops(edit), Aliases::new(edit, cx.header, cx.target.address_spaces()));
    for alloca in allocas {
        let object = edit.defs(alloca)[0];
        let is_captured = matches!(aliases.object(edit, object), Object::Stack { captured: true, .. });
        if is_captured && loops.depth(edit.block_of(alloca)) > 0 {
            decline!(
                edit,
                HOIST_ALLOCA.id,
                alloca,
                "each trip of the loop makes a new {}, and an earlier one may still be in use",
                edit.show(object)
            );
            continue;
        }
        edit.at_end(entry).derive_from(alloca).move_here(alloca);
        explain!(
            edit,
            HOIST_ALLOCA.id,
            "{} has a fixed size, so it can have a fixed place in the frame",
            edit.show(object)
        );
    }
    Ok(())
}
