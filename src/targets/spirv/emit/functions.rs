//! Writes function definitions, and declares the functions that they import.

use cranelift_entity::SecondaryMap;

use super::{Arg, Args, Emitter, Id, Section, Word, word};
use crate::ir::{Block, Function, FunctionFlags, GlobalId, Inst, Parameter, ParameterFlags, Value};
use crate::pipeline::Mark;
use crate::targets::spirv::instructions::OpFunctionParameter;
use crate::targets::spirv::pointees::{self, Parameters};
use crate::targets::spirv::types::pieces;

const MAX_PARAMETERS: usize = 255;

const PARAMETER_ATTRIBUTES: [(ParameterFlags, Word); 7] = [
    (ParameterFlags::ZEROEXT, word!(FunctionParameterAttribute::Zext)),
    (ParameterFlags::SIGNEXT, word!(FunctionParameterAttribute::Sext)),
    (ParameterFlags::BYVAL, word!(FunctionParameterAttribute::ByVal)),
    (ParameterFlags::SRET, word!(FunctionParameterAttribute::Sret)),
    (ParameterFlags::NOALIAS, word!(FunctionParameterAttribute::NoAlias)),
    (ParameterFlags::NOCAPTURE, word!(FunctionParameterAttribute::NoCapture)),
    (ParameterFlags::READONLY, word!(FunctionParameterAttribute::NoWrite)),
];

/// The function being written, with the ids that its values and blocks have got so far.
pub(super) struct Body<'a> {
    pub function: &'a Function,
    pub values: SecondaryMap<Value, Id>,
    pub blocks: SecondaryMap<Block, Id>,
}

impl Emitter<'_> {
    pub(super) fn function(&mut self, function: &Function) {
        let global = function.global;
        (self.current, self.location) = (Some(global), self.header[global].location);
        self.constant_ids.clear();
        let mut body = Body { function, values: SecondaryMap::new(), blocks: SecondaryMap::new() };

        if let Some(text) = &mut self.bodies.text {
            text.push('\n');
        }
        self.mark(None);
        let parameters = self.open_function(global, |emitter| &mut emitter.bodies);
        for block in function.blocks() {
            self.mark(None);
            let label = self.block_id(&mut body, block);
            self.bodies.put(word!(Op::Label), None, Some(label), &[]);
            for inst in function.insts(block) {
                if function.opcode(inst) == OpFunctionParameter {
                    let values = function.defs(inst).iter().filter_map(|def| def.value());
                    values.zip(&parameters).for_each(|(value, &id)| body.values[value] = id);
                } else {
                    self.location = function.location(inst).or(self.location);
                    self.mark(Some(inst));
                    self.instruction(&mut body, inst);
                }
            }
        }
        self.mark(None);
        self.bodies.state(word!(Op::FunctionEnd), &[]);
        self.check_lengths();
    }

    fn mark(&mut self, inst: Option<Inst>) {
        if let Some(marks) = &mut self.marks {
            marks.push(Mark { offset: self.bodies.text_length(), global: self.current, inst });
        }
    }

    pub(super) fn block_id(&mut self, body: &mut Body, block: Block) -> Id {
        if body.blocks[block] == 0 {
            body.blocks[block] = self.new_id();
        }
        body.blocks[block]
    }

    pub(super) fn value_id(&mut self, body: &mut Body, value: Value) -> Id {
        if body.values[value] == 0 {
            body.values[value] = self.new_id();
        }
        body.values[value]
    }

    /// The id of a function that is called. One without a body is declared the first time.
    pub(super) fn callee_id(&mut self, global: GlobalId) -> Id {
        self.refer_to(global);
        if self.global_ids[global] == 0 && self.header[global].is_declaration() {
            self.open_function(global, |emitter| &mut emitter.imports);
            self.imports.state(word!(Op::FunctionEnd), &[]);
            // Nothing is known of its arithmetic.
            self.references[global].is_strict = true;
        }
        self.function_id(global)
    }

    fn function_id(&mut self, global: GlobalId) -> Id {
        if self.global_ids[global] == 0 {
            self.global_ids[global] = self.new_id();
        }
        self.global_ids[global]
    }

    /// Writes `OpFunction` and the parameters into a section, and gives the parameters' ids.
    fn open_function(&mut self, id: GlobalId, section: fn(&mut Self) -> &mut Section) -> Vec<Id> {
        let global = &self.header[id];
        let Some(prototype) = global.prototype() else { return Vec::new() };
        let parameters: Parameters = pointees::parameters(self.header, self.target, id);
        if parameters.len() > MAX_PARAMETERS {
            self.refuse(format!("`@{}` needs more than the 255 parameters that SPIR-V allows", global.name));
        }
        let result_type = self.results_type(&pieces(self.header, self.target, prototype.signature.result.ty));
        let mut types = Args::from_slice(&[Arg::Id(result_type)]);
        types.extend(parameters.iter().map(|each| Arg::Id(self.pointing_type_id(each.ty, each.pointee))));
        let function_type = self.declare(word!(Op::TypeFunction), None, &types);

        let function = self.function_id(id);
        self.name(function, &global.name);
        self.link(function, global);
        let control = match prototype.flags {
            flags if flags.contains(FunctionFlags::ALWAYSINLINE) => 1,
            flags if flags.contains(FunctionFlags::NOINLINE) => 2,
            _ => 0,
        };
        let args = [Arg::Mask(control, &["Inline", "DontInline"]), Arg::Id(function_type)];
        section(self).put(word!(Op::Function), Some(result_type), Some(function), &args);

        let declare = |parameter: &Parameter| {
            let (type_id, result) = (self.pointing_type_id(parameter.ty, parameter.pointee), self.new_id());
            section(self).put(word!(Op::FunctionParameter), Some(type_id), Some(result), &[]);
            self.decorate_parameter(result, parameter);
            result
        };
        parameters.iter().map(declare).collect()
    }

    fn decorate_parameter(&mut self, id: Id, parameter: &Parameter) {
        if self.target.is_vulkan {
            if parameter.flags.contains(ParameterFlags::BYVAL) {
                self.refuse("Vulkan has no `byval` parameters; pass the value itself");
            }
            return;
        }
        for (flag, attribute) in PARAMETER_ATTRIBUTES {
            if parameter.flags.contains(flag) {
                self.decorate(id, word!(Decoration::FuncParamAttr), &[Arg::Word(attribute)]);
            }
        }
        if parameter.ty.is_pointer() {
            self.align(id, parameter.align);
        }
    }
}
