//! Accesses to private and constant memory in hardware. An index picks a 16-byte element, but no index picks a lane.
//! The legalizer has made sure that an access is aligned to its size, so it stays within one element.

use super::super::instructions as il;
use super::super::registers::{DATA, INDEX, SELECTOR, lane_count, lanes};
use super::expansion::{Access, set, word};
use crate::ir::{Align, Attributes, Constant, Editor, Operand, Type};

const ELEMENTS: [crate::ir::Opcode; 2] = [il::ELEMENT_LOAD, il::ELEMENT_STORE];

pub fn expand(edit: &mut Editor, access: Access) {
    if matches!(access.address, Operand::Slot(..) | Operand::Global(..)) {
        return access.emit(edit, [il::FIXED_LOAD, il::FIXED_STORE]);
    }
    let index = set(edit, INDEX, il::USHR, &[access.address, word(4), Operand::Type(Type::I32)]);
    let count = lane_count(access.attributes.ty);
    if count > 2 {
        return Access { address: index, ..access }.emit(edit, ELEMENTS);
    }
    let attributes = Attributes { ty: Type::I32.vector(4), align: Align::natural(16), ..access.attributes };
    let element = Access { is_store: false, data: lanes(DATA, 0, 4).into(), address: index, attributes };
    element.emit(edit, ELEMENTS);
    if access.is_store {
        merge(edit, access, count);
        Access { is_store: true, ..element }.emit(edit, ELEMENTS);
    } else {
        pick(edit, access, count);
    }
}

fn literal(edit: &mut Editor, words: &[u64]) -> Operand {
    edit.constant(Type::I32.vector(words.len() as u32), Constant::Elements(words.iter().copied().map(word).collect()))
}

/// Bit 3 of the address picks a pair of lanes, and bit 2 a lane of that.
fn pick(edit: &mut Editor, access: Access, count: u32) {
    let [odd_lane, upper_pair] = [0, 1].map(|lane| lanes(SELECTOR, lane, 1).into());
    let bits = literal(edit, &[4, 8]);
    set(edit, lanes(SELECTOR, 0, 2), il::BINARY_AND_v4i32, &[access.address, bits]);
    let pair = if count == 2 { access.data } else { lanes(DATA, 0, 2).into() };
    set(edit, pair, il::CMOVLOG, &[upper_pair, lanes(DATA, 2, 2).into(), lanes(DATA, 0, 2).into()]);
    if count == 1 {
        set(edit, access.data, il::CMOVLOG, &[odd_lane, lanes(DATA, 1, 1).into(), lanes(DATA, 0, 1).into()]);
    }
}

/// The lanes whose offset is that of the address take the new value.
fn merge(edit: &mut Editor, access: Access, count: u32) {
    let offset = set(edit, lanes(SELECTOR, 0, 1), il::BINARY_AND_v4i32, &[access.address, word(12)]);
    let offsets = literal(edit, if count == 2 { &[0, 0, 8, 8] } else { &[0, 4, 8, 12] });
    let (is_meant, element) = (set(edit, lanes(SELECTOR, 0, 4), il::IEQ, &[offset, offsets]), lanes(DATA, 0, 4));
    set(edit, element, il::CMOVLOG, &[is_meant, access.data, element.into()]);
}
