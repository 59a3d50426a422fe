//! Intrinsics, traps, fences and the questions that a kernel asks about its launch.

use super::super::HVX_HELP;
use super::super::abi::facts;
use super::super::constants::number;
use super::super::instructions::*;
use super::super::properties::{self, Unit};
use super::super::registers::{FP, UGP, UPCYCLE};
use super::build::*;
use super::calls::{call_library, emit_load};
use crate::ir::{Editor, Function, Inst, Opcode, OpcodeInfo, Operand, Operands, Type, op};
use crate::pipeline::{Context, Rule};

const LAUNCH_QUERIES: &[Opcode] =
    &[op::LOCAL_ID, op::LOCAL_SIZE, op::GROUP_ID, op::GROUP_COUNT, op::GLOBAL_ID, op::GLOBAL_SIZE, op::BARRIER];

pub const RULES: &[Rule] = &[
    Rule::lowering("intrinsic", &[op::CALL], intrinsic, "The intrinsic stands for instructions, not for a call."),
    Rule::lowering(
        "trap-or-fence",
        &[op::TRAP, op::DEBUGTRAP, op::FENCE],
        trap_or_fence,
        "The core has an instruction for this.",
    ),
    Rule::lowering(
        "launch-query",
        LAUNCH_QUERIES,
        launch_query,
        "A CPU has no work-items, so whoever runs the kernel answers this call.",
    ),
];

/// The deepest frame that `llvm.frameaddress` and `llvm.returnaddress` walk up to.
const MAX_FRAME_DEPTH: i64 = 64;

/// The function that a kernel calls for a query or a barrier.
fn launch_function(query: Opcode) -> String {
    format!("__{}", op::ROWS[usize::from(query.0)].spelling.replace('.', "_"))
}

fn launch_query(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (name, arguments) = (launch_function(edit.opcode(inst)), Operands::from_slice(edit.sources(inst)));
    if edit.defs(inst).is_empty() {
        call_library(edit, &name, &[], &arguments);
        edit.remove(inst);
        return Some(());
    }
    let answer = edit.new_value(Type::I32).into();
    call_library(edit, &name, &[answer], &arguments);
    forward(edit, inst, answer)
}

fn trap_or_fence(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let opcode = match edit.opcode(inst) {
        op::TRAP => PS_crash,
        op::DEBUGTRAP => Y2_break,
        _ => Y2_barrier,
    };
    select(edit, inst, opcode, &[])
}

fn intrinsic_name<'a>(function: &Function, cx: &Context<'a>, call: Inst) -> Option<&'a str> {
    let Operand::Global(_, callee, _) = function.source(call, 0) else { return None };
    cx.header[callee].name.strip_prefix("llvm.")
}

/// Neither an intrinsic nor inline assembly.
pub fn is_plain_call(function: &Function, cx: &Context, call: Inst) -> bool {
    intrinsic_name(function, cx, call).is_none() && !matches!(function.source(call, 0), Operand::Pooled(..))
}

fn intrinsic(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let (name, arguments) = (intrinsic_name(edit, cx, inst)?, Operands::from_slice(&edit.sources(inst)[2..]));
    let result = edit.result_type(inst);
    edit.set_attributes(inst, Default::default());
    let selected = match (name.split('.').next()?, &arguments[..], result) {
        ("prefetch", &[address, ..], Type::VOID) => select(edit, inst, Y2_dcfetchbo, &[address, imm(0)]),
        ("readcyclecounter", [], Type::I64) => select(edit, inst, A4_tfrcpp, &[UPCYCLE.into()]),
        ("thread", [], Type::I32) => select(edit, inst, A2_tfrcrr, &[UGP.into()]),
        (kind @ ("frameaddress" | "returnaddress"), &[depth], Type::I32) => {
            frame_record(edit, inst, depth, kind == "returnaddress")
        }
        ("hexagon", ..) if name.starts_with("hexagon.V6.") => {
            let message = format!("`llvm.{name}` is an HVX instruction, and HVX is not supported");
            return edit.refuse(edit.error(inst, message).with_help(HVX_HELP));
        }
        _ => instruction(edit, inst, name, &arguments),
    };
    selected.or_else(|| {
        edit.refuse(edit.error(inst, format!("Hexagon does not support `llvm.{name}` with these arguments")))
    })
}

/// Each frame starts with the caller's frame pointer and the return address.
fn frame_record(edit: &mut Editor, inst: Inst, depth: Operand, wants_return_address: bool) -> Option<()> {
    let depth = number(edit, depth).filter(|depth| (0..=MAX_FRAME_DEPTH).contains(depth))?;
    edit.set_fact(facts::FRAME_POINTER, 1);
    let own = edit.build(op::COPY, Type::I32, &[FP.into()]);
    let frame = (0..depth).fold(own, |frame, _| emit_load(edit, 4, frame, 0));
    let result = if wants_return_address { emit_load(edit, 4, frame, 4) } else { frame };
    forward(edit, inst, result)
}

/// The numbers that an instruction's `#` operand may be, where an intrinsic can supply one.
fn field_range(opcode: Opcode, name: &str) -> std::ops::Range<i64> {
    match opcode {
        S2_addasl_rrri => 0..8,
        A2_combineii | C2_muxii | A2_tfrpi => -128..128,
        S4_lsli => -32..32,
        A4_cmpbeqi => 0..256,
        C2_bitsclri | C4_nbitsclri | M4_mpyri_addi | S2_extractup | S4_extractp | S2_insertp => 0..64,
        _ if name.contains("_i_p") => 0..64,
        _ if name.ends_with("_vh") => 0..16,
        _ => 0..32,
    }
}

/// `llvm.hexagon.A2.add` is the row `A2_add`.
pub fn intrinsic_row(name: &str) -> Option<Opcode> {
    let name = name.trim_start_matches("llvm.").strip_prefix("hexagon.")?.replace('.', "_");
    // Our predicates are true or false, so only a `mux`, which reads one bit, can take any word for one.
    let reads_eight_bits =
        |row: &OpcodeInfo| row.name == "C2_tfrrp" || row.shape[1..].contains('p') && !row.name.starts_with("C2_mux");
    ROWS.iter()
        .position(|row| row.name == name && !reads_eight_bits(row))
        .map(|index| Opcode(Opcode::FIRST_TARGET + index as u16))
}

/// Intrinsics hold predicates in words.
fn instruction(edit: &mut Editor, inst: Inst, name: &str, arguments: &[Operand]) -> Option<()> {
    let opcode = intrinsic_row(name)?;
    let (results, sources) = edit.isa.info(opcode).shape.trim_end_matches("m*").split_once('=')?;
    let fits = |letter: u8, operand: Operand| match letter {
        b'#' => number(edit, operand)
            .is_some_and(|number| field_range(opcode, edit.isa.info(opcode).name).contains(&number)),
        b'x' => long(edit, operand).is_some(),
        b'0' => edit.ty(operand) == edit.result_type(inst),
        _ => edit.ty(operand).bits() == if letter == b'd' { 64 } else { 32 },
    };
    let computes =
        matches!(properties::unit(opcode), Unit::Alu | Unit::Xtype | Unit::Multiply | Unit::Float | Unit::Control);
    let result_fits = matches!((results.as_bytes(), edit.defs(inst)), (&[letter], &[result]) if fits(letter, result));
    let all_fit = sources.len() == arguments.len()
        && sources.bytes().zip(arguments).all(|(letter, &argument)| fits(letter, argument));
    if !(computes && result_fits && all_fit) {
        return None;
    }
    let as_source = |(letter, &argument)| if letter == b'p' { build(edit, C2_tfrrp, &[argument]) } else { argument };
    let arguments: Operands = sources.bytes().zip(arguments).map(as_source).collect();
    if results != "p" {
        return select(edit, inst, opcode, &arguments);
    }
    let predicate = build(edit, opcode, &arguments);
    select(edit, inst, C2_tfrpr, &[predicate])
}
