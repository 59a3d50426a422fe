//! Declares the module's variables and the built-in ones, and gives globals their names and linkage.

use super::{Arg, Emitter, Id, Word, word};
use crate::ir::{Align, Global, GlobalId, Keyword, Linkage, Operand, Type, Variable};
use crate::targets::spirv::Extension;
use crate::targets::spirv::types::{CONSTANT, GENERIC, INPUT, PRIVATE, SHARED};
use crate::targets::spirv::words::{self, Set, built_in};

impl Emitter<'_> {
    /// The variables that the module defines. `spirv-order-globals` has put each after those that its initialiser names.
    pub(super) fn variables(&mut self) {
        for (id, global) in self.header.globals() {
            if let Some(variable) = global.variable().filter(|variable| variable.initializer.is_some()) {
                (self.current, self.location) = (Some(id), global.location);
                self.declare_variable(id, variable);
                self.check_lengths();
            }
        }
    }

    /// The id of a variable, noting that the global being written names it.
    pub(super) fn variable_id(&mut self, id: GlobalId) -> Id {
        let global = &self.header[id];
        match global.variable() {
            Some(_) if self.global_ids[id] != 0 => {}
            Some(variable) if variable.initializer.is_none() => self.declare_variable(id, variable),
            Some(_) => return self.refuse(format!("`@{}` is named before it is defined", global.name)),
            None => {
                return self
                    .refuse(format!("SPIR-V has no function pointers, so `@{}` can only be called", global.name));
            }
        }
        self.refer_to(id);
        self.global_ids[id]
    }

    pub(super) fn refer_to(&mut self, global: GlobalId) {
        if let Some(current) = self.current {
            self.references[current].globals.push(global);
        }
    }

    fn declare_variable(&mut self, id: GlobalId, variable: &Variable) {
        let global = &self.header[id];
        if matches!(global.space, PRIVATE | GENERIC) {
            self.refuse(format!("`@{}` cannot lie in address space {}; global memory is 1", global.name, global.space));
        }
        let class = self.storage_class(global.space);
        let type_id = self.pointing_type_id(Type::pointer(global.space), variable.ty);
        let mut args = vec![Arg::Word(class)];
        let initializer = match variable.initializer {
            Some(undefined) if undefined.is_undefined() => {
                (global.space == CONSTANT).then(|| Operand::zero(variable.ty))
            }
            Some(_) if self.target.is_vulkan && global.space == SHARED => {
                self.refuse(format!("Vulkan cannot initialise the shared variable `@{}`", global.name));
                None
            }
            initializer => initializer,
        };
        if let Some(initializer) = initializer {
            self.constant_ids.clear();
            args.push(Arg::Id(self.constant(&self.header.constants, initializer, Type::I8)));
        }
        let result = self.new_id();
        self.global_ids[id] = result;
        self.declarations.put(word!(Op::Variable), Some(type_id), Some(result), &args);
        self.name(result, &global.name);
        self.align(result, global.align);
        if variable.constant && !self.target.is_vulkan {
            self.decorate(result, word!(Decoration::Constant), &[]);
        }
        let built_in = global.name.strip_prefix("__spirv_BuiltIn").and_then(|name| words::find(Set::BuiltIn, "", name));
        match built_in.filter(|_| global.is_declaration()) {
            Some(built_in) => self.mark_built_in(result, built_in),
            None => self.link(result, global),
        }
    }

    /// The input variable that holds a built-in of this type.
    pub(super) fn built_in_id(&mut self, built_in: Keyword, ty: Type) -> Id {
        let id = self.built_in_ids.get(&built_in).copied().unwrap_or_else(|| {
            let (type_id, id) = (self.pointing_type_id(Type::pointer(INPUT), ty), self.new_id());
            self.declarations.put(
                word!(Op::Variable),
                Some(type_id),
                Some(id),
                &[Arg::Word(word!(StorageClass::Input))],
            );
            self.name(id, &format!("__spirv_BuiltIn{}", words::name(built_in)));
            self.mark_built_in(id, built_in);
            self.built_in_ids.insert(built_in, id);
            id
        });
        if let Some(current) = self.current {
            self.references[current].built_ins.push(id);
        }
        id
    }

    fn mark_built_in(&mut self, id: Id, word: Keyword) {
        let name = words::name(word);
        self.decorate(id, word!(Decoration::BuiltIn), &[Arg::Word(Word { number: words::entry(word).number, name })]);
        if !self.target.is_vulkan {
            self.decorate_linkage(id, &format!("__spirv_BuiltIn{name}"), word!(LinkageType::Import));
        } else if word >= built_in::SubgroupSize {
            self.require(word!(Capability::GroupNonUniform));
        }
    }

    pub(super) fn name(&mut self, id: Id, name: &str) {
        if name.contains('\0') {
            self.refuse("a name in SPIR-V cannot hold a zero byte");
        }
        self.names.state(word!(Op::Name), &[Arg::Id(id), Arg::Text(name)]);
    }

    pub(super) fn align(&mut self, id: Id, align: Align) {
        if align != Align::UNSTATED && !self.target.is_vulkan {
            self.decorate(id, word!(Decoration::Alignment), &[Arg::Literal(align.bytes().min(1 << 31) as u32)]);
        }
    }

    /// Vulkan loads only whole programs, so a shader with an entry point neither exports nor imports.
    pub(super) fn link(&mut self, id: Id, global: &Global) {
        let is_whole = self.target.is_vulkan && self.has_entry_point;
        let kind = match global.linkage {
            _ if global.is_declaration() && is_whole => {
                self.refuse(format!("`@{}` is only declared, and Vulkan does not link shaders", global.name));
                return;
            }
            _ if global.is_declaration() => word!(LinkageType::Import),
            Linkage::Private | Linkage::Internal | Linkage::AvailableExternally => return,
            _ if is_whole || self.target.is_entry_point(global) => return,
            Linkage::LinkOnceOdr | Linkage::WeakOdr if self.target.allows(Extension::LinkOnceOdr) => {
                self.require_extension(Extension::LinkOnceOdr.name());
                word!(LinkageType::LinkOnceODR)
            }
            _ => word!(LinkageType::Export),
        };
        self.decorate_linkage(id, &global.name, kind);
    }

    fn decorate_linkage(&mut self, id: Id, name: &str, kind: Word) {
        self.require(word!(Capability::Linkage));
        self.decorate(id, word!(Decoration::LinkageAttributes), &[Arg::Text(name), Arg::Word(kind)]);
    }
}
