//! Whether two memory accesses can touch the same bytes.
//!
//! A [`Footprint`] says what is known of one access: its kind of memory, the object that it lies in, and its place
//! relative to a base. [`Aliases`] works footprints out for LLVM IR; a machine pass can fill one in from its target's
//! view of an address.

mod address;

pub use address::{Displacement, address_index, address_of, base_and_offset, origin};

use crate::ir::{AddressSpaces, Function, GlobalId, Header, Inst, Memory, Operand, ParameterFlags, Value, op};

/// What an address is known to lie in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    /// An `alloca`. If it is `captured`, an address that was loaded, chosen or returned may lead into it too.
    Stack {
        value: Value,
        captured: bool,
    },
    Variable(GlobalId),
    /// What a parameter points to. Nothing else reaches an `exclusive` one: it is `noalias` or a copy.
    Argument {
        value: Value,
        exclusive: bool,
    },
    /// The address was loaded, chosen or returned.
    Other,
    /// It could be any of the above.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub memory: Option<Memory>,
    pub object: Object,
    pub base: Operand,
    pub offset: i64,
    pub size: Option<u64>,
}

impl Object {
    fn may_overlap(self, other: Object) -> bool {
        use Object::*;
        match (self, other) {
            _ if self == other => true,
            (Unknown, _) | (_, Unknown) => true,
            (Stack { captured, .. }, Other) | (Other, Stack { captured, .. }) => captured,
            (Stack { .. }, _) | (_, Stack { .. }) | (Variable(_), Variable(_)) => false,
            (Other, _) | (_, Other) => true,
            (Argument { exclusive: true, .. }, _) | (_, Argument { exclusive: true, .. }) => false,
            _ => true,
        }
    }
}

impl Footprint {
    /// Equal bases must hold the same address at both accesses, as they do where one access dominates the other and
    /// no path between them defines the base again.
    pub fn may_overlap(&self, other: &Footprint) -> bool {
        if self.base == other.base {
            let ends_before = |first: &Footprint, second: &Footprint| {
                first.size.is_some_and(|size| i128::from(first.offset) + i128::from(size) <= i128::from(second.offset))
            };
            return !ends_before(self, other) && !ends_before(other, self);
        }
        let is_separate =
            |memory| matches!(memory, Some(Memory::Global | Memory::Shared | Memory::Private | Memory::Region));
        let in_different_memories =
            is_separate(self.memory) && is_separate(other.memory) && self.memory != other.memory;
        !in_different_memories && self.object.may_overlap(other.object)
    }

    /// Whether neither a call nor another work-item can reach it.
    pub fn is_hidden(&self) -> bool {
        matches!(self.object, Object::Stack { captured: false, .. })
    }
}

/// Footprints in one function of LLVM IR. It remembers which stack objects are captured, so it stays right as long as
/// no edit captures another.
pub struct Aliases<'a> {
    header: &'a Header,
    spaces: AddressSpaces,
    objects: rustc_hash::FxHashMap<Value, Object>,
}

impl<'a> Aliases<'a> {
    pub fn new(function: &Function, header: &'a Header, spaces: AddressSpaces) -> Aliases<'a> {
        let declared = &header.prototype(function).signature.parameters;
        let arguments = function.parameters().iter().zip(declared).filter(|(_, parameter)| parameter.ty.is_pointer());
        let objects = arguments.filter_map(|(argument, parameter)| {
            let exclusive = parameter.flags.intersects(ParameterFlags::NOALIAS | ParameterFlags::BYVAL);
            argument.value().map(|value| (value, Object::Argument { value, exclusive }))
        });
        Aliases { header, spaces, objects: objects.collect() }
    }

    pub fn object(&mut self, function: &Function, pointer: Operand) -> Object {
        match origin(function, pointer) {
            // Declarations may be other names of one object, as CUDA's `extern __shared__` arrays are.
            Some(Operand::Global(_, global, _)) if self.header[global].variable().is_some() => {
                if self.header[global].is_declaration() { Object::Other } else { Object::Variable(global) }
            }
            Some(Operand::Value(value)) => match function.definition(value).map(|inst| function.opcode(inst)) {
                Some(op::ALLOCA) => *(self.objects.entry(value))
                    .or_insert_with(|| Object::Stack { value, captured: is_captured(function, value) }),
                Some(op::ARGUMENTS) => self.objects.get(&value).copied().unwrap_or(Object::Other),
                _ => Object::Other,
            },
            Some(_) => Object::Other,
            None => Object::Unknown,
        }
    }

    pub fn footprint(&mut self, function: &Function, pointer: Operand, size: Option<u64>) -> Footprint {
        let (base, offset) = base_and_offset(function, self.header, pointer, false);
        let memory = function.ty(pointer).space().and_then(|space| self.spaces.memory(space));
        Footprint { memory, object: self.object(function, base), base, offset, size }
    }

    /// What a load, a store, an atomic operation or a lifetime marker touches, or what a block copy writes.
    pub fn touched_by(&mut self, function: &Function, inst: Inst) -> Option<Footprint> {
        let (pointer, size) = match function.opcode(inst) {
            op::MEMCPY | op::MEMMOVE | op::MEMSET => (function.source(inst, 0), function.source(inst, 2).as_unsigned()),
            op::LIFETIME_START | op::LIFETIME_END => (function.source(inst, 0), None),
            _ => (address_of(function, inst)?, Some(self.header.store_size(function.attributes(inst).ty))),
        };
        Some(self.footprint(function, pointer, size))
    }
}

/// Whether the pointer, or one computed from it, is used for anything but reaching memory.
fn is_captured(function: &Function, pointer: Value) -> bool {
    let mut pending = vec![pointer];
    while let Some(pointer) = pending.pop() {
        for (user, index) in function.uses(pointer) {
            match function.opcode(user) {
                op::GEP | op::ADDRSPACE_CAST | op::BITCAST if function.result_type(user).is_pointer() => {
                    pending.extend(function.result(user));
                }
                op::MEMCPY | op::MEMMOVE | op::MEMSET | op::LIFETIME_START | op::LIFETIME_END | op::ICMP => {}
                opcode if address_index(opcode) == Some(index) => {}
                _ => return true,
            }
        }
    }
    false
}
