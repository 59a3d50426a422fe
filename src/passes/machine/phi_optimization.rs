//! Removes phis that can have only one value, and cycles of phis that nothing outside reads.
//!
//! ```text
//! %x = PHI %a, bb.0, %y, bb.2
//! %y = PHI %x, bb.1, %a, bb.3     =>   ret %a
//! ret %y
//! ```
//!
//! In a cycle every member has a use, so dead-code removal cannot see that all are dead. Both searches follow only a
//! few instructions from each phi.

use smallvec::{SmallVec, smallvec};

use super::queries::{counted, is_movable};
use crate::diagnostic::Result;
use crate::ir::{Editor, Function, Inst, Operand, explain, op};
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "opt-phis",
    title: "Simplify phis",
    explanation: "Replaces a phi whose inputs, seen through other phis, are all one value. Removes a cycle of \
        instructions that only feed each other, such as a counter that nothing reads.",
    phase: Phase::Optimize,
    rules: &[&[SINGLE_VALUE, DEAD_CYCLE]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const SINGLE_VALUE: Rule = Rule::named("single-value-phi", "A phi that can have only one value is replaced by it.");
const DEAD_CYCLE: Rule = Rule::named("dead-phi-cycle", "Instructions that only feed each other are removed.");

const LARGEST_CYCLE: usize = 16;
type Members = SmallVec<[Inst; LARGEST_CYCLE]>;

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let phis: Vec<Inst> = edit.blocks().flat_map(|block| edit.phis(block)).collect();
    for phi in phis {
        if edit.is_removed(phi) {
            continue;
        }
        edit.derive_from(phi);
        let result = edit.defs(phi)[0];
        if let Some(only) = single_value(edit, phi).filter(|_| cx.allows(&SINGLE_VALUE)) {
            replace_phi(edit, cx, phi, only);
            explain!(edit, SINGLE_VALUE.id, "On every path, {} is {}.", edit.show(result), edit.show(only));
        } else if let Some(members) = dead_cycle(edit, phi).filter(|_| cx.allows(&DEAD_CYCLE)) {
            members.iter().for_each(|&member| edit.remove(member));
            let count = || counted(members.len(), "instruction", "instructions");
            explain!(
                edit,
                DEAD_CYCLE.id,
                "{} is in a group of {} that nothing else reads.",
                edit.show(result),
                count()
            );
        }
    }
    Ok(())
}

/// A constant or a part needs a register of its own, because the phi's users may not accept it.
pub(super) fn replace_phi(edit: &mut Editor, cx: &Context, phi: Inst, input: Operand) {
    let result = edit.defs(phi)[0];
    if matches!(input, Operand::Value(_)) && edit.ty(input) == edit.ty(result) {
        return edit.replace(phi, input);
    }
    cx.target.copy(edit.after(phi), result, input);
    edit.remove(phi);
}

fn single_value(function: &Function, phi: Inst) -> Option<Operand> {
    let mut members: Members = smallvec![phi];
    let (mut only, mut next) = (None, 0);
    // Its own inputs first: they may all be one other phi, whatever that one's are.
    let mut direct = function.incoming(phi).map(|entry| entry.0).filter(|&input| input != function.defs(phi)[0]);
    if let Some(first) = direct.next().filter(|&first| direct.all(|other| other == first)) {
        return Some(first);
    }
    while let Some(&member) = members.get(next) {
        for (input, _) in function.incoming(member) {
            match function.definition(input).filter(|&inst| function.opcode(inst) == op::PHI) {
                Some(other) if members.contains(&other) => {}
                Some(other) if members.len() < LARGEST_CYCLE => members.push(other),
                None if *only.get_or_insert(input) == input => {}
                _ => return None,
            }
        }
        next += 1;
    }
    only
}

/// All that depends on the phi, if none of it has an effect.
fn dead_cycle(function: &Function, phi: Inst) -> Option<Members> {
    let mut members: Members = smallvec![phi];
    let mut next = 0;
    while let Some(&member) = members.get(next) {
        for user in function.defs(member).iter().filter_map(|def| def.value()).flat_map(|value| function.users(value)) {
            if !members.contains(&user) {
                let is_pure = function.opcode(user) == op::PHI || is_movable(function, user);
                (is_pure && members.len() < LARGEST_CYCLE).then(|| members.push(user))?;
            }
        }
        next += 1;
    }
    Some(members)
}
