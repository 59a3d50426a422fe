//! Writes one instruction, with the decorations and capabilities that it brings.

use smallvec::SmallVec;

use super::functions::Body;
use super::{Arg, Args, Emitter, Id, Word, word};
use crate::ir::{Attributes, Flags, Inst, OpcodeInfo, Operand, Slot, Type, op};
use crate::targets::spirv::instructions::*;
use crate::targets::spirv::types::PRIVATE;
use crate::targets::spirv::{Extension, pointees, words};

pub(super) fn opcode_word(info: &OpcodeInfo) -> Word {
    Word { number: info.extra & 0xFFFF, name: if info.spelling.is_empty() { info.name } else { info.spelling } }
}

impl Emitter<'_> {
    pub(super) fn instruction(&mut self, body: &mut Body, inst: Inst) {
        let function = body.function;
        let opcode = match function.opcode(inst) {
            op::PHI => word!(Op::Phi),
            op::COPY => word!(Op::CopyObject),
            op::IMPLICIT_DEF => word!(Op::Undef),
            opcode if opcode.is_target() => opcode_word(function.info(inst)),
            _ => {
                self.refuse(format!("`{}` is not a SPIR-V instruction", function.info(inst).name));
                return;
            }
        };
        let args = self.arguments(body, inst);
        match *function.defs(inst) {
            [Operand::Value(value)] => {
                let type_id = match function.sources(inst) {
                    &[Operand::Slot(slot, _)] => self.slot_type(body, slot),
                    _ => self.pointing_type_id(function.ty(value), pointees::of_result(self.header, function, inst)),
                };
                let id = self.value_id(body, value);
                self.bodies.put(opcode, Some(type_id), Some(id), &args);
                self.decorate_result(body, inst, id);
            }
            [] if !matches!(function.opcode(inst), OpFunctionCall | OpExtInstMemory) => {
                self.bodies.state(opcode, &args)
            }
            _ => self.with_other_results(body, inst, opcode, &args),
        }
    }

    /// A call has an id even when it returns nothing, and several results come as a struct.
    fn with_other_results(&mut self, body: &mut Body, inst: Inst, opcode: Word, args: &[Arg]) {
        let function = body.function;
        let types: SmallVec<[Type; 4]> = function.defs(inst).iter().map(|&def| function.ty(def)).collect();
        let (whole_type, whole) = (self.results_type(&types), self.new_id());
        self.bodies.put(opcode, Some(whole_type), Some(whole), args);
        for (index, value) in function.defs(inst).iter().filter_map(|def| def.value()).enumerate() {
            let (type_id, id) = (self.type_id(types[index]), self.value_id(body, value));
            let args = [Arg::Id(whole), Arg::Literal(index as u32)];
            self.bodies.put(word!(Op::CompositeExtract), Some(type_id), Some(id), &args);
        }
    }

    /// A slot without a type is a temporary of the legalizer's.
    fn slot_type(&mut self, body: &Body, slot: Slot) -> Id {
        let slot = body.function.slots()[slot];
        let object = if slot.ty == Type::VOID { self.array_type(Type::I8, slot.size) } else { self.type_id(slot.ty) };
        self.pointer_type(PRIVATE, object)
    }

    fn arguments(&mut self, body: &mut Body, inst: Inst) -> Args<'static> {
        let function = body.function;
        let opcode = function.opcode(inst);
        let wanted = pointees::wanted(self.header, self.target, function, inst);
        let mut args = Args::new();
        for (index, &source) in function.sources(inst).iter().enumerate() {
            let arg = match source {
                Operand::Value(value) => Arg::Id(self.value_id(body, value)),
                Operand::Block(block) => Arg::Id(self.block_id(body, block)),
                Operand::Imm(number) => Arg::Literal(number as u32),
                Operand::Signature(_) => continue,
                Operand::Slot(..) => Arg::Word(word!(StorageClass::Function)),
                Operand::Keyword(word) if opcode == OpLoadBuiltIn => {
                    Arg::Id(self.built_in_id(word, function.result_type(inst)))
                }
                Operand::Keyword(word) => {
                    let set = self.extended_set.unwrap_or_else(|| self.new_id());
                    args.push(Arg::Id(*self.extended_set.insert(set)));
                    Arg::Word(Word { number: words::entry(word).number, name: words::name(word) })
                }
                Operand::Const(ty, bits) if opcode == OpSwitch && index > 0 => Arg::Number(ty, bits),
                Operand::Global(_, callee, _) if opcode == OpFunctionCall && index == 0 => {
                    Arg::Id(self.callee_id(callee))
                }
                Operand::Global(_, variable, 0) => Arg::Id(self.variable_id(variable)),
                _ => Arg::Id(self.constant(&function.constants, source, wanted.at(index).unwrap_or(Type::I8))),
            };
            args.push(arg);
        }
        self.complete(body, inst, &mut args);
        args
    }

    /// Adds the operands that machine IR keeps elsewhere, and requires what the instruction needs.
    fn complete(&mut self, body: &Body, inst: Inst, args: &mut Args) {
        let function = body.function;
        let attributes = function.attributes(inst);
        match function.opcode(inst) {
            OpLoad | OpStore | OpCopyMemorySized => self.memory_operands(attributes, args),
            OpExtInstMemory if let Some(mode) = words::rounding_mode(function.sources(inst)) => {
                args.pop();
                args.push(Arg::Word(Word { number: mode as u32, name: ["RTE", "RTZ", "RTP", "RTN"][mode] }));
            }
            OpSelectionMerge | OpLoopMerge => args.push(Arg::Mask(0, &[])),
            OpReturnValue if args.len() > 1 => {
                let types: Vec<Type> = function.sources(inst).iter().map(|&source| function.ty(source)).collect();
                let (type_id, whole) = (self.results_type(&types), self.new_id());
                self.bodies.put(word!(Op::CompositeConstruct), Some(type_id), Some(whole), args);
                *args = Args::from_slice(&[Arg::Id(whole)]);
            }
            OpBitReverse if !self.target.is_vulkan => {
                self.require(word!(Capability::BitInstructions));
                self.require_extension(Extension::BitInstructions.name());
            }
            OpAtomicFAddEXT => {
                self.require_extension(Extension::AtomicFloatAdd.name());
                self.require(match attributes.ty {
                    Type::F64 => word!(Capability::AtomicFloat64AddEXT),
                    _ => word!(Capability::AtomicFloat32AddEXT),
                });
            }
            opcode if is_atomic(opcode) && attributes.ty.bits() == 64 => self.require(word!(Capability::Int64Atomics)),
            _ => {}
        }
    }

    fn memory_operands(&self, attributes: Attributes, args: &mut Args) {
        let has = |flag| u32::from(attributes.flags.contains(flag));
        let is_aligned = !self.target.is_vulkan;
        let mask = has(Flags::VOLATILE) | u32::from(is_aligned) << 1 | has(Flags::NONTEMPORAL) << 2;
        if mask != 0 {
            args.push(Arg::Mask(mask, &["Volatile", "Aligned", "Nontemporal"]));
        }
        if is_aligned {
            args.push(Arg::Literal(attributes.align.bytes().min(1 << 31) as u32));
        }
    }

    fn decorate_result(&mut self, body: &Body, inst: Inst, id: Id) {
        let function = body.function;
        let flags = function.flags(inst);
        match (function.opcode(inst), function.sources(inst)) {
            (OpVariable, &[Operand::Slot(slot, _)]) => self.align(id, function.slots()[slot].align),
            (OpIAdd | OpISub | OpIMul | OpShiftLeftLogical, _) if self.target.minor_version >= 4 => {
                let promises =
                    [(Flags::NSW, word!(Decoration::NoSignedWrap)), (Flags::NUW, word!(Decoration::NoUnsignedWrap))];
                for (_, decoration) in promises.into_iter().filter(|(flag, _)| flags.contains(*flag)) {
                    self.decorate(id, decoration, &[]);
                }
            }
            (OpFAdd | OpFSub | OpFMul | OpFDiv | OpFRem, _) => self.decorate_arithmetic(id, flags),
            _ => {}
        }
    }

    /// SPIR-V fuses multiplications and additions unless told not to: in a shader for each instruction, in a kernel
    /// for the whole entry point.
    fn decorate_arithmetic(&mut self, id: Id, flags: Flags) {
        let is_strict = !flags.contains(Flags::CONTRACT);
        if self.target.is_vulkan {
            if is_strict {
                self.decorate(id, word!(Decoration::NoContraction), &[]);
            }
            return;
        }
        if let Some(current) = self.current {
            self.references[current].is_strict |= is_strict;
        }
        let liberties = [Flags::NNAN, Flags::NINF, Flags::NSZ, Flags::ARCP, Flags::FAST];
        let mask = liberties.iter().rev().fold(0, |mask, &flag| mask << 1 | u32::from(flags.contains(flag)));
        if mask != 0 {
            let names = &["NotNaN", "NotInf", "NSZ", "AllowRecip", "Fast"];
            self.decorate(id, word!(Decoration::FPFastMathMode), &[Arg::Mask(mask, names)]);
        }
    }
}
