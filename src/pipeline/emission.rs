//! The end of a compile. Machine IR takes several times the memory of its text, so where the target allows it, each
//! function is written and dropped as soon as its last pass has run.

use std::sync::Arc;

use super::driver::guarded;
use super::target::BodyWriter;
use super::{Body, Driver, Listing, ModuleEditor};
use crate::diagnostic::Result;
use crate::ir::{Function, Header};

impl Driver {
    /// Runs what is left, and writes the output: the target's, or IR if the schedule stops early. The module is of no
    /// more use afterwards.
    pub fn emit(&mut self, mut listing: Listing) -> Result<Listing> {
        if self.schedule.emits {
            listing.bodies = self.finish_functions()?;
        }
        self.run_to(self.schedule.stages.len())?;
        let started = self.now();
        if self.schedule.emits {
            guarded(&|| "emit".to_owned(), &mut || self.schedule.target.emit(&self.module, &mut listing))?;
        } else {
            listing.text = self.print();
        }
        self.writing_time += self.now() - started;
        Ok(listing)
    }

    /// Runs up to the last pass that looks at functions, and gives those that the target wrote on the way.
    fn finish_functions(&mut self) -> Result<Vec<Result<Body>>> {
        let stages = &self.schedule.stages;
        let end = stages.len() - stages[self.done()..].iter().rev().take_while(|stage| stage.pass.header_only).count();
        let first = (self.done()..end).rfind(|&stage| self.has_module_part(stage)).unwrap_or(self.done());
        self.run_to(first)?;
        let plan = self.begin_segment(end)?;
        let (target, header) = (self.schedule.target.clone(), self.final_header());
        let writer = header.as_deref().and_then(|header| target.body_writer(header));
        self.run_segment(first..end, &plan, writer.as_deref())
    }

    /// The header as the remaining passes, which look at nothing else, will leave it. `None` if one of them is going
    /// to refuse it, which is reported in its turn.
    fn final_header(&self) -> Option<Arc<Header>> {
        let mut editor = ModuleEditor::new(self.module.header.clone(), &[], &self.schedule);
        for stage in self.schedule.stages[self.done()..].iter().filter(|stage| !stage.disabled) {
            stage.pass.module?(&mut editor).ok()?;
        }
        Some(editor.header)
    }
}

/// An error is kept until its place in the output comes, so that the first error does not depend on when a function
/// was written.
pub(super) fn write_body(write: &BodyWriter, function: &Function, scratch: &mut Listing) -> Result<Body> {
    let mut body = None;
    guarded(&|| "emit".to_owned(), &mut || write(function, scratch).map(|written| body = Some(written)))?;
    Ok(body.expect("the writer succeeded"))
}
