//! Turning a `switch` into branches: a binary search over its cases, with jump tables where they lie close together.

use crate::ir::{Block, Editor, IndexMap, Inst, Operand, Operands, Predicate, Type, explain, op};
use crate::pipeline::{Context, Rule};
use crate::sorting::Sorting;

pub(super) const LOWER_SWITCH: Rule = Rule::essential(
    "lower-switch",
    "A switch becomes a binary search, with jump tables for cases that lie close together.",
);

/// Up to this many clusters are tested one after another.
const LINEAR_SEARCH: usize = 3;
/// A jump table may have this many entries for each range of cases in it.
const TABLE_SPARSENESS: u64 = 6;

/// Values from `first` to `last` all go to one block.
#[derive(Clone, Copy)]
struct Range {
    first: i64,
    last: i64,
    to: Block,
}

/// One range, or several that share a jump table.
type Cluster<'a> = &'a [Range];

fn span(cluster: Cluster) -> (i64, i64) {
    (cluster[0].first, cluster[cluster.len() - 1].last)
}

pub(super) fn lower_all(edit: &mut Editor, cx: &Context) {
    let is_switch = |&inst: &Inst| edit.opcode(inst) == op::SWITCH;
    for switch in Vec::from_iter(edit.blocks().filter_map(|block| edit.last(block)).filter(is_switch)) {
        let bits = edit.ty(edit.source(switch, 0)).bits();
        if !cx.target.keeps_switch(edit.sources(switch).len() / 2 - 1) || !(2..=64).contains(&bits) {
            lower(edit, cx, switch);
        }
    }
}

struct Lowering<'a, 'f> {
    edit: &'a mut Editor<'f>,
    value: Operand,
    default: Block,
    /// The block after which the next new one goes.
    last_block: Block,
    /// For each destination, the blocks that now branch to it.
    edges: IndexMap<Block, Vec<Block>>,
}

fn lower(edit: &mut Editor, cx: &Context, switch: Inst) {
    let (block, sources) = (edit.block_of(switch), edit.sources(switch).to_vec());
    let Some(default) = sources[1].block() else { return };
    let cases = sources[2..].chunks_exact(2).filter_map(|case| Some((case[0], case[1].block()?)));
    let cases: Vec<(Operand, Block)> = cases.filter(|case| case.1 != default).collect();
    edit.derive_from(switch).remove(switch);
    let mut lowering = Lowering { edit, value: sources[0], default, last_block: block, edges: IndexMap::default() };
    let mut tables = 0;
    if lowering.edit.ty(sources[0]).bits() > 64 {
        lowering.test_each(block, &cases);
    } else {
        let ranges = ranges(&cases);
        let clusters = clusters(&ranges, cx.target.jump_table_threshold());
        tables = clusters.iter().filter(|cluster| cluster.len() > 1).count();
        let shift = 64 - lowering.edit.ty(sources[0]).bits();
        lowering.search(block, &clusters, (i64::MIN >> shift, i64::MAX >> shift));
    }
    lowering.update_phis(block);
    explain!(
        edit,
        LOWER_SWITCH.id,
        "The {} cases are told apart by comparisons and {tables} jump tables.",
        cases.len()
    );
}

fn ranges(cases: &[(Operand, Block)]) -> Vec<Range> {
    let range = |&(case, to): &(Operand, Block)| case.as_signed().map(|value| Range { first: value, last: value, to });
    let mut ranges: Vec<Range> = cases.iter().filter_map(range).collect();
    ranges.order_by(|range| range.first);
    ranges.dedup_by(|next, kept| {
        let continues = kept.to == next.to && kept.last.checked_add(1) == Some(next.first);
        if continues {
            kept.last = next.last;
        }
        continues
    });
    ranges
}

/// Grows each table for as long as it stays dense enough.
fn clusters(mut ranges: &[Range], threshold: Option<usize>) -> Vec<Cluster<'_>> {
    let mut clusters = Vec::new();
    while let Some(start) = ranges.first() {
        let is_dense = |&(index, range): &(usize, &Range)| {
            range.last.abs_diff(start.first) < (index as u64 + 2) * TABLE_SPARSENESS
        };
        let dense = threshold.map_or(0, |_| ranges.iter().enumerate().take_while(is_dense).count());
        let (cluster, rest) =
            ranges.split_at(if threshold.is_some_and(|least| dense >= least.max(2)) { dense } else { 1 });
        clusters.push(cluster);
        ranges = rest;
    }
    clusters
}

impl Lowering<'_, '_> {
    fn new_block(&mut self) -> Block {
        self.last_block = self.edit.new_block_after(self.last_block);
        self.last_block
    }

    fn terminate(&mut self, block: Block, opcode: crate::ir::Opcode, sources: &[Operand]) {
        self.edit.at_end(block).emit(opcode, &[], sources);
        for to in sources.iter().filter_map(|source| source.block()) {
            let predecessors = self.edges.entry(to).or_default();
            if predecessors.last() != Some(&block) {
                predecessors.push(block);
            }
        }
    }

    fn test_each(&mut self, mut block: Block, cases: &[(Operand, Block)]) {
        for &(case, to) in cases {
            let matches = self.edit.at_end(block).compare(Predicate::EQ, self.value, case);
            let next = self.new_block();
            self.terminate(block, op::BRCOND, &[matches, to.into(), next.into()]);
            block = next;
        }
        self.terminate(block, op::BR, &[self.default.into()]);
    }

    /// Fills `block`, in which the value is known to lie within `bounds`.
    fn search(&mut self, block: Block, clusters: &[Cluster], bounds: (i64, i64)) {
        if clusters.len() > LINEAR_SEARCH {
            let (lower, upper) = clusters.split_at(clusters.len() / 2);
            let pivot = span(upper[0]).0;
            let is_lower = self.edit.at_end(block).compare_int(Predicate::SLT, self.value, pivot);
            let lower_block = self.new_block();
            self.search(lower_block, lower, (bounds.0, pivot - 1));
            let upper_block = self.new_block();
            self.search(upper_block, upper, (pivot, bounds.1));
            return self.terminate(block, op::BRCOND, &[is_lower, lower_block.into(), upper_block.into()]);
        }
        let Some((&cluster, rest)) = clusters.split_first() else {
            return self.terminate(block, op::BR, &[self.default.into()]);
        };
        let (first, last) = span(cluster);
        if (first, last) == bounds {
            return self.dispatch(block, cluster);
        }
        self.edit.at_end(block);
        let inside = if first == last {
            self.edit.compare_int(Predicate::EQ, self.value, first)
        } else {
            let offset = self.offset_from(first);
            self.edit.compare_int(Predicate::ULE, offset, last.wrapping_sub(first))
        };
        let hit = if let [range] = cluster { range.to } else { self.new_block() };
        if cluster.len() > 1 {
            self.dispatch(hit, cluster);
        }
        let miss = if rest.is_empty() { self.default } else { self.new_block() };
        self.terminate(block, op::BRCOND, &[inside, hit.into(), miss.into()]);
        if !rest.is_empty() {
            self.search(miss, rest, if first == bounds.0 { (last + 1, bounds.1) } else { bounds });
        }
    }

    fn offset_from(&mut self, first: i64) -> Operand {
        if first == 0 { self.value } else { self.edit.binary_int(op::ADD, self.value, first.wrapping_neg()) }
    }

    /// Fills `block`, in which the value is known to lie within the cluster.
    fn dispatch(&mut self, block: Block, cluster: Cluster) {
        if let [range] = cluster {
            return self.terminate(block, op::BR, &[range.to.into()]);
        }
        let first = span(cluster).0;
        self.edit.at_end(block);
        let offset = self.offset_from(first);
        let mut sources = vec![self.edit.resize(op::ZEXT, offset, Type::I32)];
        for range in cluster {
            sources.resize(range.first.abs_diff(first) as usize + 1, self.default.into());
            sources.resize(range.last.abs_diff(first) as usize + 2, range.to.into());
        }
        self.terminate(block, op::BRJT, &sources);
    }

    /// What came from the switch's block now comes from each block that took over one of its edges.
    fn update_phis(&mut self, old: Block) {
        self.edges.entry(self.default).or_default();
        for (&to, predecessors) in &self.edges {
            for phi in Vec::from_iter(self.edit.phis(to)) {
                let mut sources = Operands::new();
                for (value, from) in self.edit.incoming(phi) {
                    let blocks = if from == old { predecessors } else { std::slice::from_ref(&from) };
                    sources.extend(blocks.iter().flat_map(|&block| [value, block.into()]));
                }
                self.edit.rewrite(phi, op::PHI, &sources);
            }
        }
    }
}
