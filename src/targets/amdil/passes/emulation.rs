//! Decides which memories the module needs emulated, although the device has them.
//!
//! ```text
//! %g = addrspacecast ptr addrspace(3) @tile to ptr addrspace(5)
//! store ptr addrspace(5) %g, ptr addrspace(1) %out                =>    !amdil.emulate.local = !{}
//! ```
//!
//! A generic pointer that inference could not remove is a global address. It can lead to another memory only if that
//! is emulated in global memory.

use super::super::Amdil;
use super::super::memory::{ARRAY_BYTES, CONSTANT, EMULABLE, Home};
use crate::diagnostic::Result;
use crate::ir::image::Image;
use crate::ir::{AddressSpace, GlobalId, op};
use crate::pipeline::{ModuleEditor, Pass, Plan, Rule};

pub const PASS: Pass = Pass {
    id: "amdil-choose-memories",
    title: "Choose hardware or emulated memories",
    explanation: "No instruction takes a pointer that may lead to any memory. Where such a pointer is left, and may lead \
        to private, constant or local memory, that memory is emulated in global memory, which one kind of address \
        reaches. So is constant data that does not suit a constant buffer.",
    rules: &[&[ESCAPES, UNFIT]],
    module: Some(run),
    ..Pass::REQUIRED
};

const ESCAPES: Rule =
    Rule::essential("emulate-for-generic-pointer", "A memory that a generic pointer may lead to is emulated.");
const UNFIT: Rule =
    Rule::essential("emulate-constant-data", "Constant data that a constant buffer cannot hold goes to global memory.");

/// A memory, with the rule and the global that force its emulation, and how.
type Need = (AddressSpace, &'static Rule, GlobalId, &'static str);

fn run(module: &mut ModuleEditor) -> Result<Plan> {
    let needs = needs(module)?;
    for (space, name, marker) in EMULABLE {
        let is_hardware = !matches!(module.target.downcast::<Amdil>().home(module.header(), space), Home::Uav(_));
        if let Some(&(_, rule, culprit, how)) = needs.iter().find(|need| need.0 == space && is_hardware) {
            module.header_mut().named_metadata.push((marker.into(), Vec::new()));
            let global = module.header()[culprit].name.clone();
            module.remark(rule, true, Some(culprit), format_args!("@{global} {how}, so {name} memory is emulated"));
        }
    }
    Ok(None)
}

fn needs(module: &ModuleEditor) -> Result<Vec<Need>> {
    let (header, mut needs) = (module.header(), Vec::new());
    for function in module.functions {
        for cast in function.find_all(op::ADDRSPACE_CAST).into_iter().filter(|&cast| !function.is_dead(cast)) {
            let spaces = function.operands(cast).iter().filter_map(|&pointer| function.ty(pointer).space());
            needs.extend(spaces.map(|space| (space, &ESCAPES, function.global, "keeps a cast of a pointer")));
        }
    }
    let mut constant_bytes = 16u64;
    for (id, global) in header.globals().filter(|(_, it)| it.variable().is_some() && !it.name.starts_with("llvm.")) {
        let image = Image::of(header, global)?;
        for (_, address, _) in image.addresses() {
            let space = header[address.global].space;
            if address.space != space {
                needs.push((space, &ESCAPES, id, "holds a cast pointer"));
            }
            if global.space == CONSTANT && space != CONSTANT {
                needs.push((CONSTANT, &UNFIT, id, "holds an address that is known only at run time"));
            }
        }
        if global.space == CONSTANT {
            constant_bytes = header.variable_align(global).round_up(constant_bytes).saturating_add(image.size);
            needs.extend((constant_bytes > ARRAY_BYTES).then_some((CONSTANT, &UNFIT, id, "does not fit in 64 KiB")));
        }
    }
    Ok(needs)
}
