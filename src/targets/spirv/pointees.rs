//! What each pointer points at. LLVM's pointers are opaque and SPIR-V's are typed, so machine IR keeps the pointee
//! types beside the code, where they print and parse back:
//!
//! - those of a function's parameters in its `!spirv.pointees` metadata, or in `byval` and `sret`;
//! - that of a variable in its type, and that of an access chain in the type that it walks;
//! - that of a cast, phi or select in the instruction's [`Attributes::ty`](crate::ir::Attributes::ty).
//!
//! A pointer that is kept in memory or in an aggregate, or is returned, points at bytes. So no type names itself.

use smallvec::SmallVec;

use super::Spirv;
use super::instructions::*;
use super::types::pieces;
use crate::ir::{Function, GlobalId, Header, Inst, Metadata, Opcode, Operand, Operands, Parameter, Type, TypeKind, op};

/// Has an entry for each parameter: `poison` of the pointee type, or null.
pub const METADATA: &str = "spirv.pointees";

pub type Parameters = SmallVec<[Parameter; 8]>;

/// The pointee type of a function's parameter, by its place in the signature.
pub fn of_parameter(header: &Header, function: GlobalId, index: usize) -> Type {
    let global = &header[function];
    let stated = global.prototype().and_then(|prototype| prototype.signature.parameters.get(index));
    let inferred = || {
        let (_, node) = global.metadata.iter().find(|(name, _)| &**name == METADATA)?;
        if let Metadata::Constant(sample) = header.metadata[*node].get(index)? { sample.constant_type() } else { None }
    };
    stated.map(|stated| stated.pointee).filter(|&ty| ty != Type::VOID).or_else(inferred).unwrap_or(Type::I8)
}

/// A function's parameters after the legalizer, each with its pointee type.
pub fn parameters(header: &Header, target: &Spirv, function: GlobalId) -> Parameters {
    let mut all = Parameters::new();
    let declared = header[function].prototype().map_or(&[][..], |prototype| &prototype.signature.parameters);
    for (index, &parameter) in declared.iter().enumerate() {
        all.extend(pieces(header, target, parameter.ty).into_iter().map(|ty| match ty == parameter.ty {
            true => Parameter { pointee: of_parameter(header, function, index), ..parameter },
            false => Parameter { pointee: Type::I8, ..ty.into() },
        }));
    }
    all
}

/// Whether its pointer operands and its result all have one pointee type, which may be any.
pub fn passes_pointee_on(opcode: Opcode) -> bool {
    matches!(opcode, op::PHI | op::COPY | OpSelect | OpPtrCastToGeneric | OpGenericCastToPtr)
}

/// The pointee type of the result of a selected instruction other than `OpFunctionParameter`.
pub fn of_result(header: &Header, function: &Function, inst: Inst) -> Type {
    match (function.opcode(inst), function.sources(inst)) {
        (OpVariable, &[Operand::Slot(slot, _)]) => function.slots()[slot].ty,
        (OpAccessChain | OpInBoundsAccessChain, [_, path @ ..])
        | (OpPtrAccessChain | OpInBoundsPtrAccessChain, [_, _, path @ ..]) => {
            member_at(header, function.attributes(inst).ty, path)
        }
        (OpBitcast | OpConvertUToPtr, _) => stated(function, inst),
        (opcode, _) if passes_pointee_on(opcode) => stated(function, inst),
        _ => Type::I8,
    }
}

fn stated(function: &Function, inst: Inst) -> Type {
    Some(function.attributes(inst).ty).filter(|&ty| ty != Type::VOID).unwrap_or(Type::I8)
}

/// The pointee types that a selected instruction needs its operands to have.
pub enum Wanted {
    Any,
    All(Type),
    /// Of the address that it accesses. A pointer that it stores points at bytes.
    Address(Type),
    Arguments(Vec<Type>),
}

impl Wanted {
    pub fn at(&self, source: usize) -> Option<Type> {
        match self {
            Wanted::Any => None,
            Wanted::All(ty) => Some(*ty),
            Wanted::Address(ty) => Some(if source == 0 { *ty } else { Type::I8 }),
            Wanted::Arguments(types) => types.get(source.checked_sub(2)?).copied(),
        }
    }
}

pub fn wanted(header: &Header, target: &Spirv, function: &Function, inst: Inst) -> Wanted {
    match (function.opcode(inst), function.sources(inst)) {
        (OpBitcast | OpConvertPtrToU | OpCopyMemorySized, _) => Wanted::Any,
        (OpFunctionCall, &[Operand::Global(_, callee, _), ..]) => {
            Wanted::Arguments(parameters(header, target, callee).iter().map(|each| each.pointee).collect())
        }
        (opcode, _) if matches!(opcode, OpLoad | OpStore) || is_atomic(opcode) || is_access_chain(opcode) => {
            Wanted::Address(stated(function, inst))
        }
        (opcode, _) if opcode == OpExtInstMemory || passes_pointee_on(opcode) => Wanted::All(stated(function, inst)),
        _ => Wanted::All(Type::I8),
    }
}

/// In LLVM IR, the type of the variable whose address a pointer is.
pub fn variable_type(header: &Header, function: &Function, pointer: Operand) -> Option<Type> {
    match pointer {
        Operand::Global(_, global, 0) => Some(header[global].variable()?.ty),
        _ => function
            .definition(pointer)
            .filter(|&it| function.opcode(it) == op::ALLOCA)
            .map(|it| function.attributes(it).ty),
    }
}

/// The type that a path of indices leads to.
pub fn member_at(header: &Header, whole: Type, path: &[Operand]) -> Type {
    path.iter().fold(whole, |ty, index| header.types.member(ty, index.as_unsigned().unwrap_or(0)).unwrap_or(Type::I8))
}

/// The bytes that the constant indices of a `getelementptr` move by.
pub fn constant_offset(header: &Header, mut ty: Type, indices: &[Operand]) -> Option<i64> {
    let Some((first, path)) = indices.split_first() else { return Some(0) };
    let mut offset = header.size_of(ty).wrapping_mul(first.as_signed()? as u64);
    for index in path {
        let index = index.as_signed()? as u64;
        let member = header.types.member(ty, index)?;
        offset = offset.wrapping_add(header.member_offset(ty, index));
        ty = member;
    }
    Some(offset as i64)
}

/// The indices of a member that starts `offset` bytes into `ty`, and its type. Where several start there, it is the
/// outermost that `suits`, or else the outermost.
pub fn path_to(
    header: &Header,
    mut ty: Type,
    mut offset: u64,
    suits: &dyn Fn(Type) -> bool,
) -> Option<(Operands, Type)> {
    let mut path = Operands::new();
    let mut outermost = None;
    loop {
        if offset == 0 {
            if suits(ty) {
                return Some((path, ty));
            }
            outermost.get_or_insert((path.len(), ty));
        }
        let Some(index) = member_around(header, ty, offset) else { break };
        offset -= header.member_offset(ty, index);
        ty = header.types.member(ty, index)?;
        path.push(Operand::Const(if index >> 31 == 0 { Type::I32 } else { Type::I64 }, index));
    }
    outermost.map(|(length, ty)| (Operands::from_slice(&path[..length]), ty))
}

/// The last member that starts at or before a byte.
fn member_around(header: &Header, ty: Type, offset: u64) -> Option<u64> {
    let count = header.types.member_count(ty);
    if ty.kind() != TypeKind::Struct {
        return offset.checked_div(header.size_of(header.types.member(ty, 0)?)).filter(|&index| index < count);
    }
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low.midpoint(high);
        if header.member_offset(ty, middle) <= offset { low = middle + 1 } else { high = middle }
    }
    low.checked_sub(1)
}
