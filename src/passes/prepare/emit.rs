//! Shorthands for emitting LLVM IR on lanes, pointers and memory.

use crate::ir::{Align, Attributes, Editor, Function, Header, Inst, Opcode, Operand, Operands, Parameter, Type, op};

pub fn with_lane(edit: &mut Editor, vector: Operand, index: u32, value: Operand) -> Operand {
    edit.build(op::INSERT_ELEMENT, edit.ty(vector), &[vector, value, Operand::int(Type::I32, index.into())])
}

/// Replaces an operation on vectors by one for each lane, and gives those.
pub fn scalarize(edit: &mut Editor, inst: Inst) -> Vec<Inst> {
    let (ty, sources) = (edit.result_type(inst), Operands::from_slice(edit.sources(inst)));
    let (mut whole, mut scalars) = (Operand::Poison(ty), Vec::new());
    edit.before(inst);
    for index in 0..ty.lanes() {
        let lanes: Operands = sources.iter().map(|&source| edit.extract_lane(source, index)).collect();
        let scalar = edit.build_with(edit.opcode(inst), ty.element(), &lanes, edit.attributes(inst));
        scalars.extend(edit.definition(scalar));
        whole = with_lane(edit, whole, index, scalar);
    }
    edit.substitute(inst, whole);
    scalars
}

/// A pointer moved by a number of bytes that need not be constant.
pub fn add_bytes(edit: &mut Editor, pointer: Operand, bytes: Operand) -> Operand {
    if bytes.is_zero() {
        return pointer;
    }
    edit.build_with(op::GEP, edit.ty(pointer), &[pointer, bytes], Attributes { ty: Type::I8, ..Default::default() })
}

/// The description of a plain access through this pointer.
pub fn access(function: &Function, pointer: Operand, ty: Type, align: Align) -> Attributes {
    Attributes::access(ty, function.ty(pointer).space().unwrap_or(0), align)
}

pub fn load(edit: &mut Editor, ty: Type, pointer: Operand, align: Align) -> Operand {
    edit.build_with(op::LOAD, ty, &[pointer], access(edit, pointer, ty, align))
}

pub fn store(edit: &mut Editor, value: Operand, pointer: Operand, align: Align) -> Inst {
    edit.emit_with(op::STORE, &[], &[value, pointer], access(edit, pointer, edit.ty(value), align))
}

/// A `memcpy` or `memmove` of a constant number of bytes.
pub fn copy_bytes(edit: &mut Editor, opcode: Opcode, to: Operand, from: Operand, size: u64, align: Align) -> Inst {
    let length = Operand::Const(if size >> 31 == 0 { Type::I32 } else { Type::I64 }, size);
    edit.emit_with(opcode, &[], &[to, from, length], access(edit, to, Type::I8, align))
}

/// A new stack object in the entry block. The cursor ends before `user`.
pub fn new_stack_object(edit: &mut Editor, user: Inst, ty: Type, count: u64, align: Align) -> Operand {
    let (entry, object) = (edit.entry(), Attributes { ty, align, ..Default::default() });
    let pointer = edit.at_start(entry).derive_from(user).build_with(
        op::ALLOCA,
        Type::PTR,
        &[Operand::Const(Type::I32, count)],
        object,
    );
    edit.before(user);
    pointer
}

/// The same pointer as another pointer type.
pub fn cast_pointer(edit: &mut Editor, pointer: Operand, ty: Type) -> Operand {
    if edit.ty(pointer) == ty { pointer } else { edit.build(op::ADDRSPACE_CAST, ty, &[pointer]) }
}

/// The copy that a `byval` parameter stands for, made just before the call.
pub fn copy_by_value(
    edit: &mut Editor,
    header: &Header,
    call: Inst,
    original: Operand,
    parameter: Parameter,
) -> Operand {
    let align = parameter.align.or(header.align_of(parameter.pointee));
    let copy = new_stack_object(edit, call, parameter.pointee, 1, align);
    copy_bytes(edit, op::MEMCPY, copy, original, header.size_of(parameter.pointee), align);
    cast_pointer(edit, copy, parameter.ty)
}
