//! Constants.

use super::Printer;
use crate::ir::{Attributes, Compound, Constant, Flags, FloatFormat, GlobalId, Identifier, Opcode, Operand, Quoted};
use crate::ir::{Type, TypeKind, bit_mask, op, sign_extend};
use crate::syntax::spelling::{LLVM_FLAGS, flags_allowed, is_cast};

impl Printer<'_> {
    pub(super) fn typed_constant(&mut self, operand: Operand) {
        self.ty(operand.constant_type().unwrap_or(Type::VOID));
        self.push(" ");
        self.constant(operand);
    }

    pub(super) fn constant(&mut self, operand: Operand) {
        match operand {
            Operand::Const(ty, bits) => self.literal(ty, bits),
            Operand::Undef(_) => self.push("undef"),
            Operand::Poison(_) => self.push("poison"),
            Operand::Global(ty, global, offset) => self.address(ty, global, offset),
            Operand::Pooled(ty, id) => self.pooled(ty, &self.pool[id]),
            other => write!(self, "<{other:?}>"),
        }
    }

    fn literal(&mut self, ty: Type, bits: u64) {
        match ty.kind() {
            _ if ty.is_vector() && bits != 0 => {
                self.push("splat (");
                self.typed_constant(Operand::Const(ty.element(), bits));
                self.push(")");
            }
            _ if ty.is_vector() => self.push("zeroinitializer"),
            TypeKind::Int if ty == Type::I1 => self.push(if bits == 0 { "false" } else { "true" }),
            TypeKind::Int if ty.bits() > 64 => write!(self, "{bits}"),
            TypeKind::Int => write!(self, "{}", sign_extend(bits, ty.bits())),
            TypeKind::Float => self.float(ty, bits.into()),
            TypeKind::Pointer if bits == 0 => self.push("null"),
            TypeKind::Pointer if self.machine => write!(self, "{bits}"),
            TypeKind::Pointer => write!(self, "inttoptr (i64 {} to {ty})", bits as i64),
            TypeKind::Token => self.push("none"),
            _ => self.push("zeroinitializer"),
        }
    }

    /// In decimal where seven digits are exact, as LLVM prints it; otherwise the bits.
    fn float(&mut self, ty: Type, bits: u128) {
        let number = match ty.float_format() {
            Some(FloatFormat::Half) => return write!(self, "0xH{bits:04X}"),
            Some(FloatFormat::BFloat) => return write!(self, "0xR{bits:04X}"),
            Some(FloatFormat::X87) => return write!(self, "0xK{bits:020X}"),
            Some(FloatFormat::Quad) => return write!(self, "0xL{:032X}", bits.rotate_left(64)),
            Some(FloatFormat::DoubleDouble) => return write!(self, "0xM{:032X}", bits.rotate_left(64)),
            // A cast could change the payload.
            Some(FloatFormat::Single) if f32::from_bits(bits as u32).is_nan() => {
                return write!(self, "0x{:016X}", bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7F_FFFF) << 29);
            }
            Some(FloatFormat::Single) => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits as u64),
        };
        let decimal = format!("{number:.6e}");
        match decimal.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
            Some((digits, exponent)) if decimal.parse() == Ok(number) => write!(self, "{digits}e{exponent:+03}"),
            _ => write!(self, "0x{:016X}", number.to_bits()),
        }
    }

    fn wide_integer(&mut self, bits: u32, words: &[u64]) {
        const CHUNK: u128 = 10u128.pow(19);
        let mut words = words.to_vec();
        words.resize(bits.div_ceil(64) as usize, 0);
        if words[(bits as usize - 1) / 64] >> ((bits - 1) % 64) & 1 == 1 {
            self.push("-");
            let mut carry = true;
            for (word, start) in words.iter_mut().zip((0..).step_by(64)) {
                (*word, carry) = (!*word).overflowing_add(carry.into());
                *word &= bit_mask(bits - start);
            }
        }
        let mut chunks = Vec::new();
        while words.iter().any(|&word| word != 0) {
            let mut remainder = 0;
            for word in words.iter_mut().rev() {
                let dividend = remainder << 64 | u128::from(*word);
                (*word, remainder) = ((dividend / CHUNK) as u64, dividend % CHUNK);
            }
            chunks.push(remainder as u64);
        }
        write!(self, "{}", chunks.pop().unwrap_or(0));
        chunks.iter().rev().for_each(|chunk| write!(self, "{chunk:019}"));
    }

    fn address(&mut self, ty: Type, global: GlobalId, offset: i32) {
        let pointer = Type::pointer(self.header[global].space);
        if self.machine || offset == 0 && ty.is_pointer() {
            self.global_name(global);
            self.offset(offset);
        } else if ty.is_pointer() {
            write!(self, "getelementptr (i8, {ty} ");
            self.global_name(global);
            write!(self, ", i32 {offset})");
        } else {
            write!(self, "ptrtoint ({pointer} ");
            self.address(pointer, global, offset);
            write!(self, " to {ty})");
        }
    }

    pub(super) fn offset(&mut self, offset: i32) {
        if offset != 0 {
            write!(self, " {} {}", if offset < 0 { '-' } else { '+' }, offset.unsigned_abs());
        }
    }

    fn pooled(&mut self, ty: Type, constant: &Constant) {
        match constant {
            Constant::Wide(words) if ty.is_float() => {
                self.float(ty, words.iter().take(2).rev().fold(0, |bits, &word| bits << 64 | u128::from(word)));
            }
            Constant::Wide(words) => self.wide_integer(ty.element_bits().max(1), words),
            Constant::Elements(members) => self.aggregate(ty, members),
            Constant::Bytes(bytes) => write!(self, "c{}", Quoted(bytes)),
            Constant::Expression { opcode, attributes, operands } => {
                self.expression(ty, *opcode, *attributes, operands)
            }
            Constant::InlineAsm { text, constraints, side_effects } => {
                let effects = if *side_effects { "sideeffect " } else { "" };
                write!(self, "asm {effects}{}, {}", Quoted(text.as_bytes()), Quoted(constraints.as_bytes()));
            }
            Constant::BlockAddress { function, block } => {
                self.push("blockaddress(");
                self.global_name(*function);
                write!(self, ", %{})", Identifier(block));
            }
            Constant::MetadataString(text) => write!(self, "!{}", Quoted(text.as_bytes())),
        }
    }

    fn aggregate(&mut self, ty: Type, members: &[Operand]) {
        let (opener, closer) = match self.header.types.get(ty) {
            Some(Compound::Struct { packed: true, .. }) => ("<{ ", " }>"),
            Some(Compound::Struct { .. }) => ("{ ", " }"),
            Some(_) => ("[", "]"),
            None => ("<", ">"),
        };
        self.push(opener);
        self.constant_list(members);
        self.push(closer);
    }

    fn constant_list(&mut self, constants: &[Operand]) {
        for (index, &constant) in constants.iter().enumerate() {
            self.separate(index);
            self.typed_constant(constant);
        }
    }

    fn expression(&mut self, ty: Type, opcode: Opcode, attributes: Attributes, mut operands: &[Operand]) {
        self.push(op::ROWS[usize::from(opcode.0)].spelling);
        self.llvm_flags(attributes.flags & flags_allowed(opcode));
        if let [Operand::Predicate(predicate), rest @ ..] = operands {
            write!(self, " {}", predicate.name());
            operands = rest;
        }
        self.push(" (");
        if opcode == op::GEP {
            self.ty(attributes.ty);
            self.push(", ");
        }
        let (constants, mask) = operands.split_at(operands.partition_point(|operand| operand.imm().is_none()));
        self.constant_list(constants);
        if opcode == op::SHUFFLE {
            self.shuffle_mask(mask);
        } else if is_cast(opcode) {
            self.push(" to ");
            self.ty(ty);
        }
        self.push(")");
    }

    /// Each with a space before it.
    pub(super) fn llvm_flags(&mut self, mut flags: Flags) {
        for &(name, flag) in LLVM_FLAGS {
            if flags.contains(flag) {
                flags -= flag;
                write!(self, " {name}");
            }
        }
    }

    pub(super) fn shuffle_mask(&mut self, mask: &[Operand]) {
        write!(self, ", <{} x i32> ", mask.len());
        if mask.iter().all(|lane| lane.imm() == Some(0)) {
            return self.push("zeroinitializer");
        }
        self.push("<");
        for (index, lane) in mask.iter().enumerate() {
            self.separate(index);
            match lane.imm() {
                Some(lane @ 0..) => write!(self, "i32 {lane}"),
                _ => self.push("i32 poison"),
            }
        }
        self.push(">");
    }
}
