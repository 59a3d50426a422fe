//! PTX's state spaces, by their numbers in NVVM IR.

use super::instructions::word;
use crate::ir::{AddressSpace, Keyword};

pub const GENERIC: AddressSpace = 0;
pub const GLOBAL: AddressSpace = 1;
pub const SHARED: AddressSpace = 3;
pub const CONST: AddressSpace = 4;
pub const LOCAL: AddressSpace = 5;
pub const PARAM: AddressSpace = 101;

const MODIFIERS: [(AddressSpace, Keyword); 5] =
    [(GLOBAL, word::GLOBAL), (SHARED, word::SHARED), (CONST, word::CONST), (LOCAL, word::LOCAL), (PARAM, word::PARAM)];

/// `None` for the generic space, which has no modifier, and for numbers that PTX does not know.
pub fn modifier(space: AddressSpace) -> Option<Keyword> {
    MODIFIERS.iter().find(|row| row.0 == space).map(|row| row.1)
}
