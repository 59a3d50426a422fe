//! `hwloops`: lets the hardware count a loop's trips and branch back for free.
//!
//! ```text
//! %2 = A2_addi %1, 1                      $lc0 = J2_loop0r %n, 1
//! %3 = C2_cmpeq %2, %n           =>     %bb.1:
//! J2_jumpf %3, %bb.1, %bb.2               $lc0 = ENDLOOP0 $lc0, 1, %bb.1, %bb.2
//! ```
//!
//! There are two loop counters, so an innermost loop and the one around it can have one each. The count must be known
//! on entry, and be right in every case: also for a loop that starts past its bound and so runs once.

mod counter;
mod trip_count;

use cranelift_entity::SecondaryMap;

use self::counter::{Counter, Shape};
use self::trip_count::TripCount;
use super::super::instructions::*;
use super::super::properties::fits_unsigned;
use super::super::registers::{LC0, LC1};
use crate::analysis::{Cfg, Loop, Loops};
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Function, Operand, Traits, Type, decline, explain};
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::targets::hexagon::constants::in_register;

pub const PASS: Pass = Pass {
    id: "hwloops",
    title: "Hardware loops",
    explanation: "The core can repeat a stretch of packets a given number of times without a comparison, a branch or \
        a slot. This pass finds loops whose number of trips can be worked out before they start, computes it there, \
        and hands it to `loop0`, or to `loop1` for a loop around another. The counter goes if nothing else uses it.",
    phase: Phase::Optimize,
    rules: &[&[HARDWARE_LOOP]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const HARDWARE_LOOP: Rule = Rule::named("hardware-loop", "The hardware counts the loop's trips.");

/// Why a loop stays as it is. It completes "The loop stays a branch because …".
type Obstacle = &'static str;

/// What a loop and those inside it contain.
#[derive(Clone, Copy, Default)]
struct Contents {
    has_call: bool,
    counters_used: usize,
}

struct Conversion {
    shape: Shape,
    counter: Counter,
    count: TripCount,
    level: usize,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let loops = cx.loops(edit);
    if loops.is_empty() || !cx.allows(&HARDWARE_LOOP) {
        return Ok(());
    }
    let (cfg, dominators) = (cx.cfg(edit), cx.dominators(edit));
    let mut contents: SecondaryMap<Loop, Contents> = SecondaryMap::new();
    for inst in
        edit.all_insts().filter(|&inst| edit.info(inst).traits.contains(Traits::CALL) || edit.opcode(inst) == INLINEASM)
    {
        loops.innermost(edit.block_of(inst)).into_iter().for_each(|around| contents[around].has_call = true);
    }
    let mut conversions = Vec::new();
    for one in loops.worth_optimizing() {
        let header = loops.header(one);
        let planned = find_shape(edit, &cfg, &loops, one, contents[one]).and_then(|shape| {
            let counter = Counter::find(edit, &shape, &|block| loops.contains(one, block))?;
            Ok(Conversion {
                count: TripCount::prove(edit, &dominators, &shape, &counter)?,
                shape,
                counter,
                level: contents[one].counters_used,
            })
        });
        match planned {
            Ok(conversion) => {
                contents[one].counters_used += 1;
                conversions.push(conversion);
            }
            Err(obstacle) => decline!(
                edit,
                HARDWARE_LOOP.id,
                edit.first(header),
                "The loop at {} stays a branch because {obstacle}.",
                edit.show(header)
            ),
        }
        if let Some(parent) = loops.parent(one) {
            let (inner, outer) = (contents[one], contents[parent]);
            contents[parent] = Contents {
                has_call: inner.has_call || outer.has_call,
                counters_used: inner.counters_used.max(outer.counters_used),
            };
        }
    }
    // A count may read another loop's counter, so no counter goes until all counts are there.
    let tests: Vec<_> = conversions.iter().map(|conversion| convert(edit, conversion)).collect();
    for (conversion, test) in conversions.iter().zip(tests) {
        edit.remove_unused(&[test], None);
        conversion.counter.remove_if_unused(edit);
    }
    edit.extend_explanation();
    Ok(())
}

fn find_shape(
    function: &Function,
    cfg: &Cfg,
    loops: &Loops,
    one: Loop,
    contents: Contents,
) -> std::result::Result<Shape, Obstacle> {
    if contents.has_call {
        return Err("it contains a call or inline assembly, which may use the loop counters");
    }
    if contents.counters_used == 2 {
        return Err("the loops inside it have both counters");
    }
    let latch = loops.latch(one, cfg).ok_or("more than one block branches back to its start")?;
    let entering = loops.entering(one, cfg).ok_or("more than one block enters it")?;
    let leaves = |block: Block| cfg.successors(block).iter().copied().find(|&next| !loops.contains(one, next));
    let jump = function.terminator(latch).filter(|&jump| matches!(function.opcode(jump), J2_jumpt | J2_jumpf));
    let (Some(jump), Some(exit)) = (jump, leaves(latch)) else {
        return Err("its last block does not test whether to go on");
    };
    let has_other_exits = loops
        .blocks(one)
        .iter()
        .any(|&block| block != latch && (leaves(block).is_some() || cfg.successors(block).is_empty()));
    Ok(Shape { entering, header: loops.header(one), latch, exit, jump, has_other_exits })
}

/// Returns the condition that the latch no longer tests.
fn convert(edit: &mut Editor, Conversion { shape, counter, count, level }: &Conversion) -> Operand {
    let (register, [with_constant, with_register, end]) =
        [(LC0, [J2_loop0i, J2_loop0r, ENDLOOP0]), (LC1, [J2_loop1i, J2_loop1r, ENDLOOP1])][*level];
    let (number, test) = (Operand::Imm(shape.header.as_u32().into()), edit.source(shape.jump, 0));
    let has_preheader = edit.successors(shape.entering).count() == 1;
    let preheader = if has_preheader { shape.entering } else { edit.split_edge(shape.entering, shape.header) };
    let trips = count.build(edit.at_end(preheader).derive_from(shape.jump), counter);
    if trips.imm().is_some_and(|trips| fits_unsigned(trips, 10)) {
        edit.emit(with_constant, &[register.into()], &[trips, number]);
    } else {
        let trips = in_register(edit, trips, Type::I32);
        edit.emit(with_register, &[register.into()], &[trips, number]);
    }
    let exit = edit.successors(shape.latch).find(|&next| next != shape.header).unwrap_or(shape.exit);
    edit.rewrite_whole(
        shape.jump,
        end,
        &[register.into()],
        &[register.into(), number, shape.header.into(), exit.into()],
    );
    explain!(
        edit,
        HARDWARE_LOOP.id,
        "The loop at {} steps {} by {}, so it runs {} times and `loop{level}` counts them.{}",
        edit.show(shape.header),
        edit.show(counter.variable),
        counter.step,
        edit.show(trips),
        if matches!(count, TripCount::Bounded { clamps: true, .. }) {
            " If it starts past its bound, the count is 1."
        } else {
            ""
        }
    );
    test
}
