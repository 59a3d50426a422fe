//! Which instructions can work on halves, and which pairs must be split together.

use cranelift_entity::SecondaryMap;

use crate::ir::{Function, Inst, Operand, Type, Value, op};
use crate::targets::hexagon::instructions::*;

pub fn is_splittable(function: &Function, inst: Inst, splits_memory: bool) -> bool {
    let has_halves = match function.opcode(inst) {
        op::PHI | op::COPY | A2_tfrpi | CONST64 | A2_sxtw | A2_andp | A2_orp | A2_xorp => true,
        A2_combinew | A2_combineii | A4_combineii | A4_combineir | A4_combineri => true,
        S2_asl_i_p | S2_asr_i_p | S2_lsr_i_p | S2_asl_i_p_or => true,
        L2_loadrd_io | S2_storerd_io | L2_loadrd_pi | S2_storerd_pi => {
            splits_memory && function.attributes(inst).is_simple()
        }
        _ => false,
    };
    // A phi names no register or frame object, and may be long.
    has_halves
        && (function.opcode(inst) == op::PHI
            || !function
                .operands(inst)
                .iter()
                .any(|operand| matches!(operand, Operand::Register(_) | Operand::Slot(..))))
}

pub struct Partitions {
    /// Each partition's pairs, in the order of their definitions.
    pub members: Vec<Vec<Value>>,
    pub splits_memory: bool,
}

/// A union-find over the pairs that are not fixed.
struct Sets {
    parents: Vec<usize>,
}

impl Sets {
    fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    fn join(&mut self, first: usize, second: usize) {
        let (first, second) = (self.root(first), self.root(second));
        self.parents[first.max(second)] = first.min(second);
    }
}

impl Partitions {
    pub fn of(function: &Function, splits_memory: bool) -> Partitions {
        // Only an instruction that defines a pair can join two of them: a store has one whole pair and at most a half.
        let names_pair = |inst| {
            function.result_type(inst) == Type::I64 || matches!(function.opcode(inst), S2_storerd_io | S2_storerd_pi)
        };
        let splittable: Vec<Inst> = function
            .all_insts()
            .filter(|&inst| names_pair(inst) && is_splittable(function, inst, splits_memory))
            .collect();
        let defined = splittable.iter().filter_map(|&inst| function.defs(inst).first()?.value());
        let pairs: Vec<Value> = defined.filter(|&value| function.ty(value) == Type::I64).collect();
        let mut indices = SecondaryMap::new();
        for (index, &pair) in pairs.iter().enumerate() {
            indices[pair] = Some(index);
        }
        let mut sets = Sets { parents: (0..pairs.len()).collect() };
        for inst in splittable {
            let index_of = |operand: &Operand| indices[operand.value()?];
            let mut whole = function.operands(inst).iter().filter(|operand| matches!(operand, Operand::Value(_)));
            if let Some(first) = whole.find_map(index_of) {
                function.sources(inst).iter().filter_map(index_of).for_each(|used| sets.join(first, used));
            }
        }
        let mut members = vec![Vec::new(); pairs.len()];
        for (index, pair) in pairs.into_iter().enumerate() {
            members[sets.root(index)].push(pair);
        }
        members.retain(|partition| !partition.is_empty());
        Partitions { members, splits_memory }
    }
}
