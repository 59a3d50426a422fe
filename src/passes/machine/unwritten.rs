//! Refuses machine IR that was read from text and reads a virtual register before writing it.
//!
//! In SSA the verifier finds this by dominance. Out of SSA it takes liveness, in the lanes of the target.

use super::liveness::{analyze, named_lanes};
use crate::analysis::Cfg;
use crate::diagnostic::{Problem, Result};
use crate::ir::{Function, Properties};
use crate::pipeline::Target;
use crate::pipeline::target::Lanes;

pub fn check_written(target: &dyn Target, function: &Function) -> Result<()> {
    if !function.is(Properties::NO_SSA) {
        return Ok(());
    }
    let cfg = Cfg::new(function);
    let liveness = analyze(target, function, &cfg);
    for inst in function.insts_in(cfg.reverse_postorder()) {
        let top = liveness.span(function.block_of(inst)).start;
        for &source in function.sources(inst) {
            let Some(value) = source.value() else { continue };
            // What is live at the entry has nowhere to come from.
            let from_entry = liveness.live_lanes(value, 0) & liveness.live_lanes(value, top);
            let unwritten = if liveness.lanes(value).is_empty() { Lanes::MAX } else { from_entry };
            if unwritten & named_lanes(target, function, source) != 0 {
                let message = format!("on some path, `{}` is read before it is written", function.show(source));
                return Err(Problem::error(function.location(inst), message));
            }
        }
    }
    Ok(())
}
