//! The record of what a pass did to one function, and why. It is kept only while someone looks at that function.

use std::ops::Range;

use super::{Function, Inst};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// `origin` is the instruction that it was made from.
    Added {
        inst: Inst,
        origin: Option<Inst>,
    },
    Removed(Inst),
    Moved(Inst),
    Rewritten(Inst),
    /// The work of `from` is now done by `into`, as when a multiplication is folded into an addition.
    Absorbed {
        from: Inst,
        into: Inst,
    },
}

#[derive(Clone, Debug)]
pub struct Remark {
    pub rule: &'static str,
    /// False for a rewrite that was considered and declined.
    pub applied: bool,
    pub message: String,
    /// The instruction that it is about.
    pub subject: Option<Inst>,
    /// The entries of [`Journal::edits`] that it explains.
    pub edits: Range<usize>,
    /// The figures behind a decision. The first row is the heading.
    pub table: Vec<Vec<String>>,
}

#[derive(Clone, Debug, Default)]
pub struct Journal {
    pub edits: Vec<Edit>,
    pub remarks: Vec<Remark>,
    /// Asks for a copy of the function as it is after the remark with this index.
    pub snapshot_after: Option<usize>,
    pub snapshot: Option<Box<Function>>,
}

impl Journal {
    /// The edits that no remark explains yet.
    pub(super) fn unexplained(&self) -> Range<usize> {
        let explained = self.remarks.iter().rev().find(|remark| remark.applied).map_or(0, |remark| remark.edits.end);
        explained..self.edits.len()
    }
}

/// Says why the edits since the last explanation were made: `explain!(edit, "rule-id", "format", arguments…)`.
/// The message is built only while tracing.
macro_rules! explain {
    ($edit:expr, $rule:expr, $($message:tt)+) => {
        if $edit.is_tracing() {
            let message = format!($($message)+);
            $edit.remark($rule, true, None, message);
        }
    };
}
pub(crate) use explain;

/// Says why a rule left an instruction alone: `decline!(edit, "rule-id", inst, "format", arguments…)`.
macro_rules! decline {
    ($edit:expr, $rule:expr, $subject:expr, $($message:tt)+) => {
        if $edit.is_tracing() {
            let message = format!($($message)+);
            $edit.remark($rule, false, Option::from($subject), message);
        }
    };
}
pub(crate) use decline;
