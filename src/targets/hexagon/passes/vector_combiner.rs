//! `hexagon-vector-combiner`: keeps short vectors in their registers where the legalizer would take them apart.
//!
//! ```text
//!                                      %4 = G_UMAX %0, %1
//! %2 = G_ICMP ult, %0, %1       =>     %5 = G_SUB %4, %0
//! %3 = G_SEXT %2                       %6 = G_UMIN %5, 1
//!                                      %3 = G_SUB 0, %6
//! ```
//!
//! No register holds a vector of booleans or a single byte or half, so whatever passes through one goes lane by lane.

use crate::ir::{Editor, Function, Inst, Operand, Operands, Predicate, Type, TypeKind, op};
use crate::passes::generic::combine;
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "hexagon-vector-combiner",
    title: "Combine short vectors",
    explanation: "The scalar core has instructions on vectors of bytes, halves and words, but no registers for vectors \
        of booleans or for single narrow lanes. This pass turns comparisons into masks of whole lanes, and fills a \
        vector with a narrow value by one multiplication, so that the legalizer need not work lane by lane.",
    phase: Phase::Select,
    rules: &[RULES],
    function: Some(combine),
    ..Pass::OPTIONAL
};

const RULES: &[Rule] = &[
    Rule::optimizing(
        "lane-mask",
        &[op::SEXT, op::ZEXT],
        extend_condition,
        "Lanes that differ from their maximum are the smaller ones, so arithmetic gives the mask.",
    ),
    Rule::optimizing("blend-by-mask", &[op::SELECT], blend, "The mask picks the bits in which the two vectors differ."),
    Rule::optimizing("splat-by-multiply", &[op::SHUFFLE], splat, "A multiplication repeats the lane across a word."),
];

/// Repeats a half across a word.
pub const REPEAT_HALF: i64 = 0x0001_0001;
const REPEAT_BYTE: i64 = 0x0101_0101;
/// How many levels of logic on comparisons are followed.
const LOGIC_DEPTH: u32 = 3;

/// Whether a vector falls into whole registers.
fn is_packed(ty: Type) -> bool {
    ty.is_vector()
        && ty.kind() == TypeKind::Int
        && matches!(ty.element_bits(), 8 | 16 | 32)
        && ty.bits().is_power_of_two()
        && ty.bits() >= 32
}

/// Whether a condition is logic on comparisons of vectors of this type.
fn has_mask(function: &Function, condition: Operand, ty: Type, depth: u32) -> bool {
    let Some(inst) = function.definition(condition) else { return matches!(condition, Operand::Const(..)) };
    match (function.opcode(inst), function.sources(inst)) {
        (op::ICMP, &[_, left, _]) => function.ty(left) == ty,
        (op::AND | op::OR | op::XOR, sides) => {
            depth > 0 && sides.iter().all(|&side| has_mask(function, side, ty, depth - 1))
        }
        _ => false,
    }
}

/// All ones in the lanes where the condition holds.
fn mask(edit: &mut Editor, condition: Operand, ty: Type) -> Option<Operand> {
    let Some(inst) = edit.definition(condition) else { return Some(Operand::int(ty, condition.as_signed()?)) };
    let (predicate, left, right) = match *edit.sources(inst) {
        [Operand::Predicate(predicate), left, right] => (predicate, left, right),
        [left, right] => {
            let (left, right) = (mask(edit, left, ty)?, mask(edit, right, ty)?);
            return Some(edit.binary(edit.opcode(inst), left, right));
        }
        _ => return None,
    };
    let holds_if_equal = predicate != predicate.strict();
    let strict = if holds_if_equal { predicate.inverse() } else { predicate };
    let difference = if strict == Predicate::NE {
        edit.binary(op::XOR, left, right)
    } else {
        let larger = edit.binary(if strict.is_signed() { op::SMAX } else { op::UMAX }, left, right);
        edit.binary(op::SUB, larger, if strict.unsigned() == Predicate::ULT { left } else { right })
    };
    let one_or_zero = edit.binary_int(op::UMIN, difference, 1);
    Some(if holds_if_equal {
        edit.binary_int(op::ADD, one_or_zero, -1)
    } else {
        edit.binary(op::SUB, Operand::zero(ty), one_or_zero)
    })
}

fn checked_mask(edit: &mut Editor, inst: Inst) -> Option<Operand> {
    let (condition, ty) = (edit.source(inst, 0), edit.result_type(inst));
    let is_lanewise = edit.ty(condition) == ty.with_element(Type::I1) && condition.value().is_some();
    (is_packed(ty) && is_lanewise && has_mask(edit, condition, ty, LOGIC_DEPTH)).then(|| mask(edit, condition, ty))?
}

fn extend_condition(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let mask = checked_mask(edit, inst)?;
    match edit.opcode(inst) {
        op::SEXT => edit.substitute(inst, mask),
        _ => edit.rewrite(inst, op::AND, &[mask, Operand::int(edit.ty(mask), 1)]),
    }
    Some(())
}

fn blend(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [_, if_true, if_false] = edit.unpack(inst)?;
    let mask = checked_mask(edit, inst)?;
    // Poison in a lane that is not chosen must not reach the result.
    let [if_true, if_false] = [if_true, if_false]
        .map(|side| if side.is_constant() && !side.is_undefined() { side } else { edit.unary(op::FREEZE, side) });
    let different = edit.binary(op::XOR, if_true, if_false);
    let flipped = edit.binary(op::AND, different, mask);
    edit.rewrite(inst, op::XOR, &[flipped, if_false]);
    Some(())
}

fn splat(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (ty, sources) = (edit.result_type(inst), edit.sources(inst));
    let [_, lane, index] = edit.defined_by(sources[0], op::INSERT_ELEMENT)?;
    if !is_packed(ty)
        || ty.element_bits() == 32
        || !index.is_zero()
        || sources[2..].iter().any(|&index| index != Operand::Imm(0))
    {
        return None;
    }
    let extended = edit.resize(op::ZEXT, lane, Type::I32);
    let word = edit.binary_int(op::MUL, extended, if ty.element_bits() == 8 { REPEAT_BYTE } else { REPEAT_HALF });
    let words = Operands::from_elem(word, ty.bits() as usize / 32);
    let bits = if words.len() == 1 {
        word
    } else {
        edit.build(op::BUILD_VECTOR, Type::I32.vector(words.len() as u32), &words)
    };
    edit.rewrite(inst, op::BITCAST, &[bits]);
    Some(())
}
