//! Constant operands. Those that only the linker or the running program can work out become instructions.

use super::Translator;
use crate::diagnostic::Result;
use crate::ir::{Constant, Operand, Operands, op};

impl Translator<'_, '_> {
    /// Aggregates pass through: their leaves are translated when they are taken apart.
    pub(super) fn constant(&mut self, constant: Operand) -> Result<Operand> {
        let written = self.edit.ty(constant);
        let ty = self.machine_type(written);
        Ok(match constant {
            Operand::Const(_, bits) => Operand::Const(ty, bits),
            Operand::Undef(_) => Operand::Undef(ty),
            Operand::Poison(_) => Operand::Poison(ty),
            Operand::Global(_, global, offset) => Operand::Global(ty, global, offset),
            Operand::Pooled(_, id) => match &self.edit.constants[id] {
                Constant::Expression { opcode, attributes, operands } => {
                    let (opcode, attributes, operands) = (*opcode, *attributes, Operands::from_slice(operands));
                    self.build_translated(opcode, written, &operands, attributes)?
                }
                Constant::Elements(lanes) if ty.is_vector() && (ty != written || self.any_symbolic(lanes)) => {
                    let lanes = Operands::from_slice(lanes);
                    let lanes: Operands = lanes.iter().map(|&lane| self.constant(lane)).collect::<Result<_>>()?;
                    self.edit.build(op::BUILD_VECTOR, ty, &lanes)
                }
                _ => Operand::Pooled(ty, id),
            },
            other => other,
        })
    }

    fn any_symbolic(&self, lanes: &[Operand]) -> bool {
        lanes.iter().any(|&lane| match self.edit.constants.get(lane) {
            Some(constant) => !matches!(constant, Constant::Wide(_)),
            None => matches!(lane, Operand::Global(..)),
        })
    }
}
