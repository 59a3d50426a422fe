//! Checks the types in machine IR that was read from text. The verifier cannot, because the target decides
//! which registers stand for a parameter or an address, and later passes take their types on trust.

use super::pieces;
use crate::analysis::alias::address_index;
use crate::diagnostic::{Problem, Result};
use crate::ir::{Function, Header, Inst, Module, Operand, Parameter, Part, Properties, Type, TypeKind, op};
use crate::pipeline::Target;

pub fn check_types(module: &Module, target: &dyn Target) -> Result<()> {
    let header = &*module.header;
    for function in module.functions.iter() {
        let own = &header.prototype(function).signature;
        for inst in function.all_insts() {
            if let Some(complaint) = transfer_fault(target, function, inst) {
                let message = format!("`{}` {complaint}", function.info(inst).name);
                return Err(Problem::error(function.location(inst), message));
            }
            if function.is(Properties::SELECTED) {
                continue;
            }
            check_addresses(header, target, function, inst)?;
            if function.is(Properties::LEGALIZED) {
                check_legality(target, function, inst)?;
            }
            let check = |noun, given, declared| compare(header, target, (function, inst), noun, given, declared);
            match function.opcode(inst) {
                op::ARGUMENTS => check("parameters", function.defs(inst), &own.parameters)?,
                op::RET => check("returned values", function.sources(inst), std::slice::from_ref(&own.result))?,
                op::CALL if let Some(signature) = function.call_signature(inst) => {
                    check("arguments", &function.sources(inst)[2..], &signature.parameters)?;
                    check("results", function.defs(inst), std::slice::from_ref(&signature.result))?;
                }
                _ => {}
            }
        }
    }
    Ok(())
}

/// What is wrong with an instruction that moves a value between places which do not suit each other.
fn transfer_fault(target: &dyn Target, function: &Function, inst: Inst) -> Option<&'static str> {
    let (first, sources) = (*function.operands(inst).first()?, function.sources(inst));
    let fills = |to: Operand, from: Operand| {
        let [to, from] = [to, from].map(|operand| function.ty(operand));
        to != Type::VOID && target.lane_count(to) == target.lane_count(from)
    };
    match function.opcode(inst) {
        op::COPY if function.is(Properties::SELECTED) && !fills(first, sources[0]) => {
            Some("needs two registers of one size")
        }
        op::REG_SEQUENCE => {
            let part = |number: Operand| Some(Operand::Part(first.value()?, Part(number.imm()? as u16)));
            let fits = sources.chunks(2).all(|entry| part(entry[1]).is_some_and(|part| fills(part, entry[0])));
            (!fits).then_some("needs each value to fill a part that its result has")
        }
        op::LOAD | op::STORE | op::ZEXTLOAD | op::SEXTLOAD if target.keeps_types() => {
            let (value, in_memory) = (function.ty(first), function.attributes(inst).ty);
            let resizes = [value, in_memory].iter().all(|ty| ty.kind() == TypeKind::Int && ty.lanes() == value.lanes());
            (value != in_memory && !resizes).then_some("needs a value of the type in memory, or a wider integer")
        }
        _ => None,
    }
}

fn check_addresses(header: &Header, target: &dyn Target, function: &Function, inst: Inst) -> Result<()> {
    let (opcode, info) = (function.opcode(inst), function.info(inst));
    let letters = if opcode == op::CALL { "p" } else { info.shape.split_once('=').map_or("", |(_, sources)| sources) };
    let letters = letters.bytes().filter(|_| !opcode.is_target());
    let as_int = |space| header.layout().pointer_as_int(Type::pointer(space));
    for (_, &address) in letters.zip(function.sources(inst)).filter(|&(letter, _)| letter == b'p') {
        let ty = function.ty(address);
        let fits = match target.keeps_types() {
            _ if ty == Type::VOID => true,
            true => ty.is_pointer(),
            false if address_index(opcode).is_some() => ty == as_int(function.attributes(inst).space),
            false => ty == as_int(0) || ty == Type::I32,
        };
        if !fits {
            let message = format!("`{}` cannot have an address of type `{ty}` on {}", info.name, target.name());
            return Err(Problem::error(function.location(inst), message));
        }
    }
    Ok(())
}

fn check_legality(target: &dyn Target, function: &Function, inst: Inst) -> Result<()> {
    let mut types = function.operands(inst).iter().map(|&operand| function.ty(operand));
    let Some(ty) = types.find(|&ty| pieces(target, ty)[0].ty != ty) else { return Ok(()) };
    let message = format!("{} has no registers for `{ty}`, but the function is `legalized`", target.name());
    Err(Problem::error(function.location(inst), message))
}

fn compare(
    header: &Header,
    target: &dyn Target,
    (function, inst): (&Function, Inst),
    noun: &str,
    given: &[Operand],
    declared: &[Parameter],
) -> Result<()> {
    let mut wanted = Vec::new();
    for parameter in declared.iter().filter(|parameter| parameter.ty != Type::VOID) {
        push_registers(header, target, function.is(Properties::LEGALIZED), parameter.ty, &mut wanted);
    }
    let given: Vec<Type> = given.iter().map(|&operand| function.ty(operand)).collect();
    if given == wanted {
        return Ok(());
    }
    let [given, wanted] =
        [given, wanted].map(|types| Vec::from_iter(types.iter().map(|&ty| header.type_name(ty).to_string())));
    let (name, given, wanted) = (function.info(inst).name, given.join(", "), wanted.join(", "));
    let message = format!("`{name}` has {noun} of the types ({given}), but its signature asks for ({wanted})");
    Err(Problem::error(function.location(inst), message))
}

/// The types of the registers that stand for a value.
fn push_registers(header: &Header, target: &dyn Target, is_legalized: bool, ty: Type, registers: &mut Vec<Type>) {
    if ty.is_aggregate() && !target.keeps_aggregate(header, ty) {
        return header
            .leaves(ty)
            .into_iter()
            .for_each(|leaf| push_registers(header, target, is_legalized, leaf.ty, registers));
    }
    let ty = if target.keeps_types() { ty } else { header.layout().pointer_as_int(ty) };
    if is_legalized {
        registers.extend(pieces(target, ty).iter().map(|piece| piece.ty));
    } else {
        registers.push(ty);
    }
}
