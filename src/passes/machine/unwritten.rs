//! Refuses machine IR that was read from text and reads a register before writing it.

use super::late::units::{units_of, written};
use super::liveness::{analyze, named_lanes};
use crate::analysis::Cfg;
use crate::diagnostic::{Problem, Result};
use crate::ir::{Function, Properties};
use crate::pipeline::Target;
use crate::pipeline::target::{Lanes, Units};

pub fn check_written(target: &dyn Target, function: &Function) -> Result<()> {
    if let Some(file) = target.register_file().filter(|_| !function.is(Properties::ALLOCATED)) {
        check_physical(target, function, file.reserved)?;
    }
    // In SSA the verifier does this, by dominance.
    if function.is(Properties::NO_SSA) { check_virtual(target, function) } else { Ok(()) }
}

/// The allocator takes every physical register to be free where one block leads to another.
fn check_physical(target: &dyn Target, function: &Function, reserved: Units) -> Result<()> {
    for block in function.blocks().skip(1) {
        let mut ready = reserved;
        for inst in function.insts(block) {
            if units_of(target, function.sources(inst)) & !ready != 0 {
                let message = "before allocation, a physical register must be written in the block that reads it";
                return Err(Problem::error(function.location(inst), message));
            }
            ready |= written(target, function, inst);
        }
    }
    Ok(())
}

fn check_virtual(target: &dyn Target, function: &Function) -> Result<()> {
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
