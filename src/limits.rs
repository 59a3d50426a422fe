//! The largest input that is accepted. Past a limit comes a quick refusal: see `docs/limits.md`.

use crate::diagnostic::{Location, Problem, Result};

/// A bound on one quantity of the input.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub most: u64,
    /// What is measured, as the subject of a sentence.
    subject: &'static str,
    unit: &'static str,
}

const fn limit(most: u64, subject: &'static str, unit: &'static str) -> Limit {
    Limit { most, subject, unit }
}

pub const INPUT_SIZE: Limit = limit(256 << 20, "the input", "bytes");
/// Of types and constants. It bounds every recursion over them, in the reader and after it.
pub const NESTING: Limit = limit(100, "this type or constant", "levels of nesting");
pub const INTEGER_WIDTH: Limit = limit(4096, "this integer type", "bits");
pub const VECTOR_LANES: Limit = limit(2048, "this vector type", "lanes");
pub const VECTOR_WIDTH: Limit = limit(32768, "this vector type", "bits");
pub const TYPE_SIZE: Limit = limit(1 << 48, "this type", "bytes");
/// A value falls into one register for each piece, and an instruction has fewer than 65,536 results.
pub const VALUE_SIZE: Limit = limit(32768, "an aggregate that is used as a value", "bytes");
pub const PARAMETERS_SIZE: Limit = limit(32768, "this list of parameters", "bytes");
pub const FRAME_SIZE: Limit = limit(1 << 30, "this function's stack frame", "bytes");
pub const RESULTS: Limit = limit(65535, "this instruction", "results");
pub const FACTS: Limit = limit(1000, "this function", "facts");
/// Machine IR keeps the numbers of values and blocks, and each number below the largest takes memory.
pub const UNUSED_IDS: Limit = limit(1 << 23, "the numbering of values and blocks", "unused numbers");

impl Limit {
    #[inline]
    pub fn check(&self, amount: u64, location: Location) -> Result<()> {
        if amount <= self.most { Ok(()) } else { Err(self.exceeded(location)) }
    }

    #[cold]
    pub fn exceeded(&self, location: Location) -> Box<Problem> {
        Problem::error(location, format!("{} exceeds the limit of {} {}", self.subject, self.most, self.unit))
    }
}
