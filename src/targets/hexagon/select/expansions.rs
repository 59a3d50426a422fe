//! What is rewritten before the rules run, because it needs new blocks or can stand in any operand.

use super::super::abi::{Assignment, STACK_ALIGN, facts};
use super::super::instructions::*;
use super::super::registers::UGP;
use super::build::*;
use super::{calls, stack};
use crate::ir::{Attributes, Editor, Function, Inst, Opcode, Operand, Operands, Predicate, RmwOp, Type, explain, op};
use crate::pipeline::{Context, Rule};

pub const RULES: &[Rule] = &[THREAD_LOCAL, OVER_ALIGNED, ATOMIC_LOOP, DUPLICATE_RETURN, RESULT_BUFFER];

const THREAD_LOCAL: Rule =
    Rule::essential("thread-local-address", "A thread's variables lie at offsets from its `ugp` register.");
const OVER_ALIGNED: Rule = Rule::essential(
    "over-aligned-object",
    "The stack is aligned to 8 bytes, so the object is padded and its address rounded up.",
);
const ATOMIC_LOOP: Rule = Rule::essential(
    "atomic-loop",
    "A locked load and a locked store repeat until no other thread has come between them.",
);
const DUPLICATE_RETURN: Rule =
    Rule::named("return-after-call", "The block gets a return of its own, so that its call can become a jump.");

const RESULT_BUFFER: Rule = Rule::essential(
    "result-buffer",
    "The result is too large for r0 and r1, so the caller passes the address of a buffer for it.",
);

pub fn run(edit: &mut Editor, cx: &Context) {
    let aligns: Vec<_> = edit.slots().values().map(|slot| slot.align).collect();
    let mut outgoing = 0;
    for inst in edit.list_insts() {
        if edit.is_removed(inst) {
            continue;
        }
        reach_thread_locals(edit, cx, inst);
        let rule = match (edit.opcode(inst), edit.sources(inst).first().copied()) {
            (op::CALL, _) => {
                outgoing = outgoing
                    .max(edit.call_signature(inst).map_or(0, |signature| Assignment::of(cx, signature).stack_size));
                continue;
            }
            (op::FRAME_INDEX, Some(Operand::Slot(slot, offset)))
                if aligns[slot.as_u32() as usize].bytes() > STACK_ALIGN =>
            {
                let aligned = stack::aligned_address(edit.before(inst), slot, aligns[slot.as_u32() as usize]);
                edit.rewrite(inst, op::ADD, &[aligned, word(offset.into())]);
                OVER_ALIGNED
            }
            (op::ATOMICRMW | op::CMPXCHG, _) if atomic_loop(edit, inst).is_some() => ATOMIC_LOOP,
            (op::BR, _) if cx.allows(&DUPLICATE_RETURN) && duplicate_return(edit, cx, inst).is_some() => {
                DUPLICATE_RETURN
            }
            _ => continue,
        };
        explain!(edit, rule.id, "{}", rule.explanation);
    }
    pass_result_buffer(edit, cx);
    if outgoing > 0 {
        edit.set_fact(facts::OUTGOING, outgoing.min(1 << 40).next_multiple_of(STACK_ALIGN) as i64);
    }
}

/// The buffer's address becomes a last parameter, and a last operand of each return.
fn pass_result_buffer(edit: &mut Editor, cx: &Context) -> Option<()> {
    Assignment::of(cx, &cx.header.prototype(edit).signature).buffer?;
    let arguments = edit.first(edit.entry()).filter(|&first| edit.opcode(first) == op::ARGUMENTS)?;
    let (mut parameters, buffer) = (Operands::from_slice(edit.defs(arguments)), edit.new_value(Type::I32).into());
    parameters.push(buffer);
    edit.derive_from(arguments).rewrite_whole(arguments, op::ARGUMENTS, &parameters, &[]);
    for ret in edit.find_all(op::RET) {
        edit.push_sources(ret, &[buffer]);
    }
    explain!(edit, RESULT_BUFFER.id, "{}", RESULT_BUFFER.explanation);
    Some(())
}

fn reach_thread_locals(edit: &mut Editor, cx: &Context, inst: Inst) {
    for index in 0..edit.sources(inst).len() {
        let Operand::Global(ty, global, offset) = edit.source(inst, index) else { continue };
        if !super::super::emit::symbols::is_thread_local(cx.header, global) {
            continue;
        }
        match edit.sources(inst).get(index + 1) {
            Some(&Operand::Block(from)) if edit.opcode(inst) == op::PHI => edit.at_end(from).derive_from(inst),
            _ => edit.before(inst),
        };
        let is_ours = !cx.header[global].is_declaration();
        let distance = edit.build(if is_ours { PS_tprel } else { PS_tpie }, ty, &[Operand::Global(ty, global, 0)]);
        let thread = edit.build(A2_tfrcrr, ty, &[UGP.into()]);
        let start = edit.binary(op::ADD, thread, distance);
        let address = edit.offset_address(start, offset.into());
        edit.set_source(inst, index, address);
        explain!(edit, THREAD_LOCAL.id, "{}", THREAD_LOCAL.explanation);
    }
}

fn updated(edit: &mut Editor, operation: RmwOp, old: Operand, operand: Operand) -> Operand {
    let opcode: Opcode = match operation {
        RmwOp::Add => op::ADD,
        RmwOp::Sub => op::SUB,
        RmwOp::And | RmwOp::Nand => op::AND,
        RmwOp::Or => op::OR,
        RmwOp::Xor => op::XOR,
        RmwOp::Max => op::SMAX,
        RmwOp::Min => op::SMIN,
        RmwOp::UMax => op::UMAX,
        RmwOp::UMin => op::UMIN,
        _ => return operand,
    };
    let result = edit.binary(opcode, old, operand);
    if operation == RmwOp::Nand { edit.binary_int(op::XOR, result, -1) } else { result }
}

fn atomic_loop(edit: &mut Editor, inst: Inst) -> Option<()> {
    let (ty, [first, second, value]) = (edit.result_type(inst), edit.unpack(inst)?);
    let is_supported = !matches!(first, Operand::Rmw(operation) if operation > RmwOp::UMin);
    let [load, store] = match ty {
        _ if !is_supported || edit.attributes(inst).ty.bits() != ty.bits() => return None,
        Type::I32 => [L2_loadw_locked, S2_storew_locked],
        Type::I64 => [L4_loadd_locked, S4_stored_locked],
        _ => return None,
    };
    let (results, access): (Operands, Attributes) = (edit.defs(inst).into(), edit.attributes(inst));
    let (head, done) = (edit.block_of(inst), edit.split_before(inst));
    edit.remove(inst);
    let address = fit_sources(edit, load, &[if edit.opcode(inst) == op::CMPXCHG { first } else { second }])[0];
    let retry = edit.new_block_after(head);
    edit.jump(retry);
    edit.at_end(retry).emit_with(load, &results[..1], &[address], access);
    let new = if let Operand::Rmw(operation) = first {
        updated(edit, operation, results[0], value)
    } else {
        let attempt = edit.new_block_after(retry);
        edit.emit(op::ICMP, &results[1..], &[Predicate::EQ.into(), results[0], second]);
        edit.emit(op::BRCOND, &[], &[results[1], attempt.into(), done.into()]);
        edit.at_end(attempt);
        value
    };
    let sources = fit_sources(edit, store, &[address, new]);
    let stored = edit.build_with(store, Type::I1, &sources, access);
    edit.emit(op::BRCOND, &[], &[stored, done.into(), retry.into()]);
    Some(())
}

/// What a block that only returns would return, coming from another.
fn returned_from(function: &Function, exit: crate::ir::Block, from: crate::ir::Block) -> Option<Operands> {
    let ret = function.terminator(exit).filter(|&ret| function.opcode(ret) == op::RET)?;
    if function.insts(exit).any(|inst| !matches!(function.opcode(inst), op::PHI | op::RET | op::LIFETIME_END)) {
        return None;
    }
    let resolve = |&value: &Operand| match function.definition(value).filter(|&phi| function.block_of(phi) == exit) {
        Some(phi) => function.incoming(phi).find(|entry| entry.1 == from).map(|entry| entry.0),
        None => Some(value),
    };
    function.sources(ret).iter().map(resolve).collect()
}

fn duplicate_return(edit: &mut Editor, cx: &Context, jump: Inst) -> Option<()> {
    /// Each duplicate rewrites the exit's phis, so with many predecessors the work would be quadratic.
    const MAX_PREDECESSORS: usize = 64;
    let (from, exit) = (edit.block_of(jump), edit.source(jump, 0).block()?);
    let call = calls::last_call(edit, cx, jump).filter(|_| edit.branches_to(exit).nth(MAX_PREDECESSORS).is_none())?;
    let values =
        returned_from(edit, exit, from).filter(|values| values.is_empty() || values[..] == *edit.defs(call))?;
    edit.derive_from(jump).rewrite(jump, op::RET, &values);
    edit.forget_predecessors(exit, &|block| block == from);
    if edit.branches_to(exit).next().is_none() {
        edit.remove_block(exit);
    }
    Some(())
}
