//! `mark-invariant-loads`: marks the loads of memory that cannot change while a kernel runs.
//!
//! ```text
//! define ptx_kernel void @k(ptr noalias readonly %in)
//!   %v = load float, ptr %in                     =>    %v = load float, ptr %in, !invariant.load
//! ```
//!
//! `readonly` says that the kernel does not write through the pointer, and `noalias` that it writes that memory through
//! no other. Every work-item runs the same kernel, so nobody writes it.

use smallvec::SmallVec;

use crate::analysis::alias::origin;
use crate::diagnostic::Result;
use crate::ir::{Editor, Flags, Function, Memory, Operand, ParameterFlags, decline, explain, op};
use crate::pipeline::{Context, Pass, Rule};

pub const MARK_INVARIANT_LOADS: Pass = Pass {
    id: "mark-invariant-loads",
    title: "Mark invariant loads",
    explanation: "What a kernel reaches through a parameter that is both noalias and readonly (const and restrict in \
        the source) cannot change while it runs. This pass marks the loads of such memory, so that they can use a \
        read-only cache and move freely.",
    rules: &[&[INVARIANT_LOAD]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const INVARIANT_LOAD: Rule = Rule::named("invariant-load", "Nothing writes the memory while the kernel runs.");

/// How many pointers are followed back through phis and selects.
const MAX_ORIGINS: usize = 16;

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let signature = &cx.header.prototype(edit).signature;
    if !signature.convention.is_kernel() || !cx.allows(&INVARIANT_LOAD) {
        return Ok(());
    }
    let parameters =
        edit.parameters().iter().copied().zip(signature.parameters.iter().map(|parameter| parameter.flags));
    let read_only: rustc_hash::FxHashMap<Operand, ParameterFlags> =
        parameters.filter(|(_, flags)| flags.contains(ParameterFlags::READONLY)).collect();
    if read_only.is_empty() {
        return Ok(());
    }
    for load in edit.find_all(op::LOAD) {
        let access = edit.attributes(load);
        let is_global = cx.target.address_spaces().memory(access.space) == Some(Memory::Global);
        let Some(origins) = origins(edit, edit.source(load, 0)).filter(|_| is_global && access.is_simple()) else {
            continue;
        };
        if !origins.iter().all(|origin| read_only.contains_key(origin)) || access.flags.contains(Flags::INVARIANT) {
            continue;
        }
        match origins.iter().find(|origin| !read_only[origin].contains(ParameterFlags::NOALIAS)) {
            Some(&shared) => decline!(
                edit,
                INVARIANT_LOAD.id,
                load,
                "{} is readonly but not noalias, so another pointer may write its memory",
                edit.show(shared)
            ),
            None => {
                edit.derive_from(load).set_flags(load, access.flags | Flags::INVARIANT);
                explain!(
                    edit,
                    INVARIANT_LOAD.id,
                    "{} is noalias and readonly, so its memory cannot change",
                    edit.show(origins[0])
                );
            }
        }
    }
    Ok(())
}

/// All the pointers that an address may be computed from.
fn origins(function: &Function, address: Operand) -> Option<SmallVec<[Operand; 4]>> {
    let (mut seen, mut found) = (SmallVec::<[Operand; 8]>::new(), SmallVec::new());
    let mut pending = SmallVec::<[Operand; 4]>::from_slice(&[address]);
    while let Some(pointer) = pending.pop() {
        let pointer = origin(function, pointer).filter(|_| seen.len() + pending.len() < MAX_ORIGINS)?;
        if !seen.contains(&pointer) {
            seen.push(pointer);
            match function.definition(pointer).map(|inst| (inst, function.opcode(inst))) {
                Some((phi, op::PHI)) => {
                    pending.extend(function.incoming(phi).map(|(value, _)| value).take(MAX_ORIGINS))
                }
                Some((select, op::SELECT)) => pending.extend_from_slice(&function.sources(select)[1..]),
                _ => found.push(pointer),
            }
        }
    }
    (!found.is_empty()).then_some(found)
}
