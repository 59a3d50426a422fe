//! The names of globals, values and blocks in LLVM IR.
//!
//! Numbers are kept as the input gave them, so that a reader can follow `%12` from step to step. LLVM wants them to
//! ascend, so one that a pass has moved out of order is printed as the name `%"12"`.

use super::Printer;
use crate::ir::{Function, GlobalId, Identifier, Operand, Quoted};
use crate::syntax::lexer::is_name_byte;
use crate::syntax::spelling::as_number;

fn given_name(function: &Function, local: Operand) -> Option<&str> {
    match local {
        Operand::Value(value) => function.value_name(value),
        Operand::Block(block) => function.block_name(block),
        _ => None,
    }
}

impl Printer<'_> {
    pub(super) fn quoted(&mut self, text: &str) {
        write!(self, "{}", Quoted(text.as_bytes()));
    }

    /// It has escapes but never quotes, and does not begin like a number.
    pub(super) fn metadata_name(&mut self, name: &str) {
        self.push("!");
        for (index, byte) in name.bytes().enumerate() {
            if is_name_byte(byte) && !(index == 0 && byte.is_ascii_digit()) {
                self.text.push(byte.into());
            } else {
                write!(self, "\\{byte:02X}");
            }
        }
    }

    pub(super) fn global_name(&mut self, id: GlobalId) {
        let header = self.header;
        let name = &*header[id].name;
        let ascend = || header.globals().filter_map(|(_, global)| as_number(&global.name)).is_sorted();
        if as_number(name).is_some() && !self.machine && !self.numbered_globals_ascend.get_or_init(ascend) {
            write!(self, "@\"{name}\"");
        } else {
            write!(self, "@{}", Identifier(name));
        }
    }

    /// The name of a value or block, without its `%`.
    pub(super) fn local_name(&mut self, function: &Function, local: Operand) {
        match given_name(function, local) {
            Some(name) if self.out_of_order.contains(&local) => self.quoted(name),
            Some(name) => write!(self, "{}", Identifier(name)),
            None => self.push(&function.show(local).to_string()[1..]),
        }
    }

    /// Leaves the longest ascending run of numbers as it is, and marks the others.
    pub(super) fn find_numbers_out_of_order(&mut self, function: &Function) {
        let mut locals = function.parameters().to_vec();
        for block in function.blocks() {
            locals.push(block.into());
            let body = function.insts(block).filter(|&inst| function.opcode(inst) != crate::ir::op::ARGUMENTS);
            locals.extend(body.flat_map(|inst| function.defs(inst)));
        }
        let numbered = |&local: &Operand| Some((as_number(given_name(function, local)?)?, local));
        let numbered: Vec<(u32, Operand)> = locals.iter().filter_map(numbered).collect();

        // `ends[n]` is the smallest number that ends a run of `n + 1`.
        let (mut ends, mut run_lengths) = (Vec::new(), Vec::with_capacity(numbered.len()));
        for &(number, _) in &numbered {
            let before = ends.partition_point(|&end| end < number);
            ends.resize(ends.len().max(before + 1), 0);
            ends[before] = number;
            run_lengths.push(before + 1);
        }
        self.out_of_order = Default::default();
        let mut wanted = ends.len();
        for (&(_, local), length) in numbered.iter().zip(run_lengths).rev() {
            if length == wanted {
                wanted -= 1;
            } else {
                self.out_of_order.insert(local);
            }
        }
    }
}
