//! Follows one instruction up to the input and down to the output.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

use super::{Session, unit_index};
use crate::ir::Inst;
use crate::ir::journal::{Edit, Journal};
use crate::pipeline::Unit;
use crate::sorting::Sorting;

shown! {
    #[derive(Default)]
    pub struct Lineage {
        /// The instruction, all that it was made from, and all that was made from it.
        pub ids: Vec<usize>,
        pub input_lines: Vec<usize>,
        pub touches: Vec<Touch>,
    }

    pub struct Touch {
        pub step: usize,
        #[cfg_attr(target_arch = "wasm32", tsify(type = r#""added" | "removed" | "moved" | "rewritten""#))]
        pub action: &'static str,
        pub id: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub rule: Option<&'static str>,
    }

    pub struct Place {
        pub unit: i32,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub id: Option<usize>,
    }
}

impl Session {
    pub fn follow(&self, unit: i32, id: usize) -> Lineage {
        let Some((history, unit)) = self.unit(unit) else { return Lineage::default() };
        let Some(origin) = history.origin(unit) else { return Lineage::default() };
        let mut replay = history.replay(unit);
        let mut journals: Vec<Journal> = Vec::new();
        for stage in 0..history.outcomes().len() {
            let mut journal = replay.step();
            if let Some(function) = replay.function().filter(|_| history.schedule.translates(stage)) {
                let edited: FxHashSet<Inst> = journal.edits.iter().filter_map(|edit| edit.inst()).collect();
                journal.edits.extend(function.all_insts().filter(|inst| !edited.contains(inst)).map(Edit::Rewritten));
            }
            journals.push(journal);
        }
        let ids = relatives(&journals, id);
        let in_input = ids.iter().filter(|&&id| id < origin.function.inst_count());
        let lines: FxHashSet<usize> =
            in_input.filter_map(|&id| self.lines.line(origin.function.location(Inst::new(id)))).collect();
        let touches = journals.iter().zip(1..).flat_map(|(journal, step)| touches(journal, step, &ids)).collect();
        let [ids, input_lines] = [ids, lines].map(|set| {
            let mut numbers = Vec::from_iter(set);
            numbers.order();
            numbers
        });
        Lineage { ids, input_lines, touches }
    }

    /// The function, and the instruction if there is one, at a line of the input.
    pub fn locate(&self, line: usize) -> Option<Place> {
        let history = self.history.as_ref().ok()?;
        let first_line = |function: &crate::ir::Function| self.lines.line(history.header(0)[function.global].location);
        let functions = history.origins.iter().filter(|origin| origin.point == 0).map(|origin| &origin.function);
        let function =
            functions.filter(|it| first_line(it).is_some_and(|first| first <= line)).max_by_key(|it| first_line(it))?;
        let line_of = |inst| self.lines.line(function.location(inst));
        let closing_brace = function.all_insts().filter_map(line_of).max()? + 1;
        let id = function.all_insts().find(|&inst| line_of(inst) == Some(line)).map(|inst| inst.index());
        (line <= closing_brace).then(|| Place { unit: unit_index(history, Unit::Function(function.global)), id })
    }
}

/// Edits are in the order of time, so one sweep each way finds all descendants and all ancestors.
fn relatives(journals: &[Journal], id: usize) -> FxHashSet<usize> {
    let links = journals.iter().flat_map(|journal| &journal.edits).filter_map(|&edit| match edit {
        Edit::Added { inst: child, origin: Some(parent) } | Edit::Absorbed { from: parent, into: child } => {
            Some((parent.index(), child.index()))
        }
        _ => None,
    });
    let (mut descendants, mut ancestors) = (FxHashSet::from_iter([id]), FxHashSet::from_iter([id]));
    for (parent, child) in links.clone() {
        if descendants.contains(&parent) {
            descendants.insert(child);
        }
    }
    for (parent, child) in links.rev() {
        if ancestors.contains(&child) {
            ancestors.insert(parent);
        }
    }
    descendants.extend(ancestors);
    descendants
}

fn touches(journal: &Journal, step: usize, ids: &FxHashSet<usize>) -> Vec<Touch> {
    let mut rewrites = journal.remarks.iter().filter(|remark| remark.is_rewrite()).peekable();
    let mut touches: Vec<Touch> = Vec::new();
    for (index, &edit) in journal.edits.iter().enumerate() {
        let (action, id) = match edit {
            Edit::Added { inst, .. } => ("added", inst.index()),
            Edit::Removed(inst) => ("removed", inst.index()),
            Edit::Moved(inst) => ("moved", inst.index()),
            Edit::Rewritten(inst) => ("rewritten", inst.index()),
            Edit::Absorbed { .. } => continue,
        };
        while rewrites.next_if(|remark| remark.edits.end <= index).is_some() {}
        let rule = rewrites.peek().map(|remark| remark.rule);
        // Setting three operands, or finishing what was just added, is one deed to a reader.
        let repeats = touches.last().is_some_and(|last| last.id == id && last.rule == rule && action == "rewritten");
        if ids.contains(&id) && !repeats {
            touches.push(Touch { step, action, id, rule });
        }
    }
    touches
}
