//! Whole programs: a kernel `@k(input, output)` and the functions that it calls.

use crate::builder::{Builder, Cuts};
use crate::memory::{BYTES, Kind, OUTPUT_BYTES, Object, type_of};
use crate::random::Random;
use crate::types::{I1, I8, I32, Ty, Value, list};

const WORK_ITEMS: u32 = 2;

/// What a target can compile at all.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// Recursion and calls through pointers.
    pub has_call_stack: bool,
    pub has_doubles: bool,
    pub atomic_widths: &'static [u32],
}

/// The language that a program pretends to come from.
struct Source {
    triple: &'static str,
    kernel: &'static str,
    buffer: &'static str,
    constant_space: u32,
    /// The query for a work-item's position, as a result type, a name, and parameters with and without a value.
    position: [&'static str; 4],
    barrier: [&'static str; 3],
}

const OPENCL: Source = Source {
    triple: "spir-unknown-unknown",
    kernel: "spir_kernel",
    buffer: "ptr addrspace(1)",
    constant_space: 2,
    position: ["i32", "@_Z12get_local_idj", "i32 0", "i32"],
    barrier: ["@_Z7barrierj", "i32 1", "i32"],
};
const OPENCL_64: Source =
    Source { triple: "spir64-unknown-unknown", position: ["i64", "@_Z12get_local_idj", "i32 0", "i32"], ..OPENCL };
const CUDA: Source = Source {
    triple: "nvptx64-nvidia-cuda",
    kernel: "ptx_kernel",
    buffer: "ptr",
    constant_space: 4,
    position: ["i32", "@llvm.nvvm.read.ptx.sreg.tid.x", "", ""],
    barrier: ["@llvm.nvvm.barrier0", "", ""],
};

/// What one program is made of. Each keeps to a few types, so that its values meet each other often.
pub struct Plan {
    pub dialect: Dialect,
    source: &'static Source,
    scalars: Vec<Ty>,
    pub has_vectors: bool,
    lane_counts: [u32; 2],
    pub aggregates: Vec<Ty>,
}

impl Plan {
    fn new(random: &mut Random, dialect: Dialect) -> Plan {
        let mut scalar = || match random.below(20) {
            0..=4 => I32,
            5..=8 => Ty::Int(64),
            9..=11 => Ty::Int(random.pick(&[1, 8, 8, 16, 16])),
            12..=14 => Ty::Int(random.pick(&[2, 3, 7, 12, 24, 31, 33, 40, 48, 63, 65, 96, 128, 128, 130])),
            15 if dialect.has_doubles => Ty::Float(random.pick(&[16, 64])),
            16 if dialect.has_doubles => Ty::Float(64),
            _ => Ty::Float(32),
        };
        let mut scalars: Vec<Ty> = (0..4).map(|_| scalar()).collect();
        scalars.truncate(random.between(1, 4) as usize);
        let (source, has_vectors) = (random.pick(&[&OPENCL, &OPENCL_64, &CUDA]), random.percent(35));
        let lane_counts = [random.pick(&[2, 4]), random.pick(&[1, 2, 3, 4, 5, 8])];
        let mut plan = Plan { dialect, source, scalars, has_vectors, lane_counts, aggregates: Vec::new() };
        for _ in 0..random.pick(&[0, 0, 0, 1, 2]) {
            let aggregate = match random.between(1, 4) {
                length if random.percent(30) => Ty::Array(length, Box::new(plan.any(random))),
                length => Ty::Struct((0..length).map(|_| plan.any(random)).collect()),
            };
            plan.aggregates.push(aggregate);
        }
        plan
    }

    pub fn buffer_type(&self) -> &'static str {
        self.source.buffer
    }

    pub fn scalar(&self, random: &mut Random) -> Ty {
        random.pick(&self.scalars)
    }

    pub fn lanes(&self, random: &mut Random) -> u32 {
        random.pick(&self.lane_counts)
    }

    pub fn any(&self, random: &mut Random) -> Ty {
        match random.below(10) {
            0..=3 if self.has_vectors => self.scalar(random).vector(self.lanes(random)),
            4 | 5 if !self.aggregates.is_empty() => random.pick(&self.aggregates),
            _ => self.scalar(random),
        }
    }
}

/// A function that the kernel or a later helper may call. Its first parameters are the input and the output.
#[derive(Clone)]
pub struct Helper {
    name: String,
    result: Ty,
    /// Each with its attribute.
    parameters: Vec<(Ty, &'static str)>,
    /// Whether it takes a scratch object, as its last parameter.
    takes_scratch: bool,
}

pub struct Program {
    pub text: String,
    /// The flags of `stairwell run` that launch it.
    pub launch: Vec<String>,
    /// Its nodes, outermost first, each with whether it has a value.
    pub nodes: Vec<(u32, bool)>,
}

pub fn generate(seed: u64, dialect: Dialect, cuts: &Cuts) -> Program {
    let mut random = Random(seed.wrapping_mul(0x2545_F491_4F6C_DD1D));
    let plan = Plan::new(&mut random, dialect);
    let input =
        (0..(BYTES + 16 * WORK_ITEMS) / 4).map(|_| input_word(&mut random).to_string()).collect::<Vec<_>>().join(",");
    let mut builder = Builder::new(random, plan, cuts);
    let mut text = format!("target triple = \"{}\"\n\n{}\n", builder.plan.source.triple, builder.globals());
    for _ in 0..builder.random.pick(&[0, 0, 1, 2, 3]) {
        text += &builder.helper();
    }
    text += &builder.kernel();
    builder.declarations.iter().for_each(|declaration| text += &format!("{declaration}\n"));
    let arguments = format!("--args=[{input}],u32[0*{}]", OUTPUT_BYTES / 4 * WORK_ITEMS);
    Program {
        text,
        launch: vec!["--entry=k".into(), format!("--group-size={WORK_ITEMS}"), arguments],
        nodes: builder.visible,
    }
}

fn input_word(random: &mut Random) -> i32 {
    match random.below(8) {
        0 | 1 => random.pick(&[0, 0, -1, -1, 1, i32::MIN, i32::MAX, 0x8000, 0xFF]),
        2 => random.below(100) as i32 - 30,
        3 | 4 => (random.word() as i32 as f32 / 16_777_216.0).to_bits() as i32,
        _ => random.word() as i32,
    }
}

impl Builder<'_> {
    fn globals(&mut self) -> String {
        let table = Ty::Array(BYTES / 4, Box::new(I32)).constant(&mut self.random);
        let (space, bytes) = (self.plan.source.constant_space, Ty::Array(BYTES * WORK_ITEMS, Box::new(I8)));
        format!(
            "@table = internal addrspace({space}) constant {table}, align 16\n\
             @global = internal addrspace(1) global {bytes} zeroinitializer, align 16\n\
             @shared = internal addrspace(3) global {bytes} undef, align 16\n"
        )
    }

    /// A global's address, which in CUDA is usually made generic first.
    fn address_of(&mut self, global: &str, space: u32) -> String {
        let pointer = format!("ptr addrspace({space}) {global}");
        match self.plan.source.buffer == "ptr" && self.random.percent(70) {
            true => format!("ptr {}", self.define(format!("addrspacecast {pointer} to ptr"))),
            false => pointer,
        }
    }

    fn begin_function(&mut self, result: Option<Ty>, budget: u32) {
        (self.result, self.budget, self.block) = (result, budget as i32, "%entry".into());
        self.values.clear();
        self.objects = vec![Object { pointer: format!("{} %in", self.plan.source.buffer), kind: Kind::Constant }];
    }

    fn add_objects(&mut self) {
        if self.random.percent(25) {
            let pointer = self.address_of("@table", self.plan.source.constant_space);
            self.objects.push(Object { pointer, kind: Kind::Constant });
        }
        if self.random.percent(40) {
            let array = self.define(format!("alloca [{BYTES} x i8], align 16"));
            self.add_scratch(format!("ptr {array}"));
        }
        for _ in 0..self.random.below(4) {
            let ty = self.plan.any(&mut self.random);
            self.add_variable(&ty);
        }
    }

    fn end_function(&mut self, head: String, last: String) -> String {
        let (allocas, body) = (std::mem::take(&mut self.allocas), std::mem::take(&mut self.text));
        format!("define {head} {{\nentry:\n{allocas}{body}  {last}\n}}\n\n")
    }

    fn helper(&mut self) -> String {
        let (name, result) = (format!("@f{}", self.helpers.len()), self.plan.any(&mut self.random));
        let budget = self.random.between(5, 30);
        self.begin_function(Some(result.clone()), budget);
        let mut helper = Helper { name, result, parameters: Vec::new(), takes_scratch: self.random.percent(30) };
        let mut parameters = ["%in", "%out"].map(|name| format!("{} {name}", self.plan.source.buffer)).to_vec();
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
        let result = self.value(&helper.result, 4);
        let head = format!("internal {} {}({})", helper.result, helper.name, list(parameters));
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
        let mut arguments = ["%in", "%out"].map(|name| format!("{} {name}", self.plan.source.buffer)).to_vec();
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
        arguments.extend([recursion.to_string()].into_iter().chain(scratch));
        Some(self.emit(&helper.result, format!("call {} {callee}({})", helper.result, list(arguments))))
    }

    fn kernel(&mut self) -> String {
        let (source, budget) = (self.plan.source, self.random.pick(&[15, 30, 60, 120]));
        self.begin_function(None, budget);
        let [ty, query, argument, parameter] = source.position;
        self.declarations.insert(format!("declare {ty} {query}({parameter})"));
        let position = format!("{ty} {}", self.define(format!("call {ty} {query}({argument})")));
        self.line(format!("%in = getelementptr inbounds [16 x i8], {} %input, {position}", source.buffer));
        self.line(format!(
            "%out = getelementptr inbounds [{OUTPUT_BYTES} x i8], {} %output, {position}",
            source.buffer
        ));
        self.add_objects();
        for (global, space) in [("global", 1), ("shared", 3)] {
            if self.random.percent(30) {
                let all = self.address_of(&format!("@{global}"), space);
                self.line(format!("%atomic.{global} = getelementptr inbounds [{BYTES} x i8], {all}, {position}"));
                self.add_scratch(format!("{} %atomic.{global}", type_of(&all)));
            }
        }
        while self.budget > 0 {
            let depth = self.random.between(2, 5);
            self.statement(|this| this.any_statement(depth));
        }
        for helper in self.helpers.clone() {
            self.statement(|this| this.call(&helper.result, 1).iter().for_each(|result| this.observe(result)));
        }
        self.finish_kernel();
        let head = format!("{} void @k({buffer} %input, {buffer} %output)", source.kernel, buffer = source.buffer);
        self.end_function(head, "ret void".into())
    }

    /// Observes some of what is left in registers and in memory, and what the other work-item left in shared memory.
    fn finish_kernel(&mut self) {
        let mut types: Vec<Ty> = (0..3).map(|_| self.plan.any(&mut self.random)).collect();
        if self.objects.iter().any(|object| object.pointer.ends_with(".shared")) && self.random.percent(50) {
            self.statement(|this| {
                let [barrier, argument, parameter] = this.plan.source.barrier;
                this.declarations.insert(format!("declare void {barrier}({parameter}) convergent"));
                this.line(format!("call void {barrier}({argument})"));
                let index = I32.number(this.random.below(BYTES / 4 * WORK_ITEMS));
                let address = this.offset("ptr addrspace(3) @shared", &I32, &index);
                let word = this.emit(&I32, format!("load i32, {address}, align 4"));
                this.observe(&word);
            });
        }
        types.extend([Ty::Int(64), I32]);
        for ty in types {
            self.statement(|this| this.load(&ty, 0).iter().for_each(|value| this.observe(value)));
        }
        // Using early values late keeps many alive at once.
        for _ in 0..self.random.pick(&[0, 2, 8, 24]).min(self.values.len()) {
            let value = self.random.pick(&self.values);
            self.statement(|this| this.observe(&value));
        }
    }
}
