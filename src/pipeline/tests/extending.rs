//! The pass and the rule that `docs/extending.md` shows.

use super::run_alone;
use crate::diagnostic::Result;
use crate::ir::{Editor, Inst, decline, explain, op};
use crate::passes::generic::combine;
use crate::pipeline::{Context, Pass, Rule};

const ADD_TO_SUB: Rule = Rule::optimizing("add-to-sub", &[op::ADD], add_to_sub, "Adding a negation is subtracting.");

/// `a + (0 - b)` is `a - b`.
fn add_to_sub(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [a, negated] = edit.unpack(inst)?;
    let [zero, b] = edit.defined_by(negated, op::SUB)?;
    (zero.as_unsigned()? == 0).then(|| edit.rewrite(inst, op::SUB, &[a, b]))
}

pub const UNUSED_LOADS: Pass = Pass {
    id: "unused-loads",
    title: "Remove unused loads",
    explanation: "A load whose result nothing uses only costs time, unless it is volatile or atomic.",
    rules: &[&[UNUSED_LOAD]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const UNUSED_LOAD: Rule = Rule::named("unused-load", "Removes a load whose result is not used.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    for load in edit.find_all(op::LOAD) {
        let Some(result) = edit.result(load).filter(|&result| edit.use_count(result) == 0) else { continue };
        if !edit.attributes(load).is_simple() {
            decline!(edit, UNUSED_LOAD.id, load, "Nothing uses {}, but the access must happen.", edit.show(result));
        } else if cx.allows(&UNUSED_LOAD) {
            edit.remove(load);
            explain!(edit, UNUSED_LOAD.id, "Nothing uses {}.", edit.show(result));
        }
    }
    Ok(())
}

#[test]
fn the_sample_rule_fires() {
    let text = "define i32 @f(i32 %a, i32 %b) {\n  %n = sub i32 0, %b\n  %r = add i32 %a, %n\n  ret i32 %r\n}";
    let after = run_alone(Pass { rules: &[&[ADD_TO_SUB]], function: Some(combine), ..Pass::OPTIONAL }, text).unwrap();
    assert!(after.contains("%r = sub i32 %a, %b") && !after.contains("%n"), "{after}");
}

#[test]
fn the_sample_pass_spares_volatile_loads() {
    let text =
        "define void @f(ptr %p) {\n  %gone = load i32, ptr %p\n  %kept = load volatile i32, ptr %p\n  ret void\n}";
    let after = run_alone(UNUSED_LOADS, text).unwrap();
    assert!(after.contains("%kept") && !after.contains("%gone"), "{after}");
}
