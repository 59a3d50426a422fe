//! Loads and stores, with as much of the address's arithmetic folded in as an addressing mode can take.

use super::super::constants::number;
use super::super::instructions::*;
use super::super::properties::{self, Mode};
use super::build::*;
use crate::analysis::KnownBits;
use crate::ir::{Editor, Flags, Function, Inst, Opcode, Operand, Operands, Traits, Type, explain, op};
use crate::pipeline::{Context, Rule};

const LOADS: &[Opcode] = &[op::LOAD, op::ZEXTLOAD, op::SEXTLOAD];

pub const RULES: &[Rule] = &[
    Rule::optimizing(
        "update-in-memory",
        &[op::STORE],
        update_in_memory,
        "A load, an operation and a store to the same place are one instruction.",
    ),
    Rule::optimizing(
        "store-immediate",
        &[op::STORE],
        store_immediate,
        "The stored constant goes into the instruction.",
    ),
    Rule::lowering("load", LOADS, load, "A load works out its own address."),
    Rule::lowering("store", &[op::STORE], store, "A store works out its own address."),
];

/// How far back from a store its load is looked for.
const UPDATE_WINDOW: usize = 8;

/// Each kind of access, in the order of [`MODES`].
const LOAD_FORMS: [[Opcode; 5]; 6] = [
    [L2_loadrub_io, L2_loadrub_pi, L4_loadrub_rr, L4_loadrub_ur, PS_loadrubabs],
    [L2_loadruh_io, L2_loadruh_pi, L4_loadruh_rr, L4_loadruh_ur, PS_loadruhabs],
    [L2_loadri_io, L2_loadri_pi, L4_loadri_rr, L4_loadri_ur, PS_loadriabs],
    [L2_loadrd_io, L2_loadrd_pi, L4_loadrd_rr, L4_loadrd_ur, PS_loadrdabs],
    [L2_loadrb_io, L2_loadrb_pi, L4_loadrb_rr, L4_loadrb_ur, PS_loadrbabs],
    [L2_loadrh_io, L2_loadrh_pi, L4_loadrh_rr, L4_loadrh_ur, PS_loadrhabs],
];
const STORE_FORMS: [[Opcode; 5]; 4] = [
    [S2_storerb_io, S2_storerb_pi, S4_storerb_rr, S4_storerb_ur, PS_storerbabs],
    [S2_storerh_io, S2_storerh_pi, S4_storerh_rr, S4_storerh_ur, PS_storerhabs],
    [S2_storeri_io, S2_storeri_pi, S4_storeri_rr, S4_storeri_ur, PS_storeriabs],
    [S2_storerd_io, S2_storerd_pi, S4_storerd_rr, S4_storerd_ur, PS_storerdabs],
];
const MODES: [(Mode, &str); 5] = [
    (Mode::Offset, "a base plus an offset"),
    (Mode::PostIncrement, "a base that steps afterwards"),
    (Mode::Indexed, "a base plus a scaled index"),
    (Mode::GlobalIndexed, "a global plus a scaled index"),
    (Mode::Absolute, "a constant"),
];

/// For bytes, halves and words: add, subtract, and, or, add a constant, subtract a constant.
const UPDATES: [[Opcode; 6]; 3] = [
    [L4_add_memopb_io, L4_sub_memopb_io, L4_and_memopb_io, L4_or_memopb_io, L4_iadd_memopb_io, L4_isub_memopb_io],
    [L4_add_memoph_io, L4_sub_memoph_io, L4_and_memoph_io, L4_or_memoph_io, L4_iadd_memoph_io, L4_isub_memoph_io],
    [L4_add_memopw_io, L4_sub_memopw_io, L4_and_memopw_io, L4_or_memopw_io, L4_iadd_memopw_io, L4_isub_memopw_io],
];

/// The instruction on registers that an update in memory applies.
pub fn update_operation(update: Opcode) -> Option<Opcode> {
    let kind = UPDATES.iter().find_map(|row| row.iter().position(|&opcode| opcode == update))?;
    Some([A2_add, A2_sub, A2_and, A2_or, A2_add, A2_sub][kind])
}

fn mode_index(mode: Mode) -> usize {
    MODES.iter().position(|entry| entry.0 == mode).unwrap_or(0)
}

/// The same load or store with another addressing mode.
pub(super) fn with_mode(opcode: Opcode, mode: Mode) -> Option<Opcode> {
    LOAD_FORMS.iter().chain(&STORE_FORMS).find(|forms| forms.contains(&opcode)).map(|forms| forms[mode_index(mode)])
}

/// The load of 1, 2, 4 or 8 bytes from a base and an offset, extending with zeros.
pub fn load_opcode(bytes: u64) -> Opcode {
    LOAD_FORMS[bytes.trailing_zeros() as usize][0]
}

pub fn store_opcode(bytes: u64) -> Opcode {
    STORE_FORMS[bytes.trailing_zeros() as usize][0]
}

/// 0 for a byte, up to 3 for a pair.
fn size_class(function: &Function, inst: Inst) -> Option<usize> {
    let bytes = function.attributes(inst).ty.bits().div_ceil(8);
    matches!(bytes, 1 | 2 | 4 | 8).then(|| bytes.trailing_zeros() as usize)
}

/// The two terms of a sum, which an `or` of disjoint bits is too.
fn terms(function: &Function, sum: Operand) -> Option<[Operand; 2]> {
    let inst = function.definition(sum)?;
    let is_sum = match function.opcode(inst) {
        op::OR => function.flags(inst).contains(Flags::DISJOINT),
        opcode => opcode == op::ADD,
    };
    is_sum.then(|| constant_last(function, inst))?
}

fn split_offset(function: &Function, mut address: Operand) -> (Operand, i32) {
    let mut offset = 0i32;
    for _ in 0..3 {
        let Some((base, more)) = terms(function, address).and_then(|[base, by]| Some((base, by.as_signed()?))) else {
            break;
        };
        (address, offset) = (base, offset.wrapping_add(more as i32));
    }
    (address, offset)
}

fn moved(address: Operand, by: i32) -> Option<Operand> {
    match address {
        Operand::Global(ty, global, offset) => Some(Operand::Global(ty, global, offset.wrapping_add(by))),
        _ => address.as_signed().map(|number| imm((number as i32).wrapping_add(by))),
    }
}

fn scaled(function: &Function, index: Operand) -> Option<(Operand, Operand)> {
    let [index, by] = function.defined_by(index, op::SHL)?;
    by.as_unsigned().filter(|&by| by < 4).map(|by| (index, imm(by as i64)))
}

/// An address as a base and an offset, the one mode that every access has.
fn base_and_offset(function: &Function, address: Operand) -> [Operand; 2] {
    let (base, offset) = split_offset(function, address);
    [function.defined_by(base, op::FRAME_INDEX).map_or(base, |[slot]| slot), imm(offset)]
}

fn best_mode(function: &Function, inst: Inst, address: Operand) -> (Mode, Operands) {
    let (base, offset) = split_offset(function, address);
    if let Some(address) = moved(base, offset) {
        return (Mode::Absolute, Operands::from_slice(&[address]));
    }
    // A sum from another block is there already, and one that feeds a phi would outlive its terms' registers.
    let is_local = |sum: Inst| function.block_of(sum) == function.block_of(inst);
    let feeds_phi = |sum| function.users(sum).any(|user| function.opcode(user) == op::PHI);
    let is_foldable = base.value().is_some_and(|sum| function.use_count(sum) <= 2 && !feeds_phi(sum));
    match terms(function, base).filter(|_| is_foldable && function.definition(base).is_some_and(is_local)) {
        Some([index, global @ Operand::Global(..)]) if let Some(global) = moved(global, offset) => {
            match scaled(function, index) {
                Some((index, by)) => (Mode::GlobalIndexed, Operands::from_slice(&[index, by, global])),
                None => (Mode::Offset, Operands::from_slice(&[index, global])),
            }
        }
        Some([left, right]) if offset == 0 => {
            let found =
                either([left, right], |base, index| scaled(function, index).map(|(index, by)| [base, index, by]));
            (Mode::Indexed, Operands::from_slice(&found.unwrap_or([left, right, imm(0)])))
        }
        _ => (Mode::Offset, Operands::from_slice(&base_and_offset(function, address))),
    }
}

fn load(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let (size, signed) = (size_class(edit, inst)?, edit.opcode(inst) == op::SEXTLOAD);
    let (mode, sources) = best_mode(edit, inst, edit.source(inst, 0));
    let opcode = LOAD_FORMS[if signed && size < 2 { size + 4 } else { size }][mode_index(mode)];
    let sources = fit_sources(edit, opcode, &sources);
    if gives_pair(edit, inst) && size < 3 {
        let loaded = edit.build_with(opcode, Type::I32, &sources, edit.attributes(inst));
        edit.set_attributes(inst, Default::default());
        if signed {
            select(edit, inst, A2_sxtw, &[loaded])
        } else {
            forward(edit, inst, loaded)
        };
    } else {
        edit.rewrite(inst, opcode, &sources);
    }
    explain!(edit, "load", "The load's address is {}.", MODES[mode_index(mode)].1);
    Some(())
}

/// A narrow store drops the upper bits, so nothing need clear or extend them first.
fn stored_bits(function: &Function, value: Operand, bits: u32) -> Operand {
    let kept = match function.definition(value).map(|inst| (function.opcode(inst), function.sources(inst))) {
        Some((op::AND, &[source, mask])) => {
            (KnownBits::of(function, mask).ones.trailing_ones() >= bits).then_some(source)
        }
        Some((op::SEXT_INREG, &[source, Operand::Imm(width)])) => (width >= bits.into()).then_some(source),
        _ => None,
    };
    kept.filter(|_| function.ty(value).is_int()).unwrap_or(value)
}

fn store(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([value, address], size) = (edit.unpack(inst)?, size_class(edit, inst)?);
    let (mode, mut sources) = best_mode(edit, inst, address);
    sources.push(stored_bits(edit, value, 8 << size));
    select(edit, inst, STORE_FORMS[size][mode_index(mode)], &sources);
    explain!(edit, "store", "The store's address is {}.", MODES[mode_index(mode)].1);
    Some(())
}

fn store_immediate(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([value, address], size) = (edit.unpack(inst)?, size_class(edit, inst)?);
    let (opcode, value) = (*[S4_storeirb_io, S4_storeirh_io, S4_storeiri_io].get(size)?, number(edit, value)?);
    let (Mode::Offset, sources) = best_mode(edit, inst, address) else { return None };
    let [base @ Operand::Value(_), Operand::Imm(offset)] = sources[..] else { return None };
    let fits = offset % (1 << size) == 0 && properties::fits_unsigned(offset >> size, 6);
    fits.then(|| {
        select(edit, inst, opcode, &[base, imm(offset), imm(crate::ir::sign_extend(value as u64, 8 << size))])
    })?
}

/// Whether `loaded` is what the store's address holds just before it, and nothing else wants that.
fn is_old_value(function: &Function, store: Inst, loaded: Operand) -> bool {
    let Some(load) = function.definition(loaded).filter(|&load| LOADS.contains(&function.opcode(load))) else {
        return false;
    };
    let earlier = std::iter::successors(function.previous(store), |&inst| function.previous(inst));
    let mut quiet = earlier.take_while(|&inst| !function.traits(inst).intersects(Traits::WRITES | Traits::EFFECTS));
    function.has_one_use(loaded)
        && function.source(load, 0) == function.source(store, 1)
        && size_class(function, load) == size_class(function, store)
        && quiet.by_ref().take(UPDATE_WINDOW).any(|inst| inst == load)
}

fn update_in_memory(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let ([value, address], size) = (edit.unpack(inst)?, size_class(edit, inst)?);
    let is_plain = edit.has_one_use(value) && edit.ty(value) == Type::I32 && edit.attributes(inst).is_simple();
    let operation = edit.definition(value).filter(|_| is_plain)?;
    let kind = [op::ADD, op::SUB, op::AND, op::OR].iter().position(|&opcode| opcode == edit.opcode(operation))?;
    let [left, right] = edit.unpack(operation)?;
    let other = |old, other| is_old_value(edit, inst, old).then_some(other);
    let operand = if edit.opcode(operation) == op::SUB { other(left, right) } else { either([left, right], other) }?;
    let (kind, operand) = match number(edit, operand).map(|by| crate::ir::sign_extend(by as u64, 8 << size)) {
        Some(by @ 0..32) if kind == 0 => (4, imm(by)),
        Some(by @ -31..0) if kind == 0 => (5, imm(-by)),
        _ => (kind, operand),
    };
    let [base, offset] = match best_mode(edit, inst, address) {
        (Mode::Offset, sources) => [sources[0], sources[1]],
        _ => base_and_offset(edit, address),
    };
    select(edit, inst, UPDATES.get(size)?[kind], &[base, offset, operand])
}
