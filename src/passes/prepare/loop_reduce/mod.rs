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

mod recurrence;

use self::recurrence::{Recurrences, Step};
use super::emit::add_bytes;
use crate::analysis::alias::{address_index, address_of, base_and_offset};
use crate::analysis::{Cfg, Dominators};
use crate::diagnostic::Result;
use crate::ir::{Attributes, Block, Editor, Function, IndexMap, Inst, Operand, Traits, Type, decline, explain, op};
use crate::pipeline::target::Addressing;
use crate::pipeline::{Context, Pass, Rule};

pub const LOOP_REDUCE: Pass = Pass {
    id: "loop-reduce",
    title: "Loop strength reduction",
    explanation: "An address such as a + 4 * i takes a multiplication and an addition on every trip of a loop. This pass \
        keeps it in a pointer that each trip steps on, which takes one addition, or none where a load or store can step \
        its own address. A counter that is then only compared is replaced by comparing the pointer.",
    rules: &[&[RUNNING_POINTER, REPLACE_COUNTER]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const RUNNING_POINTER: Rule =
    Rule::named("running-pointer", "The address moves by the same step on every trip, so a pointer can keep it.");
const REPLACE_COUNTER: Rule =
    Rule::named("replace-counter", "The counter only ends the loop, which a running pointer can do.");

/// A variable address, which accesses use at constant offsets.
struct Candidate {
    address: Operand,
    step: Step,
    /// The last access that every trip makes, and its offset.
    last: Option<(Inst, i64)>,
    accesses: Vec<(Inst, i64)>,
}

/// A loop that is being reduced.
struct Reducer<'a> {
    cx: &'a Context<'a>,
    recurrences: Recurrences<'a>,
    dominators: &'a Dominators,
    header: Block,
    latch: Block,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if edit.next_block(edit.entry()).is_none() || cx.target.running_pointer_limit() == 0 || !cx.allows(&RUNNING_POINTER)
    {
        return Ok(());
    }
    let (cfg, dominators, loops) = (cx.cfg(edit), cx.dominators(edit), cx.loops(edit));
    let outer: rustc_hash::FxHashSet<_> = loops.inner_first().filter_map(|inner| loops.parent(inner)).collect();
    for this in loops.inner_first().filter(|this| !outer.contains(this)) {
        let Some((entering, latch)) = loops.entering(this, &cfg).zip(loops.latch(this, &cfg)) else { continue };
        let recurrences = Recurrences { header: cx.header, loops: &loops, this, latch };
        Reducer { cx, recurrences, dominators: &dominators, header: loops.header(this), latch }
            .reduce(edit, &cfg, entering);
    }
    Ok(())
}

impl Reducer<'_> {
    fn blocks(&self) -> &[Block] {
        self.recurrences.loops.blocks(self.recurrences.this)
    }

    fn reduce(&self, edit: &mut Editor, cfg: &Cfg, entering: Block) {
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
        if candidates.is_empty() {
            return;
        }
        let preheader =
            if cfg.successors(entering).len() == 1 { entering } else { edit.split_edge(entering, self.header) };
        let exit_test = self.exit_test(edit, cfg, &candidates);
        let mut replacement = None;
        for candidate in &candidates {
            let bias = self.bias(edit, candidate);
            let test = exit_test.filter(|test| replacement.is_none() && self.can_count(edit, candidate, test));
            let end = test.map(|test| {
                self.recurrences.evaluate(
                    edit.at_end(preheader),
                    candidate.address,
                    bias,
                    Some((test.counter, test.bound)),
                )
            });
            let next = self.make_running(edit, candidate, bias, preheader);
            replacement = replacement.or(end.map(|end| (next, end)));
        }
        let old: Vec<Operand> = candidates.iter().map(|candidate| candidate.address).collect();
        edit.remove_unused(&old, None);
        edit.extend_explanation();
        if let Some((test, (next, end))) = exit_test.zip(replacement) {
            self.replace_counter(edit, test, next, end);
        }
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
        let at = |access, offset| {
            let Attributes { ty, space, .. } = function.attributes(access);
            Addressing { ty, space, offset }
        };
        let (last, bias) = candidate.last.filter(|_| candidate.step.factor.is_none())?;
        let stay_free = candidate
            .accesses
            .iter()
            .all(|&(access, offset)| self.cx.target.is_legal_address(at(access, offset.wrapping_sub(bias))));
        (stay_free && self.cx.target.has_post_increment(at(last, candidate.step.constant))).then_some((last, bias))
    }

    /// How far ahead of the address the running pointer is.
    fn bias(&self, function: &Function, candidate: &Candidate) -> i64 {
        self.post_increment(function, candidate).map_or(0, |(_, bias)| bias)
    }

    /// Gives the pointer's value for the next trip.
    fn make_running(&self, edit: &mut Editor, candidate: &Candidate, bias: i64, preheader: Block) -> Operand {
        let (address, ty) = (candidate.address, edit.ty(candidate.address));
        let Some(gep) = edit.definition(address) else { return address };
        let start = self.recurrences.evaluate(edit.at_end(preheader).derive_from(gep), address, bias, None);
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
        next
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

/// `counter + step == bound`, or its opposite, as the only way out of a loop.
#[derive(Clone, Copy)]
struct ExitTest {
    compare: Inst,
    counter: Operand,
    bound: Operand,
}

/// Replacing the counter.
impl Reducer<'_> {
    fn exit_test(&self, function: &Function, cfg: &Cfg, candidates: &[Candidate]) -> Option<ExitTest> {
        if self.cx.target.has_counted_loops() || !self.cx.allows(&REPLACE_COUNTER) {
            return None;
        }
        let branch = function.last(self.latch).filter(|&branch| function.opcode(branch) == op::BRCOND)?;
        let compare = function
            .definition(function.source(branch, 0))
            .filter(|_| function.has_one_use(function.source(branch, 0)))?;
        let [predicate, next, bound] = function.defined_by(function.source(branch, 0), op::ICMP)?;
        let [counter, _] = function.defined_by(next, op::ADD)?;
        let is_only_stepped =
            self.recurrences.variable(function, counter)?.2 == next && function.use_count(next.value()?) == 2;
        let stays_inside = |&block: &Block| {
            let leaves =
                cfg.successors(block).iter().any(|&to| !self.recurrences.loops.contains(self.recurrences.this, to));
            leaves == (block == self.latch)
                && !function.insts(block).any(|inst| function.traits(inst).contains(Traits::CALL | Traits::EFFECTS))
        };
        let is_plain =
            predicate.predicate()?.is_equality() && self.recurrences.is_invariant(function, bound) && is_only_stepped;
        (is_plain && self.blocks().iter().all(stays_inside) && feeds_only(function, counter, next, candidates))
            .then_some(ExitTest { compare, counter, bound })
    }

    /// An address that every trip reaches cannot come round again, so it equals its last value only on the last trip.
    /// It must depend on no other variable of the loop.
    fn can_count(&self, function: &Function, candidate: &Candidate, test: &ExitTest) -> bool {
        let mut pending = vec![candidate.address];
        while let Some(operand) = pending.pop() {
            match function.definition(operand).filter(|_| !self.recurrences.is_invariant(function, operand)) {
                Some(inst) if function.opcode(inst) != op::PHI => pending.extend(function.sources(inst)),
                Some(_) if operand != test.counter => return false,
                _ => {}
            }
        }
        candidate.last.is_some() && candidate.step.factor.is_none()
    }

    fn replace_counter(&self, edit: &mut Editor, test: ExitTest, next: Operand, end: Operand) {
        let (predicate, stepped) = (edit.source(test.compare, 0), edit.source(test.compare, 1));
        edit.at_end(self.latch).derive_from(test.compare).move_here(test.compare);
        edit.rewrite(test.compare, op::ICMP, &[predicate, next, end]);
        if edit.has_one_use(test.counter) {
            let counting = [test.counter, stepped].map(|value| edit.definition(value));
            counting.into_iter().flatten().for_each(|inst| edit.remove(inst));
        }
        explain!(
            edit,
            REPLACE_COUNTER.id,
            "{} only ended the loop, which now ends when {} reaches {}",
            edit.show(test.counter),
            edit.show(next),
            edit.show(end)
        );
    }
}

/// Whether a counter, apart from being stepped, is only used to compute the candidates' addresses.
fn feeds_only(function: &Function, counter: Operand, next: Operand, candidates: &[Candidate]) -> bool {
    let accesses: rustc_hash::FxHashSet<Inst> =
        candidates.iter().flat_map(|candidate| &candidate.accesses).map(|access| access.0).collect();
    let (mut pending, mut seen) = (vec![counter], rustc_hash::FxHashSet::default());
    while let Some(value) = pending.pop().and_then(Operand::value) {
        for (user, position) in function.uses(value) {
            match function.opcode(user) {
                _ if function.defs(user) == [next] => {}
                op::GEP | op::ADD | op::SUB | op::MUL | op::SHL | op::OR | op::SEXT | op::ZEXT => {
                    pending.extend(seen.insert(user).then_some(function.defs(user)[0]));
                }
                opcode if accesses.contains(&user) && address_index(opcode) == Some(position) => {}
                _ => return false,
            }
        }
    }
    true
}
