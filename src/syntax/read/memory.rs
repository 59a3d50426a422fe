//! The instructions that reserve and access memory.

use super::Reader;
use super::body::Body;
use crate::diagnostic::Result;
use crate::ir::{Align, Attributes, Compound, Flags, Opcode, Operand, Ordering, RmwOp, Scope, Type, op};
use crate::limits;

impl Body<'_, '_> {
    pub(super) fn alloca(&mut self) -> Result<()> {
        if matches!(self.reader.word(), "inalloca" | "swifterror") {
            return Err(self.reader.unsupported(&format!("`{}`", self.reader.word())));
        }
        let location = self.reader.location();
        let mut attributes = Attributes { ty: self.reader.sized_type()?, ..Attributes::default() };
        while self.another_operand() {
            if self.reader.eat_word("align") {
                attributes.align = self.reader.alignment()?;
            } else if let Some(space) = self.reader.address_space()? {
                attributes.space = space;
            } else {
                self.typed_source()?;
            }
        }
        self.attachments(&mut Attributes::default())?;
        if self.locals.sources.is_empty() {
            self.locals.sources.push(Operand::int(Type::I32, 1));
        }
        attributes.align = attributes.align.or(self.default_alignment(attributes));
        let count = self.locals.sources[0];
        let count =
            count.as_unsigned().unwrap_or(if matches!(count, Operand::Pooled(..)) && self.edit.ty(count).bits() > 64 {
                u64::MAX
            } else {
                0
            });
        let size = self.reader.header.size_of(attributes.ty).saturating_mul(count);
        self.frame_size = self.frame_size.saturating_add(attributes.align.round_up(size.max(1)));
        limits::FRAME_SIZE.check(self.frame_size, location)?;
        self.emit(op::ALLOCA, Type::pointer(attributes.space), attributes).map(drop)
    }

    pub(super) fn access(&mut self, opcode: Opcode) -> Result<()> {
        let location = self.reader.location();
        let atomic = self.reader.eat_word("atomic") || matches!(opcode, op::ATOMICRMW | op::CMPXCHG | op::FENCE);
        let mut attributes = Attributes::from(self.reader.flags(opcode)?);
        let (ty, pointer) = self.access_operands(opcode)?;
        (attributes.ty, attributes.space) = (ty, pointer.space().unwrap_or(0));
        if atomic {
            attributes.scope = self.reader.scope()?;
            attributes.ordering = self.reader.ordering()?;
        }
        if opcode == op::CMPXCHG {
            attributes.ordering = match (attributes.ordering, self.reader.ordering()?) {
                (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
                (success, failure) => success.max(failure),
            };
        }
        if self.another_operand() {
            self.reader.expect_word("align")?;
            attributes.align = self.reader.alignment()?;
        }
        self.attachments(&mut attributes)?;
        if opcode != op::LOAD {
            attributes.flags -= Flags::INVARIANT;
        }
        if attributes.align == Align::UNSTATED && opcode != op::FENCE {
            attributes.align = self.default_alignment(attributes);
        }
        let result = match opcode {
            op::STORE | op::FENCE => Type::VOID,
            op::CMPXCHG => self.reader.intern(Compound::tuple(&[ty, Type::I1]), location)?,
            _ => ty,
        };
        self.emit(opcode, result, attributes).map(drop)
    }

    /// Reads the sources, and gives the type in memory and the type of the pointer.
    fn access_operands(&mut self, opcode: Opcode) -> Result<(Type, Type)> {
        Ok(match opcode {
            op::LOAD => (self.reader.value_type()?, self.next_typed_source()?),
            op::STORE => (self.typed_source()?, self.next_typed_source()?),
            op::VAARG => {
                self.typed_source()?;
                self.reader.expect(b',')?;
                (self.reader.value_type()?, Type::VOID)
            }
            op::ATOMICRMW => {
                let operation = self.reader.eat_named(RmwOp::from_name);
                let operation = operation.ok_or_else(|| self.reader.expected("an atomic operation such as `add`"))?;
                self.locals.sources.push(Operand::Rmw(operation));
                let pointer = self.typed_source()?;
                (self.next_typed_source()?, pointer)
            }
            op::CMPXCHG => {
                let pointer = self.typed_source()?;
                self.next_typed_source()?;
                (self.next_typed_source()?, pointer)
            }
            _ => (Type::VOID, Type::VOID),
        })
    }

    /// A module without a data layout gets the target's later, and its alignments with it.
    fn default_alignment(&self, access: Attributes) -> Align {
        let header = &self.reader.header;
        let has_layout = !header.layout().text.is_empty();
        if access.is_atomic() && (has_layout || access.ty.space().is_none()) {
            Align::natural(header.store_size(access.ty))
        } else if has_layout {
            header.align_of(access.ty)
        } else {
            Align::UNSTATED
        }
    }
}

impl Reader<'_> {
    /// `syncscope("name")`, in any target's spelling. An unknown scope is read as the widest, which is always safe.
    pub(super) fn scope(&mut self) -> Result<Scope> {
        if !self.eat_word("syncscope") {
            return Ok(Scope::System);
        }
        self.expect(b'(')?;
        let name = self.string()?;
        self.expect(b')')?;
        Ok(match name.trim_end_matches("-one-as") {
            "work_item" => Scope::Thread,
            "wavefront" | "sub_group" => Scope::Subgroup,
            "block" => Scope::Workgroup,
            "agent" => Scope::Device,
            name => Scope::from_name(name).unwrap_or_default(),
        })
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.eat_named(Ordering::from_name).ok_or_else(|| self.expected("an ordering such as `monotonic` or `seq_cst`"))
    }
}
