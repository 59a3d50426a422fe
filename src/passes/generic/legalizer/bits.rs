//! Regrouping bits: `G_BITCAST`, `G_MERGE_VALUES` and `G_UNMERGE_VALUES`.

use super::shapes::{Shape, WIDEST};
use super::{Legalizer, Outcome};
use crate::ir::{Inst, Operand, Operands, Type, op};

impl Legalizer<'_, '_> {
    pub(super) fn regroup(&mut self, inst: Inst) -> Option<Outcome> {
        let (ty, count) = (self.edit.result_type(inst), self.edit.defs(inst).len());
        let sources = Operands::from_slice(self.edit.sources(inst));
        let from = self.edit.ty(sources[0]);
        Some(match self.edit.opcode(inst) {
            op::BITCAST => self.bitcast(sources[0], ty)?.into(),
            op::MERGE if ty.is_vector() => {
                let lanes: Operands = sources.iter().flat_map(|&source| self.lanes(source)).collect();
                self.build_vector(ty, &lanes).into()
            }
            op::MERGE => self.merge(ty, &sources).into(),
            _ if from.is_vector() => Outcome::Replaced(self.chunks(sources[0], ty.lanes())),
            _ => Outcome::Replaced(self.unmerge(sources[0], ty, count)),
        })
    }

    fn merge(&mut self, ty: Type, pieces: &[Operand]) -> Operand {
        if let Shape::Halved(half) = self.shape(ty) {
            let halves: Operands = pieces.chunks(pieces.len() / 2).map(|pieces| self.join(half, pieces)).collect();
            return self.join(ty, &halves);
        }
        let mut whole = self.resize(op::ZEXT, pieces[0], ty);
        let width = i64::from(self.edit.ty(pieces[0]).bits());
        for (index, &piece) in pieces.iter().enumerate().skip(1) {
            let piece = self.resize(if index + 1 == pieces.len() { op::ANYEXT } else { op::ZEXT }, piece, ty);
            let placed = self.edit.binary_int(op::SHL, piece, index as i64 * width);
            whole = self.edit.binary(op::OR, whole, placed);
        }
        whole
    }

    fn unmerge(&mut self, whole: Operand, ty: Type, count: usize) -> Operands {
        if matches!(self.shape(self.edit.ty(whole)), Shape::Halved(_)) {
            return self.halves(whole).into_iter().flat_map(|half| self.cut(half, ty, count / 2)).collect();
        }
        // The bits above a widened integer are never shifted far enough to matter.
        let register = self.parts_of(whole).map_or(whole, |parts| parts[0]);
        let piece = |index: usize| {
            let lowered = self.edit.binary_int(op::LSHR, register, index as i64 * i64::from(ty.bits()));
            self.resize(op::ANYEXT, lowered, ty)
        };
        (0..count).map(piece).collect()
    }

    /// Emits the instruction that cuts an integer into `count` pieces.
    fn cut(&mut self, whole: Operand, ty: Type, count: usize) -> Operands {
        if count == 1 {
            return Operands::from_slice(&[whole]);
        }
        let pieces: Operands = (0..count).map(|_| self.edit.new_value(ty).into()).collect();
        self.edit.emit(op::UNMERGE, &pieces, &[whole]);
        pieces
    }

    /// Goes by way of integer lanes: joins them up to a width that both sides divide, and cuts that down again.
    fn bitcast(&mut self, source: Operand, ty: Type) -> Option<Operand> {
        let from = self.edit.ty(source);
        if from == ty {
            return Some(source);
        }
        let is_soft = |ty| matches!(self.shape(ty), Shape::Soft(_));
        let has_parts = |ty: Type| ty.is_vector() || is_soft(ty);
        if !(has_parts(from) || has_parts(ty) || from.is_float() && ty.is_float()) {
            return None;
        }
        // Registers of the same width keep their bits.
        if let (Shape::Chunked(before), Shape::Chunked(after)) = (self.shape(from), self.shape(ty))
            && before.bits() == after.bits()
            && [before, after].iter().all(|&chunk| self.shape(chunk) == Shape::Legal)
        {
            let chunks = self.chunks(source, before.lanes());
            let chunks: Operands = chunks.into_iter().map(|chunk| self.edit.bitcast(chunk, after)).collect();
            return Some(self.join(ty, &chunks));
        }
        let lanes = self.lanes(source);
        if from.lanes() == ty.lanes() && from.element() == ty.element() {
            return Some(self.build_vector(ty, &lanes));
        }
        let (from_bits, to_bits) = (from.element_bits(), ty.element_bits());
        let common =
            (1..=from.lanes()).map(|count| count * from_bits).find(|bits| to_bits > 0 && bits.is_multiple_of(to_bits));
        let common = common.filter(|&bits| bits <= WIDEST)?;
        let lanes: Operands = lanes.into_iter().map(|lane| self.as_int(lane)).collect();
        let mut results = Operands::new();
        for group in lanes.chunks((common / from_bits) as usize) {
            let joined = self.join(Type::int(common), group);
            for bits in self.cut(joined, Type::int(to_bits), (common / to_bits) as usize) {
                results.push(self.reinterpret(bits, ty.element()));
            }
        }
        Some(self.build_vector(ty, &results))
    }
}
