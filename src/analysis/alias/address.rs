//! Taking a pointer of LLVM IR apart: what it is computed from, and by how many bytes it has moved.

use smallvec::SmallVec;

use crate::ir::{Attributes, Constant, Function, Header, Inst, Opcode, Operand, Type, TypeKind, op};

/// How many `getelementptr`s and casts are looked through. It keeps a long chain from costing quadratic time.
const MAX_DEPTH: usize = 16;

/// Which source of a load, a store or an atomic operation is the address.
pub fn address_index(opcode: Opcode) -> Option<usize> {
    match opcode {
        op::LOAD | op::ZEXTLOAD | op::SEXTLOAD | op::CMPXCHG => Some(0),
        op::STORE | op::ATOMICRMW => Some(1),
        _ => None,
    }
}

pub fn address_of(function: &Function, inst: Inst) -> Option<Operand> {
    address_index(function.opcode(inst)).map(|index| function.source(inst, index))
}

/// What a `getelementptr` adds to its pointer, in bytes: a constant, and sign-extended indices times their strides.
#[derive(Clone, Debug, Default)]
pub struct Displacement {
    pub constant: i64,
    pub scaled: SmallVec<[(Operand, i64); 2]>,
}

impl Displacement {
    /// `None` if an index is a vector.
    pub fn of(function: &Function, header: &Header, mut walked: Type, indices: &[Operand]) -> Option<Displacement> {
        let mut sum = Displacement::default();
        for (position, &index) in indices.iter().enumerate() {
            if function.ty(index).is_vector() {
                return None;
            }
            if position > 0 && walked.kind() == TypeKind::Struct {
                let field = index.as_unsigned()?;
                let member = header.types.member(walked, field)?;
                sum.constant = sum.constant.wrapping_add(header.member_offset(walked, field) as i64);
                walked = member;
                continue;
            }
            if position > 0 {
                walked = header.types.member(walked, 0)?;
            }
            let stride = header.size_of(walked) as i64;
            match index.as_signed() {
                Some(number) => sum.constant = sum.constant.wrapping_add(number.wrapping_mul(stride)),
                None if stride != 0 => sum.scaled.push((index, stride)),
                None => {}
            }
        }
        Some(sum)
    }

    pub fn of_inst(function: &Function, header: &Header, gep: Inst) -> Option<Displacement> {
        let is_scalar = function.opcode(gep) == op::GEP && function.result_type(gep).is_pointer();
        is_scalar
            .then(|| Displacement::of(function, header, function.attributes(gep).ty, &function.sources(gep)[1..]))?
    }
}

/// The instruction or constant expression that gives an operand.
fn computation(function: &Function, operand: Operand) -> Option<(Opcode, Attributes, &[Operand])> {
    if let Some(Constant::Expression { opcode, attributes, operands }) = function.constants.get(operand) {
        return Some((*opcode, *attributes, operands));
    }
    function.definition(operand).map(|inst| (function.opcode(inst), function.attributes(inst), function.sources(inst)))
}

/// A pointer as a base plus a constant number of bytes, looking through casts between address spaces if asked to.
pub fn base_and_offset(function: &Function, header: &Header, mut base: Operand, through_casts: bool) -> (Operand, i64) {
    let mut offset = 0i64;
    for _ in 0..MAX_DEPTH {
        match computation(function, base) {
            Some((op::GEP, attributes, [pointer, indices @ ..])) => {
                match Displacement::of(function, header, attributes.ty, indices) {
                    Some(moved) if moved.scaled.is_empty() => offset = offset.wrapping_add(moved.constant),
                    _ => break,
                }
                base = *pointer;
            }
            Some((op::ADDRSPACE_CAST, _, [pointer])) if through_casts => base = *pointer,
            Some((op::BITCAST, _, [pointer])) if function.ty(*pointer).is_pointer() => base = *pointer,
            _ => break,
        }
    }
    match base {
        Operand::Global(ty, global, own) => (Operand::Global(ty, global, 0), offset.wrapping_add(own.into())),
        _ => (base, offset),
    }
}

/// The pointer that all the `getelementptr`s and casts of an address start from; `None` if there are too many.
pub fn origin(function: &Function, mut pointer: Operand) -> Option<Operand> {
    for _ in 0..MAX_DEPTH {
        match computation(function, pointer) {
            Some((op::GEP | op::ADDRSPACE_CAST | op::BITCAST, _, sources)) => pointer = sources[0],
            _ => return Some(pointer),
        }
    }
    None
}
