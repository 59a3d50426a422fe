//! Integer and float literals of any width.

use super::Reader;
use crate::diagnostic::Result;
use crate::ir::{Constant, FloatFormat, Operand, Type, bit_mask};

impl Reader<'_> {
    /// `-12`, `u0xFF` or `s0xFF`. Like LLVM before version 20, it keeps the low bits of a number that is too large.
    #[inline]
    pub(super) fn integer(&mut self, ty: Type) -> Result<Operand> {
        let text = self.token().text;
        let operand = match text.parse() {
            Ok(number) if ty.bits() <= 64 => Operand::int(ty, number),
            _ => {
                let words = integer_words(text, ty.bits()).ok_or_else(|| self.expected("an integer"))?;
                self.pool.wide(ty, &|index| words[index as usize])
            }
        };
        self.next();
        Ok(operand)
    }

    pub(super) fn float(&mut self, ty: Type, format: FloatFormat) -> Result<Operand> {
        let bits = float_bits(self.token().text, format).ok_or_else(|| {
            self.expected(&format!("a `{ty}` constant")).with_help("a float has a decimal point, as in `1.0`")
        })?;
        self.next();
        Ok(self.pool.intern(ty, Constant::Wide([bits as u64, (bits >> 64) as u64].into())))
    }
}

/// The least significant word first.
fn integer_words(text: &str, bits: u32) -> Option<Vec<u64>> {
    let (digits, radix) = match text.split_at_checked(3) {
        Some(("u0x" | "s0x", digits)) => (digits, 16),
        _ => (text.strip_prefix('-').unwrap_or(text), 10),
    };
    // A digit carries at least three bits, so a longer number is no honest spelling of any value.
    if digits.is_empty() || digits.len() > bits as usize + 40 {
        return None;
    }
    let mut words = vec![0u64; bits.div_ceil(64) as usize];
    for digit in digits.chars() {
        multiply_add(&mut words, radix.into(), digit.to_digit(radix)?.into());
    }
    if text.starts_with('-') {
        words.iter_mut().for_each(|word| *word = !*word);
        multiply_add(&mut words, 1, 1);
    } else if text.starts_with('s') {
        // The highest set bit of an `s0x` number is its sign.
        if let Some(top) = words.iter().rposition(|&word| word != 0) {
            words[top] |= !bit_mask(64 - words[top].leading_zeros());
            words[top + 1..].fill(u64::MAX);
        }
    }
    Some(words)
}

fn multiply_add(words: &mut [u64], factor: u64, mut carry: u64) {
    for word in words {
        let product = u128::from(*word) * u128::from(factor) + u128::from(carry);
        (*word, carry) = (product as u64, (product >> 64) as u64);
    }
}

/// A literal is a `double`, in decimal or as its bits, unless a letter after `0x` names another format.
fn float_bits(text: &str, format: FloatFormat) -> Option<u128> {
    let Some(hex) = text.strip_prefix("0x") else {
        return from_double(text.parse().ok().filter(|_| text.contains('.'))?, format);
    };
    let own_format = match hex.as_bytes().first()? {
        b'H' => FloatFormat::Half,
        b'R' => FloatFormat::BFloat,
        b'K' => FloatFormat::X87,
        b'L' => FloatFormat::Quad,
        b'M' => FloatFormat::DoubleDouble,
        _ => return from_double(f64::from_bits(u64::from_str_radix(hex, 16).ok()?), format),
    };
    let bits = u128::from_str_radix(&hex[1..], 16).ok()?;
    let fits = own_format == format && 128 - bits.leading_zeros() <= format.bits();
    // The 128-bit formats are written with their low word first.
    fits.then(|| if format.bits() == 128 { bits.rotate_left(64) } else { bits })
}

fn from_double(number: f64, format: FloatFormat) -> Option<u128> {
    let bits = number.to_bits();
    match format {
        FloatFormat::Double => Some(bits.into()),
        // A cast could change the payload.
        FloatFormat::Single if number.is_nan() => {
            let payload = (bits >> 29 & bit_mask(23)).max(1);
            Some((bits >> 63 << 31 | 0xFF << 23 | payload).into())
        }
        FloatFormat::Half | FloatFormat::BFloat | FloatFormat::Single => {
            let Operand::Const(_, bits) = Operand::float(Type::float(format), number) else { return None };
            Some(bits.into())
        }
        _ => (bits == 0).then_some(0),
    }
}
