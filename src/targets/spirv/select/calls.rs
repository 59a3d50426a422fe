//! Calls, returns and traps.

use super::{refuse, target};
use crate::ir::{Editor, Inst, Operand, op};
use crate::pipeline::{Context, Rule};
use crate::targets::spirv::instructions::*;
use crate::targets::spirv::pointees;
use crate::targets::spirv::types::pieces;

pub const RULES: &[Rule] = &[
    Rule::lowering("spirv-call", &[op::CALL], call, "SPIR-V passes values as they are: it has no calling convention."),
    Rule::lowering("spirv-return", &[op::RET], ret, "Returning a value is an instruction of its own."),
    Rule::lowering(
        "spirv-trap",
        &[op::TRAP, op::DEBUGTRAP],
        trap,
        "SPIR-V has no instruction that stops a program, so the trap is left out, with a warning.",
    ),
];

fn call(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let (callee, prototype) = match edit.source(inst, 0) {
        Operand::Global(_, callee, 0) if let Some(prototype) = cx.header[callee].prototype() => (callee, prototype),
        Operand::Pooled(..) => return refuse(edit, inst, "SPIR-V has no inline assembly", "write it as IR"),
        _ => {
            return refuse(
                edit,
                inst,
                "SPIR-V has no indirect calls",
                "one works only if this module takes the address of a function of its type",
            );
        }
    };
    let name = &cx.header[callee].name;
    if name.starts_with("llvm.") {
        let environment = if target(cx).is_vulkan { "a Vulkan shader" } else { "an OpenCL kernel" };
        let message = format!("the intrinsic `{name}` is not supported in {environment}");
        return refuse(edit, inst, message, "docs/targets/spirv.md lists what is");
    }
    let parameters = pointees::parameters(cx.header, target(cx), callee);
    let results = pieces(cx.header, target(cx), prototype.signature.result.ty);
    let given = edit.defs(inst).iter().chain(&edit.sources(inst)[2..]).map(|&operand| edit.ty(operand));
    if !given.eq(results.into_iter().chain(parameters.iter().map(|parameter| parameter.ty))) {
        let message = format!("this call does not have the type that `@{name}` is declared with");
        return refuse(edit, inst, message, "SPIR-V has no variadic functions, and cannot cast a function");
    }
    edit.set_opcode(inst, OpFunctionCall);
    Some(())
}

fn ret(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    edit.set_opcode(inst, if edit.sources(inst).is_empty() { OpReturn } else { OpReturnValue });
    Some(())
}

fn trap(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    edit.warn(inst, "SPIR-V cannot trap, so the program goes on from here");
    edit.remove(inst);
    Some(())
}
