//! AMD IL: the intermediate language of Radeon HD 4000 to HD 6000 GPUs.
//!
//! Its registers have four untyped 32-bit lanes, and its control flow is nested `if`s and loops. What the hardware
//! lacks differs from one device to the next, and is emulated or refused: see [`device`] and [`memory`].

// The instructions have the names that AMD's back end gave them.
#![allow(non_upper_case_globals)]

mod call_graph;
mod device;
mod emit;
mod instructions;
mod legalize;
mod machine;
mod memory;
mod passes;
mod registers;
mod select;
mod semantics;

use std::sync::Arc;

use self::device::Device;
use crate::diagnostic::Result;
use crate::interpret::Semantics;
use crate::ir::{AddressSpaces, InstructionSet, Module};
use crate::pipeline::{Family, Listing, Pipeline, Target, Variant};

pub static FAMILY: Family = Family {
    architectures: &["amdil"],
    variants: &[Variant { name: "amdil", title: "AMD IL", triple: "amdil-pc-amdopencl" }],
    cpus: &device::NAMES,
    default_cpu: "cypress",
    extension: "il",
    create,
};

pub struct Amdil {
    triple: String,
    cpu: String,
    features: String,
    device: Device,
}

fn create(triple: &str, cpu: &str, features: &str) -> Result<Arc<dyn Target>> {
    let device = Device::parse(triple, cpu, features)?;
    Ok(Arc::new(Amdil { triple: triple.into(), cpu: cpu.into(), features: features.into(), device }))
}

impl Target for Amdil {
    fn name(&self) -> &'static str {
        "amdil"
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
        "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
    }

    fn address_spaces(&self) -> AddressSpaces {
        AddressSpaces::AMDIL
    }

    fn instruction_set(&self) -> &'static InstructionSet {
        &instructions::INSTRUCTION_SET
    }

    fn pipeline(&self, level: u8) -> Pipeline {
        passes::pipeline(level)
    }

    fn semantics(&self) -> &dyn Semantics {
        self
    }

    fn emit(&self, module: &Module, listing: &mut Listing) -> Result<()> {
        emit::unit(self, module, listing)
    }
}
