//! `.param` variables. A caller hands each over as the bytes that it stored there. A launch hands over plain values.

use super::super::abi::Layout;
use crate::interpret::{Access, Cpu, Run, fault};
use crate::ir::eval::{Bits, Datum};
use crate::ir::{Memory, Parameter, ParameterFlags, Type, bit_mask, sign_extend};

/// The type of an argument that is the bytes of a `.param` variable.
const BYTES: Type = Type::VOID;

pub fn call(cpu: &mut Cpu) -> Run {
    let Some(signature) = cpu.function().call_signature(cpu.inst()) else { return fault("the call has no signature") };
    let (mut sources, mut variables) = (2..cpu.source_count(), Vec::new());
    for parameter in &signature.parameters {
        let layout = Layout::of(cpu.header(), cpu.target(), parameter, false);
        let mut bits: Bits = (0..layout.size.div_ceil(8)).map(|_| cpu.junk()).collect();
        for (field, source) in layout.fields().zip(&mut sources) {
            bits.set(field.offset as u32 * 8, field.bytes * 8, cpu.get(source));
        }
        variables.push(Datum { ty: BYTES, bits });
    }
    cpu.call(0, variables);
    Ok(())
}

fn declaration<'a>(cpu: &Cpu<'a>, index: usize) -> Option<&'a Parameter> {
    cpu.header().prototype(cpu.function()).signature.parameters.get(index)
}

/// The bytes of a parameter, unless it is `byval` and so lies in memory.
pub fn parameter_bits(cpu: &mut Cpu, index: usize) -> Option<Bits> {
    let (flags, Datum { ty, bits }) = (declaration(cpu, index)?.flags, cpu.arguments().get(index)?.clone());
    Some(match ty.bits() {
        _ if flags.contains(ParameterFlags::BYVAL) => return None,
        width @ 1..32 if flags.contains(ParameterFlags::SIGNEXT) => (sign_extend(bits.low(), width) as u64).into(),
        width @ 1..32 if !flags.contains(ParameterFlags::ZEROEXT) => {
            (bits.low() | cpu.junk() & !bit_mask(width)).into()
        }
        _ => bits,
    })
}

/// The address of a `byval` parameter: a kernel's in `.param` space, and a function's in `.local` space.
pub fn parameter_address(cpu: &mut Cpu, index: usize) -> Run<u64> {
    let (Some(parameter), Some(mut argument)) = (declaration(cpu, index), cpu.arguments().get(index).cloned()) else {
        return fault(format!("the function has no parameter {index}"));
    };
    if argument.ty == BYTES {
        let layout = Layout::of(cpu.header(), cpu.target(), parameter, false);
        let address = cpu.allocate(&format!("parameter {index}"), layout.size, layout.align)?;
        cpu.store(Access::bytes(address, layout.size), argument.bits)?;
        argument = Datum::new(parameter.ty, address);
        cpu.arguments()[index] = argument.clone();
    }
    let is_kernel = cpu.header().prototype(cpu.function()).signature.convention.is_kernel();
    Ok(cpu.cast(argument.bits.low(), Memory::Generic, if is_kernel { Memory::Parameter } else { Memory::Private }))
}
