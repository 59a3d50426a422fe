//! Accesses to global memory and to arrays.
//!
//! The interpreter keeps private and local objects apart from global ones. To emulate them, T1 and T2 hold the starts
//! of two windows in which global addresses lead there. An access that forgets its base misses the window, and faults.

use super::super::Amdil;
use super::super::instructions::{self as il, UPDATES, as_atomic};
use super::super::memory::Home;
use super::super::registers::{LOCAL_BASE, PRIVATE_BASE, lane_count};
use super::{each_lane, lane};
use crate::interpret::{Access, Cpu, Run, fault};
use crate::ir::{Memory, Properties, Register, Type};

const WINDOWS: [(Register, Memory, u64); 2] =
    [(PRIVATE_BASE, Memory::Private, 0x8000_0000), (LOCAL_BASE, Memory::Shared, 0x4000_0000)];

pub fn base_in(register: Register) -> Option<u64> {
    WINDOWS.iter().find(|window| window.0 == register).map(|window| window.2)
}

/// The instruction's access, at the global address in one of its sources.
fn global(cpu: &Cpu, source: usize) -> Access {
    let size = u64::from(cpu.attributes().ty.bits() / 8);
    let access = Access { align: size.clamp(1, 4), ..cpu.natural(lane(cpu, source, 0), size) };
    match WINDOWS.iter().find(|window| window.2 <= access.address) {
        Some(&(_, memory, start)) => Access { memory, address: access.address - start, ..access },
        None if matches!(access.memory, Memory::Private | Memory::Shared) => {
            Access { memory: Memory::Global, ..access }
        }
        None => access,
    }
}

pub fn load_global(cpu: &mut Cpu) -> Run {
    let access = global(cpu, 0);
    let mut bits = cpu.load(access)?;
    if access.size < 4 {
        bits.set(8 * access.size as u32, 32 - 8 * access.size as u32, cpu.junk());
    }
    cpu.set_bits(0, bits);
    Ok(())
}

pub fn store_global(cpu: &mut Cpu) -> Run {
    cpu.store(global(cpu, 1), cpu.datum(0).bits)
}

/// The word of an element. An element may reach past its object, and there it reads junk and writes nothing.
fn element_word(cpu: &Cpu, source: usize, index: u32) -> Access {
    cpu.natural(16 * lane(cpu, source, 0) + 4 * u64::from(index), 4)
}

pub fn load_element(cpu: &mut Cpu) -> Run {
    each_lane(cpu, &|cpu, index| {
        Ok(cpu.load(element_word(cpu, 0, index)).map_or_else(|_| cpu.junk(), |bits| bits.low()))
    })
}

pub fn store_element(cpu: &mut Cpu) -> Run {
    let lanes = 0..lane_count(cpu.source_type(0));
    let outcomes = lanes.map(|index| cpu.store(element_word(cpu, 1, index), lane(cpu, 0, index).into()));
    outcomes.reduce(Result::or).unwrap_or(Ok(()))
}

pub fn atomic(cpu: &mut Cpu) -> Run {
    let Some((first, index)) = as_atomic(cpu.opcode()) else { return super::unknown(cpu) };
    let is_ideal = !cpu.function().is(Properties::DEVICE_SEMANTICS);
    let access = match cpu.target().downcast::<Amdil>().home(cpu.header(), cpu.attributes().space) {
        _ if first == il::ATOM_G_ADD => global(cpu, 0),
        home if is_ideal || matches!(home, Home::Lds | Home::Gds) => cpu.natural(lane(cpu, 0, 0), 4),
        _ => return fault("the atomic names a memory that the device does not have in hardware"),
    };
    let old = match UPDATES.get(usize::from(index)) {
        Some(&operation) => cpu.update(access, operation, Type::I32, lane(cpu, 1, 0).into())?,
        None => {
            let old = cpu.load(access)?;
            if old.low() == lane(cpu, 1, 0) {
                cpu.store(access, lane(cpu, 2, 0).into())?;
            }
            old
        }
    };
    cpu.set_bits(0, old);
    Ok(())
}
