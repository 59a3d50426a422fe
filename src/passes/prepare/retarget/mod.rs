//! `retarget`: makes IR that was written for one machine into IR for the chosen one.
//!
//! ```text
//! define spir_kernel void @k(ptr addrspace(2) %table)      define ptx_kernel void @k(ptr addrspace(4) %table)
//!   %i = call i64 @_Z12get_local_idj(i32 0)            =>    %i = call i64 @stairwell.local.id(i32 0)
//!   %r = call float @_Z4sqrtf(float %x)                      %r = call float @llvm.sqrt(float %x)
//! ```
//!
//! The module part sets the triple and the data layout, renumbers the address spaces in the header, marks the kernels
//! and recognises the built-ins. The function part renumbers each body and rewrites its calls of built-ins.

mod body;
mod layout;
mod numbering;
mod relative_tables;
mod va_lists;

use std::sync::Arc;

use cranelift_entity::SecondaryMap;

use self::numbering::Renumbering;
use super::variadics::BufferPassing;
use crate::builtins::{self, Builtin, Recipe};
use crate::diagnostic::Result;
use crate::ir::{Align, Attributes, Convention, Editor, GlobalId, GlobalKind, Header, Inst, Metadata, Operand};
use crate::ir::{Type, decline, explain, op};
use crate::pipeline::{Context, ModuleEditor, Pass, Plan, Rule};

pub const RETARGET: Pass = Pass {
    id: "retarget",
    title: "Retarget",
    explanation: "The chosen target wins over the triple in the text. This pass translates what is particular to the \
        source: the data layout, address-space numbers, kernel markers, and the NVVM, OpenCL, SPIR-V and AMDGPU \
        spellings of work-item, barrier, atomic and math built-ins, which become operations that all targets share.",
    rules: &[&[
        SET_TARGET,
        RENUMBER,
        CAST_TO_GENERIC,
        MARK_KERNEL,
        BUILT_IN,
        FOREIGN_LIST,
        relative_tables::ABSOLUTE_TABLE,
        STATE_ALIGNMENT,
    ]],
    module: Some(plan),
    function: Some(run),
    ..Pass::REQUIRED
};

const SET_TARGET: Rule = Rule::essential("set-target", "The module gets the target's triple and data layout.");
const RENUMBER: Rule = Rule::essential("renumber-spaces", "Each kind of memory gets the target's number for it.");
const CAST_TO_GENERIC: Rule = Rule::essential(
    "cast-to-generic",
    "The target's objects each live in one kind of memory, so code that expects a generic pointer gets a cast.",
);
const MARK_KERNEL: Rule = Rule::essential("mark-kernel", "A kernel gets the target's calling convention for kernels.");
const BUILT_IN: Rule = Rule::essential("built-in", "A call of a built-in becomes operations that all targets share.");
const FOREIGN_LIST: Rule =
    Rule::essential("foreign-va-list", "A variadic function gets the list that its source's machine would give it.");
const STATE_ALIGNMENT: Rule = Rule::essential("state-alignment", "An access without an alignment gets its type's.");

struct Retargeting {
    renumbering: Renumbering,
    foreign_lists: Option<BufferPassing>,
    built_ins: SecondaryMap<GlobalId, Treatment>,
    converted_tables: Vec<GlobalId>,
}

#[derive(Clone, Copy, Default)]
enum Treatment {
    #[default]
    Ordinary,
    Kept,
    Expanded(Recipe),
}

fn plan(module: &mut ModuleEditor) -> Result<Plan> {
    let converted_tables = relative_tables::convert(module);
    let built_ins = recognise_built_ins(module);
    let mut renumbering = Renumbering::choose(module);
    let triple = module.header().triple.clone();
    let pointer_size = (!module.header().layout().text.is_empty()).then(|| module.header().size_of(Type::PTR));
    let source = (module.header().layout().text != module.target.data_layout()).then(|| module.header().clone());
    layout::set_triple(module);
    mark_kernels(module);
    renumbering.apply_to_header(module);
    if let Some(source) = source {
        layout::adopt(module, &source, &renumbering)?;
    }
    let foreign_lists = va_lists::translate(module, &triple, pointer_size)?;
    Ok(Some(Arc::new(Retargeting { renumbering, built_ins, foreign_lists, converted_tables })))
}

fn recognise_built_ins(module: &ModuleEditor) -> SecondaryMap<GlobalId, Treatment> {
    let mut treatments = SecondaryMap::new();
    for (id, global) in module.header().globals() {
        let Some(builtin) = Builtin::of(module.header(), id) else { continue };
        let signature = global.prototype().map(|prototype| &prototype.signature);
        let ty = signature.map(|signature| signature.parameters.first().unwrap_or(&signature.result).ty);
        let is_kept = module.target.keeps_builtin(&builtin, ty.unwrap_or_default());
        treatments[id] = if is_kept { Treatment::Kept } else { Treatment::Expanded(builtin.recipe) };
    }
    treatments
}

/// The functions that `!nvvm.annotations` or `!opencl.kernels` call kernels.
fn annotated_kernels(header: &Header) -> impl Iterator<Item = GlobalId> + '_ {
    let says_kernel = |pair: &[Metadata]| match pair {
        [Metadata::String(key), Metadata::Constant(value)] => &**key == "kernel" && !value.is_zero(),
        _ => false,
    };
    header.named_metadata.iter().flat_map(move |(list, nodes)| {
        nodes.iter().filter_map(move |&node| match header.metadata[node].split_first()? {
            (Metadata::Constant(Operand::Global(_, function, _)), rest) => {
                let is_kernel =
                    list == "opencl.kernels" || list == "nvvm.annotations" && rest.chunks(2).any(says_kernel);
                is_kernel.then_some(*function)
            }
            _ => None,
        })
    })
}

/// A convention in the target's terms, given its convention for kernels.
fn translate_convention(convention: Convention, for_kernels: Convention) -> Convention {
    match (convention, for_kernels) {
        (Convention::PtxDevice, Convention::PtxKernel) | (Convention::SpirFunction, Convention::SpirKernel) => {
            convention
        }
        _ if convention.is_kernel() => for_kernels,
        _ => Convention::C,
    }
}

fn mark_kernels(module: &mut ModuleEditor) {
    let for_kernels = module.target.kernel_convention();
    let annotated: rustc_hash::FxHashSet<GlobalId> = annotated_kernels(module.header()).collect();
    for id in module.header().order.clone() {
        let Some(old) = module.header()[id].prototype().map(|prototype| prototype.signature.convention) else {
            continue;
        };
        let is_kernel = old.is_kernel() || annotated.contains(&id);
        let new = if is_kernel { for_kernels } else { translate_convention(old, for_kernels) };
        if new == old {
            continue;
        }
        if let GlobalKind::Function(prototype) = &mut module.header_mut()[id].kind {
            prototype.signature.convention = new;
        }
        if is_kernel {
            let name = module.header()[id].name.clone();
            let marker = if new.is_kernel() { new.name() } else { "a plain function" };
            module.remark(
                &MARK_KERNEL,
                true,
                Some(id),
                format_args!("@{name} is a kernel, which on this target is {marker}"),
            );
        }
    }
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let Some(plan) = cx.plan::<Retargeting>() else { return Ok(()) };
    if !plan.converted_tables.is_empty() {
        relative_tables::rewrite_lookups(edit, cx.header, &plan.converted_tables);
    }
    let insts = edit.list_insts();
    if !plan.renumbering.is_identity() {
        body::renumber(edit, cx, &plan.renumbering, &insts);
    }
    for inst in insts {
        if edit.is_removed(inst) {
            continue;
        }
        match edit.opcode(inst) {
            op::CALL | op::LOAD if expand_built_in(edit, cx, plan, inst) => {}
            op::CALL => translate_call(edit, cx, inst),
            op::LOAD | op::STORE | op::ATOMICRMW | op::CMPXCHG | op::ALLOCA => state_alignment(edit, cx.header, inst),
            _ => {}
        }
    }
    if let Some(passing) = &plan.foreign_lists {
        passing.apply(edit, cx);
    }
    Ok(())
}

fn expand_built_in(edit: &mut Editor, cx: &Context, plan: &Retargeting, inst: Inst) -> bool {
    let Some(global) = builtins::subject(edit, cx.header, inst) else { return false };
    let name = &cx.header[global].name;
    match plan.built_ins[global] {
        Treatment::Ordinary => {}
        Treatment::Kept => decline!(edit, BUILT_IN.id, inst, "the target has its own way with @{name}, so it stays"),
        Treatment::Expanded(recipe) if recipe.expand(edit, cx.header, inst) => {
            explain!(edit, BUILT_IN.id, "@{name} is written with operations that all targets share");
            return true;
        }
        Treatment::Expanded(_) => {
            decline!(edit, BUILT_IN.id, inst, "no shared operation does what @{name} does with these arguments")
        }
    }
    false
}

fn translate_call(edit: &mut Editor, cx: &Context, call: Inst) {
    let Some(signature) = edit.call_signature(call) else { return };
    let convention = translate_convention(signature.convention, cx.target.kernel_convention());
    if convention != signature.convention {
        let signature = crate::ir::Signature { convention, ..signature.clone() };
        let signature = edit.intern_signature(signature);
        edit.set_source(call, 1, signature);
        explain!(
            edit.derive_from(call),
            MARK_KERNEL.id,
            "the call uses the target's convention, as its callee now does"
        );
    }
}

fn state_alignment(edit: &mut Editor, header: &Header, inst: Inst) {
    let attributes = edit.attributes(inst);
    if attributes.align == Align::UNSTATED {
        let ty = attributes.ty;
        let align = if attributes.is_atomic() { Align::natural(header.store_size(ty)) } else { header.align_of(ty) };
        edit.set_attributes(inst, Attributes { align, ..attributes });
        explain!(
            edit.derive_from(inst),
            STATE_ALIGNMENT.id,
            "no alignment is given, so its type's applies: {}",
            align.bytes()
        );
    }
}
