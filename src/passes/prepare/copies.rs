//! `lower-aggr-copies`: carries out block copies and fills with loads and stores.
//!
//! ```text
//!                                                %a = load i64, ptr %from       ; store i64 %a, ptr %to
//! call void @llvm.memcpy(%to, %from, i64 12) =>  %b = load i32, ptr %from + 8   ; store i32 %b, ptr %to + 8
//! (a large or variable size)                     (a loop, which a memmove runs backward if %to is above %from)
//! ```
//!
//! A load of a large aggregate that is only stored again is a block copy too, and its two ranges may overlap.

use super::emit::{access, add_bytes, cast_pointer, copy_bytes, new_stack_object};
use super::flow::{find_backward, if_else, if_then, repeat};
use crate::builtins::splat;
use crate::diagnostic::Result;
use crate::ir::{
    Align, Attributes, Editor, Flags, Inst, Memory, Operand, Predicate, Traits, Type, decline, explain, op,
};
use crate::pipeline::{Context, Pass, Rule};

pub const LOWER_AGGR_COPIES: Pass = Pass {
    id: "lower-aggr-copies",
    title: "Lower block copies",
    explanation: "Writes memcpy, memmove and memset as loads and stores, as wide as the alignment allows. A small one \
        is unrolled. A large or variable one becomes a loop, unless the target has a library to call. A load of a \
        large aggregate that is only stored again is treated as a memmove, because its two ranges may overlap.",
    rules: &[&[AGGREGATE_COPY, UNROLL_COPY, COPY_LOOP]],
    function: Some(run),
    ..Pass::REQUIRED
};

const AGGREGATE_COPY: Rule =
    Rule::essential("aggregate-copy", "A large aggregate is moved as a block, not through registers.");
const UNROLL_COPY: Rule = Rule::essential("unroll-copy", "A small block is moved by a few loads and stores.");
const COPY_LOOP: Rule = Rule::essential("copy-loop", "A large or variable block is moved by a loop.");

/// An aggregate with more scalars than this is not worth keeping in registers.
const LARGE_AGGREGATE: u64 = 16;
/// How many loads an unrolled `memcpy` makes before it stores them.
const LOADS_IN_FLIGHT: usize = 4;
/// How far a store may lie from its load for the instructions between them to be checked.
const SEARCH_DISTANCE: usize = 32;

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let is_large_store = |edit: &Editor, inst| {
        edit.opcode(inst) == op::STORE
            && cx.header.leaf_count(edit.attributes(inst).ty) > LARGE_AGGREGATE
            && !cx.target.keeps_types()
    };
    let is_block = |edit: &Editor, inst| matches!(edit.opcode(inst), op::MEMCPY | op::MEMMOVE | op::MEMSET);
    let mut wanted = find_backward(edit, &|inst| is_block(edit, inst) || is_large_store(edit, inst));
    if wanted.iter().any(|&inst| !is_block(edit, inst)) {
        wanted.retain(|&inst| !is_block(edit, inst));
        wanted.iter().for_each(|&store| store_as_block(edit, cx, store));
        wanted = find_backward(edit, &|inst| is_block(edit, inst));
    }
    wanted.into_iter().for_each(|inst| lower(edit, cx, inst));
    Ok(())
}

fn store_as_block(edit: &mut Editor, cx: &Context, store: Inst) {
    let (value, to, stored) = (edit.source(store, 0), edit.source(store, 1), edit.attributes(store));
    let size = cx.header.store_size(stored.ty);
    let load = edit.definition(value).filter(|&load| edit.opcode(load) == op::LOAD && edit.has_one_use(value));
    let keep_volatile = |edit: &mut Editor, block: Inst, from: Inst| {
        edit.set_flags(block, edit.flags(block) | edit.flags(from) & Flags::VOLATILE)
    };
    edit.before(store);
    if value.is_zero() || value.is_undefined() {
        let fill = edit.emit_with(
            op::MEMSET,
            &[],
            &[to, Operand::zero(Type::I8), Operand::Const(Type::I64, size)],
            access(edit, to, Type::I8, stored.align),
        );
        keep_volatile(edit, fill, store);
    } else if let Some(load) = load {
        let (from, loaded) = (edit.source(load, 0), edit.attributes(load));
        let following = std::iter::successors(edit.next(load), |&inst| edit.next(inst)).take(SEARCH_DISTANCE);
        let next_write =
            following.into_iter().find(|&inst| edit.traits(inst).intersects(Traits::WRITES | Traits::EFFECTS));
        let (read, write) = if next_write == Some(store) {
            let direct = copy_bytes(edit, op::MEMMOVE, to, from, size, stored.align.min(loaded.align));
            (direct, direct)
        } else {
            let saved = new_stack_object(edit, load, stored.ty, 1, stored.align.max(loaded.align));
            let read = copy_bytes(edit, op::MEMCPY, saved, from, size, loaded.align);
            (read, copy_bytes(edit.before(store), op::MEMCPY, to, saved, size, stored.align))
        };
        keep_volatile(edit, read, load);
        keep_volatile(edit, write, store);
    } else {
        return decline!(
            edit,
            AGGREGATE_COPY.id,
            store,
            "the aggregate is not simply loaded and stored, so it goes through registers"
        );
    }
    edit.remove(store);
    load.into_iter().for_each(|load| edit.remove(load));
    explain!(edit, AGGREGATE_COPY.id, "{size} bytes are moved as a block, not through registers");
}

/// One `memcpy`, `memmove` or `memset`.
struct Block {
    to: Operand,
    /// A pointer, or the byte to fill with.
    from: Operand,
    align: Align,
    volatile: Flags,
    /// The widest access that the alignment allows.
    unit: Type,
    may_overlap: bool,
}

fn lower(edit: &mut Editor, cx: &Context, inst: Inst) {
    let Some([to, from, length]) = edit.unpack(inst) else { return };
    let (policy, attributes, opcode) = (cx.target.block_copies(), edit.attributes(inst), edit.opcode(inst));
    let align = attributes.align.or(Align::BYTE);
    let unit = if align.bytes() * 8 >= policy.widest.bits().into() {
        policy.widest
    } else {
        Type::int(align.bytes() as u32 * 8)
    };
    let memory = |pointer| edit.ty(pointer).space().and_then(|space| cx.target.address_spaces().memory(space));
    let is_apart =
        |memory| matches!(memory, Some(Memory::Shared | Memory::Private | Memory::Constant | Memory::Parameter));
    let (into, out_of) = (memory(to), memory(from));
    let in_different_memories =
        into != out_of && ![into, out_of].contains(&Some(Memory::Generic)) && (is_apart(into) || is_apart(out_of));
    let may_overlap = opcode == op::MEMMOVE && !in_different_memories;
    let block = Block { to, from, align, volatile: attributes.flags & Flags::VOLATILE, unit, may_overlap };

    let limit = if cx.prefers_size() { policy.unroll_limit.min(4) } else { policy.unroll_limit };
    let accesses =
        length.as_unsigned().map(|size| size / block.unit_size() + u64::from((size % block.unit_size()).count_ones()));
    let is_kept = policy.keeps_large && (cx.target.has_library() || opcode == op::MEMCPY);
    edit.before(inst);
    match (length.as_unsigned(), accesses) {
        (Some(size), Some(accesses)) if accesses <= limit => {
            block.unroll(edit, 0..size);
            edit.remove(inst);
            explain!(edit, UNROLL_COPY.id, "{size} bytes at alignment {} take {accesses} stores", align.bytes());
        }
        _ if is_kept => decline!(
            edit,
            COPY_LOOP.id,
            inst,
            "the block is large or of unknown size, and the target has its own way with those"
        ),
        _ => {
            block.emit_loops(edit, cx, inst, length);
            edit.remove(inst);
            let direction = if may_overlap { ", backward if the destination is above the source" } else { "" };
            explain!(edit, COPY_LOOP.id, "a loop moves one {unit} at a time{direction}");
        }
    }
}

impl Block {
    fn unit_size(&self) -> u64 {
        (self.unit.bits() / 8).into()
    }

    fn attributes(&self, edit: &Editor, pointer: Operand, ty: Type, align: Align) -> Attributes {
        Attributes { flags: self.volatile, ..access(edit, pointer, ty, align) }
    }

    /// The byte of a `memset`, repeated to fill `ty`; `None` for a copy.
    fn pattern(&self, edit: &mut Editor, ty: Type) -> Option<Operand> {
        let word = ty.element().as_int();
        let ones = edit.ty(self.from).is_int().then(|| edit.constants_mut().wide(word, &|_| u64::MAX / 0xFF))?;
        let byte = edit.resize(op::ZEXT, self.from, word);
        let repeated = match edit.fold(op::MUL, word, &[byte, ones]) {
            _ if word == Type::I8 => byte,
            folded => folded.unwrap_or_else(|| edit.binary(op::MUL, byte, ones)),
        };
        let element = edit.bitcast(repeated, ty.element());
        Some(splat(edit, element, ty))
    }

    fn read(&self, edit: &mut Editor, ty: Type, offset: Operand, align: Align) -> Operand {
        let place = add_bytes(edit, self.from, offset);
        edit.build_with(op::LOAD, ty, &[place], self.attributes(edit, place, ty, align))
    }

    fn write(&self, edit: &mut Editor, value: Operand, offset: Operand, align: Align) {
        let place = add_bytes(edit, self.to, offset);
        edit.emit_with(op::STORE, &[], &[value, place], self.attributes(edit, place, edit.ty(value), align));
    }

    /// Ranges that may overlap are read whole before any of them is written.
    fn unroll(&self, edit: &mut Editor, bytes: std::ops::Range<u64>) {
        let (mut pieces, mut offset) = (Vec::new(), bytes.start);
        while offset < bytes.end {
            let size = self.unit_size().min(1 << (bytes.end - offset).ilog2());
            let ty = if size == self.unit_size() { self.unit } else { Type::int(size as u32 * 8) };
            let index = Operand::Const(if offset >> 31 == 0 { Type::I32 } else { Type::I64 }, offset);
            pieces.push((ty, index, self.align.at_offset(offset)));
            offset += size;
        }
        let mut last_pattern = None;
        for group in pieces.chunks(if self.may_overlap { usize::MAX } else { LOADS_IN_FLIGHT }) {
            let fetch = |&(ty, offset, align): &(Type, Operand, Align)| {
                last_pattern =
                    last_pattern.filter(|&pattern| edit.ty(pattern) == ty).or_else(|| self.pattern(edit, ty));
                last_pattern.unwrap_or_else(|| self.read(edit, ty, offset, align))
            };
            let values: Vec<Operand> = group.iter().map(fetch).collect();
            for (&(_, offset, align), value) in group.iter().zip(values) {
                self.write(edit, value, offset, align);
            }
        }
    }

    fn emit_loops(&self, edit: &mut Editor, cx: &Context, inst: Inst, length: Operand) {
        let (to, from) = (edit.ty(self.to), edit.ty(self.from));
        let index = if from.is_pointer() && cx.header.bits_of(from) > cx.header.bits_of(to) { from } else { to };
        let length = edit.resize(op::ZEXT, length, cx.header.layout().pointer_as_int(index));
        if !self.may_overlap {
            return self.sweep_all(edit, inst, length, true);
        }
        let generic = Type::pointer(cx.target.address_spaces().number(Memory::Generic).unwrap_or(0));
        let [to, from] =
            [self.to, self.from].map(|pointer| cast_pointer(edit, pointer, if to == from { to } else { generic }));
        let forward = edit.compare(Predicate::ULE, to, from);
        if_else(edit, inst, forward, &mut |edit, end, forward| self.sweep_all(edit, end, length, forward));
    }

    /// The whole units and then the bytes after them, or the other way round.
    fn sweep_all(&self, edit: &mut Editor, before: Inst, length: Operand, forward: bool) {
        let ty = edit.ty(length);
        let sources = [length, Operand::int(ty, -(self.unit_size() as i64))];
        let units_end = match edit.fold(op::AND, ty, &sources) {
            _ if self.unit == Type::I8 => length,
            folded => folded.unwrap_or_else(|| edit.build(op::AND, ty, &sources)),
        };
        for is_tail in [!forward, forward] {
            match (is_tail, units_end.as_unsigned(), length.as_unsigned()) {
                (false, ..) => self.sweep(edit, before, self.unit, [Operand::zero(ty), units_end], forward),
                (true, Some(start), Some(end)) => self.unroll(edit, start..end),
                (true, ..) => self.sweep(edit, before, Type::I8, [units_end, length], forward),
            }
        }
    }

    fn sweep(&self, edit: &mut Editor, before: Inst, ty: Type, [start, end]: [Operand; 2], forward: bool) {
        if start == end {
            return;
        }
        let size = i64::from(ty.bits() / 8);
        let (align, pattern) = (self.align.at_offset(size as u64), self.pattern(edit, ty));
        let (first, last, step) = if forward { (start, end, size) } else { (end, start, -size) };
        let mut emit_loop = |edit: &mut Editor, before| {
            repeat(edit, before, [first], &mut |edit, [position]| {
                let stepped = (!forward).then(|| edit.binary_int(op::ADD, *position, step));
                let offset = stepped.unwrap_or(*position);
                let value = pattern.unwrap_or_else(|| self.read(edit, ty, offset, align));
                self.write(edit, value, offset, align);
                *position = stepped.unwrap_or_else(|| edit.binary_int(op::ADD, *position, step));
                edit.compare(Predicate::NE, *position, last)
            });
        };
        if start.is_constant() && end.is_constant() {
            emit_loop(edit, before);
        } else {
            let has_work = edit.compare(Predicate::NE, end, start);
            if_then(edit, before, has_work, &mut emit_loop);
        }
    }
}
