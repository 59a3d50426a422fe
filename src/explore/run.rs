//! Runs a step for the page. What goes wrong is part of the answer, never an error.

use cranelift_entity::EntityRef;

use super::{Session, point, unit_index};
use crate::diagnostic::{Problem, Result};
use crate::interpret::{self, Argument, Launch, Number, Verdict};
use crate::pipeline::Unit;

shown! {
    #[derive(Default)]
    pub struct RunResult {
        pub args: Vec<Argument>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub returned: Option<Number>,
        pub printed: String,
        pub executed: u64,
        /// One for each instruction that ran.
        pub counts: Vec<Count>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub fault: Option<Fault>,
        /// Absent if the run ended before the pause.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub paused: Option<Paused>,
    }

    pub struct Count {
        pub unit: i32,
        pub id: usize,
        pub count: u64,
    }

    /// A launch that does not fit the function has only a message.
    #[derive(Default)]
    pub struct Fault {
        pub message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub unit: Option<i32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub id: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub line: Option<usize>,
    }

    pub struct Paused {
        pub unit: i32,
        /// The instruction that runs next.
        pub id: usize,
        pub work_item: String,
        pub registers: Vec<RegisterValue>,
    }

    pub struct RegisterValue {
        pub name: String,
        pub value: String,
    }

    pub struct PassCheck {
        pub step: usize,
        #[cfg_attr(target_arch = "wasm32", tsify(type = r#""same" | "close" | "differs""#))]
        pub verdict: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub message: Option<String>,
    }
}

fn sentence(problem: &Problem) -> String {
    problem.help.iter().fold(problem.message.clone(), |message, help| format!("{message} ({help})"))
}

impl Session {
    /// Single-stepping needs no state: with `pause_after`, the run starts afresh and stops after so many instructions.
    pub fn run(&self, step: usize, launch: &Launch, pause_after: Option<u64>) -> RunResult {
        self.try_run(step, launch, pause_after).unwrap_or_else(|problem| {
            let fault =
                Fault { message: sentence(&problem), line: self.lines.line(problem.location), ..Fault::default() };
            RunResult { fault: Some(fault), ..RunResult::default() }
        })
    }

    fn try_run(&self, step: usize, launch: &Launch, pause_after: Option<u64>) -> Result<RunResult> {
        let history = self.history.as_ref().map_err(Clone::clone)?;
        let module = history.module_at(point(history, step));
        let outcome = interpret::run(&module, &*history.schedule.target, launch, pause_after)?;
        let unit = |function: usize| unit_index(history, Unit::Function(module.functions[function].global));
        Ok(RunResult {
            args: outcome.args,
            returned: outcome.returned.and_then(|returned| returned.value),
            printed: outcome.printed,
            executed: outcome.executed,
            counts: outcome
                .counts
                .iter()
                .map(|it| Count { unit: unit(it.function), id: it.inst.index(), count: it.count })
                .collect(),
            fault: outcome.fault.map(|fault| Fault {
                unit: Some(unit(fault.function)),
                id: Some(fault.inst.index()),
                line: self.lines.line(fault.location),
                message: fault.message,
            }),
            paused: outcome.paused.map(|paused| Paused {
                unit: unit(paused.function),
                id: paused.inst.index(),
                work_item: paused.work_item,
                registers: paused.registers.into_iter().map(|(name, value)| RegisterValue { name, value }).collect(),
            }),
        })
    }

    /// The input and each step that changed something, up to the first that differs. Empty if the input cannot run.
    pub fn check_passes(&self, launch: &Launch) -> Vec<PassCheck> {
        let check = || {
            let steps = self.history.as_ref().map_err(Clone::clone)?.outcomes().len();
            let mut driver = crate::api::open(&self.text, &self.options)?;
            interpret::check_passes(&mut driver, launch, steps)
        };
        let checks = check().map(|checked| checked.checks).unwrap_or_default().into_iter().map(|check| {
            let (verdict, message) = match check.verdict {
                Verdict::Same => ("same", None),
                Verdict::Close(tolerance) => ("close", Some(format!("floats round differently, within {tolerance}"))),
                Verdict::Differs(difference) => ("differs", Some(difference)),
            };
            PassCheck { step: check.point, verdict, message }
        });
        checks.collect()
    }
}
