//! The shared operations that are more than arithmetic: control, copies and the work-item's position.

use super::program::label_address;
use super::{Cpu, JUNK, Run, access, calls, fault, variadic};
use crate::ir::eval::{Bits, Operation};
use crate::ir::{Opcode, Operand, Part, op};

/// How to run an operation that is not a pure function of its sources.
pub fn special(opcode: Opcode) -> Option<fn(&mut Cpu) -> Run> {
    Some(match opcode {
        op::ARGUMENTS => calls::take_arguments,
        op::CALL => calls::call_with_values,
        op::RET => |cpu| {
            cpu.leave(cpu.data_from(0));
            Ok(())
        },
        op::PHI => phi,
        op::COPY | op::FRAME_INDEX => |cpu| copy(cpu, 0),
        op::ANYEXT => extend_with_junk,
        op::IMPLICIT_DEF => |cpu| {
            cpu.set_bits(0, (0..cpu.step.defs[0].width.div_ceil(64)).map(|_| JUNK).collect());
            Ok(())
        },
        op::REG_SEQUENCE => register_sequence,
        op::UNMERGE => unmerge,
        op::BR => |cpu| cpu.jump(0),
        op::BRCOND => |cpu| cpu.jump(if cpu.get(0) & 1 != 0 { 1 } else { 2 }),
        op::BRJT => |cpu| cpu.jump((cpu.get(0) as usize).saturating_add(1)),
        op::SWITCH => switch,
        op::BRINDIRECT => indirect_branch,
        op::UNREACHABLE => |_| fault("control reached `unreachable`"),
        op::TRAP | op::DEBUGTRAP => |_| fault("the program trapped"),
        op::LIFETIME_START | op::LIFETIME_END | op::FENCE | op::VAEND => |_| Ok(()),
        op::ALLOCA | op::DYN_STACKALLOC => access::allocate,
        op::STACKSAVE => |cpu| {
            cpu.set(0, cpu.stack_mark());
            Ok(())
        },
        op::STACKRESTORE => |cpu| {
            cpu.free_stack_to(cpu.get(0));
            Ok(())
        },
        op::LOAD | op::ZEXTLOAD | op::SEXTLOAD => access::load,
        op::STORE => access::store,
        op::LOAD_LANES => |cpu| cpu.load_lanes(cpu.get(0)),
        op::STORE_LANES => |cpu| cpu.store_lanes(cpu.get(0), 1),
        op::ATOMICRMW => access::update,
        op::CMPXCHG => access::compare_exchange,
        op::MEMCPY | op::MEMMOVE | op::MEMSET => access::block_operation,
        op::VASTART => variadic::start,
        op::VACOPY => variadic::copy,
        op::VAARG => variadic::take,
        op::BARRIER => |cpu| cpu.barrier(),
        op::LOCAL_ID | op::LOCAL_SIZE | op::GROUP_ID | op::GROUP_COUNT | op::GLOBAL_ID | op::GLOBAL_SIZE => |cpu| {
            cpu.set(0, cpu.position(cpu.opcode(), cpu.get(0)));
            Ok(())
        },
        _ => return None,
    })
}

/// Whether an operation on scalars is just what it is on one lane of a vector.
pub fn is_elementwise(opcode: Opcode) -> bool {
    (op::ADD..=op::BITCAST).contains(&opcode) && !(op::FDOT..=op::FFACEFORWARD).contains(&opcode)
}

/// Any pure operation, on values of any type.
pub fn compute(cpu: &mut Cpu) -> Run {
    let (step, mut poisoned) = (cpu.step, false);
    let mut results = smallvec::SmallVec::<[Bits; 2]>::new();
    for (index, def) in step.defs.iter().enumerate() {
        let operation = Operation { second: index == 1, ..step.operation };
        results.push(cpu.program.compute(operation, step.attributes.ty, def.ty, cpu.data_from(0), &mut poisoned)?);
        cpu.charge(u64::from(def.width) * u64::from(def.plain.element_bits().div_ceil(64)));
    }
    results.into_iter().enumerate().for_each(|(index, bits)| cpu.set_bits(index, bits));
    cpu.note_rounding();
    // A shuffle's unused lanes are poison all the time, and say nothing about the program.
    if poisoned && step.operation.opcode != op::SHUFFLE {
        cpu.poison();
    }
    Ok(())
}

fn copy(cpu: &mut Cpu, source: usize) -> Run {
    if cpu.step.sources.get(source).is_none_or(|place| place.width <= 64) {
        cpu.set(0, cpu.get(source));
    } else {
        cpu.set_bits(0, cpu.datum(source).bits);
    }
    Ok(())
}

fn phi(cpu: &mut Cpu) -> Run {
    let from = cpu.item.frame.previous_block;
    match cpu.step.sources.chunks_exact(2).position(|pair| pair[1].operand.block() == from) {
        Some(pair) => copy(cpu, 2 * pair),
        None => fault("the phi has no value for the block that control came from"),
    }
}

fn extend_with_junk(cpu: &mut Cpu) -> Run {
    let bits = cpu.widen(&cpu.datum(0), cpu.result_type(0));
    cpu.set_bits(0, bits);
    Ok(())
}

fn register_sequence(cpu: &mut Cpu) -> Run {
    let whole = &cpu.step.defs[0];
    let mut bits: Bits = (0..whole.width.div_ceil(64)).map(|_| JUNK).collect();
    for pair in cpu.step.sources.chunks_exact(2) {
        let start = cpu.program.part_start(whole.ty, Part(pair[1].number as u16));
        let part_width = (cpu.function().isa.part_type)(whole.ty, Part(pair[1].number as u16)).bits();
        bits.set_field(start, part_width, &cpu.read_datum(&pair[0]).bits);
    }
    cpu.set_bits(0, bits);
    Ok(())
}

fn unmerge(cpu: &mut Cpu) -> Run {
    let (step, whole) = (cpu.step, cpu.datum(0));
    for (index, piece) in step.defs.iter().enumerate() {
        cpu.set_bits(index, whole.bits.field(index as u32 * piece.width, piece.width));
    }
    Ok(())
}

fn switch(cpu: &mut Cpu) -> Run {
    let (value, is_narrow) = (cpu.datum(0), cpu.step.sources[0].width <= 64);
    let matches = |&case: &usize| if is_narrow { cpu.get(case) == value.bits.low() } else { cpu.datum(case) == value };
    let taken = (2..cpu.source_count()).step_by(2).find(matches);
    cpu.charge(cpu.source_count() as u64);
    cpu.jump(taken.map_or(1, |case| case + 1))
}

fn indirect_branch(cpu: &mut Cpu) -> Run {
    let function = cpu.function();
    let address = |operand: Operand| Some(label_address(function.global, function.block_name(operand.block()?)?));
    match (1..cpu.source_count()).find(|&source| address(cpu.operand(source)) == Some(cpu.get(0))) {
        Some(source) => cpu.jump(source),
        None => fault("the branch goes to an address that is none of its destinations"),
    }
}
