//! The results of floating-point instructions, in the default rounding mode.

use super::super::instructions::*;
use crate::ir::{Opcode, bit_mask};

/// Every NaN that the core makes has all bits set.
fn single(number: f32) -> u64 {
    if number.is_nan() { u64::MAX } else { number.to_bits().into() }
}

fn double(number: f64) -> u64 {
    if number.is_nan() { u64::MAX } else { number.to_bits() }
}

/// Ignores a NaN, and takes -0 to be below +0.
fn extreme(first: f64, second: f64, wants_larger: bool) -> f64 {
    if second.is_nan() || !first.is_nan() && first.total_cmp(&second).is_gt() == wants_larger { first } else { second }
}

pub fn compute(opcode: Opcode, [a, b, c, _]: [u64; 4]) -> Option<u64> {
    let [x, y, z] = [a, b, c].map(|bits| f32::from_bits(bits as u32));
    let [u, v] = [a, b].map(f64::from_bits);
    let predicate = |holds: bool| u64::from(holds) * 0xFF;
    let truncated = |is_nan: bool, bits: u64| if is_nan { u64::MAX } else { bits };
    Some(match opcode {
        F2_sfadd => single(x + y),
        F2_sfsub => single(x - y),
        F2_sfmpy => single(x * y),
        F2_sffma => single(libm::fmaf(y, z, x)),
        F2_sffms => single(libm::fmaf(-y, z, x)),
        F2_sfmin | F2_sfmax => single(extreme(x.into(), y.into(), opcode == F2_sfmax) as f32),
        F2_dfadd => double(u + v),
        F2_dfsub => double(u - v),
        F2_dfmin | F2_dfmax => double(extreme(u, v, opcode == F2_dfmax)),
        F2_sfcmpeq => predicate(x == y),
        F2_sfcmpgt => predicate(x > y),
        F2_sfcmpge => predicate(x >= y),
        F2_sfcmpuo => predicate(x.is_nan() || y.is_nan()),
        F2_dfcmpeq => predicate(u == v),
        F2_dfcmpgt => predicate(u > v),
        F2_dfcmpge => predicate(u >= v),
        F2_dfcmpuo => predicate(u.is_nan() || v.is_nan()),
        F2_conv_sf2df => double(x.into()),
        F2_conv_df2sf => single(u as f32),
        F2_conv_w2sf => single(a as i32 as f32),
        F2_conv_uw2sf => single(a as u32 as f32),
        F2_conv_d2sf => single(a as i64 as f32),
        F2_conv_ud2sf => single(a as f32),
        F2_conv_w2df => double((a as i32).into()),
        F2_conv_uw2df => double((a as u32).into()),
        F2_conv_d2df => double(a as i64 as f64),
        F2_conv_ud2df => double(a as f64),
        F2_conv_sf2w_chop => truncated(x.is_nan(), x as i32 as u64),
        F2_conv_sf2uw_chop => truncated(x.is_nan(), (x as u32).into()),
        F2_conv_sf2d_chop => truncated(x.is_nan(), x as i64 as u64),
        F2_conv_sf2ud_chop => truncated(x.is_nan(), x as u64),
        F2_conv_df2w_chop => truncated(u.is_nan(), u as i32 as u64),
        F2_conv_df2uw_chop => truncated(u.is_nan(), (u as u32).into()),
        F2_conv_df2d_chop => truncated(u.is_nan(), u as i64 as u64),
        F2_conv_df2ud_chop => truncated(u.is_nan(), u as u64),
        F2_dfmpyfix => rescaled(u, v).to_bits(),
        // The partial products are summed one bit up, above a bit that remembers whether any lower one was set.
        F2_dfmpyll => (low_word(a) * low_word(b)) >> 32 << 1 | u64::from(low_word(low_word(a) * low_word(b)) != 0),
        F2_dfmpylh => a.wrapping_add((low_word(b) * high_digits(c)) << 1),
        F2_dfmpyhh => double(finish_product(a, f64::from_bits(b), f64::from_bits(c))),
        _ => return None,
    })
}

fn low_word(bits: u64) -> u64 {
    bits & bit_mask(32)
}

/// The upper 21 digits of a normal double's significand.
fn high_digits(bits: u64) -> u64 {
    1 << 20 | bits >> 32 & bit_mask(20)
}

fn exponent(number: f64) -> i32 {
    (number.to_bits() >> 52 & 0x7FF) as i32
}

fn rescaled(factor: f64, other: f64) -> f64 {
    let is_big = |number: f64| number.is_normal() && exponent(number) >= 512;
    match () {
        () if factor.is_subnormal() && is_big(other) => libm::scalbn(factor, 52),
        () if other.is_subnormal() && is_big(factor) => libm::scalbn(factor, -52),
        () => factor,
    }
}

fn finish_product(partial: u64, left: f64, right: f64) -> f64 {
    // After `dfmpyfix`, a subnormal factor means that the product underflows.
    if !left.is_normal() || !right.is_normal() {
        return left * right;
    }
    let digits = (u128::from(high_digits(left.to_bits()) * high_digits(right.to_bits())) << 33) + u128::from(partial);
    let scale = exponent(left) + exponent(right) - 2 * 1075 + 31;
    // Keep 53 digits, or fewer for a subnormal result, and round to nearest even.
    let dropped = (digits.ilog2() as i32 - 52).max(-1074 - scale).min(127);
    let (kept, rest, half) = (digits >> dropped, digits & ((1 << dropped) - 1), 1 << (dropped - 1));
    let rounded = kept + u128::from(rest > half || rest == half && kept & 1 == 1);
    libm::scalbn(rounded as f64, scale + dropped).copysign(left * right)
}
