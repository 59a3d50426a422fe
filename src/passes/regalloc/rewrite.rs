//! Writes the result of allocation into the code: loads and stores first, then the physical registers.

use super::assignment::Assignment;
use super::homes::{Home, Homes};
use super::{ASSIGN, REMATERIALIZE, SPILL};
use crate::ir::{Align, Editor, Inst, Operand, Operands, Register, Slot, SlotData, SlotKind, Value, explain};
use crate::passes::machine::analyses::heading;
use crate::passes::machine::liveness::named_lanes;
use crate::passes::machine::queries::{as_copy, counted};
use crate::pipeline::Context;
use crate::pipeline::target::RegisterFile;
use crate::sorting::Sorting;

pub fn apply(edit: &mut Editor, cx: &Context, file: &RegisterFile, homes: &Homes, assignment: &Assignment) {
    let mut places = Vec::new();
    for (value, standing) in homes.0.iter() {
        match standing.home {
            Some(Home::Stack) => places.push((value, Some(Operand::Slot(spill(edit, cx, file, value), 0)))),
            Some(Home::Recomputed(recipe)) => {
                recompute(edit, value, recipe);
                places.push((value, None));
            }
            None => {}
        }
    }
    let mut saved_copies = 0;
    for inst in edit.list_insts() {
        substitute(edit, file, assignment, inst);
        let class = |operand| (file.class_of)(edit.ty(operand));
        match as_copy(edit, inst) {
            Some((to, from)) if to == from => {
                edit.remove(inst);
                saved_copies += 1;
            }
            Some((to, from)) if class(to) != class(from) => {
                cx.target.copy(edit.before(inst), to, from);
                edit.remove(inst);
            }
            _ => {}
        }
    }
    if edit.is_tracing() {
        report(edit, homes, assignment, places, saved_copies);
    }
}

fn spill(edit: &mut Editor, cx: &Context, file: &RegisterFile, value: Value) -> Slot {
    let bytes = edit.ty(value).bits().div_ceil(8);
    let lane_bytes = bytes / cx.target.lane_count(edit.ty(value));
    let slot = edit.new_slot(SlotData::new(SlotKind::Spill, bytes.into(), Align::natural(bytes.into())));
    let stores: Vec<Inst> = edit.definitions(value).map(|(inst, _)| inst).collect();
    let loads: Vec<Inst> = edit.users(value).collect();
    for &copy in stores.iter().chain(&loads) {
        let Some((to, from)) = as_copy(edit, copy) else { continue };
        let (access, register, home) =
            if to.value() == Some(value) { (file.store, from, to) } else { (file.load, to, from) };
        let offset = named_lanes(cx.target, edit, home).trailing_zeros() * lane_bytes;
        access(edit.before(copy), register, Operand::Slot(slot, offset as i32));
        edit.remove(copy);
    }
    let (place, stores, loads) = (Operand::Slot(slot, 0), stores.len(), loads.len());
    explain!(
        edit,
        SPILL.id,
        "{} lives in {}, with {} and {}.",
        edit.show(value),
        edit.show(place),
        counted(stores, "store", "stores"),
        counted(loads, "reload", "reloads")
    );
    slot
}

fn recompute(edit: &mut Editor, value: Value, recipe: Inst) {
    let (opcode, sources, attributes) =
        (edit.opcode(recipe), Operands::from_slice(edit.sources(recipe)), edit.attributes(recipe));
    let copies: Vec<Inst> = edit.users(value).collect();
    for &copy in &copies {
        let to = edit.defs(copy)[0];
        edit.before(copy).derive_from(recipe).emit_with(opcode, &[to], &sources, attributes);
        edit.remove(copy);
    }
    edit.remove(recipe);
    let places = || counted(copies.len(), "place", "places");
    explain!(
        edit,
        REMATERIALIZE.id,
        "{} costs no more to compute than to load, so it is computed in {}.",
        edit.show(value),
        places()
    );
}

/// An undefined operand can be any register of its class.
fn substitute(edit: &mut Editor, file: &RegisterFile, assignment: &Assignment, inst: Inst) {
    let any = |ty| -> Register { file.classes[(file.class_of)(ty)].registers[0] };
    let assigned = |edit: &Editor, value| assignment.registers[value].unwrap_or_else(|| any(edit.ty(value)));
    for index in 0..edit.operands(inst).len() {
        let register = match edit.operands(inst)[index] {
            Operand::Value(value) => assigned(edit, value),
            Operand::Part(value, part) => (file.subregister)(assigned(edit, value), part),
            Operand::Undef(ty) | Operand::Poison(ty) => any(ty),
            _ => continue,
        };
        edit.set_operand(inst, index, register.into());
    }
}

/// `places` has the values that left the registers: each with its slot, or with none if it is recomputed.
fn report(
    edit: &mut Editor,
    homes: &Homes,
    assignment: &Assignment,
    mut places: Vec<(Value, Option<Operand>)>,
    saved_copies: usize,
) {
    let mut used: Vec<Register> = assignment.registers.values().flatten().copied().collect();
    let (values, spilled) = (used.len(), places.len());
    used.order();
    used.dedup();
    places.extend(assignment.registers.iter().filter_map(|(value, &register)| Some((value, Some(register?.into())))));
    places.order_by(|entry| entry.0);
    let mut table = vec![heading(&["Register", "Place", "Piece of"])];
    for (value, place) in places {
        let place = place.map_or("recomputed".to_owned(), |place| edit.show(place).to_string());
        let whole = homes.0[value].piece_of.map_or(String::new(), |whole| edit.show(whole).to_string());
        table.push(vec![edit.show(value).to_string(), place, whole]);
    }
    let registers = used.len();
    explain!(
        edit,
        ASSIGN.id,
        "Live ranges in registers: {values}. Registers used: {registers}. Values spilled or recomputed: {spilled}. \
         Copies removed: {saved_copies}."
    );
    edit.attach_table(table);
}
