//! Replaces each load and store by what the device has for its memory.
//!
//! ```text
//!                                         $r1010.x = ADD_i32 $r65.x, $r1017.x
//! $r65.y = LOAD $r65.x :: local     =>    $r1011.x = UAV_LOAD $r1010.x          (local memory emulated)
//!                                         $r65.y = COPY $r1011.x
//! ```
//!
//! The sequences work in reserved registers, and write the result last, since it may share its lane with the address.

use super::super::Amdil;
use super::super::instructions as il;
use super::super::memory::{Home, PRIVATE};
use super::super::registers::{ADDRESS, DATA, FIELD, Lanes, lane_count, lanes};
use super::arrays;
use crate::diagnostic::Result;
use crate::ir::{Align, Attributes, Editor, Inst, Opcode, Operand, Properties, Type, bit_mask, explain, op};
use crate::passes::machine::frame;
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "amdil-memory-expansion",
    title: "Expand memory accesses",
    explanation: "Each memory has instructions of its own, and an emulated one is global memory above a base register. \
        Private and constant memory are arrays of four-lane elements, so an access works out the element and picks the \
        lane with conditional moves. Where only whole words can be reached, a byte is shifted out of or into one.",
    phase: Phase::Finish,
    rules: &[&[FRAME, DIRECT, EMULATED, ELEMENT, WITHIN_WORD]],
    function: Some(run),
    ..Pass::REQUIRED
};

/// The facts that the emitter places the frame by.
pub const FRAME_SIZE: &str = "frame_size";
pub const FRAME_ALIGN: &str = "frame_align";

const FRAME: Rule = Rule::essential("private-frame", "The locals get their places in private memory.");
const DIRECT: Rule = Rule::essential("hardware-access", "The device has an instruction for this memory.");
const EMULATED: Rule =
    Rule::essential("emulated-access", "This memory is emulated, so the access goes to global memory, above a base.");
const ELEMENT: Rule =
    Rule::essential("array-access", "This memory is an array, so the access picks lanes of an element.");
const WITHIN_WORD: Rule =
    Rule::essential("access-within-word", "Only whole words can be reached here, so the bytes are shifted into place.");

/// A load into `data`, or a store of it.
#[derive(Clone, Copy)]
pub struct Access {
    pub is_store: bool,
    pub data: Operand,
    pub address: Operand,
    pub attributes: Attributes,
}

impl Access {
    /// Emits the one of two instructions that suits it.
    pub fn emit(self, edit: &mut Editor, [load, store]: [Opcode; 2]) {
        match self.is_store {
            true => edit.emit_with(store, &[], &[self.data, self.address], self.attributes),
            false => edit.emit_with(load, &[self.data], &[self.address], self.attributes),
        };
    }

    /// The same for instructions whose first word is always that of lane x.
    fn emit_from_x(self, edit: &mut Editor, opcodes: [Opcode; 2]) {
        match self.data {
            Operand::Register(register) if !self.is_store && Lanes::of(register).first > 0 => {
                let data = lanes(DATA, 0, Lanes::of(register).count).into();
                Access { data, ..self }.emit(edit, opcodes);
                edit.emit(op::COPY, &[self.data], &[data]);
            }
            _ => self.emit(edit, opcodes),
        }
    }
}

pub fn word(number: u64) -> Operand {
    Operand::Const(Type::I32, number)
}

/// Computes into a register, and gives that.
pub fn set(edit: &mut Editor, register: impl Into<Operand>, opcode: Opcode, sources: &[Operand]) -> Operand {
    let register = register.into();
    edit.emit(opcode, &[register], sources);
    register
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if !edit.slots().is_empty() && !edit.is(Properties::FRAME_LAID_OUT) {
        let frame = frame::lay_out(edit, 0);
        edit.set_fact(FRAME_SIZE, frame.size.min(i64::MAX as u64) as i64);
        edit.set_fact(FRAME_ALIGN, frame.align.bytes() as i64);
        explain!(edit, FRAME.id, "The locals take {} bytes of private memory.", frame.size);
    }
    edit.add_properties(Properties::FRAME_LAID_OUT);
    for inst in edit.all_insts().filter(|&inst| matches!(edit.opcode(inst), il::LOAD | il::STORE)).collect::<Vec<_>>() {
        let rule = expand(edit.before(inst), cx, inst)?;
        edit.remove(inst);
        explain!(edit, rule.id, "{}", rule.explanation);
    }
    Ok(())
}

fn expand(edit: &mut Editor, cx: &Context, inst: Inst) -> Result<&'static Rule> {
    let (target, attributes, operands) = (cx.subtarget::<Amdil>(), edit.attributes(inst), edit.operands(inst));
    let mut access =
        Access { is_store: edit.opcode(inst) == il::STORE, data: operands[0], address: operands[1], attributes };
    let (home, is_narrow) = (target.home(cx.header, attributes.space), attributes.ty.bits() < 32);
    if let Home::Uav(Some(base)) = home {
        access.address = set(edit, ADDRESS, il::ADD_i32, &[access.address, base.into()]);
    }
    let has_arena = if access.is_store { target.device.has_byte_stores } else { !target.device.is_r7xx };
    match home {
        Home::Nowhere => {
            let problem = edit.error(inst, "region memory needs hardware: it has no software form");
            return Err(
                problem.with_help("use global memory, or an Evergreen or later device without `--mattr=+debug`")
            );
        }
        Home::Lds if is_narrow => access.emit(edit, [il::LDS_LOAD_NARROW, il::LDS_STORE_NARROW]),
        Home::Gds if is_narrow => access.emit(edit, [il::GDS_LOAD_NARROW, il::GDS_STORE_NARROW]),
        Home::Uav(_) if is_narrow && has_arena => access.emit(edit, [il::ARENA_LOAD, il::ARENA_STORE]),
        // Writing the whole word back would undo what another work-item has stored beside these bytes.
        _ if is_narrow && access.is_store && attributes.space != PRIVATE => {
            let problem = edit.error(inst, "this device cannot store fewer than four bytes to global or local memory");
            return Err(
                problem.with_help("that takes `byte_addressable_store`, which Evergreen and later devices have")
            );
        }
        _ if is_narrow => {
            within_word(edit, home, access);
            return Ok(&WITHIN_WORD);
        }
        _ => whole_words(edit, home, access),
    }
    Ok(match home {
        Home::Array => &ELEMENT,
        Home::Uav(Some(_)) => &EMULATED,
        _ => &DIRECT,
    })
}

fn whole_words(edit: &mut Editor, home: Home, access: Access) {
    match home {
        Home::Array => arrays::expand(edit, access),
        Home::Gds => access.emit(edit, [il::GDS_LOAD, il::GDS_STORE]),
        Home::Lds if lane_count(access.attributes.ty) == 1 => access.emit(edit, [il::LDS_LOAD, il::LDS_STORE]),
        Home::Lds => access.emit_from_x(edit, [il::LDS_LOAD_VEC, il::LDS_STORE_VEC]),
        _ => access.emit_from_x(edit, [il::UAV_LOAD, il::UAV_STORE]),
    }
}

/// A shift takes its count modulo 32, so eight times the address is the position of the byte in its word.
fn within_word(edit: &mut Editor, home: Home, access: Access) {
    let [around, position, change, mask] = [0, 1, 2, 3].map(|lane| Operand::from(lanes(FIELD, lane, 1)));
    set(edit, position, il::SHL, &[access.address, word(3)]);
    let address = set(edit, ADDRESS, il::BINARY_AND_v4i32, &[access.address, word(0xFFFF_FFFC)]);
    let attributes = Attributes { ty: Type::I32, align: Align::natural(4), ..access.attributes };
    let whole = Access { is_store: false, data: around, address, attributes };
    whole_words(edit, home, whole);
    if !access.is_store {
        set(edit, access.data, il::USHR, &[around, position, Operand::Type(Type::I32)]);
        return;
    }
    set(edit, mask, il::SHL, &[word(bit_mask(access.attributes.ty.bits())), position]);
    set(edit, change, il::SHL, &[access.data, position]);
    set(edit, change, il::BINARY_XOR_v4i32, &[change, around]);
    set(edit, change, il::BINARY_AND_v4i32, &[change, mask]);
    set(edit, around, il::BINARY_XOR_v4i32, &[around, change]);
    whole_words(edit, home, Access { is_store: true, ..whole });
}
