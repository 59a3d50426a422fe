//! Arithmetic, logic, comparisons and conversions.

use super::{Kind, Modifiers, ptx, word};
use crate::interpret::{Cpu, Meaning, Run, fault};
use crate::ir::eval::{Operation, float};
use crate::ir::{Keyword, Opcode, Predicate, Type, bit_mask, op, sign_extend};

/// Each comparison on floats, on signed integers and on unsigned ones.
const COMPARISONS: [(Keyword, [Predicate; 3]); 14] = [
    (word::EQ, [Predicate::F_OEQ, Predicate::EQ, Predicate::EQ]),
    (word::NE, [Predicate::F_ONE, Predicate::NE, Predicate::NE]),
    (word::LT, [Predicate::F_OLT, Predicate::SLT, Predicate::ULT]),
    (word::LE, [Predicate::F_OLE, Predicate::SLE, Predicate::ULE]),
    (word::GT, [Predicate::F_OGT, Predicate::SGT, Predicate::UGT]),
    (word::GE, [Predicate::F_OGE, Predicate::SGE, Predicate::UGE]),
    (word::EQU, [Predicate::F_UEQ; 3]),
    (word::NEU, [Predicate::F_UNE; 3]),
    (word::LTU, [Predicate::F_ULT; 3]),
    (word::LEU, [Predicate::F_ULE; 3]),
    (word::GTU, [Predicate::F_UGT; 3]),
    (word::GEU, [Predicate::F_UGE; 3]),
    (word::NUM, [Predicate::F_ORD; 3]),
    (word::NAN, [Predicate::F_UNO; 3]),
];

impl Kind {
    fn choose<T>(self, [float, signed, unsigned]: [T; 3]) -> T {
        match self.signed {
            _ if self.ty.is_float() => float,
            true => signed,
            false => unsigned,
        }
    }
}

/// The shared operation that an instruction is, but for flushing subnormal floats.
fn shared(opcode: Opcode, modifiers: Modifiers) -> Option<Opcode> {
    Some(modifiers.kind.choose(match opcode {
        ptx::ADD => [op::FADD, op::ADD, op::ADD],
        ptx::SUB => [op::FSUB, op::SUB, op::SUB],
        ptx::MUL if modifiers.has(word::WIDE) => return None,
        ptx::MUL if modifiers.has(word::HI) => [op::FMUL, op::SMULH, op::UMULH],
        ptx::MUL => [op::FMUL, op::MUL, op::MUL],
        ptx::DIV => [op::FDIV, op::SDIV, op::UDIV],
        ptx::REM => [op::FREM, op::SREM, op::UREM],
        ptx::MIN if modifiers.has(word::KEEP_NAN) => [op::FMINIMUM; 3],
        ptx::MAX if modifiers.has(word::KEEP_NAN) => [op::FMAXIMUM; 3],
        ptx::MIN => [op::FMINIMUMNUM, op::SMIN, op::UMIN],
        ptx::MAX => [op::FMAXIMUMNUM, op::SMAX, op::UMAX],
        ptx::ABS => [op::FABS, op::ABS, op::ABS],
        ptx::NEG if modifiers.kind.ty.is_float() => [op::FNEG; 3],
        ptx::FMA => [op::FMA; 3],
        ptx::SQRT => [op::FSQRT; 3],
        ptx::RSQRT => [op::FRSQRT; 3],
        ptx::SIN => [op::FSIN; 3],
        ptx::COS => [op::FCOS; 3],
        ptx::EX2 => [op::FEXP2; 3],
        ptx::LG2 => [op::FLOG2; 3],
        ptx::AND => [op::AND; 3],
        ptx::OR => [op::OR; 3],
        ptx::XOR => [op::XOR; 3],
        ptx::BREV => [op::BITREVERSE; 3],
        _ => return None,
    }))
}

pub fn meaning(opcode: Opcode, modifiers: Modifiers) -> Meaning {
    let ty = modifiers.kind.ty;
    match (shared(opcode, modifiers), modifiers.find(&COMPARISONS)) {
        _ if ty == Type::VOID => Meaning::Unknown,
        (Some(shared), _) if !modifiers.has(word::FTZ) => Meaning::Typed(shared, ty, ty),
        (_, Some(predicates)) if opcode == ptx::SETP && !modifiers.has(word::FTZ) => {
            Meaning::Compare(modifiers.kind.choose(predicates), Some(ty))
        }
        _ => Meaning::Custom(|cpu| {
            let sources = [0, 1, 2, 3].map(|source| if source < cpu.source_count() { cpu.get(source) } else { 0 });
            let bits = compute(cpu, cpu.opcode(), Modifiers::current(cpu), sources)?;
            cpu.set(0, bits);
            Ok(())
        }),
    }
}

/// With `ftz`, a subnormal `f32` is the zero of its sign.
fn flush(modifiers: Modifiers, ty: Type, bits: u64) -> u64 {
    if modifiers.has(word::FTZ) && ty == Type::F32 && bits & 0x7F80_0000 == 0 { bits & 1 << 31 } else { bits }
}

pub fn compute(cpu: &mut Cpu, opcode: Opcode, modifiers: Modifiers, sources: [u64; 4]) -> Run<u64> {
    let (kind, ty, width) = (modifiers.kind, modifiers.kind.ty, modifiers.kind.ty.bits());
    let [a, b, c] = [0, 1, 2].map(|source| flush(modifiers, ty, kind.extend(sources[source])));
    if modifiers.has(word::RZ) && opcode != ptx::CVT {
        return fault("the interpreter's arithmetic only rounds to nearest");
    }
    let count = sources[1] & bit_mask(32);
    let mut apply = |shared: Opcode, sources: &[u64]| Ok(flush(modifiers, ty, cpu.compute(shared, ty, ty, sources)?));
    Ok(match opcode {
        _ if let Some(shared) = shared(opcode, modifiers) => return apply(shared, &[a, b, c]),
        ptx::RCP => return apply(op::FDIV, &[float::encode(ty, 1.0)?, a]),
        ptx::COPYSIGN => return apply(op::FCOPYSIGN, &[b, a]),
        ptx::MUL => a.wrapping_mul(b),
        ptx::MAD if modifiers.has(word::HI) => {
            apply(kind.choose([op::FMUL, op::SMULH, op::UMULH]), &[a, b])?.wrapping_add(c)
        }
        ptx::MAD => a.wrapping_mul(b).wrapping_add(sources[2]),
        ptx::NEG => a.wrapping_neg(),
        ptx::NOT => !a,
        ptx::SHR if kind.signed => (a as i64 >> count.min(63)) as u64,
        ptx::SHL | ptx::SHR if count >= width.into() => 0,
        ptx::SHL => a << count,
        ptx::SHR => a >> count,
        ptx::SHF => {
            let (pair, count) = (b << 32 | a, if modifiers.has(word::WRAP) { c & 31 } else { c.min(32) });
            if modifiers.has(word::LEFT) { pair << count >> 32 } else { pair >> count }
        }
        ptx::BFE => extract_field(kind, a, (b & 0xFF) as u32, (c & 0xFF) as u32),
        ptx::BFI => {
            let placed = |bits: u64| bits.checked_shl((c & 0xFF) as u32).unwrap_or(0);
            let mask = placed(bit_mask((sources[3] & 0xFF) as u32));
            b & !mask | placed(a) & mask
        }
        ptx::PRMT => (0..4).fold(0, |word, byte| word | pick_byte(b << 32 | a, c >> (4 * byte)) << (8 * byte)),
        ptx::POPC => a.count_ones().into(),
        ptx::CLZ => (a.leading_zeros() - (64 - width)).into(),
        ptx::SELP => sources[usize::from(sources[2] & 1 == 0)],
        ptx::SETP | ptx::SETP_LOGIC => compare(cpu, modifiers, a, b, sources[2] & 1)?,
        ptx::CVT => modifiers.result.extend(flush(modifiers, modifiers.result.ty, convert(cpu, modifiers, a)?)),
        _ => return fault(format!("the interpreter cannot run {}", cpu.function().info(cpu.inst()).name)),
    })
}

/// Bits past the register's end, like those past the field's, are zero or copies of the sign.
fn extract_field(kind: Kind, value: u64, start: u32, length: u32) -> u64 {
    match kind.signed {
        _ if length == 0 => 0,
        true => sign_extend((value as i64 >> start.min(63)) as u64, length) as u64,
        false => value.checked_shr(start).unwrap_or(0) & bit_mask(length),
    }
}

/// The byte that a selector's low three bits name or, with its fourth, eight copies of that byte's sign.
fn pick_byte(bytes: u64, selector: u64) -> u64 {
    let byte = bytes >> (8 * (selector & 7)) & 0xFF;
    if selector & 8 == 0 { byte } else { 0xFF * (byte >> 7) }
}

fn compare(cpu: &mut Cpu, modifiers: Modifiers, a: u64, b: u64, other: u64) -> Run<u64> {
    let Some(predicates) = modifiers.find(&COMPARISONS) else { return fault("`setp` names no comparison") };
    let (opcode, predicate) =
        (modifiers.kind.choose([op::FCMP, op::ICMP, op::ICMP]), modifiers.kind.choose(predicates));
    let holds = cpu.compute(Operation { predicate, ..opcode.into() }, Type::I1, modifiers.kind.ty, &[a, b])?;
    Ok(modifiers
        .find(&[(word::AND, holds & other), (word::OR, holds | other), (word::XOR, holds ^ other)])
        .unwrap_or(holds))
}

/// A conversion to an integer clamps, and turns NaN into 0.
fn convert(cpu: &mut Cpu, modifiers: Modifiers, mut bits: u64) -> Run<u64> {
    let (from, to) = (modifiers.kind, modifiers.result);
    let roundings =
        [(word::RNI, op::FROUNDEVEN), (word::RZI, op::FTRUNC), (word::RMI, op::FFLOOR), (word::RPI, op::FCEIL)];
    if let Some(rounding) = modifiers.find(&roundings) {
        bits = cpu.compute(rounding, from.ty, from.ty, &[bits])?;
    }
    let opcode = match (from.ty.is_float(), to.ty.is_float()) {
        (false, false) => return Ok(bits),
        (true, _) => to.choose([op::FPTRUNC, op::FPTOSI_SAT, op::FPTOUI_SAT]),
        (false, _) => from.choose([op::FPTRUNC, op::SITOFP, op::UITOFP]),
    };
    let nearest = cpu.compute(opcode, to.ty, from.ty, &[bits])?;
    if !modifiers.has(word::RZ) || !to.ty.is_float() {
        return Ok(nearest);
    }
    // Rounding toward zero is one step back from a nearest float that overshoots.
    let size = float::decode(to.ty, nearest)?.abs();
    let overshoots = match from.ty.is_float() {
        true => size > float::decode(from.ty, bits)?.abs(),
        false => size as u128 > u128::from(if from.signed { (bits as i64).unsigned_abs() } else { bits }),
    };
    Ok(nearest - u64::from(overshoots))
}
