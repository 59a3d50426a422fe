//! Integers of up to 64 bits.

use super::{Operation, Scalar, Undefined};
use crate::ir::{Opcode, bit_mask, op, sign_extend};

pub(super) fn apply(operation: Operation, result_width: u32, sources: &[Scalar; 3]) -> Result<u64, Undefined> {
    let width = sources[0].ty.element_bits();
    let (a, b, c) = (sources[0].bits, sources[1].bits, sources[2].bits);
    let (signed_a, signed_b) = (sign_extend(a, width), sign_extend(b, width));
    let bits = match operation.opcode {
        op::COPY | op::FREEZE | op::BITCAST | op::TRUNC | op::ZEXT | op::PTRTOINT | op::INTTOPTR => a,
        // Any bits are right here, and a sign keeps a small negative number small.
        op::ANYEXT if width == 1 => a,
        op::SEXT | op::ANYEXT => signed_a as u64,
        op::SEXT_INREG => sign_extend(a, b as u32) as u64,
        op::ADD => a.wrapping_add(b),
        op::SUB => a.wrapping_sub(b),
        op::MUL => a.wrapping_mul(b),
        op::AND => a & b,
        op::OR => a | b,
        op::XOR => a ^ b,
        op::SELECT if a & 1 != 0 => b,
        op::SELECT => c,
        op::ICMP if operation.predicate.is_signed() => operation.predicate.holds(Some(signed_a.cmp(&signed_b))).into(),
        op::ICMP => operation.predicate.holds(Some(a.cmp(&b))).into(),
        op::SHL | op::LSHR | op::ASHR | op::USHLSAT | op::SSHLSAT if b >= width.into() => {
            return Err(Undefined::Poison);
        }
        op::SHL => a << b,
        op::LSHR => a >> b,
        op::ASHR => (signed_a >> b) as u64,
        op::UDIV | op::UREM | op::SDIV | op::SREM if b == 0 => return Err(Undefined::DivisionByZero),
        op::SDIV | op::SREM if signed_b == -1 && a == 1 << (width - 1) => return Err(Undefined::DivisionOverflow),
        op::UDIV => a / b,
        op::UREM => a % b,
        op::SDIV => (signed_a / signed_b) as u64,
        op::SREM => (signed_a % signed_b) as u64,
        op::UMULH => ((u128::from(a) * u128::from(b)) >> width) as u64,
        op::SMULH => ((i128::from(signed_a) * i128::from(signed_b)) >> width) as u64,
        op::SMIN => signed_a.min(signed_b) as u64,
        op::SMAX => signed_a.max(signed_b) as u64,
        op::UMIN => a.min(b),
        op::UMAX => a.max(b),
        op::ABS => signed_a.unsigned_abs(),
        op::SCMP => signed_a.cmp(&signed_b) as u64,
        op::UCMP => a.cmp(&b) as u64,
        op::CTPOP => a.count_ones().into(),
        op::CTLZ => (a.leading_zeros() - (64 - width)).into(),
        op::CTTZ => a.trailing_zeros().min(width).into(),
        op::BSWAP => a.swap_bytes() >> (64 - width),
        op::BITREVERSE => a.reverse_bits() >> (64 - width),
        op::FSHL => (joined(a, b, width) >> (u64::from(width) - c % u64::from(width))) as u64,
        op::FSHR => (joined(a, b, width) >> (c % u64::from(width))) as u64,
        _ => checked(operation, width, a, b)?,
    };
    Ok(bits & bit_mask(result_width))
}

fn joined(high: u64, low: u64, width: u32) -> u128 {
    u128::from(high) << width | u128::from(low)
}

/// An operation that watches for overflow: what it computes, and how it reads its operands and its range.
pub(super) struct Checked {
    pub base: Opcode,
    pub signed: bool,
    pub saturates: bool,
}

impl Checked {
    pub(super) fn of(opcode: Opcode) -> Result<Checked, Undefined> {
        let (base, signed, saturates) = match opcode {
            op::UADDO => (op::ADD, false, false),
            op::SADDO => (op::ADD, true, false),
            op::USUBO => (op::SUB, false, false),
            op::SSUBO => (op::SUB, true, false),
            op::UMULO => (op::MUL, false, false),
            op::SMULO => (op::MUL, true, false),
            op::UADDSAT => (op::ADD, false, true),
            op::SADDSAT => (op::ADD, true, true),
            op::USUBSAT => (op::SUB, false, true),
            op::SSUBSAT => (op::SUB, true, true),
            op::USHLSAT => (op::SHL, false, true),
            op::SSHLSAT => (op::SHL, true, true),
            _ => return Err(Undefined::Unsupported),
        };
        Ok(Checked { base, signed, saturates })
    }
}

fn checked(operation: Operation, width: u32, a: u64, b: u64) -> Result<u64, Undefined> {
    let Checked { base, signed, saturates } = Checked::of(operation.opcode)?;
    let read = |bits: u64| if signed { i128::from(sign_extend(bits, width)) } else { i128::from(bits) };
    let (exact, low_bits) = match base {
        op::ADD => (read(a) + read(b), a.wrapping_add(b)),
        op::SUB => (read(a) - read(b), a.wrapping_sub(b)),
        op::MUL => (read(a).saturating_mul(read(b)), a.wrapping_mul(b)),
        _ => (read(a) << b, a << b),
    };
    let lowest = if signed { -(1 << (width - 1)) } else { 0 };
    let clamped = exact.clamp(lowest, lowest + i128::from(bit_mask(width)));
    Ok(match (saturates, operation.second) {
        (true, _) => clamped as u64,
        (_, true) => (clamped != exact).into(),
        _ => low_bits,
    })
}
