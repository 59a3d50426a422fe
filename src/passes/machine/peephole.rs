//! Small rewrites of neighbouring machine instructions, by named rules: these, and the target's own.
//!
//! ```text
//! %2 = REG_SEQUENCE %0, lo, %1, hi
//! %3 = add %2.hi, 1                   =>   %3 = add %1, 1
//! ```

use super::queries::{accepts, as_copy};
use crate::ir::{Editor, Function, Inst, Operand, Part, Type, Value, op};
use crate::passes::generic::combine;
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "peephole-opt",
    title: "Peephole optimisations",
    explanation: "Looks at each instruction with the ones that feed it, and applies the first rule that makes them \
        simpler. Copies and register sequences are seen through, and the target adds rules of its own.",
    phase: Phase::Optimize,
    rules: &[PEEPHOLES],
    function: Some(combine),
    ..Pass::OPTIONAL
};

pub const PEEPHOLES: &[Rule] = &[
    Rule::optimizing("forward-copy", &[op::COPY], forward_copy, "The users of a copy read its source instead."),
    Rule::optimizing(
        "fold-immediate",
        &[op::COPY],
        fold_immediate,
        "An instruction that can hold a constant takes it in place of a register that was set to it.",
    ),
    Rule::optimizing(
        "sequence-of-own-parts",
        &[op::REG_SEQUENCE],
        sequence_of_own_parts,
        "A register that is rebuilt from all its own parts is that register.",
    ),
    Rule::optimizing(
        "part-of-sequence",
        &[op::REG_SEQUENCE],
        part_of_sequence,
        "A use of one part of a register sequence reads the value that went into that part.",
    ),
];

/// A copy of an undefined value stays, because it gives all its users the same one.
pub(super) fn forward_copy(edit: &mut Editor, cx: &Context, copy: Inst) -> Option<()> {
    let (Operand::Value(to), from) = as_copy(edit, copy)? else { return None };
    let origin = edit.definition(from.value()?)?;
    let fits = |(user, index)| edit.source(user, index) == to.into() && accepts(edit, user, index, from, edit.ty(from));
    let can_stand_in = matches!(from, Operand::Value(_)) || cx.target.parts_are_registers() && edit.uses(to).all(fits);
    (can_stand_in && edit.ty(to) == edit.ty(from) && edit.opcode(origin) != op::IMPLICIT_DEF)
        .then(|| edit.replace(copy, from))
}

fn fold_immediate(edit: &mut Editor, _: &Context, copy: Inst) -> Option<()> {
    let (Operand::Value(to), constant @ Operand::Const(Type::I32 | Type::I64, _)) = as_copy(edit, copy)? else {
        return None;
    };
    let ty = edit.ty(constant);
    let folded = |(user, index)| {
        let fits =
            edit.source(user, index) == to.into() && edit.ty(to) == ty && accepts(edit, user, index, constant, ty);
        (fits && edit.opcode(user).is_target()).then_some((user, index, constant))
    };
    let rewrites = edit.uses(to).filter_map(folded).collect();
    rewrite_uses(edit, to, rewrites)
}

/// Sets some of the sources that named a value, if there are any, and removes its definition if they were all.
fn rewrite_uses(edit: &mut Editor, value: Value, rewrites: Vec<(Inst, usize, Operand)>) -> Option<()> {
    rewrites.first()?;
    rewrites.into_iter().for_each(|(user, index, operand)| edit.set_source(user, index, operand));
    edit.remove_unused(&[value.into()], None);
    Some(())
}

fn pieces(function: &Function, sequence: Inst) -> impl Iterator<Item = (Operand, Part)> {
    function.sources(sequence).chunks_exact(2).filter_map(|pair| Some((pair[0], Part(pair[1].imm()? as u16))))
}

fn sequence_of_own_parts(edit: &mut Editor, _: &Context, sequence: Inst) -> Option<()> {
    let whole =
        edit.sources(sequence).first()?.value().filter(|&whole| edit.ty(whole) == edit.result_type(sequence))?;
    let is_rebuilt = pieces(edit, sequence).all(|(piece, part)| piece == Operand::Part(whole, part));
    is_rebuilt.then(|| edit.replace(sequence, whole.into()))
}

fn part_of_sequence(edit: &mut Editor, _: &Context, sequence: Inst) -> Option<()> {
    let whole = edit.result(sequence)?;
    let forwarded = |(user, index): (Inst, usize)| {
        let used = edit.source(user, index);
        let (piece, _) = pieces(edit, sequence).find(|&(_, part)| used == Operand::Part(whole, part))?;
        let fits = piece.value().is_some()
            && edit.ty(piece) == edit.ty(used)
            && accepts(edit, user, index, piece, edit.ty(piece));
        fits.then_some((user, index, piece))
    };
    let rewrites = edit.uses(whole).filter_map(forwarded).collect();
    rewrite_uses(edit, whole, rewrites)
}
