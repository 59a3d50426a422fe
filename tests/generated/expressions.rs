//! Expressions of every type. None is ever poison or undefined, and none depends on how a target rounds.

use crate::builder::Builder;
use crate::types::{I1, I32, Ty, Value, list};

impl Builder<'_> {
    /// A new expression, an earlier value or a constant.
    pub fn value(&mut self, ty: &Ty, depth: u32) -> Value {
        let earlier: Vec<usize> = (0..self.values.len()).filter(|&index| self.values[index].ty == *ty).collect();
        let is_leaf = depth == 0 || self.budget <= 0 || self.random.percent(15);
        match self.random.below(10) {
            _ if !is_leaf => self.expression(ty, |this| this.compute(ty, depth - 1)),
            0 => ty.constant(&mut self.random),
            1..=6 if !earlier.is_empty() => self.values[self.random.pick(&earlier)].clone(),
            _ => self.expression(ty, |this| this.input(ty)),
        }
    }

    /// A second operand, which is often a constant.
    pub fn operand(&mut self, ty: &Ty, depth: u32) -> Value {
        if self.random.percent(35) { ty.constant(&mut self.random) } else { self.value(ty, depth) }
    }

    fn compute(&mut self, ty: &Ty, depth: u32) -> Value {
        let special = match self.random.below(100) {
            0..7 => Some(self.choice(ty, depth)),
            7..11 => self.control_flow(ty, depth),
            11..18 => self.load(ty, depth),
            18..22 => self.call(ty, depth),
            22..25 => self.member(ty, depth),
            25..28 => self.reinterpretation(ty, depth),
            28 => Some(self.value(ty, depth)).map(|value| self.emit(ty, format!("freeze {value}"))),
            29..31 => self.atomic(ty, depth),
            31..50 if ty.lanes().is_some() => Some(self.vector(ty, depth)),
            31..36 => self.reduction(ty, depth),
            _ => None,
        };
        special.unwrap_or_else(|| match ty.element() {
            Ty::Int(1) if self.random.percent(65) => self.comparison(ty, depth),
            Ty::Int(_) => self.integer(ty, depth),
            Ty::Float(_) => self.float(ty, depth),
            _ => self.aggregate(ty, depth),
        })
    }

    fn choice(&mut self, ty: &Ty, depth: u32) -> Value {
        let condition_type = if self.random.percent(70) { ty.with(I1) } else { I1 };
        let (condition, a, b) = (self.value(&condition_type, depth), self.operand(ty, depth), self.operand(ty, depth));
        self.select(&condition, &a, &b)
    }

    fn comparison(&mut self, ty: &Ty, depth: u32) -> Value {
        let compared = ty.with(self.plan.scalar(&mut self.random));
        let (a, b) = (self.value(&compared, depth), self.operand(&compared, depth));
        if compared.is_float() && self.random.percent(15) {
            // Whether a NaN is quiet is the target's choice.
            let mask = self.random.below(256) << 2 | self.random.pick(&[0, 3]);
            return self.intrinsic(ty, "is.fpclass", &[&compared], &[a, I32.number(mask)]);
        }
        let predicate = self.random.one_of(match compared.is_float() {
            true => "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une",
            false => "eq ne ugt uge ult ule sgt sge slt sle",
        });
        self.compare(predicate, &a, &b)
    }

    fn float(&mut self, ty: &Ty, depth: u32) -> Value {
        let (kind, other) = (self.random.below(20), ty.with(self.plan.scalar(&mut self.random)));
        if kind < 5 {
            let opcode = match other.width() {
                _ if other.is_int() => self.random.one_of("sitofp uitofp"),
                width if width < ty.width() => "fpext",
                _ => "fptrunc",
            };
            let source = self.value(&other, depth);
            return self.cast(opcode, &source, ty);
        }
        let a = self.value(ty, depth);
        let (name, arguments) = match kind {
            5..=11 => {
                let opcode =
                    if self.random.percent(2) { "frem" } else { self.random.one_of("fadd fsub fmul fmul fdiv") };
                let b = self.operand(ty, depth);
                return if self.random.percent(80) { self.binary(opcode, &a, &b) } else { self.binary(opcode, &b, &a) };
            }
            12 => return self.emit(ty, format!("fneg {a}")),
            13..=15 => (self.random.one_of("fabs sqrt floor ceil trunc round rint nearbyint roundeven"), vec![a]),
            16 if self.random.percent(25) => {
                let exponent = self.operand(&ty.with(I32), depth);
                let exponent =
                    Some(self.random.pick(&[0, 20, 27])).map(|count| self.with_number("ashr", &exponent, count));
                return self.intrinsic(ty, "ldexp", &[ty, &ty.with(I32)], &[a, exponent.unwrap()]);
            }
            16 if self.plan.dialect.has_doubles => ("fma", vec![a, self.operand(ty, depth), self.operand(ty, depth)]),
            17 => ("copysign", vec![a, Some(self.operand(ty, depth)).map(|sign| self.without_nan(&sign)).unwrap()]),
            _ => (self.random.one_of("minnum maxnum minimum maximum"), vec![a, self.operand(ty, depth)]),
        };
        let result = self.intrinsic(ty, name, &[ty], &arguments);
        // `minnum` may give either zero, and adding one makes both positive.
        if name.ends_with("num") { self.with_number("fadd", &result, 0) } else { result }
    }

    fn vector(&mut self, ty: &Ty, depth: u32) -> Value {
        let lanes = ty.lanes().unwrap();
        if self.random.percent(50) {
            let (vector, element) = (self.operand(ty, depth), self.operand(ty.element(), depth));
            let index = self.index(lanes, depth);
            return self.emit(ty, format!("insertelement {vector}, {element}, {index}"));
        }
        let source_lanes = if self.random.percent(60) { lanes } else { self.plan.lanes(&mut self.random) };
        let source = ty.vector(source_lanes);
        let (a, b, is_splat) = (self.value(&source, depth), self.operand(&source, depth), self.random.percent(20));
        let mask = list((0..lanes).map(|_| I32.number(if is_splat { 0 } else { self.random.below(2 * source_lanes) })));
        self.emit(ty, format!("shufflevector {a}, {b}, {} <{mask}>", I32.vector(lanes)))
    }

    /// An `i32` below `count`.
    pub fn index(&mut self, count: u32, depth: u32) -> Value {
        if self.random.percent(60) {
            return I32.number(self.random.below(count));
        }
        let number = self.value(&I32, depth);
        self.below(&number, count)
    }

    pub fn below(&mut self, number: &Value, bound: u32) -> Value {
        match bound.is_power_of_two() {
            true => self.with_number("and", number, bound - 1),
            false => self.with_number("urem", number, bound),
        }
    }

    fn reduction(&mut self, ty: &Ty, depth: u32) -> Option<Value> {
        if !self.plan.has_vectors || ty.width() == 0 {
            return None;
        }
        let lanes = self.plan.lanes(&mut self.random);
        let vector = self.value(&ty.vector(lanes), depth);
        let (name, arguments) = match (self.random.percent(70), ty.is_float()) {
            (true, _) => {
                let index = self.index(lanes, depth);
                return Some(self.emit(ty, format!("extractelement {vector}, {index}")));
            }
            (_, true) => (self.random.one_of("fadd fmul"), vec![self.operand(ty, depth), vector]),
            _ => (self.random.one_of("add mul and or xor smin smax umin umax"), vec![vector]),
        };
        Some(self.intrinsic(ty, &format!("vector.reduce.{name}"), &[&ty.vector(lanes)], &arguments))
    }

    fn reinterpretation(&mut self, ty: &Ty, depth: u32) -> Option<Value> {
        let element = self.plan.scalar(&mut self.random);
        let source = match (ty.bits() / element.width(), ty.bits() % element.width()) {
            (1, 0) => element,
            (lanes @ 2..=16, 0) if self.plan.has_vectors => element.vector(lanes),
            _ if (1..=64).contains(&ty.bits()) => Ty::Int(ty.bits()),
            _ => return None,
        };
        let value = self.value(&source, depth);
        let value = self.without_nan(&value);
        let cast = self.cast("bitcast", &value, ty);
        Some(self.without_nan(&cast))
    }

    fn aggregate(&mut self, ty: &Ty, depth: u32) -> Value {
        let members = ty.members();
        let changed = self.random.below(members.len() as u32 + 1) as usize;
        let mut whole = if changed < members.len() { self.value(ty, depth) } else { ty.literal("poison") };
        for (index, member) in members.iter().enumerate().filter(|it| changed == it.0 || changed == members.len()) {
            let member = self.operand(member, depth);
            whole = self.emit(ty, format!("insertvalue {whole}, {member}, {index}"));
        }
        whole
    }

    fn member(&mut self, ty: &Ty, depth: u32) -> Option<Value> {
        let whole = self.plan.aggregates.iter().rfind(|whole| whole.members().contains(ty))?.clone();
        let fitting: Vec<usize> = (0..whole.members().len()).filter(|&index| whole.members()[index] == *ty).collect();
        let (whole, index) = (self.value(&whole, depth), self.random.pick(&fitting));
        Some(self.emit(ty, format!("extractvalue {whole}, {index}")))
    }
}
