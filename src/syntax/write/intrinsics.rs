//! Operations that LLVM IR spells as calls of intrinsics, and the declarations that those need.

use super::Printer;
use crate::ir::{Flags, FloatFormat, Function, Inst, Operand, Type, TypeKind};
use crate::syntax::spelling::{argument_flag, is_block_operation};

impl Printer<'_> {
    pub(super) fn intrinsic_call(&mut self, function: &Function, inst: Inst) {
        let (opcode, attributes) = (function.opcode(inst), function.attributes(inst));
        let flag = function.info(inst).shape.ends_with('!').then(|| attributes.flags.contains(argument_flag(opcode)));
        let flag = flag.map(|set| Operand::int(Type::I1, set.into()));
        let arguments = || function.sources(inst).iter().copied().chain(flag);

        self.push("call");
        if self.is_float_result(function, inst) {
            self.llvm_flags(attributes.flags & Flags::FAST);
        }
        self.push(" ");
        let start = self.text.len();
        self.ty(function.result_type(inst));
        self.intrinsic_name(function, inst);
        if self.is_whole_text() {
            let types: Vec<_> =
                arguments().map(|argument| self.header.type_name(function.ty(argument)).to_string()).collect();
            self.declarations.insert(format!("declare {}({})", &self.text[start..], types.join(", ")));
        }
        self.push("(");
        for (index, argument) in arguments().enumerate() {
            self.separate(index);
            self.ty(function.ty(argument));
            if is_block_operation(opcode) && function.ty(argument).is_pointer() {
                write!(self, " align {}", attributes.align.bytes());
            }
            self.push(" ");
            self.llvm_operand(function, argument);
        }
        self.push(")");
    }

    /// The name ends in each type that the shape leaves open.
    fn intrinsic_name(&mut self, function: &Function, inst: Inst) {
        let (info, result) = (function.info(inst), function.result_type(inst));
        let (result_letters, source_letters) = info.shape.split_once('=').unwrap_or_default();
        let member = |index| self.header.types.member(result, index).unwrap_or(Type::VOID);
        let results = if result_letters.len() == 2 { [member(0), member(1)] } else { [result, Type::VOID] };
        let sources = function.sources(inst).iter().map(|&source| function.ty(source));
        write!(self, " @{}", info.spelling);
        let mut seen = String::new();
        for (letter, ty) in result_letters.chars().zip(results).chain(source_letters.chars().zip(sources)) {
            if "pn?".contains(letter) || "TIFJG".contains(letter) && !seen.contains(letter) {
                self.type_suffix(ty);
            }
            seen.push(letter);
        }
    }

    fn type_suffix(&mut self, ty: Type) {
        self.push(".");
        if ty.is_vector() {
            write!(self, "v{}", ty.lanes());
        }
        match (ty.float_format(), ty.space()) {
            (Some(FloatFormat::BFloat), _) => self.push("bf16"),
            (Some(FloatFormat::DoubleDouble), _) => self.push("ppcf128"),
            (_, Some(space)) => write!(self, "p{space}"),
            _ => write!(self, "{}{}", if ty.kind() == TypeKind::Float { 'f' } else { 'i' }, ty.element_bits()),
        }
    }
}
