//! Vectors of 32 and 64 bits. The core's vector instructions work on pairs, so a 32-bit vector borrows one.

use smallvec::SmallVec;

use super::super::constants::number;
use super::super::instructions::*;
use super::super::passes::vector_combiner::REPEAT_HALF;
use super::build::*;
use super::shifts::direction;
use crate::analysis::KnownBits;
use crate::ir::{Editor, Function, Inst, Opcode, Operand, Operands, Type, bit_mask, op};
use crate::pipeline::{Context, Rule};

pub const RULES: &[Rule] = &[
    Rule::lowering(
        "vector-operation",
        &[
            op::ADD,
            op::SUB,
            op::SMIN,
            op::SMAX,
            op::UMIN,
            op::UMAX,
            op::UADDSAT,
            op::USUBSAT,
            op::SADDSAT,
            op::SSUBSAT,
            op::ABS,
        ],
        arithmetic,
        "One instruction works on all lanes.",
    ),
    Rule::lowering(
        "vector-multiply",
        &[op::MUL],
        multiply,
        "Lanes are multiplied two at a time, or one by one if they are words.",
    ),
    Rule::lowering("vector-shift", &[op::SHL, op::LSHR, op::ASHR], shift, "All lanes shift by the same count."),
    Rule::lowering(
        "vector-resize",
        &[op::ZEXT, op::SEXT, op::ANYEXT, op::TRUNC],
        resize,
        "One instruction widens or narrows all lanes.",
    ),
    Rule::lowering("extract-lane", &[op::EXTRACT_ELEMENT], extract, "The lane is shifted down to the low bits."),
    Rule::lowering("insert-lane", &[op::INSERT_ELEMENT], insert, "The lane is a bit field of the vector."),
    Rule::lowering(
        "gather-lanes",
        &[op::BUILD_VECTOR, op::SHUFFLE],
        gather,
        "Each word of the vector is put together from the words that hold its lanes.",
    ),
];

/// The vector that `inst` gives, and the position of its element among bytes, halves and words.
fn vector(function: &Function, inst: Inst) -> Option<(Type, usize)> {
    let ty = function.result_type(inst);
    ty.is_vector().then(|| (ty, ty.element_bits() as usize / 16))
}

/// The instruction that does an operation on all lanes of a vector.
pub fn lanewise(operation: Opcode, ty: Type) -> Option<Opcode> {
    let for_bytes_halves_and_words = match operation {
        op::ADD => [A2_vaddub, if ty.bits() == 32 { A2_svaddh } else { A2_vaddh }, A2_vaddw].map(Some),
        op::SUB => [A2_vsubub, if ty.bits() == 32 { A2_svsubh } else { A2_vsubh }, A2_vsubw].map(Some),
        op::SMIN => [A2_vminb, A2_vminh, A2_vminw].map(Some),
        op::SMAX => [A2_vmaxb, A2_vmaxh, A2_vmaxw].map(Some),
        op::UMIN => [A2_vminub, A2_vminuh, A2_vminuw].map(Some),
        op::UMAX => [A2_vmaxub, A2_vmaxuh, A2_vmaxuw].map(Some),
        op::UADDSAT => [Some(A2_vaddubs), Some(A2_vadduhs), None],
        op::USUBSAT => [Some(A2_vsububs), Some(A2_vsubuhs), None],
        op::SADDSAT => [None, Some(A2_vaddhs), Some(A2_vaddws)],
        op::SSUBSAT => [None, Some(A2_vsubhs), Some(A2_vsubws)],
        op::ABS => [None, Some(A2_vabsh), Some(A2_vabsw)],
        _ => return None,
    };
    *for_bytes_halves_and_words.get(ty.element_bits() as usize / 16)?
}

fn arithmetic(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let sources = Operands::from_slice(edit.sources(inst));
    select(edit, inst, lanewise(edit.opcode(inst), vector(edit, inst)?.0)?, &sources)
}

fn multiply(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ((ty, element), [left, right]) = (vector(edit, inst)?, edit.unpack(inst)?);
    let halves = [left, right].map(|factor| edit.defined_by(factor, op::SEXT).filter(|_| element == 2));
    if let [Some([left]), Some([right])] = halves {
        return select(edit, inst, M2_vmpy2s_s0, &[left, right]);
    }
    let opcode = [None, Some(M2_vmpy2s_s0), Some(M2_mpyi)][element]?;
    let bottom = build(edit, opcode, &[left, right]);
    let top = if ty.bits() == 64 { build(edit, opcode, &[high(edit, left), high(edit, right)]) } else { bottom };
    if opcode == M2_mpyi {
        select_pair(edit, inst, top, bottom)
    } else {
        select(edit, inst, S2_vtrunewh, &[top, bottom])
    }
}

/// The scalar in every lane of a vector, if it is plain to see.
pub fn splat_source(function: &Function, vector: Operand) -> Option<Operand> {
    if let Operand::Const(_, bits) = vector {
        return Some(word(bits as i64));
    }
    if let Some([words]) = function.defined_by(vector, op::BITCAST).filter(|_| function.ty(vector).element_bits() == 16)
    {
        let whole = if function.ty(words).element() != Type::I32 {
            None
        } else if is_pair(function, words) {
            splat_source(function, words)
        } else {
            Some(words)
        };
        let [half, factor] = function.defined_by(whole?, op::MUL)?;
        return (factor == word(REPEAT_HALF) && KnownBits::of(function, half).active_bits() <= 16).then_some(half);
    }
    let lanes =
        function.sources(function.definition(vector).filter(|&inst| function.opcode(inst) == op::BUILD_VECTOR)?);
    lanes.iter().all(|&lane| lane == lanes[0]).then(|| lanes[0])
}

fn shift(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    const BY_CONSTANT: [[Opcode; 3]; 2] =
        [[S2_asl_i_vh, S2_lsr_i_vh, S2_asr_i_vh], [S2_asl_i_vw, S2_lsr_i_vw, S2_asr_i_vw]];
    const BY_REGISTER: [[Opcode; 3]; 2] =
        [[S2_asl_r_vh, S2_lsr_r_vh, S2_asr_r_vh], [S2_asl_r_vw, S2_lsr_r_vw, S2_asr_r_vw]];
    let ((ty, element), [value, counts]) = (vector(edit, inst)?, edit.unpack(inst)?);
    let (count, direction) = (splat_source(edit, counts)?, direction(edit.opcode(inst)));
    match (element, number(edit, count).map(|count| count & i64::from(ty.element_bits() - 1))) {
        // Bytes shift as wider lanes do, and a mask clears the bits that crossed over.
        (0, Some(count)) if direction < 2 => {
            let shifts = if ty.bits() == 64 { BY_CONSTANT[1] } else { [S2_asl_i_r, S2_lsr_i_r, S2_asr_i_r] };
            let shifted = build(edit, shifts[direction], &[value, imm(count)]);
            let mask = Operand::int(ty, if direction == 0 { 0xFF << count } else { 0xFF >> count });
            select(edit, inst, if ty.bits() == 64 { A2_andp } else { A2_andir }, &[shifted, mask])
        }
        (0, _) => None,
        (_, Some(count)) => select(edit, inst, BY_CONSTANT[element - 1][direction], &[value, imm(count)]),
        (_, None) => select(edit, inst, BY_REGISTER[element - 1][direction], &[value, count]),
    }
}

fn resize(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ((_, element), [source]) = (vector(edit, inst)?, edit.unpack(inst)?);
    match (edit.opcode(inst), element) {
        (op::TRUNC, 0) => select(edit, inst, S2_vtrunehb, &[source]),
        (op::TRUNC, _) => select(edit, inst, A2_combine_ll, &[high(edit, source), source]),
        (op::SEXT, _) => select(edit, inst, if element == 1 { S2_vsxtbh } else { S2_vsxthw }, &[source]),
        _ => select(edit, inst, if element == 1 { S2_vzxtbh } else { S2_vzxthw }, &[source]),
    }
}

/// Where a lane's bits lie: in a word, from this bit up.
#[derive(Clone, Copy, PartialEq)]
struct Lane {
    word: Operand,
    position: u32,
}

fn lane_of(function: &Function, vector: Operand, index: u32) -> Lane {
    let position = index * function.ty(vector).element_bits();
    let word = if position < 32 { low(function, vector) } else { high(function, vector) };
    match number(function, word) {
        Some(bits) => Lane { word: self::word(bits >> (position % 32)), position: 0 },
        None => Lane { word, position: position % 32 },
    }
}

fn constant_index(function: &Function, vector: Operand, index: Operand) -> Option<u32> {
    index.as_unsigned().map(|index| (index % u64::from(function.ty(vector).lanes())) as u32)
}

fn shifted_down(edit: &mut Editor, lane: Lane) -> Operand {
    match lane.position {
        0 => lane.word,
        16 => build(edit, A2_asrh, &[lane.word]),
        position => build(edit, S2_lsr_i_r, &[lane.word, imm(position)]),
    }
}

fn bit_position(edit: &mut Editor, vector: Operand, index: Operand) -> Operand {
    build(edit, S2_asl_i_r, &[index, imm(edit.ty(vector).element_bits().trailing_zeros())])
}

fn extract(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [vector, index] = edit.unpack(inst)?;
    let Some(index) = constant_index(edit, vector, index) else {
        let position = bit_position(edit, vector, index);
        return select(edit, inst, if is_pair(edit, vector) { S2_lsr_r_p } else { S2_lsr_r_r }, &[vector, position]);
    };
    let lane = shifted_down(edit, lane_of(edit, vector, index));
    forward(edit, inst, lane)
}

fn insert(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([vector, value, index], ty) = (edit.unpack(inst)?, edit.result_type(inst));
    let width = ty.element_bits();
    if let Some(index) = constant_index(edit, vector, index) {
        let mut words = [low(edit, vector), if ty.bits() == 64 { high(edit, vector) } else { word(0) }];
        let changed = &mut words[(index * width / 32) as usize];
        let sources = [*changed, value, imm(width), imm(index * width % 32)];
        *changed = if width == 32 { value } else { build(edit, S2_insert, &sources) };
        return if ty.bits() == 64 {
            select_pair(edit, inst, words[1], words[0])
        } else {
            forward(edit, inst, words[0])
        };
    }
    let position = bit_position(edit, vector, index);
    let mask = build(edit, S2_asl_r_p, &[Operand::Const(Type::I64, bit_mask(width)), position]);
    let moved = build(edit, S2_asl_r_p, &[value, position]);
    let parts = [build(edit, A4_andnp, &[vector, mask]), build(edit, A2_andp, &[moved, mask])];
    select(edit, inst, A2_orp, &parts)
}

fn lanes(function: &Function, inst: Inst) -> SmallVec<[Lane; 8]> {
    let (sources, width) = (function.sources(inst), function.result_type(inst).element_bits());
    let plain = |word| Lane { word, position: 0 };
    if function.opcode(inst) == op::SHUFFLE {
        let count = function.ty(sources[0]).lanes();
        let pick = |index: &Operand| match index.imm().and_then(|index| u32::try_from(index).ok()) {
            Some(index) => lane_of(function, sources[usize::from(index >= count)], index % count),
            None => plain(Operand::Undef(Type::I32)),
        };
        return sources[2..].iter().map(pick).collect();
    }
    let extracted = |lane| {
        let [vector, index] = function.defined_by(lane, op::EXTRACT_ELEMENT)?;
        let index = constant_index(function, vector, index).filter(|_| function.ty(vector).element_bits() >= width)?;
        Some(lane_of(function, vector, index))
    };
    sources.iter().map(|&lane| extracted(lane).unwrap_or(plain(lane))).collect()
}

/// Puts lanes side by side. They fill a word or a half of one.
fn join(edit: &mut Editor, lanes: &[Lane], width: u32) -> Lane {
    let Some(middle) = Some(lanes.len() / 2).filter(|&middle| middle > 0) else { return lanes[0] };
    let (bottom, top) = (join(edit, &lanes[..middle], width), join(edit, &lanes[middle..], width));
    let half = width * middle as u32;
    let word = match (number(edit, bottom.word), number(edit, top.word)) {
        _ if top.word.is_undefined() && bottom.position % (2 * half) == 0 => return bottom,
        _ if top.word == bottom.word && top.position == bottom.position + half && bottom.position % (2 * half) == 0 => {
            return bottom;
        }
        (Some(bottom), Some(top)) => word(top << half | bottom & bit_mask(half) as i64),
        _ if half == 16 => {
            let opcodes = [A2_combine_ll, A2_combine_lh, A2_combine_hl, A2_combine_hh];
            build(edit, opcodes[(top.position / 8 + bottom.position / 16) as usize], &[top.word, bottom.word])
        }
        _ => {
            let sources = [shifted_down(edit, bottom), shifted_down(edit, top), imm(half), imm(half)];
            build(edit, S2_insert, &sources)
        }
    };
    Lane { word, position: 0 }
}

fn gather(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (lanes, ty) = (lanes(edit, inst), edit.result_type(inst));
    let (width, per_word) = (ty.element_bits(), 32 / ty.element_bits() as usize);
    let is_splat = lanes.len() > 2 && lanes.iter().all(|&lane| lane == lanes[0]);
    let splat = is_splat.then(|| shifted_down(edit, lanes[0]));
    let words: SmallVec<[Operand; 2]> = match splat {
        Some(half) if width == 16 => return select(edit, inst, S2_vsplatrh, &[half]),
        Some(byte) => SmallVec::from_elem(build(edit, S2_vsplatrb, &[byte]), lanes.len() / 4),
        None => lanes.chunks(per_word).map(|lanes| join(edit, lanes, width).word).collect(),
    };
    if let [bottom, top] = words[..] { select_pair(edit, inst, top, bottom) } else { forward(edit, inst, words[0]) }
}
