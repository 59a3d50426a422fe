//! A compiler back end that shows its work. It compiles textual LLVM IR for NVPTX, SPIR-V, Hexagon and AMD IL.
//!
//! [`compile`] gives the output, [`trace`] shows each step on the way to it, and [`run`] interprets any step.

mod analysis;
mod api;
mod builtins;
mod diagnostic;
mod interpret;
mod ir;
mod limits;
mod passes;
mod pipeline;
mod sorting;
mod syntax;
mod targets;

// These serve the crate's own programs, and may change in any release.
#[doc(hidden)]
pub mod command;
#[doc(hidden)]
pub mod explore;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod wasm;

pub use api::{Diagnostic, Error, Output, RunOutput, Severity, Step, TargetInfo, Trace, compile, run, targets, trace};
pub use interpret::{Argument, Number};
pub use pipeline::{Options, Remark, Table};
