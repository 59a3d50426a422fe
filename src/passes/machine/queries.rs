//! Questions about single instructions that several machine passes ask.

use crate::ir::{Block, Function, Inst, Operand, Traits, Type, Value, op};
use crate::pipeline::Target;

/// See [`has_wide_phis`].
const WIDEST_PHI: usize = 64;

/// `1 copy`, `2 copies`: for remarks.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// The operand with another virtual register in place of its own.
pub fn with_value(operand: Operand, value: Value) -> Operand {
    if let Operand::Part(_, part) = operand { Operand::Part(value, part) } else { value.into() }
}

/// The result and the source of a `COPY`.
#[inline]
pub fn as_copy(function: &Function, inst: Inst) -> Option<(Operand, Operand)> {
    match *function.operands(inst) {
        [to, from] if function.opcode(inst) == op::COPY => Some((to, from)),
        _ => None,
    }
}

/// Where a block goes, if all that it does is jump there.
pub fn forwards_to(function: &Function, block: Block) -> Option<Block> {
    let only = function.first(block).filter(|&first| function.opcode(first) == function.isa.jump)?;
    function.source(only, 0).block().filter(|&to| to != block)
}

/// Whether a block's phis have so many inputs that rewriting them for each predecessor would take quadratic time.
pub fn has_wide_phis(function: &Function, block: Block) -> bool {
    function.phis(block).next().is_some_and(|phi| function.sources(phi).len() > 2 * WIDEST_PHI)
}

/// Whether values of a type live in a small class that cannot be stored directly, as predicates do.
pub fn is_scarce(target: &dyn Target, ty: Type) -> bool {
    target.register_file().is_some_and(|file| file.classes[(file.class_of)(ty)].spills_to.is_some())
}

#[inline]
pub fn names_physical_register(function: &Function, inst: Inst) -> bool {
    function.operands(inst).iter().any(|operand| matches!(operand, Operand::Register(_)))
}

/// Whether the results depend only on the sources and perhaps on memory, and nothing else comes of the instruction.
#[inline]
pub fn is_movable(function: &Function, inst: Inst) -> bool {
    const ANCHORS: Traits = Traits::TERMINATOR
        .union(Traits::WRITES)
        .union(Traits::EFFECTS)
        .union(Traits::CONVERGENT)
        .union(Traits::CALL)
        .union(Traits::PINNED);
    !function.traits(inst).intersects(ANCHORS)
        && !function.defs(inst).is_empty()
        && !names_physical_register(function, inst)
}

/// Whether it can be executed again anywhere in place of keeping its result: a constant or an address.
pub fn is_rematerializable(function: &Function, inst: Inst) -> bool {
    function.traits(inst) & (Traits::CHEAP | Traits::READS) == Traits::CHEAP
        && function.opcode(inst) != op::IMPLICIT_DEF
        && function.result(inst).is_some()
        && function.sources(inst).iter().all(|source| source.value().is_none() && !source.is_undefined())
        && is_movable(function, inst)
}

/// Whether an instruction's shape allows `operand`, of type `ty`, as the source with this index.
pub fn accepts(function: &Function, inst: Inst, index: usize, operand: Operand, ty: Type) -> bool {
    let opcode = function.opcode(inst);
    if !opcode.is_target() {
        return matches!(opcode, op::PHI | op::COPY | op::REG_SEQUENCE);
    }
    let letters = function.info(inst).shape.split_once('=').map_or("", |(_, sources)| sources).as_bytes();
    let letter = match letters.iter().position(|&letter| letter == b'*') {
        Some(star) if index + 1 >= star => letters.get(star.wrapping_sub(1)).filter(|_| star + 1 == letters.len()),
        _ => letters.get(index),
    };
    match letter {
        Some(b'0'..=b'9') => operand.value().is_some(),
        _ => function.isa.classes.iter().any(|class| Some(&class.letter) == letter && (class.accepts)(operand, ty)),
    }
}
