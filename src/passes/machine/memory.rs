//! Whether two machine instructions may touch the same memory.

use crate::ir::{AddressSpace, Flags, Function, Inst, Memory, Operand, SlotKind, Traits};
use crate::pipeline::Context;

/// What is known of the memory that one instruction touches.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub writes: bool,
    /// A call, a barrier, or a volatile or atomic access: it keeps its order with all others.
    pub ordered: bool,
    /// `None` for generic addresses, which lead into any space.
    space: Option<AddressSpace>,
    /// A register, or a slot or global without its offset.
    pub base: Option<Operand>,
    /// Tells apart the values that a base register has in turn. The caller sets it once the code has left SSA.
    pub generation: u64,
    offset: i64,
    size: i64,
}

impl Footprint {
    pub const EVERYTHING: Footprint =
        Footprint { writes: true, ordered: true, space: None, base: None, generation: 0, offset: 0, size: 0 };

    /// `None` if the instruction can trade places with any access.
    pub fn of(function: &Function, cx: &Context, inst: Inst) -> Option<Footprint> {
        let traits = function.traits(inst);
        if !traits.intersects(Traits::READS | Traits::WRITES | Traits::EFFECTS | Traits::CONVERGENT) {
            return None;
        }
        let attributes = function.attributes(inst);
        let size = i64::from(attributes.ty.bits().div_ceil(8));
        let ordered = traits.intersects(Traits::EFFECTS | Traits::CONVERGENT | Traits::CALL);
        let is_described = size > 0 && !ordered;
        let is_specific = !matches!(cx.target.address_spaces().memory(attributes.space), None | Some(Memory::Generic));
        let (base, offset) = match cx.target.address(function, inst).filter(|_| is_described) {
            Some((Operand::Slot(slot, start), offset)) => (Some(slot.into()), offset + i64::from(start)),
            Some((Operand::Global(ty, global, start), offset)) => {
                (Some(Operand::Global(ty, global, 0)), offset + i64::from(start))
            }
            Some((base, offset)) => (Some(base), offset),
            None => (None, 0),
        };
        let space = (is_described && is_specific).then_some(attributes.space);
        Some(Footprint { writes: traits.contains(Traits::WRITES), ordered, space, base, generation: 0, offset, size })
    }

    /// Whether the two must stay in their order.
    pub fn conflicts_with(&self, other: &Footprint, function: &Function, cx: &Context) -> bool {
        if self.ordered || other.ordered {
            return true;
        }
        if !self.writes && !other.writes || self.space.zip(other.space).is_some_and(|(own, theirs)| own != theirs) {
            return false;
        }
        if self.base.is_some() && (self.base, self.generation) == (other.base, other.generation) {
            return self.offset < other.offset + other.size && other.offset < self.offset + self.size;
        }
        let objects = [self, other].map(|one| one.object(function, cx));
        !objects.contains(&Object::Private) && (objects.contains(&Object::Unknown) || objects == [Object::Argument; 2])
    }

    fn object(&self, function: &Function, cx: &Context) -> Object {
        match self.base {
            Some(Operand::Slot(slot, _)) => match function.slots()[slot].kind {
                SlotKind::Spill => Object::Private,
                SlotKind::Fixed => Object::Argument,
                SlotKind::Local | SlotKind::Dead => Object::Named,
            },
            // Two declarations may be one object, as CUDA's `extern __shared__` arrays are.
            Some(Operand::Global(_, id, _))
                if cx.header[id].variable().is_some() && !cx.header[id].is_declaration() =>
            {
                Object::Named
            }
            _ => Object::Unknown,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Object {
    /// No pointer leads there.
    Private,
    /// Apart from every other named object.
    Named,
    /// Placed by the calling convention, perhaps over another.
    Argument,
    Unknown,
}

/// Whether the instruction reads memory that something could change while the function runs.
#[inline]
pub fn reads_changing_memory(function: &Function, inst: Inst) -> bool {
    function.traits(inst).contains(Traits::READS) && !function.flags(inst).contains(Flags::INVARIANT)
}

/// Whether a load that has moved past the instruction might see another value.
#[inline]
pub fn may_change_memory(function: &Function, inst: Inst) -> bool {
    function.traits(inst).intersects(Traits::WRITES | Traits::EFFECTS | Traits::CONVERGENT)
}

/// After a second return from `setjmp`, control arrives by no edge of the graph.
pub fn calls_returns_twice(function: &Function) -> bool {
    function.all_insts().any(|inst| function.flags(inst).contains(Flags::RETURNS_TWICE))
}
