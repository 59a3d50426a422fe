//! Constants: literals, aggregates, addresses and constant expressions.

use super::Reader;
use crate::diagnostic::{Problem, Result};
use crate::ir::{Attributes, Compound, Constant, Flags, Opcode, Operand, Predicate, Type, TypeKind, op};
use crate::syntax::lexer::{Kind, Token};
use crate::syntax::spelling::{LLVM_FLAGS, flags_allowed, is_binary, is_cast, is_data};

impl Reader<'_> {
    pub(super) fn typed_constant(&mut self) -> Result<Operand> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: Type) -> Result<Operand> {
        match (self.kind(), ty.float_format()) {
            (Kind::Number, _) if ty.is_int() => self.integer(ty),
            (Kind::Number, Some(format)) if ty.is_float() => self.float(ty, format),
            (Kind::Number, _) if ty.is_pointer() && self.lexer.machine => {
                Ok(Operand::Const(ty, self.number(u64::MAX)?))
            }
            (Kind::Global, _) if ty.is_pointer() || self.lexer.machine => {
                let name = self.next();
                Ok(Operand::Global(ty, self.global_named(name, ty, None)?, self.offset()?))
            }
            _ if ty == Type::METADATA => self.metadata_argument(),
            _ => {
                self.descend()?;
                let constant = if self.kind() == Kind::Word { self.word_constant(ty) } else { self.aggregate(ty) };
                self.depth -= 1;
                constant
            }
        }
    }

    /// ` + 8` or ` - 8` after an address, in machine IR.
    pub(super) fn offset(&mut self) -> Result<i32> {
        if self.lexer.machine && self.eat(b'+') {
            Ok(self.number(i32::MAX as u64)? as i32)
        } else if self.lexer.machine && self.eat_word("-") {
            Ok((self.number(1 << 31)? as i32).wrapping_neg())
        } else {
            Ok(0)
        }
    }

    fn expected_value(&self, ty: Type) -> Box<Problem> {
        self.expected(&format!("a value of type {}", self.type_name(ty)))
    }

    fn word_constant(&mut self, ty: Type) -> Result<Operand> {
        let operand = match self.word() {
            "none" if matches!(ty.kind(), TypeKind::Token | TypeKind::Target) => Operand::zero(ty),
            _ if !is_data(ty) && ty != Type::TOKEN => return Err(self.expected_value(ty)),
            "true" if ty == Type::I1 => Operand::TRUE,
            "false" if ty == Type::I1 => Operand::FALSE,
            "null" if ty.is_pointer() => Operand::zero(ty),
            "zeroinitializer" => Operand::zero(ty),
            "undef" => Operand::Undef(ty),
            "poison" => Operand::Poison(ty),
            "c" => return self.bytes(ty),
            "splat" if ty.is_vector() => return self.splat(ty),
            "asm" => return self.inline_asm(ty),
            "blockaddress" => return self.block_address(ty),
            "dso_local_equivalent" | "no_cfi" if self.lexer.peek().kind == Kind::Global => {
                self.next();
                return self.constant(ty);
            }
            "ptrauth" => return Err(self.unsupported("pointer authentication")),
            word if ty.is_int() && (word.starts_with("u0x") || word.starts_with("s0x")) => return self.integer(ty),
            word => match self.keywords.get(word) {
                Some(&opcode) if is_expression(opcode) => return self.expression(opcode, Some(ty)),
                _ => return Err(self.expected_value(ty)),
            },
        };
        self.next();
        Ok(operand)
    }

    fn bytes(&mut self, ty: Type) -> Result<Operand> {
        self.next();
        let token = self.take(Kind::String, "a string")?;
        let bytes = token.bytes();
        if self.header.types.get(ty) != Some(&Compound::Array { element: Type::I8, length: bytes.len() as u64 }) {
            let message = format!("this string has type `[{} x i8]`, not {}", bytes.len(), self.type_name(ty));
            return Err(self.error_at(token, message));
        }
        Ok(self.pool.intern(ty, Constant::Bytes(bytes.into())))
    }

    fn splat(&mut self, ty: Type) -> Result<Operand> {
        self.next();
        self.expect(b'(')?;
        let lane = self.member(ty.element())?;
        self.expect(b')')?;
        Ok(match lane {
            Operand::Const(_, bits) => Operand::Const(ty, bits),
            _ => self.pool.intern(ty, Constant::Elements(vec![lane; ty.lanes() as usize].into())),
        })
    }

    fn member(&mut self, wanted: Type) -> Result<Operand> {
        let (token, ty) = (self.token(), self.ty()?);
        if ty != wanted {
            let message = format!("expected a member of type {}, not {}", self.type_name(wanted), self.type_name(ty));
            return Err(self.error_at(token, message));
        }
        self.constant(ty)
    }

    fn aggregate(&mut self, ty: Type) -> Result<Operand> {
        let (opener, closer, packed) = match self.header.types.get(ty) {
            Some(Compound::Struct { packed, opaque: false, .. }) => (b'{', b'}', *packed),
            Some(Compound::Array { .. }) => (b'[', b']', false),
            _ if ty.is_vector() => (b'<', b'>', false),
            _ => return Err(self.expected_value(ty)),
        };
        let start = self.token();
        if packed && !self.eat(b'<') || !self.eat(opener) {
            return Err(self.expected_value(ty));
        }
        let (count, mut members) = (self.header.types.member_count(ty), Vec::new());
        let mut too_many = false;
        while !too_many && self.list_goes_on(closer, members.is_empty())? {
            match self.header.types.member(ty, members.len() as u64) {
                Some(member) => members.push(self.member(member)?),
                None => too_many = true,
            }
        }
        if too_many || members.len() as u64 != count {
            return Err(self.error_at(start, format!("a constant of type {} has {count} members", self.type_name(ty))));
        }
        if packed {
            self.expect(b'>')?;
        }
        Ok(self.pool.intern(ty, Constant::Elements(members.into())))
    }

    fn inline_asm(&mut self, ty: Type) -> Result<Operand> {
        if !ty.is_pointer() && !self.lexer.machine {
            return Err(self.expected_value(ty));
        }
        self.next();
        let side_effects = self.eat_word("sideeffect");
        while matches!(self.word(), "alignstack" | "inteldialect" | "unwind") {
            self.next();
        }
        let text = self.string()?.into();
        self.expect(b',')?;
        let constraints = self.string()?.into();
        Ok(self.pool.intern(ty, Constant::InlineAsm { text, constraints, side_effects }))
    }

    fn block_address(&mut self, ty: Type) -> Result<Operand> {
        if !ty.is_pointer() && !self.lexer.machine {
            return Err(self.expected_value(ty));
        }
        self.next();
        self.expect(b'(')?;
        let name = self.take(Kind::Global, "a function")?;
        let function = self.global_named(name, ty, None)?;
        self.expect(b',')?;
        let label = self.take(Kind::Local, "a block")?;
        self.expect(b')')?;
        self.block_addresses.push((function, label.name().into(), label.location()));
        Ok(self.pool.intern(ty, Constant::BlockAddress { function, block: label.name().into() }))
    }

    /// `keyword flags (operands)`. Without a type from its context, it is an address like its first operand.
    pub(super) fn expression(&mut self, opcode: Opcode, ty: Option<Type>) -> Result<Operand> {
        let keyword = self.next();
        let mut attributes = Attributes::from(self.flags(opcode)?);
        let mut operands = Vec::new();
        if matches!(opcode, op::ICMP | op::FCMP) {
            operands.push(self.predicate(opcode == op::FCMP)?.into());
        }
        self.expect(b'(')?;
        if opcode == op::GEP {
            attributes.ty = self.sized_type()?;
            self.expect(b',')?;
        }
        loop {
            self.eat_word("inrange");
            operands.push(self.typed_constant()?);
            if !self.eat(b',') {
                break;
            }
        }
        let stated = if is_cast(opcode) { Some(self.expect_word("to").and_then(|()| self.ty())?) } else { None };
        self.expect(b')')?;
        let ty = ty.or(stated).or(operands[0].constant_type()).unwrap_or(Type::PTR);
        if let Some(stated) = stated.filter(|&stated| stated != ty) {
            let message = format!("this cast gives {}, not {}", self.type_name(stated), self.type_name(ty));
            return Err(self.error_at(keyword, message));
        }
        match operands[..] {
            [operand] if opcode == op::BITCAST && operand.constant_type() == Some(ty) => return Ok(operand),
            [_, _, mask] if opcode == op::SHUFFLE => {
                operands.pop();
                self.shuffle_mask(mask, keyword, &mut operands)?;
            }
            _ => {}
        }
        Ok(self.pool.intern(ty, Constant::Expression { opcode, attributes, operands: operands.into() }))
    }

    /// The flags after an operation's keyword.
    #[inline]
    pub(super) fn flags(&mut self, opcode: Opcode) -> Result<Flags> {
        let (mut flags, allowed) = (Flags::empty(), flags_allowed(opcode));
        loop {
            let word = self.word();
            match LLVM_FLAGS.iter().find(|(name, flag)| allowed.contains(*flag) && *name == word) {
                Some(&(_, flag)) => flags |= flag,
                None if opcode == op::GEP && matches!(word, "nusw" | "inrange") => {}
                None => return Ok(flags),
            }
            if self.next().text == "inrange" {
                self.skip_group(b'(')?;
            }
        }
    }

    pub(super) fn predicate(&mut self, float: bool) -> Result<Predicate> {
        let example = if float { "a condition such as `oeq` or `ult`" } else { "a condition such as `eq` or `slt`" };
        let predicate = Predicate::from_name(self.word(), float).ok_or_else(|| self.expected(example))?;
        self.next();
        Ok(predicate)
    }

    /// Appends the lanes of a mask, each as an `Imm`.
    pub(super) fn shuffle_mask(&self, mask: Operand, at: Token, sources: &mut Vec<Operand>) -> Result<()> {
        let malformed = || self.error_at(at, "the mask of a `shufflevector` must be a constant vector of `i32`");
        let ty = mask.constant_type().filter(|ty| ty.is_vector() && ty.element() == Type::I32).ok_or_else(malformed)?;
        for lane in 0..ty.lanes() {
            sources.push(match self.pool.member(mask, lane.into(), Type::I32) {
                Some(Operand::Const(_, index)) => Operand::Imm(index as i64),
                Some(Operand::Undef(_) | Operand::Poison(_)) => Operand::Imm(-1),
                _ => return Err(malformed()),
            });
        }
        Ok(())
    }
}

/// The operations that LLVM has at some time allowed in constants.
fn is_expression(opcode: Opcode) -> bool {
    is_cast(opcode)
        || is_binary(opcode)
        || matches!(opcode, op::GEP | op::ICMP | op::FCMP | op::SELECT | op::FNEG)
        || matches!(opcode, op::EXTRACT_ELEMENT | op::INSERT_ELEMENT | op::SHUFFLE)
}
