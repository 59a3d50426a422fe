//! Metadata. Only the tuples that named metadata and the attachments of globals lead to are read.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::Reader;
use crate::diagnostic::Result;
use crate::ir::{Constant, Global, Metadata, MetadataId, Operand, Type};
use crate::limits;
use crate::syntax::lexer::{Kind, Token};
use crate::syntax::spelling::as_number;

/// Nodes below this number keep it as their id, so that listings agree with the input.
const KEPT_NUMBERS: u32 = 4096;

/// Named metadata and attachments that no target reads.
const IDLE: &[&str] = &["dbg", "llvm.dbg.cu", "llvm.debugify", "llvm.errno.tbaa", "llvm.gcov", "llvm.ident", "prof"];

#[derive(Default)]
pub(super) struct Nodes {
    /// Where the `{` of each numbered tuple is; `None` for the specialised nodes of debug information.
    tuples: FxHashMap<u32, Option<u32>>,
    ids: FxHashMap<u32, MetadataId>,
    /// Tuples that are wanted but not read yet, each with its place and the number of tuples that it is written in.
    unread: Vec<(MetadataId, u32, u64)>,
}

impl Reader<'_> {
    /// Notes where `!7 = …` is, and goes past it.
    pub(super) fn skim_node(&mut self, name: Token) -> Result<()> {
        self.expect(b'=')?;
        self.eat_word("distinct");
        let tuple = self.skip_node()?;
        match self.nodes.tuples.insert(as_number(name.text).unwrap_or(0), tuple) {
            Some(_) => Err(self.defined_twice(name)),
            None => Ok(()),
        }
    }

    /// Goes past `!7`, `!"text"`, `!{…}` or `!DIFile(…)`. For a tuple, gives the place of its `{`.
    pub(super) fn skip_node(&mut self) -> Result<Option<u32>> {
        let node = self.take(Kind::Metadata, "metadata")?;
        if node.quoted || !node.text.is_empty() {
            return self.skip_group(b'(').map(|()| None);
        }
        let brace = self.token().start;
        if self.at(b'{') { self.skip_group(b'{').map(|()| Some(brace)) } else { Err(self.expected("`{`")) }
    }

    /// The tuple that this token names or opens, which is read later.
    fn want_node(&mut self) -> Result<Option<MetadataId>> {
        let token = self.token();
        let inline = self.skip_node()?;
        let number = as_number(token.text).filter(|_| !token.quoted);
        if let Some(&id) = number.and_then(|number| self.nodes.ids.get(&number)) {
            return Ok(Some(id));
        }
        let numbered = number.map(|number| self.nodes.tuples.get(&number).copied());
        if numbered == Some(None) {
            self.warn_once(token.location(), "metadata is used but not defined; it is ignored");
        }
        let Some(start) = inline.or(numbered.flatten().flatten()) else { return Ok(None) };
        let index = match number {
            Some(number @ ..KEPT_NUMBERS) => number as usize,
            _ => self.header.metadata.len().max(KEPT_NUMBERS as usize),
        };
        while self.header.metadata.len() <= index {
            self.header.metadata.push(Vec::new());
        }
        let id = MetadataId::new(index);
        self.nodes.ids.extend(number.map(|number| (number, id)));
        let depth = if inline.is_some() { self.depth + 1 } else { 0 };
        limits::NESTING.check(depth, token.location())?;
        self.nodes.unread.push((id, start, depth));
        Ok(Some(id))
    }

    pub(super) fn wanted_nodes(&mut self) -> Result<()> {
        while let Some((id, start, depth)) = self.nodes.unread.pop() {
            self.depth = depth;
            self.lexer.seek(start);
            self.expect(b'{')?;
            let mut members = Vec::new();
            while self.list_goes_on(b'}', members.is_empty())? {
                members.push(self.node_member()?);
            }
            self.header.metadata[id] = members;
        }
        self.depth = 0;
        Ok(())
    }

    fn node_member(&mut self) -> Result<Metadata> {
        Ok(match self.kind() {
            Kind::Metadata if self.token().quoted => Metadata::String(self.next().name().into()),
            Kind::Metadata => self.want_node()?.map_or(Metadata::Null, Metadata::Node),
            _ if self.eat_word("null") => Metadata::Null,
            _ => {
                let ty = self.sized_type()?;
                if self.kind() == Kind::Global && self.header.find(&self.token().name()).is_none() {
                    self.next();
                    return Ok(Metadata::Null);
                }
                Metadata::Constant(self.constant(ty)?)
            }
        })
    }

    /// `!name = !{!0, !1}`
    pub(super) fn named_metadata(&mut self) -> Result<()> {
        let name = self.next();
        self.expect(b'=')?;
        if IDLE.contains(&name.text) {
            return self.skip_node().map(drop);
        }
        self.take(Kind::Metadata, "`!{`")?;
        self.expect(b'{')?;
        let (mut nodes, mut first) = (Vec::new(), true);
        while self.list_goes_on(b'}', std::mem::take(&mut first))? {
            nodes.extend(self.want_node()?);
        }
        self.header.named_metadata.push((name.name().into_owned(), nodes));
        Ok(())
    }

    /// `!name !7`
    pub(super) fn global_attachment(&mut self, global: &mut Global) -> Result<()> {
        let name = self.next();
        if IDLE.contains(&name.text) {
            self.skip_node()?;
        } else if let Some(node) = self.want_node()? {
            global.metadata.push((name.name().into(), node));
        }
        Ok(())
    }

    /// An intrinsic's argument: a string, or a tuple that begins with one. Any other is read as the empty string.
    pub(super) fn metadata_argument(&mut self) -> Result<Operand> {
        let mut text = self.token();
        let numbered = || self.nodes.tuples.get(&as_number(text.text)?).copied().flatten();
        if let Some(brace) = numbered().filter(|_| !text.quoted).or(self.skip_node()?) {
            let mut tuple = self.lexer;
            tuple.seek(brace);
            text = tuple.peek();
        }
        let text = if text.quoted { text.name().into() } else { "".into() };
        Ok(self.pool.intern(Type::METADATA, Constant::MetadataString(text)))
    }
}
