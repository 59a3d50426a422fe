//! Lays the blocks out as the outline says, and leads each edge to where control goes next.
//!
//! A sequence is planned from its end, so that each part knows what follows it. The plans wait on a stack, which
//! hands them back in the order of the listing.

use cranelift_entity::SecondaryMap;

use super::outline::{Edge, Outline, Repetition};
use super::{Construct, Dialect, GUARD, LOOP, SELECTION, Variable};
use crate::ir::{Block, Editor, explain};
use crate::sorting::Sorting;

/// Where control goes when it leaves some code.
#[derive(Clone, Copy)]
struct Next {
    block: Block,
    /// A test of the route may come, so a jump must set it.
    reads_route: bool,
    /// Only that code leads there, so its construct may take the block as its merge block.
    is_free: bool,
}

impl Next {
    fn plain(block: Block) -> Next {
        Next { block, reads_route: false, is_free: false }
    }
}

/// The blocks that frame a loop.
#[derive(Clone, Copy)]
struct Frame {
    latch: Block,
    latch_number: u32,
    exit: Next,
}

enum Task {
    /// A finished block.
    Place(Block),
    /// A block of the input with all that hangs from it.
    Node(Block, Next),
}

struct Builder<'a, 'f> {
    edit: &'a mut Editor<'f>,
    outline: &'a Outline,
    dialect: &'a mut dyn Dialect,
    /// The new header of each loop, by its old one.
    tops: SecondaryMap<Block, Option<Block>>,
    frames: SecondaryMap<Block, Option<Frame>>,
    tasks: Vec<Task>,
    last: Option<Block>,
    constructs: Vec<Construct>,
}

pub fn build(edit: &mut Editor, outline: &Outline, dialect: &mut dyn Dialect) -> Vec<Construct> {
    // Nothing falls out of the whole function, so any block will do as the next.
    let tasks = vec![Task::Node(edit.entry(), Next::plain(edit.entry()))];
    let (tops, frames) = (SecondaryMap::new(), SecondaryMap::new());
    let mut builder = Builder { edit, outline, dialect, tops, frames, tasks, last: None, constructs: Vec::new() };
    while let Some(task) = builder.tasks.pop() {
        match task {
            Task::Place(block) => builder.place(block),
            Task::Node(block, next) => builder.node(block, next),
        }
    }
    builder.edit.extend_explanation();
    builder.constructs
}

impl Builder<'_, '_> {
    fn place(&mut self, block: Block) {
        self.edit.place_block(block, self.last.replace(block));
    }

    /// A new block that goes in front of all that is planned so far, with the cursor in it.
    fn plan_block(&mut self) -> Block {
        let block = self.edit.declare_block();
        self.tasks.push(Task::Place(block));
        self.edit.at_end(block);
        block
    }

    /// Where control enters a node.
    fn entrance(&mut self, block: Block) -> Block {
        match self.outline.nodes[block].repeats {
            Some(_) => *self.tops[block].get_or_insert_with(|| self.edit.declare_block()),
            None => block,
        }
    }

    /// The merge block of a construct that is followed by `next`.
    fn merge_before(&mut self, next: Next) -> Next {
        if next.is_free {
            return Next { is_free: false, ..next };
        }
        let block = self.plan_block();
        self.edit.jump(next.block);
        Next { block, ..next }
    }

    fn node(&mut self, block: Block, mut next: Next) {
        let node = &self.outline.nodes[block];
        if let Some(terminator) = self.edit.terminator(block) {
            self.edit.derive_from(terminator);
        }
        if let Some(repetition) = &node.repeats {
            next = self.followers(&repetition.after_loop, next);
            next = self.frame_loop(block, repetition, next);
        }
        next = self.followers(&node.after_branch, next);
        self.place(block);
        match *self.outline.cfg.successors(block) {
            [to] => self.jump(block, to, next),
            [first, second] => self.branch(block, [first, second], next),
            _ => {}
        }
    }

    fn followers(&mut self, followers: &[Block], next: Next) -> Next {
        followers.iter().rev().fold(next, |next, &follower| {
            let (node, entrance) = (&self.outline.nodes[follower], self.entrance(follower));
            if !node.is_guarded {
                self.tasks.push(Task::Node(follower, next));
                return Next { block: entrance, reads_route: false, is_free: true };
            }
            let merge = self.merge_before(next);
            self.tasks.push(Task::Node(follower, merge));
            let guard = self.plan_block();
            self.dialect.branch_below(self.edit, Variable::Route, node.number + 1, entrance, merge.block);
            self.constructs.push(Construct::Selection { header: guard, merge: merge.block });
            let (shown, number) = (self.edit.show(follower), node.number);
            explain!(self.edit, GUARD.id, "Some jumps have to skip {shown}, so it runs only if the route is {number}.");
            Next { block: guard, reads_route: true, is_free: true }
        })
    }

    /// Gives what follows the loop's body: its latch.
    fn frame_loop(&mut self, block: Block, repetition: &Repetition, next: Next) -> Next {
        let exit = self.after_loop(block, repetition, next);
        let (header, latch) = (self.entrance(block), self.plan_block());
        self.edit.jump(header);
        self.place(header);
        self.edit.at_end(header).jump(block);
        self.frames[block] = Some(Frame { latch, latch_number: repetition.latch_number, exit });
        self.constructs.push(Construct::Loop { header, merge: exit.block, latch });
        explain!(
            self.edit,
            LOOP.id,
            "The loop at {} now repeats only from {} and ends only at {}{}.",
            self.edit.show(block),
            self.edit.show(latch),
            self.edit.show(exit.block),
            if exit.reads_route { ", after which the route says which exit was taken" } else { "" }
        );
        Next::plain(latch)
    }

    /// The merge block of a loop. From there on, exits that go further break or continue the loop around it.
    fn after_loop(&mut self, header: Block, repetition: &Repetition, next: Next) -> Next {
        let loops = &self.outline.loops;
        let outer = loops.innermost(header).and_then(|inner| self.frames[loops.header(loops.parent(inner)?)]);
        let mut onward = (repetition.falls_to > 0).then(|| self.merge_before(next));
        let further = outer.into_iter().flat_map(|outer| {
            let again = (repetition.continues_outer, outer.latch_number, Next::plain(outer.latch));
            [again, (repetition.breaks_outer, outer.latch_number + 1, outer.exit)]
        });
        for (_, first_number, way) in further.filter(|way| way.0) {
            let block = self.plan_block();
            match onward {
                Some(near) => {
                    self.dialect.branch_below(self.edit, Variable::Route, first_number, near.block, way.block)
                }
                None => drop(self.edit.jump(way.block)),
            }
            onward = Some(Next { block, reads_route: onward.is_some() || way.reads_route, is_free: false });
        }
        onward.unwrap_or_else(|| {
            let block = self.plan_block();
            self.dialect.dead_end(self.edit);
            Next::plain(block)
        })
    }

    /// Where an edge goes now, and the route that it must set. `None` if its destination is inlined.
    fn leap(&self, from: Block, to: Block, next: Next) -> Option<(Block, Option<u32>)> {
        let loops = &self.outline.loops;
        let frame = loops.innermost(from).and_then(|inner| self.frames[loops.header(inner)]);
        let (way, number) = match self.outline.edge(from, to) {
            Edge::Inline => return None,
            Edge::Fall => (next, self.outline.nodes[to].number),
            Edge::Continue => (Next::plain(frame?.latch), 0),
            Edge::Break(number) => (frame?.exit, number),
        };
        Some((way.block, way.reads_route.then_some(number)))
    }

    fn inline(&mut self, block: Block, next: Next) -> Block {
        self.tasks.push(Task::Node(block, next));
        self.entrance(block)
    }

    fn jump(&mut self, from: Block, to: Block, next: Next) {
        let (destination, route) = self.leap(from, to, next).unwrap_or_else(|| (self.inline(to, next), None));
        if let Some(number) = route {
            self.dialect.assign(self.edit.at_end(from), Variable::Route, number);
        }
        self.retarget(from, &[(to, destination)]);
    }

    /// The first block of one way of a branch. An arm that only jumps gets a block just if it `needs_block`.
    fn arm(&mut self, from: Block, to: Block, next: Next, needs_block: bool) -> Block {
        match self.leap(from, to, next) {
            None => self.inline(to, next),
            Some((destination, None)) if !needs_block => destination,
            Some((destination, route)) => {
                let block = self.plan_block();
                route.into_iter().for_each(|number| self.dialect.assign(self.edit, Variable::Route, number));
                self.edit.jump(destination);
                block
            }
        }
    }

    /// If one arm never falls, the other can come after the selection, which keeps the nesting shallow.
    fn branch(&mut self, header: Block, mut ways: [Block; 2], next: Next) {
        let falls = |to| self.outline.falls_to(header, to) > 0;
        ways.order_by(|&to| match self.outline.edge(header, to) {
            _ if falls(to) => 3,
            Edge::Break(_) => 0,
            Edge::Continue => 1,
            Edge::Inline | Edge::Fall => 2,
        });
        let [first, second] = ways;
        let is_bare_leap = !falls(first) && matches!(self.leap(header, first, next), Some((_, None)));
        let (merge, later) = if falls(first) {
            let merge = self.merge_before(next);
            (merge, self.arm(header, second, merge, false))
        } else {
            let later = self.arm(header, second, next, true);
            (Next::plain(later), later)
        };
        let earlier = self.arm(header, first, merge, false);
        self.retarget(header, &[(first, earlier), (second, later)]);
        let [shown, end] = [header, merge.block].map(|block| self.edit.show(block));
        if is_bare_leap {
            explain!(self.edit, SELECTION.id, "The branch of {shown} only ends the loop or its trip, or goes on.");
        } else {
            self.constructs.push(Construct::Selection { header, merge: merge.block });
            explain!(self.edit, SELECTION.id, "The branch of {shown} becomes a selection that ends at {end}.");
        }
    }

    /// Replaces the destinations of a block's terminator, all at once.
    fn retarget(&mut self, block: Block, changes: &[(Block, Block)]) {
        let Some(terminator) = self.edit.terminator(block) else { return };
        for index in 0..self.edit.sources(terminator).len() {
            let old = self.edit.source(terminator, index).block();
            if let Some(&(_, new)) = changes.iter().find(|change| Some(change.0) == old && change.0 != change.1) {
                self.edit.set_source(terminator, index, new.into());
            }
        }
    }
}
