//! The address spaces, and where each of them lives on a device.

use super::Amdil;
use super::registers::{LOCAL_BASE, PRIVATE_BASE};
use crate::ir::{AddressSpace, GlobalId, GlobalKind, Header, Operand, Register};

pub const PRIVATE: AddressSpace = 0;
pub const GLOBAL: AddressSpace = 1;
pub const CONSTANT: AddressSpace = 2;
pub const LOCAL: AddressSpace = 3;
pub const REGION: AddressSpace = 4;

/// The memories that can be emulated, each with its name and the named metadata by which a module asks for that.
pub const EMULABLE: [(AddressSpace, &str, &str); 3] = [
    (PRIVATE, "private", "amdil.emulate.private"),
    (CONSTANT, "constant", "amdil.emulate.constant"),
    (LOCAL, "local", "amdil.emulate.local"),
];

/// The most that a constant buffer or an indexed array holds.
pub const ARRAY_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// Global memory. A pointer counts from this register, or else is an address as it stands.
    Uav(Option<Register>),
    /// The indexed array `x1` or the constant buffer `cb2`, whose elements have 16 bytes.
    Array,
    /// The local data share.
    Lds,
    /// The global data share.
    Gds,
    /// Region memory, on a device that lacks it.
    Nowhere,
}

impl Amdil {
    pub fn home(&self, header: &Header, space: AddressSpace) -> Home {
        let is_asked = |marker: &str| header.named_metadata.iter().any(|entry| entry.0 == marker);
        let is_emulated = || {
            self.device.is_debug
                || self.device.is_r7xx && matches!(space, LOCAL | REGION)
                || EMULABLE.iter().any(|row| row.0 == space && is_asked(row.2))
        };
        match space {
            PRIVATE if is_emulated() => Home::Uav(Some(PRIVATE_BASE)),
            LOCAL if is_emulated() => Home::Uav(Some(LOCAL_BASE)),
            REGION if is_emulated() => Home::Nowhere,
            PRIVATE | CONSTANT if !is_emulated() => Home::Array,
            LOCAL => Home::Lds,
            REGION => Home::Gds,
            _ => Home::Uav(None),
        }
    }

    /// Whether a variable lies in the data segment, whose address only the running kernel knows.
    pub fn is_in_data_segment(&self, header: &Header, variable: GlobalId) -> bool {
        self.home(header, header[variable].space) == Home::Uav(None)
    }
}

/// The global that a name stands for, and the offset into it.
pub fn through_aliases(header: &Header, mut global: GlobalId) -> (GlobalId, i64) {
    let mut offset = 0;
    for _ in 0..header.global_count() {
        let GlobalKind::Alias { aliasee: Operand::Global(_, next, more), .. } = header[global].kind else { break };
        (global, offset) = (next, offset + i64::from(more));
    }
    (global, offset)
}
