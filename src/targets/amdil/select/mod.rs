//! Instruction selection.
//!
//! ```text
//! %2:i1 = G_ICMP ugt, %0, %1      =>      %2:i32 = ULT %1, %0
//! ```
//!
//! The rules still see each value's own type. When all have run, [`untyped`] leaves only lanes: a boolean is a lane of
//! zeros or ones, and an `i8` or `i16` a lane whose upper bits may be anything.

mod arithmetic;
mod conditions;
mod control;
mod lanes;
mod memory;
mod untyped;

use crate::diagnostic::Result;
use crate::ir::{Editor, Inst, Opcode, Operand};
use crate::passes::generic::selector;
use crate::pipeline::{Context, Pass};

const ENGINE: Pass =
    selector(&[arithmetic::RULES, conditions::RULES, lanes::RULES, memory::RULES, control::RULES, untyped::RULES]);

pub const PASS: Pass = Pass { function: Some(run), ..ENGINE };

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    ENGINE.function.map_or(Ok(()), |select| select(edit, cx))?;
    untyped::leave_only_lanes(edit, cx)
}

/// Makes an operation an instruction that works lane by lane.
fn lanewise(edit: &mut Editor, inst: Inst, opcode: Opcode, sources: &[Operand]) -> Option<()> {
    let sources: crate::ir::Operands = sources.iter().map(|&source| lanes::input(edit, source)).collect();
    edit.rewrite(inst, opcode, &sources);
    Some(())
}

fn word(number: i64) -> Operand {
    Operand::int(crate::ir::Type::I32, number)
}
