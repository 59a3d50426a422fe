//! `spirv-printf`: moves the strings of C's `printf` to where OpenCL's expects them.
//!
//! ```text
//! @text = addrspace(1) constant [4 x i8] c"%d\0A\00"      @text.format = addrspace(2) constant [4 x i8] c"%d\0A\00"
//! call i32 (ptr addrspace(4), ...) @printf(@text, %n)  =>  call i32 (ptr addrspace(2), ...) @printf(@text.format, %n)
//! ```
//!
//! Constant memory cannot be reached through a generic pointer, so other users keep the original and `printf` a copy.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::builtins::callee;
use crate::diagnostic::Result;
use crate::ir::{Constant, Editor, Function, Global, GlobalId, GlobalKind, Header, Inst, Linkage, Operand, Type};
use crate::ir::{explain, op};
use crate::pipeline::{Context, ModuleEditor, Pass, Plan, Rule};
use crate::targets::spirv::pointees::constant_offset;
use crate::targets::spirv::select::library::is_printf;
use crate::targets::spirv::types::CONSTANT;

pub const PRINTF: Pass = Pass {
    id: "spirv-printf",
    title: "Move printf's strings",
    explanation: "OpenCL's printf takes its format, and any string that it prints, from constant memory. In IR that was \
        written for a CPU they lie in ordinary memory, so this pass makes copies and hands those to printf.",
    rules: &[&[CONSTANT_STRING]],
    module: Some(copy_strings),
    function: Some(run),
    ..Pass::REQUIRED
};

const CONSTANT_STRING: Rule =
    Rule::essential("constant-string", "OpenCL's printf reads its strings from constant memory.");
const FORMAT: Type = Type::pointer(CONSTANT);

struct Copies {
    printf: GlobalId,
    of: FxHashMap<GlobalId, GlobalId>,
}

fn copy_strings(module: &mut ModuleEditor) -> Result<Plan> {
    let needs_moving = |global: &Global| {
        is_printf(global) && global.prototype().is_some_and(|prototype| prototype.signature.parameters[0].ty != FORMAT)
    };
    let Some(printf) = module.header().find("printf").filter(|&id| needs_moving(&module.header()[id])) else {
        return Ok(None);
    };
    if let GlobalKind::Function(prototype) = &mut module.header_mut()[printf].kind {
        prototype.signature.parameters[0].ty = FORMAT;
    }
    let mut copies = Copies { printf, of: FxHashMap::default() };
    for function in module.functions {
        for &argument in calls(function, printf).iter().flat_map(|&call| &function.sources(call)[2..]) {
            let string = string_at(module.header(), function, argument).filter(|(id, _)| !copies.of.contains_key(id));
            let Some((original, _)) = string else { continue };
            let header = module.header_mut();
            let name = header.unused_name(&format!("{}.format", header[original].name)).into();
            let copy = header.add_global(Global {
                name,
                space: CONSTANT,
                linkage: Linkage::Private,
                ..header[original].clone()
            });
            copies.of.insert(original, copy);
            module.remark(&CONSTANT_STRING, true, Some(copy), format_args!("{}", CONSTANT_STRING.explanation));
        }
    }
    Ok(Some(Arc::new(copies)))
}

fn calls(function: &Function, printf: GlobalId) -> Vec<Inst> {
    function.all_insts().filter(|&inst| callee(function, inst) == Some(printf)).collect()
}

/// The constant array of bytes that a constant pointer leads into, and how far.
fn string_at(header: &Header, function: &Function, pointer: Operand) -> Option<(GlobalId, i64)> {
    match (pointer, function.constants.get(pointer)) {
        (Operand::Global(_, id, offset), _) => {
            let variable =
                header[id].variable().filter(|variable| variable.constant && variable.initializer.is_some())?;
            (header.types.member(variable.ty, 0) == Some(Type::I8)).then_some((id, offset.into()))
        }
        (_, Some(Constant::Expression { opcode: op::GEP | op::ADDRSPACE_CAST, attributes, operands })) => {
            let (id, offset) = string_at(header, function, operands[0])?;
            Some((id, offset.wrapping_add(constant_offset(header, attributes.ty, &operands[1..])?)))
        }
        _ => None,
    }
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let Some(copies) = cx.plan::<Copies>() else { return Ok(()) };
    for call in calls(edit, copies.printf) {
        let mut signature = edit.call_signature(call).cloned().unwrap_or_default();
        for (index, parameter) in signature.parameters.iter_mut().enumerate() {
            if let Some((original, offset)) = string_at(cx.header, edit, edit.source(call, 2 + index)) {
                let string = edit.before(call).offset_address(Operand::Global(FORMAT, copies.of[&original], 0), offset);
                edit.set_source(call, 2 + index, string);
                parameter.ty = FORMAT;
            }
        }
        if signature.parameters.first().is_none_or(|format| format.ty != FORMAT) {
            return Err(edit.error(call, "OpenCL's `printf` needs a constant string as its format"));
        }
        let signature = edit.intern_signature(signature);
        edit.set_source(call, 1, signature);
        explain!(edit, CONSTANT_STRING.id, "{}", CONSTANT_STRING.explanation);
    }
    Ok(())
}
