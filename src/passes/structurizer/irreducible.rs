//! Gives every cycle one entry.
//!
//! Take the blocks with the same immediate dominator, and draw an edge from one to another wherever something that
//! the first dominates jumps to the second. The graph is irreducible exactly if that leaves a cycle. Each strongly
//! connected set of such siblings gets a new header, and every jump to one of them goes there with its number.

use cranelift_entity::SecondaryMap;

use super::{Dialect, SINGLE_ENTRY, Variable};
use crate::analysis::{Cfg, Dominators};
use crate::ir::{Block, Editor, explain};
use crate::pipeline::Context;
use crate::sorting::Sorting;

pub fn give_single_entries(edit: &mut Editor, cx: &Context, dialect: &mut dyn Dialect) {
    let (cfg, dominators) = (cx.cfg(edit), cx.dominators(edit));
    let enters_sideways = |&from: &Block| {
        let goes_back = |to: Block| cfg.position(to) <= cfg.position(from);
        cfg.successors(from).iter().any(|&to| goes_back(to) && !dominators.dominates(to, from))
    };
    if cfg.reverse_postorder().iter().any(enters_sideways) {
        for entries in cycles(&cfg, &dominators) {
            add_header(edit, &cfg, &dominators, &entries, dialect);
        }
    }
}

/// Kosaraju's algorithm: in reverse postorder, what reaches a sibling and is not yet taken forms a cycle with it.
fn cycles(cfg: &Cfg, dominators: &Dominators) -> Vec<Vec<Block>> {
    let mut rank: SecondaryMap<Block, usize> = SecondaryMap::new();
    dominators.preorder().iter().enumerate().for_each(|(index, &block)| rank[block] = index);
    let mut is_taken: SecondaryMap<Block, bool> = SecondaryMap::new();
    let mut cycles = Vec::new();
    for &parent in cfg.reverse_postorder() {
        let mut siblings = dominators.children(parent).to_vec();
        siblings.order_by(|&sibling| rank[sibling]);
        let above = |block: Block| siblings[..siblings.partition_point(|&it| rank[it] <= rank[block])].last().copied();
        for &first in dominators.children(parent) {
            if std::mem::replace(&mut is_taken[first], true) {
                continue;
            }
            let (mut members, mut visited) = (vec![first], 0);
            while let Some(&member) = members.get(visited) {
                let reaching = cfg.predecessors(member).iter().filter_map(|&from| above(from));
                members.extend(reaching.filter(|&sibling| !std::mem::replace(&mut is_taken[sibling], true)));
                visited += 1;
            }
            if members.len() > 1 {
                members.order_by(|&member| cfg.position(member));
                cycles.push(members);
            }
        }
    }
    cycles
}

fn add_header(edit: &mut Editor, cfg: &Cfg, dominators: &Dominators, entries: &[Block], dialect: &mut dyn Dialect) {
    let before = edit.previous_block(entries[0]).unwrap_or(entries[0]);
    let header = edit.new_block_after(before);
    for (number, &entry) in (0..).zip(entries) {
        for &from in cfg.predecessors(entry).iter().filter(|&&from| !dominators.dominates(entry, from)) {
            let detour = edit.split_edge(from, entry);
            dialect.assign(edit.at_end(detour), Variable::Entry, number);
            if let Some(jump) = edit.terminator(detour) {
                edit.redirect(jump, entry, header);
            }
        }
    }
    let mut test = header;
    for (number, pair) in (1..).zip(entries.windows(2)) {
        let otherwise = if number as usize + 1 == entries.len() { pair[1] } else { edit.new_block_after(test) };
        dialect.branch_below(edit.at_end(test), Variable::Entry, number, pair[0], otherwise);
        test = otherwise;
    }
    explain!(
        edit,
        SINGLE_ENTRY.id,
        "A cycle can be entered at {}. Every jump to one of them now notes which, and goes to the new header {}.",
        entries.iter().map(|&entry| edit.show(entry).to_string()).collect::<Vec<_>>().join(" and at "),
        edit.show(header)
    );
}
