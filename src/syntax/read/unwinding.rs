//! Exception handling, which no target has.
//!
//! No unwind tables are emitted, so an exception ends the program at the first frame of ours, as with Rust's
//! `panic=abort`. An `invoke` is therefore a call and a branch, and its landing pad is never reached. That is refused
//! where the program could have caught the exception and gone on.

use rustc_hash::FxHashSet;

use super::body::Body;
use crate::diagnostic::{Location, Problem, Result};
use crate::ir::{Attributes, Flags, Inst, Operand, Type, op};

const HELP: &str = "compile without exceptions: `-fno-exceptions` for clang, `-C panic=abort` for rustc";

#[derive(Default)]
pub(super) struct Unwinding {
    /// Each `invoke` that might throw, with its landing pad.
    throwing: Vec<(Location, Operand)>,
    catching_pads: FxHashSet<Operand>,
}

impl Body<'_, '_> {
    pub(super) fn no_exceptions(&self) -> Box<Problem> {
        self.reader.unsupported(&format!("exception handling (`{}`)", self.reader.word())).with_help(HELP)
    }

    pub(super) fn invoke(&mut self) -> Result<()> {
        let location = self.reader.next().location();
        let call = self.read_call(Flags::empty())?;
        self.reader.expect_word("to")?;
        let normal = self.label()?;
        self.reader.expect_word("unwind")?;
        let pad = self.label()?;
        self.attachments(&mut Attributes::default())?;
        if self.emit_call(call)? {
            self.unwinding.throwing.push((location, pad));
        }
        self.edit.emit(op::BR, &[], &[normal]);
        Ok(())
    }

    pub(super) fn landing_pad(&mut self) -> Result<()> {
        self.reader.next();
        let ty = self.reader.value_type()?;
        self.reader.eat_word("cleanup");
        while matches!(self.reader.word(), "catch" | "filter") {
            if self.reader.next().text == "catch" {
                self.unwinding.catching_pads.insert(self.block.into());
            }
            self.reader.typed_constant()?;
        }
        self.attachments(&mut Attributes::default())?;
        // Only unwinding leads here, so the block has lost all its predecessors.
        for phi in self.edit.phis(self.block).collect::<Vec<Inst>>() {
            self.edit.rewrite(phi, op::COPY, &[Operand::Poison(self.edit.result_type(phi))]);
            self.stand_ins.push(phi);
        }
        self.emit_stand_in(Operand::Poison(ty))
    }

    pub(super) fn resume(&mut self) -> Result<()> {
        self.reader.next();
        self.typed_source()?;
        self.attachments(&mut Attributes::default())?;
        self.locals.sources.clear();
        self.emit(op::UNREACHABLE, Type::VOID, Attributes::default()).map(drop)
    }

    pub(super) fn check_unwinding(&mut self) -> Result<()> {
        for (location, pad) in &self.unwinding.throwing {
            if self.unwinding.catching_pads.contains(pad) {
                let message = "exception handling is not supported, and this `invoke` has a handler that catches";
                return Err(Problem::error(*location, message).with_length("invoke".len()).with_help(HELP));
            }
            let message =
                "`invoke` is compiled as a plain call: an exception ends the program and runs no clean-up code";
            self.reader.warn_once(*location, message);
        }
        Ok(())
    }
}
