//! Tokens. A token is a kind and a range of the text, so lexing allocates nothing.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    String,
    /// `name:`
    Label,
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `!name`, `!7` or `!"text"`. The `!` of `!{` is one with an empty name.
    Metadata,
    /// `#7`, a debug record, or a target's keyword.
    Hash,
    /// A comdat, or a physical register.
    Dollar,
    /// `&name`, a symbol in machine IR.
    Ampersand,
    /// `^7`, an entry of a link-time summary.
    Caret,
    /// Any other character, by its first byte.
    Sign(u8),
    /// A string without its closing quote.
    Unclosed,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub starts_line: bool,
    pub quoted: bool,
    pub start: u32,
    /// Without sigil, quotes and colon.
    pub text: &'a str,
}

/// Stands on one token.
#[derive(Clone, Copy, Debug)]
pub struct Lexer<'a> {
    pub source: &'a str,
    pub token: Token<'a>,
    /// Where the token ends.
    pub position: usize,
    /// In machine IR a register's name may hold a colon or brackets.
    pub machine: bool,
}

const fn byte_set(members: &[u8]) -> [bool; 256] {
    let (mut set, mut index) = ([false; 256], 0);
    while index < members.len() {
        set[members[index] as usize] = true;
        index += 1;
    }
    set
}

static NAME_BYTES: [bool; 256] = byte_set(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-$._");
static BRACES: [bool; 256] = byte_set(b"{}\";");
static BRACKETS: [bool; 256] = byte_set(b"()[]\";");

#[inline]
pub fn is_name_byte(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

pub fn is_register_byte(byte: u8) -> bool {
    is_name_byte(byte) || b":[]".contains(&byte)
}

/// A byte-order mark, and the odd spaces that copying from a web page brings.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{FEFF}' | '\u{200B}')
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str) -> Lexer<'a> {
        let token = Token { kind: Kind::End, starts_line: true, quoted: false, start: 0, text: "" };
        let mut lexer = Lexer { source, token, position: 0, machine: false };
        lexer.advance();
        lexer
    }

    /// Goes to the token that starts at an offset.
    pub fn seek(&mut self, offset: u32) {
        self.position = offset as usize;
        self.advance();
    }

    /// The token after this one.
    pub fn peek(&self) -> Token<'a> {
        let mut ahead = *self;
        ahead.advance();
        ahead.token
    }

    /// 0 past the end.
    #[inline]
    fn byte(&self, offset: usize) -> u8 {
        self.source.as_bytes().get(offset).copied().unwrap_or(0)
    }

    fn character(&self, offset: usize) -> char {
        self.source[offset..].chars().next().unwrap_or(' ')
    }

    /// The first offset from `start` on whose byte is wanted, or the end.
    #[inline]
    fn find(&self, start: usize, wanted: impl Fn(u8) -> bool) -> usize {
        let rest = &self.source.as_bytes()[start..];
        start + rest.iter().position(|&byte| wanted(byte)).unwrap_or(rest.len())
    }

    /// Like [`Lexer::find`] for a set of bytes that are rare. One branch serves for eight of the text.
    fn find_far(&self, start: usize, wanted: &[bool; 256]) -> usize {
        let is_wanted = |byte: u8| wanted[usize::from(byte)];
        let (chunks, _) = self.source.as_bytes()[start..].as_chunks::<8>();
        let lack_it = |chunk: &&[u8; 8]| !chunk.iter().fold(false, |found, &byte| found | is_wanted(byte));
        self.find(start + 8 * chunks.iter().take_while(lack_it).count(), is_wanted)
    }

    fn line_end(&self, start: usize) -> usize {
        self.find(start, |byte| byte == b'\n' || byte == b'\r')
    }

    fn closing_quote(&self, start: usize) -> Option<usize> {
        self.source[start..].find('"').map(|length| start + length)
    }

    #[inline]
    fn name_end(&self, start: usize) -> usize {
        let mut end = self.find(start, |byte| !is_name_byte(byte));
        while !self.byte(end).is_ascii() && !is_blank(self.character(end)) {
            end = self.find(end + self.character(end).len_utf8(), |byte| !is_name_byte(byte));
        }
        end
    }

    /// The banners that LLVM's dumps once had outside comments, and Markdown's fences.
    fn is_banner(&self, start: usize) -> bool {
        ["***", "# ***", "```"].iter().any(|banner| self.source[start..].starts_with(banner))
    }

    /// Skips spaces and comments. Says whether a line began.
    #[inline]
    fn skip_blanks(&mut self) -> bool {
        let mut starts_line = self.position == 0;
        loop {
            match self.byte(self.position) {
                b' ' | b'\t' | 0x0B | 0x0C => self.position += 1,
                b'\n' | b'\r' => (self.position, starts_line) = (self.position + 1, true),
                b';' => self.position = self.line_end(self.position),
                b'*' | b'#' | b'`' if starts_line && self.is_banner(self.position) => {
                    self.position = self.line_end(self.position);
                }
                b'/' if self.byte(self.position + 1) == b'*'
                    && let Some(length) = self.source[self.position + 2..].find("*/") =>
                {
                    self.position += length + 4;
                }
                0x80.. if is_blank(self.character(self.position)) => {
                    self.position += self.character(self.position).len_utf8();
                }
                _ => return starts_line,
            }
        }
    }

    pub fn advance(&mut self) {
        if !self.take_plain_token() {
            self.take_any_token();
        }
    }

    /// A shortcut for nearly all tokens: a common sign, or an ASCII word, number or local, after at most one space.
    #[inline]
    fn take_plain_token(&mut self) -> bool {
        let start = self.position + usize::from(self.byte(self.position) == b' ');
        let (kind, text_start) = match self.byte(start) {
            _ if self.position == 0 => return false,
            sign @ (b',' | b'=' | b'(' | b')' | b'<' | b'>' | b'[' | b']') => (Kind::Sign(sign), start),
            b'a'..=b'z' => (Kind::Word, start),
            b'0'..=b'9' => (Kind::Number, start),
            b'%' => (Kind::Local, start + 1),
            _ => return false,
        };
        let mut end = start + 1;
        if !matches!(kind, Kind::Sign(_)) {
            end = self.find(end, |byte| !is_name_byte(byte));
            if matches!(self.byte(end), b':' | b'+' | b'"' | 0x80..) {
                return false;
            }
        }
        let text = &self.source[text_start..end];
        (self.token, self.position) =
            (Token { kind, starts_line: false, quoted: false, start: start as u32, text }, end);
        true
    }

    #[inline(never)]
    fn take_any_token(&mut self) {
        self.token.starts_line = self.skip_blanks();
        let start = self.position;
        (self.token.start, self.token.quoted) = (start as u32, false);
        match self.byte(start) {
            b'%' => self.name(Kind::Local, start + 1),
            b'@' => self.name(Kind::Global, start + 1),
            b'!' if self.byte(start + 1) == b'"' => self.name(Kind::Metadata, start + 1),
            b'!' => {
                self.take(Kind::Metadata, start + 1, self.find(start + 1, |byte| !is_name_byte(byte) && byte != b'\\'))
            }
            b'#' => self.name(Kind::Hash, start + 1),
            b'&' => self.name(Kind::Ampersand, start + 1),
            b'^' => self.name(Kind::Caret, start + 1),
            b'$' if self.machine && self.byte(start + 1) != b'"' => {
                self.take(Kind::Dollar, start + 1, self.find(start + 1, |byte| !is_register_byte(byte)));
            }
            b'$' => self.name_or_label(Kind::Dollar, start + 1),
            b'"' => self.name_or_label(Kind::String, start),
            b'0'..=b'9' => self.number(start),
            b'-' | b'+' if self.byte(start + 1).is_ascii_digit() => self.number(start),
            byte if is_name_byte(byte) || !byte.is_ascii() => self.name_or_label(Kind::Word, start),
            _ if start == self.source.len() => self.take(Kind::End, start, start),
            // An unclosed comment swallows the rest, so that it is searched only once.
            b'/' if self.byte(start + 1) == b'*' => self.take(Kind::Sign(b'/'), start, self.source.len()),
            byte => self.take(Kind::Sign(byte), start, start + 1),
        }
    }

    #[inline]
    fn take(&mut self, kind: Kind, start: usize, end: usize) {
        (self.token.kind, self.token.text, self.position) = (kind, &self.source[start..end], end);
    }

    #[inline]
    fn name(&mut self, kind: Kind, start: usize) {
        if self.byte(start) != b'"' {
            return self.take(kind, start, self.name_end(start));
        }
        let Some(end) = self.closing_quote(start + 1) else {
            return self.take(Kind::Unclosed, start, self.source.len());
        };
        self.take(kind, start + 1, end);
        (self.token.quoted, self.position) = (true, end + 1);
    }

    #[inline]
    fn name_or_label(&mut self, kind: Kind, start: usize) {
        self.name(kind, start);
        if self.byte(self.position) == b':' && self.byte(self.position + 1) != b':' {
            if !self.token.quoted {
                self.token.text = &self.source[self.token.start as usize..self.position];
            }
            (self.token.kind, self.position) = (Kind::Label, self.position + 1);
        }
    }

    fn number(&mut self, start: usize) {
        let mut end = self.name_end(start + 1);
        if self.byte(end) == b'+' && self.byte(end - 1) | 0x20 == b'e' {
            end = self.name_end(end + 1);
        }
        self.take(Kind::Number, start, end);
        if self.byte(end) == b':' && self.byte(end + 1) != b':' {
            (self.token.kind, self.position) = (Kind::Label, end + 1);
        }
    }

    /// From an opening bracket, goes past its partner without making tokens. Says whether there was one.
    pub fn skip_group(&mut self) -> bool {
        let stops = if self.token.kind == Kind::Sign(b'{') { &BRACES } else { &BRACKETS };
        let (mut depth, mut offset) = (1, self.position);
        while depth > 0 && offset < self.source.len() {
            offset = self.find_far(offset, stops);
            match self.byte(offset) {
                b'"' => offset = self.closing_quote(offset + 1).unwrap_or(self.source.len()),
                b';' => offset = self.line_end(offset),
                b'}' | b')' | b']' => depth -= 1,
                _ => depth += 1,
            }
            offset += 1;
        }
        self.seek(offset.min(self.source.len()) as u32);
        depth == 0
    }

    /// Goes past this token, or past the whole group that it opens.
    pub fn skip(&mut self) {
        if matches!(self.token.kind, Kind::Sign(b'(' | b'[' | b'{')) {
            self.skip_group();
        } else {
            self.advance();
        }
    }
}

impl<'a> Token<'a> {
    /// The text with `\\` and `\XX` decoded.
    pub fn bytes(&self) -> Vec<u8> {
        let hex = |digit: u8| char::from(digit).to_digit(16);
        let (mut bytes, mut rest) = (Vec::with_capacity(self.text.len()), self.text.as_bytes());
        loop {
            let (byte, length) = match *rest {
                [b'\\', b'\\', ..] => (b'\\', 2),
                [b'\\', high, low, ..] if let (Some(high), Some(low)) = (hex(high), hex(low)) => {
                    ((high * 16 + low) as u8, 3)
                }
                [byte, ..] => (byte, 1),
                [] => return bytes,
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
    }

    #[inline]
    pub fn name(&self) -> Cow<'a, str> {
        if (self.quoted || self.kind == Kind::Metadata) && self.text.contains('\\') {
            Cow::Owned(String::from_utf8_lossy(&self.bytes()).into_owned())
        } else {
            Cow::Borrowed(self.text)
        }
    }

    #[inline]
    pub fn is_word(&self, word: &str) -> bool {
        self.kind == Kind::Word && self.text == word
    }
}
