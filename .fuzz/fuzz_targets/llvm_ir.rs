//! The reader of LLVM IR and every pipeline. The text's length picks the target, the level and the step to resume
//! from, so that a finding is an ordinary `.ll` file.
#![no_main]

use stairwell::{Options, targets};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let targets = targets();
    let (target, rest) = (&targets[text.len() % targets.len()], text.len() / targets.len());
    let options = Options::new().target(target.name).level([0, 2][rest % 2]);
    stairwell_fuzz::compiles_or_is_refused(text, &options, rest / 2);
});
