//! The part of a target's pipeline that one compile runs.
//!
//! A *stage* is a row of the pipeline that will run. A *point* lies between stages: point 0 is the input, and point
//! `n` is the state after `n` stages. A pass that occurs twice is labelled as in llc: `dce`, then `dce,1`.

use std::ops::Range;
use std::sync::Arc;

use super::{Options, Pass, Phase, Pipeline, RuleIndex, Settings, Target, unknown};
use crate::diagnostic::{Location, Problem, Result};
use crate::ir::{Module, Properties};
use crate::syntax::Stamp;

pub struct Stage {
    pub pass: Pass,
    pub label: String,
    pub disabled: bool,
    pub(super) rules: RuleIndex,
}

pub struct Schedule {
    pub target: Arc<dyn Target>,
    pub settings: Settings,
    pub stages: Vec<Stage>,
    /// Whether the output is the target's own, and not IR.
    pub emits: bool,
    /// The last pass that machine IR had been through when it was read.
    resumed_after: Option<String>,
    /// The properties that passes before the first stage establish, and those that the others do.
    established: [Properties; 2],
}

fn refusal(message: String) -> Box<Problem> {
    Problem::error(Location::UNKNOWN, message)
}

impl Schedule {
    /// `stamp` is that of the input, if it is machine IR.
    pub fn new(
        target: Arc<dyn Target>,
        settings: Settings,
        options: &Options,
        stamp: Option<&Stamp>,
    ) -> Result<Schedule> {
        let table = Table::new(&*target, settings.level)?;
        let start = table.start(options, stamp)?;
        let stop = table.stop(options, start)?;
        let rows = match options.run_passes.is_empty() {
            true => (start..stop.unwrap_or(table.passes.len())).collect(),
            false => table.chosen(&options.run_passes, start)?,
        };
        let stage = |row: usize| {
            let pass = table.passes[row];
            let disabled = !pass.required && options.disabled_passes.iter().any(|id| id == pass.id);
            Stage { pass, label: table.labels[row].clone(), disabled, rules: RuleIndex::new(pass.rules, &settings) }
        };
        let stages = rows.into_iter().map(stage).collect();
        let emits = stop.is_none() && options.run_passes.is_empty();
        let resumed_after = stamp.map(|_| table.labels[start - 1].clone());
        let established = [&table.passes[..start], &table.passes[start..]]
            .map(|passes| passes.iter().fold(Properties::empty(), |all, pass| all | pass.establishes));
        Ok(Schedule { stages, emits, resumed_after, established, target, settings })
    }

    /// Refuses machine IR whose functions are not as far along as its first line says.
    pub fn check_properties(&self, module: &Module) -> Result<()> {
        let (Some(after), [before, later]) = (&self.resumed_after, self.established) else { return Ok(()) };
        for function in &module.functions {
            let wrong = (before - function.properties()) | (later & function.properties());
            if let Some((name, property)) = wrong.iter_names().next() {
                let (name, verb) =
                    (name.to_ascii_lowercase(), if before.contains(property) { "must" } else { "cannot" });
                let message = format!("after `{after}`, a function {verb} have the property `{name}`");
                return Err(Problem::error(module.header[function.global].location, message));
            }
        }
        Ok(())
    }

    /// Drops the stages after a point.
    pub fn stop_at(&mut self, point: usize) {
        self.stages.truncate(point);
        self.emits = false;
    }

    /// The stages that a label names. A bare id names every occurrence.
    pub fn matching(&self, label: &str) -> Result<Vec<usize>> {
        let named =
            |&index: &usize| self.stages[index].pass.id == label || same_label(&self.stages[index].label, label);
        let found: Vec<usize> = (0..self.stages.len()).filter(named).collect();
        if found.is_empty() {
            let table = Table::new(&*self.target, self.settings.level)?;
            table.find(label)?;
            return Err(refusal(format!("`{label}` is outside the part of the pipeline that runs")));
        }
        Ok(found)
    }

    /// The point after the first stage with this label, or 0 for `input`.
    pub fn point_after(&self, label: &str) -> Result<usize> {
        let is_input = label == "input" || self.resumed_after.as_deref() == Some(label);
        match self.matching(label) {
            Err(_) if is_input => Ok(0),
            found => Ok(found?[0] + 1),
        }
    }

    /// Whether a stage turns LLVM IR into machine IR. That respells every instruction, with an edit or without.
    pub fn translates(&self, stage: usize) -> bool {
        self.stamp(stage).is_none() && self.stamp(stage + 1).is_some()
    }

    /// What the text of a point must say for a compile to go on from it; `None` while it is LLVM IR.
    pub fn stamp(&self, point: usize) -> Option<Stamp> {
        let after = match self.stages[..point].last() {
            Some(stage) => (stage.pass.phase > Phase::Prepare).then(|| stage.label.clone()),
            None => self.resumed_after.clone(),
        };
        Some(Stamp {
            after: after?,
            target: self.target.name().to_owned(),
            triple: self.target.triple().to_owned(),
            cpu: self.target.cpu().to_owned(),
            features: self.target.features().to_owned(),
            level: self.settings.level,
            location: Location::UNKNOWN,
        })
    }
}

fn same_label(label: &str, given: &str) -> bool {
    label == given.strip_suffix(",0").unwrap_or(given)
}

/// The whole pipeline of one level.
struct Table<'a> {
    target: &'a dyn Target,
    level: u8,
    passes: Vec<Pass>,
    labels: Vec<String>,
}

impl Table<'_> {
    fn new(target: &dyn Target, level: u8) -> Result<Table<'_>> {
        let pipeline = target.pipeline(level);
        check_order(&pipeline)?;
        let passes: Vec<Pass> = pipeline.passes.into_iter().filter(|pass| level > 0 || pass.required).collect();
        let label = |(row, pass): (usize, &Pass)| match passes[..row].iter().filter(|other| other.id == pass.id).count()
        {
            0 => pass.id.to_owned(),
            earlier => format!("{},{earlier}", pass.id),
        };
        Ok(Table { target, level, labels: passes.iter().enumerate().map(label).collect(), passes })
    }

    fn find(&self, label: &str) -> Result<usize> {
        self.labels.iter().position(|known| same_label(known, label)).ok_or_else(|| self.missing(label))
    }

    fn missing(&self, label: &str) -> Box<Problem> {
        let has_it = |&level: &u8| {
            Table::new(self.target, level).is_ok_and(|table| table.labels.iter().any(|known| known == label))
        };
        if let Some(level) = [2, 3, 1, 0].into_iter().find(has_it) {
            return refusal(format!("`{label}` does not run at -O{}", self.level))
                .with_help(format!("it runs at -O{level}"));
        }
        if let Some((_, reason)) = self.target.pipeline(self.level).absent.iter().find(|absent| absent.0 == label) {
            return refusal(format!("{} has no pass `{label}`", self.target.name())).with_help(*reason);
        }
        let known: Vec<&str> = self.labels.iter().map(String::as_str).collect();
        let message = format!("unknown pass `{label}` for {}", self.target.name());
        unknown(message, label, &known, "`--list-passes` names the passes")
    }

    fn first_required(&self, rows: Range<usize>) -> Option<&str> {
        rows.into_iter().find(|&row| self.passes[row].required).map(|row| self.labels[row].as_str())
    }

    /// The first row that the input has not been through.
    fn start(&self, options: &Options, stamp: Option<&Stamp>) -> Result<usize> {
        let asked = options.start_after.as_deref().map(|label| self.find(label)).transpose()?;
        let Some(stamp) = stamp else {
            return match asked {
                Some(row) if self.passes[row].phase > Phase::Prepare => {
                    let label = &self.labels[row];
                    Err(refusal(format!("the input is LLVM IR, but after `{label}` comes machine IR"))
                        .with_help(format!("`--stop-after={label}` prints what `--start-after={label}` reads")))
                }
                _ => Ok(asked.map_or(0, |row| row + 1)),
            };
        };
        let at_stamp = |mut problem: Box<Problem>| {
            problem.location = stamp.location;
            problem
        };
        let stated = self.find(&stamp.after).map_err(at_stamp)?;
        let row = asked.unwrap_or(stated);
        if self.passes[stated].phase == Phase::Prepare {
            return Err(at_stamp(refusal(format!("after `{}` comes LLVM IR, not machine IR", stamp.after))));
        }
        if let Some(needed) = self.first_required(row.min(stated) + 1..row.max(stated) + 1) {
            let message = format!("the input is from after `{}`, not after `{}`", stamp.after, self.labels[row]);
            return Err(at_stamp(
                refusal(message).with_help(format!("`{needed}` lies between them and must run once")),
            ));
        }
        Ok(row + 1)
    }

    /// The first row that is not to run, if the user named one.
    fn stop(&self, options: &Options, start: usize) -> Result<Option<usize>> {
        let (label, past) = match (&options.stop_before, &options.stop_after) {
            (None, None) => return Ok(None),
            (Some(label), None) if options.run_passes.is_empty() => (label, 0),
            (None, Some(label)) if options.run_passes.is_empty() => (label, 1),
            _ => return Err(refusal("give only one of `--stop-before`, `--stop-after` and `--run-pass`".to_owned())),
        };
        let stop = self.find(label)? + past;
        match stop < start {
            true => {
                Err(refusal(format!("the input is from after `{}`, so it is past `{label}`", self.labels[start - 1])))
            }
            false => Ok(Some(stop)),
        }
    }

    /// The rows for `--run-pass`: the named ones, each after those without which it could not read its input.
    fn chosen(&self, labels: &[String], start: usize) -> Result<Vec<usize>> {
        let (mut rows, mut reached) = (Vec::new(), start);
        for label in labels {
            let row = self.runnable(label, reached)?;
            let on_llvm_ir = self.passes[row].phase == Phase::Prepare;
            // The first row is `retarget`, which is all that a pass on LLVM IR relies on.
            let needed = |&earlier: &usize| self.passes[earlier].required && (earlier == 0 || !on_llvm_ir);
            let earlier: Vec<usize> = (reached..row).filter(needed).filter(|earlier| !rows.contains(earlier)).collect();
            rows.extend(earlier);
            rows.push(row);
            if !on_llvm_ir {
                reached = row + 1;
            }
        }
        Ok(rows)
    }

    /// The first occurrence of a pass that can still run on code that has been through `reached` rows.
    fn runnable(&self, label: &str, reached: usize) -> Result<usize> {
        let first = self.find(label)?;
        let named = |&row: &usize| row == first || self.passes[row].id == label;
        (first..self.passes.len()).filter(named).find(|&row| self.first_required(row..reached).is_none()).ok_or_else(
            || {
                let last = self.first_required(first..reached).unwrap_or_default();
                refusal(format!("`{label}` cannot run on code that has been through `{last}`"))
                    .with_help(format!("`--stop-before={label}` prints what it can read"))
            },
        )
    }
}

pub(super) fn check_order(pipeline: &Pipeline) -> Result<()> {
    let passes = &pipeline.passes;
    let fault = |first: &str, then: &str, reason: &str| {
        Err(Problem::bug(Location::UNKNOWN, format!("`{first}` must come before `{then}`: {reason}")))
    };
    for constraint in &pipeline.constraints {
        let first = passes.iter().position(|pass| pass.id == constraint.first);
        let then = passes.iter().rposition(|pass| pass.id == constraint.then);
        if first.zip(then).is_some_and(|(first, then)| first > then) {
            return fault(constraint.first, constraint.then, constraint.reason);
        }
    }
    match passes.windows(2).find(|pair| pair[0].phase > Phase::Prepare && pair[1].phase == Phase::Prepare) {
        Some(pair) => fault(pair[1].id, pair[0].id, "it works on LLVM IR"),
        None => Ok(()),
    }
}
