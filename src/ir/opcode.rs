//! Opcodes, and the row that describes each.

/// Below [`Opcode::FIRST_TARGET`], an operation of [`op`](super::op); from there up, a target's instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode(pub u16);

impl Opcode {
    pub const FIRST_TARGET: u16 = 256;

    #[inline]
    pub fn is_target(self) -> bool {
        self.0 >= Opcode::FIRST_TARGET
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u16 {
        const TERMINATOR = 1 << 0;
        const READS = 1 << 1;
        const WRITES = 1 << 2;
        /// Must stay, and stay in order with others of its kind, even if its results are unused.
        const EFFECTS = 1 << 3;
        /// Work-items execute it together, so it is never duplicated or made more conditional.
        const CONVERGENT = 1 << 4;
        const CALL = 1 << 5;
        const RETURN = 1 << 6;
        /// Its first two sources may change places.
        const COMMUTATIVE = 1 << 7;
        /// Undefined for some operands, so it is not executed speculatively.
        const MAY_TRAP = 1 << 8;
        /// As cheap as a copy: better computed again than kept in a register.
        const CHEAP = 1 << 9;
        /// Its meaning depends on where it stands, so it is never moved or merged.
        const PINNED = 1 << 10;
        /// Not a real instruction: it survives selection and a later pass or the emitter resolves it.
        const PSEUDO = 1 << 11;
        /// In LLVM IR it is an instruction with a keyword of its own, not a call of an intrinsic.
        const KEYWORD = 1 << 12;
    }
}

/// All that is said about an opcode. The printer, the parser, the verifier and the tooltips read this row.
#[derive(Debug)]
pub struct OpcodeInfo {
    /// Its name in machine IR; empty if it exists only in LLVM IR.
    pub name: &'static str,
    /// `results=sources`, a letter for each operand. A `*` repeats the letter before it any number of times. A digit
    /// is a source that must get the register of that result. The letters of shared operations are listed in
    /// [`op`](super::op); a target lists its own in [`InstructionSet::classes`](super::InstructionSet::classes).
    pub shape: &'static str,
    pub traits: Traits,
    /// For a target's instruction, its assembly, where `$n` is operand `n`, counting the results first. For a shared
    /// operation, its keyword or intrinsic in LLVM IR; empty if it exists only in machine IR.
    pub spelling: &'static str,
    /// A sentence on what it does.
    pub summary: &'static str,
    /// Whatever else the target wants to know, such as a timing class.
    pub extra: u32,
}

impl OpcodeInfo {
    /// Pairs of a result's index and the index of the source tied to it.
    pub fn ties(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let sources = self.shape.split_once('=').map_or("", |(_, sources)| sources);
        let ties = sources.bytes().enumerate().filter(|(_, letter)| letter.is_ascii_digit());
        ties.map(|(source, digit)| (usize::from(digit - b'0'), source))
    }
}
