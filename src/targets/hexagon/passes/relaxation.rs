//! `branch-relaxation`: gives a long form to each branch whose destination may be out of its reach.
//!
//! ```text
//! J2_jumpt $p0, bb.900, bb.1      =>      J2_jumpt $p0, bb.900, bb.1, far
//! ```
//!
//! The long form has a constant extender, which needs a word of the branch's packet. So this must be known before
//! packets are formed, and distances are reckoned from the most that each block can come to.

use cranelift_entity::SecondaryMap;

use super::super::instructions::*;
use super::super::properties::{is_predicable, needs_extender_if};
use super::super::vocabulary::FAR;
use super::packetizer::MOST_HOISTED_WORDS;
use crate::diagnostic::Result;
use crate::ir::{Block, Constant, Editor, Function, IndexMap, Inst, Operand, explain};
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "branch-relaxation",
    title: "Relax branches",
    explanation: "A conditional jump reaches 64 kB either way, and a hardware loop's set-up only 256 bytes. One whose \
        destination may lie further off gets a constant extender, for which the packetizer then leaves room.",
    phase: Phase::Finish,
    rules: &[&[EXTEND]],
    function: Some(run),
    ..Pass::REQUIRED
};

const EXTEND: Rule =
    Rule::essential("extend-branch", "A branch that may not reach its destination gets a constant extender.");

const JUMP_REACH: u64 = 1 << 23;
const CONDITIONAL_REACH: u64 = 1 << 16;
pub const NEW_VALUE_REACH: u64 = 1 << 10;
const LOOP_REACH: u64 = 1 << 8;

/// Where each block starts and ends if everything takes as many bytes as it can.
pub struct Distances(SecondaryMap<Block, (u64, u64)>);

impl Distances {
    pub fn new(function: &Function) -> Distances {
        let (mut spans, mut end) = (SecondaryMap::with_capacity(function.block_count()), 0);
        for block in function.blocks() {
            let start = end;
            end += function.insts(block).map(|inst| 4 * most_words(function, inst)).sum::<u64>();
            spans[block] = (start, end);
        }
        Distances(spans)
    }

    /// The furthest that the top of `to` can be from anywhere in `from`.
    pub fn between(&self, from: Block, to: Block) -> u64 {
        let ((start, end), target) = (self.0[from], self.0[to].0);
        start.abs_diff(target).max(end.abs_diff(target))
    }
}

fn most_words(function: &Function, inst: Inst) -> u64 {
    let (opcode, sources) = (function.opcode(inst), function.sources(inst));
    match opcode {
        // A statement is at least four characters long, and may be extended.
        INLINEASM => match function.constants.get(sources[0]) {
            Some(Constant::InlineAsm { text, .. }) => text.len() as u64 / 2 + 2,
            _ => 2,
        },
        // Its own words or the padding that it needs, a jump the other way, and what the packetizer moves up to it.
        _ if function.next(inst).is_none() && function.successors(function.block_of(inst)).next().is_some() => {
            if opcode == J2_jump { 2 } else { 4 + MOST_HOISTED_WORDS as u64 }
        }
        C2_mux | C2_muxir | C2_muxri | C2_muxii => 3,
        J2_loop0i | J2_loop0r | J2_loop1i | J2_loop1r => 2,
        _ => 1 + u64::from(opcode.is_target() && needs_extender_if(opcode, sources, is_predicable(opcode))),
    }
}

fn run(edit: &mut Editor, _: &Context) -> Result<()> {
    if edit.next_block(edit.entry()).is_none() {
        return Ok(());
    }
    let distances = Distances::new(edit);
    let loop_start = |last: Inst| match (edit.opcode(last), edit.sources(last)) {
        (ENDLOOP0 | ENDLOOP1, &[_, id, Operand::Block(start), _]) => Some((id, start)),
        _ => None,
    };
    let loop_starts: IndexMap<Operand, Block> =
        edit.blocks().filter_map(|block| loop_start(edit.terminator(block)?)).collect();
    let too_far = |inst: Inst| {
        let (to, reach) = match edit.opcode(inst) {
            J2_jump => (edit.source(inst, 0).block()?, JUMP_REACH),
            J2_jumpt | J2_jumpf => (edit.source(inst, 1).block()?, CONDITIONAL_REACH),
            J2_loop0i | J2_loop0r | J2_loop1i | J2_loop1r => (*loop_starts.get(&edit.source(inst, 1))?, LOOP_REACH),
            _ => return None,
        };
        let distance = distances.between(edit.block_of(inst), to);
        (distance >= reach && !edit.sources(inst).contains(&FAR.into())).then_some((inst, to, distance, reach))
    };
    for (inst, to, distance, reach) in edit.all_insts().filter_map(too_far).collect::<Vec<_>>() {
        edit.derive_from(inst).push_sources(inst, &[FAR.into()]);
        explain!(
            edit,
            EXTEND.id,
            "{} may be {distance} bytes away, and {} reaches {reach}.",
            edit.show(to),
            edit.info(inst).name
        );
    }
    Ok(())
}
