//! Orders the instructions of each block, so that slow results have time to arrive and few values are live at once.
//!
//! ```text
//! %1 = load %p; %2 = add %1, 1          %1 = load %p; %3 = load %q
//! %3 = load %q; %4 = add %3, 1     =>   %2 = add %1, 1; %4 = add %3, 1
//! ```
//!
//! A block is cut into *regions* at calls, barriers and whatever names a physical register. Each is list-scheduled
//! from the bottom up, which puts every instruction as late as its users allow. The new order is kept only if it
//! costs less, counting both its cycles and the spills that it would cause.

mod list;
mod region;

use list::ListScheduler;
use region::{NodeIndex, Region};
use smallvec::SmallVec;

use super::liveness::analyze;
use super::memory::may_change_memory;
use super::pressure::{Pressure, Pressures};
use super::queries::names_physical_register;
use crate::diagnostic::Result;
use crate::ir::{Editor, Function, Inst, Operand, Traits, decline, explain};
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "machine-scheduler",
    title: "Schedule instructions",
    explanation: "Reorders each block's instructions as their dependences allow. Long chains and slow instructions \
        such as loads start early, with other work between them and their users. That keeps more values live, so \
        when registers grow scarce it chooses what frees them instead.",
    phase: Phase::Allocate,
    rules: &[&[REORDER]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const REORDER: Rule =
    Rule::named("list-schedule", "A stretch of instructions gets an order that stalls less or needs fewer registers.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let costs = cx.target.machine_costs();
    let order = edit.list_insts();
    let runs = order.split(|&inst| is_boundary(edit, inst)).flat_map(|run| run.chunks(region::CAPACITY));
    let stretches: Vec<&[Inst]> = runs
        .filter(|stretch| stretch.len() > 2 && (costs.issue_width > 1 || has_late_start(edit, cx, stretch)))
        .collect();
    if stretches.is_empty() || !cx.allows(&REORDER) {
        return Ok(());
    }
    let liveness = analyze(cx.target, edit, &cx.cfg(edit));
    let (pressures, loops) = (Pressures::new(edit, cx, &liveness), cx.loops(edit));
    let (mut region, mut scheduler) = (Region::new(cx, &liveness), ListScheduler::default());
    scheduler.width = costs.issue_width;
    // Where a later compiler assigns the registers, the limit is too rough a guess to be worth varying.
    let allowances = if cx.target.register_file().is_some() { &ALLOWANCES[..] } else { &ALLOWANCES[..1] };
    // Reordering one stretch changes nothing of what is live at the ends of another.
    for insts in stretches {
        let after = liveness.point(insts[insts.len() - 1]) + 2;
        region.describe(edit, insts, after);
        let inner = loops.innermost(edit.block_of(insts[0]));
        scheduler.below = pressures.at(after, inner);
        improve(edit, &mut scheduler, &region, insts, Pressure::limit(cx, inner.is_some()), allowances);
    }
    Ok(())
}

/// Where one instruction starts at a time, all that an order can gain is to start a slow one before the wait for
/// another. A store before it would most likely hold it back. This test spares most regions all further work.
fn has_late_start(function: &Function, cx: &Context, insts: &[Inst]) -> bool {
    let (mut slow, mut has_waited) = (SmallVec::<[Operand; 8]>::new(), false);
    for &inst in insts.iter().take_while(|&&inst| !may_change_memory(function, inst)) {
        let waits = !has_waited && function.sources(inst).iter().any(|source| slow.contains(source));
        if cx.target.latency(function, inst) > 1 {
            if has_waited {
                return true;
            }
            slow.extend(function.defs(inst).iter().copied());
        }
        has_waited |= waits;
    }
    false
}

fn is_boundary(function: &Function, inst: Inst) -> bool {
    function.info(inst).traits.intersects(Traits::TERMINATOR | Traits::CALL | Traits::CONVERGENT | Traits::PINNED)
        || names_physical_register(function, inst)
}

/// Each attempt allows this many lanes more than the registers hold, or than the given order needs. Fewer leave room
/// to finish the chains that are begun; more mean spills, which may cost less than the stalls that they save.
const ALLOWANCES: [i32; 5] = [0, -4, 3, 6, 12];

/// A store and a load, for each lane that finds no register.
const SPILL_SLOTS: u32 = 2;

/// What an order costs. The total counts slots.
#[derive(Clone, Copy)]
struct Cost {
    cycles: u32,
    peak: Pressure,
    total: u32,
}

fn improve(
    edit: &mut Editor,
    scheduler: &mut ListScheduler,
    region: &Region,
    insts: &[Inst],
    limit: Pressure,
    allowances: &[i32],
) {
    let cost_of = |scheduler: &mut ListScheduler, order: &[NodeIndex]| {
        let (cycles, peak) = (scheduler.cycles(region, order), scheduler.peak(region, order));
        Cost { cycles, peak, total: cycles * scheduler.width + peak.excess(limit) as u32 * SPILL_SLOTS }
    };
    let old = cost_of(scheduler, &(0..insts.len() as NodeIndex).collect::<Vec<_>>());
    if old.cycles <= scheduler.fewest_cycles(region) && old.peak.excess(limit) == 0 {
        return;
    }
    let mut best: Option<(Cost, Vec<NodeIndex>)> = None;
    for &allowance in allowances {
        let beyond = if allowance > 0 { (old.peak.0[0] - limit.0[0]).max(0) } else { 0 };
        let order = scheduler.schedule(region, limit.plus(beyond + allowance));
        let cost = cost_of(scheduler, &order);
        best = best.filter(|best| best.0.total <= cost.total).or(Some((cost, order)));
        if cost.peak.plus(1).excess(limit) == 0 && allowance == 0 {
            break;
        }
    }
    let Some((Cost { cycles, peak, total }, order)) = best else { return };
    let (count, old_cycles, live, old_live) = (insts.len(), old.cycles, peak.total(), old.peak.total());
    if total < old.total {
        reorder(edit, insts[0], &order.iter().map(|&index| insts[usize::from(index)]).collect::<Vec<_>>());
        explain!(
            edit,
            REORDER.id,
            "In this order, {count} instructions take {cycles} cycles instead of {old_cycles}, with {live} values live \
             at most instead of {old_live}."
        );
    } else if cycles < old_cycles {
        decline!(
            edit,
            REORDER.id,
            insts[0],
            "Another order takes {cycles} cycles instead of {old_cycles}, but keeps {live} values live instead of \
             {old_live}."
        );
    }
}

/// Puts the neighbours that start at `first` in a new order. Only those that overtake another count as moved.
pub fn reorder(edit: &mut Editor, first: Inst, order: &[Inst]) {
    let mut waiting = first;
    for &inst in order {
        if inst == waiting {
            waiting = edit.next(inst).unwrap_or(inst);
        } else {
            edit.before(waiting).derive_from(inst).move_here(inst);
        }
    }
}
