//! The triple and the data layout.
//!
//! A front end bakes sizes and offsets into the IR, as the length of a `memcpy` or the index of an `i8`
//! `getelementptr`. So where the target's layout would move a field, the source's alignments stay in force, and a
//! narrower pointer is padded to the room that it had.

use super::super::constants::Rebuild;
use super::SET_TARGET;
use super::numbering::Renumbering;
use crate::diagnostic::{Location, Problem, Result};
use crate::ir::{DataLayout, Function, Header, Inst, Type, TypeKind, op};
use crate::pipeline::ModuleEditor;

pub fn set_triple(module: &mut ModuleEditor) {
    let triple = module.target.triple();
    if module.header().triple != triple {
        module.header_mut().triple = triple.to_owned();
        module.remark(&SET_TARGET, true, None, format_args!("the triple becomes {triple}"));
    }
}

/// `source` is the header as it was read, whose layout is not the target's.
pub fn adopt(module: &mut ModuleEditor, source: &Header, renumbering: &Renumbering) -> Result<()> {
    let start = module.functions.first().map_or(Location::UNKNOWN, |function| source[function.global].location);
    if source.layout().big_endian {
        let problem =
            Problem::error(start, "this module's data layout is big-endian, and every target is little-endian");
        return Err(problem.with_help("compile the source for a little-endian machine, such as x86-64"));
    }
    let text = module.target.data_layout();
    set_layout(module, text);
    module.remark(&SET_TARGET, true, None, format_args!("the data layout becomes the target's"));
    if source.layout().text.is_empty() {
        return Ok(());
    }
    let moved = |module: &ModuleEditor| first_moved_type(module, source, renumbering);
    if moved(module).is_some() && !module.target.keeps_types() {
        set_layout(module, &blend(module.header().layout(), source.layout()));
        match moved(module) {
            Some(_) => set_layout(module, text),
            None => {
                let message = "the module keeps its own sizes and alignments, because the target's would move its data";
                module.remark(&SET_TARGET, true, None, format_args!("{message}"));
            }
        }
    }
    warn_of_differences(module, source, moved(module), start);
    Ok(())
}

fn set_layout(module: &mut ModuleEditor, text: &str) {
    module.header_mut().set_layout(DataLayout::parse(text).unwrap_or_default());
}

/// The target's layout with the source's alignments.
fn blend(target: &DataLayout, source: &DataLayout) -> String {
    let aligns_a_value = |item: &&str| item.starts_with(['i', 'f', 'v']);
    let (narrow, wide) = (target.pointer_bits(0), source.pointer_bits(0));
    let padded_pointer = (narrow < wide).then(|| format!("p:{narrow}:{wide}"));
    let is_replaced = |item: &&str| aligns_a_value(item) || padded_pointer.is_some() && item.starts_with("p:");
    let kept = target.text.split('-').filter(|item| !is_replaced(item));
    let items: Vec<&str> =
        kept.chain(padded_pointer.as_deref()).chain(source.text.split('-').filter(aligns_a_value)).collect();
    items.join("-")
}

fn find_inst(module: &ModuleEditor, wanted: &dyn Fn(&Function, Inst) -> bool) -> Option<Location> {
    module.functions.iter().find_map(|function| {
        function.all_insts().find(|&inst| wanted(function, inst)).map(|inst| function.location(inst))
    })
}

/// Where the module first keeps in memory a type whose size or field offsets are no longer what they were.
fn first_moved_type(module: &ModuleEditor, source: &Header, renumbering: &Renumbering) -> Option<Location> {
    let header = module.header();
    let mut moved_compounds: Vec<bool> = Vec::new();
    let is_moved = |moved_compounds: &[bool], old: Type| match old.compound_index() {
        Some(index) => moved_compounds[index],
        None => source.size_of(old) != header.size_of(renumbering.ty(old)),
    };
    for (old, _) in source.types.iter() {
        let new = renumbering.ty(old);
        let members = source.types.member_count(old).min(if old.kind() == TypeKind::Struct { u64::MAX } else { 1 });
        let has_moved = |index| {
            source.member_offset(old, index) != header.member_offset(new, index)
                || source.types.member(old, index).is_some_and(|member| is_moved(&moved_compounds, member))
        };
        let differs = old.is_aggregate() && (source.size_of(old) != header.size_of(new) || (0..members).any(has_moved));
        moved_compounds.push(differs);
    }
    let is_moved_aggregate = |ty: Type| ty.is_aggregate() && is_moved(&moved_compounds, ty);
    let mut variables = source.globals().filter_map(|(_, global)| Some((global.variable()?.ty, global)));
    let variable = variables.find(|(ty, global)| is_moved_aggregate(*ty) && !global.name.starts_with("llvm."));
    variable.map(|(_, global)| global.location).or_else(|| {
        find_inst(module, &|function, inst| match function.attributes(inst).ty {
            ty if function.opcode(inst) == op::GEP => is_moved(&moved_compounds, ty),
            ty => is_moved_aggregate(ty),
        })
    })
}

fn warn_of_differences(module: &mut ModuleEditor, source: &Header, moved: Option<Location>, start: Location) {
    let (old, new) = (source.layout().pointer_bits(0), module.header().layout().pointer_bits(0));
    let padded = module.header().layout().text != module.target.data_layout();
    let depends_on_width = |function: &Function, inst| match function.opcode(inst) {
        op::PTRTOINT | op::INTTOPTR => true,
        op::LOAD | op::STORE => {
            let in_own_slot = crate::analysis::alias::address_of(function, inst)
                .and_then(|at| function.defined_by::<1>(at, op::ALLOCA));
            function.attributes(inst).ty.is_pointer() && in_own_slot.is_none()
        }
        _ => false,
    };
    let warning = match moved {
        _ if old != new => {
            moved.or_else(|| find_inst(module, &depends_on_width)).or(padded.then_some(start)).map(|at| {
                let risk = "sizes and offsets that depend on that are baked into it, and may be wrong here";
                Problem::warning(
                    at,
                    format!("this IR was made for {old}-bit pointers and the target has {new}-bit ones; {risk}"),
                )
            })
        }
        Some(at) => Some(Problem::warning(
            at,
            "the target lays this type out differently, so sizes and offsets that are baked into the IR may be wrong",
        )),
        None => None,
    };
    if let Some(warning) = warning {
        module
            .warn(*warning.with_help("compile the source for the chosen target, or for one with the same data layout"));
    }
}
