//! SSA construction, after Cytron and others: a slot gets phis on the iterated dominance frontier of its stores, and
//! one walk down the dominator tree gives each load the value that reaches it.

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

use super::PROMOTE_SLOT;
use crate::analysis::alias::address_of;
use crate::analysis::{Cfg, Dominators};
use crate::ir::{Block, Editor, Function, Inst, Operand, Type, explain, op};
use crate::pipeline::Context;

/// A slot that is only loaded and stored, whole and as this type.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub alloca: Inst,
    pub ty: Type,
}

/// Where one slot is used. Blocks come in the dominator tree's preorder.
#[derive(Clone, Default)]
struct Usage {
    stored_in: SmallVec<[Block; 2]>,
    /// The blocks that load it before they store it.
    read_first_in: SmallVec<[Block; 2]>,
}

/// Each slot's index, by the id of its address.
struct Numbering(Vec<Option<u32>>);

impl Numbering {
    fn slot_of(&self, function: &Function, inst: Inst) -> Option<usize> {
        let address = match function.opcode(inst) {
            op::LIFETIME_START | op::LIFETIME_END => function.source(inst, 0),
            _ => address_of(function, inst)?,
        };
        self.0.get(address.value()?.index()).copied().flatten().map(|index| index as usize)
    }
}

type Phis = SecondaryMap<Block, Vec<(usize, Inst)>>;

pub fn promote(edit: &mut Editor, cx: &Context, slots: &[Slot]) {
    let (cfg, dominators) = (cx.cfg(edit), cx.dominators(edit));
    let mut numbering = Numbering(vec![None; edit.value_count()]);
    for (index, slot) in slots.iter().enumerate() {
        if let Some(address) = edit.result(slot.alloca) {
            numbering.0[address.index()] = Some(index as u32);
        }
    }
    let usages = find_usages(edit, &dominators, &numbering, slots.len());
    let phis = place_phis(edit, &cfg, &dominators, slots, &usages);
    rename(edit, &cfg, &dominators, slots, &numbering, &phis);
    prune(edit, dominators.preorder().iter().flat_map(|&block| &phis[block]).map(|&(_, phi)| phi).collect());
    slots.iter().for_each(|slot| edit.remove(slot.alloca));
    let names =
        || slots.iter().map(|slot| edit.show(edit.defs(slot.alloca)[0]).to_string()).collect::<Vec<_>>().join(", ");
    explain!(edit, PROMOTE_SLOT.id, "each load takes the value last stored, or a phi of several, for {}", names());
}

fn find_usages(function: &Function, dominators: &Dominators, numbering: &Numbering, count: usize) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); count];
    for &block in dominators.preorder() {
        for inst in function.insts(block) {
            let Some(usage) = numbering.slot_of(function, inst).map(|slot| &mut usages[slot]) else { continue };
            match function.opcode(inst) {
                _ if usage.stored_in.last() == Some(&block) => {}
                op::STORE => usage.stored_in.push(block),
                op::LOAD if usage.read_first_in.last() != Some(&block) => usage.read_first_in.push(block),
                _ => {}
            }
        }
    }
    usages
}

/// For each block, the joins where its dominance ends.
fn frontiers(cfg: &Cfg, dominators: &Dominators) -> SecondaryMap<Block, SmallVec<[Block; 2]>> {
    let mut frontiers: SecondaryMap<Block, SmallVec<[Block; 2]>> = SecondaryMap::new();
    for &join in cfg.reverse_postorder() {
        for &predecessor in cfg.predecessors(join).iter().filter(|&&from| cfg.is_reachable(from)) {
            let mut runner = Some(predecessor);
            while let Some(block) =
                runner.filter(|&block| Some(block) != dominators.parent(join) && frontiers[block].last() != Some(&join))
            {
                frontiers[block].push(join);
                runner = dominators.parent(block);
            }
        }
    }
    frontiers
}

/// If the first store comes before all other accesses on every path, no phi is needed outside what it dominates.
fn scope(usage: &Usage, dominators: &Dominators) -> Option<Block> {
    let first = *usage.stored_in.first()?;
    let is_first = usage.stored_in.iter().all(|&block| dominators.dominates(first, block))
        && usage.read_first_in.iter().all(|&block| block != first && dominators.dominates(first, block));
    is_first.then_some(first)
}

fn place_phis(edit: &mut Editor, cfg: &Cfg, dominators: &Dominators, slots: &[Slot], usages: &[Usage]) -> Phis {
    let (mut phis, frontiers) = (Phis::new(), frontiers(cfg, dominators));
    for (index, (slot, usage)) in
        slots.iter().zip(usages).enumerate().rev().filter(|(_, (_, usage))| !usage.read_first_in.is_empty())
    {
        let scope = scope(usage, dominators);
        let mut pending = usage.stored_in.clone();
        while let Some(block) = pending.pop() {
            for &join in &frontiers[block] {
                let is_in_scope = scope.is_none_or(|top| top != join && dominators.dominates(top, join));
                if is_in_scope && phis[join].last().is_none_or(|&(last, _)| last != index) {
                    let value = edit.new_value(slot.ty);
                    phis[join]
                        .push((index, edit.at_top(join).derive_from(slot.alloca).emit(op::PHI, &[value.into()], &[])));
                    pending.push(join);
                }
            }
        }
    }
    phis
}

fn rename(edit: &mut Editor, cfg: &Cfg, dominators: &Dominators, slots: &[Slot], numbering: &Numbering, phis: &Phis) {
    let mut current: Vec<Operand> = slots.iter().map(|slot| Operand::Undef(slot.ty)).collect();
    // What each assignment hid, until the walk leaves the subtree of the block that made it.
    let mut hidden: Vec<(Block, usize, Operand)> = Vec::new();
    let unreachable: Vec<Block> = edit.blocks().filter(|&block| !cfg.is_reachable(block)).collect();
    for &block in dominators.preorder().iter().chain(&unreachable) {
        while let Some((_, slot, value)) = hidden.pop_if(|(owner, ..)| !dominators.dominates(*owner, block)) {
            current[slot] = value;
        }
        for &(slot, phi) in &phis[block] {
            hidden.push((block, slot, std::mem::replace(&mut current[slot], edit.defs(phi)[0])));
        }
        let mut next = edit.first(block);
        while let Some(inst) = next {
            next = edit.next(inst);
            let Some(slot) = numbering.slot_of(edit, inst) else { continue };
            if edit.opcode(inst) == op::STORE && cfg.is_reachable(block) {
                hidden.push((block, slot, std::mem::replace(&mut current[slot], edit.source(inst, 0))));
            }
            if edit.opcode(inst) == op::LOAD { edit.replace(inst, current[slot]) } else { edit.remove(inst) }
        }
        for &(slot, phi) in cfg.successors(block).iter().flat_map(|&successor| &phis[successor]) {
            edit.push_sources(phi, &[current[slot], block.into()]);
        }
    }
}

/// Removes the new phis that merge only one value, and those that only other such phis use.
fn prune(edit: &mut Editor, phis: Vec<Inst>) {
    for &phi in &phis {
        let itself = edit.defs(phi)[0];
        let mut others = edit.incoming(phi).map(|(value, _)| value).filter(|&value| value != itself);
        let only = others.next().filter(|&first| others.all(|value| value == first));
        drop(others);
        if let Some(only) = only {
            edit.replace(phi, only);
        }
    }
    let mut unneeded: rustc_hash::FxHashSet<Inst> = phis.iter().copied().filter(|&phi| !edit.is_removed(phi)).collect();
    let has_outside_user =
        |phi: &&Inst| edit.result(**phi).is_some_and(|value| edit.users(value).any(|user| !unneeded.contains(&user)));
    let mut needed: Vec<Inst> = phis.iter().filter(has_outside_user).copied().collect();
    while let Some(phi) = needed.pop() {
        if unneeded.remove(&phi) {
            needed.extend(edit.incoming(phi).filter_map(|(value, _)| edit.definition(value)));
        }
    }
    phis.into_iter().filter(|phi| unneeded.contains(phi)).for_each(|phi| edit.remove(phi));
}
