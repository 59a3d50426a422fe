//! What the rounds of allocation remember: which values have left the registers, and which are pieces of those.
//!
//! A value that is split stays in the code as the *home* of its pieces. `piece = COPY home` then stands for a reload
//! and `home = COPY piece` for a store, until the last round is over and they become real instructions.

use cranelift_entity::SecondaryMap;

use crate::ir::{Inst, Value};

/// Where a value is while no piece holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Stack,
    /// Nowhere: this instruction makes it again.
    Recomputed(Inst),
}

/// How much code a value covers, which says how it is split next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    #[default]
    Whole,
    /// A loop at this depth.
    Loop(u32),
    /// Some instructions of one block.
    Stretch,
    /// One instruction: it cannot be split.
    Instruction,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    /// Set once the value has left the registers.
    pub home: Option<Home>,
    /// The value that it was split from, if that one has left the registers.
    pub piece_of: Option<Value>,
    pub extent: Extent,
}

#[derive(Debug, Default)]
pub struct Homes(pub SecondaryMap<Value, Standing>);

impl Homes {
    pub fn home(&self, value: Value) -> Option<Home> {
        self.0[value].home
    }

    pub fn is_minimal(&self, value: Value) -> bool {
        self.0[value].extent == Extent::Instruction
    }

    /// The home that a value returns to, if it has one yet. It is the value itself, or the one it is a piece of.
    pub fn owner(&self, value: Value) -> Value {
        self.0[value].piece_of.unwrap_or(value)
    }
}
