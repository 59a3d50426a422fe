//! A function's arenas, and the ways to read them.

use std::borrow::Borrow;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap};

use super::links::Link;
use super::names::NamePool;
use super::{Attributes, Block, ConstantPool, Flags, GlobalId, IndexSet, Inst, InstructionSet, Name, Opcode};
use super::{OpcodeInfo, Operand, Signature, SignatureId, Slot, SlotData, Traits, Type, Value, op};
use crate::diagnostic::Location;

bitflags::bitflags! {
    /// How far down the pipeline a function is. Machine IR prints these, in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Properties: u16 {
        const MACHINE = 1 << 0;
        const LEGALIZED = 1 << 1;
        const SELECTED = 1 << 2;
        /// Phis are gone, and a virtual register may have several definitions.
        const NO_SSA = 1 << 3;
        /// Tied operands name the same register.
        const TWO_ADDRESS = 1 << 4;
        const ALLOCATED = 1 << 5;
        const FRAME_LAID_OUT = 1 << 6;
        /// Instructions have the device's meaning instead of their ideal one.
        const DEVICE_SEMANTICS = 1 << 7;
        const STRUCTURED = 1 << 8;
        const PACKETIZED = 1 << 9;
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct InstData {
    pub opcode: Opcode,
    pub def_count: u16,
    /// Its results and then its sources lie at `start..start + length` in the operand pool.
    pub start: u32,
    pub length: u32,
    pub capacity: u32,
    pub attributes: Attributes,
    pub location: Location,
    /// `None` once it is removed.
    pub block: PackedOption<Block>,
    pub previous: PackedOption<Inst>,
    pub next: PackedOption<Inst>,
    /// The last editor that counted it as changed.
    pub touched_in: u32,
}

const _: () = assert!(size_of::<InstData>() == 52);

#[derive(Clone, Copy, Debug)]
pub(super) struct ValueData {
    pub ty: Type,
    pub first_def: u32,
    pub first_use: u32,
    pub use_count: u32,
    pub name: PackedOption<Name>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct BlockData {
    pub first: PackedOption<Inst>,
    pub last: PackedOption<Inst>,
    pub previous: PackedOption<Block>,
    pub next: PackedOption<Block>,
    pub first_branch: u32,
    pub placed: bool,
    pub name: PackedOption<Name>,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// Its name, signature and attributes are in the header.
    pub global: GlobalId,
    pub isa: &'static InstructionSet,
    pub constants: ConstantPool,
    /// Added to an id to name what a pass made, so that it cannot clash with a `%t.N` or `%b.N` of the input.
    pub first_fresh_name: u64,
    pub(super) properties: Properties,
    pub(super) insts: PrimaryMap<Inst, InstData>,
    pub(super) operands: Vec<Operand>,
    pub(super) links: Vec<Link>,
    pub(super) values: PrimaryMap<Value, ValueData>,
    pub(super) blocks: PrimaryMap<Block, BlockData>,
    pub(super) first_block: PackedOption<Block>,
    pub(super) last_block: PackedOption<Block>,
    pub(super) slots: PrimaryMap<Slot, SlotData>,
    pub(super) signatures: IndexSet<Signature>,
    pub(super) facts: Vec<(Box<str>, i64)>,
    pub(super) names: NamePool,
    pub(super) live_insts: u32,
    pub(super) cfg_version: u64,
    pub(super) editor_count: u32,
}

impl Function {
    pub fn new(global: GlobalId) -> Function {
        Function {
            global,
            isa: &InstructionSet::SHARED,
            constants: ConstantPool::default(),
            first_fresh_name: 0,
            properties: Properties::empty(),
            insts: PrimaryMap::new(),
            operands: Vec::new(),
            links: Vec::new(),
            values: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            first_block: None.into(),
            last_block: None.into(),
            slots: PrimaryMap::new(),
            signatures: IndexSet::default(),
            facts: Vec::new(),
            names: NamePool::default(),
            live_insts: 0,
            cfg_version: 0,
            editor_count: 0,
        }
    }

    pub fn properties(&self) -> Properties {
        self.properties
    }

    pub fn is(&self, properties: Properties) -> bool {
        self.properties.contains(properties)
    }

    pub fn is_machine(&self) -> bool {
        self.is(Properties::MACHINE)
    }

    /// Named numbers that one pass leaves for another, such as the frame's size. Machine IR prints them.
    pub fn facts(&self) -> &[(Box<str>, i64)] {
        &self.facts
    }

    pub fn fact(&self, name: &str) -> Option<i64> {
        self.facts.iter().find(|fact| &*fact.0 == name).map(|fact| fact.1)
    }

    pub fn slots(&self) -> &PrimaryMap<Slot, SlotData> {
        &self.slots
    }

    pub fn signature(&self, id: SignatureId) -> &Signature {
        &self.signatures[id.index()]
    }

    /// Changes whenever an edge or the order of blocks does.
    pub fn cfg_version(&self) -> u64 {
        self.cfg_version
    }

    /// One more than the largest instruction id, for sizing maps.
    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    /// One more than the largest value id.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// One more than the largest block id.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The instructions that are in the function now.
    pub fn size(&self) -> usize {
        self.live_insts as usize
    }
}

/// The order of blocks and instructions.
impl Function {
    pub fn entry(&self) -> Block {
        self.first_block.expect("a function has a block")
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> + '_ {
        std::iter::successors(self.first_block.expand(), |&block| self.next_block(block))
    }

    pub fn last_block(&self) -> Option<Block> {
        self.last_block.expand()
    }

    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].next.expand()
    }

    pub fn previous_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].previous.expand()
    }

    pub fn has_block(&self, block: Block) -> bool {
        self.blocks[block].placed
    }

    #[inline]
    pub fn first(&self, block: Block) -> Option<Inst> {
        self.blocks[block].first.expand()
    }

    #[inline]
    pub fn last(&self, block: Block) -> Option<Inst> {
        self.blocks[block].last.expand()
    }

    #[inline]
    pub fn next(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].next.expand()
    }

    #[inline]
    pub fn previous(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].previous.expand()
    }

    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> + '_ {
        std::iter::successors(self.first(block), |&inst| self.next(inst))
    }

    pub fn insts_backward(&self, block: Block) -> impl Iterator<Item = Inst> + '_ {
        std::iter::successors(self.last(block), |&inst| self.previous(inst))
    }

    pub fn all_insts(&self) -> impl Iterator<Item = Inst> + '_ {
        self.insts_in(self.blocks())
    }

    /// Block after block. It is spelled out because `flat_map` made each of the many walks over a function slower.
    pub fn insts_in(&self, blocks: impl IntoIterator<Item = impl Borrow<Block>>) -> impl Iterator<Item = Inst> {
        let (mut blocks, mut next) = (blocks.into_iter(), None);
        std::iter::from_fn(move || {
            let inst = next.or_else(|| blocks.find_map(|block| self.first(*block.borrow())))?;
            next = self.next(inst);
            Some(inst)
        })
    }

    /// All instructions, as a list that editing does not disturb.
    pub fn list_insts(&self) -> Vec<Inst> {
        let mut list = Vec::with_capacity(self.size());
        self.all_insts().for_each(|inst| list.push(inst));
        list
    }

    /// The instructions with an opcode, in order, as a list that editing does not disturb.
    pub fn find_all(&self, opcode: Opcode) -> Vec<Inst> {
        self.all_insts().filter(|&inst| self.opcode(inst) == opcode).collect()
    }

    /// The instructions made since [`Function::inst_count`] was `count` that are still there, in the order of making.
    pub fn insts_since(&self, count: usize) -> impl Iterator<Item = Inst> + '_ {
        (count..self.inst_count()).map(Inst::new).filter(|&inst| !self.is_removed(inst))
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> + '_ {
        self.insts(block).take_while(|&inst| self.opcode(inst) == op::PHI)
    }

    #[inline]
    pub fn is_removed(&self, inst: Inst) -> bool {
        self.insts[inst].block.is_none()
    }

    #[inline]
    pub fn block_of(&self, inst: Inst) -> Block {
        self.insts[inst].block.expect("the instruction is in a block")
    }

    /// `None` only while a block is being built.
    pub fn terminator(&self, block: Block) -> Option<Inst> {
        self.last(block).filter(|&last| self.info(last).traits.contains(Traits::TERMINATOR))
    }

    /// The destination of each edge, so a block may come more than once.
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + '_ {
        let operands = self.terminator(block).map_or(&[][..], |terminator| self.sources(terminator));
        operands.iter().filter_map(|operand| operand.block())
    }

    /// The parameters, until selection replaces [`op::ARGUMENTS`].
    pub fn parameters(&self) -> &[Operand] {
        self.first(self.entry()).filter(|&inst| self.opcode(inst) == op::ARGUMENTS).map_or(&[], |inst| self.defs(inst))
    }
}

/// One instruction. A removed one can still be read.
impl Function {
    #[inline]
    pub fn opcode(&self, inst: Inst) -> Opcode {
        self.insts[inst].opcode
    }

    #[inline]
    pub fn info(&self, inst: Inst) -> &'static OpcodeInfo {
        self.isa.info(self.opcode(inst))
    }

    #[inline]
    pub fn attributes(&self, inst: Inst) -> Attributes {
        self.insts[inst].attributes
    }

    #[inline]
    pub fn flags(&self, inst: Inst) -> Flags {
        self.insts[inst].attributes.flags
    }

    /// Where the instruction that it came from stands in the input.
    pub fn location(&self, inst: Inst) -> Location {
        self.insts[inst].location
    }

    /// The results, then the sources.
    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Operand] {
        let data = &self.insts[inst];
        &self.operands[data.start as usize..(data.start + data.length) as usize]
    }

    #[inline]
    pub fn defs(&self, inst: Inst) -> &[Operand] {
        &self.operands(inst)[..usize::from(self.insts[inst].def_count)]
    }

    #[inline]
    pub fn sources(&self, inst: Inst) -> &[Operand] {
        &self.operands(inst)[usize::from(self.insts[inst].def_count)..]
    }

    #[inline]
    pub fn source(&self, inst: Inst, index: usize) -> Operand {
        self.sources(inst)[index]
    }

    /// The sources, if there are exactly `N`.
    #[inline]
    pub fn unpack<const N: usize>(&self, inst: Inst) -> Option<[Operand; N]> {
        self.sources(inst).try_into().ok()
    }

    /// The only result, if it is a whole value.
    #[inline]
    pub fn result(&self, inst: Inst) -> Option<Value> {
        if let [Operand::Value(value)] = self.defs(inst) { Some(*value) } else { None }
    }

    /// The type of the first result; void if there is none.
    #[inline]
    pub fn result_type(&self, inst: Inst) -> Type {
        self.defs(inst).first().map_or(Type::VOID, |&def| self.ty(def))
    }

    /// Void for operands without a type, such as blocks.
    #[inline]
    pub fn ty(&self, operand: impl Into<Operand>) -> Type {
        match operand.into() {
            Operand::Value(value) => self.values[value].ty,
            Operand::Part(value, part) => (self.isa.part_type)(self.values[value].ty, part),
            Operand::Register(register) => (self.isa.register_type)(register),
            other => other.constant_type().unwrap_or(Type::VOID),
        }
    }

    /// The sources of the instruction that defines `operand`, if it has this opcode. Patterns are built from this.
    #[inline]
    pub fn defined_by<const N: usize>(&self, operand: Operand, opcode: Opcode) -> Option<[Operand; N]> {
        self.definition(operand).filter(|&inst| self.opcode(inst) == opcode).and_then(|inst| self.unpack(inst))
    }

    /// A phi's values, each with the block that it comes from.
    pub fn incoming(&self, phi: Inst) -> impl Iterator<Item = (Operand, Block)> + '_ {
        self.sources(phi).chunks_exact(2).filter_map(|pair| Some((pair[0], pair[1].block()?)))
    }

    /// The signature among a call's sources.
    pub fn call_signature(&self, call: Inst) -> Option<&Signature> {
        self.sources(call).iter().find_map(|&source| match source {
            Operand::Signature(id) => Some(self.signature(id)),
            _ => None,
        })
    }

    /// The opcode's traits, corrected by this instruction's flags.
    #[inline]
    pub fn traits(&self, inst: Inst) -> Traits {
        let (mut traits, attributes) = (self.info(inst).traits, self.attributes(inst));
        if traits.contains(Traits::CALL) {
            if attributes.flags.contains(Flags::READ_NONE) {
                traits = traits - Traits::READS - Traits::WRITES - Traits::EFFECTS;
            } else if attributes.flags.contains(Flags::READ_ONLY) {
                traits = traits - Traits::WRITES - Traits::EFFECTS;
            }
            traits |= Traits::MAY_TRAP;
            if attributes.flags.contains(Flags::CONVERGENT) {
                traits |= Traits::CONVERGENT;
            }
            if attributes.flags.contains(Flags::NO_RETURN) {
                traits |= Traits::EFFECTS;
            }
        }
        if !attributes.is_simple() {
            traits |= Traits::EFFECTS;
        }
        traits
    }

    /// Whether removing it would change nothing: it has no effect and nothing uses its results.
    #[inline]
    pub fn is_dead(&self, inst: Inst) -> bool {
        let unused = |def: &Operand| def.value().is_some_and(|value| self.use_count(value) == 0);
        self.defs(inst).iter().all(unused)
            && !self.traits(inst).intersects(Traits::TERMINATOR | Traits::WRITES | Traits::EFFECTS)
    }
}
