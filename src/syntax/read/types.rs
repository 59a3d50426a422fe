//! Types. A typed pointer, such as `i32*`, is read as the opaque pointer of its address space.

use std::collections::hash_map::Entry;

use super::{NameMap, Reader};
use crate::diagnostic::{Location, Problem, Result};
use crate::ir::{Compound, FloatFormat, Type, TypeKind};
use crate::limits;
use crate::syntax::lexer::{Kind, Token};
use crate::syntax::spelling::is_data;

#[derive(Default)]
pub(super) struct Types<'a> {
    named: NameMap<'a, Named>,
    /// Indexed by compound type.
    measures: Vec<Measure>,
    /// How many definitions are being read.
    open_definitions: u32,
}

#[derive(Clone, Copy)]
enum Named {
    /// Where its definition starts.
    Unread(u32),
    Open,
    /// The type, and where its definition ends.
    Read(Type, u32),
}

/// What the limits ask about a type.
#[derive(Clone, Copy, Default)]
struct Measure {
    depth: u64,
    /// Its bytes, where every lane and member counts as at least one. No target needs more registers for it.
    weight: u64,
    has_opaque_part: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn announce_type(&mut self, name: Token<'a>) -> Result<()> {
        match self.types.named.entry(name.name()) {
            Entry::Vacant(entry) => entry.insert(Named::Unread(name.start)),
            Entry::Occupied(_) => return Err(self.defined_twice(name)),
        };
        Ok(())
    }

    /// `%name = type …`, unless an earlier type needed it and has had it read.
    pub(super) fn type_definition(&mut self) -> Result<()> {
        let name = self.next();
        if let Some(&Named::Read(_, end)) = self.types.named.get(&name.name()) {
            self.lexer.seek(end);
            return Ok(());
        }
        self.expect(b'=')?;
        self.expect_word("type")?;
        self.types.named.insert(name.name(), Named::Open);
        self.types.open_definitions += 1;
        let struct_name = Some(name.name().into());
        let ty = if self.eat_word("opaque") {
            let opaque = Compound::Struct { name: struct_name, fields: Box::default(), packed: false, opaque: true };
            self.intern(opaque, name.location())?
        } else if self.at_struct() {
            self.struct_type(struct_name)?
        } else {
            self.ty()?
        };
        self.types.open_definitions -= 1;
        self.types.named.insert(name.name(), Named::Read(ty, self.token().start));
        Ok(())
    }

    fn named_type(&mut self) -> Result<Type> {
        let name = self.token();
        match self.types.named.get(&name.name()).copied() {
            Some(Named::Read(ty, _)) => {
                self.next();
                Ok(ty)
            }
            Some(Named::Unread(start)) => {
                let resume = self.lexer;
                self.lexer.seek(start);
                self.type_definition()?;
                self.lexer = resume;
                self.named_type()
            }
            Some(Named::Open) => Err(self.error_at(name, format!("the type `{}` contains itself", self.spelled(name)))),
            // Nothing needs to be known about what a pointer points to.
            None if self.is_pointee() => {
                self.next();
                Ok(Type::VOID)
            }
            None => {
                let name = self.spelled(name);
                let help = format!("a value needs its type before it; a type needs its line `{name} = type {{ … }}`");
                Err(self.error_at(self.token(), format!("`{name}` is not the name of a type")).with_help(help))
            }
        }
    }

    fn at_struct(&self) -> bool {
        self.at(b'{') || self.at(b'<') && self.lexer.peek().kind == Kind::Sign(b'{')
    }

    /// Goes past the first part of a type, before any `*`.
    fn skip_type_head(&mut self) {
        if self.eat(b'<') {
            while !self.at(b'>') && self.kind() != Kind::End {
                self.lexer.skip();
            }
        }
        self.lexer.skip();
    }

    /// Whether the type that starts here is only pointed to.
    fn is_pointee(&mut self) -> bool {
        let resume = self.lexer;
        self.skip_type_head();
        let found = self.at_pointer_suffix();
        self.lexer = resume;
        found
    }

    /// `*`, `addrspace(1)*`, or the parameters of a function type before one of those.
    #[inline]
    fn at_pointer_suffix(&self) -> bool {
        let is_star = |token: &Token| token.kind == Kind::Sign(b'*') || token.is_word("addrspace");
        if !self.at(b'(') {
            return is_star(&self.lexer.token);
        }
        let mut ahead = self.lexer;
        ahead.skip_group();
        is_star(&ahead.token)
    }

    /// Any type but a function's, whose parameters are left to the caller.
    pub(super) fn ty(&mut self) -> Result<Type> {
        let mut ty = if self.kind() == Kind::Word { self.word_type()? } else { self.compound_type()? };
        while self.at_pointer_suffix() {
            self.skip_group(b'(')?;
            self.pointee = ty;
            ty = Type::pointer(self.address_space()?.unwrap_or(0));
            self.expect(b'*')?;
        }
        Ok(ty)
    }

    /// A type that memory can hold.
    pub(super) fn sized_type(&mut self) -> Result<Type> {
        let (token, ty) = (self.token(), self.ty()?);
        if !is_data(ty) || ty.is_aggregate() && self.measure(ty).has_opaque_part {
            return Err(self.error_at(token, format!("the type {} has no size", self.type_name(ty))));
        }
        Ok(ty)
    }

    /// The type of a value, of a parameter or of a result.
    #[inline]
    pub(super) fn value_type(&mut self) -> Result<Type> {
        let (location, ty) = (self.location(), self.ty()?);
        if ty.is_aggregate() {
            limits::VALUE_SIZE.check(self.weight(ty), location).map_err(|problem| {
                problem.with_help("keep it in memory, and copy it with `llvm.memcpy` or pass a pointer to it")
            })?;
        }
        Ok(ty)
    }

    #[inline]
    fn word_type(&mut self) -> Result<Type> {
        let ty = match self.word() {
            "i32" => Type::I32,
            "i64" => Type::I64,
            "i1" => Type::I1,
            "float" => Type::F32,
            "ptr" => {
                self.next();
                self.pointee = Type::VOID;
                return Ok(Type::pointer(self.address_space()?.unwrap_or(0)));
            }
            "void" => Type::VOID,
            "label" => Type::LABEL,
            "metadata" => Type::METADATA,
            "token" => Type::TOKEN,
            "target" => return self.compound_type(),
            "x86_mmx" => Type::I64.vector(1),
            "x86_amx" => return Err(self.unsupported("the type `x86_amx`")),
            word => match word.strip_prefix('i').and_then(|digits| digits.parse::<u64>().ok()) {
                Some(bits @ 1..) => {
                    limits::INTEGER_WIDTH.check(bits, self.location())?;
                    Type::int(bits as u32)
                }
                _ => {
                    let format = FloatFormat::ALL.iter().find(|format| format.1 == word);
                    Type::float(format.ok_or_else(|| self.expected("a type"))?.0)
                }
            },
        };
        self.next();
        Ok(ty)
    }

    fn compound_type(&mut self) -> Result<Type> {
        // A struct may point to itself, so a definition never looks into what it points to.
        if self.types.open_definitions > 0 && self.kind() != Kind::Word && self.is_pointee() {
            self.skip_type_head();
            return Ok(Type::VOID);
        }
        self.descend()?;
        let ty = match self.kind() {
            Kind::Local => self.named_type(),
            _ if self.at_struct() => self.struct_type(None),
            Kind::Sign(b'<') => self.vector_type(),
            Kind::Sign(b'[') => self.array_type(),
            Kind::Word => self.target_type(),
            _ => Err(self.expected("a type")),
        };
        self.depth -= 1;
        ty
    }

    fn member_type(&mut self) -> Result<Type> {
        let (token, ty) = (self.token(), self.ty()?);
        if is_data(ty) { Ok(ty) } else { Err(self.error_at(token, format!("{ty} cannot be part of another type"))) }
    }

    fn vector_type(&mut self) -> Result<Type> {
        let location = self.next().location();
        if self.word() == "vscale" {
            return Err(self
                .unsupported("a scalable vector")
                .with_help("none of the targets has them; use a fixed length"));
        }
        let lanes = self.number(u64::MAX)?;
        self.expect_word("x")?;
        let element = self.ty()?;
        self.expect(b'>')?;
        if lanes == 0 || !(element.is_int() || element.is_float() || element.is_pointer()) {
            return Err(Problem::error(location, "a vector holds one or more integers, floats or pointers"));
        }
        vector_of(element, lanes, location)
    }

    fn array_type(&mut self) -> Result<Type> {
        let location = self.next().location();
        let length = self.number(u64::MAX)?;
        self.expect_word("x")?;
        let element = self.member_type()?;
        self.expect(b']')?;
        self.intern(Compound::Array { element, length }, location)
    }

    fn struct_type(&mut self, name: Option<Box<str>>) -> Result<Type> {
        let (location, packed) = (self.location(), self.eat(b'<'));
        self.expect(b'{')?;
        let mut fields = Vec::new();
        while self.list_goes_on(b'}', fields.is_empty())? {
            fields.push(self.member_type()?);
        }
        if packed {
            self.expect(b'>')?;
        }
        self.intern(Compound::Struct { name, fields: fields.into(), packed, opaque: false }, location)
    }

    fn target_type(&mut self) -> Result<Type> {
        let location = self.next().location();
        self.expect(b'(')?;
        let (name, mut types, mut numbers) = (self.string()?.into(), Vec::new(), Vec::new());
        while self.list_goes_on(b')', false)? {
            if self.kind() == Kind::Number {
                numbers.push(self.number(u32::MAX.into())? as u32);
            } else {
                types.push(self.ty()?);
            }
        }
        self.intern(Compound::Target { name, types: types.into(), numbers: numbers.into() }, location)
    }

    pub(super) fn intern(&mut self, compound: Compound, location: Location) -> Result<Type> {
        let ty = self.header.intern_type(compound);
        if let (Some(index), Some(compound)) = (ty.compound_index(), self.header.types.get(ty)) {
            self.types.measures.resize(self.header.types.iter().len(), Measure::default());
            self.types.measures[index] = self.measure_compound(compound);
        }
        limits::NESTING.check(self.measure(ty).depth, location)?;
        limits::TYPE_SIZE.check(self.header.size_of(ty), location)?;
        Ok(ty)
    }

    fn measure_compound(&self, compound: &Compound) -> Measure {
        let (members, copies) = match compound {
            Compound::Struct { opaque: true, .. } => return Measure { depth: 1, weight: 1, has_opaque_part: true },
            Compound::Struct { fields: members, .. } | Compound::Target { types: members, .. } => (&**members, 1),
            Compound::Array { element, length } => (std::slice::from_ref(element), *length),
        };
        let mut whole = Measure::default();
        for member in members.iter().map(|&member| self.measure(member)) {
            whole.depth = whole.depth.max(member.depth);
            whole.weight = whole.weight.saturating_add(member.weight);
            whole.has_opaque_part |= member.has_opaque_part;
        }
        Measure { depth: whole.depth + 1, weight: whole.weight.saturating_mul(copies).max(1), ..whole }
    }

    fn measure(&self, ty: Type) -> Measure {
        if let Some(index) = ty.compound_index() {
            return self.types.measures.get(index).copied().unwrap_or_default();
        }
        let lane_bytes = if ty.kind() == TypeKind::Pointer { 8 } else { ty.element_bits().div_ceil(8).max(1) };
        Measure { weight: u64::from(lane_bytes * ty.lanes()), ..Measure::default() }
    }

    pub(super) fn weight(&self, ty: Type) -> u64 {
        self.measure(ty).weight
    }

    /// A type as a message quotes it.
    pub(super) fn type_name(&self, ty: Type) -> String {
        format!("`{}`", crate::syntax::print_type(&self.header, ty))
    }
}

/// A vector type, if it is within the limits.
pub(super) fn vector_of(element: Type, lanes: u64, location: Location) -> Result<Type> {
    limits::VECTOR_LANES.check(lanes, location)?;
    let element_bits = if element.is_pointer() { 64 } else { element.bits() };
    limits::VECTOR_WIDTH.check(lanes * u64::from(element_bits), location)?;
    Ok(element.vector(lanes as u32))
}
