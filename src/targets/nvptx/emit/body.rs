//! The bodies of functions. Registers and labels are numbered in the order in which they appear.

use cranelift_entity::SecondaryMap;

use super::{Unit, linkage};
use crate::diagnostic::{Problem, Result};
use crate::ir::{Block, Function, Inst, Operand, Type, Value, op};
use crate::pipeline::Listing;
use crate::targets::nvptx::abi;
use crate::targets::nvptx::instructions as ptx;
use crate::targets::nvptx::select::bit_type;

/// The type and the prefix of each class of registers.
const CLASSES: [(&str, &str); 4] = [(".pred", "%p"), (".b16", "%rs"), (".b32", "%r"), (".b64", "%rd")];

fn class_of(ty: Type) -> usize {
    (ty.bits().clamp(8, 64).ilog2() - 3) as usize
}

pub(super) struct Body<'a> {
    pub unit: &'a Unit<'a>,
    pub function: &'a Function,
    pub name: &'a str,
    /// Where the name of each value's register lies in `register_names`.
    registers: SecondaryMap<Value, (u32, u32)>,
    register_names: Listing,
    /// The last number of each class so far.
    register_counts: [u32; 4],
    /// 0 for a block that no branch names.
    labels: SecondaryMap<Block, u32>,
    /// Numbers the prototypes and the jump tables.
    pub serial: u32,
}

impl Unit<'_> {
    pub(super) fn function(&self, function: &Function, out: &mut Listing) -> Result<()> {
        let (global, signature) = (&self.header[function.global], &self.header.prototype(function).signature);
        out.mark(Some(function.global), None);
        out.push("\n");
        out.push(linkage(global));
        self.prototype(Some(function.global), &global.name, signature, out);
        if signature.convention.is_kernel() {
            self.launch_bounds(function.global, out);
        }
        out.push("\n{\n");
        let mut registers = SecondaryMap::new();
        registers.resize(function.value_count());
        let mut body = Body {
            unit: self,
            function,
            name: &global.name,
            registers,
            register_names: Listing { text: String::with_capacity(6 * function.size()), ..Listing::default() },
            register_counts: [0; 4],
            labels: SecondaryMap::with_capacity(function.block_count()),
            serial: 0,
        };
        body.declare_locals(out);
        for block in function.blocks() {
            if body.labels[block] > 0 {
                out.mark(Some(function.global), None);
                body.operand(block.into(), out);
                out.push(":\n");
            }
            for inst in function.insts(block) {
                out.mark(Some(function.global), Some(inst));
                body.instruction(inst, out)?;
            }
        }
        out.mark(Some(function.global), None);
        out.push("}\n");
        Ok(())
    }
}

impl Body<'_> {
    fn declare_locals(&mut self, out: &mut Listing) {
        let function = self.function;
        let mut scratch = [0; 4];
        for (number, block) in function.blocks().enumerate() {
            let falls_in = |branch| {
                function.opcode(branch) != ptx::BRX && function.next_block(function.block_of(branch)) == Some(block)
            };
            self.labels[block] = if function.branches_to(block).all(falls_in) { 0 } else { number as u32 };
            for inst in function.insts(block) {
                for value in function.operands(inst).iter().filter_map(|operand| operand.value()) {
                    if self.registers[value] == (0, 0) {
                        self.registers[value] = self.new_register(function.ty(value));
                    }
                }
                if self.needs_scratch(inst) {
                    function.defs(inst).iter().for_each(|&def| scratch[class_of(function.ty(def))] += 1);
                }
            }
        }
        if let (Some(size), Some(align)) = (function.fact(abi::FRAME_SIZE), function.fact(abi::FRAME_ALIGN)) {
            writeln!(out, "\t.local .align {align} .b8 {}[{}];", abi::DEPOT, size.max(1));
        }
        for (class, (ty, prefix)) in CLASSES.into_iter().enumerate() {
            if self.register_counts[class] > 0 {
                writeln!(out, "\t.reg {ty} {prefix}<{}>;", self.register_counts[class] + scratch[class] + 1);
            }
        }
        out.push("\n");
    }

    /// Takes the next register of a class, and says where its name lies.
    fn new_register(&mut self, ty: Type) -> (u32, u32) {
        let (class, start) = (class_of(ty), self.register_names.text.len());
        self.register_counts[class] += 1;
        self.register_names.push(CLASSES[class].1);
        self.register_names.number(self.register_counts[class].into());
        (start as u32, self.register_names.text.len() as u32)
    }

    fn register_name(&self, (start, end): (u32, u32)) -> &str {
        &self.register_names.text[start as usize..end as usize]
    }

    /// One of the registers that were declared beyond the function's own.
    pub(super) fn scratch_register(&mut self, ty: Type) -> String {
        let register = self.new_register(ty);
        self.register_name(register).to_owned()
    }

    fn instruction(&mut self, inst: Inst, out: &mut Listing) -> Result<()> {
        let (function, sources) = (self.function, self.function.sources(inst));
        match function.opcode(inst) {
            op::IMPLICIT_DEF => {}
            op::COPY => {
                let to = function.defs(inst)[0];
                self.line("mov $0, $1", &[to, sources[0], bit_type(function.ty(to)).into()], out);
            }
            ptx::BRA => self.jump(inst, sources[0], out),
            ptx::BRA_IF => self.branch(inst, out),
            ptx::BRX => self.jump_table(sources, out),
            ptx::CALL => self.call(inst, out)?,
            ptx::RET => self.ret(inst, out)?,
            ptx::INTRINSIC | ptx::INTRINSIC_EFFECTS | ptx::INLINEASM => self.assembly(inst, out)?,
            opcode if opcode.is_target() => self.line(function.info(inst).spelling, function.operands(inst), out),
            _ => {
                return Err(Problem::error(
                    function.location(inst),
                    format!("{} cannot be written as PTX", function.describe(inst)),
                ));
            }
        }
        Ok(())
    }

    /// Writes the mnemonic, the modifiers among the operands, and then the rest of the template.
    pub(super) fn line(&self, template: &str, operands: &[Operand], out: &mut Listing) {
        let (mnemonic, rest) = template.split_at(template.bytes().take_while(|&byte| byte != b' ').count());
        out.push("\t");
        out.push(mnemonic);
        for operand in operands {
            if let Operand::Keyword(modifier) = operand {
                out.push(".");
                out.push(self.function.isa.keyword(*modifier));
            }
        }
        if let Some(rest) = rest.strip_prefix(' ').filter(|rest| !rest.is_empty()) {
            out.push(" \t");
            out.expand(rest, |out, index| self.operand(operands[index], out));
        }
        out.push(";\n");
    }

    fn follows(&self, inst: Inst, to: Operand) -> bool {
        self.function.next_block(self.function.block_of(inst)) == to.block()
    }

    fn jump(&self, inst: Inst, to: Operand, out: &mut Listing) {
        if !self.follows(inst, to) {
            self.line("bra.uni $0", &[to], out);
        }
    }

    fn branch(&self, inst: Inst, out: &mut Listing) {
        let Some([condition, if_true, if_false]) = self.function.unpack(inst) else { return };
        let (guard, taken, otherwise) =
            if self.follows(inst, if_true) { ("\t@!", if_false, if_true) } else { ("\t@", if_true, if_false) };
        if taken != otherwise {
            out.push(guard);
            self.operand(condition, out);
            out.push(" bra \t");
            self.operand(taken, out);
            out.push(";\n");
        }
        self.jump(inst, otherwise, out);
    }

    fn jump_table(&mut self, sources: &[Operand], out: &mut Listing) {
        self.serial += 1;
        write!(out, "$L__table{}: .branchtargets", self.serial);
        for (index, &destination) in sources[1..].iter().enumerate() {
            out.push(if index == 0 { "\n\t\t" } else { ",\n\t\t" });
            self.operand(destination, out);
        }
        out.push(";\n\tbrx.idx \t");
        self.operand(sources[0], out);
        writeln!(out, ", $L__table{};", self.serial);
    }

    pub(super) fn operand(&self, operand: Operand, out: &mut Listing) {
        match operand {
            Operand::Value(value) => out.push(self.register_name(self.registers[value])),
            Operand::Const(Type::F32, bits) => out.hex("0f", bits, 8),
            Operand::Const(Type::F64, bits) => out.hex("0d", bits, 16),
            Operand::Const(Type::F16 | Type::BF16, bits) => out.hex("0x", bits, 4),
            Operand::Const(Type::I1, bits) => out.number(bits as i64),
            Operand::Const(ty, bits) => out.number(crate::ir::sign_extend(bits, ty.bits())),
            Operand::Undef(ty) | Operand::Poison(ty) => self.operand(Operand::zero(ty), out),
            Operand::Global(_, global, offset) => {
                out.push(&self.unit.header[global].name);
                self.operand(Operand::Imm(offset.into()), out);
            }
            Operand::Imm(0) => {}
            Operand::Imm(offset) => {
                out.push("+");
                out.number(offset);
            }
            Operand::Block(block) => {
                out.push("$L__BB");
                out.number(self.labels[block].into());
            }
            Operand::Symbol(name) => self.symbol(self.function.text(name), out),
            _ => {}
        }
    }

    /// A parameter, the depot, or else a special register.
    fn symbol(&self, name: &str, out: &mut Listing) {
        if abi::parameter_index(name).is_some() {
            out.push(self.name);
            out.push("_");
        } else if name != abi::DEPOT && name != "WARP_SZ" {
            out.push("%");
        }
        out.push(name);
    }
}
