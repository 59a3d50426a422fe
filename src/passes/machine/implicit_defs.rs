//! Marks the uses of undefined values, and drops their definitions.
//!
//! ```text
//! %1 = IMPLICIT_DEF
//! %2 = PHI %1, bb.0, %3, bb.1      =>   %2 = PHI undef, bb.0, %3, bb.1
//! ```
//!
//! An undefined value would otherwise hold a register from its definition to its last use, to keep nothing.

use super::queries::accepts;
use crate::diagnostic::Result;
use crate::ir::{Editor, Inst, Operand, decline, explain, op};
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "processimpdefs",
    title: "Mark undefined operands",
    explanation: "A value that IMPLICIT_DEF defines can be anything, so no register has to keep it. Its uses become \
        undef operands, and the definition goes.",
    phase: Phase::Allocate,
    rules: &[&[MARK]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const MARK: Rule = Rule::named("mark-undefined", "A use of an undefined value becomes an undef operand.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if cx.allows(&MARK) {
        edit.find_all(op::IMPLICIT_DEF).into_iter().for_each(|definition| mark_uses(edit, definition));
    }
    Ok(())
}

fn mark_uses(edit: &mut Editor, definition: Inst) {
    let Some(value) = edit.result(definition).filter(|&value| edit.definition(value).is_some()) else { return };
    for (user, index) in edit.uses(value).collect::<Vec<_>>() {
        let ty = edit.ty(edit.source(user, index));
        if accepts(edit, user, index, Operand::Undef(ty), ty) {
            edit.set_source(user, index, Operand::Undef(ty));
        }
    }
    if edit.use_count(value) == 0 {
        edit.derive_from(definition).remove(definition);
    }
    if edit.has_unexplained_edits() {
        explain!(edit, MARK.id, "{} is undefined, so no register has to keep it.", edit.show(value));
    }
    if edit.use_count(value) > 0 {
        decline!(
            edit,
            MARK.id,
            definition,
            "{} stays defined for an operand that must be a register.",
            edit.show(value)
        );
    }
}
