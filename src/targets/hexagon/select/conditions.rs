//! Comparisons, logic on predicates, selects and branches.

use super::super::constants::number;
use super::super::instructions::*;
use super::super::properties::fits_signed;
use super::super::registers::R28;
use super::build::*;
use crate::analysis::{KnownBits, sign_bits};
use crate::ir::{Editor, Function, Inst, Opcode, Operand, Operands, Predicate, Type, op};
use crate::pipeline::{Context, Rule};

pub const RULES: &[Rule] = &[
    Rule::optimizing(
        "compare-one-word",
        &[op::ICMP],
        compare_one_word,
        "Only one word of the pairs can decide the comparison.",
    ),
    Rule::optimizing(
        "test-field-sign",
        &[op::ICMP],
        test_field_sign,
        "The sign of a narrow value is one bit, so it need not be extended.",
    ),
    Rule::optimizing("test-bits", &[op::ICMP], test_bits, "Masking and comparing with zero is one test."),
    Rule::optimizing("compare-byte", &[op::ICMP], compare_byte, "`cmpb` looks only at the low byte, so the mask goes."),
    Rule::lowering(
        "compare-immediate",
        &[op::ICMP],
        compare_immediate,
        "The core compares a word with a constant for equal and greater; the other conditions invert those or move the constant by one.",
    ),
    Rule::lowering(
        "compare",
        &[op::ICMP],
        compare,
        "The core compares for equal and greater; the other conditions swap the operands or invert the result.",
    ),
    Rule::lowering(
        "predicate-logic",
        &[op::AND, op::OR, op::XOR],
        predicate_logic,
        "Predicates have logic instructions of their own.",
    ),
    Rule::lowering("low-bit-to-predicate", &[op::TRUNC], low_bit, "The predicate is the lowest bit."),
    Rule::optimizing(
        "compare-to-word",
        &[op::ZEXT],
        compare_to_word,
        "A test for equality can write 1 or 0 straight to a word.",
    ),
    Rule::lowering(
        "predicate-to-integer",
        &[op::ZEXT, op::SEXT, op::ANYEXT],
        extend_predicate,
        "`mux` turns a predicate into a number.",
    ),
    Rule::lowering("select", &[op::SELECT], select_value, "`mux` chooses without a branch."),
    Rule::lowering(
        "branch",
        &[op::BR, op::BRCOND, op::UNREACHABLE],
        branch,
        "A jump names its blocks; the one that follows it costs nothing.",
    ),
    Rule::lowering("jump-table", &[op::BRJT], jump_table, "The address comes from a table of blocks."),
];

/// A comparison of integers, with a constant second.
fn comparison(function: &Function, inst: Inst) -> Option<(Predicate, Operand, Operand)> {
    let [predicate, left, right] = function.unpack(inst).filter(|&[_, left, _]| function.ty(left).is_int())?;
    let predicate = predicate.predicate()?;
    Some(if left.is_constant() { (predicate.swapped(), right, left) } else { (predicate, left, right) })
}

fn compare_one_word(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (predicate, left, right) = comparison(edit, inst).filter(|&(_, left, _)| is_pair(edit, left))?;
    let both = |holds: &dyn Fn(Operand) -> bool| holds(left) && holds(right);
    let (predicate, shift) = match (predicate, right.as_signed()) {
        _ if both(&|side| KnownBits::of(edit, side).active_bits() <= 32) => (predicate.unsigned(), 0),
        _ if both(&|side| sign_bits(edit, side) > 32) => (predicate, 0),
        (Predicate::SLT, Some(0)) | (Predicate::SGT, Some(-1)) => (predicate, 32),
        _ => return None,
    };
    let [left, right] = [left, right].map(|side| word_of(edit, inst, side, shift));
    let narrow = edit.compare(predicate, left, right);
    edit.substitute(inst, narrow);
    Some(())
}

/// One word of a pair, as a generic value. A mask stays visible to the rules that test bits.
fn word_of(edit: &mut Editor, user: Inst, pair: Operand, shift: u32) -> Operand {
    if let Some([value, mask @ Operand::Const(..)]) = foldable(edit, user, pair, op::AND).filter(|_| shift == 0) {
        let value = edit.resize(op::ANYEXT, value, Type::I32);
        return edit.binary(op::AND, value, low(edit, mask));
    }
    match if shift == 0 { low(edit, pair) } else { high(edit, pair) } {
        part @ Operand::Part(..) => edit.build(op::COPY, Type::I32, &[part]),
        whole => whole,
    }
}

fn test_field_sign(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (predicate, extended, bound) = comparison(edit, inst)?;
    let [value, width] = foldable(edit, inst, extended, op::SEXT_INREG).filter(|_| edit.ty(extended) == Type::I32)?;
    let opcode = match (predicate, bound.as_signed()?) {
        (Predicate::SLT, 0) => S2_tstbit_i,
        (Predicate::SGT, -1) => S4_ntstbit_i,
        _ => return None,
    };
    select(edit, inst, opcode, &[value, imm(width.imm()? - 1)])
}

fn test_bits(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (predicate, masked, _) = comparison(edit, inst).filter(|(is, _, zero)| is.is_equality() && zero.is_zero())?;
    let [mut value, mask] = nearby(edit, inst, masked, op::AND).filter(|_| edit.ty(masked) == Type::I32)?;
    let pick = |when_clear, when_set| if predicate == Predicate::EQ { when_clear } else { when_set };
    let one_bit = |mask| nearby(edit, inst, mask, op::SHL).filter(|[one, _]| *one == word(1)).map(|[_, bit]| bit);
    let (opcode, operand) = match mask.as_unsigned() {
        Some(1) if let Some([whole, bit]) = nearby(edit, inst, value, op::LSHR).filter(|[_, by]| !by.is_constant()) => {
            value = whole;
            (pick(S4_ntstbit_r, S2_tstbit_r), bit)
        }
        Some(bits) if bits.is_power_of_two() => (pick(S4_ntstbit_i, S2_tstbit_i), imm(bits.trailing_zeros())),
        Some(..64) => (pick(C2_bitsclri, C4_nbitsclri), mask),
        Some(0xFF) => return None,
        _ if let Some((whole, bit)) = either([value, mask], |whole, mask| Some((whole, one_bit(mask)?))) => {
            value = whole;
            (pick(S4_ntstbit_r, S2_tstbit_r), bit)
        }
        _ if edit.has_one_use(masked) => (pick(C2_bitsclr, C4_nbitsclr), mask),
        _ => return None,
    };
    select(edit, inst, opcode, &[value, operand])
}

fn compare_byte(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (predicate, masked, bound) = comparison(edit, inst)?;
    let [value, _] = foldable(edit, inst, masked, op::AND).filter(|[_, mask]| *mask == word(0xFF))?;
    let (opcode, bound, inverted) = match (predicate, number(edit, bound)?) {
        (Predicate::EQ | Predicate::NE, bound @ 0..256) => (A4_cmpbeqi, bound, predicate == Predicate::NE),
        (Predicate::UGT, bound @ 0..128) => (A4_cmpbgtui, bound, false),
        (Predicate::ULT, bound @ 1..129) => (A4_cmpbgtui, bound - 1, true),
        _ => return None,
    };
    select_inverted_if(edit, inst, inverted, opcode, &[value, imm(bound)])
}

/// A `not` usually disappears later, into the jump or `mux` that reads it.
pub fn select_inverted_if(
    edit: &mut Editor,
    inst: Inst,
    inverted: bool,
    opcode: Opcode,
    sources: &[Operand],
) -> Option<()> {
    if !inverted {
        return select(edit, inst, opcode, sources);
    }
    let opposite = build(edit, opcode, sources);
    select(edit, inst, C2_not, &[opposite])
}

fn compare_immediate(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (predicate, value, bound) = comparison(edit, inst).filter(|&(_, value, _)| !is_pair(edit, value))?;
    let one_less =
        |least: i32| number(edit, bound).filter(|&bound| bound != i64::from(least)).map(|bound| word(bound - 1));
    let (opcode, bound) = match predicate {
        Predicate::EQ => (C2_cmpeqi, bound),
        Predicate::NE => (C4_cmpneqi, bound),
        Predicate::SGT => (C2_cmpgti, bound),
        Predicate::SLE => (C4_cmpltei, bound),
        Predicate::UGT => (C2_cmpgtui, bound),
        Predicate::ULE => (C4_cmplteui, bound),
        Predicate::SGE => (C2_cmpgti, one_less(i32::MIN)?),
        Predicate::SLT => (C4_cmpltei, one_less(i32::MIN)?),
        Predicate::UGE => (C2_cmpgtui, one_less(0)?),
        _ => (C4_cmplteui, one_less(0)?),
    };
    select(edit, inst, opcode, &[value, long(edit, bound)?])
}

/// Equal, greater or above as 0, 1 or 2; the operands in the order for that; and whether the result must be inverted.
pub fn as_equal_or_greater(predicate: Predicate, left: Operand, right: Operand) -> (usize, [Operand; 2], bool) {
    let kind = if predicate.is_equality() { 0 } else { 2 - usize::from(predicate.is_signed()) };
    match predicate.unsigned() {
        Predicate::EQ | Predicate::UGT => (kind, [left, right], false),
        Predicate::NE | Predicate::ULE => (kind, [left, right], true),
        Predicate::ULT => (kind, [right, left], false),
        _ => (kind, [right, left], true),
    }
}

fn compare(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (predicate, left, right) = comparison(edit, inst)?;
    let (kind, sources, inverted) = as_equal_or_greater(predicate, left, right);
    if is_pair(edit, left) {
        return select_inverted_if(edit, inst, inverted, [C2_cmpeqp, C2_cmpgtp, C2_cmpgtup][kind], &sources);
    }
    let opcodes = if inverted { [C4_cmpneq, C4_cmplte, C4_cmplteu] } else { [C2_cmpeq, C2_cmpgt, C2_cmpgtu] };
    select(edit, inst, opcodes[kind], &sources)
}

fn predicate_logic(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let sources = constant_last(edit, inst).filter(|_| edit.result_type(inst) == Type::I1)?;
    match edit.opcode(inst) {
        op::AND => select(edit, inst, C2_and, &sources),
        op::OR => select(edit, inst, C2_or, &sources),
        _ if sources[1] == Operand::TRUE => select(edit, inst, C2_not, &sources[..1]),
        _ => select(edit, inst, C2_xor, &sources),
    }
}

fn low_bit(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [source] = edit.unpack(inst).filter(|_| edit.result_type(inst) == Type::I1)?;
    select(edit, inst, S2_tstbit_i, &[source, imm(0)])
}

fn compare_to_word(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [predicate, left, right] = nearby(edit, inst, edit.source(inst, 0), op::ICMP)?;
    let is_small = number(edit, right).is_some_and(|bound| fits_signed(bound, 8));
    let opcodes = match predicate.predicate().filter(|_| edit.ty(left) == Type::I32)? {
        Predicate::EQ => [A4_rcmpeq, A4_rcmpeqi],
        Predicate::NE => [A4_rcmpneq, A4_rcmpneqi],
        _ => return None,
    };
    select(edit, inst, opcodes[usize::from(is_small)], &[left, right])
}

fn extend_predicate(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [condition] = edit.unpack(inst).filter(|&[source]| edit.ty(source) == Type::I1)?;
    match edit.opcode(inst) {
        op::SEXT if gives_pair(edit, inst) => select(edit, inst, C2_mask, &[condition]),
        op::SEXT => select(edit, inst, C2_muxii, &[condition, imm(-1), imm(0)]),
        _ => select(edit, inst, C2_muxii, &[condition, imm(1), imm(0)]),
    }
}

fn mux_for(function: &Function, if_true: Operand, if_false: Operand) -> Opcode {
    let is_small = |operand| number(function, operand).is_some_and(|number| fits_signed(number, 8));
    match (long(function, if_true), long(function, if_false)) {
        (Some(_), _) if is_small(if_false) => C2_muxii,
        (_, Some(_)) => C2_muxir,
        (Some(_), _) => C2_muxri,
        _ => C2_mux,
    }
}

/// The last instruction of `condition ? if_true : if_false`. Any others are emitted at the cursor.
pub fn choice(edit: &mut Editor, class: Type, [condition, if_true, if_false]: [Operand; 3]) -> (Opcode, Operands) {
    let (opcode, sources): (Opcode, &[Operand]) = match (class.bits(), if_true, if_false) {
        (1, _, Operand::FALSE) => (C2_and, &[condition, if_true]),
        (1, Operand::TRUE, _) => (C2_or, &[condition, if_false]),
        (1, Operand::FALSE, _) => (C2_andn, &[if_false, condition]),
        (1, _, Operand::TRUE) => (C2_orn, &[if_true, condition]),
        (1, ..) => (C2_or, &[build(edit, C2_and, &[condition, if_true]), build(edit, C2_andn, &[if_false, condition])]),
        (64, ..) => (C2_vmux, &[condition, if_true, if_false]),
        _ => (mux_for(edit, if_true, if_false), &[condition, if_true, if_false]),
    };
    (opcode, fit_sources(edit, opcode, sources))
}

fn select_value(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let sources = edit.unpack::<3>(inst).filter(|&[condition, ..]| edit.ty(condition) == Type::I1)?;
    let (opcode, sources) = choice(edit, edit.result_type(inst), sources);
    edit.rewrite(inst, opcode, &sources);
    Some(())
}

fn branch(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let sources = Operands::from_slice(edit.sources(inst));
    let opcode = match edit.opcode(inst) {
        op::BR => J2_jump,
        op::BRCOND => J2_jumpt,
        _ => PS_unreachable,
    };
    select(edit, inst, opcode, &sources)
}

fn jump_table(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let sources = edit.sources(inst).to_vec();
    let sources = fit_sources(edit, PS_jumptable, &sources);
    edit.rewrite_whole(inst, PS_jumptable, &[R28.into()], &sources);
    Some(())
}
