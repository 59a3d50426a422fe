//! Whole programs: a kernel `@k(input, output)` and the functions that it calls.

use crate::builder::{Builder, Cuts};
use crate::memory::{BYTES, Kind, OUTPUT_BYTES, Object, type_of};
use crate::random::Random;
use crate::types::{I8, I32, Ty};

const WORK_ITEMS: u32 = 2;

/// What a target can compile at all.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// Recursion and calls through pointers.
    pub has_call_stack: bool,
    /// Pointers whose address space cannot be inferred.
    pub has_generic_pointers: bool,
    pub has_dynamic_stack: bool,
    /// Doubles, halves and fused multiply-adds.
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

    pub fn begin_function(&mut self, result: Option<Ty>, budget: u32) {
        (self.result, self.budget, self.block) = (result, budget as i32, "%entry".into());
        self.values.clear();
        self.objects = vec![Object { pointer: format!("{} %in", self.plan.source.buffer), kind: Kind::Constant }];
    }

    pub fn add_objects(&mut self) {
        if self.random.percent(25) {
            let pointer = self.address_of("@table", self.plan.source.constant_space);
            self.objects.push(Object { pointer, kind: Kind::Constant });
        }
        if self.random.percent(40) {
            // A large frame puts it out of reach of short offsets.
            let (skipped, align) = (self.random.pick(&[0, 0, 0, 4096, 20_000]), self.random.pick(&[16, 16, 16, 128]));
            let array = self.define(format!("alloca [{} x i8], align {align}", skipped + BYTES));
            let pointer = self.offset(&format!("ptr {array}"), &I8, &I32.number(skipped));
            self.add_scratch(pointer);
        }
        for _ in 0..self.random.below(4) {
            let ty = self.plan.any(&mut self.random);
            self.add_variable(&ty);
        }
    }

    pub fn end_function(&mut self, head: String, last: String) -> String {
        let (allocas, body) = (std::mem::take(&mut self.allocas), std::mem::take(&mut self.text));
        format!("define {head} {{\nentry:\n{allocas}{body}  {last}\n}}\n\n")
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
