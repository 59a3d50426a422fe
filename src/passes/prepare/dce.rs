//! `dce`: removes the instructions that nothing needs.
//!
//! ```text
//! %i = phi [0, %entry], [%next, %loop]
//! %next = add i32 %i, 1                  =>
//! store i32 %x, ptr %p                        store i32 %x, ptr %p
//! ```
//!
//! It marks what has an effect, then all that a marked instruction uses, and sweeps the rest. So a cycle of values that
//! only feed each other goes too.

use cranelift_entity::EntityRef;

use crate::diagnostic::Result;
use crate::ir::{Editor, Function, Inst, Traits, explain};
use crate::pipeline::{Context, Pass, Rule};

pub const DCE: Pass = Pass {
    id: "dce",
    title: "Dead code elimination",
    explanation: "Removes what the passes before it left unused: every instruction that has no effect and feeds \
        nothing that has one, such as a loop counter that only counts itself.",
    rules: &[&[DEAD_CODE]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const DEAD_CODE: Rule = Rule::named("dead-code", "Nothing with an effect depends on the instruction.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if cx.allows(&DEAD_CODE) {
        for inst in dead_instructions(edit) {
            edit.derive_from(inst).remove(inst);
            match edit.result(inst) {
                Some(result) => explain!(edit, DEAD_CODE.id, "nothing with an effect depends on {}", edit.show(result)),
                None => explain!(edit, DEAD_CODE.id, "the call has no result and no effect"),
            }
        }
    }
    Ok(())
}

pub fn dead_instructions(function: &Function) -> Vec<Inst> {
    let mut needed = vec![false; function.inst_count()];
    let (mut pending, mut doubtful) = (Vec::new(), Vec::new());
    for inst in function.all_insts() {
        let has_effect = function.traits(inst).intersects(Traits::TERMINATOR | Traits::WRITES | Traits::EFFECTS);
        needed[inst.index()] = has_effect;
        if has_effect { &mut pending } else { &mut doubtful }.push(inst);
    }
    while let Some(inst) = pending.pop() {
        for definition in function.sources(inst).iter().filter_map(|&source| function.definition(source)) {
            if !std::mem::replace(&mut needed[definition.index()], true) {
                pending.push(definition);
            }
        }
    }
    doubtful.retain(|inst| !needed[inst.index()]);
    doubtful
}
