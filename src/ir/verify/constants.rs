//! Constants, and the globals that they initialise.

use cranelift_entity::SecondaryMap;

use super::{Operation, Verdict, Verifier, require};
use crate::diagnostic::{Problem, Result};
use crate::ir::{Constant, GlobalId, GlobalKind, Header, Operand, Type, op};

pub fn verify_globals(header: &Header) -> Result<()> {
    let verifier = Verifier { header, pool: &header.constants, function: None, machine: false };
    let mut reached_from = SecondaryMap::new();
    for (id, global) in header.globals() {
        let verdict = match global.kind {
            GlobalKind::Variable(ref variable) => {
                variable.initializer.map_or(Ok(()), |value| verifier.initializer(variable.ty, value))
            }
            GlobalKind::Alias { aliasee, .. } => {
                verifier.constant(aliasee, false).and_then(|()| verifier.alias(id, &mut reached_from))
            }
            GlobalKind::Function(_) => Ok(()),
        };
        verdict.map_err(|complaint| Problem::error(global.location, format!("`@{}` {complaint}", global.name)))?;
    }
    Ok(())
}

impl Verifier<'_> {
    fn initializer(&self, ty: Type, value: Operand) -> Verdict {
        require!(
            self.ty(value) == ty,
            "has type {}, but is initialised with {}",
            self.name(ty),
            self.name(self.ty(value))
        );
        self.constant(value, false)
    }

    /// Follows an alias to its end, or to an alias that an earlier call followed.
    fn alias(&self, start: GlobalId, reached_from: &mut SecondaryMap<GlobalId, Option<GlobalId>>) -> Verdict {
        let mut target = Operand::Global(Type::PTR, start, 0);
        loop {
            target = match (target, self.pool.get(target)) {
                (Operand::Global(_, id, _), _) => {
                    let GlobalKind::Alias { aliasee, .. } = self.header[id].kind else { return Ok(()) };
                    require!(self.ty(aliasee).is_pointer(), "must be an alias of a pointer");
                    if let Some(earlier) = reached_from[id].replace(start) {
                        require!(earlier != start, "is an alias that leads back to itself");
                        return Ok(());
                    }
                    aliasee
                }
                (_, Some(Constant::Expression { operands, .. })) if !operands.is_empty() => operands[0],
                _ => return Err("must be an alias of a global".into()),
            };
        }
    }

    /// The reader's limit on nesting bounds the recursion.
    pub(super) fn constant(&self, operand: Operand, may_be_assembly: bool) -> Verdict {
        let ty = self.ty(operand);
        match (operand, self.pool.get(operand)) {
            (Operand::Global(_, id, _), _) => {
                let (global, own) = (&self.header[id], Type::pointer(self.header[id].space));
                require!(self.header.find(&global.name) == Some(id), "uses `@{}`, which has been removed", global.name);
                let fits = ty == own || ty.is_int() || self.machine && ty.is_pointer();
                require!(fits, "uses `@{}` as {}, but its type is {}", global.name, self.name(ty), self.name(own));
            }
            (_, Some(Constant::Elements(members))) => {
                let types = &self.header.types;
                require!(
                    members.len() as u64 == types.member_count(ty),
                    "has a constant with too few or too many members"
                );
                for (&member, index) in members.iter().zip(0..) {
                    require!(
                        member.constant_type() == types.member(ty, index),
                        "has a constant with a member of the wrong type"
                    );
                    self.constant(member, false)?;
                }
            }
            (_, Some(&Constant::Expression { opcode, attributes, ref operands })) => {
                operands.iter().try_for_each(|&operand| self.constant(operand, false))?;
                let verdict = self.operation(&Operation { opcode, results: &[ty], sources: operands, attributes });
                let keyword = op::ROWS[usize::from(opcode.0)].spelling;
                verdict.map_err(|complaint| format!("has a constant whose `{keyword}` {complaint}"))?;
            }
            (_, Some(Constant::InlineAsm { .. })) => {
                require!(may_be_assembly, "uses inline assembly without calling it")
            }
            _ => {}
        }
        Ok(())
    }
}
