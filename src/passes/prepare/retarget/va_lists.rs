//! Variadic functions that were compiled for another machine. Their `va_arg` code is that machine's, so they and their
//! callers pass arguments as it would once its registers had run out.

use super::super::variadics::BufferPassing;
use crate::builtins::{VaList, callee};
use crate::diagnostic::{Problem, Result};
use crate::ir::{Function, Global, Inst, Type, op};
use crate::pipeline::ModuleEditor;

fn find<'a>(module: &ModuleEditor<'a>, wanted: &dyn Fn(&Function, Inst) -> bool) -> Option<(&'a Function, Inst)> {
    let mut insts = module.functions.iter().flat_map(|function| function.all_insts().map(move |inst| (function, inst)));
    insts.find(|&(function, inst)| wanted(function, inst))
}

/// `triple` and `pointer_size` are the source's; the header is already the target's.
pub fn translate(module: &mut ModuleEditor, triple: &str, pointer_size: Option<u64>) -> Result<Option<BufferPassing>> {
    let is_own = |global: &Global| !global.is_declaration();
    let is_variadic =
        |global: &Global| global.prototype().is_some_and(|prototype| prototype.signature.variadic_after.is_some());
    let any_global = |wanted: &dyn Fn(&Global) -> bool| module.header().globals().any(|(_, global)| wanted(global));
    let list = VaList::of(triple);
    let is_foreign = !triple.is_empty() && !triple.starts_with("unknown") && list != VaList::of(module.target.triple());
    if !is_foreign || !any_global(&|global| is_own(global) && is_variadic(global)) {
        return Ok(None);
    }
    // The `va_arg` instruction means the same on every machine.
    let start = find(module, &|function, inst| function.opcode(inst) == op::VASTART);
    let Some((function, start)) =
        start.filter(|_| find(module, &|function, inst| function.opcode(inst) == op::VAARG).is_none())
    else {
        return Ok(None);
    };
    let takes_list = |global: &Global| {
        !is_own(global)
            && global.name.trim_start_matches('_').starts_with('v')
            && (global.name.contains("printf") || global.name.contains("scanf"))
    };
    let is_indirect = |function: &Function, inst| {
        callee(function, inst).is_none()
            && function.call_signature(inst).is_some_and(|signature| signature.variadic_after.is_some())
    };
    let obstacle = match list {
        None => "that machine's `va_list` is not known here",
        Some(list) if pointer_size.unwrap_or(list.slot) != module.header().size_of(Type::PTR) => {
            "its pointers have another size"
        }
        _ if any_global(&takes_list) => "the target's C library would misread such a list",
        _ if any_global(&|global| !is_own(global) && is_variadic(global)) && find(module, &is_indirect).is_some() => {
            "a variadic call through a pointer may be meant for either machine's convention"
        }
        Some(list) => {
            return Ok(Some(BufferPassing::plan(module, &super::FOREIGN_LIST, list, |_, global| {
                !global.is_declaration()
            })));
        }
    };
    let message = format!("this function reads its variadic arguments as {triple} does, and {obstacle}");
    Err(Problem::error(function.location(start), message).with_help("compile the source for the chosen target"))
}
