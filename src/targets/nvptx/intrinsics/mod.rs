//! NVVM's intrinsics, and inline assembly.
//!
//! Those that the interpreter can run have instructions of their own. Each of the many others is one line of PTX,
//! which is worked out from its name and kept as text.

mod arithmetic;
mod images;
mod operands;
mod table;
mod warp;

pub use images::handle_count;

use super::Nvptx;
use super::device::Version;
use super::instructions as ptx;
use crate::builtins::callee;
use crate::ir::{Constant, Editor, Inst, Operand, Signature, Type, op};
use crate::pipeline::{Context, Rule};

pub const RULES: &[Rule] = &[
    Rule::lowering(
        "inline-assembly",
        &[op::CALL],
        inline_assembly,
        "Inline assembly is copied to the output, with registers for its operands.",
    ),
    Rule::lowering("intrinsic", &[op::CALL], intrinsic, "The intrinsic stands for one PTX instruction."),
];

/// An intrinsic as a line of PTX, in which `$n` counts the results and then the arguments.
struct Form {
    text: String,
    has_effects: bool,
    needs: Version,
}

/// Whether `retarget` must leave a built-in to this target, because its neutral form would say less.
pub fn is_kept(name: &str) -> bool {
    name.starts_with("bar.") || name.starts_with("barrier.") || name.contains("approx") || name.starts_with("saturate")
}

pub fn is_not_a_function(edit: &Editor, cx: &Context, callee: Operand) -> bool {
    match callee {
        Operand::Global(_, global, _) => cx.header[global].name.starts_with("llvm."),
        _ => matches!(edit.constants.get(callee), Some(Constant::InlineAsm { .. })),
    }
}

fn form(name: &str, signature: &Signature, arguments: &[Operand]) -> Option<Form> {
    table::form(name, signature, arguments).or_else(|| arithmetic::form(name, signature)).or_else(|| images::form(name))
}

/// The line of PTX that a call of an intrinsic stands for.
pub fn text(name: &str, signature: &Signature, arguments: &[Operand]) -> Option<String> {
    form(name.strip_prefix("llvm.nvvm.")?, signature, arguments).map(|form| form.text)
}

fn intrinsic(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let full_name = &*cx.header[callee(edit, inst)?].name;
    let name = match full_name.strip_prefix("llvm.")? {
        "readcyclecounter" => "read.ptx.sreg.clock64",
        "readsteadycounter" => "read.ptx.sreg.globaltimer",
        name => name.strip_prefix("nvvm.").unwrap_or(""),
    };
    let (version, signature) = (cx.subtarget::<Nvptx>().version, edit.call_signature(inst)?.clone());
    let require =
        |edit: &mut Editor, needs| match version.require(needs, edit.location(inst), &format!("`{full_name}`")) {
            Ok(()) => Some(()),
            Err(problem) => edit.refuse(problem),
        };
    if let Some(needs) = warp::select(edit, cx, inst, name) {
        return require(edit, needs);
    }
    let Some(form) = form(name, &signature, &edit.sources(inst)[2..]) else {
        let problem = edit.error(inst, format!("the intrinsic `{full_name}` is not supported on NVPTX"));
        return edit.refuse(problem.with_help("inline assembly can spell any PTX instruction"));
    };
    require(edit, form.needs)?;
    if (name.starts_with("shfl.") || name.starts_with("vote.")) && version.has(Version::INDEPENDENT_THREADS) {
        let problem = edit
            .error(inst, format!("`{full_name}` assumes that a warp runs in step, which from sm_70 on it does not"));
        return edit.refuse(problem.with_help("use the `sync` form, which names the lanes that take part"));
    }
    let opcode = if form.has_effects { ptx::INTRINSIC_EFFECTS } else { ptx::INTRINSIC };
    let end = if form.text.starts_with('{') { "" } else { ";" };
    let text = Constant::InlineAsm {
        text: format!("{}{end}", form.text).into(),
        constraints: "".into(),
        side_effects: form.has_effects,
    };
    let text = edit.constant(cx.subtarget::<Nvptx>().address, text);
    operands::select_as_text(edit, cx, inst, &signature, opcode, text, &|_| false)
}

fn inline_assembly(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let text = edit.source(inst, 0);
    let Constant::InlineAsm { constraints, .. } = edit.constants.get(text)? else { return None };
    let constraints: Vec<String> = constraints
        .split(',')
        .filter(|constraint| !constraint.starts_with('~') && !constraint.is_empty())
        .map(str::to_owned)
        .collect();
    let is_known = |constraint: &str| {
        let letters = constraint.trim_start_matches(['=', '&']);
        matches!(letters, "b" | "c" | "h" | "r" | "l" | "N" | "f" | "d" | "n" | "i") || letters.parse::<usize>().is_ok()
    };
    if let Some(constraint) = constraints.iter().find(|constraint| !is_known(constraint)) {
        let problem = edit.error(inst, format!("the constraint `{constraint}` is not supported on NVPTX"));
        return edit
            .refuse(problem.with_help("the constraints are b, h, r, l, f and d for registers, and n for a number"));
    }
    let inputs: Vec<&String> = constraints.iter().filter(|constraint| !constraint.starts_with('=')).collect();
    let needs_register =
        |index: usize| inputs.get(index).is_none_or(|constraint| !matches!(constraint.as_str(), "n" | "i"));
    let signature: Signature = edit.call_signature(inst)?.clone();
    operands::select_as_text(edit, cx, inst, &signature, ptx::INLINEASM, text, &needs_register)
}

/// PTX's name for the type of a float, or of two in one register.
fn float_name(ty: Type) -> Option<&'static str> {
    Some(match (ty.element(), ty.lanes()) {
        (Type::F16, 1) => "f16",
        (Type::F16, 2) => "f16x2",
        (Type::BF16, 1) => "bf16",
        (Type::BF16, 2) => "bf16x2",
        (Type::F32, 1) => "f32",
        (Type::F64, 1) => "f64",
        _ => return None,
    })
}

/// `$start, $start+1, …`
fn operand_list(start: usize, count: usize) -> String {
    Vec::from_iter((start..start + count).map(|index| format!("${index}"))).join(", ")
}
