//! Follows a slot's address to everything that reads or writes the slot.

use crate::analysis::alias::{Displacement, address_index};
use crate::ir::{Function, Header, Inst, Type, op};

/// Why a slot stays in memory. Where there are several reasons, the remark gives the first of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    Escapes,
    VariableOffset,
    Ordered,
    OutOfBounds,
    TooManyFields,
    Tangled,
}

impl Obstacle {
    pub fn reason(self) -> &'static str {
        match self {
            Obstacle::Escapes => "its address is used for more than loads and stores",
            Obstacle::VariableOffset => "an offset or a size is not a constant",
            Obstacle::Ordered => "an access is volatile or atomic",
            Obstacle::OutOfBounds => "an access lies outside it",
            Obstacle::TooManyFields => "it is copied whole, and has too many fields for registers",
            Obstacle::Tangled => "its accesses overlap in ways that no one value can stand for",
        }
    }
}

/// A load, a store or one side of a block operation.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub inst: Inst,
    /// Which of its sources is the address.
    pub source: usize,
    pub offset: u64,
    pub size: u64,
}

#[derive(Default)]
pub struct Uses {
    pub accesses: Vec<Access>,
    /// Address computations and lifetime markers, which go with the slot.
    pub plumbing: Vec<Inst>,
}

fn slot_size(function: &Function, header: &Header, alloca: Inst) -> u64 {
    header.size_of(function.attributes(alloca).ty).saturating_mul(function.source(alloca, 0).as_unsigned().unwrap_or(0))
}

/// The common case: the one scalar or vector type with which the slot itself is loaded and stored.
pub fn whole_type(function: &Function, header: &Header, alloca: Inst) -> Option<Type> {
    let mut only = None;
    for (user, index) in function.uses(function.result(alloca)?) {
        let attributes = function.attributes(user);
        match function.opcode(user) {
            op::LIFETIME_START | op::LIFETIME_END => {}
            opcode @ (op::LOAD | op::STORE) if address_index(opcode) == Some(index) && attributes.is_simple() => {
                if only.replace(attributes.ty).is_some_and(|other| other != attributes.ty) {
                    return None;
                }
            }
            _ => return None,
        }
    }
    let fits = |ty: &Type| !ty.is_aggregate() && header.store_size(*ty) <= slot_size(function, header, alloca);
    only.map_or(Some(Type::I8), |ty| Some(ty).filter(fits))
}

pub fn collect(function: &Function, header: &Header, alloca: Inst) -> Result<Uses, Obstacle> {
    let (mut uses, mut obstacle) = (Uses::default(), None::<Obstacle>);
    let limit = slot_size(function, header, alloca);
    let mut pending = vec![(alloca, 0i64)];
    while let Some((definition, offset)) = pending.pop() {
        for (inst, source) in function.result(definition).into_iter().flat_map(|pointer| function.uses(pointer)) {
            let outcome = classify(function, header, inst, source).and_then(|usage| match usage {
                Usage::Moves(by) => {
                    pending.push((inst, offset.wrapping_add(by)));
                    uses.plumbing.push(inst);
                    Ok(())
                }
                Usage::Touches(size) => {
                    let offset = u64::try_from(offset).ok().filter(|offset| offset.saturating_add(size) <= limit);
                    offset
                        .map(|offset| uses.accesses.push(Access { inst, source, offset, size }))
                        .ok_or(Obstacle::OutOfBounds)
                }
            });
            obstacle = obstacle.into_iter().chain(outcome.err()).min();
        }
    }
    obstacle.map_or(Ok(uses), Err)
}

enum Usage {
    Moves(i64),
    Touches(u64),
}

fn classify(function: &Function, header: &Header, inst: Inst, source: usize) -> Result<Usage, Obstacle> {
    let attributes = function.attributes(inst);
    match function.opcode(inst) {
        op::LIFETIME_START | op::LIFETIME_END | op::ADDRSPACE_CAST => Ok(Usage::Moves(0)),
        op::GEP => {
            let constant = Displacement::of_inst(function, header, inst).filter(|moved| moved.scaled.is_empty());
            constant.map(|moved| Usage::Moves(moved.constant)).ok_or(Obstacle::VariableOffset)
        }
        _ if !attributes.is_simple() => Err(Obstacle::Ordered),
        op::MEMCPY | op::MEMMOVE | op::MEMSET => {
            function.source(inst, 2).as_unsigned().map(Usage::Touches).ok_or(Obstacle::VariableOffset)
        }
        opcode if address_index(opcode) == Some(source) => Ok(Usage::Touches(header.store_size(attributes.ty))),
        _ => Err(Obstacle::Escapes),
    }
}
