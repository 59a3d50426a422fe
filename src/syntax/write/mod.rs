//! The printer, for whole modules and for the lines that diffs are made of.

mod constants;
mod header;
mod intrinsics;
mod llvm;
mod machine;
mod names;

use std::cell::OnceCell;
use std::fmt;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::Stamp;
use crate::ir::{Block, ConstantPool, Function, GlobalId, Header, IndexSet, Inst, Module, Operand, Type};

/// One line of a listing, with the identity of what it shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    pub inst: Option<Inst>,
    /// Set on a label and on the block's instructions.
    pub block: Option<Block>,
}

struct Printer<'a> {
    header: &'a Header,
    /// That of the function being printed, or else the header's.
    pool: &'a ConstantPool,
    machine: bool,
    text: String,
    /// If set, finished lines go here, and what only a reader needs is left out.
    lines: Option<Vec<Line>>,
    /// The numbered values and blocks that must be quoted because they are out of order.
    out_of_order: FxHashSet<Operand>,
    numbered_globals_ascend: OnceCell<bool>,
    /// The declarations that the opcodes printed so far need.
    declarations: IndexSet<String>,
}

/// The text of a module, which reads back as the same module. Machine IR needs a stamp to be read.
pub fn print_module(module: &Module, stamp: Option<&Stamp>) -> String {
    let mut printer = Printer::new(&module.header, None);
    let mut bodies: SecondaryMap<GlobalId, Option<&Function>> = SecondaryMap::new();
    for function in &module.functions {
        bodies[function.global] = Some(function);
    }
    printer.machine = stamp.is_some();
    if let Some(stamp) = stamp {
        printer.stamp(stamp);
    }
    printer.module(&|global| bodies[global]);
    printer.text.truncate(printer.text.trim_end().len());
    printer.end_line(None, None);
    printer.text
}

/// All of a module that is outside the bodies of functions.
pub fn header_lines(header: &Header) -> Vec<Line> {
    let mut printer = Printer::new(header, Some(Vec::new()));
    printer.module(&|_| None);
    printer.lines.unwrap_or_default()
}

/// A function, with each instruction on one line.
pub fn function_lines(header: &Header, function: &Function) -> Vec<Line> {
    let mut printer = Printer::new(header, Some(Vec::with_capacity(function.size() + 8)));
    printer.function(function);
    printer.lines.unwrap_or_default()
}

pub fn print_function(header: &Header, function: &Function) -> String {
    let mut printer = Printer::new(header, None);
    printer.function(function);
    printer.text
}

pub fn print_inst(header: &Header, function: &Function, inst: Inst) -> String {
    let mut printer = Printer::new(header, Some(Vec::new()));
    (printer.pool, printer.machine) = (&function.constants, function.is_machine());
    if printer.machine {
        printer.machine_inst(function, inst);
    } else {
        printer.llvm_inst(function, inst, &|_| 1);
    }
    printer.text
}

pub fn print_type(header: &Header, ty: Type) -> String {
    header.type_name(ty).to_string()
}

impl<'a> Printer<'a> {
    fn new(header: &'a Header, lines: Option<Vec<Line>>) -> Printer<'a> {
        Printer {
            header,
            pool: &header.constants,
            machine: false,
            text: String::new(),
            lines,
            out_of_order: FxHashSet::default(),
            numbered_globals_ascend: OnceCell::new(),
            declarations: IndexSet::default(),
        }
    }

    fn function(&mut self, function: &'a Function) {
        let outside = (self.pool, self.machine);
        (self.pool, self.machine) = (&function.constants, function.is_machine());
        if self.machine {
            self.machine_function(function);
        } else {
            self.llvm_function(function);
        }
        self.push("}");
        self.end_line(None, None);
        (self.pool, self.machine) = outside;
    }

    /// Whether the text is meant to be read back, and not only looked at.
    fn is_whole_text(&self) -> bool {
        self.lines.is_none()
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Lets `write!` append. Writing to a string cannot fail, so there is no result to check.
    fn write_fmt(&mut self, text: fmt::Arguments) {
        let _ = fmt::Write::write_fmt(&mut self.text, text);
    }

    /// The comma before each member of a list but the first.
    fn separate(&mut self, index: usize) {
        if index > 0 {
            self.push(", ");
        }
    }

    fn ty(&mut self, ty: Type) {
        let header = self.header;
        write!(self, "{}", header.type_name(ty));
    }

    /// A flag's name in lower case.
    fn flag_name(&mut self, name: &str) {
        self.text.extend(name.chars().map(|letter| letter.to_ascii_lowercase()));
    }

    fn end_line(&mut self, inst: Option<Inst>, block: Option<Block>) {
        match &mut self.lines {
            Some(lines) => {
                lines.push(Line { text: self.text.clone(), inst, block });
                self.text.clear();
            }
            None => self.text.push('\n'),
        }
    }

    /// At most one empty line, and none in listings.
    fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.push("\n");
        }
    }
}
