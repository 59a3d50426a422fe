//! Rules on selected instructions: two of them become one of the core's compound instructions, and an inverted
//! predicate disappears into its user.

use super::super::compounds::{ACCUMULATING, SHIFT_THEN_CONSTANT};
use super::super::instructions::*;
use super::super::properties::{fits_signed, fits_unsigned};
use super::build::{either, foldable, imm, nearby};
use crate::ir::{Editor, Function, Inst, Opcode, Operand, Operands, Traits, op};
use crate::pipeline::{Context, Rule};

const ACCUMULATORS: &[Opcode] = &[A2_add, A2_sub, A2_and, A2_or, A2_xor, A2_addp, A2_subp, A2_andp, A2_orp, A2_xorp];

pub const RULES: &[Rule] = &[
    Rule::optimizing(
        "fold-inversion",
        &[J2_jumpt, J2_jumpf, C2_mux, C2_muxir, C2_muxri, C2_vmux, C2_not],
        fold_inversion,
        "The user takes the opposite way instead of an inverted predicate.",
    ),
    Rule::optimizing(
        "predicate-complement",
        &[C2_and, C2_or],
        predicate_complement,
        "`and` and `or` can invert their second predicate for free.",
    ),
    Rule::optimizing(
        "add-shifted",
        &[A2_add],
        add_shifted,
        "`addasl` shifts and adds, and overwrites neither operand.",
    ),
    Rule::optimizing(
        "add-multiple",
        &[A2_add, A2_addi],
        add_multiple,
        "The multiplier adds a word or a constant to its product.",
    ),
    Rule::optimizing(
        "accumulate",
        ACCUMULATORS,
        accumulate,
        "One instruction does the inner operation and accumulates its result.",
    ),
    Rule::optimizing("add-signed-word", &[A2_addp], add_signed_word, "The add extends the word's sign itself."),
    Rule::optimizing(
        "add-three",
        &[A2_add, A2_addi],
        add_three,
        "One instruction takes two words and a small constant.",
    ),
    Rule::optimizing(
        "shift-then-constant",
        &[A2_addi, A2_andir, A2_orir],
        shift_then_constant,
        "One instruction shifts and then applies the constant.",
    ),
];

/// How far back the other uses of an accumulator are looked for.
const LAST_USE_WINDOW: usize = 48;

/// Each inverted comparison, with the plain one.
const INVERSES: &[(Opcode, Opcode)] = &[
    (C4_cmpneq, C2_cmpeq),
    (C4_cmpneqi, C2_cmpeqi),
    (C4_cmplte, C2_cmpgt),
    (C4_cmpltei, C2_cmpgti),
    (C4_cmplteu, C2_cmpgtu),
    (C4_cmplteui, C2_cmpgtui),
];

fn fold_inversion(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let mut sources = Operands::from_slice(edit.sources(inst));
    let (definition, opcode) = (edit.definition(sources[0])?, edit.opcode(inst));
    // Only plain comparisons can join a jump in one word, so a jump prefers them.
    let is_sole_jump = matches!(opcode, J2_jumpt | J2_jumpf) && edit.has_one_use(sources[0]);
    match INVERSES.iter().find(|pair| is_sole_jump && pair.0 == edit.opcode(definition)) {
        Some(&(_, plain)) => edit.set_opcode(definition, plain),
        None => [sources[0]] = edit.defined_by(sources[0], C2_not)?,
    }
    let opposite = match opcode {
        J2_jumpt => J2_jumpf,
        J2_jumpf => J2_jumpt,
        C2_not => op::COPY,
        C2_muxir => C2_muxri,
        C2_muxri => C2_muxir,
        same => same,
    };
    if !matches!(opcode, J2_jumpt | J2_jumpf | C2_not) {
        sources.swap(1, 2);
    }
    edit.rewrite(inst, opposite, &sources);
    Some(())
}

fn predicate_complement(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let sources =
        either(edit.unpack(inst)?, |plain, other| edit.defined_by(other, C2_not).map(|[inverted]| [plain, inverted]))?;
    edit.rewrite(inst, if edit.opcode(inst) == C2_and { C2_andn } else { C2_orn }, &sources);
    Some(())
}

fn add_shifted(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let sources = either(edit.unpack(inst)?, |addend, shifted| {
        let [value, count] = nearby(edit, inst, shifted, S2_asl_i_r)?;
        (count.imm()? < 8).then_some([addend, value, count])
    })?;
    edit.rewrite(inst, S2_addasl_rrri, &sources);
    Some(())
}

fn add_multiple(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let is_small = |[_, factor]: &[Operand; 2]| factor.imm().is_some_and(|factor| fits_unsigned(factor, 6));
    let multiple = |product| foldable(edit, inst, product, M2_mpysip).filter(is_small);
    let [left, right] = edit.unpack(inst)?;
    let (opcode, sources) = if edit.opcode(inst) == A2_add {
        (
            M4_mpyri_addr,
            either([left, right], |addend, product| multiple(product).map(|[value, by]| [addend, value, by]))?,
        )
    } else if let Some([value, by]) = multiple(left) {
        (M4_mpyri_addi, [right, value, by])
    } else {
        let [first, second] = foldable(edit, inst, left, M2_mpyi)?;
        (M4_mpyrr_addi, [right, first, second])
    };
    edit.rewrite(inst, opcode, &sources);
    Some(())
}

/// Whether `inst` may overwrite a register without anyone needing a copy of it.
pub fn is_last_use(function: &Function, inst: Inst, operand: Operand) -> bool {
    let Some(value) = operand.value() else { return false };
    let earlier = std::iter::successors(Some(inst), |&inst| function.previous(inst)).take(LAST_USE_WINDOW);
    let after_definition = earlier.take_while(|&inst| !function.defs(inst).contains(&value.into()));
    let uses = after_definition.flat_map(|inst| function.sources(inst)).filter(|source| source.value() == Some(value));
    // A running sum shares its phi's register in any case.
    let is_running = |phi| {
        function.opcode(phi) == op::PHI
            && function.sources(phi).iter().take(4).any(|input| function.defs(inst).contains(input))
    };
    function.use_count(value) == 1
        || function.definition(value).is_some_and(is_running)
        || uses.count() == function.use_count(value) as usize
}

fn accumulate(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (outer, [left, right]) = (edit.opcode(inst), edit.unpack(inst)?);
    let fuse = |accumulator: Operand, operand| {
        let inner = edit.opcode(edit.definition(operand)?);
        let &(fused, ..) = ACCUMULATING.iter().find(|row| (row.1, row.2) == (outer, inner))?;
        let [first, second] = foldable(edit, inst, operand, inner)?;
        is_last_use(edit, inst, accumulator).then_some((fused, [accumulator, first, second]))
    };
    // The operand that is computed last is the one worth saving a step on.
    let mut earlier = std::iter::successors(edit.previous(inst), |&inst| edit.previous(inst)).take(LAST_USE_WINDOW);
    let latest = earlier.find_map(|inst| edit.defs(inst).first().copied().filter(|def| [left, right].contains(def)));
    let (fused, sources) = match edit.traits(inst).contains(Traits::COMMUTATIVE) {
        true => either(if latest == Some(left) { [right, left] } else { [left, right] }, fuse)?,
        false => fuse(left, right)?,
    };
    edit.rewrite(inst, fused, &sources);
    Some(())
}

fn add_signed_word(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let sources = either(edit.unpack(inst)?, |pair, extended| {
        foldable(edit, inst, extended, A2_sxtw).map(|[word]| [word, pair])
    })?;
    edit.rewrite(inst, A2_addsp, &sources);
    Some(())
}

fn add_three(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let small = |constant: Operand| constant.imm().filter(|&number| fits_signed(number, 6)).map(imm);
    let [left, right] = edit.unpack(inst)?;
    let (opcode, sources) = if edit.opcode(inst) == A2_add {
        let with_constant =
            |addend, sum| foldable(edit, inst, sum, A2_addi).and_then(|[value, by]| Some([addend, value, small(by)?]));
        (S4_addaddi, either([left, right], with_constant)?)
    } else if let Some([first, second]) = foldable(edit, inst, left, A2_sub) {
        (S4_subaddi, [first, small(right)?, second])
    } else {
        let [first, second] = foldable(edit, inst, left, A2_add)?;
        (S4_addaddi, [first, second, small(right)?])
    };
    edit.rewrite(inst, opcode, &sources);
    Some(())
}

fn shift_then_constant(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [shifted, constant] = edit.unpack(inst)?;
    let inner = edit.opcode(edit.definition(shifted)?);
    let &(fused, ..) = SHIFT_THEN_CONSTANT.iter().find(|row| (row.1, row.2) == (edit.opcode(inst), inner))?;
    let [value, count] = foldable(edit, inst, shifted, inner).filter(|&[value, _]| is_last_use(edit, inst, value))?;
    edit.rewrite(inst, fused, &[constant, value, count]);
    Some(())
}
