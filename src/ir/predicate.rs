//! The conditions of `icmp` and `fcmp`.

/// A predicate is the set of outcomes for which it holds, so swapping and inverting are bit operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate(u8);

const EQUAL: u8 = 1;
const GREATER: u8 = 2;
const LESS: u8 = 4;
const UNORDERED: u8 = 8;
const INTEGER: u8 = 16;
const SIGNED: u8 = 32;

impl Predicate {
    pub const EQ: Predicate = Predicate(INTEGER | EQUAL);
    pub const NE: Predicate = Predicate(INTEGER | GREATER | LESS);
    pub const UGT: Predicate = Predicate(INTEGER | GREATER);
    pub const UGE: Predicate = Predicate(INTEGER | GREATER | EQUAL);
    pub const ULT: Predicate = Predicate(INTEGER | LESS);
    pub const ULE: Predicate = Predicate(INTEGER | LESS | EQUAL);
    pub const SGT: Predicate = Predicate(SIGNED | Predicate::UGT.0);
    pub const SGE: Predicate = Predicate(SIGNED | Predicate::UGE.0);
    pub const SLT: Predicate = Predicate(SIGNED | Predicate::ULT.0);
    pub const SLE: Predicate = Predicate(SIGNED | Predicate::ULE.0);

    pub const F_FALSE: Predicate = Predicate(0);
    pub const F_OEQ: Predicate = Predicate(EQUAL);
    pub const F_OGT: Predicate = Predicate(GREATER);
    pub const F_OGE: Predicate = Predicate(GREATER | EQUAL);
    pub const F_OLT: Predicate = Predicate(LESS);
    pub const F_OLE: Predicate = Predicate(LESS | EQUAL);
    pub const F_ONE: Predicate = Predicate(LESS | GREATER);
    pub const F_ORD: Predicate = Predicate(LESS | GREATER | EQUAL);
    pub const F_UNO: Predicate = Predicate(UNORDERED);
    pub const F_UEQ: Predicate = Predicate(UNORDERED | EQUAL);
    pub const F_UGT: Predicate = Predicate(UNORDERED | GREATER);
    pub const F_UGE: Predicate = Predicate(UNORDERED | GREATER | EQUAL);
    pub const F_ULT: Predicate = Predicate(UNORDERED | LESS);
    pub const F_ULE: Predicate = Predicate(UNORDERED | LESS | EQUAL);
    pub const F_UNE: Predicate = Predicate(UNORDERED | LESS | GREATER);
    pub const F_TRUE: Predicate = Predicate(15);

    pub fn name(self) -> &'static str {
        const FLOAT: [&str; 16] = [
            "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
            "true",
        ];
        const UNSIGNED_NAMES: [&str; 8] = ["", "eq", "ugt", "uge", "ult", "ule", "ne", ""];
        const SIGNED_NAMES: [&str; 8] = ["", "", "sgt", "sge", "slt", "sle", "", ""];
        let outcomes = usize::from(self.0 & 15);
        match (self.is_float(), self.is_signed()) {
            (true, _) => FLOAT[outcomes],
            (_, true) => SIGNED_NAMES[outcomes],
            _ => UNSIGNED_NAMES[outcomes],
        }
    }

    pub fn from_name(name: &str, float: bool) -> Option<Predicate> {
        let (unsigned, signed) = (Predicate::EQ.0..=Predicate::NE.0, Predicate::SGT.0..=Predicate::SLE.0);
        let named = |bits: &u8| Predicate(*bits).name() == name;
        if float { (0..16).find(named) } else { unsigned.chain(signed).find(named) }.map(Predicate)
    }

    pub fn is_float(self) -> bool {
        self.0 & INTEGER == 0
    }

    pub fn is_signed(self) -> bool {
        self.0 & SIGNED != 0
    }

    pub fn is_equality(self) -> bool {
        self == Predicate::EQ || self == Predicate::NE
    }

    /// Whether it holds for operands that compare this way; `None` is unordered.
    pub fn holds(self, outcome: Option<std::cmp::Ordering>) -> bool {
        self.0 & outcome.map_or(UNORDERED, |order| [LESS, EQUAL, GREATER][(order as i8 + 1) as usize]) != 0
    }

    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> Predicate {
        Predicate(self.0 ^ if self.is_float() { 15 } else { 7 })
    }

    /// The predicate with the same meaning when the operands change places.
    pub fn swapped(self) -> Predicate {
        Predicate(self.0 & !(GREATER | LESS) | (self.0 & GREATER) << 1 | (self.0 & LESS) >> 1)
    }

    pub fn unsigned(self) -> Predicate {
        Predicate(self.0 & !SIGNED)
    }

    /// The same comparison, false for equal operands.
    pub fn strict(self) -> Predicate {
        Predicate(self.0 & !EQUAL)
    }

    /// The same comparison, false for NaN.
    pub fn ordered(self) -> Predicate {
        Predicate(self.0 & !UNORDERED)
    }
}
