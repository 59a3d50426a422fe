//! Which bits of an integer are the same on every run. It looks a few definitions up from the value asked about, in
//! LLVM IR or generic machine IR in SSA form. For a vector it gives what holds in every lane.

use crate::ir::{Function, Inst, Operand, TypeKind, bit_mask, op, sign_extend};

const MAX_DEPTH: u32 = 5;

/// Nothing is known of integers wider than 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownBits {
    pub zeros: u64,
    pub ones: u64,
    pub width: u32,
}

impl KnownBits {
    pub fn of(function: &Function, operand: Operand) -> KnownBits {
        known(function, operand, 0)
    }

    fn unknown(width: u32) -> KnownBits {
        KnownBits { zeros: 0, ones: 0, width }
    }

    fn new(zeros: u64, ones: u64, width: u32) -> KnownBits {
        KnownBits { zeros: zeros & bit_mask(width), ones: ones & bit_mask(width), width }
    }

    /// A value that fits in its lowest `bits` bits and is a multiple of 2 to the `trailing`.
    fn within(bits: u32, trailing: u32, width: u32) -> KnownBits {
        KnownBits::new(!bit_mask(bits) | bit_mask(trailing), 0, width)
    }

    /// The bits that may be set.
    pub fn maximum(self) -> u64 {
        !self.zeros & bit_mask(self.width)
    }

    /// The number of low bits that hold the whole unsigned value.
    pub fn active_bits(self) -> u32 {
        if self.width > 64 { self.width } else { 64 - self.maximum().leading_zeros() }
    }

    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    pub fn is_non_negative(self) -> bool {
        self.active_bits() < self.width
    }

    /// Whether no bit can be set in both, so that `or`, `xor` and `add` agree.
    pub fn is_disjoint(self, other: KnownBits) -> bool {
        self.width <= 64 && self.maximum() & other.maximum() == 0
    }

    fn meet(self, other: KnownBits) -> KnownBits {
        KnownBits::new(self.zeros & other.zeros, self.ones & other.ones, self.width)
    }

    /// Takes bit `from - 1` as the sign of a `width`-bit value, and then shifts right.
    fn with_sign(self, from: u32, shift: u32, width: u32) -> KnownBits {
        let spread = |bits| (sign_extend(bits, from) >> shift) as u64;
        KnownBits::new(spread(self.zeros), spread(self.ones), width)
    }
}

fn known(function: &Function, operand: Operand, depth: u32) -> KnownBits {
    let ty = function.ty(operand);
    let width = ty.element_bits();
    if ty.kind() != TypeKind::Int || width > 64 {
        return KnownBits::unknown(width);
    }
    if let Some(bits) = operand.as_unsigned() {
        return KnownBits::new(!bits, bits, width);
    }
    let definition = function.definition(operand).filter(|&inst| depth < MAX_DEPTH && function.result(inst).is_some());
    definition.and_then(|inst| known_result(function, inst, width, depth + 1)).unwrap_or(KnownBits::unknown(width))
}

fn known_result(function: &Function, inst: Inst, width: u32, depth: u32) -> Option<KnownBits> {
    let source = |index| known(function, function.source(inst, index), depth);
    let count =
        || function.source(inst, 1).as_unsigned().filter(|&count| count < width.into()).map(|count| count as u32);
    let both = || (source(0), source(1));
    Some(match function.opcode(inst) {
        op::AND => {
            let (left, right) = both();
            KnownBits::new(left.zeros | right.zeros, left.ones & right.ones, width)
        }
        op::OR => {
            let (left, right) = both();
            KnownBits::new(left.zeros & right.zeros, left.ones | right.ones, width)
        }
        op::XOR => {
            let (left, right) = both();
            let settled = (left.zeros | left.ones) & (right.zeros | right.ones);
            KnownBits::new(settled & !(left.ones ^ right.ones), settled & (left.ones ^ right.ones), width)
        }
        op::ADD => {
            let (left, right) = both();
            let bits = left.maximum().checked_add(right.maximum()).map_or(64, |sum| 64 - sum.leading_zeros());
            KnownBits::within(bits, left.trailing_zeros().min(right.trailing_zeros()), width)
        }
        op::SUB => KnownBits::within(width, source(0).trailing_zeros().min(source(1).trailing_zeros()), width),
        op::MUL => {
            let (left, right) = both();
            let bits = left.active_bits() + right.active_bits();
            KnownBits::within(bits, left.trailing_zeros() + right.trailing_zeros(), width)
        }
        op::SHL => {
            let (count, value) = (count()?, source(0));
            KnownBits::new(value.zeros << count | bit_mask(count), value.ones << count, width)
        }
        op::LSHR => match (count(), source(0)) {
            (Some(count), value) => KnownBits::new(!(value.maximum() >> count), value.ones >> count, width),
            (None, value) => KnownBits::within(value.active_bits(), 0, width),
        },
        op::ASHR => source(0).with_sign(width, count()?, width),
        op::UDIV => KnownBits::within(source(0).active_bits(), 0, width),
        op::UREM | op::UMIN => KnownBits::within(source(0).active_bits().min(source(1).active_bits()), 0, width),
        op::UMAX | op::SMIN | op::SMAX => source(0).meet(source(1)),
        op::SELECT => source(1).meet(source(2)),
        op::ZEXT => {
            let value = source(0);
            KnownBits::new(!value.maximum(), value.ones, width)
        }
        op::SEXT => {
            let value = source(0);
            value.with_sign(value.width, 0, width)
        }
        op::SEXT_INREG => source(0).with_sign(function.source(inst, 1).imm()? as u32, 0, width),
        op::TRUNC | op::ANYEXT => {
            let value = source(0);
            KnownBits::new(value.zeros, value.ones, width)
        }
        op::ZEXTLOAD => KnownBits::within(function.attributes(inst).ty.element_bits(), 0, width),
        op::CTPOP | op::CTLZ | op::CTTZ => KnownBits::within(width.ilog2() + 1, 0, width),
        op::FRAME_INDEX => match function.source(inst, 0) {
            Operand::Slot(slot, offset) => {
                KnownBits::within(width, function.slots()[slot].align.at_offset(offset as u64).bytes().ilog2(), width)
            }
            _ => return None,
        },
        // No device has a work-group of 65,536 work-items along one dimension.
        op::LOCAL_ID | op::LOCAL_SIZE => KnownBits::within(16, 0, width),
        op::PHI if function.sources(inst).len() <= 8 => {
            let glance = depth.max(MAX_DEPTH - 1);
            function.incoming(inst).map(|(value, _)| known(function, value, glance)).reduce(KnownBits::meet)?
        }
        _ => return None,
    })
}

/// How many of the top bits are surely equal to the sign bit, counting that one.
pub fn sign_bits(function: &Function, operand: Operand) -> u32 {
    let known = KnownBits::of(function, operand);
    let leading =
        |bits: u64| if (1..=64).contains(&known.width) { (bits << (64 - known.width)).leading_ones() } else { 0 };
    copied_sign_bits(function, operand, 0).unwrap_or(1).max(leading(known.zeros)).max(leading(known.ones))
}

fn copied_sign_bits(function: &Function, operand: Operand, depth: u32) -> Option<u32> {
    let width = function.ty(operand).element_bits();
    if let Some(number) = operand.as_signed() {
        return Some((number ^ number >> 63).leading_zeros() + width - 64);
    }
    let inst = function.definition(operand).filter(|_| depth < MAX_DEPTH)?;
    let source = |index| copied_sign_bits(function, function.source(inst, index), depth + 1).unwrap_or(1);
    let source_width = || function.ty(function.source(inst, 0)).element_bits();
    let count = match function.opcode(inst) {
        op::SEXT => width - source_width() + source(0),
        op::SEXT_INREG => (width + 1).checked_sub(function.source(inst, 1).imm()? as u32)?.max(source(0)),
        op::SEXTLOAD => (width + 1).checked_sub(function.attributes(inst).ty.element_bits())?,
        op::ASHR => {
            source(0) + function.source(inst, 1).as_unsigned().map_or(0, |count| count.min(width.into()) as u32)
        }
        op::TRUNC => source(0).checked_sub(source_width() - width)?,
        op::AND | op::OR | op::XOR | op::SMIN | op::SMAX => source(0).min(source(1)),
        op::ADD | op::SUB => source(0).min(source(1)) - 1,
        op::SELECT => source(1).min(source(2)),
        _ => return None,
    };
    Some(count.clamp(1, width))
}
