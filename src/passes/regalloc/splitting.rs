//! Moves a value out of the registers, and makes the pieces that carry it where it is used.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::SPLIT;
use super::candidates::recipe;
use super::homes::{Extent, Home, Homes, Standing};
use super::regions::{self, Border, Region};
use crate::analysis::{Liveness, Loop, set_bits};
use crate::ir::{Editor, Function, Inst, Operand, Part, Type, Value, explain, op};
use crate::passes::machine::liveness::{lanes_of, named_lanes};
use crate::passes::machine::queries::{as_copy, counted, with_value};
use crate::pipeline::Context;
use crate::pipeline::target::{Lanes, RegisterFile};
use crate::sorting::Sorting;

/// Serves for one round.
pub struct Splitter<'a> {
    cx: &'a Context<'a>,
    file: &'a RegisterFile,
    liveness: &'a Liveness,
    calls_before: SecondaryMap<Inst, u32>,
    borders: FxHashMap<Loop, Border>,
}

/// One value on its way to its home.
#[derive(Clone, Copy)]
struct Split {
    value: Value,
    home: Value,
    /// The type of the pieces.
    ty: Type,
    is_recomputed: bool,
}

impl<'a> Splitter<'a> {
    pub fn new(function: &Function, cx: &'a Context, file: &'a RegisterFile, liveness: &'a Liveness) -> Splitter<'a> {
        let calls_before = regions::count_calls(function, liveness);
        Splitter { cx, file, liveness, calls_before, borders: FxHashMap::default() }
    }

    pub fn split(&mut self, edit: &mut Editor, homes: &mut Homes, value: Value, reason: &str) {
        let (home, extent) = (homes.owner(value), homes.0[value].extent);
        let ty = edit.ty(value);
        if home == value {
            self.make_home(edit, homes, value);
        }
        let split = Split { value, home, ty, is_recomputed: matches!(homes.home(home), Some(Home::Recomputed(_))) };
        let insts = self.references(edit, homes, split);
        let regions = regions::choose(edit, self.cx, self.liveness, &self.calls_before, &insts, extent);
        let (mut loops, mut stretches) = (0, 0);
        for Region { insts, around } in regions {
            if around.is_none()
                && let [only] = insts[..]
                && self.can_use_home(edit, homes, split, only)
            {
                rename_in(edit, only, value, home);
                continue;
            }
            let piece = edit.new_value(ty);
            let extent = match around {
                Some(around) => self.carry_through_loop(edit, split, piece, around, &insts),
                None => self.carry_through_stretch(edit, split, piece, &insts),
            };
            homes.0[piece] = Standing { home: None, piece_of: homes.home(home).map(|_| home), extent };
            *if around.is_some() { &mut loops } else { &mut stretches } += 1;
        }
        explain!(
            edit,
            SPLIT.id,
            "{} gets no register: {reason}. {}",
            edit.show(value),
            outcome(edit, homes, split, loops, stretches)
        );
    }

    /// A class that cannot be stored finds its home in a register of another, which is allocated like any.
    fn make_home(&self, edit: &mut Editor, homes: &mut Homes, value: Value) {
        let spills_to = self.file.classes[(self.file.class_of)(edit.ty(value))].spills_to;
        match (recipe(edit, self.cx, value), spills_to) {
            (Some(inst), _) => homes.0[value].home = Some(Home::Recomputed(inst)),
            (None, None) => homes.0[value].home = Some(Home::Stack),
            (None, Some(ty)) => {
                edit.set_type(value, ty);
                homes.0[value] = Standing::default();
            }
        }
    }

    /// The instructions that name the value, in order. Copies to and from its home are removed: it is going there.
    fn references(&self, edit: &mut Editor, homes: &Homes, Split { value, home, .. }: Split) -> Vec<Inst> {
        let mut insts: Vec<Inst> = edit.definitions(value).map(|(inst, _)| inst).chain(edit.users(value)).collect();
        insts.order_by(|&inst| self.liveness.point(inst));
        insts.dedup();
        insts.retain(|&inst| {
            let is_home = |operand: Operand| home != value && operand.value() == Some(home);
            let is_transfer = as_copy(edit, inst).is_some_and(|(to, from)| is_home(to) || is_home(from));
            if is_transfer {
                edit.remove(inst);
            }
            !is_transfer && homes.home(home) != Some(Home::Recomputed(inst))
        });
        insts
    }

    /// A copy to or from another register can be the load or store itself, and needs no piece.
    fn can_use_home(&self, function: &Function, homes: &Homes, split: Split, inst: Inst) -> bool {
        let Some((to, from)) = as_copy(function, inst) else { return false };
        let (own, other) = if to.value() == Some(split.value) { (to, from) } else { (from, to) };
        let is_register = match other.value() {
            Some(other) => other != split.value && homes.home(other).is_none(),
            None => matches!(other, Operand::Register(_)),
        };
        let same_class = (self.file.class_of)(function.ty(own)) == (self.file.class_of)(function.ty(other));
        let is_whole = matches!(own, Operand::Value(_));
        is_register && (same_class || homes.home(split.home).is_none()) && (is_whole || !split.is_recomputed)
    }

    /// The lanes whose value is still needed at a point, whether a register has it or the home.
    fn needed(&self, split: Split, point: u32) -> Lanes {
        self.liveness.live_lanes(split.value, point) | self.liveness.live_lanes(split.home, point)
    }

    /// Makes an instruction use the piece, and gives the lanes that it reads and those that it writes.
    fn adopt(&self, edit: &mut Editor, split: Split, piece: Value, inst: Inst) -> (Lanes, Lanes) {
        rename_in(edit, inst, split.value, piece);
        let lanes = |operands: &[Operand]| {
            let own = operands.iter().filter(|operand| operand.value() == Some(piece));
            own.fold(0, |lanes, &operand| lanes | named_lanes(self.cx.target, edit, operand))
        };
        (lanes(edit.sources(inst)), lanes(edit.defs(inst)))
    }

    /// Loads each lane before its first use, and stores it after its last definition if it is needed later.
    fn carry_through_stretch(&self, edit: &mut Editor, split: Split, piece: Value, insts: &[Inst]) -> Extent {
        let mut held = 0;
        let mut writes = Vec::new();
        for &inst in insts {
            let (read, written) = self.adopt(edit, split, piece, inst);
            held |= self.transfer(edit.before(inst), split, piece, split.home, read & !held) | written;
            writes.push(written);
        }
        let last = insts[insts.len() - 1];
        let after = self.liveness.point(last) + 2;
        let is_terminator = self.liveness.span(edit.block_of(last)).end == after;
        let mut unstored = self.needed(split, if is_terminator { after - 1 } else { after });
        for (&inst, written) in insts.iter().zip(writes).rev() {
            self.transfer(edit.after(inst), split, split.home, piece, written & unstored);
            unstored &= !written;
        }
        if insts.len() == 1 { Extent::Instruction } else { Extent::Stretch }
    }

    /// Loads the value before the loop. If the loop changes it, it is stored on the way out, or else, where a way out
    /// is shared with other code, after each change.
    fn carry_through_loop(
        &mut self,
        edit: &mut Editor,
        split: Split,
        piece: Value,
        around: Loop,
        insts: &[Inst],
    ) -> Extent {
        self.borders.entry(around).or_insert_with(|| Border::of(edit, self.cx, around));
        let (loops, border) = (self.cx.loops(edit), &self.borders[&around]);
        let needed_in = |block| self.needed(split, self.liveness.span(block).start);
        let effects: Vec<(Lanes, Lanes)> = insts.iter().map(|&inst| self.adopt(edit, split, piece, inst)).collect();
        let (read, written) = effects.iter().fold((0, 0), |all, one| (all.0 | one.0, all.1 | one.1));
        edit.derive_from(insts[0]);
        // A recomputed value may have been defined inside the loop, and so not be live on the way in.
        let brought_in = if split.is_recomputed { read } else { (read | written) & needed_in(loops.header(around)) };
        for &entry in &border.entries {
            self.transfer(edit.at_end(entry), split, piece, split.home, brought_in);
        }
        if border.exits.iter().all(|&(exit, is_dedicated)| is_dedicated || written & needed_in(exit) == 0) {
            for &(exit, _) in &border.exits {
                self.transfer(edit.at_top(exit), split, split.home, piece, written & needed_in(exit));
            }
        } else {
            for (&inst, (_, written)) in insts.iter().zip(effects) {
                self.transfer(edit.after(inst), split, split.home, piece, written);
            }
        }
        Extent::Loop(loops.depth(loops.header(around)))
    }

    /// Copies some lanes at the cursor, and gives those that it copied: a value is recomputed only as a whole.
    fn transfer(&self, edit: &mut Editor, split: Split, to: Value, from: Value, lanes: Lanes) -> Lanes {
        let all = lanes_of(self.cx.target, split.ty, None);
        if lanes == all || lanes != 0 && split.is_recomputed {
            edit.emit(op::COPY, &[to.into()], &[from.into()]);
            return all;
        }
        for part in set_bits(lanes.into()).map(|lane| Part(lane as u16)) {
            edit.emit(op::COPY, &[Operand::Part(to, part)], &[Operand::Part(from, part)]);
        }
        lanes
    }
}

fn rename_in(edit: &mut Editor, inst: Inst, old: Value, new: Value) {
    for index in 0..edit.operands(inst).len() {
        let operand = edit.operands(inst)[index];
        if operand.value() == Some(old) {
            edit.set_operand(inst, index, with_value(operand, new));
        }
    }
}

fn outcome(function: &Function, homes: &Homes, split: Split, loops: usize, stretches: usize) -> String {
    let fate = match homes.home(split.home) {
        _ if split.home != split.value => format!("It goes back to being part of {}", function.show(split.home)),
        Some(Home::Stack) => "It moves to the stack".to_owned(),
        Some(Home::Recomputed(_)) => "It will be computed again where it is needed".to_owned(),
        None => format!("It cannot be stored, so it moves to a register of type {}", function.ty(split.home)),
    };
    let (in_loops, in_stretches) = (counted(loops, "loop", "loops"), counted(stretches, "stretch", "stretches"));
    match (loops, stretches) {
        (0, 0) => format!("{fate}."),
        (0, _) => format!("{fate}, and new registers carry it through {in_stretches} of code."),
        (_, 0) => format!("{fate}, and new registers carry it through {in_loops}."),
        _ => format!("{fate}, and new registers carry it through {in_loops} and {in_stretches} of code."),
    }
}
