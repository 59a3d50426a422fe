//! Arithmetic and logic on words and pairs, and conversions between them.

use super::super::constants::number;
use super::super::instructions::*;
use super::super::properties::fits_signed;
use super::build::*;
use crate::analysis::{KnownBits, sign_bits};
use crate::ir::{Editor, Function, Inst, Opcode, Operand, Type, op};
use crate::pipeline::{Context, Rule, roots_of};

pub const RULES: &[Rule] = &[
    Rule::optimizing(
        "frame-address-offset",
        &[op::ADD],
        frame_offset,
        "An offset into a frame object joins the object's own, so one add gives the address.",
    ),
    Rule::lowering("add-immediate", &[op::ADD, op::SUB], add_immediate, "The constant goes into the instruction."),
    Rule::optimizing("negate-pair", &[op::SUB], negate_pair, "Subtracting from zero needs no pair of zeros."),
    Rule::optimizing("complement", &[op::XOR], complement, "An exclusive or with all ones flips every bit."),
    Rule::optimizing(
        "logic-with-complement",
        &[op::AND, op::OR],
        with_complement,
        "`and` and `or` can invert their second operand for free.",
    ),
    Rule::optimizing(
        "logic-immediate",
        &[op::AND, op::OR, op::XOR],
        logic_immediate,
        "The constant goes into the instruction, or names the one bit that changes.",
    ),
    Rule::optimizing(
        "multiply-immediate",
        &[op::MUL],
        multiply_immediate,
        "The constant factor goes into the instruction.",
    ),
    Rule::optimizing(
        "multiply-halves",
        &[op::MUL],
        multiply_halves,
        "The multiplier extends the signs of 16-bit factors itself.",
    ),
    Rule::optimizing(
        "widening-multiply",
        &[op::MUL],
        widening_multiply,
        "Both factors fit in a word, so one instruction gives the 64-bit product.",
    ),
    Rule::lowering(
        "multiply-pairs",
        &[op::MUL],
        multiply_pairs,
        "A 64-bit product is that of the low words, plus the two cross products in its high word.",
    ),
    Rule::optimizing(
        "saturate",
        &[op::SMIN, op::SMAX],
        saturate,
        "Clamping to the range of a byte or a half is one instruction.",
    ),
    Rule::lowering("integer-operation", roots_of!(DIRECT), direct, "The core has an instruction for this operation."),
    Rule::lowering(
        "swap-pair-bytes",
        &[op::BSWAP],
        swap_pair_bytes,
        "Each word's bytes are reversed, and the words change places.",
    ),
    Rule::lowering(
        "extend-word",
        &[op::ZEXT, op::SEXT, op::ANYEXT],
        extend_word,
        "The word becomes the low half of a pair.",
    ),
    Rule::lowering(
        "same-bits",
        &[op::TRUNC, op::BITCAST, op::FREEZE, op::ADDRSPACE_CAST],
        same_bits,
        "The bits are in a register already, or in the low half of a pair.",
    ),
    Rule::lowering("join-words", &[op::MERGE], join_words, "`combine` makes a pair of two words."),
    Rule::lowering("split-pair", &[op::UNMERGE], split_pair, "The halves of a pair are registers of their own."),
];

/// An operation, its instruction for words and its instruction for pairs.
const DIRECT: &[(Opcode, Opcode, Option<Opcode>)] = &[
    (op::ADD, A2_add, Some(A2_addp)),
    (op::SUB, A2_sub, Some(A2_subp)),
    (op::MUL, M2_mpyi, None),
    (op::AND, A2_and, Some(A2_andp)),
    (op::OR, A2_or, Some(A2_orp)),
    (op::XOR, A2_xor, Some(A2_xorp)),
    (op::SMIN, A2_min, Some(A2_minp)),
    (op::SMAX, A2_max, Some(A2_maxp)),
    (op::UMIN, A2_minu, Some(A2_minup)),
    (op::UMAX, A2_maxu, Some(A2_maxup)),
    (op::ABS, A2_abs, Some(A2_absp)),
    (op::SMULH, M2_mpy_up, None),
    (op::UMULH, M2_mpyu_up, None),
    (op::SADDSAT, A2_addsat, Some(A2_addpsat)),
    (op::SSUBSAT, A2_subsat, None),
    (op::CTPOP, S5_popcountp, Some(S5_popcountp)),
    (op::CTLZ, S2_cl0, Some(S2_cl0p)),
    (op::CTTZ, S2_ct0, Some(S2_ct0p)),
    (op::BITREVERSE, S2_brev, Some(S2_brevp)),
    (op::BSWAP, A2_swiz, None),
];

fn is_logic(opcode: Opcode) -> bool {
    matches!(opcode, op::AND | op::OR | op::XOR)
}

/// Logic does not care about lanes, so it takes vectors too.
fn works_on(function: &Function, inst: Inst, bits: u32) -> Option<()> {
    let ty = function.result_type(inst);
    (ty.bits() == bits && (ty.is_int() || is_logic(function.opcode(inst)))).then_some(())
}

fn direct(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let &(_, for_words, for_pairs) = DIRECT.iter().find(|row| row.0 == edit.opcode(inst))?;
    let opcode = works_on(edit, inst, 32).map(|()| for_words).or(works_on(edit, inst, 64).and(for_pairs))?;
    let sources = crate::ir::Operands::from_slice(edit.sources(inst));
    if opcode == S5_popcountp && !gives_pair(edit, inst) {
        let extended = build_pair(edit, word(0), sources[0]);
        return select(edit, inst, opcode, &[extended]);
    }
    select(edit, inst, opcode, &sources)
}

fn frame_offset(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [base, offset] = constant_last(edit, inst)?;
    let ([slot], offset) = (edit.defined_by(base, op::FRAME_INDEX)?, number(edit, offset)?);
    select(edit, inst, PS_fi, &[slot, imm(offset)])
}

fn add_immediate(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    works_on(edit, inst, 32)?;
    if edit.opcode(inst) == op::ADD {
        let [left, right] = constant_last(edit, inst)?;
        // `hwloops` wants to know that a counter does not wrap.
        let flags = edit.flags(inst);
        select(edit, inst, A2_addi, &[left, long(edit, right)?]);
        edit.set_flags(inst, flags);
        return Some(());
    }
    let [left, right] = edit.unpack(inst)?;
    match number(edit, right) {
        Some(amount) => select(edit, inst, A2_addi, &[left, word(-amount)]),
        None => select(edit, inst, A2_subri, &[long(edit, left)?, right]),
    }
}

fn negate_pair(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    works_on(edit, inst, 64)?;
    let [left, right] = edit.unpack(inst)?;
    left.is_zero().then(|| select(edit, inst, A2_negp, &[right]))?
}

fn complement(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [value, ones] = constant_last(edit, inst)?;
    match edit.result_type(inst).bits() {
        32 if ones.is_all_ones() => select(edit, inst, A2_subri, &[imm(-1), value]),
        64 if ones.is_all_ones() => select(edit, inst, A2_notp, &[value]),
        _ => None,
    }
}

fn with_complement(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let sources = either(edit.unpack(inst)?, |plain, inverted| {
        let [value, ones] = edit.defined_by(inverted, op::XOR)?;
        (ones.is_all_ones() && !plain.is_constant()).then_some([plain, value])
    })?;
    let choices = if edit.opcode(inst) == op::AND { [C2_andn, A4_andn, A4_andnp] } else { [C2_orn, A4_orn, A4_ornp] };
    select(edit, inst, choices[edit.result_type(inst).bits() as usize / 32], &sources)
}

/// The instruction for a logical operation on a word and a constant, and its immediates.
pub fn logic_with_constant(opcode: Opcode, mask: i64) -> Option<(Opcode, smallvec::SmallVec<[Operand; 2]>)> {
    let bits = mask as u32;
    let one = |number: i64| smallvec::smallvec![imm(number)];
    Some(match opcode {
        op::AND if bits == 0xFF => (A2_zxtb, smallvec::smallvec![]),
        op::AND if bits == 0xFFFF => (A2_zxth, smallvec::smallvec![]),
        op::AND if fits_signed(mask, 10) => (A2_andir, one(mask)),
        op::AND if (bits + 1).is_power_of_two() => (S2_extractu, smallvec::smallvec![imm(bits.count_ones()), imm(0)]),
        op::AND if (!bits).is_power_of_two() => (S2_clrbit_i, one(bits.trailing_ones().into())),
        op::AND => (A2_andir, one(mask)),
        op::OR if !fits_signed(mask, 10) && bits.is_power_of_two() => (S2_setbit_i, one(bits.trailing_zeros().into())),
        op::OR => (A2_orir, one(mask)),
        _ if bits.is_power_of_two() => (S2_togglebit_i, one(bits.trailing_zeros().into())),
        _ => return None,
    })
}

fn logic_immediate(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    works_on(edit, inst, 32)?;
    let [value, mask] = constant_last(edit, inst)?;
    let (opcode, mut sources) = logic_with_constant(edit.opcode(inst), number(edit, mask)?)?;
    sources.insert(0, value);
    select(edit, inst, opcode, &sources)
}

/// The instruction that multiplies a word by a constant.
fn multiple(value: Operand, factor: i64) -> (Opcode, [Operand; 2]) {
    if (-255..0).contains(&factor) { (M2_mpysin, [value, imm(-factor)]) } else { (M2_mpysip, [value, imm(factor)]) }
}

fn multiply_immediate(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    works_on(edit, inst, 32)?;
    let [value, factor] = constant_last(edit, inst)?;
    let (opcode, sources) = multiple(value, number(edit, factor)?);
    select(edit, inst, opcode, &sources)
}

fn multiply_halves(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    works_on(edit, inst, 32)?;
    let extended = |factor| edit.defined_by(factor, op::SEXT_INREG).filter(|[_, bits]| *bits == imm(16));
    let half = |factor| extended(factor).map(|[source, _]| source).or((sign_bits(edit, factor) > 16).then_some(factor));
    let [left, right] = edit.unpack(inst)?;
    extended(left).or(extended(right))?;
    select(edit, inst, M2_mpy_ll_s0, &[half(left)?, half(right)?])
}

fn fits_unsigned_word(function: &Function, pair: Operand) -> bool {
    KnownBits::of(function, pair).active_bits() <= 32
}

fn widening_multiply(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    works_on(edit, inst, 64)?;
    let factors: [Operand; 2] = edit.unpack(inst)?;
    if factors.iter().all(|&factor| fits_unsigned_word(edit, factor)) {
        return select(edit, inst, M2_dpmpyuu_s0, &factors);
    }
    factors.iter().all(|&factor| sign_bits(edit, factor) > 32).then(|| select(edit, inst, M2_dpmpyss_s0, &factors))?
}

fn multiply_pairs(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    works_on(edit, inst, 64)?;
    let [left, right] = edit.unpack(inst)?;
    let product = build(edit, M2_dpmpyuu_s0, &[left, right]);
    let mut top = high(edit, product);
    for (first, second) in [(left, right), (right, left)] {
        if !fits_unsigned_word(edit, first) {
            top = build(edit, M2_maci, &[top, high(edit, first), second]);
        }
    }
    select_pair(edit, inst, top, low(edit, product))
}

fn saturate(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([inner, outer_bound], is_min) = (constant_last(edit, inst)?, edit.opcode(inst) == op::SMIN);
    let [value, inner_bound] = foldable(edit, inst, inner, if is_min { op::SMAX } else { op::SMIN })?;
    let (least, most) = if is_min { (inner_bound, outer_bound) } else { (outer_bound, inner_bound) };
    let opcode = match (edit.result_type(inst), least.as_signed()?, most.as_signed()?) {
        (Type::I32, -0x8000, 0x7FFF) => A2_sath,
        (Type::I32, 0, 0xFFFF) => A2_satuh,
        (Type::I32, -0x80, 0x7F) => A2_satb,
        (Type::I32, 0, 0xFF) => A2_satub,
        (Type::I64, -0x8000_0000, 0x7FFF_FFFF) => {
            let clamped = build(edit, A2_sat, &[value]);
            return select(edit, inst, A2_sxtw, &[clamped]);
        }
        _ => return None,
    };
    select(edit, inst, opcode, &[value])
}

fn swap_pair_bytes(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    works_on(edit, inst, 64)?;
    let [pair] = edit.unpack(inst)?;
    let [top, bottom] = [low(edit, pair), high(edit, pair)].map(|word| build(edit, A2_swiz, &[word]));
    select_pair(edit, inst, top, bottom)
}

fn extend_word(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [source] = edit.unpack(inst).filter(|&[source]| edit.ty(source) == Type::I32)?;
    if edit.opcode(inst) == op::SEXT { select(edit, inst, A2_sxtw, &[source]) } else { forward(edit, inst, source) }
}

fn same_bits(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (source, ty) = (edit.source(inst, 0), edit.result_type(inst));
    if edit.opcode(inst) == op::TRUNC && ty != Type::I32 {
        return None;
    }
    forward(edit, inst, if source.is_undefined() { Operand::zero(ty) } else { source })
}

fn join_words(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [low, high] = edit.unpack(inst).filter(|_| gives_pair(edit, inst))?;
    select_pair(edit, inst, high, low)
}

fn split_pair(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (&[bottom, top], pair) = (edit.defs(inst), edit.source(inst, 0)) else { return None };
    if !is_pair(edit, pair) {
        return None;
    }
    edit.emit(op::COPY, &[bottom], &[low(edit, pair)]);
    edit.rewrite_whole(inst, op::COPY, &[top], &[high(edit, pair)]);
    Some(())
}
