//! What fits in one packet.

use smallvec::SmallVec;

use super::node::{Node, is_loop_setup};
use crate::targets::hexagon::instructions::*;
use crate::targets::hexagon::properties::{self, Unit};

const WORDS: u8 = 4;
const ANY_SLOT: u8 = 0b1111;
const SLOT_0: u8 = 0b0001;
const UPPER_SLOTS: u8 = 0b1100;
/// Every set of slots that some instructions are confined to. If none is asked for more than it has, all can be seated.
const SLOT_SETS: [u8; 5] = [SLOT_0, 0b0100, 0b1000, 0b0011, UPPER_SLOTS];

/// An instruction in the form that its place needs.
#[derive(Clone, Copy)]
pub struct Member {
    pub node: Node,
    pub new_predicate: bool,
    pub new_value: bool,
    /// Added to its offset, because it reads its base before another member has stepped that.
    pub rebased_by: i64,
    /// A branch that is followed by a jump the other way.
    pub jumps_twice: bool,
}

impl From<Node> for Member {
    fn from(node: Node) -> Member {
        Member { node, new_predicate: false, new_value: false, rebased_by: 0, jumps_twice: false }
    }
}

/// Why one more instruction does not fit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shortage {
    Words,
    Extender,
    /// These slots are all taken.
    Slots(u8),
    Solo,
    Stores,
    Branches,
}

impl Member {
    /// The slots that each of its instructions can take.
    fn seats(&self) -> impl Iterator<Item = u8> {
        let own = if self.new_value { SLOT_0 } else { properties::slots(self.node.opcode) };
        let second = match self.jumps_twice {
            true => UPPER_SLOTS,
            false if self.is_split() => ANY_SLOT,
            false => 0,
        };
        [own, second].into_iter().filter(|&slots| slots != 0)
    }

    /// A `mux` becomes two guarded transfers to test a new predicate.
    pub fn is_split(&self) -> bool {
        self.new_predicate && self.node.is_mux()
    }

    pub fn words(&self) -> u8 {
        self.seats().count() as u8 + u8::from(self.node.is_extended)
    }

    fn stores(&self) -> bool {
        matches!(self.node.unit, Unit::Store | Unit::Memop)
    }

    fn excludes_stores(&self) -> bool {
        let is_update = self.node.unit == Unit::Memop && self.node.opcode != S2_allocframe;
        self.new_value || is_update || matches!(self.node.unit, Unit::NewValueJump | Unit::FrameReturn)
    }

    /// The end of a hardware loop is a branch too.
    fn branches(&self) -> bool {
        matches!(self.node.unit, Unit::Jump | Unit::JumpRegister | Unit::NewValueJump | Unit::FrameReturn | Unit::None)
    }

    fn excludes_loop_setup(&self) -> bool {
        self.branches() && !matches!(self.node.opcode, J2_jump | J2_jumpt | J2_jumpf)
    }

    fn clash(&self, other: &Member) -> Option<Shortage> {
        if self.node.unit == Unit::Solo {
            Some(Shortage::Solo)
        } else if self.excludes_stores() && other.stores() {
            Some(Shortage::Stores)
        } else {
            let sets_up_loop = is_loop_setup(other.node.opcode);
            (self.branches() && other.branches() || self.excludes_loop_setup() && sets_up_loop)
                .then_some(Shortage::Branches)
        }
    }
}

#[derive(Clone, Default)]
pub struct Packet {
    pub members: SmallVec<[Member; 4]>,
    pub words: u8,
}

impl Packet {
    pub fn admits(&self, new: &Member) -> Result<(), Shortage> {
        if self.words + new.words() > WORDS {
            let is_for_extender = new.node.is_extended || self.members.iter().any(|member| member.node.is_extended);
            return Err(if is_for_extender { Shortage::Extender } else { Shortage::Words });
        }
        self.members.iter().try_for_each(|old| old.clash(new).or(new.clash(old)).map_or(Ok(()), Err))?;
        let confined_to = |set: u8| {
            self.members.iter().chain([new]).flat_map(Member::seats).filter(|&slots| slots & !set == 0).count()
        };
        let crowded =
            |&set: &u8| new.seats().any(|slots| slots & !set == 0) && confined_to(set) > set.count_ones() as usize;
        SLOT_SETS.into_iter().find(crowded).map_or(Ok(()), |set| Err(Shortage::Slots(set)))
    }

    /// Members stay in their given order, which says which of two stores is the later.
    pub fn add(&mut self, new: Member) {
        self.words += new.words();
        self.members.insert(self.members.partition_point(|member| member.node.rank < new.node.rank), new);
    }
}
