//! Liveness in the lanes of the target at hand.

use crate::analysis::{Cfg, Liveness};
use crate::ir::{Function, Inst, Operand, Part, Type, Value};
use crate::pipeline::Target;
use crate::pipeline::target::Lanes;

/// The lanes of a register of some type, or of a part of it.
#[inline]
pub fn lanes_of(target: &dyn Target, ty: Type, part: Option<Part>) -> Lanes {
    match part {
        Some(part) => target.part_lanes(ty, part),
        None => Lanes::MAX >> (Lanes::BITS - target.lane_count(ty)),
    }
}

/// The lanes of its virtual register that an operand names.
#[inline]
pub fn named_lanes(target: &dyn Target, function: &Function, operand: Operand) -> Lanes {
    match operand {
        Operand::Value(value) => lanes_of(target, function.ty(value), None),
        Operand::Part(value, part) => lanes_of(target, function.ty(value), Some(part)),
        _ => 0,
    }
}

pub fn analyze(target: &dyn Target, function: &Function, cfg: &Cfg) -> Liveness {
    Liveness::new(function, cfg, &|ty, part| lanes_of(target, ty, part), None)
}

/// Each virtual register with the first and last instruction of each stretch in which it is live, for drawing.
pub fn live_ranges(target: &dyn Target, function: &Function) -> Vec<(Value, Vec<(Inst, Inst)>)> {
    let liveness = analyze(target, function, &Cfg::new(function));
    let stretches = |value| {
        let range = liveness.range(value).into_iter();
        range.map(|segment| (liveness.inst_at(segment.start), liveness.inst_at(segment.end - 1))).collect()
    };
    liveness.values().map(|value| (value, stretches(value))).collect()
}
