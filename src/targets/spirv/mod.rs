//! SPIR-V: OpenCL kernels (`spirv64`, `spirv32`) and Vulkan compute shaders (`spirv-unknown-vulkan`).
//!
//! SPIR-V is a typed language in SSA form, so pointers, aggregates and phis last to the end, and there are no registers
//! to allocate. The work lies in giving opaque pointers their types back, and in declaring what the code uses.

// The instructions have the names that the specification gives them.
#![allow(non_upper_case_globals)]

mod emit;
mod environment;
#[allow(dead_code, reason = "selection finds most instructions by their meaning, not by their names")]
mod instructions;
mod legalize;
mod passes;
mod pointees;
mod select;
mod semantics;
mod types;
mod words;

use std::sync::Arc;

use environment::Extension;

use crate::builtins::Builtin;
use crate::diagnostic::Result;
use crate::interpret::Semantics;
use crate::ir::{AddressSpace, AddressSpaces, Convention, Global, InstructionSet, Module, RmwOp, Type};
use crate::passes::{generic, machine, prepare};
use crate::pipeline::target::{BlockCopies, Machine, Preparation};
use crate::pipeline::{Constraint, Family, Listing, Pipeline, Target, Variant, before};

pub static FAMILY: Family = Family {
    architectures: &["spir"],
    variants: &[
        Variant { name: "spirv64", title: "SPIR-V (OpenCL, 64-bit)", triple: "spirv64-unknown-unknown" },
        Variant { name: "spirv32", title: "SPIR-V (OpenCL, 32-bit)", triple: "spirv32-unknown-unknown" },
        Variant { name: "spirv", title: "SPIR-V (Vulkan)", triple: "spirv-unknown-vulkan" },
    ],
    cpus: &[],
    default_cpu: "generic",
    extension: "spvasm",
    create: |triple, _, features| Ok(Arc::new(Spirv::new(triple, features)?)),
};

pub struct Spirv {
    triple: String,
    features: String,
    /// A shader, with logical addressing and structured control flow. Otherwise an OpenCL kernel.
    is_vulkan: bool,
    pointer_bits: u32,
    /// The `n` of SPIR-V 1.n.
    minor_version: u8,
    /// Whether each [`Extension`] is allowed.
    extensions: [bool; 3],
}

static CONSTRAINTS: &[Constraint] = &[
    before("spirv-entry-points", "expand-indirect-calls", "An alias must be a function before it can get a number."),
    before("spirv-whole-objects", "lower-aggr-copies", "A loop over bytes no longer shows that it moves one object."),
    before(
        "spirv-entry-points",
        "spirv-pointee-types",
        "The wrappers that it adds have parameters to infer types for.",
    ),
    before("spirv-plain-types", "spirv-pointee-types", "Only a plain type can be a pointee type."),
    before("spirv-prelegalizer-combiner", "legalizer", "Its rules match whole vectors, and may make any operation."),
    before("dead-mi-elimination", "spirv-pointer-casts", "A dead instruction would get casts too."),
    before(
        "spirv-pointer-casts",
        "spirv-module-layout",
        "The variables must end up before the casts of the parameters.",
    ),
    before("structurizer", "spirv-module-layout", "The blocks that it adds need their places in the order."),
];

static ABSENT: &[(&str, &str)] = &[
    ("phi-node-elimination", "SPIR-V is in SSA form, and has `OpPhi`."),
    ("regalloc", "SPIR-V has no registers. The driver that loads the module allocates the device's."),
    ("prologepilog", "A function's variables are declared by type, not laid out in a frame."),
    ("machine-scheduler", "The device is not known yet, so there are no latencies to schedule by."),
];

impl Target for Spirv {
    fn name(&self) -> &'static str {
        match (self.is_vulkan, self.pointer_bits) {
            (true, _) => "spirv",
            (_, 32) => "spirv32",
            _ => "spirv64",
        }
    }

    fn triple(&self) -> &str {
        &self.triple
    }

    fn cpu(&self) -> &str {
        FAMILY.default_cpu
    }

    fn features(&self) -> &str {
        &self.features
    }

    fn data_layout(&self) -> &'static str {
        match self.pointer_bits {
            32 => {
                "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
            }
            _ => "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1",
        }
    }

    fn address_spaces(&self) -> AddressSpaces {
        AddressSpaces::OPENCL
    }

    fn instruction_set(&self) -> &'static InstructionSet {
        &instructions::INSTRUCTION_SET
    }

    fn pipeline(&self, _level: u8) -> Pipeline {
        let mut all = vec![prepare::RETARGET, passes::ENTRY_POINTS];
        if self.is_vulkan {
            all.extend(prepare::preparation_without_generic_pointers());
        } else {
            all.extend([passes::PRINTF, prepare::EXPAND_INDIRECT_CALLS]);
            all.extend(prepare::preparation());
            all.push(prepare::INFER_ADDRESS_SPACES);
        }
        all.extend([
            prepare::EARLY_CSE,
            prepare::DCE,
            passes::WHOLE_OBJECTS,
            prepare::LOWER_AGGR_COPIES,
            prepare::ALLOCA_HOISTING,
            passes::ORDER_GLOBALS,
            passes::PLAIN_TYPES,
            passes::POINTEE_TYPES,
            generic::IRTRANSLATOR,
            passes::COMBINER,
            generic::LEGALIZER,
            generic::POST_LEGALIZER_COMBINER,
            generic::selector(select::TABLES),
            machine::DEAD_MI_ELIMINATION,
            passes::POINTER_CASTS,
        ]);
        all.extend(self.is_vulkan.then_some(passes::STRUCTURIZER));
        all.push(passes::MODULE_LAYOUT);
        Pipeline { passes: all, constraints: CONSTRAINTS.iter().chain(prepare::CONSTRAINTS).collect(), absent: ABSENT }
    }

    fn semantics(&self) -> &dyn Semantics {
        self
    }

    fn emit(&self, module: &Module, listing: &mut Listing) -> Result<()> {
        emit::emit(self, module, listing)
    }
}

impl Preparation for Spirv {
    fn kernel_convention(&self) -> Convention {
        Convention::SpirKernel
    }

    fn has_generic_constants(&self) -> bool {
        false
    }

    fn keeps_builtin(&self, builtin: &Builtin, ty: Type) -> bool {
        select::library::keeps(self, builtin, ty)
    }

    fn keeps_variadic(&self, function: &Global) -> bool {
        function.name.starts_with("llvm.") || select::library::is_printf(function)
    }

    fn block_copies(&self) -> BlockCopies {
        match self.is_vulkan {
            true => BlockCopies { widest: Type::I32, unroll_limit: 64, keeps_large: false },
            false => BlockCopies { widest: Type::I64, unroll_limit: 2, keeps_large: true },
        }
    }

    fn has_atomic_rmw(&self, operation: RmwOp, ty: Type, _space: AddressSpace) -> bool {
        match (operation, ty) {
            (RmwOp::FAdd, Type::F32 | Type::F64) => self.allows(Extension::AtomicFloatAdd),
            (RmwOp::Xchg, _) if ty.is_pointer() => true,
            (_, Type::I32 | Type::I64) => instructions::ATOMIC_UPDATES.iter().any(|row| row.0 == operation),
            _ => false,
        }
    }

    fn has_exact_remainder(&self, _ty: Type) -> bool {
        true
    }
}

impl Machine for Spirv {}
