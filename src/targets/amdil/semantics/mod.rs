//! What AMD IL's instructions mean to the interpreter. Arithmetic works on whole lanes, as the device's does.

mod memory;

use super::Amdil;
use super::instructions::{self as il, QUERIES, as_atomic, comparisons, operation_of};
use super::memory::{LOCAL, PRIVATE};
use super::registers::{Lanes, lane_count};
use crate::interpret::{Cpu, Meaning, Run, Semantics, fault};
use crate::ir::eval::{Bits, Operation};
use crate::ir::{Function, Inst, Operand, Properties, Register, Type, bit_mask, op, sign_extend};

impl Semantics for Amdil {
    fn meaning(&self, function: &Function, inst: Inst) -> Meaning {
        let has_global_address = !matches!(function.attributes(inst).space, PRIVATE | LOCAL);
        Meaning::Custom(match function.opcode(inst) {
            il::LOAD if has_global_address => memory::load_global,
            il::STORE if has_global_address => memory::store_global,
            il::MOVE | il::LOADCONST_i32 | il::DATA_ADDRESS => return Meaning::Same(op::COPY),
            il::LOAD | il::FIXED_LOAD | il::LDS_LOAD | il::LDS_LOAD_NARROW | il::LDS_LOAD_VEC => {
                return Meaning::Same(op::LOAD);
            }
            il::GDS_LOAD | il::GDS_LOAD_NARROW => return Meaning::Same(op::LOAD),
            il::STORE | il::FIXED_STORE | il::LDS_STORE | il::LDS_STORE_NARROW | il::LDS_STORE_VEC => {
                return Meaning::Same(op::STORE);
            }
            il::GDS_STORE | il::GDS_STORE_NARROW => return Meaning::Same(op::STORE),
            il::ARGUMENTS => return Meaning::Same(op::ARGUMENTS),
            il::UNREACHABLE => return Meaning::Same(op::UNREACHABLE),
            il::TRAP => return Meaning::Same(op::TRAP),
            il::FENCE | il::ELSE | il::ENDIF | il::WHILELOOP => return Meaning::Nothing,
            il::UAV_LOAD | il::ARENA_LOAD => memory::load_global,
            il::UAV_STORE | il::ARENA_STORE => memory::store_global,
            il::ELEMENT_LOAD => memory::load_element,
            il::ELEMENT_STORE => memory::store_element,
            il::BARRIER => |cpu| cpu.barrier(),
            il::JUMP | il::ENDLOOP | il::BREAK | il::CONTINUE => |cpu| cpu.jump(0),
            il::BRANCH | il::IF_LOGICALNZ | il::BREAK_LOGICALNZ | il::CONTINUE_LOGICALNZ => |cpu| branch(cpu, true),
            il::IF_LOGICALZ | il::BREAK_LOGICALZ | il::CONTINUE_LOGICALZ => |cpu| branch(cpu, false),
            il::CALL | il::RESULTS | il::RETURN => cross_call,
            il::WORK_ITEM => work_item,
            il::SWIZZLE => |cpu| each_lane(cpu, &|cpu, at| Ok(lane(cpu, 0, cpu.get(1 + at as usize) as u32))),
            il::CMOVLOG => |cpu| with_three(cpu, |[test, yes, no]| if test != 0 { yes } else { no }),
            il::MAD_i32 => |cpu| with_three(cpu, |[left, right, addend]| (left * right).wrapping_add(addend)),
            il::UBIT_EXTRACT => |cpu| with_three(cpu, field),
            il::IBIT_EXTRACT => |cpu| with_three(cpu, |it| sign_extend(field(it), (it[0] as u32 % 32).max(1)) as u64),
            il::MAD_f32 => |cpu| each_lane(cpu, &multiply_add),
            opcode if (il::IEQ..=il::DGE).contains(&opcode) => compare,
            opcode if as_atomic(opcode).is_some() => memory::atomic,
            _ => arithmetic,
        })
    }

    fn first_cell(&self, register: Register) -> Option<u32> {
        let Lanes { number, first, .. } = Lanes::of(register);
        Some(4 * number + first)
    }
}

/// A lane of a source. One that has fewer lanes repeats them.
fn lane(cpu: &Cpu, source: usize, index: u32) -> u64 {
    match (cpu.operand(source), lane_count(cpu.source_type(source))) {
        (Operand::Register(register), _) if let Some(base) = memory::base_in(register) => base,
        (_, count @ ..=2) => cpu.get(source) >> (32 * (index % count)) & bit_mask(32),
        (_, count) => cpu.datum(source).bits.get(32 * (index % count), 32),
    }
}

/// The first three sources: a lane of each, or the pair if the instruction reads 64-bit values.
fn inputs(cpu: &Cpu, ty: Type, index: u32) -> [u64; 3] {
    [0, 1, 2].map(|source| match ty.bits() {
        _ if source >= cpu.source_count() => 0,
        64 => cpu.get(source),
        _ => lane(cpu, source, index),
    })
}

fn each_lane(cpu: &mut Cpu, compute: &dyn Fn(&mut Cpu, u32) -> Run<u64>) -> Run {
    let mut bits = Bits::default();
    for index in 0..lane_count(cpu.result_type(0)) {
        bits.set(32 * index, 32, compute(cpu, index)?);
    }
    cpu.set_bits(0, bits);
    Ok(())
}

fn with_three(cpu: &mut Cpu, compute: fn([u64; 3]) -> u64) -> Run {
    each_lane(cpu, &|cpu, index| Ok(compute(inputs(cpu, Type::I32, index))))
}

fn field([width, offset, value]: [u64; 3]) -> u64 {
    value >> (offset % 32) & bit_mask(width as u32 % 32)
}

fn multiply_add(cpu: &mut Cpu, index: u32) -> Run<u64> {
    let [left, right, addend] = inputs(cpu, Type::F32, index);
    let product = cpu.compute(op::FMUL, Type::F32, Type::F32, &[left, right])?;
    cpu.compute(op::FADD, Type::F32, Type::F32, &[product, addend])
}

fn compare(cpu: &mut Cpu) -> Run {
    let Some((_, predicate, ty)) = comparisons().find(|row| row.0 == cpu.opcode()) else { return unknown(cpu) };
    let operation = Operation { predicate, ..if predicate.is_float() { op::FCMP } else { op::ICMP }.into() };
    each_lane(cpu, &|cpu, index| Ok(cpu.compute(operation, Type::I1, ty, &inputs(cpu, ty, index))?.wrapping_neg()))
}

fn arithmetic(cpu: &mut Cpu) -> Run {
    let Some((operation, from, to)) = operation_of(cpu.opcode()) else { return unknown(cpu) };
    // Until the peephole, a shift of a narrow value is taken to see only that value's own bits.
    let seen_bits = match cpu.operand(cpu.source_count() - 1) {
        Operand::Type(ty) if !cpu.function().is(Properties::DEVICE_SEMANTICS) => ty.element_bits(),
        _ => 64,
    };
    let compute = |cpu: &mut Cpu, index: u32| {
        let [first, second, third] = inputs(cpu, from, index);
        match operation {
            op::SHL | op::LSHR | op::ASHR => {
                cpu.compute(operation, to, from, &[first & bit_mask(seen_bits), second % u64::from(to.bits())])
            }
            op::CTLZ | op::CTTZ if first == 0 => Ok(u64::MAX),
            op::FPTOSI => cpu.compute(op::FPTOSI_SAT, to, from, &[first]),
            op::FPTOUI => cpu.compute(op::FPTOUI_SAT, to, from, &[first]),
            _ => cpu.compute(operation, to, from, &[first, second, third]),
        }
    };
    if to.bits() == 32 {
        return each_lane(cpu, &compute);
    }
    let pair = compute(cpu, 0)?;
    cpu.set(0, pair);
    Ok(())
}

fn unknown(cpu: &Cpu) -> Run {
    fault(format!("the interpreter cannot run {}", cpu.function().info(cpu.inst()).name))
}

fn branch(cpu: &mut Cpu, if_set: bool) -> Run {
    cpu.jump(if (lane(cpu, 0, 0) != 0) == if_set { 1 } else { 2 })
}

fn work_item(cpu: &mut Cpu) -> Run {
    let Operand::Keyword(keyword) = cpu.operand(0) else { return unknown(cpu) };
    let Some(&(query, _)) = QUERIES.get(usize::from(keyword.0)) else { return unknown(cpu) };
    cpu.set(0, cpu.position(query, cpu.get(1)));
    Ok(())
}

/// Arguments and results travel as values. The emitter moves them through the low registers.
fn cross_call(cpu: &mut Cpu) -> Run {
    match cpu.opcode() {
        il::CALL => cpu.call(0, cpu.data_from(1)),
        il::RESULTS => *cpu.parcels() = cpu.data_from(0),
        _ => {
            let results = std::mem::take(cpu.parcels());
            cpu.leave(results);
        }
    }
    Ok(())
}
