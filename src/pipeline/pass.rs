//! One row of a pipeline. The page, `--list-passes` and the pass reference all read these rows.

use super::{Context, ModuleEditor, Plan, Rule};
use crate::diagnostic::Result;
use crate::ir::{Editor, Properties};

/// The groups of the pass list, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// On LLVM IR.
    Prepare,
    /// From `irtranslator` to `instruction-select`.
    Select,
    /// On the target's instructions, in SSA.
    Optimize,
    /// Leaving SSA, and registers.
    Allocate,
    /// Frames, layout and whatever else comes before the output.
    Finish,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionKind {
    Flag,
    Integer { min: i64, max: i64 },
    Text,
}

/// A command-line flag that belongs to a pass.
#[derive(Debug)]
pub struct PassOption {
    pub name: &'static str,
    pub kind: OptionKind,
    pub default: &'static str,
    pub explanation: &'static str,
}

/// A pass has a serial part that sees the whole module, a part that sees one function, or both. Write a row as
/// `Pass { id: …, function: Some(run), ..Pass::OPTIONAL }`.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub id: &'static str,
    pub title: &'static str,
    /// One paragraph on what it is for.
    pub explanation: &'static str,
    pub phase: Phase,
    /// Correct code needs it: it runs at `-O0` and under `optnone`, and cannot be disabled.
    pub required: bool,
    /// It reports results as remarks and changes nothing, so it runs only when someone looks.
    pub analysis: bool,
    /// What it adds to every function's properties, if later passes cannot work without it.
    pub establishes: Properties,
    pub options: &'static [&'static PassOption],
    /// Every rule that it names in a remark, in tables that other passes may share.
    pub rules: &'static [&'static [Rule]],
    /// Runs first. It may change the header, and leaves a plan for the function part.
    pub module: Option<fn(&mut ModuleEditor) -> Result<Plan>>,
    /// Its only part is a module part that looks at no function.
    pub header_only: bool,
    /// Must depend only on its function and its context, because a trace replays it alone.
    pub function: Option<fn(&mut Editor, &Context) -> Result<()>>,
}

impl Pass {
    pub const OPTIONAL: Pass = Pass {
        id: "",
        title: "",
        explanation: "",
        phase: Phase::Prepare,
        required: false,
        analysis: false,
        establishes: Properties::empty(),
        options: &[],
        rules: &[],
        module: None,
        header_only: false,
        function: None,
    };
    pub const REQUIRED: Pass = Pass { required: true, ..Pass::OPTIONAL };
}

/// Where both passes are in a pipeline, `first` must come before `then`.
#[derive(Debug)]
pub struct Constraint {
    pub first: &'static str,
    pub then: &'static str,
    pub reason: &'static str,
}

pub const fn before(first: &'static str, then: &'static str, reason: &'static str) -> Constraint {
    Constraint { first, then, reason }
}

#[derive(Debug, Default)]
pub struct Pipeline {
    /// At `-O0` the driver drops the rows that are not required.
    pub passes: Vec<Pass>,
    pub constraints: Vec<&'static Constraint>,
    /// Passes that a reader may look for, each with the reason why this target has none.
    pub absent: &'static [(&'static str, &'static str)],
}
