//! Gives tied operands one register, and expands `REG_SEQUENCE`.
//!
//! ```text
//! %d = M2_maci %a, %x, %y      =>   %d = COPY %a
//!                                   %d = M2_maci %d, %x, %y
//! ```
//!
//! An instruction such as `d += x * y` has one field for a source and its result. The copy keeps `%a` safe, and the
//! coalescer removes it if nothing reads `%a` afterwards.

use super::liveness::named_lanes;
use super::phi_elimination::copy_or_define;
use crate::diagnostic::Result;
use crate::ir::{Editor, Inst, Operand, Operands, Part, Properties, explain, op};
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "twoaddressinstruction",
    title: "Tie operands",
    explanation: "Some instructions overwrite one of their sources, as an accumulating multiply does. The source is \
        first copied to the result's register, which then stands in both places. A REG_SEQUENCE becomes one copy \
        into each part of its result.",
    phase: Phase::Allocate,
    establishes: Properties::TWO_ADDRESS,
    rules: &[&[TIE, SEQUENCE]],
    function: Some(run),
    ..Pass::REQUIRED
};

const TIE: Rule =
    Rule::essential("copy-tied-operand", "A source that the instruction overwrites is copied to the result first.");
const SEQUENCE: Rule = Rule::essential("expand-reg-sequence", "A register is built by a copy into each of its parts.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    edit.add_properties(Properties::NO_SSA | Properties::TWO_ADDRESS);
    let has_work = |&inst: &Inst| match edit.opcode(inst) {
        op::REG_SEQUENCE => true,
        _ => edit.info(inst).shape.bytes().any(|letter| letter.is_ascii_digit()),
    };
    for inst in edit.all_insts().filter(has_work).collect::<Vec<_>>() {
        if edit.opcode(inst) == op::REG_SEQUENCE {
            expand_sequence(edit, cx, inst);
        } else {
            tie(edit, cx, inst);
        }
    }
    Ok(())
}

fn tie(edit: &mut Editor, cx: &Context, inst: Inst) {
    for (result, index) in edit.info(inst).ties() {
        let (result, source) = (edit.defs(inst)[result], edit.source(inst, index));
        if result != source {
            copy_or_define(edit.before(inst), cx, result, source);
            edit.set_source(inst, index, result);
            let name = edit.info(inst).name;
            explain!(
                edit,
                TIE.id,
                "{name} overwrites its source {}, so it works on a copy in {}.",
                edit.show(source),
                edit.show(result)
            );
        }
    }
}

fn expand_sequence(edit: &mut Editor, cx: &Context, inst: Inst) {
    let Some(whole) = edit.result(inst) else { return };
    let sources = Operands::from_slice(edit.sources(inst));
    let pieces =
        sources.chunks_exact(2).filter_map(|pair| Some((Operand::Part(whole, Part(pair[1].imm()? as u16)), pair[0])));
    let filled = pieces.clone().fold(0, |lanes, (part, _)| lanes | named_lanes(cx.target, edit, part));
    edit.before(inst);
    if filled != named_lanes(cx.target, edit, whole.into()) {
        edit.emit(op::IMPLICIT_DEF, &[whole.into()], &[]);
    }
    pieces.for_each(|(part, source)| copy_or_define(edit, cx, part, source));
    edit.remove(inst);
    explain!(edit, SEQUENCE.id, "{} is filled part by part.", edit.show(whole));
}
