//! `hexagon-reassociate`: regroups sums and logic so that the operand that is ready last is added last.
//!
//! ```text
//! %4 = G_ADD %late, %1             %4 = G_ADD %1, %2
//! %5 = G_ADD %4, %2        =>      %5 = G_ADD %4, %late
//! ```
//!
//! A packet cannot hold an instruction and its user, so the longest chain of a block bounds its packets from below.
//! The walk notes the step at which each value is ready. At the root of a tree of one associative operation, it joins
//! the two earliest operands again and again, as Huffman's algorithm does, and keeps that tree if it is shallower.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::diagnostic::Result;
use crate::ir::{Editor, Function, Inst, Opcode, Operand, Traits, Type, explain, op};
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::sorting::Sorting;

pub const PASS: Pass = Pass {
    id: "hexagon-reassociate",
    title: "Reassociate",
    explanation: "Four instructions can start at once, but only if none waits for another. A sum that is written as a \
        chain makes each addition wait for the one before. This pass regroups such chains of additions and logic, so \
        that operands that are ready early are combined while the late ones are still being computed.",
    phase: Phase::Select,
    rules: &[&[BALANCE]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const BALANCE: Rule =
    Rule::named("balance-tree", "The operands of a chain are combined in the order in which they are ready.");

/// Longer chains are balanced in pieces, which bounds the values that are live at once.
const MAX_LEAVES: usize = 12;

#[derive(Clone, Copy, Default)]
struct Timing {
    /// The step of its block at which the result is ready.
    ready: u32,
    position: u32,
}

#[derive(Clone, Copy)]
struct Node {
    operand: Operand,
    ready: u32,
    /// A compound instruction can compute it and accumulate it in one step.
    can_fuse: bool,
    /// What defines it in this block, with that instruction's position.
    place: Option<(u32, Inst)>,
}

struct Balancer {
    timings: SecondaryMap<Inst, Timing>,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if !cx.allows(&BALANCE) {
        return Ok(());
    }
    let mut balancer = Balancer { timings: SecondaryMap::with_capacity(edit.inst_count()) };
    for (position, inst) in edit.all_insts().enumerate().collect::<Vec<_>>() {
        let mut ready = balancer.ready_time(edit, inst);
        if is_root(edit, inst) {
            ready = balancer.balance(edit, inst, ready);
        }
        balancer.timings[inst] = Timing { ready, position: position as u32 + 1 };
    }
    Ok(())
}

fn is_associative(function: &Function, inst: Inst) -> bool {
    matches!(function.opcode(inst), op::ADD | op::AND | op::OR | op::XOR)
        && matches!(function.result_type(inst), Type::I32 | Type::I64)
}

/// Whether an instruction only feeds a larger tree of its own operation.
fn is_inner(function: &Function, inst: Inst, user: Inst) -> bool {
    function.opcode(inst) == function.opcode(user)
        && function.block_of(inst) == function.block_of(user)
        && function.has_one_use(function.defs(inst)[0])
}

/// An address is left as it is, for the addressing modes.
fn is_root(function: &Function, inst: Inst) -> bool {
    let Some(result) = function.result(inst).filter(|_| is_associative(function, inst)) else { return false };
    let is_address = |user| {
        function.info(user).traits.intersects(Traits::READS | Traits::WRITES)
            && function.sources(user).last() == Some(&result.into())
    };
    !function.users(result).any(|user| is_inner(function, inst, user) || is_address(user))
}

/// When the result of joining two nodes is ready.
fn joined(first: Node, second: Node) -> u32 {
    let fused = |accumulator: Node, other: Node| accumulator.ready.max(other.ready - u32::from(other.can_fuse));
    1 + fused(first, second).min(fused(second, first))
}

impl Balancer {
    fn node(&self, function: &Function, user: Inst, operand: Operand) -> Node {
        let is_local = |&inst: &Inst| {
            function.block_of(inst) == function.block_of(user)
                && !matches!(function.opcode(inst), op::PHI | op::ARGUMENTS)
        };
        let local = function.definition(operand).filter(is_local);
        let timing = local.map(|inst| self.timings[inst]).unwrap_or_default();
        let fuses = |inst| {
            matches!(function.opcode(inst), op::MUL | op::SHL | op::LSHR | op::ASHR | op::FSHL)
                && function.has_one_use(operand)
        };
        Node {
            operand,
            ready: timing.ready,
            can_fuse: timing.ready > 0 && local.is_some_and(fuses),
            place: local.map(|inst| (timing.position, inst)),
        }
    }

    fn ready_time(&self, function: &Function, inst: Inst) -> u32 {
        let nodes = function.sources(inst).iter().map(|&source| self.node(function, inst, source));
        match function.opcode(inst) {
            op::PHI | op::ARGUMENTS => 0,
            op::TRUNC | op::ANYEXT | op::BITCAST => nodes.map(|node| node.ready).max().unwrap_or(0),
            _ if is_associative(function, inst) => joined(
                self.node(function, inst, function.source(inst, 0)),
                self.node(function, inst, function.source(inst, 1)),
            ),
            _ => 1 + nodes.map(|node| node.ready).max().unwrap_or(0),
        }
    }

    fn leaves(&self, function: &Function, root: Inst) -> SmallVec<[Node; MAX_LEAVES]> {
        let (mut leaves, mut pending) =
            (SmallVec::new(), SmallVec::<[Operand; MAX_LEAVES]>::from_slice(function.sources(root)));
        while let Some(operand) = pending.pop() {
            match function.definition(operand).filter(|&inner| is_inner(function, inner, root)) {
                Some(inner) if leaves.len() + pending.len() + 2 <= MAX_LEAVES => {
                    pending.extend_from_slice(function.sources(inner))
                }
                _ => leaves.push(self.node(function, root, operand)),
            }
        }
        leaves
    }

    /// Returns when the root is ready now.
    fn balance(&mut self, edit: &mut Editor, root: Inst, ready: u32) -> u32 {
        let leaves = self.leaves(edit, root);
        if leaves.len() < 3 {
            return ready;
        }
        let [first, second] = pair_up(leaves.clone(), &mut |_, _| (Operand::Imm(0), None));
        let balanced = joined(first, second);
        if balanced >= ready {
            return ready;
        }
        let (opcode, old_sources): (Opcode, [Operand; 2]) =
            (edit.opcode(root), [edit.source(root, 0), edit.source(root, 1)]);
        let (count, block) = (leaves.len(), edit.block_of(root));
        let mut newest: SmallVec<[(u32, Inst); MAX_LEAVES]> = SmallVec::new();
        let last = pair_up(leaves, &mut |first, second| {
            // Each step stands just after its later operand, so that no value lives longer than before.
            let later = [first.place, second.place].into_iter().flatten().max_by_key(|place| place.0);
            let position = later.map_or(0, |place| place.0);
            match newest.iter().rfind(|place| place.0 == position).or(later.as_ref()) {
                Some(&(_, inst)) => edit.after(inst),
                None => edit.at_start(block),
            };
            let [left, right] = constant_last(first, second);
            let result = edit.derive_from(root).binary(opcode, left, right);
            let place = edit.definition(result).map(|inst| (position, inst));
            newest.extend(place);
            (result, place)
        });
        edit.rewrite(root, opcode, &constant_last(last[0], last[1]));
        edit.remove_unused(&old_sources, Some(root));
        explain!(
            edit,
            BALANCE.id,
            "With its {count} operands regrouped, the result is ready after {balanced} steps instead of {ready}."
        );
        balanced
    }
}

fn constant_last(first: Node, second: Node) -> [Operand; 2] {
    if first.operand.is_constant() { [second.operand, first.operand] } else { [first.operand, second.operand] }
}

type Join<'a> = dyn FnMut(Node, Node) -> (Operand, Option<(u32, Inst)>) + 'a;

/// Joins the two earliest nodes until two are left.
fn pair_up(mut nodes: SmallVec<[Node; MAX_LEAVES]>, join: &mut Join) -> [Node; 2] {
    while nodes.len() > 2 {
        nodes.order_by(|node| (node.ready - u32::from(node.can_fuse), node.can_fuse, node.place.map(|place| place.0)));
        let (first, second) = (nodes.remove(0), nodes.remove(0));
        let (operand, place) = join(first, second);
        nodes.push(Node { operand, ready: joined(first, second), can_fuse: false, place });
    }
    [nodes[0], nodes[1]]
}
