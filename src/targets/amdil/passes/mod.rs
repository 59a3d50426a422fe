//! The AMD IL pipeline, and the passes that only it has.

mod arrays;
mod assignment;
mod by_value;
mod emulation;
pub mod expansion;
mod peephole;
mod structure;

use super::select;
use crate::passes::{generic, machine, prepare};
use crate::pipeline::{Constraint, Pipeline, before};

pub fn pipeline(level: u8) -> Pipeline {
    let passes = [
        &[prepare::RETARGET][..],
        &prepare::preparation_without_generic_pointers(),
        &[by_value::PASS],
        &prepare::clean_up(level),
        &[prepare::LOWER_AGGR_COPIES, prepare::LOAD_STORE_VECTORIZER, prepare::ALLOCA_HOISTING, emulation::PASS],
        &[generic::IRTRANSLATOR, generic::COMBINER, generic::LEGALIZER, generic::POST_LEGALIZER_COMBINER, select::PASS],
        &machine::ssa_passes(&[machine::PEEPHOLES]),
        &[peephole::PASS],
        &machine::leaving_ssa(level),
        &[assignment::PASS, expansion::PASS, structure::PASS],
    ];
    Pipeline {
        passes: passes.concat(),
        constraints: CONSTRAINTS.iter().chain(prepare::CONSTRAINTS).chain(machine::CONSTRAINTS).collect(),
        absent: ABSENT,
    }
}

static CONSTRAINTS: &[Constraint] = &[
    before("amdil-copy-byval", "lower-aggr-copies", "Its copies must become loads and stores."),
    before("infer-address-spaces", "amdil-choose-memories", "Only a cast that inference left forces emulation."),
    before("amdil-choose-memories", "instruction-select", "An address depends on where its memory lives."),
    before("peephole-opt", "amdil-machine-peephole", "Until then a narrow shift has its ideal meaning."),
    before("amdil-machine-peephole", "amdil-memory-expansion", "A volatile access is still one instruction."),
    before(
        "amdil-register-assignment",
        "amdil-memory-expansion",
        "What a load needs depends on the lanes that it fills.",
    ),
    before("phi-node-elimination", "structurizer", "It moves edges without looking after phis."),
];

const ABSENT: &[(&str, &str)] = &[
    ("regalloc", "AMD IL has thousands of temporaries, so none is spilled. The driver allocates the device's own."),
    (
        "prologepilog",
        "There is no stack, and no register is saved: each function has registers and a frame of its own.",
    ),
    ("branch-folder", "The output has no jumps, and the structurizer decides the order of the blocks."),
];
