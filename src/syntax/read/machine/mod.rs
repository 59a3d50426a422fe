//! Machine IR: the stamp, and the bodies of functions. Values and blocks get the ids that the text gives them.

mod operands;
mod preamble;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::Reader;
use super::globals::Definition;
use crate::diagnostic::{Location, Result};
use crate::ir::{Attributes, Block, Editor, Flags, Function, InstructionSet, Opcode, Operand, Ordering, Type, Value};
use crate::limits;
use crate::syntax::lexer::Kind;
use crate::syntax::spelling::{as_number, flag_named};

/// What the functions of one module share.
pub(super) struct Vocabulary {
    isa: &'static InstructionSet,
    opcodes: FxHashMap<&'static str, Opcode>,
    /// The values and blocks made so far, whether the text mentions them or not.
    ids_made: u64,
}

impl Vocabulary {
    pub(super) fn new(isa: &'static InstructionSet) -> Vocabulary {
        let opcodes = isa.opcodes().map(|opcode| (isa.info(opcode).name, opcode)).filter(|row| !row.0.is_empty());
        Vocabulary { isa, opcodes: opcodes.collect(), ids_made: 0 }
    }
}

struct MachineBody<'r, 'a> {
    reader: &'r mut Reader<'a>,
    vocabulary: &'r mut Vocabulary,
    edit: Editor<'r>,
    /// The results and then the sources of the instruction being read.
    operands: Vec<Operand>,
}

pub(super) fn read(
    reader: &mut Reader,
    vocabulary: &mut Vocabulary,
    function: &mut Function,
    definition: &Definition,
) -> Result<()> {
    reader.lexer.seek(definition.body);
    reader.expect(b'{')?;
    let mut edit = Editor::new(function, None);
    edit.enter_machine_form(vocabulary.isa);
    let mut body = MachineBody { reader, vocabulary, edit, operands: Vec::new() };
    body.preamble()?;
    loop {
        body.block()?;
        if body.reader.eat(b'}') {
            return Ok(());
        }
    }
}

impl MachineBody<'_, '_> {
    /// Makes sure that there are at least so many values and blocks.
    fn make_ids(&mut self, values: usize, blocks: usize, location: Location) -> Result<()> {
        let values = values.saturating_sub(self.edit.value_count());
        let blocks = blocks.saturating_sub(self.edit.block_count());
        self.vocabulary.ids_made += values as u64 + blocks as u64;
        // Each id that is mentioned takes at least a byte of the text.
        limits::UNUSED_IDS
            .check(self.vocabulary.ids_made.saturating_sub(self.reader.lexer.source.len() as u64), location)?;
        for _ in 0..values {
            self.edit.new_value(Type::VOID);
        }
        for _ in 0..blocks {
            self.edit.declare_block();
        }
        Ok(())
    }

    fn value(&mut self, number: u32, location: Location) -> Result<Value> {
        self.make_ids((number as usize).saturating_add(1), 0, location).map(|()| Value::new(number as usize))
    }

    fn block_numbered(&mut self, number: u32, location: Location) -> Result<Block> {
        self.make_ids(0, (number as usize).saturating_add(1), location).map(|()| Block::new(number as usize))
    }

    /// `bb.3:` or `bb.3.name:`, and the instructions after it.
    fn block(&mut self) -> Result<()> {
        let (label, text) = (self.reader.token(), self.reader.token().name());
        let (number, name) = text.strip_prefix("bb.").and_then(number_and_suffix).unzip();
        let Some(number) = number.filter(|_| label.kind == Kind::Label) else {
            return Err(self.reader.expected("a label such as `bb.0:`"));
        };
        self.reader.next();
        let block = self.block_numbered(number, label.location())?;
        if self.edit.has_block(block) {
            return Err(self.reader.defined_twice(label));
        }
        if let Some(name) = name.flatten() {
            self.edit.name_block(block, name);
        }
        self.edit.place_block(block, self.edit.last_block());
        self.edit.at_end(block);
        while !matches!(self.reader.kind(), Kind::Label | Kind::Sign(b'}')) {
            self.instruction()?;
        }
        Ok(())
    }

    /// `results = flags OPCODE sources :: (access)`
    fn instruction(&mut self) -> Result<()> {
        let location = self.reader.location();
        self.operands.clear();
        if matches!(self.reader.kind(), Kind::Local | Kind::Dollar) {
            self.operand_list()?;
            self.reader.expect(b'=')?;
        }
        let def_count = self.operands.len();
        limits::RESULTS.check(def_count as u64, location)?;
        let (opcode, flags) = self.flags_and_opcode()?;
        if !self.at_line_end() && !self.reader.at(b':') {
            self.operand_list()?;
        }
        let mut attributes = Attributes::from(flags);
        if self.reader.eat(b':') {
            self.access(&mut attributes)?;
        }
        if !self.at_line_end() {
            return Err(self.reader.expected("`,` or the end of the line"));
        }
        let (defs, sources) = self.operands.split_at(def_count);
        self.edit.read_from(location).emit_with(opcode, defs, sources, attributes);
        Ok(())
    }

    fn at_line_end(&self) -> bool {
        self.reader.token().starts_line || matches!(self.reader.kind(), Kind::Sign(b'}') | Kind::End)
    }

    fn flags_and_opcode(&mut self) -> Result<(Opcode, Flags)> {
        let mut flags = Flags::empty();
        loop {
            let word = self.reader.word();
            if let Some(&opcode) = self.vocabulary.opcodes.get(word) {
                self.reader.next();
                return Ok((opcode, flags));
            }
            let flag = if word == "fast" { Some(Flags::FAST) } else { flag_named(word) };
            flags |= flag.ok_or_else(|| self.reader.expected("an opcode of this target"))?;
            self.reader.next();
        }
    }

    /// After the first colon of `:: (type, addrspace(1), align 4, syncscope("device"), acquire)`.
    fn access(&mut self, attributes: &mut Attributes) -> Result<()> {
        let reader = &mut *self.reader;
        reader.expect(b':')?;
        reader.expect(b'(')?;
        attributes.ty = reader.ty()?;
        while reader.list_goes_on(b')', false)? {
            if let Some(space) = reader.address_space()? {
                attributes.space = space;
            } else if reader.eat_word("align") {
                attributes.align = reader.alignment()?;
            } else if reader.word() == "syncscope" {
                attributes.scope = reader.scope()?;
            } else {
                let ordering = reader.eat_named(Ordering::from_name);
                attributes.ordering =
                    ordering.ok_or_else(|| reader.expected("`addrspace`, `align`, `syncscope` or an ordering"))?;
            }
        }
        Ok(())
    }
}

/// Splits `7` or `7.name`.
fn number_and_suffix(text: &str) -> Option<(u32, Option<&str>)> {
    let (number, suffix) = text.split_once('.').map_or((text, None), |(number, suffix)| (number, Some(suffix)));
    Some((as_number(number)?, suffix))
}
