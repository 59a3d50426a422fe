//! A string of bits of any length.

use smallvec::SmallVec;

use crate::ir::bit_mask;

/// Words from the least significant up. Those past the end are zero.
#[derive(Clone, Debug, Default, Eq)]
pub struct Bits(SmallVec<[u64; 2]>);

impl From<u64> for Bits {
    #[inline]
    fn from(word: u64) -> Bits {
        Bits(SmallVec::from_buf_and_len([word, 0], 1))
    }
}

impl FromIterator<u64> for Bits {
    fn from_iter<I: IntoIterator<Item = u64>>(words: I) -> Bits {
        Bits(words.into_iter().collect())
    }
}

impl PartialEq for Bits {
    fn eq(&self, other: &Bits) -> bool {
        (0..self.0.len().max(other.0.len())).all(|index| self.word(index) == other.word(index))
    }
}

impl Bits {
    pub fn from_bytes(bytes: &[u8]) -> Bits {
        bytes.chunks(8).map(|chunk| chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))).collect()
    }

    /// Fills `bytes` with the lowest bits.
    pub fn to_bytes(&self, bytes: &mut [u8]) {
        for (index, chunk) in bytes.chunks_mut(8).enumerate() {
            chunk.copy_from_slice(&self.word(index).to_le_bytes()[..chunk.len()]);
        }
    }

    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub fn low(&self) -> u64 {
        self.word(0)
    }

    /// The number, if it fits in a word.
    pub fn small(&self) -> Option<u64> {
        self.0.iter().skip(1).all(|&word| word == 0).then(|| self.low())
    }

    /// Up to 64 bits, from bit `start` up.
    pub fn get(&self, start: u32, width: u32) -> u64 {
        let index = (start / 64) as usize;
        let pair = u128::from(self.word(index + 1)) << 64 | u128::from(self.word(index));
        (pair >> (start % 64)) as u64 & bit_mask(width)
    }

    /// Replaces up to 64 bits, from bit `start` up.
    pub fn set(&mut self, start: u32, width: u32, bits: u64) {
        let (index, mask) = ((start / 64) as usize, u128::from(bit_mask(width)) << (start % 64));
        let pair = u128::from(self.word(index + 1)) << 64 | u128::from(self.word(index));
        let pair = pair & !mask | u128::from(bits) << (start % 64) & mask;
        let crosses = mask >> 64 != 0;
        self.0.resize(self.0.len().max(index + 1 + usize::from(crosses)), 0);
        self.0[index] = pair as u64;
        if crosses {
            self.0[index + 1] = (pair >> 64) as u64;
        }
    }

    /// Any number of bits, from bit `start` up.
    pub fn field(&self, start: u32, width: u32) -> Bits {
        if width <= 64 {
            return self.get(start, width).into();
        }
        (0..width).step_by(64).map(|done| self.get(start + done, width - done)).collect()
    }

    pub fn set_field(&mut self, start: u32, width: u32, field: &Bits) {
        for index in 0..width.div_ceil(64) {
            self.set(start + index * 64, width - index * 64, field.word(index as usize));
        }
    }

    /// Pieces of equal width side by side, the lowest first.
    pub fn join(width: u32, pieces: impl IntoIterator<Item = Bits>) -> Bits {
        let mut whole = Bits::default();
        for (index, piece) in pieces.into_iter().enumerate() {
            whole.set_field(index as u32 * width, width, &piece);
        }
        whole
    }
}
