//! Moves an instruction down to the branch of the code that uses it.
//!
//! ```text
//! bb.0: %1 = mul %a, %b; branch %c, bb.1, bb.2        bb.0: branch %c, bb.1, bb.2
//! bb.1: store %1, %p                             =>   bb.1: %1 = mul %a, %b; store %1, %p
//! ```
//!
//! Its new place is the nearest block that dominates all its uses and lies in no further loop. Blocks and
//! instructions are taken from the last to the first, so that a whole chain follows its last link.

use super::frequency::{self, Frequencies};
use super::memory::{may_change_memory, reads_changing_memory};
use super::queries::is_movable;
use crate::analysis::{Dominators, Loops};
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Function, Inst, Traits, Value, decline, explain, op};
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "machine-sink",
    title: "Sink instructions",
    explanation: "An instruction whose result is needed only on one side of a branch moves there, so that the other \
        side does not pay for it. It never moves into a loop, and a load never moves past what may write.",
    phase: Phase::Optimize,
    rules: &[&[SINK]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const SINK: Rule =
    Rule::named("sink-to-uses", "An instruction moves to a block that runs less often and holds all its uses.");

/// How far up the dominator tree the search for a block above all uses goes.
const LONGEST_CLIMB: usize = 16;

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if edit.next_block(edit.entry()).is_none() || !cx.allows(&SINK) {
        return Ok(());
    }
    let (cfg, dominators, loops) = (cx.cfg(edit), cx.dominators(edit), cx.loops(edit));
    let frequencies = frequency::estimate(edit, cx);
    for &block in cfg.reverse_postorder().iter().rev().filter(|&&block| !dominators.children(block).is_empty()) {
        let mut writes_follow = false;
        let mut next = edit.last(block);
        while let Some(inst) = next {
            next = edit.previous(inst);
            writes_follow |= may_change_memory(edit, inst);
            let to = edit.result(inst).and_then(|result| destination(edit, &dominators, &loops, block, result));
            if let Some(to) = to.filter(|&to| frequencies[to] < frequencies[block] * 0.99 && is_movable(edit, inst)) {
                sink(edit, cx, &frequencies, inst, to, writes_follow);
            }
        }
    }
    Ok(())
}

fn destination(
    function: &Function,
    dominators: &Dominators,
    loops: &Loops,
    from: Block,
    value: Value,
) -> Option<Block> {
    let places = || {
        function.uses(value).filter_map(|(user, index)| match function.opcode(user) {
            op::PHI => function.source(user, index + 1).block(),
            _ => Some(function.block_of(user)),
        })
    };
    if places().any(|place| place == from) {
        return None;
    }
    let highest = places().min_by_key(|&place| (dominators.depth(place), place))?;
    let mut above = std::iter::successors(Some(highest), |&block| dominators.parent(block)).take(LONGEST_CLIMB);
    let mut to = above.find(|&block| places().all(|place| dominators.dominates(block, place)))?;
    while let Some(inner) = loops.innermost(to).filter(|&inner| !loops.contains(inner, from)) {
        to = dominators.parent(loops.header(inner))?;
    }
    (to != from && dominators.dominates(from, to)).then_some(to)
}

fn sink(edit: &mut Editor, cx: &Context, frequencies: &Frequencies, inst: Inst, to: Block, writes_follow: bool) {
    let (from, result) = (edit.block_of(inst), edit.defs(inst)[0]);
    let share = frequencies[to] / frequencies[from];
    // A wide machine often has a slot to spare where the instruction is, and would need another cycle where it goes.
    let is_worthwhile =
        share * (cx.target.machine_costs().issue_width as f32) < 1.0 || edit.traits(inst).contains(Traits::CHEAP);
    if reads_changing_memory(edit, inst) && (writes_follow || edit.single_predecessor(to) != Some(from)) {
        decline!(
            edit,
            SINK.id,
            inst,
            "Only {} needs {}, but memory may change on the way there.",
            edit.show(to),
            edit.show(result)
        );
    } else if !is_worthwhile {
        decline!(
            edit,
            SINK.id,
            inst,
            "Only {} needs {}, but it runs too often to give up a free slot here.",
            edit.show(to),
            edit.show(result)
        );
    } else {
        edit.at_start(to).derive_from(inst).move_here(inst);
        explain!(
            edit,
            SINK.id,
            "{} is needed only from {} on, which runs less often than {}.",
            edit.show(result),
            edit.show(to),
            edit.show(from)
        );
    }
}
