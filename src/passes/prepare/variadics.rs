//! `expand-variadics`: passes the extra arguments of a variadic call in a buffer.
//!
//! ```text
//!                                                store i32 %a, ptr %buffer
//! call void (ptr, ...) @log(ptr %f, i32 %a)  =>  call void @log(ptr %f, ptr %buffer)
//! %x = va_arg ptr %list, i32                     (load the list's pointer, load through it, step it on)
//! ```
//!
//! Each argument lies at the next multiple of its own alignment, and a `va_list` is a pointer into the buffer. That is
//! how CUDA's `vprintf` expects its arguments.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::emit::{add_bytes, cast_pointer, copy_bytes, load, new_stack_object, store};
use crate::diagnostic::Result;
use crate::ir::{
    Align, Editor, GlobalId, GlobalKind, Header, Inst, Memory, Operand, Operands, Parameter, ParameterFlags,
};
use crate::ir::{Flags, Signature, Type, explain, op};
use crate::pipeline::{Context, ModuleEditor, Pass, Plan, Rule, Target};

pub const EXPAND_VARIADICS: Pass = Pass {
    id: "expand-variadics",
    title: "Expand variadic calls",
    explanation: "A GPU has no argument stack to walk. The caller of a variadic function writes the extra arguments to a \
        buffer and passes its address, and va_arg steps a pointer through that buffer. It does nothing on a target with \
        a variadic calling convention of its own.",
    rules: &[&[VARIADIC_BUFFER]],
    module: Some(plan),
    function: Some(run),
    ..Pass::REQUIRED
};

const VARIADIC_BUFFER: Rule =
    Rule::essential("variadic-buffer", "Extra arguments travel in a buffer that the caller fills.");

/// The functions that got a parameter for the buffer.
struct Extended(FxHashSet<GlobalId>);

fn buffer_type(target: &dyn Target) -> Type {
    Type::pointer(target.address_spaces().number(Memory::Generic).unwrap_or(0))
}

fn with_buffer(signature: &Signature, fixed: usize, target: &dyn Target) -> Signature {
    let parameters = signature.parameters[..fixed].iter().copied().chain([buffer_type(target).into()]).collect();
    Signature { parameters, variadic_after: None, ..*signature }
}

fn plan(module: &mut ModuleEditor) -> Result<Plan> {
    if module.target.has_variadic_calls() {
        return Ok(None);
    }
    let is_variadic = |header: &Header, id: GlobalId| {
        header[id].prototype().is_some_and(|prototype| prototype.signature.variadic_after.is_some())
            && !module.target.keeps_variadic(&header[id])
    };
    let variadic: Vec<GlobalId> =
        module.header().order.iter().copied().filter(|&id| is_variadic(module.header(), id)).collect();
    let target = module.target;
    for &id in &variadic {
        if let GlobalKind::Function(prototype) = &mut module.header_mut()[id].kind {
            prototype.signature = with_buffer(&prototype.signature, prototype.signature.parameters.len(), target);
        }
        let name = module.header()[id].name.clone();
        module.remark(&VARIADIC_BUFFER, true, Some(id), format_args!("@{name} takes a pointer to its extra arguments"));
    }
    Ok(Some(Arc::new(Extended(variadic.into_iter().collect()))))
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let Some(Extended(extended)) = cx.plan() else { return Ok(()) };
    let cursor_type = buffer_type(cx.target);
    let mut buffer = Operand::Poison(cursor_type);
    if let Some(arguments) = edit.first(edit.entry()).filter(|_| extended.contains(&edit.global)) {
        buffer = edit.new_value(cursor_type).into();
        let defs: Operands = edit.defs(arguments).iter().copied().chain([buffer]).collect();
        edit.derive_from(arguments).rewrite_whole(arguments, op::ARGUMENTS, &defs, &[]);
        explain!(edit, VARIADIC_BUFFER.id, "{} points to the extra arguments", edit.show(buffer));
    }
    let is_variadic = |inst: &Inst| match edit.opcode(*inst) {
        op::CALL => edit.call_signature(*inst).is_some_and(|signature| signature.variadic_after.is_some()),
        opcode => matches!(opcode, op::VASTART | op::VACOPY | op::VAEND | op::VAARG),
    };
    let align = cx.header.align_of(cursor_type);
    for inst in edit.all_insts().filter(is_variadic).collect::<Vec<_>>() {
        let list = edit.source(inst, 0);
        edit.before(inst);
        let mut result = Operand::Poison(Type::VOID);
        match edit.opcode(inst) {
            op::CALL => {
                pass_in_buffer(edit, cx, inst);
                continue;
            }
            op::VASTART => _ = store(edit, buffer, list, align),
            op::VACOPY => {
                let cursor = load(edit, cursor_type, edit.source(inst, 1), align);
                store(edit, cursor, list, align);
            }
            op::VAARG => result = next_argument(edit, cx.header, list, cursor_type, edit.result_type(inst)),
            _ => {}
        }
        edit.replace(inst, result);
        explain!(edit, VARIADIC_BUFFER.id, "the list is a pointer into the caller's buffer");
    }
    Ok(())
}

fn next_argument(edit: &mut Editor, header: &Header, list: Operand, cursor_type: Type, ty: Type) -> Operand {
    let (list_align, align) = (header.align_of(cursor_type), header.align_of(ty));
    let cursor = load(edit, cursor_type, list, list_align);
    let address = edit.build(op::PTRTOINT, Type::I32, &[cursor]);
    let negated = edit.binary(op::SUB, Operand::zero(Type::I32), address);
    let padding = edit.binary_int(op::AND, negated, align.bytes() as i64 - 1);
    let place = add_bytes(edit, cursor, padding);
    let next = edit.offset_address(place, header.size_of(ty) as i64);
    store(edit, next, list, list_align);
    load(edit, ty, place, align)
}

fn pass_in_buffer(edit: &mut Editor, cx: &Context, call: Inst) {
    let Some(signature) = edit.call_signature(call).cloned() else { return };
    if crate::builtins::callee(edit, call).is_some_and(|callee| cx.target.keeps_variadic(&cx.header[callee])) {
        return;
    }
    let fixed = signature.variadic_after.unwrap_or(0) as usize;
    let is_copied = |parameter: &Parameter| parameter.flags.contains(ParameterFlags::BYVAL);
    let (mut size, mut strictest, mut offsets) = (0u64, Align::natural(8), Vec::new());
    for parameter in &signature.parameters[fixed..] {
        let ty = if is_copied(parameter) { parameter.pointee } else { parameter.ty };
        let offset = cx.header.align_of(ty).round_up(size);
        offsets.push(offset);
        (size, strictest) = (offset.saturating_add(cx.header.size_of(ty)), strictest.max(cx.header.align_of(ty)));
    }
    let buffer = new_stack_object(edit, call, Type::I8, size.clamp(1, u32::MAX.into()), strictest);
    for (index, (parameter, offset)) in signature.parameters[fixed..].iter().zip(offsets).enumerate() {
        let (argument, place) = (edit.source(call, 2 + fixed + index), edit.offset_address(buffer, offset as i64));
        let align = strictest.at_offset(offset);
        match is_copied(parameter) {
            true => copy_bytes(
                edit,
                op::MEMCPY,
                place,
                argument,
                cx.header.size_of(parameter.pointee),
                align.min(parameter.align.or(Align::BYTE)),
            ),
            false => store(edit, argument, place, align),
        };
    }
    let mut sources = Operands::from_slice(&edit.sources(call)[..2 + fixed]);
    sources[1] = edit.intern_signature(with_buffer(&signature, fixed, cx.target));
    sources.push(cast_pointer(edit, buffer, buffer_type(cx.target)));
    edit.rewrite(call, op::CALL, &sources);
    edit.set_flags(call, edit.flags(call) - Flags::TAIL - Flags::MUST_TAIL - Flags::READ_NONE);
    explain!(edit, VARIADIC_BUFFER.id, "the extra arguments take {size} bytes of a buffer on the stack");
}
