//! Taking tokens, and saying what was expected instead.

use std::borrow::Cow;

use super::Reader;
use crate::diagnostic::{Location, Problem, Result};
use crate::ir::{AddressSpace, Align};
use crate::limits;
use crate::syntax::lexer::{Kind, Token};

impl Token<'_> {
    #[inline]
    pub(super) fn location(&self) -> Location {
        Location::at(self.start as usize)
    }
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn token(&self) -> Token<'a> {
        self.lexer.token
    }

    #[inline]
    pub(super) fn kind(&self) -> Kind {
        self.lexer.token.kind
    }

    /// The current token if it is a word; otherwise empty.
    #[inline]
    pub(super) fn word(&self) -> &'a str {
        if self.kind() == Kind::Word { self.lexer.token.text } else { "" }
    }

    #[inline]
    pub(super) fn location(&self) -> Location {
        self.lexer.token.location()
    }

    #[inline]
    pub(super) fn next(&mut self) -> Token<'a> {
        let token = self.token();
        self.lexer.advance();
        token
    }

    #[inline]
    pub(super) fn at(&self, sign: u8) -> bool {
        self.kind() == Kind::Sign(sign)
    }

    #[inline]
    fn advance_if(&mut self, found: bool) -> bool {
        if found {
            self.lexer.advance();
        }
        found
    }

    #[inline]
    pub(super) fn eat(&mut self, sign: u8) -> bool {
        self.advance_if(self.at(sign))
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.advance_if(self.lexer.token.is_word(word))
    }

    /// Takes the current word if `find` knows it.
    pub(super) fn eat_named<T>(&mut self, find: fn(&str) -> Option<T>) -> Option<T> {
        let found = if self.kind() == Kind::Word { find(self.word()) } else { None };
        self.advance_if(found.is_some());
        found
    }

    pub(super) fn expect(&mut self, sign: u8) -> Result<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(sign)))) }
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    pub(super) fn take(&mut self, kind: Kind, description: &str) -> Result<Token<'a>> {
        if self.kind() == kind { Ok(self.next()) } else { Err(self.expected(description)) }
    }

    pub(super) fn string(&mut self) -> Result<Cow<'a, str>> {
        Ok(self.take(Kind::String, "a string")?.name())
    }

    /// A number that is not negative and at most `most`.
    pub(super) fn number(&mut self, most: u64) -> Result<u64> {
        match self.token().text.parse() {
            Ok(number) if self.kind() == Kind::Number && number <= most => {
                self.next();
                Ok(number)
            }
            _ if self.kind() == Kind::Number => Err(self.expected(&format!("a whole number from 0 to {most}"))),
            _ => Err(self.expected("a number")),
        }
    }

    pub(super) fn signed_number(&mut self) -> Result<i64> {
        let number = self.token().text.parse().ok().filter(|_| self.kind() == Kind::Number);
        self.advance_if(number.is_some());
        number.ok_or_else(|| self.expected("a whole number that fits in 64 bits"))
    }

    /// `8` or `(8)`, after `align`.
    pub(super) fn alignment(&mut self) -> Result<Align> {
        let parenthesised = self.eat(b'(');
        let (token, bytes) = (self.token(), self.number(1 << 32)?);
        if parenthesised {
            self.expect(b')')?;
        }
        Align::of(bytes).ok_or_else(|| self.error_at(token, "an alignment must be a power of two"))
    }

    /// `addrspace(3)`, if it is there.
    pub(super) fn address_space(&mut self) -> Result<Option<AddressSpace>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.expect(b'(')?;
        let space = match self.kind() {
            Kind::String => match self.next().text {
                "A" => self.header.layout().alloca_space,
                "P" => self.header.layout().program_space,
                _ => return Err(Problem::error(self.location(), "give this address space by its number")),
            },
            _ => self.number(AddressSpace::MAX.into())? as AddressSpace,
        };
        self.expect(b')')?;
        Ok(Some(space))
    }

    /// Drives a loop over a list with commas: says whether another member follows, or else takes the `closer`.
    #[inline]
    pub(super) fn list_goes_on(&mut self, closer: u8, first: bool) -> Result<bool> {
        if self.eat(closer) {
            Ok(false)
        } else if first || self.eat(b',') {
            Ok(true)
        } else {
            Err(self.expected(&format!("`,` or `{}`", char::from(closer))))
        }
    }

    /// Skips the group that this token opens, if it is `opener`.
    pub(super) fn skip_group(&mut self, opener: u8) -> Result<()> {
        let token = self.token();
        if self.at(opener) && !self.lexer.skip_group() {
            return Err(self.error_at(token, format!("this `{}` is never closed", char::from(opener))));
        }
        Ok(())
    }

    /// Enters a type or constant. The caller leaves it by lowering `depth`.
    pub(super) fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        limits::NESTING.check(self.depth, self.location())
    }

    /// A token as the input has it.
    pub(super) fn spelled(&self, token: Token) -> &'a str {
        let mut lexer = self.lexer;
        lexer.seek(token.start);
        &lexer.source[token.start as usize..lexer.position]
    }

    #[cold]
    pub(super) fn error_at(&self, token: Token, message: impl Into<String>) -> Box<Problem> {
        Problem::error(token.location(), message).with_length(first_line(self.spelled(token)).len())
    }

    #[cold]
    pub(super) fn expected(&self, wanted: &str) -> Box<Problem> {
        let found = first_line(self.spelled(self.token()));
        let shown: String = found.chars().take(40).map(|c| if c.is_control() { '\u{FFFD}' } else { c }).collect();
        let message = match self.kind() {
            Kind::Unclosed => "this string is never closed".to_owned(),
            Kind::Sign(0x1B) => "the input holds a terminal's colour codes; save it without them".to_owned(),
            Kind::End => {
                let end = self.lexer.source.trim_end().len();
                return Problem::error(Location::at(end), format!("expected {wanted}, but the input ends"));
            }
            _ => format!("expected {wanted}, found `{shown}`"),
        };
        self.error_at(self.token(), message)
    }

    #[cold]
    pub(super) fn unsupported(&self, what: &str) -> Box<Problem> {
        self.error_at(self.token(), format!("{what} is not supported"))
    }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or("")
}
