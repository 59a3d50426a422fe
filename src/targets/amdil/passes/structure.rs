//! Runs the shared structurizer, and spells its constructs as AMD IL's instructions.
//!
//! ```text
//! bb.0: BRANCH $r65.x, bb.1, bb.2          bb.0: IF_LOGICALNZ $r65.x, bb.1, bb.2
//! bb.1: JUMP bb.2                    =>    bb.1: JUMP bb.2
//! bb.2: RETURN                             bb.2: ENDIF; RETURN
//! ```
//!
//! The blocks stay, so the function still runs and prints as any other. The emitter only lists them in order.

use cranelift_entity::SecondaryMap;

use super::super::instructions as il;
use super::super::registers::{ROUTING, lanes};
use super::expansion::{set, word};
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Inst, Opcode, Operand, Properties, explain};
use crate::passes::structurizer::{self, Construct, Dialect, STRUCTURIZER, Variable, structurize};
use crate::pipeline::{Context, Pass, Rule};

pub const PASS: Pass =
    Pass { rules: &[structurizer::RULES, &[ONE_RETURN, SPELL]], function: Some(run), ..STRUCTURIZER };

const ONE_RETURN: Rule =
    Rule::essential("single-return", "All ways out of the function meet at one return, at its end.");
const SPELL: Rule =
    Rule::essential("spell-constructs", "The constructs become `if`, `else`, `whileloop`, `break` and `continue`.");

/// For a leap out of a trip: always, if a lane is not zero, and if it is.
type Leaps = [Opcode; 3];
const BREAKS: Leaps = [il::BREAK, il::BREAK_LOGICALNZ, il::BREAK_LOGICALZ];
const CONTINUES: Leaps = [il::CONTINUE, il::CONTINUE_LOGICALNZ, il::CONTINUE_LOGICALZ];

struct InLanes;

impl Dialect for InLanes {
    fn assign(&mut self, edit: &mut Editor, variable: Variable, number: u32) {
        set(edit, lanes(ROUTING, variable as u32, 1), il::MOVE, &[word(number.into())]);
    }

    fn branch_below(&mut self, edit: &mut Editor, variable: Variable, limit: u32, below: Block, otherwise: Block) {
        let sources = [lanes(ROUTING, variable as u32, 1).into(), word(limit.into())];
        let is_below = set(edit, lanes(ROUTING, 2, 1), il::ULT, &sources);
        edit.emit(il::BRANCH, &[], &[is_below, below.into(), otherwise.into()]);
    }

    fn dead_end(&mut self, edit: &mut Editor) {
        edit.emit(il::UNREACHABLE, &[], &[]);
    }
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if edit.is(Properties::STRUCTURED) {
        return Ok(());
    }
    join_returns(edit);
    let constructs = structurize(edit, cx, &mut InLanes);
    let mut leaps: SecondaryMap<Block, Option<Leaps>> = SecondaryMap::new();
    for &construct in &constructs {
        if let Construct::Loop { header, merge, latch } = construct {
            (leaps[merge], leaps[latch]) = (Some(BREAKS), Some(CONTINUES));
            spell_loop(edit, header, latch);
        }
    }
    for &construct in &constructs {
        if let Construct::Selection { header, merge } = construct {
            spell_selection(edit, header, merge);
        }
    }
    for terminator in edit.blocks().filter_map(|block| edit.terminator(block)).collect::<Vec<_>>() {
        spell_leap(edit, terminator, &leaps);
    }
    if edit.has_unexplained_edits() {
        explain!(edit, SPELL.id, "{}", SPELL.explanation);
    }
    Ok(())
}

/// Whether a return may be nested is not known, so none is where that can be helped.
fn join_returns(edit: &mut Editor) {
    let ends = edit.blocks().filter(|&block| edit.successors(block).next().is_none());
    let ends: Vec<Inst> = ends.filter_map(|block| edit.terminator(block)).collect();
    let ([first, _, ..], Some(last)) = (&ends[..], edit.last_block()) else { return };
    let exit = edit.new_block_after(last);
    edit.at_end(exit).derive_from(*first).emit(il::RETURN, &[], &[]);
    ends.iter().for_each(|&end| edit.rewrite(end, il::JUMP, &[exit.into()]));
    explain!(edit, ONE_RETURN.id, "The {} ways out of the function now meet in {}.", ends.len(), edit.show(exit));
}

fn spell_loop(edit: &mut Editor, header: Block, latch: Block) -> Option<()> {
    let back = edit.terminator(latch)?;
    edit.at_top(header).derive_from(back).emit(il::WHILELOOP, &[], &[]);
    edit.set_opcode(back, il::ENDLOOP);
    Some(())
}

fn spell_selection(edit: &mut Editor, header: Block, merge: Block) -> Option<()> {
    let branch = edit.terminator(header)?;
    let [condition, if_true, if_false] = edit.unpack(branch)?;
    let (opcode, first, second) = match if_true.block() == edit.next_block(header) {
        true => (il::IF_LOGICALNZ, if_true, if_false),
        false => (il::IF_LOGICALZ, if_false, if_true),
    };
    edit.rewrite(branch, opcode, &[condition, first, second]);
    if second != merge.into() {
        edit.at_top(second.block()?).derive_from(branch).emit(il::ELSE, &[], &[]);
    }
    edit.at_top(merge).derive_from(branch).emit(il::ENDIF, &[], &[]);
    Some(())
}

/// The last block of a loop's body reaches the latch without an instruction.
fn spell_leap(edit: &mut Editor, terminator: Inst, leaps: &SecondaryMap<Block, Option<Leaps>>) -> Option<()> {
    let next = edit.next_block(edit.block_of(terminator));
    let leap = |to: Operand| leaps[to.block().filter(|&to| Some(to) != next)?];
    match (edit.opcode(terminator), edit.sources(terminator)) {
        (il::JUMP, &[to]) => edit.set_opcode(terminator, leap(to)?[0]),
        (il::BRANCH, &[_, if_true, _]) if let Some(leaps) = leap(if_true) => edit.set_opcode(terminator, leaps[1]),
        (il::BRANCH, &[condition, if_true, if_false]) => {
            edit.rewrite(terminator, leap(if_false)?[2], &[condition, if_false, if_true]);
        }
        _ => {}
    }
    Some(())
}
