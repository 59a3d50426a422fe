//! The intrinsics that are expanded, and the expansions of the scalar ones.

use super::super::emit::{add_bytes, load};
use super::{Call, Expand, Expansion, masked, vectors};
use crate::builtins::fits;
use crate::ir::{
    Align, Attributes, Constant, Editor, Flags, Opcode, Operand, Predicate, Signature, Type, bit_mask, op,
};

/// Names with spaces between them, a shape for [`fits`] and the expansion. A name that ends in a dot
/// stands for all that start with it.
type Row = (&'static str, &'static str, Expand);

#[rustfmt::skip]
const EXPANSIONS: &[Row] = &[
    ("allow.runtime.check allow.ubsan.check widenable.condition", "c=*", |_, _| Some(Operand::TRUE)),
    ("get.rounding flt.rounds", "w=", |_, call| (!call.cx.target.has_library()).then_some(Operand::int(Type::I32, 1))),
    ("instrprof.", "=*", |_, call| Some(Operand::Poison(call.ty))),
    ("ptrmask", "p=pn", mask_pointer),
    ("load.relative", "p=pn", load_relative),
    ("sincos modf", "?=F", two_results),
    ("smul.fix umul.fix smul.fix.sat umul.fix.sat sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat", "I=IIw", fixed_point),
    ("clmul", "I=II", carryless_multiply),
    ("constrained. fpbuiltin.", "?=?*", plain_float_operation),
    ("masked.load masked.gather masked.expandload", "?=???*", masked::load_lanes),
    ("masked.store masked.scatter masked.compressstore", "=???*", masked::store_lanes),
    ("vector.reverse", "?=?", vectors::reverse),
    ("vector.extract", "?=?n", vectors::extract),
    ("vector.insert", "?=??n", vectors::insert),
    ("vector.splice vector.splice.left vector.splice.right", "?=??n", vectors::splice),
    ("vector.interleave2", "?=??", vectors::interleave),
    ("vector.deinterleave2", "?=?", vectors::deinterleave),
    ("stepvector", "I=", |edit, call| vectors::steps(edit, call.ty)),
    ("get.active.lane.mask", "?=Ie", vectors::active_lanes),
];

pub fn find(name: &str) -> Option<Expansion> {
    let is_listed = |listed: &str| listed == name || listed.ends_with('.') && name.starts_with(listed);
    EXPANSIONS.iter().find(|row| row.0.split(' ').any(is_listed)).map(|&(_, shape, expand)| Expansion { shape, expand })
}

fn first_argument(edit: &mut Editor, call: &Call) -> Option<Operand> {
    Some(call.arguments[0]).filter(|&argument| edit.ty(argument) == call.ty)
}

/// Steps back by the bits that the mask clears, so that the result is still a pointer into the same object.
fn mask_pointer(edit: &mut Editor, call: &Call) -> Option<Operand> {
    let (pointer, mask) = (first_argument(edit, call)?, call.arguments[1]);
    let address = edit.build(op::PTRTOINT, edit.ty(mask), &[pointer]);
    let masked = edit.binary(op::AND, address, mask);
    let step = edit.binary(op::SUB, masked, address);
    Some(add_bytes(edit, pointer, step))
}

fn load_relative(edit: &mut Editor, call: &Call) -> Option<Operand> {
    let table = first_argument(edit, call)?;
    let entry = add_bytes(edit, table, call.arguments[1]);
    let distance = load(edit, Type::I32, entry, Align::natural(4));
    Some(add_bytes(edit, table, distance))
}

/// The struct of two values, if that is the call's type.
pub(super) fn pair(edit: &mut Editor, call: &Call, members: [Operand; 2]) -> Operand {
    let first = edit.build(op::INSERT_VALUE, call.ty, &[Operand::Poison(call.ty), members[0], Operand::Imm(0)]);
    edit.build(op::INSERT_VALUE, call.ty, &[first, members[1], Operand::Imm(1)])
}

/// The type of both members, if the call gives a pair.
pub(super) fn pair_member(call: &Call) -> Option<Type> {
    let types = &call.cx.header.types;
    types.member(call.ty, 0).filter(|&first| {
        call.ty.is_aggregate() && types.member_count(call.ty) == 2 && types.member(call.ty, 1) == Some(first)
    })
}

fn two_results(edit: &mut Editor, call: &Call) -> Option<Operand> {
    let x = call.arguments[0];
    let ty = pair_member(call).filter(|&ty| ty == edit.ty(x))?;
    let flags = Attributes::from(edit.flags(call.inst) & Flags::FAST);
    let members = if call.name == "sincos" {
        [op::FSIN, op::FCOS].map(|opcode| edit.build_with(opcode, ty, &[x], flags))
    } else {
        let whole = edit.unary(op::FTRUNC, x);
        let (is_whole, difference) = (edit.compare(Predicate::F_OEQ, x, whole), edit.binary(op::FSUB, x, whole));
        let rest = edit.select(is_whole, Operand::zero(ty), difference);
        [edit.binary(op::FCOPYSIGN, rest, x), whole]
    };
    Some(pair(edit, call, members))
}

/// Computed exactly in a wider integer. A quotient rounds down, as a product does.
fn fixed_point(edit: &mut Editor, call: &Call) -> Option<Operand> {
    let (bits, signed, divides) = (call.ty.element_bits(), call.name.starts_with('s'), call.name.contains("div"));
    let scale = call.arguments[2]
        .as_unsigned()
        .filter(|&scale| scale <= u64::from(bits - u32::from(signed && divides)))? as i64;
    let pick = |if_signed, if_unsigned| if signed { if_signed } else { if_unsigned };
    let wide = call.ty.with_element(Type::int(bits * 2));
    let [x, y] = [0, 1].map(|index| {
        let argument = crate::builtins::splat(edit, call.arguments[index], call.ty);
        edit.resize(pick(op::SEXT, op::ZEXT), argument, wide)
    });
    let mut exact = if divides {
        let scaled = edit.binary_int(op::SHL, x, scale);
        if signed { divide_rounding_down(edit, scaled, y) } else { edit.binary(op::UDIV, scaled, y) }
    } else {
        let product = edit.binary(op::MUL, x, y);
        edit.binary_int(pick(op::ASHR, op::LSHR), product, scale)
    };
    if call.name.ends_with(".sat") {
        let largest = bit_mask(bits - u32::from(signed));
        exact = edit.binary(pick(op::SMIN, op::UMIN), exact, Operand::Const(wide, largest));
        if signed {
            exact = edit.binary_int(op::SMAX, exact, !largest as i64);
        }
    }
    Some(edit.resize(op::ZEXT, exact, call.ty))
}

fn divide_rounding_down(edit: &mut Editor, x: Operand, y: Operand) -> Operand {
    let quotient = edit.binary(op::SDIV, x, y);
    let (product, signs) = (edit.binary(op::MUL, quotient, y), edit.binary(op::XOR, x, y));
    let (is_inexact, is_negative) =
        (edit.compare(Predicate::NE, product, x), edit.compare_int(Predicate::SLT, signs, 0));
    let rounded_up = edit.binary(op::AND, is_inexact, is_negative);
    let excess = edit.resize(op::ZEXT, rounded_up, edit.ty(x));
    edit.binary(op::SUB, quotient, excess)
}

fn carryless_multiply(edit: &mut Editor, call: &Call) -> Option<Operand> {
    let (x, y) = (first_argument(edit, call)?, Some(call.arguments[1]).filter(|&y| edit.ty(y) == call.ty)?);
    Some((0..call.ty.element_bits()).fold(Operand::zero(call.ty), |sum, bit| {
        let factor = edit.binary(op::AND, y, Operand::Const(call.ty, 1 << bit));
        let term = edit.binary(op::MUL, x, factor);
        edit.binary(op::XOR, sum, term)
    }))
}

/// `llvm.experimental.constrained.fadd` is `fadd` where nothing reads the exception flags. Its rounding argument is a
/// promise about the current mode, and only a target with a C library can leave the default one.
fn plain_float_operation(edit: &mut Editor, call: &Call) -> Option<Operand> {
    let text = |argument| match edit.constants.get(argument) {
        Some(Constant::MetadataString(text)) => Some(&**text),
        _ => None,
    };
    let is_directed = |text: &str| text.starts_with("round.") && !matches!(text, "round.dynamic" | "round.tonearest");
    if call.arguments.iter().filter_map(|&argument| text(argument)).any(is_directed) && !call.cx.target.has_library() {
        return None;
    }
    let values: Vec<Operand> =
        call.arguments.iter().copied().take_while(|&argument| edit.ty(argument) != Type::METADATA).collect();
    let signature = Signature::plain(call.ty, &values.iter().map(|&value| edit.ty(value)).collect::<Vec<_>>());
    let name = call.name.split_once('.')?.1;
    if name.starts_with("fcmp") {
        let predicate = Predicate::from_name(text(*call.arguments.get(2)?)?, true)?;
        return (fits("J=FF", &signature) && call.ty.element() == Type::I1)
            .then(|| edit.compare(predicate, values[0], values[1]));
    }
    let name = name.strip_prefix('l').filter(|rest| matches!(*rest, "lround" | "lrint")).unwrap_or(name);
    let row = op::ROWS
        .iter()
        .position(|row| row.spelling.rsplit('.').next() == Some(name) && row.shape.contains(['F', 'G']))?;
    let flags = if call.ty.float_format().is_some() { edit.flags(call.inst) & Flags::FAST } else { Flags::empty() };
    fits(op::ROWS[row].shape, &signature).then(|| edit.build_with(Opcode(row as u16), call.ty, &values, flags.into()))
}
