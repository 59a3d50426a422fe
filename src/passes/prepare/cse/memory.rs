//! What memory is known to hold, as the walk goes down the dominator tree.
//!
//! The writes on the way to each point form a chain. A remembered value names the link that was last when it was
//! learnt, and still holds if no later link may overlap its address.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::REUSE_LOAD;
use crate::analysis::alias::{Aliases, Footprint, address_of, base_and_offset};
use crate::analysis::{Cfg, Dominators};
use crate::ir::{Block, Editor, Flags, Function, Header, Inst, Memory, Operand, Traits, Type, decline, explain, op};
use crate::pipeline::Context;

/// How many writes a load looks back over, and how many instructions a join looks at.
const MAX_WRITES: usize = 48;
const MAX_REGION: usize = 400;

/// An index into the links. 0 is the function's entry.
type LinkId = u32;

#[derive(Clone, Copy)]
struct Link {
    /// `None` where paths meet, and anything may have been written.
    write: Option<Inst>,
    previous: LinkId,
}

#[derive(Clone, Copy)]
struct Known {
    /// The load or the store that it is known from.
    access: Inst,
    link: LinkId,
}

pub struct MemoryState<'a> {
    header: &'a Header,
    aliases: Aliases<'a>,
    dominators: &'a Dominators,
    links: Vec<Link>,
    current: LinkId,
    at_end: SecondaryMap<Block, LinkId>,
    known: FxHashMap<(Operand, i64, Type), Known>,
}

/// An ordered access counts too: after it, another thread's writes may be visible.
fn may_write(function: &Function, inst: Inst) -> bool {
    function.traits(inst).contains(Traits::WRITES) || function.attributes(inst).is_atomic()
}

impl<'a> MemoryState<'a> {
    pub fn new(function: &Function, cx: &Context<'a>, dominators: &'a Dominators) -> MemoryState<'a> {
        MemoryState {
            header: cx.header,
            aliases: Aliases::new(function, cx.header, cx.target.address_spaces()),
            dominators,
            links: vec![Link { write: None, previous: 0 }],
            current: 0,
            at_end: SecondaryMap::new(),
            known: FxHashMap::default(),
        }
    }

    fn push(&mut self, write: Option<Inst>) {
        self.links.push(Link { write, previous: self.current });
        self.current = self.links.len() as LinkId - 1;
    }

    pub fn enter(&mut self, function: &Function, cfg: &Cfg, block: Block, looks_at_paths: bool) {
        let Some(dominator) = self.dominators.parent(block) else { return };
        self.current = self.at_end[dominator];
        if cfg.predecessors(block).len() > 1 {
            match (looks_at_paths && !self.known.is_empty())
                .then(|| writes_between(function, cfg, dominator, block))
                .flatten()
            {
                Some(writes) => writes.into_iter().for_each(|write| self.push(Some(write))),
                None => self.push(None),
            }
        }
    }

    pub fn leave(&mut self, block: Block) {
        self.at_end[block] = self.current;
    }

    pub fn visit(&mut self, edit: &mut Editor, inst: Inst) {
        if may_write(edit, inst) {
            self.push(Some(inst));
        }
        let attributes = edit.attributes(inst);
        let Some(address) = address_of(edit, inst).filter(|_| attributes.is_simple()) else { return };
        let (base, offset) = base_and_offset(edit, self.header, address, false);
        let (key, fresh) = ((base, offset, attributes.ty), Known { access: inst, link: self.current });
        let earlier = self
            .known
            .insert(key, fresh)
            .filter(|known| self.dominators.dominates(edit.block_of(known.access), edit.block_of(inst)));
        let Some(known) = earlier.filter(|_| edit.opcode(inst) == op::LOAD) else { return };
        let value = if edit.opcode(known.access) == op::LOAD {
            edit.defs(known.access)[0]
        } else {
            edit.source(known.access, 0)
        };
        match self.last_conflict(edit, inst, known.link) {
            None => {
                self.known.insert(key, known);
                edit.derive_from(inst).replace(inst, value);
                explain!(
                    edit,
                    REUSE_LOAD.id,
                    "{} still holds {}, so it is not loaded again",
                    edit.show(address),
                    edit.show(value)
                );
            }
            Some(Some(write)) => decline!(
                edit,
                REUSE_LOAD.id,
                inst,
                "{} held {}, but {} may have changed it",
                edit.show(address),
                edit.show(value),
                edit.describe(write)
            ),
            Some(None) => decline!(
                edit,
                REUSE_LOAD.id,
                inst,
                "{} held {}, but what happens in between is not tracked",
                edit.show(address),
                edit.show(value)
            ),
        }
    }

    /// The latest write since `since` that may change what a load reads; `Some(None)` if the search cannot tell.
    fn last_conflict(&mut self, function: &Function, load: Inst, since: LinkId) -> Option<Option<Inst>> {
        if self.current == since || function.flags(load).contains(Flags::INVARIANT) {
            return None;
        }
        let Some(read) = self.aliases.touched_by(function, load) else { return Some(None) };
        let mut link = self.current;
        for _ in 0..MAX_WRITES {
            if link == since || read.memory == Some(Memory::Constant) {
                return None;
            }
            let Link { write, previous } = self.links[link as usize];
            if write.is_none_or(|write| self.may_change(function, write, &read)) {
                return Some(write);
            }
            link = previous;
        }
        Some(None)
    }

    fn may_change(&mut self, function: &Function, write: Inst, read: &Footprint) -> bool {
        match self.aliases.touched_by(function, write) {
            Some(written) => written.may_overlap(read) || function.attributes(write).is_atomic() && !read.is_hidden(),
            None => !read.is_hidden(),
        }
    }
}

/// Every write on the paths from the end of `dominator` to the start of `join`, if those paths are short.
fn writes_between(function: &Function, cfg: &Cfg, dominator: Block, join: Block) -> Option<Vec<Inst>> {
    let (mut region, mut writes, mut budget) = (vec![dominator], Vec::new(), MAX_REGION);
    let mut pending = vec![join];
    while let Some(block) = pending.pop() {
        for &predecessor in cfg.predecessors(block) {
            budget = budget.checked_sub(1)?;
            if region.contains(&predecessor) {
                continue;
            }
            region.push(predecessor);
            pending.push(predecessor);
            for inst in function.insts(predecessor) {
                budget = budget.checked_sub(1)?;
                writes.extend(may_write(function, inst).then_some(inst));
            }
        }
    }
    Some(writes)
}
