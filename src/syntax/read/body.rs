//! A function's body in LLVM IR: its blocks, and the names of its values.

use std::borrow::Cow;

use super::globals::Definition;
use super::unwinding::Unwinding;
use super::{NameMap, Reader};
use crate::diagnostic::{Problem, Result};
use crate::ir::{Attributes, Block, Editor, Function, Inst, Opcode, Operand, Type, op};
use crate::syntax::lexer::{Kind, Token};
use crate::syntax::spelling::as_number;

/// Numbers may have gaps, so the table could be far larger than its function.
const MOST_NUMBERED: u32 = 1 << 13;

/// The names of one function, and buffers that serve function after function.
#[derive(Default)]
pub(super) struct Locals<'a> {
    /// By their numbers, up to [`MOST_NUMBERED`]. Beyond that, a number is a name like any other.
    numbered: Vec<Option<Local>>,
    named: NameMap<'a, Local>,
    /// Where the names that were used before their definition first stand.
    forward: Vec<(u32, Operand)>,
    /// The instruction being read.
    pub sources: Vec<Operand>,
}

/// A value or a block.
#[derive(Clone, Copy)]
struct Local {
    operand: Operand,
    defined: bool,
}

pub(super) struct Body<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub edit: Editor<'r>,
    pub locals: &'r mut Locals<'a>,
    pub block: Block,
    /// The name before the `=` of the instruction being read.
    pub result_name: Option<Token<'a>>,
    /// Instructions that stand for their first source, and give way to it at the end.
    pub stand_ins: Vec<Inst>,
    pub lifetime_markers: Vec<Inst>,
    pub unwinding: Unwinding,
    pub frame_size: u64,
    /// For each block, the last phi that named it, and where.
    pub phi_entries: cranelift_entity::SecondaryMap<Block, (usize, usize)>,
    next_number: u32,
    first_fresh_name: u64,
}

pub(super) fn read<'a>(
    reader: &mut Reader<'a>,
    locals: &mut Locals<'a>,
    function: &mut Function,
    definition: &Definition<'a>,
) -> Result<()> {
    locals.clear();
    reader.lexer.seek(definition.body);
    reader.expect(b'{')?;
    let mut edit = Editor::new(function, None);
    let mut body = Body {
        block: edit.declare_block(),
        reader,
        edit,
        locals,
        result_name: None,
        stand_ins: Vec::new(),
        lifetime_markers: Vec::new(),
        unwinding: Unwinding::default(),
        frame_size: 0,
        phi_entries: cranelift_entity::SecondaryMap::new(),
        next_number: 0,
        first_fresh_name: 0,
    };
    body.arguments(definition)?;
    body.blocks()?;
    body.finish()?;
    function.first_fresh_name = body.first_fresh_name;
    Ok(())
}

impl<'a> Locals<'a> {
    /// Clearing costs a map's capacity, so one huge function must not leave its map to the rest.
    fn clear(&mut self) {
        self.numbered.clear();
        self.named.clear();
        self.named.shrink_to(4096);
        self.forward.clear();
    }

    /// The entry for a name, which spells `number` if it is one. A new entry gets its operand from `make`, and is not
    /// defined yet.
    #[inline]
    fn entry(
        &mut self,
        name: Cow<'a, str>,
        number: Option<u32>,
        make: impl FnOnce(&mut Vec<(u32, Operand)>) -> Operand,
    ) -> &mut Local {
        let new = || Local { operand: make(&mut self.forward), defined: false };
        let Some(number) = number.filter(|&number| number < MOST_NUMBERED).map(|number| number as usize) else {
            return self.named.entry(name).or_insert_with(new);
        };
        if number >= self.numbered.len() {
            self.numbered.resize(number + 32, None);
        }
        self.numbered[number].get_or_insert_with(new)
    }
}

fn new_local(edit: &mut Editor, ty: Type) -> Operand {
    if ty == Type::LABEL { edit.declare_block().into() } else { edit.new_value(ty).into() }
}

impl<'a> Body<'_, 'a> {
    fn arguments(&mut self, definition: &Definition<'a>) -> Result<()> {
        let mut parameters = Vec::with_capacity(definition.parameter_names.len());
        for (index, &name) in definition.parameter_names.iter().enumerate() {
            let ty = self.reader.header.prototype(&self.edit).signature.parameters[index].ty;
            parameters.push(self.define(name, ty, None)?);
        }
        self.edit.place_block(self.block, None);
        self.edit.at_end(self.block).read_from(self.reader.header[definition.global].location);
        self.edit.emit(op::ARGUMENTS, &parameters, &[]);
        Ok(())
    }

    fn blocks(&mut self) -> Result<()> {
        let mut entry = Some(self.block.into());
        loop {
            let label = (self.reader.kind() == Kind::Label).then(|| self.reader.next());
            if let Operand::Block(block) = self.define(label, Type::LABEL, entry.take())? {
                self.edit.place_block(block, Some(self.block));
                self.block = block;
            }
            self.edit.at_end(self.block);
            while self.edit.terminator(self.block).is_none() {
                self.statement()?;
            }
            while self.reader.eat_word("uselistorder") {
                while !self.reader.token().starts_line && self.reader.kind() != Kind::End {
                    self.reader.lexer.skip();
                }
            }
            if self.reader.eat(b'}') {
                return Ok(());
            }
            if self.reader.kind() == Kind::End || matches!(self.reader.word(), "define" | "declare" | "attributes") {
                return Err(self.reader.expected("the `}` that ends the function"));
            }
        }
    }

    fn statement(&mut self) -> Result<()> {
        self.result_name = None;
        self.edit.read_from(self.reader.location());
        match self.reader.kind() {
            Kind::Local => {
                self.result_name = Some(self.reader.next());
                self.reader.expect(b'=')?;
            }
            Kind::Hash if self.reader.token().text.starts_with("dbg_") => {
                self.reader.next();
                return self.reader.skip_group(b'(');
            }
            Kind::Label | Kind::Sign(b'}') => {
                let help = "every block ends with a terminator such as `br` or `ret`";
                return Err(self.reader.expected("an instruction").with_help(help));
            }
            Kind::Word if self.reader.word() == "properties" => {
                let message = "this function is machine IR, but the text lacks the first line, `machine_ir version …`";
                return Err(self.reader.error_at(self.reader.token(), message));
            }
            _ => {}
        }
        self.locals.sources.clear();
        self.instruction()
    }

    fn finish(&mut self) -> Result<()> {
        for &(start, operand) in &self.locals.forward {
            let defined = match operand {
                Operand::Block(block) => self.edit.has_block(block),
                _ => self.edit.definition(operand).is_some(),
            };
            if !defined {
                self.reader.lexer.seek(start);
                let name = self.reader.token();
                let what = if operand.block().is_some() { "block" } else { "value" };
                return Err(self
                    .reader
                    .error_at(name, format!("the {what} `{}` is not defined", self.reader.spelled(name))));
            }
        }
        self.check_unwinding()?;
        for &inst in &self.stand_ins {
            self.edit.replace(inst, self.edit.source(inst, 0));
        }
        // Older LLVM allowed a marker on any pointer. Without knowing whose it is, none of the markers can be trusted.
        let marks_alloca =
            |&marker: &Inst| self.edit.defined_by::<1>(self.edit.source(marker, 0), op::ALLOCA).is_some();
        if !self.lifetime_markers.iter().all(marks_alloca) {
            self.lifetime_markers.iter().for_each(|&marker| self.edit.remove(marker));
        }
        Ok(())
    }

    fn local_type(&self, operand: Operand) -> Type {
        if operand.block().is_some() { Type::LABEL } else { self.edit.ty(operand) }
    }

    /// Defines a value or block, which takes the next number if it has no name.
    fn define(&mut self, token: Option<Token<'a>>, ty: Type, made: Option<Operand>) -> Result<Operand> {
        let name = token.map_or_else(|| self.next_number.to_string().into(), |token| token.name());
        let number = as_number(&name);
        if let Some(number) = number.filter(|_| !token.is_some_and(|token| token.quoted)) {
            self.next_number = self.next_number.max(number.saturating_add(1));
        } else if let Some(number) = name.strip_prefix("t.").or(name.strip_prefix("b.")) {
            let after = number.parse::<u64>().ok().filter(|&number| number < 1 << 62).map_or(0, |number| number + 1);
            self.first_fresh_name = self.first_fresh_name.max(after);
        }
        let local = self.locals.entry(name.clone(), number, |_| made.unwrap_or_else(|| new_local(&mut self.edit, ty)));
        let (operand, defined_before) = (local.operand, std::mem::replace(&mut local.defined, true));
        let at = token.unwrap_or(self.reader.token());
        if defined_before || name.is_empty() {
            return Err(if name.is_empty() {
                self.reader.error_at(at, "expected a name")
            } else {
                self.reader.defined_twice(at)
            });
        }
        if self.local_type(operand) != ty {
            let first_use =
                self.locals.forward.iter().find(|entry| entry.1 == operand).map_or(at.start, |entry| entry.0);
            self.reader.lexer.seek(first_use);
            return Err(self.wrong_type(self.reader.token(), ty, self.local_type(operand)));
        }
        match operand {
            Operand::Block(block) => self.edit.name_block(block, &name),
            Operand::Value(value) => self.edit.name_value(value, &name),
            _ => {}
        }
        Ok(operand)
    }

    fn wrong_type(&self, name: Token, actual: Type, wanted: Type) -> Box<Problem> {
        let (actual, wanted) = (self.reader.type_name(actual), self.reader.type_name(wanted));
        self.reader
            .error_at(name, format!("`{}` has type {actual}, but is used as {wanted}", self.reader.spelled(name)))
    }

    /// The value or block that a token names. If it is new, it gets this type.
    #[inline]
    pub(super) fn local(&mut self, name: Token<'a>, ty: Type) -> Operand {
        let make = |forward: &mut Vec<_>| {
            let operand = new_local(&mut self.edit, ty);
            forward.push((name.start, operand));
            operand
        };
        let name = name.name();
        let number = as_number(&name);
        self.locals.entry(name, number, make).operand
    }

    /// A value, block or constant of a known type.
    pub(super) fn operand(&mut self, ty: Type) -> Result<Operand> {
        if self.reader.kind() != Kind::Local {
            return self.reader.constant(ty);
        }
        let name = self.reader.next();
        let operand = self.local(name, ty);
        let actual = self.local_type(operand);
        if actual == ty { Ok(operand) } else { Err(self.wrong_type(name, actual, ty)) }
    }

    /// Reads an operand into the sources.
    #[inline]
    pub(super) fn source(&mut self, ty: Type) -> Result<()> {
        let operand = self.operand(ty)?;
        self.locals.sources.push(operand);
        Ok(())
    }

    /// Reads a type and an operand into the sources.
    pub(super) fn typed_source(&mut self) -> Result<Type> {
        let ty = self.reader.value_type()?;
        self.source(ty)?;
        Ok(ty)
    }

    pub(super) fn next_typed_source(&mut self) -> Result<Type> {
        self.reader.expect(b',')?;
        self.typed_source()
    }

    /// `label %name`
    pub(super) fn label(&mut self) -> Result<Operand> {
        self.reader.expect_word("label")?;
        self.operand(Type::LABEL)
    }

    /// Adds an instruction with the sources that were read, and a result unless `ty` is void.
    pub(super) fn emit(&mut self, opcode: Opcode, ty: Type, attributes: Attributes) -> Result<Inst> {
        let result = match self.result_name.take() {
            None if ty == Type::VOID => None,
            Some(name) if ty == Type::VOID => {
                return Err(self.reader.error_at(name, "this instruction has no result to name"));
            }
            name if ty == Type::LABEL => {
                return Err(self.reader.error_at(name.unwrap_or(self.reader.token()), "a block is not a value"));
            }
            name => Some(self.define(name, ty, None)?),
        };
        Ok(self.edit.emit_with(opcode, result.as_slice(), &self.locals.sources, attributes))
    }

    /// Makes the instruction's name stand for `operand`.
    pub(super) fn emit_stand_in(&mut self, operand: Operand) -> Result<()> {
        self.locals.sources.clear();
        self.locals.sources.push(operand);
        let inst = self.emit(op::COPY, self.edit.ty(operand), Attributes::default())?;
        self.stand_ins.push(inst);
        Ok(())
    }
}
