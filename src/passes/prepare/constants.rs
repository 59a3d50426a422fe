//! Rebuilding nested constants, and turning constant expressions into instructions. The reader limits how deep a
//! constant nests, so the recursion here is shallow.

use crate::ir::{Attributes, Block, Constant, ConstantPool, Editor, GlobalKind, Header, Inst, Metadata, MetadataId};
use crate::ir::{Operand, Operands, Type, op};

/// A change to every constant, from the inside out.
pub trait Rebuild {
    fn ty(&self, ty: Type) -> Type {
        ty
    }

    /// Gets a constant whose type and members are already rebuilt.
    fn finish(&self, pool: &mut ConstantPool, constant: Operand) -> Operand;

    fn operand(&self, pool: &mut ConstantPool, operand: Operand) -> Operand {
        let rebuilt = match operand {
            Operand::Const(ty, bits) => Operand::Const(self.ty(ty), bits),
            Operand::Undef(ty) => Operand::Undef(self.ty(ty)),
            Operand::Poison(ty) => Operand::Poison(self.ty(ty)),
            Operand::Global(ty, global, offset) => Operand::Global(self.ty(ty), global, offset),
            Operand::Type(ty) => return Operand::Type(self.ty(ty)),
            Operand::Pooled(ty, id) if matches!(pool[id], Constant::Elements(_) | Constant::Expression { .. }) => {
                let mut constant = pool[id].clone();
                if let Constant::Expression { attributes, .. } = &mut constant {
                    attributes.ty = self.ty(attributes.ty);
                }
                if let Constant::Elements(members) | Constant::Expression { operands: members, .. } = &mut constant {
                    members.iter_mut().for_each(|member| *member = self.operand(pool, *member));
                }
                pool.intern(self.ty(ty), constant)
            }
            Operand::Pooled(ty, id) => Operand::Pooled(self.ty(ty), id),
            _ => return operand,
        };
        self.finish(pool, rebuilt)
    }

    /// Rebuilds the initialisers and aliasees.
    fn initializers(&self, header: &mut Header) {
        let mut pool = std::mem::take(&mut header.constants);
        for id in header.order.clone() {
            let constant = match &mut header[id].kind {
                GlobalKind::Variable(variable) => variable.initializer.as_mut(),
                GlobalKind::Alias { aliasee, .. } => Some(aliasee),
                GlobalKind::Function(_) => None,
            };
            if let Some(constant) = constant {
                *constant = self.operand(&mut pool, *constant);
            }
        }
        header.constants = pool;
    }

    /// Rebuilds the constants in metadata. A global is only named there, so it takes the type of its own address.
    fn metadata(&self, header: &mut Header) {
        for node in header.metadata.keys().collect::<Vec<MetadataId>>() {
            for index in 0..header.metadata[node].len() {
                let rebuilt = match header.metadata[node][index] {
                    Metadata::Constant(Operand::Global(_, global, offset)) => {
                        Operand::Global(Type::pointer(header[global].space), global, offset)
                    }
                    Metadata::Constant(constant) => self.operand(&mut header.constants, constant),
                    _ => continue,
                };
                header.metadata[node][index] = Metadata::Constant(rebuilt);
            }
        }
    }
}

pub fn expression(pool: &mut ConstantPool, opcode: crate::ir::Opcode, ty: Type, operand: Operand) -> Operand {
    pool.intern(ty, Constant::Expression { opcode, attributes: Attributes::default(), operands: [operand].into() })
}

fn holds_expression(pool: &ConstantPool, operand: Operand) -> bool {
    match pool.get(operand) {
        Some(Constant::Expression { .. }) => true,
        Some(Constant::Elements(members)) => members.iter().any(|&member| holds_expression(pool, member)),
        _ => false,
    }
}

/// Computes each constant expression among an instruction's sources just before it is needed. Says whether there was
/// one.
pub fn expand_expressions(edit: &mut Editor, inst: Inst) -> bool {
    let mut expanded = false;
    for index in 0..edit.sources(inst).len() {
        let source = edit.source(inst, index);
        if holds_expression(&edit.constants, source) {
            place_for_use(edit, inst, index);
            let computed = compute(edit, source);
            edit.set_source(inst, index, computed);
            expanded = true;
        }
    }
    expanded
}

/// Puts the cursor where a source is needed: before its instruction, or for a phi, at the end of the predecessor.
pub fn place_for_use(edit: &mut Editor, inst: Inst, index: usize) {
    let predecessor: Option<Block> =
        (edit.opcode(inst) == op::PHI).then(|| edit.source(inst, index + 1).block()).flatten();
    match predecessor {
        Some(block) => edit.at_end(block).derive_from(inst),
        None => edit.before(inst),
    };
}

fn compute(edit: &mut Editor, constant: Operand) -> Operand {
    let ty = edit.ty(constant);
    match edit.constants.get(constant).filter(|_| holds_expression(&edit.constants, constant)).cloned() {
        Some(Constant::Expression { opcode, attributes, operands }) => {
            let sources: Operands = operands.iter().map(|&operand| compute(edit, operand)).collect();
            edit.fold(opcode, ty, &sources).unwrap_or_else(|| edit.build_with(opcode, ty, &sources, attributes))
        }
        Some(Constant::Elements(members)) => {
            let is_late: Vec<bool> = members.iter().map(|&member| holds_expression(&edit.constants, member)).collect();
            let known = members
                .iter()
                .zip(&is_late)
                .map(|(&member, &late)| if late { Operand::Poison(edit.ty(member)) } else { member });
            let known = Constant::Elements(known.collect());
            let mut whole = edit.constant(ty, known);
            for index in (0..members.len()).filter(|&index| is_late[index]) {
                let member = compute(edit, members[index]);
                whole = match ty.is_vector() {
                    true => edit.build(op::INSERT_ELEMENT, ty, &[whole, member, Operand::int(Type::I32, index as i64)]),
                    false => edit.build(op::INSERT_VALUE, ty, &[whole, member, Operand::Imm(index as i64)]),
                };
            }
            whole
        }
        _ => constant,
    }
}
