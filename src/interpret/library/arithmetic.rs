//! The C math library and the compiler's run-time helpers. Nearly all of them are a shared operation by another name.

use crate::interpret::memory::Access;
use crate::interpret::{Cpu, Run};
use crate::ir::eval::{Bits, Datum, Operation, float};
use crate::ir::{Opcode, Type, op};

/// The C names that differ from those of LLVM's intrinsics.
const RENAMED: [(&str, Opcode); 12] = [
    ("fmod", op::FREM),
    ("fmin", op::FMINNUM),
    ("fmax", op::FMAXNUM),
    ("fminimum", op::FMINIMUM),
    ("fmaximum", op::FMAXIMUM),
    ("fminimum_num", op::FMINIMUMNUM),
    ("fmaximum_num", op::FMAXIMUMNUM),
    ("scalbn", op::FLDEXP),
    ("llround", op::LROUND),
    ("llrint", op::LRINT),
    ("labs", op::ABS),
    ("llabs", op::ABS),
];

type Function = fn(f64, f64) -> f64;

/// Those that are no operation of ours.
const OTHERS: [(&str, Function); 9] = [
    ("cbrt", |x, _| libm::cbrt(x)),
    ("expm1", |x, _| libm::expm1(x)),
    ("log1p", |x, _| libm::log1p(x)),
    ("asinh", |x, _| libm::asinh(x)),
    ("acosh", |x, _| libm::acosh(x)),
    ("atanh", |x, _| libm::atanh(x)),
    ("hypot", libm::hypot),
    ("fdim", libm::fdim),
    ("remainder", libm::remainder),
];

/// A helper's name is a stem, the modes of its operands, and perhaps their number: `__fixunsdfdi`, `__udivsi3`.
const HELPERS: [(&str, Opcode, Opcode); 21] = [
    ("add", op::ADD, op::FADD),
    ("sub", op::SUB, op::FSUB),
    ("mul", op::MUL, op::FMUL),
    ("div", op::SDIV, op::FDIV),
    ("udiv", op::UDIV, op::UDIV),
    ("mod", op::SREM, op::FREM),
    ("umod", op::UREM, op::UREM),
    ("ashl", op::SHL, op::SHL),
    ("lshr", op::LSHR, op::LSHR),
    ("ashr", op::ASHR, op::ASHR),
    ("fix", op::FPTOSI, op::FPTOSI),
    ("fixuns", op::FPTOUI, op::FPTOUI),
    ("float", op::SITOFP, op::SITOFP),
    ("floatun", op::UITOFP, op::UITOFP),
    ("extend", op::FPEXT, op::FPEXT),
    ("trunc", op::FPTRUNC, op::FPTRUNC),
    ("sqrt", op::FSQRT, op::FSQRT),
    ("fma", op::FMA, op::FMA),
    ("min", op::SMIN, op::FMINNUM),
    ("max", op::SMAX, op::FMAXNUM),
    ("powi", op::FPOWI, op::FPOWI),
];

const MODES: [(&str, Type); 7] = [
    ("si", Type::I32),
    ("di", Type::I64),
    ("ti", Type::I128),
    ("hf", Type::F16),
    ("bf", Type::BF16),
    ("sf", Type::F32),
    ("df", Type::F64),
];

/// `None` if there is no such function.
pub fn call(cpu: &mut Cpu, name: &str, arguments: &[Datum], result: Type) -> Option<Run<Bits>> {
    let name = match name {
        "__gnu_h2f_ieee" => "extendhfsf2",
        "__gnu_f2h_ieee" => "truncsfhf2",
        _ => ["__hexagon_", "__nv_", "__"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name),
    };
    if let Some((opcode, source, result)) = helper(name) {
        // A `half` may travel as an integer, so the name says more about the types than the signature does.
        let retyped = |(index, argument): (usize, &Datum)| match index > 0 && opcode == op::FPOWI {
            true => argument.clone(),
            false => Datum { ty: source, bits: argument.bits.field(0, source.bits()) },
        };
        return Some(apply(cpu, opcode.into(), result, arguments.iter().enumerate().map(retyped).collect()));
    }
    let names = [Some(name), name.strip_suffix('f')];
    if let Some(opcode) = names.into_iter().flatten().find_map(operation) {
        return Some(match (opcode, arguments) {
            (op::FFREXP, [number, exponent]) => split(cpu, number, exponent.bits.low()),
            _ => apply(cpu, opcode.into(), result, arguments.to_vec()),
        });
    }
    let function = OTHERS.iter().find(|other| names.contains(&Some(other.0)))?.1;
    let number = |index: usize| arguments.get(index).map_or(Ok(0.0), |it| float::decode(it.ty, it.bits.low()));
    let bits = number(0).and_then(|x| float::encode(result, function(x, number(1)?)));
    Some(bits.map(Bits::from).map_err(Into::into))
}

fn apply(cpu: &mut Cpu, operation: Operation, result: Type, sources: Vec<Datum>) -> Run<Bits> {
    cpu.record.approximate |= float::is_approximate(operation.opcode);
    cpu.program.compute(operation, Type::VOID, result, sources, &mut false)
}

/// `frexp`
fn split(cpu: &mut Cpu, number: &Datum, exponent_address: u64) -> Run<Bits> {
    let exponent = apply(cpu, Operation { second: true, ..op::FFREXP.into() }, Type::I32, vec![number.clone()])?;
    exponent.to_bytes(cpu.reach(Access::bytes(exponent_address, 4), true)?);
    apply(cpu, op::FFREXP.into(), number.ty, vec![number.clone()])
}

fn operation(name: &str) -> Option<Opcode> {
    let mut math = (op::FABS.0..=op::FTANH.0).map(Opcode).chain([op::ABS]);
    let renamed = RENAMED.iter().find(|entry| entry.0 == name).map(|entry| entry.1);
    renamed.or_else(|| math.find(|opcode| op::ROWS[usize::from(opcode.0)].spelling.strip_prefix("llvm.") == Some(name)))
}

/// The operation of a helper, with the types of its sources and of its result.
fn helper(name: &str) -> Option<(Opcode, Type, Type)> {
    let last_mode = |name: &'_ str| MODES.iter().find(|mode| name.ends_with(mode.0)).map(|mode| mode.1);
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let result = last_mode(name)?;
    let name = &name[..name.len() - 2];
    let (stem, source) = last_mode(name).map_or((name, result), |source| (&name[..name.len() - 2], source));
    let &(_, on_integers, on_floats) = HELPERS.iter().find(|helper| helper.0 == stem)?;
    Some((if source.is_int() { on_integers } else { on_floats }, source, result))
}
