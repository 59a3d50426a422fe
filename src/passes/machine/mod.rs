//! The passes on a target's instructions that name no target. They ask it through
//! [`Machine`](crate::pipeline::target::Machine).

pub mod analyses;
mod coalescer;
mod common_subexpressions;
pub mod copies;
mod dead_instructions;
pub mod frame;
pub mod frequency;
pub mod if_conversion;
mod implicit_defs;
pub mod late;
pub mod liveness;
mod local_stack;
pub mod loop_invariants;
pub mod memory;
mod peephole;
mod phi_elimination;
mod phi_optimization;
mod pressure;
pub mod queries;
pub mod scheduler;
mod sinking;
mod stack_coloring;
mod tail_duplication;
mod two_address;
mod unwritten;

pub use dead_instructions::DEAD_MI_ELIMINATION;
pub use loop_invariants::PASS as EARLY_MACHINELICM;
pub use peephole::PEEPHOLES;
pub use unwritten::check_written;

use crate::pipeline::{Constraint, Pass, Rule, before};

/// The optimisations on SSA machine IR. `peephole_rules` are [`PEEPHOLES`] and the target's own tables.
pub fn ssa_passes(peephole_rules: &'static [&'static [Rule]]) -> Vec<Pass> {
    vec![
        tail_duplication::PASS,
        phi_optimization::PASS,
        stack_coloring::PASS,
        local_stack::PASS,
        DEAD_MI_ELIMINATION,
        if_conversion::PASS,
        loop_invariants::PASS,
        common_subexpressions::PASS,
        sinking::PASS,
        Pass { rules: peephole_rules, ..peephole::PASS },
    ]
}

pub fn leaving_ssa(level: u8) -> Vec<Pass> {
    let passes = [
        implicit_defs::PASS,
        analyses::LIVE_VARIABLES,
        analyses::MACHINE_LOOPS,
        phi_elimination::PASS,
        two_address::PASS,
        coalescer::PASS,
        scheduler::PASS,
    ];
    passes.into_iter().filter(|pass| level > 0 || pass.required).collect()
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
    before("regalloc", "machine-cp", "It follows physical registers."),
    before("machine-cp", "prologepilog", "A register that only a removed copy wrote needs no saving."),
    before("branch-folder", "tailduplication", "Merging equal blocks would undo the copies."),
    before("tailduplication", "block-placement", "Copying a block changes which blocks follow each other."),
];
