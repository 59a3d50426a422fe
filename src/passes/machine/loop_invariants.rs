//! Hoists what a loop computes again and again with the same result.
//!
//! ```text
//! loop: %k = mul %a, %b                  %k = mul %a, %b
//!       %s2 = add %s, %k      =>   loop: %s2 = add %s, %k
//! ```
//!
//! An instruction is invariant if all its sources are defined outside the loop. It moves to the *preheader*, the one
//! block before the header, and inner loops go first so that it can move on from there. A load also needs a loop that
//! cannot change what it reads, and whatever may fail must have been sure to run.

use cranelift_entity::SecondaryMap;

use super::frequency::{self, Frequencies};
use super::memory::{Footprint, may_change_memory, reads_changing_memory};
use super::queries::{is_movable, is_scarce, names_physical_register};
use crate::analysis::{Cfg, Dominators, Loop, Loops};
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Function, Inst, Operand, Operands, Traits, Value, decline, explain, op};
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::sorting::Sorting;

pub const PASS: Pass = Pass {
    id: "early-machinelicm",
    title: "Hoist loop invariants",
    explanation: "An instruction whose sources do not change in a loop is executed once, before it. Many such appear \
        only with selection: constants and addresses that need a register. Each hoisted value holds a register for \
        the whole loop, so there is a limit to how many move.",
    phase: Phase::Optimize,
    rules: &[&[HOIST]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const HOIST: Rule =
    Rule::named("hoist-invariant", "An instruction with the same result in every iteration moves before the loop.");

/// A load is not compared with more stores than this.
const STORES_COMPARED: usize = 16;
/// The most blocks through which a scarce register is held.
const SMALL_LOOP: usize = 4;
/// A loop is taken to need one register of its own for every so many instructions.
const INSTRUCTIONS_PER_LANE: i32 = 6;

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if edit.next_block(edit.entry()).is_none() || !cx.allows(&HOIST) || cx.loops(edit).is_empty() {
        return Ok(());
    }
    let (cfg, dominators, loops) = (cx.cfg(edit), cx.dominators(edit), cx.loops(edit));
    let mut hoister = Hoister {
        cx,
        cfg: &cfg,
        dominators: &dominators,
        loops: &loops,
        frequencies: frequency::estimate(edit, cx),
        made_for: SecondaryMap::new(),
        made_before: SecondaryMap::new(),
        writers: SecondaryMap::new(),
        counted_for: SecondaryMap::new(),
    };
    for around in loops.worth_optimizing() {
        hoister.hoist_from(edit, around);
    }
    Ok(())
}

/// The analyses are those of the graph before any preheader was made.
struct Hoister<'a> {
    cx: &'a Context<'a>,
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    loops: &'a Loops,
    frequencies: Frequencies,
    /// The header of each new preheader, and the other way round.
    made_for: SecondaryMap<Block, Option<Block>>,
    made_before: SecondaryMap<Block, Option<Block>>,
    /// The first instructions of each loop that may change memory.
    writers: SecondaryMap<Loop, Vec<Inst>>,
    /// The last loop among whose registers each value was counted.
    counted_for: SecondaryMap<Value, Option<Loop>>,
}

impl Hoister<'_> {
    fn hoist_from(&mut self, edit: &mut Editor, around: Loop) {
        let header = self.loops.header(around);
        let insts: Vec<Inst> = edit.insts_in(self.own_blocks(around)).collect();
        self.note_writers(edit, around, &insts);
        let entries = self.cfg.predecessors(header).iter().filter(|&&from| !self.loops.contains(around, from));
        let entries: Vec<Block> = entries.copied().collect();
        if !entries
            .iter()
            .filter_map(|&from| edit.terminator(from))
            .all(|branch| self.cx.target.can_redirect(edit, branch))
        {
            return;
        }
        let always_reached = self.always_reached(around);
        let mut preheader = None;
        let mut room = self.spare_lanes(edit, around, &insts);
        let mut constants: Vec<Inst> = Vec::new();
        for inst in insts {
            if !self.is_invariant(edit, around, inst) {
                continue;
            }
            let is_repeated =
                |&other: &Inst| edit.opcode(other) == edit.opcode(inst) && edit.sources(other) == edit.sources(inst);
            let growth = if constants.iter().any(is_repeated) { 0 } else { self.growth(edit, inst) };
            let full = (growth > room.max(0)).then_some("the loop keeps as many values in registers as it can");
            if let Some(why) = self.obstacle(edit, around, always_reached, inst).or(full) {
                decline!(edit, HOIST.id, inst, "{} stays in the loop: {why}.", edit.show(edit.defs(inst)[0]));
                continue;
            }
            let to = *preheader.get_or_insert_with(|| self.preheader(edit, header, &entries));
            edit.at_end(to).derive_from(inst).move_here(inst);
            room -= growth;
            constants.extend((growth > 0 && edit.traits(inst).contains(Traits::CHEAP)).then_some(inst));
            explain!(
                edit,
                HOIST.id,
                "{} is the same in every iteration of the loop at {}.",
                edit.show(edit.defs(inst)[0]),
                edit.show(header)
            );
        }
    }

    /// How many more lanes can be live through the loop. Its own work needs some too, the more the longer it is.
    fn spare_lanes(&mut self, function: &Function, around: Loop, insts: &[Inst]) -> i32 {
        let mut held = 0;
        for &inst in insts {
            let is_carried = function.opcode(inst) == op::PHI && function.block_of(inst) == self.loops.header(around);
            let operands = if function.opcode(inst) == op::PHI { function.defs(inst) } else { function.sources(inst) };
            for value in operands.iter().filter_map(|operand| operand.value()) {
                let is_held = is_carried || !self.is_defined_in(function, around, value);
                if is_held && self.counted_for[value].replace(around) != Some(around) {
                    held += self.cx.target.lane_count(function.ty(value)) as i32;
                }
            }
        }
        let limit = self.cx.target.machine_costs().pressure_limit as i32;
        limit - held - (insts.len() as i32 / INSTRUCTIONS_PER_LANE).min(limit * 3 / 4)
    }

    /// The lanes that hoisting an instruction adds to those that are live through the loop.
    fn growth(&self, function: &Function, inst: Inst) -> i32 {
        let lanes = |&operand: &Operand| self.cx.target.lane_count(function.ty(operand)) as i32;
        let freed = function.sources(inst).iter().filter(|&&source| function.has_one_use(source));
        function.defs(inst).iter().map(lanes).sum::<i32>() - freed.map(lanes).sum::<i32>()
    }

    /// Those that are in no inner loop, each after all that dominate it.
    fn own_blocks(&self, around: Loop) -> impl Iterator<Item = Block> {
        self.loops.blocks(around).iter().filter_map(move |&block| match self.loops.innermost(block) {
            Some(inner) if inner == around => Some(block),
            inner => {
                self.made_before[block].filter(|_| inner.and_then(|inner| self.loops.parent(inner)) == Some(around))
            }
        })
    }

    fn note_writers(&mut self, function: &Function, around: Loop, insts: &[Inst]) {
        self.writers[around].extend(insts.iter().filter(|&&inst| may_change_memory(function, inst)));
        // An effect matters more than a store, so it must not be the one that is cut off.
        self.writers[around].order_by(|&inst| !function.traits(inst).contains(Traits::EFFECTS));
        self.writers[around].truncate(STORES_COMPARED + 1);
        if let Some(parent) = self.loops.parent(around) {
            let inner = self.writers[around].clone();
            self.writers[parent].extend(inner);
        }
    }

    /// The deepest block that every iteration passes before it ends or leaves.
    fn always_reached(&self, around: Loop) -> Block {
        let header = self.loops.header(around);
        let ends = |&block: &Block| {
            self.cfg.successors(block).iter().any(|&to| to == header || !self.loops.contains(around, to))
        };
        let ending = self.loops.blocks(around).iter().copied().filter(ends);
        ending.reduce(|first, second| self.dominators.common(first, second)).unwrap_or(header)
    }

    fn is_defined_in(&self, function: &Function, around: Loop, value: Value) -> bool {
        function.definition(value).map(|inst| function.block_of(inst)).is_some_and(|block| match self.made_for[block] {
            Some(header) => header != self.loops.header(around) && self.loops.contains(around, header),
            None => self.loops.contains(around, block),
        })
    }

    fn is_invariant(&self, function: &Function, around: Loop, inst: Inst) -> bool {
        let mut values = function.sources(inst).iter().filter_map(|source| source.value());
        values.all(|value| !self.is_defined_in(function, around, value))
            && is_movable(function, inst)
            && function.opcode(inst) != op::IMPLICIT_DEF
    }

    fn obstacle(&self, function: &Function, around: Loop, always_reached: Block, inst: Inst) -> Option<&'static str> {
        let (block, traits, writers) = (function.block_of(inst), function.traits(inst), &self.writers[around]);
        let entered = self.frequencies[self.loops.header(around)] / frequency::TRIPS;
        let is_sure_to_run = self.dominators.dominates(self.made_for[block].unwrap_or(block), always_reached)
            && !writers.first().is_some_and(|&first| function.traits(first).contains(Traits::EFFECTS));
        let is_copied = |user: Inst| {
            function.opcode(user) == op::PHI
                || function.opcode(user) == op::COPY && names_physical_register(function, user)
        };
        let is_only_copied = function.result(inst).is_some_and(|result| function.users(result).all(is_copied));
        Some(if reads_changing_memory(function, inst) && self.may_be_overwritten(function, inst, writers) {
            "the loop may change the memory that it reads"
        } else if traits.intersects(Traits::MAY_TRAP | Traits::READS) && !is_sure_to_run {
            "it may fail, and the loop might never reach it"
        } else if self.frequencies[block] < entered {
            "its block seems to run less often than the loop is entered"
        } else if traits.contains(Traits::CHEAP) && is_only_copied {
            "a copy that costs as much would take its place"
        } else if is_scarce(self.cx.target, function.result_type(inst)) && self.loops.blocks(around).len() > SMALL_LOOP
        {
            "registers of its class are too few to hold one through so large a loop"
        } else {
            return None;
        })
    }

    fn may_be_overwritten(&self, function: &Function, load: Inst, writers: &[Inst]) -> bool {
        let footprint = |inst| Footprint::of(function, self.cx, inst);
        let conflicts = |&writer| {
            footprint(load)
                .zip(footprint(writer))
                .is_none_or(|(read, written)| read.conflicts_with(&written, function, self.cx))
        };
        writers.len() > STORES_COMPARED || writers.iter().any(conflicts)
    }

    fn preheader(&mut self, edit: &mut Editor, header: Block, entries: &[Block]) -> Block {
        if let [only] = *entries
            && self.cfg.successors(only).len() == 1
        {
            return only;
        }
        let made = make_preheader(edit, header, entries);
        (self.made_for[made], self.made_before[header]) = (Some(header), Some(made));
        self.frequencies[made] = self.frequencies[header] / frequency::TRIPS;
        made
    }
}

/// Leads the `entries` of a loop to a new block just before its header, with phis of its own where they differ.
pub fn make_preheader(edit: &mut Editor, header: Block, entries: &[Block]) -> Block {
    let mut entries = entries.to_vec();
    entries.order();
    let is_entry = |from: Block| entries.binary_search(&from).is_ok();
    let previous = edit.previous_block(header).filter(|&previous| is_entry(previous));
    let preheader = edit.new_block_after(previous.unwrap_or(entries[0]));
    for phi in edit.phis(header).collect::<Vec<_>>() {
        let from_outside = edit.incoming(phi).filter(|entry| is_entry(entry.1));
        let outer: Operands = from_outside.flat_map(|(input, from)| [input, from.into()]).collect();
        let is_uniform = outer.iter().step_by(2).all(|&input| input == outer[0]);
        let ty = edit.result_type(phi);
        let input: Operand =
            if is_uniform { outer[0] } else { edit.at_end(preheader).derive_from(phi).build(op::PHI, ty, &outer) };
        edit.push_sources(phi, &[input, preheader.into()]);
    }
    edit.forget_predecessors(header, &is_entry);
    for branch in entries.iter().filter_map(|&from| edit.terminator(from)).collect::<Vec<_>>() {
        edit.derive_from(branch).redirect(branch, header, preheader);
    }
    edit.at_end(preheader).jump(header);
    preheader
}
