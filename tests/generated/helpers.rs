//! The functions that a kernel calls, and their calls.

use crate::builder::Builder;
use crate::memory::{Kind, Object, type_of};
use crate::types::{I1, I32, Ty, Value, list};

/// A function that the kernel or a later helper may call. Its first parameters are the input and the output.
#[derive(Clone)]
pub struct Helper {
    name: String,
    pub result: Ty,
    /// Each with its attribute.
    parameters: Vec<(Ty, &'static str)>,
    /// Whether it takes a scratch object, as its last parameter.
    takes_scratch: bool,
}

impl Builder<'_> {
    pub fn helper(&mut self) -> String {
        let (name, result) = (format!("@f{}", self.helpers.len()), self.plan.any(&mut self.random));
        let budget = self.random.between(5, 30);
        self.begin_function(Some(result.clone()), budget);
        let mut helper = Helper { name, result, parameters: Vec::new(), takes_scratch: self.random.percent(30) };
        let mut parameters = ["%in", "%out"].map(|name| format!("{} {name}", self.plan.buffer_type())).to_vec();
        for _ in 0..self.random.pick(&[0, 1, 2, 3, 7]) {
            let (ty, name) = (self.plan.any(&mut self.random), self.name("p"));
            let attribute = match ty {
                Ty::Int(..32) => self.random.pick(&["", "zeroext", "signext"]),
                Ty::Struct(_) if self.random.percent(50) => "byval",
                _ => "",
            };
            if attribute == "byval" {
                parameters.push(format!("ptr byval({ty}) {name}"));
                self.objects.push(Object { pointer: format!("ptr {name}"), kind: Kind::Variable(ty.clone()) });
            } else {
                parameters.push(format!("{ty} {attribute} {name}").replace("  ", " "));
                self.values.push(Value { ty: ty.clone(), text: name });
            }
            helper.parameters.push((ty, attribute));
        }
        parameters.push("i32 %depth".into());
        if helper.takes_scratch {
            parameters.push("ptr %scratch".into());
            self.objects.push(Object { pointer: "ptr %scratch".into(), kind: Kind::Scratch });
        }
        self.add_objects();
        if self.plan.dialect.has_call_stack && self.random.percent(25) {
            self.statement(|this| this.recurse(&helper));
        }
        self.statements(2, 3);
        let ty = helper.result.clone();
        let result = self.expression(&ty, |this| this.call(&ty, 2).unwrap_or_else(|| this.value(&ty, 4)));
        let attributes = self.random.pick(&["", "", "", " optsize", " noinline optnone", " noinline"]);
        let head = format!("internal {} {}({}){attributes}", helper.result, helper.name, list(parameters));
        self.helpers.push(helper);
        self.end_function(head, format!("ret {result}"))
    }

    fn recurse(&mut self, helper: &Helper) {
        let (depth, [deeper, after]) =
            (Value { ty: I32, text: "%depth".into() }, ["deeper", "after"].map(|it| self.name(it)));
        let goes_on = self.compare("sgt", &depth, &I32.number(0));
        self.line(format!("br {goes_on}, label {deeper}, label {after}"));
        self.start_block(&deeper);
        self.scope(|this| {
            let left = this.with_number("add", &depth, -1);
            this.call_helper(helper, &helper.name, left, 1).iter().for_each(|result| this.observe(result));
        });
        self.line(format!("br label {after}"));
        self.start_block(&after);
    }

    /// A call of a helper that returns this type.
    pub fn call(&mut self, ty: &Ty, depth: u32) -> Option<Value> {
        let fitting: Vec<Helper> = self.helpers.iter().filter(|helper| helper.result == *ty).cloned().collect();
        if fitting.is_empty() || self.loop_depth > u32::from(self.result.is_none()) {
            return None;
        }
        let helper = self.random.pick(&fitting);
        let mut callee = helper.name.clone();
        if self.plan.dialect.has_call_stack && self.random.percent(15) {
            let is_twin = |other: &&Helper| {
                (&other.parameters, other.takes_scratch) == (&helper.parameters, helper.takes_scratch)
            };
            let (twin, condition) = (fitting.iter().rfind(is_twin)?, self.value(&I1, depth));
            callee = self.define(format!("select {condition}, ptr {callee}, ptr {}", twin.name));
        }
        let recursion = I32.number(self.random.below(3));
        self.call_helper(&helper, &callee, recursion, depth)
    }

    fn call_helper(&mut self, helper: &Helper, callee: &str, recursion: Value, depth: u32) -> Option<Value> {
        let is_private = |object: &&Object| object.kind == Kind::Scratch && type_of(&object.pointer) == "ptr";
        let scratch =
            if helper.takes_scratch { Some(self.objects.iter().rfind(is_private)?.pointer.clone()) } else { None };
        let mut arguments = ["%in", "%out"].map(|name| format!("{} {name}", self.plan.buffer_type())).to_vec();
        for (ty, attribute) in &helper.parameters {
            let value = self.operand(ty, depth.min(2));
            arguments.push(if *attribute == "byval" {
                let copy = self.name("copy");
                self.allocas += &format!("  {copy} = alloca {ty}\n");
                self.line(format!("store {value}, ptr {copy}"));
                format!("ptr byval({ty}) {copy}")
            } else {
                format!("{ty} {attribute} {}", value.text).replace("  ", " ")
            });
        }
        let sees_frame = scratch.is_some() || helper.parameters.iter().any(|parameter| parameter.1 == "byval");
        let call = if sees_frame { "call" } else { "tail call" };
        arguments.extend([recursion.to_string()].into_iter().chain(scratch));
        Some(self.emit(&helper.result, format!("{call} {} {callee}({})", helper.result, list(arguments))))
    }
}
