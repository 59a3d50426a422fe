//! The lists of functions and steps, which the page shows before anything is replayed.

use super::{Session, is_kernel, is_output, unit_index};
use crate::api::Diagnostic;
use crate::api::report::diagnose;
use crate::ir::{FunctionFlags, IndexMap};
use crate::pipeline::{History, OptionKind, Pass, PassOption, Phase, Unit};

shown! {
    pub struct Summary {
        /// False after a refusal. If a pass refused, `steps` still has those before it.
        pub ok: bool,
        pub diagnostics: Vec<Diagnostic>,
        pub functions: Vec<FunctionInfo>,
        pub steps: Vec<StepInfo>,
    }

    pub struct FunctionInfo {
        pub name: String,
        pub kernel: bool,
        pub optnone: bool,
        pub line: usize,
    }

    pub struct StepInfo {
        pub pass: &'static str,
        /// What `--start-after` calls it.
        pub label: String,
        pub title: &'static str,
        pub explanation: &'static str,
        /// The heading that consecutive steps share.
        pub phase: &'static str,
        /// Of the state after it.
        #[cfg_attr(target_arch = "wasm32", tsify(type = r#""llvm" | "machine" | "assembly""#))]
        pub language: &'static str,
        pub required: bool,
        pub analysis: bool,
        pub disabled: bool,
        pub changed: bool,
        pub options: Vec<OptionInfo>,
        /// Those that can be disabled.
        pub rules: Vec<RuleInfo>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub milliseconds: Option<f64>,
    }

    pub struct OptionInfo {
        pub name: &'static str,
        #[cfg_attr(target_arch = "wasm32", tsify(type = r#""bool" | "int" | "string""#))]
        pub kind: &'static str,
        pub default: &'static str,
        pub help: &'static str,
    }

    pub struct RuleInfo {
        pub id: &'static str,
        pub summary: &'static str,
    }

    /// What one step did to one unit.
    pub struct StepStat {
        pub changed: bool,
        pub added: u32,
        pub removed: u32,
        /// Or moved.
        pub rewritten: u32,
        /// After the step.
        pub instructions: usize,
    }
}

const INPUT: Pass = Pass {
    id: "input",
    title: "Input",
    explanation: "The module as it was read and verified. Debug information is gone, and old spellings are new ones.",
    ..Pass::REQUIRED
};

const EMIT: Pass = Pass {
    id: "emit",
    title: "Emit",
    explanation: "Writes each instruction in the target's own syntax, with the directives and data around them.",
    ..Pass::REQUIRED
};

impl Session {
    pub fn summary(&self) -> Summary {
        let history = match &self.history {
            Ok(history) => history,
            Err(error) => {
                let diagnostics = diagnose(&self.text, Some(error), &[]);
                return Summary { ok: false, diagnostics, functions: Vec::new(), steps: Vec::new() };
            }
        };
        let error = history.result.as_ref().err().map(|error| &**error);
        Summary {
            ok: error.is_none(),
            diagnostics: diagnose(&self.text, error, &history.warnings),
            functions: self.functions(history),
            steps: steps(history),
        }
    }

    fn functions(&self, history: &History) -> Vec<FunctionInfo> {
        let functions = history.origins.iter().map(|origin| {
            let header = history.header(origin.point);
            let (global, prototype) = (&header[origin.function.global], header.prototype(&origin.function));
            FunctionInfo {
                name: global.name.to_string(),
                kernel: is_kernel(history, origin.function.global),
                optnone: prototype.flags.contains(FunctionFlags::OPTNONE),
                line: self.lines.line(global.location).unwrap_or(1),
            }
        });
        functions.collect()
    }

    /// One entry for each step.
    pub fn history(&self, unit: i32) -> Vec<StepStat> {
        let Some((history, unit)) = self.unit(unit) else { return Vec::new() };
        let origin = history.origin(unit);
        let mut size = origin.map_or(0, |origin| origin.function.size());
        let size_at = |point, size| if origin.is_some_and(|it| history.exists(it, point)) { size } else { 0 };
        let still = |changed, instructions| StepStat { changed, added: 0, removed: 0, rewritten: 0, instructions };
        let mut stats = vec![still(false, size_at(0, size))];
        for stage in 0..history.outcomes().len() {
            let change = origin.and_then(|origin| history.change(stage, origin.function.global));
            let (added, removed, rewritten) = change.map_or((0, 0, 0), |it| (it.added, it.removed, it.altered));
            let rewritten = if history.schedule.translates(stage) { size as u32 - removed } else { rewritten };
            size = size + added as usize - removed as usize;
            stats.push(StepStat {
                added,
                removed,
                rewritten,
                ..still(history.changed(stage, unit), size_at(stage + 1, size))
            });
        }
        if is_output(history, stats.len()) {
            stats.push(still(true, size_at(stats.len() - 1, size)));
        }
        stats
    }

    pub fn changed_units(&self, step: usize) -> Vec<i32> {
        let Ok(history) = &self.history else { return Vec::new() };
        let units: Vec<Unit> = match step.checked_sub(1) {
            _ if is_output(history, step) => history.units().collect(),
            Some(stage) if stage < history.outcomes().len() => history.changed_units(stage),
            _ => Vec::new(),
        };
        units.into_iter().map(|unit| unit_index(history, unit)).collect()
    }
}

fn steps(history: &History) -> Vec<StepInfo> {
    let language = |point| if history.schedule.stamp(point).is_some() { "machine" } else { "llvm" };
    let mut steps = vec![StepInfo { phase: "Input", language: language(0), changed: false, ..describe(&INPUT) }];
    for (stage, outcome) in history.schedule.stages.iter().zip(history.outcomes()) {
        steps.push(StepInfo {
            label: stage.label.clone(),
            language: language(steps.len()),
            disabled: stage.disabled,
            changed: outcome.changed,
            milliseconds: Some(outcome.milliseconds),
            ..describe(&stage.pass)
        });
    }
    if is_output(history, steps.len()) {
        steps.push(StepInfo { phase: "Output", ..describe(&EMIT) });
    }
    steps
}

fn describe(pass: &Pass) -> StepInfo {
    let mut rules: IndexMap<&str, RuleInfo> = IndexMap::default();
    for rule in pass.all_rules().filter(|rule| !rule.is_essential()) {
        rules.entry(rule.id).or_insert(RuleInfo { id: rule.id, summary: rule.explanation });
    }
    StepInfo {
        pass: pass.id,
        label: pass.id.to_owned(),
        title: pass.title,
        explanation: pass.explanation,
        phase: heading(pass.phase),
        language: "assembly",
        required: pass.required,
        analysis: pass.analysis,
        disabled: false,
        changed: true,
        options: pass.options.iter().map(|option| describe_option(option)).collect(),
        rules: rules.into_values().collect(),
        milliseconds: None,
    }
}

fn describe_option(option: &PassOption) -> OptionInfo {
    let kind = match option.kind {
        OptionKind::Flag => "bool",
        OptionKind::Integer { .. } => "int",
        OptionKind::Text => "string",
    };
    OptionInfo { name: option.name, kind, default: option.default, help: option.explanation }
}

fn heading(phase: Phase) -> &'static str {
    match phase {
        Phase::Prepare => "LLVM IR",
        Phase::Select => "Instruction selection",
        Phase::Optimize => "Machine SSA",
        Phase::Allocate => "Leaving SSA",
        Phase::Finish => "Finishing",
    }
}
