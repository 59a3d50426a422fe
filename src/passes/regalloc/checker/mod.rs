//! Proves that allocated code computes what the code before allocation did. It uses none of the allocator's liveness,
//! homes or choices: only the two versions of the function.
//!
//! It runs both versions side by side on symbols, and keeps for each *place* of the new code the *names* of the old
//! code whose value is there. A copy in the old code adds a name wherever its source's name is; a copy, load or store
//! in the new code moves names from place to place. Every other instruction is in both, and must find each name that
//! it used to read in the register that it reads now. Where paths meet, only what holds on all of them is kept.

#[cfg(test)]
mod tests;

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::{SmallVec, smallvec};

use crate::analysis::{Cfg, set_bits};
use crate::diagnostic::{Problem, Result};
use crate::ir::{Block, Function, IndexSet, Inst, Opcode, Operand, Slot, Traits, Value, op};
use crate::pipeline::Target;
use crate::pipeline::target::RegisterFile;
use crate::sorting::Sorting;

/// One lane of anything that holds a value. Virtual registers are only names, and slots are only places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Cell {
    Virtual(Value, usize),
    Unit(usize),
    Stack(Slot, usize),
    /// The result of an instruction without inputs. It is always at hand, in a place of the same name.
    Constant(usize, usize),
}

type Cells = SmallVec<[Cell; 2]>;

/// Pairs of a place and a name whose value is there. Between blocks they are in order.
#[derive(Clone, Default, PartialEq)]
struct State(Vec<(Cell, Cell)>);

impl State {
    fn names_in(&self, place: Cell) -> Cells {
        let own = matches!(place, Cell::Constant(..)).then_some(place);
        self.0.iter().filter(|pair| pair.0 == place).map(|pair| pair.1).chain(own).collect()
    }

    fn define(&mut self, place: Cell, name: Cell) {
        self.0.retain(|pair| pair.0 != place && pair.1 != name);
        self.0.push((place, name));
    }

    fn copy_name(&mut self, to: Cell, from: Cell) {
        let own = matches!(from, Cell::Constant(..)).then_some(from);
        let places: Cells = self.0.iter().filter(|pair| pair.1 == from).map(|pair| pair.0).chain(own).collect();
        self.0.retain(|pair| pair.1 != to);
        self.0.extend(places.into_iter().map(|place| (place, to)));
    }

    fn fill(&mut self, place: Cell, names: Cells) {
        self.0.retain(|pair| pair.0 != place);
        self.0.extend(names.into_iter().map(|name| (place, name)));
    }

    fn meet(&mut self, other: &State) {
        self.0.retain(|pair| other.0.binary_search(pair).is_ok());
    }
}

/// For each block, in order, the values that may still be read after its top. Forgetting the others keeps the states
/// small, and could only make the checker object.
fn values_still_read(function: &Function, cfg: &Cfg) -> SecondaryMap<Block, Vec<Value>> {
    let mut still_read: SecondaryMap<Block, Vec<Value>> = SecondaryMap::new();
    let mut written_in: SecondaryMap<Value, Vec<Block>> = SecondaryMap::new();
    let mut reads = Vec::new();
    for inst in function.all_insts() {
        let block = function.block_of(inst);
        let values = function.sources(inst).iter().filter_map(|source| source.value());
        reads.extend(values.filter(|&value| written_in[value].last() != Some(&block)).map(|value| (value, block)));
        for &def in function.defs(inst) {
            if let Operand::Value(value) = def {
                written_in[value].push(block);
            }
        }
    }
    reads.order_by(|&read| std::cmp::Reverse(read));
    while let Some((value, block)) = reads.pop() {
        if still_read[block].last() != Some(&value) {
            still_read[block].push(value);
            let earlier = cfg.predecessors(block).iter().filter(|from| !written_in[value].contains(from));
            reads.extend(earlier.map(|&from| (value, from)));
        }
    }
    still_read
}

struct Checker<'a> {
    old: &'a Function,
    new: &'a Function,
    target: &'a dyn Target,
    file: &'a RegisterFile,
    constants: IndexSet<(Opcode, &'a [Operand])>,
}

pub fn check(old: &Function, new: &Function, target: &dyn Target, file: &RegisterFile) -> Result<()> {
    let mut checker = Checker { old, new, target, file, constants: IndexSet::default() };
    let mut entry = State::default();
    (0..64).for_each(|unit| entry.define(Cell::Unit(unit), Cell::Unit(unit)));
    let mut states: SecondaryMap<Block, Option<State>> = SecondaryMap::new();
    states[new.entry()] = Some(entry);
    let order = Cfg::new(new);
    let still_read = values_still_read(old, &order);
    let (mut pending, mut position) = (vec![false; order.reverse_postorder().len()], 0);
    pending[0] = true;
    // Whole sweeps, lest all the code after a loop be run again for each step by which the loop settles.
    while let Some(next) = (position..pending.len()).chain(0..position).find(|&index| pending[index]) {
        position = next + 1;
        pending[next] = false;
        let block = order.reverse_postorder()[next];
        let mut state = states[block].clone().unwrap_or_default();
        checker.run_block(block, &mut state)?;
        state.0.order();
        state.0.dedup();
        for &next in order.successors(block) {
            let is_stale =
                |name| matches!(name, Cell::Virtual(value, _) if still_read[next].binary_search(&value).is_err());
            let mut met = State(state.0.iter().copied().filter(|pair| !is_stale(pair.1)).collect());
            states[next].iter().for_each(|known| met.meet(known));
            if states[next].as_ref() != Some(&met) {
                states[next] = Some(met);
                order.position(next).into_iter().for_each(|index| pending[index] = true);
            }
        }
    }
    Ok(())
}

impl<'a> Checker<'a> {
    fn run_block(&mut self, block: Block, state: &mut State) -> Result<()> {
        let mut new_insts = self.new.insts(block);
        for inst in self.old.insts(block) {
            if let Some((to, from)) = self.as_move(self.old, inst) {
                to.into_iter().zip(from).for_each(|(to, from)| state.copy_name(to, from));
                continue;
            }
            for added in new_insts.by_ref().take_while(|&other| other != inst) {
                let Some((to, from)) = self.as_move(self.new, added) else {
                    return Err(self.fault(added, "is out of order, or is no copy, load or store".to_owned()));
                };
                let moved: Vec<_> = from.into_iter().map(|place| state.names_in(place)).collect();
                to.into_iter().zip(moved).for_each(|(place, names)| state.fill(place, names));
            }
            if self.new.is_removed(inst) {
                return Err(self.fault(inst, "is gone".to_owned()));
            }
            self.run_shared(inst, state)?;
        }
        Ok(())
    }

    /// An instruction of both versions.
    fn run_shared(&self, inst: Inst, state: &mut State) -> Result<()> {
        for (&was, &is) in self.old.sources(inst).iter().zip(self.new.sources(inst)) {
            let mut pairs = self.cells(self.old, was).into_iter().zip(self.cells(self.new, is));
            let is_reserved = |name| matches!(name, Cell::Unit(unit) if self.file.reserved >> unit & 1 == 1);
            if !pairs.all(|(name, place)| is_reserved(name) && name == place || state.names_in(place).contains(&name)) {
                let (was, is) = (self.old.show(was), self.new.show(is));
                return Err(self.fault(inst, format!("reads {is}, which does not hold {was} on every path")));
            }
        }
        set_bits(self.target.clobbers(self.new, inst)).map(Cell::Unit).for_each(|unit| state.define(unit, unit));
        for (&was, &is) in self.old.defs(inst).iter().zip(self.new.defs(inst)) {
            let pairs = self.cells(self.old, was).into_iter().zip(self.cells(self.new, is));
            pairs.for_each(|(name, place)| state.define(place, name));
        }
        Ok(())
    }

    /// The cells that an instruction writes and those that it copies there, if that is all that it does.
    fn as_move(&mut self, function: &'a Function, inst: Inst) -> Option<(Cells, Cells)> {
        let (opcode, traits) = (function.opcode(inst), function.traits(inst));
        let cells = |operands: &[Operand]| operands.iter().flat_map(|&operand| self.cells(function, operand)).collect();
        let (written, read): (Cells, Cells) = (cells(function.defs(inst)), cells(function.sources(inst)));
        let has_undefined = function.sources(inst).iter().any(|source| source.is_undefined());
        if traits & (Traits::CHEAP | Traits::READS) == Traits::CHEAP && read.is_empty() && !has_undefined {
            let constant = self.constants.insert_full((opcode, function.sources(inst))).0;
            let lane = |index| if opcode == op::IMPLICIT_DEF { 0 } else { index };
            let made = (0..written.len()).map(|index| Cell::Constant(constant, lane(index))).collect();
            return Some((written, made));
        }
        if opcode != op::COPY && inst.index() < self.old.inst_count() {
            return None;
        }
        let Some(&Operand::Slot(slot, offset)) =
            function.sources(inst).iter().find(|one| matches!(one, Operand::Slot(..)))
        else {
            return (written.len() == read.len()).then_some((written, read));
        };
        let lanes = written.len().max(read.len());
        let first = offset as usize * 8 * lanes / function.attributes(inst).ty.bits() as usize;
        let stack = (first..first + lanes).map(|lane| Cell::Stack(slot, lane)).collect();
        Some(if traits.contains(Traits::WRITES) { (stack, read) } else { (written, stack) })
    }

    fn cells(&self, function: &Function, operand: Operand) -> Cells {
        match operand {
            Operand::Register(register) => set_bits(self.target.units(register)).map(Cell::Unit).collect(),
            Operand::Value(value) => (0..self.target.lane_count(function.ty(value)))
                .map(|lane| Cell::Virtual(value, lane as usize))
                .collect(),
            Operand::Part(value, part) => smallvec![Cell::Virtual(value, part.0.into())],
            _ => Cells::new(),
        }
    }

    fn fault(&self, inst: Inst, what: String) -> Box<Problem> {
        let name = self.new.info(inst).name;
        Problem::bug(self.new.location(inst), format!("the register allocation is wrong: {name} {what}"))
    }
}
