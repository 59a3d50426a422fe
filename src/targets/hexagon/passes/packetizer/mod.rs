//! `hexagon-packetizer`: groups instructions into the packets that the processor runs at once.
//!
//! ```text
//! p0 = cmp.eq(r1,#0)            { p0 = cmp.eq(r1,#0)
//! r0 = add(r0,#4)        =>       r0 = add(r0,#4)
//! if (p0) jump .L1                if (p0.new) jump:nt .L1 }
//! ```
//!
//! A packet has four words, for instructions and for the extenders of their long constants, and each of its four slots
//! runs only some kinds. It reads all its sources before it writes any result, so what needs a result goes in a later
//! packet, except where a `.new` form forwards it. The instructions of a block are taken by the length of the chain
//! that waits for them, and each goes to the earliest packet that can have it. The slots that are left are then offered
//! to the blocks that follow.

mod branches;
mod node;
mod packet;
mod remarks;
mod schedule;
mod seating;

pub use seating::seats;

use branches::Hoister;
use node::Node;
use packet::Member;
use schedule::Schedule;

use super::super::instructions::*;
use super::super::registers;
use super::super::vocabulary::{IF, IF_NOT};
use super::predication::{Condition, add_guard, transfer_of};
use super::relaxation::Distances;
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Flags, Function, Inst, Operand, Properties, explain};
use crate::passes::machine::frequency;
use crate::passes::machine::late::units::LiveUnits;
use crate::passes::machine::scheduler::reorder;
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::sorting::Sorting;

pub const PASS: Pass = Pass {
    id: "hexagon-packetizer",
    title: "Form packets",
    explanation: "Hexagon runs up to four instructions at once, and the compiler says which. Each block is reordered \
        into as few packets as its dependences and the four slots allow. A predicate or a stored value can be used in \
        the packet that makes it, as `.new`, and slots that are left take instructions from the blocks that follow. \
        A remark says why each packet ends where it does.",
    phase: Phase::Finish,
    rules: &[&[PACKET, REORDER, FORWARD, REBASE, NEW_VALUE_JUMP, HOIST]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const PACKET: Rule =
    Rule::essential("form-packet", "Instructions that fit together and do not wait for each other share a packet.");
const REORDER: Rule =
    Rule::named("reorder-for-packets", "An instruction moves up to the earliest packet that can have it.");
const FORWARD: Rule = Rule::named("dot-new", "A guard, a jump or a store uses a result from its own packet.");
const REBASE: Rule =
    Rule::named("rebase-access", "An access shares the packet that steps its base, and adds the step to its offset.");
const NEW_VALUE_JUMP: Rule = Rule::named("new-value-jump", "A jump compares a result from its own packet.");
const HOIST: Rule =
    Rule::named("fill-from-successor", "An instruction from a following block takes a free slot before the branch.");

/// How much a block may grow by what moves up into it. Branch relaxation allows for this.
pub const MOST_HOISTED_WORDS: u8 = 6;

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let (cfg, frequencies, distances) = (cx.cfg(edit), frequency::estimate(edit, cx), Distances::new(edit));
    let mut live = LiveUnits::new(edit, cx);
    let (forwards, rebases) = (cx.allows(&FORWARD), cx.allows(&REBASE));
    let mut schedule = Schedule { cx, packets: Vec::new(), endings: Vec::new(), forwards, rebases };
    let mut nodes = Vec::new();
    for &block in cfg.reverse_postorder() {
        let mut generations = [0; 64];
        nodes.clear();
        nodes.extend(edit.insts(block).zip(0..).map(|(inst, rank)| Node::new(edit, cx, inst, rank, &mut generations)));
        let Some(&last) = nodes.last() else { continue };
        schedule.fill(edit, &nodes, cx.allows(&REORDER));
        close(edit, &mut schedule, last);
        if cx.allows(&NEW_VALUE_JUMP) && forwards {
            branches::fuse_comparison(edit, &mut schedule, &live, &distances);
        }
        if cfg.successors(block).len() <= 2 && last.opcode != J2_jump && cx.allows(&HOIST) {
            let mut successors = cfg.successors(block).to_vec();
            successors.retain(|&to| to != block && cfg.predecessors(to).len() == 1);
            successors.order_by(|&to| std::cmp::Reverse(frequencies[to].to_bits()));
            let (next_rank, words_left) = (nodes.len() as u32, MOST_HOISTED_WORDS);
            let mut hoister = Hoister {
                schedule: &mut schedule,
                live: &mut live,
                generations,
                terminator: last.inst,
                next_rank,
                words_left,
            };
            successors.into_iter().for_each(|to| hoister.hoist(edit, to));
        }
        write_packets(edit, &mut schedule, block);
    }
    edit.add_properties(Properties::PACKETIZED);
    Ok(())
}

/// Places the terminator, unless control only falls into the next block. It goes last, after all that may join it.
fn close(function: &Function, schedule: &mut Schedule, terminator: Node) {
    let block = function.block_of(terminator.inst);
    let falls_through = function.successors(block).next_back() == function.next_block(block);
    if terminator.opcode == PS_unreachable || terminator.opcode == J2_jump && falls_through {
        return;
    }
    let jumps_twice = matches!(terminator.opcode, J2_jumpt | J2_jumpf) && !falls_through;
    schedule.close(function, Member { jumps_twice, ..Node { rank: u32::MAX, ..terminator }.into() });
}

fn write_packets(edit: &mut Editor, schedule: &mut Schedule, block: Block) {
    let order: Vec<Inst> =
        schedule.packets.iter().flat_map(|packet| &packet.members).map(|member| member.node.inst).collect();
    if let Some(first) = edit.first(block) {
        reorder(edit, first, &order);
    }
    if edit.has_unexplained_edits() {
        explain!(edit, REORDER.id, "In this order, {} needs {} packets.", edit.show(block), schedule.packets.len());
    }
    let mut endings = schedule.endings.drain(..);
    for packet in schedule.packets.drain(..) {
        for (index, member) in packet.members.iter().enumerate() {
            let inst = member.node.inst;
            if index > 0 {
                edit.set_flags(inst, edit.flags(inst) | Flags::BUNDLED);
            }
            take_form(edit, member);
        }
        remarks::explain_packet(edit, &packet, endings.next());
    }
}

fn take_form(edit: &mut Editor, member: &Member) {
    let Node { inst, opcode, .. } = member.node;
    let renewed =
        |operand| if let Operand::Register(register) = operand { registers::new(register).into() } else { operand };
    if let Some(offset) = edit.sources(inst).get(1).and_then(|offset| offset.imm()) {
        edit.set_source(inst, 1, Operand::Imm(offset + member.rebased_by));
    }
    if let Some(at) = node::stored_word(opcode).filter(|_| member.new_value) {
        edit.set_source(inst, at, renewed(edit.source(inst, at)));
    }
    if !member.new_predicate {
        return;
    }
    if let (true, &[result, predicate, if_true, if_false]) = (member.is_split(), edit.operands(inst)) {
        edit.rewrite(inst, transfer_of(if_true), &[if_true]);
        let second = edit.after(inst).emit_with(transfer_of(if_false), &[result], &[if_false], Flags::BUNDLED.into());
        add_guard(edit, inst, Condition { predicate: renewed(predicate), holds: true });
        return add_guard(edit, second, Condition { predicate: renewed(predicate), holds: false });
    }
    let guard = edit.sources(inst).iter().position(|source| matches!(source, Operand::Keyword(IF | IF_NOT)));
    let at = guard.map_or(0, |at| at + 1);
    edit.set_source(inst, at, renewed(edit.source(inst, at)));
}
