//! Passes that name no target.

pub mod generic;
pub mod machine;
pub mod prepare;
pub mod regalloc;
pub mod structurizer;
