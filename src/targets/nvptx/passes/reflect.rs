//! `nvvm-reflect`: answers the questions that library code asks about the compile.
//!
//! ```text
//! %ftz = call i32 @__nvvm_reflect(ptr @"__CUDA_FTZ")
//! %on = icmp ne i32 %ftz, 0                              =>      br label %exact
//! br i1 %on, label %flushing, label %exact
//! ```

use crate::builtins::callee;
use crate::diagnostic::Result;
use crate::ir::{Constant, ConstantPool, Editor, Function, GlobalId, Header, Metadata, Operand, explain, op};
use crate::passes::prepare::fold_to_constant;
use crate::pipeline::{Context, OptionKind, Pass, PassOption, Rule};
use crate::targets::nvptx::Nvptx;

pub const PASS: Pass = Pass {
    id: "nvvm-reflect",
    title: "Answer reflection queries",
    explanation: "CUDA's libraries hold code for every device and mode, and pick one by calling __nvvm_reflect with a \
        name such as __CUDA_ARCH. This pass turns each call into a constant and deletes the branches not taken, which \
        may use instructions that this device does not have.",
    options: &[&ADD],
    rules: &[&[REFLECT]],
    function: Some(run),
    ..Pass::REQUIRED
};

const ADD: PassOption = PassOption {
    name: "nvvm-reflect-add",
    kind: OptionKind::Text,
    default: "",
    explanation: "More answers for __nvvm_reflect, as `NAME=NUMBER,…`. They override the built-in ones.",
};

const REFLECT: Rule =
    Rule::essential("reflect", "The answer is known while compiling, so the call becomes a constant.");

const QUERIES: [&str; 3] = ["__nvvm_reflect", "__nvvm_reflect_ocl", "llvm.nvvm.reflect"];

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let queries = QUERIES.map(|name| cx.header.find(name));
    if queries == [None; 3] {
        return Ok(());
    }
    for call in edit.find_all(op::CALL) {
        if edit.is_removed(call) || callee(edit, call).is_none_or(|global| !queries.contains(&Some(global))) {
            continue;
        }
        let (ty, name) = (
            edit.result_type(call),
            edit.sources(call).get(2).and_then(|&pointer| string_behind(edit, cx.header, pointer)),
        );
        let Some(name) = name.filter(|_| ty.is_int()) else {
            return Err(edit.error(call, "`__nvvm_reflect` takes one constant string and gives an integer"));
        };
        let number = answer(cx, &name).ok_or_else(|| edit.error(call, "`--nvvm-reflect-add` takes `NAME=NUMBER,…`"))?;
        let constant = edit.int(ty, number);
        fold_to_constant(edit, call, constant);
        explain!(edit, REFLECT.id, "`{name}` is {number} in this compile, so what depends on it is settled now.");
    }
    Ok(())
}

/// `None` if the option is malformed. A name that nobody has set is 0.
fn answer(cx: &Context, name: &str) -> Option<i64> {
    let mut number = match name {
        "__CUDA_ARCH" => i64::from(cx.subtarget::<Nvptx>().version.sm) * 10,
        "__CUDA_FTZ" => module_flag(cx.header, "nvvm-reflect-ftz"),
        "__CUDA_PREC_SQRT" => module_flag(cx.header, "nvvm-reflect-prec-sqrt"),
        _ => 0,
    };
    for setting in cx.settings.text(&ADD).split(',').filter(|setting| !setting.is_empty()) {
        let (key, value) = setting.split_once('=')?;
        let value = value.trim().parse().ok()?;
        if key.trim() == name {
            number = value;
        }
    }
    Some(number)
}

fn module_flag(header: &Header, wanted: &str) -> i64 {
    let flags =
        header.named_metadata.iter().filter(|(name, _)| name == "llvm.module.flags").flat_map(|(_, nodes)| nodes);
    let value = |node: &[Metadata]| match node {
        [_, Metadata::String(name), Metadata::Constant(value)] if &**name == wanted => value.as_signed(),
        _ => None,
    };
    flags.filter_map(|&node| value(&header.metadata[node])).next_back().unwrap_or(0)
}

/// Looks through casts, zero offsets and the conversion intrinsics of old IR.
fn string_behind(function: &Function, header: &Header, mut pointer: Operand) -> Option<String> {
    while let Some(inst) = function.definition(pointer) {
        pointer = match (function.opcode(inst), function.sources(inst)) {
            (op::ADDRSPACE_CAST | op::BITCAST | op::GEP, [inner, indices @ ..])
                if indices.iter().all(|index| index.is_zero()) =>
            {
                *inner
            }
            (op::CALL, &[Operand::Global(_, global, _), _, inner])
                if header[global].name.starts_with("llvm.nvvm.ptr.") =>
            {
                inner
            }
            _ => return None,
        };
    }
    let initializer = header[global_behind(&function.constants, pointer)?].variable()?.initializer?;
    match header.constants.get(initializer) {
        Some(Constant::Bytes(bytes)) => {
            Some(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into_owned())
        }
        _ => initializer.is_zero().then(String::new),
    }
}

fn global_behind(pool: &ConstantPool, pointer: Operand) -> Option<GlobalId> {
    match (pointer, pool.get(pointer)) {
        (Operand::Global(_, global, 0), _) => Some(global),
        (_, Some(Constant::Expression { operands, .. })) if operands[1..].iter().all(|index| index.is_zero()) => {
            global_behind(pool, operands[0])
        }
        _ => None,
    }
}
