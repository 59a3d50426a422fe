//! The NVPTX pipeline, and the passes that only it has.

mod generic_to_nvvm;
mod global_names;
mod images;
mod order_globals;
mod prolog_epilog;
mod reflect;
mod struct_args;

pub use order_globals::FORWARD_DECLARED;

use super::select;
use crate::passes::{generic, machine, prepare, regalloc};
use crate::pipeline::{Constraint, Pass, Pipeline, before};

const FAVOR_NON_GENERIC: Pass = Pass { id: "nvptx-favor-non-generic", ..prepare::INFER_ADDRESS_SPACES };
const LOWER_AGGR_COPIES: Pass = Pass { id: "nvptx-lower-aggr-copies", ..prepare::LOWER_AGGR_COPIES };

pub fn pipeline(level: u8) -> Pipeline {
    let passes = [
        &[prepare::RETARGET, reflect::PASS, struct_args::PASS, images::OPTIMIZER][..],
        &prepare::preparation(),
        &[global_names::PASS, generic_to_nvvm::PASS, FAVOR_NON_GENERIC, prepare::MARK_INVARIANT_LOADS],
        &prepare::clean_up(level),
        &[LOWER_AGGR_COPIES, prepare::LOAD_STORE_VECTORIZER, prepare::ALLOCA_HOISTING],
        &[generic::IRTRANSLATOR, generic::COMBINER, generic::LEGALIZER, generic::POST_LEGALIZER_COMBINER],
        &[generic::selector(select::RULES), images::REPLACE_HANDLES],
        &machine::ssa_passes(&[machine::PEEPHOLES]),
        &machine::leaving_ssa(level),
        &[regalloc::STACK_SLOT_COLORING, prolog_epilog::PASS, order_globals::PASS],
    ];
    Pipeline {
        passes: passes.concat(),
        constraints: CONSTRAINTS.iter().chain(prepare::CONSTRAINTS).chain(machine::CONSTRAINTS).collect(),
        absent: ABSENT,
    }
}

static CONSTRAINTS: &[Constraint] = &[
    before("nvvm-reflect", "irtranslator", "The dead arm may use what this device lacks."),
    before("nvptx-lower-struct-args", "mem2reg", "The copy of a parameter can often live in registers."),
    before("generic-to-nvvm", "nvptx-favor-non-generic", "Its casts tell where a global's pointer leads."),
    before(
        "nvptx-favor-non-generic",
        "nvptx-lower-aggr-copies",
        "The loads and stores of a copy inherit its address spaces.",
    ),
    before("alloca-hoisting", "irtranslator", "Only an alloca in the entry block becomes a frame slot."),
    before("stack-slot-coloring", "nvptx-prolog-epilog", "Slots can share memory only until they have a place."),
];

const ABSENT: &[(&str, &str)] = &[
    ("regalloc", "PTX has unlimited virtual registers. ptxas allocates the real ones when it makes code for a device."),
    ("prologepilog", "It saves physical registers and moves a stack pointer, and PTX has neither."),
    ("machine-cp", "Copy propagation works on physical registers."),
    ("branch-folder", "It runs after register allocation, and ptxas lays the blocks out anew anyway."),
    ("tailduplication", "Late tail duplication needs allocated registers."),
];
