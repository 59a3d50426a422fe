//! Index arithmetic, seen at the width of a pointer.
//!
//! `sext(a + b)` is `sext(a) + sext(b)` only if the sum does not wrap, so the passes that rearrange addresses cross an
//! extension only where `nsw` or `nuw` promises that.

use crate::analysis::KnownBits;
use crate::ir::{Editor, Flags, Function, Inst, Operand, Type, op};

/// How a narrow value comes to the pointer's width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Extension {
    /// It is that wide already, or wider, so its arithmetic may wrap.
    None,
    Sign,
    Zero,
}

/// An integer, as it counts in an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Index {
    pub value: Operand,
    pub extension: Extension,
}

/// One level of an index's arithmetic.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Constant(i64),
    /// The first plus the second times 1 or -1.
    Sum(Index, Index, i64),
    Scaled(Index, i64),
    Product(Index, Index),
    /// An explicit extension, and what it extends.
    Extended(Index),
    /// Arithmetic that may wrap under its extension.
    Wrapping,
    Opaque,
}

impl Index {
    /// An index of a `getelementptr` on pointers of `width` bits, which extends by the sign.
    pub fn of(function: &Function, value: Operand, width: u32) -> Index {
        Index { value, extension: if function.ty(value).bits() < width { Extension::Sign } else { Extension::None } }
    }

    pub fn shape(self, function: &Function, width: u32) -> Shape {
        let constant = match self.extension {
            Extension::Zero => self.value.as_unsigned().map(|bits| bits as i64),
            _ => self.value.as_signed(),
        };
        let Some(inst) = function.definition(self.value) else {
            return constant.map_or(Shape::Opaque, Shape::Constant);
        };
        let part = |index| Index { value: function.source(inst, index), ..self };
        match function.opcode(inst) {
            op::SEXT | op::ZEXT => self.under_extension(function, inst, width),
            op::OR if is_disjoint(function, inst) => Shape::Sum(part(0), part(1), 1),
            op::ADD | op::SUB | op::MUL | op::SHL if !self.cannot_wrap(function, inst) => Shape::Wrapping,
            op::ADD => Shape::Sum(part(0), part(1), 1),
            op::SUB => Shape::Sum(part(0), part(1), -1),
            op::MUL => match part(1).value.is_constant().then(|| part(1).shape(function, width)) {
                Some(Shape::Constant(factor)) => Shape::Scaled(part(0), factor),
                _ => Shape::Product(part(0), part(1)),
            },
            op::SHL => match part(1).value.as_unsigned() {
                Some(count @ 0..63) => Shape::Scaled(part(0), 1 << count),
                _ => Shape::Opaque,
            },
            _ => Shape::Opaque,
        }
    }

    fn cannot_wrap(self, function: &Function, inst: Inst) -> bool {
        match self.extension {
            Extension::None => true,
            Extension::Sign => function.flags(inst).contains(Flags::NSW),
            Extension::Zero => function.flags(inst).contains(Flags::NUW),
        }
    }

    /// A `zext nneg` is a `sext` too, and counts as whichever the arithmetic under it allows.
    fn under_extension(self, function: &Function, inst: Inst, width: u32) -> Shape {
        let value = function.source(inst, 0);
        let only_unsigned = function
            .definition(value)
            .is_some_and(|inner| function.flags(inner) & (Flags::NSW | Flags::NUW) == Flags::NUW);
        let extension = match function.opcode(inst) {
            _ if function.ty(value).bits() >= width => Extension::None,
            op::SEXT if self.extension == Extension::Zero => return Shape::Opaque,
            op::SEXT => Extension::Sign,
            _ if function.flags(inst).contains(Flags::NNEG) && !only_unsigned => Extension::Sign,
            _ => Extension::Zero,
        };
        Shape::Extended(Index { value, extension })
    }

    /// Emits the extension to `ty`.
    pub fn widen(self, edit: &mut Editor, ty: Type) -> Operand {
        edit.resize(if self.extension == Extension::Zero { op::ZEXT } else { op::SEXT }, self.value, ty)
    }
}

fn is_disjoint(function: &Function, or: Inst) -> bool {
    let known = |index| KnownBits::of(function, function.source(or, index));
    function.flags(or).contains(Flags::DISJOINT)
        || function.source(or, 1).is_constant() && known(0).is_disjoint(known(1))
}
