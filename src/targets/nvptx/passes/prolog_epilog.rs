//! `nvptx-prolog-epilog`: the frame becomes one array in `.local` space.
//!
//! ```text
//! %1 = LD %stack.1, 4, local, u32      =>      %1 = LD &__local_depot, 20, local, u32
//! ```

use crate::diagnostic::Result;
use crate::ir::{Editor, Operand, explain};
use crate::limits;
use crate::passes::machine::frame;
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::targets::nvptx::abi;

pub const PASS: Pass = Pass {
    id: "nvptx-prolog-epilog",
    title: "Lay out the frame",
    explanation: "Gives each frame object its place in one array of .local memory, the depot, and replaces each \
        reference to an object by the depot and an offset. There is no stack pointer to move and no register to save: \
        ptxas adds both.",
    phase: Phase::Finish,
    rules: &[&[DEPOT]],
    function: Some(run),
    ..Pass::REQUIRED
};

const DEPOT: Rule = Rule::essential("depot", "Each frame object gets an offset in the function's local depot.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if !edit.slots().is_empty() {
        let frame = frame::lay_out(edit, 0);
        limits::FRAME_SIZE.check(frame.size, cx.header[edit.global].location)?;
        let depot = edit.symbol(abi::DEPOT);
        let mut is_used = false;
        for inst in edit.list_insts() {
            if let [Operand::Slot(slot, within), Operand::Imm(offset), ..] = *edit.sources(inst) {
                let place = edit.slots()[slot].offset.unwrap_or(0);
                edit.set_source(inst, 0, depot);
                edit.set_source(inst, 1, Operand::Imm((place + i64::from(within)).wrapping_add(offset)));
                is_used = true;
            }
        }
        if is_used {
            edit.set_fact(abi::FRAME_SIZE, frame.size as i64);
            edit.set_fact(abi::FRAME_ALIGN, frame.align.bytes() as i64);
        }
        explain!(
            edit,
            DEPOT.id,
            "The frame's objects take {} bytes of .local memory, aligned to {}.",
            frame.size,
            frame.align.bytes()
        );
    }
    edit.add_properties(crate::ir::Properties::FRAME_LAID_OUT);
    Ok(())
}
