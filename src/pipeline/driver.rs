//! Runs a schedule over a module.
//!
//! The module parts of passes cut the schedule into segments. Within a segment all passes run on one function before
//! the next is touched: the function stays in the cache, and other threads can take other functions.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::context::{Analyses, ModuleRemark};
use super::emission::write_body;
use super::target::BodyWriter;
use super::{Body, Context, Listing, ModuleEditor, Plan, Schedule};
use crate::diagnostic::{Location, Problem, Result};
use crate::ir::journal::Journal;
use crate::ir::{Editor, Effects, Function, GlobalId, Header, Module};
use crate::syntax::print_module;

/// Milliseconds since any fixed moment. The compiler has no clock of its own.
pub type Clock = fn() -> f64;

/// What one stage did to the whole module.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub changed: bool,
    /// A rewrite may have changed how floats round.
    pub inexact: bool,
    /// 0 without a clock.
    pub milliseconds: f64,
    /// Kept only for a trace, in the order of the functions.
    pub(super) changes: Vec<Change>,
}

/// How much one stage changed one function.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub function: GlobalId,
    pub added: u32,
    pub removed: u32,
    pub altered: u32,
}

/// What the module part of a stage did: all that a replay needs besides the function.
pub(super) struct ModuleStep {
    pub stage: usize,
    pub header: Arc<Header>,
    pub plan: Plan,
    pub changed: bool,
    pub remarks: Vec<ModuleRemark>,
    pub new_functions: Vec<Function>,
}

pub struct Driver {
    pub schedule: Schedule,
    pub module: Module,
    pub warnings: Vec<Problem>,
    pub clock: Option<Clock>,
    /// Whether to share the functions among the threads of rayon's pool.
    pub parallel: bool,
    /// The milliseconds spent on writing the output; 0 without a clock.
    pub writing_time: f64,
    /// One for each stage that has run.
    pub(super) outcomes: Vec<Outcome>,
    /// `None` unless tracing.
    pub(super) module_steps: Option<Vec<ModuleStep>>,
    /// The stage that refused the input, if one did.
    pub(super) failed_at: Option<usize>,
}

/// What a segment did to some of the functions.
#[derive(Default)]
struct Tally {
    outcomes: Vec<Outcome>,
    warnings: Vec<Problem>,
    failure: Option<(usize, Box<Problem>)>,
    bodies: Vec<Result<Body>>,
    writing_time: f64,
}

impl Driver {
    pub fn new(schedule: Schedule, module: Module, warnings: Vec<Problem>) -> Driver {
        let outcomes = Vec::new();
        Driver {
            schedule,
            module,
            warnings,
            clock: None,
            parallel: false,
            writing_time: 0.0,
            outcomes,
            module_steps: None,
            failed_at: None,
        }
    }

    /// The point that the module is at: how many stages have run.
    pub fn done(&self) -> usize {
        self.outcomes.len()
    }

    pub fn outcome(&self, stage: usize) -> &Outcome {
        &self.outcomes[stage]
    }

    /// After an error the module is half done, and of no more use.
    pub fn run_to(&mut self, point: usize) -> Result<()> {
        while self.done() < point {
            let first = self.done();
            let end = (first + 1..point).find(|&stage| self.has_module_part(stage)).unwrap_or(point);
            let plan = self.begin_segment(end)?;
            self.run_segment(first..end, &plan, None)?;
        }
        Ok(())
    }

    pub(super) fn has_module_part(&self, stage: usize) -> bool {
        self.schedule.stages[stage].pass.module.is_some()
    }

    /// Runs the module part of the stages from the next one up to `end`, if there are any.
    pub(super) fn begin_segment(&mut self, end: usize) -> Result<Plan> {
        let first = self.done();
        self.outcomes.resize_with(end, Outcome::default);
        if first == end { Ok(None) } else { self.run_module_part(first).inspect_err(|_| self.failed_at = Some(first)) }
    }

    /// The module as text from which a compile can go on.
    pub fn print(&self) -> String {
        print_module(&self.module, self.schedule.stamp(self.done()).as_ref())
    }

    pub(super) fn now(&self) -> f64 {
        self.clock.map_or(0.0, |clock| clock())
    }

    fn run_module_part(&mut self, index: usize) -> Result<Plan> {
        let stage = &self.schedule.stages[index];
        let Some(run) = stage.pass.module.filter(|_| !stage.disabled) else { return Ok(None) };
        let started = self.now();
        let header = std::mem::take(&mut self.module.header);
        let functions = if stage.pass.header_only { &[][..] } else { &self.module.functions };
        let mut editor = ModuleEditor::new(header, functions, &self.schedule);
        editor.remarks = self.module_steps.as_ref().map(|_| Vec::new());
        let mut plan = None;
        let result = guarded(&|| stage.label.clone(), &mut || run(&mut editor).map(|made| plan = made));
        let ModuleEditor { header, changed, remarks, warnings, new_functions, .. } = editor;
        self.module.header = header.clone();
        self.warnings.extend(warnings);
        result?;
        if let Some(steps) = &mut self.module_steps {
            let (plan, remarks, new_functions) = (plan.clone(), remarks.unwrap_or_default(), new_functions.clone());
            steps.push(ModuleStep { stage: index, header: header.clone(), plan, changed, remarks, new_functions });
        }
        if changed {
            self.module.functions.retain(|function| has_body(&header, function.global));
        }
        self.module.functions.extend(new_functions);
        self.outcomes[index].changed = changed;
        self.outcomes[index].milliseconds = self.now() - started;
        Ok(plan)
    }

    /// With a `writer`, each function is written when it leaves the segment, and only its text is kept.
    pub(super) fn run_segment(
        &mut self,
        stages: Range<usize>,
        plan: &Plan,
        writer: Option<&BodyWriter>,
    ) -> Result<Vec<Result<Body>>> {
        let mut functions = std::mem::take(&mut self.module.functions);
        let work = |functions: &mut [Function]| self.run_functions(functions, stages.clone(), plan, writer);
        let tallies = share_out(&mut functions, self.parallel, &work);
        if writer.is_none() {
            self.module.functions = functions;
        }
        let mut bodies = Vec::new();
        for tally in tallies {
            for (total, part) in self.outcomes[stages.clone()].iter_mut().zip(tally.outcomes) {
                total.changed |= part.changed;
                total.inexact |= part.inexact;
                total.milliseconds += part.milliseconds;
                total.changes.extend(part.changes);
            }
            self.warnings.extend(tally.warnings);
            bodies.extend(tally.bodies);
            self.writing_time += tally.writing_time;
            if let Some((stage, problem)) = tally.failure {
                self.failed_at = Some(stage);
                return Err(problem);
            }
        }
        Ok(bodies)
    }

    fn run_functions(
        &self,
        functions: &mut [Function],
        stages: Range<usize>,
        plan: &Plan,
        writer: Option<&BodyWriter>,
    ) -> Tally {
        let mut tally = Tally { outcomes: vec![Outcome::default(); stages.len()], ..Tally::default() };
        let is_tracing = self.module_steps.is_some();
        let mut scratch = Listing { marks: is_tracing.then(Vec::new), ..Listing::default() };
        let (current, mut written) = (Cell::new(stages.start), None);
        for function in functions {
            written.take().into_iter().for_each(|written| function.take_over_arenas(written));
            let name = &self.module.header[function.global].name;
            let place = || format!("{}` on `@{name}", self.schedule.stages[current.get()].label);
            if let Err(problem) = guarded(&place, &mut || self.descend(function, &stages, plan, &current, &mut tally)) {
                tally.failure = Some((current.get(), problem));
                break;
            }
            if let Some(write) = writer {
                let started = self.now();
                tally.bodies.push(write_body(write, function, &mut scratch));
                written = Some(std::mem::replace(function, Function::new(function.global)));
                tally.writing_time += self.now() - started;
                continue;
            }
            if !is_tracing {
                function.compact();
            }
            function.trim();
        }
        tally
    }

    /// Takes one function through one segment.
    fn descend(
        &self,
        function: &mut Function,
        stages: &Range<usize>,
        plan: &Plan,
        current: &Cell<usize>,
        tally: &mut Tally,
    ) -> Result<()> {
        let (header, analyses) = (&*self.module.header, RefCell::default());
        let mut started = self.now();
        for (index, outcome) in stages.clone().zip(&mut tally.outcomes) {
            current.set(index);
            let plan = if index == stages.start { plan } else { &None };
            let effects = self.schedule.run_stage(index, function, header, plan, &analyses, None)?;
            let ended = self.now();
            outcome.milliseconds += ended - std::mem::replace(&mut started, ended);
            outcome.inexact |= effects.inexact;
            if effects.changed() {
                outcome.changed = true;
                if self.module_steps.is_some() {
                    let Effects { added, removed, altered, .. } = effects;
                    outcome.changes.push(Change { function: function.global, added, removed, altered });
                }
            }
            tally.warnings.extend(effects.warnings);
            if self.schedule.settings.verify {
                crate::ir::verify_function(header, function)
                    .map_err(|problem| self.blame(index, function, &problem))?;
                started = self.now();
            }
        }
        Ok(())
    }

    fn blame(&self, stage: usize, function: &Function, problem: &Problem) -> Box<Problem> {
        let (pass, name) = (&self.schedule.stages[stage].label, &self.module.header[function.global].name);
        Problem::bug(problem.location, format!("`{pass}` left `@{name}` malformed: {}", problem.message))
    }
}

impl Schedule {
    /// The function part of one stage. A compile and a replay both come through here, so they cannot differ.
    #[inline]
    pub(super) fn run_stage(
        &self,
        index: usize,
        function: &mut Function,
        header: &Header,
        plan: &Plan,
        analyses: &RefCell<Analyses>,
        journal: Option<&mut Journal>,
    ) -> Result<Effects> {
        let stage = &self.stages[index];
        let flags = header.prototype(function).flags;
        let (target, settings) = (&*self.target, &self.settings);
        let cx = Context { header, target, settings, rules: &stage.rules, plan, flags, analyses };
        let idle = stage.disabled || (stage.pass.analysis && journal.is_none());
        let Some(run) = stage.pass.function.filter(|_| !idle && (stage.pass.required || cx.optimizes())) else {
            return Ok(Effects::default());
        };
        let mut edit = Editor::new(function, journal);
        run(&mut edit, &cx)?;
        edit.take_refusal()?;
        Ok(edit.finish())
    }
}

pub(super) fn has_body(header: &Header, global: GlobalId) -> bool {
    header.find(&header[global].name) == Some(global) && header[global].prototype().is_some_and(|it| it.defined)
}

/// Turns a panic into a report that names the pass. In wasm a panic traps instead, and the caller starts afresh.
pub(super) fn guarded(place: &dyn Fn() -> String, work: &mut dyn FnMut() -> Result<()>) -> Result<()> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Problem::bug(Location::UNKNOWN, format!("panic in `{}`: {}", place(), text.unwrap_or("no message"))))
    })
}

/// The tallies come back in the order of the functions, so the result does not depend on the threads.
#[cfg(not(target_arch = "wasm32"))]
fn share_out(
    functions: &mut [Function],
    parallel: bool,
    work: &(dyn Fn(&mut [Function]) -> Tally + Sync),
) -> Vec<Tally> {
    use rayon::prelude::*;

    const SHARES_PER_THREAD: usize = 16;
    if !parallel || functions.is_empty() {
        return vec![work(functions)];
    }
    let share = functions.len().div_ceil(rayon::current_num_threads() * SHARES_PER_THREAD);
    functions.par_chunks_mut(share).map(work).collect()
}

#[cfg(target_arch = "wasm32")]
fn share_out(functions: &mut [Function], _parallel: bool, work: &dyn Fn(&mut [Function]) -> Tally) -> Vec<Tally> {
    vec![work(functions)]
}
