//! OpenCL's `convert_*`, `vload*` and `vstore*`, whose names spell out the type, the saturation and the rounding.

use super::{NOTHING, Site};
use crate::ir::{Attributes, Opcode, Operand, Predicate, Type, TypeKind, bit_mask, op};

#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    kind: Kind,
    rounding: Option<Rounding>,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Value { to_signed: bool, saturate: bool },
    Load(Storage),
    Store(Storage),
}

#[derive(Clone, Copy, Debug)]
struct Storage {
    half: bool,
    /// Aligned as a whole vector, where three lanes take the room of four.
    aligned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Rounding {
    Nearest,
    Zero,
    Up,
    Down,
}

const ROUNDINGS: [(&str, Rounding); 4] =
    [("_rte", Rounding::Nearest), ("_rtz", Rounding::Zero), ("_rtp", Rounding::Up), ("_rtn", Rounding::Down)];

impl Conversion {
    pub(super) fn named(name: &str) -> Option<Conversion> {
        let rounded = ROUNDINGS.iter().find_map(|&(suffix, rounding)| Some((name.strip_suffix(suffix)?, rounding)));
        let name = rounded.map_or(name, |(name, _)| name);
        let stem = name.trim_end_matches("_sat").trim_end_matches(|c: char| c.is_ascii_digit());
        let storage = |rest: &str| match rest.trim_end_matches('n') {
            "" => Some(Storage { half: false, aligned: false }),
            "_half" | "a_half" => Some(Storage { half: true, aligned: rest.starts_with('a') }),
            _ => None,
        };
        let kind = if let Some(target) = stem.strip_prefix("convert_") {
            let signless = target.strip_prefix('u').unwrap_or(target);
            ["char", "short", "int", "long", "half", "float", "double"].iter().find(|&&known| known == signless)?;
            Kind::Value { to_signed: signless == target, saturate: name.ends_with("_sat") }
        } else if let Some(rest) = stem.strip_prefix("vload") {
            Kind::Load(storage(rest)?)
        } else {
            Kind::Store(storage(stem.strip_prefix("vstore")?)?)
        };
        Some(Conversion { kind, rounding: rounded.map(|(_, rounding)| rounding) })
    }

    pub(super) fn shape(self) -> &'static str {
        match self.kind {
            Kind::Value { .. } => "T=?",
            Kind::Load(storage) => ["T=np*", "F=np*"][usize::from(storage.half)],
            Kind::Store(storage) => ["=Tnp", "=Fnp"][usize::from(storage.half)],
        }
    }

    pub(super) fn emit(self, site: &mut Site) -> Option<Operand> {
        match self.kind {
            Kind::Value { to_signed, saturate } => self.convert(site, to_signed, saturate),
            Kind::Load(storage) => {
                let (address, access) = storage.locate(site, site.ty, site.arguments[0], site.arguments[1]);
                let loaded = site.edit.build_with(op::LOAD, access.ty, &[address], access);
                Some(self.between_floats(site, loaded, site.ty))
            }
            Kind::Store(storage) => {
                let value = site.arguments[0];
                let (address, access) = storage.locate(site, site.edit.ty(value), site.arguments[1], site.arguments[2]);
                let stored = self.between_floats(site, value, access.ty);
                site.edit.emit_with(op::STORE, &[], &[stored, address], access);
                NOTHING
            }
        }
    }

    fn convert(self, site: &mut Site, to_signed: bool, saturate: bool) -> Option<Operand> {
        let (value, to) = (site.arguments[0], site.ty);
        let from = site.edit.ty(value);
        if from != to.with_element(from.element()) || !(1..=64).contains(&from.element_bits()) {
            return None;
        }
        Some(match (from.kind(), to.kind()) {
            (TypeKind::Int, TypeKind::Int) => {
                let value = if saturate { clamp_to_range(site, value, to_signed) } else { value };
                site.edit.resize(site.by_sign(op::SEXT, op::ZEXT), value, to)
            }
            (TypeKind::Int, _) => self.int_to_float(site, value),
            (_, TypeKind::Int) => {
                let whole = match self.rounding.unwrap_or(Rounding::Zero) {
                    Rounding::Zero => value,
                    Rounding::Nearest => site.edit.unary(op::FROUNDEVEN, value),
                    Rounding::Up => site.edit.unary(op::FCEIL, value),
                    Rounding::Down => site.edit.unary(op::FFLOOR, value),
                };
                site.edit.build(to_int(to_signed, saturate), to, &[whole])
            }
            _ if from != to && from.bits() == to.bits() => return None,
            _ => self.between_floats(site, value, to),
        })
    }

    fn directed(self) -> Option<Rounding> {
        self.rounding.filter(|&rounding| rounding != Rounding::Nearest)
    }

    fn between_floats(self, site: &mut Site, value: Operand, to: Type) -> Operand {
        let from = site.edit.ty(value);
        if from.bits() <= to.bits() {
            return if from.bits() < to.bits() {
                site.edit.build(op::FPEXT, to, &[value])
            } else {
                site.edit.bitcast(value, to)
            };
        }
        let nearest = site.edit.build(op::FPTRUNC, to, &[value]);
        let Some(rounding) = self.directed() else { return nearest };
        let back = site.edit.build(op::FPEXT, from, &[nearest]);
        let errors = [Predicate::F_OGT, Predicate::F_OLT].map(|side| site.edit.compare(side, back, value));
        correct(site, nearest, errors, rounding)
    }

    fn int_to_float(self, site: &mut Site, value: Operand) -> Operand {
        let nearest = site.edit.build(site.by_sign(op::SITOFP, op::UITOFP), site.ty, &[value]);
        let Some(rounding) = self.directed() else { return nearest };
        let from = site.edit.ty(value);
        let back = site.edit.build(to_int(site.signed, true), from, &[nearest]);
        // Converting back saturates, and so hides a float that has left the integer's range.
        let ceiling = site.number(libm::exp2(f64::from(from.element_bits() - u32::from(site.signed))));
        let sides = [
            (site.by_sign(Predicate::SGT, Predicate::UGT), Predicate::F_OGE, ceiling),
            (site.by_sign(Predicate::SLT, Predicate::ULT), Predicate::F_OEQ, site.number(f64::NEG_INFINITY)),
        ];
        let errors = sides.map(|(side, outside, bound)| {
            let (differs, escaped) = (site.edit.compare(side, back, value), site.edit.compare(outside, nearest, bound));
            site.edit.binary(op::OR, differs, escaped)
        });
        correct(site, nearest, errors, rounding)
    }
}

fn to_int(signed: bool, saturate: bool) -> Opcode {
    [[op::FPTOUI, op::FPTOUI_SAT], [op::FPTOSI, op::FPTOSI_SAT]][usize::from(signed)][usize::from(saturate)]
}

/// Steps the nearest float to its neighbour if it lies on the wrong side of the exact value.
fn correct(site: &mut Site, nearest: Operand, [too_high, too_low]: [Operand; 2], rounding: Rounding) -> Operand {
    let edit = &mut *site.edit;
    let ty = edit.ty(nearest);
    let bits = edit.bitcast(nearest, ty.as_int());
    let negative = edit.compare_int(Predicate::SLT, bits, 0);
    let (grow, shrink) = (Operand::int(ty.as_int(), 1), Operand::int(ty.as_int(), -1));
    let (wrong, step) = match rounding {
        Rounding::Up => (too_low, edit.select(negative, shrink, grow)),
        Rounding::Down => (too_high, edit.select(negative, grow, shrink)),
        _ => (edit.select(negative, too_low, too_high), shrink),
    };
    let stepped = edit.binary(op::ADD, bits, step);
    let chosen = edit.select(wrong, stepped, bits);
    edit.bitcast(chosen, ty)
}

/// Clamps an integer, in its own type, to the range of the result's.
fn clamp_to_range(site: &mut Site, mut value: Operand, to_signed: bool) -> Operand {
    let (from, to) = (site.edit.ty(value).element_bits(), site.ty.element_bits());
    let largest = bit_mask(to - u32::from(to_signed));
    if site.signed && (!to_signed || to < from) {
        value = site.edit.binary_int(op::SMAX, value, if to_signed { !largest as i64 } else { 0 });
    }
    if largest < bit_mask(from - u32::from(site.signed)) {
        value = site.edit.binary_int(site.by_sign(op::SMIN, op::UMIN), value, largest as i64);
    }
    value
}

impl Storage {
    /// The address of vector number `index`, and the access to it.
    fn locate(self, site: &mut Site, value: Type, index: Operand, base: Operand) -> (Operand, Attributes) {
        let ty = if self.half { value.with_element(Type::F16) } else { value };
        let lanes = if self.aligned { ty.lanes().next_power_of_two() } else { ty.lanes() };
        let scaled = if lanes == 1 { index } else { site.edit.binary_int(op::MUL, index, lanes.into()) };
        let walk = Attributes { ty: ty.element(), ..Attributes::default() };
        let address = site.edit.build_with(op::GEP, site.edit.ty(base), &[base, scaled], walk);
        (address, site.access(base, ty, if self.aligned { ty } else { ty.element() }))
    }
}
