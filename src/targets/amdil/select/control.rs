//! Calls, returns and the work-item's position.

use super::super::instructions::{self as il, QUERIES};
use super::super::memory::through_aliases;
use super::lanes::sign_extension;
use crate::ir::{Editor, Inst, Keyword, Operand, Operands, Type, op};
use crate::pipeline::{Context, Rule};

pub const RULES: &[Rule] = &[
    Rule::lowering("arguments", &[op::ARGUMENTS], arguments, "Parameters arrive in the first free lanes from r1 on."),
    Rule::lowering("call", &[op::CALL], call, "A call passes its arguments and results in the lanes from r1 on."),
    Rule::lowering("return", &[op::RET], return_results, "The results go to the lanes from r1 on."),
    Rule::lowering("jump", &[op::BR, op::UNREACHABLE], jump, "The block's end stays until the structurizer nests it."),
    Rule::lowering("no-trap", &[op::TRAP, op::DEBUGTRAP], trap, "The language has no way to stop a kernel."),
    Rule::lowering(
        "work-item",
        &[op::LOCAL_ID, op::LOCAL_SIZE, op::GROUP_ID, op::GROUP_COUNT, op::GLOBAL_ID, op::GLOBAL_SIZE],
        work_item,
        "The kernel's wrapper and the runtime leave the position and the sizes in registers.",
    ),
];

/// A kernel's boolean arrives as one bit.
fn arguments(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    edit.set_opcode(inst, il::ARGUMENTS);
    for (index, parameter) in Operands::from_slice(edit.defs(inst)).into_iter().enumerate() {
        if edit.ty(parameter).element() == Type::I1 {
            let passed = edit.new_value(edit.ty(parameter)).into();
            edit.set_operand(inst, index, passed);
            let (opcode, sources) = sign_extension(passed, 1);
            edit.after(inst).emit(opcode, &[parameter], &sources);
        }
    }
    Some(())
}

fn call(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let mut sources = Operands::from_slice(edit.sources(inst));
    let (message, help) = match sources[0] {
        Operand::Global(_, callee, 0) => {
            let callee = &cx.header[through_aliases(cx.header, callee).0];
            if callee.prototype().is_some_and(|prototype| prototype.defined) {
                sources.remove(1);
                edit.rewrite(inst, il::CALL, &sources);
                return Some(());
            }
            let message = format!("`{}` has no definition in this module", callee.name);
            (message, "an AMD IL unit is never linked, so it must define all that it calls")
        }
        Operand::Pooled(..) => ("AMD IL has no inline assembly".into(), "write it in LLVM IR"),
        _ => ("AMD IL has no indirect calls".into(), "name the callee, or pick among direct calls with a `switch`"),
    };
    edit.refuse(edit.error(inst, message).with_help(help))
}

/// Apart from its results, one return is like another, so all can later become one.
fn return_results(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let results = Operands::from_slice(edit.sources(inst));
    if !results.is_empty() {
        edit.emit(il::RESULTS, &[], &results);
    }
    edit.rewrite(inst, il::RETURN, &[]);
    Some(())
}

fn jump(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    edit.set_opcode(inst, if edit.opcode(inst) == op::BR { il::JUMP } else { il::UNREACHABLE });
    Some(())
}

fn trap(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    edit.warn(inst, "AMD IL cannot trap, so a work-item that gets here goes on");
    edit.set_opcode(inst, il::TRAP);
    Some(())
}

fn work_item(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let query = QUERIES.iter().position(|query| query.0 == edit.opcode(inst))?;
    let dimension = Operand::Imm(edit.source(inst, 0).as_signed()?);
    edit.rewrite(inst, il::WORK_ITEM, &[Keyword(query as u16).into(), dimension]);
    Some(())
}
