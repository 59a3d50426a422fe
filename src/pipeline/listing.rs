//! The output of a compile, with the way back from each of its lines to an instruction.

use crate::ir::{GlobalId, Inst};

/// From this offset up to the next mark, the text belongs to this global and instruction.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub offset: usize,
    pub global: Option<GlobalId>,
    pub inst: Option<Inst>,
}

#[derive(Debug, Default)]
pub struct Listing {
    pub text: String,
    /// Filled by targets that have a binary form.
    pub binary: Option<Vec<u8>>,
    /// Only the binary is wanted, so the text may stay empty.
    pub binary_only: bool,
    /// `None` unless tracing.
    pub marks: Option<Vec<Mark>>,
}

impl Listing {
    /// Says whose the text is that comes next.
    #[inline]
    pub fn mark(&mut self, global: Option<GlobalId>, inst: Option<Inst>) {
        if let Some(marks) = &mut self.marks {
            marks.push(Mark { offset: self.text.len(), global, inst });
        }
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Lets `write!` append to the listing. Writing to a string cannot fail, so there is no result to check.
    pub fn write_fmt(&mut self, text: std::fmt::Arguments) {
        let _ = std::fmt::Write::write_fmt(&mut self.text, text);
    }

    #[inline]
    pub fn number(&mut self, number: i64) {
        self.text.push_str(itoa::Buffer::new().format(number));
    }

    /// Appends an instruction's assembly form, calling `operand` with the number of each `$n` in it.
    pub fn expand(&mut self, template: &str, mut operand: impl FnMut(&mut Listing, usize)) {
        let mut rest = template;
        while let Some(dollar) = rest.bytes().position(|byte| byte == b'$') {
            self.push(&rest[..dollar]);
            rest = &rest[dollar + 1..];
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            match digits {
                0 => self.push("$"),
                _ => operand(
                    self,
                    rest.bytes().take(digits).fold(0, |index, digit| index * 10 + usize::from(digit - b'0')),
                ),
            }
            rest = &rest[digits..];
        }
        self.push(rest);
    }
}
