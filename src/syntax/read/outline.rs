//! The first look at the text: where each top-level item starts. Whatever is in brackets is skipped unread.

use super::Reader;
use crate::diagnostic::{Problem, Result};
use crate::syntax::foreign;
use crate::syntax::lexer::Kind;
use crate::syntax::spelling::as_number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ItemKind {
    Setting,
    Type,
    AttributeGroup,
    Variable,
    Function,
    NamedMetadata,
    Node,
    /// Link-time summaries and use-list orders, which mean nothing to a back end.
    Ignored,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub kind: ItemKind,
    pub start: u32,
    /// Where the next item starts.
    pub end: u32,
    /// Where its name is.
    pub name: u32,
}

impl Reader<'_> {
    pub(super) fn outline(&mut self) -> Result<Vec<Item>> {
        if self.kind() != Kind::End && self.item_kind().is_none() {
            return Err(foreign::recognise(self.lexer.source, self.location()).unwrap_or_else(|| self.expected_item()));
        }
        let mut items = Vec::new();
        while self.kind() != Kind::End {
            let (kind, first) = (self.item_kind().ok_or_else(|| self.expected_item())?, self.next());
            match kind {
                ItemKind::Node => self.skim_node(first)?,
                ItemKind::Ignored => {
                    while !self.token().starts_line && self.kind() != Kind::End {
                        self.lexer.skip();
                    }
                }
                _ => {
                    if kind == ItemKind::Type {
                        self.announce_type(first)?;
                    }
                    let name = self.skim_item().filter(|_| kind == ItemKind::Function).unwrap_or(first.start);
                    items.push(Item { kind, start: first.start, end: self.token().start, name });
                }
            }
        }
        Ok(items)
    }

    /// The kind of the item that starts at this token, if one does.
    pub(super) fn item_kind(&self) -> Option<ItemKind> {
        let is_assigned = || self.lexer.peek().kind == Kind::Sign(b'=');
        Some(match self.kind() {
            Kind::Word => match self.word() {
                "define" | "declare" => ItemKind::Function,
                "attributes" => ItemKind::AttributeGroup,
                "source_filename" => ItemKind::Setting,
                "module" if self.lexer.peek().is_word("asm") => ItemKind::Setting,
                "target" if matches!(self.lexer.peek().text, "triple" | "datalayout") => ItemKind::Setting,
                "uselistorder" | "uselistorder_bb" => ItemKind::Ignored,
                _ => return None,
            },
            Kind::Global if is_assigned() => ItemKind::Variable,
            Kind::Dollar if is_assigned() => ItemKind::Setting,
            Kind::Caret if is_assigned() => ItemKind::Ignored,
            Kind::Metadata if is_assigned() => {
                as_number(self.token().text).map_or(ItemKind::NamedMetadata, |_| ItemKind::Node)
            }
            Kind::Local if is_assigned() => {
                let mut ahead = self.lexer;
                ahead.advance();
                return ahead.peek().is_word("type").then_some(ItemKind::Type);
            }
            _ => return None,
        })
    }

    /// Goes to the next item. Gives the place of the first global's name on the way.
    fn skim_item(&mut self) -> Option<u32> {
        let mut name = None;
        while self.kind() != Kind::End && self.item_kind().is_none() {
            if self.kind() == Kind::Global {
                name.get_or_insert(self.token().start);
            }
            self.lexer.skip();
        }
        name
    }

    pub(super) fn expected_item(&self) -> Box<Problem> {
        let problem = self.expected("a function, a global or another top-level item");
        if matches!(self.kind(), Kind::Local | Kind::Label) || self.keywords.contains_key(self.word()) {
            return problem.with_help("instructions belong in a function: `define void @f() { … }`");
        }
        problem
    }
}
