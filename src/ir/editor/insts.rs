//! Adding, rewriting, moving and removing instructions.

use std::ops::Range;

use cranelift_entity::EntityRef;

use super::{Cursor, Editor};
use crate::diagnostic::Location;
use crate::ir::function::InstData;
use crate::ir::journal::Edit;
use crate::ir::links::Link;
use crate::ir::{Attributes, Block, Flags, Inst, Opcode, Operand, Operands, Value, op};

/// The cursor.
impl Editor<'_> {
    /// New instructions go before `inst` and descend from it.
    #[inline]
    pub fn before(&mut self, inst: Inst) -> &mut Self {
        self.cursor = Cursor::Before(inst);
        self.derive_from(inst)
    }

    /// New instructions go after `inst`, or after all the phis if it is one, and descend from it.
    pub fn after(&mut self, inst: Inst) -> &mut Self {
        let block = self.block_of(inst);
        if self.opcode(inst) == op::PHI {
            self.at_start(block);
        } else {
            self.cursor = self.next(inst).map_or(Cursor::End(block), Cursor::Before);
        }
        self.derive_from(inst)
    }

    /// New instructions go after the block's phis and the function's arguments.
    pub fn at_start(&mut self, block: Block) -> &mut Self {
        let body = self.insts(block).find(|&inst| !matches!(self.opcode(inst), op::PHI | op::ARGUMENTS));
        self.cursor = body.map_or(Cursor::End(block), Cursor::Before);
        self
    }

    /// New instructions go before all others, where a phi can.
    pub fn at_top(&mut self, block: Block) -> &mut Self {
        self.cursor = self.first(block).map_or(Cursor::End(block), Cursor::Before);
        self
    }

    /// New instructions go before the block's terminator, or last if it has none yet.
    pub fn at_end(&mut self, block: Block) -> &mut Self {
        self.cursor = self.terminator(block).map_or(Cursor::End(block), Cursor::Before);
        self
    }

    /// New instructions descend from `inst`, wherever they go.
    #[inline]
    pub fn derive_from(&mut self, inst: Inst) -> &mut Self {
        self.origin = Some(inst);
        self.location = self.function.location(inst);
        self
    }

    /// New instructions stand at this place in the input and descend from no other.
    pub fn read_from(&mut self, location: Location) -> &mut Self {
        self.origin = None;
        self.location = location;
        self
    }

    /// The place in the input that new instructions get.
    pub fn current_location(&self) -> Location {
        self.location
    }

    #[inline]
    fn attach(&mut self, inst: Inst) {
        let (block, previous, next) = match self.cursor {
            Cursor::Before(next) => (self.block_of(next), self.previous(next), Some(next)),
            Cursor::End(block) => (block, self.last(block), None),
            Cursor::Nowhere => unreachable!("the cursor is placed before anything is emitted"),
        };
        let data = &mut self.function.insts[inst];
        (data.block, data.previous, data.next) = (block.into(), previous.into(), next.into());
        self.join(block, previous, Some(inst));
        self.join(block, Some(inst), next);
    }

    /// The instruction keeps its own `next` and `previous`, so a walk can go on from one that it has just removed.
    #[inline]
    fn detach(&mut self, inst: Inst) {
        let (block, previous, next) = (self.block_of(inst), self.previous(inst), self.next(inst));
        if matches!(self.cursor, Cursor::Before(at) if at == inst) {
            self.cursor = next.map_or(Cursor::End(block), Cursor::Before);
        }
        self.join(block, previous, next);
        self.function.insts[inst].block = None.into();
    }

    #[inline]
    fn join(&mut self, block: Block, first: Option<Inst>, second: Option<Inst>) {
        match first {
            Some(first) => self.function.insts[first].next = second.into(),
            None => self.function.blocks[block].first = second.into(),
        }
        match second {
            Some(second) => self.function.insts[second].previous = first.into(),
            None => self.function.blocks[block].last = first.into(),
        }
    }
}

impl Editor<'_> {
    #[inline]
    fn positions(&self, inst: Inst) -> Range<u32> {
        let data = &self.function.insts[inst];
        data.start..data.start + data.length
    }

    #[inline]
    pub(super) fn link_all(&mut self, inst: Inst) {
        self.function.link(inst, self.positions(inst));
    }

    #[inline]
    fn unlink_all(&mut self, inst: Inst) {
        self.function.unlink(inst, self.positions(inst));
    }

    /// Makes the operands from `start` to the end of the pool the room of an unlinked instruction.
    #[inline]
    fn relocate(&mut self, inst: Inst, start: usize) {
        let end = self.function.operands.len();
        self.function.links.extend(std::iter::repeat_n(Link::unlinked(), end - start));
        let data = &mut self.function.insts[inst];
        (data.start, data.capacity) = (start as u32, (end - start) as u32);
    }

    /// Fills an unlinked instruction and links it.
    #[inline]
    fn fill(&mut self, inst: Inst, opcode: Opcode, defs: &[Operand], sources: &[Operand]) {
        let (data, pool) = (&mut self.function.insts[inst], &mut self.function.operands);
        let (length, operands) = (defs.len() + sources.len(), defs.iter().chain(sources).copied());
        (data.opcode, data.length) = (opcode, length as u32);
        data.def_count = u16::try_from(defs.len()).expect("limits keep the number of results small");
        if length > data.capacity as usize {
            let start = pool.len();
            pool.extend(operands);
            self.relocate(inst, start);
        } else {
            pool[data.start as usize..].iter_mut().zip(operands).for_each(|(room, operand)| *room = operand);
        }
        self.link_all(inst);
    }

    /// Adds an instruction at the cursor.
    pub fn emit_with(&mut self, opcode: Opcode, defs: &[Operand], sources: &[Operand], attributes: Attributes) -> Inst {
        let inst = self.function.insts.push(InstData {
            opcode,
            def_count: 0,
            start: 0,
            length: 0,
            capacity: 0,
            attributes,
            location: self.location,
            block: None.into(),
            previous: None.into(),
            next: None.into(),
            touched_in: self.function.editor_count,
        });
        self.fill(inst, opcode, defs, sources);
        self.attach(inst);
        self.function.live_insts += 1;
        self.effects.added += 1;
        self.record(Edit::Added { inst, origin: self.origin });
        inst
    }

    #[inline]
    pub fn emit(&mut self, opcode: Opcode, defs: &[Operand], sources: &[Operand]) -> Inst {
        self.emit_with(opcode, defs, sources, Attributes::default())
    }

    /// Changes an instruction in place. It keeps its identity and its attributes.
    pub fn rewrite_whole(&mut self, inst: Inst, opcode: Opcode, defs: &[Operand], sources: &[Operand]) {
        if self.opcode(inst) == opcode && self.defs(inst) == defs && self.sources(inst) == sources {
            return;
        }
        self.unlink_all(inst);
        self.fill(inst, opcode, defs, sources);
        self.touch(inst, Edit::Rewritten(inst));
    }

    /// Changes what an instruction computes. It keeps its results and attributes, except for promises such as `nsw`,
    /// which were made about the old operands.
    pub fn rewrite(&mut self, inst: Inst, opcode: Opcode, sources: &[Operand]) {
        let defs = Operands::from_slice(self.defs(inst));
        self.rewrite_whole(inst, opcode, &defs, sources);
        self.set_flags(inst, self.flags(inst) - Flags::PROMISES);
    }

    pub fn set_opcode(&mut self, inst: Inst, opcode: Opcode) {
        if self.opcode(inst) != opcode {
            self.unlink_all(inst);
            self.function.insts[inst].opcode = opcode;
            self.link_all(inst);
            self.touch(inst, Edit::Rewritten(inst));
        }
    }

    /// Sets a result or a source, counting the results first.
    #[inline]
    pub fn set_operand(&mut self, inst: Inst, index: usize, operand: Operand) {
        if self.operands(inst)[index] != operand {
            let position = self.function.insts[inst].start + index as u32;
            self.function.unlink(inst, position..position + 1);
            self.function.operands[position as usize] = operand;
            self.function.link(inst, position..position + 1);
            self.touch(inst, Edit::Rewritten(inst));
        }
    }

    #[inline]
    pub fn set_source(&mut self, inst: Inst, index: usize, operand: Operand) {
        self.set_operand(inst, usize::from(self.function.insts[inst].def_count) + index, operand);
    }

    /// Appends sources in amortised constant time, as a growing phi needs.
    pub fn push_sources(&mut self, inst: Inst, sources: &[Operand]) {
        let old = self.positions(inst);
        let length = old.len() + sources.len();
        if length > self.function.insts[inst].capacity as usize {
            self.unlink_all(inst);
            let start = self.function.operands.len();
            self.function.operands.extend_from_within(old.start as usize..old.end as usize);
            self.function.operands.resize(start + length * 2, Operand::Imm(0));
            self.relocate(inst, start);
            self.link_all(inst);
        }
        for &source in sources {
            let position = self.positions(inst).end;
            self.function.operands[position as usize] = source;
            self.function.insts[inst].length += 1;
            self.function.link(inst, position..position + 1);
        }
        self.touch(inst, Edit::Rewritten(inst));
    }

    pub fn set_attributes(&mut self, inst: Inst, attributes: Attributes) {
        if std::mem::replace(&mut self.function.insts[inst].attributes, attributes) != attributes {
            self.touch(inst, Edit::Rewritten(inst));
        }
    }

    pub fn set_flags(&mut self, inst: Inst, flags: Flags) {
        self.set_attributes(inst, Attributes { flags, ..self.attributes(inst) });
    }

    /// Moves an instruction to the cursor.
    pub fn move_here(&mut self, inst: Inst) {
        let already_here = match self.cursor {
            Cursor::Before(next) => self.next(inst) == Some(next),
            Cursor::End(block) => self.last(block) == Some(inst),
            Cursor::Nowhere => false,
        };
        let cursor_on_it = matches!(self.cursor, Cursor::Before(next) if next == inst);
        self.detach(inst);
        self.attach(inst);
        if !already_here && !cursor_on_it {
            self.function.cfg_version += u64::from(self.terminator(self.block_of(inst)) == Some(inst));
            self.touch(inst, Edit::Moved(inst));
        }
    }

    /// Hands `first` and all that follows it to the end of another block. Their order stands, so none counts as moved.
    pub(super) fn transfer(&mut self, first: Option<Inst>, to: Block) {
        let mut next = first;
        while let Some(inst) = next {
            next = self.next(inst);
            self.detach(inst);
            let cursor = std::mem::replace(&mut self.cursor, Cursor::End(to));
            self.attach(inst);
            self.cursor = cursor;
        }
        self.function.cfg_version += 1;
    }

    /// Removes an instruction. Whoever still uses its results must be dealt with too.
    pub fn remove(&mut self, inst: Inst) {
        self.unlink_all(inst);
        self.detach(inst);
        self.function.live_insts -= 1;
        if inst.index() >= self.first_new_inst {
            self.effects.added -= 1;
        } else {
            self.effects.removed += 1;
            self.effects.altered -= u32::from(self.function.insts[inst].touched_in == self.function.editor_count);
        }
        self.record(Edit::Removed(inst));
    }

    /// Removes an instruction, and then whatever only it kept alive.
    pub fn remove_with_operands(&mut self, inst: Inst) {
        self.remove(inst);
        let sources = Operands::from_slice(self.sources(inst));
        self.remove_unused(&sources, None);
    }

    /// Removes the definitions of these operands if they are dead, and so on upward. `heir` now does their work.
    pub fn remove_unused(&mut self, operands: &[Operand], heir: Option<Inst>) {
        let mut worklist = std::mem::take(&mut self.worklist);
        worklist.extend(operands.iter().filter_map(|operand| self.definition(operand.value()?)));
        while let Some(inst) = worklist.pop() {
            if !self.is_removed(inst) && self.is_dead(inst) {
                if let Some(heir) = heir {
                    self.absorb(inst, heir);
                }
                self.remove(inst);
                worklist.extend(self.sources(inst).iter().filter_map(|operand| self.definition(operand.value()?)));
            }
        }
        self.worklist = worklist;
    }

    /// Makes every use of a value use `replacement`. A use of a part needs a whole value to take the part of.
    pub fn replace_uses(&mut self, value: Value, replacement: Operand) {
        if replacement.value() == Some(value) {
            return;
        }
        loop {
            let Some((inst, index)) = self.uses(value).next() else { return };
            let operand = match (self.source(inst, index), replacement) {
                (Operand::Part(_, part), Operand::Value(whole)) => Operand::Part(whole, part),
                (Operand::Part(_, part), Operand::Undef(ty)) => Operand::Undef((self.isa.part_type)(ty, part)),
                _ => replacement,
            };
            self.set_source(inst, index, operand);
        }
    }

    /// Removes an instruction with one result, whose users get `replacement` instead.
    pub fn replace(&mut self, inst: Inst, replacement: Operand) {
        if let Some(result) = self.result(inst) {
            self.replace_uses(result, replacement);
        }
        if let Some(heir) = self.journal.as_ref().and_then(|_| self.definition(replacement)) {
            self.absorb(inst, heir);
        }
        self.remove(inst);
    }

    /// Like [`Editor::replace`], for a `replacement` that was just built from `inst`: if nothing else uses it, it
    /// takes over the old result's name, so that the users stay as they are.
    pub fn substitute(&mut self, inst: Inst, replacement: Operand) {
        let heir = self.definition(replacement).filter(|&heir| self.next(heir) == Some(inst));
        match (heir, heir.and_then(|heir| self.result(heir)), self.result(inst)) {
            (Some(heir), Some(fresh), Some(result)) if self.use_count(fresh) == 0 && self.is_new(fresh) => {
                self.absorb(inst, heir);
                self.remove(inst);
                self.set_operand(heir, 0, result.into());
            }
            _ => self.replace(inst, replacement),
        }
    }

    /// Whether a value was made by this pass, so that no listing has shown it yet.
    fn is_new(&self, value: Value) -> bool {
        value.index() >= self.first_new_value
    }
}
