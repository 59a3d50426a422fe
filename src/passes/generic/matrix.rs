//! Matrix intrinsics, written with shuffles and dot products. A matrix is a vector that holds column after column.

use crate::ir::{Editor, Inst, Operand, Operands, TypeKind, op};
use crate::pipeline::Rule;

pub const MATRIX_RULES: &[Rule] = &[
    Rule::lowering(
        "matrix-transpose",
        &[op::MATRIX_TRANSPOSE],
        |edit, _, inst| transpose(edit, inst).map(|result| edit.substitute(inst, result)),
        "Transposing only reorders the lanes, so it is one shuffle, or nothing at all for a single row or column.",
    ),
    Rule::lowering(
        "matrix-multiply",
        &[op::MATRIX_MULTIPLY],
        |edit, _, inst| multiply(edit, inst).map(|result| edit.substitute(inst, result)),
        "Each element of a matrix product is the dot product of a row of the left matrix and a column of the right.",
    )
    .inexact(),
];

pub(super) fn transpose(edit: &mut Editor, inst: Inst) -> Option<Operand> {
    let [matrix, rows, columns] = edit.unpack(inst)?;
    let (rows, columns) = (rows.as_unsigned()?, columns.as_unsigned()?);
    if !has_shape(edit, matrix, rows, columns) {
        return None;
    }
    if rows == 1 || columns == 1 {
        return Some(matrix);
    }
    let lanes: Vec<u64> = (0..rows).flat_map(|row| (0..columns).map(move |column| column * rows + row)).collect();
    Some(gather(edit, matrix, &lanes))
}

pub(super) fn multiply(edit: &mut Editor, inst: Inst) -> Option<Operand> {
    let [left, right, rows, inner, columns] = edit.unpack(inst)?;
    let (rows, inner, columns) = (rows.as_unsigned()?, inner.as_unsigned()?, columns.as_unsigned()?);
    let product = edit.defs(inst)[0];
    let shapes = [(left, rows, inner), (right, inner, columns), (product, rows, columns)];
    if !shapes.iter().all(|&(matrix, rows, columns)| {
        has_shape(edit, matrix, rows, columns) && edit.ty(matrix).element() == edit.ty(product).element()
    }) {
        return None;
    }
    let mut line = |matrix, start, step| gather(edit, matrix, &Vec::from_iter((0..inner).map(|at| start + at * step)));
    let left_rows: Operands = (0..rows).map(|row| line(left, row, rows)).collect();
    let right_columns: Operands = (0..columns).map(|column| line(right, column * inner, 1)).collect();
    let mut elements = Operands::new();
    for &column in &right_columns {
        elements.extend(left_rows.iter().map(|&row| dot(edit, row, column)));
    }
    Some(edit.build(op::BUILD_VECTOR, edit.ty(product), &elements))
}

fn has_shape(edit: &Editor, matrix: Operand, rows: u64, columns: u64) -> bool {
    let ty = edit.ty(matrix);
    ty.is_vector() && ty.element_bits() > 0 && rows.checked_mul(columns) == Some(ty.lanes().into())
}

/// These lanes of a vector, or the scalar if there is only one.
fn gather(edit: &mut Editor, vector: Operand, lanes: &[u64]) -> Operand {
    let ty = edit.ty(vector);
    if let [lane] = lanes {
        return edit.extract_lane(vector, *lane as u32);
    }
    let mut sources = Operands::from_slice(&[vector, Operand::Undef(ty)]);
    sources.extend(lanes.iter().map(|&lane| Operand::Imm(lane as i64)));
    edit.build(op::SHUFFLE, ty.vector(lanes.len() as u32), &sources)
}

fn dot(edit: &mut Editor, row: Operand, column: Operand) -> Operand {
    let ty = edit.ty(row);
    match (ty.kind(), ty.is_vector()) {
        (TypeKind::Float, true) => edit.build(op::FDOT, ty.element(), &[row, column]),
        (TypeKind::Float, false) => edit.binary(op::FMUL, row, column),
        (_, true) => {
            let products = edit.binary(op::MUL, row, column);
            edit.build(op::REDUCE_ADD, ty.element(), &[products])
        }
        (_, false) => edit.binary(op::MUL, row, column),
    }
}
