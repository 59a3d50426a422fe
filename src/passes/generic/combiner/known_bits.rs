//! Masks and extensions that change no bit.

use crate::analysis::{KnownBits, sign_bits};
use crate::ir::{Editor, Inst, explain, op};
use crate::pipeline::{Context, Rule};

pub const KNOWN_BITS_RULES: &[Rule] = &[REDUNDANT_MASK, REDUNDANT_EXTEND];

const REDUNDANT_MASK: Rule = Rule::optimizing(
    "redundant-mask",
    &[op::AND],
    redundant_mask,
    "Every bit that the mask clears is known to be zero already.",
);

const REDUNDANT_EXTEND: Rule = Rule::optimizing(
    "redundant-extend",
    &[op::ZEXT, op::SEXT, op::ANYEXT, op::SEXT_INREG],
    redundant_extend,
    "The bits that the extension would fill are known to be right already.",
);

fn redundant_mask(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (value, mask) = super::with_constant(edit, inst)?;
    let possible = KnownBits::of(edit, value).maximum();
    (possible & !mask == 0).then_some(())?;
    edit.replace(inst, value);
    explain!(
        edit,
        REDUNDANT_MASK.id,
        "Only the bits {possible:#x} of {} can be set, and the mask keeps them all.",
        edit.show(value)
    );
    Some(())
}

fn redundant_extend(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (opcode, ty, source) = (edit.opcode(inst), edit.result_type(inst), edit.source(inst, 0));
    let (original, kept_bits) = match opcode {
        op::SEXT_INREG => (source, edit.source(inst, 1).imm()? as u32),
        _ => (edit.defined_by::<1>(source, op::TRUNC)?[0], edit.ty(source).element_bits()),
    };
    let is_idle = edit.ty(original) == ty
        && match opcode {
            op::ANYEXT => true,
            op::ZEXT => KnownBits::of(edit, original).active_bits() <= kept_bits,
            _ => sign_bits(edit, original) + kept_bits > ty.element_bits(),
        };
    is_idle.then(|| edit.replace(inst, original))
}
