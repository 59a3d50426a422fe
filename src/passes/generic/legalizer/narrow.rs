//! Computing on the two halves of an integer.

use super::{Legalizer, Outcome, expand};
use crate::ir::{Editor, Inst, Opcode, Operand, Operands, Predicate, Type, op};

/// The low half, then the high one.
type Halves = [Operand; 2];

impl Legalizer<'_, '_> {
    pub(super) fn narrow(&mut self, inst: Inst) -> Option<Outcome> {
        let (opcode, ty) = (self.edit.opcode(inst), self.edit.result_type(inst));
        let sources = Operands::from_slice(self.edit.sources(inst));
        let halves = match opcode {
            op::LOAD | op::ZEXTLOAD | op::SEXTLOAD | op::STORE => return self.narrow_access(inst),
            op::BITCAST | op::MERGE | op::UNMERGE => return self.regroup(inst),
            _ if self.edit.operands(inst).iter().any(|&operand| self.edit.ty(operand).is_vector()) => {
                return self.scalarize(inst, true);
            }
            op::TRUNC => {
                let [low, _] = self.halves(sources[0]);
                return Some(self.resize(op::ANYEXT, low, ty).into());
            }
            op::ICMP => {
                let (left, right) = (self.halves(sources[1]), self.halves(sources[2]));
                return Some(compare(self.edit, sources[0].predicate()?, left, right).into());
            }
            op::ZEXT | op::SEXT | op::ANYEXT => {
                let low = self.resize(opcode, sources[0], Type::int(ty.bits() / 2));
                [low, fill(self.edit, low, opcode == op::SEXT)]
            }
            op::LOCAL_ID | op::LOCAL_SIZE | op::GROUP_ID | op::GROUP_COUNT | op::GLOBAL_ID | op::GLOBAL_SIZE => {
                let low = self.edit.build(opcode, Type::int(ty.bits() / 2), &sources);
                [low, fill(self.edit, low, false)]
            }
            op::SELECT => {
                let (if_true, if_false) = (self.as_int(sources[1]), self.as_int(sources[2]));
                let (if_true, if_false) = (self.halves(if_true), self.halves(if_false));
                let halves = [0, 1].map(|half| self.edit.select(sources[0], if_true[half], if_false[half]));
                let bits = self.join(ty.as_int(), &halves);
                return Some(self.reinterpret(bits, ty).into());
            }
            op::SHL | op::LSHR | op::ASHR => {
                let value = self.halves(sources[0]);
                let count = self.resize(op::ZEXT, sources[1], self.edit.ty(value[0]));
                match count.as_unsigned() {
                    Some(count) => shift_by_constant(self.edit, opcode, value, count),
                    None => shift(self.edit, opcode, value, count),
                }
            }
            op::SEXT_INREG => {
                let value = self.halves(sources[0]);
                sign_extend_in_place(self.edit, value, sources[1].imm()?)
            }
            op::FREEZE | op::COPY | op::CTPOP | op::CTLZ | op::CTTZ | op::BSWAP | op::BITREVERSE => {
                let value = self.halves(sources[0]);
                unary(self.edit, opcode, value)
            }
            op::AND | op::OR | op::XOR | op::ADD | op::SUB | op::MUL => {
                let (left, right) = (self.halves(sources[0]), self.halves(sources[1]));
                binary(self.edit, opcode, left, right)
            }
            _ if expand::needs_real_arithmetic(opcode)
                && !matches!(opcode, op::FPTOSI_SAT | op::FPTOUI_SAT | op::LROUND | op::LRINT) =>
            {
                return None;
            }
            _ => return expand::expand(self.edit, inst).map(Outcome::Replaced),
        };
        Some(self.join(ty, &halves).into())
    }
}

/// The half above `below` when it is extended.
fn fill(edit: &mut Editor, below: Operand, signed: bool) -> Operand {
    let ty = edit.ty(below);
    if signed { edit.binary_int(op::ASHR, below, i64::from(ty.bits()) - 1) } else { Operand::zero(ty) }
}

fn unary(edit: &mut Editor, opcode: Opcode, [low, high]: Halves) -> Halves {
    let ty = edit.ty(low);
    let (of_low, of_high) = (edit.unary(opcode, low), edit.unary(opcode, high));
    let count = match opcode {
        op::BSWAP | op::BITREVERSE => return [of_high, of_low],
        op::CTPOP => edit.binary(op::ADD, of_low, of_high),
        op::CTLZ | op::CTTZ => {
            let (first, in_first, in_second) =
                if opcode == op::CTLZ { (high, of_high, of_low) } else { (low, of_low, of_high) };
            let runs_on = edit.compare_int(Predicate::EQ, first, 0);
            let total = edit.binary_int(op::ADD, in_second, ty.bits().into());
            edit.select(runs_on, total, in_first)
        }
        _ => return [of_low, of_high],
    };
    [count, Operand::zero(ty)]
}

fn binary(edit: &mut Editor, opcode: Opcode, left: Halves, right: Halves) -> Halves {
    let low = edit.binary(opcode, left[0], right[0]);
    if opcode == op::MUL {
        let mut high = edit.binary(op::UMULH, left[0], right[0]);
        for (first, second) in [(left[0], right[1]), (left[1], right[0])] {
            let cross = edit.binary(op::MUL, first, second);
            high = edit.binary(op::ADD, high, cross);
        }
        return [low, high];
    }
    let high = edit.binary(opcode, left[1], right[1]);
    let carry = match opcode {
        op::ADD => edit.compare(Predicate::ULT, low, right[0]),
        op::SUB => edit.compare(Predicate::ULT, left[0], right[0]),
        _ => return [low, high],
    };
    let carry = edit.resize(op::ZEXT, carry, edit.ty(low));
    [low, edit.binary(opcode, high, carry)]
}

fn compare(edit: &mut Editor, predicate: Predicate, left: Halves, right: Halves) -> Operand {
    if predicate.is_equality() {
        let [low, high] = binary(edit, op::XOR, left, right);
        let difference = edit.binary(op::OR, low, high);
        return edit.compare_int(predicate, difference, 0);
    }
    if matches!(predicate, Predicate::SLT | Predicate::SGE) && right.iter().all(|half| half.is_zero()) {
        return edit.compare(predicate, left[1], right[1]);
    }
    let high_decides = edit.compare(predicate.strict(), left[1], right[1]);
    let tied = edit.compare(Predicate::EQ, left[1], right[1]);
    let by_low = edit.compare(predicate.unsigned(), left[0], right[0]);
    let low_decides = edit.binary(op::AND, tied, by_low);
    edit.binary(op::OR, high_decides, low_decides)
}

fn sign_extend_in_place(edit: &mut Editor, [low, high]: Halves, bits: i64) -> Halves {
    let ty = edit.ty(low);
    let width = i64::from(ty.bits());
    if bits > width {
        return [low, edit.build(op::SEXT_INREG, ty, &[high, Operand::Imm(bits - width)])];
    }
    let low = if bits == width { low } else { edit.build(op::SEXT_INREG, ty, &[low, Operand::Imm(bits)]) };
    [low, fill(edit, low, true)]
}

/// A shift seen from its direction: bits leave the `giving` half and enter the `taking` one.
struct Shift {
    giving: Operand,
    taking: Operand,
    /// The logical shift in the same direction, and the one in the other.
    forward: Opcode,
    backward: Opcode,
}

impl Shift {
    fn new(opcode: Opcode, [low, high]: Halves) -> Shift {
        match opcode {
            op::SHL => Shift { giving: low, taking: high, forward: op::SHL, backward: op::LSHR },
            _ => Shift { giving: high, taking: low, forward: op::LSHR, backward: op::SHL },
        }
    }

    fn halves(&self, giving: Operand, taking: Operand) -> Halves {
        if self.forward == op::SHL { [giving, taking] } else { [taking, giving] }
    }
}

fn shift_by_constant(edit: &mut Editor, opcode: Opcode, value: Halves, count: u64) -> Halves {
    let (shift, width) = (Shift::new(opcode, value), i64::from(edit.ty(value[0]).bits()));
    let count = (count % (2 * width as u64)) as i64;
    if count == 0 {
        return value;
    }
    if count >= width {
        let taking = edit.binary_int(opcode, shift.giving, count - width);
        return shift.halves(fill(edit, shift.giving, opcode == op::ASHR), taking);
    }
    let kept = edit.binary_int(shift.forward, shift.taking, count);
    let carried = edit.binary_int(shift.backward, shift.giving, width - count);
    let taking = edit.binary(op::OR, kept, carried);
    shift.halves(edit.binary_int(opcode, shift.giving, count), taking)
}

/// No half is ever shifted by its whole width: the carried bits go back by one and then by the rest.
fn shift(edit: &mut Editor, opcode: Opcode, value: Halves, count: Operand) -> Halves {
    let (shift, width) = (Shift::new(opcode, value), i64::from(edit.ty(value[0]).bits()));
    let within = edit.binary_int(op::AND, count, width - 1);
    let rest = edit.binary_int(op::XOR, within, width - 1);
    let shifted = edit.binary(opcode, shift.giving, within);
    let kept = edit.binary(shift.forward, shift.taking, within);
    let carried = edit.binary_int(shift.backward, shift.giving, 1);
    let carried = edit.binary(shift.backward, carried, rest);
    let mixed = edit.binary(op::OR, kept, carried);
    let is_short = edit.compare_int(Predicate::ULT, count, width);
    let filled = fill(edit, shift.giving, opcode == op::ASHR);
    let giving = edit.select(is_short, shifted, filled);
    shift.halves(giving, edit.select(is_short, mixed, shifted))
}
