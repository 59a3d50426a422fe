//! Operations written with simpler ones of the same width. Each expansion works on scalars and vectors alike, and
//! uses only operations that are simpler than its own, so that expanding comes to an end.

mod classes;
mod conversions;
mod float;
mod fused;
mod geometry;
mod integer;
mod overflow;
mod signed;

pub(super) use overflow::{checked_operation, clamp_to_width};

use crate::ir::{Editor, Inst, Opcode, Operand, Operands, Predicate, Type, op};
use crate::passes::generic::matrix;

/// Whether an operation on a type without registers needs more than moving its bits about.
pub(super) fn needs_real_arithmetic(opcode: Opcode) -> bool {
    let float_operations = op::FADD.0..=op::FRADIANS.0;
    let conversions = op::FPTRUNC.0..=op::SITOFP.0;
    !matches!(opcode, op::FNEG | op::FABS | op::FCOPYSIGN | op::IS_FPCLASS)
        && (float_operations.contains(&opcode.0) || conversions.contains(&opcode.0))
        || matches!(opcode, op::FCMP | op::UDIV | op::SDIV | op::UREM | op::SREM | op::ATOMICRMW | op::CMPXCHG)
}

/// Emits the expansion at the cursor and gives the new results; `None` if there is none.
pub(super) fn expand(edit: &mut Editor, inst: Inst) -> Option<Operands> {
    let (opcode, ty) = (edit.opcode(inst), edit.result_type(inst));
    let sources = Operands::from_slice(edit.sources(inst));
    let result = match opcode {
        op::VAEND => return Some(Operands::new()),
        op::FFREXP => return classes::frexp(edit, sources[0], edit.ty(edit.defs(inst)[1])),
        _ if checked_operation(opcode).is_some() => return overflow::checked(edit, opcode, sources[0], sources[1]),
        op::FREEZE if sources[0].is_undefined() => Operand::zero(ty),
        op::FREEZE => sources[0],
        op::MATRIX_TRANSPOSE => matrix::transpose(edit, inst)?,
        op::MATRIX_MULTIPLY => matrix::multiply(edit, inst)?,
        _ => [
            integer::expand,
            overflow::saturating,
            float::expand,
            classes::expand,
            conversions::expand,
            signed::expand,
            fused::expand,
            geometry::expand,
            work_item,
        ]
        .iter()
        .find_map(|family| family(edit, opcode, ty, &sources))?,
    };
    Some(Operands::from_slice(&[result]))
}

fn work_item(edit: &mut Editor, opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<Operand> {
    let is_size = matches!(opcode, op::LOCAL_SIZE | op::GROUP_COUNT | op::GLOBAL_SIZE);
    if !is_size && !matches!(opcode, op::LOCAL_ID | op::GROUP_ID | op::GLOBAL_ID) {
        return None;
    }
    let beyond_the_last = Operand::int(ty, is_size.into());
    let mut query = |opcode| edit.build(opcode, ty, sources);
    Some(match (opcode, sources[0].as_unsigned()) {
        (_, Some(3..)) => beyond_the_last,
        (_, None) => (0..3).fold(beyond_the_last, |otherwise, dimension| {
            let along = edit.build(opcode, ty, &[Operand::int(Type::I32, dimension)]);
            let is_this = edit.compare_int(Predicate::EQ, sources[0], dimension);
            edit.select(is_this, along, otherwise)
        }),
        (op::GLOBAL_SIZE, _) => {
            let (groups, size) = (query(op::GROUP_COUNT), query(op::LOCAL_SIZE));
            edit.binary(op::MUL, groups, size)
        }
        (op::GLOBAL_ID, _) => {
            let (group, size, local) = (query(op::GROUP_ID), query(op::LOCAL_SIZE), query(op::LOCAL_ID));
            let start = edit.binary(op::MUL, group, size);
            edit.binary(op::ADD, start, local)
        }
        _ => return None,
    })
}
