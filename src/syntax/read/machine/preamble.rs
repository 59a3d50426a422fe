//! What comes before the code: a file's stamp, and a function's properties, facts and frame.

use super::MachineBody;
use crate::diagnostic::{Problem, Result};
use crate::ir::{Align, SlotData, SlotKind};
use crate::limits;
use crate::syntax::lexer::Kind;
use crate::syntax::read::Reader;
use crate::syntax::spelling::{as_number, flag_named};
use crate::syntax::{FORMAT_VERSION, Stamp};

impl Reader<'_> {
    /// `machine_ir version 1, target "…", …`, if the text begins with it.
    pub(in crate::syntax::read) fn stamp(&mut self) -> Result<Option<Stamp>> {
        let location = self.location();
        if !self.eat_word("machine_ir") {
            return Ok(None);
        }
        self.lexer.machine = true;
        self.expect_word("version")?;
        let (at, version) = (self.token(), self.number(u64::MAX)?);
        if !(1..=FORMAT_VERSION).contains(&version) {
            let message =
                format!("this is version {version} of machine IR, and the latest known here is {FORMAT_VERSION}");
            return Err(self.error_at(at, message).with_help("use a newer Stairwell"));
        }
        let [target, triple, cpu, features, after] = Default::default();
        let mut stamp = Stamp { target, triple, cpu, features, level: 2, after, location };
        while self.eat(b',') {
            let field = match self.word() {
                "target" => &mut stamp.target,
                "triple" => &mut stamp.triple,
                "cpu" => &mut stamp.cpu,
                "features" => &mut stamp.features,
                "after" => &mut stamp.after,
                "level" => {
                    self.next();
                    stamp.level = self.number(3)? as u8;
                    continue;
                }
                _ => return Err(self.expected("`target`, `triple`, `cpu`, `features`, `level` or `after`")),
            };
            self.next();
            *field = self.string()?.into_owned();
        }
        if stamp.target.is_empty() || stamp.after.is_empty() {
            return Err(Problem::error(
                location,
                "machine IR must name its `target` and the pass that it comes `after`",
            ));
        }
        if stamp.triple.is_empty() {
            stamp.triple.clone_from(&stamp.target);
        }
        Ok(Some(stamp))
    }
}

impl MachineBody<'_, '_> {
    pub(super) fn preamble(&mut self) -> Result<()> {
        let mut frame_size = 0;
        loop {
            let location = self.reader.location();
            if self.reader.eat_word("properties") {
                while !self.at_line_end() {
                    let property = self.reader.eat_named(flag_named);
                    self.edit
                        .add_properties(property.ok_or_else(|| self.reader.expected("a property such as `selected`"))?);
                }
            } else if self.reader.eat_word("next") {
                let values = self.numbered("")?;
                self.reader.expect(b',')?;
                let blocks = self.numbered("bb.")?;
                self.make_ids(values, blocks, location)?;
            } else if self.reader.eat_word("fact") {
                let name = self.reader.string()?;
                self.reader.expect(b'=')?;
                self.edit.set_fact(&name, self.reader.signed_number()?);
                limits::FACTS.check(self.edit.facts().len() as u64, location)?;
            } else if self.reader.kind() == Kind::Local && self.reader.token().text.starts_with("stack.") {
                let slot = self.slot()?;
                frame_size += if slot.kind == SlotKind::Dead { 0 } else { slot.size };
                limits::FRAME_SIZE.check(frame_size, location)?;
                self.edit.new_slot(slot);
            } else {
                return Ok(());
            }
        }
    }

    /// The number in `%7` or `%bb.7`.
    fn numbered(&mut self, prefix: &str) -> Result<usize> {
        let token = self.reader.token();
        let number = token.text.strip_prefix(prefix).and_then(as_number).filter(|_| token.kind == Kind::Local);
        let number = number.ok_or_else(|| self.reader.expected(&format!("`%{prefix}` and a number")))?;
        self.reader.next();
        Ok(number as usize)
    }

    /// `%stack.0 = local size 16, align 4, offset -16, type [4 x i32]`
    fn slot(&mut self) -> Result<SlotData> {
        let (name, next) = (self.reader.token(), self.edit.slots().len());
        if self.numbered("stack.")? != next {
            return Err(self
                .reader
                .error_at(name, format!("frame objects are numbered in order, so this is `%stack.{next}`")));
        }
        let reader = &mut *self.reader;
        reader.expect(b'=')?;
        let kind = reader
            .eat_named(SlotKind::from_name)
            .ok_or_else(|| reader.expected("`local`, `spill`, `fixed` or `dead`"))?;
        reader.expect_word("size")?;
        let mut slot = SlotData::new(kind, reader.number(limits::FRAME_SIZE.most)?, Align::UNSTATED);
        while reader.eat(b',') {
            if reader.eat_word("align") {
                slot.align = reader.alignment()?;
            } else if reader.eat_word("offset") {
                let offset = reader.signed_number()?;
                limits::FRAME_SIZE.check(offset.unsigned_abs() / 2, name.location())?;
                slot.offset = Some(offset);
            } else {
                reader.expect_word("type")?;
                slot.ty = reader.sized_type()?;
            }
        }
        Ok(slot)
    }
}
