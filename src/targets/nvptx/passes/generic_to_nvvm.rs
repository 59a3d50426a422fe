//! `generic-to-nvvm`: no variable can live in the generic address space.
//!
//! ```text
//! @n = global i32 0                    @n = addrspace(1) global i32 0
//! %x = load i32, ptr @n        =>      %p = addrspacecast ptr addrspace(1) @n to ptr
//!                                      %x = load i32, ptr %p
//! ```

use std::sync::Arc;

use crate::diagnostic::{Problem, Result};
use crate::ir::{ConstantPool, Editor, GlobalId, Operand, Type, explain, op};
use crate::passes::prepare::constants::{Rebuild, expand_expressions, expression};
use crate::pipeline::{Context, ModuleEditor, Pass, Plan, Rule};
use crate::sorting::Sorting;
use crate::targets::nvptx::spaces;

pub const PASS: Pass = Pass {
    id: "generic-to-nvvm",
    title: "Move generic globals",
    explanation: "The generic address space is only a view of the real ones, so no variable can live there. Each \
        variable that the input puts in it moves to global memory, and each use gets a cast back to a generic pointer. \
        The next pass removes most of those casts again.",
    rules: &[&[MOVE, CAST]],
    module: Some(move_variables),
    function: Some(cast_uses),
    ..Pass::REQUIRED
};

const MOVE: Rule =
    Rule::essential("move-to-global", "A variable needs a real state space, so it moves to global memory.");
const CAST: Rule =
    Rule::essential("cast-use", "The variable has moved to global memory, and this use expects a generic pointer.");

/// In increasing order.
struct Moved(Vec<GlobalId>);

impl Rebuild for Moved {
    fn finish(&self, pool: &mut ConstantPool, constant: Operand) -> Operand {
        match constant {
            Operand::Global(Type::PTR, global, offset) if self.0.binary_search(&global).is_ok() => expression(
                pool,
                op::ADDRSPACE_CAST,
                Type::PTR,
                Operand::Global(Type::pointer(spaces::GLOBAL), global, offset),
            ),
            _ => constant,
        }
    }
}

fn move_variables(module: &mut ModuleEditor) -> Result<Plan> {
    let mut moved = Vec::new();
    for id in module.header().order.clone() {
        let global = &module.header()[id];
        let Some(variable) = global.variable().filter(|_| !global.name.starts_with("llvm.")) else { continue };
        if global.space == spaces::SHARED && variable.initializer.is_some_and(Operand::is_zero) {
            let message = format!("shared memory is not initialised, so `@{}` does not start at zero", global.name);
            module.warn(*Problem::warning(global.location, message));
        } else if global.space == spaces::GENERIC {
            module.header_mut()[id].space = spaces::GLOBAL;
            module.remark(&MOVE, true, Some(id), format_args!("{}", MOVE.explanation));
            moved.push(id);
        }
    }
    if moved.is_empty() {
        return Ok(None);
    }
    moved.order();
    let moved = Moved(moved);
    moved.initializers(module.header_mut());
    moved.metadata(module.header_mut());
    Ok(Some(Arc::new(moved)))
}

fn cast_uses(edit: &mut Editor, cx: &Context) -> Result<()> {
    let Some(moved) = cx.plan::<Moved>() else { return Ok(()) };
    for inst in edit.list_insts() {
        let mut changed = false;
        for index in 0..edit.sources(inst).len() {
            if let source @ (Operand::Global(..) | Operand::Pooled(..)) = edit.source(inst, index) {
                let rebuilt = moved.operand(edit.constants_mut(), source);
                edit.set_source(inst, index, rebuilt);
                changed |= rebuilt != source;
            }
        }
        if changed {
            expand_expressions(edit, inst);
            explain!(edit, CAST.id, "{}", CAST.explanation);
        }
    }
    Ok(())
}
