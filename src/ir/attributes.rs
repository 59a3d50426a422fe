//! What an instruction carries besides its operands: flags and the description of a memory access.

use super::{AddressSpace, Opcode, Type, op};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const NUW = 1 << 0;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const INBOUNDS = 1 << 5;
        const SAMESIGN = 1 << 6;
        /// The last argument of `ctlz`, `cttz` and `abs`: zero, or the smallest integer, gives poison.
        const EDGE_IS_POISON = 1 << 7;
        const NNAN = 1 << 8;
        const NINF = 1 << 9;
        const NSZ = 1 << 10;
        const ARCP = 1 << 11;
        const CONTRACT = 1 << 12;
        const AFN = 1 << 13;
        const REASSOC = 1 << 14;
        const VOLATILE = 1 << 15;
        /// The loaded memory does not change while the function runs.
        const INVARIANT = 1 << 16;
        const NONTEMPORAL = 1 << 17;
        const WEAK = 1 << 18;
        const TAIL = 1 << 19;
        const MUST_TAIL = 1 << 20;
        /// On a call: what its own attributes and the callee's say.
        const READ_NONE = 1 << 21;
        const READ_ONLY = 1 << 22;
        const CONVERGENT = 1 << 23;
        const NO_RETURN = 1 << 24;
        const RETURNS_TWICE = 1 << 25;
        /// In the same packet as the instruction before it.
        const BUNDLED = 1 << 26;
    }
}

impl Flags {
    pub const FAST: Flags = Flags::from_bits_truncate(0x7F << 8);
    /// Promises about the operands, which a rewrite drops unless it knows that they still hold.
    pub const PROMISES: Flags = Flags::from_bits_truncate(0xFF);
}

/// A power of two, or [`Align::UNSTATED`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align(u8);

impl Align {
    /// Counts as one byte.
    pub const UNSTATED: Align = Align(0);
    pub const BYTE: Align = Align(1);

    pub fn of(bytes: u64) -> Option<Align> {
        bytes.is_power_of_two().then(|| Align::natural(bytes))
    }

    /// The smallest alignment that is at least `bytes`.
    pub fn natural(bytes: u64) -> Align {
        Align(bytes.min(1 << 62).next_power_of_two().trailing_zeros() as u8 + 1)
    }

    pub fn bytes(self) -> u64 {
        1 << self.0.saturating_sub(1)
    }

    pub fn or(self, fallback: Align) -> Align {
        if self == Align::UNSTATED { fallback } else { self }
    }

    /// What is still known of an address `offset` bytes further on.
    pub fn at_offset(self, offset: u64) -> Align {
        self.min(Align(offset.trailing_zeros() as u8 + 1))
    }

    pub fn round_up(self, offset: u64) -> u64 {
        offset.saturating_add(self.bytes() - 1) & !(self.bytes() - 1)
    }
}

/// Defines an enumeration together with the spelling of each member.
macro_rules! spelled {
    ($(#[$doc:meta])* $name:ident { $($(#[$member_doc:meta])* $member:ident = $spelling:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$member_doc])* $member,)* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$member,)*];

            pub fn name(self) -> &'static str {
                [$($spelling,)*][self as usize]
            }

            pub fn from_name(name: &str) -> Option<$name> {
                $name::ALL.iter().copied().find(|member| member.name() == name)
            }
        }
    };
}
pub(super) use spelled;

spelled! {
    #[derive(Default)]
    Ordering {
        #[default]
        NotAtomic = "",
        Unordered = "unordered",
        Monotonic = "monotonic",
        Acquire = "acquire",
        Release = "release",
        AcqRel = "acq_rel",
        SeqCst = "seq_cst",
    }
}

impl Ordering {
    pub fn acquires(self) -> bool {
        matches!(self, Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst)
    }

    pub fn releases(self) -> bool {
        matches!(self, Ordering::Release | Ordering::AcqRel | Ordering::SeqCst)
    }
}

spelled! {
    /// Who takes part in an atomic operation, from the fewest to the most.
    #[derive(Default)]
    Scope {
        Thread = "singlethread",
        Subgroup = "subgroup",
        Workgroup = "workgroup",
        Cluster = "cluster",
        Device = "device",
        #[default]
        System = "",
    }
}

spelled! {
    /// The operation of an `atomicrmw`.
    RmwOp {
        Xchg = "xchg",
        Add = "add",
        Sub = "sub",
        And = "and",
        Nand = "nand",
        Or = "or",
        Xor = "xor",
        Max = "max",
        Min = "min",
        UMax = "umax",
        UMin = "umin",
        FAdd = "fadd",
        FSub = "fsub",
        FMax = "fmax",
        FMin = "fmin",
        FMaximum = "fmaximum",
        FMinimum = "fminimum",
        UIncWrap = "uinc_wrap",
        UDecWrap = "udec_wrap",
        USubCond = "usub_cond",
        USubSat = "usub_sat",
    }
}

impl RmwOp {
    /// The operation that makes the new value from the old one and the operand, if a single one does.
    pub fn opcode(self) -> Option<Opcode> {
        Some(match self {
            RmwOp::Add => op::ADD,
            RmwOp::Sub => op::SUB,
            RmwOp::And => op::AND,
            RmwOp::Or => op::OR,
            RmwOp::Xor => op::XOR,
            RmwOp::Max => op::SMAX,
            RmwOp::Min => op::SMIN,
            RmwOp::UMax => op::UMAX,
            RmwOp::UMin => op::UMIN,
            RmwOp::FAdd => op::FADD,
            RmwOp::FSub => op::FSUB,
            RmwOp::FMax => op::FMAXNUM,
            RmwOp::FMin => op::FMINNUM,
            RmwOp::FMaximum => op::FMAXIMUM,
            RmwOp::FMinimum => op::FMINIMUM,
            RmwOp::USubSat => op::USUBSAT,
            RmwOp::Xchg | RmwOp::Nand | RmwOp::UIncWrap | RmwOp::UDecWrap | RmwOp::USubCond => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes {
    pub flags: Flags,
    /// The type in memory of any access, the allocated type of an `alloca`, or the type that a `getelementptr` walks.
    pub ty: Type,
    /// The address space of an access. Machine IR needs it, because its addresses are plain integers.
    pub space: AddressSpace,
    /// For a block copy, the smaller of its two alignments.
    pub align: Align,
    /// For `cmpxchg`, the stronger of its two orderings.
    pub ordering: Ordering,
    pub scope: Scope,
}

impl Attributes {
    /// A plain load or store.
    pub fn access(ty: Type, space: AddressSpace, align: Align) -> Attributes {
        Attributes { ty, space, align, ..Attributes::default() }
    }

    /// The same access, narrowed to a `ty` that lies `offset` bytes into it.
    pub fn piece(self, ty: Type, offset: u64) -> Attributes {
        Attributes { ty, align: self.align.at_offset(offset), ..self }
    }

    pub fn is_atomic(self) -> bool {
        self.ordering != Ordering::NotAtomic
    }

    /// Neither volatile nor atomic.
    pub fn is_simple(self) -> bool {
        !self.is_atomic() && !self.flags.contains(Flags::VOLATILE)
    }
}

impl From<Flags> for Attributes {
    fn from(flags: Flags) -> Attributes {
        Attributes { flags, ..Attributes::default() }
    }
}
