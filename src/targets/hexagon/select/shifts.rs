//! Shifts, rotations and bit fields.
//!
//! The core reads a count in a register as a signed 7-bit number. A plain shift by the width or more is poison, so it
//! needs no mask; a funnel shift reduces its count, so it does.

use super::super::constants::number;
use super::super::instructions::*;
use super::super::properties::fits_signed;
use super::build::*;
use crate::ir::{Editor, Function, Inst, Opcode, Operand, op};
use crate::pipeline::{Context, Rule};

pub const RULES: &[Rule] = &[
    Rule::optimizing(
        "extract-field",
        &[op::AND, op::LSHR, op::ASHR, op::SEXT_INREG],
        extract_field,
        "A shift and a mask, or two shifts, read one field: `extract` does both.",
    ),
    Rule::lowering("sign-extend-field", &[op::SEXT_INREG], sign_extend_field, "The low bits are a signed field."),
    Rule::lowering(
        "shift-immediate",
        &[op::SHL, op::LSHR, op::ASHR],
        shift_immediate,
        "The count goes into the instruction.",
    ),
    Rule::lowering(
        "shift-by-register",
        &[op::SHL, op::LSHR, op::ASHR],
        shift_by_register,
        "The count is in a register.",
    ),
    Rule::lowering(
        "funnel-shift-immediate",
        &[op::FSHL, op::FSHR],
        funnel_immediate,
        "A funnel shift by a constant is a rotation, or two shifts joined by `or`.",
    ),
    Rule::lowering(
        "funnel-shift-by-register",
        &[op::FSHL, op::FSHR],
        funnel_by_register,
        "The count is masked first, because the core would read it as a signed 7-bit number.",
    ),
];

/// The position of a shift's instructions in the tables.
pub fn direction(opcode: Opcode) -> usize {
    usize::from(opcode != op::SHL) + usize::from(opcode == op::ASHR)
}

/// For words, then for pairs.
const BY_CONSTANT: [[Opcode; 3]; 2] = [[S2_asl_i_r, S2_lsr_i_r, S2_asr_i_r], [S2_asl_i_p, S2_lsr_i_p, S2_asr_i_p]];
const BY_REGISTER: [[Opcode; 3]; 2] = [[S2_asl_r_r, S2_lsr_r_r, S2_asr_r_r], [S2_asl_r_p, S2_lsr_r_p, S2_asr_r_p]];

fn scalar_width(function: &Function, inst: Inst) -> Option<u32> {
    let ty = function.result_type(inst);
    (ty.is_int() && ty.bits() >= 32).then(|| ty.bits())
}

struct Field {
    of: Operand,
    width: u32,
    position: u32,
    signed: bool,
}

fn right_shift(function: &Function, user: Inst, shifted: Operand) -> Option<(Operand, u32)> {
    let [of, by] = nearby(function, user, shifted, op::LSHR).or_else(|| nearby(function, user, shifted, op::ASHR))?;
    by.as_unsigned().filter(|&by| by < 64).map(|by| (of, by as u32))
}

fn find_field(function: &Function, inst: Inst, size: u32) -> Option<Field> {
    let count = |operand: Operand| operand.as_unsigned().filter(|&count| count < size.into()).map(|count| count as u32);
    let mask_width = |mask: u64| mask.wrapping_add(1).is_power_of_two().then(|| mask.count_ones());
    let [inner, last] = function.unpack(inst)?;
    let shifted_right = || {
        let Some([pair]) = nearby(function, inst, inner, op::TRUNC) else {
            return right_shift(function, inst, inner).filter(|&(_, by)| by < size);
        };
        let (pair, by) = right_shift(function, inst, pair)?;
        Some((if by < 32 { low(function, pair) } else { high(function, pair) }, by % 32))
    };
    let opcode = function.opcode(inst);
    let (width, (of, position)) = match opcode {
        op::AND => (mask_width(last.as_unsigned()?)?, shifted_right()?),
        op::SEXT_INREG => (last.imm()? as u32, shifted_right()?),
        _ if let Some([of, left]) = nearby(function, inst, inner, op::SHL) => {
            (size - count(last)?, (of, count(last)?.checked_sub(count(left)?)?))
        }
        op::LSHR => {
            let [of, mask] = nearby(function, inst, inner, op::AND)?;
            (mask_width(mask.as_unsigned()? >> count(last)?)?, (of, count(last)?))
        }
        _ => return None,
    };
    let signed = matches!(opcode, op::ASHR | op::SEXT_INREG);
    (width > 0 && width < size && width + position <= size).then_some(Field { of, width, position, signed })
}

fn select_field(edit: &mut Editor, inst: Inst, Field { of, width, position, signed }: Field) -> Option<()> {
    let opcode = match (gives_pair(edit, inst), signed, width, position) {
        (false, true, 8, 0) => return select(edit, inst, A2_sxtb, &[of]),
        (false, true, 16, 0) => return select(edit, inst, A2_sxth, &[of]),
        (false, false, 8, 0) => return select(edit, inst, A2_zxtb, &[of]),
        (false, false, 16, 0) => return select(edit, inst, A2_zxth, &[of]),
        (false, true, 16, 16) => return select(edit, inst, A2_asrh, &[of]),
        (true, true, 32, 0) => return select(edit, inst, A2_sxtw, &[of]),
        (false, true, ..) => S4_extract,
        (false, false, ..) => S2_extractu,
        (true, true, ..) => S4_extractp,
        (true, false, ..) => S2_extractup,
    };
    select(edit, inst, opcode, &[of, imm(width), imm(position)])
}

fn extract_field(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let field = find_field(edit, inst, scalar_width(edit, inst)?)?;
    select_field(edit, inst, field)
}

fn sign_extend_field(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [of, width] = edit.unpack(inst)?;
    let width = u32::try_from(width.imm()?).ok()?;
    if width >= scalar_width(edit, inst)? {
        return forward(edit, inst, of);
    }
    select_field(edit, inst, Field { of, width, position: 0, signed: true })
}

fn shift_immediate(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([value, count], size) = (edit.unpack(inst)?, scalar_width(edit, inst)?);
    let count = number(edit, count)? & i64::from(size - 1);
    match BY_CONSTANT[size as usize / 64][direction(edit.opcode(inst))] {
        S2_asl_i_r if count == 16 => select(edit, inst, A2_aslh, &[value]),
        S2_asr_i_r if count == 16 => select(edit, inst, A2_asrh, &[value]),
        opcode => select(edit, inst, opcode, &[value, imm(count)]),
    }
}

fn shift_by_register(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([value, count], size) = (edit.unpack(inst)?, scalar_width(edit, inst)?);
    let opcode = BY_REGISTER[size as usize / 64][direction(edit.opcode(inst))];
    let is_small = opcode == S2_asl_r_r && number(edit, value).is_some_and(|value| fits_signed(value, 6));
    select(edit, inst, if is_small { S4_lsli } else { opcode }, &[value, count])
}

fn funnel_immediate(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([top, bottom, count], size) = (edit.unpack(inst)?, i64::from(scalar_width(edit, inst)?));
    let (count, is_left) = (number(edit, count)? & (size - 1), edit.opcode(inst) == op::FSHL);
    if count == 0 {
        return forward(edit, inst, if is_left { top } else { bottom });
    }
    let left = if is_left { count } else { size - count };
    let [rotate, right, merge] =
        if size == 64 { [S6_rol_i_p, S2_lsr_i_p, S2_asl_i_p_or] } else { [S6_rol_i_r, S2_lsr_i_r, S2_asl_i_r_or] };
    if top == bottom {
        return select(edit, inst, rotate, &[top, imm(left)]);
    }
    let carried = build(edit, right, &[bottom, imm(size - left)]);
    select(edit, inst, merge, &[carried, top, imm(left)])
}

fn funnel_by_register(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([top, bottom, count], size) = (edit.unpack(inst)?, scalar_width(edit, inst)?);
    let (count, is_left) = (build(edit, A2_andir, &[count, imm(size - 1)]), edit.opcode(inst) == op::FSHL);
    if size == 32 {
        let both = build_pair(edit, top, bottom);
        let shifted = build(edit, if is_left { S2_asl_r_p } else { S2_lsr_r_p }, &[both, count]);
        return forward(edit, inst, if is_left { high(edit, shifted) } else { shifted });
    }
    // For a count of 0 the rest is 64, which the core reads as -64: either way no bit is left.
    let rest = build(edit, A2_subri, &[imm(64), count]);
    if is_left {
        let kept = build(edit, S2_asl_r_p, &[top, count]);
        select(edit, inst, S2_lsr_r_p_or, &[kept, bottom, rest])
    } else {
        let kept = build(edit, S2_lsr_r_p, &[bottom, count]);
        let carried = build(edit, S2_lsl_r_p, &[top, rest]);
        select(edit, inst, A2_orp, &[kept, carried])
    }
}
