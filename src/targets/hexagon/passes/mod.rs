//! The passes that only Hexagon has.

pub mod hardware_loops;
pub mod prologue;
pub mod pseudos;
pub mod simplify;
pub mod split_double;
