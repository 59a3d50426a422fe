//! `load-store-vectorizer`: joins loads, or stores, of neighbouring addresses into one of a vector.
//!
//! ```text
//! %x = load float, ptr %p, align 8           %v = load <2 x float>, ptr %p, align 8
//! %y = load float, ptr %p + 4           =>   %x = extractelement %v, 0
//!                                            %y = extractelement %v, 1
//! ```
//!
//! Within a block, accesses of one size are grouped by their base and sorted by offset. A run of neighbours is joined
//! if it is aligned as a whole, and if its loads can move up to the first, or its stores down to the last.

use super::emit::with_lane;
use crate::analysis::KnownBits;
use crate::analysis::alias::{Aliases, Displacement, Footprint, address_of, base_and_offset, origin};
use crate::diagnostic::Result;
use crate::ir::{
    Align, Attributes, Editor, Flags, Function, Header, IndexMap, Inst, Operand, Traits, decline, explain, op,
};
use crate::pipeline::{Context, Pass, Rule};
use crate::sorting::Sorting;

pub const LOAD_STORE_VECTORIZER: Pass = Pass {
    id: "load-store-vectorizer",
    title: "Vectorize loads and stores",
    explanation: "Memory moves an aligned 8 or 16 bytes as quickly as 4. This pass joins loads, or stores, of \
        neighbouring addresses in one block into a single access to a vector, where the address is known to be \
        aligned for it and no other access stands in the way.",
    rules: &[&[JOIN_ACCESSES]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const JOIN_ACCESSES: Rule = Rule::named("join-accesses", "Neighbouring accesses become one access to a vector.");

/// How many other memory operations an access may move across.
const MAX_DISTANCE: usize = 64;
/// A stack object is given up to this alignment when a vector needs it.
const FREE_STACK_ALIGNMENT: u64 = 16;

#[derive(Clone, Copy)]
struct Member {
    offset: i64,
    /// Its index among the block's memory operations.
    position: usize,
}

struct Vectorizer<'a> {
    cx: &'a Context<'a>,
    aliases: Aliases<'a>,
    /// The block's memory operations. A joined access takes the place of the member that it stands at.
    operations: Vec<Inst>,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if !cx.allows(&JOIN_ACCESSES) {
        return Ok(());
    }
    let mut vectorizer =
        Vectorizer { cx, aliases: Aliases::new(edit, cx.header, cx.target.address_spaces()), operations: Vec::new() };
    let mut next = Some(edit.entry());
    while let Some(block) = next {
        next = edit.next_block(block);
        vectorizer.operations.clear();
        vectorizer
            .operations
            .extend(edit.insts(block).filter(|&inst| edit.traits(inst).intersects(Traits::READS | Traits::WRITES)));
        if vectorizer.operations.len() > 1 {
            for ((base, ..), members) in vectorizer.groups(edit) {
                vectorizer.join_runs(edit, base, members);
            }
        }
    }
    Ok(())
}

impl Vectorizer<'_> {
    /// An address that comes up again starts a new group, so each round of a repeated pattern is joined by itself.
    fn groups(&self, function: &Function) -> Vec<((Operand, u32, bool), Vec<Member>)> {
        let (mut open, mut closed) = (IndexMap::<_, Vec<Member>>::default(), Vec::new());
        for (position, &inst) in self.operations.iter().enumerate() {
            let Attributes { ty, .. } = function.attributes(inst);
            let is_scalar = (ty.is_int() || ty.is_float()) && matches!(ty.bits(), 8 | 16 | 32 | 64);
            let Some(address) =
                address_of(function, inst).filter(|_| is_scalar && function.attributes(inst).is_simple())
            else {
                continue;
            };
            let (base, offset) = base_and_offset(function, self.cx.header, address, false);
            let key = (base, ty.bits(), function.opcode(inst) == op::STORE);
            let members = open.entry(key).or_default();
            if members.len() == MAX_DISTANCE || members.iter().any(|member| member.offset == offset) {
                closed.push((key, std::mem::take(members)));
            }
            members.push(Member { offset, position });
        }
        closed.extend(open);
        closed.retain(|group| group.1.len() > 1);
        closed
    }

    fn join_runs(&mut self, edit: &mut Editor, base: Operand, mut members: Vec<Member>) {
        members.order_by(|member| member.offset);
        let base_align = known_align(edit, self.cx.header, base, 4);
        let mut rest = &members[..];
        while rest.len() > 1 {
            let lanes = [16, 8, 4, 2]
                .into_iter()
                .find(|&lanes| rest.get(..lanes).is_some_and(|run| self.try_join(edit, base, base_align, run)));
            rest = &rest[lanes.unwrap_or(1)..];
        }
    }

    fn try_join(&mut self, edit: &mut Editor, base: Operand, base_align: Align, run: &[Member]) -> bool {
        let lowest = self.operations[run[0].position];
        let access = edit.attributes(lowest);
        let (size, ty) = (i64::from(access.ty.bits() / 8), access.ty.vector(run.len() as u32));
        let are_neighbours = run.windows(2).all(|pair| pair[1].offset.wrapping_sub(pair[0].offset) == size);
        if !are_neighbours || !self.cx.target.has_vector_access(ty, access.space) {
            return false;
        }
        let align = Align::natural((ty.bits() / 8).into());
        let known = access.align.max(base_align.at_offset(run[0].offset as u64));
        let positions = run.iter().map(|member| member.position);
        let meeting = if edit.opcode(lowest) == op::STORE { positions.max() } else { positions.min() }.unwrap_or(0);
        if known >= align && run.iter().all(|member| self.can_move(edit, member.position, meeting)) {
            if access.align < align {
                raise_stack_alignment(edit, base, align);
            }
            self.join(edit, base, run, meeting, Attributes { ty, align, ..access });
            return true;
        }
        // A longer run is tried again as a shorter one, so only a pair's failure is worth a remark.
        if run.len() == 2 && known < align {
            let (needed, known) = (align.bytes(), known.bytes());
            decline!(
                edit,
                JOIN_ACCESSES.id,
                lowest,
                "a {ty} needs an alignment of {needed}, and only {known} is known"
            );
        } else if run.len() == 2 {
            decline!(
                edit,
                JOIN_ACCESSES.id,
                lowest,
                "something between it and its neighbour may touch the same memory"
            );
        }
        false
    }

    fn join(&mut self, edit: &mut Editor, base: Operand, run: &[Member], meeting: usize, mut access: Attributes) {
        let insts: Vec<Inst> = run.iter().map(|member| self.operations[member.position]).collect();
        access.flags = insts.iter().fold(Flags::all(), |flags, &inst| flags & edit.flags(inst));
        let address = edit.before(self.operations[meeting]).offset_address(base, run[0].offset);
        let (joined, kind) = match edit.opcode(insts[0]) {
            op::STORE => (join_stores(edit, &insts, address, access), "stores"),
            _ => (join_loads(edit, &insts, address, access), "loads"),
        };
        self.operations[meeting] = joined;
        explain!(edit, JOIN_ACCESSES.id, "{} neighbouring {kind} become one of a {}", run.len(), access.ty);
    }

    fn can_move(&mut self, function: &Function, from: usize, to: usize) -> bool {
        let moved = self.operations[from];
        let Some(footprint) = self.aliases.touched_by(function, moved).filter(|_| from.abs_diff(to) <= MAX_DISTANCE)
        else {
            return false;
        };
        let conflicts_with =
            if function.opcode(moved) == op::STORE { Traits::READS | Traits::WRITES } else { Traits::WRITES };
        (from.min(to) + 1..from.max(to)).all(|position| {
            let other = self.operations[position];
            let matters = function.traits(other).intersects(conflicts_with | Traits::EFFECTS);
            function.is_removed(other) || !matters || self.stays_clear(function, other, &footprint)
        })
    }

    fn stays_clear(&mut self, function: &Function, other: Inst, footprint: &Footprint) -> bool {
        let is_plain = matches!(function.opcode(other), op::LOAD | op::STORE) && function.attributes(other).is_simple();
        is_plain && self.aliases.touched_by(function, other).is_some_and(|touched| !touched.may_overlap(footprint))
    }
}

fn join_loads(edit: &mut Editor, loads: &[Inst], address: Operand, access: Attributes) -> Inst {
    let vector = edit.new_value(access.ty).into();
    let joined = edit.emit_with(op::LOAD, &[vector], &[address], access);
    let old_addresses: Vec<Operand> = loads.iter().map(|&load| edit.source(load, 0)).collect();
    for (lane, &load) in loads.iter().enumerate() {
        let value = edit.before(load).extract_lane(vector, lane as u32);
        let value = edit.bitcast(value, edit.result_type(load));
        edit.substitute(load, value);
    }
    edit.remove_unused(&old_addresses, None);
    joined
}

fn join_stores(edit: &mut Editor, stores: &[Inst], address: Operand, access: Attributes) -> Inst {
    let vector = stores.iter().enumerate().fold(Operand::Poison(access.ty), |vector, (lane, &store)| {
        let value = edit.bitcast(edit.source(store, 0), access.ty.element());
        with_lane(edit, vector, lane as u32, value)
    });
    let joined = edit.emit_with(op::STORE, &[], &[vector, address], access);
    for &store in stores {
        edit.absorb(store, joined);
        edit.remove_with_operands(store);
    }
    joined
}

fn raise_stack_alignment(edit: &mut Editor, pointer: Operand, align: Align) {
    let object = origin(edit, pointer).and_then(|object| edit.definition(object));
    if let Some(alloca) = object.filter(|&inst| edit.opcode(inst) == op::ALLOCA) {
        let old = edit.attributes(alloca);
        edit.set_attributes(alloca, Attributes { align: old.align.max(align), ..old });
    }
}

/// The alignment that follows from how a pointer is computed, or that its stack object can be given.
fn known_align(function: &Function, header: &Header, pointer: Operand, depth: u32) -> Align {
    if let Operand::Global(_, global, offset) = pointer {
        return header.variable_align(&header[global]).at_offset(offset as u64);
    }
    let Some(inst) = function.definition(pointer).filter(|_| depth > 0) else { return Align::BYTE };
    let of_source = || known_align(function, header, function.source(inst, 0), depth - 1);
    match function.opcode(inst) {
        op::ALLOCA => function.attributes(inst).align.max(Align::natural(FREE_STACK_ALIGNMENT)),
        op::ADDRSPACE_CAST => of_source(),
        op::ARGUMENTS => {
            let mut parameters = function.defs(inst).iter().zip(&header.prototype(function).signature.parameters);
            parameters.find(|(value, _)| **value == pointer).map_or(Align::BYTE, |(_, parameter)| parameter.align)
        }
        _ => Displacement::of_inst(function, header, inst).map_or(Align::BYTE, |moved| {
            let steps = moved
                .scaled
                .iter()
                .map(|&(index, stride)| (stride as u64) << KnownBits::of(function, index).trailing_zeros().min(8));
            steps.fold(of_source().at_offset(moved.constant as u64), Align::at_offset)
        }),
    }
}
