//! From the source's address-space numbers to the target's, in types, signatures and constants.

use cranelift_entity::SecondaryMap;

use super::super::constants::{Rebuild, expression};
use super::{CAST_TO_GENERIC, RENUMBER};
use crate::ir::{
    AddressSpace, AddressSpaces, Compound, Constant, ConstantPool, Convention, GlobalId, GlobalKind, Header, Memory,
};
use crate::ir::{Operand, Parameter, ParameterFlags, Prototype, Signature, Type, op};
use crate::pipeline::ModuleEditor;

const AMDGPU: AddressSpaces = AddressSpaces(&[
    (Memory::Generic, 0),
    (Memory::Global, 1),
    (Memory::Region, 2),
    (Memory::Shared, 3),
    (Memory::Constant, 4),
    (Memory::Private, 5),
    (Memory::Constant, 6),
]);

/// OpenCL's numbers, in a module whose plain pointers may lead anywhere.
const OPENCL_WITH_FLAT_ZERO: AddressSpaces = AddressSpaces(&[
    (Memory::Generic, 0),
    (Memory::Global, 1),
    (Memory::Constant, 2),
    (Memory::Shared, 3),
    (Memory::Generic, 4),
]);

/// By how the source's triple starts. Any other machine has one flat memory.
const NUMBERINGS: [(&str, AddressSpaces); 5] = [
    ("nvptx", AddressSpaces::NVVM),
    ("spir", AddressSpaces::OPENCL),
    ("amdil", AddressSpaces::AMDIL),
    ("amdgcn", AMDGPU),
    ("r600", AMDGPU),
];

/// Every target's `alloca` gives a pointer in this space.
const STACK: AddressSpace = 0;

#[derive(Default)]
pub struct Renumbering {
    /// The numbers that change.
    moves: Vec<(AddressSpace, AddressSpace)>,
    /// The target's generic and global spaces, if the source has generic objects and the target cannot.
    rehoming: Option<(AddressSpace, AddressSpace)>,
    /// The new form of each compound type.
    compounds: Vec<Type>,
    homes: SecondaryMap<GlobalId, AddressSpace>,
}

/// The numbering that goes with a module's kernel markers, if they are all of one dialect.
fn numbering_of_kernels(header: &Header) -> Option<AddressSpaces> {
    let marked = header.globals().filter_map(|(_, global)| match global.prototype()?.signature.convention {
        Convention::PtxKernel => Some(AddressSpaces::NVVM),
        Convention::SpirKernel => Some(AddressSpaces::OPENCL),
        Convention::AmdgpuKernel => Some(AMDGPU),
        _ => None,
    });
    let mut numberings = marked.chain(super::annotated_kernels(header).map(|_| AddressSpaces::NVVM));
    numberings.next().filter(|&first| numberings.all(|other| other == first))
}

/// A module without a triple goes by its kernel markers, or else counts as the target's own. Where space 0 is private,
/// a variable there, or without a triple a kernel's pointer into it, shows that it is meant as flat.
fn source_numbering(header: &Header, target: AddressSpaces) -> AddressSpaces {
    let has_triple = !header.triple.is_empty() && !header.triple.starts_with("unknown");
    let listed = NUMBERINGS.iter().find(|row| header.triple.starts_with(row.0));
    let stated = if has_triple {
        listed.map_or(AddressSpaces::FLAT, |row| row.1)
    } else {
        numbering_of_kernels(header).unwrap_or(target)
    };
    let is_plain_pointer = |parameter: &Parameter| parameter.ty == Type::PTR && parameter.pointee == Type::VOID;
    let is_flat = header.globals().any(|(_, global)| match &global.kind {
        GlobalKind::Function(Prototype { signature, .. }) => {
            !has_triple && signature.convention.is_kernel() && signature.parameters.iter().any(is_plain_pointer)
        }
        GlobalKind::Alias { .. } => false,
        _ => global.space == STACK && !global.name.starts_with("llvm."),
    });
    if is_flat && stated.memory(STACK) == Some(Memory::Private) { OPENCL_WITH_FLAT_ZERO } else { stated }
}

impl Renumbering {
    pub fn choose(module: &ModuleEditor) -> Renumbering {
        let target = module.target.address_spaces();
        let source = source_numbering(module.header(), target);
        if source == target {
            return Renumbering::default();
        }
        let generic = target.number(Memory::Generic).unwrap_or(STACK);
        let must_rehome = source.memory(0) == Some(Memory::Generic) && generic != STACK;
        let casts_constants = source == AddressSpaces::NVVM || source == AMDGPU;
        let destination = |memory| match memory {
            Memory::Private => STACK,
            Memory::Constant if casts_constants && !module.target.has_generic_constants() => {
                target.number(Memory::Global).unwrap_or(generic)
            }
            // CUDA reaches its constants through generic pointers, which in OpenCL cannot lead to constant memory.
            Memory::Constant if must_rehome && source != OPENCL_WITH_FLAT_ZERO => {
                target.number(Memory::Global).unwrap_or(generic)
            }
            _ => target.number(memory).unwrap_or(generic),
        };
        let moves = source.0.iter().filter_map(|&(_, old)| Some((old, destination(source.memory(old)?))));
        Renumbering {
            moves: moves.filter(|(old, new)| old != new).collect(),
            rehoming: target.number(Memory::Global).filter(|_| must_rehome).map(|global| (generic, global)),
            ..Renumbering::default()
        }
    }

    pub fn is_identity(&self) -> bool {
        self.moves.is_empty()
    }

    pub fn space(&self, old: AddressSpace) -> AddressSpace {
        self.moves.iter().find(|entry| entry.0 == old).map_or(old, |entry| entry.1)
    }

    /// The type of a stack object's address, given the type that its users expect.
    pub fn on_stack(&self, ty: Type) -> Type {
        if self.rehoming.is_some_and(|(generic, _)| ty == Type::pointer(generic)) { Type::pointer(STACK) } else { ty }
    }

    /// A `byval` copy lies on the stack, and the host can only hand a kernel global memory.
    pub fn signature(&self, old: &Signature, is_kernel: bool) -> Signature {
        let retyped = |old: &Parameter| Parameter { ty: self.ty(old.ty), pointee: self.ty(old.pointee), ..*old };
        let rehomed = |new: Parameter| match self.rehoming {
            _ if new.flags.contains(ParameterFlags::BYVAL) => Parameter { ty: self.on_stack(new.ty), ..new },
            Some((generic, global)) if is_kernel && new.ty == Type::pointer(generic) => {
                Parameter { ty: Type::pointer(global), ..new }
            }
            _ => new,
        };
        Signature {
            result: retyped(&old.result),
            parameters: old.parameters.iter().map(retyped).map(rehomed).collect(),
            ..*old
        }
    }

    pub fn apply_to_header(&mut self, module: &mut ModuleEditor) {
        if self.is_identity() {
            return;
        }
        let spaces = module.target.address_spaces();
        for (index, &(old, new)) in self.moves.iter().enumerate() {
            if let Some(memory) = spaces.memory(new).filter(|_| !self.moves[..index].contains(&(old, new))) {
                let memory = format!("{memory:?}").to_ascii_lowercase();
                module.remark(
                    &RENUMBER,
                    true,
                    None,
                    format_args!("address space {old} becomes {new}, the target's {memory} memory"),
                );
            }
        }
        self.renumber_types(module.header_mut());
        for id in module.header().order.clone() {
            if self.renumber_global(module.header_mut(), id) {
                let name = module.header()[id].name.clone();
                module.remark(
                    &CAST_TO_GENERIC,
                    true,
                    Some(id),
                    format_args!("@{name} moves to global memory, and its uses are cast"),
                );
            }
        }
        self.initializers(module.header_mut());
        self.metadata(module.header_mut());
        if self.rehoming.is_some() {
            keep_aliases_at_home(module.header_mut());
        }
    }

    /// Two unnamed structs may become one, so the table is built afresh.
    fn renumber_types(&mut self, header: &mut Header) {
        let old_types = std::mem::take(&mut header.types);
        header.set_layout(header.layout().clone());
        for (_, compound) in old_types.iter() {
            let mut compound = compound.clone();
            let members = match &mut compound {
                Compound::Struct { fields: members, .. } | Compound::Target { types: members, .. } => members,
                Compound::Array { element, .. } => std::slice::from_mut(element),
            };
            members.iter_mut().for_each(|member| *member = self.ty(*member));
            self.compounds.push(header.intern_type(compound));
        }
    }

    /// Says whether it had to leave the generic space.
    fn renumber_global(&mut self, header: &mut Header, id: GlobalId) -> bool {
        let names_code =
            |aliasee| matches!(aliasee, Operand::Global(_, other, _) if header[other].prototype().is_some());
        let is_code = match header[id].kind {
            GlobalKind::Alias { aliasee, .. } => names_code(aliasee),
            _ => header[id].prototype().is_some(),
        };
        let global = &mut header[id];
        match &mut global.kind {
            GlobalKind::Function(prototype) => {
                prototype.signature = self.signature(&prototype.signature, prototype.signature.convention.is_kernel());
            }
            GlobalKind::Variable(variable) => variable.ty = self.ty(variable.ty),
            GlobalKind::Alias { ty, .. } => *ty = self.ty(*ty),
        }
        let space = if is_code { 0 } else { self.space(global.space) };
        global.space = self.rehoming.filter(|&(generic, _)| space == generic).map_or(space, |(_, global)| global);
        self.homes[id] = global.space;
        global.space != space
    }
}

impl Rebuild for Renumbering {
    fn ty(&self, ty: Type) -> Type {
        match (ty.space(), ty.compound_index()) {
            (Some(space), _) => ty.with_element(Type::pointer(self.space(space))),
            (_, Some(index)) => self.compounds.get(index).copied().unwrap_or(ty),
            _ => ty,
        }
    }

    fn finish(&self, pool: &mut ConstantPool, constant: Operand) -> Operand {
        match (constant, pool.get(constant)) {
            (Operand::Global(ty, global, offset), _) if ty != Type::pointer(self.homes[global]) => expression(
                pool,
                op::ADDRSPACE_CAST,
                ty,
                Operand::Global(Type::pointer(self.homes[global]), global, offset),
            ),
            (Operand::Pooled(ty, _), Some(Constant::Expression { opcode: op::ADDRSPACE_CAST, operands, .. }))
                if operands[0].constant_type() == Some(ty) =>
            {
                operands[0]
            }
            _ => constant,
        }
    }
}

/// An alias moves with what it names, so its aliasee is cast back from the generic space.
fn keep_aliases_at_home(header: &mut Header) {
    for id in header.order.clone() {
        let GlobalKind::Alias { ty, aliasee } = header[id].kind else { continue };
        let home = Type::pointer(header[id].space);
        let aliasee = match header.constants.get(aliasee) {
            _ if aliasee.constant_type() == Some(home) => aliasee,
            Some(Constant::Expression { opcode: op::ADDRSPACE_CAST, operands, .. })
                if operands[0].constant_type() == Some(home) =>
            {
                operands[0]
            }
            _ => expression(&mut header.constants, op::ADDRSPACE_CAST, home, aliasee),
        };
        header[id].kind = GlobalKind::Alias { ty, aliasee };
    }
}
