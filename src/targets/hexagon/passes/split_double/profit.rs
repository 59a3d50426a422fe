//! What splitting a partition gains and costs, term by term.

use rustc_hash::FxHashSet;

use super::partitions::is_splittable;
use crate::analysis::{Cfg, Loops};
use crate::ir::{Function, Inst, Operand, Value, op};
use crate::sorting::Sorting;
use crate::targets::hexagon::constants::halves;
use crate::targets::hexagon::instructions::*;

const INDUCTION: i64 = -30;
const HALF_IN_FIXED_USE: i64 = -2;
const LOOP_PHI_WITH_FIXED_USE: i64 = -20;

pub struct Term {
    pub member: Value,
    pub inst: Inst,
    pub reason: &'static str,
    pub profit: i64,
}

/// A word of all zeros or all ones often makes the operation on it disappear.
fn constant_half(half: Operand) -> Option<i64> {
    half.imm().filter(|&number| matches!(number as i32, 0 | -1)).map(|_| 10)
}

/// The profit of a constant or a combine; `None` for any other instruction.
fn of_constructor(function: &Function, inst: Inst) -> Option<i64> {
    let sum = |words: &[Operand]| words.iter().filter_map(|&half| constant_half(half)).sum();
    Some(match (function.opcode(inst), function.sources(inst)) {
        (A2_tfrpi | CONST64, &[Operand::Imm(number)]) => sum(&halves(number).map(Operand::Imm)),
        (A2_combineii | A4_combineii, words) => sum(words),
        (A4_combineir, &[constant, _]) | (A4_combineri, &[_, constant]) => constant_half(constant).unwrap_or(2),
        (A2_combinew, _) => 2,
        _ => return None,
    })
}

fn of_instruction(function: &Function, inst: Inst) -> i64 {
    match (function.opcode(inst), function.sources(inst)) {
        (A2_sxtw, _) => 3,
        (op::COPY, [Operand::Part(..)]) => 10,
        (A2_andp | A2_orp | A2_xorp, operands) => {
            operands.iter().filter_map(|&operand| of_constructor(function, function.definition(operand)?)).sum()
        }
        (S2_asl_i_p | S2_asr_i_p | S2_lsr_i_p, &[_, Operand::Imm(count)]) => match count {
            0 | 32 => 10,
            16 => 5,
            48 => 7,
            _ => -10,
        },
        (S2_asl_i_p_or, &[.., Operand::Imm(0 | 32)]) => 10,
        (S2_asl_i_p_or | L2_loadrd_io | S2_storerd_io, _) => -1,
        (L2_loadrd_pi | S2_storerd_pi, _) => 2,
        _ => of_constructor(function, inst).unwrap_or(0),
    }
}

/// The pairs that count a loop's trips: a header phi whose sum the latch compares, and that comparison's operands.
pub fn induction_registers(function: &Function, cfg: &Cfg, loops: &Loops) -> FxHashSet<Value> {
    let mut inductions = FxHashSet::default();
    for one in loops.inner_first() {
        let Some(compared) =
            loops.latch(one, cfg).and_then(|latch| compared_pairs(function, function.terminator(latch)?))
        else {
            continue;
        };
        let sums = compared.iter().filter_map(|&operand| function.defined_by::<2>(operand, A2_addp));
        let is_header_phi = |inst| function.opcode(inst) == op::PHI && function.block_of(inst) == loops.header(one);
        let phis: Vec<Operand> =
            sums.flatten().filter(|&term| function.definition(term).is_some_and(is_header_phi)).collect();
        if !phis.is_empty() {
            inductions.extend(phis.iter().chain(&compared).filter_map(|operand| operand.value()));
        }
    }
    inductions
}

fn compared_pairs(function: &Function, jump: Inst) -> Option<[Operand; 2]> {
    let condition = matches!(function.opcode(jump), J2_jumpt | J2_jumpf).then(|| function.source(jump, 0))?;
    let comparison = function.definition(function.defined_by(condition, C2_not).map_or(condition, |[plain]| plain))?;
    matches!(function.opcode(comparison), C2_cmpeqp | C2_cmpgtp | C2_cmpgtup).then(|| function.unpack(comparison))?
}

pub fn terms(
    function: &Function,
    members: &[Value],
    splits_memory: bool,
    inductions: &FxHashSet<Value>,
    loops: &Loops,
) -> Vec<Term> {
    let (mut terms, mut loop_phis, mut has_fixed_use) = (Vec::new(), Vec::new(), false);
    for &member in members {
        let Some(definition) = function.definition(member) else { continue };
        let term = |inst, reason, profit| Term { member, inst, reason, profit };
        terms.push(term(definition, "definition", of_instruction(function, definition)));
        terms.extend(inductions.contains(&member).then(|| term(definition, "induction register", INDUCTION)));
        let first_use = terms.len();
        for (user, index) in function.uses(member) {
            if is_splittable(function, user, splits_memory) {
                terms.push(term(user, "use", of_instruction(function, user)));
                if function.opcode(user) == op::PHI && loops.is_header(function.block_of(user)) {
                    loop_phis.push(term(user, "use in a loop-header phi, with a fixed use", LOOP_PHI_WITH_FIXED_USE));
                }
            } else {
                has_fixed_use = true;
                terms.push(match function.source(user, index) {
                    Operand::Part(..) => term(user, "fixed use of a half", HALF_IN_FIXED_USE),
                    _ => term(user, "fixed use", 0),
                });
            }
        }
        // The order of a value's uses means nothing, so the remark gives them one.
        terms[first_use..].order_by(|term| (function.opcode(term.inst), term.profit));
    }
    terms.extend(loop_phis.into_iter().filter(|_| has_fixed_use));
    terms
}
