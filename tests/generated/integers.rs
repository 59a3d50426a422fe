//! Integer expressions: single operations, and the idioms that selectors and combiners look for.

use crate::builder::Builder;
use crate::types::{I1, Ty, Value};

impl Builder<'_> {
    pub fn integer(&mut self, ty: &Ty, depth: u32) -> Value {
        let kind = self.random.below(if ty.width() < 4 { 14 } else { 26 });
        match kind {
            0..=7 => {
                let (opcode, a, b) =
                    (self.random.one_of("add add sub mul and or xor"), self.value(ty, depth), self.operand(ty, depth));
                if self.random.percent(85) { self.binary(opcode, &a, &b) } else { self.binary(opcode, &b, &a) }
            }
            8..=11 => self.conversion(ty, depth),
            12 | 13 => self.integer_intrinsic(ty, depth),
            14..=17 => {
                let (opcode, a, count) =
                    (self.random.one_of("shl lshr ashr"), self.value(ty, depth), self.count(ty, depth));
                self.binary(opcode, &a, &count)
            }
            18 => self.division(ty, depth),
            19 | 20 => self.widened(ty, depth),
            21 | 22 => self.bit_field(ty, depth),
            23 => self.promise(ty, depth),
            _ => self.extreme(ty, depth),
        }
    }

    /// A shift count below the width.
    fn count(&mut self, ty: &Ty, depth: u32) -> Value {
        let width = ty.width();
        match self.random.below(4) {
            0 => Some(self.value(ty, depth)).map(|count| self.below(&count, width)).unwrap(),
            1 => ty.number(self.random.pick(&[1, 8, 16, 24, 31, 32, 48, width / 2, width - 1]) % width),
            _ => ty.number(self.random.below(width)),
        }
    }

    fn conversion(&mut self, ty: &Ty, depth: u32) -> Value {
        let from = ty.with(if self.random.percent(20) { I1 } else { self.plan.scalar(&mut self.random) });
        let (source, extension) = (self.value(&from, depth), self.random.one_of("zext sext"));
        if from.is_int() {
            return self.resize(extension, &source, ty);
        }
        let is_signed = extension == "sext";
        if self.random.percent(30) {
            return self.intrinsic(ty, if is_signed { "fptosi.sat" } else { "fptoui.sat" }, &[ty, &from], &[source]);
        }
        let exponent = (ty.width() - u32::from(is_signed)).min(if from.width() == 16 { 15 } else { 100 });
        let size = self.intrinsic(&from, "fabs", &[&from], std::slice::from_ref(&source));
        let fits = self.compare("olt", &size, &from.number(1i128 << exponent));
        let number = self.select(&fits, if is_signed { &source } else { &size }, &from.number(0));
        self.cast(if is_signed { "fptosi" } else { "fptoui" }, &number, ty)
    }

    fn division(&mut self, ty: &Ty, depth: u32) -> Value {
        let (opcode, dividend) = (self.random.one_of("udiv urem sdiv srem"), self.value(ty, depth));
        let constant = self.random.pick(&[2, 3, 4, 5, 6, 7, -2, -3, -7, -8, 10, 641, 1 << 20, 1_000_000_007]);
        if self.random.percent(50) && !["0", "-1"].contains(&&*ty.element().number(constant).text) {
            return self.with_number(opcode, &dividend, constant);
        }
        // Neither 0 nor -1.
        let divisor = self.value(ty, depth);
        let next = self.with_number("add", &divisor, 1);
        let is_safe = self.compare("ugt", &next, &ty.number(1));
        let divisor = self.select(&is_safe, &divisor, &ty.number(3));
        self.binary(opcode, &dividend, &divisor)
    }

    fn integer_intrinsic(&mut self, ty: &Ty, depth: u32) -> Value {
        let a = self.value(ty, depth);
        let (name, arguments) = match self.random.below(9) {
            0 => (self.random.one_of("abs ctlz cttz"), vec![a, I1.number(0)]),
            1 if ty.width().is_multiple_of(16) => ("bswap", vec![a]),
            1 | 2 => (self.random.one_of("ctpop bitreverse"), vec![a]),
            3 => {
                let b = if self.random.percent(50) { a.clone() } else { self.operand(ty, depth) };
                (self.random.one_of("fshl fshr"), vec![a, b, self.operand(ty, depth)])
            }
            4 => (self.random.one_of("uadd.sat sadd.sat usub.sat ssub.sat"), vec![a, self.operand(ty, depth)]),
            5 => return self.with_overflow(a, depth),
            6 if ty.width() > 3 && self.random.percent(50) => {
                (self.random.one_of("ushl.sat sshl.sat"), vec![a, self.count(ty, depth)])
            }
            6 if ty.width() > 1 => {
                let (name, b) = (self.random.one_of("scmp ucmp"), self.operand(ty, depth));
                return self.intrinsic(ty, name, &[ty, ty], &[a, b]);
            }
            _ => (self.random.one_of("smin smax umin umax"), vec![a, self.operand(ty, depth)]),
        };
        self.intrinsic(ty, name, &[ty], &arguments)
    }

    fn with_overflow(&mut self, a: Value, depth: u32) -> Value {
        let (ty, flag) = (a.ty.clone(), a.ty.with(I1));
        let name = format!("{}.with.overflow", self.random.one_of("uadd sadd usub ssub umul smul"));
        let b = self.operand(&ty, depth);
        let pair = self.intrinsic(&Ty::Struct(vec![ty.clone(), flag.clone()]), &name, &[&ty], &[a, b]);
        let (number, flag) =
            (self.emit(&ty, format!("extractvalue {pair}, 0")), self.emit(&flag, format!("extractvalue {pair}, 1")));
        let flag = self.cast("sext", &flag, &ty);
        self.binary("xor", &number, &flag)
    }

    /// Narrow operands in a wide operation: full products, sums of products, and pairs.
    fn widened(&mut self, ty: &Ty, depth: u32) -> Value {
        let keeps_high_half = ty.width() <= 64 && self.random.percent(30);
        let width = if keeps_high_half { ty.width() } else { ty.width() / 2 };
        let (narrow, wide) =
            (ty.with(Ty::Int(width)), if keeps_high_half { ty.with(Ty::Int(2 * width)) } else { ty.clone() });
        let (a, b, extension) =
            (self.value(&narrow, depth), self.operand(&narrow, depth), self.random.one_of("zext sext"));
        let other = if self.random.percent(85) { extension } else { "zext" };
        let (a, b) = (self.cast(extension, &a, &wide), self.cast(other, &b, &wide));
        if !keeps_high_half && self.random.percent(35) {
            let (high, join) = (self.with_number("shl", &a, width), self.random.one_of("or add"));
            return self.binary(join, &high, &b);
        }
        let product = self.binary("mul", &a, &b);
        if keeps_high_half {
            let high = self.with_number("lshr", &product, width);
            return self.cast("trunc", &high, ty);
        }
        let (sum, opcode) = (self.operand(ty, depth), self.random.one_of("add sub"));
        self.binary(opcode, &sum, &product)
    }

    /// Shifts and masks by constants, one after another.
    fn bit_field(&mut self, ty: &Ty, depth: u32) -> Value {
        let mut value = self.value(ty, depth);
        let mut count = self.random.below(ty.width().min(127));
        for _ in 0..self.random.between(2, 3) {
            let (opcode, mask) = (self.random.one_of("shl lshr ashr and and or"), i128::MAX >> (127 - count));
            let number =
                if opcode.contains("sh") { count.into() } else { self.random.pick(&[mask, mask, !mask, 1 << count]) };
            value = self.with_number(opcode, &value, number);
            count = if self.random.percent(40) { count } else { self.random.below(ty.width().min(127)) };
        }
        value
    }

    /// Operations with flags, on operands for which the flags hold.
    fn promise(&mut self, ty: &Ty, depth: u32) -> Value {
        let (a, b) = (self.value(ty, depth), self.operand(ty, depth));
        let (opcode, narrowing, count) = self.random.pick(&[
            ("add nuw", "lshr", 1),
            ("add nsw", "ashr", 1),
            ("add nuw nsw", "lshr", 2),
            ("sub nsw", "ashr", 1),
            ("mul nsw", "ashr", ty.width() / 2 + 1),
            ("mul nuw", "lshr", ty.width().div_ceil(2)),
            ("or disjoint", "shl", 2),
            ("ashr exact", "shl", 2),
            ("sdiv exact", "shl", 2),
        ]);
        let a = self.with_number(narrowing, &a, count);
        let b = if narrowing == "shl" { ty.number(2) } else { self.with_number(narrowing, &b, count) };
        self.binary(opcode, &a, &b)
    }

    /// Minima, maxima and clamps, spelled with comparisons.
    fn extreme(&mut self, ty: &Ty, depth: u32) -> Value {
        let (a, b) = (self.value(ty, depth), self.operand(ty, depth));
        if self.random.percent(30) {
            let bound = 1i128 << self.random.pick(&[7, 8, 15, 16, 31]);
            let lowest = ty.number(self.random.pick(&[0, -bound]));
            let raised = self.intrinsic(ty, "smax", &[ty], &[a, lowest]);
            return self.intrinsic(ty, "smin", &[ty], &[raised, ty.number(bound - 1)]);
        }
        let predicate = self.random.one_of("slt sgt ult ugt sle uge eq");
        let holds = self.compare(predicate, &a, &b);
        let other = if self.random.percent(20) { self.binary("sub", &ty.number(0), &a) } else { b };
        self.select(&holds, &a, &other)
    }
}
