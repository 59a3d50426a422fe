//! `spirv-prelegalizer-combiner`: finds the formulas that the extended instruction sets have a function for.
//!
//! ```text
//! %2 = G_FSUB %0, %1
//! %3 = G_FLENGTH %2      =>      %3 = G_FDISTANCE %0, %1
//! ```
//!
//! It is the shared engine with SPIR-V's rules: one pass, no change to the control-flow graph. A rule rewrites only
//! its root. The engine then removes the parts that have no other user. `retarget` has turned `llvm.spv.*` and OpenCL's
//! built-ins into the same operations, so each rule matches both.

use crate::ir::{Editor, Flags, Function, Inst, Operand, Predicate, Type, decline, explain, op};
use crate::passes::generic::{KNOWN_BITS_RULES, MATRIX_RULES, combine};
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::targets::spirv::Spirv;
use crate::targets::spirv::instructions::OpExtInst;
use crate::targets::spirv::types::is_plain_leaf;
use crate::targets::spirv::words::glsl;

pub const COMBINER: Pass = Pass {
    id: "spirv-prelegalizer-combiner",
    title: "Combine before legalizing",
    explanation: "Recognises formulas that OpenCL.std or GLSL.std.450 has as one function, such as the length of a \
        difference, which is a distance. It also writes matrix operations as shuffles and dot products, and drops masks \
        and extensions that the known bits prove idle. It runs before the legalizer, while vectors are still whole.",
    phase: Phase::Select,
    rules: &[&[DISTANCE, NORMALIZE, FACEFORWARD, DEGREES, LDEXP], MATRIX_RULES, KNOWN_BITS_RULES],
    function: Some(combine),
    ..Pass::REQUIRED
};

const DISTANCE: Rule =
    Rule::optimizing("length-to-distance", &[op::FLENGTH], distance, "`length(a - b)` is `distance(a, b)`.").inexact();
const NORMALIZE: Rule =
    Rule::optimizing("fdiv-to-normalize", &[op::FDIV], normalize, "`v / length(v)` is `normalize(v)`.").inexact();
const FACEFORWARD: Rule = Rule::optimizing(
    "select-to-faceforward",
    &[op::SELECT],
    faceforward,
    "`dot(i, g) < 0 ? n : -n` is `faceforward(n, i, g)`.",
);
const DEGREES: Rule =
    Rule::optimizing("fmul-to-degrees", &[op::FMUL], degrees, "`x * (180 / π)` is `degrees(x)`.").inexact();
const LDEXP: Rule =
    Rule::optimizing("fmul-exp2-to-ldexp", &[op::FMUL], ldexp, "`x * exp2(n)`, for an integer `n`, is `ldexp(x, n)`.")
        .inexact();

fn distance(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [from, to] = edit.defined_by(edit.source(inst, 0), op::FSUB)?;
    edit.rewrite(inst, op::FDISTANCE, &[from, to]);
    explain!(edit, DISTANCE.id, "the length of {} - {} is the distance between them", edit.show(from), edit.show(to));
    Some(())
}

fn normalize(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let [vector, divisor] = edit.unpack(inst)?;
    edit.defined_by(unsplat(edit, divisor), op::FLENGTH).filter(|&[measured]| measured == vector)?;
    let target: &Spirv = cx.subtarget();
    if edit.flags(inst).contains(Flags::NNAN) {
        edit.rewrite(inst, op::FNORMALIZE, &[vector]);
    } else if target.is_vulkan && is_plain_leaf(target, edit.ty(vector)) {
        // GLSL's function is this very division. The shared operation is OpenCL's.
        edit.rewrite(inst, OpExtInst, &[glsl::Normalize.into(), vector]);
    } else {
        decline!(
            edit,
            NORMALIZE.id,
            inst,
            "normalize(0) is 0 where the division gives NaN, and the division is not `nnan`"
        );
        return None;
    }
    explain!(edit, NORMALIZE.id, "{} is divided by its own length", edit.show(vector));
    Some(())
}

fn faceforward(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let [condition, normal, flipped] = edit.unpack(inst)?;
    let comparison = edit.definition(unsplat(edit, condition)).filter(|&it| edit.opcode(it) == op::FCMP)?;
    let (predicate, dot) = compared_with_zero(edit, comparison).filter(|(it, _)| it.ordered() == Predicate::F_OLT)?;
    let scalar_product = || edit.defined_by(dot, op::FMUL).filter(|_| !edit.ty(dot).is_vector());
    let [incident, reference] = edit.defined_by(dot, op::FDOT).or_else(scalar_product)?;
    (negates(edit, flipped, normal) || negates(edit, normal, flipped)).then_some(())?;

    let obstacle = if !cx.subtarget::<Spirv>().is_vulkan {
        "faceforward exists only in Vulkan"
    } else if predicate != Predicate::F_OLT && !edit.flags(comparison).contains(Flags::NNAN) {
        "the unordered comparison holds for NaN, where faceforward negates, and it is not `nnan`"
    } else if edit.ty(incident) != edit.ty(normal) {
        "faceforward needs three operands of one type"
    } else {
        edit.rewrite(inst, op::FFACEFORWARD, &[normal, incident, reference]);
        explain!(edit, FACEFORWARD.id, "{} is negated unless a dot product is below zero", edit.show(normal));
        return Some(());
    };
    decline!(edit, FACEFORWARD.id, inst, "{obstacle}");
    None
}

fn degrees(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let ty = Some(edit.result_type(inst)).filter(|ty| ty.element_bits() <= 64)?;
    let factor = Operand::float(ty, 180.0 / std::f64::consts::PI);
    let [radians, _] = both_orders(edit.unpack(inst)?).find(|&[_, other]| other == factor)?;
    if cx.subtarget::<Spirv>().is_vulkan && ty.element() == Type::F64 {
        decline!(edit, DEGREES.id, inst, "GLSL.std.450 has no degrees for `double`");
        return None;
    }
    edit.rewrite(inst, op::FDEGREES, &[radians]);
    explain!(edit, DEGREES.id, "{} is multiplied by 180/π", edit.show(radians));
    Some(())
}

fn ldexp(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (value, exponent) = both_orders(edit.unpack(inst)?).find_map(|[value, power]| {
        let [converted] = edit.defined_by(power, op::FEXP2)?;
        let [exponent] = edit.defined_by(converted, op::SITOFP)?;
        (edit.ty(exponent).element() != Type::I1).then_some((value, exponent))
    })?;
    if !edit.flags(inst).contains(Flags::REASSOC) {
        decline!(
            edit,
            LDEXP.id,
            inst,
            "exp2 can overflow or vanish where ldexp does not, and the product is not `reassoc`"
        );
        return None;
    }
    edit.rewrite(inst, op::FLDEXP, &[value, exponent]);
    explain!(edit, LDEXP.id, "{} is scaled by 2 to the integer {}", edit.show(value), edit.show(exponent));
    Some(())
}

fn both_orders([left, right]: [Operand; 2]) -> impl Iterator<Item = [Operand; 2]> {
    [[left, right], [right, left]].into_iter()
}

/// A comparison as `operand predicate 0`.
fn compared_with_zero(function: &Function, comparison: Inst) -> Option<(Predicate, Operand)> {
    let [predicate, left, right] = function.unpack(comparison)?;
    match (left.as_float(), right.as_float()) {
        (_, Some(0.0)) => Some((predicate.predicate()?, left)),
        (Some(0.0), _) => Some((predicate.predicate()?.swapped(), right)),
        _ => None,
    }
}

/// Whether `negated` is `-value`, down to the sign of zero.
fn negates(function: &Function, negated: Operand, value: Operand) -> bool {
    let ty = function.ty(value);
    let lane = |vector, index| function.constants.member(vector, index, ty.element());
    let is_opposite = |index| match (lane(negated, index), lane(value, index)) {
        (Some(Operand::Const(_, first)), Some(Operand::Const(_, second))) => {
            first ^ second == 1 << (ty.element_bits() - 1)
        }
        _ => false,
    };
    let times_minus_one = |factors| both_orders(factors).any(|pair| pair == [value, Operand::float(ty, -1.0)]);
    ty.float_format().is_some_and(|format| format.bits() <= 64)
        && (function.defined_by(negated, op::FNEG) == Some([value])
            || function.defined_by(negated, op::FSUB) == Some([Operand::float(ty, -0.0), value])
            || function.defined_by(negated, op::FMUL).is_some_and(times_minus_one)
            || (0..ty.lanes().into()).all(is_opposite))
}

/// The scalar in every lane of a vector. Anything else stays as it is.
fn unsplat(function: &Function, vector: Operand) -> Operand {
    let first = lane_source(function, vector, 0).filter(|_| function.ty(vector).lanes() <= 16);
    let is_splat = |first| (1..function.ty(vector).lanes()).all(|lane| lane_source(function, vector, lane) == first);
    first.filter(|_| is_splat(first)).unwrap_or(vector)
}

/// Follows a lane back through a few shuffles and insertions, to the scalar that it came from.
fn lane_source(function: &Function, mut vector: Operand, mut lane: u32) -> Option<Operand> {
    for _ in 0..=16 {
        let inst = function.definition(vector)?;
        match (function.opcode(inst), function.sources(inst)) {
            (op::BUILD_VECTOR, lanes) => return lanes.get(lane as usize).copied(),
            (op::INSERT_ELEMENT, &[_, scalar, at]) if at.as_unsigned()? == u64::from(lane) => return Some(scalar),
            (op::INSERT_ELEMENT, &[rest, ..]) => vector = rest,
            (op::SHUFFLE, &[first, second, ref picks @ ..]) => {
                let (pick, lanes) = (u32::try_from(picks.get(lane as usize)?.imm()?).ok()?, function.ty(first).lanes());
                (vector, lane) = (if pick < lanes { first } else { second }, pick % lanes);
            }
            _ => return None,
        }
    }
    None
}
