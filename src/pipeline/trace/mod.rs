//! The record of a compile: which functions each stage changed, and by how much.
//!
//! That is all that it keeps, with the input and each version of the header. Text, edits and remarks come from a
//! [`Replay`] of the one function that someone looks at, so memory does not grow with passes times module size.

mod diff;
mod replay;
mod unified;

use std::sync::Arc;

use cranelift_entity::SecondaryMap;

pub use diff::{Diff, Line, Row, RowKind};
pub use replay::{At, Remark, Table};

use super::driver::{Change, ModuleStep, has_body};
use super::{Driver, Listing, Outcome, Schedule};
use crate::diagnostic::{Problem, Result};
use crate::ir::{Function, GlobalId, Header, Module};
use crate::syntax::print_module;

/// What can be looked at by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// All that is outside the functions' bodies.
    Header,
    Function(GlobalId),
}

/// A function as it first appeared.
pub struct Origin {
    pub function: Function,
    /// 0 for a function of the input; otherwise the point after the stage that made it.
    pub point: usize,
}

pub struct History {
    pub schedule: Schedule,
    pub warnings: Vec<Problem>,
    /// The output, or why there is none.
    pub result: Result<Listing>,
    /// See [`Driver::writing_time`].
    pub writing_time: f64,
    /// Those of the input first.
    pub origins: Vec<Origin>,
    positions: SecondaryMap<GlobalId, Option<u32>>,
    input_header: Arc<Header>,
    outcomes: Vec<Outcome>,
    module_steps: Vec<ModuleStep>,
}

impl History {
    /// Runs a driver that has not started. `watch` may take it through the stages at its own pace.
    pub fn record(mut driver: Driver, watch: &mut dyn FnMut(&mut Driver) -> Result<()>) -> History {
        let input = driver.module.clone();
        driver.module_steps = Some(Vec::new());
        let listing = Listing { marks: Some(Vec::new()), ..Listing::default() };
        let result = watch(&mut driver).and_then(|()| driver.emit(listing));
        let warnings = std::mem::take(&mut driver.warnings);
        // Functions go down one at a time, so a refusal leaves the later ones behind. They catch up here.
        while let Some(stage) = driver.failed_at.take() {
            (driver.module, driver.outcomes, driver.module_steps) = (input.clone(), Vec::new(), Some(Vec::new()));
            let _superseded = driver.run_to(stage);
        }
        let Driver { schedule, outcomes, module_steps, writing_time, .. } = driver;
        let mut module_steps = module_steps.unwrap_or_default();
        let mut origins: Vec<Origin> =
            input.functions.into_iter().map(|function| Origin { function, point: 0 }).collect();
        for step in &mut module_steps {
            origins.extend(step.new_functions.drain(..).map(|function| Origin { function, point: step.stage + 1 }));
        }
        let mut positions = SecondaryMap::new();
        for (position, origin) in origins.iter().enumerate() {
            positions[origin.function.global] = Some(position as u32);
        }
        let input_header = input.header;
        History { schedule, warnings, result, writing_time, origins, positions, input_header, outcomes, module_steps }
    }

    /// One for each stage that ran to its end.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// Its index in [`History::origins`].
    pub fn position(&self, function: GlobalId) -> Option<usize> {
        self.positions[function].map(|position| position as usize)
    }

    pub fn header(&self, point: usize) -> &Arc<Header> {
        self.module_steps.iter().rfind(|step| step.stage < point).map_or(&self.input_header, |step| &step.header)
    }

    /// The name that a function had first. It keeps it in the trace, whatever a pass calls it later.
    pub fn name(&self, unit: Unit) -> &str {
        self.origin(unit).map_or("", |origin| &self.header(origin.point)[origin.function.global].name)
    }

    pub fn origin(&self, unit: Unit) -> Option<&Origin> {
        let Unit::Function(function) = unit else { return None };
        self.position(function).map(|position| &self.origins[position])
    }

    fn module_step(&self, stage: usize) -> Option<&ModuleStep> {
        self.module_steps.iter().find(|step| step.stage == stage)
    }

    pub fn exists(&self, origin: &Origin, point: usize) -> bool {
        origin.point <= point && has_body(self.header(point), origin.function.global)
    }

    /// How the function part of a stage changed a function.
    pub fn change(&self, stage: usize, function: GlobalId) -> Option<&Change> {
        let changes = &self.outcomes[stage].changes;
        let found = changes.binary_search_by_key(&self.position(function), |change| self.position(change.function));
        found.ok().map(|index| &changes[index])
    }

    pub fn changed(&self, stage: usize, unit: Unit) -> bool {
        let header_changed = self.module_step(stage).is_some_and(|step| step.changed);
        let Some(origin) = self.origin(unit) else { return header_changed };
        self.change(stage, origin.function.global).is_some() || (header_changed && self.declared_anew(origin, stage))
    }

    /// Whether a stage's module part made a function, removed it, or changed its first line.
    fn declared_anew(&self, origin: &Origin, stage: usize) -> bool {
        let global = origin.function.global;
        match (self.exists(origin, stage), self.exists(origin, stage + 1)) {
            (true, true) => self.header(stage)[global] != self.header(stage + 1)[global],
            (before, after) => before != after,
        }
    }

    pub fn units(&self) -> impl Iterator<Item = Unit> {
        std::iter::once(Unit::Header).chain(self.origins.iter().map(|origin| Unit::Function(origin.function.global)))
    }

    pub fn changed_units(&self, stage: usize) -> Vec<Unit> {
        self.units().filter(|&unit| self.changed(stage, unit)).collect()
    }

    /// The whole module at a point, made by running every function down to it again.
    pub fn module_at(&self, point: usize) -> Module {
        let replayed = self.origins.iter().filter(|origin| self.exists(origin, point)).filter_map(|origin| {
            let mut replay = self.replay(Unit::Function(origin.function.global));
            replay.skip_to(point);
            replay.into_function()
        });
        Module { header: self.header(point).clone(), functions: replayed.collect() }
    }

    /// What `--stop-after` prints.
    pub fn text_at(&self, point: usize) -> String {
        print_module(&self.module_at(point), self.schedule.stamp(point).as_ref())
    }
}
