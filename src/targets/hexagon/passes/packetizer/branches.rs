//! What makes the end of a block cheaper: comparing in the jump, and filling slots from the blocks that follow.

use super::super::predication::{Condition, add_guard, can_guard};
use super::super::relaxation::{Distances, NEW_VALUE_REACH};
use super::node::{Generations, Node, Relation, Sense};
use super::packet::Member;
use super::schedule::{Schedule, by_urgency};
use super::{HOIST, MOST_HOISTED_WORDS, NEW_VALUE_JUMP};
use crate::ir::{Block, Editor, Inst, Opcode, Operand, Operands, explain};
use crate::passes::machine::late::units::{LiveUnits, is_harmless};
use crate::targets::hexagon::instructions::*;
use crate::targets::hexagon::machine::REGISTER_FILE;
use crate::targets::hexagon::properties::{Unit, fits_unsigned, needs_extender_if};
use crate::targets::hexagon::registers::{self, units_of};
use crate::targets::hexagon::vocabulary::FAR;

/// How many instructions at the top of a successor are candidates for moving up.
const CANDIDATES: usize = 24;

/// An instruction and its negation.
type Opposites = [Opcode; 2];

const EQUAL: Opposites = [J4_cmpeq_t_jumpnv_t, J4_cmpeq_f_jumpnv_t];
const LESS: Opposites = [J4_cmplt_t_jumpnv_t, J4_cmplt_f_jumpnv_t];
const BELOW: Opposites = [J4_cmpltu_t_jumpnv_t, J4_cmpltu_f_jumpnv_t];

/// Each comparison, with its jumps for a new first operand and for a new second one.
const COMPARISONS: [(Opposites, [Option<Opposites>; 2]); 6] = [
    ([C2_cmpeq, C4_cmpneq], [Some(EQUAL), Some(EQUAL)]),
    ([C2_cmpgt, C4_cmplte], [Some([J4_cmpgt_t_jumpnv_t, J4_cmpgt_f_jumpnv_t]), Some(LESS)]),
    ([C2_cmpgtu, C4_cmplteu], [Some([J4_cmpgtu_t_jumpnv_t, J4_cmpgtu_f_jumpnv_t]), Some(BELOW)]),
    ([C2_cmpeqi, C4_cmpneqi], [Some([J4_cmpeqi_t_jumpnv_t, J4_cmpeqi_f_jumpnv_t]), None]),
    ([C2_cmpgti, C4_cmpltei], [Some([J4_cmpgti_t_jumpnv_t, J4_cmpgti_f_jumpnv_t]), None]),
    ([C2_cmpgtui, C4_cmplteui], [Some([J4_cmpgtui_t_jumpnv_t, J4_cmpgtui_f_jumpnv_t]), None]),
];

/// A last packet of only a comparison and its jump becomes one instruction of the packet that makes the operand.
pub fn fuse_comparison(
    edit: &mut Editor,
    schedule: &mut Schedule,
    live: &LiveUnits,
    distances: &Distances,
) -> Option<()> {
    let [.., previous, last] = &schedule.packets[..] else { return None };
    let [Member { node: compare, .. }, Member { node: jump, new_predicate: true, jumps_twice: false, .. }] =
        last.members[..]
    else {
        return None;
    };
    let block = edit.block_of(jump.inst);
    let (J2_jumpt | J2_jumpf, &[_, Operand::Block(taken), other, ..]) = (jump.opcode, edit.sources(jump.inst)) else {
        return None;
    };
    let (opcodes, jumps) = COMPARISONS.iter().find(|row| row.0.contains(&compare.opcode))?;
    let operands: [Operand; 2] = edit.unpack(compare.inst)?;
    let producer =
        |side: usize| previous.members.iter().find(|member| member.node.writes & units_of(&operands[side..=side]) != 0);
    let (side, maker) = match (producer(0), producer(1)) {
        (Some(maker), None) => (0, maker),
        (None, Some(maker)) => (1, maker),
        _ => return None,
    };
    let Operand::Register(made) = operands[side] else { return None };
    let fits =
        matches!(operands[1], Operand::Register(_)) || operands[1].imm().is_some_and(|number| fits_unsigned(number, 5));
    let is_forwarded = !maker.is_split()
        && maker.node.forwarded_word(edit) == registers::units(made)
        && maker.node.unit != Unit::Float;
    let opcode = jumps[side]?[usize::from((compare.opcode == opcodes[0]) != (jump.opcode == J2_jumpt))];
    let is_extended = distances.between(block, taken) >= NEW_VALUE_REACH;
    let fused =
        Member::from(Node { opcode, unit: Unit::NewValueJump, is_extended, reads: compare.reads, tests: 0, ..jump });
    if !fits || !is_forwarded || compare.writes & live.out_of(edit, block) != 0 || previous.admits(&fused).is_err() {
        return None;
    }

    let mut sources = Operands::from_slice(&[registers::new(made).into(), operands[1 - side], taken.into(), other]);
    sources.extend(is_extended.then_some(FAR.into()));
    edit.derive_from(jump.inst).rewrite(jump.inst, opcode, &sources);
    edit.absorb(compare.inst, jump.inst);
    edit.remove(compare.inst);
    explain!(
        edit,
        NEW_VALUE_JUMP.id,
        "The jump compares {} in the packet that makes it, which saves a packet.",
        edit.show(made)
    );
    schedule.packets.pop();
    schedule.endings.pop();
    schedule.packets.last_mut()?.add(fused);
    Some(())
}

/// Moves instructions from the top of a block's successors into the slots that its own have left.
pub struct Hoister<'a, 'b> {
    pub schedule: &'a mut Schedule<'b>,
    pub live: &'a mut LiveUnits,
    /// As they are at the end of the block.
    pub generations: Generations,
    pub terminator: Inst,
    pub next_rank: u32,
    pub words_left: u8,
}

impl Hoister<'_, '_> {
    /// Only this block may lead to `from`.
    pub fn hoist(&mut self, edit: &mut Editor, from: Block) {
        let (cx, mut generations) = (self.schedule.cx, self.generations);
        let insts = edit.insts(from).take(CANDIDATES).zip(self.next_rank..);
        let nodes: Vec<Node> = insts.map(|(inst, rank)| Node::new(edit, cx, inst, rank, &mut generations)).collect();
        self.next_rank += CANDIDATES as u32;
        let mut has_moved = [false; CANDIDATES];
        for index in by_urgency(edit, cx, &nodes) {
            let staying = nodes[..index].iter().zip(has_moved).filter(|(_, has_moved)| !has_moved);
            if staying.into_iter().all(|(earlier, _)| nodes[index].after(earlier, edit, cx) == Relation::Free) {
                has_moved[index] = self.try_move(edit, nodes[index], from).is_some();
            }
        }
    }

    /// An instruction runs on the other ways too if that does no harm. Otherwise it needs the branch's condition.
    fn try_move(&mut self, edit: &mut Editor, mut node: Node, from: Block) -> Option<()> {
        let (cx, inst, block) = (self.schedule.cx, node.inst, edit.block_of(self.terminator));
        let elsewhere = edit.successors(block).filter(|&to| to != from).fold(0, |all, to| all | self.live.0[to]);
        let needed = elsewhere | REGISTER_FILE.reserved | units_of(edit.operands(self.terminator));
        let mut condition = None;
        if node.closes || node.unit == Unit::Solo {
            return None;
        }
        if !is_harmless(edit, inst) || node.writes & needed != 0 {
            let ways = cx.target.branch(edit, self.terminator).filter(|_| can_guard(edit, inst))?;
            let (predicate, holds) = (units_of(&[ways.condition]), ways.if_true == from);
            let generation = self.generations[predicate.trailing_zeros() as usize];
            (node.guard, node.tests) = (Some(Sense { predicate, generation, holds }), predicate);
            node.is_extended = needs_extender_if(node.opcode, edit.sources(inst), true);
            condition = Some(Condition { predicate: ways.condition, holds });
        }
        let floor = self.schedule.packets.len().saturating_sub(usize::from(MOST_HOISTED_WORDS));
        let (index, member) = self.schedule.find_place(edit, node.into(), floor).ok()?;
        self.words_left = self.words_left.checked_sub(member.words())?;
        self.schedule.packets[index].add(member);
        self.live.0[from] |= node.writes;
        edit.before(self.terminator).derive_from(inst).move_here(inst);
        condition.into_iter().for_each(|condition| add_guard(edit, inst, condition));
        let how = if condition.is_some() {
            "with the branch's condition as its guard"
        } else {
            "which does the other way no harm"
        };
        explain!(
            edit,
            HOIST.id,
            "{} moves from {} to a free slot of {}, {how}.",
            edit.info(inst).name,
            edit.show(from),
            edit.show(block)
        );
        Some(())
    }
}
