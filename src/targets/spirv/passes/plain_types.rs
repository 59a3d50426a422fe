//! `spirv-plain-types`: keeps the types that SPIR-V cannot lay out away from memory.
//!
//! ```text
//! @flags = global { i1, i24 } { i1 true, i24 7 }            @flags = global [8 x i8] c"\01\00\00\00\07\00\00\00"
//! %p = getelementptr { i1, i24 }, ptr %q, i64 %i, i32 1  =>  %o = mul i64 %i, 8
//!                                                           %p = getelementptr i8, ptr %q, i64 %o   ; and then 4 more
//! ```
//!
//! The legalizer deals with odd values, but a SPIR-V variable and an access chain name types too. An object of such a
//! type becomes an array of bytes of the same size, and its addresses become byte offsets, so the layout stays LLVM's.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::image::{Image, MAX_MEMBERS};
use crate::diagnostic::{Problem, Result};
use crate::ir::{Attributes, Compound, Constant, ConstantPool, Editor, Flags, GlobalId, GlobalKind, Header, Inst};
use crate::ir::{Operand, Operands, Type, TypeKind, explain, op};
use crate::pipeline::{Context, ModuleEditor, Pass, Plan, Rule};
use crate::targets::spirv::Spirv;
use crate::targets::spirv::types::{Fit, MAX_FIELDS, fit};

pub const PLAIN_TYPES: Pass = Pass {
    id: "spirv-plain-types",
    title: "Make memory types plain",
    explanation: "SPIR-V has no `i24`, no vector of five lanes and no empty array, and its `bool` has no size. A \
        variable whose type holds one of these becomes an array of bytes, an address computed through such a type \
        becomes a byte offset, and an aggregate with a truth value in it is loaded and stored member by member.",
    rules: &[&[BYTE_OBJECT, BYTE_OFFSET, ADDRESS_WIDTH, SPLIT_ACCESS]],
    module: Some(retype_objects),
    function: Some(run),
    ..Pass::REQUIRED
};

const BYTE_OBJECT: Rule =
    Rule::essential("object-as-bytes", "SPIR-V cannot declare this type, so the object is its bytes.");
const BYTE_OFFSET: Rule =
    Rule::essential("offset-in-bytes", "An access chain cannot walk this type, so the offset is computed in bytes.");
const ADDRESS_WIDTH: Rule = Rule::essential(
    "address-width",
    "An index or an address of an odd width goes through an integer as wide as a pointer.",
);
const SPLIT_ACCESS: Rule =
    Rule::essential("access-by-member", "A truth value cannot lie in memory, so the members are moved one by one.");

/// The array of bytes for the type of each stack object that needs one. A function pass cannot make types.
type ByteArrays = FxHashMap<Type, Type>;

fn retype_objects(module: &mut ModuleEditor) -> Result<Plan> {
    let (target, functions): (&Spirv, _) = (module.target.downcast(), module.functions);
    let is_plain = |header: &Header, ty| ty == Type::VOID || fit(header, target, ty) == Fit::Plain;
    for id in module.header().order.clone() {
        let header = module.header();
        match &header[id].kind {
            GlobalKind::Variable(variable) => {
                let is_long = variable.initializer.is_some_and(|value| is_too_long(&header.constants, value));
                if !is_long && is_plain(header, variable.ty) {
                    continue;
                }
                retype_variable(module.header_mut(), id)?;
            }
            GlobalKind::Function(old)
                if old.signature.parameters.iter().any(|each| !is_plain(header, each.pointee)) =>
            {
                let mut prototype = old.clone();
                for parameter in &mut prototype.signature.parameters {
                    if !is_plain(module.header(), parameter.pointee) {
                        parameter.align = parameter.align.or(module.header().align_of(parameter.pointee));
                        parameter.pointee = bytes_for(module.header_mut(), parameter.pointee);
                    }
                }
                module.header_mut()[id].kind = GlobalKind::Function(prototype);
            }
            _ => continue,
        }
        module.remark(&BYTE_OBJECT, true, Some(id), format_args!("{}", BYTE_OBJECT.explanation));
    }

    let mut arrays = FxHashMap::default();
    for function in functions {
        for alloca in function.insts(function.entry()).filter(|&inst| function.opcode(inst) == op::ALLOCA) {
            let (ty, count) = (function.attributes(alloca).ty, function.source(alloca, 0).as_unsigned().unwrap_or(1));
            if count != 1 || !is_plain(module.header(), ty) {
                let (header, is_plain) = (module.header_mut(), |header: &Header| is_plain(header, ty) && count > 0);
                let whole = header.intern_type(Compound::Array { element: ty, length: count });
                arrays.insert(whole, if is_plain(header) { whole } else { bytes_for(header, whole) });
            }
        }
    }
    Ok(Some(Arc::new(arrays as ByteArrays)))
}

fn bytes_for(header: &mut Header, ty: Type) -> Type {
    header.intern_type(Compound::Array { element: Type::I8, length: header.size_of(ty).max(1) })
}

fn is_too_long(pool: &ConstantPool, constant: Operand) -> bool {
    match pool.get(constant) {
        Some(Constant::Bytes(bytes)) => bytes.len() > MAX_MEMBERS,
        Some(Constant::Elements(members)) => {
            members.len() > MAX_MEMBERS || members.iter().any(|&it| is_too_long(pool, it))
        }
        _ => false,
    }
}

fn retype_variable(header: &mut Header, id: GlobalId) -> Result<()> {
    let Some(mut variable) = header[id].variable().cloned() else { return Ok(()) };
    header[id].align = header.variable_align(&header[id]);
    let bytes = bytes_for(header, variable.ty);
    variable.initializer = match variable.initializer {
        None => None,
        Some(value) if value.is_undefined() => Some(Operand::Undef(bytes)),
        Some(value) if value.is_zero() => Some(Operand::zero(bytes)),
        Some(value) => {
            Some(Image::of(header, value).and_then(|image| image.into_constant(header)).ok_or_else(|| {
                Problem::error(
                    header[id].location,
                    format!("SPIR-V cannot hold the initialiser of `@{}`", header[id].name),
                )
            })?)
        }
    };
    variable.ty = variable.initializer.and_then(Operand::constant_type).unwrap_or(bytes);
    header[id].kind = GlobalKind::Variable(variable);
    Ok(())
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let (header, target) = (cx.header, cx.subtarget());
    let typed =
        |inst| matches!(edit.opcode(inst), op::ALLOCA | op::GEP | op::LOAD | op::STORE | op::PTRTOINT | op::INTTOPTR);
    for inst in Vec::from_iter(edit.all_insts().filter(|&inst| typed(inst))) {
        let attributes = edit.attributes(inst);
        edit.before(inst);
        let rule = match (edit.opcode(inst), fit(header, target, attributes.ty)) {
            (op::ALLOCA, _) if retype_alloca(edit, cx, inst).is_some() => BYTE_OBJECT,
            (op::GEP, fit) if fit != Fit::Plain || edit.result_type(inst).is_vector() => {
                offset_in_bytes(edit, header, inst);
                BYTE_OFFSET
            }
            (op::GEP | op::PTRTOINT | op::INTTOPTR, _) if resize_addresses(edit, cx, inst) => ADDRESS_WIDTH,
            (op::LOAD | op::STORE, Fit::ValueOnly) if attributes.ty.is_aggregate() => {
                split_access(edit, header, inst)?;
                SPLIT_ACCESS
            }
            _ => continue,
        };
        explain!(edit, rule.id, "{}", rule.explanation);
    }
    Ok(())
}

/// An `alloca` of several objects becomes one of an array.
fn retype_alloca(edit: &mut Editor, cx: &Context, alloca: Inst) -> Option<()> {
    let (attributes, count) = (edit.attributes(alloca), edit.source(alloca, 0).as_unsigned()?);
    let whole = cx.header.types.find(&Compound::Array { element: attributes.ty, length: count })?;
    let ty = *cx.plan::<ByteArrays>()?.get(&whole)?;
    edit.set_source(alloca, 0, Operand::int(Type::I32, 1));
    edit.set_attributes(alloca, Attributes { ty, ..attributes });
    Some(())
}

/// A vector of addresses is computed as integers, because it comes apart into lanes anyway.
fn offset_in_bytes(edit: &mut Editor, header: &Header, gep: Inst) {
    let (sources, attributes) = (Operands::from_slice(edit.sources(gep)), edit.attributes(gep));
    let (ty, mut walked) = (edit.result_type(gep), attributes.ty);
    let number = header.layout().pointer_as_int(ty);
    let mut offset = Operand::zero(number);
    let fold =
        |edit: &mut Editor, opcode, left: Operand, right: Operand| match edit.fold(opcode, number, &[left, right]) {
            Some(constant) => constant,
            None if opcode == op::ADD && left.is_zero() => right,
            None => edit.binary(opcode, left, right),
        };
    for (position, &index) in sources[1..].iter().enumerate() {
        let field = index.as_unsigned().filter(|_| position > 0 && walked.kind() == TypeKind::Struct);
        let member =
            if position == 0 { walked } else { header.types.member(walked, field.unwrap_or(0)).unwrap_or(Type::I8) };
        let term = if let Some(field) = field {
            Operand::int(number, header.member_offset(walked, field) as i64)
        } else {
            let index = crate::builtins::splat(edit, index, ty);
            let index = edit.resize(op::SEXT, index, number);
            fold(edit, op::MUL, index, Operand::int(number, header.size_of(member) as i64))
        };
        (offset, walked) = (fold(edit, op::ADD, offset, term), member);
    }
    if ty.is_vector() {
        let bases = crate::builtins::splat(edit, sources[0], ty);
        let bases = edit.build(op::PTRTOINT, number, &[bases]);
        let sums = edit.binary(op::ADD, bases, offset);
        edit.rewrite(gep, op::INTTOPTR, &[sums]);
        edit.set_attributes(gep, Attributes::default());
    } else {
        edit.rewrite(gep, op::GEP, &[sources[0], offset]);
        edit.set_attributes(gep, Attributes { ty: Type::I8, flags: attributes.flags & Flags::INBOUNDS, ..attributes });
    }
}

/// Says whether any of the integers had an odd width.
fn resize_addresses(edit: &mut Editor, cx: &Context, inst: Inst) -> bool {
    let (opcode, target): (_, &Spirv) = (edit.opcode(inst), cx.subtarget());
    let is_odd = |ty: Type| ty.kind() == TypeKind::Int && fit(cx.header, target, ty.element()) != Fit::Plain;
    let operands = Operands::from_slice(edit.operands(inst));
    let odd: Vec<usize> = (0..operands.len()).filter(|&index| is_odd(edit.ty(operands[index]))).collect();
    for &index in &odd {
        let ty = edit.ty(operands[index]);
        let address_type = ty.with_element(target.size_type());
        if opcode == op::PTRTOINT {
            let address = edit.build(opcode, address_type, &[operands[1]]);
            let resized = edit.resize(op::ZEXT, address, ty);
            edit.substitute(inst, resized);
        } else {
            let resized =
                edit.resize(if opcode == op::GEP { op::SEXT } else { op::ZEXT }, operands[index], address_type);
            edit.set_operand(inst, index, resized);
        }
    }
    !odd.is_empty()
}

fn split_access(edit: &mut Editor, header: &Header, inst: Inst) -> Result<()> {
    let (access, is_load) = (edit.attributes(inst), edit.opcode(inst) == op::LOAD);
    if header.leaf_count(access.ty) > MAX_FIELDS as u64 {
        let help = "copy it with `llvm.memcpy`";
        return Err(edit
            .error(inst, "this aggregate with truth values is too large to move as a value")
            .with_help(help));
    }
    let address = edit.source(inst, usize::from(!is_load));
    let mut whole = if is_load { Operand::Poison(access.ty) } else { edit.source(inst, 0) };
    for (leaf, path) in header.leaves(access.ty).into_iter().zip(header.leaf_paths(access.ty)) {
        let (address, piece) = (edit.offset_address(address, leaf.offset as i64), access.piece(leaf.ty, leaf.offset));
        if is_load {
            let member = edit.build_with(op::LOAD, leaf.ty, &[address], piece);
            whole = edit.build(op::INSERT_VALUE, access.ty, &[&[whole, member], &path[..]].concat());
        } else {
            let member = edit.build(op::EXTRACT_VALUE, leaf.ty, &[&[whole], &path[..]].concat());
            edit.emit_with(op::STORE, &[], &[member, address], piece);
        }
    }
    edit.substitute(inst, whole);
    Ok(())
}
