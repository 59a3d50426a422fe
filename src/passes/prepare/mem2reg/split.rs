//! Cuts a slot into fields, each a slot that is only loaded and stored whole.
//!
//! The loads and stores decide the fields. Where they overlap, the field is their union, and a smaller access takes its
//! bits or lanes out of it. Bytes that only block operations touch get the fields of the slot's own type.

use std::ops::Range;

use super::super::emit::{self, with_lane};
use super::accesses::{Access, Obstacle, Uses};
use super::promote::Slot;
use crate::builtins::splat;
use crate::ir::{Align, Attributes, Editor, Function, Header, Inst, Operand, Type, TypeKind, op};
use crate::sorting::Sorting;

/// How many fields an aggregate load, an aggregate store or a block operation may be cut into.
const MAX_FIELDS: u64 = 64;
/// The widest integer that stands for accesses that overlap.
const MAX_UNION_BYTES: u64 = 32;

#[derive(Clone, Copy, Debug)]
struct Field {
    start: u64,
    end: u64,
    ty: Type,
    pointer: Operand,
}

impl Field {
    fn new(header: &Header, start: u64, ty: Type) -> Field {
        Field { start, end: start + header.store_size(ty), ty, pointer: Operand::Poison(Type::PTR) }
    }
}

fn bytes_as_int(bytes: u64) -> Type {
    Type::int(bytes as u32 * 8)
}

fn is_block_operation(function: &Function, inst: Inst) -> bool {
    matches!(function.opcode(inst), op::MEMCPY | op::MEMMOVE | op::MEMSET)
}

pub fn split(edit: &mut Editor, header: &Header, alloca: Inst, mut uses: Uses) -> Result<Vec<Slot>, Obstacle> {
    uses.accesses.order_by(|access| (access.offset, edit.location(access.inst), access.source));
    let mut fields = choose_fields(edit, header, alloca, &uses.accesses)?;
    let mut slots = Vec::with_capacity(fields.len());
    for field in &mut fields {
        let object = Attributes { ty: field.ty, align: header.align_of(field.ty), ..Attributes::default() };
        field.pointer = edit.before(alloca).build_with(op::ALLOCA, Type::PTR, &[Operand::int(Type::I32, 1)], object);
        slots.extend(edit.definition(field.pointer).map(|alloca| Slot { alloca, ty: field.ty }));
    }
    let mut rewriter = Rewriter { edit, header, fields: &fields, alloca, cleared: vec![false; fields.len()] };
    // A copy within the slot has two accesses. It reads through the one before it writes through the other.
    let reads =
        uses.accesses.iter().filter(|access| access.source == 1 && is_block_operation(rewriter.edit, access.inst));
    let reads: rustc_hash::FxHashMap<Inst, u64> = reads.map(|access| (access.inst, access.offset)).collect();
    for writes_first in [true, false] {
        for &access in uses.accesses.iter().filter(|access| (access.source == 0) == writes_first) {
            if !rewriter.edit.is_removed(access.inst) {
                rewriter.rewrite(access, reads.get(&access.inst).copied());
            }
        }
    }
    uses.plumbing.into_iter().chain([alloca]).for_each(|inst| edit.remove(inst));
    Ok(slots)
}

fn choose_fields(
    function: &Function,
    header: &Header,
    alloca: Inst,
    accesses: &[Access],
) -> Result<Vec<Field>, Obstacle> {
    let (mut wanted, mut blocks) = (Vec::new(), Vec::new());
    for access in accesses {
        let ty = function.attributes(access.inst).ty;
        if is_block_operation(function, access.inst) {
            blocks.push(access.offset..access.offset + access.size);
        } else if header.leaf_count(ty) > MAX_FIELDS {
            return Err(Obstacle::TooManyFields);
        } else {
            wanted
                .extend(header.leaves(ty).iter().map(|leaf| Field::new(header, access.offset + leaf.offset, leaf.ty)));
        }
    }
    let mut fields = unite(wanted)?;
    if blocks.is_empty() {
        return Ok(fields);
    }
    let declared = function.attributes(alloca).ty;
    let declared = if header.leaf_count(declared) <= MAX_FIELDS { header.leaves(declared) } else { Default::default() };
    let declared: Vec<Field> = declared.iter().map(|leaf| Field::new(header, leaf.offset, leaf.ty)).collect();
    for block in blocks {
        fill_gaps(header, &mut fields, &declared, block)?;
    }
    Ok(fields)
}

/// Joins fields that overlap. The largest one's type stays if the others are the same or its lanes.
fn unite(mut wanted: Vec<Field>) -> Result<Vec<Field>, Obstacle> {
    wanted.order_by(|field| {
        (field.start, std::cmp::Reverse(field.end), !field.ty.is_vector(), !field.ty.is_pointer(), field.ty)
    });
    let mut fields: Vec<Field> = Vec::new();
    for next in wanted {
        let Some(last) = fields.last_mut().filter(|last| next.start < last.end) else {
            fields.push(next);
            continue;
        };
        if (last.start, last.ty) == (next.start, next.ty) {
            continue;
        }
        last.end = last.end.max(next.end);
        let is_lane = lane_at(*last, next.start, next.ty).is_some();
        if !has_bits(last.ty) || !has_bits(next.ty) || !is_lane && last.end - last.start > MAX_UNION_BYTES {
            return Err(Obstacle::Tangled);
        }
        let keeps_type =
            is_lane || last.ty.is_pointer() && (last.start, last.end) == (next.start, next.end) && next.ty.is_int();
        if !keeps_type {
            last.ty = bytes_as_int(last.end - last.start);
        }
    }
    Ok(fields)
}

fn has_bits(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Int | TypeKind::Float) || ty.is_pointer()
}

/// The lane of a vector field that an access of this type at this offset is.
fn lane_at(field: Field, offset: u64, ty: Type) -> Option<u32> {
    let size = u64::from(ty.bits() / 8);
    let is_lane = field.ty.is_vector() && field.ty.element() == ty && ty.bits().is_multiple_of(8) && size > 0;
    is_lane
        .then(|| offset - field.start)
        .filter(|at| at % size == 0 && at / size < field.ty.lanes().into())
        .map(|at| (at / size) as u32)
}

/// Gives a field to each byte of a block operation.
fn fill_gaps(header: &Header, fields: &mut Vec<Field>, declared: &[Field], block: Range<u64>) -> Result<(), Obstacle> {
    let (mut offset, mut index) = (block.start, fields.partition_point(|field| field.end <= block.start));
    for _ in 0..=MAX_FIELDS {
        if offset >= block.end {
            return Ok(());
        }
        let gap_end = fields.get(index).map_or(block.end, |next| next.start.min(block.end));
        if offset < gap_end {
            let next_declared = declared.iter().find(|field| field.start >= offset);
            let fitting = next_declared.filter(|field| field.start == offset && field.end <= gap_end);
            let padding_end =
                next_declared.filter(|field| field.start > offset).map_or(gap_end, |field| field.start.min(gap_end));
            let size = Align::natural(8).at_offset(offset).bytes().min(1 << (padding_end - offset).ilog2());
            fields.insert(index, fitting.copied().unwrap_or(Field::new(header, offset, bytes_as_int(size))));
        }
        // A copy also carries the bits that an `i1` leaves unused in its byte.
        if !fields[index].ty.bits().is_multiple_of(8) {
            fields[index].ty = bytes_as_int(fields[index].end - fields[index].start);
        }
        let field = fields[index];
        let is_cut = field.start < block.start || field.end > block.end;
        if (is_cut || field.ty.kind() == TypeKind::Target)
            && (!has_bits(field.ty) || field.end - field.start > MAX_UNION_BYTES)
        {
            return Err(Obstacle::Tangled);
        }
        (offset, index) = (field.end, index + 1);
    }
    Err(Obstacle::TooManyFields)
}

struct Rewriter<'a, 'f> {
    edit: &'a mut Editor<'f>,
    header: &'a Header,
    fields: &'a [Field],
    alloca: Inst,
    /// The fields that start as zero, because a write of some bits must not be spoilt by the undefined others.
    cleared: Vec<bool>,
}

impl Rewriter<'_, '_> {
    /// `source_offset` is where a block copy reads, if that is in this slot.
    fn rewrite(&mut self, Access { inst, source, offset, size }: Access, source_offset: Option<u64>) {
        let Attributes { ty, align, .. } = self.edit.attributes(inst);
        let mut result = Operand::Poison(Type::VOID);
        self.edit.before(inst);
        match self.edit.opcode(inst) {
            op::LOAD => result = self.read_aggregate(offset, ty),
            op::STORE => self.write_aggregate(inst, offset, self.edit.source(inst, 0)),
            op::MEMSET => {
                for (at, ty) in self.pieces(offset..offset + size) {
                    let filled = self.repeat_byte(self.edit.source(inst, 1), ty);
                    self.write(inst, at, filled);
                }
            }
            _ => {
                let (pieces, other) = (self.pieces(offset..offset + size), self.edit.source(inst, 1 - source));
                let elsewhere = |edit: &mut Editor, at: u64| {
                    (edit.offset_address(other, (at - offset) as i64), align.at_offset(at - offset))
                };
                let fetch = |&(at, ty): &(u64, Type)| match source_offset {
                    Some(from) => self.read_across(from + at - offset, ty),
                    None => {
                        let (place, align) = elsewhere(self.edit, at);
                        emit::load(self.edit, ty, place, align)
                    }
                };
                let values: Vec<Operand> = pieces.iter().map(fetch).collect();
                for ((at, _), value) in pieces.into_iter().zip(values) {
                    if source == 0 {
                        self.write(inst, at, value);
                    } else {
                        let (place, align) = elsewhere(self.edit, at);
                        emit::store(self.edit, value, place, align);
                    }
                }
            }
        }
        self.edit.replace(inst, result);
    }

    fn index_at(&self, offset: u64) -> usize {
        self.fields.partition_point(|field| field.end <= offset)
    }

    /// The offset and type of each field, or part of one, in a range.
    fn pieces(&self, range: Range<u64>) -> Vec<(u64, Type)> {
        let touched = self.fields[self.index_at(range.start)..]
            .iter()
            .take_while(|field| field.start.max(range.start) < range.end);
        let piece = |field: &Field| {
            let (start, end) = (field.start.max(range.start), field.end.min(range.end));
            (start, if (start, end) == (field.start, field.end) { field.ty } else { bytes_as_int(end - start) })
        };
        touched.map(piece).collect()
    }

    /// A value as an integer of whole bytes.
    fn as_bits(&mut self, value: Operand) -> Operand {
        let ty = self.edit.ty(value);
        let exact = Type::int(self.header.bits_of(ty));
        let bits = if ty.is_pointer() {
            self.edit.build(op::PTRTOINT, exact, &[value])
        } else {
            self.edit.bitcast(value, exact)
        };
        self.edit.resize(op::ZEXT, bits, bytes_as_int(self.header.store_size(ty)))
    }

    fn bits_as(&mut self, bits: Operand, ty: Type) -> Operand {
        let exact = self.edit.resize(op::ZEXT, bits, Type::int(self.header.bits_of(ty)));
        if ty.is_pointer() { self.edit.build(op::INTTOPTR, ty, &[exact]) } else { self.edit.bitcast(exact, ty) }
    }

    fn repeat_byte(&mut self, byte: Operand, ty: Type) -> Operand {
        if byte.is_zero() {
            return Operand::zero(ty);
        }
        if ty.is_vector() && self.header.bits_of(ty.element()).is_multiple_of(8) {
            let lane = self.repeat_byte(byte, ty.element());
            return splat(self.edit, lane, ty);
        }
        let whole = bytes_as_int(self.header.store_size(ty));
        let sources =
            [self.edit.resize(op::ZEXT, byte, whole), self.edit.constants_mut().wide(whole, &|_| u64::MAX / 0xFF)];
        let bits =
            self.edit.fold(op::MUL, whole, &sources).unwrap_or_else(|| self.edit.build(op::MUL, whole, &sources));
        self.bits_as(bits, ty)
    }

    fn shifted(&mut self, opcode: crate::ir::Opcode, bits: Operand, bytes: u64) -> Operand {
        if bytes == 0 { bits } else { self.edit.binary_int(opcode, bits, bytes as i64 * 8) }
    }

    fn load(&mut self, field: Field) -> Operand {
        emit::load(self.edit, field.ty, field.pointer, self.header.align_of(field.ty))
    }

    /// Reads bytes that lie within one field.
    fn read(&mut self, offset: u64, ty: Type) -> Operand {
        let field = self.fields[self.index_at(offset)];
        let whole = self.load(field);
        if (field.start, field.ty) == (offset, ty) {
            return whole;
        }
        if let Some(lane) = lane_at(field, offset, ty) {
            return self.edit.extract_lane(whole, lane);
        }
        let bits = self.as_bits(whole);
        let bits = self.shifted(op::LSHR, bits, offset - field.start);
        self.bits_as(bits, ty)
    }

    /// Reads bytes that may lie in several fields.
    fn read_across(&mut self, offset: u64, ty: Type) -> Operand {
        let size = self.header.store_size(ty);
        let pieces = self.pieces(offset..offset + size);
        if pieces.len() == 1 {
            return self.read(offset, ty);
        }
        let mut joined = Operand::zero(bytes_as_int(size));
        for (at, piece) in pieces {
            let value = self.read(at, piece);
            let bits = self.as_bits(value);
            let widened = self.edit.resize(op::ZEXT, bits, bytes_as_int(size));
            let placed = self.shifted(op::SHL, widened, at - offset);
            joined = self.edit.binary(op::OR, placed, joined);
        }
        self.bits_as(joined, ty)
    }

    /// Writes bytes that lie within one field, just before `inst`.
    fn write(&mut self, inst: Inst, offset: u64, value: Operand) {
        let (index, ty) = (self.index_at(offset), self.edit.ty(value));
        let (field, size) = (self.fields[index], self.header.store_size(ty));
        let align = self.header.align_of(field.ty);
        let whole = if (field.start, field.ty) == (offset, ty) {
            value
        } else if let Some(lane) = lane_at(field, offset, ty) {
            let old = self.load(field);
            with_lane(self.edit, old, lane, value)
        } else if size == field.end - field.start {
            let bits = self.as_bits(value);
            self.bits_as(bits, field.ty)
        } else {
            if !std::mem::replace(&mut self.cleared[index], true) {
                emit::store(self.edit.before(self.alloca), Operand::zero(field.ty), field.pointer, align);
                self.edit.before(inst);
            }
            self.overlay(field, offset - field.start, value)
        };
        emit::store(self.edit, whole, field.pointer, align);
    }

    /// A field's value with some of its bytes replaced.
    fn overlay(&mut self, field: Field, offset: u64, value: Operand) -> Operand {
        let old = self.load(field);
        let (old, new) = (self.as_bits(old), self.as_bits(value));
        let (ty, bits) = (self.edit.ty(old), offset as u32 * 8..offset as u32 * 8 + self.edit.ty(new).bits());
        let replaced = self.edit.bit_range(ty, bits);
        let others = self.edit.binary_int(op::XOR, replaced, -1);
        let (kept, widened) = (self.edit.binary(op::AND, old, others), self.edit.resize(op::ZEXT, new, ty));
        let placed = self.shifted(op::SHL, widened, offset);
        let joined = self.edit.binary(op::OR, kept, placed);
        self.bits_as(joined, field.ty)
    }

    /// The members that hold anything, with their offsets. The reader limits how deep types nest.
    fn members(&self, ty: Type, offset: u64) -> Vec<(i64, u64, Type)> {
        let count = if self.header.leaf_count(ty) == 0 { 0 } else { self.header.types.member_count(ty) };
        let member = |index| {
            Some((index as i64, offset + self.header.member_offset(ty, index), self.header.types.member(ty, index)?))
        };
        (0..count).filter_map(member).collect()
    }

    fn read_aggregate(&mut self, offset: u64, ty: Type) -> Operand {
        if !ty.is_aggregate() {
            return self.read(offset, ty);
        }
        self.members(ty, offset).into_iter().fold(Operand::Poison(ty), |whole, (index, at, member)| {
            let value = self.read_aggregate(at, member);
            self.edit.build(op::INSERT_VALUE, ty, &[whole, value, Operand::Imm(index)])
        })
    }

    fn write_aggregate(&mut self, inst: Inst, offset: u64, whole: Operand) {
        let ty = self.edit.ty(whole);
        if !ty.is_aggregate() {
            return self.write(inst, offset, whole);
        }
        for (index, at, member) in self.members(ty, offset) {
            let known = self.edit.constants.member(whole, index as u64, member);
            let value =
                known.unwrap_or_else(|| self.edit.build(op::EXTRACT_VALUE, member, &[whole, Operand::Imm(index)]));
            self.write_aggregate(inst, at, value);
        }
    }
}
