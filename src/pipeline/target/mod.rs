//! All that shared code may know about a target: a few facts and a few functions.

mod lowering;
mod machine;
mod preparation;

use std::any::Any;

pub use lowering::{Action, Lowering};
pub use machine::{Branch, Lanes, Machine, MachineCosts, RegisterClass, RegisterFile, Units};
pub use preparation::{Addressing, BlockCopies, Preparation};

use super::{Body, Listing, Pipeline};
use crate::diagnostic::Result;
use crate::interpret::Semantics;
use crate::ir::{AddressSpaces, Function, Header, Inst, InstructionSet, Module};

/// Writes one function into an empty listing, and cuts it from there as a [`Body`].
pub type BodyWriter<'a> = dyn Fn(&Function, &mut Listing) -> Result<Body> + Sync + 'a;

/// One target, with its processor and features chosen.
pub trait Target: Preparation + Lowering + Machine + Any + Send + Sync {
    /// As `--march` spells it.
    fn name(&self) -> &'static str;

    fn triple(&self) -> &str;

    fn cpu(&self) -> &str;

    /// As `--mattr` spells them.
    fn features(&self) -> &str;

    fn data_layout(&self) -> &'static str;

    fn address_spaces(&self) -> AddressSpaces;

    fn instruction_set(&self) -> &'static InstructionSet;

    /// The passes for an optimisation level.
    fn pipeline(&self, level: u8) -> Pipeline;

    /// What its instructions mean to the interpreter.
    fn semantics(&self) -> &dyn Semantics {
        &()
    }

    /// For a target that can write a finished function without seeing the others. The driver then keeps only the
    /// text, and [`Target::emit`] finds it in [`Listing::bodies`].
    fn body_writer<'a>(&'a self, _header: &'a Header) -> Option<Box<BodyWriter<'a>>> {
        None
    }

    /// Writes out a module that has been through the whole pipeline.
    fn emit(&self, module: &Module, listing: &mut Listing) -> Result<()>;

    /// For the picture of a packet: each slot that it fills, with its instruction, or `None` for a constant extender.
    fn packet_slots(&self, _header: &Header, _function: &Function, _packet: &[Inst]) -> Vec<(u8, Option<Inst>)> {
        Vec::new()
    }
}

impl dyn Target {
    /// The target as its own type, for its own passes.
    pub fn downcast<T: Target>(&self) -> &T {
        (self as &dyn Any).downcast_ref().expect("a target's passes run only for that target")
    }
}
