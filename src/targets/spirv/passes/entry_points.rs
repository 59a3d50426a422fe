//! `spirv-entry-points`: gives the module the shape that SPIR-V demands of its globals.
//!
//! ```text
//! define spir_kernel void @k(…) { … }              define internal spir_func void @k.body(…) { … }
//! … call spir_kernel void @k(…)            =>      define spir_kernel void @k(…) { call void @k.body(…) }
//!                                                  … call void @k.body(…)
//! ```
//!
//! An entry point cannot also be called, and a function has only one name. So a kernel that is called, and each alias
//! of a function, becomes a wrapper that only passes its arguments on.

use rustc_hash::FxHashSet;

use crate::builtins::callee;
use crate::diagnostic::{Problem, Result};
use crate::ir::{Convention, Editor, Function, Global, GlobalId, GlobalKind, Header, Linkage, Operand, Operands};
use crate::ir::{Prototype, Type, op};
use crate::pipeline::{ModuleEditor, Pass, Plan, Rule};
use crate::targets::spirv::Spirv;
use crate::targets::spirv::types::GLOBAL;

pub const ENTRY_POINTS: Pass = Pass {
    id: "spirv-entry-points",
    title: "Separate entry points",
    explanation: "SPIR-V forbids calling an entry point, and has no aliases. A kernel that the module also calls is \
        split into an ordinary function and a wrapper that is the entry point, and an alias of a function becomes such \
        a wrapper too. LLVM's own bookkeeping variables, such as `llvm.used`, are dropped.",
    rules: &[&[WRAP_KERNEL, WRAP_ALIAS, DROP_BOOKKEEPING]],
    module: Some(run),
    ..Pass::REQUIRED
};

const WRAP_KERNEL: Rule =
    Rule::essential("wrap-kernel", "An entry point cannot be called, so its body moves to a function.");
const WRAP_ALIAS: Rule =
    Rule::essential("wrap-alias", "SPIR-V has no aliases, so the name gets a function of its own.");
const DROP_BOOKKEEPING: Rule = Rule::essential("drop-bookkeeping", "Only LLVM's own tools read this variable.");

const BOOKKEEPING: [&str; 3] = ["llvm.used", "llvm.compiler.used", "llvm.global.annotations"];

fn run(module: &mut ModuleEditor) -> Result<Plan> {
    let target: &Spirv = module.target.downcast();
    let calls =
        module.functions.iter().flat_map(|function| function.all_insts().filter_map(|inst| callee(function, inst)));
    let mut called: FxHashSet<GlobalId> = calls.filter(|&id| target.is_entry_point(&module.header()[id])).collect();
    for id in module.header().order.clone() {
        let global = &module.header()[id];
        check(target, global)?;
        if let GlobalKind::Alias { aliasee, .. } = global.kind {
            called.insert(wrap_alias(module, id, aliasee)?);
        } else if BOOKKEEPING.contains(&&*global.name) {
            module.remark(&DROP_BOOKKEEPING, true, Some(id), format_args!("{}", DROP_BOOKKEEPING.explanation));
            module.header_mut().retain_globals(&|other, _| other != id);
        }
    }
    for id in module.header().order.clone() {
        if called.contains(&id) && target.is_entry_point(&module.header()[id]) {
            wrap_kernel(module, id);
        }
    }
    Ok(None)
}

/// Refuses a global that the environment has no place for.
fn check(target: &Spirv, global: &Global) -> Result<()> {
    let refuse = |reason: &str, help: &str| {
        Err(Problem::error(global.location, format!("`@{}` {reason}", global.name)).with_help(help))
    };
    match &global.kind {
        GlobalKind::Variable(_) if BOOKKEEPING.contains(&&*global.name) => Ok(()),
        GlobalKind::Variable(variable)
            if global.linkage == Linkage::Appending && variable.initializer.is_some_and(|list| !list.is_zero()) =>
        {
            refuse("is a list for the linker, which SPIR-V does not have", "run constructors from a kernel")
        }
        GlobalKind::Variable(variable) if variable.thread_local => {
            refuse("is thread-local, which SPIR-V cannot express", "use a local variable of the kernel")
        }
        GlobalKind::Variable(variable) if target.is_vulkan && global.space == GLOBAL && !variable.constant => refuse(
            "lies in global memory, which needs a resource binding, and those are not supported",
            "use address space 10 for a variable of each work-item, or 3 for one of the work-group",
        ),
        GlobalKind::Function(Prototype { signature, .. }) if target.is_entry_point(global) => {
            if signature.result.ty != Type::VOID {
                refuse("is an entry point, and cannot return a value", "write the result to memory")
            } else if target.is_vulkan && global.attribute("hlsl.shader").is_some_and(|stage| stage != "compute") {
                refuse("is not a compute shader", "compute is the only stage that is supported")
            } else if target.is_vulkan && !signature.parameters.is_empty() {
                refuse(
                    "has parameters, which need resource bindings, and those are not supported",
                    "compile kernels for `spirv64`",
                )
            } else {
                Ok(())
            }
        }
        _ => Ok(()),
    }
}

/// Gives the function that the alias named.
fn wrap_alias(module: &mut ModuleEditor, alias: GlobalId, aliasee: Operand) -> Result<GlobalId> {
    let header = module.header();
    let (function, prototype) = match aliasee {
        Operand::Global(_, function, 0) if let Some(prototype) = header[function].prototype() => (function, prototype),
        _ => {
            let message = format!("`@{}` is an alias of data, which SPIR-V cannot express", header[alias].name);
            return Err(Problem::error(header[alias].location, message).with_help("name the variable itself"));
        }
    };
    let prototype = Prototype { defined: true, ..prototype.clone() };
    let header = module.header_mut();
    header[alias].kind = GlobalKind::Function(prototype);
    // Its body comes last, so it does too.
    header.order.retain(|&id| id != alias);
    header.order.push(alias);
    module.add_function(wrapper(module.header(), alias, function));
    module.remark(&WRAP_ALIAS, true, Some(alias), format_args!("{}", WRAP_ALIAS.explanation));
    Ok(function)
}

/// The body keeps its id, so the calls need no change.
fn wrap_kernel(module: &mut ModuleEditor, body: GlobalId) {
    let header = module.header_mut();
    let entry: Global = header[body].clone();
    header.rename(body, &header.unused_name(&format!("{}.body", entry.name)));
    header[body].linkage = Linkage::Internal;
    header[body].visibility = Default::default();
    header[body].attributes.retain(|(key, _)| &**key != "hlsl.shader");
    if let GlobalKind::Function(prototype) = &mut header[body].kind {
        prototype.signature.convention = Convention::SpirFunction;
    }
    let entry = header.add_global(entry);
    module.add_function(wrapper(module.header(), entry, body));
    module.remark(&WRAP_KERNEL, true, Some(entry), format_args!("{}", WRAP_KERNEL.explanation));
}

/// A body for `global` that calls `callee` with its own arguments.
fn wrapper(header: &Header, global: GlobalId, callee: GlobalId) -> Function {
    let signature = header[callee].prototype().map(|prototype| prototype.signature.clone()).unwrap_or_default();
    let mut function = Function::new(global);
    let mut edit = Editor::new(&mut function, None);
    let block = edit.declare_block();
    edit.place_block(block, None);
    edit.at_end(block).read_from(header[global].location);
    let arguments: Operands = signature.parameters.iter().map(|each| edit.new_value(each.ty).into()).collect();
    let result = Some(signature.result.ty).filter(|&ty| ty != Type::VOID).map(|ty| Operand::from(edit.new_value(ty)));
    let mut sources =
        vec![Operand::Global(Type::pointer(header[callee].space), callee, 0), edit.intern_signature(signature)];
    sources.extend(&arguments);
    edit.emit(op::ARGUMENTS, &arguments, &[]);
    edit.emit(op::CALL, result.as_slice(), &sources);
    edit.emit(op::RET, &[], result.as_slice());
    function
}
