//! Which of LLVM's types and address spaces SPIR-V can spell.

use smallvec::SmallVec;

use super::Spirv;
use super::emit::{Word, word};
use crate::ir::{AddressSpace, Compound, Header, Type};
use crate::passes::generic;

pub const PRIVATE: AddressSpace = 0;
pub const GLOBAL: AddressSpace = 1;
pub const CONSTANT: AddressSpace = 2;
pub const SHARED: AddressSpace = 3;
pub const GENERIC: AddressSpace = 4;
/// Intel's names for global memory on the device and on the host.
const DEVICE: AddressSpace = 5;
const HOST: AddressSpace = 6;
pub const INPUT: AddressSpace = 7;
/// HLSL's `static` variables, of which each work-item has its own.
const MODULE_PRIVATE: AddressSpace = 10;

/// The limits that SPIR-V sets on the nesting of aggregates and on the fields of a struct.
pub const MAX_DEPTH: u32 = 255;
pub const MAX_FIELDS: usize = 16_383;

impl Spirv {
    /// The storage class of an address space, or why it has none.
    pub fn storage_class(&self, space: AddressSpace) -> Result<Word, String> {
        Ok(match (space, self.is_vulkan) {
            (PRIVATE, _) => word!(StorageClass::Function),
            (SHARED, _) => word!(StorageClass::Workgroup),
            (INPUT, _) => word!(StorageClass::Input),
            (GLOBAL | DEVICE | HOST, false) => word!(StorageClass::CrossWorkgroup),
            (CONSTANT, false) => word!(StorageClass::UniformConstant),
            (GENERIC, false) => word!(StorageClass::Generic),
            (GLOBAL | CONSTANT | MODULE_PRIVATE, true) => word!(StorageClass::Private),
            (GENERIC, true) => return Err("Vulkan has no generic pointers, and this one's memory is not known".into()),
            (_, true) => return Err(format!("address space {space} needs a resource binding, which is not supported")),
            (_, false) => return Err(format!("address space {space} has no storage class in an OpenCL kernel")),
        })
    }

    pub fn converts_to_generic(&self, space: AddressSpace) -> bool {
        !self.is_vulkan && !matches!(space, CONSTANT | INPUT)
    }

    pub fn is_read_only(&self, space: AddressSpace) -> bool {
        matches!(space, CONSTANT | INPUT)
    }

    /// `size_t`
    pub fn size_type(&self) -> Type {
        Type::int(self.pointer_bits)
    }
}

/// Whether SPIR-V has this scalar or vector type.
pub fn is_plain_leaf(target: &Spirv, ty: Type) -> bool {
    let has_lanes = matches!(ty.lanes(), 2..=4) || !target.is_vulkan && matches!(ty.lanes(), 8 | 16);
    let is_number = matches!(
        ty.element(),
        Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::F16 | Type::F32 | Type::F64
    );
    ty.is_pointer() || is_number && (has_lanes || !ty.is_vector())
}

/// The values that carry a parameter or a result after the legalizer.
pub fn pieces(header: &Header, target: &Spirv, ty: Type) -> SmallVec<[Type; 4]> {
    if ty.is_aggregate() && fit(header, target, ty) != Fit::Odd {
        return SmallVec::from_slice(&[ty]);
    }
    let leaves = if header.leaf_count(ty) <= MAX_FIELDS as u64 { header.leaves(ty) } else { SmallVec::new() };
    leaves.iter().flat_map(|leaf| generic::pieces(target, leaf.ty)).map(|piece| piece.ty).collect()
}

/// How much of a type SPIR-V can express.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// It is, or holds, an odd width, an odd vector or an empty array; or it is beyond SPIR-V's limits.
    Odd,
    /// It is, or holds, a truth value, which has no size and so cannot lie in memory.
    ValueOnly,
    Plain,
}

pub fn fit(header: &Header, target: &Spirv, ty: Type) -> Fit {
    let mut pending = SmallVec::<[(Type, u32); 16]>::from_slice(&[(ty, 0)]);
    let (mut fit, mut fields_seen) = (Fit::Plain, 0);
    while let Some((ty, depth)) = pending.pop() {
        match header.types.get(ty) {
            _ if depth > MAX_DEPTH || fields_seen > MAX_FIELDS => return Fit::Odd,
            Some(Compound::Struct { fields, .. }) => {
                fields_seen += fields.len();
                pending.extend(fields.iter().map(|&field| (field, depth + 1)));
            }
            Some(&Compound::Array { element, length: 1.. }) => pending.push((element, depth + 1)),
            Some(Compound::Target { .. }) => {}
            _ if !is_plain_leaf(target, ty) => return Fit::Odd,
            _ if ty.element() == Type::I1 => fit = Fit::ValueOnly,
            _ => {}
        }
    }
    fit
}
