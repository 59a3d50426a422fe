//! The instructions of LLVM IR. Whether their operands' types suit them is left to the verifier.

use super::body::Body;
use super::types::vector_of;
use crate::diagnostic::Result;
use crate::ir::{Attributes, Flags, Opcode, Operand, Type, op};
use crate::syntax::lexer::Kind;
use crate::syntax::spelling::{is_binary, is_cast};

impl Body<'_, '_> {
    pub(super) fn instruction(&mut self) -> Result<()> {
        let Some(&opcode) = self.reader.keywords.get(self.reader.word()) else { return self.rare_instruction() };
        self.reader.next();
        match opcode {
            op::CALL => return self.call(Flags::empty()),
            op::ALLOCA => return self.alloca(),
            op::LOAD | op::STORE | op::ATOMICRMW | op::CMPXCHG | op::FENCE | op::VAARG => return self.access(opcode),
            op::BR | op::SWITCH | op::BRINDIRECT | op::RET | op::UNREACHABLE => return self.terminator(opcode),
            _ => {}
        }
        let mut attributes = Attributes::from(self.reader.flags(opcode)?);
        let ty = self.operation(opcode, &mut attributes)?;
        self.attachments(&mut attributes)?;
        match self.locals.sources[..] {
            // Casts between typed pointers do nothing once pointers are opaque.
            [pointer] if opcode == op::BITCAST && ty.is_pointer() && self.edit.ty(pointer) == ty => {
                self.emit_stand_in(pointer)
            }
            _ => self.emit(opcode, ty, attributes).map(drop),
        }
    }

    fn rare_instruction(&mut self) -> Result<()> {
        let flags = match self.reader.word() {
            "tail" => Flags::TAIL,
            "musttail" => Flags::TAIL | Flags::MUST_TAIL,
            "notail" => Flags::empty(),
            "invoke" => return self.invoke(),
            "landingpad" => return self.landing_pad(),
            "resume" => return self.resume(),
            "catchswitch" | "catchpad" | "catchret" | "cleanuppad" | "cleanupret" => return Err(self.no_exceptions()),
            "callbr" => return Err(self.reader.unsupported("`callbr` (inline assembly that jumps)")),
            _ => return Err(self.reader.expected("an instruction")),
        };
        self.reader.next();
        self.reader.expect_word("call")?;
        self.call(flags)
    }

    /// Reads the sources of an operation that only computes, and gives the type of its result.
    fn operation(&mut self, opcode: Opcode, attributes: &mut Attributes) -> Result<Type> {
        match opcode {
            op::PHI => self.phi(),
            op::GEP => self.element_address(attributes),
            op::ICMP | op::FCMP => {
                let predicate = self.reader.predicate(opcode == op::FCMP)?;
                self.locals.sources.push(predicate.into());
                Ok(self.pair()?.with_element(Type::I1))
            }
            op::SELECT => {
                self.typed_source()?;
                self.next_typed_source()?;
                self.next_typed_source()
            }
            op::EXTRACT_ELEMENT => {
                let vector = self.typed_source()?;
                self.next_typed_source().map(|_| vector.element())
            }
            op::INSERT_ELEMENT => {
                let vector = self.typed_source()?;
                self.next_typed_source()?;
                self.next_typed_source().map(|_| vector)
            }
            op::SHUFFLE => self.shuffle(),
            op::EXTRACT_VALUE => {
                let aggregate = self.typed_source()?;
                self.member_path(aggregate)
            }
            op::INSERT_VALUE => {
                let aggregate = self.typed_source()?;
                self.next_typed_source()?;
                self.member_path(aggregate).map(|_| aggregate)
            }
            _ if is_binary(opcode) => self.pair(),
            _ if is_cast(opcode) => {
                self.typed_source()?;
                self.reader.expect_word("to")?;
                self.reader.value_type()
            }
            _ => self.typed_source(),
        }
    }

    /// `type left, right`
    fn pair(&mut self) -> Result<Type> {
        let ty = self.typed_source()?;
        self.reader.expect(b',')?;
        self.source(ty).map(|()| ty)
    }

    /// Takes a comma, unless it is the one before the attachments.
    #[inline]
    pub(super) fn another_operand(&mut self) -> bool {
        let rest = &self.reader.lexer.source.as_bytes()[self.reader.lexer.position..];
        let attachment_follows = match rest {
            _ if !self.reader.at(b',') => return false,
            [b' ', next, ..] if next.is_ascii_alphanumeric() || b"!<[".contains(next) => *next == b'!',
            _ => self.reader.lexer.peek().kind == Kind::Metadata,
        };
        !attachment_follows && self.reader.eat(b',')
    }

    /// `, !name !7` after an instruction.
    #[inline]
    pub(super) fn attachments(&mut self, attributes: &mut Attributes) -> Result<()> {
        while self.reader.eat(b',') {
            match self.reader.take(Kind::Metadata, "metadata or the end of the instruction")?.text {
                "invariant.load" => attributes.flags |= Flags::INVARIANT,
                "nontemporal" => attributes.flags |= Flags::NONTEMPORAL,
                _ => {}
            }
            self.reader.skip_node()?;
        }
        Ok(())
    }

    /// LLVM repeats an entry for each edge from the same block. Here a predecessor has one.
    fn phi(&mut self) -> Result<Type> {
        let (ty, phi) = (self.reader.value_type()?, self.edit.inst_count());
        while self.reader.eat(b'[') {
            let value = self.operand(ty)?;
            self.reader.expect(b',')?;
            let name = self.reader.token();
            let Operand::Block(from) = self.operand(Type::LABEL)? else { return Err(self.reader.expected("a block")) };
            self.reader.expect(b']')?;
            let (last_phi, index) = self.phi_entries[from];
            if last_phi != phi {
                self.phi_entries[from] = (phi, self.locals.sources.len());
                self.locals.sources.extend([value, from.into()]);
            } else if self.locals.sources[index] != value {
                return Err(self.reader.error_at(name, "this phi has different values for the same block"));
            }
            if !self.another_operand() {
                break;
            }
        }
        Ok(ty)
    }

    fn element_address(&mut self, attributes: &mut Attributes) -> Result<Type> {
        attributes.ty = self.reader.sized_type()?;
        let mut ty = self.next_typed_source()?;
        while self.another_operand() {
            let index = self.typed_source()?;
            if index.is_vector() && ty.is_pointer() {
                ty = vector_of(ty, index.lanes().into(), self.reader.location())?;
            }
        }
        Ok(ty)
    }

    fn shuffle(&mut self) -> Result<Type> {
        let vector = self.typed_source()?;
        self.next_typed_source()?;
        self.reader.expect(b',')?;
        let (at, ty) = (self.reader.token(), self.reader.ty()?);
        let mask = self.operand(ty)?;
        self.reader.shuffle_mask(mask, at, &mut self.locals.sources)?;
        if vector.is_vector() { vector_of(vector.element(), ty.lanes().into(), at.location()) } else { Ok(vector) }
    }

    /// The indices of `extractvalue` and `insertvalue`. Gives the type that they lead to.
    fn member_path(&mut self, mut ty: Type) -> Result<Type> {
        self.reader.expect(b',')?;
        loop {
            let (at, index) = (self.reader.token(), self.reader.number(u32::MAX.into())?);
            let types = &self.reader.header.types;
            let member = types.member(ty, index).filter(|_| ty.is_aggregate() && index < types.member_count(ty));
            ty = member.ok_or_else(|| {
                self.reader.error_at(at, format!("{} has no member {index}", self.reader.type_name(ty)))
            })?;
            self.locals.sources.push(Operand::Imm(index as i64));
            if !self.another_operand() {
                return Ok(ty);
            }
        }
    }

    fn terminator(&mut self, mut opcode: Opcode) -> Result<()> {
        match opcode {
            op::BR if self.reader.word() == "label" => self.destination()?,
            op::BR => {
                opcode = op::BRCOND;
                self.typed_source()?;
                self.next_destination()?;
                self.next_destination()?;
            }
            op::SWITCH => {
                self.typed_source()?;
                self.next_destination()?;
                self.reader.expect(b'[')?;
                while !self.reader.eat(b']') {
                    self.typed_source()?;
                    self.next_destination()?;
                }
            }
            op::BRINDIRECT => {
                self.typed_source()?;
                self.reader.expect(b',')?;
                self.reader.expect(b'[')?;
                while self.reader.list_goes_on(b']', self.locals.sources.len() == 1)? {
                    self.destination()?;
                }
            }
            op::RET => {
                let ty = self.reader.value_type()?;
                if ty != Type::VOID {
                    self.source(ty)?;
                }
            }
            _ => {}
        }
        self.attachments(&mut Attributes::default())?;
        self.emit(opcode, Type::VOID, Attributes::default()).map(drop)
    }

    fn destination(&mut self) -> Result<()> {
        let block = self.label()?;
        self.locals.sources.push(block);
        Ok(())
    }

    fn next_destination(&mut self) -> Result<()> {
        self.reader.expect(b',')?;
        self.destination()
    }
}
