//! `pipeliner`: overlaps the end of one iteration of a hardware loop with the start of the next.
//!
//! ```text
//!                                                   a = load p++
//! n times: a = load p++            =>   n-1 times:  s += a * a; a = load p++
//!          s += a * a                               s += a * a
//! ```
//!
//! The body is cut in two *stages*, so that the first needs nothing of the second. The first runs once before the loop
//! and the second once after it, and the loop runs the second and then the next iteration's first, which can often
//! share packets. Everything still happens in its old order: only the loop's boundary has moved, so no load is made
//! that was not made before. Doing this again gives a third stage.

mod cut;
mod rotation;

use cut::Body;

use super::super::instructions::*;
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Function, Inst, Operand, decline, explain};
use crate::passes::machine::queries::counted;
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "pipeliner",
    title: "Pipeline loops",
    explanation: "In a short loop each instruction waits for the one before, and most slots stay empty. Software \
        pipelining starts the next iteration while the last is finishing, so both fill the same packets. The loop \
        gets a prologue that starts the first iteration and an epilogue that ends the last.",
    phase: Phase::Optimize,
    rules: &[&[OVERLAP]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const OVERLAP: Rule =
    Rule::named("overlap-iterations", "A loop starts its next iteration in the packets that end this one.");

const MOST_STAGES: usize = 3;
/// The copies of the body must save one packet in so many.
const LEAST_GAIN: u32 = 8;
/// With fewer iterations than this, prologue and epilogue are most of the work.
const FEWEST_TRIPS: i64 = 3;

/// A hardware loop of one block.
#[derive(Clone, Copy)]
struct Counted {
    setup: Inst,
    body: Block,
    exit: Block,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if cx.prefers_size() || !cx.allows(&OVERLAP) {
        return Ok(());
    }
    for block in edit.blocks().filter(|&block| find_loop(edit, block).is_some()).collect::<Vec<_>>() {
        for _ in 1..MOST_STAGES {
            let Some(()) = find_loop(edit, block).and_then(|found| add_stage(edit, cx, found)) else { break };
        }
    }
    Ok(())
}

fn find_loop(function: &Function, body: Block) -> Option<Counted> {
    let end = function.terminator(body).filter(|&last| function.opcode(last) == ENDLOOP0)?;
    let [_, id, start, Operand::Block(exit)] = function.unpack(end)? else { return None };
    let mut entries = function.branches_to(body).filter(|&branch| branch != end);
    let entry = entries.next().filter(|_| entries.next().is_none() && start == body.into() && exit != body)?;
    let is_setup =
        |&inst: &Inst| matches!(function.opcode(inst), J2_loop0i | J2_loop0r) && function.source(inst, 1) == id;
    Some(Counted { setup: function.insts_backward(function.block_of(entry)).find(is_setup)?, body, exit })
}

fn add_stage(edit: &mut Editor, cx: &Context, found: Counted) -> Option<()> {
    if let Some(trips) = edit.source(found.setup, 0).imm().filter(|&trips| trips < FEWEST_TRIPS) {
        decline!(edit, OVERLAP.id, found.setup, "The loop goes round only {trips} times.");
        return None;
    }
    let Some(body) = Body::of(edit, cx, found.body) else {
        decline!(edit, OVERLAP.id, found.setup, "The loop is too long, or has an instruction that must not be copied.");
        return None;
    };
    let before = body.packets(0);
    let Some((first_stage, after)) =
        body.best_cut().filter(|&(_, after)| after < before && (before - after) * LEAST_GAIN >= before)
    else {
        decline!(
            edit,
            OVERLAP.id,
            found.setup,
            "An iteration takes about {before} packets, and too little of the next can start before it ends."
        );
        return None;
    };
    let (first, second) = body.stages(first_stage);
    rotation::rotate(edit, found, &first, &second);
    let (early, all) = (first.len(), first.len() + second.len());
    explain!(
        edit,
        OVERLAP.id,
        "With {early} of its {all} instructions one iteration ahead, the loop at {} takes about {} instead of \
         {before}.",
        edit.show(found.body),
        counted(after as usize, "packet", "packets")
    );
    Some(())
}
