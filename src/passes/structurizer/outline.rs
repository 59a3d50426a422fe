//! Decides where each block of a reducible graph goes.
//!
//! A block with one way in is *inlined*: it becomes an arm of the branch that leads to it. Any other is a *follower*,
//! and comes after the branch of its immediate dominator or, if that is in a loop that it is not in, after that loop.
//! A jump to a follower *falls* out of the selections around it. It may meet other followers on its way, which are
//! then *guarded* by a test of the route. Destinations are numbered in the order in which a falling jump meets them.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::analysis::{Cfg, Loops};
use crate::ir::{Block, Function};
use crate::pipeline::Context;

/// What an edge becomes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Inline,
    Fall,
    /// To the header of the innermost loop.
    Continue,
    /// Out of the innermost loop, with the number of its destination.
    Break(u32),
}

#[derive(Clone, Default)]
pub struct Node {
    pub is_inlined: bool,
    pub is_guarded: bool,
    /// As a follower. Numbers start at 1.
    pub number: u32,
    pub after_branch: SmallVec<[Block; 2]>,
    /// The furthest destination of the jumps that fall out of the block and all that hangs from it; 0 if none does.
    pub falls_to: u32,
    /// The loop that it is the header of.
    pub repeats: Option<Box<Repetition>>,
}

#[derive(Clone, Default)]
pub struct Repetition {
    pub after_loop: Vec<Block>,
    /// The number of a jump back to the header.
    pub latch_number: u32,
    /// The furthest destination of the exits that stay in the same trip of the loop around it; 0 if none does.
    pub falls_to: u32,
    pub continues_outer: bool,
    pub breaks_outer: bool,
}

pub struct Outline {
    pub cfg: Rc<Cfg>,
    pub loops: Rc<Loops>,
    pub nodes: SecondaryMap<Block, Node>,
}

impl Outline {
    pub fn new(function: &Function, cx: &Context) -> Outline {
        let (cfg, dominators) = (cx.cfg(function), cx.dominators(function));
        let mut outline = Outline { cfg: cfg.clone(), loops: cx.loops(function), nodes: SecondaryMap::new() };
        let order = cfg.reverse_postorder();
        for &block in order {
            outline.nodes[block].repeats = outline.loops.is_header(block).then(Box::default);
            if let Some(dominator) = dominators.parent(block) {
                outline.hang(block, dominator);
            }
        }
        outline.number_destinations();
        for &from in order {
            cfg.successors(from).iter().for_each(|&to| outline.note_exit(from, to));
        }
        order.iter().rev().for_each(|&block| outline.find_guards(block));
        outline
    }

    /// The headers of the loops that hold `from` but not `to`, the innermost first.
    fn loops_left(loops: &Loops, from: Block, to: Block) -> impl Iterator<Item = Block> + '_ {
        let around = std::iter::successors(loops.innermost(from), |&inner| loops.parent(inner));
        around.take_while(move |&it| !loops.contains(it, to)).map(|it| loops.header(it))
    }

    fn goes_back(&self, from: Block, to: Block) -> bool {
        self.cfg.position(to) <= self.cfg.position(from)
    }

    fn hang(&mut self, block: Block, dominator: Block) {
        let ways_in = self.cfg.predecessors(block).iter().filter(|&&from| !self.goes_back(from, block)).count();
        let left = Outline::loops_left(&self.loops, dominator, block).last();
        match left.and_then(|header| self.nodes[header].repeats.as_mut()) {
            Some(repetition) => repetition.after_loop.push(block),
            None if ways_in == 1 => self.nodes[block].is_inlined = true,
            None => self.nodes[dominator].after_branch.push(block),
        }
    }

    fn number_destinations(&mut self) {
        let mut count = 0;
        let mut next = || {
            count += 1;
            count
        };
        for &block in self.cfg.reverse_postorder().iter().rev() {
            for follower in self.nodes[block].after_branch.clone() {
                self.nodes[follower].number = next();
            }
            let Some(repetition) = &mut self.nodes[block].repeats else { continue };
            repetition.latch_number = next();
            for follower in repetition.after_loop.clone() {
                self.nodes[follower].number = next();
            }
        }
    }

    fn destination(&self, from: Block, to: Block) -> u32 {
        match &self.nodes[to].repeats {
            Some(repetition) if self.goes_back(from, to) => repetition.latch_number,
            _ => self.nodes[to].number,
        }
    }

    /// Tells each loop that an edge leaves what comes next for it.
    fn note_exit(&mut self, from: Block, to: Block) {
        let (number, goes_back) = (self.destination(from, to), self.goes_back(from, to));
        let mut left = Outline::loops_left(&self.loops, from, to).peekable();
        while let Some(header) = left.next() {
            let Some(repetition) = &mut self.nodes[header].repeats else { continue };
            match left.peek() {
                Some(_) => repetition.breaks_outer = true,
                None if goes_back => repetition.continues_outer = true,
                None => repetition.falls_to = repetition.falls_to.max(number),
            }
        }
    }

    pub fn edge(&self, from: Block, to: Block) -> Edge {
        match Outline::loops_left(&self.loops, from, to).next() {
            Some(_) => Edge::Break(self.destination(from, to)),
            None if self.goes_back(from, to) => Edge::Continue,
            None if self.nodes[to].is_inlined => Edge::Inline,
            None => Edge::Fall,
        }
    }

    /// The furthest destination that control falls to by way of this edge; 0 if it does not fall.
    pub fn falls_to(&self, from: Block, to: Block) -> u32 {
        match self.edge(from, to) {
            Edge::Inline => self.nodes[to].falls_to,
            Edge::Fall => self.nodes[to].number,
            Edge::Continue | Edge::Break(_) => 0,
        }
    }

    fn find_guards(&mut self, block: Block) {
        let arms = self.cfg.successors(block).iter().map(|&to| self.falls_to(block, to));
        let furthest = arms.max().unwrap_or(0);
        let mut furthest = self.fall_past(&self.nodes[block].after_branch.clone(), furthest);
        if let Some(repetition) = self.nodes[block].repeats.clone() {
            furthest = self.fall_past(&repetition.after_loop, repetition.falls_to);
        }
        self.nodes[block].falls_to = furthest;
    }

    /// Guards the followers that a jump falls past, and gives the furthest destination beyond them all.
    fn fall_past(&mut self, followers: &[Block], furthest: u32) -> u32 {
        followers.iter().fold(furthest, |furthest, &follower| {
            let node = &mut self.nodes[follower];
            node.is_guarded = furthest > node.number;
            if node.is_guarded { furthest.max(node.falls_to) } else { node.falls_to }
        })
    }
}
