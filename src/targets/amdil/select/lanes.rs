//! Moving values between lanes, and changing their width.

use super::super::instructions as il;
use super::super::registers::{constant_lane, lane_count};
use super::word;
use crate::ir::{Editor, Inst, Opcode, Operand, Operands, Part, Type, bit_mask, op};
use crate::pipeline::{Context, Rule};

pub const RULES: &[Rule] = &[
    Rule::lowering("swizzle", &[op::SHUFFLE], swizzle, "A swizzle picks any lanes of one register."),
    Rule::lowering(
        "gather-lanes",
        &[op::BUILD_VECTOR, op::MERGE, op::INSERT_ELEMENT, op::SHUFFLE],
        gather,
        "The register is filled lane by lane, through write masks.",
    ),
    Rule::lowering("read-lane", &[op::EXTRACT_ELEMENT, op::UNMERGE], read_lanes, "Any lane can be a source."),
    Rule::lowering("same-bits", &[op::BITCAST, op::FREEZE], same_bits, "Lanes have no type."),
    Rule::lowering("truncate", &[op::TRUNC], truncate, "The upper bits of a narrow value may be anything."),
    Rule::lowering(
        "extend",
        &[op::ZEXT, op::SEXT, op::ANYEXT, op::SEXT_INREG],
        extend,
        "Here the upper bits start to matter, so they are filled.",
    ),
];

/// One lane of a value: an element of a vector, a half of a 64-bit scalar, or any other scalar itself.
pub fn lane(edit: &Editor, operand: Operand, index: u32) -> Operand {
    let ty = edit.ty(operand);
    let known = match edit.defined_by::<2>(operand, op::MERGE) {
        _ if lane_count(ty) == 1 => Some(operand),
        _ if ty.is_vector() => edit.known_lane(operand, index),
        Some(halves) => Some(halves[index as usize]),
        None => constant_lane(&edit.constants, operand, index).map(|bits| word(bits.into())),
    };
    let part = || operand.value().map(|value| Operand::Part(value, Part(index as u16)));
    known.or_else(part).unwrap_or(Operand::Undef(Type::I32))
}

/// A source for an instruction that works lane by lane, where one lane can stand for a vector of copies of it.
pub fn input(edit: &Editor, operand: Operand) -> Operand {
    let ty = edit.ty(operand);
    if !ty.is_vector() {
        return operand;
    }
    let first = lane(edit, operand, 0);
    if (1..ty.lanes()).all(|index| lane(edit, operand, index) == first) { first } else { operand }
}

fn fill(edit: &mut Editor, inst: Inst, lanes: impl IntoIterator<Item = Operand>) {
    let sources: Operands = lanes.into_iter().zip(0..).flat_map(|(lane, index)| [lane, Operand::Imm(index)]).collect();
    edit.rewrite(inst, op::REG_SEQUENCE, &sources);
}

fn swizzle(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [vector, _, mask @ ..] = edit.sources(inst) else { return None };
    let is_own = |index: &i64| *index < edit.ty(*vector).lanes().into() && vector.value().is_some();
    let picks = mask.iter().map(|index| index.imm().filter(is_own).map(|index| Operand::Imm(index.max(0))));
    let sources: Operands = std::iter::once(Some(*vector)).chain(picks).collect::<Option<_>>()?;
    edit.rewrite(inst, il::SWIZZLE, &sources);
    Some(())
}

fn gather(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (sources, ty) = (edit.sources(inst), edit.result_type(inst));
    let width = edit.ty(sources[0]).lanes();
    let pick = |index: u32| match edit.opcode(inst) {
        op::INSERT_ELEMENT if sources[2].as_unsigned() == Some(index.into()) => sources[1],
        op::INSERT_ELEMENT => lane(edit, sources[0], index),
        op::SHUFFLE => match sources[2 + index as usize].imm().and_then(|picked| u32::try_from(picked).ok()) {
            Some(picked) => lane(edit, sources[usize::from(picked >= width)], picked % width),
            None => Operand::Undef(ty.element()),
        },
        _ => sources[index as usize],
    };
    let lanes: Operands = (0..lane_count(ty)).map(pick).collect();
    fill(edit, inst, lanes);
    Some(())
}

fn read_lanes(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let whole = edit.source(inst, 0);
    if let Some([_, index]) = edit.unpack(inst) {
        let lane = lane(edit, whole, index.as_unsigned()? as u32);
        edit.rewrite(inst, op::COPY, &[lane]);
        return Some(());
    }
    let halves = Operands::from_slice(edit.defs(inst));
    for (index, half) in (0..).zip(halves) {
        edit.emit(op::COPY, &[half], &[lane(edit, whole, index)]);
    }
    edit.remove(inst);
    Some(())
}

/// A boolean that was undefined may be any bits, so freezing it must make it one of the two.
fn same_bits(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (source, ty) = (edit.source(inst, 0), edit.result_type(inst));
    match source {
        _ if source.is_undefined() => edit.rewrite(inst, il::MOVE, &[Operand::zero(ty)]),
        _ if ty.element() == Type::I1 => edit.rewrite(inst, il::INE, &[source, word(0)]),
        _ => edit.rewrite(inst, op::COPY, &[source]),
    }
    Some(())
}

/// The lane or lanes that hold the low 32 bits of each element.
fn low(edit: &Editor, operand: Operand) -> Operand {
    if edit.ty(operand).is_vector() { operand } else { lane(edit, operand, 0) }
}

pub fn sign_extension(source: Operand, bits: u32) -> (Opcode, Operands) {
    (il::IBIT_EXTRACT, Operands::from_slice(&[word(bits.into()), word(0), source]))
}

fn truncate(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let source = low(edit, edit.source(inst, 0));
    let (opcode, sources) = match edit.result_type(inst).element() {
        Type::I1 => sign_extension(source, 1),
        _ => (op::COPY, Operands::from_slice(&[source])),
    };
    edit.rewrite(inst, opcode, &sources);
    Some(())
}

fn extend(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (source, kind) = (edit.source(inst, 0), edit.opcode(inst));
    let from = edit.ty(source).element_bits();
    let bits = edit.sources(inst).get(1).and_then(|kept| kept.imm()).map_or(from, |kept| kept as u32);
    let (opcode, sources) = match kind {
        op::ZEXT if bits < 32 => (il::BINARY_AND_v4i32, Operands::from_slice(&[source, word(bit_mask(bits) as i64)])),
        op::SEXT | op::SEXT_INREG if bits < 32 && from > 1 => sign_extension(source, bits),
        _ => (op::COPY, Operands::from_slice(&[source])),
    };
    if edit.result_type(inst) != Type::I64 {
        edit.rewrite(inst, opcode, &sources);
        return Some(());
    }
    let low = if opcode == op::COPY { source } else { edit.build(opcode, Type::I32, &sources) };
    let high = if kind == op::SEXT { edit.build(il::SHR, Type::I32, &[low, word(31)]) } else { word(0) };
    fill(edit, inst, [low, high]);
    Some(())
}
