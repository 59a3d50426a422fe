//! `spirv-pointer-casts`: makes each pointer operand point at the type that its instruction needs.
//!
//! ```text
//! %1:ptr = OpVariable %stack.0     ; a double            %1:ptr = OpVariable %stack.0
//! %2:i32 = OpLoad %1                              =>     %3:ptr = OpBitcast %1 :: (i32)
//!                                                        %2:i32 = OpLoad %3
//! ```
//!
//! A first walk, with definitions before their uses, settles the type of each phi, select and storage-class cast as that
//! of its first operand. A second converts the operands that disagree, each once, right after its definition. Vulkan's
//! pointers are logical: they have no address, so one can only be led to a member, and anything else is refused.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::diagnostic::Result;
use crate::ir::{Attributes, Editor, Header, Inst, Operand, Type, Value, explain};
use crate::pipeline::{Context, Pass, Phase, Rule};
use crate::targets::spirv::Spirv;
use crate::targets::spirv::instructions::*;
use crate::targets::spirv::pointees::{self, passes_pointee_on, path_to};

pub const POINTER_CASTS: Pass = Pass {
    id: "spirv-pointer-casts",
    title: "Cast pointers",
    explanation: "A SPIR-V load must read exactly the type that its pointer points at, and a call must pass exactly the \
        pointer that the callee takes. Where inference left the two apart, this pass leads the pointer to the member \
        that lies there, or else casts it. It runs after selection, because the legalizer changes what is accessed.",
    phase: Phase::Finish,
    rules: &[&[INHERIT, ENTER, CAST, REINTERPRET]],
    function: Some(run),
    ..Pass::REQUIRED
};

const INHERIT: Rule = Rule::essential("inherit-pointee", "The result points at what its first operand does.");
const ENTER: Rule =
    Rule::essential("enter-member", "A member of the needed type lies there, so an access chain leads to it.");
const CAST: Rule = Rule::essential("cast-pointer", "No member of the needed type lies there, so the pointer is cast.");
const REINTERPRET: Rule = Rule::essential(
    "cast-value",
    "A shader cannot cast a pointer, so it accesses the member there and casts the value.",
);

const LOGICAL_HELP: &str =
    "a shader's pointers can only lead from a variable to its members; `spirv64` has no such limit";

struct Caster<'a, 'f> {
    edit: &'a mut Editor<'f>,
    header: &'a Header,
    target: &'a Spirv,
    pointees: SecondaryMap<Value, Option<Type>>,
    conversions: FxHashMap<(Operand, Type), Operand>,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let cfg = cx.cfg(edit);
    let blocks = cfg.reverse_postorder().iter().copied().chain(edit.blocks().filter(|&block| !cfg.is_reachable(block)));
    let has_pointers = |&inst: &Inst| edit.operands(inst).iter().any(|&operand| edit.ty(operand).is_pointer());
    let insts: Vec<Inst> = edit.insts_in(blocks).filter(has_pointers).collect();
    let (header, target) = (cx.header, cx.subtarget());
    let mut caster = Caster { edit, header, target, pointees: SecondaryMap::new(), conversions: FxHashMap::default() };
    for &inst in &insts {
        caster.settle_results(inst);
    }
    for &inst in &insts {
        if target.is_vulkan {
            caster.check_logical(inst)?;
            caster.reinterpret(inst);
        }
        caster.convert_operands(inst)?;
    }
    Ok(())
}

impl Caster<'_, '_> {
    /// `None` for null and undefined pointers, which are declared with whatever type is needed.
    fn pointee(&self, pointer: Operand) -> Option<Type> {
        match pointer {
            Operand::Value(value) => self.pointees[value],
            Operand::Global(_, global, _) => Some(self.header[global].variable()?.ty),
            _ => None,
        }
    }

    fn settle_results(&mut self, inst: Inst) {
        if self.edit.opcode(inst) == OpFunctionParameter {
            let parameters = pointees::parameters(self.header, self.target, self.edit.global);
            for (value, parameter) in self.edit.defs(inst).iter().filter_map(|def| def.value()).zip(parameters) {
                self.pointees[value] = parameter.ty.is_pointer().then_some(parameter.pointee);
            }
            return;
        }
        if passes_pointee_on(self.edit.opcode(inst)) {
            let first = self.edit.sources(inst).iter().find_map(|&source| self.pointee(source));
            if let Some(ty) = first.filter(|&ty| ty != Type::VOID) {
                let attributes = Attributes { ty, ..self.edit.attributes(inst) };
                self.edit.derive_from(inst).set_attributes(inst, attributes);
                explain!(self.edit, INHERIT.id, "{}", INHERIT.explanation);
            }
        }
        for value in self.edit.defs(inst).iter().filter_map(|def| def.value()) {
            if self.edit.ty(value).is_pointer() {
                self.pointees[value] = Some(pointees::of_result(self.header, self.edit, inst));
            }
        }
    }

    fn convert_operands(&mut self, inst: Inst) -> Result<()> {
        let wanted = pointees::wanted(self.header, self.target, self.edit, inst);
        for index in 0..self.edit.sources(inst).len() {
            let pointer = self.edit.source(inst, index);
            let Some(has) = self.pointee(pointer) else { continue };
            let is_inside = matches!(pointer, Operand::Global(_, _, offset) if offset != 0);
            let needs = wanted.at(index).unwrap_or(if is_inside { Type::I8 } else { has });
            if needs != has || is_inside {
                let (converted, rule) = self.convert(pointer, has, needs, inst);
                let (has, needs) = (self.header.type_name(has), self.header.type_name(needs));
                if self.target.is_vulkan && (rule.id == CAST.id || self.edit.opcode(inst) == OpFunctionCall) {
                    let message = format!("Vulkan cannot use a pointer to {has} as a pointer to {needs}");
                    return Err(self.edit.error(inst, message).with_help(LOGICAL_HELP));
                }
                self.edit.set_source(inst, index, converted);
                explain!(self.edit, rule.id, "A pointer to {has} is used as one to {needs}. {}", rule.explanation);
            }
        }
        Ok(())
    }

    fn convert(&mut self, pointer: Operand, has: Type, needs: Type, user: Inst) -> (Operand, Rule) {
        let ty = self.edit.ty(pointer);
        let (start, offset) = match pointer {
            Operand::Global(_, global, offset) => (Operand::Global(ty, global, 0), offset),
            _ => (pointer, 0),
        };
        let path = u64::try_from(offset).ok().and_then(|offset| path_to(self.header, has, offset, &|it| it == needs));
        let path = path.filter(|(_, reached)| *reached == needs).map(|(path, _)| path);
        let rule = if path.is_some() { ENTER } else { CAST };
        let anchor = self.edit.definition(pointer).or(self.edit.first(self.edit.entry())).unwrap_or(user);
        let edit = self.edit.after(anchor).derive_from(user);
        let typed = |ty| Attributes { ty, ..Attributes::default() };
        let converted = self.conversions.entry((pointer, needs)).or_insert_with(|| match path {
            Some(path) => edit.build_with(OpInBoundsAccessChain, ty, &[&[start], &path[..]].concat(), typed(has)),
            None if offset == 0 => edit.build_with(OpBitcast, ty, &[start], typed(needs)),
            None => {
                let bytes = edit.build_with(OpBitcast, ty, &[start], typed(Type::I8));
                let moved = edit.build_with(
                    OpPtrAccessChain,
                    ty,
                    &[bytes, Operand::int(Type::I32, offset.into())],
                    typed(Type::I8),
                );
                if needs == Type::I8 { moved } else { edit.build_with(OpBitcast, ty, &[moved], typed(needs)) }
            }
        });
        (*converted, rule)
    }

    fn check_logical(&self, inst: Inst) -> Result<()> {
        let edit = &*self.edit;
        let is_pointer = |&operand: &Operand| edit.ty(operand).is_pointer();
        let is_member =
            |&operand: &Operand| edit.definition(operand).is_some_and(|it| is_access_chain(edit.opcode(it)));
        let is_null = |&operand: &Operand| is_pointer(&operand) && self.pointee(operand).is_none();
        let (sources, makes_pointer) = (edit.sources(inst), edit.defs(inst).iter().any(is_pointer));
        let deed = match edit.opcode(inst) {
            OpFunctionCall if sources[2..].iter().any(is_member) => "pass a pointer to a member",
            OpFunctionCall if sources[2..].iter().any(is_null) => "pass a null pointer",
            OpFunctionCall if makes_pointer => "return a pointer",
            OpFunctionParameter | OpFunctionCall | OpVariable => return Ok(()),
            _ if sources.iter().any(is_null) => "use a null or undefined pointer",
            OpAccessChain | OpInBoundsAccessChain => return Ok(()),
            OpPtrAccessChain | OpInBoundsPtrAccessChain => "step a pointer from one object to another",
            OpLoad | OpStore if edit.attributes(inst).ty.is_pointer() => "keep a pointer in memory",
            opcode if matches!(opcode, OpLoad | OpStore) || is_atomic(opcode) => return Ok(()),
            opcode if passes_pointee_on(opcode) => "choose between pointers at run time",
            OpReturnValue => "return a pointer",
            _ => "compare or convert a pointer",
        };
        Err(edit.error(inst, format!("a Vulkan shader cannot {deed}")).with_help(LOGICAL_HELP))
    }

    /// Turns a load or store of one number into that of another of the same width, if that is what lies there.
    fn reinterpret(&mut self, inst: Inst) -> Option<()> {
        let (opcode, access) = (self.edit.opcode(inst), self.edit.attributes(inst));
        let pointer = Some(*self.edit.sources(inst).first()?).filter(|_| matches!(opcode, OpLoad | OpStore))?;
        let (has, offset) =
            (self.pointee(pointer)?, if let Operand::Global(.., offset) = pointer { offset as u64 } else { 0 });
        path_to(self.header, has, offset, &|ty| ty == access.ty).filter(|(_, reached)| *reached != access.ty)?;
        let is_as_wide = |ty: Type| ty.bits() == access.ty.bits() && ty.bits() > 0;
        let (_, ty) = path_to(self.header, has, offset, &is_as_wide).filter(|(_, reached)| is_as_wide(*reached))?;
        if opcode == OpLoad {
            let (result, loaded) = (self.edit.defs(inst)[0], self.edit.new_value(ty).into());
            self.edit.set_operand(inst, 0, loaded);
            self.edit.after(inst).emit(OpBitcast, &[result], &[loaded]);
        } else {
            let value = self.edit.source(inst, 1);
            let stored = self.edit.before(inst).build(OpBitcast, ty, &[value]);
            self.edit.set_source(inst, 1, stored);
        }
        self.edit.set_attributes(inst, Attributes { ty, ..access });
        explain!(self.edit, REINTERPRET.id, "{}", REINTERPRET.explanation);
        Some(())
    }
}
