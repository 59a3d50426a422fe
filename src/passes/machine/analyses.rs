//! The two analyses that show as steps. Later passes compute the same for themselves; these only report.

use super::liveness::analyze;
use super::queries::counted;
use crate::analysis::{Liveness, Loop};
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Function, Value, explain};
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const LIVE_VARIABLES: Pass = Pass {
    id: "livevars",
    title: "Live variables",
    explanation: "A register is live from its definition to each use that can follow. Two registers that are live at \
        the same point cannot share a place, so the most that are live at once is the fewest that the code needs.",
    phase: Phase::Allocate,
    analysis: true,
    rules: &[&[LIVE_RANGES]],
    function: Some(report_live_ranges),
    ..Pass::OPTIONAL
};

pub const MACHINE_LOOPS: Pass = Pass {
    id: "machine-loops",
    title: "Loop nest",
    explanation: "Finds the natural loops, each a header with the blocks that lead back to it, and how they nest. \
        Later passes take code to run more often the deeper it lies, and keep copies and spills out of there.",
    phase: Phase::Allocate,
    analysis: true,
    rules: &[&[LOOP_NEST]],
    function: Some(report_loops),
    ..Pass::OPTIONAL
};

const LIVE_RANGES: Rule = Rule::essential("live-ranges", "Lists where each virtual register is live.");
const LOOP_NEST: Rule = Rule::essential("loop-nest", "Lists the loops, outer ones first.");

/// How many members a cell of a table lists.
const LISTED: usize = 8;

fn listed(members: impl ExactSizeIterator<Item = String>) -> String {
    let more = members.len().saturating_sub(LISTED);
    let text = members.take(LISTED).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{text} and {more} more") } else { text }
}

pub fn heading(titles: &[&str]) -> Vec<String> {
    titles.iter().map(|&title| title.to_owned()).collect()
}

fn report_live_ranges(edit: &mut Editor, cx: &Context) -> Result<()> {
    let liveness = analyze(cx.target, edit, &cx.cfg(edit));
    let pressure = liveness.pressure(&|_| true);
    let Some((point, &most)) = pressure.iter().enumerate().rev().max_by_key(|entry| entry.1).filter(|most| *most.1 > 0)
    else {
        return Ok(());
    };
    let mut table = vec![heading(&["Register", "Instructions", "Live in"])];
    table.extend(liveness.values().map(|value| range_row(edit, &liveness, value)));
    let block = edit.block_of(liveness.inst_at(point as u32));
    let registers = counted(table.len() - 1, "virtual register", "virtual registers");
    explain!(edit, LIVE_RANGES.id, "{registers}. Pressure peaks at {most}, in {}.", edit.show(block));
    edit.attach_table(table);
    Ok(())
}

fn range_row(function: &Function, liveness: &Liveness, value: Value) -> Vec<String> {
    let range = liveness.range(value);
    let length: u32 = range.iter().map(|segment| (segment.end - 1) / 2 - segment.start / 2 + 1).sum();
    let block_at = |point| function.show(function.block_of(liveness.inst_at(point))).to_string();
    let stretches = range.iter().map(|segment| match (block_at(segment.start), block_at(segment.end - 1)) {
        (first, last) if first == last => first,
        (first, last) => format!("{first} to {last}"),
    });
    vec![function.show(value).to_string(), length.to_string(), listed(stretches)]
}

fn report_loops(edit: &mut Editor, cx: &Context) -> Result<()> {
    let (cfg, loops) = (cx.cfg(edit), cx.loops(edit));
    if loops.is_empty() {
        return Ok(());
    }
    let names = |blocks: &[Block]| listed(blocks.iter().map(|&block| edit.show(block).to_string()));
    let row = |of: Loop| {
        let header = loops.header(of);
        let latches: Vec<Block> =
            cfg.predecessors(header).iter().copied().filter(|&from| loops.contains(of, from)).collect();
        let parent = loops.parent(of).map_or(String::new(), |parent| names(&[loops.header(parent)]));
        vec![names(&[header]), loops.depth(header).to_string(), parent, names(&latches), names(loops.blocks(of))]
    };
    let mut table = vec![heading(&["Header", "Depth", "Inside", "Latches", "Blocks"])];
    table.extend(loops.inner_first().rev().map(row));
    let deepest = loops.inner_first().map(|of| loops.depth(loops.header(of))).max().unwrap_or(0);
    explain!(edit, LOOP_NEST.id, "{}, nested {deepest} deep.", counted(table.len() - 1, "loop", "loops"));
    edit.attach_table(table);
    Ok(())
}
