//! Passes that name no target.

pub mod prepare;
