//! The last step of selection: every operand becomes whole lanes that an instruction can name.

use super::super::Amdil;
use super::super::instructions as il;
use super::super::memory::through_aliases;
use super::super::registers::{constant_lane, lane_count};
use crate::diagnostic::Result;
use crate::ir::{Constant, Editor, GlobalId, Inst, Opcode, Operand, Type, explain, op};
use crate::pipeline::{Context, Rule};

pub const RULES: &[Rule] = &[WHOLE_LANES];

const WHOLE_LANES: Rule = Rule::essential(
    "whole-lanes",
    "A narrow value takes a whole lane, and a variable's address is counted from the start of the data segment.",
);

fn in_whole_lanes(ty: Type) -> Type {
    if (1..32).contains(&ty.element_bits()) { ty.with_element(Type::I32) } else { ty }
}

pub fn leave_only_lanes(edit: &mut Editor, cx: &Context) -> Result<()> {
    for inst in edit.list_insts() {
        for index in 0..edit.defs(inst).len() {
            if let Operand::Value(value) = edit.defs(inst)[index] {
                edit.set_type(value, in_whole_lanes(edit.ty(value)));
            }
        }
        for index in usize::from(edit.opcode(inst) == il::CALL)..edit.sources(inst).len() {
            let constant = edit.source(inst, index);
            if constant.is_constant() {
                let lanes = constant_in_lanes(edit, cx, inst, index)?;
                if lanes != constant {
                    edit.set_source(inst, index, lanes);
                }
            }
        }
    }
    if edit.has_unexplained_edits() {
        explain!(edit, WHOLE_LANES.id, "{}", WHOLE_LANES.explanation);
    }
    Ok(())
}

fn constant_in_lanes(edit: &mut Editor, cx: &Context, inst: Inst, index: usize) -> Result<Operand> {
    let constant = edit.source(inst, index);
    let ty = in_whole_lanes(edit.ty(constant));
    let literal = match constant {
        Operand::Global(_, global, _) if is_in_data_segment(edit, cx, inst, global)? => {
            return Ok(in_register(edit, inst, index, il::DATA_ADDRESS, constant));
        }
        Operand::Global(..) => constant,
        Operand::Const(old, _) if old == ty => constant,
        _ if constant.is_undefined() => Operand::Undef(ty),
        _ => {
            let lanes = (0..lane_count(ty)).map(|lane| constant_lane(&edit.constants, constant, lane));
            let lanes = lanes.map(|bits| Some(Operand::Const(ty.element(), bits?.into()))).collect::<Option<Vec<_>>>();
            let lanes = lanes.ok_or_else(|| edit.error(inst, "AMD IL has no literal for a vector of addresses"))?;
            if ty.is_vector() { edit.constant(ty, Constant::Elements(lanes.into())) } else { lanes[0] }
        }
    };
    // A later pass may put a phi's input where a lane of its result was read, and only a register has lanes.
    let needs_register = edit.opcode(inst) == op::PHI && lane_count(ty) > 1 && !literal.is_undefined();
    Ok(if needs_register { in_register(edit, inst, index, il::MOVE, literal) } else { literal })
}

fn is_in_data_segment(edit: &Editor, cx: &Context, inst: Inst, global: GlobalId) -> Result<bool> {
    let (global, _) = through_aliases(cx.header, global);
    if cx.header[global].variable().is_none() {
        let problem = edit.error(inst, format!("AMD IL cannot take the address of `{}`", cx.header[global].name));
        return Err(problem.with_help("there are no function pointers and no indirect calls"));
    }
    Ok(cx.subtarget::<Amdil>().is_in_data_segment(cx.header, global))
}

fn in_register(edit: &mut Editor, user: Inst, index: usize, opcode: Opcode, constant: Operand) -> Operand {
    match edit.sources(user).get(index + 1).and_then(|from| from.block()).filter(|_| edit.opcode(user) == op::PHI) {
        Some(from) => edit.at_end(from).derive_from(user),
        None => edit.before(user),
    };
    edit.unary(opcode, constant)
}
