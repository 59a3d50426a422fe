//! Takes one function down the pipeline again, this time with a journal.

use std::cell::RefCell;

use cranelift_entity::EntityRef;
use serde::Serialize;

use super::{Diff, History, Line, Origin, Unit};
use crate::ir::journal::{self, Edit, Journal};
use crate::ir::{Function, Inst};
use crate::syntax::{function_lines, header_lines};

/// A point of the pipeline. With `rewrites`, only so many rewrites of the stage before that point are made.
#[derive(Clone, Copy, Debug)]
pub struct At {
    pub point: usize,
    pub rewrites: Option<usize>,
}

impl At {
    /// The last point that it has wholly reached.
    fn floor(self) -> usize {
        self.point.saturating_sub(usize::from(self.rewrites.is_some()))
    }
}

impl From<usize> for At {
    fn from(point: usize) -> At {
        At { point, rewrites: None }
    }
}

/// Why a rule changed the code, or left it alone.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Remark {
    /// The id of the rule.
    pub rule: String,
    /// False for a rewrite that was considered and declined.
    pub applied: bool,
    /// The reason, as a sentence.
    pub message: String,
    /// The figures behind the decision.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<Table>,
}

/// The figures behind a decision.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Table {
    /// The headings.
    pub columns: Vec<String>,
    /// Each has a cell for each heading.
    pub rows: Vec<Vec<String>>,
}

impl From<&journal::Remark> for Remark {
    fn from(remark: &journal::Remark) -> Remark {
        let table =
            remark.table.split_first().map(|(columns, rows)| Table { columns: columns.clone(), rows: rows.to_vec() });
        Remark { rule: remark.rule.to_owned(), applied: remark.applied, message: remark.message.clone(), table }
    }
}

impl journal::Remark {
    pub fn is_rewrite(&self) -> bool {
        self.applied && !self.edits.is_empty()
    }
}

impl Edit {
    /// The instruction that it changed.
    pub fn inst(self) -> Option<Inst> {
        match self {
            Edit::Added { inst, .. } | Edit::Removed(inst) | Edit::Moved(inst) | Edit::Rewritten(inst) => Some(inst),
            Edit::Absorbed { .. } => None,
        }
    }
}

#[derive(Clone)]
pub struct Replay<'a> {
    history: &'a History,
    /// `None` for the header.
    origin: Option<&'a Origin>,
    function: Option<Function>,
    point: usize,
}

impl History {
    pub fn replay(&self, unit: Unit) -> Replay<'_> {
        let origin = self.origin(unit);
        Replay { history: self, origin, function: origin.map(|origin| origin.function.clone()), point: 0 }
    }

    /// What happened to a unit between any two points, and the journal of the last stage between them.
    pub fn diff(&self, unit: Unit, from: At, to: At) -> (Diff, Journal) {
        let mut after = self.replay(unit);
        after.skip_to(from.floor().min(to.floor()));
        let mut before = after.clone();
        let (earlier, _) = before.seek(from);
        let (edits, journal) = after.seek(to);
        let edits = edits.get(earlier.len()..).unwrap_or_default();
        (Diff::new(before.lines(), after.lines(), edits, self.reads_differently(from.floor(), to.point)), journal)
    }

    /// Whether an instruction that no pass touched between two points can still have other text at the second.
    fn reads_differently(&self, from: usize, to: usize) -> bool {
        (from..to).any(|stage| self.schedule.translates(stage) || self.changed(stage, Unit::Header))
    }
}

impl Replay<'_> {
    /// `None` for the header, and for a function before it is made or after it is removed.
    pub fn function(&self) -> Option<&Function> {
        self.function.as_ref().filter(|_| self.origin.is_some_and(|origin| self.history.exists(origin, self.point)))
    }

    pub fn into_function(self) -> Option<Function> {
        self.function()?;
        self.function
    }

    pub fn lines(&self) -> Vec<Line> {
        let header = self.history.header(self.point);
        let lines = match self.origin {
            None => header_lines(header),
            Some(_) => self.function().map(|function| function_lines(header, function)).unwrap_or_default(),
        };
        let number = |index: usize| index as u32;
        let convert = |line: crate::syntax::Line| Line {
            text: line.text,
            id: line.inst.map(|inst| number(inst.index())),
            block: line.block.map(|block| number(block.index())),
        };
        lines.into_iter().map(convert).collect()
    }

    /// Goes on without a journal, which is quicker.
    pub fn skip_to(&mut self, point: usize) {
        while self.point < point {
            self.run(None);
        }
    }

    /// Runs the next stage. The remarks of its module part that are about this unit come first.
    pub fn step(&mut self) -> Journal {
        self.step_with(None)
    }

    /// Runs the next stage, and shows what it did.
    pub fn step_with_diff(&mut self) -> (Diff, Journal) {
        let (before, journal) = (self.lines(), self.step());
        let reads_differently = self.history.reads_differently(self.point - 1, self.point);
        (Diff::new(before, self.lines(), &journal.edits, reads_differently), journal)
    }

    fn step_with(&mut self, snapshot_after: Option<usize>) -> Journal {
        let mut journal = Journal { remarks: self.module_remarks(), snapshot_after, ..Journal::default() };
        self.run(Some(&mut journal));
        journal
    }

    fn module_remarks(&self) -> Vec<journal::Remark> {
        let remarks = self.history.module_step(self.point).map_or(&[][..], |step| &step.remarks);
        let function = self.origin.map(|origin| origin.function.global);
        let own = remarks
            .iter()
            .filter(|remark| remark.subject.filter(|&it| self.history.position(it).is_some()) == function);
        own.map(|remark| journal::Remark {
            rule: remark.rule,
            applied: remark.applied,
            message: remark.message.clone(),
            subject: None,
            edits: 0..0,
            table: Vec::new(),
        })
        .collect()
    }

    fn run(&mut self, journal: Option<&mut Journal>) {
        let (history, stage) = (self.history, self.point);
        self.point += 1;
        let exists = self.function().is_some();
        let Some(function) = self.function.as_mut().filter(|_| exists) else { return };
        let plan = history.module_step(stage).map_or(&None, |step| &step.plan);
        // The stage has run on this function without an error before, and depends on nothing else.
        let _ =
            history.schedule.run_stage(stage, function, history.header(self.point), plan, &RefCell::default(), journal);
    }

    /// Returns the edits on the way, and the whole journal of the last stage.
    fn seek(&mut self, at: At) -> (Vec<Edit>, Journal) {
        let (mut edits, mut journal) = (Vec::new(), Journal::default());
        while self.point < at.floor() {
            journal = self.step();
            edits.extend(&journal.edits);
        }
        let Some(rewrites) = at.rewrites.filter(|_| self.point < at.point) else { return (edits, journal) };
        let mut whole = self.clone();
        let journal = whole.step();
        let made: Vec<usize> =
            (0..journal.remarks.len()).filter(|&index| journal.remarks[index].is_rewrite()).collect();
        if rewrites >= made.len() {
            *self = whole;
            edits.extend(&journal.edits);
        } else if rewrites > 0 {
            let last = made[rewrites - 1];
            self.function = self.step_with(Some(last)).snapshot.map(|function| *function);
            edits.extend(&journal.edits[..journal.remarks[last].edits.end]);
        }
        (edits, journal)
    }
}
