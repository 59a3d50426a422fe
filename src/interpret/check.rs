//! `--check-passes`: runs every step that changed something, and compares each with the one before it.

use super::launch::Element;
use super::{Argument, Launch, Number, Outcome, run};
use crate::diagnostic::{Location, Problem, Result};
use crate::pipeline::Driver;

/// For a launch that states none.
const DEFAULT_TOLERANCE: f64 = 1e-4;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Same,
    /// Floats differ, but within this tolerance, after a step that may round differently.
    Close(f64),
    /// The first difference.
    Differs(String),
}

#[derive(Debug)]
pub struct Check {
    /// How many stages had run.
    pub point: usize,
    pub verdict: Verdict,
}

#[derive(Debug)]
pub struct Checked {
    /// The input and each step that ran, up to the first that differs.
    pub checks: Vec<Check>,
    /// That of the last of them. If the input itself faults, nothing else is run.
    pub outcome: Outcome,
    /// Where the input computed poison, if it did: a reason for a difference that is no pass's fault.
    pub poison: Option<Location>,
}

/// Takes the driver on to the point `until`, or to the first step that computes something else.
pub fn check_passes(driver: &mut Driver, launch: &Launch, until: usize) -> Result<Checked> {
    let outcome = run(&driver.module, &*driver.schedule.target, launch, None)?;
    let checks = vec![Check { point: driver.done(), verdict: Verdict::Same }];
    let mut checked = Checked { checks, poison: outcome.poison, outcome };
    while driver.done() < until && checked.outcome.fault.is_none() && checked.difference().is_none() {
        let stage = driver.done();
        driver.run_to(stage + 1)?;
        if driver.outcome(stage).changed {
            let outcome = run(&driver.module, &*driver.schedule.target, launch, None)?;
            let may_round = driver.outcome(stage).inexact || checked.outcome.approximate;
            let tolerance = if launch.tolerance > 0.0 { launch.tolerance } else { DEFAULT_TOLERANCE };
            let verdict = compare(&checked.outcome, &outcome, may_round.then_some(tolerance));
            checked.checks.push(Check { point: stage + 1, verdict });
            checked.outcome = outcome;
        }
    }
    Ok(checked)
}

impl Checked {
    fn difference(&self) -> Option<(usize, &str)> {
        let Check { point, verdict: Verdict::Differs(difference) } = self.checks.last()? else { return None };
        Some((*point, difference))
    }

    /// The error that names the guilty pass, if there is one.
    pub fn blame(&self, driver: &Driver) -> Option<Box<Problem>> {
        let (point, difference) = self.difference()?;
        let pass = &driver.schedule.stages[point - 1].label;
        let location = self.outcome.fault.as_ref().map_or(Location::UNKNOWN, |fault| fault.location);
        let problem = Problem::error(location, format!("`{pass}` changed the result: {difference}"));
        Some(problem.with_help(format!("`--explain={pass}` shows what it did")))
    }
}

fn compare(before: &Outcome, after: &Outcome, tolerance: Option<f64>) -> Verdict {
    if let Some(fault) = &after.fault {
        return Verdict::Differs(format!("the run now stops: {}", fault.message));
    }
    match (difference(before, after, 0.0), tolerance) {
        (None, _) => Verdict::Same,
        (Some(difference), None) => Verdict::Differs(difference),
        (_, Some(tolerance)) => difference(before, after, tolerance).map_or(Verdict::Close(tolerance), |difference| {
            Verdict::Differs(format!("{difference}, though this step may only round floats differently"))
        }),
    }
}

fn difference(before: &Outcome, after: &Outcome, tolerance: f64) -> Option<String> {
    let returned = before.returned.iter().zip(&after.returned).find_map(|(old, new)| differing(old, new, tolerance));
    if let Some((_, old, new)) = returned {
        return Some(format!("the function returned {old}, and now returns {new}"));
    }
    for (index, (old, new)) in before.args.iter().zip(&after.args).enumerate() {
        if let Some((element, old, new)) = differing(old, new, tolerance) {
            return Some(format!("element {element} of argument {index} was {old}, and is now {new}"));
        }
    }
    let (mut old_lines, mut new_lines) = (before.printed.split('\n'), after.printed.split('\n'));
    let pairs = std::iter::from_fn(|| Some((old_lines.next(), new_lines.next())).filter(|pair| *pair != (None, None)));
    let differs = |(_, (old, new)): &(usize, (Option<&str>, Option<&str>))| {
        old != new && !old.zip(*new).is_some_and(|(old, new)| tolerance > 0.0 && reads_alike(old, new, tolerance))
    };
    let (line, (old, new)) = pairs.enumerate().find(differs)?;
    Some(format!("line {} of the output was {:?}, and is now {:?}", line + 1, old.unwrap_or(""), new.unwrap_or("")))
}

/// The first element that differs. The tolerance is relative to the largest element, since a small one is often the
/// difference of large ones.
fn differing<'a>(old: &'a Argument, new: &'a Argument, tolerance: f64) -> Option<(usize, &'a Number, &'a Number)> {
    let elements = |argument: &'a Argument| argument.buffer.as_deref().unwrap_or(argument.value.as_slice());
    let element = Element::parse(&old.ty).ok()?;
    let largest = elements(old).iter().filter_map(finite).fold(0.0, |largest: f64, number| largest.max(number.abs()));
    // No tolerance can be finer than a few units in the last place.
    let last_place =
        element.ty.float_format().map_or(0.0, |format| libm::scalbn(1.0, -(format.fraction_bits() as i32)));
    let agree = |old: &Number, new: &Number| match finite(old).zip(finite(new)) {
        Some((old, new)) if tolerance > 0.0 => (old - new).abs() <= tolerance.max(4.0 * last_place) * largest,
        Some((old, new)) => old.to_bits() == new.to_bits(),
        None => old == new,
    };
    let index = elements(old).iter().zip(elements(new)).position(|(old, new)| !agree(old, new))?;
    Some((index, &elements(old)[index], &elements(new)[index]))
}

fn finite(number: &Number) -> Option<f64> {
    if let Number::Float(number) = number { Some(*number) } else { None }
}

/// Whether two lines differ only in the last digits of their floats.
fn reads_alike(old: &str, new: &str, tolerance: f64) -> bool {
    let words = |line| str::split(line, [' ', '\t', ',', ';', '=', ':', '(', ')']).filter(|word| !word.is_empty());
    let alike = |(old, new): (&str, &str)| match (old.parse::<f64>(), new.parse::<f64>()) {
        (Ok(a), Ok(b)) if old != new => {
            (old.contains('.') || new.contains('.')) && (a - b).abs() <= tolerance * a.abs().max(1.0)
        }
        _ => old == new,
    };
    words(old).count() == words(new).count() && words(old).zip(words(new)).all(alike)
}
