//! What a step did to one unit, and why.

use cranelift_entity::EntityRef;

use super::{Session, is_output, output, point};
use crate::ir::IndexSet;
use crate::ir::journal::Journal;
use crate::pipeline::{self, History, Line, Remark, Row, Unit};

/// The state after a step, or after only its first `rewrites`.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct At {
    pub step: usize,
    #[serde(default)]
    pub rewrites: Option<usize>,
}

shown! {
    #[derive(Default)]
    pub struct Diff {
        pub before: Vec<Line>,
        pub after: Vec<Line>,
        /// Every line of both sides once, in reading order.
        pub rows: Vec<Row>,
        /// How many rewrites the later step made in this unit.
        pub rewrites: usize,
    }

    pub struct LinkedRemark {
        #[serde(flatten)]
        pub remark: Remark,
        /// The instructions that it changed or, if it was declined, is about.
        pub ids: Vec<usize>,
        /// The number of this rewrite in its step, from 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub rewrite: Option<usize>,
    }
}

impl Session {
    pub fn diff(&self, unit: i32, from: At, to: At) -> Diff {
        let Some((history, unit)) = self.unit(unit) else { return Diff::default() };
        let within = |at: At| pipeline::At {
            point: point(history, at.step),
            rewrites: at.rewrites.filter(|_| !is_output(history, at.step)),
        };
        let (diff, journal) = match is_output(history, to.step) {
            true => (diff_to_output(history, unit, within(from), is_output(history, from.step)), Journal::default()),
            false => history.diff(unit, within(from), within(to)),
        };
        let rewrites = journal.remarks.iter().filter(|remark| remark.is_rewrite()).count();
        Diff { before: diff.before, after: diff.after, rows: diff.rows, rewrites }
    }

    /// In the order in which they were made.
    pub fn remarks(&self, unit: i32, step: usize) -> Vec<LinkedRemark> {
        let Some((history, unit)) = self.unit(unit) else { return Vec::new() };
        let Some(stage) = step.checked_sub(1).filter(|&stage| stage < history.outcomes().len()) else {
            return Vec::new();
        };
        let mut replay = history.replay(unit);
        replay.skip_to(stage);
        let journal = replay.step();
        let mut numbers = 1..;
        let linked = journal.remarks.iter().map(|remark| {
            let edited = journal.edits[remark.edits.clone()].iter().filter_map(|edit| edit.inst());
            let insts: IndexSet<_> =
                remark.subject.filter(|_| !remark.is_rewrite()).into_iter().chain(edited).collect();
            let rewrite = if remark.is_rewrite() { numbers.next() } else { None };
            LinkedRemark { remark: remark.into(), ids: insts.into_iter().map(|inst| inst.index()).collect(), rewrite }
        });
        linked.collect()
    }
}

fn diff_to_output(history: &History, unit: Unit, from: pipeline::At, from_output: bool) -> pipeline::Diff {
    let after = output::lines_of(history, unit);
    let before = if from_output { after.clone() } else { history.diff(unit, from, from).0.after };
    pipeline::Diff::new(before, after, &[], true)
}
