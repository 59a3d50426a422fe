//! The output of a compile, with the way back from each of its lines to an instruction.

use crate::diagnostic::Result;
use crate::ir::{GlobalId, Inst, Signature};

/// From this offset up to the next mark, the text belongs to this global and instruction.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub offset: usize,
    pub global: Option<GlobalId>,
    pub inst: Option<Inst>,
}

/// What a function names, and the output may have to declare before it.
#[derive(Debug)]
pub enum Reference {
    Global(GlobalId),
    /// A library function that the module itself does not declare.
    Helper(Box<(String, Signature)>),
}

/// One function's part of the output.
#[derive(Debug)]
pub struct Body {
    text: Box<str>,
    marks: Vec<Mark>,
    pub references: Vec<Reference>,
}

#[derive(Debug, Default)]
pub struct Listing {
    pub text: String,
    /// Filled by targets that have a binary form.
    pub binary: Option<Vec<u8>>,
    /// Only the binary is wanted, so the text may stay empty.
    pub binary_only: bool,
    /// For a caller that can take the text in pieces, and so spare a copy of it: those that come before `text`.
    pub pieces: Option<Vec<Box<str>>>,
    /// `None` unless tracing.
    pub marks: Option<Vec<Mark>>,
    /// The functions that were written ahead, or why they could not be, and that are not yet part of the text.
    pub bodies: Vec<Result<Body>>,
}

impl Listing {
    /// Takes out all that was written. The buffer stays, for the next function.
    pub fn cut_body(&mut self, references: Vec<Reference>) -> Body {
        let marks = self.marks.as_mut().map(|marks| marks.split_off(0)).unwrap_or_default();
        let body = Body { text: self.text.as_str().into(), marks, references };
        self.text.clear();
        body
    }

    /// Appends the functions that were written ahead.
    pub fn place_bodies(&mut self) -> Result<()> {
        let bodies = std::mem::take(&mut self.bodies).into_iter().collect::<Result<Vec<Body>>>()?;
        if let Some(pieces) = &mut self.pieces {
            pieces.push(std::mem::take(&mut self.text).into());
            pieces.extend(bodies.into_iter().map(|body| body.text));
            return Ok(());
        }
        self.text.reserve(bodies.iter().map(|body| body.text.len()).sum());
        for body in bodies {
            let start = self.text.len();
            if let Some(marks) = &mut self.marks {
                marks.extend(body.marks.iter().map(|&mark| Mark { offset: start + mark.offset, ..mark }));
            }
            self.push(&body.text);
        }
        Ok(())
    }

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

    /// Several times as fast as `write!`.
    pub fn hex(&mut self, prefix: &str, bits: u64, digits: u32) {
        self.push(prefix);
        let digit = |place: u32| char::from(b"0123456789ABCDEF"[(bits >> (4 * place)) as usize % 16]);
        self.text.extend((0..digits).rev().map(digit));
    }

    /// Appends an instruction's assembly form, calling `operand` with the number of each `$n` in it.
    pub fn expand(&mut self, template: &str, mut operand: impl FnMut(&mut Listing, usize)) {
        for (text, field) in template_parts(template) {
            self.push(text);
            field.into_iter().for_each(|number| operand(self, number));
        }
    }
}

/// Each run of plain text in an instruction's assembly form, with the number of the `$n` after it.
#[inline]
pub fn template_parts(mut template: &str) -> impl Iterator<Item = (&str, Option<usize>)> {
    std::iter::from_fn(move || {
        let bytes = template.as_bytes();
        let Some(dollar) = bytes.windows(2).position(|pair| pair[0] == b'$' && pair[1].is_ascii_digit()) else {
            return (!template.is_empty()).then(|| (std::mem::take(&mut template), None));
        };
        let digits = bytes[dollar + 1..].iter().take_while(|byte| byte.is_ascii_digit());
        let (end, number) =
            digits.fold((dollar + 1, 0), |(end, number), digit| (end + 1, number * 10 + usize::from(digit - b'0')));
        let text = &template[..dollar];
        template = &template[end..];
        Some((text, Some(number)))
    })
}
