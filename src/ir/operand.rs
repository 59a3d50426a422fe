//! Ids, and the operands that instructions are made of.

use cranelift_entity::entity_impl;

use super::{Predicate, RmwOp, Type};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

ids! {
    Inst "inst",
    Block "block",
    /// An SSA value, or a virtual register once the function has left SSA.
    Value "value",
    /// An object in the stack frame.
    Slot "slot",
    /// A variable, function or alias of the module.
    GlobalId "global",
    /// An entry in the constant pool of the function, or of the header for an initialiser.
    ConstantId "constant",
    SignatureId "signature",
    /// A string in the function's pool.
    Name "name",
}

/// A physical register. The target decides what the number means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(pub u32);

/// A piece of a virtual register, such as a half or a swizzle. The target decides what the number means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part(pub u16);

/// One of the target's modifier words, such as PTX's `global`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Keyword(pub u16);

/// Constants are operands in every vocabulary, and equal constants are equal operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Value(Value),
    Part(Value, Part),
    Register(Register),
    /// The bits of an integer, float or pointer, zero-extended. For a vector, the bits of every lane. For an
    /// aggregate, 0: `zeroinitializer`.
    Const(Type, u64),
    /// A constant that does not fit in 64 bits: see [`Constant`](super::Constant).
    Pooled(Type, ConstantId),
    Undef(Type),
    Poison(Type),
    /// The address of a global plus a byte offset.
    Global(Type, GlobalId, i32),
    /// The address of a frame object plus a byte offset.
    Slot(Slot, i32),
    /// An external function that the module does not declare, such as a run-time helper.
    Symbol(Name),
    Block(Block),
    /// A number without a type: an index, or a field of a machine instruction.
    Imm(i64),
    Predicate(Predicate),
    Rmw(RmwOp),
    Keyword(Keyword),
    Signature(SignatureId),
    Type(Type),
}

/// A short list of operands that needs no allocation.
pub type Operands = smallvec::SmallVec<[Operand; 6]>;

impl Operand {
    /// The value that the operand names, whole or in part.
    #[inline]
    pub fn value(self) -> Option<Value> {
        match self {
            Operand::Value(value) | Operand::Part(value, _) => Some(value),
            _ => None,
        }
    }

    #[inline]
    pub fn block(self) -> Option<Block> {
        if let Operand::Block(block) = self { Some(block) } else { None }
    }

    #[inline]
    pub fn imm(self) -> Option<i64> {
        if let Operand::Imm(number) = self { Some(number) } else { None }
    }

    pub fn predicate(self) -> Option<Predicate> {
        if let Operand::Predicate(predicate) = self { Some(predicate) } else { None }
    }

    pub fn is_undefined(self) -> bool {
        matches!(self, Operand::Undef(_) | Operand::Poison(_))
    }

    /// Known before the program runs, though perhaps only to the linker.
    pub fn is_constant(self) -> bool {
        matches!(self, Operand::Const(..) | Operand::Pooled(..) | Operand::Global(..)) || self.is_undefined()
    }

    /// The type of a constant.
    #[inline]
    pub fn constant_type(self) -> Option<Type> {
        match self {
            Operand::Const(ty, _) | Operand::Pooled(ty, _) | Operand::Global(ty, ..) => Some(ty),
            Operand::Undef(ty) | Operand::Poison(ty) => Some(ty),
            _ => None,
        }
    }
}

macro_rules! operands_from {
    ($($variant:ident($source:ty),)*) => {$(
        impl From<$source> for Operand {
            #[inline]
            fn from(source: $source) -> Operand {
                Operand::$variant(source)
            }
        }
    )*};
}

operands_from! { Value(Value), Block(Block), Register(Register), Predicate(Predicate), Keyword(Keyword), }

impl From<Slot> for Operand {
    fn from(slot: Slot) -> Operand {
        Operand::Slot(slot, 0)
    }
}

const _: () = assert!(size_of::<Operand>() == 16);
