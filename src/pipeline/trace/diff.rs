//! Lines up two listings of one function by the identity of their instructions, so that renumbering is never noise.
//!
//! 1. Each line finds its partner on the other side: an instruction by its id, a label by its block, others by text.
//! 2. The most partners that keep their order become anchors. The rest have moved.
//! 3. Between two anchors, each removed line is followed by the lines that were made from it.

use std::ops::Range;

use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::ir::Inst;
use crate::ir::journal::Edit;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Line {
    pub text: String,
    /// The instruction. It keeps this number through the whole pipeline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<u32>,
    /// On a label and on the instructions under it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum RowKind {
    Same,
    Added,
    Removed,
    Rewritten,
    MovedFrom,
    MovedTo,
}

/// A line of either side, or of both, by its index.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Row {
    pub kind: RowKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Diff {
    pub before: Vec<Line>,
    pub after: Vec<Line>,
    /// Every line of both sides once, in reading order.
    pub rows: Vec<Row>,
}

/// What the journal says of each instruction.
#[derive(Default)]
struct Facts {
    moved: FxHashSet<u32>,
    rewritten: FxHashSet<u32>,
    /// For a new instruction, the old one that it descends from.
    ancestors: FxHashMap<u32, u32>,
}

impl Facts {
    fn of(edits: &[Edit]) -> Facts {
        let id = |inst: Inst| inst.index() as u32;
        let mut facts = Facts::default();
        for &edit in edits {
            match edit {
                Edit::Moved(inst) => facts.moved.extend([id(inst)]),
                Edit::Rewritten(inst) => facts.rewritten.extend([id(inst)]),
                Edit::Added { inst, origin: Some(origin) } => {
                    let ancestor = facts.ancestors.get(&id(origin)).copied().unwrap_or(id(origin));
                    facts.ancestors.insert(id(inst), ancestor);
                }
                _ => {}
            }
        }
        facts
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity<'a> {
    Instruction(u32),
    Label(u32),
    Text(&'a str),
}

impl Line {
    fn identity(&self) -> Identity<'_> {
        self.id.map(Identity::Instruction).or(self.block.map(Identity::Label)).unwrap_or(Identity::Text(&self.text))
    }
}

impl Diff {
    /// `reads_differently` says that text may change without an edit, as it does from one language to the next.
    pub fn new(before: Vec<Line>, after: Vec<Line>, edits: &[Edit], reads_differently: bool) -> Diff {
        let facts = Facts::of(edits);
        let partners = find_partners(&before, &after, reads_differently);
        let has_moved = |line: usize| after[line].id.is_some_and(|id| facts.moved.contains(&id));
        let anchors = find_anchors(&partners, &has_moved);
        let mut merge = Merge::new(&before, &after, &partners, &facts);
        let (mut next_before, mut next_after) = (0, 0);
        for (old, new) in anchors {
            merge.gap(next_before..old, next_after..new);
            let touched = reads_differently || after[new].id.is_none_or(|id| facts.rewritten.contains(&id));
            let kind = if touched && before[old].text != after[new].text { RowKind::Rewritten } else { RowKind::Same };
            merge.rows.push(Row { kind, before: Some(old), after: Some(new) });
            (next_before, next_after) = (old + 1, new + 1);
        }
        merge.gap(next_before..before.len(), next_after..after.len());
        let rows = merge.rows;
        Diff { before, after, rows }
    }
}

/// For each line of `after`, the line of `before` that is the same thing.
fn find_partners(before: &[Line], after: &[Line], renumbered: bool) -> Vec<Option<usize>> {
    let mut waiting: FxHashMap<Identity, Vec<usize>> = FxHashMap::default();
    for (index, line) in before.iter().enumerate().rev() {
        waiting.entry(line.identity()).or_default().push(index);
    }
    // Where blocks may have new numbers, an instruction that survives tells which block was which.
    let mut old_blocks: FxHashMap<u32, u32> = FxHashMap::default();
    for line in after.iter().filter(|line| renumbered && line.id.is_some()) {
        let old = waiting.get(&line.identity()).and_then(|lines| before[lines[0]].block);
        if let Some((new, old)) = line.block.zip(old) {
            old_blocks.entry(new).or_insert(old);
        }
    }
    let mut partners = Vec::with_capacity(after.len());
    // In LLVM IR a function's first line is also the instruction that defines its arguments. Later it is not.
    if let ([old @ Line { id: Some(_), .. }, ..], [Line { id: None, .. }, ..]) = (before, after) {
        partners.push(waiting.remove(&old.identity()).map(|_| 0));
    }
    for line in &after[partners.len()..] {
        let identity = match line.identity() {
            Identity::Label(block) => Identity::Label(old_blocks.get(&block).copied().unwrap_or(block)),
            identity => identity,
        };
        partners.push(waiting.get_mut(&identity).and_then(Vec::pop));
    }
    partners
}

/// Pairs of a line before and a line after. What the journal says has moved is an anchor only if it ended up in order.
fn find_anchors(partners: &[Option<usize>], has_moved: &dyn Fn(usize) -> bool) -> Vec<(usize, usize)> {
    let pairs = || partners.iter().enumerate().filter_map(|(new, old)| Some(((*old)?, new)));
    let still = longest_increasing(&pairs().filter(|&(_, new)| !has_moved(new)).collect::<Vec<_>>());
    let fits = |&(old, new): &(usize, usize)| {
        still.partition_point(|anchor| anchor.0 < old) == still.partition_point(|anchor| anchor.1 < new)
    };
    longest_increasing(&pairs().filter(fits).collect::<Vec<_>>())
}

/// The longest subsequence whose first members increase, by patience sorting.
fn longest_increasing(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let mut pile_tops: Vec<usize> = Vec::new();
    let mut below = Vec::with_capacity(pairs.len());
    for (index, pair) in pairs.iter().enumerate() {
        let pile = pile_tops.partition_point(|&top| pairs[top].0 < pair.0);
        below.push(pile.checked_sub(1).map(|previous| pile_tops[previous]));
        pile_tops.resize(pile_tops.len().max(pile + 1), index);
        pile_tops[pile] = index;
    }
    let chain = std::iter::successors(pile_tops.last().copied(), |&index| below[index]);
    let mut longest: Vec<_> = chain.map(|index| pairs[index]).collect();
    longest.reverse();
    longest
}

/// Writes the rows between the anchors.
struct Merge {
    before_kinds: Vec<RowKind>,
    after_kinds: Vec<RowKind>,
    /// For each line after, the line before that it was made from.
    sources: Vec<Option<usize>>,
    rows: Vec<Row>,
}

impl Merge {
    fn new(before: &[Line], after: &[Line], partners: &[Option<usize>], facts: &Facts) -> Merge {
        let mut before_kinds = vec![RowKind::Removed; before.len()];
        partners.iter().flatten().for_each(|&old| before_kinds[old] = RowKind::MovedFrom);
        let after_kinds = partners.iter().map(|old| old.map_or(RowKind::Added, |_| RowKind::MovedTo)).collect();
        let lines: FxHashMap<u32, usize> =
            before.iter().zip(0..).filter_map(|(line, at)| Some((line.id?, at))).collect();
        let sources = after.iter().map(|line| lines.get(facts.ancestors.get(&line.id?)?).copied()).collect();
        Merge { before_kinds, after_kinds, sources, rows: Vec::new() }
    }

    fn gap(&mut self, mut old: Range<usize>, new: Range<usize>) {
        let whole = old.clone();
        if !new.clone().any(|line| self.sources[line].is_some_and(|source| whole.contains(&source))) {
            self.take_before(&mut old, whole.end);
        }
        for line in new {
            if let Some(source) = self.sources[line].filter(|source| old.contains(source)) {
                self.take_before(&mut old, source + 1);
            }
            self.rows.push(Row { kind: self.after_kinds[line], before: None, after: Some(line) });
        }
        self.take_before(&mut old, whole.end);
    }

    fn take_before(&mut self, old: &mut Range<usize>, end: usize) {
        let lines = std::mem::replace(&mut old.start, end)..end;
        self.rows.extend(lines.map(|line| Row { kind: self.before_kinds[line], before: Some(line), after: None }));
    }
}
