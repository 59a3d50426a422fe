//! A compiler back end that shows its work.
#![allow(dead_code, unused_imports, unused_macros)]

mod analysis;
mod builtins;
mod diagnostic;
mod ir;
mod limits;
mod passes;
mod pipeline;
mod syntax;
mod targets;
