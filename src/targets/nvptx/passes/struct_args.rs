//! `nvptx-lower-struct-args`: a kernel's `byval` argument lives in `.param` space, which is read-only.
//!
//! ```text
//!                                    %p = addrspacecast ptr %s to ptr addrspace(101)
//! %x = load i32, ptr %s      =>      %x = load i32, ptr addrspace(101) %p
//! ```
//!
//! An argument that is only read is read in place. Any other is first copied to a local.

use crate::diagnostic::Result;
use crate::ir::{
    Attributes, Editor, Function, Inst, Operand, Parameter, ParameterFlags, Type, Value, decline, explain, op,
};
use crate::pipeline::{Context, Pass, Rule};
use crate::targets::nvptx::spaces;

pub const PASS: Pass = Pass {
    id: "nvptx-lower-struct-args",
    title: "Lower struct arguments",
    explanation: "A struct that a kernel takes by value lies in the read-only .param space, though the IR treats it as \
        ordinary memory. If the kernel only loads from it, the loads are pointed at .param space. If the kernel writes \
        to it or lets its address escape, it is copied to a local variable first.",
    rules: &[&[READ_IN_PLACE, COPY_TO_LOCAL]],
    function: Some(run),
    ..Pass::REQUIRED
};

const READ_IN_PLACE: Rule =
    Rule::essential("read-in-place", "The argument is only loaded from, so it is read where it lies.");
const COPY_TO_LOCAL: Rule =
    Rule::essential("copy-to-local", "The argument may be written, so the kernel works on a copy.");

const PARAM_POINTER: Type = Type::pointer(spaces::PARAM);

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let signature = &cx.header.prototype(edit).signature;
    if !signature.convention.is_kernel() {
        return Ok(());
    }
    for (index, parameter) in signature.parameters.iter().enumerate() {
        let is_struct = parameter.flags.contains(ParameterFlags::BYVAL) && parameter.ty == Type::PTR;
        let Some(argument) =
            edit.parameters()[index].value().filter(|&argument| is_struct && edit.use_count(argument) > 0)
        else {
            continue;
        };
        match readers(edit, argument) {
            Ok(readers) => read_in_place(edit, argument, &readers),
            Err(other) => {
                decline!(edit, READ_IN_PLACE.id, other, "This does more than load from {}.", edit.show(argument));
                copy_to_local(edit, cx, argument, parameter);
            }
        }
    }
    Ok(())
}

/// All that uses the argument or an address inside it, or else the first user that does more than read.
fn readers(function: &Function, argument: Value) -> std::result::Result<Vec<Inst>, Inst> {
    let (mut readers, mut pointers) = (Vec::new(), vec![argument]);
    while let Some(pointer) = pointers.pop() {
        for (user, index) in function.uses(pointer) {
            match (function.opcode(user), index) {
                (op::LOAD, 0) | (op::MEMCPY | op::MEMMOVE, 1) if function.attributes(user).is_simple() => {}
                (op::GEP, 0) if function.result_type(user).is_pointer() => pointers.extend(function.result(user)),
                _ => return Err(user),
            }
            readers.push(user);
        }
    }
    Ok(readers)
}

fn read_in_place(edit: &mut Editor, argument: Value, readers: &[Inst]) {
    let in_place = edit.new_value(PARAM_POINTER);
    edit.replace_uses(argument, in_place.into());
    after_arguments(edit).emit(op::ADDRSPACE_CAST, &[in_place.into()], &[argument.into()]);
    for &reader in readers {
        match (edit.opcode(reader), edit.result(reader)) {
            (op::GEP, Some(pointer)) => edit.set_type(pointer, PARAM_POINTER),
            (op::LOAD, _) => {
                edit.set_attributes(reader, Attributes { space: spaces::PARAM, ..edit.attributes(reader) })
            }
            _ => {}
        }
    }
    explain!(
        edit,
        READ_IN_PLACE.id,
        "{} is only loaded from, so it is read where it lies, in .param space.",
        edit.show(argument)
    );
}

fn copy_to_local(edit: &mut Editor, cx: &Context, argument: Value, parameter: &Parameter) {
    let align = parameter.align.or(cx.header.align_of(parameter.pointee));
    let object = Attributes { ty: parameter.pointee, align, ..Attributes::default() };
    let local = after_arguments(edit).build_with(op::ALLOCA, Type::PTR, &[Operand::int(Type::I32, 1)], object);
    edit.replace_uses(argument, local);
    let source = edit.build(op::ADDRSPACE_CAST, PARAM_POINTER, &[argument.into()]);
    let size = Operand::Const(Type::I64, cx.header.size_of(parameter.pointee));
    edit.emit_with(op::MEMCPY, &[], &[local, source, size], Attributes { align, ..Attributes::default() });
    explain!(
        edit,
        COPY_TO_LOCAL.id,
        ".param space is read-only, so the kernel works on a copy of {}.",
        edit.show(argument)
    );
}

fn after_arguments<'a, 'f>(edit: &'a mut Editor<'f>) -> &'a mut Editor<'f> {
    let arguments = edit.first(edit.entry()).expect("the entry block defines the parameters");
    edit.after(arguments)
}
