//! What the shared machine passes ask of a target.
//!
//! **Virtual registers** are made of *lanes*, the pieces that are written and live on their own. A
//! [`Part`] names some of them. Once a function has left SSA, a part may be a result, and then the other lanes keep
//! their values.
//!
//! **Physical registers** are made of *units*, and overlap where they share one. Before allocation they appear only
//! around calls, arguments and returns, and live within one block: `$r0 = COPY %a`, a call that lists `$r0` among its
//! sources and results, `%b = COPY $r0`. Only those of the arguments live into the entry block, and only
//! [reserved](RegisterFile::reserved) ones elsewhere. No shared pass moves or merges an instruction that names one.

use crate::ir::{Block, Editor, Function, Inst, Operand, Part, Register, Type, op};

/// A set of register units, one bit each.
pub type Units = u64;

/// A set of a virtual register's lanes, one bit each.
pub type Lanes = u8;

/// Physical registers that can stand in for each other.
#[derive(Debug)]
pub struct RegisterClass {
    /// Completes "all … are taken" in remarks.
    pub name: &'static str,
    /// In the order of preference. A register's units are neighbours, and the `n`th holds lane `n`, which is `Part(n)`.
    pub registers: &'static [Register],
    /// For a class that cannot be loaded and stored, the type whose registers it is copied to instead.
    pub spills_to: Option<Type>,
}

/// What the register allocator needs to know.
#[derive(Debug)]
pub struct RegisterFile {
    /// `--num-regs=N` keeps the first N registers of the first class, and what the other classes have of their units.
    pub classes: &'static [RegisterClass],
    /// The index of the class that holds values of a type.
    pub class_of: fn(Type) -> usize,
    pub subregister: fn(Register, Part) -> Register,
    /// What a function must restore before it returns.
    pub callee_saved: Units,
    /// Never allocated, and always taken to be live, as the stack pointer is.
    pub reserved: Units,
    /// Emits a store of a register, the first operand, to the second, which is an [`Operand::Slot`].
    pub store: fn(&mut Editor, Operand, Operand),
    /// Emits a load of a register, the first operand, from the second, which is an [`Operand::Slot`].
    pub load: fn(&mut Editor, Operand, Operand),
}

/// A terminator that goes one of two ways.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub condition: Operand,
    pub if_true: Block,
    pub if_false: Block,
}

/// The figures that the machine passes weigh their choices by.
#[derive(Clone, Copy, Debug)]
pub struct MachineCosts {
    /// How many instructions, selects included, `early-ifcvt` may run unconditionally to save a branch.
    pub speculation_limit: u32,
    /// The largest block, not counting phis, that `early-tailduplication` copies.
    pub duplication_limit: u32,
    /// How many lanes may be live at once before hoisting and scheduling hold back.
    pub pressure_limit: u32,
    /// How many instructions start in one cycle.
    pub issue_width: u32,
}

impl MachineCosts {
    pub const GENERIC: MachineCosts =
        MachineCosts { speculation_limit: 4, duplication_limit: 2, pressure_limit: 64, issue_width: 1 };
}

pub trait Machine {
    fn machine_costs(&self) -> MachineCosts {
        MachineCosts::GENERIC
    }

    /// Cycles until an instruction's results can be used.
    fn latency(&self, _function: &Function, _inst: Inst) -> u32 {
        1
    }

    /// A bit for each of a cycle's slots in which an instruction can start.
    fn slots(&self, _function: &Function, _inst: Inst) -> u8 {
        u8::MAX
    }

    /// How many lanes a virtual register of this type has; at most 8.
    fn lane_count(&self, _ty: Type) -> u32 {
        1
    }

    /// The lanes that a part of such a register reads or writes.
    fn part_lanes(&self, _ty: Type, _part: Part) -> Lanes {
        1
    }

    /// Whether a part, which then has one lane, may stand wherever a whole register of its type may, as a result too.
    fn parts_are_registers(&self) -> bool {
        false
    }

    /// Whether one virtual register can serve for values of both types.
    fn same_class(&self, first: Type, second: Type) -> bool {
        first == second
    }

    /// Emits a copy at the cursor. The source may be any operand of a phi, so also a constant or undefined.
    fn copy(&self, edit: &mut Editor, to: Operand, from: Operand) {
        edit.emit(op::COPY, &[to], &[from]);
    }

    /// `None` for a target that the shared register allocator does not serve.
    fn register_file(&self) -> Option<&'static RegisterFile> {
        None
    }

    /// By default all physical registers are taken to overlap.
    fn units(&self, _register: Register) -> Units {
        Units::MAX
    }

    /// What an instruction destroys besides its results, as a call does. It does so after reading its sources.
    fn clobbers(&self, _function: &Function, _inst: Inst) -> Units {
        0
    }

    /// Takes a terminator apart, if it only tests a condition.
    fn branch(&self, _function: &Function, _terminator: Inst) -> Option<Branch> {
        None
    }

    /// Makes a two-way terminator test the opposite and name its blocks the other way round. Says whether it could.
    fn invert_branch(&self, _edit: &mut Editor, _terminator: Inst) -> bool {
        false
    }

    /// Whether a terminator's edges may be split or led to other blocks. Not so for a computed jump, or for one whose
    /// destination another instruction has set up.
    fn can_redirect(&self, _function: &Function, _terminator: Inst) -> bool {
        true
    }

    /// What an instruction counts for against [`MachineCosts::speculation_limit`].
    fn speculation_cost(&self, function: &Function, inst: Inst) -> u32 {
        self.latency(function, inst)
    }

    /// How many instructions [`Machine::select`] takes for a type; `None` if it cannot select one.
    fn select_cost(&self, _ty: Type) -> Option<u32> {
        None
    }

    /// Emits `to = condition ? if_true : if_false` at the cursor, for the condition of a [`Branch`]. The values are
    /// operands of a phi, so they may be constants.
    fn select(&self, _edit: &mut Editor, _to: Operand, _condition: Operand, _if_true: Operand, _if_false: Operand) {}

    /// The base operand of a load or store and its offset from that, so that neighbouring accesses can be told apart.
    /// [`Attributes::ty`](crate::ir::Attributes::ty) gives the size.
    fn address(&self, _function: &Function, _inst: Inst) -> Option<(Operand, i64)> {
        None
    }
}
