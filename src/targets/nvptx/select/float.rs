//! Float arithmetic and conversions.

use smallvec::SmallVec;

use super::{build, choose, choose_as_is, foldable, number_type};
use crate::ir::{Editor, Flags, Inst, Keyword, Operand, Type, decline, op};
use crate::pipeline::{Context, Rule};
use crate::targets::nvptx::instructions::{self as ptx, word};

pub(super) const RULES: &[Rule] = &[
    CONTRACT,
    Rule::optimizing(
        "reciprocal",
        &[op::FDIV],
        reciprocal,
        "One over a value is `rcp`, which is cheaper than a division.",
    ),
    Rule::lowering(
        "approximate",
        &[op::FDIV, op::FSQRT, op::FRSQRT, op::FSIN, op::FCOS, op::FEXP2, op::FLOG2],
        approximate,
        "The operation need not be exact, so the fast approximation does.",
    )
    .inexact(),
    Rule::lowering(
        "multiply-add",
        &[op::FMULADD],
        arithmetic,
        "The input leaves fusing to the target, and `fma` is one instruction.",
    )
    .inexact(),
    Rule::lowering(
        "float",
        &[
            op::FADD,
            op::FSUB,
            op::FMUL,
            op::FDIV,
            op::FMA,
            op::FSQRT,
            op::FNEG,
            op::FABS,
            op::FMINNUM,
            op::FMAXNUM,
            op::FMINIMUMNUM,
            op::FMAXIMUMNUM,
            op::FMINIMUM,
            op::FMAXIMUM,
        ],
        arithmetic,
        "PTX has this operation. An explicit `rn` also keeps ptxas from fusing it with its neighbours.",
    ),
    Rule::lowering("copy-sign", &[op::FCOPYSIGN], copy_sign, "PTX's `copysign` takes the sign first."),
    Rule::lowering(
        "convert",
        &[
            op::FPEXT,
            op::FPTRUNC,
            op::FPTOSI,
            op::FPTOUI,
            op::SITOFP,
            op::UITOFP,
            op::FFLOOR,
            op::FCEIL,
            op::FTRUNC,
            op::FRINT,
            op::FNEARBYINT,
            op::FROUNDEVEN,
        ],
        convert,
        "`cvt` converts between any two types, and rounds to a whole number too.",
    ),
];

const CONTRACT: Rule = Rule::optimizing(
    "contract-fma",
    &[op::FADD, op::FSUB],
    contract,
    "Both operations allow contraction, so they become one `fma`, which rounds once.",
)
.inexact();

/// `leading` modifiers, then `ftz` if the function flushes subnormal floats to zero, then the `types`.
pub(super) fn modifiers(
    edit: &mut Editor,
    cx: &Context,
    leading: &[Keyword],
    types: &[Keyword],
) -> SmallVec<[Keyword; 8]> {
    let mut modifiers = SmallVec::from_slice(leading);
    if types.contains(&word::F32) && !types.contains(&word::BF16) {
        let function = &cx.header[edit.global];
        let mode = function.attribute("denormal-fp-math-f32").or_else(|| function.attribute("denormal-fp-math"));
        if mode.is_some_and(|mode| mode.starts_with("preserve-sign")) {
            edit.mark_inexact();
            modifiers.push(word::FTZ);
        }
    }
    modifiers.extend_from_slice(types);
    modifiers
}

fn arithmetic(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let rounding: &[Keyword] = if edit.flags(inst).contains(Flags::CONTRACT) { &[] } else { &[word::RN] };
    let (opcode, leading): (_, &[Keyword]) = match edit.opcode(inst) {
        op::FADD => (ptx::ADD, rounding),
        op::FSUB => (ptx::SUB, rounding),
        op::FMUL => (ptx::MUL, rounding),
        op::FDIV => (ptx::DIV, &[word::RN]),
        op::FSQRT => (ptx::SQRT, &[word::RN]),
        op::FMA | op::FMULADD => (ptx::FMA, &[word::RN]),
        op::FNEG => (ptx::NEG, &[]),
        op::FABS => (ptx::ABS, &[]),
        op::FMINNUM | op::FMINIMUMNUM | op::FMINIMUM => (ptx::MIN, &[]),
        _ => (ptx::MAX, &[]),
    };
    let ty = number_type(edit.result_type(inst), true);
    let keeps_nan = matches!(edit.opcode(inst), op::FMINIMUM | op::FMAXIMUM);
    let modifiers = modifiers(edit, cx, leading, &[word::KEEP_NAN, ty][usize::from(!keeps_nan)..]);
    choose_as_is(edit, inst, opcode, &modifiers)
}

fn approximate(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let ty = edit.result_type(inst);
    let opcode = match edit.opcode(inst) {
        op::FDIV | op::FSQRT if ty != Type::F32 || !edit.flags(inst).contains(Flags::AFN) => return None,
        op::FDIV => ptx::DIV,
        op::FSQRT => ptx::SQRT,
        op::FRSQRT => ptx::RSQRT,
        op::FSIN => ptx::SIN,
        op::FCOS => ptx::COS,
        op::FEXP2 => ptx::EX2,
        _ => ptx::LG2,
    };
    let modifiers = modifiers(edit, cx, &[word::APPROX], &[number_type(ty, true)]);
    choose_as_is(edit, inst, opcode, &modifiers)
}

fn reciprocal(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let [_, divisor] = edit.unpack(inst).filter(|[one, _]| one.as_float() == Some(1.0))?;
    let ty = edit.result_type(inst);
    let is_rough = |edit: &Editor, inst| ty == Type::F32 && edit.flags(inst).contains(Flags::AFN);
    let root = edit
        .definition(divisor)
        .filter(|&root| edit.opcode(root) == op::FSQRT && is_rough(edit, root) && is_rough(edit, inst));
    let (opcode, source) = root.map_or((ptx::RCP, divisor), |root| (ptx::RSQRT, edit.source(root, 0)));
    let rounding = if is_rough(edit, inst) { word::APPROX } else { word::RN };
    if rounding == word::APPROX {
        edit.mark_inexact();
    }
    let modifiers = modifiers(edit, cx, &[rounding], &[number_type(ty, true)]);
    choose(edit, inst, opcode, &[source], &modifiers)
}

fn contract(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let ([first, second], ty) = (edit.unpack(inst)?, edit.result_type(inst));
    let subtracts = edit.opcode(inst) == op::FSUB;
    let product = |operand| foldable::<2>(edit, operand, op::FMUL).zip(edit.definition(operand));
    let ((factors, multiply), mut addend, is_second) = product(first)
        .map(|found| (found, second, false))
        .or_else(|| product(second).map(|found| (found, first, true)))?;
    if !(edit.flags(inst) & edit.flags(multiply)).contains(Flags::CONTRACT) {
        decline!(
            edit,
            CONTRACT.id,
            inst,
            "An `fma` would round differently, and the two operations do not both have the `contract` flag."
        );
        return None;
    }
    let [mut left, right] = factors;
    if subtracts {
        (ty.bits() > 16).then_some(())?;
        let negated = if is_second { &mut left } else { &mut addend };
        *negated = match negated.as_float() {
            Some(constant) => Operand::float(ty, -constant),
            None => build(edit, ptx::NEG, ty, &[*negated], &[number_type(ty, true)]),
        };
    }
    let modifiers = modifiers(edit, cx, &[word::RN], &[number_type(ty, true)]);
    choose(edit, inst, ptx::FMA, &[left, right, addend], &modifiers)
}

fn copy_sign(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [magnitude, sign] = edit.unpack(inst)?;
    choose(edit, inst, ptx::COPYSIGN, &[sign, magnitude], &[number_type(edit.ty(sign), true)])
}

fn convert(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let opcode = edit.opcode(inst);
    let rounding: &[Keyword] = match opcode {
        op::FPEXT => &[],
        op::FPTRUNC | op::SITOFP | op::UITOFP => &[word::RN],
        op::FPTOSI | op::FPTOUI | op::FTRUNC => &[word::RZI],
        op::FFLOOR => &[word::RMI],
        op::FCEIL => &[word::RPI],
        _ => &[word::RNI],
    };
    let types = [edit.result_type(inst), edit.ty(edit.source(inst, 0))]
        .map(|ty| number_type(ty, matches!(opcode, op::FPTOSI | op::SITOFP)));
    let modifiers = modifiers(edit, cx, rounding, &types);
    choose_as_is(edit, inst, ptx::CVT, &modifiers)
}
