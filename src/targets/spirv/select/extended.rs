//! Operations that become functions of the environment's extended instruction set: `OpenCL.std` or `GLSL.std.450`.

use super::{build_extended, calling, splat, target};
use crate::ir::{Attributes, Editor, Flags, Inst, Keyword, Opcode, Operand, SlotData, SlotKind, Type, op};
use crate::pipeline::{Context, Rule};
use crate::targets::spirv::Spirv;
use crate::targets::spirv::instructions::*;
use crate::targets::spirv::words::{cl, glsl};

macro_rules! functions {
    ($($opcode:ident $opencl:tt $glsl:tt,)*) => {
        const ROOTS: &[Opcode] = &[$(op::$opcode,)*];
        /// For each of [`ROOTS`], its function in `OpenCL.std` and in `GLSL.std.450`.
        pub static FUNCTIONS: &[(Opcode, [Option<Keyword>; 2])] =
            &[$((op::$opcode, [functions!(cl $opencl), functions!(glsl $glsl)]),)*];
    };
    ($set:ident -) => { None };
    ($set:ident $name:ident) => { Some($set::$name) };
}

// GLSL's `Round` may round halves either way, so it does not stand for `llvm.round`.
functions! {
    SMIN s_min SMin, SMAX s_max SMax, UMIN u_min UMin, UMAX u_max UMax, ABS s_abs SAbs,
    UMULH u_mul_hi -, SMULH s_mul_hi -, CTLZ clz -, CTTZ ctz -,
    UADDSAT u_add_sat -, SADDSAT s_add_sat -, USUBSAT u_sub_sat -, SSUBSAT s_sub_sat -,
    FABS fabs FAbs, FCOPYSIGN copysign -, FMA fma Fma, FMULADD fma Fma, FSQRT sqrt Sqrt, FRSQRT rsqrt InverseSqrt,
    FMINNUM fmin NMin, FMAXNUM fmax NMax, FFLOOR floor Floor, FCEIL ceil Ceil, FTRUNC trunc Trunc, FROUND round -,
    FROUNDEVEN rint RoundEven, FRINT rint RoundEven, FNEARBYINT rint RoundEven, FLDEXP ldexp Ldexp, FPOW pow Pow,
    FEXP exp Exp, FEXP2 exp2 Exp2, FEXP10 exp10 -, FLOG log Log, FLOG2 log2 Log2, FLOG10 log10 -,
    FSIN sin Sin, FCOS cos Cos, FTAN tan Tan, FASIN asin Asin, FACOS acos Acos, FATAN atan Atan, FATAN2 atan2 Atan2,
    FSINH sinh Sinh, FCOSH cosh Cosh, FTANH tanh Tanh, FLENGTH length Length, FDISTANCE distance Distance,
    FNORMALIZE normalize Normalize, FFACEFORWARD - FaceForward, FDEGREES degrees Degrees, FRADIANS radians Radians,
}

pub const RULES: &[Rule] = &[
    Rule::lowering(
        "spirv-rotate",
        &[op::FSHL, op::FSHR],
        rotate,
        "A funnel shift of a value with itself is a rotation, which OpenCL has to the left.",
    ),
    Rule::lowering(
        "spirv-find-bit",
        &[op::CTLZ, op::CTTZ],
        find_bit,
        "GLSL finds the position of a set bit, or -1, from which the count of zeros follows.",
    ),
    Rule::lowering(
        "spirv-base-ten",
        &[op::FEXP10, op::FLOG10],
        base_ten,
        "GLSL has no functions to base 10, so those to base 2 are scaled.",
    )
    .inexact(),
    Rule::lowering(
        "spirv-normalize-zero",
        &[op::FNORMALIZE],
        normalize_zero,
        "GLSL's `Normalize` is undefined for the zero vector, which must stay as it is.",
    ),
    Rule::lowering("spirv-integer-power", &[op::FPOWI], integer_power, "The exponent is an `i32` in each lane.")
        .inexact(),
    Rule::lowering(
        "spirv-frexp",
        &[op::FFREXP],
        frexp,
        "The exponent is an `i32`, which OpenCL's `frexp` returns through a variable.",
    ),
    Rule::lowering(
        "spirv-extended-function",
        ROOTS,
        extended,
        "The environment's extended instruction set has a function that means the same.",
    ),
];

pub fn extended_function(target: &Spirv, opcode: Opcode) -> Option<Keyword> {
    FUNCTIONS.iter().find(|row| row.0 == opcode)?.1[usize::from(target.is_vulkan)]
}

fn extended(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let mut sources = calling(extended_function(target(cx), edit.opcode(inst))?, edit.sources(inst));
    if edit.opcode(inst) == op::FLDEXP {
        sources[2] = exponent(edit, cx, sources[2], edit.result_type(inst));
    }
    edit.rewrite(inst, OpExtInst, &sources);
    Some(())
}

/// An exponent as an `i32` in each lane. One beyond that range overflows any float, so it is clamped.
fn exponent(edit: &mut Editor, cx: &Context, mut number: Operand, shape: Type) -> Operand {
    let ty = edit.ty(number);
    if ty.element_bits() > 32 {
        let clamp = if target(cx).is_vulkan { glsl::SClamp } else { cl::s_clamp };
        let [low, high] = [i32::MIN, i32::MAX].map(|end| Operand::int(ty, end.into()));
        number = build_extended(edit, clamp, ty, &[number, low, high]);
        number = edit.build(OpUConvert, ty.with_element(Type::I32), &[number]);
    } else if ty.element_bits() < 32 {
        number = edit.build(OpSConvert, ty.with_element(Type::I32), &[number]);
    }
    splat(edit, number, shape)
}

fn rotate(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [value, _, mut count] = edit.unpack(inst)?;
    let ty = edit.ty(value);
    if edit.opcode(inst) == op::FSHR {
        count = match count.as_unsigned() {
            Some(bits) => Operand::Const(ty, bits.wrapping_neg() % u64::from(ty.element_bits())),
            None => edit.binary(OpISub, Operand::zero(ty), count),
        };
    }
    edit.rewrite(inst, OpExtInst, &calling(cl::rotate, &[value, count]));
    Some(())
}

fn find_bit(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let ([value], ty) = (edit.unpack(inst).filter(|_| target(cx).is_vulkan)?, edit.result_type(inst));
    if edit.opcode(inst) == op::CTLZ {
        let highest = build_extended(edit, glsl::FindUMsb, ty, &[value]);
        edit.rewrite(inst, OpISub, &[Operand::int(ty, 31), highest]);
    } else {
        let lowest = build_extended(edit, glsl::FindILsb, ty, &[value]);
        edit.rewrite(inst, OpExtInst, &calling(glsl::UMin, &[lowest, Operand::int(ty, 32)]));
    }
    Some(())
}

fn base_ten(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let ([value], ty) = (edit.unpack(inst).filter(|_| target(cx).is_vulkan)?, edit.result_type(inst));
    if edit.opcode(inst) == op::FEXP10 {
        let scaled = edit.binary(OpFMul, value, Operand::float(ty, std::f64::consts::LOG2_10));
        edit.rewrite(inst, OpExtInst, &calling(glsl::Exp2, &[scaled]));
    } else {
        let binary = build_extended(edit, glsl::Log2, ty, &[value]);
        edit.rewrite(inst, OpFMul, &[binary, Operand::float(ty, std::f64::consts::LOG10_2)]);
    }
    Some(())
}

fn normalize_zero(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let [vector] = edit.unpack(inst).filter(|_| target(cx).is_vulkan && !edit.flags(inst).contains(Flags::NNAN))?;
    let ty = edit.ty(vector);
    let length = build_extended(edit, glsl::Length, ty.element(), &[vector]);
    let is_zero = edit.build(OpFOrdEqual, Type::I1, &[length, Operand::zero(ty.element())]);
    let (is_zero, unit) = (splat(edit, is_zero, ty), build_extended(edit, glsl::Normalize, ty, &[vector]));
    edit.rewrite(inst, OpSelect, &[is_zero, vector, unit]);
    Some(())
}

/// GLSL's `Pow` is undefined for a negative base and for 0 to the 0, so those get selects.
fn integer_power(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let ([base, power], ty) = (edit.unpack(inst)?, edit.result_type(inst));
    let power = exponent(edit, cx, power, ty);
    if !target(cx).is_vulkan {
        edit.rewrite(inst, OpExtInst, &calling(cl::pown, &[base, power]));
        return Some(());
    }
    let (size, as_float) = (build_extended(edit, glsl::FAbs, ty, &[base]), edit.build(OpConvertSToF, ty, &[power]));
    let raised = build_extended(edit, glsl::Pow, ty, &[size, as_float]);
    let (truth, lowest) = (ty.with_element(Type::I1), edit.binary_int(OpBitwiseAnd, power, 1));
    let is_odd = edit.build(OpINotEqual, truth, &[lowest, Operand::zero(edit.ty(lowest))]);
    let is_negative = edit.build(OpFOrdLessThan, truth, &[base, Operand::zero(ty)]);
    let (flips, negated) = (edit.binary(OpLogicalAnd, is_odd, is_negative), edit.unary(OpFNegate, raised));
    let signed = edit.build(OpSelect, ty, &[flips, negated, raised]);
    let is_zeroth = edit.build(OpIEqual, truth, &[power, Operand::zero(edit.ty(power))]);
    edit.rewrite(inst, OpSelect, &[is_zeroth, Operand::float(ty, 1.0), signed]);
    Some(())
}

fn frexp(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let (&[fraction, power], value) = (edit.defs(inst).try_into().ok()?, edit.source(inst, 0));
    let ty = edit.ty(value).with_element(Type::I32);
    let word = if edit.ty(power) == ty { power } else { edit.new_value(ty).into() };
    if target(cx).is_vulkan {
        edit.emit(OpExtInst, &[fraction, word], &calling(glsl::FrexpStruct, &[value]));
    } else {
        let access = Attributes::access(ty, 0, cx.header.align_of(ty));
        let slot =
            edit.new_slot(SlotData { ty, ..SlotData::new(SlotKind::Local, cx.header.size_of(ty), access.align) });
        let variable = edit.build(OpVariable, Type::PTR, &[Operand::Slot(slot, 0)]);
        edit.emit_with(OpExtInstMemory, &[fraction], &calling(cl::frexp, &[value, variable]), access);
        edit.emit_with(OpLoad, &[word], &[variable], access);
    }
    if word != power {
        edit.emit(if edit.ty(power).bits() < ty.bits() { OpUConvert } else { OpSConvert }, &[power], &[word]);
    }
    edit.remove(inst);
    Some(())
}
