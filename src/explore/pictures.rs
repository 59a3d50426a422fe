//! The data behind the page's pictures.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::Session;
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{Flags, Inst, Properties};
use crate::passes::machine::liveness::live_ranges;
use crate::pipeline::{History, Unit};
use crate::syntax::{function_lines, print_inst};

shown! {
    pub struct Block {
        pub id: usize,
        pub name: String,
        pub successors: Vec<usize>,
        pub loop_depth: u32,
        pub loop_header: bool,
    }

    pub struct LiveRange {
        pub register: String,
        /// The first and last line of each stretch, as indices into the step's listing.
        pub segments: Vec<(usize, usize)>,
        /// The register or spill slot that the allocator gives it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub assigned: Option<String>,
        pub spilled: bool,
    }

    pub struct Packet {
        pub block: usize,
        pub slots: Vec<PacketSlot>,
    }

    pub struct PacketSlot {
        pub slot: u8,
        /// A constant extender has none.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub id: Option<usize>,
        pub text: String,
    }
}

impl Session {
    /// The control-flow graph, in the order of the listing.
    pub fn graph(&self, unit: i32, step: usize) -> Vec<Block> {
        let Some((history, function)) = self.function_at(unit, step) else { return Vec::new() };
        let listing = function_lines(history.header(super::point(history, step)), &function);
        let labels = listing.iter().filter(|line| line.inst.is_none());
        let labels: FxHashMap<_, _> =
            labels.filter_map(|line| Some((line.block?, line.text.rsplit_once(':')?.0))).collect();
        let cfg = Cfg::new(&function);
        let loops = Loops::new(&cfg, &Dominators::new(&cfg));
        let blocks = function.blocks().map(|block| Block {
            id: block.index(),
            name: labels.get(&block).map_or_else(|| function.show(block).to_string(), |&label| label.to_owned()),
            successors: cfg.successors(block).iter().map(|successor| successor.index()).collect(),
            loop_depth: loops.depth(block),
            loop_header: loops.is_header(block),
        });
        blocks.collect()
    }

    /// Empty before machine IR.
    pub fn live_ranges(&self, unit: i32, step: usize) -> Vec<LiveRange> {
        let Some((history, function)) = self.function_at(unit, step).filter(|it| it.1.is_machine()) else {
            return Vec::new();
        };
        let listing = function_lines(history.header(super::point(history, step)), &function);
        let lines: FxHashMap<Inst, usize> =
            listing.iter().zip(0..).filter_map(|(line, at)| Some((line.inst?, at))).collect();
        let mut places = assignments(history, Unit::Function(function.global));
        let ranges = live_ranges(&*history.schedule.target, &function).into_iter().map(|(value, stretches)| {
            let register = function.show(value).to_string();
            let segments =
                stretches.iter().filter_map(|(first, last)| Some((*lines.get(first)?, *lines.get(last)?))).collect();
            let assigned = places.remove(&register);
            LiveRange {
                spilled: assigned.as_ref().is_some_and(|place| place.starts_with("%stack")),
                register,
                segments,
                assigned,
            }
        });
        ranges.collect()
    }

    /// Empty until the function is packetized.
    pub fn packets(&self, unit: i32, step: usize) -> Vec<Packet> {
        let Some((history, function)) = self.function_at(unit, step).filter(|it| it.1.is(Properties::PACKETIZED))
        else {
            return Vec::new();
        };
        let header = history.header(super::point(history, step));
        // Assembly is shorter than machine IR, and is what the packets' rules are stated in.
        let assembly = super::output::lines_of(history, Unit::Function(function.global));
        let statements = assembly.into_iter().rev().filter(|line| line.text.trim() != "{");
        let mut texts: FxHashMap<u32, String> = statements.filter_map(|line| Some((line.id?, line.text))).collect();
        let mut describe = |(slot, inst): (u8, Option<Inst>)| {
            let text =
                inst.map(|inst| texts.remove(&inst.as_u32()).unwrap_or_else(|| print_inst(header, &function, inst)));
            let text = text.as_deref().map_or("immext", |text| text.trim_matches(['{', '}', ' ', '\t'])).to_owned();
            PacketSlot { slot, id: inst.map(|inst| inst.index()), text }
        };
        let insts = function.list_insts();
        let packets = insts.chunk_by(|_, &next| function.flags(next).contains(Flags::BUNDLED)).map(|members| Packet {
            block: function.block_of(members[0]).index(),
            slots: history
                .schedule
                .target
                .packet_slots(header, &function, members)
                .into_iter()
                .map(&mut describe)
                .collect(),
        });
        packets.filter(|packet| !packet.slots.is_empty()).collect()
    }
}

/// The place of each virtual register, from the table that the allocator shows with its result.
fn assignments(history: &History, unit: Unit) -> FxHashMap<String, String> {
    let stages = &history.schedule.stages[..history.outcomes().len()];
    let Some(stage) = stages.iter().position(|stage| stage.pass.id == "regalloc") else { return FxHashMap::default() };
    let mut replay = history.replay(unit);
    replay.skip_to(stage);
    let tables = replay.step().remarks.into_iter().filter(|remark| remark.rule == "assign").map(|remark| remark.table);
    tables
        .flat_map(|table| table.into_iter().skip(1))
        .filter_map(|row| Some((row.first()?.clone(), row.get(1)?.clone())))
        .collect()
}
