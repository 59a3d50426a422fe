//! `stairwell run`: interprets a step of the pipeline.

use super::{Console, Flags, refusal};
use crate::diagnostic::Result;
use crate::pipeline::Driver;

pub fn run(_driver: &mut Driver, _flags: &Flags, _console: &mut Console) -> Result<()> {
    Err(refusal("this build has no interpreter"))
}
