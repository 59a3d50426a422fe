//! Parameters, calls and returns. A selected call or return has one operand for each field of its `.param` variables.

use super::{bit_type, bits_input, build, number_type, register};
use crate::diagnostic::Problem;
use crate::ir::{
    AddressSpace, Attributes, Editor, Inst, Operand, Operands, Parameter, ParameterFlags, Predicate, Type, op,
};
use crate::pipeline::{Context, Rule};
use crate::targets::nvptx::abi::{self, Field, Layout, Share};
use crate::targets::nvptx::instructions::{self as ptx, word};
use crate::targets::nvptx::{intrinsics, spaces};

pub(super) const RULES: &[Rule] = &[
    Rule::lowering(
        "load-parameters",
        &[op::ARGUMENTS],
        arguments,
        "Parameters arrive in `.param` space, and each one that is used is loaded from there.",
    ),
    Rule::lowering(
        "call",
        &[op::CALL],
        call,
        "Arguments and results pass through `.param` space; small integers are extended to 32 bits.",
    ),
    Rule::lowering("return", &[op::RET], ret, "The result leaves through `.param` space."),
];

fn own_layouts<'a>(edit: &Editor, cx: &'a Context) -> impl Iterator<Item = Layout> + use<'a> {
    let signature = &cx.header.prototype(edit).signature;
    signature
        .parameters
        .iter()
        .map(|parameter| Layout::of(cx.header, cx.target, parameter, signature.convention.is_kernel()))
}

/// Taking the address of a device function's parameter makes ptxas move it to local memory.
fn parameter_space(edit: &Editor, cx: &Context) -> AddressSpace {
    if cx.header.prototype(edit).signature.convention.is_kernel() { spaces::PARAM } else { spaces::LOCAL }
}

/// The symbol of the `byval` parameter that a pointer stands for, if its address is one in `space`.
pub(super) fn parameter_behind(
    edit: &mut Editor,
    cx: &Context,
    pointer: Operand,
    space: AddressSpace,
) -> Option<Operand> {
    let mut position = edit.parameters().iter().position(|&parameter| parameter == pointer)?;
    (space == parameter_space(edit, cx)).then_some(())?;
    for (index, layout) in own_layouts(edit, cx).enumerate() {
        if position == 0 && layout.by_value {
            return Some(edit.symbol(&abi::parameter_symbol(index)));
        }
        position = position.checked_sub(layout.generic_operands())?;
    }
    None
}

/// The register that a field is loaded into.
fn field_register(share: &Share) -> Type {
    if share.piece.ty == Type::I1 {
        Type::I16
    } else if share.fields.len() > 1 {
        share.piece.ty.as_int()
    } else {
        share.piece.ty
    }
}

/// Emits what turns the loaded fields of a share into `result`.
fn assemble(edit: &mut Editor, share: &Share, fields: &[Operand], result: Operand) {
    let Some((&first, rest)) = fields.split_first() else {
        edit.emit(op::IMPLICIT_DEF, &[result], &[]);
        return;
    };
    let whole = rest.iter().zip(&share.fields[1..]).fold(first, |whole, (&next, field)| {
        let placed = edit.binary_int(op::SHL, next, (field.offset - share.fields[0].offset) as i64 * 8);
        edit.binary(op::OR, whole, placed)
    });
    if share.piece.ty == Type::I1 {
        let lowest = edit.binary_int(op::AND, whole, 1);
        edit.emit(op::ICMP, &[result], &[Predicate::NE.into(), lowest, Operand::zero(Type::I16)]);
    } else {
        edit.emit(op::BITCAST, &[result], &[whole]);
    }
}

/// The values that the fields of a share are loaded into: `result` itself where that is all there is to it.
fn field_values(edit: &mut Editor, share: &Share, result: Operand) -> Operands {
    let is_direct = share.fields.len() == 1 && share.piece.ty != Type::I1;
    share.fields.iter().map(|_| if is_direct { result } else { edit.new_value(field_register(share)).into() }).collect()
}

/// The type that loads a field into a register, which may be narrower.
pub fn field_type(field: Field, register: Type) -> crate::ir::Keyword {
    match register {
        Type::F32 | Type::F64 => number_type(register, false),
        Type::F16 | Type::BF16 => word::B16,
        _ => number_type(Type::int(register.bits().min(field.bytes * 8)), false),
    }
}

fn arguments(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let mut results = Operands::from_slice(edit.defs(inst)).into_iter();
    let is_used = |edit: &Editor, result: Operand| result.value().is_some_and(|value| edit.use_count(value) > 0);
    edit.remove(inst);
    for (index, layout) in own_layouts(edit, cx).enumerate() {
        let results: Operands = results.by_ref().take(layout.generic_operands()).collect();
        if !results.iter().any(|&result| is_used(edit, result)) {
            continue;
        }
        let symbol = edit.symbol(&abi::parameter_symbol(index));
        if layout.by_value {
            let ty = edit.ty(results[0]);
            let space = cx.header.prototype(edit).signature.parameters[index].ty.space();
            let address = build(edit, ptx::MOV_ADDRESS, ty, &[symbol, Operand::Imm(0)], &[bit_type(ty)]);
            let spaces = [parameter_space(edit, cx), space?].map(|space| Operand::Imm(space.into()));
            match spaces {
                [from, to] if from == to => edit.emit(op::COPY, &results, &[address]),
                [from, to] => edit.emit(op::ADDRSPACE_CAST, &results, &[address, from, to]),
            };
            continue;
        }
        for (share, &result) in layout.shares.iter().zip(&results) {
            if !is_used(edit, result) {
                continue;
            }
            let values = field_values(edit, share, result);
            for (&field, &value) in share.fields.iter().zip(&values) {
                let ty = field_type(field, edit.ty(value));
                edit.emit(
                    ptx::LD_PARAM,
                    &[value],
                    &[symbol, Operand::Imm(field.offset as i64), word::PARAM.into(), ty.into()],
                );
            }
            if values[..] != [result] {
                assemble(edit, share, &values, result);
            }
        }
    }
    Some(())
}

/// Appends the values of the fields of one argument or result, which takes its generic operands from `sources`.
fn push_fields(
    edit: &mut Editor,
    cx: &Context,
    parameter: &Parameter,
    sources: &mut dyn Iterator<Item = Operand>,
    fields: &mut Operands,
) -> Option<()> {
    let layout = Layout::of(cx.header, cx.target, parameter, false);
    if layout.by_value {
        if layout.size > abi::LARGEST_ARGUMENT {
            let message = format!("a `byval` argument of more than {} bytes cannot be passed", abi::LARGEST_ARGUMENT);
            return edit.refuse(Problem::error(edit.current_location(), message).with_help("pass a pointer to it"));
        }
        let (pointer, space) = (sources.next()?, parameter.ty.space()?);
        for Share { piece, fields: place } in &layout.shares {
            let address = edit.offset_address(pointer, place[0].offset as i64);
            let access = Attributes::access(Type::int(piece.bits), space, layout.align.at_offset(place[0].offset));
            fields.push(edit.build_with(op::LOAD, piece.ty, &[address], access));
        }
        return Some(());
    }
    let is_signed = parameter.flags.contains(ParameterFlags::SIGNEXT);
    for share in &layout.shares {
        let mut value = sources.next()?;
        let ty = if layout.is_scalar && share.piece.ty.bits() < 32 { Type::I32 } else { field_register(share) };
        if share.piece.ty == Type::I1 {
            value = edit.select(value, Operand::int(ty, if is_signed { -1 } else { 1 }), Operand::zero(ty));
        } else if layout.is_scalar && share.piece.bits < ty.bits() {
            value = extend(edit, value, share.piece.bits, ty, parameter.flags);
        } else if share.fields.len() > 1 {
            value = edit.bitcast(value, ty);
        }
        for field in &share.fields {
            let start = (field.offset - share.fields[0].offset) as i64 * 8;
            fields.push(if start == 0 { bits_input(edit, value) } else { edit.binary_int(op::LSHR, value, start) });
        }
    }
    Some(())
}

/// Fills a scalar parameter above its `bits` as its attributes ask.
fn extend(edit: &mut Editor, value: Operand, bits: u32, ty: Type, flags: ParameterFlags) -> Operand {
    let (from, is_signed) = (edit.ty(value), flags.contains(ParameterFlags::SIGNEXT));
    let is_whole = bits == from.bits() || !is_signed && !flags.contains(ParameterFlags::ZEROEXT);
    match is_signed {
        _ if is_whole => edit.resize(if is_signed { op::SEXT } else { op::ZEXT }, value, ty),
        true => {
            let wide = edit.resize(op::ANYEXT, value, ty);
            edit.build(op::SEXT_INREG, ty, &[wide, Operand::Imm(bits.into())])
        }
        false => {
            let masked = edit.binary(op::AND, value, Operand::Const(from, crate::ir::bit_mask(bits)));
            edit.resize(op::ZEXT, masked, ty)
        }
    }
}

fn ret(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let signature = &cx.header.prototype(edit).signature;
    let mut fields = Operands::new();
    // Nothing receives a kernel's result.
    if !signature.convention.is_kernel() {
        push_fields(
            edit,
            cx,
            &signature.result,
            &mut Operands::from_slice(edit.sources(inst)).into_iter(),
            &mut fields,
        )?;
    }
    edit.rewrite(inst, ptx::RET, &fields);
    Some(())
}

fn call(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let (mut callee, signature) = (edit.source(inst, 0), edit.call_signature(inst)?.clone());
    // With its extra arguments in a buffer, C's `printf` is the device's `vprintf`.
    if let Operand::Global(_, global, 0) = callee
        && &*cx.header[global].name == "printf"
        && cx.header[global].is_declaration()
        && signature.parameters.len() == 2
    {
        callee = edit.symbol("vprintf");
    }
    let declared = match callee {
        _ if intrinsics::is_not_a_function(edit, cx, callee) => return None,
        Operand::Global(_, global, 0) => cx.header[global].prototype().map(|prototype| &prototype.signature),
        _ => None,
    };
    if declared.is_some_and(|declared| declared.convention.is_kernel()) {
        let problem = edit.error(inst, "PTX cannot call a kernel");
        return edit.refuse(problem.with_help("move its body to a device function, and call that from both places"));
    }
    // ptxas checks a direct call against the declaration, so a call that disagrees with it goes through a register.
    let is_direct = matches!(callee, Operand::Symbol(_))
        || declared.is_some_and(|declared| abi::agree(cx.header, cx.target, declared, &signature));
    let mut sources =
        Operands::from_slice(&[if is_direct { callee } else { register(edit, callee) }, edit.source(inst, 1)]);
    let mut arguments = Operands::from_slice(&edit.sources(inst)[2..]).into_iter();
    for parameter in &signature.parameters {
        push_fields(edit, cx, parameter, &mut arguments, &mut sources)?;
    }
    let (results, mut fields) = (Operands::from_slice(edit.defs(inst)), Operands::new());
    edit.after(inst);
    for (share, result) in Layout::of(cx.header, cx.target, &signature.result, false).shares.iter().zip(results) {
        let values = field_values(edit, share, result);
        if values[..] != [result] {
            assemble(edit, share, &values, result);
        }
        fields.extend(values);
    }
    edit.rewrite_whole(inst, ptx::CALL, &fields, &sources);
    Some(())
}
