//! Instructions that are given as text: most NVVM intrinsics, and inline assembly. One line of PTX runs if it is an
//! instruction that we know, with modifiers that we know.

use super::super::intrinsics;
use super::{Modifiers, arithmetic, ptx, threads};
use crate::interpret::{Cpu, Party, Run, WARP_SIZE, fault};
use crate::ir::{Constant, Opcode, bit_mask, op};

/// A selected instruction, or a call of inline assembly or of an intrinsic.
pub fn run(cpu: &mut Cpu) -> Run {
    let (function, is_call) = (cpu.function(), cpu.opcode() == op::CALL);
    let sources = function.sources(cpu.inst());
    let text = match (function.constants.get(sources[0]), function.call_signature(cpu.inst())) {
        (Some(Constant::InlineAsm { text, .. }), _) => Some(text.to_string()),
        (_, Some(signature)) => intrinsics::text(threads::intrinsic_name(cpu), signature, &sources[2..]),
        _ => None,
    };
    let Some(text) = text else {
        return fault(format!("the interpreter cannot run `{}`", threads::intrinsic_name(cpu)));
    };
    let line = text.trim().trim_end_matches(';');
    run_line(cpu, line, usize::from(!is_call)).unwrap_or_else(|| fault(format!("the interpreter cannot run `{line}`")))
}

/// `first` is the source that is the first argument.
fn run_line(cpu: &mut Cpu, line: &str, first: usize) -> Option<Run> {
    if let Some((_, rest)) = line.split_once("bar.red.").or_else(|| line.split_once("barrier.red.")) {
        let has_count = cpu.source_count() - first > 2;
        return (!has_count).then(|| threads::reducing_barrier(cpu, rest.split('.').next().unwrap_or("")));
    }
    let (mnemonic, operands) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let operands: Vec<&str> = operands.split_terminator(',').map(str::trim).collect();
    let read = |operand: &str| match operand.strip_prefix('$') {
        Some(number) => {
            let source = number.parse::<usize>().ok()?.checked_sub(cpu.result_count())?.checked_add(first)?;
            (source < cpu.source_count()).then(|| cpu.get(source))
        }
        None => operand
            .strip_prefix("0x")
            .map_or(operand.parse().ok(), |hex| i64::from_str_radix(hex, 16).ok())
            .map(|it| it as u64),
    };
    let (name, modifiers) = mnemonic.split_once('.').unwrap_or((mnemonic, ""));
    let inputs = match (name, &operands[..]) {
        _ if line.contains(';') => return None,
        ("" | "nanosleep" | "prefetch" | "prefetchu" | "membar" | "fence" | "pmevent", _) => return Some(Ok(())),
        ("bar", [members]) if modifiers == "warp.sync" => {
            return Some(cpu.exchange(Party::Warp(read(members)? as u32), 0).map(drop));
        }
        ("bar" | "barrier", [_]) if modifiers.starts_with("sync") => return Some(cpu.barrier()),
        (_, ["$0", inputs @ ..]) if cpu.result_count() == 1 && inputs.len() <= 4 => inputs,
        _ => return None,
    };
    if let ("mov", [register]) = (name, inputs)
        && register.starts_with('%')
    {
        return Some(threads::read_register(cpu, register.trim_start_matches('%')));
    }
    let mut sources = [0; 4];
    for (source, input) in sources.iter_mut().zip(inputs) {
        *source = read(input)?;
    }
    let bits = value(cpu, name, Modifiers::spelled(modifiers)?, sources)?;
    Some(bits.map(|bits| cpu.set(0, bits)))
}

fn value(cpu: &mut Cpu, name: &str, modifiers: Modifiers, sources: [u64; 4]) -> Option<Run<u64>> {
    let low_24 = |source: usize| super::Kind { ty: crate::ir::Type::int(24), ..modifiers.kind }.extend(sources[source]);
    Some(Ok(match name {
        _ if modifiers.kind.ty.bits() == 0 => return None,
        "mov" => sources[0],
        "mul24" if modifiers.has(ptx::word::LO) => low_24(0).wrapping_mul(low_24(1)),
        // Lanes never run in step here, so all that exist count as active.
        "activemask" => {
            let size: u64 = (0..3).map(|dimension| cpu.position(op::LOCAL_SIZE, dimension)).product();
            bit_mask((size - cpu.item_number() / WARP_SIZE * WARP_SIZE) as u32)
        }
        _ => {
            let spells = |opcode: &Opcode| ptx::INSTRUCTION_SET.info(*opcode).spelling.split(' ').next() == Some(name);
            let opcode = (ptx::CVT.0..=ptx::SELP.0).map(Opcode).find(spells)?;
            return Some(arithmetic::compute(cpu, opcode, modifiers, sources));
        }
    }))
}
