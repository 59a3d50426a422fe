//! What the packetizer knows of one instruction, and how two instructions may be placed against each other.

use crate::ir::{Function, Inst, Opcode, Operand, Traits};
use crate::passes::machine::memory::Footprint;
use crate::pipeline::Context;
use crate::pipeline::target::Units;
use crate::targets::hexagon::instructions::*;
use crate::targets::hexagon::machine::{CALLER_SAVED, PREDICATES};
use crate::targets::hexagon::properties::{self, Mode, Unit};
use crate::targets::hexagon::registers::{self, FP, LC0, LC1, LR, SP, units, units_of};
use crate::targets::hexagon::vocabulary::{IF, IF_NOT};

const FRAME: Units = units(SP) | units(FP);

/// How many times each unit has been written so far in the block.
pub type Generations = [u32; 64];

/// One value of a predicate, and the way in which it must turn out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sense {
    pub predicate: Units,
    pub generation: u32,
    pub holds: bool,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub inst: Inst,
    pub opcode: Opcode,
    pub unit: Unit,
    pub is_extended: bool,
    /// Its place in the given order.
    pub rank: u32,
    /// The registers that it needs from an earlier packet.
    pub reads: Units,
    pub writes: Units,
    /// The predicate that it can take from its own packet, and the word that it can store from there.
    pub tests: Units,
    pub stores: Units,
    pub guard: Option<Sense>,
    /// What the code that it calls or returns to reads and destroys, after the packet.
    pub passes: Units,
    pub clobbers: Units,
    /// It calls, branches or frees the frame, so whatever came before it must be done by the end of its packet.
    pub closes: bool,
    pub footprint: Option<Footprint>,
}

/// Where a later instruction may go, seen from an earlier one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Free,
    /// Not before it. A packet reads all its sources before it writes, so the same one will do.
    NotBefore,
    /// The same packet will do if it takes the earlier one's result as `.new`.
    Forwarded(Forwarding),
    After(Hazard),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Forwarding {
    Predicate,
    Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hazard {
    Reads(Units),
    Overwrites(Units),
    Memory,
    Call,
}

impl Node {
    /// Also counts the instruction's writes in `generations`.
    pub fn new(function: &Function, cx: &Context, inst: Inst, rank: u32, generations: &mut Generations) -> Node {
        let (opcode, traits) = (function.opcode(inst), function.info(inst).traits);
        let mut node = Node {
            inst,
            opcode,
            unit: properties::unit(opcode),
            is_extended: properties::needs_extender(function, inst),
            rank,
            reads: 0,
            writes: units_of(function.defs(inst)),
            tests: 0,
            stores: 0,
            guard: None,
            passes: 0,
            clobbers: 0,
            closes: traits.intersects(Traits::CALL | Traits::TERMINATOR),
            footprint: None,
        };
        node.read_sources(function, generations);
        if traits.contains(Traits::CALL) {
            // The results are the callee's work.
            (node.writes, node.clobbers) = (units(LR), CALLER_SAVED | units(LC0) | units(LC1));
            node.passes |= FRAME;
        }
        node.describe_memory(function, cx, generations);
        crate::analysis::set_bits(node.writes | node.clobbers).for_each(|unit| generations[unit] += 1);
        node
    }

    fn read_sources(&mut self, function: &Function, generations: &Generations) {
        let (all, traits) = (function.sources(self.inst), function.info(self.inst).traits);
        let guard_at = all.iter().position(|source| matches!(source, Operand::Keyword(IF | IF_NOT)));
        let mut sources = &all[..guard_at.unwrap_or(all.len())];
        if let Some(at) = guard_at {
            self.tests = units_of(&all[at + 1..at + 2]);
            let generation = generations[self.tests.trailing_zeros() as usize % 64];
            self.guard = Some(Sense { predicate: self.tests, generation, holds: all[at] == IF.into() });
        }
        if traits.intersects(Traits::CALL | Traits::RETURN) {
            self.passes = units_of(&sources[1..]);
            sources = &sources[..1];
        } else if matches!(self.opcode, J2_jumpt | J2_jumpf) || self.is_mux() {
            self.tests = units_of(&sources[..1]);
            sources = &sources[1..];
        } else if let Some(at) = stored_word(self.opcode) {
            self.stores = units_of(&sources[at..=at]);
            sources = &sources[..at];
        }
        self.reads = units_of(sources);
        if self.opcode == PS_true || self.opcode == PS_false {
            self.reads = 0;
        }
    }

    /// A new frame is reached only through the registers that making it writes, so that needs no footprint.
    fn describe_memory(&mut self, function: &Function, cx: &Context, generations: &Generations) {
        let grows_stack = match *function.sources(self.inst) {
            [Operand::Register(SP), Operand::Imm(step)] if self.opcode == A2_addi => step < 0,
            _ => self.opcode == S2_allocframe,
        };
        if self.writes & units(SP) != 0 && !grows_stack {
            self.footprint = Some(Footprint::EVERYTHING);
            self.closes = true;
        } else if !grows_stack && !is_loop_setup(self.opcode) {
            self.footprint = Footprint::of(function, cx, self.inst);
        }
        if let Some(footprint) = &mut self.footprint
            && let Some(Operand::Register(base)) = footprint.base
        {
            footprint.generation = generations[registers::plain(base).0 as usize].into();
        }
    }

    /// How `self`, which comes later in the given order, stands to `earlier`.
    pub fn after(&self, earlier: &Node, function: &Function, cx: &Context) -> Relation {
        let needs = self.reads | self.tests | self.stores;
        if earlier.clobbers & (needs | self.writes | self.passes | self.clobbers) != 0
            || earlier.passes & self.writes != 0
        {
            return Relation::After(Hazard::Call);
        }
        // Of two instructions with opposite guards, only one runs.
        let excludes = self.guard.is_some_and(|own| earlier.guard == Some(Sense { holds: !own.holds, ..own }));
        let (read, overwritten) = (earlier.writes & needs, earlier.writes & self.writes);
        let forwarding = match read {
            _ if excludes || read == 0 => None,
            _ if read & self.reads == 0 && read == self.tests && earlier.forwards_predicate() => {
                Some(Forwarding::Predicate)
            }
            _ if read & self.reads == 0 && read == self.stores && earlier.forwarded_word(function) == read => {
                Some(Forwarding::Value)
            }
            _ => return Relation::After(Hazard::Reads(read)),
        };
        if overwritten != 0 && !excludes {
            return Relation::After(Hazard::Overwrites(overwritten));
        }
        let shares_memory =
            self.footprint.zip(earlier.footprint).filter(|(own, theirs)| own.conflicts_with(theirs, function, cx));
        if let Some((own, theirs)) = shares_memory {
            let reads_stored = theirs.writes && function.info(self.inst).traits.contains(Traits::READS);
            if earlier.clobbers != 0 || !self.closes && (own.ordered || theirs.ordered || reads_stored && !excludes) {
                return Relation::After(if earlier.clobbers != 0 { Hazard::Call } else { Hazard::Memory });
            }
        }
        let touched = earlier.reads | earlier.tests | earlier.stores | earlier.writes;
        let is_ordered = (self.writes | self.clobbers) & touched != 0 || earlier.writes & (self.passes | needs) != 0;
        match forwarding {
            Some(forwarding) => Relation::Forwarded(forwarding),
            None if is_ordered || shares_memory.is_some() => Relation::NotBefore,
            None => Relation::Free,
        }
    }

    fn forwards_predicate(&self) -> bool {
        self.writes & !PREDICATES == 0 && self.unit != Unit::Solo
    }

    /// The word that another instruction of the packet can take as `.new`. It is never half of a pair, nor an address
    /// that was stepped.
    pub fn forwarded_word(&self, function: &Function) -> Units {
        let is_plain =
            matches!(self.unit, Unit::Alu | Unit::Xtype | Unit::Multiply | Unit::Float | Unit::Load) && !self.closes;
        match function.defs(self.inst).first() {
            Some(&Operand::Register(first)) if is_plain && self.guard.is_none() && !registers::is_pair(first) => {
                units(first)
            }
            _ => 0,
        }
    }

    pub fn is_mux(&self) -> bool {
        matches!(self.opcode, C2_mux | C2_muxir | C2_muxri | C2_muxii)
    }
}

pub fn is_loop_setup(opcode: Opcode) -> bool {
    matches!(opcode, J2_loop0i | J2_loop0r | J2_loop1i | J2_loop1r)
}

/// The index of the source that a store writes, if that is a register of one word.
pub fn stored_word(opcode: Opcode) -> Option<usize> {
    let access = properties::access(opcode).filter(|access| access.mode != Mode::ShortOffset && access.bytes <= 4)?;
    (properties::unit(opcode) == Unit::Store).then(|| access.mode.operand_count())
}
