//! `expand-indirect-calls`: for a target without function pointers, numbers the functions and switches on the number.
//!
//! ```text
//! %f = select i1 %c, ptr @add, ptr @sub           %f = select i1 %c, ptr inttoptr (2), ptr inttoptr (4)
//! %r = call i32 %f(i32 %x)                 =>     switch %f: 2 calls @add(%x), 4 calls @sub(%x)
//! ```
//!
//! The numbers are even, as C++ expects of the address of a member function. They mean nothing to another module.

use std::sync::Arc;

use super::constants::Rebuild;
use super::flow::{find_backward, split};
use crate::diagnostic::Result;
use crate::ir::{Constant, ConstantPool, Editor, Function, GlobalId, Header, IndexSet, Inst, Operand, Operands};
use crate::ir::{Signature, Type, explain, op};
use crate::pipeline::{Context, ModuleEditor, Pass, Plan, Rule};

pub const EXPAND_INDIRECT_CALLS: Pass = Pass {
    id: "expand-indirect-calls",
    title: "Expand indirect calls",
    explanation: "The target cannot take the address of a function. Each function whose address the module takes gets a \
        number instead, and a call through a pointer becomes a switch among those of them that have its type.",
    rules: &[&[NUMBER_FUNCTION, DISPATCH]],
    module: Some(number_functions),
    function: Some(run),
    ..Pass::REQUIRED
};

const NUMBER_FUNCTION: Rule = Rule::essential("number-function", "A number stands for the function's address.");
const DISPATCH: Rule = Rule::essential("dispatch-call", "A switch on the number chooses among direct calls.");

/// The functions whose address is taken, in the order of their numbers.
struct Numbers(IndexSet<GlobalId>);

fn number_at(index: usize) -> u64 {
    2 * (index as u64 + 1)
}

impl Rebuild for Numbers {
    fn finish(&self, pool: &mut ConstantPool, constant: Operand) -> Operand {
        match (constant, pool.get(constant)) {
            (Operand::Global(ty, function, 0), _) if let Some(index) = self.0.get_index_of(&function) => {
                Operand::Const(ty, number_at(index))
            }
            // A number is the same in every address space.
            (Operand::Pooled(ty, _), Some(Constant::Expression { opcode: op::ADDRSPACE_CAST, operands, .. }))
                if let [Operand::Const(_, number @ 1..)] = **operands =>
            {
                Operand::Const(ty, number)
            }
            _ => constant,
        }
    }
}

fn is_direct_callee(function: &Function, inst: Inst, index: usize) -> bool {
    index == 0 && function.opcode(inst) == op::CALL && matches!(function.source(inst, 0), Operand::Global(..))
}

fn number_functions(module: &mut ModuleEditor) -> Result<Plan> {
    let (header, mut taken) = (module.header(), IndexSet::default());
    for (_, global) in header.globals().filter(|(_, global)| !global.name.starts_with("llvm.")) {
        if let Some(initializer) = global.variable().and_then(|variable| variable.initializer) {
            note_functions(header, &header.constants, initializer, &mut taken);
        }
    }
    let is_in_data = !taken.is_empty();
    for function in module.functions {
        for inst in function.all_insts() {
            let sources = function.sources(inst).iter().enumerate();
            for (_, &source) in sources.filter(|&(index, _)| !is_direct_callee(function, inst, index)) {
                note_functions(header, &function.constants, source, &mut taken);
            }
        }
    }
    let numbers = Numbers(taken);
    if is_in_data {
        numbers.initializers(module.header_mut());
    }
    for (index, &function) in numbers.0.iter().enumerate() {
        let name = module.header()[function].name.clone();
        module.remark(
            &NUMBER_FUNCTION,
            true,
            Some(function),
            format_args!("{} stands for the address of @{name}", number_at(index)),
        );
    }
    Ok((!numbers.0.is_empty()).then(|| Arc::new(numbers) as _))
}

fn note_functions(header: &Header, pool: &ConstantPool, constant: Operand, taken: &mut IndexSet<GlobalId>) {
    match (constant, pool.get(constant)) {
        (Operand::Global(_, global, 0), _) if header[global].prototype().is_some() => _ = taken.insert(global),
        (_, Some(Constant::Elements(members) | Constant::Expression { operands: members, .. })) => {
            members.iter().for_each(|&member| note_functions(header, pool, member, taken));
        }
        _ => {}
    }
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let Some(numbers) = cx.plan::<Numbers>() else { return Ok(()) };
    for inst in find_backward(edit, &|_| true) {
        for index in usize::from(is_direct_callee(edit, inst, 0))..edit.sources(inst).len() {
            let source = edit.source(inst, index);
            let numbered = numbers.operand(edit.constants_mut(), source);
            edit.derive_from(inst).set_source(inst, index, numbered);
        }
        if edit.has_unexplained_edits() {
            explain!(edit, NUMBER_FUNCTION.id, "{}", NUMBER_FUNCTION.explanation);
        }
        if edit.opcode(inst) == op::CALL && matches!(edit.source(inst, 0), Operand::Value(_) | Operand::Const(..)) {
            dispatch(edit, cx.header, numbers, inst);
        }
    }
    Ok(())
}

/// A call that no numbered function fits stays, for the selector to refuse.
fn dispatch(edit: &mut Editor, header: &Header, numbers: &Numbers, call: Inst) -> Option<()> {
    let types = |signature: &Signature| -> Vec<Type> {
        signature.parameters.iter().chain([&signature.result]).map(|parameter| parameter.ty).collect()
    };
    let (expected, mut sources) = (types(edit.call_signature(call)?), Operands::from_slice(edit.sources(call)));
    let fits =
        |&(_, &id): &(usize, &GlobalId)| header[id].prototype().is_some_and(|it| types(&it.signature) == expected);
    let candidates = Some(Vec::from_iter(numbers.0.iter().enumerate().filter(fits))).filter(|all| !all.is_empty())?;
    edit.warn(
        call,
        "the target has no function pointers, so this call can reach only functions that this module names",
    );

    let (head, tail) = split(edit, call);
    let number = edit.build(op::PTRTOINT, Type::I32, &[sources[0]]);
    let (mut cases, mut results) = (vec![number], Vec::new());
    for &(index, &callee) in &candidates {
        let block = edit.new_block_after(edit.previous_block(tail).unwrap_or(head));
        let result = edit.result(call).map(|result| Operand::from(edit.new_value(edit.ty(result))));
        sources[0] = Operand::Global(Type::pointer(header[callee].space), callee, 0);
        let attributes = edit.attributes(call);
        edit.at_end(block).emit_with(op::CALL, result.as_slice(), &sources, attributes);
        edit.jump(tail);
        // No other number can come, so the first candidate is the default.
        cases.extend((cases.len() > 1).then_some(Operand::Const(Type::I32, number_at(index))));
        cases.push(block.into());
        results.extend(result.into_iter().flat_map(|result| [result, block.into()]));
    }
    edit.at_end(head).emit(op::SWITCH, &[], &cases);
    let result = edit.defs(call).to_vec();
    if !result.is_empty() {
        edit.at_top(tail).emit(op::PHI, &result, &results);
    }
    edit.remove(call);
    explain!(edit, DISPATCH.id, "{} of the numbered functions have the call's type", candidates.len());
    Some(())
}
