//! The reader of machine IR and the rest of the pipeline that its first line names.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    stairwell_fuzz::compiles_or_is_refused(text, &stairwell::Options::new(), text.len());
});
