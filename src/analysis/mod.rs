//! Facts about a function, computed without changing it.

pub mod alias;
mod cfg;
mod dominators;
mod known_bits;
mod liveness;
mod loops;

pub use cfg::Cfg;
pub use dominators::Dominators;
pub use known_bits::{KnownBits, sign_bits};
pub use liveness::{Liveness, Segment, set_bits};
pub use loops::{Loop, Loops};
