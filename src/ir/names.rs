//! The names of values and blocks, as listings and remarks show them.

use std::fmt;

use cranelift_entity::{EntityRef, PrimaryMap};

use super::compact::refill;
use super::{Block, Function, Inst, Name, Operand, Type, Value};

/// All of a function's strings in one buffer.
#[derive(Clone, Debug, Default)]
pub(super) struct NamePool {
    text: String,
    /// Each name starts where the one before it ends.
    ends: PrimaryMap<Name, u32>,
    /// The names that are symbols. Only these are deduplicated, so that equal symbols are equal operands.
    symbols: Vec<Name>,
}

impl NamePool {
    pub(super) fn add(&mut self, name: &str) -> Name {
        self.text.push_str(name);
        self.ends.push(self.text.len() as u32)
    }

    pub(super) fn take_over_buffers(&mut self, mut old: NamePool) {
        old.text.clone_from(&self.text);
        (self.text, self.ends) = (old.text, refill(old.ends, self.ends.as_values_slice()).into());
    }

    pub(super) fn symbol(&mut self, name: &str) -> Name {
        self.symbols.iter().copied().find(|&symbol| self.get(symbol) == name).unwrap_or_else(|| {
            let symbol = self.add(name);
            self.symbols.push(symbol);
            symbol
        })
    }

    pub(super) fn get(&self, name: Name) -> &str {
        let start = name.index().checked_sub(1).map_or(0, |previous| self.ends[Name::new(previous)]);
        &self.text[start as usize..self.ends[name] as usize]
    }
}

impl Function {
    pub fn text(&self, name: Name) -> &str {
        self.names.get(name)
    }

    /// The name or number that the input gave a value.
    pub fn value_name(&self, value: Value) -> Option<&str> {
        self.values[value].name.expand().map(|name| self.text(name))
    }

    /// The name or number that the input gave a block.
    pub fn block_name(&self, block: Block) -> Option<&str> {
        self.blocks[block].name.expand().map(|name| self.text(name))
    }

    /// A value, block, register or number as a remark should name it.
    pub fn show(&self, operand: impl Into<Operand>) -> Shown<'_> {
        Shown(self, operand.into())
    }

    /// An operation with its types, for a message: "`fptosi` (i128 from double)".
    pub fn describe(&self, inst: Inst) -> String {
        let info = self.info(inst);
        let name = if info.spelling.is_empty() || self.opcode(inst).is_target() { info.name } else { info.spelling };
        let first_type =
            |operands: &[Operand]| operands.iter().map(|&operand| self.ty(operand)).find(|&ty| ty != Type::VOID);
        match (first_type(self.defs(inst)), first_type(self.sources(inst))) {
            (Some(result), Some(source)) if result != source => format!("`{name}` ({result} from {source})"),
            (Some(ty), _) | (_, Some(ty)) => format!("`{name}` on {ty}"),
            _ => format!("`{name}`"),
        }
    }
}

/// In LLVM IR, what a pass made is `%t.N` or `%b.N`. In machine IR everything goes by its id.
pub struct Shown<'a>(&'a Function, Operand);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Shown(function, operand) = *self;
        let fresh = |index: usize| index as u64 + function.first_fresh_name;
        match operand {
            Operand::Value(value) if function.is_machine() => write!(out, "%{}", value.index()),
            Operand::Value(value) => match function.value_name(value) {
                Some(name) => write!(out, "%{name}"),
                None => write!(out, "%t.{}", fresh(value.index())),
            },
            Operand::Block(block) if function.is_machine() => write!(out, "%bb.{}", block.index()),
            Operand::Block(block) => match function.block_name(block) {
                Some(name) => write!(out, "%{name}"),
                None => write!(out, "%b.{}", fresh(block.index())),
            },
            Operand::Part(value, part) => write!(out, "{}.{}", function.show(value), (function.isa.part_name)(part)),
            Operand::Register(register) => write!(out, "${}", (function.isa.register_name)(register)),
            Operand::Slot(slot, _) => write!(out, "%stack.{}", slot.index()),
            Operand::Symbol(name) => write!(out, "&{}", function.text(name)),
            Operand::Imm(number) => write!(out, "{number}"),
            Operand::Undef(_) => out.write_str("undef"),
            Operand::Poison(_) => out.write_str("poison"),
            Operand::Global(..) => out.write_str("a global's address"),
            _ => match (operand.as_signed(), operand.as_float()) {
                (Some(number), _) => write!(out, "{number}"),
                (_, Some(number)) => write!(out, "{number}"),
                _ => out.write_str("a constant"),
            },
        }
    }
}
