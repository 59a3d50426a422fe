//! Moves a loop's boundary to between its two stages, and keeps it in SSA.

use super::Counted;
use crate::ir::{Block, Editor, Function, IndexMap, Inst, Operand, Type, Value, op};
use crate::passes::machine::copies::Copies;
use crate::passes::machine::queries::with_value;
use crate::targets::hexagon::constants::materialize;
use crate::targets::hexagon::instructions::*;

pub fn rotate(edit: &mut Editor, found: Counted, first: &[Inst], second: &[Inst]) {
    let Counted { body, exit, .. } = found;
    let phis: Vec<Inst> = edit.phis(body).collect();
    let (carried, early) = (results(edit, &phis), results(edit, first));
    let all: Vec<Value> = [&carried[..], &early, &results(edit, second)].concat();
    let outside = all.iter().flat_map(|&value| edit.uses(value)).filter(|&(user, _)| edit.block_of(user) != body);
    let outside: Vec<(Inst, usize)> = outside.collect();
    let prologue = own_preheader(edit, found);
    let epilogue = edit.split_edge(body, exit);

    // The prologue starts the first iteration.
    let mut started = Copies::default();
    edit.before(found.setup);
    for (&phi, &value) in phis.iter().zip(&carried) {
        let initial = input(edit, phi, prologue);
        started.bind(edit.derive_from(phi), value, initial, &materialize);
    }
    first.iter().for_each(|&inst| started.copy(edit, inst));

    // The epilogue ends the last, which the loop has started, or the prologue if there is only one.
    let can_skip = count_one_less(edit, found, epilogue);
    let mut ended = Copies::default();
    let mut handed_over = Copies::default();
    for &value in &early {
        let phi = new_phi(edit, body, value, [started.map(value.into()), prologue.into(), value.into(), body.into()]);
        handed_over.bind(edit, value, phi, &materialize);
    }
    let mut next_time: IndexMap<Value, Operand> = IndexMap::default();
    for (&phi, &value) in phis.iter().zip(&carried) {
        next_time.insert(value, handed_over.map(input(edit, phi, body)));
    }
    for &value in carried.iter().chain(&early) {
        let (from_prologue, from_loop) =
            (started.map(value.into()), next_time.get(&value).copied().unwrap_or(value.into()));
        let sources = [from_prologue, prologue.into(), from_loop, body.into()];
        let last = if can_skip { new_phi(edit, epilogue, value, sources) } else { from_loop };
        ended.bind(edit, value, last, &materialize);
    }
    edit.at_end(epilogue);
    second.iter().for_each(|&inst| ended.copy(edit, inst));
    for (user, index) in outside {
        edit.set_source(user, index, ended.map(edit.source(user, index)));
    }

    // The loop ends one iteration, and starts the next.
    for &inst in second {
        map_sources(edit, inst, &|source| handed_over.map(source));
    }
    for (&phi, &next) in phis.iter().zip(next_time.values()) {
        edit.rewrite(phi, op::PHI, &[input(edit, phi, prologue), prologue.into(), next, body.into()]);
    }
    for &inst in first {
        map_sources(edit, inst, &|source| {
            source
                .value()
                .and_then(|value| next_time.get(&value)?.value())
                .map_or(source, |next| with_value(source, next))
        });
        edit.at_end(body).move_here(inst);
    }
    remove_unused(edit, [epilogue, body, prologue]);
}

fn results(function: &Function, insts: &[Inst]) -> Vec<Value> {
    insts.iter().flat_map(|&inst| function.defs(inst)).filter_map(|def| def.value()).collect()
}

fn input(function: &Function, phi: Inst, from: Block) -> Operand {
    function
        .incoming(phi)
        .find(|entry| entry.1 == from)
        .map_or(Operand::Undef(function.result_type(phi)), |entry| entry.0)
}

fn new_phi(edit: &mut Editor, block: Block, like: Value, sources: [Operand; 4]) -> Operand {
    let ty = edit.ty(like);
    edit.at_top(block).build(op::PHI, ty, &sources)
}

fn map_sources(edit: &mut Editor, inst: Inst, map: &dyn Fn(Operand) -> Operand) {
    (0..edit.sources(inst).len()).for_each(|index| edit.set_source(inst, index, map(edit.source(inst, index))));
}

/// A block that leads only to the loop, and ends with its set-up.
fn own_preheader(edit: &mut Editor, Counted { setup, body, .. }: Counted) -> Block {
    let entering = edit.block_of(setup);
    let preheader = if edit.successors(entering).count() == 1 { entering } else { edit.split_edge(entering, body) };
    edit.at_end(preheader).move_here(setup);
    preheader
}

/// Says whether that may leave none, in which case the prologue now goes straight to the epilogue.
fn count_one_less(edit: &mut Editor, Counted { setup, body, .. }: Counted, epilogue: Block) -> bool {
    let count = edit.source(setup, 0);
    if let Operand::Imm(trips) = count {
        edit.set_source(setup, 0, Operand::Imm(trips - 1));
        return false;
    }
    let fewer = edit.before(setup).build(A2_addi, Type::I32, &[count, Operand::Imm(-1)]);
    let goes_round = edit.build(C2_cmpgtui, Type::I1, &[count, Operand::Imm(1)]);
    edit.set_source(setup, 0, fewer);
    if let Some(jump) = edit.terminator(edit.block_of(setup)) {
        edit.rewrite(jump, J2_jumpf, &[goes_round, epilogue.into(), body.into()]);
    }
    true
}

/// Not every value is needed on the other side of the new boundary, nor after the loop.
fn remove_unused(edit: &mut Editor, blocks: [Block; 3]) {
    for inst in blocks.into_iter().flat_map(|block| edit.insts_backward(block)).collect::<Vec<_>>() {
        if !edit.is_removed(inst) && !edit.defs(inst).is_empty() && edit.is_dead(inst) {
            edit.remove_with_operands(inst);
        }
    }
}
