//! The passes that only Hexagon has.

pub mod hardware_loops;
pub mod packetizer;
pub mod pipeliner;
pub mod predication;
pub mod prologue;
pub mod pseudos;
pub mod reassociate;
pub mod relaxation;
pub mod simplify;
pub mod split_double;
pub mod vector_combiner;
