//! How many registers the code needs at each point.

use cranelift_entity::SecondaryMap;

use super::queries::is_scarce;
use crate::analysis::{Liveness, Loop};
use crate::ir::{Function, Value};
use crate::pipeline::Context;

/// Counts of live lanes: ordinary ones, and those of a class that is too small to share a limit with them.
#[derive(Clone, Copy, Default)]
pub struct Pressure(pub [i32; 2]);

impl Pressure {
    /// What the target can hold. Outside loops, saving a register to use it costs as much as a spill does.
    pub fn limit(cx: &Context, is_in_loop: bool) -> Pressure {
        let classes = cx.target.register_file().map_or(&[][..], |file| file.classes);
        let scarce = classes.iter().find(|class| class.spills_to.is_some()).map_or(0, |class| class.registers.len());
        let mut ordinary = cx.target.machine_costs().pressure_limit as usize;
        if let Some(file) = cx.target.register_file().filter(|_| !is_in_loop) {
            ordinary = ordinary.min(classes[0].registers.len() - file.callee_saved.count_ones() as usize - 1);
        }
        Pressure([ordinary as i32, scarce as i32])
    }

    pub fn excess(self, limit: Pressure) -> i32 {
        (self.0[0] - limit.0[0]).max(0) + (self.0[1] - limit.0[1]).max(0)
    }

    pub fn max(self, other: Pressure) -> Pressure {
        Pressure([0, 1].map(|class| self.0[class].max(other.0[class])))
    }

    /// With so many more ordinary lanes.
    pub fn plus(self, lanes: i32) -> Pressure {
        Pressure([self.0[0] + lanes, self.0[1]])
    }

    pub fn total(self) -> i32 {
        self.0[0] + self.0[1]
    }
}

impl std::ops::Add for Pressure {
    type Output = Pressure;

    fn add(self, other: Pressure) -> Pressure {
        Pressure([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }
}

impl std::ops::Sub for Pressure {
    type Output = Pressure;

    fn sub(self, other: Pressure) -> Pressure {
        Pressure([self.0[0] - other.0[0], self.0[1] - other.0[1]])
    }
}

/// An index into a [`Pressure`].
pub fn class_of(function: &Function, cx: &Context, value: Value) -> usize {
    usize::from(is_scarce(cx.target, function.ty(value)))
}

/// Within an innermost loop, what only passes through does not count: the allocator can put it aside almost for free.
pub struct Pressures {
    at_points: [Vec<u32>; 2],
    idle: SecondaryMap<Loop, Pressure>,
}

impl Pressures {
    pub fn new(function: &Function, cx: &Context, liveness: &Liveness) -> Pressures {
        if cx.target.register_file().is_none() {
            return Pressures { at_points: [liveness.pressure(&|_| true), Vec::new()], idle: SecondaryMap::new() };
        }
        let at_points = [0, 1].map(|class| liveness.pressure(&|value| class_of(function, cx, value) == class));
        let mut pressures = Pressures { at_points, idle: SecondaryMap::new() };
        let loops = cx.loops(function);
        let mut last_named_in: SecondaryMap<Value, Option<Loop>> = SecondaryMap::new();
        for inner in loops
            .inner_first()
            .filter(|&inner| loops.blocks(inner).iter().all(|&block| loops.innermost(block) == Some(inner)))
        {
            let top = liveness.span(loops.header(inner)).start;
            let mut idle = pressures.all_at(top);
            let operands = loops
                .blocks(inner)
                .iter()
                .flat_map(|&block| function.insts(block))
                .flat_map(|inst| function.operands(inst));
            for value in operands
                .filter_map(|operand| operand.value())
                .filter(|&value| last_named_in[value].replace(inner) != Some(inner))
            {
                idle.0[class_of(function, cx, value)] -= liveness.live_lanes(value, top).count_ones() as i32;
            }
            pressures.idle[inner] = idle;
        }
        pressures
    }

    fn all_at(&self, point: u32) -> Pressure {
        Pressure([0, 1].map(|class| self.at_points[class].get(point as usize).map_or(0, |&lanes| lanes as i32)))
    }

    /// `inner` is the innermost loop around the point.
    pub fn at(&self, point: u32, inner: Option<Loop>) -> Pressure {
        let (all, idle) = (self.all_at(point), inner.map_or(Pressure::default(), |inner| self.idle[inner]));
        Pressure([0, 1].map(|class| all.0[class] - idle.0[class]))
    }
}
