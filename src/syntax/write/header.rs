//! All that is outside the bodies of functions. It is the same in LLVM IR and in machine IR.

use cranelift_entity::{EntityRef, EntitySet};

use super::Printer;
use crate::ir::{Align, Compound, Convention, Function, FunctionFlags, Global, GlobalId, GlobalKind};
use crate::ir::{Linkage, Metadata, MetadataId, Operand, Parameter, ParameterFlags, Prototype, Quoted, Signature};
use crate::ir::{Type, Variable, Visibility};

impl<'a> Printer<'a> {
    pub(super) fn module(&mut self, body_of: &dyn Fn(GlobalId) -> Option<&'a Function>) {
        self.settings();
        self.named_types();
        for (id, global) in self.header.globals() {
            match (&global.kind, body_of(id)) {
                (_, Some(function)) => {
                    self.gap();
                    self.function(function);
                    self.gap();
                    continue;
                }
                (GlobalKind::Function(prototype), _) if prototype.defined => continue,
                (GlobalKind::Function(prototype), _) => self.function_line(id, prototype, None),
                (GlobalKind::Variable(variable), _) => self.variable(id, variable),
                (GlobalKind::Alias { ty, aliasee }, _) => self.alias(id, *ty, *aliasee),
            }
            self.end_line(None, None);
        }
        for declaration in std::mem::take(&mut self.declarations) {
            self.push(&declaration);
            self.end_line(None, None);
        }
        self.gap();
        self.metadata();
    }

    fn settings(&mut self) {
        let header = self.header;
        let settings = [
            ("source_filename =", header.source_filename.as_deref().unwrap_or("")),
            ("target datalayout =", &header.layout().text),
            ("target triple =", &header.triple),
        ];
        let assembly = header.inline_asm.iter().map(|text| ("module asm", text.as_str()));
        for (key, text) in settings.into_iter().filter(|setting| !setting.1.is_empty()).chain(assembly) {
            write!(self, "{key} {}", Quoted(text.as_bytes()));
            self.end_line(None, None);
        }
        self.gap();
    }

    fn named_types(&mut self) {
        let header = self.header;
        for (ty, compound) in header.types.iter() {
            if matches!(compound, Compound::Struct { name: Some(_), .. }) {
                write!(self, "{} = type {}", header.type_name(ty), header.type_definition(ty));
                self.end_line(None, None);
            }
        }
        self.gap();
    }

    fn linkage(&mut self, global: &Global) {
        if global.linkage != Linkage::External {
            write!(self, "{} ", global.linkage.name());
        } else if global.variable().is_some() && global.is_declaration() {
            self.push("external ");
        }
        if global.visibility != Visibility::Default && !global.linkage.is_local() {
            write!(self, "{} ", global.visibility.name());
        }
    }

    fn variable(&mut self, id: GlobalId, variable: &Variable) {
        let global = &self.header[id];
        self.global_name(id);
        self.push(" = ");
        self.linkage(global);
        self.push(if variable.thread_local { "thread_local " } else { "" });
        if global.space != 0 {
            write!(self, "addrspace({}) ", global.space);
        }
        self.push(if variable.externally_initialized { "externally_initialized " } else { "" });
        self.push(if variable.constant { "constant " } else { "global " });
        self.ty(variable.ty);
        if let Some(initializer) = variable.initializer {
            self.push(" ");
            self.constant(initializer);
        }
        self.placement(global, ", ");
        self.attachments(global, ", ");
        self.string_attributes(global);
    }

    fn alias(&mut self, id: GlobalId, ty: Type, aliasee: Operand) {
        self.global_name(id);
        self.push(" = ");
        self.linkage(&self.header[id]);
        self.push("alias ");
        self.ty(ty);
        self.push(", ");
        // LLVM wants no type before an expression here.
        match aliasee {
            Operand::Pooled(..) | Operand::Global(_, _, ..=-1 | 1..) if !self.machine => self.constant(aliasee),
            _ => self.typed_constant(aliasee),
        }
    }

    fn placement(&mut self, global: &Global, separator: &str) {
        if let Some(section) = &global.section {
            write!(self, "{separator}section {}", Quoted(section.as_bytes()));
        }
        if global.align != Align::UNSTATED {
            write!(self, "{separator}align {}", global.align.bytes());
        }
    }

    fn attachments(&mut self, global: &Global, separator: &str) {
        for (name, node) in &global.metadata {
            self.push(separator);
            self.metadata_name(name);
            write!(self, " !{}", node.index());
        }
    }

    fn string_attributes(&mut self, global: &Global) {
        for (key, value) in &global.attributes {
            write!(self, " {}", Quoted(key.as_bytes()));
            if !value.is_empty() {
                write!(self, "={}", Quoted(value.as_bytes()));
            }
        }
    }

    /// A declaration, or a definition up to its `{`. `named` has the names of the parameters.
    pub(super) fn function_line(&mut self, id: GlobalId, prototype: &Prototype, named: Option<&Function>) {
        let (global, signature) = (&self.header[id], &prototype.signature);
        self.push(if prototype.defined { "define" } else { "declare" });
        if !prototype.defined {
            self.attachments(global, " ");
        }
        self.push(" ");
        self.linkage(global);
        self.convention_and_result(signature, "");
        self.push(" ");
        self.global_name(id);
        self.parameters(signature, named);
        if global.space != self.header.layout().program_space {
            write!(self, " addrspace({})", global.space);
        }
        self.function_flags(prototype.flags);
        self.string_attributes(global);
        self.placement(global, " ");
        if prototype.defined {
            self.attachments(global, " ");
            self.push(" {");
        }
    }

    pub(super) fn function_flags(&mut self, flags: FunctionFlags) {
        for (name, flag) in flags.iter_names() {
            match flag {
                FunctionFlags::READNONE => self.push(" memory(none)"),
                FunctionFlags::READONLY if flags.contains(FunctionFlags::READNONE) => {}
                FunctionFlags::READONLY => self.push(" memory(read)"),
                _ => {
                    self.push(" ");
                    self.flag_name(name);
                }
            }
        }
    }

    pub(super) fn convention_and_result(&mut self, signature: &Signature, before_type: &str) {
        if signature.convention != Convention::C {
            write!(self, "{} ", signature.convention.name());
        }
        self.parameter_attributes(signature.result);
        self.push(before_type);
        self.ty(signature.result.ty);
    }

    /// In a call's signature, the variadic arguments follow the `...`.
    pub(super) fn parameters(&mut self, signature: &Signature, named: Option<&Function>) {
        self.push("(");
        for index in 0..=signature.parameters.len() {
            if signature.variadic_after == Some(index as u32) {
                self.push("..., ");
            }
            let Some(&parameter) = signature.parameters.get(index) else { break };
            self.parameter(parameter);
            match named.and_then(|function| Some((function, *function.parameters().get(index)?))) {
                Some((function, value)) => self.llvm_operand(function, value),
                None => drop(self.text.pop()),
            }
            self.push(", ");
        }
        self.text.truncate(self.text.trim_end_matches(", ").len());
        self.push(")");
    }

    /// With a space after it.
    pub(super) fn parameter(&mut self, parameter: Parameter) {
        self.ty(parameter.ty);
        self.push(" ");
        self.parameter_attributes(parameter);
    }

    /// Each with a space after it.
    fn parameter_attributes(&mut self, parameter: Parameter) {
        const TYPED: ParameterFlags = ParameterFlags::BYVAL.union(ParameterFlags::BYREF).union(ParameterFlags::SRET);
        let pointee = self.header.type_name(parameter.pointee);
        for (name, flag) in parameter.flags.iter_names() {
            match flag {
                ParameterFlags::NOCAPTURE => self.push("captures(none)"),
                ParameterFlags::GRID_CONSTANT => self.push("\"nvvm.grid_constant\""),
                _ => self.flag_name(name),
            }
            if TYPED.contains(flag) {
                write!(self, "({pointee})");
            }
            self.push(" ");
        }
        if parameter.pointee != Type::VOID && !parameter.flags.intersects(TYPED) {
            write!(self, "elementtype({pointee}) ");
        }
        match parameter.align {
            Align::UNSTATED => {}
            align if parameter.ty.space().is_some() => write!(self, "align {} ", align.bytes()),
            align => write!(self, "alignstack({}) ", align.bytes()),
        }
    }

    /// Named metadata, and the nodes that it and the globals lead to.
    fn metadata(&mut self) {
        let header = self.header;
        let mut pending: Vec<MetadataId> = Vec::new();
        for (name, nodes) in &header.named_metadata {
            self.metadata_name(name);
            self.push(" = ");
            self.tuple(&nodes.iter().map(|&node| Metadata::Node(node)).collect::<Vec<_>>());
            pending.extend(nodes);
        }
        pending.extend(header.globals().flat_map(|(_, global)| global.metadata.iter().map(|attachment| attachment.1)));
        let mut reached = EntitySet::new();
        while let Some(node) = pending.pop() {
            if reached.insert(node) {
                let members = header.metadata[node].iter();
                pending
                    .extend(members.filter_map(|member| if let Metadata::Node(id) = member { Some(id) } else { None }));
            }
        }
        for (node, members) in header.metadata.iter().filter(|&(node, _)| reached.contains(node)) {
            write!(self, "!{} = ", node.index());
            self.tuple(members);
        }
    }

    fn tuple(&mut self, members: &[Metadata]) {
        self.push("!{");
        for (index, member) in members.iter().enumerate() {
            self.separate(index);
            match *member {
                Metadata::Constant(Operand::Global(_, id, _))
                    if self.header.find(&self.header[id].name) != Some(id) =>
                {
                    self.push("null");
                }
                Metadata::Null => self.push("null"),
                Metadata::String(ref text) => write!(self, "!{}", Quoted(text.as_bytes())),
                Metadata::Constant(constant) => self.typed_constant(constant),
                Metadata::Node(node) => write!(self, "!{}", node.index()),
            }
        }
        self.push("}");
        self.end_line(None, None);
    }
}
