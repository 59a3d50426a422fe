//! Runs a module at any step of its pipeline: LLVM IR, generic machine IR or a target's instructions, in SSA or after.
//!
//! A run is deterministic, and always ends: with a result, or with a fault at an instruction. What the language leaves
//! unspecified is junk and never zero, so that code which relies on it goes wrong here too. A target adds only the
//! meaning of its own opcodes, through [`Semantics`].

mod abi;
mod access;
mod calls;
mod check;
mod compute;
mod cpu;
mod decode;
mod groups;
mod launch;
mod library;
mod memory;
mod operands;
mod operations;
mod outcome;
mod program;
mod semantics;
mod start;
#[cfg(test)]
mod tests;
mod variadic;

pub use check::{Checked, Verdict, check_passes};
pub use cpu::Cpu;
pub use groups::{Party, WARP_SIZE};
pub use launch::{Argument, Launch, Number};
pub use memory::Access;
pub use outcome::Outcome;
pub use semantics::{Abi, Home, Homes, Meaning, Semantics};
pub use start::run;

/// Fills what was never written.
const JUNK: u64 = 0xCDCD_CDCD_CDCD_CDCD;

/// Why an instruction did not go on to the next.
#[derive(Debug)]
pub enum Stop {
    Fault(String),
    /// The work-item waits for others, and will try the instruction again.
    Wait,
    /// The program called `exit`.
    Exit,
    Pause,
    OutOfSteps,
}

pub type Run<T = ()> = Result<T, Stop>;

pub fn fault<T>(message: impl Into<String>) -> Run<T> {
    Err(Stop::Fault(message.into()))
}
