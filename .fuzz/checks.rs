//! What must hold of any input. A fuzz target fails by panicking.

use stairwell::{Error, Options, compile, trace};

/// Refusing an input is fine; blaming the compiler is a finding.
fn unless_refused<T>(result: Result<T, Error>) -> Option<T> {
    let is_our_fault = |error: &Error| error.diagnostics[0].message.starts_with("internal compiler error");
    result.inspect_err(|error| assert!(!is_our_fault(error), "{error}")).ok()
}

/// Compiles with the verifier on, and resumes from the text of the step that `choice` picks.
pub fn compiles_or_is_refused(text: &str, options: &Options, choice: usize) {
    let options = options.clone().verify(true);
    let Some(walk) = unless_refused(trace(text, &options)) else { return };
    let changed: Vec<_> = walk.steps().filter(|step| step.changed()).collect();
    let Some(step) = changed.get(choice % changed.len().max(1)) else { return };
    match compile(&step.text(), &options.start_after(step.label())) {
        Ok(resumed) => assert_eq!(resumed.assembly, walk.output().assembly, "resumed after {}", step.label()),
        // Lowering can make what the reader would refuse, such as a larger frame.
        Err(error) => assert!(error.to_string().contains("exceeds the limit"), "after {}: {error}", step.label()),
    }
}
