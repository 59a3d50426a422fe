//! Operations on values of any shape: lane by lane, or across the lanes.

use smallvec::SmallVec;

use super::{Bits, Datum, Operation, Undefined, any_scalar, float};
use crate::ir::{Opcode, Predicate, Type, op};

/// What stands in for poison: anything will do, but zero would hide mistakes.
const POISON: u64 = 0xDEAD_BEEF_BAAD_F00D;

/// Computes one result of a pure operation. Numbers among the operands arrive as `i64`s, and a predicate is part of
/// `operation`. Poison spoils only its own lane, so it is no error here: it sets `poisoned`.
pub fn evaluate(operation: Operation, result: Type, sources: &[Datum], poisoned: &mut bool) -> Result<Bits, Undefined> {
    let width = result.element_bits();
    let mut poison = |width: u32| {
        *poisoned = true;
        (0..width.div_ceil(64)).map(|_| POISON).collect::<Bits>().field(0, width)
    };
    let lane_number = |index: &Datum, lanes: u32| index.bits.small().filter(|&index| index < lanes.into());
    Ok(match (operation.opcode, sources) {
        (op::COPY | op::FREEZE | op::BITCAST, [source]) => source.bits.clone(),
        (op::SELECT, [condition, a, b]) if !condition.ty.is_vector() => choose(condition, a, b).bits.clone(),
        (op::SELECT, [condition, a, b]) => {
            Bits::join(width, (0..result.lanes()).map(|lane| choose(&condition.lane(lane), a, b).lane(lane).bits))
        }
        (op::BUILD_VECTOR, _) => Bits::join(width, sources.iter().map(|lane| lane.bits.clone())),
        (op::MERGE, [first, ..]) => Bits::join(first.ty.bits(), sources.iter().map(|piece| piece.bits.clone())),
        (op::EXTRACT_ELEMENT, [vector, index]) => {
            lane_number(index, vector.ty.lanes()).map_or_else(|| poison(width), |lane| vector.lane(lane as u32).bits)
        }
        (op::INSERT_ELEMENT, [vector, element, index]) => {
            let Some(lane) = lane_number(index, result.lanes()) else { return Ok(poison(result.bits())) };
            let mut bits = vector.bits.clone();
            bits.set_field(lane as u32 * width, width, &element.bits);
            bits
        }
        (op::SHUFFLE, [a, b, mask @ ..]) => {
            let lanes = a.ty.lanes();
            let pick = |index| match lane_number(index, 2 * lanes).map(|lane| lane as u32) {
                Some(lane) => if lane < lanes { a } else { b }.lane(lane % lanes).bits,
                None => poison(width),
            };
            Bits::join(width, mask.iter().map(pick))
        }
        (opcode, [start @ .., vector]) if let Some(step) = reduction(opcode) => {
            reduce(step, start.iter().cloned().chain(lanes(vector)))?.bits
        }
        (op::FDOT | op::FLENGTH | op::FDISTANCE | op::FNORMALIZE | op::FFACEFORWARD, _) => {
            geometry(operation.opcode, sources)?.bits
        }
        (op::MATRIX_TRANSPOSE | op::MATRIX_MULTIPLY, _) => matrix(result, sources)?,
        _ => {
            let mut bits = Bits::default();
            for lane in 0..result.lanes() {
                let scalars: SmallVec<[Datum; 3]> = sources.iter().map(|source| source.lane(lane)).collect();
                let element = match any_scalar(operation, result.element(), &scalars) {
                    Err(Undefined::Poison) => poison(width),
                    other => other?,
                };
                bits.set_field(lane * width, width, &element);
            }
            bits
        }
    })
}

fn choose<'a>(condition: &Datum, if_true: &'a Datum, if_false: &'a Datum) -> &'a Datum {
    if condition.bits.low() & 1 != 0 { if_true } else { if_false }
}

fn lanes(vector: &Datum) -> impl Iterator<Item = Datum> + '_ {
    (0..vector.ty.lanes()).map(|lane| vector.lane(lane))
}

/// An operation whose result has the type of its first source.
fn apply(opcode: Opcode, sources: &[Datum]) -> Result<Datum, Undefined> {
    Ok(Datum { ty: sources[0].ty, bits: evaluate(opcode.into(), sources[0].ty, sources, &mut false)? })
}

fn reduction(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        op::REDUCE_ADD => op::ADD,
        op::REDUCE_MUL => op::MUL,
        op::REDUCE_AND => op::AND,
        op::REDUCE_OR => op::OR,
        op::REDUCE_XOR => op::XOR,
        op::REDUCE_SMIN => op::SMIN,
        op::REDUCE_SMAX => op::SMAX,
        op::REDUCE_UMIN => op::UMIN,
        op::REDUCE_UMAX => op::UMAX,
        op::REDUCE_FADD => op::FADD,
        op::REDUCE_FMUL => op::FMUL,
        op::REDUCE_FMIN => op::FMINNUM,
        op::REDUCE_FMAX => op::FMAXNUM,
        op::REDUCE_FMINIMUM => op::FMINIMUM,
        op::REDUCE_FMAXIMUM => op::FMAXIMUM,
        _ => return None,
    })
}

fn reduce(step: Opcode, mut items: impl Iterator<Item = Datum>) -> Result<Datum, Undefined> {
    let first = items.next().ok_or(Undefined::Unsupported)?;
    items.try_fold(first, |total, item| apply(step, &[total, item]))
}

fn dot(a: &Datum, b: &Datum) -> Result<Datum, Undefined> {
    reduce(op::FADD, lanes(&apply(op::FMUL, &[a.clone(), b.clone()])?))
}

fn length(vector: &Datum) -> Result<Datum, Undefined> {
    if vector.ty.is_vector() {
        apply(op::FSQRT, &[dot(vector, vector)?])
    } else {
        apply(op::FABS, std::slice::from_ref(vector))
    }
}

fn geometry(opcode: Opcode, sources: &[Datum]) -> Result<Datum, Undefined> {
    let against_zero = |predicate: Predicate, number: &Datum| {
        Ok(predicate.holds(float::decode(number.ty, number.bits.low())?.partial_cmp(&0.0)))
    };
    match (opcode, sources) {
        (op::FDOT, [a, b]) => dot(a, b),
        (op::FLENGTH, [vector]) => length(vector),
        (op::FDISTANCE, [_, _]) => length(&apply(op::FSUB, sources)?),
        (op::FNORMALIZE, [vector]) if against_zero(Predicate::F_OEQ, &length(vector)?)? => Ok(vector.clone()),
        (op::FNORMALIZE, [vector]) => apply(op::FDIV, &[vector.clone(), length(vector)?]),
        (op::FFACEFORWARD, [normal, a, b]) if against_zero(Predicate::F_OLT, &dot(a, b)?)? => Ok(normal.clone()),
        (op::FFACEFORWARD, [_, _, _]) => apply(op::FNEG, &sources[..1]),
        _ => Err(Undefined::Unsupported),
    }
}

/// A transposition or a product of column-major matrices.
fn matrix(result: Type, sources: &[Datum]) -> Result<Bits, Undefined> {
    let size = |number: &Datum| number.bits.low().clamp(1, Type::MAX_LANES.into()) as u32;
    let (add, multiply) = if result.element().is_int() { (op::ADD, op::MUL) } else { (op::FADD, op::FMUL) };
    let element = |lane: u32| match sources {
        [matrix, rows, columns] => Ok(matrix.lane(lane % size(columns) * size(rows) + lane / size(columns)).bits),
        [a, b, rows, inner, _] => {
            let (rows, inner) = (size(rows), size(inner));
            let term = |k| apply(multiply, &[a.lane(k * rows + lane % rows), b.lane(lane / rows * inner + k)]);
            Ok(reduce(add, (0..inner).map(term).collect::<Result<Vec<_>, _>>()?.into_iter())?.bits)
        }
        _ => Err(Undefined::Unsupported),
    };
    Ok(Bits::join(result.element_bits(), (0..result.lanes()).map(element).collect::<Result<Vec<_>, _>>()?))
}
