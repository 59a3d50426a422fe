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
use crate::builtins::{VaList, callee};
use crate::diagnostic::Result;
use crate::ir::{
    Align, Editor, Flags, Global, GlobalId, GlobalKind, Header, Inst, Memory, Operand, Operands, Parameter,
};
use crate::ir::{ParameterFlags, Signature, Type, explain, op};
use crate::pipeline::{Context, ModuleEditor, Pass, Plan, Rule, Target};

pub const EXPAND_VARIADICS: Pass = Pass {
    id: "expand-variadics",
    title: "Expand variadic calls",
    explanation: "A GPU has no argument stack to walk. The caller of a variadic function writes the extra arguments \
        to a buffer and passes its address, and va_arg steps a pointer through that buffer. It does nothing on a \
        target with a variadic calling convention of its own.",
    rules: &[&[VARIADIC_BUFFER]],
    module: Some(plan),
    function: Some(run),
    ..Pass::REQUIRED
};

const VARIADIC_BUFFER: Rule =
    Rule::essential("variadic-buffer", "Extra arguments travel in a buffer that the caller fills.");

/// Which variadic functions get their extra arguments in a buffer, and how they read it.
pub struct BufferPassing {
    rule: &'static Rule,
    list: &'static VaList,
    /// The functions that got a parameter for the buffer. Calls through pointers pass one too.
    extended: FxHashSet<GlobalId>,
    applies_to: fn(&dyn Target, &Global) -> bool,
}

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
    let applies_to = |target: &dyn Target, global: &Global| !target.keeps_variadic(global);
    Ok(Some(Arc::new(BufferPassing::plan(module, &VARIADIC_BUFFER, &VaList::PACKED, applies_to))))
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if let Some(passing) = cx.plan::<BufferPassing>() {
        passing.apply(edit, cx);
    }
    Ok(())
}

impl BufferPassing {
    pub fn plan(
        module: &mut ModuleEditor,
        rule: &'static Rule,
        list: &'static VaList,
        applies_to: fn(&dyn Target, &Global) -> bool,
    ) -> BufferPassing {
        let target = module.target;
        let is_variadic =
            |global: &Global| global.prototype().is_some_and(|prototype| prototype.signature.variadic_after.is_some());
        let variadic =
            module.header().globals().filter(|(_, global)| is_variadic(global) && applies_to(target, global));
        let variadic: Vec<GlobalId> = variadic.map(|(id, _)| id).collect();
        for &id in &variadic {
            if let GlobalKind::Function(prototype) = &mut module.header_mut()[id].kind {
                prototype.signature = with_buffer(&prototype.signature, prototype.signature.parameters.len(), target);
            }
            let name = module.header()[id].name.clone();
            module.remark(rule, true, Some(id), format_args!("@{name} takes a pointer to its extra arguments"));
        }
        BufferPassing { rule, list, extended: variadic.into_iter().collect(), applies_to }
    }

    pub fn apply(&self, edit: &mut Editor, cx: &Context) {
        let mut buffer = Operand::Poison(buffer_type(cx.target));
        if let Some(arguments) = edit.first(edit.entry()).filter(|_| self.extended.contains(&edit.global)) {
            buffer = edit.new_value(buffer_type(cx.target)).into();
            let defs: Operands = edit.defs(arguments).iter().copied().chain([buffer]).collect();
            edit.derive_from(arguments).rewrite_whole(arguments, op::ARGUMENTS, &defs, &[]);
            explain!(edit, self.rule.id, "{} points to the extra arguments", edit.show(buffer));
        }
        let is_variadic = |inst: &Inst| match edit.opcode(*inst) {
            op::CALL => edit.call_signature(*inst).is_some_and(|signature| signature.variadic_after.is_some()),
            opcode => matches!(opcode, op::VASTART | op::VACOPY | op::VAEND | op::VAARG),
        };
        for inst in edit.all_insts().filter(is_variadic).collect::<Vec<_>>() {
            if edit.opcode(inst) == op::CALL {
                self.pass_in_buffer(edit, cx, inst);
            } else {
                let result = self.work_on_list(edit.before(inst), cx.header, inst, buffer);
                edit.replace(inst, result);
                explain!(edit, self.rule.id, "the list leads into the caller's buffer");
            }
        }
    }

    /// Gives the result, if there is one.
    fn work_on_list(&self, edit: &mut Editor, header: &Header, inst: Inst, buffer: Operand) -> Operand {
        let (list, cursor_type) = (edit.source(inst, 0), edit.ty(buffer));
        let (size, align) = (self.list.size(header), header.align_of(cursor_type));
        let is_pointer = size == header.size_of(cursor_type);
        match edit.opcode(inst) {
            op::VASTART => {
                for offset in (0..size).step_by(4).filter(|_| !is_pointer) {
                    let word = self.list.first_word.checked_shr(offset as u32 * 8).unwrap_or(0);
                    let place = edit.offset_address(list, offset as i64);
                    store(edit, Operand::int(Type::I32, word as i64), place, Align::natural(4));
                }
                let place = edit.offset_address(list, self.list.pointer_at as i64);
                store(edit, buffer, place, align);
            }
            op::VACOPY if is_pointer => {
                let cursor = load(edit, cursor_type, edit.source(inst, 1), align);
                store(edit, cursor, list, align);
            }
            op::VACOPY => _ = copy_bytes(edit, op::MEMCPY, list, edit.source(inst, 1), size, align),
            op::VAARG => return next_argument(edit, header, list, cursor_type, edit.result_type(inst)),
            _ => {}
        }
        Operand::Poison(Type::VOID)
    }

    fn pass_in_buffer(&self, edit: &mut Editor, cx: &Context, call: Inst) {
        let is_kept = callee(edit, call).is_some_and(|callee| !(self.applies_to)(cx.target, &cx.header[callee]));
        let Some(signature) = edit.call_signature(call).filter(|_| !is_kept).cloned() else { return };
        let fixed = signature.variadic_after.unwrap_or(0) as usize;
        let is_copied = |parameter: &Parameter| parameter.flags.contains(ParameterFlags::BYVAL);
        let (mut size, mut strictest, mut offsets) = (0, Align::natural(8), Vec::new());
        for parameter in &signature.parameters[fixed..] {
            let ty = if is_copied(parameter) { parameter.pointee } else { parameter.ty };
            let (offset, end) = self.list.place(cx.header, ty, size);
            offsets.push(offset);
            (size, strictest) = (end, strictest.max(cx.header.align_of(ty)));
        }
        let buffer = new_stack_object(edit, call, Type::I8, size.clamp(1, u32::MAX.into()), strictest);
        for (index, (parameter, offset)) in signature.parameters[fixed..].iter().zip(offsets).enumerate() {
            let (argument, place) = (edit.source(call, 2 + fixed + index), edit.offset_address(buffer, offset as i64));
            let align = strictest.at_offset(offset);
            if is_copied(parameter) {
                let align = align.min(parameter.align.or(Align::BYTE));
                copy_bytes(edit, op::MEMCPY, place, argument, cx.header.size_of(parameter.pointee), align);
            } else {
                store(edit, argument, place, align);
            }
        }
        let mut sources = Operands::from_slice(&edit.sources(call)[..2 + fixed]);
        sources[1] = edit.intern_signature(with_buffer(&signature, fixed, cx.target));
        sources.push(cast_pointer(edit, buffer, buffer_type(cx.target)));
        edit.rewrite(call, op::CALL, &sources);
        edit.set_flags(call, edit.flags(call) - Flags::TAIL - Flags::MUST_TAIL - Flags::READ_NONE);
        explain!(edit, self.rule.id, "the extra arguments take {size} bytes of a buffer on the stack");
    }
}

/// `va_arg` on a packed list.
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
