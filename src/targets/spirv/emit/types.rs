//! Declares types, and requires the capabilities that they need.

use super::{Arg, Args, Emitter, Id, Word, word};
use crate::ir::{AddressSpace, Compound, Type, TypeKind};
use crate::targets::spirv::types::{MAX_DEPTH, is_plain_leaf};

impl Emitter<'_> {
    /// The type of a value. A pointer that is kept in memory or in an aggregate points at bytes.
    pub(super) fn type_id(&mut self, ty: Type) -> Id {
        self.pointing_type_id(ty, Type::I8)
    }

    /// The type of a value that, if it is a pointer, points at `pointee`.
    pub(super) fn pointing_type_id(&mut self, ty: Type, pointee: Type) -> Id {
        let key = (ty, if ty.is_pointer() { pointee } else { Type::VOID });
        if let Some(&id) = self.type_ids.get(&key) {
            return id;
        }
        self.type_depth += 1;
        let id = match ty.space() {
            _ if self.type_depth > 2 * MAX_DEPTH => self.refuse("this type is nested too deeply for SPIR-V"),
            Some(space) if ty.is_pointer() => {
                let pointee = self.type_id(pointee);
                self.pointer_type(space, pointee)
            }
            _ => self.declare_type(ty),
        };
        self.type_depth -= 1;
        self.type_ids.insert(key, id);
        id
    }

    pub(super) fn storage_class(&mut self, space: AddressSpace) -> Word {
        let class = self.target.storage_class(space).unwrap_or_else(|reason| {
            self.refuse(reason);
            word!(StorageClass::Function)
        });
        if class == word!(StorageClass::Generic) {
            self.require(word!(Capability::GenericPointer));
        }
        class
    }

    pub(super) fn pointer_type(&mut self, space: AddressSpace, pointee: Id) -> Id {
        let class = self.storage_class(space);
        self.declare(word!(Op::TypePointer), None, &[Arg::Word(class), Arg::Id(pointee)])
    }

    pub(super) fn array_type(&mut self, element: Type, length: u64) -> Id {
        let element = self.type_id(element);
        let length = self.scalar(if length >> 31 == 0 { Type::I32 } else { Type::I64 }, length);
        self.declare(word!(Op::TypeArray), None, &[Arg::Id(element), Arg::Id(length)])
    }

    /// The type of an instruction or function with these results: void, the only one, or a struct of them.
    pub(super) fn results_type(&mut self, results: &[Type]) -> Id {
        match results {
            [] => self.type_id(Type::VOID),
            [only] => self.type_id(*only),
            _ => {
                let fields: Args = results.iter().map(|&ty| Arg::Id(self.type_id(ty))).collect();
                self.declare(word!(Op::TypeStruct), None, &fields)
            }
        }
    }

    fn declare_type(&mut self, ty: Type) -> Id {
        match (ty.kind(), self.header.types.get(ty)) {
            (TypeKind::Void, _) => self.declare(word!(Op::TypeVoid), None, &[]),
            (_, Some(&Compound::Array { element, length })) if length > 0 => self.array_type(element, length),
            (_, Some(Compound::Struct { name, fields, packed, .. })) => {
                self.struct_type(name.as_deref(), fields, *packed)
            }
            (_, Some(Compound::Target { name, numbers, .. })) => self.opaque_type(name, numbers),
            _ if !is_plain_leaf(self.target, ty) => self.refuse(format!("SPIR-V has no type for this {ty}")),
            _ if ty.is_vector() => {
                if ty.lanes() > 4 {
                    self.require(word!(Capability::Vector16));
                }
                let element = self.type_id(ty.element());
                self.declare(word!(Op::TypeVector), None, &[Arg::Id(element), Arg::Literal(ty.lanes())])
            }
            _ => self.scalar_type(ty),
        }
    }

    fn scalar_type(&mut self, ty: Type) -> Id {
        match ty {
            Type::I1 => return self.declare(word!(Op::TypeBool), None, &[]),
            Type::I8 => self.require(word!(Capability::Int8)),
            Type::I16 => self.require(word!(Capability::Int16)),
            Type::I64 => self.require(word!(Capability::Int64)),
            Type::F16 => self.require(word!(Capability::Float16)),
            Type::F64 => self.require(word!(Capability::Float64)),
            _ => {}
        }
        match ty.is_int() {
            true => self.declare(word!(Op::TypeInt), None, &[Arg::Literal(ty.bits()), Arg::Literal(0)]),
            false => self.declare(word!(Op::TypeFloat), None, &[Arg::Literal(ty.bits())]),
        }
    }

    /// Structs with the same fields stay apart, because their names and decorations may differ.
    fn struct_type(&mut self, name: Option<&str>, fields: &[Type], packed: bool) -> Id {
        let fields: Args = fields.iter().map(|&field| Arg::Id(self.type_id(field))).collect();
        let id = self.new_id();
        self.declarations.put(word!(Op::TypeStruct), None, Some(id), &fields);
        if let Some(name) = name {
            self.name(id, name);
        }
        if packed && !self.target.is_vulkan {
            self.decorate(id, word!(Decoration::CPacked), &[]);
        }
        id
    }

    /// OpenCL's handles, which LLVM spells `target("spirv.Event")` and so on.
    fn opaque_type(&mut self, name: &str, numbers: &[u32]) -> Id {
        const ACCESS: [Word; 3] =
            [word!(AccessQualifier::ReadOnly), word!(AccessQualifier::WriteOnly), word!(AccessQualifier::ReadWrite)];
        let (opcode, capability, access) = match (name, numbers) {
            _ if self.target.is_vulkan => return self.refuse("resources and images are not supported for Vulkan"),
            ("spirv.Event", []) => (word!(Op::TypeEvent), word!(Capability::Kernel), None),
            ("spirv.Sampler", []) => (word!(Op::TypeSampler), word!(Capability::ImageBasic), None),
            ("spirv.DeviceEvent", []) => (word!(Op::TypeDeviceEvent), word!(Capability::DeviceEnqueue), None),
            ("spirv.Queue", []) => (word!(Op::TypeQueue), word!(Capability::DeviceEnqueue), None),
            ("spirv.ReserveId", []) => (word!(Op::TypeReserveId), word!(Capability::Pipes), None),
            ("spirv.Pipe", &[access @ 0..3]) => (word!(Op::TypePipe), word!(Capability::Pipes), Some(access)),
            ("spirv.Image", &[dimensions @ (0..3 | 5), depth @ 0..3, arrayed @ 0..2, 0, 0, 0, access @ 0..3]) => {
                return self.image_type(dimensions, depth, arrayed, ACCESS[access as usize]);
            }
            _ => return self.refuse(format!("the type target(\"{name}\") is not supported")),
        };
        self.require(capability);
        self.declare(opcode, None, access.map(|access| Arg::Word(ACCESS[access as usize])).as_slice())
    }

    fn image_type(&mut self, dimensions: u32, depth: u32, arrayed: u32, access: Word) -> Id {
        let (name, capability) = match dimensions {
            0 => ("1D", word!(Capability::Sampled1D)),
            1 => ("2D", word!(Capability::ImageBasic)),
            2 => ("3D", word!(Capability::ImageBasic)),
            _ => ("Buffer", word!(Capability::SampledBuffer)),
        };
        self.require(word!(Capability::ImageBasic));
        self.require(capability);
        if access == word!(AccessQualifier::ReadWrite) {
            self.require(word!(Capability::ImageReadWrite));
        }
        let mut args = vec![Arg::Id(self.type_id(Type::VOID)), Arg::Word(Word { number: dimensions, name })];
        args.extend([depth, arrayed, 0, 0].map(Arg::Literal));
        args.extend([word!(ImageFormat::Unknown), access].map(Arg::Word));
        self.declare(word!(Op::TypeImage), None, &args)
    }
}
