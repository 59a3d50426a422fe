//! Copies a small block into the predecessors that jump to it.
//!
//! ```text
//! bb.1: …; jump bb.3                     bb.1: …; ret %a
//! bb.2: …; jump bb.3               =>    bb.2: …; ret %b
//! bb.3: %x = PHI %a, %b; ret %x
//! ```
//!
//! Each copy saves a jump, and knows which input each phi has. Only a block whose values are not used beyond its
//! successors' phis is copied, so the code stays in SSA without new phis.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::copies::Copies;
use super::if_conversion;
use super::queries::has_wide_phis;
use crate::analysis::{Cfg, Loops};
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Function, Inst, Operand, Traits, Value, decline, explain, op};
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::sorting::Sorting;

pub const PASS: Pass = Pass {
    id: "early-tailduplication",
    title: "Duplicate tails",
    explanation: "A block of a few instructions is copied into each predecessor that jumps to it, which saves the \
        jump. A barrier or other convergent operation is never copied: work-items that took different paths must \
        still meet at the same one.",
    phase: Phase::Optimize,
    rules: &[&[DUPLICATE]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const DUPLICATE: Rule = Rule::named("duplicate-tail", "A small block is copied in place of a jump to it.");

/// A copy ends in a jump that could be replaced in turn, and a switch whose cases fall through would grow quadratically.
const MOST_COPIES_PER_BLOCK: u8 = 2;

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if edit.next_block(edit.entry()).is_none() || !cx.allows(&DUPLICATE) {
        return Ok(());
    }
    let limit = if cx.prefers_size() { 1 } else { cx.target.machine_costs().duplication_limit as usize };
    let (cfg, loops) = (cx.cfg(edit), cx.loops(edit));
    let mut copies_taken: SecondaryMap<Block, u8> = SecondaryMap::new();
    for &tail in cfg.reverse_postorder() {
        if cfg.predecessors(tail).len() < 2
            || edit.insts(tail).skip_while(|&inst| edit.opcode(inst) == op::PHI).nth(limit).is_some()
        {
            continue;
        }
        let jumps = edit.branches_to(tail).filter(|&branch| edit.opcode(branch) == edit.isa.jump);
        let mut sources: Vec<Block> =
            jumps.map(|jump| edit.block_of(jump)).filter(|&from| cfg.is_reachable(from)).collect();
        sources.retain(|&from| copies_taken[from] < MOST_COPIES_PER_BLOCK);
        sources.order();
        if sources.is_empty() {
            continue;
        }
        match obstacle(edit, cx, &cfg, &loops, tail, &sources) {
            Some(why) => {
                decline!(edit, DUPLICATE.id, edit.terminator(tail), "{} is not copied: {why}.", edit.show(tail))
            }
            None => {
                duplicate(edit, cx, tail, &sources);
                sources.iter().for_each(|&from| copies_taken[from] += 1);
            }
        }
    }
    Ok(())
}

fn obstacle(
    function: &Function,
    cx: &Context,
    cfg: &Cfg,
    loops: &Loops,
    tail: Block,
    sources: &[Block],
) -> Option<&'static str> {
    let traits = function.insts(tail).filter(|&inst| function.opcode(inst) != op::PHI);
    let traits = traits.fold(Traits::empty(), |all, inst| all | function.traits(inst));
    let stays_near = |value: Value| {
        function.uses(value).all(|(user, index)| match function.opcode(user) {
            op::PHI => function.source(user, index + 1) == tail.into(),
            _ => function.block_of(user) == tail,
        })
    };
    let mut values = function.insts(tail).flat_map(|inst| function.defs(inst)).filter_map(|def| def.value());
    let heads = sources.iter().filter_map(|&from| function.single_predecessor(from));
    Some(if traits.contains(Traits::CONVERGENT) {
        "work-items must meet at its convergent operation"
    } else if traits.intersects(Traits::CALL | Traits::PINNED) || cfg.successors(tail).len() > 2 {
        "it holds a call, a jump table or an instruction that must stay where it is"
    } else if loops.is_header(tail) || cfg.successors(tail).iter().any(|&to| cfg.position(to) <= cfg.position(tail)) {
        "that would give a loop a second way in or a second way back"
    } else if !values.all(stays_near) || function.successors(tail).any(|to| has_wide_phis(function, to)) {
        "later blocks use its values, and would need more phis"
    } else if heads.into_iter().any(|head| if_conversion::would_convert(function, cx, head)) {
        "the branch that leads to it will become a select"
    } else {
        return None;
    })
}

fn duplicate(edit: &mut Editor, cx: &Context, tail: Block, sources: &[Block]) {
    let (phis, body): (Vec<Inst>, Vec<Inst>) = edit.insts(tail).partition(|&inst| edit.opcode(inst) == op::PHI);
    let mut inputs: Vec<SmallVec<[Operand; 2]>> = vec![SmallVec::new(); sources.len()];
    for (input, from) in phis.iter().flat_map(|&phi| edit.incoming(phi)) {
        sources.binary_search(&from).into_iter().for_each(|index| inputs[index].push(input));
    }
    let mut successors: Vec<Block> = edit.successors(tail).collect();
    successors.order();
    successors.dedup();
    let later_phis = successors.iter().flat_map(|&to| edit.phis(to));
    let passed_on: Vec<(Inst, Operand)> =
        later_phis.filter_map(|phi| Some((phi, edit.incoming(phi).find(|entry| entry.1 == tail)?.0))).collect();

    for (&from, inputs) in sources.iter().zip(inputs) {
        let Some(jump) = edit.terminator(from) else { continue };
        let mut copies = Copies::default();
        edit.before(jump);
        for (&phi, input) in phis.iter().zip(inputs) {
            let Some(result) = edit.result(phi) else { continue };
            copies.bind(edit.derive_from(phi), result, input, &|edit, to, from| cx.target.copy(edit, to, from));
        }
        body.iter().for_each(|&inst| copies.copy(edit, inst));
        edit.remove(jump);
        for &(phi, input) in &passed_on {
            edit.push_sources(phi, &[copies.map(input), from.into()]);
        }
    }
    if edit.branches_to(tail).next().is_some() {
        edit.forget_predecessors(tail, &|from| sources.binary_search(&from).is_ok());
    } else {
        successors.iter().for_each(|&to| edit.forget_predecessors(to, &|from| from == tail));
        edit.remove_block(tail);
    }
    explain!(edit, DUPLICATE.id, "{} is so small that a copy of it is better than a jump to it.", edit.show(tail));
}
