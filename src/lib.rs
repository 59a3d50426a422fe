//! A compiler back end that shows its work. It compiles textual LLVM IR for NVPTX, SPIR-V, Hexagon and AMD IL.
//!
//! [`compile`] gives the output, and [`trace`] each step on the way to it.
#![allow(dead_code, unused_imports, unused_macros)]

mod analysis;
mod api;
mod builtins;
mod diagnostic;
mod interpret;
mod ir;
mod limits;
mod passes;
mod pipeline;
mod syntax;
mod targets;

// These serve the crate's own programs, and may change in any release.
#[doc(hidden)]
pub mod command;
#[doc(hidden)]
pub mod explore;

pub use api::{Diagnostic, Error, Output, Severity, Step, TargetInfo, Trace, compile, targets, trace};
pub use pipeline::{Options, Remark, Table};
