//! Views of the pipeline as text: dumps, diffs, remarks and the trace file.

use std::fmt::Write;

use serde::Serialize;

use super::{Console, Flags, refusal};
use crate::diagnostic::Result;
use crate::pipeline::{Driver, History, Remark, Schedule, Stage, Unit};
use crate::syntax::print_function;

const TRACE_VERSION: u32 = 1;

pub fn stages_named(schedule: &Schedule, flags: &Flags, flag: &str) -> Result<Vec<usize>> {
    if flags.is_set(&format!("{flag}-all")) {
        return Ok((0..schedule.stages.len()).collect());
    }
    let lists: Result<Vec<_>> = flags.list(flag).iter().map(|label| schedule.matching(label)).collect();
    Ok(lists?.concat())
}

pub struct Dumps {
    before: Vec<usize>,
    after: Vec<usize>,
    /// Empty for all.
    functions: Vec<String>,
}

impl Dumps {
    pub fn new(driver: &Driver, flags: &Flags) -> Result<Dumps> {
        let functions = flags.list("filter-print-funcs");
        if let Some(name) = functions.iter().find(|name| driver.module.header.find(name).is_none()) {
            return Err(refusal(format!("the input has no function `{name}`")));
        }
        let before = stages_named(&driver.schedule, flags, "print-before")?;
        Ok(Dumps { before, after: stages_named(&driver.schedule, flags, "print-after")?, functions })
    }

    fn shows(&self, function: &str) -> bool {
        self.functions.is_empty() || self.functions.iter().any(|name| name == function)
    }

    /// The stages next to a point that want it dumped.
    fn requests(&self, point: usize) -> impl Iterator<Item = (&'static str, usize)> {
        let after = point.checked_sub(1).filter(|stage| self.after.contains(stage)).map(|stage| ("After", stage));
        after.into_iter().chain(self.before.contains(&point).then_some(("Before", point)))
    }

    pub fn stops_at(&self, point: usize) -> bool {
        self.requests(point).next().is_some()
    }

    pub fn show_point(&self, driver: &Driver, console: &mut Console) {
        let header = &driver.module.header;
        for (when, stage) in self.requests(driver.done()) {
            console.note(&banner(when, &driver.schedule.stages[stage], ""));
            if self.functions.is_empty() {
                console.note(&driver.print());
                continue;
            }
            for function in driver.module.functions.iter().filter(|it| self.shows(&header[it.global].name)) {
                console.note(&print_function(header, function));
            }
        }
    }

    /// Serves `--print-changed` and `--trace`, and returns the text of `--explain`. A compile that was refused still
    /// shows the steps before the refusal.
    pub fn show_history(
        &self,
        history: &History,
        explained: &[usize],
        flags: &Flags,
        console: &mut Console,
    ) -> Result<Option<String>> {
        if let Some(style) = flags.value("print-changed") {
            let changed = |stage, unit| history.changed(stage, unit);
            self.changes(history, &changed, style == "diff").iter().for_each(|text| console.note(text));
        }
        if let Some(path) = flags.value("trace") {
            console.write(path, &[&trace_file(history)])?;
        }
        if explained.is_empty() || history.result.is_err() {
            return Ok(None);
        }
        let mut texts = self.changes(history, &|stage, _| explained.contains(&stage), true);
        for &stage in explained.iter().filter(|&&stage| texts[stage].is_empty()).collect::<Vec<_>>() {
            texts[stage] = format!("; *** {} changed nothing ***\n", history.schedule.stages[stage].label);
        }
        Ok(Some(texts.concat()))
    }

    /// The text for each stage. One walk down the pipeline for each function serves all stages.
    fn changes(&self, history: &History, wanted: &dyn Fn(usize, Unit) -> bool, as_diff: bool) -> Vec<String> {
        let mut texts = vec![String::new(); history.outcomes().len()];
        for unit in history.units().filter(|&unit| self.shows(history.name(unit))) {
            let subject = if unit == Unit::Header {
                "the globals".to_owned()
            } else {
                format!("@{}", history.name(unit).escape_debug())
            };
            let mut replay = history.replay(unit);
            for (index, text) in texts.iter_mut().enumerate().filter(|(index, _)| wanted(*index, unit)) {
                let stage = &history.schedule.stages[index];
                replay.skip_to(index + usize::from(!as_diff));
                if !as_diff {
                    text.push_str(&banner("After", stage, &format!(" on {subject}")));
                    text.extend(replay.lines().into_iter().map(|line| line.text + "\n"));
                    continue;
                }
                let (diff, journal) = replay.step_with_diff();
                let mut body = diff.to_string();
                for remark in &journal.remarks {
                    let _ = writeln!(body, "{}", Remark::from(remark));
                }
                if !body.is_empty() {
                    let _ = write!(text, "; *** {} on {subject} ***\n{body}", stage.label);
                }
            }
        }
        texts
    }
}

fn banner(when: &str, stage: &Stage, subject: &str) -> String {
    format!("; *** IR Dump {when} {} ({}){subject} ***\n", stage.pass.title, stage.pass.id)
}

#[derive(Serialize)]
struct TraceFile<'a> {
    version: u32,
    triple: &'a str,
    cpu: &'a str,
    level: u8,
    steps: Vec<TraceStep<'a>>,
}

#[derive(Serialize)]
struct TraceStep<'a> {
    pass: &'a str,
    changed: bool,
    /// Those that it changed.
    functions: Vec<&'a str>,
    remarks: Vec<TraceRemark<'a>>,
}

#[derive(Serialize)]
struct TraceRemark<'a> {
    /// Empty for a remark about the globals.
    function: &'a str,
    #[serde(flatten)]
    remark: Remark,
}

fn trace_file(history: &History) -> Vec<u8> {
    let History { schedule, .. } = history;
    let stages = schedule.stages.iter().zip(history.outcomes());
    let mut steps: Vec<TraceStep> = stages
        .map(|(stage, outcome)| TraceStep {
            pass: stage.pass.id,
            changed: outcome.changed,
            functions: Vec::new(),
            remarks: Vec::new(),
        })
        .collect();
    for unit in history.units() {
        let (function, mut replay) = (history.name(unit), history.replay(unit));
        for (index, step) in steps.iter_mut().enumerate() {
            step.functions.extend((unit != Unit::Header && history.changed(index, unit)).then_some(function));
            step.remarks
                .extend(replay.step().remarks.iter().map(|remark| TraceRemark { function, remark: remark.into() }));
        }
    }
    let (target, level) = (&schedule.target, schedule.settings.level);
    let file = TraceFile { version: TRACE_VERSION, triple: target.triple(), cpu: target.cpu(), level, steps };
    let mut json = serde_json::to_vec(&file).expect("strings, numbers and lists always make JSON");
    json.push(b'\n');
    json
}
