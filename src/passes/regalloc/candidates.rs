//! What each virtual register would cost to spill, and which registers it would like.

use cranelift_entity::SecondaryMap;

use super::homes::{Home, Homes};
use super::{HINT, REMATERIALIZE};
use crate::analysis::Liveness;
use crate::ir::{Function, Inst, Operand, Value};
use crate::passes::machine::frequency::Frequencies;
use crate::passes::machine::queries::{as_copy, is_rematerializable};
use crate::pipeline::Context;
use crate::pipeline::target::RegisterFile;
use crate::sorting::Sorting;

/// A value whose result the very next instruction takes lives this many points at most.
const FLEETING: u32 = 2;
/// Added to every length, so that among short ranges the count of uses decides.
const LENGTH_BIAS: f32 = 32.0;

/// How little there is to gain from spilling a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Ordinary,
    /// Its store and reload would hold a register as long as it does itself.
    Fleeting,
    Absolute,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    pub value: Value,
    pub class: usize,
    pub need: Need,
    /// The instructions that spilling it would add to each run of the function.
    pub cost: f32,
    /// The points at which it is live, summed over its lanes.
    pub length: u32,
    /// Whether it is copied to or from a physical register.
    pub is_drawn: bool,
}

impl Candidate {
    pub fn density(&self) -> f32 {
        self.cost / (self.length as f32 + LENGTH_BIAS)
    }
}

/// A copy between `own` and `other`, which goes if they get the same register.
#[derive(Clone, Copy)]
pub struct Hint {
    pub own: Operand,
    pub other: Operand,
    pub frequency: f32,
}

pub struct Candidates {
    pub all: Vec<Candidate>,
    /// Ordered by the value of `own`.
    hints: Vec<Hint>,
    first_hints: SecondaryMap<Value, Option<u32>>,
}

/// The instruction that can make a value again wherever it is needed.
pub fn recipe(function: &Function, cx: &Context, value: Value) -> Option<Inst> {
    function.definition(value).filter(|&inst| is_rematerializable(function, inst) && cx.allows(&REMATERIALIZE))
}

impl Candidates {
    pub fn new(
        function: &Function,
        cx: &Context,
        file: &RegisterFile,
        liveness: &Liveness,
        frequencies: &Frequencies,
        homes: &Homes,
    ) -> Candidates {
        let mut costs: SecondaryMap<Value, f32> = SecondaryMap::with_capacity(function.value_count());
        let mut hints = Vec::new();
        // Even unoptimised code would drown in copies without hints.
        let follows_hints = cx.settings.allows(&HINT);
        for &inst in liveness.order() {
            let frequency = frequencies[function.block_of(inst)];
            function
                .operands(inst)
                .iter()
                .filter_map(|operand| operand.value())
                .for_each(|value| costs[value] += frequency);
            if let Some((to, from)) = as_copy(function, inst).filter(|_| follows_hints) {
                let sides = [(to, from), (from, to)].into_iter().filter(|(own, _)| own.value().is_some());
                hints.extend(sides.map(|(own, other)| Hint { own, other, frequency }));
            }
        }
        hints.order_by(|hint| hint.own.value());
        let mut candidates = Candidates { all: Vec::new(), hints, first_hints: SecondaryMap::new() };
        for (index, hint) in candidates.hints.iter().enumerate().rev() {
            hint.own.value().into_iter().for_each(|value| candidates.first_hints[value] = Some(index as u32));
        }
        for value in liveness.values().filter(|&value| homes.home(value).is_none()) {
            let segments = liveness.lanes(value).flat_map(|lane| liveness.segments(lane));
            let length: u32 = segments.map(|segment| segment.end - segment.start).sum();
            let need = match length <= FLEETING * liveness.lanes(value).len() as u32 {
                _ if homes.is_minimal(value) => Need::Absolute,
                true => Need::Fleeting,
                false => Need::Ordinary,
            };
            let is_recomputed = matches!(homes.home(homes.owner(value)), Some(Home::Recomputed(_)));
            let discount = if is_recomputed || recipe(function, cx, value).is_some() { 0.4 } else { 1.0 };
            let is_drawn = candidates.hints(value).any(|hint| matches!(hint.other, Operand::Register(_)));
            let class = (file.class_of)(function.ty(value));
            candidates.all.push(Candidate { value, class, need, cost: costs[value] * discount, length, is_drawn });
        }
        candidates
    }

    pub fn hints(&self, value: Value) -> impl Iterator<Item = &Hint> {
        let from = self.first_hints[value].map_or(&[][..], |first| &self.hints[first as usize..]);
        from.iter().take_while(move |hint| hint.own.value() == Some(value))
    }
}
