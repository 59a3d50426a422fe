//! The functions that a module may call without defining them: a little of the C library, the compiler's run-time
//! helpers, and the work-item queries of a target that has no instructions for them.

mod arithmetic;
mod format;

use super::memory::{Access, Rights};
use super::program::Program;
use super::{Cpu, Meaning, Run, Stop, fault};
use crate::builtins::{self, Builtin};
use crate::ir::eval::{Bits, Datum, float};
use crate::ir::{Align, Function, Memory, Opcode, Signature, op};

const OUTPUT_LIMIT: usize = 4 << 20;

/// The function with its GPU built-ins turned into shared operations, if it calls any.
pub fn expand_builtins(program: &Program, function: &Function) -> Option<Function> {
    let is_builtin =
        |inst| builtins::callee(function, inst).is_some_and(|it| Builtin::of(program.header, it).is_some());
    let spelled_out = program.semantics.spell_out(program.header, function);
    if !function.all_insts().any(is_builtin) {
        return spelled_out;
    }
    let mut expanded = spelled_out.unwrap_or_else(|| function.clone());
    builtins::expand_all(&mut expanded, program.header);
    Some(expanded)
}

/// LLVM's hints and table lookups, which have no opcode.
pub fn intrinsic(name: &str) -> Option<Meaning> {
    let name = name.strip_prefix("llvm.")?;
    let is_any = |stems: &[&str]| stems.iter().any(|stem| name.starts_with(stem));
    if is_any(&[
        "assume",
        "dbg.",
        "donothing",
        "sideeffect",
        "prefetch",
        "experimental.noalias",
        "invariant.",
        "var.an",
    ]) {
        return Some(Meaning::Nothing);
    }
    if name.starts_with("load.relative.") {
        return Some(Meaning::Custom(load_relative));
    }
    let passes_through = ["expect.", "annotation", "ptr.annotation", "launder.", "strip.", "ssa.copy", "threadlocal."];
    is_any(&passes_through).then_some(Meaning::Same(op::COPY))
}

fn load_relative(cpu: &mut Cpu) -> Run {
    if cpu.source_count() != 2 || cpu.result_count() != 1 {
        return fault("`llvm.load.relative` takes a table and an offset, and gives a pointer");
    }
    let table = cpu.get(0);
    let distance = cpu.load(cpu.natural(table.wrapping_add_signed(cpu.signed(1)), 4))?.low() as i32;
    cpu.set(0, table.wrapping_add_signed(distance.into()));
    Ok(())
}

pub fn call(cpu: &mut Cpu, name: &str, arguments: &[Datum], signature: &Signature) -> Run<Bits> {
    // OpenCL's `printf` may get a `float` where C's gets a `double`.
    let promoted = |Datum { ty, bits }: &Datum| float::decode(*ty, bits.low()).map_or(bits.low(), f64::to_bits);
    let numbers: Vec<u64> = arguments.iter().map(promoted).collect();
    let is_packed = signature.variadic_after.is_none() && !cpu.target().has_variadic_calls();
    let answer = match output(cpu, name, &numbers, is_packed)? {
        None => memory(cpu, name, &numbers)?,
        answer => answer,
    };
    match (answer, name, query(name)) {
        (Some(number), ..) => Ok(number.into()),
        (_, "exit", _) => Err(Stop::Exit),
        (_, "abort", _) => fault("the program called `abort`"),
        (_, "__assert_fail" | "__assertfail", _) => {
            let text = string(cpu, numbers.first().copied().unwrap_or(0), u64::MAX)?;
            fault(format!("assertion failed: {}", String::from_utf8_lossy(&text)))
        }
        (_, _, Some(op::BARRIER)) => cpu.barrier().map(|()| Bits::default()),
        (_, _, Some(query)) => Ok(cpu.position(query, numbers.first().copied().unwrap_or(0)).into()),
        _ => arithmetic::call(cpu, name, arguments, signature.result.ty)
            .unwrap_or_else(|| fault(format!("unknown external: `{name}` is declared but not defined"))),
    }
}

/// `__stairwell_local_id` is the operation that LLVM IR spells `stairwell.local.id`, and so on.
fn query(name: &str) -> Option<Opcode> {
    let spelling = name.strip_prefix("__")?.replace('_', ".");
    (op::LOCAL_ID.0..=op::BARRIER.0).map(Opcode).find(|opcode| op::ROWS[usize::from(opcode.0)].spelling == spelling)
}

/// The bytes up to a zero, but no more than `limit`.
fn string(cpu: &mut Cpu, address: u64, limit: u64) -> Run<Vec<u8>> {
    let mut text = Vec::new();
    while (text.len() as u64) < limit {
        match cpu.reach(Access::bytes(address.wrapping_add(text.len() as u64), 1), false)?[0] {
            0 => break,
            byte => text.push(byte),
        }
    }
    cpu.charge(64 * text.len() as u64);
    Ok(text)
}

fn write(cpu: &mut Cpu, address: u64, bytes: &[u8]) -> Run {
    if !bytes.is_empty() {
        cpu.reach(Access::bytes(address, bytes.len() as u64), true)?.copy_from_slice(bytes);
    }
    Ok(())
}

fn read(cpu: &mut Cpu, address: u64, size: u64) -> Run<Vec<u8>> {
    if size == 0 { Ok(Vec::new()) } else { Ok(cpu.reach(Access::bytes(address, size), false)?.to_vec()) }
}

/// `<stdio.h>`. All streams go to the one output. After `expand-variadics`, what is to be formatted `is_packed`.
fn output<'a>(cpu: &mut Cpu, name: &str, arguments: &'a [u64], is_packed: bool) -> Run<Option<u64>> {
    use format::Arguments::{Buffer, Values};
    let variadic = |rest: &'a [u64]| match rest {
        &[buffer] if is_packed => Buffer(buffer),
        _ => Values(rest),
    };
    let text = match (name, arguments) {
        ("putchar" | "putc" | "fputc", &[letter, ..]) => vec![letter as u8],
        ("puts", &[text]) => [string(cpu, text, u64::MAX)?, vec![b'\n']].concat(),
        ("fputs", &[text, _]) => string(cpu, text, u64::MAX)?,
        ("fwrite", &[data, size, count, _]) => read(cpu, data, size.saturating_mul(count))?,
        ("fflush", _) => Vec::new(),
        ("printf", [template, rest @ ..]) | ("fprintf", [_, template, rest @ ..]) => {
            format::format(cpu, *template, variadic(rest))?
        }
        ("vprintf", &[template, buffer]) => format::format(cpu, template, Buffer(buffer))?,
        ("sprintf", [to, template, rest @ ..]) | ("snprintf", [to, _, template, rest @ ..]) => {
            let text = format::format(cpu, *template, variadic(rest))?;
            if let Some(room) = if name == "snprintf" { arguments[1].checked_sub(1) } else { Some(u64::MAX) } {
                write(cpu, *to, &[&text[..(text.len() as u64).min(room) as usize], &[0]].concat())?;
            }
            return Ok(Some(text.len() as u64));
        }
        _ => return Ok(None),
    };
    if cpu.record.printed.len() + text.len() > OUTPUT_LIMIT {
        return fault(format!("the program printed more than {} MiB", OUTPUT_LIMIT >> 20));
    }
    cpu.record.printed.extend(&text);
    Ok(Some(match name {
        "putchar" | "putc" | "fputc" => text[0].into(),
        "fwrite" => arguments[2],
        _ => text.len() as u64,
    }))
}

/// `<string.h>` and the heap.
fn memory(cpu: &mut Cpu, name: &str, arguments: &[u64]) -> Run<Option<u64>> {
    let name = if name.starts_with("__hexagon_memcpy") { "memcpy" } else { name };
    Ok(Some(match (name, arguments) {
        ("memcpy" | "memmove", &[to, from, size]) => {
            cpu.copy_bytes(Access::bytes(to, size), Access::bytes(from, size)).map(|()| to)?
        }
        ("memset", &[to, _, 0]) => to,
        ("memset", &[to, byte, size]) => {
            cpu.reach(Access::bytes(to, size), true).map(|it| it.fill(byte as u8)).map(|()| to)?
        }
        ("memcmp" | "bcmp", &[a, b, size]) => read(cpu, a, size)?.cmp(&read(cpu, b, size)?) as u64,
        ("strlen", &[text]) => string(cpu, text, u64::MAX)?.len() as u64,
        ("strcmp", &[a, b]) => string(cpu, a, u64::MAX)?.cmp(&string(cpu, b, u64::MAX)?) as u64,
        ("strncmp", &[a, b, size]) => string(cpu, a, size)?.cmp(&string(cpu, b, size)?) as u64,
        ("strcpy", &[to, from]) => {
            let text = [string(cpu, from, u64::MAX)?, vec![0]].concat();
            write(cpu, to, &text).map(|()| to)?
        }
        ("strchr", &[text, letter]) => {
            let found = string(cpu, text, u64::MAX)?.into_iter().chain([0]).position(|byte| byte == letter as u8);
            found.map_or(0, |offset| text + offset as u64)
        }
        ("malloc" | "_Znwm" | "_Znam" | "_Znwj" | "_Znaj", &[size]) => allocate(cpu, size, None)?,
        ("calloc", &[count, size]) => allocate(cpu, count.saturating_mul(size), Some(0))?,
        ("realloc", &[old, size]) => {
            let (bytes, new) = (free(cpu, old)?, allocate(cpu, size, None)?);
            write(cpu, new, &bytes[..bytes.len().min(size as usize)]).map(|()| new)?
        }
        ("free" | "_ZdlPv" | "_ZdaPv" | "_ZdlPvm" | "_ZdlPvj", &[address, ..]) => free(cpu, address).map(|_| 0)?,
        _ => return Ok(None),
    }))
}

const HEAP_BLOCK: &str = "a heap block";

fn allocate(cpu: &mut Cpu, size: u64, fill: Option<u8>) -> Run<u64> {
    cpu.charge(size);
    let object = cpu.statics.add(HEAP_BLOCK.into(), Memory::Global, size, Align::natural(16))?;
    fill.into_iter().for_each(|byte| object.bytes.fill(byte));
    Ok(object.base)
}

/// Gives what the block held. Its addresses are never used again, so a late access is caught.
fn free(cpu: &mut Cpu, address: u64) -> Run<Vec<u8>> {
    match cpu.statics.near(address) {
        _ if address == 0 => Ok(Vec::new()),
        Some(object) if object.base == address && &*object.name == HEAP_BLOCK && object.rights != Rights::Freed => {
            object.rights = Rights::Freed;
            Ok(std::mem::take(&mut object.bytes))
        }
        _ => fault("`free` of memory that `malloc` did not give, or that was freed already"),
    }
}
