//! What the shared passes on LLVM IR ask of a target.

pub trait Preparation {}
