//! Text in and out: LLVM IR and machine IR.
//!
//! Machine IR shares LLVM's syntax for everything outside a function's body, so one reader and one printer serve both.
//! Whatever is printed reads back as the same module. `docs/machine-ir.md` describes the format.

mod foreign;
mod lexer;
mod read;
mod spelling;
#[cfg(test)]
mod tests;
mod write;

pub use foreign::decode;
pub use write::{Line, function_lines, header_lines, print_function, print_inst, print_module, print_type};

use crate::diagnostic::{Location, Problem, Result};
use crate::ir::{InstructionSet, Module};
use crate::limits;

/// The version of the machine-IR format that is printed. Every earlier one is still read.
const FORMAT_VERSION: u64 = 1;

/// The first line of machine IR: where in which pipeline it was printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// As `--march` spells it.
    pub target: String,
    pub triple: String,
    pub cpu: String,
    pub features: String,
    pub level: u8,
    /// The id of the last pass that ran.
    pub after: String,
    pub location: Location,
}

#[derive(Debug)]
pub struct Parsed {
    pub module: Module,
    pub warnings: Vec<Problem>,
    /// Only machine IR has one.
    pub stamp: Option<Stamp>,
}

/// Gives the vocabulary of the target that a stamp names.
pub type FindInstructionSet<'a> = &'a dyn Fn(&Stamp) -> Result<&'static InstructionSet>;

/// Reads and verifies LLVM IR or machine IR.
pub fn parse(text: &str, find_isa: FindInstructionSet) -> Result<Parsed> {
    limits::INPUT_SIZE.check(text.len() as u64, Location::UNKNOWN)?;
    read::module(text, find_isa)
}
