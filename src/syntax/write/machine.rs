//! The stamp and the bodies of machine IR.

use cranelift_entity::EntityRef;

use super::Printer;
use crate::ir::{
    Align, Attributes, Flags, Function, Identifier, Inst, Keyword, Operand, Properties, Quoted, Scope, Type,
};
use crate::syntax::lexer::{is_name_byte, is_register_byte};
use crate::syntax::{FORMAT_VERSION, Stamp};

impl Printer<'_> {
    pub(super) fn stamp(&mut self, stamp: &Stamp) {
        write!(self, "machine_ir version {FORMAT_VERSION}");
        for (key, text) in
            [("target", &stamp.target), ("triple", &stamp.triple), ("cpu", &stamp.cpu), ("features", &stamp.features)]
        {
            write!(self, ", {key} {}", Quoted(text.as_bytes()));
        }
        write!(self, ", level {}, after {}\n\n", stamp.level, Quoted(stamp.after.as_bytes()));
    }

    pub(super) fn machine_function(&mut self, function: &Function) {
        self.function_line(function.global, self.header.prototype(function), None);
        self.end_line(None, None);
        self.preamble(function);
        for block in function.blocks() {
            self.gap();
            match function.block_name(block) {
                Some(name) => write!(self, "{}:", Identifier(&format!("bb.{}.{name}", block.index()))),
                None => write!(self, "bb.{}:", block.index()),
            }
            self.end_line(None, Some(block));
            for inst in function.insts(block) {
                self.push("  ");
                self.machine_inst(function, inst);
                self.end_line(Some(inst), Some(block));
            }
        }
    }

    /// Properties and the next ids change with nearly every pass, so listings leave them out.
    fn preamble(&mut self, function: &Function) {
        if self.is_whole_text() {
            self.push("  properties");
            for (name, _) in (function.properties() - Properties::MACHINE).iter_names() {
                self.push(" ");
                self.flag_name(name);
            }
            write!(self, "\n  next %{}, %bb.{}\n", function.value_count(), function.block_count());
        }
        for (name, number) in function.facts() {
            write!(self, "  fact {} = {number}", Quoted(name.as_bytes()));
            self.end_line(None, None);
        }
        for (slot, data) in function.slots() {
            write!(self, "  %stack.{} = {} size {}", slot.index(), data.kind.name(), data.size);
            if data.align != Align::UNSTATED {
                write!(self, ", align {}", data.align.bytes());
            }
            if let Some(offset) = data.offset {
                write!(self, ", offset {offset}");
            }
            if data.ty != Type::VOID {
                self.push(", type ");
                self.ty(data.ty);
            }
            self.end_line(None, None);
        }
    }

    pub(super) fn machine_inst(&mut self, function: &Function, inst: Inst) {
        let (defs, attributes) = (function.defs(inst), function.attributes(inst));
        for (index, &def) in defs.iter().enumerate() {
            self.separate(index);
            self.machine_operand(function, def, true);
        }
        self.push(if defs.is_empty() { "" } else { " = " });
        let mut flags = attributes.flags;
        if flags.contains(Flags::FAST) {
            flags -= Flags::FAST;
            self.push("fast ");
        }
        for (name, _) in flags.iter_names() {
            self.flag_name(name);
            self.push(" ");
        }
        let info = function.info(inst);
        self.push(if info.name.is_empty() { info.spelling } else { info.name });
        for (index, &source) in function.sources(inst).iter().enumerate() {
            self.push(if index == 0 { " " } else { ", " });
            self.machine_operand(function, source, false);
        }
        if attributes != Attributes::from(attributes.flags) {
            self.access_description(attributes);
        }
    }

    fn access_description(&mut self, attributes: Attributes) {
        self.push(" :: (");
        self.ty(attributes.ty);
        if attributes.space != 0 {
            write!(self, ", addrspace({})", attributes.space);
        }
        if attributes.align != Align::UNSTATED {
            write!(self, ", align {}", attributes.align.bytes());
        }
        if attributes.scope != Scope::System {
            write!(self, ", syncscope(\"{}\")", attributes.scope.name());
        }
        if attributes.is_atomic() {
            write!(self, ", {}", attributes.ordering.name());
        }
        self.push(")");
    }

    /// A value shows its type where it is defined, or where it is used if nothing defines it.
    fn machine_operand(&mut self, function: &Function, operand: Operand, is_result: bool) {
        match operand {
            Operand::Value(value) => write!(self, "%{}", value.index()),
            Operand::Part(value, part) => {
                self.sigil_name("%", &format!("{}.{}", value.index(), (function.isa.part_name)(part)), is_name_byte);
            }
            Operand::Register(register) => {
                self.sigil_name("$", &(function.isa.register_name)(register), is_register_byte)
            }
            Operand::Block(block) => write!(self, "%bb.{}", block.index()),
            Operand::Slot(slot, offset) => {
                write!(self, "%stack.{}", slot.index());
                self.offset(offset);
            }
            Operand::Symbol(name) => self.sigil_name("&", function.text(name), is_name_byte),
            Operand::Imm(number) => write!(self, "{number}"),
            Operand::Predicate(predicate) => {
                write!(self, "{}pred({})", if predicate.is_float() { "float" } else { "int" }, predicate.name());
            }
            Operand::Rmw(operation) => write!(self, "rmw({})", operation.name()),
            Operand::Keyword(keyword) => self.keyword(function, keyword),
            Operand::Signature(id) => {
                self.push("signature(");
                self.convention_and_result(function.signature(id), "");
                self.push(" ");
                self.parameters(function.signature(id), None);
                self.push(")");
            }
            Operand::Type(ty) => {
                self.push("type(");
                self.ty(ty);
                self.push(")");
            }
            _ => self.typed_constant(operand),
        }
        if let Some(value) = operand.value().filter(|&value| is_result || function.definitions(value).next().is_none())
        {
            self.push(":");
            self.ty(function.ty(value));
        }
    }

    /// Where several keywords are spelled alike, the later ones say how many come before them.
    fn keyword(&mut self, function: &Function, keyword: Keyword) {
        let spelling = function.isa.keyword(keyword);
        self.sigil_name("#", spelling, is_name_byte);
        match function.isa.keywords[..usize::from(keyword.0)].iter().filter(|&&other| other == spelling).count() {
            0 => {}
            earlier => write!(self, "({earlier})"),
        }
    }

    fn sigil_name(&mut self, sigil: &str, name: &str, is_plain: fn(u8) -> bool) {
        self.push(sigil);
        if !name.is_empty() && name.bytes().all(is_plain) { self.push(name) } else { self.quoted(name) }
    }
}
