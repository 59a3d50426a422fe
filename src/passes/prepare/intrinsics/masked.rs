//! Masked vector accesses, as one guarded scalar access for each lane.

use super::super::emit::{self, with_lane};
use super::super::flow::{if_then, merge};
use super::Call;
use crate::ir::{Align, Attributes, Editor, Operand, Type, op};

/// Where the lanes lie.
struct Lanes {
    /// A vector of pointers, or the pointer to the first lane.
    place: Operand,
    mask: Operand,
    align: Align,
    element: Type,
    /// Only the active lanes take room in memory. This is how many came before.
    packed: Option<Operand>,
}

impl Lanes {
    /// Before LLVM 22, an alignment argument follows the pointer.
    fn read(edit: &Editor, call: &Call, pointer_index: usize, vector: Type) -> Option<Lanes> {
        let (place, after) = (call.arguments[pointer_index], call.arguments[pointer_index + 1]);
        let stated = after.as_unsigned().filter(|_| edit.ty(after) == Type::I32);
        let mask = *call.arguments.get(pointer_index + 1 + usize::from(stated.is_some()))?;
        let align =
            stated.and_then(Align::of).unwrap_or(edit.call_signature(call.inst)?.parameters[pointer_index].align);
        let pointers = edit.ty(place);
        let is_well_typed = vector.is_vector()
            && edit.ty(mask) == vector.with_element(Type::I1)
            && pointers.space().is_some()
            && (pointers.is_pointer() || pointers.lanes() == vector.lanes())
            && u64::from(call.cx.header.bits_of(vector.element())) == call.cx.header.size_of(vector.element()) * 8;
        let packed =
            matches!(call.name, "masked.expandload" | "masked.compressstore").then_some(Operand::zero(Type::I32));
        is_well_typed.then_some(Lanes { place, mask, align: align.or(Align::BYTE), element: vector.element(), packed })
    }

    /// Whether a lane is active, its address and the alignment of that.
    fn next(&mut self, edit: &mut Editor, call: &Call, index: u32) -> (Operand, Operand, Align) {
        let active = edit.extract_lane(self.mask, index);
        if edit.ty(self.place).is_vector() {
            return (active, edit.extract_lane(self.place, index), self.align);
        }
        let position = self.packed.unwrap_or(Operand::int(Type::I32, index.into()));
        if self.packed.is_some() {
            let taken = edit.resize(op::ZEXT, active, Type::I32);
            self.packed = Some(edit.binary(op::ADD, position, taken));
        }
        let walk = Attributes { ty: self.element, ..Attributes::default() };
        let address = edit.build_with(op::GEP, edit.ty(self.place), &[self.place, position], walk);
        (active, address, self.align.at_offset(call.cx.header.size_of(self.element)))
    }
}

pub fn load_lanes(edit: &mut Editor, call: &Call) -> Option<Operand> {
    let mut whole = call.arguments.last().copied().filter(|&inactive| edit.ty(inactive) == call.ty)?;
    let mut lanes = Lanes::read(edit, call, 0, call.ty)?;
    for index in 0..call.ty.lanes() {
        let (active, address, align) = lanes.next(edit, call, index);
        let (before, mut after) = (whole, whole);
        let mut fetch = |edit: &mut Editor, _| {
            let loaded = emit::load(edit, call.ty.element(), address, align);
            after = with_lane(edit, before, index, loaded);
        };
        whole = match active {
            Operand::Const(_, 0) => before,
            Operand::Const(..) => {
                fetch(edit, call.inst);
                after
            }
            _ => {
                let from = if_then(edit, call.inst, active, &mut fetch);
                merge(edit, call.inst, [after, before], from)
            }
        };
    }
    Some(whole)
}

pub fn store_lanes(edit: &mut Editor, call: &Call) -> Option<Operand> {
    let values = call.arguments[0];
    let mut lanes = Lanes::read(edit, call, 1, edit.ty(values))?;
    for index in 0..edit.ty(values).lanes() {
        let (active, address, align) = lanes.next(edit, call, index);
        let mut put = |edit: &mut Editor, _| {
            let value = edit.extract_lane(values, index);
            emit::store(edit, value, address, align);
        };
        match active {
            Operand::Const(_, 0) => {}
            Operand::Const(..) => put(edit, call.inst),
            _ => _ = if_then(edit, call.inst, active, &mut put),
        }
    }
    Some(Operand::Poison(Type::VOID))
}
