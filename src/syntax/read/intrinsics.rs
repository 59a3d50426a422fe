//! Intrinsics that become opcodes, constants or nothing, in their present and their older spellings.

use super::Reader;
use super::body::Body;
use super::calls::Call;
use crate::diagnostic::{Problem, Result};
use crate::ir::{Align, Attributes, Flags, Opcode, Operand, Traits, Type, op};
use crate::syntax::lexer::Token;
use crate::syntax::spelling::{argument_flag, is_block_operation, is_data};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Intrinsic {
    Operation(Opcode),
    /// Only advises an optimiser or a debugger. A result, if it has one, is zero.
    Hint,
    /// A hint that gives back its first argument.
    Identity,
    /// Nothing is folded after the front end, so only a literal is constant.
    IsConstant,
    /// Answers "unknown", which is always allowed.
    ObjectSize,
    /// The two conversions of a `half` that is kept in an `i16`.
    FromHalf,
    ToHalf,
}

/// Names without `llvm.` and without their types.
fn classify(name: &str) -> Option<Intrinsic> {
    Some(match name {
        "assume" | "donothing" | "sideeffect" | "prefetch" | "pseudoprobe" | "fake.use" | "var.annotation" => {
            Intrinsic::Hint
        }
        "invariant.start" | "invariant.end" | "codeview.annotation" => Intrinsic::Hint,
        "experimental.noalias.scope.decl" => Intrinsic::Hint,
        _ if name.starts_with("dbg.") || name.starts_with("experimental.convergence.") => Intrinsic::Hint,
        "expect" | "expect.with.probability" | "annotation" | "ptr.annotation" | "ssa.copy" => Intrinsic::Identity,
        "launder.invariant.group" | "strip.invariant.group" | "invariant.group.barrier" => Intrinsic::Identity,
        "threadlocal.address" | "arithmetic.fence" => Intrinsic::Identity,
        "is.constant" => Intrinsic::IsConstant,
        "objectsize" => Intrinsic::ObjectSize,
        "convert.from.fp16" => Intrinsic::FromHalf,
        "convert.to.fp16" => Intrinsic::ToHalf,
        "memcpy.inline" => Intrinsic::Operation(op::MEMCPY),
        "memset.inline" => Intrinsic::Operation(op::MEMSET),
        "llround" => Intrinsic::Operation(op::LROUND),
        "llrint" => Intrinsic::Operation(op::LRINT),
        "ubsantrap" => Intrinsic::Operation(op::TRAP),
        _ => return None,
    })
}

/// The name without the suffixes that spell its types, such as `.v4f32` and `.p0i8`.
fn base_name(name: &str) -> &str {
    let is_type = |rest: &str| {
        matches!(rest.as_bytes(), [b'i' | b'f' | b'v' | b'p' | b'a', b'0'..=b'9', ..])
            || ["bf16", "ppcf128", "sl_", "s_"].iter().any(|start| rest.starts_with(start))
    };
    name.match_indices('.').find(|&(dot, _)| is_type(&name[dot + 1..])).map_or(name, |(dot, _)| &name[..dot])
}

fn find(name: &str) -> Option<Intrinsic> {
    let name = name.replace("experimental.vector.reduce.v2.", "vector.reduce.");
    let name = name.replace("experimental.vector.reduce.", "vector.reduce.");
    let base = base_name(&name);
    let row = op::ROWS.iter().position(|row| row.spelling == base && !row.traits.contains(Traits::KEYWORD));
    row.map(|index| Intrinsic::Operation(Opcode(index as u16))).or_else(|| classify(base.strip_prefix("llvm.")?))
}

impl<'a> Reader<'a> {
    /// `None` for a function that is simply called, as the intrinsics of targets are.
    pub(super) fn intrinsic(&mut self, name: Token<'a>) -> Option<Intrinsic> {
        if self.lexer.machine || !name.text.starts_with("llvm.") && !name.text.starts_with("stairwell.") {
            return None;
        }
        *self.intrinsics.entry(name.text).or_insert_with(|| find(name.text))
    }
}

impl Body<'_, '_> {
    pub(super) fn emit_intrinsic(&mut self, intrinsic: Intrinsic, call: &Call) -> Result<()> {
        let ty = call.signature.result.ty;
        let (opcode, source) = match (intrinsic, &self.locals.sources[..]) {
            (Intrinsic::Operation(opcode), _) => return self.emit_operation(opcode, call),
            (Intrinsic::Hint, _) if ty == Type::VOID && self.result_name.is_none() => return Ok(()),
            (Intrinsic::Hint, _) if is_data(ty) || ty == Type::TOKEN => return self.emit_stand_in(Operand::zero(ty)),
            (Intrinsic::Identity, &[first, ..]) if self.edit.ty(first) == ty => return self.emit_stand_in(first),
            (Intrinsic::IsConstant, &[operand]) if ty == Type::I1 => {
                return self.emit_stand_in(Operand::int(ty, matches!(operand, Operand::Const(..)).into()));
            }
            (Intrinsic::ObjectSize, &[_, minimum, ..]) if ty.is_int() => {
                return self.emit_stand_in(Operand::int(ty, if minimum.is_zero() { -1 } else { 0 }));
            }
            (Intrinsic::FromHalf, &[bits]) => (op::FPEXT, self.edit.build(op::BITCAST, Type::F16, &[bits])),
            (Intrinsic::ToHalf, &[number]) => (op::BITCAST, self.edit.build(op::FPTRUNC, Type::F16, &[number])),
            _ => return Err(self.wrong_arguments(call)),
        };
        self.locals.sources[0] = source;
        self.emit(opcode, ty, Attributes::default()).map(drop)
    }

    fn wrong_arguments(&self, call: &Call) -> Box<Problem> {
        self.reader.error_at(call.name, format!("`@{}` does not take these arguments", call.name.text))
    }

    fn emit_operation(&mut self, opcode: Opcode, call: &Call) -> Result<()> {
        let mut attributes = Attributes::from(call.flags & Flags::FAST);
        let shape = op::ROWS[usize::from(opcode.0)].shape;
        let count = shape.split_once('=').map_or(0, |(_, sources)| sources.len());
        if shape.ends_with('!') && self.locals.sources.len() >= count {
            match self.locals.sources.pop() {
                Some(Operand::TRUE) => attributes.flags |= argument_flag(opcode),
                Some(Operand::FALSE) => {}
                _ => return Err(self.reader.error_at(call.name, "the last argument must be `i1 true` or `i1 false`")),
            }
        }
        let is_marker = matches!(opcode, op::LIFETIME_START | op::LIFETIME_END);
        match self.locals.sources.len() {
            _ if opcode == op::TRAP => self.locals.sources.clear(),
            3 | 4 if is_block_operation(opcode) => self.describe_block_access(opcode, call, &mut attributes),
            // Before LLVM 22, the object's size came first.
            2 if is_marker => drop(self.locals.sources.remove(0)),
            1 if is_marker => {}
            _ if is_marker => return Err(self.wrong_arguments(call)),
            _ => {}
        }
        let inst = self.emit(opcode, call.signature.result.ty, attributes)?;
        if is_marker {
            self.lifetime_markers.push(inst);
        }
        Ok(())
    }

    fn describe_block_access(&mut self, opcode: Opcode, call: &Call, attributes: &mut Attributes) {
        let [to, from] = [0, usize::from(opcode != op::MEMSET)].map(|index| call.signature.parameters[index]);
        // Before LLVM 7, the alignment was an argument.
        let argument = self.locals.sources.drain(3..).next().and_then(|align| Align::of(align.as_unsigned()?));
        attributes.align = argument.unwrap_or(to.align.min(from.align)).or(Align::BYTE);
        (attributes.ty, attributes.space) = (Type::I8, to.ty.space().unwrap_or(0));
    }
}
