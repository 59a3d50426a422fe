//! Extensions and truncations, with each other and with memory.

use crate::ir::{Attributes, Editor, Inst, Opcode, Operand, Properties, bit_mask, op};
use crate::pipeline::{Context, Rule};

pub(super) const RULES: &[Rule] = &[
    Rule::optimizing(
        "merge-casts",
        &[op::ZEXT, op::SEXT, op::TRUNC],
        merge_casts,
        "Two changes of width in a row are one.",
    ),
    Rule::optimizing(
        "extend-in-place",
        &[op::ZEXT, op::SEXT],
        extend_in_place,
        "Truncating and extending again only changes the upper bits of the original.",
    ),
    Rule::optimizing(
        "narrow-operation",
        &[op::TRUNC],
        narrow_operation,
        "Only the low bits are wanted, and they depend only on the operands' low bits.",
    ),
    Rule::optimizing(
        "high-product",
        &[op::TRUNC],
        high_product,
        "The upper half of a product of extended values has an operation of its own.",
    ),
];

pub(super) const LOAD_RULES: &[Rule] = &[Rule::optimizing(
    "extending-load",
    &[op::ZEXT, op::SEXT, op::SEXT_INREG],
    extending_load,
    "The load can extend what it reads by itself.",
)];

fn merge_casts(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let inner = edit.definition(edit.source(inst, 0))?;
    let original = *edit.sources(inner).first()?;
    let opcode = match (edit.opcode(inst), edit.opcode(inner)) {
        (op::ZEXT | op::SEXT, op::ZEXT) | (op::SEXT, op::SEXT) | (op::TRUNC, op::TRUNC) => edit.opcode(inner),
        (op::TRUNC, extension @ (op::ZEXT | op::SEXT)) => {
            match edit.ty(original).bits().cmp(&edit.result_type(inst).bits()) {
                std::cmp::Ordering::Less => extension,
                std::cmp::Ordering::Equal => return None,
                std::cmp::Ordering::Greater => op::TRUNC,
            }
        }
        _ => return None,
    };
    edit.rewrite(inst, opcode, &[original]);
    Some(())
}

fn extend_in_place(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (narrow, ty) = (edit.source(inst, 0), edit.result_type(inst));
    let [original] =
        edit.defined_by(narrow, op::TRUNC).filter(|&[original]| edit.ty(original) == ty && ty.element_bits() <= 64)?;
    let bits = edit.ty(narrow).element_bits();
    match edit.opcode(inst) {
        op::ZEXT => edit.rewrite(inst, op::AND, &[original, Operand::Const(ty, bit_mask(bits))]),
        _ => edit.rewrite(inst, op::SEXT_INREG, &[original, Operand::Imm(bits.into())]),
    }
    Some(())
}

/// Fires only where each operand narrows for free, so that no truncation is added.
fn narrow_operation(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (wide, ty) = (edit.source(inst, 0), edit.result_type(inst));
    let operation = edit.definition(wide).filter(|_| edit.has_one_use(wide) && ty.bits() >= 32)?;
    let opcode = edit.opcode(operation);
    matches!(opcode, op::ADD | op::SUB | op::MUL | op::AND | op::OR | op::XOR).then_some(())?;
    let narrowed = |source: Operand| match source {
        Operand::Const(_, bits) => Some(Operand::Const(ty, bits & bit_mask(ty.element_bits()))),
        _ => edit
            .defined_by(source, op::ZEXT)
            .or_else(|| edit.defined_by(source, op::SEXT))
            .map(|[narrow]| narrow)
            .filter(|&narrow| edit.ty(narrow) == ty),
    };
    let [left, right] = edit.unpack(operation)?;
    let sources = match (narrowed(left), narrowed(right)) {
        (None, None) => return None,
        // The one truncation moves from the result to an operand.
        (narrow_left, narrow_right) => [(narrow_left, left), (narrow_right, right)]
            .map(|(narrow, wide)| narrow.unwrap_or_else(|| edit.resize(op::ZEXT, wide, ty))),
    };
    edit.rewrite(inst, opcode, &sources);
    Some(())
}

fn high_product(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (shifted, ty) = (edit.source(inst, 0), edit.result_type(inst));
    let [product, count] = edit.defined_by(shifted, op::LSHR).or_else(|| edit.defined_by(shifted, op::ASHR))?;
    let is_half = ty.is_int()
        && ty.bits() >= 32
        && count.as_unsigned() == Some(ty.bits().into())
        && edit.ty(product).bits() == 2 * ty.bits();
    let [left, right] = edit.defined_by(product, op::MUL).filter(|_| is_half && edit.has_one_use(product))?;
    let narrow = |source: Operand, extension: Opcode| match source {
        Operand::Const(_, bits) if bits <= bit_mask(ty.bits() - u32::from(extension == op::SEXT)) => {
            Some(Operand::Const(ty, bits))
        }
        _ => edit.defined_by(source, extension).map(|[narrow]| narrow).filter(|&narrow| edit.ty(narrow) == ty),
    };
    let (opcode, sources) = [(op::UMULH, op::ZEXT), (op::SMULH, op::SEXT)]
        .into_iter()
        .find_map(|(opcode, extension)| Some((opcode, [narrow(left, extension)?, narrow(right, extension)?])))?;
    edit.rewrite(inst, opcode, &sources);
    Some(())
}

/// The load stays where it is, so it passes no store. Its other users get a truncation.
fn extending_load(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let (loaded, ty) = (edit.source(inst, 0), edit.result_type(inst));
    let load =
        edit.definition(loaded).filter(|&load| matches!(edit.opcode(load), op::LOAD | op::ZEXTLOAD | op::SEXTLOAD))?;
    let Attributes { ty: memory, align, .. } = edit.attributes(load);
    let opcode = match (edit.opcode(inst), edit.opcode(load)) {
        (op::SEXT_INREG, _) if edit.source(inst, 1).imm() == Some(memory.bits().into()) => op::SEXTLOAD,
        (op::ZEXT | op::SEXT, op::ZEXTLOAD) => op::ZEXTLOAD,
        (op::SEXT, op::SEXTLOAD) => op::SEXTLOAD,
        (op::ZEXT, op::LOAD) if edit.ty(loaded) == memory => op::ZEXTLOAD,
        (op::SEXT, op::LOAD) if edit.ty(loaded) == memory => op::SEXTLOAD,
        _ => return None,
    };
    let is_plain = memory.is_int() && matches!(memory.bits(), 8 | 16 | 32) && align.bytes() * 8 >= memory.bits().into();
    let may_share = !edit.is(Properties::LEGALIZED)
        && !cx.target.has_registers(memory)
        && edit.ty(loaded) == memory
        && edit.opcode(inst) != op::SEXT_INREG;
    (is_plain
        && !edit.attributes(load).is_atomic()
        && cx.target.has_extending_load(ty)
        && (edit.has_one_use(loaded) || may_share))
        .then_some(())?;
    let (result, address) = (edit.defs(inst)[0], edit.source(load, 0));
    edit.absorb(inst, load);
    edit.remove(inst);
    edit.rewrite_whole(load, opcode, &[result], &[address]);
    if edit.use_count(loaded.value()?) > 0 {
        edit.after(load).emit(op::TRUNC, &[loaded], &[result]);
    }
    Some(())
}
