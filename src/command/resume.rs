//! `--verify-resume`: every step is a whole program. Its text reads back as the same text, and a compile that goes
//! on from it ends with the same output.

use crate::api::open;
use crate::api::report::LineStarts;
use crate::diagnostic::{Location, Problem, Result};
use crate::pipeline::{Driver, Listing, Options, Schedule};

/// The text at each point that is worth a check.
#[derive(Default)]
pub struct Checkpoints(Vec<(usize, String)>);

impl Checkpoints {
    pub fn visit(&mut self, driver: &Driver) {
        let Some(stage) = driver.done().checked_sub(1) else { return };
        if driver.outcome(stage).changed || driver.schedule.stages[stage].pass.required {
            self.0.push((stage, driver.print()));
        }
    }

    pub fn verify(&self, schedule: &Schedule, options: &Options, output: &Listing) -> Result<()> {
        for (stage, text) in &self.0 {
            let label = &schedule.stages[*stage].label;
            let fault = |what: &str, detail: String| {
                Problem::bug(Location::UNKNOWN, format!("the text after `{label}` {what}")).with_help(detail)
            };
            let refused = |problem: Box<Problem>| fault("is refused", quote(text, &problem));
            let mut driver = open(text, &resuming(schedule, label, options)).map_err(refused)?;
            if let Some(detail) = first_difference(text, &driver.print()) {
                return Err(fault("reads back as something else", detail));
            }
            // Passes that were picked by hand are no stretch of the pipeline to go on in.
            if !options.run_passes.is_empty() {
                continue;
            }
            let resumed = driver.emit(Listing::default()).map_err(refused)?;
            if let Some(detail) = first_difference(&output.text, &resumed.text) {
                return Err(fault("compiles to other output", detail));
            }
        }
        Ok(())
    }
}

fn resuming(schedule: &Schedule, label: &str, options: &Options) -> Options {
    let last = schedule.stages.last().filter(|_| !schedule.emits && options.run_passes.is_empty());
    let options = Options {
        architecture: None,
        stop_before: None,
        stop_after: last.map(|stage| stage.label.clone()),
        run_passes: Vec::new(),
        verify: false,
        ..options.clone()
    };
    let target = &schedule.target;
    options.target(target.triple()).cpu(target.cpu()).level(schedule.settings.level).start_after(label)
}

fn quote(text: &str, problem: &Problem) -> String {
    let line = LineStarts::of(text).excerpt(text, problem).map_or("", |excerpt| excerpt.line);
    format!("{}\n{line}", problem.message)
}

fn first_difference(expected: &str, found: &str) -> Option<String> {
    (expected != found).then(|| {
        let same = expected.lines().zip(found.lines()).take_while(|(first, second)| first == second).count();
        let [expected, found] = [expected, found].map(|text| text.lines().nth(same).unwrap_or("(the end)"));
        format!("line {} was\n{expected}\nand is now\n{found}", same + 1)
    })
}
