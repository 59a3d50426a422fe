//! Copies instructions to another place, with new registers for their results.

use super::queries::with_value;
use crate::ir::{Editor, IndexMap, Inst, Operand, Operands, Value};

/// The values of the original code, each with the one that stands for it in the copy.
#[derive(Default)]
pub struct Copies(IndexMap<Value, Value>);

impl Copies {
    pub fn map(&self, operand: Operand) -> Operand {
        operand.value().and_then(|value| self.0.get(&value)).map_or(operand, |&copy| with_value(operand, copy))
    }

    /// Makes `input` stand for a value. If it is not a whole register, `copy` puts it in one at the cursor.
    pub fn bind(
        &mut self,
        edit: &mut Editor,
        value: Value,
        input: Operand,
        copy: &dyn Fn(&mut Editor, Operand, Operand),
    ) {
        let stand_in = match input {
            Operand::Value(whole) if edit.ty(whole) == edit.ty(value) => whole,
            _ => {
                let fresh = edit.new_value(edit.ty(value));
                copy(edit, fresh.into(), input);
                fresh
            }
        };
        self.0.insert(value, stand_in);
    }

    /// Emits a copy of an instruction at the cursor.
    pub fn copy(&mut self, edit: &mut Editor, inst: Inst) {
        let sources: Operands = edit.sources(inst).iter().map(|&source| self.map(source)).collect();
        let mut defs = Operands::from_slice(edit.defs(inst));
        for def in &mut defs {
            if let Operand::Value(value) = *def {
                self.0.insert(value, edit.new_value(edit.ty(value)));
                *def = self.map(*def);
            }
        }
        let (opcode, attributes) = (edit.opcode(inst), edit.attributes(inst));
        edit.derive_from(inst).emit_with(opcode, &defs, &sources, attributes);
    }
}
