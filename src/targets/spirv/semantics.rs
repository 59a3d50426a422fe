//! What SPIR-V's instructions mean to the interpreter. Most mean what a shared operation does, as their rows say. The
//! others are spelled out with shared operations, in a copy of the function that only the interpreter sees.

use super::Spirv;
use super::instructions::*;
use super::select::library::{INTRINSICS, is_printf};
use super::select::{FUNCTIONS, QUERIES};
use super::words::{self, Set, built_in, cl, glsl};
use crate::builtins::expand_by_name;
use crate::interpret::{Meaning, Semantics};
use crate::ir::{
    Editor, Function, Header, Inst, Keyword, Operand, Operands, Predicate, Properties, Signature, Type, op,
};

impl Semantics for Spirv {
    fn meaning(&self, function: &Function, inst: Inst) -> Meaning {
        let opcode = function.opcode(inst);
        let narrows = || function.result_type(inst).bits() < function.ty(function.source(inst, 0)).bits();
        let compares = COMPARISONS.iter().find(|row| row.1 == opcode);
        match opcode {
            _ if let Some(&(predicate, _)) = compares => Meaning::Compare(predicate, None),
            OpUConvert | OpSConvert if narrows() => Meaning::Same(op::TRUNC),
            OpUConvert => Meaning::Same(op::ZEXT),
            OpFConvert => Meaning::Same(if narrows() { op::FPTRUNC } else { op::FPEXT }),
            OpControlBarrier => Meaning::Same(op::BARRIER),
            OpMemoryBarrier | OpSelectionMerge | OpLoopMerge => Meaning::Nothing,
            _ => meaning(function.info(inst)).map_or(Meaning::Unknown, Meaning::Same),
        }
    }

    fn spell_out(&self, header: &Header, function: &Function) -> Option<Function> {
        let mut copy = function.is(Properties::MACHINE).then(|| function.clone())?;
        let mut edit = Editor::new(&mut copy, None);
        for inst in function.all_insts() {
            spell_out(edit.before(inst), header, inst);
        }
        Some(copy)
    }
}

/// `None` if the instruction needs no spelling out, or has no meaning here.
fn spell_out(edit: &mut Editor, header: &Header, inst: Inst) -> Option<()> {
    let (opcode, sources) = (edit.opcode(inst), Operands::from_slice(edit.sources(inst)));
    let lane = |index: Operand| Operand::int(Type::I32, index.imm().unwrap_or(0));
    match (opcode, &sources[..]) {
        (OpStore, &[pointer, value]) | (OpAtomicStore, &[pointer, _, _, value]) => {
            edit.rewrite(inst, op::STORE, &[value, pointer]);
        }
        (OpAtomicLoad, &[pointer, ..]) => edit.rewrite(inst, op::LOAD, &[pointer]),
        (OpAtomicCompareExchange, &[pointer, _, _, _, new, expected]) => {
            let results = [edit.defs(inst)[0], edit.new_value(Type::I1).into()];
            edit.rewrite_whole(inst, op::CMPXCHG, &results, &[pointer, expected, new]);
        }
        (_, &[pointer, _, _, value]) if is_atomic(opcode) => {
            let update = ATOMIC_UPDATES.iter().find(|row| row.1 == opcode)?.0;
            edit.rewrite(inst, op::ATOMICRMW, &[Operand::Rmw(update), pointer, value]);
        }
        (OpAccessChain | OpInBoundsAccessChain, &[base, ref path @ ..]) => {
            edit.rewrite(inst, op::GEP, &[&[base, Operand::zero(Type::I32)], path].concat());
        }
        (OpCompositeExtract, &[vector, index]) if edit.ty(vector).is_vector() => {
            edit.rewrite(inst, op::EXTRACT_ELEMENT, &[vector, lane(index)]);
        }
        (OpCompositeInsert, &[element, vector, index]) if edit.ty(vector).is_vector() => {
            edit.rewrite(inst, op::INSERT_ELEMENT, &[vector, element, lane(index)]);
        }
        (OpCompositeInsert, &[member, whole, ref path @ ..]) => {
            edit.rewrite(inst, op::INSERT_VALUE, &[&[whole, member], path].concat());
        }
        (OpLoadBuiltIn, &[Operand::Keyword(variable)]) => built_in_variable(edit, header, inst, variable)?,
        (OpExtInst | OpExtInstMemory, &[Operand::Keyword(function), ref arguments @ ..]) => {
            extended_function(edit, header, inst, function, arguments)?;
        }
        _ => return None,
    }
    Some(())
}

fn built_in_variable(edit: &mut Editor, header: &Header, inst: Inst, variable: Keyword) -> Option<()> {
    let ty = edit.result_type(inst);
    let query = match variable {
        built_in::GlobalLinearId => return expand_by_name(edit, header, inst, "_Z20get_global_linear_idv", &[]),
        built_in::LocalInvocationIndex => return expand_by_name(edit, header, inst, "_Z19get_local_linear_idv", &[]),
        built_in::GlobalOffset => {
            edit.replace(inst, Operand::zero(ty));
            return Some(());
        }
        built_in::EnqueuedWorkgroupSize => op::LOCAL_SIZE,
        _ => QUERIES.iter().find(|row| row.1 == variable)?.0,
    };
    let lanes = [0, 1, 2].map(|dimension| edit.build(query, ty.element(), &[Operand::int(Type::I32, dimension)]));
    edit.rewrite(inst, op::BUILD_VECTOR, &lanes);
    Some(())
}

fn extended_function(
    edit: &mut Editor,
    header: &Header,
    inst: Inst,
    function: Keyword,
    arguments: &[Operand],
) -> Option<()> {
    let ty = edit.result_type(inst);
    let result = match (function, arguments) {
        (glsl::Normalize, &[vector]) => {
            let length = edit.build(op::FLENGTH, ty.element(), &[vector]);
            let lengths = edit.splat(length, ty);
            edit.binary(op::FDIV, vector, lengths)
        }
        (glsl::FindUMsb, &[value]) => {
            let zeros = edit.unary(op::CTLZ, value);
            edit.binary(op::SUB, Operand::int(ty, 31), zeros)
        }
        (glsl::FindILsb, &[value]) => {
            let (is_zero, zeros) = (edit.compare_int(Predicate::EQ, value, 0), edit.unary(op::CTTZ, value));
            edit.select(is_zero, Operand::int(ty, -1), zeros)
        }
        (cl::pown, &[base, power]) => {
            let power = edit.build(op::SITOFP, ty, &[power]);
            edit.binary(op::FPOW, base, power)
        }
        (cl::printf, _) => {
            let (printf, _) = header.globals().find(|(_, global)| is_printf(global))?;
            let types: Vec<Type> = arguments.iter().map(|&argument| edit.ty(argument)).collect();
            let signature =
                edit.intern_signature(Signature { variadic_after: Some(1), ..Signature::plain(ty, &types) });
            edit.build(op::CALL, ty, &[&[Operand::Global(Type::PTR, printf, 0), signature], arguments].concat())
        }
        (cl::frexp, &[value, pointer]) => {
            let results = [ty, ty.with_element(Type::I32)].map(|ty| edit.new_value(ty).into());
            edit.emit(op::FFREXP, &results, &[value]);
            edit.emit_with(op::STORE, &[], &[results[1], pointer], edit.attributes(inst));
            results[0]
        }
        _ => {
            let listed = FUNCTIONS.iter().find(|row| row.1.contains(&Some(function))).map(|row| row.0);
            let Some(opcode) = listed.or((function == glsl::FrexpStruct).then_some(op::FFREXP)) else {
                return expand_by_name(edit, header, inst, &symbol(function, arguments)?, arguments);
            };
            edit.rewrite(inst, opcode, arguments);
            return Some(());
        }
    };
    edit.substitute(inst, result);
    Some(())
}

/// The built-in of LLVM IR that a function of an extended instruction set stands for.
fn symbol(function: Keyword, arguments: &[Operand]) -> Option<String> {
    let name = words::name(function);
    if words::entry(function).set == Set::Glsl {
        return INTRINSICS.iter().find(|row| row.2 == function).map(|row| format!("llvm.spv.{}", row.0));
    }
    let mode = words::rounding_mode(&[&[function.into()], arguments].concat());
    Some(format!("__spirv_ocl_{name}{}", mode.map_or("", |mode| ["te", "tz", "tp", "tn"][mode])))
}
