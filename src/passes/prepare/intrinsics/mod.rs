//! `expand-intrinsics`: rewrites what no later pass knows, in terms that all of them do.
//!
//! ```text
//! %r = call <2 x i8> @llvm.vector.reverse(<2 x i8> %x)       %r = shufflevector %x, poison, <1, 0>
//! %v = load i32, ptr getelementptr (i8, ptr @g, i64 4)  =>   %p = getelementptr i8, ptr @g, i64 4
//!                                                            %v = load i32, ptr %p
//! ```
//!
//! That is: the intrinsics that have no opcode, constant expressions, and computed `goto`s.

mod computed_goto;
mod masked;
mod table;
mod vectors;

use std::sync::Arc;

use cranelift_entity::SecondaryMap;

use self::computed_goto::BlockNumbers;
use super::constants::expand_expressions;
use super::flow::find_backward;
use crate::builtins::{callee, fits, without_type_suffix};
use crate::diagnostic::Result;
use crate::ir::{Constant, Editor, GlobalId, Inst, Operand, Operands, Type, decline, explain, op};
use crate::pipeline::{Context, ModuleEditor, Pass, Plan, Rule};

pub const EXPAND_INTRINSICS: Pass = Pass {
    id: "expand-intrinsics",
    title: "Expand intrinsics",
    explanation: "LLVM IR has many intrinsics that no machine has an instruction for, such as masked loads and \
        fixed-point products. They are written with ordinary instructions. Constant expressions become instructions \
        too, and a computed goto becomes a switch, so that later passes have fewer kinds of thing to know.",
    rules: &[&[INTRINSIC, CONSTANT_EXPRESSION, COMPUTED_GOTO]],
    module: Some(plan),
    function: Some(run),
    ..Pass::REQUIRED
};

const INTRINSIC: Rule = Rule::essential("expand-intrinsic", "The intrinsic is written with ordinary instructions.");
const CONSTANT_EXPRESSION: Rule =
    Rule::essential("constant-expression", "A constant expression is computed by instructions where it is needed.");
const COMPUTED_GOTO: Rule =
    Rule::essential("computed-goto", "Blocks get numbers for addresses, and a branch to an address becomes a switch.");

/// A call that is being expanded, with the cursor before it.
struct Call<'a> {
    cx: &'a Context<'a>,
    inst: Inst,
    /// Without `llvm.` and the type suffix.
    name: &'a str,
    arguments: Operands,
    ty: Type,
}

/// Gives the call's result. `None`, with nothing emitted, if it cannot.
type Expand = fn(&mut Editor, &Call) -> Option<Operand>;

#[derive(Clone, Copy)]
struct Expansion {
    shape: &'static str,
    expand: Expand,
}

#[derive(Default)]
struct Expansions {
    by_callee: SecondaryMap<GlobalId, Option<Expansion>>,
    blocks: BlockNumbers,
}

fn short_name(name: &str) -> Option<&str> {
    let name = without_type_suffix(name.strip_prefix("llvm.")?);
    Some(name.strip_prefix("experimental.").unwrap_or(name))
}

fn plan(module: &mut ModuleEditor) -> Result<Plan> {
    let mut plan = Expansions { blocks: BlockNumbers::assign(module), ..Expansions::default() };
    for (id, global) in module.header().globals() {
        if let Some(name) = short_name(&global.name).filter(|_| !module.target.keeps_intrinsic(&global.name)) {
            plan.by_callee[id] = table::find(name);
        }
    }
    Ok(Some(Arc::new(plan)))
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let Some(plan) = cx.plan::<Expansions>() else { return Ok(()) };
    plan.blocks.apply(edit);
    let expansion = |edit: &Editor, inst| callee(edit, inst).and_then(|global| plan.by_callee[global]);
    for inst in find_backward(edit, &|inst| edit.opcode(inst) == op::BRINDIRECT || expansion(edit, inst).is_some()) {
        match expansion(edit, inst) {
            Some(expansion) => expand_call(edit, cx, inst, expansion),
            None => plan.blocks.branch_by_number(edit, inst),
        }
    }
    expand_all_expressions(edit, &CONSTANT_EXPRESSION);
    Ok(())
}

/// Turns every constant expression of a function into instructions.
pub fn expand_all_expressions(edit: &mut Editor, rule: &Rule) {
    if !edit.constants.iter().any(|(_, constant)| matches!(constant, Constant::Expression { .. })) {
        return;
    }
    for inst in edit.list_insts() {
        if expand_expressions(edit, inst) {
            explain!(edit, rule.id, "a constant expression becomes instructions, which later passes can work on");
        }
    }
}

fn expand_call(edit: &mut Editor, cx: &Context, inst: Inst, expansion: Expansion) {
    let Some(full_name) = callee(edit, inst).map(|global| &cx.header[global].name) else { return };
    let (name, arguments) = (short_name(full_name).unwrap_or(""), Operands::from_slice(&edit.sources(inst)[2..]));
    let call = Call { cx, inst, name, arguments, ty: edit.result_type(inst) };
    let is_well_typed = edit.call_signature(inst).is_some_and(|signature| fits(expansion.shape, signature));
    match is_well_typed.then(|| (expansion.expand)(edit.before(inst), &call)).flatten() {
        Some(result) => {
            edit.substitute(inst, result);
            explain!(edit, INTRINSIC.id, "@{full_name} is written with ordinary instructions");
        }
        None => decline!(edit, INTRINSIC.id, inst, "@{full_name} has no expansion for these arguments"),
    }
}
