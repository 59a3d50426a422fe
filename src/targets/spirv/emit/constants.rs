//! Declares constants. One that holds the address of a variable is a specialisation constant, because only those may.

use super::{Arg, Args, Emitter, Id, Word, word};
use crate::ir::{Attributes, Constant, ConstantPool, GlobalId, Opcode, Operand, Type, op};
use crate::targets::spirv::instructions::{INSTRUCTION_SET, counterpart};
use crate::targets::spirv::pointees::constant_offset;
use crate::targets::spirv::types::GENERIC;

/// A constant's id, and whether it is a specialisation constant.
type Declared = (Id, bool);

impl Emitter<'_> {
    /// A constant that, if it is a pointer, points at `pointee`.
    pub(super) fn constant(&mut self, pool: &ConstantPool, operand: Operand, pointee: Type) -> Id {
        if let Some(&id) = self.constant_ids.get(&(operand, pointee)) {
            return id;
        }
        let (id, _) = self.declare_constant(pool, operand, pointee);
        self.constant_ids.insert((operand, pointee), id);
        id
    }

    pub(super) fn scalar(&mut self, ty: Type, bits: u64) -> Id {
        let type_id = Some(self.type_id(ty));
        match (ty, bits) {
            (Type::I1, 0) => self.declare(word!(Op::ConstantFalse), type_id, &[]),
            (Type::I1, _) => self.declare(word!(Op::ConstantTrue), type_id, &[]),
            _ => self.declare(word!(Op::Constant), type_id, &[Arg::Number(ty, bits)]),
        }
    }

    fn declare_constant(&mut self, pool: &ConstantPool, operand: Operand, pointee: Type) -> Declared {
        let ty = operand.constant_type().unwrap_or(Type::VOID);
        let type_id = self.pointing_type_id(ty, pointee);
        let id = match (operand, pool.get(operand)) {
            (Operand::Undef(_) | Operand::Poison(_), _) => self.declare(word!(Op::Undef), Some(type_id), &[]),
            (Operand::Const(_, bits), _) if ty.is_int() || ty.is_float() => self.scalar(ty, bits),
            (Operand::Const(_, 0), _) if self.has_null(ty) => self.declare(word!(Op::ConstantNull), Some(type_id), &[]),
            (Operand::Const(_, bits), _) if ty.is_pointer() => {
                let address = self.scalar(self.target.size_type(), bits);
                return self.operation(word!(Op::ConvertUToPtr), type_id, &[address]);
            }
            (Operand::Global(_, global, offset), _) => return self.address(global, offset.into(), ty, type_id),
            (_, Some(Constant::Expression { opcode, attributes, operands })) => {
                return self.expression(pool, *opcode, *attributes, operands, ty, type_id);
            }
            _ if self.header.types.member_count(ty) > 0 => return self.composite(pool, operand, ty, type_id),
            _ => self.refuse("SPIR-V cannot express this constant"),
        };
        (id, false)
    }

    /// Images and samplers have no null value, and neither have Vulkan's pointers.
    fn has_null(&self, ty: Type) -> bool {
        use crate::ir::Compound;
        match self.header.types.get(ty) {
            Some(Compound::Target { name, .. }) => !matches!(&**name, "spirv.Image" | "spirv.Sampler" | "spirv.Pipe"),
            _ => !(ty.is_pointer() && self.target.is_vulkan),
        }
    }

    fn composite(&mut self, pool: &ConstantPool, whole: Operand, ty: Type, type_id: Id) -> Declared {
        let mut is_special = false;
        let mut members = Args::new();
        for index in 0..self.header.types.member_count(ty) {
            let member = self.header.types.member(ty, index).and_then(|ty| pool.member(whole, index, ty));
            let Some(member) = member else { return (self.refuse("SPIR-V cannot express this constant"), false) };
            let (id, special) = self.declare_constant(pool, member, Type::I8);
            is_special |= special;
            members.push(Arg::Id(id));
        }
        let opcode = if is_special { word!(Op::SpecConstantComposite) } else { word!(Op::ConstantComposite) };
        (self.declare(opcode, Some(type_id), &members), is_special)
    }

    fn operation(&mut self, opcode: Word, type_id: Id, operands: &[Id]) -> Declared {
        if self.target.is_vulkan {
            return (self.refuse("Vulkan has no constants that are computed from addresses"), true);
        }
        let mut args = Args::from_slice(&[Arg::Word(Word { name: &opcode.name["Op".len()..], ..opcode })]);
        args.extend(operands.iter().map(|&id| Arg::Id(id)));
        (self.declare(word!(Op::SpecConstantOp), Some(type_id), &args), true)
    }

    fn address(&mut self, global: GlobalId, offset: i64, ty: Type, type_id: Id) -> Declared {
        let (variable, bytes) = (self.variable_id(global), self.type_id(ty));
        let (start, _) = self.operation(word!(Op::Bitcast), bytes, &[variable]);
        self.moved(start, offset, ty, type_id)
    }

    /// A pointer to bytes, moved by some of them and given its final type.
    fn moved(&mut self, mut id: Id, offset: i64, ty: Type, type_id: Id) -> Declared {
        let (bytes, size_type) = (self.type_id(ty), self.target.size_type());
        if offset != 0 {
            let step = self.scalar(size_type, offset as u64 & crate::ir::bit_mask(size_type.bits()));
            (id, _) = self.operation(word!(Op::PtrAccessChain), bytes, &[id, step]);
        }
        if type_id == bytes { (id, true) } else { self.operation(word!(Op::Bitcast), type_id, &[id]) }
    }

    fn expression(
        &mut self,
        pool: &ConstantPool,
        opcode: Opcode,
        attributes: Attributes,
        operands: &[Operand],
        ty: Type,
        type_id: Id,
    ) -> Declared {
        let count = if opcode == op::GEP { 1 } else { operands.len() };
        let ids: Vec<Id> =
            operands[..count].iter().map(|&each| self.declare_constant(pool, each, Type::I8).0).collect();
        let from = operands[0].constant_type().unwrap_or(Type::VOID);
        let is_generic = |ty: Type| ty.space() == Some(GENERIC);
        let selected = match opcode {
            op::GEP => match constant_offset(self.header, attributes.ty, &operands[1..]) {
                Some(offset) => return self.moved(ids[0], offset, ty, type_id),
                None => None,
            },
            op::ADDRSPACE_CAST if self.type_id(from) == self.type_id(ty) => return self.moved(ids[0], 0, ty, type_id),
            op::ADDRSPACE_CAST if from.space().is_some_and(|space| !self.target.converts_to_generic(space)) => None,
            op::ADDRSPACE_CAST if is_generic(ty) => Some(word!(Op::PtrCastToGeneric)),
            op::ADDRSPACE_CAST if is_generic(from) => Some(word!(Op::GenericCastToPtr)),
            op::TRUNC | op::ZEXT => Some(word!(Op::UConvert)),
            op::ADD | op::SUB | op::MUL | op::XOR | op::SEXT | op::PTRTOINT | op::INTTOPTR | op::BITCAST => {
                counterpart(opcode).map(|selected| super::instructions::opcode_word(INSTRUCTION_SET.info(selected)))
            }
            _ => None,
        };
        match selected {
            Some(selected) => self.operation(selected, type_id, &ids),
            None => {
                let name = INSTRUCTION_SET.info(opcode).spelling;
                (self.refuse(format!("SPIR-V cannot compute this `{name}` in a constant")), false)
            }
        }
    }
}
