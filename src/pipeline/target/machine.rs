//! What the shared machine passes ask of a target.

pub trait Machine {}
