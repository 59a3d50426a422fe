//! Addresses, loads, stores and atomics. Every access must be aligned to its whole size.

use super::super::abi;
use super::{Modifiers, calls, ptx, word};
use crate::interpret::{Access, Cpu, Run, fault};
use crate::ir::eval::Bits;
use crate::ir::{Align, Keyword, Memory, Operand, RmwOp};

const SPACES: [(Keyword, Memory); 5] = [
    (word::GLOBAL, Memory::Global),
    (word::SHARED, Memory::Shared),
    (word::CONST, Memory::Constant),
    (word::LOCAL, Memory::Private),
    (word::PARAM, Memory::Parameter),
];

/// The parameter that the first source names, if it names one.
fn parameter(cpu: &Cpu) -> Option<usize> {
    if let Operand::Symbol(name) = cpu.operand(0) { abi::parameter_index(cpu.function().text(name)) } else { None }
}

/// The first source plus the second. A name stands for its address in its own state space.
fn address(cpu: &mut Cpu) -> Run<u64> {
    let base = match (cpu.operand(0), parameter(cpu)) {
        (_, Some(index)) => calls::parameter_address(cpu, index)?,
        (Operand::Slot(..), _) => cpu.cast(cpu.get(0), Memory::Generic, Memory::Private),
        (Operand::Symbol(name), _) if cpu.function().text(name) == abi::DEPOT => {
            cpu.cast(cpu.frame_base(), Memory::Generic, Memory::Private)
        }
        (Operand::Symbol(name), _) => return fault(format!("unknown external: `{}`", cpu.function().text(name))),
        _ => cpu.get(0),
    };
    Ok(base.wrapping_add(cpu.get(1)) & crate::ir::bit_mask(cpu.header().layout().pointer_bits(0)))
}

fn access(cpu: &mut Cpu, modifiers: Modifiers, lanes: usize) -> Run<Access> {
    let (address, size) = (address(cpu)?, u64::from(modifiers.kind.ty.bits() / 8) * lanes as u64);
    Ok(Access { memory: modifiers.find(&SPACES).unwrap_or(Memory::Generic), ..cpu.natural(address, size) })
}

pub fn take_address(cpu: &mut Cpu) -> Run {
    address(cpu).map(|address| cpu.set(0, address))
}

pub fn convert_address(cpu: &mut Cpu) -> Run {
    let modifiers = Modifiers::current(cpu);
    let space = modifiers.find(&SPACES).unwrap_or(Memory::Generic);
    let (from, to) = if modifiers.has(word::TO) { (Memory::Generic, space) } else { (space, Memory::Generic) };
    cpu.set(0, cpu.cast(cpu.get(0), from, to));
    Ok(())
}

pub fn load(cpu: &mut Cpu) -> Run {
    let (modifiers, lanes) = (Modifiers::current(cpu), cpu.result_count());
    let width = modifiers.kind.ty.bits();
    let bits = match parameter(cpu).and_then(|index| calls::parameter_bits(cpu, index)) {
        Some(whole) => whole.field(u32::from(cpu.get(1) as u16) * 8, width * lanes as u32),
        None => access(cpu, modifiers, lanes).and_then(|access| cpu.load(access))?,
    };
    (0..lanes).for_each(|lane| cpu.set(lane, modifiers.kind.extend(bits.get(lane as u32 * width, width))));
    Ok(())
}

pub fn store(cpu: &mut Cpu) -> Run {
    let modifiers = Modifiers::current(cpu);
    let lanes = modifiers.find(&[(word::V2, 2), (word::V4, 4)]).unwrap_or(1).min(cpu.source_count() - 2);
    let access = access(cpu, modifiers, lanes)?;
    cpu.store(access, Bits::join(modifiers.kind.ty.bits(), (0..lanes).map(|lane| cpu.get(2 + lane).into())))
}

pub fn atomic(cpu: &mut Cpu) -> Run {
    let modifiers = Modifiers::current(cpu);
    let (kind, access) = (modifiers.kind, access(cpu, modifiers, 1)?);
    let operation = modifiers.find(&[
        (word::ADD, if kind.ty.is_float() { RmwOp::FAdd } else { RmwOp::Add }),
        (word::AND, RmwOp::And),
        (word::OR, RmwOp::Or),
        (word::XOR, RmwOp::Xor),
        (word::MIN, if kind.signed { RmwOp::Min } else { RmwOp::UMin }),
        (word::MAX, if kind.signed { RmwOp::Max } else { RmwOp::UMax }),
        (word::INC, RmwOp::UIncWrap),
        (word::DEC, RmwOp::UDecWrap),
        (word::EXCH, RmwOp::Xchg),
    ]);
    let old = match operation {
        Some(operation) => cpu.update(access, operation, kind.ty, cpu.get(2).into())?,
        None => cpu.load(access)?,
    };
    if cpu.opcode() == ptx::ATOM_CAS && old.low() == cpu.get(2) {
        cpu.store(access, cpu.get(3).into())?;
    }
    cpu.set_bits(0, old);
    Ok(())
}

pub fn stack(cpu: &mut Cpu) -> Run {
    let generic = match cpu.opcode() {
        ptx::ALLOCA => cpu.allocate("an `alloca`", cpu.get(0), Align::natural(cpu.get(1)))?,
        ptx::STACKSAVE => cpu.stack_mark(),
        _ => {
            cpu.free_stack_to(cpu.cast(cpu.get(0), Memory::Private, Memory::Generic));
            return Ok(());
        }
    };
    cpu.set(0, cpu.cast(generic, Memory::Generic, Memory::Private));
    Ok(())
}
