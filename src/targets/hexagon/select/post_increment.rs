//! Folds the step of a running pointer into the last access through it.
//!
//! ```text
//! %2 = L2_loadri_io %1, 0
//! %3 = A2_addi %1, 4          =>      %2, %3 = L2_loadri_pi %1, 4
//! ```

use cranelift_entity::SecondaryMap;

use super::super::instructions::*;
use super::super::properties::{Mode, access, fits_signed};
use super::memory::with_mode;
use crate::analysis::Dominators;
use crate::ir::{Editor, Function, Inst, Operand, Operands, Value, explain, op};
use crate::pipeline::{Context, Rule};

pub const RULE: Rule = Rule::named("post-increment", "The last access through a pointer also steps it.");

/// A pointer with more uses than this is left alone.
const MAX_USES: u32 = 12;

struct Order<'a> {
    positions: SecondaryMap<Inst, u32>,
    dominators: &'a Dominators,
}

impl Order<'_> {
    fn is_before(&self, function: &Function, first: Inst, second: Inst) -> bool {
        match (function.block_of(first), function.block_of(second)) {
            (above, below) if above == below => self.positions[first] < self.positions[second],
            (above, below) => self.dominators.dominates(above, below),
        }
    }
}

pub fn run(edit: &mut Editor, cx: &Context) {
    let loops = cx.loops(edit);
    if loops.is_empty() || !cx.allows(&RULE) {
        return;
    }
    let dominators = cx.dominators(edit);
    let mut order = Order { positions: SecondaryMap::with_capacity(edit.inst_count()), dominators: &dominators };
    let mut steps = Vec::new();
    for (position, inst) in edit.all_insts().enumerate() {
        order.positions[inst] = position as u32;
        if edit.opcode(inst) == A2_addi && loops.depth(edit.block_of(inst)) > 0 {
            steps.push(inst);
        }
    }
    for step in steps {
        let (Some([Operand::Value(pointer), Operand::Imm(amount)]), Some(next)) =
            (edit.unpack(step), edit.result(step))
        else {
            continue;
        };
        let Some(last) = last_access(edit, &order, step, pointer, amount) else { continue };
        let same_loop = |inst| loops.innermost(edit.block_of(inst)) == loops.innermost(edit.block_of(step));
        if same_loop(last)
            && edit.definition(pointer).is_some_and(same_loop)
            && can_define(edit, &order, last, step, next)
        {
            fold(edit, last, step, next, amount);
        }
    }
}

/// The access at the pointer itself that comes after all its other uses, so that no copy of the old value is needed.
fn last_access(function: &Function, order: &Order, step: Inst, pointer: Value, amount: i64) -> Option<Inst> {
    let others = || function.users(pointer).filter(|&user| user != step);
    let can_step = |&user: &Inst| {
        let (opcode, sources) = (function.opcode(user), function.sources(user));
        access(opcode).is_some_and(|access| {
            let bytes = i64::from(access.bytes);
            let is_plain = access.mode == Mode::Offset && sources[..2] == [pointer.into(), Operand::Imm(0)];
            is_plain && amount % bytes == 0 && fits_signed(amount / bytes, 4) && !sources[2..].contains(&pointer.into())
        }) && with_mode(opcode, Mode::PostIncrement).is_some()
    };
    let is_last = |&last: &Inst| {
        others().all(|user| user == last || function.opcode(user) != op::PHI && order.is_before(function, user, last))
    };
    (function.use_count(pointer) <= MAX_USES).then(|| others().filter(can_step).find(is_last))?
}

/// Whether every use of the stepped pointer would still come after its definition.
fn can_define(function: &Function, order: &Order, access: Inst, step: Inst, next: Value) -> bool {
    let is_later = |user| {
        function.opcode(user) == op::PHI
            || function.block_of(user) != function.block_of(step)
            || order.is_before(function, access, user)
    };
    order.is_before(function, access, step)
        || function.block_of(access) == function.block_of(step) && function.users(next).all(is_later)
}

fn fold(edit: &mut Editor, access: Inst, step: Inst, next: Value, amount: i64) {
    let Some(opcode) = with_mode(edit.opcode(access), Mode::PostIncrement) else { return };
    let (mut defs, mut sources) = (Operands::from_slice(edit.defs(access)), Operands::from_slice(edit.sources(access)));
    defs.push(next.into());
    sources[1] = Operand::Imm(amount);
    edit.set_flags(access, edit.flags(access) | edit.flags(step));
    edit.absorb(step, access);
    edit.remove(step);
    edit.derive_from(access).rewrite_whole(access, opcode, &defs, &sources);
    explain!(
        edit,
        RULE.id,
        "This is the last use of {}, so the access also steps it by {amount}.",
        edit.show(sources[0])
    );
}
