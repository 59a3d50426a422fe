//! `hexagon-simplify`: folds what splitting pairs and converting branches have uncovered.
//!
//! ```text
//! %2 = A2_tfrsi 0
//! %3 = A2_or %1, %2         =>      %4 = A2_addi %1, 1
//! %4 = A2_addi %3, 1
//! ```

use super::super::compounds::PREDICATED;
use super::super::constants::{in_register, materialize, selected_number};
use super::super::instructions::*;
use super::super::properties::{Unit, access, unit};
use super::super::registers::{HIGH, LOW};
use super::super::select::{FUSIONS, is_last_use, logic_with_constant};
use super::super::semantics::compute;
use crate::ir::{Editor, Function, Inst, Opcode, Operand, Type, bit_mask, op};
use crate::passes::generic::combine;
use crate::passes::machine::PEEPHOLES;
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "hexagon-simplify",
    title: "Simplify halves",
    explanation: "Splitting a pair leaves operations on words that are constant, often 0 or all ones. This pass folds \
        those, forwards copies, and forms the compound instructions that the words now allow. A pair that is only put \
        together from two words becomes a `REG_SEQUENCE`, so that the words can be computed in place.",
    phase: Phase::Optimize,
    rules: &[PEEPHOLES, RULES, FUSIONS],
    function: Some(combine),
    ..Pass::OPTIONAL
};

const FOLDABLE: &[Opcode] = &[
    A2_and,
    A2_or,
    A2_xor,
    A2_aslh,
    A2_asrh,
    S2_asl_i_r,
    S2_asr_i_r,
    S2_lsr_i_r,
    S2_extractu,
    S2_insert,
    S2_asl_i_r_or,
];

const KNOWN_BITS_DEPTH: u32 = 4;

const RULES: &[Rule] = &[
    Rule::optimizing("fold-word", FOLDABLE, fold_word, "All operands are constants, so the result is one too."),
    Rule::optimizing(
        "known-zero-bits",
        &[S2_extractu, S2_lsr_i_r, A2_zxtb, A2_zxth, A2_andir, A2_aslh, S2_asl_i_r],
        known_zero_bits,
        "The bits that it would keep, or those that it would clear, are known to be zero.",
    ),
    Rule::optimizing(
        "predicate-producer",
        &[C2_mux],
        predicate_producer,
        "The instruction that computes one choice overwrites the other if it is chosen, so no `mux` is needed.",
    ),
    Rule::optimizing(
        "constant-half",
        &[A2_and, A2_or, A2_xor],
        constant_half,
        "One operand is a constant, which goes into the instruction or makes it needless.",
    ),
    Rule::optimizing(
        "zero-half",
        &[S2_asl_i_r_or, S2_insert],
        zero_half,
        "One operand is zero, so only the other is shifted or kept.",
    ),
    Rule::optimizing(
        "pair-in-place",
        &[A2_combinew, A4_combineir, A4_combineri],
        pair_in_place,
        "The words can be computed straight into the halves of the pair.",
    ),
];

fn set_to(edit: &mut Editor, inst: Inst, value: Operand) -> Option<()> {
    if value.is_constant() {
        let result = edit.result(inst)?;
        edit.remove(inst);
        materialize(edit, result.into(), value);
    } else {
        edit.rewrite(inst, op::COPY, &[value]);
    }
    Some(())
}

fn fold_word(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let mut numbers = [0; 4];
    for (number, &source) in numbers.iter_mut().zip(edit.sources(inst)) {
        *number = selected_number(edit, source)? as u64;
    }
    set_to(edit, inst, Operand::int(Type::I32, compute(edit.opcode(inst), numbers)? as i64))
}

fn constant_half(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [left, right] = edit.unpack(inst)?;
    let with_constant = |value, constant| selected_number(edit, constant).map(|mask| (value, mask));
    let (value, mask) = with_constant(left, right).or_else(|| with_constant(right, left))?;
    let generic =
        [op::AND, op::OR, op::XOR][[A2_and, A2_or, A2_xor].iter().position(|&opcode| opcode == edit.opcode(inst))?];
    match (generic, mask) {
        (op::AND, 0) | (op::OR, -1) => return set_to(edit, inst, Operand::int(Type::I32, mask)),
        (op::AND, -1) | (op::OR | op::XOR, 0) => return set_to(edit, inst, value),
        (op::XOR, -1) => edit.rewrite(inst, A2_subri, &[Operand::Imm(-1), value]),
        // The register form runs in any slot, so `xor` keeps it.
        (op::XOR, _) => return None,
        _ => {
            let (opcode, mut sources) = logic_with_constant(generic, mask)?;
            sources.insert(0, value);
            edit.rewrite(inst, opcode, &sources);
        }
    }
    Some(())
}

fn zero_half(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let is_zero = |operand| selected_number(edit, operand) == Some(0);
    match *edit.sources(inst) {
        [kept, shifted, _] if is_zero(shifted) => return set_to(edit, inst, kept),
        [zero, shifted, count] if is_zero(zero) => edit.rewrite(inst, S2_asl_i_r, &[shifted, count]),
        [kept, zero, Operand::Imm(width), position @ Operand::Imm(below)] if is_zero(zero) && width + below == 32 => {
            edit.rewrite(inst, S2_extractu, &[kept, position, Operand::Imm(0)]);
        }
        _ => return None,
    }
    Some(())
}

/// A word that only the pair uses, or the half of another pair that stays where it is.
fn can_stay(function: &Function, word: Operand, part: crate::ir::Part) -> bool {
    match word {
        Operand::Part(_, own) => own == part,
        _ => function.has_one_use(word),
    }
}

fn pair_in_place(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [high, low] = edit.unpack(inst).filter(|_| edit.result(inst).is_some())?;
    if !can_stay(edit, high, HIGH) && !can_stay(edit, low, LOW) {
        return None;
    }
    let [high, low] = [high, low].map(|word| in_register(edit, word, Type::I32));
    edit.rewrite(inst, op::REG_SEQUENCE, &[low, Operand::Imm(LOW.0.into()), high, Operand::Imm(HIGH.0.into())]);
    Some(())
}

/// The bits of a word that may be set.
fn possible_bits(function: &Function, word: Operand, depth: u32) -> u32 {
    let known = selected_number(function, word).map(|number| number as u32);
    let Some(inst) =
        function.definition(word).filter(|&inst| known.is_none() && depth > 0 && function.defs(inst)[0] == word)
    else {
        return known.unwrap_or(u32::MAX);
    };
    let source = |index| u64::from(possible_bits(function, function.source(inst, index), depth - 1));
    match (function.opcode(inst), access(function.opcode(inst))) {
        (A2_xor, _) => (source(0) | source(1)) as u32,
        (op::COPY, _) => source(0) as u32,
        // Setting more bits of these instructions' sources never clears one of the result.
        (
            opcode @ (A2_and | A2_andir | A2_or | A2_orir | A2_zxtb | A2_zxth | A2_aslh | S2_asl_i_r | S2_lsr_i_r
            | S2_extractu | S2_asl_i_r_or | M4_or_or),
            _,
        ) => {
            let sources =
                std::array::from_fn(|index| if index < function.sources(inst).len() { source(index) } else { 0 });
            compute(opcode, sources).map_or(u32::MAX, |bits| bits as u32)
        }
        (_, Some(access)) if !access.signed && unit(function.opcode(inst)) == Unit::Load => {
            bit_mask(8 * access.bytes) as u32
        }
        _ => u32::MAX,
    }
}

fn known_zero_bits(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (source, result) = (edit.source(inst, 0), possible_bits(edit, edit.result(inst)?.into(), KNOWN_BITS_DEPTH));
    let only_masks = matches!(edit.opcode(inst), A2_zxtb | A2_zxth)
        || edit.opcode(inst) == A2_andir && edit.source(inst, 1).imm().is_some();
    match result {
        0 => set_to(edit, inst, Operand::zero(Type::I32)),
        _ if only_masks && result == possible_bits(edit, source, KNOWN_BITS_DEPTH - 1) => set_to(edit, inst, source),
        _ => None,
    }
}

fn predicate_producer(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [predicate, if_true, if_false] = edit.unpack(inst)?;
    let overwrite = |chosen: Operand, kept, when: bool| {
        let producer = edit.definition(chosen).filter(|&producer| edit.block_of(producer) == edit.block_of(inst))?;
        let row = PREDICATED.iter().find(|row| row.0 == edit.opcode(producer))?;
        let [left, right] = edit
            .unpack(producer)
            .filter(|sources| !sources.iter().any(|source| matches!(source, Operand::Register(_))))?;
        (edit.has_one_use(chosen) && is_last_use(edit, inst, kept))
            .then_some((if when { row.1 } else { row.2 }, [kept, predicate, left, right]))
    };
    let (opcode, sources) = overwrite(if_true, if_false, true).or_else(|| overwrite(if_false, if_true, false))?;
    edit.rewrite(inst, opcode, &sources);
    Some(())
}
