//! A function's instructions. The structurizer has put the blocks in order, so they only have to be listed.

use super::super::instructions::{self as il, QUERIES, field};
use super::super::memory::PRIVATE;
use super::super::registers::{lane_count, passing};
use super::{FIRST_FUNCTION, Writer, printable};
use crate::diagnostic::{Problem, Result};
use crate::ir::{Function, Inst, Operand, op};
use crate::pipeline::template_parts;

/// Deeper code is not indented further, or the text would grow with the square of the nesting.
const DEEPEST_INDENT: usize = 16;

impl Writer<'_> {
    pub(super) fn function(&mut self, function: &Function) -> Result<()> {
        let (name, number) = (printable(&self.header[function.global].name), FIRST_FUNCTION + self.current);
        writeln!(self.out, "func {number} ; {name}");
        for inst in function.all_insts() {
            self.out.mark(Some(function.global), Some(inst));
            self.instruction(function, inst)?;
        }
        self.out.mark(Some(function.global), None);
        writeln!(self.out, "ret\nendfunc ; {name}\n;ARGSTART:{name}\n;uniqueid:{number}\n;ARGEND:{name}");
        Ok(())
    }

    fn indent(&mut self) {
        self.out.text.extend(std::iter::repeat_n('\t', 1 + self.depth.min(DEEPEST_INDENT)));
    }

    pub(super) fn copy(&mut self, function: &Function, to: Operand, from: Operand) {
        self.indent();
        self.out.push("mov ");
        self.destination(to);
        self.out.push(", ");
        self.source(function, from);
        self.out.push("\n");
    }

    /// Moves operands to or from the registers in which they are passed.
    fn pass(&mut self, function: &Function, operands: &[Operand], is_outgoing: bool) {
        for (&operand, lanes) in operands.iter().zip(passing(operands.iter().map(|&it| function.ty(it)))) {
            let passed = lanes.register().into();
            let (to, from) = if is_outgoing { (passed, operand) } else { (operand, passed) };
            self.copy(function, to, from);
        }
    }

    fn instruction(&mut self, function: &Function, inst: Inst) -> Result<()> {
        let (defs, sources, info) = (function.defs(inst), function.sources(inst), function.info(inst));
        match function.opcode(inst) {
            op::COPY => self.copy(function, defs[0], sources[0]),
            il::ARGUMENTS => self.pass(function, defs, false),
            il::RESULTS => self.pass(function, sources, true),
            il::CALL => {
                self.pass(function, &sources[1..], true);
                let callee = self.graph.callee(self.header, function, inst)?;
                let name = printable(&self.header[self.module.functions[callee].global].name);
                self.indent();
                writeln!(self.out, "call {} ; {name}", FIRST_FUNCTION + callee);
                self.pass(function, defs, false);
            }
            il::JUMP | il::UNREACHABLE | op::IMPLICIT_DEF | op::LIFETIME_START | op::LIFETIME_END => {}
            opcode if opcode.is_target() && !info.spelling.is_empty() => {
                self.depth = self.depth.saturating_sub(matches!(opcode, il::ELSE | il::ENDIF | il::ENDLOOP).into());
                self.indent();
                self.spell(function, inst);
                self.depth +=
                    usize::from(matches!(opcode, il::IF_LOGICALNZ | il::IF_LOGICALZ | il::ELSE | il::WHILELOOP));
            }
            _ => {
                let message = format!("`{}` has no form in AMD IL: an earlier pass has to replace it", info.name);
                return Err(Problem::error(function.location(inst), message));
            }
        }
        Ok(())
    }

    fn spell(&mut self, function: &Function, inst: Inst) {
        for (text, field) in template_parts(function.info(inst).spelling) {
            self.out.push(text);
            field.into_iter().for_each(|number| self.field(function, inst, number));
        }
        self.out.push("\n");
    }

    fn field(&mut self, function: &Function, inst: Inst, number: usize) {
        let (operands, access) = (function.operands(inst), function.attributes(inst));
        let data_lanes = || lane_count(function.ty(operands[0]));
        let numbers = || operands.iter().filter_map(|operand| Some(operand.imm()? as u32));
        match number {
            field::UAV => self.out.number(self.target.device.raw_uav()),
            field::MASK => self.mask(0, data_lanes()),
            field::SIZE => self.out.push(if access.ty.bits() == 8 { "byte" } else { "short" }),
            field::ARRAY => self.out.push(if access.space == PRIVATE { "x1" } else { "cb2" }),
            field::ELEMENT => {
                let address = self.fixed_address(function, operands[1]).unwrap_or(0);
                write!(self.out, "[{}]", address / 16);
                match function.opcode(inst) {
                    il::FIXED_STORE => self.mask(address / 4 % 4, data_lanes()),
                    _ => self.run_of_lanes(address / 4 % 4, data_lanes()),
                }
            }
            field::SWIZZLED => {
                let (first, _) = self.source_register(function, operands[1]);
                self.swizzle(&numbers().map(|lane| first + lane).collect::<smallvec::SmallVec<[u32; 4]>>());
            }
            field::POSITION => {
                let Operand::Keyword(query) = operands[1] else { return };
                self.out.push(QUERIES[usize::from(query.0) % QUERIES.len()].1);
                self.swizzle(&[numbers().sum()]);
            }
            _ if number < function.defs(inst).len() => self.destination(operands[number]),
            _ => match operands[number] {
                Operand::Keyword(keyword) => self.out.push(function.isa.keyword(keyword)),
                source => self.source(function, source),
            },
        }
    }
}
