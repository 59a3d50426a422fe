//! Gives every virtual register a physical one, splitting and spilling where there are too few.
//!
//! ```text
//! %1 = load %0               $r1 = load $r0; store %stack.0, $r1
//! call f                =>   call f
//! %2 = add %1, 1             $r0 = load %stack.0; $r0 = add $r0, 1
//! ```
//!
//! Allocation goes in rounds. Each first tries the longest live ranges first, which packs best. If one finds no
//! register, it starts again with the most densely used ranges first, so that those left over are the cheapest to do
//! without. Each of these moves to the stack, and is *split*: new, shorter registers carry its value through the
//! loops and the stretches of code that use it. A piece that finds no register in the next round is split further,
//! down to a single instruction, so the rounds end.

mod assignment;
mod candidates;
mod checker;
mod homes;
mod occupancy;
mod regions;
mod rewrite;
mod slot_coloring;
mod splitting;

pub use slot_coloring::STACK_SLOT_COLORING;

use assignment::{Assignment, Order, Pool};
use candidates::Candidates;
use homes::Homes;
use occupancy::Occupancy;
use splitting::Splitter;

use super::machine::frequency;
use super::machine::liveness::analyze;
use super::machine::queries::as_copy;
use crate::diagnostic::{Problem, Result};
use crate::ir::{Editor, Function, Inst, Properties, explain, op};
use crate::pipeline::target::RegisterFile;
use crate::pipeline::{Context, OptionKind, Pass, PassOption, Phase, Rule};

pub const REGALLOC: Pass = Pass {
    id: "regalloc",
    title: "Allocate registers",
    explanation: "Gives each virtual register a physical one that nothing else needs while it is live, if possible \
        the one that it is copied to or from. Where registers run out, the values that are used least densely move to \
        the stack, and their live ranges are split so that they are back in a register for the loops and stretches \
        that use them. A constant is computed again instead of being stored.",
    phase: Phase::Allocate,
    establishes: Properties::ALLOCATED,
    options: &[&NUM_REGS],
    rules: &[&[ASSIGN, SPLIT, SPILL, REMATERIALIZE, UNDEFINED, CALLEE_SAVED_COST, LOOP_PIECE, HINT]],
    function: Some(run),
    ..Pass::REQUIRED
};

const NUM_REGS: PassOption = PassOption {
    name: "num-regs",
    kind: OptionKind::Integer { min: 0, max: 64 },
    default: "0",
    explanation: "Allocate only this many general registers, to show spilling on a small example. 0 means all. The \
        calling convention, and an instruction that needs more at once, still get theirs.",
};

const ASSIGN: Rule =
    Rule::essential("assign", "Each virtual register gets a physical one that is free while it is live.");
const SPLIT: Rule =
    Rule::essential("split-live-range", "A value without a register is split into shorter live ranges.");
const SPILL: Rule = Rule::essential("spill", "Between its pieces, a split value is kept in a stack slot.");
const UNDEFINED: Rule = Rule::essential("drop-undefined-copy", "A copy of an undefined value needs no instruction.");
const REMATERIALIZE: Rule =
    Rule::named("rematerialize", "A constant or address is computed again instead of being stored.");
const CALLEE_SAVED_COST: Rule = Rule::named(
    "spare-callee-saved",
    "A rarely used value is spilled if that costs less than saving another register.",
);
const LOOP_PIECE: Rule =
    Rule::named("split-around-loop", "A spilled value gets a register for a whole loop that uses it.");
const HINT: Rule = Rule::named("follow-hint", "A value prefers the register that it is copied to or from.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let Some(file) = cx.target.register_file() else { return Ok(()) };
    drop_undefined_copies(edit);
    let before = cx.settings.verify.then(|| Function::clone(edit));
    let mut homes = Homes::default();
    let assignment = allocate(edit, cx, file, &mut homes)?;
    rewrite::apply(edit, cx, file, &homes, &assignment);
    edit.add_properties(Properties::ALLOCATED);
    before.map_or(Ok(()), |before| checker::check(&before, edit, cx.target, file))
}

fn drop_undefined_copies(edit: &mut Editor) {
    let is_undefined = |&inst: &Inst| as_copy(edit, inst).is_some_and(|(_, from)| from.is_undefined());
    for copy in edit.all_insts().filter(is_undefined).collect::<Vec<_>>() {
        edit.derive_from(copy).rewrite(copy, op::IMPLICIT_DEF, &[]);
        explain!(edit, UNDEFINED.id, "Whatever the register holds will do.");
    }
}

fn allocate(edit: &mut Editor, cx: &Context, file: &'static RegisterFile, homes: &mut Homes) -> Result<Assignment> {
    let cfg = cx.cfg(edit);
    let frequencies = frequency::estimate(edit, cx);
    let pool = Pool::new(cx, file, cx.settings.integer(&NUM_REGS) as usize);
    loop {
        let liveness = analyze(cx.target, edit, &cfg);
        let candidates = Candidates::new(edit, cx, file, &liveness, &frequencies, homes);
        let fixed = Occupancy::of_physical_registers(edit, cx.target, &liveness);
        let attempt = |order| Assignment::attempt(edit, cx, &pool, &liveness, &candidates, fixed.clone(), order);
        let mut assignment = attempt(Order::LongestFirst);
        if assignment.gave_up {
            assignment = attempt(Order::DensestFirst);
        }
        if assignment.left_over.is_empty() {
            return Ok(assignment);
        }
        let mut splitter = Splitter::new(edit, cx, file, &liveness);
        for (value, reason) in assignment.left_over {
            if homes.is_minimal(value) {
                let place = edit.location(liveness.inst_at(liveness.range(value)[0].end - 1));
                return Err(Problem::error(place, "this instruction needs more registers than there are"));
            }
            splitter.split(edit, homes, value, &reason);
        }
    }
}
