//! `spirv-whole-objects`: clears and copies whole variables as values.
//!
//! ```text
//! %a = alloca [8 x float]
//! call void @llvm.memset(ptr %a, i8 0, i64 32)      =>      store [8 x float] zeroinitializer, ptr %a
//! ```
//!
//! It must come before block copies are lowered, because their loops step through bytes, which a shader cannot.

use crate::diagnostic::Result;
use crate::ir::{Attributes, Editor, Inst, Operand, Type, explain, op};
use crate::pipeline::{Context, Pass, Rule};
use crate::targets::spirv::Spirv;
use crate::targets::spirv::pointees::{member_at, path_to, variable_type};
use crate::targets::spirv::types::{Fit, fit};

pub const WHOLE_OBJECTS: Pass = Pass {
    id: "spirv-whole-objects",
    title: "Move whole objects",
    explanation: "SPIR-V loads and stores a whole array or struct in one instruction. A memset that clears an object \
        becomes a store of its null value, and in a shader, which cannot copy bytes, a memcpy between two objects of \
        one type becomes a load and a store.",
    rules: &[&[CLEAR, COPY]],
    function: Some(run),
    ..Pass::REQUIRED
};

const CLEAR: Rule = Rule::essential("clear-object", "The bytes are exactly one object, so its null value is stored.");
const COPY: Rule = Rule::essential("copy-object", "The bytes are exactly one object, so it is loaded and stored.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let copies = cx.subtarget::<Spirv>().is_vulkan;
    let is_block = |opcode| opcode == op::MEMSET || copies && matches!(opcode, op::MEMCPY | op::MEMMOVE);
    for inst in Vec::from_iter(edit.all_insts().filter(|&inst| is_block(edit.opcode(inst)))) {
        rewrite(edit.before(inst), cx, inst);
    }
    Ok(())
}

fn rewrite(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let ([to, from, size], block) = (edit.unpack(inst)?, edit.attributes(inst));
    let is_fill = edit.opcode(inst) == op::MEMSET;
    let object = |pointer| object_at(edit, cx, pointer, size.as_unsigned()?);
    let ty = object(to).or_else(|| object(from)).filter(|_| !is_fill || from.is_zero())?;
    let access = |pointer| Some(Attributes { ty, space: edit.ty(pointer).space()?, ..block });
    let (written, read) = (access(to)?, access(from));
    let value = read.map_or(Operand::zero(ty), |read| edit.build_with(op::LOAD, ty, &[from], read));
    edit.rewrite(inst, op::STORE, &[value, to]);
    edit.set_attributes(inst, written);
    let rule = if is_fill { CLEAR } else { COPY };
    explain!(edit, rule.id, "{}", rule.explanation);
    Some(())
}

/// The type of the variable or member of this size that starts at a pointer.
fn object_at(edit: &Editor, cx: &Context, pointer: Operand, size: u64) -> Option<Type> {
    let header = cx.header;
    let (around, offset) =
        match edit.definition(pointer).map(|inst| (edit.opcode(inst), edit.attributes(inst).ty, edit.sources(inst))) {
            Some((op::GEP, Type::I8, &[base, offset])) => (variable_type(header, edit, base)?, offset.as_unsigned()?),
            Some((op::GEP, walked, [_, _, path @ ..])) => (member_at(header, walked, path), 0),
            _ => (variable_type(header, edit, pointer)?, 0),
        };
    let has_size = |ty| header.store_size(ty) == size;
    let (_, ty) = path_to(header, around, offset, &has_size)?;
    (has_size(ty) && fit(header, cx.subtarget(), ty) == Fit::Plain && is_dense(cx, ty)).then_some(ty)
}

/// A value has no padding, but a union may keep data there. A shader has no unions.
fn is_dense(cx: &Context, ty: Type) -> bool {
    let header = cx.header;
    let mut element = ty;
    while element.kind() == crate::ir::TypeKind::Array {
        element = header.types.member(element, 0).unwrap_or_default();
    }
    let filled = || header.leaves(element).iter().map(|leaf| header.store_size(leaf.ty)).sum::<u64>();
    cx.subtarget::<Spirv>().is_vulkan || header.leaf_count(element) <= 1024 && filled() == header.size_of(element)
}
