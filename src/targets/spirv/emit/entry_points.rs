//! Declares the entry points, each with the variables that it can reach and its execution modes.

use rustc_hash::FxHashSet;

use super::{Arg, Emitter, Id, Section, Word, word};
use crate::ir::{Global, GlobalId, Metadata, Operand, Type};
use crate::sorting::Sorting;
use crate::targets::spirv::environment::{numbers_in, work_group_size};
use crate::targets::spirv::types::INPUT;

impl Emitter<'_> {
    /// The `OpEntryPoint`s and the `OpExecutionMode`s.
    pub(super) fn entry_points(&mut self) -> [Section; 2] {
        let [mut entries, mut modes] = [(); 2].map(|()| Section::new(self.bodies.text.is_some()));
        let target = self.target;
        let model = if target.is_vulkan { word!(ExecutionModel::GLCompute) } else { word!(ExecutionModel::Kernel) };
        for (id, global) in self.header.globals().filter(|(_, global)| target.is_entry_point(global)) {
            let function = Arg::Id(self.global_ids[id]);
            let (interface, is_strict) = self.reach(id);
            let mut args = vec![Arg::Word(model), function, Arg::Text(&global.name)];
            args.extend(interface.into_iter().map(Arg::Id));
            entries.state(word!(Op::EntryPoint), &args);
            for (mode, numbers) in self.execution_modes(global, is_strict) {
                let mut args = vec![function, Arg::Word(mode)];
                args.extend(numbers.into_iter().map(Arg::Literal));
                modes.state(word!(Op::ExecutionMode), &args);
            }
        }
        [entries, modes]
    }

    /// The interface of an entry point, and whether anything that it calls forbids contraction. Before SPIR-V 1.4 the
    /// interface lists only inputs.
    fn reach(&self, entry: GlobalId) -> (Vec<Id>, bool) {
        let (mut interface, mut is_strict) = (Vec::new(), false);
        let (mut seen, mut pending) = (FxHashSet::from_iter([entry]), vec![entry]);
        while let Some(id) = pending.pop() {
            let (global, references) = (&self.header[id], &self.references[id]);
            if global.variable().is_some() && (self.target.minor_version >= 4 || global.space == INPUT) {
                interface.push(self.global_ids[id]);
            }
            is_strict |= references.is_strict;
            interface.extend(&references.built_ins);
            pending.extend(references.globals.iter().filter(|&&next| seen.insert(next)));
        }
        interface.order();
        interface.dedup();
        (interface, is_strict)
    }

    fn execution_modes(&mut self, entry: &Global, is_strict: bool) -> Vec<(Word, Vec<u32>)> {
        let size = work_group_size(self.header, entry);
        if self.target.is_vulkan {
            return vec![(word!(ExecutionMode::LocalSize), size.unwrap_or([1; 3]).into())];
        }
        let mut modes = Vec::from_iter(size.map(|size| (word!(ExecutionMode::LocalSize), size.into())));
        if is_strict {
            modes.push((word!(ExecutionMode::ContractionOff), Vec::new()));
        }
        for (name, node) in &entry.metadata {
            let node = &self.header.metadata[*node];
            let numbers: Vec<u32> = numbers_in(node);
            match (&**name, &numbers[..], node.first()) {
                ("work_group_size_hint", [_, _, _], _) => modes.push((word!(ExecutionMode::LocalSizeHint), numbers)),
                ("intel_reqd_sub_group_size", [_], _) if self.target.minor_version >= 1 => {
                    self.require(word!(Capability::SubgroupDispatch));
                    modes.push((word!(ExecutionMode::SubgroupSize), numbers));
                }
                ("vec_type_hint", _, Some(Metadata::Constant(Operand::Undef(ty) | Operand::Poison(ty)))) => {
                    modes.extend(vector_hint(*ty).map(|hint| (word!(ExecutionMode::VecTypeHint), vec![hint])));
                }
                _ => {}
            }
        }
        modes
    }
}

/// The lanes in the high half, and a code for the element in the low half.
fn vector_hint(ty: Type) -> Option<u32> {
    let elements = [Type::I8, Type::I16, Type::I32, Type::I64, Type::F16, Type::F32, Type::F64];
    let code = elements.iter().position(|&element| element == ty.element())? as u32;
    Some(if ty.is_vector() { ty.lanes() << 16 | code } else { code })
}
