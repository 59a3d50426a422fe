//! What a caller asks of a compile. The command line, the page and the library all fill in this one structure.

use crate::diagnostic::{Location, Problem, Result};

/// How to compile. Nothing is checked until it is used.
///
/// ```
/// let options = stairwell::Options::new().target("nvptx64").cpu("sm_80").level(3).disable_pass("machine-sink");
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) triple: Option<String>,
    pub(crate) architecture: Option<String>,
    pub(crate) cpu: Option<String>,
    pub(crate) features: Option<String>,
    pub(crate) level: Option<u8>,
    pub(crate) ignore_optnone: bool,
    pub(crate) verify: bool,
    pub(crate) disabled_passes: Vec<String>,
    pub(crate) disabled_rules: Vec<String>,
    pub(crate) pass_options: Vec<(String, String)>,
    pub(crate) start_after: Option<String>,
    pub(crate) stop_before: Option<String>,
    pub(crate) stop_after: Option<String>,
    pub(crate) run_passes: Vec<String>,
}

impl Options {
    /// Level 2, for the target that the input names.
    pub fn new() -> Options {
        Options::default()
    }

    /// A triple, or a name from [`targets`](crate::targets()). It wins over the triple in the input.
    pub fn target(self, triple: &str) -> Options {
        Options { triple: Some(triple.to_owned()), ..self }
    }

    /// The processor, such as `sm_80`.
    pub fn cpu(self, cpu: &str) -> Options {
        Options { cpu: Some(cpu.to_owned()), ..self }
    }

    /// The target's features, such as `+ptx78`, separated by commas.
    pub fn features(self, features: &str) -> Options {
        Options { features: Some(features.to_owned()), ..self }
    }

    /// The optimisation level, from 0 to 3.
    pub fn level(self, level: u8) -> Options {
        Options { level: Some(level), ..self }
    }

    /// Whether to optimise functions that are marked `optnone`.
    pub fn ignore_optnone(self, ignore_optnone: bool) -> Options {
        Options { ignore_optnone, ..self }
    }

    /// Whether to run the verifier after every pass.
    pub fn verify(self, verify: bool) -> Options {
        Options { verify, ..self }
    }

    /// Skips a pass that correct code does not need.
    pub fn disable_pass(mut self, id: &str) -> Options {
        self.disabled_passes.push(id.to_owned());
        self
    }

    /// Switches off one named rewrite.
    pub fn disable_rule(mut self, id: &str) -> Options {
        self.disabled_rules.push(id.to_owned());
        self
    }

    /// Sets an option of a pass, such as `max-hsdr`.
    pub fn pass_option(mut self, name: &str, value: &str) -> Options {
        self.pass_options.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Takes the input as the result of this pass. Machine IR needs none, because it names its own.
    pub fn start_after(self, pass: &str) -> Options {
        Options { start_after: Some(pass.to_owned()), ..self }
    }

    /// Ends after this pass, with LLVM IR or machine IR as the output.
    pub fn stop_after(self, pass: &str) -> Options {
        Options { stop_after: Some(pass.to_owned()), ..self }
    }

    /// Applies one flag of the command line, named without its dashes. Any other name is taken for a pass's option.
    pub(crate) fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let text = Some(value.to_owned());
        let list = value.split(',').map(str::trim).filter(|id| !id.is_empty()).map(str::to_owned);
        match name {
            "mtriple" => self.triple = text,
            "march" => self.architecture = text,
            "mcpu" => self.cpu = text,
            "mattr" => self.features = Some(self.features.take().into_iter().chain(list).collect::<Vec<_>>().join(",")),
            "O" => self.level = Some(value.parse().map_err(|_| no_such_level(value))?),
            "ignore-optnone" => self.ignore_optnone = value != "false",
            "verify-machineinstrs" => self.verify = value != "false",
            "disable-pass" => self.disabled_passes.extend(list),
            "disable-rule" => self.disabled_rules.extend(list),
            "start-after" => self.start_after = text,
            "stop-before" => self.stop_before = text,
            "stop-after" => self.stop_after = text,
            "run-pass" => self.run_passes.extend(pass_list(value)),
            _ => self.pass_options.push((name.to_owned(), value.to_owned())),
        }
        Ok(())
    }
}

pub(super) fn no_such_level(level: &str) -> Box<Problem> {
    Problem::error(Location::UNKNOWN, format!("there is no optimisation level `{level}`"))
        .with_help("the levels are 0 to 3")
}

/// Splits at commas, except those before the number of an occurrence: `dce,1,gvn` names two passes.
pub fn pass_list(text: &str) -> Vec<String> {
    let mut labels: Vec<String> = Vec::new();
    for word in text.split(',').map(str::trim).filter(|word| !word.is_empty()) {
        match labels.last_mut() {
            Some(last) if word.parse::<usize>().is_ok() => *last = format!("{last},{word}"),
            _ => labels.push(word.to_owned()),
        }
    }
    labels
}
