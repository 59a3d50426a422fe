//! Statements and control flow. Every loop ends within a few trips.

use crate::builder::Builder;
use crate::types::{I1, I32, Ty, Value, list};

/// A value for a phi, and the block that it comes from.
type Incoming = (Value, String);

fn phi(ty: &Ty, incoming: &[Incoming]) -> String {
    format!("phi {ty} {}", list(incoming.iter().map(|(value, block)| format!("[ {}, {block} ]", value.text))))
}

impl Builder<'_> {
    pub fn statements(&mut self, most: u32, depth: u32) {
        for _ in 0..self.random.below(most + 1) {
            self.statement(|this| this.any_statement(depth));
        }
    }

    pub fn any_statement(&mut self, depth: u32) {
        let ty = self.plan.any(&mut self.random);
        let (kind, may_nest) = (self.random.below(20), depth > 0 && self.budget > 0);
        match kind {
            0 => self.move_bytes(depth / 2),
            1 if may_nest && self.loop_depth < 2 => self.sweep(depth - 1),
            19 if may_nest && self.loop_depth < 2 => self.walk(depth - 1),
            18 if may_nest && self.plan.dialect.has_dynamic_stack && self.random.percent(30) => {
                self.with_dynamic_array(depth - 1);
            }
            2 if may_nest && self.result.is_some() => self.early_return(depth - 1),
            3 if may_nest => self.with_short_lived_array(depth - 1),
            4..=7 if may_nest => self.control_flow(&ty, depth - 1).iter().for_each(|value| self.observe(value)),
            _ => {
                let value = self.value(&ty, depth);
                if kind < 12 { self.store(&value, depth / 2) } else { self.observe(&value) }
            }
        }
    }

    pub fn control_flow(&mut self, ty: &Ty, depth: u32) -> Option<Value> {
        Some(match self.random.below(10) {
            0..=3 => self.branches(ty, 2, depth),
            4 => Some(self.random.between(3, 8)).map(|arms| self.branches(ty, arms, depth / 2))?,
            _ if self.loop_depth == 2 => return None,
            5..=7 => self.counted_loop(ty, depth, |this, _, _| {
                this.statements(2, depth);
                this.value(ty, depth + 1)
            }),
            _ => self.tangle(ty, depth),
        })
    }

    /// Ends the block with a branch to two destinations, or a switch to more.
    fn branch(&mut self, to: &[String], depth: u32) {
        if let [if_true, if_false] = to {
            let condition = self.value(&I1, depth + 1);
            return self.line(format!("br {condition}, label {if_true}, label {if_false}"));
        }
        let ty = Ty::Int(self.random.pick(&[8, 13, 32, 32, 64]));
        let (first, step) = (self.random.pick(&[0, 0, 1, -3, 100]), self.random.pick(&[1, 1, 1, 2, 11]));
        let number = self.value(&ty, depth);
        let number = self.below(&number, (to.len() as u32 * step).next_power_of_two());
        let number = self.with_number("add", &number, first - 1);
        let case =
            |(label, index): (&String, u32)| format!("{}, label {label}", ty.number(first + (index * step) as i32));
        let cases: Vec<String> = to[1..].iter().zip(0..).map(case).collect();
        self.line(format!("switch {number}, label {} [ {} ]", to[0], cases.join(" ")));
    }

    /// A diamond, a triangle or a switch.
    fn branches(&mut self, ty: &Ty, arms: u32, depth: u32) -> Value {
        let mut labels: Vec<String> = (0..arms).map(|_| self.name("arm")).collect();
        let (join, mut incoming) = (self.name("join"), Vec::new());
        let direct = self.random.percent(40).then(|| self.operand(ty, depth));
        if direct.is_some() {
            labels[self.random.below(arms) as usize] = join.clone();
        }
        // Several cases may lead to one arm.
        let shared =
            labels[1..].iter().filter(|&label| arms > 2 && *label != join).take(self.random.pick(&[0, 0, 1, 9]));
        self.branch(&labels.iter().chain(shared).cloned().collect::<Vec<_>>(), depth);
        incoming.extend(direct.map(|value| (value, self.block.clone())));
        for label in labels.iter().filter(|&label| *label != join) {
            self.start_block(label);
            let value = self.scope(|this| {
                this.statements(1, depth);
                this.operand(ty, depth)
            });
            incoming.push((value, self.block.clone()));
            self.line(format!("br label {join}"));
        }
        self.start_block(&join);
        self.emit(ty, phi(ty, &incoming))
    }

    fn early_return(&mut self, depth: u32) {
        let labels = [self.name("leave"), self.name("stay")];
        self.branch(&labels, depth);
        self.start_block(&labels[0]);
        let result = self.scope(|this| this.operand(&this.result.clone().unwrap(), depth));
        self.line(format!("ret {result}"));
        self.start_block(&labels[1]);
    }

    /// An array whose lifetime markers let it share its memory with others.
    fn with_short_lived_array(&mut self, depth: u32) {
        let (name, ty) = (self.name("short"), Ty::Array(crate::memory::BYTES, Box::new(Ty::Int(8))));
        self.allocas += &format!("  {name} = alloca {ty}, align 16\n");
        self.scope(|this| {
            this.line(format!("call void @llvm.lifetime.start.p0(ptr {name})"));
            this.add_scratch(format!("ptr {name}"));
            this.statements(3, depth);
            this.line(format!("call void @llvm.lifetime.end.p0(ptr {name})"));
        });
        self.declarations.extend(["start", "end"].map(|end| format!("declare void @llvm.lifetime.{end}.p0(ptr)")));
    }

    /// A loop that carries a value. Its counter stays from 0 to 11, and it may start past its bound.
    pub fn counted_loop(
        &mut self,
        ty: &Ty,
        depth: u32,
        mut body: impl FnMut(&mut Self, &Value, &Value) -> Value,
    ) -> Value {
        let counter_type = Ty::Int(self.random.pick(&[32, 32, 32, 64, 16]));
        let (step, predicate) = self.random.pick(&[
            (1, "slt"),
            (1, "ult"),
            (1, "ne"),
            (1, "sle"),
            (2, "slt"),
            (3, "ule"),
            (-1, "sgt"),
            (-2, "sge"),
            (-1, "ne"),
        ]);
        let [low, high] =
            [4, 8].map(|count| self.index(count, depth / 2)).map(|index| self.resize("zext", &index, &counter_type));
        let high = if predicate == "ne" { self.with_number("or", &high, 4) } else { high };
        let (start, bound) = if step > 0 { (low, high) } else { (high, low) };
        let (initial, header, exit) = (self.operand(ty, depth), self.name("loop"), self.name("done"));
        let [counter, carried] = [&counter_type, ty].map(|ty| Value { ty: ty.clone(), text: self.name("v") });
        let before = self.block.clone();
        self.line(format!("br label {header}"));
        self.start_block(&header);
        let phis_at = self.text.len();

        self.loop_depth += 1;
        self.values.extend([counter.clone(), carried.clone()]);
        let result = body(self, &counter, &carried);
        self.loop_depth -= 1;
        let add = self.random.pick(&["add", "add nsw"]);
        let next = self.with_number(add, &counter, step);
        let again = self.compare(predicate, &next, &bound);
        self.line(format!("br {again}, label {header}, label {exit}"));

        let define = |value: &Value, first: Value, later: Value| {
            format!("  {} = {}\n", value.text, phi(&value.ty, &[(first, before.clone()), (later, self.block.clone())]))
        };
        let phis = define(&counter, start, next) + &define(&carried, initial, result.clone());
        self.text.insert_str(phis_at, &phis);
        self.start_block(&exit);
        result
    }

    /// Blocks that branch to each other at random, so that loops overlap and have several entries. They pass a few
    /// values around, swapping them as they go, and a supply of fuel whose end leads out.
    fn tangle(&mut self, ty: &Ty, depth: u32) -> Value {
        let count = self.random.between(2, 5) as usize;
        let labels: Vec<String> = (0..=count).map(|_| self.name("knot")).collect();
        let mut types = vec![I32, ty.clone(), ty.clone()];
        types.extend((0..self.random.below(3)).map(|_| self.plan.any(&mut self.random)));
        let mut state: Vec<Value> = types.iter().map(|ty| self.operand(ty, depth / 2)).collect();
        state[0] = I32.number(self.random.between(2, 9));
        // The values that each block is entered with.
        let mut edges: Vec<Vec<(Vec<Value>, String)>> = vec![Vec::new(); count + 1];
        let second = self.random.between(1, count as u32 - 1) as usize;
        self.branch(&[labels[0].clone(), labels[second].clone()], depth / 2);
        for to in [0, second] {
            edges[to].push((state.clone(), self.block.clone()));
        }

        self.loop_depth += 1;
        let mut phis = Vec::new();
        for (index, label) in labels.iter().enumerate() {
            self.start_block(label);
            state = types.iter().map(|ty| Value { ty: ty.clone(), text: self.name("v") }).collect();
            phis.push((self.text.len(), state.clone()));
            if index < count {
                let back =
                    Some(self.random.below(count as u32 + 1) as usize).filter(|&back| back != index + 1).unwrap_or(0);
                let next = self.scope(|this| this.knot(&state, [&labels[back], &labels[index + 1]], depth / 2));
                [back, index + 1].into_iter().for_each(|to| edges[to].push((next.clone(), self.block.clone())));
            }
        }
        self.loop_depth -= 1;

        for ((at, values), edges) in phis.iter().zip(&edges).rev() {
            for (index, value) in values.iter().enumerate() {
                let incoming: Vec<Incoming> =
                    edges.iter().map(|(state, block)| (state[index].clone(), block.clone())).collect();
                self.text.insert_str(*at, &format!("  {} = {}\n", value.text, phi(&value.ty, &incoming)));
            }
        }
        self.values.extend(state[2..].iter().cloned());
        state[1].clone()
    }

    /// One block of a tangle. Without fuel it goes to the second destination. Gives the state that it leaves with.
    fn knot(&mut self, state: &[Value], to: [&String; 2], depth: u32) -> Vec<Value> {
        self.values.extend(state.iter().cloned());
        self.statements(1, depth);
        let mut next = state.to_vec();
        next[0] = self.with_number("add", &state[0], -1);
        if self.random.percent(50) {
            next.swap(1, 2);
        }
        let changed = self.random.between(1, state.len() as u32 - 1) as usize;
        next[changed] = self.value(&state[changed].ty, depth + 1);
        let mut condition = self.compare("sgt", &state[0], &I32.number(0));
        if self.random.percent(60) {
            let wish = self.value(&I1, depth + 1);
            condition = self.binary("and", &condition, &wish);
        }
        self.line(format!("br {condition}, label {}, label {}", to[0], to[1]));
        next
    }
}
