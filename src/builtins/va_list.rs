//! What a `va_list` looks like on each machine whose IR we read. Clang writes `va_arg` out for that machine, so a list
//! that says that no argument is left in a register makes such code read them all from a buffer.

use crate::ir::{Align, Header, Type};

#[derive(Debug, PartialEq, Eq)]
pub struct VaList {
    /// In bytes; 0 for a plain pointer.
    size: u64,
    /// Its first 8 bytes, unless the pointer is there. All other fields are 0.
    pub first_word: u64,
    /// The byte at which it keeps the address of the next argument in memory.
    pub pointer_at: u64,
    /// The least room that an argument takes.
    pub slot: u64,
    /// What takes a register pair is aligned like one.
    aligns_pairs: bool,
}

const WORDS: VaList = VaList { slot: 4, ..VaList::PACKED };
const DOUBLE_WORDS: VaList = VaList { slot: 8, ..VaList::PACKED };

/// By how a triple starts, and something else that it contains. The first match counts.
const LISTS: &[(&str, &str, VaList)] = &[
    ("x86_64", "windows", DOUBLE_WORDS),
    ("x86_64", "", VaList { size: 24, first_word: 304 << 32 | 48, pointer_at: 8, ..DOUBLE_WORDS }),
    ("aarch64", "linux", VaList { size: 32, ..DOUBLE_WORDS }),
    ("aarch64", "apple", DOUBLE_WORDS),
    ("arm64", "apple", DOUBLE_WORDS),
    ("riscv64", "", DOUBLE_WORDS),
    ("riscv32", "", WORDS),
    ("wasm32", "", WORDS),
    ("hexagon", "musl", VaList { size: 12, pointer_at: 8, aligns_pairs: true, ..WORDS }),
    ("hexagon", "", VaList { aligns_pairs: true, ..WORDS }),
    ("nvptx", "", VaList::PACKED),
    ("spir", "", VaList::PACKED),
    ("amdil", "", VaList::PACKED),
];

impl VaList {
    /// The GPUs': a pointer into a buffer where each argument lies at the next multiple of its own alignment.
    pub const PACKED: VaList = VaList { size: 0, first_word: 0, pointer_at: 0, slot: 1, aligns_pairs: false };

    pub fn of(triple: &str) -> Option<&'static VaList> {
        LISTS.iter().find(|(start, word, _)| triple.starts_with(start) && triple.contains(word)).map(|row| &row.2)
    }

    pub fn size(&self, header: &Header) -> u64 {
        self.size.max(header.size_of(Type::PTR))
    }

    pub fn align_of(&self, header: &Header, ty: Type) -> Align {
        if self.aligns_pairs && (5..=8).contains(&header.size_of(ty)) { Align::natural(8) } else { header.align_of(ty) }
    }

    /// Where an argument lies that comes at `next` or after, and where the one after it may.
    pub fn place(&self, header: &Header, ty: Type, next: u64) -> (u64, u64) {
        let start = self.align_of(header, ty).round_up(next);
        (start, Align::natural(self.slot).round_up(start.saturating_add(header.size_of(ty))))
    }
}
