//! The operands of machine instructions.

use cranelift_entity::EntityRef;

use super::{MachineBody, number_and_suffix};
use crate::diagnostic::Result;
use crate::ir::{Keyword, Operand, RmwOp, Signature, Slot, Type, Value};
use crate::syntax::lexer::{Kind, Token};
use crate::syntax::spelling::as_number;

impl MachineBody<'_, '_> {
    pub(super) fn operand_list(&mut self) -> Result<()> {
        loop {
            let operand = self.operand()?;
            self.operands.push(operand);
            if !self.reader.eat(b',') {
                return Ok(());
            }
        }
    }

    fn operand(&mut self) -> Result<Operand> {
        let token = self.reader.token();
        match token.kind {
            Kind::Local if !self.at_named_type() => self.local(),
            Kind::Number => self.reader.signed_number().map(Operand::Imm),
            Kind::Dollar => {
                let register = (self.edit.isa.find_register)(&self.reader.next().name());
                register.map(Operand::Register).ok_or_else(|| self.unknown(token, "register"))
            }
            Kind::Ampersand => Ok(self.edit.symbol(&self.reader.next().name())),
            Kind::Hash => self.keyword(),
            Kind::Word if matches!(token.text, "intpred" | "floatpred" | "rmw" | "signature" | "type") => {
                self.reader.next();
                self.reader.expect(b'(')?;
                let operand = self.tagged(token.text)?;
                self.reader.expect(b')').map(|()| operand)
            }
            Kind::Word | Kind::Local | Kind::Sign(b'<' | b'[' | b'{') => {
                let ty = self.reader.value_type()?;
                self.reader.constant(ty)
            }
            _ => Err(self.reader.expected("an operand")),
        }
    }

    /// Whether this `%name` is a struct type, which a constant follows.
    fn at_named_type(&self) -> bool {
        let after = self.reader.lexer.peek();
        !after.starts_line && matches!(after.kind, Kind::Word | Kind::Sign(b'{' | b'<')) && after.text != "-"
    }

    fn unknown(&self, token: Token, noun: &str) -> Box<crate::diagnostic::Problem> {
        self.reader.error_at(token, format!("`{}` is no {noun} of this target", self.reader.spelled(token)))
    }

    /// `%7`, `%7.part`, `%bb.7` or `%stack.7`
    fn local(&mut self) -> Result<Operand> {
        let token = self.reader.next();
        let name = token.name();
        if let Some((number, _)) = name.strip_prefix("bb.").and_then(number_and_suffix) {
            return self.block_numbered(number, token.location()).map(Operand::Block);
        }
        if let Some(number) = name.strip_prefix("stack.").and_then(as_number) {
            if number as usize >= self.edit.slots().len() {
                return Err(self.reader.error_at(token, format!("the frame has no `%stack.{number}`")));
            }
            return Ok(Operand::Slot(Slot::new(number as usize), self.reader.offset()?));
        }
        let Some((number, part)) = number_and_suffix(&name) else {
            return Err(self.reader.error_at(token, "in machine IR, values and blocks go by number: `%7`, `%bb.7`"));
        };
        let value = self.value(number, token.location())?;
        self.annotation(value, token)?;
        let Some(part) = part else { return Ok(value.into()) };
        let part = (self.edit.isa.find_part)(part).ok_or_else(|| self.unknown(token, "part of a register"))?;
        Ok(Operand::Part(value, part))
    }

    /// `:type`, if it follows.
    fn annotation(&mut self, value: Value, name: Token) -> Result<()> {
        if !self.reader.at(b':') || self.reader.lexer.source[self.reader.lexer.position..].starts_with(':') {
            return Ok(());
        }
        self.reader.next();
        let (ty, earlier) = (self.reader.value_type()?, self.edit.ty(value));
        if earlier != Type::VOID && earlier != ty {
            let message = format!("`%{}` has type {} elsewhere", value.index(), self.reader.type_name(earlier));
            return Err(self.reader.error_at(name, message));
        }
        self.edit.set_type(value, ty);
        Ok(())
    }

    /// `#word`, or `#word(n)` for one that `n` others are spelled like.
    fn keyword(&mut self) -> Result<Operand> {
        let token = self.reader.next();
        let mut earlier = 0;
        if self.reader.eat(b'(') {
            earlier = self.reader.number(u16::MAX.into())? as usize;
            self.reader.expect(b')')?;
        }
        let name = token.name();
        let mut matches = self.edit.isa.keywords.iter().zip(0..).filter(|(spelling, _)| **spelling == name);
        matches.nth(earlier).map(|(_, index)| Keyword(index).into()).ok_or_else(|| self.unknown(token, "keyword"))
    }

    /// What stands in the parentheses after a tag.
    fn tagged(&mut self, tag: &str) -> Result<Operand> {
        let reader = &mut *self.reader;
        Ok(match tag {
            "rmw" => {
                Operand::Rmw(reader.eat_named(RmwOp::from_name).ok_or_else(|| reader.expected("an atomic operation"))?)
            }
            "type" => Operand::Type(reader.ty()?),
            "signature" => {
                let mut signature =
                    Signature { convention: reader.convention()?, result: reader.result()?, ..Signature::default() };
                reader.parameters(&mut signature)?;
                self.edit.intern_signature(signature)
            }
            _ => reader.predicate(tag == "floatpred")?.into(),
        })
    }
}
