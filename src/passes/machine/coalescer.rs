//! Joins the two registers of a copy into one, where their live ranges allow it.
//!
//! ```text
//! %2 = add %1, 1
//! %1 = COPY %2         =>   %1 = add %1, 1
//! ```
//!
//! Two registers *interfere* if at some point both are live with different contents. So each segment of a live range
//! is first labelled with the definition whose value it holds, looking through copies. Then the copies are taken in
//! turn, the most often executed first. A register may also join one part of a wider one.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::frequency;
use super::liveness::lanes_of;
use super::queries::{as_copy, forwards_to, with_value};
use crate::analysis::{Liveness, Segment};
use crate::diagnostic::Result;
use crate::ir::{Block, Editor, Function, Inst, Operand, Value, decline, explain};
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::sorting::Sorting;

pub const PASS: Pass = Pass {
    id: "register-coalescer",
    title: "Coalesce copies",
    explanation: "Leaving SSA makes many copies. Where a copy's two registers never hold different values at the same \
        time, they become one register and the copy goes. Copies in loops are tried first.",
    phase: Phase::Allocate,
    rules: &[&[JOIN, EMPTY_BLOCK]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const JOIN: Rule = Rule::named("join-copy", "The two registers of a copy become one if they do not interfere.");
const EMPTY_BLOCK: Rule = Rule::named("remove-emptied-block", "A block that held only copies goes with them.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let is_candidate = |inst| as_copy(edit, inst).is_some_and(|(to, from)| to.value().and(from.value()).is_some());
    let cfg = cx.cfg(edit);
    let reachable = edit.insts_in(cfg.reverse_postorder());
    let mut copies: Vec<Inst> = reachable.filter(|&inst| is_candidate(inst)).collect();
    if copies.is_empty() || !cx.allows(&JOIN) {
        return Ok(());
    }
    let copied: Vec<Value> =
        copies.iter().flat_map(|&copy| edit.operands(copy)).filter_map(|side| side.value()).collect();
    let liveness = Liveness::new(edit, &cfg, &|ty, part| lanes_of(cx.target, ty, part), Some(&copied));
    let mut coalescer = Coalescer::new(edit, cx, &liveness, &copies);
    let frequencies = frequency::estimate(edit, cx);
    copies.order_by(|&copy| std::cmp::Reverse(frequencies[edit.block_of(copy)].to_bits()));
    let mut emptied = Vec::new();
    for copy in copies {
        let block = edit.block_of(copy);
        if coalescer.join(edit, copy) && forwards_to(edit, block).is_some() {
            emptied.push(block);
        }
    }
    if cx.allows(&EMPTY_BLOCK) {
        remove_emptied(edit, cx, &emptied);
    }
    Ok(())
}

/// A segment, and the number of the one whose definition made the value that it holds.
#[derive(Clone, Copy)]
struct Held {
    segment: Segment,
    content: u32,
}

struct Coalescer<'a> {
    cx: &'a Context<'a>,
    liveness: &'a Liveness,
    /// For each segment that starts at a definition, the content that it gets there.
    contents: Vec<u32>,
    /// For each lane, an index into `ranges`, once a copy has asked about it.
    range_of: Vec<Option<u32>>,
    ranges: Vec<Vec<Held>>,
}

impl<'a> Coalescer<'a> {
    /// `copies` are in reverse postorder, so a source's content is known before it is passed on.
    fn new(function: &Function, cx: &'a Context, liveness: &'a Liveness, copies: &[Inst]) -> Coalescer<'a> {
        let contents = (0..liveness.all_segments().len() as u32).collect();
        let range_of = vec![None; liveness.lane_count()];
        let mut coalescer = Coalescer { cx, liveness, contents, range_of, ranges: Vec::new() };
        for &copy in copies {
            coalescer.pass_content_on(function, copy);
        }
        coalescer
    }

    fn lanes(&self, function: &Function, operand: Operand) -> impl Iterator<Item = usize> + use<> {
        self.liveness.lanes_in(function, operand, &|ty, part| lanes_of(self.cx.target, ty, part))
    }

    fn pass_content_on(&mut self, function: &Function, copy: Inst) {
        let Some((to, from)) = as_copy(function, copy).filter(|&(to, from)| self.is_plain(function, to, from)) else {
            return;
        };
        let (point, block) = (self.liveness.point(copy), self.liveness.span(function.block_of(copy)));
        for (to, from) in self.lanes(function, to).zip(self.lanes(function, from)) {
            let (Some(made), Some(read)) =
                (self.liveness.segment_at(to, point + 1), self.liveness.segment_at(from, point))
            else {
                continue;
            };
            // A segment of several blocks may hold different values in them, unless one definition reaches them all.
            let Segment { start, end } = self.liveness.all_segments()[read];
            if self.liveness.is_settled(from) || block.start <= start && end <= block.end {
                self.contents[made] = self.content(read, self.last_definition(from));
            }
        }
    }

    /// Whether a copy moves each lane, unchanged, to its counterpart.
    fn is_plain(&self, function: &Function, to: Operand, from: Operand) -> bool {
        let has_parts = matches!(to, Operand::Part(..)) || matches!(from, Operand::Part(..));
        self.cx.target.same_class(function.ty(to), function.ty(from))
            && (!has_parts || self.cx.target.parts_are_registers())
    }

    /// The segment whose value a settled lane has in all other blocks.
    fn last_definition(&self, lane: usize) -> Option<usize> {
        let defines = |&number: &usize| self.liveness.all_segments()[number].starts_at_definition();
        self.liveness.is_settled(lane).then(|| self.liveness.segment_numbers(lane).rfind(defines))?
    }

    fn content(&self, segment: usize, last_definition: Option<usize>) -> u32 {
        let comes_in = !self.liveness.all_segments()[segment].starts_at_definition();
        self.contents[last_definition.filter(|_| comes_in).unwrap_or(segment)]
    }

    /// The index of a lane's range as it is now, with all that has joined it.
    fn range(&mut self, lane: usize) -> usize {
        if let Some(index) = self.range_of[lane] {
            return index as usize;
        }
        let last = self.last_definition(lane);
        let held = |number| Held { segment: self.liveness.all_segments()[number], content: self.content(number, last) };
        let range = self.liveness.segment_numbers(lane).map(held).collect();
        self.range_of[lane] = Some(self.ranges.len() as u32);
        self.ranges.push(range);
        self.ranges.len() - 1
    }

    /// Says whether the copy is gone.
    fn join(&mut self, edit: &mut Editor, copy: Inst) -> bool {
        let Some((to, from)) = as_copy(edit, copy) else { return false };
        if to != from {
            let Some((gone, kept)) = self.direction(edit, to, from) else {
                decline!(edit, JOIN.id, copy, "{} and {} cannot be one register.", edit.show(to), edit.show(from));
                return false;
            };
            if let Err(point) = self.merge_ranges(edit, gone, kept) {
                let place = self.liveness.block_at(point);
                decline!(
                    edit,
                    JOIN.id,
                    copy,
                    "{} and {} hold different values at once in {}.",
                    edit.show(to),
                    edit.show(from),
                    edit.show(place)
                );
                return false;
            }
            rename(edit, gone, kept);
        }
        edit.derive_from(copy).remove(copy);
        if to == from {
            explain!(edit, JOIN.id, "Earlier joins have made this a copy of {} to itself.", edit.show(to));
        } else {
            explain!(
                edit,
                JOIN.id,
                "{} and {} never hold different values at once, so they become one.",
                edit.show(to),
                edit.show(from)
            );
        }
        true
    }

    /// The register that goes and what takes its place. Renaming the one with the shorter range keeps the work small.
    fn direction(&mut self, function: &Function, to: Operand, from: Operand) -> Option<(Value, Operand)> {
        let (first, second) = (to.value()?, from.value()?);
        if first == second || !self.is_plain(function, to, from) {
            return None;
        }
        match (to, from) {
            (Operand::Value(_), Operand::Part(..)) => return Some((first, from)),
            (Operand::Part(..), Operand::Value(_)) => return Some((second, to)),
            _ if with_value(to, second) != from
                || !self.cx.target.same_class(function.ty(first), function.ty(second)) =>
            {
                return None;
            }
            _ => {}
        }
        let mut size = |value: Value| {
            let segments: usize = self
                .liveness
                .lanes(value)
                .map(|lane| {
                    let range = self.range(lane);
                    self.ranges[range].len()
                })
                .sum();
            (segments + function.use_count(value) as usize, std::cmp::Reverse(value.index()))
        };
        Some(if size(first) < size(second) { (first, second.into()) } else { (second, first.into()) })
    }

    /// Fails with a point at which the two interfere.
    fn merge_ranges(&mut self, function: &Function, gone: Value, kept: Operand) -> std::result::Result<(), u32> {
        let lanes = self.liveness.lanes(gone).zip(self.lanes(function, kept));
        let pairs: smallvec::SmallVec<[_; 4]> =
            lanes.map(|(gone, kept)| (self.range(gone), self.range(kept))).collect();
        for &(gone, kept) in &pairs {
            clash(&self.ranges[gone], &self.ranges[kept]).map_or(Ok(()), Err)?;
        }
        for (gone, kept) in pairs {
            if self.ranges[gone].len() > self.ranges[kept].len() {
                self.ranges.swap(gone, kept);
            }
            std::mem::take(&mut self.ranges[gone]).into_iter().for_each(|held| insert(&mut self.ranges[kept], held));
        }
        Ok(())
    }
}

/// The indices of the segments that share a point with `segment`.
fn overlapping(range: &[Held], segment: Segment) -> std::ops::Range<usize> {
    let first = range.partition_point(|held| held.segment.end <= segment.start);
    first..first + range[first..].iter().take_while(|held| held.segment.start < segment.end).count()
}

fn clash(first: &[Held], second: &[Held]) -> Option<u32> {
    let (short, long) = if first.len() <= second.len() { (first, second) } else { (second, first) };
    short.iter().find_map(|held| {
        let other = long[overlapping(long, held.segment)].iter().find(|other| other.content != held.content)?;
        Some(other.segment.start.max(held.segment.start))
    })
}

/// What the new segment overlaps has the same content, so they fuse.
fn insert(range: &mut Vec<Held>, mut held: Held) {
    let fused = overlapping(range, held.segment);
    for other in &range[fused.clone()] {
        held.segment = Segment {
            start: held.segment.start.min(other.segment.start),
            end: held.segment.end.max(other.segment.end),
        };
    }
    range.splice(fused, [held]);
}

/// Puts `new` wherever `old` is a result or a source.
pub fn rename(edit: &mut Editor, old: Value, new: Operand) {
    edit.replace_uses(old, new);
    loop {
        let Some((inst, index)) = edit.definitions(old).next() else { return };
        let def = if let Operand::Value(whole) = new { with_value(edit.defs(inst)[index], whole) } else { new };
        edit.set_operand(inst, index, def);
    }
}

/// Undoes the splitting of edges whose copies have all gone. Each terminator is rewritten once.
fn remove_emptied(edit: &mut Editor, cx: &Context, emptied: &[Block]) {
    let mut bypass: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
    let mut is_destination: SecondaryMap<Block, bool> = SecondaryMap::new();
    let mut sources = Vec::new();
    for &block in emptied.iter().filter(|&&block| block != edit.entry()) {
        let Some(to) = forwards_to(edit, block).map(|to| bypass[to].unwrap_or(to)).filter(|&to| to != block) else {
            continue;
        };
        if !is_destination[block] && edit.branches_to(block).all(|branch| cx.target.can_redirect(edit, branch)) {
            (bypass[block], is_destination[to]) = (Some(to), true);
            sources.extend(edit.branches_to(block));
        }
    }
    sources.order();
    sources.dedup();
    for branch in sources {
        for index in 0..edit.sources(branch).len() {
            if let Some(to) = edit.source(branch, index).block().and_then(|block| bypass[block]) {
                edit.set_source(branch, index, to.into());
            }
        }
    }
    emptied.iter().filter(|&&block| bypass[block].is_some()).for_each(|&block| edit.remove_block(block));
    if edit.has_unexplained_edits() {
        explain!(edit, EMPTY_BLOCK.id, "With the copies gone, these blocks only jump, so branches go past them.");
    }
}
