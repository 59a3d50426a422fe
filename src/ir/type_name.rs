//! Types and names as LLVM spells them, for listings and for messages.

use std::fmt::{self, Display, Formatter, Write};

use super::{Compound, Header, Type};

/// Bytes in quotes, with `\XX` for those that could be mistaken.
pub struct Quoted<'a>(pub &'a [u8]);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_char('"')?;
        for &byte in self.0 {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => out.write_char(byte.into())?,
                _ => write!(out, "\\{byte:02X}")?,
            }
        }
        out.write_char('"')
    }
}

/// A name after its sigil: bare if it is an identifier or a number, and otherwise quoted.
pub struct Identifier<'a>(pub &'a str);

impl Display for Identifier<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let bare = match self.0.as_bytes() {
            [] => false,
            [b'0'] => true,
            [first @ b'0'..=b'9', ..] => *first != b'0' && self.0.parse::<u32>().is_ok(),
            bytes => bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-$._".contains(byte)),
        };
        if bare { out.write_str(self.0) } else { Quoted(self.0.as_bytes()).fmt(out) }
    }
}

pub struct TypeName<'a> {
    header: &'a Header,
    ty: Type,
    /// Whether a named struct shows its fields.
    expanded: bool,
}

impl Header {
    pub fn type_name(&self, ty: Type) -> TypeName<'_> {
        TypeName { header: self, ty, expanded: false }
    }

    /// What follows `%name = type`.
    pub fn type_definition(&self, ty: Type) -> TypeName<'_> {
        TypeName { header: self, ty, expanded: true }
    }
}

impl Display for TypeName<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let header = self.header;
        match header.types.get(self.ty) {
            None => self.ty.fmt(out),
            Some(Compound::Struct { name: Some(name), .. }) if !self.expanded => write!(out, "%{}", Identifier(name)),
            Some(Compound::Struct { opaque: true, .. }) => out.write_str("opaque"),
            Some(Compound::Struct { fields, packed, .. }) => {
                out.write_str(if *packed { "<{" } else { "{" })?;
                for (index, &field) in fields.iter().enumerate() {
                    write!(out, "{}{}", if index == 0 { " " } else { ", " }, header.type_name(field))?;
                }
                write!(out, "{}{}", if fields.is_empty() { "}" } else { " }" }, if *packed { ">" } else { "" })
            }
            Some(Compound::Array { element, length }) => write!(out, "[{length} x {}]", header.type_name(*element)),
            Some(Compound::Target { name, types, numbers }) => {
                write!(out, "target({}", Quoted(name.as_bytes()))?;
                types.iter().try_for_each(|&ty| write!(out, ", {}", header.type_name(ty)))?;
                numbers.iter().try_for_each(|number| write!(out, ", {number}"))?;
                out.write_char(')')
            }
        }
    }
}
