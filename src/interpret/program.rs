//! A module made ready to run: every global has an address, and each function is decoded when it is first called.

use std::cell::OnceCell;

use cranelift_entity::EntityRef;

use super::decode::Code;
use super::memory::{FUNCTIONS, LABELS, Objects, Rights, WINDOW};
use super::{JUNK, Run, Semantics, fault};
use crate::builtins::Builtin;
use crate::ir::eval::{Bits, Datum};
use crate::ir::{AddressSpace, Constant, ConstantPool, Global, GlobalId, GlobalKind, Header, Memory, Module, Operand};
use crate::ir::{Opcode, Type, TypeKind, bit_mask};
use crate::pipeline::Target;

/// Every numbering that we read gives a work-group's memory this number.
const SHARED_SPACE: AddressSpace = 3;
/// What an `extern __shared__` array gets.
const DYNAMIC_SHARED_BYTES: u64 = 48 << 10;
const LARGEST_VALUE_BYTES: u64 = 1 << 20;

pub struct Program<'a> {
    pub module: &'a Module,
    pub header: &'a Header,
    pub target: &'a dyn Target,
    pub semantics: &'a dyn Semantics,
    /// Whether address spaces have the target's numbers. Before `retarget` they need not, and are not checked.
    is_retargeted: bool,
    /// The generic address of each global.
    addresses: Vec<u64>,
    /// For each global, its place among the module's functions.
    bodies: Vec<Option<usize>>,
    pub codes: Vec<OnceCell<Code>>,
    /// The variables that hold the answer to a work-item query, each by its place among the objects.
    pub query_variables: Vec<(usize, Opcode, Type)>,
}

impl<'a> Program<'a> {
    pub fn new(module: &'a Module, header: &'a Header, target: &'a dyn Target) -> Program<'a> {
        let mut bodies = vec![None; header.global_count()];
        for (index, function) in module.functions.iter().enumerate() {
            bodies[function.global.index()] = Some(index);
        }
        Program {
            module,
            header,
            target,
            semantics: target.semantics(),
            is_retargeted: header.triple == target.triple(),
            addresses: (0..header.global_count() as u64).map(|index| FUNCTIONS + 16 * index).collect(),
            bodies,
            codes: module.functions.iter().map(|_| OnceCell::new()).collect(),
            query_variables: Vec::new(),
        }
    }

    /// Places the variables, and then fills them, since they may point to each other.
    pub fn load_globals(&mut self, statics: &mut Objects) -> Run {
        let header = self.header;
        let variables = || header.globals().filter_map(|(id, global)| Some((id, global, global.variable()?)));
        for (id, global, variable) in variables() {
            let (size, rights) = match variable.initializer {
                None if global.space == SHARED_SPACE => (DYNAMIC_SHARED_BYTES, Rights::ReadWrite),
                None if let Some(query) =
                    Builtin::of(header, id).and_then(|it| it.opcode).filter(|_| variable.ty.bits() > 0) =>
                {
                    self.query_variables.push((statics.list.len(), query, variable.ty));
                    (header.size_of(variable.ty), Rights::ReadOnly)
                }
                None if matches!(&*global.name, "stdout" | "stderr") => (8, Rights::ReadOnly),
                None => (0, Rights::External),
                Some(_) if variable.constant => (header.size_of(variable.ty), Rights::ReadOnly),
                Some(_) => (header.size_of(variable.ty), Rights::ReadWrite),
            };
            let name = format!("@{}", global.name).into();
            let object = statics.add(name, self.memory(global.space), size, header.variable_align(global))?;
            (object.rights, self.addresses[id.index()]) = (rights, object.base);
        }
        for ((_, _, variable), object) in variables().zip(&mut statics.list) {
            if let Some(initializer) = variable.initializer {
                self.write_constant(&header.constants, initializer, &mut object.bytes)?;
            }
        }
        Ok(())
    }

    pub fn memory(&self, space: AddressSpace) -> Memory {
        match self.target.address_spaces().memory(space) {
            Some(memory) if self.is_retargeted => memory,
            _ if space == SHARED_SPACE => Memory::Shared,
            _ => Memory::Generic,
        }
    }

    /// What an address in this memory has more than the generic one.
    #[inline]
    pub fn window(&self, memory: Memory) -> u64 {
        let has_window = matches!(memory, Memory::Shared | Memory::Constant | Memory::Private);
        if has_window && self.is_retargeted && self.semantics.has_windows() { WINDOW } else { 0 }
    }

    pub fn cast(&self, address: u64, from: Memory, to: Memory) -> u64 {
        if address == 0 { 0 } else { address.wrapping_sub(self.window(from)).wrapping_add(self.window(to)) }
    }

    /// A global's address in its own address space.
    pub fn address(&self, id: GlobalId) -> Run<u64> {
        let global = &self.header[id];
        match global.kind {
            GlobalKind::Alias { aliasee, .. } => self.address_through_aliases(global, aliasee),
            GlobalKind::Function(_) => Ok(self.addresses[id.index()]),
            GlobalKind::Variable(_) => Ok(self.addresses[id.index()] + self.window(self.memory(global.space))),
        }
    }

    fn address_through_aliases(&self, alias: &Global, aliasee: Operand) -> Run<u64> {
        let mut at = aliasee;
        for _ in 0..64 {
            at = match (at, self.header.constants.get(at)) {
                (Operand::Global(_, id, _), _) if let GlobalKind::Alias { aliasee, .. } = self.header[id].kind => {
                    aliasee
                }
                (_, Some(Constant::Expression { operands, .. })) if !operands.is_empty() => operands[0],
                _ => return Ok(self.constant(&self.header.constants, aliasee)?.bits.low()),
            };
        }
        fault(format!("the alias @{} leads to no definition", alias.name))
    }

    pub fn function_at(&self, address: u64) -> Option<GlobalId> {
        let index = usize::try_from(address.checked_sub(FUNCTIONS)? / 16).ok()?;
        let id = (self.addresses.get(index) == Some(&address)).then(|| GlobalId::new(index))?;
        self.header[id].prototype().map(|_| id)
    }

    pub fn code(&self, id: GlobalId) -> Option<&Code> {
        self.bodies[id.index()].map(|index| self.codes[index].get_or_init(|| Code::new(self, index)))
    }

    /// The bits that a value takes in a register.
    pub fn width(&self, ty: Type) -> Run<u32> {
        match ty.kind() {
            TypeKind::Struct | TypeKind::Array | TypeKind::Target => match self.header.size_of(ty) {
                size @ ..=LARGEST_VALUE_BYTES => Ok(size as u32 * 8),
                size => fault(format!("a value of {size} bytes is too large to run with")),
            },
            _ => Ok(self.header.bits_of(ty)),
        }
    }

    pub fn constant(&self, pool: &ConstantPool, operand: Operand) -> Run<Datum> {
        let ty = operand.constant_type().unwrap_or(Type::I64);
        let width = self.width(ty)?;
        let bits = match (operand, pool.get(operand)) {
            (Operand::Undef(_) | Operand::Poison(_), _) => (0..width.div_ceil(64)).map(|_| JUNK).collect(),
            (_, Some(Constant::Expression { opcode, attributes, operands })) => {
                let sources = operands.iter().map(|&operand| self.constant(pool, operand)).collect::<Run<Vec<_>>>()?;
                self.compute((*opcode).into(), attributes.ty, ty, sources, &mut false)?
            }
            _ if ty.is_aggregate() => {
                let mut bytes = vec![JUNK as u8; width as usize / 8];
                self.write_constant(pool, operand, &mut bytes)?;
                Bits::from_bytes(&bytes)
            }
            (Operand::Const(..), _) | (_, Some(Constant::Elements(_))) if ty.is_vector() => {
                let lanes = (0..ty.lanes()).filter_map(|lane| pool.member(operand, lane.into(), ty.element()));
                let lanes = lanes.map(|lane| Ok(self.constant(pool, lane)?.bits)).collect::<Run<Vec<_>>>()?;
                Bits::join(width / ty.lanes(), lanes)
            }
            (Operand::Const(_, bits), _) => bits.into(),
            (Operand::Imm(number), _) => (number as u64).into(),
            (Operand::Global(_, id, offset), _) => self.address(id)?.wrapping_add(offset as u64).into(),
            (_, Some(Constant::Wide(words))) => words.iter().copied().collect(),
            (_, Some(Constant::BlockAddress { function, block })) => label_address(*function, block).into(),
            _ => Bits::default(),
        };
        Ok(Datum { ty, bits: bits.field(0, width) })
    }

    /// Writes a constant's image at the start of `bytes`.
    fn write_constant(&self, pool: &ConstantPool, constant: Operand, bytes: &mut [u8]) -> Run {
        let mut pending = vec![(constant, 0)];
        while let Some((operand, offset)) = pending.pop() {
            let ty = operand.constant_type().unwrap_or_default();
            let Some(image) = bytes.get_mut(offset..offset + self.header.store_size(ty) as usize) else { continue };
            match (operand, pool.get(operand)) {
                (Operand::Undef(_) | Operand::Poison(_), _) => {}
                (Operand::Const(_, 0), _) => image.fill(0),
                (_, Some(Constant::Bytes(text))) => image.iter_mut().zip(text).for_each(|(to, from)| *to = *from),
                (_, Some(Constant::Elements(members))) if ty.is_aggregate() => {
                    // Padding is zero in every object file.
                    image.fill(0);
                    let place = |index: usize| offset + self.header.member_offset(ty, index as u64) as usize;
                    pending.extend(members.iter().enumerate().map(|(index, &member)| (member, place(index))));
                }
                _ if ty.is_aggregate() => return fault("the interpreter cannot compute this constant"),
                _ => self.constant(pool, operand)?.bits.to_bytes(image),
            }
        }
        Ok(())
    }
}

/// A block's address is only ever compared, so a hash of its name will do.
pub fn label_address(function: GlobalId, block: &str) -> u64 {
    let name =
        block.bytes().fold(function.index() as u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x1_0193));
    LABELS | name << 2 & bit_mask(27)
}
