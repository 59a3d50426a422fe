//! Loads, stores, atomic operations and `getelementptr`.

use super::shapes::{is_data, same_lanes};
use super::{Operation, Verdict, Verifier, require};
use crate::ir::{Operand, Ordering, RmwOp, Type, TypeKind, op};

impl Verifier<'_> {
    pub(super) fn access(&self, operation: &Operation) -> Verdict {
        let &Operation { opcode, results, sources, attributes } = operation;
        let (in_memory, is_store) = (attributes.ty, matches!(opcode, op::STORE | op::STORE_LANES));
        require!(is_data(in_memory), "needs the type in memory, and one that has a size");
        if matches!(opcode, op::LOAD_LANES | op::STORE_LANES) {
            let count = if is_store { sources.len() - 1 } else { results.len() };
            require!(in_memory.lanes() as usize == count, "needs a register for each lane of {}", self.name(in_memory));
            return Ok(());
        }
        let in_register = if is_store { self.ty(sources[0]) } else { results[0] };
        let holds = self.machine
            && is_data(in_register)
            && self.header.store_size(in_register) >= self.header.store_size(in_memory);
        require!(
            in_register == in_memory || holds,
            "accesses {}, but its value is {}",
            self.name(in_memory),
            self.name(in_register)
        );
        if attributes.is_atomic() {
            let wrong_way = if is_store { Ordering::Acquire } else { Ordering::Release };
            let ordering = attributes.ordering;
            require!(ordering != wrong_way && ordering != Ordering::AcqRel, "cannot be `{}`", ordering.name());
            self.indivisible(in_memory)?;
        }
        Ok(())
    }

    fn indivisible(&self, ty: Type) -> Verdict {
        let bits = self.header.bits_of(ty);
        require!(
            bits >= 8 && bits.is_power_of_two(),
            "is atomic, so it needs a power of two of bytes, not {}",
            self.name(ty)
        );
        Ok(())
    }

    pub(super) fn atomic(&self, operation: &Operation) -> Verdict {
        let &Operation { opcode, sources, attributes, .. } = operation;
        let weakest = if opcode == op::FENCE { Ordering::Acquire } else { Ordering::Monotonic };
        require!(attributes.ordering >= weakest, "needs an ordering of `{}` or stronger", weakest.name());
        let Some(&value) = sources.last() else { return Ok(()) };
        let ty = self.ty(value);
        let (fits, wanted) = match sources[0] {
            Operand::Rmw(RmwOp::Xchg) => (!ty.is_vector(), "a scalar"),
            Operand::Rmw(kind) if kind.name().starts_with('f') => (ty.kind() == TypeKind::Float, "a float"),
            Operand::Rmw(_) => (ty.is_int(), "an integer"),
            _ => (ty.is_int() || ty.is_pointer(), "an integer or a pointer"),
        };
        require!(fits, "needs {wanted}, not {}", self.name(ty));
        self.indivisible(attributes.ty)
    }

    pub(super) fn element_address(&self, operation: &Operation) -> Verdict {
        let (result, base) = (operation.results[0], self.ty(operation.sources[0]));
        require!(base.kind() == TypeKind::Pointer, "needs a pointer, not {}", self.name(base));
        require!(result.element() == base.element(), "gives {}, not {}", self.name(base), self.name(result));
        let mut vectors =
            operation.sources.iter().map(|&source| self.ty(source)).filter(|ty| ty.is_vector()).peekable();
        let lanes_agree = vectors.peek().is_some() == result.is_vector() && vectors.all(|ty| same_lanes(ty, result));
        require!(lanes_agree, "needs the same number of lanes in all its vectors");

        let mut ty = operation.attributes.ty;
        require!(is_data(ty), "needs a type with a size");
        for (position, &index) in operation.sources.iter().enumerate().skip(1) {
            if self.ty(index).kind() != TypeKind::Int {
                return Err(self.mismatch("an integer", "operand", position, index));
            }
            if position > 1 {
                let field = index.as_unsigned().filter(|_| self.ty(index).element() == Type::I32 || self.machine);
                require!(
                    field.is_some() || ty.kind() != TypeKind::Struct,
                    "needs a constant `i32` to choose a field of {}",
                    self.name(ty)
                );
                let Some(member) = self.header.types.member(ty, field.unwrap_or(0)) else {
                    return Err(format!("has an index that leads to no member of {}", self.name(ty)));
                };
                ty = member;
            }
        }
        Ok(())
    }
}
