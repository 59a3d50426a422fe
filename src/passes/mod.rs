//! Passes that name no target.

pub mod machine;
pub mod prepare;
pub mod regalloc;
