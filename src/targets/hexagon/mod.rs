//! Hexagon: the v67 scalar core with the Linux ABI.

// Opcodes keep LLVM's names, such as `A2_add`.
#![allow(non_upper_case_globals)]

mod abi;
mod compounds;
mod constants;
mod emit;
mod instructions;
mod legalize;
mod machine;
mod passes;
mod properties;
mod registers;
mod select;
mod semantics;
mod vocabulary;

use std::sync::Arc;

use crate::diagnostic::{Location, Problem, Result};
use crate::interpret::Semantics;
use crate::ir::{AddressSpaces, Function, Header, Inst, InstructionSet, Module};
use crate::passes::machine::late;
use crate::passes::{generic, machine as shared, prepare, regalloc};
use crate::pipeline::{Constraint, Family, Listing, Pass, Pipeline, Target, Variant};

pub static FAMILY: Family = Family {
    architectures: &["hexagon"],
    variants: &[Variant { name: "hexagon", title: "Hexagon", triple: "hexagon-unknown-linux-musl" }],
    // Later cores run the same code.
    cpus: &["hexagonv67", "hexagonv68", "hexagonv69", "hexagonv71", "hexagonv73", "hexagonv75", "hexagonv79"],
    default_cpu: "hexagonv67",
    extension: "s",
    create,
};

const HVX_HELP: &str = "Stairwell compiles for the scalar core; build without `-mhvx`";

static CONSTRAINTS: &[Constraint] = &[
    Constraint {
        first: "hexagon-vector-combiner",
        then: "legalizer",
        reason: "The legalizer takes vectors of booleans apart.",
    },
    Constraint {
        first: "hexagon-reassociate",
        then: "instruction-select",
        reason: "Compound instructions fix the grouping.",
    },
    Constraint {
        first: "hexagon-split-double",
        then: "hexagon-simplify",
        reason: "Splitting uncovers constant halves.",
    },
    Constraint {
        first: "early-machinelicm",
        then: "hwloops",
        reason: "A loop's bound must be computed before the loop.",
    },
    Constraint { first: "hwloops", then: "phi-node-elimination", reason: "It finds a loop's counter by its phi." },
    Constraint {
        first: "stack-slot-coloring",
        then: "prologepilog",
        reason: "Spill slots can merge only until they have a place.",
    },
    Constraint { first: "postrapseudos", then: "hexagon-packetizer", reason: "Only real instructions have slots." },
];

pub struct Hexagon {
    triple: String,
    cpu: String,
    features: String,
}

fn create(triple: &str, cpu: &str, features: &str) -> Result<Arc<dyn Target>> {
    let error = |message: String| Problem::error(Location::UNKNOWN, message);
    for feature in features.split(',').map(str::trim).filter(|feature| !feature.starts_with('-')) {
        match feature.trim_start_matches('+') {
            "" | "v67" => {}
            hvx if hvx.starts_with("hvx") => {
                return Err(error(format!("`{feature}` asks for HVX, which is not supported")).with_help(HVX_HELP));
            }
            _ => return Err(error(format!("Hexagon has no feature `{feature}` that Stairwell supports"))),
        }
    }
    Ok(Arc::new(Hexagon { triple: triple.to_owned(), cpu: cpu.to_owned(), features: features.to_owned() }))
}

impl Hexagon {
    /// With musl, variadic arguments travel as named ones do. Elsewhere they all go on the stack.
    fn is_musl(&self) -> bool {
        self.triple.ends_with("musl")
    }
}

impl Target for Hexagon {
    fn name(&self) -> &'static str {
        "hexagon"
    }

    fn triple(&self) -> &str {
        &self.triple
    }

    fn cpu(&self) -> &str {
        &self.cpu
    }

    fn features(&self) -> &str {
        &self.features
    }

    fn data_layout(&self) -> &'static str {
        "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-\
         v512:512:512-v1024:1024:1024-v2048:2048:2048"
    }

    fn address_spaces(&self) -> AddressSpaces {
        AddressSpaces::FLAT
    }

    fn instruction_set(&self) -> &'static InstructionSet {
        &vocabulary::INSTRUCTION_SET
    }

    fn pipeline(&self, level: u8) -> Pipeline {
        let mut rows = vec![prepare::RETARGET];
        rows.extend(prepare::preparation());
        rows.extend(prepare::clean_up(level));
        rows.extend([prepare::LOWER_AGGR_COPIES, generic::IRTRANSLATOR, generic::COMBINER]);
        rows.extend([passes::vector_combiner::PASS, generic::LEGALIZER]);
        rows.extend([generic::POST_LEGALIZER_COMBINER, passes::reassociate::PASS, select::PASS]);
        rows.extend(shared::ssa_passes(&[shared::PEEPHOLES]));
        rows.extend([
            passes::split_double::PASS,
            passes::simplify::PASS,
            shared::DEAD_MI_ELIMINATION,
            passes::hardware_loops::PASS,
        ]);
        rows.push(Pass { id: "machinelicm", title: "Hoist loop invariants again", ..shared::EARLY_MACHINELICM });
        rows.push(passes::pipeliner::PASS);
        rows.extend(shared::leaving_ssa(level));
        rows.extend([regalloc::REGALLOC, regalloc::STACK_SLOT_COLORING, late::MACHINE_CP]);
        rows.extend([passes::prologue::PASS, passes::pseudos::PASS, late::BRANCH_FOLDER, passes::predication::PASS]);
        rows.extend([
            late::TAIL_DUPLICATION,
            late::BLOCK_PLACEMENT,
            passes::relaxation::PASS,
            passes::packetizer::PASS,
        ]);
        Pipeline {
            passes: rows,
            constraints: prepare::CONSTRAINTS.iter().chain(shared::CONSTRAINTS).chain(CONSTRAINTS).collect(),
            absent: &[],
        }
    }

    fn semantics(&self) -> &dyn Semantics {
        self
    }

    fn packet_slots(&self, _: &Header, function: &Function, packet: &[Inst]) -> Vec<(u8, Option<Inst>)> {
        passes::packetizer::seats(function, packet)
    }

    fn emit(&self, module: &Module, listing: &mut Listing) -> Result<()> {
        emit::emit(module, listing)
    }
}
