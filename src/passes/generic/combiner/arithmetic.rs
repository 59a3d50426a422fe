//! Integer arithmetic and logic with constants.

use super::with_constant;
use crate::analysis::KnownBits;
use crate::ir::{Editor, Flags, Inst, Operand, bit_mask, op};
use crate::pipeline::{Context, Rule};

pub(super) const RULES: &[Rule] = &[
    Rule::optimizing("multiply-to-shift", &[op::MUL], multiply_to_shift, "Multiplying by a power of two is a shift."),
    Rule::optimizing(
        "subtract-to-add",
        &[op::SUB],
        subtract_to_add,
        "Subtracting a constant is adding its negation, which more rules understand.",
    ),
    Rule::optimizing(
        "merge-constants",
        &[op::ADD, op::MUL, op::AND, op::OR, op::XOR, op::SHL, op::LSHR, op::ASHR],
        merge_constants,
        "The same operation is applied twice with constants, so one with their combination does it.",
    ),
    Rule::optimizing(
        "shifts-to-mask",
        &[op::SHL, op::LSHR, op::ASHR],
        shifts_to_mask,
        "Shifting there and back only clears or fills the bits at one end.",
    ),
    Rule::optimizing("add-negation", &[op::ADD], add_negation, "Adding a negated value is subtracting it."),
    Rule::optimizing(
        "logical-shift",
        &[op::ASHR],
        logical_shift,
        "The value is never negative, so there is no sign to fill with.",
    ),
    Rule::optimizing(
        "shift-past-offset",
        &[op::SHL],
        shift_past_offset,
        "The constant is added after the shift, where an address can absorb it.",
    ),
];

fn multiply_to_shift(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (value, factor) = with_constant(edit, inst).filter(|(_, factor)| factor.is_power_of_two())?;
    edit.rewrite(inst, op::SHL, &[value, Operand::int(edit.ty(value), factor.ilog2().into())]);
    Some(())
}

fn subtract_to_add(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (value, constant) = with_constant(edit, inst)?;
    edit.rewrite(inst, op::ADD, &[value, Operand::int(edit.ty(value), constant.wrapping_neg() as i64)]);
    Some(())
}

fn merge_constants(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (opcode, ty) = (edit.opcode(inst), edit.result_type(inst));
    let (inner, second) = with_constant(edit, inst)?;
    let definition = edit.definition(inner).filter(|&definition| edit.opcode(definition) == opcode)?;
    let (value, first) = with_constant(edit, definition)?;
    // Reaching past a value that others use would keep both it and its operand alive.
    edit.has_one_use(inner).then_some(())?;
    let merged = match opcode {
        op::SHL | op::LSHR | op::ASHR => {
            Operand::Const(ty, first.checked_add(second).filter(|&count| count < ty.element_bits().into())?)
        }
        _ => edit.fold(opcode, ty, &[Operand::Const(ty, first), Operand::Const(ty, second)])?,
    };
    edit.rewrite(inst, opcode, &[value, merged]);
    Some(())
}

fn shifts_to_mask(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (opcode, ty) = (edit.opcode(inst), edit.result_type(inst));
    let (inner, count) = with_constant(edit, inst).filter(|&(_, count)| count < ty.element_bits().into())?;
    let [value, _] = edit
        .defined_by(inner, if opcode == op::SHL { op::LSHR } else { op::SHL })
        .filter(|[_, first]| first.as_unsigned() == Some(count))?;
    let kept = ty.element_bits() - count as u32;
    match opcode {
        op::ASHR if matches!(kept, 8 | 16 | 32) => {
            edit.rewrite(inst, op::SEXT_INREG, &[value, Operand::Imm(kept.into())])
        }
        op::ASHR => return None,
        op::LSHR => edit.rewrite(inst, op::AND, &[value, Operand::Const(ty, bit_mask(kept))]),
        _ => edit.rewrite(inst, op::AND, &[value, Operand::Const(ty, bit_mask(kept) << count)]),
    }
    Some(())
}

fn add_negation(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [left, right] = edit.unpack(inst)?;
    let negated =
        |operand| edit.defined_by(operand, op::SUB).filter(|[zero, _]| zero.is_zero()).map(|[_, value]| value);
    let sources = negated(right).map(|value| [left, value]).or_else(|| negated(left).map(|value| [right, value]))?;
    edit.rewrite(inst, op::SUB, &sources);
    Some(())
}

fn logical_shift(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    KnownBits::of(edit, edit.source(inst, 0)).is_non_negative().then(|| edit.set_opcode(inst, op::LSHR))
}

fn shift_past_offset(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ty = edit.result_type(inst);
    let (sum, count) =
        with_constant(edit, inst).filter(|&(sum, count)| edit.has_one_use(sum) && count < 8 && ty.bits() >= 32)?;
    let (value, addend) = with_constant(edit, edit.definition(sum).filter(|&sum| edit.opcode(sum) == op::ADD)?)?;
    let result = edit.result(inst).filter(|&result| edit.has_one_use(result))?;
    let user = edit
        .users(result)
        .next()
        .filter(|&user| edit.opcode(user) == op::ADD && edit.block_of(user) == edit.block_of(inst))?;
    let address = edit.result(user)?;
    let is_address = |(access, index): (Inst, usize)| match edit.opcode(access) {
        op::LOAD | op::ZEXTLOAD | op::SEXTLOAD => true,
        opcode => opcode == op::STORE && index == 1,
    };
    (edit.use_count(address) <= 4 && edit.uses(address).all(is_address)).then_some(())?;
    let base = edit.sources(user).iter().copied().find(|&source| source != result.into())?;
    edit.set_source(inst, 0, value);
    edit.set_flags(inst, Flags::empty());
    let indexed = edit.before(user).binary(op::ADD, base, result.into());
    edit.rewrite(user, op::ADD, &[indexed, Operand::int(ty, (addend << count) as i64)]);
    Some(())
}
