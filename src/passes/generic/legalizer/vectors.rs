//! Computing on a vector in shorter runs of lanes, or lane by lane.

use super::shapes::Shape;
use super::{Legalizer, Outcome, expand};
use crate::ir::{Attributes, Inst, Opcode, Operand, Operands, Predicate, Type, op};

/// Each reduction, with the operation that it repeats.
const REDUCTIONS: &[(Opcode, Opcode)] = &[
    (op::REDUCE_ADD, op::ADD),
    (op::REDUCE_MUL, op::MUL),
    (op::REDUCE_AND, op::AND),
    (op::REDUCE_OR, op::OR),
    (op::REDUCE_XOR, op::XOR),
    (op::REDUCE_SMIN, op::SMIN),
    (op::REDUCE_SMAX, op::SMAX),
    (op::REDUCE_UMIN, op::UMIN),
    (op::REDUCE_UMAX, op::UMAX),
    (op::REDUCE_FADD, op::FADD),
    (op::REDUCE_FMUL, op::FMUL),
    (op::REDUCE_FMIN, op::FMINNUM),
    (op::REDUCE_FMAX, op::FMAXNUM),
    (op::REDUCE_FMINIMUM, op::FMINIMUM),
    (op::REDUCE_FMAXIMUM, op::FMAXIMUM),
];

fn repeated_operation(reduction: Opcode) -> Option<Opcode> {
    REDUCTIONS.iter().find(|row| row.0 == reduction).map(|row| row.1)
}

/// Whether the operation picks or combines lanes, so that expanding it means taking the vector apart.
pub(super) fn moves_lanes(opcode: Opcode) -> bool {
    matches!(opcode, op::BUILD_VECTOR | op::EXTRACT_ELEMENT | op::INSERT_ELEMENT | op::SHUFFLE)
        || repeated_operation(opcode).is_some()
}

impl Legalizer<'_, '_> {
    /// A scalar `ty` is its only lane.
    pub(super) fn build_vector(&mut self, ty: Type, lanes: &[Operand]) -> Operand {
        match self.shape(ty) {
            Shape::Chunked(chunk) => {
                let chunks: Operands = lanes.chunks(chunk.lanes() as usize).map(|run| self.join(chunk, run)).collect();
                self.join(ty, &chunks)
            }
            _ => self.join(ty, lanes),
        }
    }

    /// With `to_lanes` false, the runs stay as long as the target's registers allow.
    pub(super) fn scalarize(&mut self, inst: Inst, to_lanes: bool) -> Option<Outcome> {
        let (opcode, ty) = (self.edit.opcode(inst), self.edit.result_type(inst));
        let sources = Operands::from_slice(self.edit.sources(inst));
        let lanes = match opcode {
            op::LOAD | op::ZEXTLOAD | op::SEXTLOAD | op::STORE => return self.split_vector_access(inst, to_lanes),
            op::BITCAST | op::MERGE | op::UNMERGE => return self.regroup(inst),
            op::ATOMICRMW | op::CMPXCHG => return None,
            op::FDOT
            | op::FLENGTH
            | op::FDISTANCE
            | op::FNORMALIZE
            | op::FFACEFORWARD
            | op::MATRIX_TRANSPOSE
            | op::MATRIX_MULTIPLY => {
                return expand::expand(self.edit, inst).map(Outcome::Replaced);
            }
            _ if let Some(result) = self.access_packed_lanes(inst) => return Some(result.into()),
            op::EXTRACT_ELEMENT => return Some(self.extract(sources[0], sources[1]).into()),
            op::BUILD_VECTOR if self.shape(ty) != Shape::Legal => sources,
            op::BUILD_VECTOR => return Some(self.insert_each(ty, &sources).into()),
            op::INSERT_ELEMENT => self.insert(sources[0], sources[1], sources[2]),
            op::SHUFFLE => self.shuffle(&sources),
            _ if let Some(operation) = repeated_operation(opcode) => return Some(self.reduce(inst, operation)?.into()),
            _ => return self.lane_by_lane(inst, to_lanes),
        };
        Some(self.build_vector(ty, &lanes).into())
    }

    fn lane_by_lane(&mut self, inst: Inst, to_lanes: bool) -> Option<Outcome> {
        let operands = Operands::from_slice(self.edit.operands(inst));
        let vector_types = || operands.iter().map(|&operand| self.edit.ty(operand)).filter(|ty| ty.is_vector());
        let lanes = vector_types().next()?.lanes();
        let longest_run = |ty: Type| self.shape(ty).parts(ty).map_or(ty.lanes(), |(chunk, _)| chunk.lanes());
        let shortest = vector_types().map(longest_run).min()?;
        let fits_all = vector_types().all(|ty| self.cx.target.has_registers(ty.vector(shortest)));
        let run = if to_lanes || !fits_all { 1 } else { shortest };
        let shortened = |ty: Type| if run == 1 { ty.element() } else { ty.vector(run) };

        let (defs, sources) = operands.split_at(self.edit.defs(inst).len());
        let columns: Vec<Option<Operands>> =
            sources.iter().map(|&source| self.edit.ty(source).is_vector().then(|| self.chunks(source, run))).collect();
        let (opcode, attributes): (Opcode, Attributes) = (self.edit.opcode(inst), self.edit.attributes(inst));
        let count = (lanes / run) as usize;
        let (mut row, mut results) = (operands.clone(), vec![Operand::Imm(0); defs.len() * count]);
        let (row_defs, row_sources) = row.split_at_mut(defs.len());
        for index in 0..count {
            for (source, column) in row_sources.iter_mut().zip(&columns) {
                *source = column.as_ref().map_or(*source, |column| column[index]);
            }
            for (position, &def) in defs.iter().enumerate() {
                row_defs[position] = self.edit.new_value(shortened(self.edit.ty(def))).into();
                results[position * count + index] = row_defs[position];
            }
            self.edit.emit_with(opcode, row_defs, row_sources, attributes);
        }
        let joined = defs.iter().zip(results.chunks(count)).map(|(&def, runs)| self.join(self.edit.ty(def), runs));
        Some(Outcome::Replaced(joined.collect()))
    }

    fn extract(&mut self, vector: Operand, index: Operand) -> Operand {
        let ty = self.edit.ty(vector);
        match index.as_unsigned() {
            Some(index) if index < ty.lanes().into() => self.lane(vector, index as u32),
            Some(_) => Operand::Poison(ty.element()),
            None => {
                let lanes = self.lanes(vector);
                lanes.iter().enumerate().skip(1).fold(lanes[0], |chosen, (number, &lane)| {
                    let is_this = self.edit.compare_int(Predicate::EQ, index, number as i64);
                    self.edit.select(is_this, lane, chosen)
                })
            }
        }
    }

    fn insert(&mut self, vector: Operand, element: Operand, index: Operand) -> Operands {
        let mut lanes = self.lanes(vector);
        for (number, lane) in lanes.iter_mut().enumerate() {
            *lane = match index.as_unsigned() {
                Some(index) if index == number as u64 => element,
                Some(_) => *lane,
                None => {
                    let is_this = self.edit.compare_int(Predicate::EQ, index, number as i64);
                    self.edit.select(is_this, element, *lane)
                }
            };
        }
        lanes
    }

    fn insert_each(&mut self, ty: Type, lanes: &[Operand]) -> Operand {
        lanes.iter().enumerate().fold(Operand::Undef(ty), |vector, (index, &lane)| {
            self.edit.build(op::INSERT_ELEMENT, ty, &[vector, lane, Operand::int(Type::I32, index as i64)])
        })
    }

    fn shuffle(&mut self, sources: &[Operand]) -> Operands {
        let ty = self.edit.ty(sources[0]);
        let pick = |index: &Operand| match index.imm().and_then(|index| u32::try_from(index).ok()) {
            Some(index) if index < 2 * ty.lanes() => {
                self.lane(sources[(index / ty.lanes()) as usize], index % ty.lanes())
            }
            _ => Operand::Poison(ty.element()),
        };
        sources[2..].iter().map(pick).collect()
    }

    /// A start value makes the order matter. Without one, pairs are combined first, which keeps the chain short.
    fn reduce(&mut self, inst: Inst, operation: Opcode) -> Option<Operand> {
        let sources = Operands::from_slice(self.edit.sources(inst));
        let (ty, attributes) = (self.edit.result_type(inst), self.edit.attributes(inst));
        let mut lanes = self.lanes(*sources.last()?);
        let mut combine = |left, right| self.edit.build_with(operation, ty, &[left, right], attributes);
        if let [start, _] = sources[..] {
            return Some(lanes.into_iter().fold(start, combine));
        }
        while lanes.len() > 1 {
            lanes = lanes.chunks(2).filter_map(|pair| pair.iter().copied().reduce(&mut combine)).collect();
        }
        lanes.pop()
    }
}
