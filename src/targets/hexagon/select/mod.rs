//! Instruction selection. The shared engine runs the rules; a step before it expands what needs new blocks, and a step
//! after it forms compound instructions and post-increments.

mod build;
mod calls;
mod conditions;
mod expansions;
mod floats;
mod fusion;
mod inline_asm;
mod integer;
mod intrinsics;
mod memory;
mod post_increment;
mod shifts;
mod stack;
mod variadic;
mod vectors;

pub use conditions::choice;
pub use fusion::{RULES as FUSIONS, is_last_use};
pub use integer::logic_with_constant;
pub use intrinsics::intrinsic_row;
pub use memory::update_operation;
pub use vectors::{lanewise, splat_source};

use super::constants::{class_of, in_register, materialize, number};
use crate::diagnostic::Result;
use crate::ir::{Editor, Inst, Operand, Type, explain, op};
use crate::passes::generic::selector;
use crate::pipeline::{Context, Pass, Rule};

const SHARED: Pass = selector(&[
    shifts::RULES,
    integer::RULES,
    conditions::RULES,
    floats::RULES,
    vectors::RULES,
    memory::RULES,
    inline_asm::RULES,
    intrinsics::RULES,
    calls::RULES,
    variadic::RULES,
    stack::RULES,
    expansions::RULES,
    fusion::RULES,
    &[post_increment::RULE, REGISTER_CLASSES],
]);

pub const PASS: Pass = Pass { function: Some(run), ..SHARED };

const REGISTER_CLASSES: Rule = Rule::essential(
    "register-classes",
    "Floats and vectors have no registers of their own: each value is a predicate, a word or a pair.",
);

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    expansions::run(edit, cx);
    SHARED.function.map_or(Ok(()), |select| select(edit, cx))?;
    assign_classes(edit);
    if cx.optimizes() {
        post_increment::run(edit, cx);
        for inst in edit.list_insts() {
            if !edit.is_removed(inst) && edit.opcode(inst).is_target() {
                cx.rules.apply(edit, cx, inst)?;
            }
        }
    }
    Ok(())
}

/// Gives each value the type of its class, which makes copies between whole values idle.
fn assign_classes(edit: &mut Editor) {
    let insts = edit.list_insts();
    for &inst in &insts {
        for index in 0..edit.defs(inst).len() {
            if let Operand::Value(value) = edit.defs(inst)[index] {
                edit.set_type(value, class_of(edit.ty(value)));
            }
        }
    }
    for inst in insts {
        match (edit.opcode(inst), edit.operands(inst)) {
            (op::COPY, &[Operand::Value(_), from @ Operand::Value(_)]) => edit.replace(inst, from),
            (op::COPY, &[to, from]) if from.is_constant() => {
                materialize(edit.before(inst), to, from);
                edit.remove(inst);
            }
            (op::PHI, _) => classify_inputs(edit, inst),
            _ => {}
        }
    }
    if edit.has_unexplained_edits() {
        explain!(edit, REGISTER_CLASSES.id, "{}", REGISTER_CLASSES.explanation);
    }
}

/// A constant pair gets an instruction now, because `hexagon-split-double` weighs it.
fn classify_inputs(edit: &mut Editor, phi: Inst) {
    let class = edit.result_type(phi);
    for index in (0..edit.sources(phi).len()).step_by(2) {
        let (input, from) = (edit.source(phi, index), edit.source(phi, index + 1));
        let classified = match (number(edit, input), from) {
            (Some(_), Operand::Block(from)) if class == Type::I64 => {
                in_register(edit.at_end(from).derive_from(phi), input, class)
            }
            (Some(bits), _) => Operand::int(class, bits),
            _ if input.is_undefined() => Operand::Undef(class),
            _ => continue,
        };
        edit.set_source(phi, index, classified);
    }
}
