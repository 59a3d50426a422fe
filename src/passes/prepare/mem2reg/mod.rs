//! `mem2reg`: turns stack slots into SSA values.
//!
//! ```text
//! then: store i32 1, ptr %x                then:
//! else: store i32 2, ptr %x          =>    else:
//! join: %v = load i32, ptr %x              join: %v = phi i32 [1, %then], [2, %else]
//! ```
//!
//! A slot qualifies if its address is only used to reach it, at constant offsets. [`split`] first cuts it into one
//! slot for each field that is accessed, so that every access is whole. [`promote`] then places phis and renames.

mod accesses;
pub mod promote;
mod split;

use self::accesses::Obstacle;
use super::flow::is_fixed_alloca;
use crate::diagnostic::Result;
use crate::ir::{Editor, Inst, decline, explain};
use crate::pipeline::{Context, Pass, Rule};

pub const MEM2REG: Pass = Pass {
    id: "mem2reg",
    title: "Promote stack slots",
    explanation: "A front end gives every local variable a stack slot. This pass turns each slot whose address goes \
        nowhere else into SSA values, with a phi where two different values meet. A struct or array is first split by \
        field, if every access to it is at a constant offset.",
    rules: &[&[SPLIT_SLOT, PROMOTE_SLOT]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const SPLIT_SLOT: Rule =
    Rule::essential("split-slot", "Every access is at a constant offset, so each field can be a slot of its own.");
pub const PROMOTE_SLOT: Rule =
    Rule::essential("promote-slot", "The slot is only loaded and stored, so each load can take the value last stored.");

/// Promoting a slot that held the address of another frees that one, so there is a round for each level of pointers.
const MAX_ROUNDS: usize = 8;

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let mut allocas: Vec<Inst> = edit.all_insts().filter(|&inst| is_fixed_alloca(edit, inst)).collect();
    let mut obstacles = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let mut whole = Vec::new();
        obstacles.clear();
        allocas.retain(|&alloca| {
            make_whole(edit, cx, alloca, &mut whole).map_err(|obstacle| obstacles.push(obstacle)).is_err()
        });
        if whole.is_empty() {
            break;
        }
        let frees_others = whole.iter().any(|slot| slot.ty.is_pointer());
        promote::promote(edit, cx, &whole);
        if !frees_others {
            break;
        }
    }
    for (alloca, obstacle) in allocas.into_iter().zip(obstacles) {
        decline!(
            edit,
            PROMOTE_SLOT.id,
            alloca,
            "{} stays in memory: {}",
            edit.show(edit.defs(alloca)[0]),
            obstacle.reason()
        );
    }
    Ok(())
}

/// Adds the slots, only ever loaded and stored whole, that do this one's work.
fn make_whole(
    edit: &mut Editor,
    cx: &Context,
    alloca: Inst,
    whole: &mut Vec<promote::Slot>,
) -> std::result::Result<(), Obstacle> {
    if let Some(ty) = accesses::whole_type(edit, cx.header, alloca) {
        whole.push(promote::Slot { alloca, ty });
        return Ok(());
    }
    let uses = accesses::collect(edit, cx.header, alloca)?;
    let fields = split::split(edit, cx.header, alloca, uses)?;
    explain!(
        edit,
        SPLIT_SLOT.id,
        "{} is only reached at constant offsets, and splits into {} slots",
        edit.show(edit.defs(alloca)[0]),
        fields.len()
    );
    whole.extend(fields);
    Ok(())
}
