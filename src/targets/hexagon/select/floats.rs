//! Arithmetic, comparisons and conversions of `float` and `double`, which live in the same registers as integers.

use super::super::constants::in_register;
use super::super::instructions::*;
use super::build::*;
use super::conditions::select_inverted_if;
use crate::ir::{Editor, Flags, Function, Inst, Opcode, Operand, Operands, Predicate, Type, op};
use crate::pipeline::{Context, Rule};

pub const RULES: &[Rule] = &[
    Rule::optimizing(
        "contract-multiply-add",
        &[op::FADD, op::FSUB],
        contract,
        "Both operations allow contraction, so one instruction multiplies and adds, rounding once.",
    )
    .inexact(),
    Rule::lowering(
        "fused-multiply-add",
        &[op::FMA],
        multiply_add,
        "One instruction multiplies and adds, rounding once.",
    ),
    Rule::lowering(
        "fuse-multiply-add",
        &[op::FMULADD],
        multiply_add,
        "`fmuladd` may round once, and one instruction does that.",
    )
    .inexact(),
    Rule::lowering(
        "multiply-doubles",
        &[op::FMUL],
        multiply_doubles,
        "The multiplier takes 32 bits at a time, so a product of doubles is built from four partial products.",
    ),
    Rule::lowering(
        "float-operation",
        &[op::FADD, op::FSUB, op::FMUL, op::FMINNUM, op::FMAXNUM, op::FMINIMUMNUM, op::FMAXIMUMNUM],
        arithmetic,
        "The core has an instruction for this operation.",
    ),
    Rule::lowering("float-sign", &[op::FNEG, op::FABS], sign, "Only the sign bit changes."),
    Rule::lowering(
        "float-compare",
        &[op::FCMP],
        compare,
        "The core tests for equal, greater, greater or equal, and unordered; the other conditions are made from those.",
    ),
    Rule::lowering(
        "float-convert",
        &[op::FPEXT, op::FPTRUNC, op::SITOFP, op::UITOFP, op::FPTOSI, op::FPTOUI],
        convert,
        "The core has an instruction for this conversion.",
    ),
];

fn arithmetic(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let opcodes = match edit.opcode(inst) {
        op::FADD => [F2_sfadd, F2_dfadd],
        op::FSUB => [F2_sfsub, F2_dfsub],
        op::FMUL => [F2_sfmpy; 2],
        op::FMINNUM | op::FMINIMUMNUM => [F2_sfmin, F2_dfmin],
        _ => [F2_sfmax, F2_dfmax],
    };
    let sources: [Operand; 2] = edit.unpack(inst)?;
    select(edit, inst, opcodes[usize::from(gives_pair(edit, inst))], &sources)
}

fn contract(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let allows = |inst| edit.flags(inst).contains(Flags::CONTRACT) && edit.result_type(inst) == Type::F32;
    let fused = |addend, product| {
        let [left, right] = foldable(edit, inst, product, op::FMUL)?;
        (allows(inst) && allows(edit.definition(product)?)).then_some([addend, left, right])
    };
    let [left, right] = edit.unpack(inst)?;
    match edit.opcode(inst) {
        op::FADD => select(edit, inst, F2_sffma, &either([left, right], fused)?),
        _ => select(edit, inst, F2_sffms, &fused(left, right)?),
    }
}

fn multiply_add(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [left, right, addend] = edit.unpack(inst).filter(|_| edit.result_type(inst) == Type::F32)?;
    match either([left, right], |negated, other| Some((edit.defined_by(negated, op::FNEG)?, other))) {
        Some(([factor], other)) => select(edit, inst, F2_sffms, &[addend, factor, other]),
        None => select(edit, inst, F2_sffma, &[addend, left, right]),
    }
}

fn is_never_subnormal(function: &Function, double: Operand) -> bool {
    let is_converted = |inst| matches!(function.opcode(inst), op::SITOFP | op::UITOFP | op::FPEXT);
    function.definition(double).is_some_and(is_converted)
        || double.as_float().is_some_and(|number| !number.is_subnormal())
}

fn multiply_doubles(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let [first, second] = constant_last(edit, inst).filter(|_| gives_pair(edit, inst))?;
    let (mut left, mut right) = (in_register(edit, first, Type::I64), in_register(edit, second, Type::I64));
    // `dfmpyfix` matters only where a subnormal factor meets a large one.
    if first != second && !(cx.optimizes() && is_never_subnormal(edit, first) && is_never_subnormal(edit, second)) {
        (left, right) = (build(edit, F2_dfmpyfix, &[left, right]), build(edit, F2_dfmpyfix, &[right, left]));
    }
    // The two products with a low word of zero are zero.
    let mut product = Operand::zero(Type::I64);
    if !(second.as_float().is_some_and(f64::is_normal) && low(edit, second).is_zero()) {
        product = build(edit, F2_dfmpyll, &[left, right]);
        product = build(edit, F2_dfmpylh, &[product, right, left]);
    }
    let product = build(edit, F2_dfmpylh, &[product, left, right]);
    select(edit, inst, F2_dfmpyhh, &[product, left, right])
}

fn sign(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [value] = edit.unpack(inst)?;
    let opcode = if edit.opcode(inst) == op::FNEG { S2_togglebit_i } else { S2_clrbit_i };
    if !gives_pair(edit, inst) {
        return select(edit, inst, opcode, &[value, imm(31)]);
    }
    let top = build(edit, opcode, &[high(edit, value), imm(31)]);
    select_pair(edit, inst, top, low(edit, value))
}

fn compare(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let [predicate, left, right] = edit.unpack(inst)?;
    let predicate = predicate.predicate()?;
    let [equal, greater, at_least, unordered] = match is_pair(edit, left) {
        true => [F2_dfcmpeq, F2_dfcmpgt, F2_dfcmpge, F2_dfcmpuo],
        false => [F2_sfcmpeq, F2_sfcmpgt, F2_sfcmpge, F2_sfcmpuo],
    };
    // A condition that holds for NaN is the inverse of one that does not.
    let inverted = predicate.holds(None);
    match if inverted { predicate.inverse() } else { predicate } {
        Predicate::F_FALSE => forward(edit, inst, if inverted { Operand::TRUE } else { Operand::FALSE }),
        Predicate::F_OEQ => select_inverted_if(edit, inst, inverted, equal, &[left, right]),
        Predicate::F_OGT => select_inverted_if(edit, inst, inverted, greater, &[left, right]),
        Predicate::F_OLT => select_inverted_if(edit, inst, inverted, greater, &[right, left]),
        Predicate::F_OGE => select_inverted_if(edit, inst, inverted, at_least, &[left, right]),
        Predicate::F_OLE => select_inverted_if(edit, inst, inverted, at_least, &[right, left]),
        Predicate::F_ORD => select_inverted_if(edit, inst, !inverted, unordered, &[left, right]),
        _ => {
            let both_ways = [build(edit, greater, &[left, right]), build(edit, greater, &[right, left])];
            select_inverted_if(edit, inst, inverted, C2_or, &both_ways)
        }
    }
}

fn conversion(function: &Function, inst: Inst) -> Opcode {
    // From a word to a word, then to a pair; then the same from a pair.
    let opcodes = match function.opcode(inst) {
        op::SITOFP => [F2_conv_w2sf, F2_conv_w2df, F2_conv_d2sf, F2_conv_d2df],
        op::UITOFP => [F2_conv_uw2sf, F2_conv_uw2df, F2_conv_ud2sf, F2_conv_ud2df],
        op::FPTOSI => [F2_conv_sf2w_chop, F2_conv_sf2d_chop, F2_conv_df2w_chop, F2_conv_df2d_chop],
        op::FPTOUI => [F2_conv_sf2uw_chop, F2_conv_sf2ud_chop, F2_conv_df2uw_chop, F2_conv_df2ud_chop],
        op::FPEXT => return F2_conv_sf2df,
        _ => return F2_conv_df2sf,
    };
    opcodes[2 * usize::from(is_pair(function, function.source(inst, 0))) + usize::from(gives_pair(function, inst))]
}

fn convert(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let sources = Operands::from_slice(edit.sources(inst));
    select(edit, inst, conversion(edit, inst), &sources)
}
