//! The passes that need physical registers.

mod branch_folding;
mod copy_propagation;
mod placement;
mod tail_duplication;
pub mod units;

pub use branch_folding::{BRANCH_FOLDER, absorb_successor};
pub use copy_propagation::MACHINE_CP;
pub use placement::BLOCK_PLACEMENT;
pub use tail_duplication::TAIL_DUPLICATION;
