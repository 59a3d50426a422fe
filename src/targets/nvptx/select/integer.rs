//! Integer arithmetic, logic and changes of width.

use super::{
    bit_type, bits_input, build, choose, choose_as_is, either_way, foldable, number_type, register, word_constant,
};
use crate::analysis::{KnownBits, sign_bits};
use crate::ir::{Editor, Inst, Keyword, Opcode, Operand, Type, op};
use crate::pipeline::{Context, Rule, roots_of};
use crate::targets::nvptx::instructions::{self as ptx, word};

/// How an instruction reads its operands.
#[derive(Clone, Copy, PartialEq)]
enum Read {
    Signed,
    Unsigned,
    Bits,
}

/// Operations that are one instruction: its opcode, how it reads, and a modifier before the type.
const DIRECT: &[(Opcode, Opcode, Read, Option<Keyword>)] = &[
    (op::ADD, ptx::ADD, Read::Signed, None),
    (op::SUB, ptx::SUB, Read::Signed, None),
    (op::MUL, ptx::MUL, Read::Signed, Some(word::LO)),
    (op::SMULH, ptx::MUL, Read::Signed, Some(word::HI)),
    (op::UMULH, ptx::MUL, Read::Unsigned, Some(word::HI)),
    (op::SDIV, ptx::DIV, Read::Signed, None),
    (op::UDIV, ptx::DIV, Read::Unsigned, None),
    (op::SREM, ptx::REM, Read::Signed, None),
    (op::UREM, ptx::REM, Read::Unsigned, None),
    (op::SMIN, ptx::MIN, Read::Signed, None),
    (op::UMIN, ptx::MIN, Read::Unsigned, None),
    (op::SMAX, ptx::MAX, Read::Signed, None),
    (op::UMAX, ptx::MAX, Read::Unsigned, None),
    (op::ABS, ptx::ABS, Read::Signed, None),
    (op::AND, ptx::AND, Read::Bits, None),
    (op::OR, ptx::OR, Read::Bits, None),
    (op::XOR, ptx::XOR, Read::Bits, None),
    (op::BITREVERSE, ptx::BREV, Read::Bits, None),
];

pub(super) const RULES: &[Rule] = &[
    Rule::optimizing(
        "mad-wide",
        &[op::ADD],
        mad_wide,
        "`mad.wide` extends two factors, multiplies and adds, all in one.",
    ),
    Rule::optimizing("mad", &[op::ADD, op::SUB], mad, "`mad` adds to a product that nothing else uses."),
    Rule::optimizing(
        "mul-wide",
        &[op::MUL, op::SHL],
        mul_wide,
        "Both factors fit in half the width, so `mul.wide` needs no extension.",
    ),
    Rule::optimizing(
        "bit-field-extract",
        &[op::AND],
        extract_field,
        "A shift and a mask of the low bits are one `bfe`.",
    ),
    Rule::optimizing(
        "bit-field-insert",
        &[op::OR],
        insert_field,
        "The value fits below the shifted one, so one `bfi` joins them.",
    ),
    Rule::optimizing("negate", &[op::SUB], negate, "Subtracting from zero is `neg`."),
    Rule::lowering("invert", &[op::XOR], invert, "An exclusive or with all ones is `not`."),
    Rule::lowering(
        "integer",
        roots_of!(DIRECT),
        direct,
        "PTX has this operation; the type modifier says how it reads its operands.",
    ),
    Rule::lowering(
        "shift",
        &[op::SHL, op::LSHR, op::ASHR],
        shift,
        "A shift takes a 32-bit count, whatever the width of its value.",
    ),
    Rule::lowering(
        "funnel-shift",
        &[op::FSHL, op::FSHR],
        funnel_shift,
        "`shf.wrap` takes its count modulo 32, as a funnel shift does.",
    ),
    Rule::lowering(
        "count-bits",
        &[op::CTPOP, op::CTLZ, op::CTTZ],
        count_bits,
        "Bit counts have 32-bit results; trailing zeros are the leading zeros of the reversal.",
    ),
    Rule::lowering("byte-swap", &[op::BSWAP], byte_swap, "`prmt` picks the four bytes in reverse."),
    Rule::lowering(
        "resize",
        &[op::TRUNC, op::ZEXT, op::SEXT, op::ANYEXT],
        resize,
        "`cvt` changes the width, extending by the sign of its source type.",
    ),
    Rule::lowering(
        "sign-extend-in-register",
        &[op::SEXT_INREG],
        sign_extend,
        "`cvt` reads a narrow type from a wide register; other widths take a signed `bfe`.",
    ),
    Rule::lowering(
        "pack",
        &[op::MERGE, op::UNMERGE],
        pack,
        "`mov` joins two registers into one, or splits one in two.",
    ),
    Rule::lowering(
        "same-bits",
        &[op::BITCAST, op::FREEZE],
        same_bits,
        "Registers are untyped, so this is only a copy.",
    ),
];

fn direct(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let &(_, opcode, read, part) = DIRECT.iter().find(|row| row.0 == edit.opcode(inst))?;
    let ty = edit.result_type(inst);
    let ty = if read == Read::Bits { bit_type(ty) } else { number_type(ty, read == Read::Signed) };
    match part {
        Some(part) => choose_as_is(edit, inst, opcode, &[part, ty]),
        None => choose_as_is(edit, inst, opcode, &[ty]),
    }
}

fn negate(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [_, value] = edit.unpack(inst).filter(|[zero, _]| zero.is_zero())?;
    choose(edit, inst, ptx::NEG, &[value], &[number_type(edit.ty(value), true)])
}

fn invert(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [value, _] = edit.unpack(inst).filter(|[_, ones]| ones.is_all_ones())?;
    choose(edit, inst, ptx::NOT, &[value], &[bit_type(edit.ty(value))])
}

/// The half-width factors of a product or a shift, and the type that extends them to its operands.
fn narrow_factors(edit: &Editor, product: Inst) -> Option<(Operand, Operand, Keyword)> {
    let ty = edit.result_type(product);
    let half = matches!(ty, Type::I32 | Type::I64).then(|| Type::int(ty.bits() / 2))?;
    let (left, right) = match (edit.opcode(product), edit.unpack(product)?) {
        (op::MUL, [left, right]) => (left, right),
        (op::SHL, [left, count]) => {
            (left, Operand::int(ty, 1 << count.as_unsigned().filter(|&count| count < half.bits().into())?))
        }
        _ => return None,
    };
    let narrow = |factor: Operand, signed: bool| {
        let original = match factor {
            Operand::Const(_, bits) => Operand::int(half, bits as i64),
            _ => edit.defined_by::<1>(factor, op::SEXT).or_else(|| edit.defined_by(factor, op::ZEXT))?[0],
        };
        let fits = || {
            if signed {
                sign_bits(edit, factor) > half.bits()
            } else {
                KnownBits::of(edit, factor).active_bits() <= half.bits()
            }
        };
        (edit.ty(original) == half && fits()).then_some(original)
    };
    [false, true]
        .into_iter()
        .find_map(|signed| Some((narrow(left, signed)?, narrow(right, signed)?, number_type(half, signed))))
}

fn mul_wide(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (left, right, ty) = narrow_factors(edit, inst)?;
    choose(edit, inst, ptx::MUL, &[left, right], &[word::WIDE, ty])
}

/// Even where the product has other users: if they all fold it too, it goes, and if not, nothing is lost.
fn mad_wide(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let pattern = |product, addend| Some((narrow_factors(edit, edit.definition(product)?)?, addend));
    let ((left, right, ty), addend) = either_way(edit, inst, pattern)?;
    choose(edit, inst, ptx::MAD, &[left, right, addend], &[word::WIDE, ty])
}

fn mad(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ty = edit.result_type(inst);
    let factors = |product| {
        foldable(edit, product, op::MUL).or_else(|| {
            let [value, count] = foldable(edit, product, op::SHL)?;
            Some([value, Operand::int(ty, 1 << count.as_unsigned().filter(|&count| count < 31)?)])
        })
    };
    let sources = if edit.opcode(inst) == op::ADD {
        either_way(edit, inst, |product, addend| factors(product).map(|[left, right]| [left, right, addend]))?
    } else {
        let [value, factor] = factors(edit.source(inst, 1))?;
        [value, Operand::int(ty, factor.as_signed()?.wrapping_neg()), edit.source(inst, 0)]
    };
    choose(edit, inst, ptx::MAD, &sources, &[word::LO, number_type(ty, true)])
}

fn extract_field(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([shifted, mask], ty) = (edit.unpack(inst)?, edit.result_type(inst));
    let length = mask.as_unsigned().filter(|&mask| mask & mask.wrapping_add(1) == 0 && ty.bits() >= 32)?.count_ones();
    let [value, start] = foldable(edit, shifted, op::LSHR).or_else(|| foldable(edit, shifted, op::ASHR))?;
    let start = start.as_unsigned().filter(|&start| start <= u64::from(ty.bits() - length))?;
    choose(
        edit,
        inst,
        ptx::BFE,
        &[value, word_constant(start), word_constant(length.into())],
        &[number_type(ty, false)],
    )
}

/// `(low & mask) | high << n`, where the mask keeps just the `n` bits below the shifted value.
fn insert_field(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ty = Some(edit.result_type(inst)).filter(|&ty| ty == Type::I32)?;
    let (high, low, start) = either_way(edit, inst, |shifted, masked| {
        let ([high, start], [low, mask]) = (foldable(edit, shifted, op::SHL)?, foldable(edit, masked, op::AND)?);
        let start = start.as_unsigned().filter(|&start| start < 32 && mask.as_unsigned() == Some((1 << start) - 1))?;
        Some((high, low, start))
    })?;
    choose(edit, inst, ptx::BFI, &[high, low, word_constant(start), word_constant(32 - start)], &[bit_type(ty)])
}

fn shift(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([value, count], ty) = (edit.unpack(inst)?, edit.result_type(inst));
    let extended = edit.defined_by(count, op::ZEXT).or_else(|| edit.defined_by(count, op::SEXT));
    let count = extended.map(|[word]| word).filter(|&word| edit.ty(word) == Type::I32).unwrap_or(count);
    let count = edit.resize(op::ZEXT, count, Type::I32);
    match edit.opcode(inst) {
        op::SHL => choose(edit, inst, ptx::SHL, &[value, count], &[bit_type(ty)]),
        opcode => choose(edit, inst, ptx::SHR, &[value, count], &[number_type(ty, opcode == op::ASHR)]),
    }
}

fn funnel_shift(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [high, low, count] = edit.unpack(inst)?;
    let direction = if edit.opcode(inst) == op::FSHL { word::LEFT } else { word::RIGHT };
    choose(edit, inst, ptx::SHF, &[low, high, count], &[direction, word::WRAP, word::B32])
}

fn count_bits(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (mut value, ty) = (edit.source(inst, 0), edit.result_type(inst));
    if edit.opcode(inst) == op::CTTZ {
        value = build(edit, ptx::BREV, ty, &[value], &[bit_type(ty)]);
    }
    let opcode = if edit.opcode(inst) == op::CTPOP { ptx::POPC } else { ptx::CLZ };
    if ty == Type::I32 {
        return choose(edit, inst, opcode, &[value], &[word::B32]);
    }
    let count = build(edit, opcode, Type::I32, &[value], &[word::B64]);
    choose(edit, inst, ptx::CVT, &[count], &[word::U64, word::U32])
}

fn byte_swap(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    choose(edit, inst, ptx::PRMT, &[edit.source(inst, 0), word_constant(0), word_constant(0x0123)], &[word::B32])
}

/// `cvt` can read a type from the low bits of a wider register, which does a mask's or a truncation's work too.
fn resize(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let (opcode, ty) = (edit.opcode(inst), edit.result_type(inst));
    let mut value = edit.source(inst, 0);
    let mut from = edit.ty(value);
    let of_byte = match opcode {
        _ if !cx.optimizes() => None,
        op::ZEXT => edit.defined_by(value, op::AND).filter(|[_, mask]| mask.as_unsigned() == Some(0xFF)),
        op::SEXT => edit.defined_by(value, op::SEXT_INREG).filter(|[_, bits]| bits.imm() == Some(8)),
        _ => None,
    };
    if let Some([whole, _]) = of_byte {
        (value, from) = (whole, Type::I8);
    }
    if let Some([wide]) = edit.defined_by(value, op::TRUNC).filter(|_| cx.optimizes()) {
        value = wide;
    }
    let value = register(edit, value);
    choose(
        edit,
        inst,
        ptx::CVT,
        &[value],
        &[number_type(ty, opcode == op::SEXT), number_type(from, opcode == op::SEXT)],
    )
}

fn sign_extend(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (value, bits, ty) = (edit.source(inst, 0), edit.source(inst, 1).imm()? as u32, edit.result_type(inst));
    let shifted =
        foldable(edit, value, op::LSHR).or_else(|| foldable(edit, value, op::ASHR)).filter(|_| ty != Type::I16);
    let field = shifted.and_then(|[whole, start]| {
        Some((whole, start.as_unsigned().filter(|&start| start <= (ty.bits() - bits).into())?))
    });
    if field.is_none() && matches!(bits, 8 | 16 | 32) {
        let value = register(edit, value);
        return choose(edit, inst, ptx::CVT, &[value], &[number_type(ty, true), number_type(Type::int(bits), true)]);
    }
    let (whole, start) = field.unwrap_or((value, 0));
    choose(edit, inst, ptx::BFE, &[whole, word_constant(start), word_constant(bits.into())], &[number_type(ty, true)])
}

fn pack(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    for index in 0..edit.sources(inst).len() {
        let source = register(edit, edit.source(inst, index));
        edit.set_source(inst, index, source);
    }
    match edit.opcode(inst) {
        op::MERGE => choose_as_is(edit, inst, ptx::PACK2, &[bit_type(edit.result_type(inst))]),
        _ => choose_as_is(edit, inst, ptx::UNPACK2, &[bit_type(edit.ty(edit.source(inst, 0)))]),
    }
}

fn same_bits(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (source, ty) = (bits_input(edit, edit.source(inst, 0)), edit.result_type(inst));
    match source {
        Operand::Value(_) => edit.rewrite(inst, op::COPY, &[source]),
        Operand::Const(_, bits) => edit.rewrite(inst, ptx::MOV, &[Operand::Const(ty, bits), bit_type(ty).into()]),
        _ => edit.rewrite(inst, ptx::MOV, &[Operand::zero(ty), bit_type(ty).into()]),
    }
    Some(())
}
