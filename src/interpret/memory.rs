//! Byte-addressed memory: separate objects with unmapped gaps between them, all below 2³¹ so that any pointer fits.

use std::sync::Arc;

use super::{JUNK, Run, fault};
use crate::ir::{Align, Memory};

/// The most that the program's objects, or one work-item's locals, may take.
pub const MEMORY_LIMIT: u64 = 128 << 20;

pub const FUNCTIONS: u64 = 0x0001_0000;
pub const LABELS: u64 = 0x0800_0000;
pub const STATICS: u64 = 0x1000_0000;
/// From here up, each work-item sees memory of its own.
pub const LOCALS: u64 = 0x2000_0000;
pub const STACK_TOP: u64 = 0x3800_0000;
const STACK_LIMIT: u64 = 16 << 20;
/// What sets an address within a window apart from the generic one.
pub const WINDOW: u64 = 0x4000_0000;
const GAP: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rights {
    ReadWrite,
    ReadOnly,
    /// Declared, but defined nowhere.
    External,
    Freed,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub base: u64,
    pub size: u64,
    /// Rounded up to whole words.
    pub bytes: Vec<u8>,
    pub memory: Memory,
    pub rights: Rights,
    /// Completes "… of" in messages.
    pub name: Arc<str>,
}

/// Objects in the order of their addresses.
#[derive(Debug)]
pub struct Objects {
    start: u64,
    pub list: Vec<Object>,
}

/// One read or write.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub memory: Memory,
    pub address: u64,
    pub size: u64,
    pub align: u64,
}

impl Objects {
    pub fn new(start: u64) -> Objects {
        Objects { start, list: Vec::new() }
    }

    /// The bytes taken, gaps included.
    pub fn extent(&self) -> u64 {
        self.list.last().map_or(0, |last| last.base + last.size + GAP - self.start)
    }

    /// Adds an object full of junk. It is no better aligned than asked, so that a wrong assumption shows.
    pub fn add(&mut self, name: Arc<str>, memory: Memory, size: u64, align: Align) -> Run<&mut Object> {
        let align = align.bytes().max(4);
        let base = Align::natural(2 * align).round_up(self.start + self.extent()).saturating_add(align);
        if base.saturating_add(size) > self.start + MEMORY_LIMIT {
            return fault(format!("out of memory: {name} does not fit in the limit of {} MiB", MEMORY_LIMIT >> 20));
        }
        let bytes = vec![JUNK as u8; size.next_multiple_of(4) as usize];
        let index = self.list.len();
        self.list.push(Object { base, size, bytes, memory, rights: Rights::ReadWrite, name });
        Ok(&mut self.list[index])
    }

    /// The object that an address is in, or else the one that it most likely strayed from.
    #[inline]
    pub fn near(&mut self, address: u64) -> Option<&mut Object> {
        let after = self.list.partition_point(|object| object.base <= address.saturating_add(GAP / 2));
        self.list.get_mut(after.checked_sub(1)?)
    }
}

impl Object {
    /// A work-item's real stack. It starts empty.
    pub fn stack() -> Object {
        let (memory, rights) = (Memory::Private, Rights::ReadWrite);
        Object { base: STACK_TOP, size: 0, bytes: Vec::new(), memory, rights, name: "the stack".into() }
    }

    pub fn is_stack_address(address: u64) -> bool {
        (LOCALS + MEMORY_LIMIT + GAP..STACK_TOP + GAP).contains(&address)
    }

    pub fn grow_down_to(&mut self, address: u64) -> Run {
        if address < self.base {
            let size = (STACK_TOP - address).next_power_of_two().max(1024);
            if size > STACK_LIMIT {
                return fault(format!("stack overflow: the stack has grown past {} MiB", STACK_LIMIT >> 20));
            }
            self.bytes.splice(0..0, vec![JUNK as u8; (size - self.size) as usize]);
            (self.base, self.size) = (STACK_TOP - size, size);
        }
        Ok(())
    }

    /// The bytes of an access at a generic address. With `whole_words` it may take in the rest of the last word, as
    /// hardware without narrow accesses has to.
    #[inline]
    pub fn reach(&mut self, access: Access, writes: bool, whole_words: bool) -> Run<&mut [u8]> {
        let start = access.address.wrapping_sub(self.base);
        let limit = if whole_words && access.size == 4 { self.bytes.len() as u64 } else { self.size };
        let inside = start <= limit && access.size <= limit - start;
        let allowed = self.rights == Rights::ReadWrite || self.rights == Rights::ReadOnly && !writes;
        if inside && allowed && access.address & (access.align - 1) == 0 && self.is_in(access.memory) {
            return Ok(&mut self.bytes[start as usize..(start + access.size) as usize]);
        }
        fault(self.complaint(access, writes, inside))
    }

    fn is_in(&self, memory: Memory) -> bool {
        matches!(memory, Memory::Generic | Memory::Parameter) || self.memory == Memory::Generic || self.memory == memory
    }

    fn complaint(&self, access: Access, writes: bool, inside: bool) -> String {
        let (name, offset) = (&self.name, access.address.wrapping_sub(self.base) as i64);
        let what = format!("{} at offset {offset} of {name}", describe(access, writes));
        match self.rights {
            Rights::External => format!("unknown external: {name} is declared but not defined"),
            Rights::Freed => format!("{what}, which was freed"),
            _ if !inside => format!("out-of-bounds {what}, which has {} bytes", self.size),
            Rights::ReadOnly if writes => format!("{what}, which is constant"),
            _ if self.is_in(access.memory) => format!("misaligned {what}: it must be {}-byte aligned", access.align),
            _ => {
                let [actual, claimed] =
                    [self.memory, access.memory].map(|kind| format!("{kind:?}").to_ascii_lowercase());
                format!("{what}, which is in {actual} memory, not {claimed}")
            }
        }
    }
}

pub fn describe(access: Access, writes: bool) -> String {
    format!("{}-byte {}", access.size, if writes { "write" } else { "read" })
}
