//! The public functions, and what they share with the command line and the page.

mod open;
pub(crate) mod report;
mod walk;

use serde::Serialize;

pub(crate) use open::{open, open_to_run};
pub use report::{Diagnostic, Error, Severity};
pub use walk::{Step, Trace};

use crate::interpret::{self, Argument, Launch, Outcome};
use crate::pipeline::{History, Listing, Options};
use report::{diagnose, refuse};

/// What a compile made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// PTX, SPIR-V assembly, Hexagon assembly or AMD IL; IR if the options stop the pipeline early.
    pub assembly: String,
    /// The SPIR-V module. Other targets have none.
    pub binary: Option<Vec<u8>>,
    /// The warnings.
    pub diagnostics: Vec<Diagnostic>,
}

/// Compiles LLVM IR, or machine IR that Stairwell printed.
///
/// ```
/// use stairwell::{Options, compile};
///
/// let ir = "define i32 @twice(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}";
/// let output = compile(ir, &Options::new().target("nvptx64"))?;
/// assert!(output.assembly.contains("twice("));
///
/// let error = compile("define i32 @f() {\n  ret i32 %nope\n}", &Options::new().target("nvptx64")).unwrap_err();
/// assert_eq!(error.diagnostics[0].line, Some(2));
/// # Ok::<(), stairwell::Error>(())
/// ```
pub fn compile(text: &str, options: &Options) -> Result<Output, Error> {
    let mut driver = open(text, options).map_err(|error| refuse(text, &error, &[]))?;
    let listing = driver.emit(Listing::default()).map_err(|error| refuse(text, &error, &driver.warnings))?;
    Ok(Output { assembly: listing.text, binary: listing.binary, diagnostics: diagnose(text, None, &driver.warnings) })
}

/// Compiles, and keeps what it takes to show each step.
///
/// ```
/// use stairwell::{Options, trace};
///
/// let ir = "define i32 @f(i32 %x) {\n  %unused = mul i32 %x, %x\n  ret i32 %x\n}";
/// let walk = trace(ir, &Options::new().target("nvptx64"))?;
/// let step = walk.steps().find(|step| step.diff("f").is_some_and(|diff| diff.contains("-  %unused"))).unwrap();
/// assert_eq!(step.changed_functions(), ["f"]);
/// assert!(step.remarks("f").unwrap()[0].applied);
/// # Ok::<(), stairwell::Error>(())
/// ```
pub fn trace(text: &str, options: &Options) -> Result<Trace, Error> {
    let driver = open(text, options).map_err(|error| refuse(text, &error, &[]))?;
    let history = History::record(driver, &mut |_| Ok(()));
    let listing = history.result.as_ref().map_err(|error| refuse(text, error, &history.warnings))?;
    let diagnostics = diagnose(text, None, &history.warnings);
    let output = Output { assembly: listing.text.clone(), binary: listing.binary.clone(), diagnostics };
    Ok(Trace::new(history, output))
}

/// What a run left behind. As JSON, it is what `stairwell run` prints.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct RunOutput {
    /// The arguments, with the buffers as they are now.
    pub args: Vec<Argument>,
    /// What the first work-item returned, if that is a scalar.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub returned: Option<Argument>,
    /// What `printf` and its kin wrote.
    pub printed: String,
    /// How many instructions ran.
    pub executed: u64,
    /// The warnings.
    pub diagnostics: Vec<Diagnostic>,
}

/// Interprets the code after the last pass, or after that of [`Options::stop_after`]. `launch` is the JSON that
/// `stairwell run --launch` takes. A fault, such as an access out of bounds, is an error at its line.
/// Where neither the options nor the input name a target, it runs the input itself.
///
/// ```
/// use stairwell::{Number, Options, run};
///
/// let ir = "define i32 @twice(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}";
/// let launch = r#"{"entry": "twice", "args": [{"type": "i32", "value": 21}]}"#;
/// let result = run(ir, launch, &Options::new().target("hexagon"))?;
/// assert_eq!(result.returned.unwrap().value, Some(Number::Integer(42)));
/// # Ok::<(), stairwell::Error>(())
/// ```
pub fn run(text: &str, launch: &str, options: &Options) -> Result<RunOutput, Error> {
    run_launch(text, &Launch::from_json(launch.as_bytes()).map_err(|error| refuse(text, &error, &[]))?, options)
}

pub(crate) fn run_launch(text: &str, launch: &Launch, options: &Options) -> Result<RunOutput, Error> {
    let mut driver = open_to_run(text, options).map_err(|error| refuse(text, &error, &[]))?;
    let mut interpret = || {
        driver.run_to(driver.schedule.stages.len())?;
        let outcome = interpret::run(&driver.module, &*driver.schedule.target, launch, None)?;
        outcome.fault.as_ref().map(|fault| fault.problem(&driver.module)).map_or(Ok(outcome), Err)
    };
    let Outcome { args, returned, printed, executed, .. } =
        interpret().map_err(|error| refuse(text, &error, &driver.warnings))?;
    Ok(RunOutput { args, returned, printed, executed, diagnostics: diagnose(text, None, &driver.warnings) })
}

/// A target that [`Options::target`] accepts.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TargetInfo {
    /// Such as `nvptx64`.
    pub name: &'static str,
    /// The triple that the name is short for.
    pub triple: &'static str,
    /// The name for people.
    pub title: &'static str,
    /// The processors.
    pub cpus: Vec<&'static str>,
    /// The processor when neither the options nor the input name one.
    pub default_cpu: &'static str,
    /// The usual extension of the output, without the dot.
    pub extension: &'static str,
}

/// The targets.
///
/// ```
/// assert!(stairwell::targets().iter().any(|target| target.name == "nvptx64" && target.cpus.contains(&"sm_80")));
/// ```
pub fn targets() -> Vec<TargetInfo> {
    let describe = |(family, variant): (&crate::pipeline::Family, &crate::pipeline::Variant)| TargetInfo {
        name: variant.name,
        triple: variant.triple,
        title: variant.title,
        cpus: family.cpus.to_vec(),
        default_cpu: family.default_cpu,
        extension: family.extension,
    };
    crate::targets::variants().map(describe).collect()
}
