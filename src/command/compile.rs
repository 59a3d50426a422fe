//! Compiles the input and writes the output, with whatever views of the pipeline the flags ask for.

use super::dumps::{self, Dumps};
use super::resume::Checkpoints;
use super::{Console, Flags, refusal};
use crate::diagnostic::Result;
use crate::pipeline::{Driver, History, Listing, Options, Outcome, Schedule};

pub fn compile(
    mut driver: Driver,
    options: &Options,
    flags: &Flags,
    console: &mut Console,
    reading_time: f64,
) -> Result<()> {
    let explained = dumps::stages_named(&driver.schedule, flags, "explain")?;
    if let Some(last) = explained.iter().max() {
        driver.schedule.stop_at(last + 1);
    }
    driver.clock = flags.is_set("time-passes").then(|| console.clock());
    let dumps = Dumps::new(&driver, flags)?;
    let mut checkpoints = flags.is_set("verify-resume").then(Checkpoints::default);
    let mut watch = |driver: &mut Driver| descend(driver, &dumps, checkpoints.as_mut(), console);
    let finished = if flags.is_set("trace") || flags.is_set("print-changed") || !explained.is_empty() {
        let history = History::record(driver, &mut watch);
        let explanation = dumps.show_history(&history, &explained, flags, console)?;
        let (outcomes, History { schedule, warnings, result, writing_time, .. }) =
            (history.outcomes().to_vec(), history);
        console.warnings.extend(warnings);
        Finished { schedule, outcomes, listing: result?, explanation, writing_time }
    } else {
        let only_writes = !flags.is_set("verify-resume");
        let binary_only = only_writes && flags.value("filetype") == Some("obj");
        let listing = Listing { binary_only, pieces: only_writes.then(Vec::new), ..Listing::default() };
        let result = watch(&mut driver).and_then(|()| driver.emit(listing));
        console.warnings.append(&mut driver.warnings);
        let outcomes = (0..driver.done()).map(|stage| driver.outcome(stage).clone()).collect();
        // The process ends now, and that frees the module much faster than walking it would.
        std::mem::forget(driver.module);
        let Driver { schedule, writing_time, .. } = driver;
        Finished { schedule, outcomes, listing: result?, explanation: None, writing_time }
    };
    if let Some(checkpoints) = checkpoints {
        checkpoints.verify(&finished.schedule, options, &finished.listing)?;
    }
    if flags.is_set("time-passes") {
        console.note(&finished.times(reading_time));
    }
    finished.write(flags, console)
}

/// Goes through the pipeline, stopping only where something is to be seen.
fn descend(
    driver: &mut Driver,
    dumps: &Dumps,
    mut checkpoints: Option<&mut Checkpoints>,
    console: &mut Console,
) -> Result<()> {
    for point in 0..=driver.schedule.stages.len() {
        if checkpoints.is_some() || dumps.stops_at(point) {
            driver.run_to(point)?;
            dumps.show_point(driver, console);
            checkpoints.iter_mut().for_each(|checkpoints| checkpoints.visit(driver));
        }
    }
    Ok(())
}

struct Finished {
    schedule: Schedule,
    outcomes: Vec<Outcome>,
    listing: Listing,
    /// What `--explain` prints in place of the output.
    explanation: Option<String>,
    writing_time: f64,
}

impl Finished {
    fn write(&self, flags: &Flags, console: &mut Console) -> Result<()> {
        let last = match (flags.value("filetype"), &self.explanation) {
            (Some("null"), _) => return Ok(()),
            (_, Some(explanation)) => explanation.as_bytes(),
            (Some("obj"), _) if self.schedule.emits => self.listing.binary.as_deref().ok_or_else(|| {
                refusal(format!("{} has no binary form", self.schedule.target.name()))
                    .with_help("`--filetype=obj` is for SPIR-V; give the text to the target's assembler")
            })?,
            _ => self.listing.text.as_bytes(),
        };
        let earlier = self.listing.pieces.iter().flatten().map(|piece| piece.as_bytes());
        console.write(flags.value("o").unwrap_or("-"), &Vec::from_iter(earlier.chain([last])))
    }

    /// With several threads, a pass's time is the sum over all of them.
    fn times(&self, reading_time: f64) -> String {
        let passes = self.schedule.stages.iter().zip(&self.outcomes);
        let mut rows = vec![("(reading)", reading_time)];
        rows.extend(passes.map(|(stage, outcome)| (stage.label.as_str(), outcome.milliseconds)));
        rows.push(("(writing)", self.writing_time));
        let total: f64 = rows.iter().map(|row| row.1).sum();
        rows.push(("(total)", total));
        let line =
            |(name, time): &(&str, f64)| format!("{time:10.3} ms {:5.1}%  {name}\n", 100.0 * time / total.max(1e-9));
        rows.iter().map(line).collect()
    }
}
