//! `postrapseudos`: replaces what only stood for instructions while registers were virtual.
//!
//! ```text
//! $r0 = COPY $r4
//! $r1 = COPY $r7      =>      $d0 = A2_combinew $r7, $r4
//! ```

use super::super::compounds::PREDICATED;
use super::super::instructions::*;
use super::super::properties::fits_signed;
use super::super::registers::{self, HIGH, LOW};
use super::super::vocabulary::{IF, IF_NOT};
use crate::diagnostic::Result;
use crate::ir::{Editor, Inst, Operand, Type, op};
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "postrapseudos",
    title: "Expand pseudo-instructions",
    explanation: "Copies become the transfer for their kind of register, and definitions without a value go. A pair \
        that is built from a word already in its place needs only the other word, and transfers to the two words of a \
        pair become one `combine`.",
    phase: Phase::Finish,
    rules: &[RULES],
    function: Some(run),
    ..Pass::REQUIRED
};

const RULES: &[Rule] = &[
    Rule::lowering(
        "lower-copy",
        &[op::COPY],
        lower_copy,
        "A copy is a transfer, or nothing if both sides have the same register.",
    ),
    Rule::lowering(
        "drop-undefined",
        &[op::IMPLICIT_DEF],
        |edit, _, inst| drop(edit, inst),
        "Whatever the register holds will do.",
    ),
    Rule::lowering(
        "expand-jump-table",
        &[PS_jumptable],
        expand_jump_table,
        "The address is loaded from the table, and then jumped to.",
    ),
    Rule::lowering(
        "guard-instruction",
        &[
            A2_paddt, A2_paddf, A2_paddit, A2_paddif, A2_psubt, A2_psubf, A2_pandt, A2_pandf, A2_port, A2_porf,
            A2_pxort, A2_pxorf,
        ],
        guard_instruction,
        "The result now has the old value's register, so a guard on the plain instruction says the same.",
    ),
    Rule::optimizing(
        "half-in-place",
        &[A2_combinew, A4_combineir, A4_combineri],
        half_in_place,
        "One word is in its place already.",
    ),
    Rule::optimizing(
        "combine-transfers",
        &[A2_tfr, A2_tfrsi],
        combine_transfers,
        "One `combine` sets both words of a pair.",
    ),
];

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    for inst in edit.list_insts() {
        // A copy may become a transfer, and that a `combine`.
        for _ in 0..2 {
            if edit.is_removed(inst) || !cx.rules.apply(edit, cx, inst)? {
                break;
            }
        }
    }
    Ok(())
}

fn drop(edit: &mut Editor, inst: Inst) -> Option<()> {
    edit.remove(inst);
    Some(())
}

fn lower_copy(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let &[to, from] = edit.operands(inst) else { return None };
    match (edit.ty(to), edit.ty(from)) {
        _ if to == from || from.is_undefined() => edit.remove(inst),
        (Type::I32, Type::I32) => edit.set_opcode(inst, A2_tfr),
        (Type::I64, _) => edit.set_opcode(inst, A2_tfrp),
        (Type::I32, _) => edit.set_opcode(inst, C2_tfrpr),
        (_, Type::I32) => edit.set_opcode(inst, C2_tfrrp),
        _ => edit.rewrite(inst, C2_or, &[from, from]),
    }
    Some(())
}

fn guard_instruction(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([old, predicate, left, right], opcode) = (edit.unpack(inst)?, edit.opcode(inst));
    let &(plain, if_true, _) = PREDICATED.iter().find(|row| row.1 == opcode || row.2 == opcode)?;
    edit.rewrite(inst, plain, &[left, right, if opcode == if_true { IF } else { IF_NOT }.into(), predicate, old]);
    Some(())
}

/// The table takes the number of its block.
fn expand_jump_table(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (address, table) = (edit.defs(inst)[0], Operand::Imm(edit.block_of(inst).as_u32().into()));
    let mut sources = edit.sources(inst).to_vec();
    edit.emit(PS_loadjt, &[address], &[sources[0], table]);
    sources.splice(..1, [address, table]);
    edit.rewrite_whole(inst, J2_jumpr, &[], &sources);
    Some(())
}

fn half_in_place(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let &[Operand::Register(pair), high, low] = edit.operands(inst) else { return None };
    let [top, bottom] = [HIGH, LOW].map(|part| Operand::from(registers::half(pair, part)));
    let (to, from) = match (high == top, low == bottom) {
        (true, true) => return drop(edit, inst),
        (true, false) => (bottom, low),
        (false, true) => (top, high),
        (false, false) => return None,
    };
    edit.rewrite_whole(inst, if matches!(from, Operand::Register(_)) { A2_tfr } else { A2_tfrsi }, &[to], &[from]);
    Some(())
}

fn combine_transfers(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let earlier = edit.previous(inst).filter(|&earlier| matches!(edit.opcode(earlier), A2_tfr | A2_tfrsi))?;
    let (&[Operand::Register(first), first_value], &[Operand::Register(second), second_value]) =
        (edit.operands(earlier), edit.operands(inst))
    else {
        return None;
    };
    if first.0 ^ second.0 != 1 || first.0 >= registers::R28.0 || second_value == first.into() {
        return None;
    }
    let [high, low] = if first.0 % 2 == 1 { [first_value, second_value] } else { [second_value, first_value] };
    // A long constant would cost the word that the `combine` saves, and the pair could not be used as a new value.
    let is_small = |value: Operand| value.imm().is_some_and(|number| fits_signed(number, 8));
    let opcode = match (high, low) {
        (Operand::Register(_), Operand::Register(_)) => A2_combinew,
        (Operand::Register(_), _) if is_small(low) => A4_combineri,
        (_, Operand::Register(_)) if is_small(high) => A4_combineir,
        _ if is_small(high) && is_small(low) => A2_combineii,
        _ => return None,
    };
    edit.absorb(earlier, inst);
    edit.remove(earlier);
    edit.rewrite_whole(inst, opcode, &[registers::pair(first.0 / 2).into()], &[high, low]);
    Some(())
}
