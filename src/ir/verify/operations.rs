//! The rules of shared operations that a shape cannot state.

use rustc_hash::FxHashSet;

use super::shapes::{is_data, same_lanes};
use super::{Operation, Verdict, Verifier, require};
use crate::ir::{Constant, Opcode, Operand, Properties, Type, TypeKind, op};

impl Verifier<'_> {
    pub(super) fn operation(&self, operation: &Operation) -> Verdict {
        self.shared_shape(operation)?;
        let &Operation { opcode, results, sources, .. } = operation;
        let result = results.first().copied().unwrap_or(Type::VOID);
        let ty = |index: usize| self.ty(sources[index]);
        match opcode {
            op::ARGUMENTS | op::CALL | op::RET => return self.signature(operation),
            op::LOAD | op::ZEXTLOAD | op::SEXTLOAD | op::STORE | op::LOAD_LANES | op::STORE_LANES => {
                return self.access(operation);
            }
            op::ATOMICRMW | op::CMPXCHG | op::FENCE => return self.atomic(operation),
            op::GEP => return self.element_address(operation),
            op::PHI => return self.phi(result, sources),
            op::SWITCH => return self.switch(sources),
            op::TRUNC | op::ZEXT | op::SEXT | op::ANYEXT | op::FPTRUNC | op::FPEXT => {
                return self.cast(opcode, ty(0), result);
            }
            op::PTRTOINT | op::INTTOPTR | op::BITCAST | op::ADDRSPACE_CAST => return self.cast(opcode, ty(0), result),
            op::EXTRACT_VALUE => return self.member(ty(0), &sources[1..], result),
            op::INSERT_VALUE => return self.member(result, &sources[2..], ty(1)),
            op::SHUFFLE => return self.shuffle(result, sources),
            op::MATRIX_TRANSPOSE | op::MATRIX_MULTIPLY => return self.matrix(result, sources),
            op::MERGE | op::UNMERGE | op::REG_SEQUENCE => return self.pieces(operation),
            op::ICMP | op::FCMP => {
                let is_float = sources[0].predicate().is_some_and(|predicate| predicate.is_float());
                require!(is_float == (opcode == op::FCMP), "has a predicate of the other kind of comparison");
                let comparable = matches!(ty(1).kind(), TypeKind::Int | TypeKind::Pointer);
                require!(is_float || comparable, "needs integers or pointers, not {}", self.name(ty(1)));
            }
            op::SELECT => {
                let fits = ty(0) == Type::I1 || ty(0) == result.with_element(Type::I1);
                require!(fits, "needs `i1`, or one for each lane, as its condition, not {}", self.name(ty(0)));
            }
            op::SHL | op::LSHR | op::ASHR => {
                require!(self.machine || ty(1) == result, "needs two operands of one type")
            }
            op::BSWAP => require!(result.element_bits() % 16 == 0, "needs an even number of bytes"),
            op::SCMP | op::UCMP => require!(result.element_bits() >= 2, "needs at least two bits for its result"),
            op::SEXT_INREG => {
                let fits = sources[1].imm().is_some_and(|bits| (1..=result.element_bits().into()).contains(&bits));
                require!(fits, "needs a number of bits from 1 to {}", result.element_bits());
            }
            op::IS_FPCLASS => {
                require!(sources[1].as_unsigned().is_some_and(|mask| mask < 1024), "needs a constant mask of 10 bits")
            }
            op::BUILD_VECTOR => {
                require!(
                    result.is_vector() && result.lanes() as usize == sources.len(),
                    "needs an operand for each lane"
                );
            }
            op::EXTRACT_ELEMENT | op::INSERT_ELEMENT => {
                require!(ty(0).is_vector(), "needs a vector, not {}", self.name(ty(0)))
            }
            op::BRJT => require!(sources.len() > 1, "needs at least one block"),
            op::COPY => {
                require!(is_data(ty(0)), "needs a register or a constant");
                require!(
                    ty(0) == result || self.is(Properties::SELECTED) || ty(0).bits() == result.bits(),
                    "cannot change a value's width"
                );
            }
            op::ALLOCA => require!(is_data(operation.attributes.ty), "needs a type with a size"),
            op::VAARG => require!(is_data(result), "needs a type with a size"),
            op::LIFETIME_START | op::LIFETIME_END => require!(self.is_address(sources[0]), "needs a stack object"),
            _ if (op::REDUCE_ADD..=op::REDUCE_FMAXIMUM).contains(&opcode) => {
                require!(ty(sources.len() - 1).is_vector(), "needs a vector, not {}", self.name(ty(sources.len() - 1)));
            }
            _ => {}
        }
        Ok(())
    }

    fn phi(&self, result: Type, sources: &[Operand]) -> Verdict {
        for (index, entry) in sources.chunks(2).enumerate() {
            let &[value, Operand::Block(_)] = entry else { return Err("needs a block after each value".into()) };
            let ty = self.ty(value);
            // Once selected, a register is only as many bits.
            if ty != result && !(self.is(Properties::SELECTED) && is_data(ty) && ty.bits() == result.bits()) {
                return Err(self.mismatch(&self.name(result), "entry", index, value));
            }
        }
        Ok(())
    }

    fn switch(&self, sources: &[Operand]) -> Verdict {
        let (ty, mut seen) = (self.ty(sources[0]), FxHashSet::default());
        for case in sources[2..].chunks(2) {
            let &[value, Operand::Block(_)] = case else { return Err("needs a block after each case".into()) };
            let is_number =
                matches!(value, Operand::Const(..)) || matches!(self.pool.get(value), Some(Constant::Wide(_)));
            require!(is_number && self.ty(value) == ty, "needs a constant of type {} for each case", self.name(ty));
            let shown = || value.as_signed().map_or("one value".into(), |number| number.to_string());
            require!(seen.insert(value), "has two cases for {}", shown());
        }
        Ok(())
    }

    fn cast(&self, opcode: Opcode, from: Type, to: Type) -> Verdict {
        let is_pointer = |ty: Type| ty.kind() == TypeKind::Pointer;
        let is_address = |ty: Type| is_pointer(ty) || self.machine && ty.kind() == TypeKind::Int;
        let (fits, rule) = match opcode {
            op::TRUNC | op::FPTRUNC => (to.bits() < from.bits(), "the result must be narrower"),
            op::PTRTOINT => (is_pointer(from) && same_lanes(from, to), "it takes one pointer for each lane"),
            op::INTTOPTR => (is_pointer(to) && same_lanes(from, to), "it gives one pointer for each lane"),
            op::ADDRSPACE_CAST => {
                let changes = from.space() != to.space() || self.machine;
                (
                    is_address(from) && is_address(to) && same_lanes(from, to) && changes,
                    "it joins pointers of two address spaces",
                )
            }
            op::BITCAST if !self.machine && (is_pointer(from) || is_pointer(to)) => (
                from.space() == to.space() && from.lanes() == to.lanes(),
                "use `ptrtoint`, `inttoptr` or `addrspacecast`",
            ),
            op::BITCAST => {
                let bits = self.header.bits_of(from);
                let is_same_target = from == to && from.kind() == TypeKind::Target;
                (
                    bits > 0 && bits == self.header.bits_of(to) || is_same_target,
                    "both must be scalars or vectors of one size",
                )
            }
            _ => (to.bits() > from.bits(), "the result must be wider"),
        };
        require!(fits, "cannot turn {} into {}: {rule}", self.name(from), self.name(to));
        Ok(())
    }

    fn member(&self, whole: Type, path: &[Operand], member: Type) -> Verdict {
        require!(!path.is_empty(), "needs an index");
        let (types, mut ty) = (&self.header.types, whole);
        for index in path.iter().filter_map(|index| index.imm()) {
            require!(
                ty.is_aggregate() && (index as u64) < types.member_count(ty),
                "finds no member {index} in {}",
                self.name(ty)
            );
            ty = types.member(ty, index as u64).unwrap_or(Type::VOID);
        }
        require!(ty == member, "names a member of type {}, not {}", self.name(ty), self.name(member));
        Ok(())
    }

    fn shuffle(&self, result: Type, sources: &[Operand]) -> Verdict {
        let (vector, mask) = (self.ty(sources[0]), &sources[2..]);
        require!(vector.is_vector(), "needs vectors, not {}", self.name(vector));
        let fits = result.is_vector() && result.element() == vector.element() && result.lanes() as usize == mask.len();
        require!(fits, "gives a vector with a lane for each index, not {}", self.name(result));
        let lanes = i64::from(vector.lanes()) * 2;
        require!(
            mask.iter().all(|index| index.imm().is_some_and(|index| (-1..lanes).contains(&index))),
            "needs indices below {lanes}"
        );
        Ok(())
    }

    fn matrix(&self, result: Type, sources: &[Operand]) -> Verdict {
        let has_shape = |ty: Type, rows: Operand, columns: Operand| {
            let cells = rows.as_unsigned().zip(columns.as_unsigned()).map(|(rows, columns)| rows * columns);
            ty.is_vector() && ty.element() == result.element() && cells == Some(ty.lanes().into())
        };
        let fits = match *sources {
            [_, rows, columns] => has_shape(result, rows, columns),
            [left, right, rows, inner, columns] => {
                let factors_fit = has_shape(self.ty(left), rows, inner) && has_shape(self.ty(right), inner, columns);
                factors_fit && has_shape(result, rows, columns) && result.kind() != TypeKind::Pointer
            }
            _ => false,
        };
        require!(fits, "needs constant dimensions that agree with the lengths of its vectors");
        Ok(())
    }

    fn pieces(&self, operation: &Operation) -> Verdict {
        let &Operation { opcode, results, sources, .. } = operation;
        if opcode == op::REG_SEQUENCE {
            let is_entry =
                |entry: &[Operand]| matches!(*entry, [value, Operand::Imm(0..=0xFFFF)] if is_data(self.ty(value)));
            require!(sources.chunks(2).all(is_entry), "needs the number of a part after each value");
            return Ok(());
        }
        let bits = |ty: Type| u64::from(self.header.bits_of(ty));
        let given: u64 = sources.iter().map(|&source| bits(self.ty(source))).sum();
        let made: u64 = results.iter().map(|&ty| bits(ty)).sum();
        require!(given > 0 && given == made, "makes {made} bits from {given}");
        Ok(())
    }
}
