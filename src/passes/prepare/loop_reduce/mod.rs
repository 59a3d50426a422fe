//! `loop-reduce`: turns addresses that are computed from a loop counter into running pointers.
//!
//! ```text
//! %i = phi [0, %entry], [%next, %loop]              %p = phi [%a, %entry], [%q, %loop]
//! %p = getelementptr i32, ptr %a, i64 %i       =>   %q = getelementptr i8, ptr %p, i64 4
//! %next = add i64 %i, 1 ; exit if %next == %n       exit if %q == %a + 4 * %n
//! ```
//!
//! An address qualifies if it moves by the same step on every trip. It becomes a phi, whose first value is computed
//! before the loop. If the counter is then only left to end the loop, the pointer does that too, unless the hardware
//! counts trips by itself.

mod counter;
mod recurrence;

use self::recurrence::{Recurrences, Step};
use super::emit::add_bytes;
use crate::analysis::Dominators;
use crate::analysis::alias::{address_index, address_of, base_and_offset};
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Function, IndexMap, Inst, Operand, Type, decline, explain, op};
use crate::pipeline::target::Addressing;
use crate::pipeline::{Context, Pass, Rule};

pub const LOOP_REDUCE: Pass = Pass {
    id: "loop-reduce",
    title: "Loop strength reduction",
    explanation: "An address such as a + 4 * i takes a multiplication and an addition on every trip of a loop. This \
        pass keeps it in a pointer that each trip steps on, which takes one addition, or none where a load or store \
        can step its own address. A counter that is then only compared is replaced by comparing the pointer.",
    rules: &[&[RUNNING_POINTER, REPLACE_COUNTER, COUNT_DOWN]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const RUNNING_POINTER: Rule =
    Rule::named("running-pointer", "The address moves by the same step on every trip, so a pointer can keep it.");
const REPLACE_COUNTER: Rule =
    Rule::named("replace-counter", "The counter only ends the loop, which a pointer or another counter can do.");
const COUNT_DOWN: Rule = Rule::named("count-down", "The counter only ends the loop, so it can count down to zero.");

/// A variable address, which accesses use at constant offsets.
struct Candidate {
    address: Operand,
    step: Step,
    /// The last access that every trip makes, and its offset.
    last: Option<(Inst, i64)>,
    accesses: Vec<(Inst, i64)>,
}

/// A pointer that a loop steps on.
struct Running {
    start: Operand,
    next: Operand,
    /// Its step, if that is constant and every trip makes an access through it.
    steady_step: Option<i64>,
}

/// A loop that is being reduced.
struct Reducer<'a> {
    cx: &'a Context<'a>,
    recurrences: Recurrences<'a>,
    dominators: &'a Dominators,
    header: Block,
    latch: Block,
    entering: Block,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if edit.next_block(edit.entry()).is_none() || cx.target.running_pointer_limit() == 0 {
        return Ok(());
    }
    let (cfg, dominators, loops) = (cx.cfg(edit), cx.dominators(edit), cx.loops(edit));
    let outer: rustc_hash::FxHashSet<_> = loops.inner_first().filter_map(|inner| loops.parent(inner)).collect();
    for this in loops.worth_optimizing() {
        let Some((entering, latch)) = loops.entering(this, &cfg).zip(loops.latch(this, &cfg)) else { continue };
        let recurrences = Recurrences { header: cx.header, loops: &loops, this, latch };
        let header = loops.header(this);
        let mut reducer = Reducer { cx, recurrences, dominators: &dominators, header, latch, entering };
        // In an outer loop, a pointer would hold a register through all of the inner one to save little.
        let pointers = if outer.contains(&this) || !cx.allows(&RUNNING_POINTER) {
            Vec::new()
        } else {
            reducer.reduce_addresses(edit)
        };
        reducer.simplify_counter(edit, &pointers);
    }
    Ok(())
}

impl Reducer<'_> {
    fn blocks(&self) -> &[Block] {
        self.recurrences.loops.blocks(self.recurrences.this)
    }

    /// The block that leads only into the loop. It is made when it is first needed.
    fn preheader(&mut self, edit: &mut Editor) -> Block {
        if edit.successors(self.entering).any(|to| to != self.header) {
            self.entering = edit.split_edge(self.entering, self.header);
        }
        self.entering
    }

    fn reduce_addresses(&mut self, edit: &mut Editor) -> Vec<Running> {
        let mut candidates = self.candidates(edit);
        candidates.retain(|candidate| self.pays(edit, candidate));
        let limit = self.cx.target.running_pointer_limit();
        for extra in candidates.drain(limit.min(candidates.len())..) {
            decline!(
                edit,
                RUNNING_POINTER.id,
                extra.accesses[0].0,
                "the loop already has {limit} running pointers, and each takes a register"
            );
        }
        let pointers = candidates.iter().filter_map(|candidate| self.make_running(edit, candidate)).collect();
        let old: Vec<Operand> = candidates.iter().map(|candidate| candidate.address).collect();
        edit.remove_unused(&old, None);
        edit.extend_explanation();
        pointers
    }

    fn candidates(&self, function: &Function) -> Vec<Candidate> {
        let mut found: IndexMap<Operand, Option<Candidate>> = IndexMap::default();
        for &block in self.blocks() {
            let on_every_trip = self.dominators.dominates(block, self.latch);
            for (access, pointer) in function.insts(block).filter_map(|inst| Some((inst, address_of(function, inst)?)))
            {
                let (address, offset) = base_and_offset(function, self.cx.header, pointer, false);
                let candidate = found.entry(address).or_insert_with(|| {
                    let step = self.recurrences.step(function, address).filter(|step| step.constant != 0)?;
                    Some(Candidate { address, step, last: None, accesses: Vec::new() })
                });
                if let Some(candidate) = candidate {
                    candidate.accesses.push((access, offset));
                    candidate.last = on_every_trip.then_some((access, offset)).or(candidate.last);
                }
            }
        }
        found.into_values().flatten().collect()
    }

    fn pays(&self, edit: &mut Editor, candidate: &Candidate) -> bool {
        let is_always_computed = edit
            .definition(candidate.address)
            .is_some_and(|gep| self.dominators.dominates(edit.block_of(gep), self.latch));
        if !is_always_computed {
            decline!(
                edit,
                RUNNING_POINTER.id,
                candidate.accesses[0].0,
                "only some trips compute {}, and all would have to step it",
                edit.show(candidate.address)
            );
        }
        is_always_computed
    }

    /// The last access of a trip can step the pointer by itself, if the pointer is that access's very address.
    fn post_increment(&self, function: &Function, candidate: &Candidate) -> Option<(Inst, i64)> {
        let at = |access, offset| Addressing { ty: function.attributes(access).ty, offset };
        let (last, bias) = candidate.last.filter(|_| candidate.step.factor.is_none())?;
        let stay_free = candidate
            .accesses
            .iter()
            .all(|&(access, offset)| self.cx.target.is_legal_address(at(access, offset.wrapping_sub(bias))));
        (stay_free && self.cx.target.has_post_increment(at(last, candidate.step.constant))).then_some((last, bias))
    }

    fn make_running(&mut self, edit: &mut Editor, candidate: &Candidate) -> Option<Running> {
        let (address, ty) = (candidate.address, edit.ty(candidate.address));
        let (gep, preheader) = (edit.definition(address)?, self.preheader(edit));
        let bias = self.post_increment(edit, candidate).map_or(0, |(_, bias)| bias);
        let start = self.recurrences.evaluate(edit.at_end(preheader).derive_from(gep), address, bias);
        let step = candidate.step.emit(edit, Type::int(self.cx.header.bits_of(ty)));
        let running = edit.new_value(ty).into();
        let phi = edit.at_top(self.header).emit(op::PHI, &[running], &[start, preheader.into()]);
        // The old pointer must be dead when the new one is made, or the two would need a register each.
        let last_use = candidate
            .last
            .filter(|&last| candidate.accesses.last() == Some(&last) && self.post_increment(edit, candidate).is_some());
        match last_use {
            Some((access, _)) => edit.after(access),
            None => edit.at_end(self.latch).derive_from(gep),
        };
        let next = add_bytes(edit, running, step);
        edit.push_sources(phi, &[next, self.latch.into()]);
        let mut replaced = Vec::new();
        for &(access, offset) in &candidate.accesses {
            let Some(position) = address_index(edit.opcode(access)) else { continue };
            replaced.push(edit.source(access, position));
            let pointer = edit.before(access).offset_address(running, offset.wrapping_sub(bias));
            edit.set_source(access, position, pointer);
        }
        replaced.retain(|&pointer| pointer != address);
        self.remove_offsets(edit, &replaced, address);
        explain!(
            edit,
            RUNNING_POINTER.id,
            "{} moves by {} bytes on each trip, so {} keeps it",
            edit.show(address),
            edit.show(step),
            edit.show(running)
        );
        let is_steady = candidate.last.is_some() && candidate.step.factor.is_none();
        Some(Running {
            start,
            next,
            steady_step: is_steady.then_some(candidate.step.constant).filter(|&bytes| i32::try_from(bytes).is_ok()),
        })
    }

    /// Removes the dead constant offsets from an address, but not the address, from which another candidate may start.
    fn remove_offsets(&self, edit: &mut Editor, pointers: &[Operand], address: Operand) {
        for &(mut pointer) in pointers {
            while let Some(gep) = edit.definition(pointer).filter(|&gep| pointer != address && edit.is_dead(gep)) {
                pointer = edit.source(gep, 0);
                edit.remove(gep);
            }
        }
    }
}
