//! Vectors that have registers although their lanes have none, such as four bytes in a word. A lane is then a
//! field of the integer with the same bits.

use super::Legalizer;
use super::shapes::Shape;
use crate::ir::{Inst, Operand, Operands, Type, op};

impl Legalizer<'_, '_> {
    /// `None` unless the instruction reads or writes lanes of such a vector.
    pub(super) fn access_packed_lanes(&mut self, inst: Inst) -> Option<Operand> {
        let (opcode, sources) = (self.edit.opcode(inst), Operands::from_slice(self.edit.sources(inst)));
        let ty = match opcode {
            op::BUILD_VECTOR | op::INSERT_ELEMENT => self.edit.result_type(inst),
            op::EXTRACT_ELEMENT => self.edit.ty(sources[0]),
            _ => return None,
        };
        if self.shape(ty) != Shape::Legal || self.shape(ty.element()) == Shape::Legal {
            return None;
        }
        let (word, field) = (Type::int(ty.bits()), ty.element().as_int());
        if opcode == op::BUILD_VECTOR {
            let fields: Operands = sources.iter().map(|&lane| self.as_int(lane)).collect();
            let bits = self.join(word, &fields);
            return Some(self.edit.bitcast(bits, ty));
        }
        let bits = self.edit.bitcast(sources[0], word);
        let index = self.resize(op::ZEXT, *sources.last()?, word);
        let start = self.edit.binary_int(op::SHL, index, field.bits().ilog2().into());
        if opcode == op::EXTRACT_ELEMENT {
            let lowered = self.edit.binary(op::LSHR, bits, start);
            let lane = self.resize(op::ANYEXT, lowered, field);
            return Some(self.reinterpret(lane, ty.element()));
        }
        let (lane, ones) = (self.as_int(sources[1]), self.edit.bit_range(word, 0..field.bits()));
        let lane = self.resize(op::ZEXT, lane, word);
        let (placed, mask) = (self.edit.binary(op::SHL, lane, start), self.edit.binary(op::SHL, ones, start));
        let others = self.edit.binary_int(op::XOR, mask, -1);
        let kept = self.edit.binary(op::AND, bits, others);
        let bits = self.edit.binary(op::OR, kept, placed);
        Some(self.edit.bitcast(bits, ty))
    }
}
