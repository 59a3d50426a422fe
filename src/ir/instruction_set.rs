//! A target's vocabulary: its instructions, registers and modifier words.

use super::{Keyword, Opcode, OpcodeInfo, Operand, Part, Register, Type, op};

/// The meaning of one letter in the shapes of a target's instructions.
#[derive(Debug)]
pub struct OperandClass {
    pub letter: u8,
    /// Completes "expected …" in the verifier's message.
    pub description: &'static str,
    /// Gets the operand and its type (void if it has none).
    pub accepts: fn(Operand, Type) -> bool,
}

#[derive(Debug)]
pub struct InstructionSet {
    pub rows: &'static [OpcodeInfo],
    pub classes: &'static [OperandClass],
    pub keywords: &'static [&'static str],
    /// The unconditional branch of selected code. Its only operand is the destination.
    pub jump: Opcode,
    /// Without the `$` that marks a physical register in machine IR.
    pub register_name: fn(Register) -> String,
    pub find_register: fn(&str) -> Option<Register>,
    pub register_type: fn(Register) -> Type,
    /// What follows the dot in `%7.isub_lo`.
    pub part_name: fn(Part) -> String,
    pub find_part: fn(&str) -> Option<Part>,
    /// The type of a part of a register of the given type; void if it has no such part.
    pub part_type: fn(Type, Part) -> Type,
}

impl InstructionSet {
    /// The vocabulary of LLVM IR, and the base for a target that lacks registers or parts.
    pub const SHARED: InstructionSet = InstructionSet {
        rows: &[],
        classes: &[],
        keywords: &[],
        jump: op::BR,
        register_name: |_| String::new(),
        find_register: |_| None,
        register_type: |_| Type::VOID,
        part_name: |_| String::new(),
        find_part: |_| None,
        part_type: |_, _| Type::VOID,
    };

    #[inline]
    pub fn info(&self, opcode: Opcode) -> &'static OpcodeInfo {
        match opcode.0.checked_sub(Opcode::FIRST_TARGET) {
            Some(index) => &self.rows[usize::from(index)],
            None => &op::ROWS[usize::from(opcode.0)],
        }
    }

    /// The shared opcodes, then the target's.
    pub fn opcodes(&self) -> impl Iterator<Item = Opcode> + use<> {
        let target = Opcode::FIRST_TARGET..Opcode::FIRST_TARGET + self.rows.len() as u16;
        (0..op::ROWS.len() as u16).chain(target).map(Opcode)
    }

    pub fn keyword(&self, keyword: Keyword) -> &'static str {
        self.keywords[usize::from(keyword.0)]
    }
}

/// Defines a constant for each of a target's instructions, and `ROWS`, their descriptions.
///
/// ```text
/// instructions! {
///     A2_add "r=rr" [COMMUTATIVE] "$0 = add($1,$2)" "Adds two words." => ANY_SLOT;
/// }
/// ```
///
/// A row is the name, the shape, the traits, the assembly, the summary and, if wanted, the `extra` number. A target
/// may find a row by searching the table, so a constant that nothing names is no mistake.
macro_rules! instructions {
    ($($name:ident $shape:literal [$($traits:ident)*] $spelling:literal $summary:literal $(=> $extra:expr)?;)*) => {
        #[allow(dead_code, non_camel_case_types, clippy::upper_case_acronyms)]
        #[repr(u16)]
        enum Row { $($name,)* }

        $(
            #[doc = $summary]
            #[allow(dead_code, non_upper_case_globals)]
            pub const $name: $crate::ir::Opcode =
                $crate::ir::Opcode($crate::ir::Opcode::FIRST_TARGET + Row::$name as u16);
        )*

        pub static ROWS: &[$crate::ir::OpcodeInfo] = &[$($crate::ir::OpcodeInfo {
            name: stringify!($name),
            shape: $shape,
            traits: $crate::ir::Traits::empty()$(.union($crate::ir::Traits::$traits))*,
            spelling: $spelling,
            summary: $summary,
            extra: 0 $(| $extra)?,
        },)*];
    };
}
pub(crate) use instructions;

/// Defines a constant for each of a target's modifier words, and `KEYWORDS`, their spellings.
macro_rules! keywords {
    ($($name:ident = $spelling:literal,)*) => {
        #[allow(dead_code, non_camel_case_types, clippy::upper_case_acronyms)]
        #[repr(u16)]
        enum Word { $($name,)* }

        $(#[allow(dead_code)] pub const $name: $crate::ir::Keyword = $crate::ir::Keyword(Word::$name as u16);)*

        pub static KEYWORDS: &[&str] = &[$($spelling,)*];
    };
}
pub(crate) use keywords;
