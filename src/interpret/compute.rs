//! The pure operations that need the data layout. All others are [`eval`]'s.

use super::program::Program;
use super::{Run, Stop, fault};
use crate::ir::eval::{self, Bits, Datum, Operation, Undefined};
use crate::ir::{Header, Type, TypeKind, op, sign_extend};

/// A `getelementptr` as a sum: a constant, and each index times a scale.
#[derive(Debug)]
pub struct AddressSum {
    pub offset: u64,
    pub scales: Vec<u64>,
}

impl AddressSum {
    /// `indices` has each index's value; only those into structs, which are constants, are looked at.
    pub fn new(header: &Header, mut ty: Type, indices: impl Iterator<Item = u64>) -> AddressSum {
        let mut sum = AddressSum { offset: 0, scales: vec![header.size_of(ty)] };
        for index in indices.skip(1) {
            let member = header.types.member(ty, index);
            let is_field = ty.kind() == TypeKind::Struct && member.is_some();
            sum.offset = sum.offset.wrapping_add(if is_field { header.member_offset(ty, index) } else { 0 });
            ty = member.unwrap_or_default();
            sum.scales.push(if is_field { 0 } else { header.size_of(ty) });
        }
        sum
    }

    /// `index` gives each index with its width.
    #[inline]
    pub fn apply(&self, base: u64, index: impl Fn(usize) -> (u64, u32)) -> u64 {
        let mut address = base.wrapping_add(self.offset);
        for (position, scale) in self.scales.iter().enumerate() {
            let (bits, width) = index(position);
            address = address.wrapping_add(scale.wrapping_mul(sign_extend(bits, width) as u64));
        }
        address
    }
}

impl From<Undefined> for Stop {
    fn from(undefined: Undefined) -> Stop {
        Stop::Fault(String::from(match undefined {
            Undefined::DivisionByZero => "division by zero",
            Undefined::DivisionOverflow => "division overflow: the smallest integer divided by -1",
            _ => "the interpreter cannot compute this operation on these types",
        }))
    }
}

impl Program<'_> {
    /// One result of a pure operation on values of any type. `walked` is the type of a `getelementptr`.
    pub fn compute(
        &self,
        operation: Operation,
        walked: Type,
        result: Type,
        mut sources: Vec<Datum>,
        poisoned: &mut bool,
    ) -> Run<Bits> {
        let layout = self.header.layout();
        let source_space = sources.first().and_then(|source| source.ty.space());
        for source in &mut sources {
            source.ty = layout.pointer_as_int(source.ty);
        }
        let each_lane = |lane: &dyn Fn(u32) -> u64| {
            Bits::join(
                layout.pointer_as_int(result).element_bits(),
                (0..result.lanes()).map(|index| lane(index).into()),
            )
        };
        Ok(match (operation.opcode, &sources[..]) {
            (op::GEP, [base, indices @ ..]) => {
                let mut sum =
                    AddressSum::new(self.header, walked, indices.iter().map(|index| index.lane(0).bits.low()));
                sum.scales.truncate(indices.len());
                each_lane(&|lane| {
                    let index = |at: usize| (indices[at].lane(lane).bits.low(), indices[at].ty.element_bits());
                    sum.apply(base.lane(lane).bits.low(), index)
                })
            }
            (op::ADDRSPACE_CAST, [pointer, numbers @ ..]) => {
                let number = |index: usize| numbers.get(index).map(|number| number.bits.low() as u16);
                let [from, to] = [number(0).or(source_space), number(1).or(result.space())]
                    .map(|space| self.memory(space.unwrap_or_default()));
                each_lane(&|lane| self.cast(pointer.lane(lane).bits.low(), from, to))
            }
            (op::EXTRACT_VALUE, [whole, path @ ..]) => {
                whole.bits.field(self.follow(whole.ty, path)?, self.width(result)?)
            }
            (op::INSERT_VALUE, [whole, member, path @ ..]) => {
                let mut bits = whole.bits.clone();
                bits.set_field(self.follow(whole.ty, path)?, self.width(member.ty)?, &member.bits);
                bits
            }
            _ if result.kind() == TypeKind::Struct
                && !matches!(operation.opcode, op::COPY | op::FREEZE | op::SELECT) =>
            {
                self.compute_pair(operation, result, &sources, poisoned)?
            }
            _ => eval::evaluate(operation, layout.pointer_as_int(result), &sources, poisoned)?,
        })
    }

    /// The bit at which a member of an aggregate starts.
    fn follow(&self, mut ty: Type, path: &[Datum]) -> Run<u32> {
        let mut start = 0;
        for index in path.iter().map(|index| index.bits.low()) {
            let member = self.header.types.member(ty, index).filter(|_| index < self.header.types.member_count(ty));
            let Some(member) = member else { return fault(format!("the aggregate has no member {index}")) };
            let lane_start = || index as u32 * self.header.bits_of(member);
            start += if ty.is_vector() { lane_start() } else { self.header.member_offset(ty, index) as u32 * 8 };
            ty = member;
        }
        Ok(start)
    }

    /// Both results of an operation, as the struct that LLVM IR wraps them in.
    fn compute_pair(&self, operation: Operation, pair: Type, sources: &[Datum], poisoned: &mut bool) -> Run<Bits> {
        let mut bits = Bits::default();
        for (index, leaf) in self.header.leaves(pair).into_iter().enumerate() {
            let field = eval::evaluate(Operation { second: index == 1, ..operation }, leaf.ty, sources, poisoned)?;
            bits.set_field(leaf.offset as u32 * 8, leaf.ty.bits(), &field);
        }
        Ok(bits)
    }
}
