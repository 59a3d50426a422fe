//! What the interpreter asks of a target: the meaning of its own opcodes, and where its registers and arguments lie.
//!
//! The interpreter itself runs `PHI`, `COPY`, `IMPLICIT_DEF`, `REG_SEQUENCE` and packets. It also stands in for
//! passes that have not run yet: until the frame is laid out it gives slots their memory, keeps room for stack
//! arguments and restores what a function must preserve. From then on it checks that the code does.

use super::{Cpu, Run};
use crate::ir::{Function, Header, Inst, Opcode, Predicate, Register, Signature, Type};

/// What one instruction does. It is asked for once, however often the instruction runs.
#[derive(Clone, Copy)]
pub enum Meaning {
    /// What this shared operation does with the same operands, loads, branches and calls included. Keywords and types
    /// among the sources are skipped, and an `Imm` in a value's place gets the type of its neighbours.
    Same(Opcode),
    /// The same, with the result read as the first type and every source as the second, whatever the registers' types.
    Typed(Opcode, Type, Type),
    /// `icmp` or `fcmp` of two sources. With a type, they are read as that.
    Compare(Predicate, Option<Type>),
    Nothing,
    Custom(fn(&mut Cpu) -> Run),
    /// Running it stops the program with a message.
    Unknown,
}

/// Where a scalar argument or result is passed.
#[derive(Clone, Copy, Debug)]
pub enum Home {
    Register(Register),
    /// Bytes above the stack pointer at the call.
    Stack(u64),
}

/// The homes of a signature's parameters, and that of its result.
pub type Homes = (Vec<Home>, Option<Home>);

/// A calling convention with physical registers and a real stack, which grows downward. The offset of a
/// [`Fixed`](crate::ir::SlotKind::Fixed) slot counts from the stack pointer on entry.
pub struct Abi {
    pub stack_pointer: Register,
    /// A call puts the return address here.
    pub link: Register,
    /// What a function returns unchanged, besides those two and the callee-saved registers.
    pub preserved: &'static [Register],
    /// Used only where the interpreter is the caller or the callee: for the entry point and for library functions.
    pub homes: fn(&Header, &Signature) -> Homes,
}

pub trait Semantics {
    fn meaning(&self, _function: &Function, _inst: Inst) -> Meaning {
        Meaning::Unknown
    }

    /// A copy of a function in which shared operations replace the instructions that take several of them to explain.
    fn spell_out(&self, _header: &Header, _function: &Function) -> Option<Function> {
        None
    }

    /// The meaning of a call of a function that the module only declares, such as one of the target's intrinsics.
    /// Its sources are then the arguments alone.
    fn intrinsic(&self, _name: &str) -> Option<Meaning> {
        None
    }

    /// The meaning of a call of inline assembly, likewise.
    fn inline_assembly(&self) -> Option<Meaning> {
        None
    }

    /// `None` if selected code passes arguments as values, as LLVM IR does.
    fn abi(&self) -> Option<&'static Abi> {
        None
    }

    /// The first 32-bit cell of a physical register; its type says how many it takes. Registers that share a cell
    /// overlap. With `None`, the cells are the register's [units](crate::pipeline::target::Machine::units).
    fn first_cell(&self, _register: Register) -> Option<u32> {
        None
    }

    /// Whether a register operand reads what an earlier instruction of the same packet wrote.
    fn is_forwarded(&self, _register: Register) -> bool {
        false
    }

    /// Whether an address in shared, constant or private memory differs from the generic address of the same byte.
    fn has_windows(&self) -> bool {
        false
    }
}

/// For a target that has not said what its opcodes mean.
impl Semantics for () {}
