//! Arguments, calls and returns: copies to and from the places that the calling convention assigns.

use super::super::HVX_HELP;
use super::super::abi::{Assignment, Home, Place, STACK_ALIGN};
use super::super::constants::{class_of, in_register, materialize};
use super::super::instructions::*;
use super::super::registers::{self, LR, R28, SP};
use super::build::*;
use super::memory::{load_opcode, store_opcode};
use super::variadic;
use crate::analysis::{KnownBits, sign_bits};
use crate::ir::{Align, Attributes, Editor, Flags, Function, Inst, Operand, Operands, Register, Signature, SlotData};
use crate::ir::{SlotKind, Type, bit_mask, op};
use crate::pipeline::{Context, Rule};

pub const RULES: &[Rule] = &[
    Rule::lowering(
        "receive-arguments",
        &[op::ARGUMENTS],
        receive_arguments,
        "The first six words of arguments arrive in r0 to r5, and the rest on the stack.",
    ),
    Rule::lowering(
        "tail-call",
        &[op::RET],
        tail_call,
        "Nothing is left to do after the call, so the callee returns in this function's place.",
    ),
    Rule::lowering(
        "return",
        &[op::RET],
        lower_return,
        "The result goes to r0 and r1, or to the caller's buffer if it is larger.",
    ),
    Rule::lowering(
        "call",
        &[op::CALL],
        lower_call,
        "The first six words of arguments go to r0 to r5, and the rest on the stack.",
    ),
    Rule::lowering(
        "block-copy-call",
        &[op::MEMCPY, op::MEMMOVE, op::MEMSET],
        block_copy,
        "The C library copies or fills the block.",
    ),
];

const FIRST_ARGUMENT: Register = registers::word(0);
/// A struct that takes more accesses than this is copied by `memcpy`.
const INLINE_COPY_LIMIT: u64 = 16;

fn access(bytes: u64) -> Attributes {
    Attributes::access(Type::int(8 * bytes as u32), 0, Align::natural(bytes))
}

pub fn emit_load(edit: &mut Editor, bytes: u64, base: Operand, offset: u64) -> Operand {
    let sources = fit_sources(edit, load_opcode(bytes), &[base, imm(offset as i64)]);
    edit.build_with(load_opcode(bytes), if bytes == 8 { Type::I64 } else { Type::I32 }, &sources, access(bytes))
}

pub fn emit_store(edit: &mut Editor, bytes: u64, base: Operand, offset: u64, value: Operand) {
    let sources = fit_sources(edit, store_opcode(bytes), &[base, imm(offset as i64), value]);
    edit.emit_with(store_opcode(bytes), &[], &sources, access(bytes));
}

/// Emits a generic call of a run-time function.
pub fn call_library(edit: &mut Editor, name: &str, results: &[Operand], arguments: &[Operand]) {
    let types: Vec<Type> = arguments.iter().map(|&argument| edit.ty(argument)).collect();
    let result = results.first().map_or(Type::VOID, |&result| edit.ty(result));
    let mut sources =
        Operands::from_slice(&[edit.symbol(name), edit.intern_signature(Signature::plain(result, &types))]);
    sources.extend_from_slice(arguments);
    edit.emit(op::CALL, results, &sources);
}

fn block_copy(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [to, from, size] = edit.unpack(inst)?;
    let arguments = [to, from, edit.resize(op::ZEXT, size, Type::I32)];
    call_library(edit, edit.info(inst).spelling.trim_start_matches("llvm."), &[], &arguments);
    edit.remove(inst);
    Some(())
}

/// Copies a struct to a base and an offset.
fn copy_struct(edit: &mut Editor, [base, from]: [Operand; 2], offset: u64, (size, align): (u64, Align)) {
    let widest = align.bytes().min(STACK_ALIGN);
    if size / widest > INLINE_COPY_LIMIT {
        let to =
            build(edit, if matches!(base, Operand::Slot(..)) { PS_fi } else { A2_addi }, &[base, imm(offset as i64)]);
        return call_library(edit, "memcpy", &[], &[to, from, word(size as i64)]);
    }
    let (from, mut done) = (in_register(edit, from, Type::I32), 0);
    while done < size {
        let bytes = widest.min(1 << (size - done).ilog2());
        let piece = emit_load(edit, bytes, from, done);
        emit_store(edit, bytes, base, offset + done, piece);
        done += bytes;
    }
}

/// A value as it travels: a predicate becomes a word, and a narrow integer is extended if its attributes say so.
fn outgoing(edit: &mut Editor, place: &Place, value: Operand) -> Operand {
    let (ty, signed) = (edit.ty(value), place.extends_sign());
    match (signed, value) {
        (_, Operand::Const(Type::I1, bit)) => word(if signed == Some(true) { -(bit as i64) } else { bit as i64 }),
        _ if ty == Type::I1 => edit.build(if signed == Some(true) { op::SEXT } else { op::ZEXT }, Type::I32, &[value]),
        (Some(true), Operand::Const(_, bits)) => Operand::int(ty, crate::ir::sign_extend(bits, place.bits)),
        (Some(true), _) if sign_bits(edit, value) <= ty.bits() - place.bits => {
            edit.build(op::SEXT_INREG, ty, &[value, imm(place.bits)])
        }
        (Some(false), _) if KnownBits::of(edit, value).active_bits() > place.bits => {
            edit.binary_int(op::AND, value, bit_mask(place.bits) as i64)
        }
        _ => value,
    }
}

/// Defines a value from the word or pair that it travelled in.
fn incoming(edit: &mut Editor, place: &Place, value: Operand, from: Operand) {
    if place.ty == Type::I1 {
        edit.emit(S2_tstbit_i, &[value], &[from, imm(0)]);
        return;
    }
    // The other side has extended it, so extending it again changes nothing.
    if let (Some(signed), Some(value)) = (place.extends_sign(), value.value()) {
        let repeats = |user: &Inst| match edit.opcode(*user) {
            A2_sxtb | A2_zxtb => place.bits <= 8 && signed == (edit.opcode(*user) == A2_sxtb),
            A2_sxth | A2_zxth => place.bits <= 16 && signed == (edit.opcode(*user) == A2_sxth),
            _ => false,
        };
        for user in edit.users(value).filter(repeats).collect::<Vec<_>>() {
            edit.set_opcode(user, op::COPY);
        }
    }
    edit.emit(op::COPY, &[value], &[from]);
}

/// Copies all values that arrive in registers out of them, before anything can overwrite one.
fn take_from_registers(edit: &mut Editor, places: &[Place], values: &[Operand]) {
    for (place, &value) in places.iter().zip(values) {
        if let Home::Register(register) = place.home
            && value.value().is_some_and(|value| edit.use_count(value) > 0)
        {
            let from = if place.ty == Type::I1 {
                edit.build(op::COPY, Type::I32, &[register.into()])
            } else {
                register.into()
            };
            incoming(edit, place, value, from);
        }
    }
}

/// Stores the values whose home is memory, then fills the registers, which it returns.
fn hand_over(edit: &mut Editor, places: &[Place], values: &[Operand], base: Operand, is_buffer: bool) -> Operands {
    let values: Operands = places.iter().zip(values).map(|(place, &value)| outgoing(edit, place, value)).collect();
    let mut registers = Operands::new();
    for (place, &value) in places.iter().zip(&values) {
        match (place.home, place.by_value) {
            (Home::Memory(offset), Some(shape)) => copy_struct(edit, [base, value], offset, shape),
            (Home::Memory(offset), None) if place.bits > 0 => {
                let bytes = if is_buffer { place.bytes() } else { u64::from(edit.ty(value).bits() / 8) };
                emit_store(edit, bytes, base, offset, value);
            }
            _ => {}
        }
    }
    for (place, &value) in places.iter().zip(&values) {
        if let Home::Register(register) = place.home {
            materialize(
                edit,
                register.into(),
                if value.is_undefined() { Operand::zero(class_of(place.ty)) } else { value },
            );
            registers.push(register.into());
        }
    }
    registers
}

/// With HVX, long vectors travel in its registers, so scalar code would not link with the other side.
fn assign(edit: &mut Editor, cx: &Context, inst: Inst, signature: &Signature) -> Option<Assignment> {
    let types = signature.parameters.iter().chain([&signature.result]).map(|parameter| parameter.ty);
    let uses_hvx = || cx.header[edit.global].attribute("target-features").is_some_and(|list| list.contains("+hvx"));
    match types.into_iter().find(|ty| ty.is_vector() && ty.bits() >= 512) {
        Some(ty) if uses_hvx() => edit.refuse(
            edit.error(inst, format!("`{ty}` would be passed in HVX registers, which are not supported"))
                .with_help(HVX_HELP),
        ),
        _ => Some(Assignment::of(cx, signature)),
    }
}

fn receive_arguments(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let assignment = assign(edit, cx, inst, &cx.header.prototype(edit).signature)?;
    let values = Operands::from_slice(edit.defs(inst));
    edit.remove(inst);
    take_from_registers(edit, &assignment.arguments, &values);
    if let Some(&buffer) = values.get(assignment.arguments.len()) {
        edit.emit(op::COPY, &[buffer], &[FIRST_ARGUMENT.into()]);
    }
    variadic::save_registers(edit, &assignment);
    for (place, &value) in assignment.arguments.iter().zip(&values) {
        if let Home::Memory(offset) = place.home {
            receive_from_stack(edit, place, value, offset);
        }
    }
    Some(())
}

/// A slot for the stack arguments from an offset up.
pub fn fixed_slot(edit: &mut Editor, offset: u64, size: u64) -> Operand {
    let data = SlotData::new(SlotKind::Fixed, size, Align::natural(STACK_ALIGN).at_offset(offset));
    Operand::Slot(edit.new_slot(SlotData { offset: Some(offset as i64), ..data }), 0)
}

fn receive_from_stack(edit: &mut Editor, place: &Place, value: Operand, offset: u64) {
    let Some((size, align)) = place.by_value else {
        let bytes = u64::from(place.ty.bits().max(32) / 8);
        let slot = fixed_slot(edit, offset, bytes);
        let loaded = emit_load(edit, bytes, slot, 0);
        return incoming(edit, place, value, loaded);
    };
    let slot = fixed_slot(edit, offset, size);
    if align.bytes() <= STACK_ALIGN {
        edit.emit(PS_fi, &[value], &[slot, imm(0)]);
        return;
    }
    // The stack is not aligned well enough for this struct, so it moves to a place that is.
    let local = edit.new_slot(SlotData::new(SlotKind::Local, size, align));
    let (to, from) = (super::stack::aligned_address(edit, local, align), build(edit, PS_fi, &[slot, imm(0)]));
    edit.emit(op::COPY, &[value], &[to]);
    copy_struct(edit, [to, from], 0, (size, align));
}

fn lower_return(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let assignment = Assignment::of(cx, &cx.header.prototype(edit).signature);
    let values = Operands::from_slice(edit.sources(inst));
    let buffer = values.get(assignment.results.len()).copied().unwrap_or(word(0));
    let mut sources = hand_over(edit, &assignment.results, &values, buffer, true);
    sources.insert(0, LR.into());
    edit.rewrite(inst, PS_jmpret, &sources);
    Some(())
}

fn is_direct(callee: Operand) -> bool {
    matches!(callee, Operand::Global(..) | Operand::Symbol(_))
}

/// The interpreter needs a call's signature, unless the callee's declaration says it all.
fn signature_if_needed(function: &Function, call: Inst, assignment: &Assignment) -> Option<Operand> {
    let is_declared = matches!(function.source(call, 0), Operand::Global(..))
        && function.call_signature(call)?.variadic_after.is_none();
    (!is_declared || assignment.stack_size > 0).then(|| function.source(call, 1))
}

fn lower_call(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    if edit.flags(inst).contains(Flags::MUST_TAIL) {
        return edit.refuse(
            edit.error(inst, "a `musttail` call on Hexagon must pass all its arguments and its result in registers"),
        );
    }
    let assignment = assign(edit, cx, inst, &edit.call_signature(inst)?.clone())?;
    let (results, sources) = (Operands::from_slice(edit.defs(inst)), Operands::from_slice(edit.sources(inst)));
    let callee = if is_direct(sources[0]) { sources[0] } else { in_register(edit, sources[0], Type::I32) };
    let mut operands = hand_over(edit, &assignment.arguments, &sources[2..], SP.into(), false);
    let buffer = assignment.buffer.map(|size| {
        let slot = Operand::Slot(edit.new_slot(SlotData::new(SlotKind::Local, size, Align::natural(STACK_ALIGN))), 0);
        edit.emit(PS_fi, &[FIRST_ARGUMENT.into()], &[slot, imm(0)]);
        operands.insert(0, FIRST_ARGUMENT.into());
        slot
    });
    operands.insert(0, callee);
    operands.extend(signature_if_needed(edit, inst, &assignment));
    let homes = assignment.results.iter().map(|place| place.home);
    let registers: Operands =
        homes.filter_map(|home| if let Home::Register(at) = home { Some(at.into()) } else { None }).collect();
    edit.rewrite_whole(inst, if is_direct(callee) { J2_call } else { J2_callr }, &registers, &operands);
    // Even a pure function now reads or writes memory if its arguments or results travel there.
    if buffer.is_some() || assignment.stack_size > 0 {
        edit.set_flags(inst, edit.flags(inst) - Flags::READ_NONE - Flags::READ_ONLY);
    }
    take_from_registers(edit.after(inst), &assignment.results, &results);
    for (place, &result) in assignment.results.iter().zip(&results) {
        if let (Home::Memory(offset), Some(slot)) = (place.home, buffer) {
            let loaded = emit_load(edit, place.bytes(), slot, offset);
            let loaded = if place.ty.bits() > 8 * place.bytes().max(4) as u32 {
                build_pair(edit, word(0), loaded)
            } else {
                loaded
            };
            incoming(edit, &Place { flags: Default::default(), ..*place }, result, loaded);
        }
    }
    Some(())
}

/// The call that comes last before a terminator, if it is marked as one that needs nothing of this frame.
pub fn last_call(function: &Function, cx: &Context, terminator: Inst) -> Option<Inst> {
    let mut earlier = std::iter::successors(function.previous(terminator), |&inst| function.previous(inst));
    let call = earlier.find(|&inst| function.opcode(inst) != op::LIFETIME_END)?;
    let wanted = if cx.optimizes() { Flags::TAIL | Flags::MUST_TAIL } else { Flags::MUST_TAIL };
    (function.opcode(call) == op::CALL && function.flags(call).intersects(wanted)).then_some(call)
}

fn tail_call(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let call = last_call(edit, cx, inst)
        .filter(|&call| edit.sources(inst).is_empty() || edit.sources(inst) == edit.defs(call))?;
    let (sources, signature) = (Operands::from_slice(edit.sources(call)), edit.call_signature(call)?);
    let (theirs, ours) = (Assignment::of(cx, signature), Assignment::of(cx, &cx.header.prototype(edit).signature));
    let is_same = |(theirs, ours): (&Place, &Place)| {
        theirs.home == ours.home
            && ours
                .extends_sign()
                .is_none_or(|_| (theirs.extends_sign(), theirs.bits) == (ours.extends_sign(), ours.bits))
    };
    let is_plain = super::intrinsics::is_plain_call(edit, cx, call) && !edit.flags(call).contains(Flags::RETURNS_TWICE);
    if !is_plain
        || theirs.stack_size > 0
        || theirs.buffer.is_some()
        || !theirs.results.iter().zip(&ours.results).all(is_same)
    {
        return None;
    }
    let mut operands = hand_over(edit, &theirs.arguments, &sources[2..], SP.into(), false);
    // The address must not be in a register that the epilogue restores.
    if !is_direct(sources[0]) {
        materialize(edit, R28.into(), sources[0]);
    }
    let (opcode, callee) =
        if is_direct(sources[0]) { (PS_tailcall_i, sources[0]) } else { (PS_tailcall_r, R28.into()) };
    operands.insert(0, callee);
    operands.extend(signature_if_needed(edit, call, &theirs));
    edit.rewrite(inst, opcode, &operands);
    edit.absorb(call, inst);
    edit.remove(call);
    Some(())
}
