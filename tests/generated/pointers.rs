//! Pointers as values: in phis, in comparisons, in integers and in memory.

use crate::builder::Builder;
use crate::memory::{BYTES, Kind, type_of};
use crate::types::{I32, Ty};

impl Builder<'_> {
    /// The same pointer, by a way that hides where it came from.
    pub fn disguise(&mut self, pointer: String) -> String {
        let ty = type_of(&pointer);
        if ty == "ptr" && !self.plan.dialect.has_generic_pointers {
            return pointer;
        }
        let instruction = if self.random.percent(50) {
            let number = self.define(format!("ptrtoint {pointer} to i64"));
            format!("inttoptr i64 {number} to {ty}")
        } else {
            let cell = self.name("cell");
            self.allocas += &format!("  {cell} = alloca {ty}\n");
            self.line(format!("store volatile {pointer}, ptr {cell}"));
            format!("load volatile {ty}, ptr {cell}")
        };
        format!("{ty} {}", self.define(instruction))
    }

    /// A loop that steps a pointer up or down to another, rewriting what it passes.
    pub fn walk(&mut self, depth: u32) {
        let Some(object) = self.pick_object(|kind| *kind == Kind::Scratch) else { return };
        let (ty, pointer_type) = (Ty::Int(8 << self.random.below(4)), type_of(&object.pointer));
        let (step, low) = (self.random.pick(&[1, 1, 2, -1]), self.random.below(3));
        let trips = self.index(6, depth / 2);
        let span = self.with_number("mul", &trips, i32::abs(step));
        let high = self.with_number("add", &span, low as i32 + step.abs());
        let [low, high] = [I32.number(low), high].map(|index| self.offset(&object.pointer, &ty, &index));
        let (first, last) = if step > 0 { (low, high) } else { (high, low) };

        let [header, exit, at, next] = ["walk", "walked", "at", "next"].map(|stem| self.name(stem));
        let before = self.block.clone();
        self.line(format!("br label {header}"));
        self.start_block(&header);
        let phi_at = self.text.len();
        self.loop_depth += 1;
        let old = self.emit(&ty, format!("load {ty}, {pointer_type} {at}, align {}", ty.width() / 8));
        self.values.push(old.clone());
        let change = self.operand(&ty, depth);
        let new = self.binary("xor", &old, &change);
        self.loop_depth -= 1;
        self.line(format!("store {new}, {pointer_type} {at}, align {}", ty.width() / 8));
        self.line(format!("{next} = getelementptr inbounds {ty}, {pointer_type} {at}, i32 {step}"));
        let predicate = self.random.pick(&["ne", if step > 0 { "ugt" } else { "ult" }]);
        let again = self.define(format!("icmp {predicate} {last}, {next}"));
        self.line(format!("br i1 {again}, label {header}, label {exit}"));
        let first = &first[pointer_type.len() + 1..];
        let phi = format!("  {at} = phi {pointer_type} [ {first}, {before} ], [ {next}, {} ]\n", self.block);
        self.text.insert_str(phi_at, &phi);
        self.start_block(&exit);
        self.observe(&new);
    }

    /// An array whose size is not known until it is reserved.
    pub fn with_dynamic_array(&mut self, depth: u32) {
        self.declarations.insert("declare ptr @llvm.stacksave.p0()".into());
        self.declarations.insert("declare void @llvm.stackrestore.p0(ptr)".into());
        let saved = self.define("call ptr @llvm.stacksave.p0()".into());
        let extra = self.index(64, depth);
        let size = self.with_number("add", &extra, BYTES);
        let array = self.define(format!("alloca i8, {size}, align 16"));
        self.scope(|this| {
            this.add_scratch(format!("ptr {array}"));
            this.statements(3, depth);
        });
        self.line(format!("call void @llvm.stackrestore.p0(ptr {saved})"));
    }
}
