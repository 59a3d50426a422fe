//! Scalars of more than 64 bits, computed as mathematical integers and then wrapped.

use num_bigint::{BigInt, BigUint, Sign};

use super::integer::Checked;
use super::{Bits, Datum, Operation, Undefined, float};
use crate::ir::{Type, op};

pub(super) fn apply(operation: Operation, result: Type, sources: &[Datum]) -> Result<Bits, Undefined> {
    let width = sources[0].ty.bits();
    let sign = || power(width - 1);
    let number = match (operation.opcode, sources) {
        (op::COPY | op::FREEZE | op::BITCAST, [source]) => return Ok(source.bits.clone()),
        (op::FNEG, [source]) => unsigned(source) ^ sign(),
        (op::FABS, [source]) => unsigned(source) & !sign(),
        (op::FCOPYSIGN, [source, other]) => unsigned(source) & !sign() | unsigned(other) & sign(),
        (op::UITOFP, [source]) => return to_float(&unsigned(source), result),
        (op::SITOFP, [source]) => return to_float(&signed(source), result),
        (_, [source]) if source.ty.is_float() => from_float(operation, source, result)?,
        _ if !result.is_int() || !sources[0].ty.is_int() => return Err(Undefined::Unsupported),
        (_, [source]) => unary(operation, source)?,
        (_, [left, right]) => binary(operation, left, right)?,
        (op::FSHL | op::FSHR, [high, low, count]) => {
            let count = u32::try_from(unsigned(count) % width).unwrap_or(0);
            (unsigned(high) << width | unsigned(low))
                >> if operation.opcode == op::FSHL { width - count } else { count }
        }
        _ => return Err(Undefined::Unsupported),
    };
    Ok((number & (power(result.bits()) - 1u32)).iter_u64_digits().collect())
}

fn power(exponent: u32) -> BigInt {
    BigInt::from(1) << exponent
}

fn unsigned(datum: &Datum) -> BigInt {
    BigUint::new(datum.bits.words().iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect()).into()
}

fn signed(datum: &Datum) -> BigInt {
    let width = datum.ty.bits();
    if datum.bits.get(width - 1, 1) == 0 { unsigned(datum) } else { unsigned(datum) - power(width) }
}

fn clamp(number: BigInt, width: u32, signed: bool) -> BigInt {
    let lowest = if signed { -power(width - 1) } else { BigInt::ZERO };
    let highest = &lowest + power(width) - 1u32;
    number.clamp(lowest, highest)
}

fn unary(operation: Operation, source: &Datum) -> Result<BigInt, Undefined> {
    let width = source.ty.bits();
    let reversed = |size: u32| {
        let pieces = (0..width / size).rev().map(|index| source.bits.field(index * size, size));
        unsigned(&Datum { ty: source.ty, bits: Bits::join(size, pieces) })
    };
    Ok(match operation.opcode {
        op::TRUNC | op::ZEXT | op::ANYEXT | op::PTRTOINT | op::INTTOPTR => unsigned(source),
        op::SEXT => signed(source),
        op::ABS => signed(source).into_parts().1.into(),
        op::CTPOP => unsigned(source).magnitude().count_ones().into(),
        op::CTLZ => (u64::from(width) - unsigned(source).bits()).into(),
        op::CTTZ => unsigned(source).trailing_zeros().unwrap_or(width.into()).into(),
        op::BSWAP => reversed(8),
        op::BITREVERSE => reversed(1),
        _ => return Err(Undefined::Unsupported),
    })
}

fn binary(operation: Operation, left: &Datum, right: &Datum) -> Result<BigInt, Undefined> {
    let (opcode, width) = (operation.opcode, left.ty.bits());
    let checked = Checked::of(opcode);
    let is_signed = matches!(opcode, op::SDIV | op::SREM | op::ASHR | op::SMULH | op::SMIN | op::SMAX | op::SCMP)
        || operation.predicate.is_signed()
        || checked.as_ref().is_ok_and(|checked| checked.signed);
    let (a, b) = if is_signed { (signed(left), signed(right)) } else { (unsigned(left), unsigned(right)) };
    let count = right.bits.small().filter(|&count| count < width.into()).ok_or(Undefined::Poison);
    let exact = match checked.as_ref().map_or(opcode, |checked| checked.base) {
        op::ADD => a + b,
        op::SUB => a - b,
        op::MUL => a * b,
        op::AND => a & b,
        op::OR => a | b,
        op::XOR => a ^ b,
        op::SHL => a << count?,
        op::LSHR | op::ASHR => a >> count?,
        op::UDIV | op::UREM | op::SDIV | op::SREM if b == BigInt::ZERO => return Err(Undefined::DivisionByZero),
        op::SDIV | op::SREM if b == BigInt::from(-1) && a == -power(width - 1) => {
            return Err(Undefined::DivisionOverflow);
        }
        op::UDIV | op::SDIV => a / b,
        op::UREM | op::SREM => a % b,
        op::UMULH | op::SMULH => (a * b) >> width,
        op::UMIN | op::SMIN => a.min(b),
        op::UMAX | op::SMAX => a.max(b),
        op::UCMP | op::SCMP => (a.cmp(&b) as i8).into(),
        op::ICMP => operation.predicate.holds(Some(a.cmp(&b))).into(),
        op::SEXT_INREG => {
            let kept = right.bits.low().clamp(1, width.into()) as u32;
            signed(&Datum { ty: Type::int(kept), bits: left.bits.field(0, kept) })
        }
        _ => return Err(Undefined::Unsupported),
    };
    Ok(match checked {
        Ok(checked) if checked.saturates => clamp(exact, width, is_signed),
        Ok(_) if operation.second => (clamp(exact.clone(), width, is_signed) != exact).into(),
        _ => exact,
    })
}

/// Keeps the top 64 bits, and notes in the lowest of them whether any bit below was set: enough to round once.
fn to_float(number: &BigInt, ty: Type) -> Result<Bits, Undefined> {
    let dropped = number.bits().saturating_sub(64);
    let sticky = number.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let top = u64::try_from(number.magnitude() >> dropped).unwrap_or(0) | u64::from(sticky);
    float::from_integer(ty, number.sign() == Sign::Minus, top, dropped as i32).map(Bits::from)
}

fn from_float(operation: Operation, source: &Datum, result: Type) -> Result<BigInt, Undefined> {
    let (whole, is_signed, saturates) =
        float::to_whole(operation.opcode, float::decode(source.ty, source.bits.low())?)?;
    let exact = if whole.is_nan() {
        BigInt::ZERO
    } else if whole.is_infinite() {
        power(result.bits()) * whole.signum() as i32
    } else {
        let (fraction, exponent) = libm::frexp(whole);
        (BigInt::from(libm::scalbn(fraction, 53) as i64) << exponent as u32) >> 53u32
    };
    let clamped = clamp(exact.clone(), result.bits(), is_signed);
    if saturates || clamped == exact && !whole.is_nan() { Ok(clamped) } else { Err(Undefined::Poison) }
}
