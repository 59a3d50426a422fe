//! Shorthands that emit an instruction at the cursor and give its result.

use super::Editor;
use crate::ir::{Attributes, Opcode, Operand, Predicate, Type, op};

impl Editor<'_> {
    pub fn build_with(&mut self, opcode: Opcode, ty: Type, sources: &[Operand], attributes: Attributes) -> Operand {
        let result = self.new_value(ty).into();
        self.emit_with(opcode, &[result], sources, attributes);
        result
    }

    #[inline]
    pub fn build(&mut self, opcode: Opcode, ty: Type, sources: &[Operand]) -> Operand {
        self.build_with(opcode, ty, sources, Attributes::default())
    }

    /// An operation whose result has the type of its operand.
    pub fn unary(&mut self, opcode: Opcode, operand: Operand) -> Operand {
        self.build(opcode, self.ty(operand), &[operand])
    }

    /// An operation whose result has the type of its first operand.
    pub fn binary(&mut self, opcode: Opcode, left: Operand, right: Operand) -> Operand {
        self.build(opcode, self.ty(left), &[left, right])
    }

    /// An integer operation with a constant on the right.
    pub fn binary_int(&mut self, opcode: Opcode, left: Operand, right: i64) -> Operand {
        let right = self.int(self.ty(left), right);
        self.binary(opcode, left, right)
    }

    pub fn compare(&mut self, predicate: Predicate, left: Operand, right: Operand) -> Operand {
        let opcode = if predicate.is_float() { op::FCMP } else { op::ICMP };
        self.build(opcode, self.ty(left).with_element(Type::I1), &[predicate.into(), left, right])
    }

    pub fn compare_int(&mut self, predicate: Predicate, left: Operand, right: i64) -> Operand {
        let right = self.int(self.ty(left), right);
        self.compare(predicate, left, right)
    }

    pub fn select(&mut self, condition: Operand, if_true: Operand, if_false: Operand) -> Operand {
        self.build(op::SELECT, self.ty(if_true), &[condition, if_true, if_false])
    }

    /// An integer, or a splat of one, of any width.
    pub fn int(&mut self, ty: Type, number: i64) -> Operand {
        if number >= 0 || ty.element_bits() <= 64 {
            return Operand::int(ty, number);
        }
        self.function.constants.wide(ty, &|word| if word == 0 { number as u64 } else { u64::MAX })
    }

    /// An integer, or a splat of one, of any width, in which just this range of bits is set.
    pub fn bit_range(&mut self, ty: Type, bits: std::ops::Range<u32>) -> Operand {
        let below = |bit: u32, word: u32| crate::ir::bit_mask(bit.saturating_sub(word * 64));
        let word = |word| below(bits.end, word) & !below(bits.start, word);
        if ty.element_bits() <= 64 { Operand::int(ty, word(0) as i64) } else { self.function.constants.wide(ty, &word) }
    }

    /// Brings an integer to the type `ty`: by truncation, by `extension`, or as it is. Small constants are folded.
    pub fn resize(&mut self, extension: Opcode, operand: Operand, ty: Type) -> Operand {
        let from = self.ty(operand);
        let known = if extension == op::ZEXT {
            operand.as_unsigned().and_then(|bits| bits.try_into().ok())
        } else {
            operand.as_signed()
        };
        match known {
            _ if from == ty => operand,
            Some(number) => self.int(ty, number),
            None => self.build(if from.bits() > ty.bits() { op::TRUNC } else { extension }, ty, &[operand]),
        }
    }

    /// Brings a float to the type `ty`: by rounding, by extension, or as it is.
    pub fn convert_float(&mut self, operand: Operand, ty: Type) -> Operand {
        match self.ty(operand) {
            from if from == ty => operand,
            from => self.build(if from.bits() > ty.bits() { op::FPTRUNC } else { op::FPEXT }, ty, &[operand]),
        }
    }

    /// In machine IR, a scalar in every lane of `ty`. What is already a `ty` stays as it is.
    pub fn splat(&mut self, operand: Operand, ty: Type) -> Operand {
        match operand {
            _ if self.ty(operand) == ty => operand,
            Operand::Const(_, bits) => Operand::Const(ty, bits),
            _ => self.build(op::BUILD_VECTOR, ty, &vec![operand; ty.lanes() as usize]),
        }
    }

    /// A lane of a vector, if it is a constant or the vector was recently built from it.
    pub fn known_lane(&self, mut vector: Operand, mut index: u32) -> Option<Operand> {
        const MAX_STEPS: usize = 16;
        for _ in 0..MAX_STEPS {
            let Some(inst) = self.definition(vector) else {
                return self.constants.member(vector, index.into(), self.ty(vector).element());
            };
            match (self.opcode(inst), self.sources(inst)) {
                (op::BUILD_VECTOR, lanes) => return lanes.get(index as usize).copied(),
                (op::INSERT_ELEMENT, &[_, lane, at]) if at.as_unsigned()? == u64::from(index) => return Some(lane),
                (op::INSERT_ELEMENT, &[older, ..]) => vector = older,
                (op::SHUFFLE, [first, second, mask @ ..]) => {
                    let (picked, lanes) =
                        (u32::try_from(mask.get(index as usize)?.imm()?).ok()?, self.ty(*first).lanes());
                    (vector, index) = if picked < lanes { (*first, picked) } else { (*second, picked - lanes) };
                }
                _ => return None,
            }
        }
        None
    }

    pub fn extract_lane(&mut self, vector: Operand, index: u32) -> Operand {
        self.known_lane(vector, index).unwrap_or_else(|| {
            self.build(op::EXTRACT_ELEMENT, self.ty(vector).element(), &[vector, Operand::int(Type::I32, index.into())])
        })
    }

    /// The same bits as another type of the same width.
    pub fn bitcast(&mut self, operand: Operand, ty: Type) -> Operand {
        match operand {
            _ if self.ty(operand) == ty => operand,
            Operand::Const(from, bits) if bits == 0 || from.lanes() == ty.lanes() => Operand::Const(ty, bits),
            _ => self.build(op::BITCAST, ty, &[operand]),
        }
    }

    /// An address, as a pointer or as a plain integer, moved by a number of bytes.
    pub fn offset_address(&mut self, address: Operand, offset: i64) -> Operand {
        let ty = self.ty(address);
        let short = i32::try_from(offset).ok();
        match address {
            _ if offset == 0 => address,
            Operand::Global(_, global, old)
                if ty.is_int()
                    && let Some(new) = short.and_then(|by| by.checked_add(old)) =>
            {
                Operand::Global(ty, global, new)
            }
            _ if ty.is_int() => self.binary_int(op::ADD, address, offset),
            _ => {
                let index = Operand::int(if short.is_some() { Type::I32 } else { Type::I64 }, offset);
                self.build_with(op::GEP, ty, &[address, index], Attributes { ty: Type::I8, ..Attributes::default() })
            }
        }
    }
}
