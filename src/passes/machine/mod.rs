//! The passes on a target's instructions that name no target. They ask it through
//! [`Machine`](crate::pipeline::target::Machine).

pub mod analyses;
mod coalescer;
mod dead_instructions;
pub mod frame;
pub mod frequency;
mod implicit_defs;
pub mod liveness;
mod phi_elimination;
pub mod queries;
mod two_address;

pub use dead_instructions::DEAD_MI_ELIMINATION;

use crate::pipeline::{Constraint, Pass, Rule};

pub const PEEPHOLES: &[Rule] = &[];

/// The optimisations on SSA machine IR. `peephole_rules` are [`PEEPHOLES`] and the target's own tables.
pub fn ssa_passes(peephole_rules: &'static [&'static [Rule]]) -> Vec<Pass> {
    let _ = peephole_rules;
    vec![DEAD_MI_ELIMINATION]
}

pub fn leaving_ssa(level: u8) -> Vec<Pass> {
    let required = [phi_elimination::PASS, two_address::PASS];
    if level == 0 {
        return required.into();
    }
    [&[implicit_defs::PASS, analyses::LIVE_VARIABLES, analyses::MACHINE_LOOPS], &required[..], &[coalescer::PASS]]
        .concat()
}

const fn before(first: &'static str, then: &'static str, reason: &'static str) -> Constraint {
    Constraint { first, then, reason }
}

pub static CONSTRAINTS: &[Constraint] = &[
    before("instruction-select", "early-tailduplication", "It counts the target's instructions."),
    before("early-tailduplication", "opt-phis", "A block that has lost predecessors is left with phis of one value."),
    before("opt-phis", "dead-mi-elimination", "Removing a phi cycle leaves its inputs unused."),
    before("stack-coloring", "localstackalloc", "Objects can share memory only until they have a place."),
    before("stack-coloring", "early-machinelicm", "Lifetime markers count as writes, and would keep loads in place."),
    before("dead-mi-elimination", "early-ifcvt", "Dead instructions would count against the limit on speculation."),
    before("early-machinelicm", "machine-cse", "Hoisting brings equal instructions together in the preheader."),
    before("machine-cse", "machine-sink", "An instruction that has sunk no longer dominates its duplicates."),
    before("peephole-opt", "phi-node-elimination", "Its rules follow each value to its one definition."),
    before("processimpdefs", "phi-node-elimination", "An undefined input of a phi needs no copy."),
    before("phi-node-elimination", "twoaddressinstruction", "A tied register has two definitions, which SSA forbids."),
    before("twoaddressinstruction", "register-coalescer", "It removes the copies that leaving SSA has made."),
    before(
        "register-coalescer",
        "machine-scheduler",
        "Moving instructions first would make joinable registers overlap.",
    ),
    before("machine-scheduler", "regalloc", "Reused registers would tie the scheduler's hands."),
    before("regalloc", "stack-slot-coloring", "The allocator makes the spill slots."),
];
