//! What `irtranslator` and the legalizer ask of a target.
//!
//! The legalizer works at two levels. First each value gets a type that the target has registers for
//! ([`Lowering::has_registers`]): odd integers widen, wide ones split in halves, and vectors fall into shorter vectors
//! or into lanes. Then each operation on such types gets the [`Action`] that the target's table gives it.
//!
//! After it, [`op::ARGUMENTS`](crate::ir::op::ARGUMENTS), calls and returns have one operand for each piece of each
//! leaf of their signature, in memory order: see `passes::generic::pieces`. The bits by which a piece was widened are
//! unspecified. A load or store may then be narrower than its register.

use crate::ir::{Attributes, Function, Header, Inst, Type};

/// How the legalizer deals with an operation whose types all have registers. "The type" is that of the result, or of
/// the operands for comparisons, stores and switches, or of the integer side for a conversion between integer and float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The selector takes it.
    Legal,
    /// Compute it with this wider integer or float element, and narrow the result.
    Widen(Type),
    /// Compute it on the two halves of the integer, or split a memory access in two.
    Narrow,
    /// Compute it lane by lane.
    Scalarize,
    /// Write it with simpler operations.
    Expand,
    /// Call the function with this name on the same operands.
    Call(&'static str),
    /// Refuse the input. The text says why, and what to do about it.
    Unsupported(&'static str),
}

pub trait Lowering {
    /// Whether machine IR keeps pointers, `getelementptr` and aggregates, as a typed output language needs.
    /// Otherwise addresses become integers and aggregates fall into their leaves.
    fn keeps_types(&self) -> bool {
        false
    }

    /// Where types are kept, whether values of this struct or array type stay whole. If not, they fall into their leaves.
    fn keeps_aggregate(&self, _header: &Header, _ty: Type) -> bool {
        self.keeps_types()
    }

    /// Whether a value of this scalar or vector type can exist after the legalizer. `i1` always can, and a float type
    /// without registers lives in the integer of its width.
    fn has_registers(&self, ty: Type) -> bool;

    fn action(&self, function: &Function, inst: Inst) -> Action;

    /// Whether a load can extend a narrower integer to this type by itself.
    fn has_extending_load(&self, ty: Type) -> bool {
        ty == Type::I32 && !self.keeps_types()
    }

    /// How many lanes, from the start of a vector that has no registers, one
    /// [`LOAD_LANES`](crate::ir::op::LOAD_LANES) or [`STORE_LANES`](crate::ir::op::STORE_LANES) moves.
    fn lanes_per_access(&self, _access: Attributes) -> u32 {
        1
    }

    /// The number of cases from which a dense `switch` becomes a [`BRJT`](crate::ir::op::BRJT), if the target has one.
    fn jump_table_threshold(&self) -> Option<usize> {
        None
    }

    /// Whether the selector takes a [`SWITCH`](crate::ir::op::SWITCH) with this many cases itself.
    fn keeps_switch(&self, _cases: usize) -> bool {
        false
    }
}
