//! Turns a branch around a little work into selects.
//!
//! ```text
//! bb.0: branch %c, bb.1, bb.2              bb.0: %b = add %a, 1
//! bb.1: %b = add %a, 1; jump bb.2     =>         %x = select %c, %b, %a
//! bb.2: %x = PHI %b, bb.1, %a, bb.0
//! ```
//!
//! The shape is a *diamond*, with an arm on each side, or a *triangle*, with one. Both arms then always run, so they
//! must be harmless and cheap. A converted diamond is one block, which may be the arm of another around it.

use smallvec::SmallVec;

use super::phi_optimization::replace_phi;
use super::queries::{has_wide_phis, is_movable};
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Function, Inst, Operand, Traits, decline, explain, op};
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "early-ifcvt",
    title: "Turn branches into selects",
    explanation: "Where both sides of a branch do only a little work that cannot fail, both are always executed and \
        a select picks the result. That saves the branch, and makes a longer block to schedule. The target says how \
        much needless work a branch is worth.",
    phase: Phase::Optimize,
    rules: &[&[CONVERT]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const CONVERT: Rule =
    Rule::named("branch-to-select", "Both arms of a small branch are executed, and selects replace the phis.");

/// Arms beyond this many instructions are not even looked at.
const LONGEST_ARM: usize = 32;

/// A head whose two ways meet again at once.
#[derive(Clone, Copy)]
pub struct Diamond {
    pub head: Block,
    pub condition: Operand,
    /// For the true way and the false way; `None` where the head goes straight to the tail.
    pub arms: [Option<Block>; 2],
    pub tail: Block,
}

impl Diamond {
    pub fn at(function: &Function, cx: &Context, head: Block) -> Option<Diamond> {
        let branch = cx
            .target
            .branch(function, function.terminator(head)?)
            .filter(|branch| branch.if_true != branch.if_false)?;
        let exit_of = |arm: Block| {
            let jump = function.terminator(arm).filter(|&last| function.opcode(last) == function.isa.jump)?;
            let is_own = function.single_predecessor(arm) == Some(head) && function.phis(arm).next().is_none();
            function.source(jump, 0).block().filter(|_| is_own)
        };
        let (arms, tail) = match (exit_of(branch.if_true), exit_of(branch.if_false)) {
            (Some(first), Some(second)) if first == second => ([Some(branch.if_true), Some(branch.if_false)], first),
            (Some(tail), _) if tail == branch.if_false => ([Some(branch.if_true), None], tail),
            (_, Some(tail)) if tail == branch.if_true => ([None, Some(branch.if_false)], tail),
            _ => return None,
        };
        Some(Diamond { head, condition: branch.condition, arms, tail })
    }

    /// The instructions of the arms, without their jumps.
    fn work(self, function: &Function) -> impl Iterator<Item = Inst> {
        let insts = self.arms.into_iter().flatten().flat_map(|arm| function.insts(arm));
        insts.filter(|&inst| function.next(inst).is_some())
    }

    /// A phi's inputs on the true way and on the false way.
    fn inputs(self, function: &Function, phi: Inst) -> Option<[Operand; 2]> {
        let from =
            |arm: Option<Block>| Some(function.incoming(phi).find(|entry| entry.1 == arm.unwrap_or(self.head))?.0);
        Some([from(self.arms[0])?, from(self.arms[1])?])
    }
}

enum Refusal {
    Unsafe(Inst),
    NoSelect(Inst),
    TooLong,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if edit.next_block(edit.entry()).is_none() || !cx.allows(&CONVERT) {
        return Ok(());
    }
    let mut pending: Vec<Block> = cx.cfg(edit).reverse_postorder().iter().rev().copied().collect();
    while let Some(head) = pending.pop() {
        let Some(diamond) = edit.has_block(head).then(|| Diamond::at(edit, cx, head)).flatten() else { continue };
        let limit = cx.target.machine_costs().speculation_limit;
        match cost(edit, cx, diamond) {
            Ok(cost) => {
                convert(edit, cx, diamond);
                explain!(
                    edit,
                    CONVERT.id,
                    "Running both ways from {} costs {cost}, and a branch is worth {limit}.",
                    edit.show(head)
                );
                pending.extend(edit.single_predecessor(head).into_iter().chain([head]));
            }
            Err(Refusal::Unsafe(inst)) => {
                decline!(
                    edit,
                    CONVERT.id,
                    inst,
                    "{} may fail or has an effect, so it must run only on its own way.",
                    edit.info(inst).name
                );
            }
            Err(Refusal::NoSelect(phi)) => {
                decline!(edit, CONVERT.id, phi, "The target has no select for {}.", edit.result_type(phi))
            }
            Err(Refusal::TooLong) => {
                decline!(
                    edit,
                    CONVERT.id,
                    edit.terminator(head),
                    "Running both ways would cost more than the {limit} that a branch is worth."
                );
            }
        }
    }
    Ok(())
}

pub(super) fn would_convert(function: &Function, cx: &Context, head: Block) -> bool {
    cx.allows(&CONVERT) && Diamond::at(function, cx, head).is_some_and(|diamond| cost(function, cx, diamond).is_ok())
}

fn cost(function: &Function, cx: &Context, diamond: Diamond) -> std::result::Result<u32, Refusal> {
    let mut total = 0;
    for (index, inst) in diamond.work(function).enumerate() {
        if !is_movable(function, inst) || function.traits(inst).intersects(Traits::MAY_TRAP | Traits::READS) {
            return Err(Refusal::Unsafe(inst));
        }
        total += if function.opcode(inst).is_target() { cx.target.speculation_cost(function, inst) } else { 0 };
        if index >= LONGEST_ARM {
            return Err(Refusal::TooLong);
        }
    }
    if has_wide_phis(function, diamond.tail) {
        return Err(Refusal::TooLong);
    }
    for phi in function.phis(diamond.tail) {
        let [if_true, if_false] = diamond.inputs(function, phi).ok_or(Refusal::NoSelect(phi))?;
        if either(if_true, if_false).is_none() {
            total += cx.target.select_cost(function.result_type(phi)).ok_or(Refusal::NoSelect(phi))?;
        }
    }
    if total <= cx.target.machine_costs().speculation_limit { Ok(total) } else { Err(Refusal::TooLong) }
}

/// The input that serves for both ways, if one does.
fn either(if_true: Operand, if_false: Operand) -> Option<Operand> {
    match (if_true, if_false) {
        _ if if_true == if_false || if_false.is_undefined() => Some(if_true),
        _ => if_true.is_undefined().then_some(if_false),
    }
}

fn convert(edit: &mut Editor, cx: &Context, diamond: Diamond) {
    let Diamond { head, tail, .. } = diamond;
    let Some(branch) = edit.terminator(head) else { return };
    edit.before(branch);
    for inst in diamond.work(edit).collect::<SmallVec<[Inst; 8]>>() {
        edit.move_here(inst);
    }
    let phis: Vec<Inst> = edit.phis(tail).collect();
    let chosen: Vec<Operand> = phis.iter().map(|&phi| choose(edit, cx, diamond, phi)).collect();
    edit.forget_predecessors(tail, &|from| from == head || diamond.arms.contains(&Some(from)));
    for (&phi, &input) in phis.iter().zip(&chosen) {
        edit.push_sources(phi, &[input, head.into()]);
    }
    edit.derive_from(branch).jump(tail);
    edit.remove_with_operands(branch);
    diamond.arms.into_iter().flatten().for_each(|arm| edit.remove_block(arm));
    if tail != head && edit.single_predecessor(tail) == Some(head) {
        while let Some(phi) = edit.first(tail).filter(|&first| edit.opcode(first) == op::PHI) {
            replace_phi(edit, cx, phi, edit.source(phi, 0));
        }
        edit.merge_into_predecessor(tail, head);
    }
}

/// Emits the select for one phi at the cursor.
fn choose(edit: &mut Editor, cx: &Context, diamond: Diamond, phi: Inst) -> Operand {
    let ty = edit.result_type(phi);
    let [if_true, if_false] = diamond.inputs(edit, phi).unwrap_or([Operand::Undef(ty); 2]);
    either(if_true, if_false).unwrap_or_else(|| {
        let chosen = edit.new_value(ty).into();
        cx.target.select(edit.derive_from(phi), chosen, diamond.condition, if_true, if_false);
        chosen
    })
}
