//! The two passes that trace a texture, surface or sampler back to the parameter or variable that it came from.
//!
//! ```text
//! %is = call i1 @llvm.nvvm.istypep.texture(i64 %image)      =>      true, if %image is annotated `rdoimage`
//! %2 = INTRINSIC_EFFECTS "tex…", %0                          =>      %2 = INTRINSIC_EFFECTS "tex…", &param_0
//! ```

use std::sync::Arc;

use crate::builtins::callee;
use crate::diagnostic::Result;
use crate::ir::{Editor, Function, Inst, Operand, Type, decline, explain, op};
use crate::passes::prepare::fold_to_constant;
use crate::pipeline::{Context, ModuleEditor, Pass, Phase, Plan, Rule};
use crate::targets::nvptx::annotations::{Annotations, Image};
use crate::targets::nvptx::{Nvptx, abi, instructions as ptx, intrinsics};

pub const OPTIMIZER: Pass = Pass {
    id: "nvptx-image-optimizer",
    title: "Fold image type tests",
    explanation: "OpenCL's image functions ask at run time whether an image is a texture or a surface. The kernel's \
        annotations already say so: a read-only image is a texture and a writable one a surface. This pass folds the \
        tests and the branches on them.",
    rules: &[&[KNOWN_TYPE]],
    module: Some(read_annotations),
    function: Some(fold_type_tests),
    ..Pass::REQUIRED
};

pub const REPLACE_HANDLES: Pass = Pass {
    id: "nvptx-replace-image-handles",
    title: "Replace image handles",
    explanation: "Under OpenCL and before sm_30, a texture, surface or sampler cannot be held in a register. Each \
        instruction that uses one must name the variable or the kernel parameter itself, which this pass finds by \
        following the handle back. Elsewhere it does nothing.",
    phase: Phase::Select,
    rules: &[&[NAME_IMAGE]],
    function: Some(replace_handles),
    ..Pass::REQUIRED
};

const KNOWN_TYPE: Rule = Rule::named("known-image-type", "The annotations say what kind of image this is.");
const NAME_IMAGE: Rule =
    Rule::essential("name-image", "This device has no image handles, so the instruction names the image itself.");

const TESTS: [(&str, Image); 3] = [
    ("llvm.nvvm.istypep.texture", Image::Texture),
    ("llvm.nvvm.istypep.surface", Image::Surface),
    ("llvm.nvvm.istypep.sampler", Image::Sampler),
];

fn read_annotations(module: &mut ModuleEditor) -> Result<Plan> {
    let is_asked = TESTS.iter().any(|test| module.header().find(test.0).is_some());
    Ok(if is_asked { Some(Arc::new(Annotations::of(module.header()))) } else { None })
}

fn fold_type_tests(edit: &mut Editor, cx: &Context) -> Result<()> {
    let Some(annotations) = cx.plan::<Annotations>().filter(|_| cx.settings.allows(&KNOWN_TYPE)) else { return Ok(()) };
    for call in edit.find_all(op::CALL) {
        let test = callee(edit, call).and_then(|global| TESTS.iter().find(|test| test.0 == &*cx.header[global].name));
        let (Some(&(_, asked)), Some([_, _, handle])) = (test, edit.unpack(call)) else { continue };
        if edit.is_removed(call) || edit.result_type(call) != Type::I1 {
            continue;
        }
        let Some(actual) = image_behind(edit, annotations, handle) else {
            decline!(edit, KNOWN_TYPE.id, call, "{} is not a parameter with an image annotation.", edit.show(handle));
            continue;
        };
        fold_to_constant(edit, call, Operand::int(Type::I1, (asked == actual).into()));
        explain!(edit, KNOWN_TYPE.id, "The annotations make {} a `{}`.", edit.show(handle), actual.directive());
    }
    Ok(())
}

fn image_behind(function: &Function, annotations: &Annotations, mut handle: Operand) -> Option<Image> {
    while let Some(inst) = function.definition(handle).filter(|&inst| function.opcode(inst) == op::EXTRACT_VALUE) {
        handle = function.source(inst, 0);
    }
    annotations
        .parameter_image(function.global, function.parameters().iter().position(|&parameter| parameter == handle)?)
}

fn replace_handles(edit: &mut Editor, cx: &Context) -> Result<()> {
    if cx.subtarget::<Nvptx>().has_image_handles() {
        return Ok(());
    }
    for inst in edit.find_all(ptx::INTRINSIC_EFFECTS) {
        for index in 1..=intrinsics::handle_count(edit, inst) {
            let handle = edit.source(inst, index);
            let Some(name) = name_behind(edit, handle) else {
                let message = "this device has no image handles, so the image must be a global or a kernel's parameter";
                return Err(edit.error(inst, message).with_help("use a CUDA triple and `--mcpu=sm_30` or later"));
            };
            edit.set_source(inst, index, name);
            edit.remove_unused(&[handle], Some(inst));
            explain!(edit, NAME_IMAGE.id, "{}", NAME_IMAGE.explanation);
        }
    }
    Ok(())
}

fn name_behind(function: &Function, mut handle: Operand) -> Option<Operand> {
    loop {
        let inst: Inst = function.definition(handle)?;
        handle = *function.sources(inst).first()?;
        match (function.opcode(inst), handle) {
            (op::COPY, _) => {}
            (ptx::MOV_ADDRESS, Operand::Global(..)) => return Some(handle),
            (ptx::LD_PARAM, Operand::Symbol(name)) if abi::parameter_index(function.text(name)).is_some() => {
                return Some(handle);
            }
            _ => return None,
        }
    }
}
