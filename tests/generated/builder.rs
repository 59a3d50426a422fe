//! Writes instructions, and lets the shrinker cut pieces out.
//!
//! A program is a tree of *nodes*: expressions and statements, each with whatever guards make it well defined. A node
//! that is cut is generated all the same and then erased, so the rest of the program stays as it was.

use std::collections::{BTreeMap, BTreeSet};

use crate::helpers::Helper;
use crate::memory::Object;
use crate::program::Plan;
use crate::random::Random;
use crate::types::{I1, I32, Ty, Value, list};

/// What takes the place of a node.
#[derive(Clone, Copy, PartialEq)]
pub enum Cut {
    /// A constant; for a statement, nothing.
    Constant,
    /// A value from the input, which no pass can know.
    Input,
    /// The last value of the same type that it computed on the way.
    Operand,
}

pub type Cuts = BTreeMap<u32, Cut>;

pub struct Builder<'a> {
    pub random: Random,
    pub plan: Plan,
    cuts: &'a Cuts,
    nodes: u32,
    /// The nodes that are still in the program, each with whether it has a value.
    pub visible: Vec<(u32, bool)>,
    names: u32,
    /// The body of the function being written.
    pub text: String,
    /// What goes at the top of its entry block.
    pub allocas: String,
    pub block: String,
    /// The values that may be used here.
    pub values: Vec<Value>,
    pub objects: Vec<Object>,
    pub helpers: Vec<Helper>,
    pub declarations: BTreeSet<String>,
    /// How many more nodes the function may get before expressions stop growing.
    pub budget: i32,
    pub loop_depth: u32,
    /// The result of the helper being written; `None` in the kernel.
    pub result: Option<Ty>,
}

impl<'a> Builder<'a> {
    pub fn new(random: Random, plan: Plan, cuts: &'a Cuts) -> Builder<'a> {
        Builder {
            random,
            plan,
            cuts,
            nodes: 0,
            visible: Vec::new(),
            names: 0,
            text: String::new(),
            allocas: String::new(),
            block: String::new(),
            values: Vec::new(),
            objects: Vec::new(),
            helpers: Vec::new(),
            declarations: BTreeSet::new(),
            budget: 0,
            loop_depth: 0,
            result: None,
        }
    }

    fn node(&mut self, ty: Option<&Ty>, generate: &mut dyn FnMut(&mut Self) -> Option<Value>) -> Option<Value> {
        let (id, start, block) = (self.nodes, self.text.len(), self.block.clone());
        let (first_value, first_node) = (self.values.len(), self.visible.len());
        (self.nodes, self.budget) = (id + 1, self.budget - 1);
        self.visible.push((id, ty.is_some()));
        let value = generate(self);
        match self.cuts.get(&id) {
            None => value,
            Some(Cut::Operand) => self.values[first_value..].iter().rfind(|it| Some(&it.ty) == ty).cloned().or(value),
            Some(&cut) => {
                self.text.truncate(start);
                self.visible.truncate(first_node + 1);
                self.block = block;
                self.values[first_value..].iter_mut().for_each(|value| *value = value.ty.number(1));
                ty.map(|ty| if cut == Cut::Input { self.input_at(ty, id) } else { ty.number(1) })
            }
        }
    }

    pub fn expression(&mut self, ty: &Ty, mut generate: impl FnMut(&mut Self) -> Value) -> Value {
        let value = self.node(Some(ty), &mut |this| Some(generate(this))).unwrap();
        self.values.push(value.clone());
        value
    }

    pub fn statement(&mut self, mut generate: impl FnMut(&mut Self)) {
        self.node(None, &mut |this| {
            generate(this);
            None
        });
    }

    /// Generates code whose values what follows may not use.
    pub fn scope<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let (values, objects) = (self.values.len(), self.objects.len());
        let result = generate(self);
        self.values.truncate(values);
        self.objects.truncate(objects);
        result
    }

    pub fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("%{stem}{}", self.names)
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text += &format!("  {}\n", line.as_ref());
    }

    pub fn start_block(&mut self, label: &str) {
        self.text += &format!("{}:\n", &label[1..]);
        self.block = label.into();
    }

    /// Emits an instruction and gives its name.
    pub fn define(&mut self, instruction: String) -> String {
        let name = self.name("v");
        self.line(format!("{name} = {instruction}"));
        name
    }

    pub fn emit(&mut self, ty: &Ty, instruction: String) -> Value {
        Value { ty: ty.clone(), text: self.define(instruction) }
    }

    pub fn binary(&mut self, opcode: &str, left: &Value, right: &Value) -> Value {
        self.emit(&left.ty, format!("{opcode} {left}, {}", right.text))
    }

    pub fn with_number(&mut self, opcode: &str, left: &Value, right: impl Into<i128>) -> Value {
        self.binary(opcode, left, &left.ty.number(right))
    }

    pub fn compare(&mut self, predicate: &str, left: &Value, right: &Value) -> Value {
        let opcode = if left.ty.is_float() { "fcmp" } else { "icmp" };
        self.emit(&left.ty.with(I1), format!("{opcode} {predicate} {left}, {}", right.text))
    }

    pub fn select(&mut self, condition: &Value, if_true: &Value, if_false: &Value) -> Value {
        self.emit(&if_true.ty, format!("select {condition}, {if_true}, {if_false}"))
    }

    pub fn cast(&mut self, opcode: &str, value: &Value, ty: &Ty) -> Value {
        if value.ty == *ty { value.clone() } else { self.emit(ty, format!("{opcode} {value} to {ty}")) }
    }

    /// An integer at another width.
    pub fn resize(&mut self, extension: &str, value: &Value, ty: &Ty) -> Value {
        self.cast(if value.ty.width() > ty.width() { "trunc" } else { extension }, value, ty)
    }

    pub fn lane(&mut self, vector: &Value, lane: u32) -> Value {
        self.emit(vector.ty.element(), format!("extractelement {vector}, {}", I32.number(lane)))
    }

    /// Calls `llvm.NAME`, which is overloaded on the given types.
    pub fn intrinsic(&mut self, result: &Ty, name: &str, overloads: &[&Ty], arguments: &[Value]) -> Value {
        let name = overloads.iter().fold(format!("@llvm.{name}"), |name, ty| format!("{name}.{}", ty.suffix()));
        self.declarations.insert(format!("declare {result} {name}({})", list(arguments.iter().map(|it| &it.ty))));
        self.emit(result, format!("call {result} {name}({})", list(arguments)))
    }

    /// A NaN's bits are the target's choice, so none may reach an integer or memory.
    pub fn without_nan(&mut self, value: &Value) -> Value {
        if !value.ty.is_float() {
            return value.clone();
        }
        let is_nan = self.compare("uno", value, value);
        self.select(&is_nan, &value.ty.number(7), value)
    }
}
