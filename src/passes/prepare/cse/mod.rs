//! `early-cse` and `gvn`: compute each value once.
//!
//! ```text
//! %a = add i32 %x, %y                  %a = add i32 %x, %y
//! store i32 %a, ptr %p            =>   store i32 %a, ptr %p
//! %b = add i32 %y, %x ; load ptr %p    (the users of both get %a)
//! ```
//!
//! Both walk down the dominator tree. Each instruction is first simplified, and then looked up among those that
//! dominate it. `early-cse` forgets what memory holds wherever paths meet. `gvn` looks at what those paths write, and
//! also merges phis that go through the same values.

mod memory;
mod simplify;

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use self::memory::MemoryState;
use super::unreachable::{jump_instead, known_destination, remove_unreachable_blocks};
use crate::analysis::Dominators;
use crate::diagnostic::Result;
use crate::ir::{Editor, Function, Inst, Operand, Traits, explain, op};
use crate::pipeline::{Context, Pass, Rule};
use crate::sorting::Sorting;

pub const EARLY_CSE: Pass = Pass {
    id: "early-cse",
    title: "Common subexpressions",
    explanation: "Walks down the dominator tree, folds what is constant or trivial, and reuses any value that a \
        dominating instruction has already computed. A load takes the value that was last loaded from or stored to \
        its address, if nothing on the one path between them may have overwritten it.",
    rules: &[SHARED_RULES],
    function: Some(|edit, cx| run(edit, cx, false)),
    ..Pass::OPTIONAL
};

pub const GVN: Pass = Pass {
    id: "gvn",
    title: "Global value numbering",
    explanation: "Reuses any value that a dominating instruction has already computed, as early-cse does. It also \
        merges phis that go through the same values, such as twin loop counters, and reuses a load across branches \
        and loops when no path between the two may overwrite its address.",
    rules: &[SHARED_RULES, &[CONGRUENT_PHI]],
    function: Some(|edit, cx| run(edit, cx, true)),
    ..Pass::OPTIONAL
};

const SHARED_RULES: &[Rule] = &[SIMPLIFY, CONSTANT_BRANCH, REUSE_VALUE, REUSE_LOAD];
const SIMPLIFY: Rule = Rule::named("simplify", "The result is a constant, or a value that is already at hand.");
const CONSTANT_BRANCH: Rule = Rule::named("constant-branch", "The branch always goes the same way.");
const REUSE_VALUE: Rule = Rule::named("reuse-value", "A dominating instruction computes the same value.");
const REUSE_LOAD: Rule = Rule::named("reuse-load", "The value at this address is known from an earlier load or store.");
const CONGRUENT_PHI: Rule = Rule::named("congruent-phi", "Two phis start equal and change in the same way.");

fn run(edit: &mut Editor, cx: &Context, is_global: bool) -> Result<()> {
    let (cfg, dominators) = (cx.cfg(edit), cx.dominators(edit));
    let mut computed =
        Computed { by_hash: FxHashMap::with_capacity_and_hasher(edit.size(), FxBuildHasher), dominators: &dominators };
    let mut memory = MemoryState::new(edit, cx, &dominators);
    let [simplifies, reuses_values, reuses_loads] = [SIMPLIFY, REUSE_VALUE, REUSE_LOAD].map(|rule| cx.allows(&rule));
    let merges_phis = is_global && cx.allows(&CONGRUENT_PHI);
    for &block in dominators.preorder() {
        memory.enter(edit, &cfg, block, is_global);
        let mut next = edit.first(block);
        while let Some(inst) = next {
            next = edit.next(inst);
            if simplifies && let Some(simpler) = simplify::simplify(edit, cx.header, inst) {
                edit.derive_from(inst).replace(inst, simpler);
                explain!(edit, SIMPLIFY.id, "{} is simply {}", edit.show(edit.defs(inst)[0]), edit.show(simpler));
                continue;
            }
            let traits = edit.traits(inst);
            if traits.intersects(Traits::READS | Traits::WRITES | Traits::EFFECTS) {
                if reuses_loads {
                    memory.visit(edit, inst);
                }
            } else if edit.opcode(inst) == op::PHI && merges_phis {
                computed.reuse(edit, inst, &CONGRUENT_PHI);
            } else if reuses_values
                && !traits.intersects(Traits::PINNED | Traits::CONVERGENT)
                && edit.result(inst).is_some()
            {
                computed.reuse(edit, inst, &REUSE_VALUE);
            }
        }
        memory.leave(block);
    }
    if cx.allows(&CONSTANT_BRANCH) {
        fold_branches(edit, cx, dominators.preorder());
    }
    Ok(())
}

fn fold_branches(edit: &mut Editor, cx: &Context, blocks: &[crate::ir::Block]) {
    let version = edit.cfg_version();
    for &block in blocks {
        let Some(terminator) = edit.last(block) else { continue };
        if let Some(destination) = known_destination(edit, terminator) {
            jump_instead(edit.derive_from(terminator), terminator, destination);
            explain!(
                edit,
                CONSTANT_BRANCH.id,
                "the condition is constant, so the branch always goes to {}",
                edit.show(destination)
            );
        }
    }
    if edit.cfg_version() != version {
        remove_unreachable_blocks(edit, cx);
        edit.extend_explanation();
    }
}

/// The latest instruction for each computation. The walk is in preorder, so one that does not dominate the current
/// block will dominate no later block, and can be overwritten.
struct Computed<'a> {
    by_hash: FxHashMap<u64, Inst>,
    dominators: &'a Dominators,
}

impl Computed<'_> {
    fn reuse(&mut self, edit: &mut Editor, inst: Inst, rule: &Rule) {
        let known = self.by_hash.entry(hash(edit, inst)).or_insert(inst);
        let earlier = *known;
        if earlier == inst
            || !self.dominators.dominates(edit.block_of(earlier), edit.block_of(inst))
            || !are_congruent(edit, earlier, inst)
        {
            *known = inst;
            return;
        }
        let (value, repeated) = (edit.defs(earlier)[0], edit.defs(inst)[0]);
        // A promise such as `nsw` may have held for only one of the two.
        edit.set_flags(earlier, edit.flags(earlier) & edit.flags(inst));
        edit.derive_from(inst).replace(inst, value);
        explain!(edit, rule.id, "{} is the same as {}", edit.show(repeated), edit.show(value));
    }
}

fn hash_of(item: impl Hash) -> u64 {
    FxBuildHasher.hash_one(item)
}

/// What a phi takes from one predecessor. For `next = op(phi, step)` it is the operation and the step, so that twin
/// counters look alike.
fn arrival(function: &Function, phi: Inst, value: Operand) -> (Option<crate::ir::Opcode>, Operand) {
    match function.definition(value).map(|inst| (function.opcode(inst), function.sources(inst))) {
        Some((opcode @ (op::ADD | op::SUB | op::MUL | op::SHL), &[from, step])) if from == function.defs(phi)[0] => {
            (Some(opcode), step)
        }
        _ => (None, value),
    }
}

/// It ignores the order of operands that may change places.
fn hash(function: &Function, inst: Inst) -> u64 {
    let (opcode, sources) = (function.opcode(inst), function.sources(inst));
    let operands = match sources {
        _ if opcode == op::PHI => {
            let arrivals = function.incoming(inst).map(|(value, from)| hash_of((arrival(function, inst, value), from)));
            arrivals.fold(hash_of(function.block_of(inst)), u64::wrapping_add)
        }
        [Operand::Predicate(predicate), left, right] => {
            hash_of((predicate, left)).wrapping_add(hash_of((predicate.swapped(), right)))
        }
        [left, right, rest @ ..] if function.info(inst).traits.contains(Traits::COMMUTATIVE) => {
            let (left, right) = (hash_of(left), hash_of(right));
            hash_of((left.min(right), left.max(right), rest))
        }
        _ => hash_of(sources),
    };
    hash_of((opcode, function.result_type(inst), function.attributes(inst).ty, operands))
}

fn are_congruent(function: &Function, first: Inst, second: Inst) -> bool {
    let kind = |inst| (function.opcode(inst), function.result_type(inst), function.attributes(inst).ty);
    let same_operands = match (function.sources(first), function.sources(second)) {
        _ if function.opcode(first) == op::PHI => {
            function.block_of(first) == function.block_of(second) && arrive_alike(function, first, second)
        }
        (these, those) if these == those => true,
        ([Operand::Predicate(this), a, b], [Operand::Predicate(that), c, d]) => {
            this.swapped() == *that && (a, b) == (d, c)
        }
        ([a, b, these @ ..], [c, d, those @ ..]) => {
            function.info(first).traits.contains(Traits::COMMUTATIVE) && (a, b, these) == (d, c, those)
        }
        _ => false,
    };
    kind(first) == kind(second) && same_operands
}

/// Two steps must make the same promises, or the merged counter would inherit one that was never made of it.
fn arrive_alike(function: &Function, first: Inst, second: Inst) -> bool {
    let arrivals = |phi| {
        let promises = |value| function.definition(value).map(|inst| function.flags(inst));
        let mut all: Vec<_> = function
            .incoming(phi)
            .map(|(value, from)| (from, arrival(function, phi, value), promises(value)))
            .collect();
        all.order_by(|entry| entry.0);
        all
    };
    arrivals(first) == arrivals(second)
}
