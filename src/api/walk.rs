//! A traced compile, as the library shows it.

use rustc_hash::FxHashMap;

use super::Output;
use crate::pipeline::{History, Pass, Remark, Unit};

/// A finished compile whose steps can be looked at. Each look runs one function through the pipeline again.
pub struct Trace {
    history: History,
    output: Output,
    units: FxHashMap<String, Unit>,
}

/// One pass over the module.
///
/// A function goes by the name that it has in the input, without the `@`. The empty name stands for all that is
/// outside the functions.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    trace: &'a Trace,
    index: usize,
}

impl Trace {
    pub(super) fn new(history: History, output: Output) -> Trace {
        let units = history.units().map(|unit| (history.name(unit).to_owned(), unit)).collect();
        Trace { history, output, units }
    }

    /// The passes in order, idle ones too.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Step<'_>> + DoubleEndedIterator {
        (0..self.history.outcomes().len()).map(|index| Step { trace: self, index })
    }

    /// The same as [`compile`](crate::compile) returns.
    pub fn output(&self) -> &Output {
        &self.output
    }
}

impl<'a> Step<'a> {
    fn row(&self) -> &'a Pass {
        &self.trace.history.schedule.stages[self.index].pass
    }

    /// The id of the pass.
    pub fn pass(&self) -> &'a str {
        self.row().id
    }

    /// What [`Options::start_after`](crate::Options::start_after) calls this step: the id, with `,1` the second time.
    pub fn label(&self) -> &'a str {
        &self.trace.history.schedule.stages[self.index].label
    }

    /// The name of the pass for people.
    pub fn title(&self) -> &'a str {
        self.row().title
    }

    /// A paragraph on what the pass is for.
    pub fn explanation(&self) -> &'a str {
        self.row().explanation
    }

    /// Whether it changed a function or a global.
    pub fn changed(&self) -> bool {
        self.trace.history.outcomes()[self.index].changed
    }

    /// The functions that it changed, in the order of the input.
    pub fn changed_functions(&self) -> Vec<&'a str> {
        let history = &self.trace.history;
        let functions = history.changed_units(self.index).into_iter().filter(|&unit| unit != Unit::Header);
        functions.map(|unit| history.name(unit)).collect()
    }

    /// The changed lines, with a little around them; `None` if there is no such function. Removed and added lines
    /// start with `-` and `+`, and the two ends of a move with `<` and `>`.
    pub fn diff(&self, function: &str) -> Option<String> {
        let unit = *self.trace.units.get(function)?;
        Some(self.trace.history.diff(unit, self.index.into(), (self.index + 1).into()).0.to_string())
    }

    /// Why it changed a function, or left it alone; `None` if there is no such function.
    pub fn remarks(&self, function: &str) -> Option<Vec<Remark>> {
        let mut replay = self.trace.history.replay(*self.trace.units.get(function)?);
        replay.skip_to(self.index);
        Some(replay.step().remarks.iter().map(Remark::from).collect())
    }

    /// The whole module after this step, as text from which a compile can go on.
    pub fn text(&self) -> String {
        self.trace.history.text_at(self.index + 1)
    }
}
