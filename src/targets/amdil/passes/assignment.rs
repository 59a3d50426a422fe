//! Gives each value lanes of a register.
//!
//! ```text
//! %0:i32 = WORK_ITEM #global_id, 0             $r65.x = WORK_ITEM #global_id, 0
//! %1:i64 = MOVE i64 7                    =>    $r65.zw = MOVE i64 7
//! %2:i32 = ADD_i32 %0, i32 1                   $r65.x = ADD_i32 $r65.x, i32 1
//! ```
//!
//! A linear scan: values are taken in the order in which they start to live, and each gets the lowest free lanes that
//! suit it. Registers never run out, so nothing is spilled. A call saves no register, so a function's registers lie
//! above those of all that it calls.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use cranelift_entity::SecondaryMap;

use super::super::call_graph::CallGraph;
use super::super::instructions as il;
use super::super::memory::GLOBAL;
use super::super::registers::{FIRST_TEMPORARY, Lanes, REGISTER_LIMIT, RESERVED, lane_count, lanes, passing};
use crate::analysis::Cfg;
use crate::diagnostic::{Problem, Result};
use crate::ir::{Editor, Function, GlobalId, Inst, Operand, Properties, Value, explain, op};
use crate::passes::machine::liveness::analyze;
use crate::passes::machine::queries::{as_copy, counted};
use crate::pipeline::{Context, ModuleEditor, Pass, Phase, Plan, Rule, Target};
use crate::sorting::Sorting;

pub const PASS: Pass = Pass {
    id: "amdil-register-assignment",
    title: "Assign registers and lanes",
    explanation: "A register has four lanes, so it holds four scalars, two 64-bit values or one vector. Each value gets \
        the lowest lanes that are free for as long as it lives. All functions share the registers and a call saves \
        none, so a function's lie above those of all that it calls. That is why recursion is refused here.",
    phase: Phase::Allocate,
    establishes: Properties::ALLOCATED,
    rules: &[&[ASSIGN, IDLE_COPY]],
    module: Some(plan),
    function: Some(run),
    ..Pass::REQUIRED
};

const ASSIGN: Rule = Rule::essential("assign-lanes", "A value gets the lowest lanes that are free while it lives.");
const IDLE_COPY: Rule = Rule::essential("drop-idle-copy", "A copy between the same lanes, or of nothing, is removed.");

/// The first register of each function.
type Starts = SecondaryMap<GlobalId, u32>;

/// Only a function that is called has to be scanned this early, to learn where its callers may start.
fn plan(module: &mut ModuleEditor) -> Result<Plan> {
    let graph = CallGraph::new(module.header(), module.functions)?;
    let floor = module.functions.iter().map(end_of_passing).fold(FIRST_TEMPORARY, u32::max);
    let mut starts = Starts::new();
    graph.stack(floor.into(), &mut |index, start| {
        let function = &module.functions[index];
        starts[function.global] = start.min(REGISTER_LIMIT.into()) as u32;
        start + if graph.is_called[index] { Scan::of(function, module.target).registers.into() } else { 0 }
    });
    Ok(Some(Arc::new(starts)))
}

/// The register after the last that passes one of a function's parameters or results.
fn end_of_passing(function: &Function) -> u32 {
    let boundaries = function.all_insts().filter(|&inst| matches!(function.opcode(inst), il::ARGUMENTS | il::RESULTS));
    let passed = boundaries.flat_map(|inst| passing(function.operands(inst).iter().map(|&it| function.ty(it))));
    passed.map(|lanes| lanes.number + 1).max().unwrap_or(0)
}

/// Registers are counted from 0 here.
struct Scan {
    homes: SecondaryMap<Value, Option<Lanes>>,
    registers: u32,
    /// For every 64 registers and each lane, those in which it is taken.
    taken: Vec<[u64; 4]>,
}

impl Scan {
    fn of(function: &Function, target: &dyn Target) -> Scan {
        let liveness = analyze(target, function, &Cfg::new(function));
        let life = |value: Value| {
            let lanes = || liveness.lanes(value).map(|lane| liveness.segments(lane));
            let start = lanes().filter_map(|segments| Some(segments.first()?.start)).min()?;
            Some((start, value, lanes().filter_map(|segments| Some(segments.last()?.end)).max()?))
        };
        let mut lives: Vec<(u32, Value, u32)> = liveness.values().filter_map(life).collect();
        lives.order();
        let mut scan = Scan { homes: SecondaryMap::new(), registers: 0, taken: Vec::new() };
        let mut living: BinaryHeap<Reverse<(u32, Value)>> = BinaryHeap::new();
        for (start, value, end) in lives {
            while let Some(&Reverse((_, dead))) = living.peek().filter(|first| first.0.0 <= start) {
                living.pop();
                scan.homes[dead].into_iter().for_each(|home| scan.flip(home));
            }
            let home = scan.lowest_free(lane_count(function.ty(value)), wants_lane_x(function, value));
            scan.flip(home);
            (scan.homes[value], scan.registers) = (Some(home), scan.registers.max(home.number + 1));
            living.push(Reverse((end, value)));
        }
        scan
    }

    fn flip(&mut self, home: Lanes) {
        let lanes = &mut self.taken[home.number as usize / 64][home.first as usize..][..home.count as usize];
        lanes.iter_mut().for_each(|taken| *taken ^= 1 << (home.number % 64));
    }

    fn lowest_free(&mut self, count: u32, starts_at_x: bool) -> Lanes {
        let step = if starts_at_x { 4 } else { count.next_power_of_two() as usize };
        let within = |(index, taken): (usize, &[u64; 4])| {
            let free =
                |first: usize| taken[first..][..count as usize].iter().fold(0, |all, lane| all | lane).trailing_ones();
            let (bit, first) = (0..4).step_by(step).map(|first| (free(first), first as u32)).min()?;
            (bit < 64).then_some(Lanes { number: index as u32 * 64 + bit, first, count })
        };
        self.taken.iter().enumerate().find_map(within).unwrap_or_else(|| {
            self.taken.push([0; 4]);
            Lanes { number: (self.taken.len() as u32 - 1) * 64, first: 0, count }
        })
    }
}

/// A load from global memory puts its first word in lane x, and any other lane would cost a move.
fn wants_lane_x(function: &Function, value: Value) -> bool {
    let is_global_load = |inst: Inst| function.opcode(inst) == il::LOAD && function.attributes(inst).space == GLOBAL;
    function.definitions(value).any(|(inst, _)| is_global_load(inst))
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let start = cx.plan::<Starts>().map_or(FIRST_TEMPORARY, |starts| starts[edit.global]);
    let scan = Scan::of(edit, cx.target);
    let number = |index: u32| start + index + if start + index < RESERVED.start { 0 } else { RESERVED.len() as u32 };
    if number(scan.registers) >= REGISTER_LIMIT {
        let message = format!("this function and those that it calls need more than {REGISTER_LIMIT} registers");
        return Err(Problem::error(cx.header[edit.global].location, message));
    }
    let insts = edit.list_insts();
    for &inst in &insts {
        for index in 0..edit.operands(inst).len() {
            let operand = edit.operands(inst)[index];
            let Some(value) = operand.value() else { continue };
            let assigned = match (scan.homes[value], operand) {
                (Some(home), Operand::Part(_, part)) => {
                    lanes(number(home.number), home.first + u32::from(part.0), 1).into()
                }
                (Some(home), _) => lanes(number(home.number), home.first, home.count).into(),
                (None, _) => Operand::Undef(edit.ty(operand)),
            };
            edit.set_operand(inst, index, assigned);
        }
    }
    edit.add_properties(Properties::ALLOCATED);
    if edit.has_unexplained_edits() {
        let values = counted(scan.homes.values().flatten().count(), "value takes", "values share");
        let registers = counted(scan.registers as usize, "register", "registers");
        explain!(edit, ASSIGN.id, "{values} the lanes of {registers}, from r{} on.", number(0));
    }
    for inst in insts {
        if edit.opcode(inst) == op::IMPLICIT_DEF || as_copy(edit, inst).is_some_and(|(to, from)| to == from) {
            edit.remove(inst);
        }
    }
    if edit.has_unexplained_edits() {
        explain!(edit, IDLE_COPY.id, "{}", IDLE_COPY.explanation);
    }
    Ok(())
}
