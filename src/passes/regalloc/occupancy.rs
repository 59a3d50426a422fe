//! Which register units are taken at each point of the function.

use crate::analysis::{Liveness, Segment};
use crate::ir::Function;
use crate::passes::machine::late::units::{live_before, written};
use crate::pipeline::Target;
use crate::pipeline::target::Units;

/// So many points share a summary, which lets a long segment be looked up in strides.
const STRIDE: usize = 32;

#[derive(Clone)]
pub struct Occupancy {
    points: Vec<Units>,
    strides: Vec<Units>,
}

fn union(units: &[Units]) -> Units {
    units.iter().fold(0, |all, &some| all | some)
}

impl Occupancy {
    /// What the code has fixed already: arguments, results, and all that a call destroys.
    pub fn of_physical_registers(function: &Function, target: &dyn Target, liveness: &Liveness) -> Occupancy {
        let mut points = vec![0; liveness.point_count() as usize];
        for block in function.blocks() {
            let mut live = 0;
            for inst in function.insts_backward(block) {
                let point = liveness.point(inst) as usize;
                points[point + 1] = live | written(target, function, inst);
                live = live_before(target, function, inst, live);
                points[point] = live;
            }
        }
        Occupancy { strides: points.chunks(STRIDE).map(union).collect(), points }
    }

    pub fn at(&self, point: u32) -> Units {
        self.points[point as usize]
    }

    /// The units that are taken anywhere in a segment. It may stop early once all that are `wanted` are.
    pub fn during(&self, segment: Segment, wanted: Units) -> Units {
        let (start, end) = (segment.start as usize, self.points.len().min(segment.end as usize));
        let (first, last) = (start.div_ceil(STRIDE), end / STRIDE);
        if first >= last {
            return union(&self.points[start..end]);
        }
        let mut taken = union(&self.points[start..first * STRIDE]) | union(&self.points[last * STRIDE..end]);
        for strides in self.strides[first..last].chunks(STRIDE) {
            taken |= union(strides);
            if wanted & !taken == 0 {
                break;
            }
        }
        taken
    }

    pub fn take(&mut self, segment: Segment, units: Units) {
        let (start, end) = (segment.start as usize, segment.end as usize);
        self.points[start..end].iter_mut().for_each(|taken| *taken |= units);
        self.strides[start / STRIDE..end.div_ceil(STRIDE)].iter_mut().for_each(|taken| *taken |= units);
    }
}
