//! Computing in a wider type. The new bits of an operand are filled only as far as the operation can see them.

use super::{Legalizer, Outcome, expand};
use crate::analysis::sign_bits;
use crate::ir::{Attributes, Flags, Inst, Opcode, Operand, Operands, Predicate, RmwOp, Type, TypeKind, op};

/// Whether the operation treats its last source as a number, and not just as bits.
pub(super) fn is_arithmetic(opcode: Opcode) -> bool {
    let integer_operations = op::ADD.0..=op::SSHLSAT.0;
    integer_operations.contains(&opcode.0) && !matches!(opcode, op::AND | op::OR | op::XOR)
        || matches!(opcode, op::ICMP | op::UITOFP | op::SITOFP)
}

impl Legalizer<'_, '_> {
    pub(super) fn widen(&mut self, inst: Inst, element: Type) -> Option<Outcome> {
        let opcode = self.edit.opcode(inst);
        match opcode {
            op::LOAD | op::ZEXTLOAD | op::SEXTLOAD | op::STORE => self.widen_access(inst, element),
            op::BITCAST | op::MERGE | op::UNMERGE => self.regroup(inst),
            _ if super::vectors::moves_lanes(opcode) => self.scalarize(inst, true),
            _ if element.is_float() => self.widen_float(inst, element),
            op::TRUNC | op::ZEXT | op::SEXT | op::ANYEXT => self.widen_resize(inst, element),
            _ => self.widen_integer(inst, element),
        }
    }

    /// `half` and `bfloat` have under half the precision of `float`, so rounding twice gives the same as rounding
    /// once for the basic operations. A fused or converting one takes `double` where there is one.
    fn widen_float(&mut self, inst: Inst, element: Type) -> Option<Outcome> {
        let opcode = self.edit.opcode(inst);
        let rounds_finely = opcode == op::FMA
            || matches!(opcode, op::SITOFP | op::UITOFP) && self.edit.result_type(inst).element() == Type::BF16;
        let element = if rounds_finely && self.cx.target.has_registers(Type::F64) { Type::F64 } else { element };
        let wide = |ty: Type| {
            if ty.kind() == TypeKind::Float && ty.element_bits() < element.bits() {
                ty.with_element(element)
            } else {
                ty
            }
        };
        if matches!(
            opcode,
            op::FPEXT | op::FPTRUNC | op::FNEG | op::FABS | op::FCOPYSIGN | op::IS_FPCLASS | op::FMULADD
        ) {
            return expand::expand(self.edit, inst).map(Outcome::Replaced);
        }
        let mut sources = Operands::from_slice(self.edit.sources(inst));
        for source in &mut sources {
            *source = self.edit.convert_float(*source, wide(self.edit.ty(*source)));
        }
        let types: Vec<Type> = self.edit.defs(inst).iter().map(|&def| self.edit.ty(def)).collect();
        let results: Operands = types.iter().map(|&ty| self.edit.new_value(wide(ty)).into()).collect();
        self.edit.emit_with(opcode, &results, &sources, self.edit.attributes(inst));
        Some(Outcome::Replaced(
            results.iter().zip(types).map(|(&result, ty)| self.edit.convert_float(result, ty)).collect(),
        ))
    }

    fn widen_resize(&mut self, inst: Inst, element: Type) -> Option<Outcome> {
        let (source, ty) = (self.edit.source(inst, 0), self.edit.result_type(inst));
        let extension = if self.edit.opcode(inst) == op::TRUNC { op::ANYEXT } else { self.edit.opcode(inst) };
        let all_have_registers = [ty, self.edit.ty(source)].iter().all(|&ty| self.shape(ty).parts(ty).is_none());
        let source = if all_have_registers { self.resize(extension, source, ty.with_element(element)) } else { source };
        Some(self.resize(extension, source, ty).into())
    }

    /// What must be in the new bits of source `index`.
    fn extension_for(&mut self, inst: Inst, index: usize) -> Opcode {
        match (self.edit.opcode(inst), self.edit.source(inst, 0)) {
            (op::SHL | op::ASHR, _) if index == 1 => op::ZEXT,
            (
                op::ADD | op::SUB | op::MUL | op::AND | op::OR | op::XOR | op::SHL | op::SELECT | op::FREEZE | op::COPY,
                _,
            )
            | (op::SEXT_INREG | op::CTTZ | op::BSWAP | op::BITREVERSE, _) => op::ANYEXT,
            (op::SDIV | op::SREM | op::SMIN | op::SMAX | op::ABS | op::ASHR | op::SITOFP | op::SCMP | op::SMULH, _)
            | (op::SADDO | op::SSUBO | op::SMULO | op::SADDSAT | op::SSUBSAT | op::FLDEXP | op::FPOWI | op::GEP, _)
            | (_, Operand::Rmw(RmwOp::Min | RmwOp::Max)) => op::SEXT,
            // Sign extension keeps equality and unsigned order too, so it will do where it is free.
            (op::ICMP, Operand::Predicate(predicate)) if predicate.is_signed() || self.both_sign_extended(inst) => {
                op::SEXT
            }
            _ => op::ZEXT,
        }
    }

    fn both_sign_extended(&mut self, compare: Inst) -> bool {
        [1, 2].into_iter().all(|index| {
            let source = self.edit.source(compare, index);
            let bits = self.edit.ty(source).bits();
            source.is_constant()
                || self
                    .parts_of(source)
                    .is_some_and(|parts| sign_bits(self.edit, parts[0]) + bits > self.edit.ty(parts[0]).bits())
        })
    }

    /// The integer type that a widening is about: one without registers, or else the narrowest that is no condition.
    fn type_to_widen(&self, inst: Inst, element: Type) -> Option<Type> {
        let types = self.edit.operands(inst).iter().map(|&operand| self.edit.ty(operand));
        let narrower = types.filter(|ty| ty.kind() == TypeKind::Int && ty.element_bits() < element.bits());
        narrower
            .min_by_key(|&ty| (self.shape(ty) != super::Shape::Widened(element), ty.element() == Type::I1, ty.bits()))
    }

    fn widen_integer(&mut self, inst: Inst, element: Type) -> Option<Outcome> {
        let (opcode, narrow) = (self.edit.opcode(inst), self.type_to_widen(inst, element)?);
        let wide = narrow.with_element(element);
        let product_fits = element.bits() >= 2 * narrow.element_bits();
        if matches!(opcode, op::FSHL | op::FSHR | op::USHLSAT | op::SSHLSAT | op::LROUND | op::LRINT)
            || matches!(opcode, op::UMULO | op::SMULO) && !product_fits
        {
            return expand::expand(self.edit, inst).map(Outcome::Replaced);
        }
        let mut sources = Operands::from_slice(self.edit.sources(inst));
        for index in usize::from(opcode == op::SELECT)..sources.len() {
            if self.edit.ty(sources[index]) == narrow {
                let extension = self.extension_for(inst, index);
                sources[index] = self.resize(extension, sources[index], wide);
            }
        }
        if self.edit.result_type(inst) != narrow || opcode == op::ICMP {
            if self.edit.defs(inst).iter().skip(1).all(|&def| self.edit.ty(def) != narrow) {
                self.edit.rewrite(inst, opcode, &sources);
                return Some(Outcome::InPlace);
            }
        } else if let Some(results) = self.correct_for_width(opcode, &sources, narrow, wide) {
            return Some(Outcome::Replaced(results));
        }
        let types: Vec<Type> = self.edit.defs(inst).iter().map(|&def| self.edit.ty(def)).collect();
        let results: Operands =
            types.iter().map(|&ty| self.edit.new_value(if ty == narrow { wide } else { ty }).into()).collect();
        let attributes = self.edit.attributes(inst);
        self.edit.emit_with(
            opcode,
            &results,
            &sources,
            Attributes { flags: attributes.flags - Flags::PROMISES, ..attributes },
        );
        Some(Outcome::Replaced(
            results.iter().zip(types).map(|(&result, ty)| self.resize(op::ANYEXT, result, ty)).collect(),
        ))
    }

    /// The operations whose result depends on the width, on sources that are already `wide`.
    fn correct_for_width(&mut self, opcode: Opcode, sources: &[Operand], narrow: Type, wide: Type) -> Option<Operands> {
        let (bits, edit) = (narrow.element_bits(), &mut *self.edit);
        let extra = i64::from(wide.element_bits() - bits);
        let result = match opcode {
            op::CTLZ => {
                let count = edit.unary(opcode, sources[0]);
                edit.binary_int(op::SUB, count, extra)
            }
            op::CTTZ => {
                let stop = edit.bit_range(wide, bits..bits + 1);
                let stopped = edit.binary(op::OR, sources[0], stop);
                edit.build_with(opcode, wide, &[stopped], Flags::EDGE_IS_POISON.into())
            }
            op::BSWAP | op::BITREVERSE => {
                let reversed = edit.unary(opcode, sources[0]);
                edit.binary_int(op::LSHR, reversed, extra)
            }
            op::UMULH | op::SMULH if extra >= bits.into() => {
                let product = edit.binary(op::MUL, sources[0], sources[1]);
                edit.binary_int(op::LSHR, product, bits.into())
            }
            op::UMULH | op::SMULH => {
                let raised = edit.binary_int(op::SHL, sources[0], extra);
                edit.binary(opcode, raised, sources[1])
            }
            op::UADDSAT | op::SADDSAT | op::SSUBSAT | op::FPTOUI_SAT | op::FPTOSI_SAT => {
                let exact = match opcode {
                    op::UADDSAT | op::SADDSAT => op::ADD,
                    op::SSUBSAT => op::SUB,
                    _ => opcode,
                };
                let exact = edit.build(exact, wide, sources);
                expand::clamp_to_width(edit, exact, bits, !matches!(opcode, op::UADDSAT | op::FPTOUI_SAT))
            }
            _ => return self.check_overflow(opcode, sources, narrow, wide),
        };
        Some(Operands::from_slice(&[self.resize(op::ANYEXT, result, narrow)]))
    }

    /// The wide result is exact, so the operation overflowed if narrowing changes it.
    fn check_overflow(&mut self, opcode: Opcode, sources: &[Operand], narrow: Type, wide: Type) -> Option<Operands> {
        let (operation, signed) = expand::checked_operation(opcode)?;
        let exact = self.edit.build(operation, wide, sources);
        let result = self.resize(op::ANYEXT, exact, narrow);
        let restored = self.resize(if signed { op::SEXT } else { op::ZEXT }, result, wide);
        Some(Operands::from_slice(&[result, self.edit.compare(Predicate::NE, restored, exact)]))
    }
}
