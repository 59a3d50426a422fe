//! Orders the instructions of each block, so that slow results have time to arrive and few values are live at once.
//!
//! ```text
//! %1 = load %p; %2 = add %1, 1          %1 = load %p; %3 = load %q
//! %3 = load %q; %4 = add %3, 1     =>   %2 = add %1, 1; %4 = add %3, 1
//! ```
//!
//! A block is cut into *regions* at calls, barriers and whatever names a physical register. Each is list-scheduled
//! from the bottom up, which puts every instruction as late as its users allow. The new order is kept only if it is
//! faster without needing more registers than there are, or needs fewer where there are too few.

mod list;
mod region;

use region::Region;

use super::liveness::analyze;
use super::queries::names_physical_register;
use crate::diagnostic::Result;
use crate::ir::{Editor, Function, Inst, Traits, decline, explain};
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
    let can_stall = |&inst: &Inst| costs.issue_width > 1 || cx.target.latency(edit, inst) > 1;
    let order: Vec<Inst> = edit.all_insts().collect();
    let runs = order.split(|&inst| is_boundary(edit, inst)).flat_map(|run| run.chunks(region::CAPACITY));
    let stretches: Vec<&[Inst]> = runs.filter(|stretch| stretch.len() > 2 && stretch.iter().any(can_stall)).collect();
    if stretches.is_empty() || !cx.allows(&REORDER) {
        return Ok(());
    }
    let liveness = analyze(cx.target, edit, &cx.cfg(edit));
    let mut region = Region::new(edit, cx, &liveness);
    for insts in stretches {
        region.describe(edit, insts);
        improve(edit, cx, &region, insts);
    }
    Ok(())
}

fn is_boundary(function: &Function, inst: Inst) -> bool {
    function.info(inst).traits.intersects(Traits::TERMINATOR | Traits::CALL | Traits::CONVERGENT | Traits::PINNED)
        || names_physical_register(function, inst)
}

fn improve(edit: &mut Editor, cx: &Context, region: &Region, insts: &[Inst]) {
    let width = cx.target.machine_costs().issue_width;
    let given: list::Order = (0..insts.len() as u8).collect();
    let (old_cycles, old_peak) = (list::cycles(region, &given, width), list::peak(region, &given));
    if old_cycles <= list::fewest_cycles(region, width) && old_peak.excess(region.limit) == 0 {
        return;
    }
    let order = list::schedule(region, width);
    let (cycles, peak) = (list::cycles(region, &order, width), list::peak(region, &order));
    let (old_live, live) = (old_peak.total(), peak.total());
    if (peak.excess(region.limit), cycles) < (old_peak.excess(region.limit), old_cycles) {
        let new_order: Vec<Inst> = order.iter().map(|&index| insts[usize::from(index)]).collect();
        reorder(edit, insts[0], &new_order);
        explain!(
            edit,
            REORDER.id,
            "In this order, {} instructions take {cycles} cycles instead of {old_cycles}, with {live} values live at most instead of {old_live}.",
            insts.len()
        );
    } else if cycles < old_cycles {
        decline!(
            edit,
            REORDER.id,
            insts[0],
            "Another order takes {cycles} cycles instead of {old_cycles}, but keeps {live} values live instead of {old_live}."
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
