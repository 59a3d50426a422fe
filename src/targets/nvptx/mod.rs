//! NVPTX: PTX for NVIDIA's GPUs. PTX has unlimited registers, so the pipeline ends without allocating any.

mod abi;
mod annotations;
mod device;
mod emit;
mod instructions;
mod intrinsics;
mod legalize;
mod machine;
mod passes;
mod select;
mod semantics;
mod spaces;

use std::sync::Arc;

use self::device::Version;
use crate::diagnostic::{Location, Problem, Result};
use crate::interpret::Semantics;
use crate::ir::{AddressSpaces, Header, InstructionSet, Module, Type};
use crate::pipeline::target::BodyWriter;
use crate::pipeline::{Family, Listing, Pipeline, Target, Variant};

pub static FAMILY: Family = Family {
    architectures: &["nvptx"],
    variants: &[
        Variant { name: "nvptx64", title: "NVPTX (64-bit)", triple: "nvptx64-nvidia-cuda" },
        Variant { name: "nvptx", title: "NVPTX (32-bit)", triple: "nvptx-nvidia-cuda" },
    ],
    cpus: &device::NAMES,
    default_cpu: "sm_75",
    extension: "ptx",
    create,
};

pub struct Nvptx {
    triple: String,
    cpu: String,
    features: String,
    version: Version,
    /// The integer that holds an address.
    address: Type,
}

fn create(triple: &str, cpu: &str, features: &str) -> Result<Arc<dyn Target>> {
    let address = match triple.split('-').next() {
        Some("nvptx64") => Type::I64,
        Some("nvptx") => Type::I32,
        _ => {
            return Err(Problem::error(Location::UNKNOWN, format!("there is no target for `{triple}`"))
                .with_help("use `nvptx64` or `nvptx`"));
        }
    };
    let version = Version::parse(cpu, features)?;
    Ok(Arc::new(Nvptx { triple: triple.into(), cpu: cpu.into(), features: features.into(), version, address }))
}

impl Nvptx {
    fn has(&self, needed: Version) -> bool {
        self.version.has(needed)
    }

    fn is_opencl(&self) -> bool {
        self.triple.ends_with("nvcl")
    }

    /// Whether a texture, surface or sampler can be held in a register.
    fn has_image_handles(&self) -> bool {
        !self.is_opencl() && self.version.sm >= 30
    }
}

impl Target for Nvptx {
    fn name(&self) -> &'static str {
        if self.address == Type::I64 { "nvptx64" } else { "nvptx" }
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
        match self.address {
            Type::I64 => "e-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64",
            _ => "e-p:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64",
        }
    }

    fn address_spaces(&self) -> AddressSpaces {
        AddressSpaces::NVVM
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

    fn body_writer<'a>(&'a self, header: &'a Header) -> Option<Box<BodyWriter<'a>>> {
        Some(emit::body_writer(self, header))
    }

    fn emit(&self, module: &Module, listing: &mut Listing) -> Result<()> {
        emit::module(self, &module.header, listing)
    }
}
