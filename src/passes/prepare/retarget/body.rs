//! Renumbers the address spaces of one function.

use super::super::constants::Rebuild;
use super::super::emit::copy_by_value;
use super::numbering::Renumbering;
use super::{CAST_TO_GENERIC, RENUMBER};
use crate::analysis::alias::{address_of, origin};
use crate::builtins::callee;
use crate::ir::{Attributes, Editor, GlobalKind, Inst, Operand, Parameter, ParameterFlags, Type, Value, explain, op};
use crate::pipeline::Context;

pub fn renumber(edit: &mut Editor, cx: &Context, renumbering: &Renumbering, insts: &[Inst]) {
    for &inst in insts {
        for index in 0..edit.defs(inst).len() {
            if let Some(value) = edit.defs(inst)[index].value() {
                edit.set_type(value, renumbering.ty(edit.ty(value)));
            }
        }
    }
    for &inst in insts {
        renumber_sources(edit, cx, renumbering, inst);
    }
    for &inst in insts {
        if edit.opcode(inst) == op::ADDRSPACE_CAST && edit.ty(edit.source(inst, 0)) == edit.result_type(inst) {
            edit.replace(inst, edit.source(inst, 0));
        }
    }
    if edit.has_unexplained_edits() {
        explain!(
            edit,
            RENUMBER.id,
            "pointers get the target's address-space numbers, and a cast that changes none goes"
        );
    }
    for &inst in insts {
        if !edit.is_removed(inst) {
            cast_where_needed(edit, cx, renumbering, inst);
        }
    }
}

fn renumber_sources(edit: &mut Editor, cx: &Context, renumbering: &Renumbering, inst: Inst) {
    let called = callee(edit, inst).and_then(|global| match cx.header[global].kind {
        GlobalKind::Alias { aliasee: Operand::Global(_, function, 0), .. } => cx.header[function].prototype(),
        _ => cx.header[global].prototype(),
    });
    for index in usize::from(called.is_some())..edit.sources(inst).len() {
        let source = match edit.source(inst, index) {
            Operand::Value(_) => continue,
            Operand::Signature(id) => {
                let is_kernel = called.is_some_and(|prototype| prototype.signature.convention.is_kernel());
                let signature = renumbering.signature(edit.signature(id), is_kernel);
                edit.intern_signature(signature)
            }
            constant => renumbering.operand(edit.constants_mut(), constant),
        };
        edit.set_source(inst, index, source);
    }
    if let (Some(_), Some(global)) = (called, callee(edit, inst)) {
        edit.set_source(inst, 0, Operand::Global(Type::pointer(cx.header[global].space), global, 0));
    }
    let old = edit.attributes(inst);
    let pointer = match edit.opcode(inst) {
        op::MEMCPY | op::MEMMOVE | op::MEMSET => Some(edit.source(inst, 0)),
        _ => address_of(edit, inst),
    };
    let space = pointer.and_then(|pointer| edit.ty(pointer).space()).unwrap_or(0);
    edit.set_attributes(inst, Attributes { ty: renumbering.ty(old.ty), space, ..old });
}

/// Parameters and stack objects may now lie in a particular memory, while their users still expect generic pointers.
fn cast_where_needed(edit: &mut Editor, cx: &Context, renumbering: &Renumbering, inst: Inst) {
    match edit.opcode(inst) {
        op::ARGUMENTS => {
            let parameters = &cx.header.prototype(edit).signature.parameters[..edit.defs(inst).len()];
            for (index, parameter) in parameters.iter().enumerate().rev() {
                if let Some(value) = edit.defs(inst)[index].value() {
                    rehome(edit, inst, value, parameter.ty);
                }
            }
        }
        op::ALLOCA => {
            if let Some(value) = edit.result(inst) {
                rehome(edit, inst, value, renumbering.on_stack(edit.ty(value)));
            }
        }
        op::LIFETIME_START | op::LIFETIME_END => {
            let marked = edit.source(inst, 0);
            let object = edit.defined_by(marked, op::ADDRSPACE_CAST).and_then(|[object]| origin(edit, object));
            edit.set_source(inst, 0, object.unwrap_or(marked));
            edit.extend_explanation();
        }
        op::CALL => adapt_arguments(edit, cx, inst),
        _ => {}
    }
}

fn rehome(edit: &mut Editor, definition: Inst, value: Value, home: Type) {
    let expected = edit.ty(value);
    if expected == home {
        return;
    }
    let generic = edit.new_value(expected);
    edit.replace_uses(value, generic.into());
    edit.set_type(value, home);
    if edit.use_count(generic) > 0 {
        edit.after(definition).emit(op::ADDRSPACE_CAST, &[generic.into()], &[value.into()]);
    }
    explain!(
        edit,
        CAST_TO_GENERIC.id,
        "{} is a {home} on this target, and its users expect a generic pointer",
        edit.show(value)
    );
}

fn adapt_arguments(edit: &mut Editor, cx: &Context, call: Inst) {
    for index in 2..edit.sources(call).len() {
        let argument = edit.source(call, index);
        let Some(&parameter) = edit.call_signature(call).and_then(|signature| signature.parameters.get(index - 2))
        else {
            return;
        };
        if parameter.ty.is_pointer() && parameter.ty != edit.ty(argument) {
            let adapted = match parameter.flags.contains(ParameterFlags::BYVAL) {
                true => copy_to_stack(edit, cx, call, argument, parameter),
                false => edit.before(call).build(op::ADDRSPACE_CAST, parameter.ty, &[argument]),
            };
            edit.set_source(call, index, adapted);
            explain!(edit, CAST_TO_GENERIC.id, "the callee now takes a {}", parameter.ty);
        }
    }
}

/// A `byval` argument must now point to the stack, wherever the original lies.
fn copy_to_stack(edit: &mut Editor, cx: &Context, call: Inst, original: Operand, parameter: Parameter) -> Operand {
    if let Some([object]) =
        edit.defined_by(original, op::ADDRSPACE_CAST).filter(|&[object]| edit.ty(object) == parameter.ty)
    {
        return object;
    }
    copy_by_value(edit, cx.header, call, original, parameter)
}
