//! Special registers and the operations of a warp, as instructions and as the intrinsics that they come from.

use super::{Modifiers, word};
use crate::builtins::callee;
use crate::interpret::{Cpu, Party, Run, WARP_SIZE, fault};
use crate::ir::eval::Bits;
use crate::ir::{Operand, op};

/// `name` is without `llvm.nvvm.`.
pub fn intrinsic(name: &str) -> Option<fn(&mut Cpu) -> Run> {
    Some(match name.split('.').next()? {
        "read" => |cpu| {
            let name = intrinsic_name(cpu).trim_start_matches("llvm.nvvm.read.ptx.sreg.");
            read_register(cpu, &name.replace("lanemask.", "lanemask_"))
        },
        "shfl" if name.contains(".sync.") => {
            |cpu| shuffle(cpu, intrinsic_modifiers(cpu), [1, 2, 3, 0].map(|at| cpu.get(at)))
        }
        "vote" if name.ends_with(".sync") => |cpu| vote(cpu, intrinsic_modifiers(cpu), cpu.get(1), cpu.get(0)),
        _ => return None,
    })
}

pub fn intrinsic_name<'a>(cpu: &Cpu<'a>) -> &'a str {
    callee(cpu.function(), cpu.inst()).map_or("", |callee| &cpu.header()[callee].name)
}

/// The name of a shuffle or a vote spells its mode.
fn intrinsic_modifiers(cpu: &Cpu) -> Modifiers {
    let words = intrinsic_name(cpu).split('.').filter(|&piece| piece != "sync");
    words.filter_map(Modifiers::spelled).next().unwrap_or_default()
}

pub fn special_register(cpu: &mut Cpu) -> Run {
    let Operand::Symbol(name) = cpu.operand(0) else { return fault("the instruction names no special register") };
    read_register(cpu, cpu.function().text(name))
}

pub fn read_register(cpu: &mut Cpu, name: &str) -> Run {
    let (register, axis) = name.split_once('.').unwrap_or((name, ""));
    let position =
        |query| cpu.position(query, ["x", "y", "z"].iter().position(|known| *known == axis).unwrap_or(3) as u64);
    let lane = cpu.item_number() % WARP_SIZE;
    let value = match register {
        "tid" => position(op::LOCAL_ID),
        "ntid" => position(op::LOCAL_SIZE),
        "ctaid" => position(op::GROUP_ID),
        "nctaid" => position(op::GROUP_COUNT),
        "warpsize" | "WARP_SZ" => WARP_SIZE,
        "laneid" => lane,
        "warpid" => cpu.item_number() / WARP_SIZE,
        "lanemask_eq" => 1 << lane,
        "lanemask_lt" => (1 << lane) - 1,
        "lanemask_le" => (2 << lane) - 1,
        "lanemask_ge" => u64::MAX << lane,
        "lanemask_gt" => u64::MAX << (lane + 1),
        // The whole launch runs on one multiprocessor, whose clock stands still so that all steps agree.
        "smid" | "gridid" | "clock" | "clock64" | "globaltimer" => 0,
        "nsmid" => 1,
        _ => return fault(format!("the interpreter does not model the special register `%{name}`")),
    };
    cpu.set(0, value);
    Ok(())
}

pub fn shuffle_instruction(cpu: &mut Cpu) -> Run {
    shuffle(cpu, Modifiers::current(cpu), [0, 1, 2, 3].map(|source| cpu.get(source)))
}

/// `bounds` has the highest lane in its first byte, and in its second the bits of a lane's number that name a segment.
fn shuffle(cpu: &mut Cpu, modifiers: Modifiers, [value, operand, bounds, members]: [u64; 4]) -> Run {
    let values = cpu.exchange(Party::Warp(members as u32), value)?;
    let [lane, operand, limit, segment] =
        [cpu.item_number(), operand, bounds, bounds >> 8].map(|bits| (bits & 31) as i64);
    let bound = lane & segment | limit & !segment;
    let others = [(word::UP, lane - operand), (word::DOWN, lane + operand), (word::BFLY, lane ^ operand)];
    let other = modifiers.find(&others).unwrap_or(lane & segment | operand & !segment);
    let in_range = if modifiers.has(word::UP) { other >= bound } else { other <= bound };
    let received = values[if in_range { other } else { lane } as usize].unwrap_or_else(|| cpu.junk());
    // In LLVM IR the two results are the fields of a struct.
    cpu.set_bits(0, Bits::join(32, [received.into(), u64::from(in_range).into()]));
    if cpu.result_count() > 1 {
        cpu.set(1, in_range.into());
    }
    Ok(())
}

pub fn vote_instruction(cpu: &mut Cpu) -> Run {
    vote(cpu, Modifiers::current(cpu), cpu.get(0), cpu.get(1))
}

fn vote(cpu: &mut Cpu, modifiers: Modifiers, predicate: u64, members: u64) -> Run {
    let votes = cpu.exchange(Party::Warp(members as u32), predicate)?;
    let lanes_with = |vote: u64| votes.iter().rfold(0, |mask, &cast| mask << 1 | u64::from(cast == Some(vote)));
    let (ayes, noes) = (lanes_with(1), lanes_with(0));
    let verdicts = [(word::ALL, noes == 0), (word::ANY, ayes != 0), (word::UNI, ayes == 0 || noes == 0)];
    cpu.set(0, modifiers.find(&verdicts).map_or(ayes, u64::from));
    Ok(())
}

/// `__syncthreads_count`, `__syncthreads_and` and `__syncthreads_or`. The predicate is the last argument.
pub fn reducing_barrier(cpu: &mut Cpu, reduction: &str) -> Run {
    let holds = cpu.data_from(0).last().is_some_and(|predicate| predicate.bits.low() != 0);
    let votes = cpu.exchange(Party::Group, holds.into())?;
    let count = votes.iter().flatten().sum::<u64>();
    let result = match reduction {
        "and" => (count == votes.len() as u64).into(),
        "or" => (count != 0).into(),
        _ => count,
    };
    if cpu.result_count() > 0 {
        cpu.set(0, result);
    }
    Ok(())
}
