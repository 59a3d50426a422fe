//! The one way to change a function. The editor keeps the use lists right, counts what changed and, while tracing,
//! records each edit with its origin.

mod blocks;
mod build;
mod insts;
mod renumber;

use cranelift_entity::EntityRef;

use super::function::ValueData;
use super::journal::{Edit, Journal, Remark};
use super::links::NONE;
use super::{Block, Constant, Function, Inst, InstructionSet, Operand, Properties, Signature, SignatureId, Slot};
use super::{SlotData, Type, Value};
use crate::diagnostic::{Location, Problem};

/// What one pass did to one function. An instruction that was added and removed again does not count.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub added: u32,
    pub removed: u32,
    /// Rewritten or moved.
    pub altered: u32,
    /// Something else changed: a block, a slot, a type or a fact.
    pub reshaped: bool,
    /// A rewrite may have changed how floats round.
    pub inexact: bool,
    pub warnings: Vec<Problem>,
}

impl Effects {
    pub fn changed(&self) -> bool {
        self.added + self.removed + self.altered > 0 || self.reshaped
    }
}

/// Where new instructions go.
#[derive(Clone, Copy, Debug)]
enum Cursor {
    Nowhere,
    Before(Inst),
    End(Block),
}

/// Reads like the function that it edits.
pub struct Editor<'a> {
    function: &'a mut Function,
    journal: Option<&'a mut Journal>,
    effects: Effects,
    cursor: Cursor,
    /// New instructions descend from this one and take its place in the input.
    origin: Option<Inst>,
    location: Location,
    first_new_inst: usize,
    first_new_value: usize,
    refusal: Option<Box<Problem>>,
    /// Reused by [`Editor::remove_with_operands`].
    worklist: Vec<Inst>,
}

impl std::ops::Deref for Editor<'_> {
    type Target = Function;

    #[inline]
    fn deref(&self) -> &Function {
        self.function
    }
}

impl<'a> Editor<'a> {
    pub fn new(function: &'a mut Function, journal: Option<&'a mut Journal>) -> Editor<'a> {
        function.editor_count += 1;
        Editor {
            first_new_inst: function.inst_count(),
            first_new_value: function.value_count(),
            function,
            journal,
            effects: Effects::default(),
            cursor: Cursor::Nowhere,
            origin: None,
            location: Location::UNKNOWN,
            refusal: None,
            worklist: Vec::new(),
        }
    }

    pub fn finish(self) -> Effects {
        self.effects
    }

    #[inline]
    fn record(&mut self, edit: Edit) {
        if let Some(journal) = &mut self.journal {
            journal.edits.push(edit);
        }
    }

    /// Counts an instruction as altered, once, unless this pass made it.
    #[inline]
    fn touch(&mut self, inst: Inst, edit: Edit) {
        let data = &mut self.function.insts[inst];
        if data.touched_in != self.function.editor_count {
            data.touched_in = self.function.editor_count;
            self.effects.altered += 1;
        }
        self.record(edit);
    }
}

/// Reasons and refusals.
impl Editor<'_> {
    #[inline]
    pub fn is_tracing(&self) -> bool {
        self.journal.is_some()
    }

    /// Use [`explain!`](super::explain) and [`decline!`](super::decline), which cost nothing when not tracing.
    pub fn remark(&mut self, rule: &'static str, applied: bool, subject: Option<Inst>, message: String) {
        let Some(journal) = &mut self.journal else { return };
        let edits = if applied { journal.unexplained() } else { 0..0 };
        if journal.snapshot_after == Some(journal.remarks.len()) {
            journal.snapshot = Some(Box::new(self.function.clone()));
        }
        let subject = subject.or(self.origin.filter(|_| applied && !edits.is_empty()));
        journal.remarks.push(Remark { rule, applied, message, subject, edits, table: Vec::new() });
    }

    /// Adds the figures behind the last remark. The first row is the heading.
    pub fn attach_table(&mut self, table: Vec<Vec<String>>) {
        if let Some(remark) = self.journal.as_mut().and_then(|journal| journal.remarks.last_mut()) {
            remark.table = table;
        }
    }

    /// Counts the edits since the last explanation as part of it.
    pub fn extend_explanation(&mut self) {
        let Some(journal) = &mut self.journal else { return };
        let Some(index) = journal.remarks.iter().rposition(|remark| remark.applied) else { return };
        journal.remarks[index].edits.end = journal.edits.len();
        if journal.snapshot_after == Some(index) {
            journal.snapshot = Some(Box::new(self.function.clone()));
        }
    }

    pub fn has_unexplained_edits(&self) -> bool {
        self.journal.as_ref().is_some_and(|journal| !journal.unexplained().is_empty())
    }

    /// Notes that the work of `from` is now done by `into`, so that one can be followed to the other.
    pub fn absorb(&mut self, from: Inst, into: Inst) {
        self.record(Edit::Absorbed { from, into });
    }

    pub fn mark_inexact(&mut self) {
        self.effects.inexact = true;
    }

    pub fn warn(&mut self, inst: Inst, message: impl Into<String>) {
        self.effects.warnings.push(*Problem::warning(self.location(inst), message));
    }

    /// An error at the line that an instruction came from.
    pub fn error(&self, inst: Inst, message: impl Into<String>) -> Box<Problem> {
        Problem::error(self.location(inst), message)
    }

    /// Fails the compile from inside a rule, which has no other way to: `return edit.refuse(edit.error(inst, "…"))`.
    pub fn refuse<T>(&mut self, problem: Box<Problem>) -> Option<T> {
        self.refusal.get_or_insert(problem);
        None
    }

    pub fn take_refusal(&mut self) -> crate::diagnostic::Result<()> {
        self.refusal.take().map_or(Ok(()), Err)
    }
}

/// Values, pools and the function's own state.
impl Editor<'_> {
    #[inline]
    pub fn new_value(&mut self, ty: Type) -> Value {
        self.function.values.push(ValueData { ty, first_def: NONE, first_use: NONE, use_count: 0, name: None.into() })
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        if std::mem::replace(&mut self.function.values[value].ty, ty) != ty {
            let definitions: smallvec::SmallVec<[_; 2]> = self.definitions(value).collect();
            for (inst, _) in definitions {
                self.touch(inst, Edit::Rewritten(inst));
            }
        }
    }

    pub fn name_value(&mut self, value: Value, name: &str) {
        self.function.values[value].name = self.function.names.add(name).into();
    }

    pub fn name_block(&mut self, block: Block, name: &str) {
        self.function.blocks[block].name = self.function.names.add(name).into();
    }

    pub fn symbol(&mut self, name: &str) -> Operand {
        Operand::Symbol(self.function.names.symbol(name))
    }

    pub fn constant(&mut self, ty: Type, constant: Constant) -> Operand {
        self.function.constants.intern(ty, constant)
    }

    /// Interning changes nothing that can be seen, so the pool is open.
    pub fn constants_mut(&mut self) -> &mut super::ConstantPool {
        &mut self.function.constants
    }

    pub fn intern_signature(&mut self, signature: Signature) -> Operand {
        Operand::Signature(SignatureId::new(self.function.signatures.insert_full(signature).0))
    }

    pub fn new_slot(&mut self, data: SlotData) -> Slot {
        self.effects.reshaped = true;
        self.function.slots.push(data)
    }

    pub fn set_slot(&mut self, slot: Slot, data: SlotData) {
        self.effects.reshaped |= std::mem::replace(&mut self.function.slots[slot], data) != data;
    }

    pub fn set_fact(&mut self, name: &str, number: i64) {
        self.effects.reshaped |= self.fact(name) != Some(number);
        match self.function.facts.iter_mut().find(|fact| &*fact.0 == name) {
            Some(fact) => fact.1 = number,
            None => self.function.facts.push((name.into(), number)),
        }
    }

    /// Progress alone is no change, but a new vocabulary or a new meaning is.
    pub fn add_properties(&mut self, properties: Properties) {
        let new = properties - self.function.properties;
        self.effects.reshaped |= new.intersects(Properties::MACHINE | Properties::DEVICE_SEMANTICS);
        self.function.properties |= properties;
    }

    /// Turns the function into machine IR of a target.
    pub fn enter_machine_form(&mut self, isa: &'static InstructionSet) {
        self.function.isa = isa;
        self.add_properties(Properties::MACHINE);
    }
}
