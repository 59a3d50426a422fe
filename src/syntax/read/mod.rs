//! The reader.
//!
//! LLVM IR may use a type, global, attribute group or metadata node before defining it. So the reader first skims the
//! text for where each top-level item starts ([`outline`]), and then reads the items kind by kind, bodies last.
//! Metadata that cannot affect code, such as debug information, is never read a second time.

mod attributes;
mod body;
mod calls;
mod constants;
mod globals;
mod instructions;
mod intrinsics;
mod machine;
mod memory;
mod metadata;
mod numbers;
mod outline;
mod tokens;
mod types;
mod unwinding;

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lexer::{Kind, Lexer};
use super::{FindInstructionSet, Parsed};
use crate::diagnostic::{Location, Problem, Result};
use crate::ir::{ConstantPool, DataLayout, Function, GlobalId, Header, Module, Opcode, Traits, Type, op};
use crate::ir::{verify_function, verify_globals};
use crate::sorting::Sorting;
use attributes::FunctionAttributes;
use outline::{Item, ItemKind};

type NameMap<'a, T> = FxHashMap<Cow<'a, str>, T>;

struct Reader<'a> {
    lexer: Lexer<'a>,
    header: Header,
    /// That of the function being read, or else the header's.
    pool: ConstantPool,
    warnings: Vec<Problem>,
    /// How many types and constants are open.
    depth: u64,
    keywords: FxHashMap<&'static str, Opcode>,
    types: types::Types<'a>,
    /// What the last typed pointer pointed to.
    pointee: Type,
    groups: NameMap<'a, FunctionAttributes>,
    nodes: metadata::Nodes,
    intrinsics: FxHashMap<&'a str, Option<intrinsics::Intrinsic>>,
    /// Indexed by global: the functions that are known not to throw.
    never_unwinds: Vec<bool>,
    block_addresses: Vec<(GlobalId, Box<str>, Location)>,
    /// The kinds of warning that are given only once.
    warned_of: Vec<&'static str>,
}

/// What it returns has been verified.
pub(super) fn module(text: &str, find_isa: FindInstructionSet) -> Result<Parsed> {
    let mut reader = Reader::new(text);
    let stamp = reader.stamp()?;
    let mut vocabulary = stamp.as_ref().map(find_isa).transpose()?.map(machine::Vocabulary::new);
    let items = reader.outline()?;
    reader.read_items(&items, ItemKind::Setting, Reader::setting)?;
    reader.read_items(&items, ItemKind::Type, Reader::type_definition)?;
    reader.read_items(&items, ItemKind::AttributeGroup, Reader::attribute_group)?;
    let bodies = reader.globals(&items)?;
    reader.read_items(&items, ItemKind::NamedMetadata, Reader::named_metadata)?;
    reader.wanted_nodes()?;
    reader.header.constants = std::mem::take(&mut reader.pool);

    let mut functions = Vec::with_capacity(bodies.len());
    let (mut locals, mut previous, mut verdict) = (body::Locals::default(), None, verify_globals(&reader.header));
    for definition in &bodies {
        let mut function = Function::new(definition.global);
        previous.take().into_iter().for_each(|previous| function.take_over_arenas(previous));
        match &mut vocabulary {
            Some(vocabulary) => machine::read(&mut reader, vocabulary, &mut function, definition)?,
            None => body::read(&mut reader, &mut locals, &mut function, definition)?,
        }
        reader.expect_item_end(definition.end)?;
        // A copy has no room to spare.
        let mut kept = function.clone();
        kept.constants = std::mem::take(&mut reader.pool);
        // It is checked while it is in the cache, but an error of syntax further down comes first.
        verdict = verdict.and_then(|()| verify_function(&reader.header, &kept));
        functions.push(kept);
        previous = Some(function);
    }
    reader.check_block_addresses(&functions)?;
    verdict?;
    reader.warnings.order_by(|warning| warning.location);
    Ok(Parsed { module: Module { header: Arc::new(reader.header), functions }, warnings: reader.warnings, stamp })
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Reader<'a> {
        let rows = op::ROWS.iter().zip(0..).filter(|(row, _)| row.traits.contains(Traits::KEYWORD));
        let mut keywords: FxHashMap<_, _> = rows.map(|(row, index)| (row.spelling, Opcode(index))).collect();
        keywords.extend([("br", op::BR), ("ptrtoaddr", op::PTRTOINT)]);
        Reader {
            lexer: Lexer::new(text),
            header: Header::default(),
            pool: ConstantPool::default(),
            warnings: Vec::new(),
            depth: 0,
            keywords,
            types: types::Types::default(),
            pointee: Type::VOID,
            groups: NameMap::default(),
            nodes: metadata::Nodes::default(),
            intrinsics: FxHashMap::default(),
            never_unwinds: Vec::new(),
            block_addresses: Vec::new(),
            warned_of: Vec::new(),
        }
    }

    fn read_items(&mut self, items: &[Item], kind: ItemKind, read: fn(&mut Self) -> Result<()>) -> Result<()> {
        for item in items.iter().filter(|item| item.kind == kind) {
            self.lexer.seek(item.start);
            read(self)?;
            self.expect_item_end(item.end)?;
        }
        Ok(())
    }

    fn expect_item_end(&self, end: u32) -> Result<()> {
        if self.token().start == end { Ok(()) } else { Err(self.expected_item()) }
    }

    /// `target triple`, `target datalayout`, `source_filename`, `module asm` or a comdat.
    fn setting(&mut self) -> Result<()> {
        if self.eat_word("module") {
            self.expect_word("asm")?;
            let text = self.string()?;
            self.header.inline_asm.push(text.into_owned());
            return Ok(());
        }
        self.eat_word("target");
        let key = self.next();
        self.expect(b'=')?;
        if key.kind == Kind::Dollar {
            self.expect_word("comdat")?;
            return self.take(Kind::Word, "a selection kind such as `any`").map(drop);
        }
        let (location, text) = (self.location(), self.string()?.into_owned());
        match key.text {
            "triple" => self.header.triple = text,
            "source_filename" => self.header.source_filename = Some(text),
            _ => {
                let malformed = || Problem::error(location, "this data layout is malformed");
                self.header.set_layout(DataLayout::parse(&text).ok_or_else(malformed)?);
            }
        }
        Ok(())
    }

    fn warn_once(&mut self, location: Location, message: &'static str) {
        if !self.warned_of.contains(&message) {
            self.warned_of.push(message);
            self.warnings.push(*Problem::warning(location, message));
        }
    }

    fn check_block_addresses(&self, functions: &[Function]) -> Result<()> {
        if self.block_addresses.is_empty() {
            return Ok(());
        }
        let mut blocks = rustc_hash::FxHashSet::default();
        for function in functions {
            blocks.extend(function.blocks().filter_map(|block| Some((function.global, function.block_name(block)?))));
        }
        match self.block_addresses.iter().find(|(function, name, _)| !blocks.contains(&(*function, name))) {
            Some((function, name, location)) if !self.lexer.machine => {
                Err(Problem::error(*location, format!("`@{}` has no block `%{name}`", self.header[*function].name)))
            }
            _ => Ok(()),
        }
    }
}
