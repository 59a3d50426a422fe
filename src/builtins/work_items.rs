//! Work-item queries and barriers. The operations that they become have constant operands.

use super::{NOTHING, Site};
use crate::analysis::alias::base_and_offset;
use crate::ir::{Editor, Header, Inst, Opcode, Operand, Predicate, Type, TypeKind, op};

/// Beyond the third dimension, a launch is one work-item deep.
fn along(site: &mut Site, opcode: Opcode, dimension: u64) -> Operand {
    if dimension < 3 {
        return site.edit.build(opcode, site.ty, &[Operand::Const(Type::I32, dimension)]);
    }
    Operand::int(site.ty, matches!(opcode, op::LOCAL_SIZE | op::GROUP_COUNT | op::GLOBAL_SIZE).into())
}

pub(super) fn query(site: &mut Site, opcode: Opcode, dimension: Option<u8>) -> Operand {
    if let Some(dimension) = dimension.map(u64::from).or_else(|| site.arguments[0].as_unsigned()) {
        return along(site, opcode, dimension);
    }
    let mut answer = along(site, opcode, 3);
    for dimension in (0..3).rev() {
        let asked = site.edit.compare_int(Predicate::EQ, site.arguments[0], dimension as i64);
        let value = along(site, opcode, dimension);
        answer = site.edit.select(asked, value, answer);
    }
    answer
}

/// Replaces a load of some lanes of a `__spirv_BuiltIn…` variable.
pub(super) fn read_variable(edit: &mut Editor, header: &Header, load: Inst, opcode: Opcode) -> Option<()> {
    let ty = Some(edit.result_type(load)).filter(|ty| edit.opcode(load) == op::LOAD && ty.kind() == TypeKind::Int)?;
    let (Operand::Global(_, global, _), offset) = base_and_offset(edit, header, edit.source(load, 0), true) else {
        return None;
    };
    let lane = header.types.member(header[global].variable()?.ty, 0).filter(|&lane| lane == ty.element())?;
    let first = (0..3).find(|first| (first * header.size_of(lane)) as i64 == offset)?;
    edit.before(load);
    let mut result = Operand::Poison(ty);
    for (index, dimension) in (first..3).take(ty.lanes() as usize).enumerate() {
        let answer = edit.build(opcode, lane, &[Operand::Const(Type::I32, dimension)]);
        let index = Operand::Const(Type::I32, index as u64);
        result = if ty.is_vector() { edit.build(op::INSERT_ELEMENT, ty, &[result, answer, index]) } else { answer };
    }
    edit.substitute(load, result);
    Some(())
}

/// `(z * height + y) * width + x`
pub(super) fn linear_id(site: &mut Site, id: Opcode, size: Opcode) -> Option<Operand> {
    let mut linear = along(site, id, 2);
    for dimension in [1, 0] {
        let (position, extent) = (along(site, id, dimension), along(site, size, dimension));
        let rows = site.edit.binary(op::MUL, linear, extent);
        linear = site.edit.binary(op::ADD, rows, position);
    }
    Some(linear)
}

/// Only an OpenCL runtime can start a launch anywhere but at zero.
pub(super) fn global_offset(site: &mut Site) -> Option<Operand> {
    Some(Operand::zero(site.ty))
}

pub(super) fn barrier(site: &mut Site, memories: u64) -> Option<Operand> {
    site.edit.emit(op::BARRIER, &[], &[Operand::Const(Type::I32, memories)]);
    NOTHING
}

/// Flags that are not constant, or that name images, order all memory.
pub(super) fn opencl_barrier(site: &mut Site) -> Option<Operand> {
    let flags = site.arguments.first()?.as_unsigned();
    barrier(site, flags.filter(|&flags| flags <= 3).unwrap_or(3))
}

/// Only barrier 0 is `__syncthreads`. The others have no counterpart outside PTX.
pub(super) fn cuda_barrier(site: &mut Site) -> Option<Operand> {
    if site.arguments.iter().all(|number| number.is_zero()) { barrier(site, 3) } else { None }
}

pub(super) fn control_barrier(site: &mut Site) -> Option<Operand> {
    const WORKGROUP: u64 = 2;
    const WORKGROUP_MEMORY_BIT: u32 = 8;
    site.arguments[0].as_unsigned().filter(|&scope| scope == WORKGROUP)?;
    let memories = site.arguments[2].as_unsigned().map_or(3, |semantics| semantics >> WORKGROUP_MEMORY_BIT & 3);
    barrier(site, memories)
}
