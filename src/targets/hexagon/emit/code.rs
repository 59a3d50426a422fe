//! One function: its blocks, packets and jump tables.

use cranelift_entity::SecondaryMap;

use super::super::instructions::*;
use super::super::properties::{self, Unit, guard, needs_extender};
use super::super::registers;
use super::super::vocabulary::FAR;
use super::symbols;
use crate::diagnostic::{Problem, Result};
use crate::ir::{Block, Constant, Flags, Function, Header, IndexMap, IndexSet, Inst, Operand, Properties, Traits};
use crate::pipeline::Listing;

/// The operand numbers that the table's assembly uses for the first source and for a branch hint.
const FIRST_SOURCE: usize = 8;
const HINT: usize = 9;

struct Writer<'a> {
    header: &'a Header,
    function: &'a Function,
    /// The function's position in the module, which makes its labels unique.
    number: usize,
    positions: SecondaryMap<Block, u32>,
    /// The first block of the hardware loop with each number.
    loop_starts: IndexMap<Operand, Block>,
    literals: &'a mut IndexSet<i64>,
}

pub fn write_function(
    out: &mut Listing,
    header: &Header,
    function: &Function,
    number: usize,
    literals: &mut IndexSet<i64>,
) -> Result<()> {
    let global = &header[function.global];
    out.mark(Some(function.global), None);
    match global.section.as_deref() {
        Some(name) => symbols::switch_section(out, name, "\"ax\",@progbits"),
        None => out.push("\t.text\n"),
    }
    symbols::define(out, global, global.align.bytes().max(4), ",@function");
    let mut writer =
        Writer { header, function, number, positions: SecondaryMap::new(), loop_starts: IndexMap::default(), literals };
    let mut tables = Vec::new();
    for (position, block) in function.blocks().enumerate() {
        writer.positions[block] = position as u32;
        match function.terminator(block).map(|last| (last, function.opcode(last), function.sources(last))) {
            Some((_, ENDLOOP0 | ENDLOOP1, &[_, id, Operand::Block(start), _])) => {
                _ = writer.loop_starts.insert(id, start)
            }
            Some((jump, J2_jumpr, _)) => tables.push(jump),
            _ => {}
        }
    }
    function.blocks().try_for_each(|block| writer.write_block(out, block))?;
    out.mark(Some(function.global), None);
    let mut size = String::from(",.-");
    symbols::write_symbol(global, &mut size);
    symbols::directive(out, ".size", global, &size);
    tables.into_iter().for_each(|jump| writer.write_table(out, jump));
    out.mark(None, None);
    out.push("\n");
    Ok(())
}

impl Writer<'_> {
    fn write_label(&self, out: &mut Listing, kind: &str, index: i64) {
        out.push(kind);
        out.number(self.number as i64);
        out.push("_");
        out.number(index);
    }

    fn write_block_label(&self, out: &mut Listing, block: Block) {
        self.write_label(out, ".LBB", block.as_u32().into());
    }

    fn write_table(&self, out: &mut Listing, jump: Inst) {
        symbols::switch_section(out, ".rodata", "\"a\",@progbits");
        out.push("\t.p2align\t2\n");
        self.write_label(out, ".LJTI", self.function.source(jump, 1).imm().unwrap_or(0));
        out.push(":\n");
        for block in self.function.sources(jump).iter().filter_map(|source| source.block()) {
            out.push("\t.word\t");
            self.write_block_label(out, block);
            out.push("\n");
        }
    }

    fn write_block(&mut self, out: &mut Listing, block: Block) -> Result<()> {
        let function = self.function;
        if function.branches_to(block).next().is_some() {
            out.mark(Some(function.global), None);
            self.write_block_label(out, block);
            out.push(":\n");
        }
        let mut packet = smallvec::SmallVec::<[Inst; 6]>::new();
        for inst in function.insts(block) {
            if !function.opcode(inst).is_target() || function.opcode(inst) == PS_jumptable {
                return Err(Problem::error(
                    function.location(inst),
                    format!("`{}` has no assembly form", function.info(inst).name),
                ));
            }
            packet.push(inst);
            if !function.next(inst).is_some_and(|next| function.flags(next).contains(Flags::BUNDLED)) {
                self.write_packet(out, &packet, function.next_block(block));
                packet.clear();
            }
        }
        Ok(())
    }

    /// Where control goes if a terminator is not taken, unless it can just fall there.
    fn other_way(&self, terminator: Inst, next: Option<Block>) -> Option<Block> {
        let is_two_way = self.function.info(terminator).traits.contains(Traits::TERMINATOR)
            && !matches!(self.function.opcode(terminator), J2_jump | J2_jumpr);
        let last_block = self.function.sources(terminator).iter().rev().find_map(|source| source.block());
        last_block.filter(|&block| is_two_way && Some(block) != next)
    }

    /// Two jumps can share a packet if they have both upper slots, and the rest fits in the lower two.
    fn has_room_for_jump(&self, packet: &[Inst], terminator: Inst) -> bool {
        let function = self.function;
        let words: usize = packet.iter().map(|&inst| 1 + usize::from(needs_extender(function, inst))).sum();
        let is_simple = |inst| matches!(properties::unit(function.opcode(inst)), Unit::Alu | Unit::Load | Unit::Store);
        function.is(Properties::PACKETIZED)
            && matches!(function.opcode(terminator), J2_jumpt | J2_jumpf)
            && words < 4
            && packet.iter().all(|&inst| inst == terminator || is_simple(inst))
    }

    fn write_packet(&mut self, out: &mut Listing, packet: &[Inst], next: Option<Block>) {
        let (function, last) = (self.function, packet[packet.len() - 1]);
        let is_shown = |&&inst: &&Inst| match function.opcode(inst) {
            J2_jump => function.source(inst, 0).block() != next,
            opcode => properties::unit(opcode) != Unit::None,
        };
        let suffix = match function.opcode(last) {
            ENDLOOP0 => " :endloop0",
            ENDLOOP1 => " :endloop1",
            _ => "",
        };
        let mut other_way = self.other_way(last, next);
        let shared_jump = other_way.take_if(|_| self.has_room_for_jump(packet, last));
        let count = packet.iter().filter(is_shown).count() + usize::from(shared_jump.is_some());
        let has_braces = count > 1 || !suffix.is_empty();
        let indent = if has_braces { "\t\t" } else { "\t" };
        out.mark(Some(function.global), Some(packet[0]));
        out.push(if !has_braces {
            ""
        } else if count == 0 {
            "\t{\n\t\tnop\n"
        } else {
            "\t{\n"
        });
        for &inst in packet.iter().filter(is_shown) {
            out.mark(Some(function.global), Some(inst));
            out.push(indent);
            self.write_instruction(out, inst);
            out.push("\n");
        }
        out.mark(Some(function.global), Some(last));
        self.write_jump(out, indent, shared_jump);
        if has_braces {
            out.text.extend(["\t}", suffix, "\n"]);
        }
        self.write_jump(out, "\t", other_way);
    }

    fn write_jump(&self, out: &mut Listing, indent: &str, to: Option<Block>) {
        if let Some(block) = to {
            out.text.extend([indent, "jump "]);
            self.write_block_label(out, block);
            out.push("\n");
        }
    }

    fn write_instruction(&mut self, out: &mut Listing, inst: Inst) {
        let function = self.function;
        if let (INLINEASM, Some(Constant::InlineAsm { text, .. })) =
            (function.opcode(inst), function.sources(inst).first().and_then(|&text| function.constants.get(text)))
        {
            return out.push(text);
        }
        let guard = guard(function, inst);
        if let Some(guard) = guard {
            out.push(if guard.negated { "if (!" } else { "if (" });
            self.write_operand(out, guard.predicate);
            out.push(") ");
        }
        let (opcode, results) = (function.opcode(inst), function.defs(inst).len());
        let extended = properties::extendable_source(opcode)
            .filter(|_| needs_extender(function, inst))
            .map(|index| results + index);
        let far = if function.sources(inst).contains(&FAR.into()) { "##" } else { "" };
        out.expand(function.info(inst).spelling, |out, index| {
            let index = if index == FIRST_SOURCE { results } else { index };
            let Some(&operand) = function.operands(inst).get(index).filter(|_| index != HINT) else {
                return self.write_hint(out, inst, guard.map_or(function.source(inst, 0), |guard| guard.predicate));
            };
            match (opcode, operand, index) {
                (CONST64, Operand::Imm(literal), _) => {
                    self.literals.insert(literal);
                    write!(out, ".LCONST_{literal:016X}");
                }
                (PS_loadjt, Operand::Imm(table), _) => self.write_label(out, ".LJTI", table),
                (J2_loop0i | J2_loop0r | J2_loop1i | J2_loop1r, id, 2) => match self.loop_starts.get(&id) {
                    Some(&start) => {
                        out.push(far);
                        self.write_block_label(out, start);
                    }
                    // The loop's end has proved unreachable, so its start does not matter.
                    None => out.push("."),
                },
                _ => {
                    out.push(if extended == Some(index) {
                        "#"
                    } else if operand.block().is_some() {
                        far
                    } else {
                        ""
                    });
                    self.write_operand(out, operand);
                }
            }
        });
        if let (L4_return, Some(guard)) = (opcode, guard) {
            self.write_hint(out, inst, guard.predicate);
        }
    }

    /// A branch on a new predicate must say whether it is likely. One that goes backward is.
    fn write_hint(&self, out: &mut Listing, inst: Inst, predicate: Operand) {
        if matches!(predicate, Operand::Register(register) if registers::is_new(register)) {
            let target = self.function.sources(inst).get(1).and_then(|source| source.block());
            let is_backward =
                target.is_some_and(|target| self.positions[target] <= self.positions[self.function.block_of(inst)]);
            out.push(if is_backward { ":t" } else { ":nt" });
        }
    }

    fn write_operand(&self, out: &mut Listing, operand: Operand) {
        match operand {
            Operand::Register(register) => registers::write(register, &mut out.text),
            Operand::Imm(number) => out.number(number),
            Operand::Global(_, global, offset) => {
                symbols::write_address(self.header, global, offset.into(), &mut out.text)
            }
            Operand::Symbol(name) => symbols::write_name("", self.function.text(name), &mut out.text),
            Operand::Block(block) => self.write_block_label(out, block),
            other => write!(out, "{}", self.function.show(other)),
        }
    }
}
