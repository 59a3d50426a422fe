//! Dot products, lengths and directions.

use super::float::compare_with;
use crate::ir::{Editor, Opcode, Operand, Predicate, Type, op};

pub(super) fn expand(edit: &mut Editor, opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<Operand> {
    let element = ty.element();
    let result = match (opcode, sources) {
        (op::FDOT, &[left, right]) => {
            let products = edit.binary(op::FMUL, left, right);
            if edit.ty(products).is_vector() {
                edit.build(op::REDUCE_FADD, ty, &[Operand::float(ty, -0.0), products])
            } else {
                products
            }
        }
        (op::FLENGTH, &[scalar]) if !edit.ty(scalar).is_vector() => edit.unary(op::FABS, scalar),
        (op::FLENGTH, &[vector]) => {
            let square = edit.build(op::FDOT, ty, &[vector, vector]);
            edit.unary(op::FSQRT, square)
        }
        (op::FDISTANCE, &[from, to]) => {
            let difference = edit.binary(op::FSUB, from, to);
            edit.build(op::FLENGTH, ty, &[difference])
        }
        (op::FNORMALIZE, &[vector]) => {
            let length = edit.build(op::FLENGTH, element, &[vector]);
            let is_zero = compare_with(edit, Predicate::F_OEQ, length, 0.0);
            let divisor = edit.select(is_zero, Operand::float(element, 1.0), length);
            let divisor = edit.splat(divisor, ty);
            edit.binary(op::FDIV, vector, divisor)
        }
        (op::FFACEFORWARD, &[normal, incident, reference]) => {
            let dot = edit.build(op::FDOT, element, &[incident, reference]);
            let (faces, flipped) = (compare_with(edit, Predicate::F_OLT, dot, 0.0), edit.unary(op::FNEG, normal));
            edit.select(faces, normal, flipped)
        }
        _ => return None,
    };
    edit.mark_inexact();
    Some(result)
}
