//! The one container. LLVM IR, generic machine IR and every target's instructions live in the same structure and
//! differ only in their opcodes.
//!
//! - A [`Module`] is a [`Header`] (types, globals) and functions. A [`Function`] is self-contained, so functions
//!   compile independently.
//! - Ids are dense and never reused. Order is kept apart from the instructions, so a move keeps an id.
//! - The entry block starts with [`op::ARGUMENTS`], which defines the parameters. Phis come first in a block and
//!   have one entry for each distinct predecessor. One terminator ends each block and lists all its successors.
//! - Every change goes through an [`Editor`].
//!
//! A result must be the same when a compile resumes from printed text. So it never depends on instruction ids or on
//! the order of use lists. In machine IR it may depend on the order of value and block ids, which the text keeps.

mod attributes;
mod compact;
mod constant;
mod editor;
pub mod eval;
mod frame;
mod function;
pub mod image;
mod instruction_set;
pub mod journal;
mod layout;
mod links;
mod module;
mod names;
pub mod op;
mod opcode;
mod operand;
mod predicate;
mod signature;
mod spaces;
mod type_name;
mod types;
mod verify;

pub use attributes::{Align, Attributes, Flags, Ordering, RmwOp, Scope};
pub use constant::{Constant, ConstantPool, bit_mask, sign_extend};
pub use editor::{Editor, Effects};
pub use frame::{SlotData, SlotKind};
pub use function::{Function, Properties};
pub use instruction_set::{InstructionSet, OperandClass};
pub(crate) use instruction_set::{instructions, keywords};
pub(crate) use journal::{decline, explain};
pub use layout::DataLayout;
pub use module::{Global, GlobalKind, Header, Linkage, Metadata, MetadataId, Module, Prototype, Variable, Visibility};
pub use opcode::{Opcode, OpcodeInfo, Traits};
pub use operand::{Block, ConstantId, GlobalId, Inst, Keyword, Name, Operand, Operands, Part, Register};
pub use operand::{SignatureId, Slot, Value};
pub use predicate::Predicate;
pub use signature::{Convention, FunctionFlags, Parameter, ParameterFlags, Signature};
pub use spaces::{AddressSpace, AddressSpaces, Memory};
pub use type_name::{Identifier, Quoted};
pub use types::{Compound, FloatFormat, Leaf, Type, TypeKind, TypeTable};
pub use verify::{verify_function, verify_globals};

/// An insertion-ordered set: iterating over it gives the same order on every machine.
pub type IndexSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
/// An insertion-ordered map.
pub type IndexMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
