//! The verifier, for all three vocabularies. What it accepts, a pass may rely on without looking.
//!
//! [`structure`] checks blocks, phis and dominance. [`shapes`] checks each instruction against its row's shape, and
//! [`operations`] and [`memory`] add what a shape cannot say. [`constants`] checks constants and globals.

mod calls;
mod constants;
mod memory;
mod operations;
mod shapes;
mod structure;

pub use constants::verify_globals;
use smallvec::SmallVec;

use super::{Attributes, ConstantPool, Function, Header, Inst, Opcode, Operand, Properties, Traits, Type, op};
use crate::diagnostic::{Problem, Result};

/// What is wrong. It completes a sentence whose subject is the instruction.
type Verdict = std::result::Result<(), String>;

macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}
use require;

#[derive(Clone, Copy)]
struct Verifier<'a> {
    header: &'a Header,
    pool: &'a ConstantPool,
    /// `None` for the initialisers of globals.
    function: Option<&'a Function>,
    machine: bool,
}

/// An instruction or a constant expression.
struct Operation<'a> {
    opcode: Opcode,
    results: &'a [Type],
    sources: &'a [Operand],
    attributes: Attributes,
}

pub fn verify_function(header: &Header, function: &Function) -> Result<()> {
    let verifier =
        Verifier { header, pool: &function.constants, function: Some(function), machine: function.is_machine() };
    structure::verify_blocks(header, function)?;
    for inst in function.all_insts() {
        verifier.instruction(function, inst).map_err(|complaint| fault(function, inst, &complaint))?;
    }
    if function.is(Properties::NO_SSA) { Ok(()) } else { structure::verify_ssa(function) }
}

#[cold]
fn fault(function: &Function, inst: Inst, complaint: &str) -> Box<Problem> {
    let info = function.info(inst);
    let is_llvm = !function.is_machine() && !info.spelling.is_empty() || info.name.is_empty();
    Problem::error(
        function.location(inst),
        format!("`{}` {complaint}", if is_llvm { info.spelling } else { info.name }),
    )
}

impl Verifier<'_> {
    fn instruction(&self, function: &Function, inst: Inst) -> Verdict {
        let (opcode, info) = (function.opcode(inst), function.info(inst));
        if self.machine {
            require!(!info.name.is_empty(), "exists only in LLVM IR");
            let survives = opcode.is_target() || info.traits.contains(Traits::PSEUDO);
            require!(survives || !function.is(Properties::SELECTED), "is generic, but the function is `selected`");
        } else {
            let has_spelling = !opcode.is_target() && !info.spelling.is_empty();
            require!(has_spelling || opcode == op::ARGUMENTS, "exists only in machine IR");
            require!(function.defs(inst).len() < 2 || opcode == op::ARGUMENTS, "has several results");
        }
        for &def in function.defs(inst) {
            require!(def.value().is_some() || matches!(def, Operand::Register(_)), "needs a register for each result");
        }
        for (index, &operand) in function.operands(inst).iter().enumerate() {
            self.operand(function, inst, index, operand)?;
        }
        if opcode.is_target() {
            return self.target_shape(function, inst);
        }
        let results: SmallVec<[Type; 4]> = function.defs(inst).iter().map(|&def| function.ty(def)).collect();
        let attributes = function.attributes(inst);
        self.operation(&Operation { opcode, results: &results, sources: function.sources(inst), attributes })
    }

    /// What holds of an operand in any instruction.
    #[inline]
    fn operand(&self, function: &Function, inst: Inst, index: usize, operand: Operand) -> Verdict {
        match operand {
            Operand::Value(_) | Operand::Part(..) => {
                let shown = function.show(operand);
                require!(!function.is(Properties::ALLOCATED), "names `{shown}`, but the function is `allocated`");
                require!(function.ty(operand) != Type::VOID, "names `{shown}`, which has no type");
            }
            Operand::Block(block) => {
                require!(function.has_block(block), "names `{}`, which is not in the function", function.show(block));
            }
            Operand::Slot(slot, _) => {
                require!(
                    function.slots().is_valid(slot),
                    "names `{}`, which is not in the frame",
                    function.show(operand)
                );
            }
            Operand::Pooled(..) | Operand::Global(..) => {
                let is_callee = function.opcode(inst) == op::CALL && index == function.defs(inst).len();
                self.constant(operand, is_callee || self.machine)?;
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn ty(&self, operand: Operand) -> Type {
        match self.function {
            Some(function) => function.ty(operand),
            None => operand.constant_type().unwrap_or(Type::VOID),
        }
    }

    fn is(&self, properties: Properties) -> bool {
        self.function.is_some_and(|function| function.is(properties))
    }

    /// A type as a message quotes it.
    fn name(&self, ty: Type) -> String {
        format!("`{}`", self.header.type_name(ty))
    }
}
