//! The results of instructions on words, pairs, predicates and short vectors.
//!
//! A word's upper 32 bits mean nothing here: they are ignored in a source, and dropped from a result.

use super::super::compounds::{ACCUMULATING, PREDICATED, SHIFT_THEN_CONSTANT};
use super::super::instructions::*;
use crate::ir::{Opcode, bit_mask, sign_extend};

pub fn compute(opcode: Opcode, sources: [u64; 4]) -> Option<u64> {
    let stages = [moves, arithmetic, bits, conditions, vectors, compounds];
    stages.iter().find_map(|stage| stage(opcode, sources))
}

fn signed(word: u64) -> i64 {
    sign_extend(word, 32)
}

fn unsigned(word: u64) -> u64 {
    word & bit_mask(32)
}

fn join(high: u64, low: u64, bits: u32) -> u64 {
    high << bits | low & bit_mask(bits)
}

fn clamp_signed(number: i64, bits: u32) -> u64 {
    number.clamp(-(1 << (bits - 1)), (1 << (bits - 1)) - 1) as u64
}

fn moves(opcode: Opcode, [a, b, c, _]: [u64; 4]) -> Option<u64> {
    Some(match opcode {
        A2_tfr | A2_tfrp | A2_tfrsi | A2_tfrpi | CONST64 | PS_tprel | PS_tpie | C2_tfrpr => a,
        C2_tfrrp => a & 0xFF,
        A2_combinew | A2_combineii | A4_combineii | A4_combineir | A4_combineri => join(a, b, 32),
        A2_combine_ll => join(a, b, 16),
        A2_combine_lh => join(a, b >> 16, 16),
        A2_combine_hl => join(a >> 16, b, 16),
        A2_combine_hh => join(a >> 16, b >> 16, 16),
        C2_mux | C2_muxir | C2_muxri | C2_muxii => [c, b][a as usize & 1],
        C2_mask => by_lane(8, |lane| (a >> lane & 1) * 0xFF),
        C2_vmux => by_lane(8, |lane| [c, b][(a >> lane) as usize & 1] >> (8 * lane)),
        A2_sxtb => sign_extend(a, 8) as u64,
        A2_sxth => sign_extend(a, 16) as u64,
        A2_sxtw => signed(a) as u64,
        A2_zxtb => a & 0xFF,
        A2_zxth => a & 0xFFFF,
        _ => return None,
    })
}

fn arithmetic(opcode: Opcode, [a, b, c, _]: [u64; 4]) -> Option<u64> {
    Some(match opcode {
        A2_add | A2_addi | A2_addp | PS_fi => a.wrapping_add(b),
        A2_sub | A2_subri | A2_subp => a.wrapping_sub(b),
        A2_addsp => b.wrapping_add_signed(signed(a)),
        A2_negp => a.wrapping_neg(),
        S4_addaddi => a.wrapping_add(b).wrapping_add(c),
        S4_subaddi => a.wrapping_add(b).wrapping_sub(c),
        S2_addasl_rrri => a.wrapping_add(b << (c & 7)),
        A2_addsat => clamp_signed(signed(a) + signed(b), 32),
        A2_subsat => clamp_signed(signed(a) - signed(b), 32),
        A2_addpsat => (a as i64).saturating_add(b as i64) as u64,
        A2_abs => signed(a).unsigned_abs(),
        A2_abssat => clamp_signed(signed(a).abs(), 32),
        A2_absp => (a as i64).unsigned_abs(),
        A2_min => signed(a).min(signed(b)) as u64,
        A2_max => signed(a).max(signed(b)) as u64,
        A2_minu => unsigned(a).min(unsigned(b)),
        A2_maxu => unsigned(a).max(unsigned(b)),
        A2_minp => (a as i64).min(b as i64) as u64,
        A2_maxp => (a as i64).max(b as i64) as u64,
        A2_minup => a.min(b),
        A2_maxup => a.max(b),
        A2_sat => clamp_signed(a as i64, 32),
        A2_sath => clamp_signed(signed(a), 16),
        A2_satb => clamp_signed(signed(a), 8),
        A2_satuh => signed(a).clamp(0, 0xFFFF) as u64,
        A2_satub => signed(a).clamp(0, 0xFF) as u64,
        M2_mpyi | M2_mpysip => a.wrapping_mul(b),
        M2_mpysin => a.wrapping_mul(b).wrapping_neg(),
        M2_mpy_ll_s0 => (sign_extend(a, 16) * sign_extend(b, 16)) as u64,
        M2_dpmpyss_s0 => (signed(a) * signed(b)) as u64,
        M2_dpmpyuu_s0 => unsigned(a) * unsigned(b),
        M2_mpy_up => (signed(a) * signed(b)) as u64 >> 32,
        M2_mpyu_up => (unsigned(a) * unsigned(b)) >> 32,
        M4_mpyrr_addi | M4_mpyri_addi | M4_mpyri_addr => a.wrapping_add(b.wrapping_mul(c)),
        M4_pmpyw => (0..32).filter(|bit| b >> bit & 1 == 1).fold(0, |product, bit| product ^ unsigned(a) << bit),
        _ => return None,
    })
}

/// Shifts left by a signed 7-bit count, so right if that is negative.
fn shift(value: i128, count: u64, rightward: bool) -> u64 {
    let left = if rightward { -sign_extend(count, 7) } else { sign_extend(count, 7) };
    (if left < 0 { value >> -left } else { value << left }) as u64
}

fn field(value: u64, width: u64, position: u64) -> u64 {
    value >> (position & 63) & bit_mask(width as u32)
}

fn bits(opcode: Opcode, [a, b, c, d]: [u64; 4]) -> Option<u64> {
    Some(match opcode {
        A2_and | A2_andir | A2_andp | C2_and => a & b,
        A2_or | A2_orir | A2_orp | C2_or => a | b,
        A2_xor | A2_xorp | C2_xor => a ^ b,
        A4_andn | A4_andnp | C2_andn => a & !b,
        A4_orn | A4_ornp | C2_orn => a | !b,
        A2_notp | C2_not => !a,
        A2_aslh => a << 16,
        A2_asrh => (signed(a) >> 16) as u64,
        S2_asl_i_r | S2_asl_r_r => shift(signed(a).into(), b, false),
        S2_asr_i_r | S2_asr_r_r => shift(signed(a).into(), b, true),
        S2_lsr_i_r | S2_lsr_r_r => shift(unsigned(a).into(), b, true),
        S4_lsli => shift(unsigned(a).into(), b, false),
        S2_asl_i_p | S2_asl_r_p => shift((a as i64).into(), b, false),
        S2_asr_i_p | S2_asr_r_p => shift((a as i64).into(), b, true),
        S2_lsr_i_p | S2_lsr_r_p => shift(a.into(), b, true),
        S2_lsl_r_p => shift(a.into(), b, false),
        S6_rol_i_r => (a as u32).rotate_left(b as u32).into(),
        S6_rol_i_p => a.rotate_left(b as u32),
        S2_extractu => field(unsigned(a), b, c),
        S2_extractup => field(a, b, c),
        S4_extract => sign_extend(field(unsigned(a), b, c), b as u32) as u64,
        S4_extractp => sign_extend(field(a, b, c), b as u32) as u64,
        S2_insert | S2_insertp => a & !(bit_mask(c as u32) << (d & 63)) | field(b, c, 0) << (d & 63),
        S2_setbit_i | S2_setbit_r => a | shift(1, b, false),
        S2_clrbit_i => a & !shift(1, b, false),
        S2_togglebit_i => a ^ shift(1, b, false),
        S2_cl0 => (a as u32).leading_zeros().into(),
        S2_cl0p => a.leading_zeros().into(),
        S2_ct0 => (a as u32).trailing_zeros().into(),
        S2_ct0p => a.trailing_zeros().into(),
        S5_popcountp => a.count_ones().into(),
        S2_brev => (a as u32).reverse_bits().into(),
        S2_brevp => a.reverse_bits(),
        A2_swiz => (a as u32).swap_bytes().into(),
        _ => return None,
    })
}

fn conditions(opcode: Opcode, [a, b, ..]: [u64; 4]) -> Option<u64> {
    let holds = match opcode {
        C2_cmpeq | C2_cmpeqi | A4_rcmpeq | A4_rcmpeqi => unsigned(a) == unsigned(b),
        C4_cmpneq | C4_cmpneqi | A4_rcmpneq | A4_rcmpneqi => unsigned(a) != unsigned(b),
        C2_cmpgt | C2_cmpgti => signed(a) > signed(b),
        C4_cmplte | C4_cmpltei => signed(a) <= signed(b),
        C2_cmpgtu | C2_cmpgtui => unsigned(a) > unsigned(b),
        C4_cmplteu | C4_cmplteui => unsigned(a) <= unsigned(b),
        C2_cmpeqp => a == b,
        C2_cmpgtp => a as i64 > b as i64,
        C2_cmpgtup => a > b,
        A4_cmpbeqi => a & 0xFF == b,
        A4_cmpbgtui => a & 0xFF > unsigned(b),
        S2_tstbit_i | S2_tstbit_r => unsigned(a) & shift(1, b, false) != 0,
        S4_ntstbit_i | S4_ntstbit_r => unsigned(a) & shift(1, b, false) == 0,
        C2_bitsclr | C2_bitsclri => unsigned(a & b) == 0,
        C4_nbitsclr | C4_nbitsclri => unsigned(a & b) != 0,
        PS_true | PS_false => opcode == PS_true,
        _ => return None,
    };
    let gives_word = matches!(opcode, A4_rcmpeq | A4_rcmpeqi | A4_rcmpneq | A4_rcmpneqi);
    Some(u64::from(holds) * if gives_word { 1 } else { 0xFF })
}

/// The pair whose lanes of this width come from a function of their index.
fn by_lane(width: u32, lane: impl Fn(u32) -> u64) -> u64 {
    (0..64 / width).fold(0, |pair, index| pair | (lane(index) & bit_mask(width)) << (index * width))
}

/// Each vector instruction that works lane by lane: its forms for bytes, halves and words, the instruction for
/// one lane, and whether lanes are signed.
const LANEWISE: &[(&[Opcode], Opcode, bool)] = &[
    (&[A2_vaddub, A2_vaddh, A2_vaddw], A2_add, false),
    (&[A2_vsubub, A2_vsubh, A2_vsubw], A2_sub, false),
    (&[A2_vminb, A2_vminh, A2_vminw], A2_min, true),
    (&[A2_vmaxb, A2_vmaxh, A2_vmaxw], A2_max, true),
    (&[A2_vminub, A2_vminuh, A2_vminuw], A2_minu, false),
    (&[A2_vmaxub, A2_vmaxuh, A2_vmaxuw], A2_maxu, false),
];

fn vectors(opcode: Opcode, [a, b, ..]: [u64; 4]) -> Option<u64> {
    let lane = |vector: u64, width: u32, index: u32, is_signed: bool| match vector >> (index * width) & bit_mask(width)
    {
        bits if is_signed => sign_extend(bits, width) as u64,
        bits => bits,
    };
    let shifted = |width, is_signed, rightward| {
        by_lane(width, |index| shift((lane(a, width, index, is_signed) as i64).into(), b, rightward))
    };
    let widened = |width: u32, is_signed| by_lane(2 * width, |index| lane(a, width, index, is_signed));
    let saturated = |width, is_signed, sign: i64| {
        by_lane(width, |index| {
            let sum = lane(a, width, index, is_signed) as i64 + sign * lane(b, width, index, is_signed) as i64;
            if is_signed { clamp_signed(sum, width) } else { sum.clamp(0, bit_mask(width) as i64) as u64 }
        })
    };
    Some(match opcode {
        A2_vaddubs => saturated(8, false, 1),
        A2_vadduhs => saturated(16, false, 1),
        A2_vaddhs => saturated(16, true, 1),
        A2_vaddws => saturated(32, true, 1),
        A2_vsububs => saturated(8, false, -1),
        A2_vsubuhs => saturated(16, false, -1),
        A2_vsubhs => saturated(16, true, -1),
        A2_vsubws => saturated(32, true, -1),
        A2_vabsh => by_lane(16, |index| (lane(a, 16, index, true) as i64).unsigned_abs()),
        A2_vabsw => by_lane(32, |index| (lane(a, 32, index, true) as i64).unsigned_abs()),
        A2_svaddh => vectors(A2_vaddh, [a, b, 0, 0])?,
        A2_svsubh => vectors(A2_vsubh, [a, b, 0, 0])?,
        S2_asl_i_vh | S2_asl_r_vh => shifted(16, true, false),
        S2_asr_i_vh | S2_asr_r_vh => shifted(16, true, true),
        S2_lsr_i_vh | S2_lsr_r_vh => shifted(16, false, true),
        S2_asl_i_vw | S2_asl_r_vw => shifted(32, true, false),
        S2_asr_i_vw | S2_asr_r_vw => shifted(32, true, true),
        S2_lsr_i_vw | S2_lsr_r_vw => shifted(32, false, true),
        M2_vmpy2s_s0 => by_lane(32, |index| lane(a, 16, index, true).wrapping_mul(lane(b, 16, index, true))),
        S2_vsplatrb => by_lane(8, |_| a),
        S2_vsplatrh => by_lane(16, |_| a),
        S2_vsxtbh | S2_vzxtbh => widened(8, opcode == S2_vsxtbh),
        S2_vsxthw | S2_vzxthw => widened(16, opcode == S2_vsxthw),
        S2_vtrunehb => by_lane(8, |index| lane(a, 16, index % 4, false)),
        S2_vtrunewh => by_lane(16, |index| lane([b, a][index as usize / 2], 32, index % 2, false)),
        _ => {
            let &(opcodes, scalar, is_signed) = LANEWISE.iter().find(|row| row.0.contains(&opcode))?;
            let width = 8 << opcodes.iter().position(|&other| other == opcode)?;
            let lanes = |index| [lane(a, width, index, is_signed), lane(b, width, index, is_signed), 0, 0];
            by_lane(width, |index| compute(scalar, lanes(index)).unwrap_or(0))
        }
    })
}

fn compounds(opcode: Opcode, [a, b, c, d]: [u64; 4]) -> Option<u64> {
    if let Some(&(plain, if_true, _)) = PREDICATED.iter().find(|row| row.1 == opcode || row.2 == opcode) {
        return if (b & 1 == 1) == (opcode == if_true) { compute(plain, [c, d, 0, 0]) } else { Some(a) };
    }
    let &(_, outer, inner) = ACCUMULATING.iter().chain(SHIFT_THEN_CONSTANT).find(|row| row.0 == opcode)?;
    compute(outer, [a, compute(inner, [b, c, 0, 0])?, 0, 0])
}
