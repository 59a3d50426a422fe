//! `hexagon-predication`: makes the instructions of a short arm conditional, in place of the branch around it.
//!
//! ```text
//! J2_jumpt $p0, bb.1, bb.2
//! bb.1: S2_storeri_io $r0, 0, $r1; jump bb.2     =>     S2_storeri_io $r0, 0, $r1, if, $p0
//! ```
//!
//! Unlike a select, a guard can hold back a load or a store. An instruction that has no conditional form runs
//! unguarded, if it cannot fail and the other way does not need the register that it writes. An arm that goes
//! elsewhere keeps the branch, and one that returns makes it a conditional return.

use smallvec::SmallVec;

use super::super::instructions::*;
use super::super::properties::{guard, is_predicable, needs_extender_if};
use super::super::registers::units_of;
use super::super::vocabulary::{IF, IF_NOT};
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Function, Inst, Opcode, Operand, Operands, Traits, decline, explain};
use crate::passes::machine::if_conversion::Diamond;
use crate::passes::machine::late::absorb_successor;
use crate::passes::machine::late::units::{LiveUnits, is_harmless};
use crate::pipeline::target::{Branch, Units};
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "hexagon-predication",
    title: "Predicate instructions",
    explanation: "Most simple instructions, loads and stores can carry a condition of their own. A branch around a \
        few of them is replaced by that, so that they share packets with the code before and after. A branch to a \
        return becomes a conditional return.",
    phase: Phase::Finish,
    rules: &[&[PREDICATE, EARLY_EXIT, HALF_MUX]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const PREDICATE: Rule = Rule::named("predicate-arms", "The short arms of a branch become conditional instructions.");
const EARLY_EXIT: Rule =
    Rule::named("predicate-exit", "A few instructions before a jump or a return become conditional, with it.");
const HALF_MUX: Rule =
    Rule::named("mux-to-transfer", "A mux that may keep its result's old value is a conditional transfer.");

/// The most words, extenders included, that are predicated in place of one arm, and of an exit.
const ARM_WORDS: usize = 5;
const EXIT_WORDS: usize = 3;

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if edit.next_block(edit.entry()).is_some() {
        let live = LiveUnits::new(edit, cx);
        let mut pending: Vec<Block> = cx.cfg(edit).reverse_postorder().iter().rev().copied().collect();
        while let Some(head) = pending.pop() {
            if edit.has_block(head) && convert(edit, cx, &live, head).is_some() {
                pending.extend(edit.single_predecessor(head).into_iter().chain([head]));
            }
        }
    }
    if cx.allows(&HALF_MUX) {
        edit.list_insts().into_iter().for_each(|inst| halve_mux(edit, inst));
    }
    Ok(())
}

/// When an arm runs: if the predicate holds, or if it does not.
#[derive(Clone, Copy)]
pub struct Condition {
    pub predicate: Operand,
    pub holds: bool,
}

pub fn add_guard(edit: &mut Editor, inst: Inst, condition: Condition) {
    let mut modifiers = Operands::from_slice(&[if condition.holds { IF } else { IF_NOT }.into(), condition.predicate]);
    modifiers.extend_from_slice(edit.defs(inst));
    edit.push_sources(inst, &modifiers);
}

/// A conditional call would destroy registers only sometimes, and a conditional jump does not reach every function.
pub fn can_guard(function: &Function, inst: Inst) -> bool {
    is_predicable(function.opcode(inst))
        && guard(function, inst).is_none()
        && !function.info(inst).traits.contains(Traits::CALL)
        && !matches!(function.opcode(inst), PS_tailcall_i | PS_tailcall_r)
}

/// Each instruction of an arm but its terminator, with whether it gets a guard.
type Plan = SmallVec<[(Inst, bool); 8]>;

enum Refusal {
    TooLong(Inst),
    Unconditional(Inst),
}

/// `needed` are the registers that the other way, or the guards, still read.
fn plan(
    function: &Function,
    arm: Option<Block>,
    predicate: Operand,
    needed: Units,
    limit: usize,
) -> std::result::Result<Plan, Refusal> {
    let (mut plan, mut words) = (Plan::new(), 0);
    for inst in arm.into_iter().flat_map(|arm| function.insts(arm)).filter(|&inst| function.next(inst).is_some()) {
        let written = units_of(function.defs(inst));
        let runs_freely = is_harmless(function, inst) && written & (needed | units_of(&[predicate])) == 0;
        if !runs_freely && !can_guard(function, inst) {
            return Err(Refusal::Unconditional(inst));
        }
        words += 1 + usize::from(needs_extender_if(function.opcode(inst), function.sources(inst), !runs_freely));
        if words > limit {
            return Err(Refusal::TooLong(inst));
        }
        plan.push((inst, !runs_freely));
    }
    Ok(plan)
}

fn carry_out(edit: &mut Editor, branch: Inst, plan: &Plan, condition: Condition) {
    for &(inst, is_guarded) in plan {
        edit.before(branch).move_here(inst);
        if is_guarded {
            add_guard(edit, inst, condition);
        }
    }
}

fn convert(edit: &mut Editor, cx: &Context, live: &LiveUnits, head: Block) -> Option<()> {
    let branch = edit.terminator(head)?;
    let ways = cx.target.branch(edit, branch).filter(|ways| ways.if_true != ways.if_false)?;
    let Some(diamond) = Diamond::at(edit, cx, head) else {
        return [true, false]
            .into_iter()
            .filter(|_| cx.allows(&EARLY_EXIT))
            .find_map(|holds| convert_exit(edit, live, branch, ways, holds));
    };
    // The arm that comes second must not disturb what the first has made for the tail.
    let plans = |first: usize| {
        let second_start = diamond.arms[1 - first].unwrap_or(diamond.tail);
        let one = |side: usize, needed| {
            plan(edit, diamond.arms[side], ways.condition, live.0[needed], ARM_WORDS).map(|plan| (side, plan))
        };
        Ok([one(first, second_start)?, one(1 - first, diamond.tail)?])
    };
    match plans(0).or_else(|_| plans(1)) {
        _ if !cx.allows(&PREDICATE) => {}
        Ok(plans) => {
            for (side, plan) in &plans {
                carry_out(edit, branch, plan, Condition { predicate: ways.condition, holds: *side == 0 });
            }
            edit.before(branch).jump(diamond.tail);
            edit.remove(branch);
            diamond.arms.into_iter().flatten().for_each(|arm| edit.remove_block(arm));
            absorb_successor(edit, head);
            explain!(
                edit,
                PREDICATE.id,
                "The instructions that depend on {} carry that condition themselves.",
                edit.show(ways.condition)
            );
            return Some(());
        }
        Err(Refusal::TooLong(inst)) => {
            decline!(edit, PREDICATE.id, inst, "An arm of more than {ARM_WORDS} words is cheaper to jump over.")
        }
        Err(Refusal::Unconditional(inst)) => {
            decline!(
                edit,
                PREDICATE.id,
                inst,
                "{} cannot take this condition, and must not run without it.",
                edit.info(inst).name
            );
        }
    }
    None
}

/// An arm that does not meet the other way again at once.
fn convert_exit(edit: &mut Editor, live: &LiveUnits, branch: Inst, ways: Branch, holds: bool) -> Option<()> {
    let (arm, other) = if holds { (ways.if_true, ways.if_false) } else { (ways.if_false, ways.if_true) };
    let (exit, condition) = (edit.terminator(arm)?, Condition { predicate: ways.condition, holds });
    let is_own = edit.single_predecessor(arm).is_some();
    let returns = edit.info(exit).traits.contains(Traits::RETURN) && can_guard(edit, exit);
    if !(returns && (is_own || edit.first(arm) == Some(exit)) || is_own && edit.opcode(exit) == J2_jump) {
        return None;
    }
    let plan = plan(edit, Some(arm), ways.condition, live.0[other], EXIT_WORDS).ok()?;
    carry_out(edit, branch, &plan, condition);
    if returns {
        let (defs, sources) = (Operands::from_slice(edit.defs(exit)), Operands::from_slice(edit.sources(exit)));
        edit.rewrite_whole(branch, edit.opcode(exit), &defs, &sources);
        add_guard(edit, branch, condition);
        edit.push_sources(branch, &[other.into()]);
    } else {
        edit.redirect(branch, arm, edit.source(exit, 0).block()?);
    }
    if is_own {
        edit.remove_block(arm);
    }
    explain!(
        edit,
        EARLY_EXIT.id,
        "{} does so little before it leaves that all of it can be conditional.",
        edit.show(arm)
    );
    Some(())
}

/// The transfer that puts a register or a number in a word.
pub fn transfer_of(value: Operand) -> Opcode {
    if matches!(value, Operand::Register(_)) { A2_tfr } else { A2_tfrsi }
}

/// A guard can read a predicate in the packet that computes it, which a `mux` cannot.
fn halve_mux(edit: &mut Editor, inst: Inst) {
    let (C2_mux | C2_muxir | C2_muxri, &[result, predicate, if_true, if_false]) =
        (edit.opcode(inst), edit.operands(inst))
    else {
        return;
    };
    if (result == if_true) != (result == if_false) {
        let (value, holds) = if result == if_false { (if_true, true) } else { (if_false, false) };
        edit.derive_from(inst).rewrite(inst, transfer_of(value), &[value]);
        add_guard(edit, inst, Condition { predicate, holds });
        explain!(
            edit,
            HALF_MUX.id,
            "One way, {} keeps its value. A guard can also use a predicate from its own packet.",
            edit.show(result)
        );
    }
}
