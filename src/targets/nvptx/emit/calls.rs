//! The instructions that take several lines: calls, returns and inline assembly.

use super::body::Body;
use super::prototypes::declare;
use crate::diagnostic::{Problem, Result};
use crate::ir::{Constant, Inst, Operand, Signature};
use crate::pipeline::Listing;
use crate::targets::nvptx::abi::Layout;
use crate::targets::nvptx::instructions::{self as ptx, word};
use crate::targets::nvptx::select::{bit_type, field_type};

impl Body<'_> {
    fn mismatch(&self, inst: Inst) -> Box<Problem> {
        Problem::error(
            self.function.location(inst),
            "the operands of this instruction do not fit its signature or its text",
        )
    }

    /// Loads or stores the fields of one `.param` variable, taking their values from the front of `values`.
    fn transfer(
        &self,
        mnemonic: &str,
        layout: &Layout,
        variable: &str,
        values: &mut &[Operand],
        out: &mut Listing,
    ) -> Option<()> {
        // A `$` in a template must be an operand, and the names of these variables have none.
        let template = if mnemonic == "ld" { ["ld $0, [", variable, "$1]"] } else { ["st [", variable, "$1], $0"] };
        let template = template.concat();
        for field in layout.fields() {
            let value = *values.split_off_first()?;
            let operands = [
                value,
                Operand::Imm(field.offset as i64),
                word::PARAM.into(),
                field_type(field, self.function.ty(value)).into(),
            ];
            self.line(&template, &operands, out);
        }
        Some(())
    }

    pub(super) fn ret(&self, inst: Inst, out: &mut Listing) -> Result<()> {
        let mut values = self.function.sources(inst);
        if !values.is_empty() {
            let layout = self.unit.layout(&self.unit.header.prototype(self.function).signature.result, false);
            self.transfer("st", &layout, "func_retval0", &mut values, out).ok_or_else(|| self.mismatch(inst))?;
        }
        out.push("\tret;\n");
        Ok(())
    }

    pub(super) fn call(&mut self, inst: Inst, out: &mut Listing) -> Result<()> {
        let (function, unit) = (self.function, self.unit);
        let signature = function.call_signature(inst).ok_or_else(|| self.mismatch(inst))?;
        let (callee, mut arguments) = (function.source(inst, 0), &function.sources(inst)[2..]);
        let result = unit.layout(&signature.result, false);
        out.push("\t{\n");
        let mut names = Vec::new();
        for (index, layout) in unit.parameters(signature, false) {
            let name = format!("param{index}");
            declare_line(&layout, &name, out);
            self.transfer("st", &layout, &name, &mut arguments, out).ok_or_else(|| self.mismatch(inst))?;
            names.push(name);
        }
        if result.size > 0 {
            declare_line(&result, "retval0", out);
        }
        if callee.value().is_some() {
            self.call_prototype(signature, &result, out);
        }
        out.push(if callee.value().is_some() { "\tcall \t" } else { "\tcall.uni \t" });
        out.push(if result.size > 0 { "(retval0), " } else { "" });
        match callee {
            Operand::Symbol(name) => out.push(function.text(name)),
            _ => self.operand(callee, out),
        }
        write!(out, ", ({})", names.join(", "));
        if callee.value().is_some() {
            write!(out, ", prototype_{}", self.serial);
        }
        out.push(";\n");
        self.transfer("ld", &result, "retval0", &mut function.defs(inst), out).ok_or_else(|| self.mismatch(inst))?;
        out.push("\t}\n");
        Ok(())
    }

    /// An indirect call states what it expects of its callee.
    fn call_prototype(&mut self, signature: &Signature, result: &Layout, out: &mut Listing) {
        self.serial += 1;
        write!(out, "\tprototype_{}: .callprototype (", self.serial);
        if result.size > 0 {
            declare(result, format_args!("_"), out);
        }
        out.push(") _ (");
        for (position, (_, layout)) in self.unit.parameters(signature, false).enumerate() {
            out.push(if position == 0 { "" } else { ", " });
            declare(&layout, format_args!("_"), out);
        }
        out.push(");\n");
    }

    fn text_of(&self, inst: Inst) -> Option<(&str, &str)> {
        match self.function.constants.get(*self.function.sources(inst).first()?)? {
            Constant::InlineAsm { text, constraints, .. } => Some((text, constraints)),
            _ => None,
        }
    }

    /// Inline assembly may write a result before it has read all its inputs, and the coalescer may have given both
    /// the same register. So its results go to registers of their own first.
    pub(super) fn needs_scratch(&self, inst: Inst) -> bool {
        let shares_register = || self.function.defs(inst).iter().any(|def| self.function.sources(inst).contains(def));
        let is_tied = || {
            self.text_of(inst)
                .is_some_and(|(_, constraints)| constraints.split(',').any(|letter| letter.parse::<usize>().is_ok()))
        };
        self.function.opcode(inst) == ptx::INLINEASM && (shares_register() || is_tied())
    }

    pub(super) fn assembly(&mut self, inst: Inst, out: &mut Listing) -> Result<()> {
        let function = self.function;
        let (defs, inputs) = (function.defs(inst), &function.sources(inst)[1..]);
        let spell = |body: &Body, operand| {
            let mut text = Listing::default();
            body.operand(operand, &mut text);
            text.text
        };
        let mut names: Vec<String> = defs.iter().chain(inputs).map(|&operand| spell(self, operand)).collect();
        let has_scratch = self.needs_scratch(inst);
        for (name, &def) in names.iter_mut().zip(defs).filter(|_| has_scratch) {
            *name = self.scratch_register(function.ty(def));
        }
        self.serial += 1;
        let (text, constraints) = self.text_of(inst).ok_or_else(|| self.mismatch(inst))?;
        let copy = |def: Operand, to: &str, from: &str| {
            format!("\tmov.{} \t{to}, {from};\n", function.isa.keyword(bit_type(function.ty(def))))
        };
        for (index, constraint) in constraints.split(',').enumerate().take(names.len()) {
            if let Some(tied) = constraint.parse::<usize>().ok().filter(|&tied| tied < defs.len()) {
                out.push(&copy(defs[tied], &names[tied], &names[index]));
                names[index] = names[tied].clone();
            }
        }
        writeln!(out, "\t{}", substitute(text, &names, self.serial).ok_or_else(|| self.mismatch(inst))?);
        for (name, &def) in names.iter().zip(defs).filter(|_| has_scratch) {
            out.push(&copy(def, &spell(self, def), name));
        }
        Ok(())
    }
}

fn declare_line(layout: &Layout, name: &str, out: &mut Listing) {
    out.push("\t");
    declare(layout, format_args!("{name}"), out);
    out.push(";\n");
}

/// Fills in `$1`, `${1}`, `${1:modifier}` and `${:uid}`; `$$` is a dollar, and `$(`, `$|` and `$)` are `{`, `|` and `}`.
fn substitute(mut text: &str, names: &[String], unique: u32) -> Option<String> {
    let mut filled = String::new();
    while let Some((before, rest)) = text.split_once('$') {
        filled.push_str(before);
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let (reference, after) = match rest.strip_prefix('{') {
            Some(braced) => braced.split_once('}')?,
            None => rest.split_at_checked(digits.max(1))?,
        };
        match reference {
            "$" | "|" => filled.push_str(reference),
            "(" => filled.push('{'),
            ")" => filled.push('}'),
            ":uid" => filled.push_str(&unique.to_string()),
            _ => filled.push_str(names.get(reference.split(':').next()?.parse::<usize>().ok()?)?),
        }
        text = after;
    }
    Some(filled + text)
}
