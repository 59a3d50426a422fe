//! The objects of a machine function's stack frame.

use super::attributes::spelled;
use super::{Align, Type};

spelled! {
    SlotKind {
        /// Made from an `alloca`, or a temporary whose address is taken.
        Local = "local",
        /// Holds a register; nothing else points into it.
        Spill = "spill",
        /// Lies where the calling convention puts it.
        Fixed = "fixed",
        /// Merged into another slot, or no longer used.
        Dead = "dead",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotData {
    pub kind: SlotKind,
    pub size: u64,
    pub align: Align,
    /// Its place in the frame, once that is decided.
    pub offset: Option<i64>,
    /// The allocated type, on targets whose variables are typed; otherwise void.
    pub ty: Type,
}

impl SlotData {
    pub fn new(kind: SlotKind, size: u64, align: Align) -> SlotData {
        SlotData { kind, size, align, offset: None, ty: Type::VOID }
    }
}
