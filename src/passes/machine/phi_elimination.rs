//! Replaces phis by copies on the edges that lead to them.
//!
//! ```text
//! bb.1: jump bb.3                     bb.1: %x = COPY %a; jump bb.3
//! bb.2: jump bb.3                =>   bb.2: %x = COPY %b; jump bb.3
//! bb.3: %x = PHI %a, bb.1, %b, bb.2   bb.3:
//! ```
//!
//! A block's phis all read their inputs at once, so the copies of an edge are one *parallel copy*, which has to be put
//! in an order that overwrites nothing too early. A *critical* edge, from a block with several successors, has no
//! place of its own for them: before the branch they would also change the phis' results on the other way out. Either
//! the edge gets a block, or the copies go to fresh *relay* registers that only the phis' block reads.

use cranelift_entity::SecondaryMap;

use super::queries::{counted, with_value};
use crate::analysis::Cfg;
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Inst, Operand, Properties, Value, explain, op};
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::sorting::Sorting;

pub const PASS: Pass = Pass {
    id: "phi-node-elimination",
    title: "Eliminate phis",
    explanation: "No machine has a phi instruction. Each becomes a copy on every edge into its block. The copies of \
        one edge must seem to happen at once, so they are ordered with care, and a swap gets a temporary. An edge \
        that has no place of its own for them gets a new block, or its values pass through fresh registers.",
    phase: Phase::Allocate,
    establishes: Properties::NO_SSA,
    rules: &[&[EDGE_COPIES, SPLIT, RELAY, CYCLE, REMOVE]],
    function: Some(run),
    ..Pass::REQUIRED
};

const EDGE_COPIES: Rule = Rule::essential("phi-to-copies", "A phi's input is copied on the edge that it comes by.");
const SPLIT: Rule = Rule::essential("split-critical-edge", "A critical edge gets a block to hold its copies.");
const RELAY: Rule =
    Rule::essential("relay-phi", "Where a critical edge stays, phis take their values from fresh registers.");
const CYCLE: Rule = Rule::essential("break-copy-cycle", "Registers that trade values need a temporary.");
const REMOVE: Rule = Rule::essential("remove-phi", "A phi whose result the copies now set is removed.");

/// Up to this many copies before a branch cost less than the jump of a new block.
const COPIES_WORTH_A_JUMP: usize = 3;

#[derive(Clone, Copy)]
struct Move {
    from: Block,
    to: Block,
    phi: Inst,
    result: Value,
    source: Operand,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    edit.add_properties(Properties::NO_SSA);
    let phis: Vec<Inst> = edit.blocks().flat_map(|block| edit.phis(block)).collect();
    if phis.is_empty() {
        return Ok(());
    }
    let cfg = cx.cfg(edit);
    let mut moves = Vec::new();
    let mut split = Vec::new();
    let blocks: Vec<&[Inst]> = phis.chunk_by(|&first, &second| edit.block_of(first) == edit.block_of(second)).collect();
    let mut replaced = Vec::new();
    for phis in blocks {
        let block = edit.block_of(phis[0]);
        let mut needs_relays = false;
        for &from in cfg.predecessors(block).iter().filter(|&&from| cfg.successors(from).len() > 1) {
            if is_worth_splitting(edit, cx, &cfg, (from, block), phis.len()) {
                split.push((from, block));
            } else {
                needs_relays = true;
            }
        }
        list_moves(edit, phis, needs_relays, &mut moves);
        if !needs_relays {
            replaced.push(phis);
        }
    }
    moves.order_by(|entry| (entry.from, entry.to));
    let detours = split_edges(edit, &mut split);
    let mut sequencer = Sequencer::default();
    for edge in moves.chunk_by(|first, second| (first.from, first.to) == (second.from, second.to)) {
        let Move { from, to, .. } = edge[0];
        edit.at_end(split.binary_search(&(from, to)).map_or(from, |index| detours[index]));
        sequencer.emit(edit, cx, edge);
    }
    for phis in replaced {
        let block = edit.block_of(phis[0]);
        phis.iter().for_each(|&phi| edit.remove(phi));
        explain!(edit, REMOVE.id, "Every edge into {} now sets what its phis did.", edit.show(block));
    }
    Ok(())
}

/// Copies before a branch run whichever way it goes. That is waste where the edge is rarely taken, or has many.
fn is_worth_splitting(edit: &Editor, cx: &Context, cfg: &Cfg, (from, to): (Block, Block), copies: usize) -> bool {
    if !edit.terminator(from).is_some_and(|terminator| cx.target.can_redirect(edit, terminator)) {
        return false;
    }
    if !cx.optimizes() || cfg.successors(from).len() > 2 {
        return true;
    }
    let loops = cx.loops(edit);
    let leaves_loop = loops.innermost(from).is_some_and(|inner| !loops.contains(inner, to));
    let goes_back = cfg.position(to) <= cfg.position(from);
    leaves_loop || !goes_back && copies > COPIES_WORTH_A_JUMP
}

/// With relays, each phi turns into the copy from its relay, and the moves lead there.
fn list_moves(edit: &mut Editor, phis: &[Inst], with_relays: bool, moves: &mut Vec<Move>) {
    let to = edit.block_of(phis[0]);
    for &phi in phis {
        let Some(mut result) = edit.result(phi) else { continue };
        if with_relays {
            result = edit.new_value(edit.ty(result));
        }
        moves.extend(edit.incoming(phi).map(|(source, from)| Move { from, to, phi, result, source }));
        if with_relays {
            edit.rewrite(phi, op::COPY, &[result.into()]);
        }
    }
    if with_relays {
        explain!(
            edit,
            RELAY.id,
            "A critical edge into {} stays unsplit, so its copies come before a branch. They go to fresh registers, \
             lest they overwrite a value that the other way out still needs.",
            edit.show(to)
        );
    }
}

/// Sorts the edges and gives the new block of each. A terminator is rewritten once, however many edges it has.
fn split_edges(edit: &mut Editor, edges: &mut [(Block, Block)]) -> Vec<Block> {
    edges.order();
    let mut detours = Vec::with_capacity(edges.len());
    for leaving in edges.chunk_by(|first, second| first.0 == second.0) {
        let (from, first) = (leaving[0].0, detours.len());
        let Some(terminator) = edit.terminator(from) else { continue };
        for &(_, to) in leaving {
            let detour = edit.new_block_after(detours[first..].last().copied().unwrap_or(from));
            edit.at_end(detour).derive_from(terminator).jump(to);
            detours.push(detour);
        }
        for index in 0..edit.sources(terminator).len() {
            let to = edit.source(terminator, index).block();
            if let Some(found) = to.and_then(|to| leaving.binary_search(&(from, to)).ok()) {
                edit.set_source(terminator, index, detours[first + found].into());
            }
        }
        let edges = || counted(leaving.len(), "edge gets a block", "edges each get a block");
        explain!(edit, SPLIT.id, "{} has several ways out, so {} for the copies.", edit.show(from), edges());
    }
    detours
}

/// Puts the moves of one edge in order. Its buffers serve for all edges.
#[derive(Default)]
struct Sequencer {
    /// The index of the move that writes each value.
    writers: SecondaryMap<Value, Option<u32>>,
    /// For each move, how many others still have to read the old value of its result; `None` once it is done.
    readers: Vec<Option<u32>>,
}

impl Sequencer {
    /// A move goes once no other still has to read its result. What is left then are cycles.
    fn emit(&mut self, edit: &mut Editor, cx: &Context, moves: &[Move]) {
        self.readers.clear();
        for (index, entry) in moves.iter().enumerate() {
            let is_needed = entry.source != entry.result.into();
            self.writers[entry.result] = is_needed.then_some(index as u32);
            self.readers.push(is_needed.then_some(0));
        }
        for entry in moves {
            if let Some(writer) = self.writer_of(entry.source) {
                self.readers[writer] = self.readers[writer].map(|count| count + 1);
            }
        }
        (0..moves.len()).for_each(|index| self.emit_chain(edit, cx, moves, index, None));
        if edit.has_unexplained_edits() {
            let Move { from, to, .. } = moves[0];
            explain!(
                edit,
                EDGE_COPIES.id,
                "These are the inputs that the phis of {} take from {}.",
                edit.show(to),
                edit.show(from)
            );
        }
        for (index, entry) in moves.iter().enumerate() {
            if self.readers[index].is_some() {
                let saved = edit.new_value(edit.ty(entry.result));
                cx.target.copy(edit.derive_from(entry.phi), saved.into(), entry.result.into());
                self.readers[index] = Some(0);
                self.emit_chain(edit, cx, moves, index, Some((entry.result, saved)));
                explain!(
                    edit,
                    CYCLE.id,
                    "These phis trade values, so {} keeps the old {}.",
                    edit.show(saved),
                    edit.show(entry.result)
                );
            }
        }
        moves.iter().for_each(|entry| self.writers[entry.result] = None);
    }

    fn writer_of(&self, source: Operand) -> Option<usize> {
        self.writers[source.value()?].map(|index| index as usize)
    }

    /// Emits a move if it is free to go, then the one that this sets free, and so on. `saved` pairs a register that
    /// is overwritten early with the one that keeps its old value.
    fn emit_chain(
        &mut self,
        edit: &mut Editor,
        cx: &Context,
        moves: &[Move],
        mut index: usize,
        saved: Option<(Value, Value)>,
    ) {
        while self.readers[index] == Some(0) {
            self.readers[index] = None;
            let Move { phi, result, source, .. } = moves[index];
            let kept = saved.filter(|&(old, _)| source.value() == Some(old));
            copy_or_define(
                edit.derive_from(phi),
                cx,
                result.into(),
                kept.map_or(source, |(_, new)| with_value(source, new)),
            );
            let Some(writer) = self.writer_of(source) else { return };
            self.readers[writer] = self.readers[writer].map(|count| count - 1);
            index = writer;
        }
    }
}

/// A copy of an undefined value needs no work, but the register must still have a definition.
pub(super) fn copy_or_define(edit: &mut Editor, cx: &Context, to: Operand, from: Operand) {
    if from.is_undefined() {
        edit.emit(op::IMPLICIT_DEF, &[to], &[]);
    } else {
        cx.target.copy(edit, to, from);
    }
}
