//! What each instruction does, for the interpreter. Here are memory, frames and control flow.

mod floats;
mod integers;

use super::Hexagon;
use super::abi::{ARGUMENT_WORDS, take_register};
use super::instructions::*;
use super::properties::{self, Access, Mode, Unit};
use super::registers::{self, FP, LR, SP};
use super::vocabulary::{IF, IF_NOT};
use crate::interpret::{Abi, Cpu, Home, Homes, Meaning, Run, Semantics, fault};
use crate::ir::{Function, Header, Inst, Opcode, Operand, Register, Signature, Type, sign_extend};

static ABI: Abi = Abi { stack_pointer: SP, link: LR, preserved: &[FP], homes };

/// The homes of scalars, which is all that the interpreter passes itself.
fn homes(header: &Header, signature: &Signature) -> Homes {
    let class = |ty| if header.bits_of(ty) > 32 { Type::I64 } else { Type::I32 };
    let named = signature.variadic_after.filter(|_| !header.triple.ends_with("musl")).unwrap_or(u32::MAX);
    let (mut next_word, mut stack) = (0, 0u64);
    let arguments = signature.parameters.iter().zip(0..).map(|(parameter, index)| {
        let (ty, limit) = (class(parameter.ty), if index < named { ARGUMENT_WORDS } else { 0 });
        take_register(&mut next_word, ty, limit).map(Home::Register).unwrap_or_else(|| {
            let bytes = u64::from(ty.bits() / 8);
            stack = stack.next_multiple_of(bytes) + bytes;
            Home::Stack(stack - bytes)
        })
    });
    let result = Some(signature.result.ty).filter(|&ty| (1..=64).contains(&header.bits_of(ty)));
    (arguments.collect(), result.and_then(|ty| take_register(&mut 0, class(ty), 2)).map(Home::Register))
}

impl Semantics for Hexagon {
    fn meaning(&self, function: &Function, inst: Inst) -> Meaning {
        Meaning::Custom(if properties::guard(function, inst).is_some() { execute_guarded } else { execute })
    }

    fn intrinsic(&self, name: &str) -> Option<Meaning> {
        if name.starts_with("llvm.prefetch") {
            return Some(Meaning::Nothing);
        }
        name.starts_with("llvm.hexagon.").then_some(Meaning::Custom(execute_intrinsic))
    }

    fn abi(&self) -> Option<&'static Abi> {
        Some(&ABI)
    }

    fn is_forwarded(&self, register: Register) -> bool {
        registers::is_new(register)
    }
}

/// The first four sources. A predicate that is only one bit wide stands for eight equal ones.
fn sources(cpu: &Cpu) -> [u64; 4] {
    std::array::from_fn(|index| match index {
        _ if index >= cpu.source_count() => 0,
        _ if cpu.source_type(index) == Type::I1 => cpu.get(index) * 0xFF,
        _ => cpu.get(index),
    })
}

pub fn compute(opcode: Opcode, sources: [u64; 4]) -> Option<u64> {
    integers::compute(opcode, sources).or_else(|| floats::compute(opcode, sources))
}

fn execute_intrinsic(cpu: &mut Cpu) -> Run {
    let Operand::Global(_, callee, _) = cpu.function().source(cpu.inst(), 0) else {
        return fault("the intrinsic has no name");
    };
    let name = &cpu.header()[callee].name;
    match super::select::intrinsic_row(name).and_then(|opcode| compute(opcode, sources(cpu))) {
        Some(result) if cpu.result_count() == 1 => {
            cpu.set(0, result);
            Ok(())
        }
        _ => fault(format!("the interpreter does not know `{name}`")),
    }
}

/// A skipped terminator goes to the block that it names last.
fn execute_guarded(cpu: &mut Cpu) -> Run {
    let at = (0..cpu.source_count()).find(|&at| matches!(cpu.operand(at), Operand::Keyword(IF | IF_NOT))).unwrap_or(0);
    if (cpu.get(at + 1) & 1 == 1) == (cpu.operand(at) == IF.into()) {
        return execute(cpu);
    }
    (0..cpu.source_count()).rfind(|&at| cpu.operand(at).block().is_some()).map_or(Ok(()), |block| cpu.jump(block))
}

fn execute(cpu: &mut Cpu) -> Run {
    let (opcode, sources) = (cpu.function().opcode(cpu.inst()), sources(cpu));
    if let Some(access) = properties::access(opcode) {
        return access_memory(cpu, opcode, access, sources);
    }
    match compute(opcode, sources) {
        Some(result) => cpu.set(0, result),
        None => return control(cpu, opcode, sources),
    }
    Ok(())
}

fn load(cpu: &mut Cpu, address: u64, bytes: u32) -> Run<u64> {
    Ok(cpu.load(cpu.natural(address & 0xFFFF_FFFF, bytes.into()))?.low())
}

fn store(cpu: &mut Cpu, address: u64, bytes: u32, value: u64) -> Run {
    cpu.store(cpu.natural(address & 0xFFFF_FFFF, bytes.into()), value.into())
}

fn access_memory(cpu: &mut Cpu, opcode: Opcode, Access { mode, bytes, signed }: Access, [a, b, c, _]: [u64; 4]) -> Run {
    let address = match mode {
        Mode::Offset | Mode::ShortOffset => a.wrapping_add(b),
        Mode::PostIncrement | Mode::Absolute => a,
        Mode::Indexed => a.wrapping_add(b << (c & 3)),
        Mode::GlobalIndexed => (a << (b & 3)).wrapping_add(c),
    };
    if mode == Mode::PostIncrement {
        cpu.set(cpu.result_count() - 1, a.wrapping_add(b));
    }
    match properties::unit(opcode) {
        Unit::Load => {
            let loaded = load(cpu, address, bytes)?;
            cpu.set(0, if signed { sign_extend(loaded, 8 * bytes) as u64 } else { loaded });
            Ok(())
        }
        Unit::Store => store(cpu, address, bytes, cpu.get(mode.operand_count())),
        _ => {
            let (old, operation) = (load(cpu, address, bytes)?, super::select::update_operation(opcode));
            store(
                cpu,
                address,
                bytes,
                operation.and_then(|operation| compute(operation, [old, c, 0, 0])).unwrap_or(old),
            )
        }
    }
}

/// Each jump on a new value, taken and not taken if its comparison holds, with the comparison and whether its operands
/// change places.
const NEW_VALUE_JUMPS: [(Opcode, Opcode, Opcode, bool); 8] = [
    (J4_cmpeq_t_jumpnv_t, J4_cmpeq_f_jumpnv_t, C2_cmpeq, false),
    (J4_cmpgt_t_jumpnv_t, J4_cmpgt_f_jumpnv_t, C2_cmpgt, false),
    (J4_cmpgtu_t_jumpnv_t, J4_cmpgtu_f_jumpnv_t, C2_cmpgtu, false),
    (J4_cmplt_t_jumpnv_t, J4_cmplt_f_jumpnv_t, C2_cmpgt, true),
    (J4_cmpltu_t_jumpnv_t, J4_cmpltu_f_jumpnv_t, C2_cmpgtu, true),
    (J4_cmpeqi_t_jumpnv_t, J4_cmpeqi_f_jumpnv_t, C2_cmpeq, false),
    (J4_cmpgti_t_jumpnv_t, J4_cmpgti_f_jumpnv_t, C2_cmpgt, false),
    (J4_cmpgtui_t_jumpnv_t, J4_cmpgtui_f_jumpnv_t, C2_cmpgtu, false),
];

fn control(cpu: &mut Cpu, opcode: Opcode, [a, b, ..]: [u64; 4]) -> Run {
    match opcode {
        J2_jump => return cpu.jump(0),
        J2_jumpt | J2_jumpf => return cpu.jump(if (a & 1 == 1) == (opcode == J2_jumpt) { 1 } else { 2 }),
        // A block's address is its position in the table.
        PS_jumptable => return cpu.jump((a as usize).saturating_add(1)),
        J2_jumpr => return cpu.jump((a as usize).saturating_add(2)),
        PS_loadjt | J2_loop0i | J2_loop0r | J2_loop1i | J2_loop1r => cpu.set(0, a),
        ENDLOOP0 | ENDLOOP1 => {
            cpu.set(0, a - u64::from(a > 1));
            return cpu.jump(if a > 1 { 2 } else { 3 });
        }
        J2_call | J2_callr => cpu.call(0, Vec::new()),
        PS_jmpret => cpu.leave(Vec::new()),
        PS_tailcall_i | PS_tailcall_r => {
            cpu.call(0, Vec::new());
            cpu.leave(Vec::new());
        }
        S2_allocframe | L2_deallocframe | L4_return => return frame(cpu, opcode, a),
        L2_loadw_locked | L4_loadd_locked | S2_storew_locked | S4_stored_locked => return locked(cpu, opcode, a, b),
        // With one thread, its variables lie at their offsets from zero.
        A2_tfrcrr | A4_tfrcpp => cpu.set(0, 0),
        Y2_barrier | Y2_dcfetchbo => {}
        PS_crash | Y2_break => return fault("the program traps"),
        PS_unreachable => return fault("control reached `unreachable`"),
        INLINEASM => return fault("the interpreter cannot run inline assembly"),
        _ => {
            let jump = NEW_VALUE_JUMPS.iter().find(|row| row.0 == opcode || row.1 == opcode);
            let Some(&(taken_if_holds, _, comparison, swapped)) = jump else {
                return fault("the instruction has no meaning");
            };
            let holds = compute(comparison, if swapped { [b, a, 0, 0] } else { [a, b, 0, 0] }) != Some(0);
            return cpu.jump(if holds == (opcode == taken_if_holds) { 2 } else { 3 });
        }
    }
    Ok(())
}

fn frame(cpu: &mut Cpu, opcode: Opcode, size: u64) -> Run {
    if opcode == S2_allocframe {
        let record = cpu.register(SP).wrapping_sub(8);
        store(cpu, record, 8, cpu.register(LR) << 32 | cpu.register(FP))?;
        cpu.set_register(FP, record);
        cpu.set_register(SP, record.wrapping_sub(size));
        return Ok(());
    }
    let address = cpu.register(FP);
    let record = load(cpu, address, 8)?;
    cpu.set_register(SP, address + 8);
    cpu.set_register(FP, record);
    cpu.set_register(LR, record >> 32);
    if opcode == L4_return {
        cpu.leave(Vec::new());
    }
    Ok(())
}

/// Another work-item may run between the two accesses, so the store succeeds only if memory still holds what was loaded.
fn locked(cpu: &mut Cpu, opcode: Opcode, address: u64, value: u64) -> Run {
    let bytes = if matches!(opcode, L2_loadw_locked | S2_storew_locked) { 4 } else { 8 };
    let current = crate::ir::eval::Datum::new(Type::I64, load(cpu, address, bytes)?);
    if matches!(opcode, L2_loadw_locked | L4_loadd_locked) {
        cpu.set(0, current.bits.low());
        *cpu.parcels() = vec![current];
        return Ok(());
    }
    let is_reserved = cpu.parcels().pop().is_some_and(|reserved| reserved.bits.low() == current.bits.low());
    cpu.set(0, if is_reserved { 0xFF } else { 0 });
    if is_reserved { store(cpu, address, bytes, value) } else { Ok(()) }
}
