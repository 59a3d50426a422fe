//! The passes that only Hexagon has.

pub mod prologue;
pub mod pseudos;
