//! Instructions that only hand values on: phis, parameters, calls and returns. They get an operand for each piece.

use super::{Legalizer, Outcome};
use crate::ir::{Inst, Opcode, Operand, Operands, op};

pub(super) fn only_hands_on(opcode: Opcode) -> bool {
    matches!(
        opcode,
        op::PHI
            | op::ARGUMENTS
            | op::CALL
            | op::RET
            | op::VAARG
            | op::EXTRACT_VALUE
            | op::INSERT_VALUE
            | op::LOAD_LANES
            | op::STORE_LANES
    )
}

impl Legalizer<'_, '_> {
    pub(super) fn pass_in_pieces(&mut self, inst: Inst) -> Option<Outcome> {
        let opcode = self.edit.opcode(inst);
        let (mut defs, mut sources) = (Operands::new(), Operands::new());
        for def in Operands::from_slice(self.edit.defs(inst)) {
            self.push_new_pieces(def, &mut defs);
        }
        if opcode == op::PHI {
            for def in defs {
                self.edit.emit(op::PHI, &[def], &[]);
            }
            self.split_phis.push(inst);
            return Some(Outcome::Replaced(Operands::new()));
        }
        for source in Operands::from_slice(self.edit.sources(inst)) {
            self.push_pieces(source, &mut sources);
        }
        let takes_any_number = matches!(opcode, op::ARGUMENTS | op::CALL | op::RET);
        let fits = takes_any_number || defs.len() + sources.len() == self.edit.operands(inst).len();
        (fits && u16::try_from(defs.len()).is_ok()).then(|| {
            self.edit.rewrite_whole(inst, opcode, &defs, &sources);
            Outcome::InPlace
        })
    }

    /// Maps a result to new parts, all the way down to types with registers.
    fn push_new_pieces(&mut self, def: Operand, pieces: &mut Operands) {
        let ty = self.edit.ty(def);
        let (Some(value), Some((part_type, count))) = (def.value(), self.shape(ty).parts(ty)) else {
            return pieces.push(def);
        };
        let parts: Operands = (0..count).map(|_| self.edit.new_value(part_type).into()).collect();
        self.set_parts(value, &parts);
        parts.into_iter().for_each(|part| self.push_new_pieces(part, pieces));
    }

    fn push_pieces(&mut self, operand: Operand, pieces: &mut Operands) {
        match self.parts_of(operand) {
            Some(parts) => parts.into_iter().for_each(|part| self.push_pieces(part, pieces)),
            None => pieces.push(operand),
        }
    }

    pub(super) fn finish_phis(&mut self) {
        for phi in std::mem::take(&mut self.split_phis) {
            let mut results = Operands::new();
            self.push_pieces(self.edit.defs(phi)[0], &mut results);
            for (value, from) in Vec::from_iter(self.edit.incoming(phi)) {
                let mut pieces = Operands::new();
                self.push_pieces(self.current(value), &mut pieces);
                for (&result, piece) in results.iter().zip(pieces) {
                    let piece_phi = self.edit.definition(result).expect("each piece has a phi");
                    self.edit.push_sources(piece_phi, &[piece, from.into()]);
                }
            }
        }
    }
}
