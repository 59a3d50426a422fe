//! `irtranslator`: LLVM IR becomes generic machine IR.
//!
//! ```text
//! %p = getelementptr float, ptr %base, i64 %i          %2:i64 = G_SHL %1, 2
//! %x = load float, ptr %p                        =>    %3:i64 = G_ADD %0, %2
//!                                                      %4:float = G_LOAD %3
//! ```
//!
//! Most instructions only change their name. What a machine has no notion of goes: pointers become integers, address
//! arithmetic is spelled out, stack objects become frame slots, and aggregates fall into their leaves.

mod addresses;
mod aggregates;
mod constants;

use cranelift_entity::SecondaryMap;

use crate::diagnostic::Result;
use crate::ir::{Attributes, Editor, Inst, Operand, Operands, Type, TypeKind, Value, explain, op};
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const IRTRANSLATOR: Pass = Pass {
    id: "irtranslator",
    title: "Translate to machine IR",
    explanation: "Turns LLVM IR into generic machine IR, which is still the same for every target. Most instructions \
        map one to one. Address arithmetic is spelled out with shifts and additions, each fixed-size alloca becomes a \
        slot of the frame, and a struct or array value becomes one virtual register for each of its members.",
    phase: Phase::Select,
    rules: &[&[TRANSLATE, ADDRESS, FRAME_SLOT, LEAVES]],
    function: Some(run),
    ..Pass::REQUIRED
};

const TRANSLATE: Rule =
    Rule::essential("translate", "An instruction becomes the generic operation that means the same.");
const ADDRESS: Rule =
    Rule::essential("address-arithmetic", "An address is its base plus each index times the size of what it counts.");
const FRAME_SLOT: Rule = Rule::essential("frame-slot", "An alloca of fixed size in the entry block is a frame slot.");
const LEAVES: Rule = Rule::essential("split-aggregate", "No register holds an aggregate, so each member gets its own.");

struct Translator<'a, 'f> {
    edit: &'a mut Editor<'f>,
    cx: &'a Context<'a>,
    keeps_types: bool,
    /// Where the leaves of each aggregate value start in `leaves`.
    first_leaf: SecondaryMap<Value, u32>,
    leaves: Vec<Operand>,
    /// A phi's operands may come from later blocks, so they are translated last.
    phis: Vec<Inst>,
    lifetime_markers: Vec<Inst>,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    crate::passes::prepare::remove_unreachable_blocks(edit, cx);
    let cfg = cx.cfg(edit);
    let mut insts = Vec::with_capacity(edit.size());
    insts.extend(edit.insts_in(cfg.reverse_postorder()));
    let mut translator = Translator {
        edit,
        cx,
        keeps_types: cx.target.keeps_types(),
        first_leaf: SecondaryMap::new(),
        leaves: Vec::new(),
        phis: Vec::new(),
        lifetime_markers: Vec::new(),
    };
    for &inst in &insts {
        translator.note_address_spaces(inst);
    }
    for inst in insts {
        if !translator.edit.is_removed(inst) {
            translator.translate(inst)?;
        }
    }
    translator.finish_phis()?;
    translator.attach_lifetime_markers();
    edit.renumber();
    edit.enter_machine_form(cx.target.instruction_set());
    explain!(edit, TRANSLATE.id, "Every other instruction becomes the generic operation that means the same.");
    Ok(())
}

impl Translator<'_, '_> {
    fn machine_type(&self, ty: Type) -> Type {
        if self.keeps_types { ty } else { self.cx.header.layout().pointer_as_int(ty) }
    }

    fn is_split(&self, ty: Type) -> bool {
        ty.is_aggregate() && !self.cx.target.keeps_aggregate(self.cx.header, ty)
    }

    fn has_split_operand(&self, inst: Inst) -> bool {
        self.edit.operands(inst).iter().any(|&operand| self.is_split(self.edit.ty(operand)))
    }

    fn translate(&mut self, inst: Inst) -> Result<()> {
        self.edit.before(inst);
        let opcode = self.edit.opcode(inst);
        let has_aggregates = self.translate_types(inst)?;
        if opcode == op::PHI {
            self.phis.push(inst);
            return if has_aggregates { self.split_phi(inst) } else { Ok(()) };
        }
        for index in 0..self.edit.sources(inst).len() {
            let source = self.edit.source(inst, index);
            if source.is_constant() {
                let source = self.constant(source)?;
                self.edit.before(inst).set_source(inst, index, source);
            }
        }
        match opcode {
            _ if has_aggregates && self.has_split_operand(inst) => self.split(inst)?,
            _ if has_aggregates => self.separate_results(inst),
            op::ALLOCA => self.alloca(inst)?,
            op::LIFETIME_START | op::LIFETIME_END => self.lifetime_markers.push(inst),
            op::EXTRACT_ELEMENT | op::INSERT_ELEMENT => {
                let last = self.edit.sources(inst).len() - 1;
                let index = self.edit.resize(op::ZEXT, self.edit.source(inst, last), Type::I32);
                self.edit.set_source(inst, last, index);
            }
            _ if self.keeps_types => {}
            op::GEP => self.address(inst),
            op::PTRTOINT | op::INTTOPTR => {
                let resized = self.edit.resize(op::ZEXT, self.edit.source(inst, 0), self.edit.result_type(inst));
                self.edit.substitute(inst, resized);
            }
            op::BITCAST if self.edit.ty(self.edit.source(inst, 0)) == self.edit.result_type(inst) => {
                self.edit.replace(inst, self.edit.source(inst, 0));
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives the results and the accessed memory their machine types, and says whether aggregates are involved.
    fn translate_types(&mut self, inst: Inst) -> Result<bool> {
        let mut has_aggregates = false;
        for index in 0..self.edit.operands(inst).len() {
            let operand = self.edit.operands(inst)[index];
            let ty = self.edit.ty(operand);
            match (ty.kind(), operand) {
                (TypeKind::Struct | TypeKind::Array, _) => has_aggregates = true,
                (TypeKind::Pointer, Operand::Value(value)) if index < self.edit.defs(inst).len() => {
                    self.edit.set_type(value, self.machine_type(ty));
                }
                (TypeKind::Target, _) if !self.keeps_types => {
                    let message = format!("{} has no values of a `target(…)` type", self.cx.target.name());
                    return Err(self.edit.error(inst, message).with_help("compile this module for SPIR-V"));
                }
                _ => {}
            }
        }
        let attributes = self.edit.attributes(inst);
        if attributes.ty != Type::VOID && !matches!(self.edit.opcode(inst), op::GEP | op::ALLOCA) {
            let align = attributes.align.or(self.cx.header.align_of(attributes.ty));
            self.edit.set_attributes(inst, Attributes { ty: self.machine_type(attributes.ty), align, ..attributes });
        }
        Ok(has_aggregates)
    }

    /// A constant that needs instructions gets them at the end of the block that it comes from.
    fn finish_phis(&mut self) -> Result<()> {
        for phi in std::mem::take(&mut self.phis) {
            let ty = self.edit.result_type(phi);
            for (index, (value, from)) in Vec::from_iter(self.edit.incoming(phi)).into_iter().enumerate() {
                if self.is_split(ty) {
                    self.edit.at_end(from).derive_from(phi);
                    let results = self.leaves_of(self.edit.defs(phi)[0])?;
                    for (result, leaf) in results.into_iter().zip(self.leaves_of(value)?) {
                        let leaf_phi = self.edit.definition(result).expect("each leaf has a phi");
                        self.edit.push_sources(leaf_phi, &[leaf, from.into()]);
                    }
                } else if value.is_constant() {
                    self.edit.at_end(from).derive_from(phi);
                    let value = self.constant(value)?;
                    self.edit.set_source(phi, index * 2, value);
                }
            }
            if self.is_split(ty) {
                self.edit.remove(phi);
            }
        }
        Ok(())
    }

    /// Emits an instruction of LLVM IR at the cursor and translates it, leaving the cursor where it was.
    fn build_translated(
        &mut self,
        opcode: crate::ir::Opcode,
        ty: Type,
        sources: &[Operand],
        attributes: Attributes,
    ) -> Result<Operand> {
        let result = self.edit.new_value(ty);
        let inst = self.edit.emit_with(opcode, &[result.into()], sources, attributes);
        // The copy catches the result, whatever it is replaced by.
        let catcher = self.edit.emit(op::COPY, &[], &Operands::from_slice(&[result.into()]));
        self.note_address_spaces(inst);
        self.translate(inst)?;
        let result = self.edit.source(catcher, 0);
        self.edit.after(catcher).remove(catcher);
        Ok(result)
    }
}
