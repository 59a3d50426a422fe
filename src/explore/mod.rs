//! Answers the playground's questions about a traced compile, as plain data. `wasm` hands them to JavaScript.
//!
//! The page counts *steps*: step 0 is the input, step `n` is the point after `n` stages, and one more is the output.
//! It names a *unit* by its index among the functions, or by -1 for all that is outside them.

/// Declares data that crosses to JavaScript, from which its TypeScript type is generated.
macro_rules! shown {
    ($($(#[$meta:meta])* pub struct $name:ident { $($(#[$field_meta:meta])* pub $field:ident: $ty:ty,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, serde::Serialize)]
        #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
        #[serde(rename_all = "camelCase")]
        pub struct $name { $($(#[$field_meta])* pub $field: $ty,)* }
    )*};
}

mod changes;
mod lineage;
mod output;
mod pictures;
mod run;
mod signature;
mod summary;
mod vocabulary;

pub use changes::At;
pub use vocabulary::{opcode, targets};

use cranelift_entity::EntityRef;

use crate::api::report::LineStarts;
use crate::diagnostic::Problem;
use crate::ir::{Function, GlobalId};
use crate::pipeline::{Clock, History, Options, Unit};

/// One input with one set of options.
pub struct Session {
    text: String,
    lines: LineStarts,
    options: Options,
    /// An error if the input or the options were refused before any pass ran.
    history: Result<History, Box<Problem>>,
}

impl Session {
    /// `flags` are spelled as on the command line, each with its value after `=`.
    pub fn open(text: String, flags: &[String], clock: Option<Clock>) -> Session {
        let mut options = Options::new();
        let understood = flags.iter().try_for_each(|flag| {
            let (name, value) = split_flag(flag);
            options.set(name, value)
        });
        let history = understood.and_then(|()| crate::api::open(&text, &options)).map(|mut driver| {
            driver.clock = clock;
            History::record(driver, &mut |_| Ok(()))
        });
        Session { lines: LineStarts::of(&text), text, options, history }
    }

    /// The history and a unit of it, if there are both.
    fn unit(&self, index: i32) -> Option<(&History, Unit)> {
        let history = self.history.as_ref().ok()?;
        let Ok(position) = usize::try_from(index) else { return Some((history, Unit::Header)) };
        Some((history, Unit::Function(history.origins.get(position)?.function.global)))
    }

    fn function_at(&self, unit: i32, step: usize) -> Option<(&History, Function)> {
        let (history, unit) = self.unit(unit)?;
        let mut replay = history.replay(unit);
        replay.skip_to(point(history, step));
        Some((history, replay.into_function()?))
    }

    /// The whole module after a step, as `--stop-after` prints it.
    pub fn text(&self, step: usize) -> String {
        match &self.history {
            Ok(history) if is_output(history, step) => self.output().assembly,
            Ok(history) => history.text_at(point(history, step)),
            Err(_) => String::new(),
        }
    }
}

fn split_flag(flag: &str) -> (&str, &str) {
    let flag = flag.trim_start_matches('-');
    let level = flag.strip_prefix('O').map(|level| ("O", level.trim_start_matches('=')));
    level.or(flag.split_once('=')).unwrap_or((flag, "true"))
}

fn unit_index(history: &History, unit: Unit) -> i32 {
    let Unit::Function(function) = unit else { return -1 };
    history.position(function).map_or(-1, |position| position as i32)
}

/// The output's step shows the code at the last point.
fn point(history: &History, step: usize) -> usize {
    step.min(history.outcomes().len())
}

fn is_output(history: &History, step: usize) -> bool {
    step > history.outcomes().len() && history.schedule.emits && history.result.is_ok()
}

/// Some inputs mark a kernel in metadata, which `retarget` reads, and some targets have no kernels.
fn is_kernel(history: &History, function: GlobalId) -> bool {
    let headers = [0, history.outcomes().len()].map(|point| history.header(point));
    let known = headers.iter().filter(|header| function.index() < header.global_count());
    known.filter_map(|header| header[function].prototype()).any(|it| it.signature.convention.is_kernel())
}
