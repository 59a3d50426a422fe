//! The operands of an instruction that is given as text. It has one register for each argument and result, so the
//! lanes of a short vector, which the legalizer has taken apart, are packed again.

use crate::ir::{Editor, Inst, Opcode, Operand, Operands, Signature, Type, bit_mask, op};
use crate::passes::generic::{Piece, pieces};
use crate::pipeline::Context;
use crate::targets::nvptx::select::{input, register};

pub(super) fn select_as_text(
    edit: &mut Editor,
    cx: &Context,
    inst: Inst,
    signature: &Signature,
    opcode: Opcode,
    text: Operand,
    needs_register: &dyn Fn(usize) -> bool,
) -> Option<()> {
    let leaves = |ty: Type| cx.header.leaves(ty).into_iter().map(|leaf| cx.header.layout().pointer_as_int(leaf.ty));
    let types = signature.parameters.iter().chain([&signature.result]).flat_map(|parameter| leaves(parameter.ty));
    if let Some(ty) = types.into_iter().find(|&ty| ty.bits() > 64 || ty.is_vector() && ty.element_bits() < 8) {
        return edit.refuse(edit.error(inst, format!("no PTX register holds this operand of type {ty}")));
    }

    let mut arguments = Operands::from_slice(&edit.sources(inst)[2..]).into_iter();
    let mut sources = Operands::from_slice(&[text]);
    for (index, leaf) in signature.parameters.iter().flat_map(|parameter| cx.header.leaves(parameter.ty)).enumerate() {
        let ty = cx.header.layout().pointer_as_int(leaf.ty);
        let pieces = pieces(cx.target, ty);
        let values: Operands = arguments.by_ref().take(pieces.len()).collect();
        let value = if let [only] = values[..] { only } else { pack(edit, ty, &pieces, &values) };
        sources.push(if needs_register(index) || leaf.ty.is_pointer() {
            register(edit, value)
        } else {
            input(edit, value)
        });
    }

    let mut results = Operands::from_slice(edit.defs(inst)).into_iter();
    let mut defs = Operands::new();
    edit.after(inst);
    for ty in leaves(signature.result.ty) {
        let pieces = pieces(cx.target, ty);
        let values: Operands = results.by_ref().take(pieces.len()).collect();
        defs.push(if let [only] = values[..] { only } else { unpack(edit, ty, &pieces, &values) });
    }
    edit.rewrite_whole(inst, opcode, &defs, &sources);
    Some(())
}

fn packed_type(vector: Type) -> Type {
    Type::int(vector.bits().next_power_of_two().max(16))
}

fn pack(edit: &mut Editor, vector: Type, pieces: &[Piece], lanes: &[Operand]) -> Operand {
    let ty = packed_type(vector);
    let place = |edit: &mut Editor, piece: &Piece, lane| {
        let bits = edit.bitcast(lane, piece.ty.as_int());
        let bits = edit.resize(op::ZEXT, bits, ty);
        let exact = edit.binary(op::AND, bits, Operand::Const(ty, bit_mask(piece.bits)));
        edit.binary_int(op::SHL, exact, piece.bit_offset.into())
    };
    if lanes.len() == 2 && pieces[0].ty.bits() == pieces[0].bits {
        let halves = [0, 1].map(|index| edit.bitcast(lanes[index], pieces[0].ty.as_int()));
        return edit.build(op::MERGE, ty, &halves);
    }
    pieces.iter().zip(lanes).fold(Operand::zero(ty), |packed, (piece, &lane)| {
        let placed = place(edit, piece, lane);
        edit.binary(op::OR, placed, packed)
    })
}

/// Defines the lanes from a new register, which it gives.
fn unpack(edit: &mut Editor, vector: Type, pieces: &[Piece], lanes: &[Operand]) -> Operand {
    let packed: Operand = edit.new_value(packed_type(vector)).into();
    for (piece, &lane) in pieces.iter().zip(lanes) {
        let lowered =
            if piece.bit_offset == 0 { packed } else { edit.binary_int(op::LSHR, packed, piece.bit_offset.into()) };
        let bits = edit.resize(op::ZEXT, lowered, piece.ty.as_int());
        edit.emit(op::BITCAST, &[lane], &[bits]);
    }
    packed
}
