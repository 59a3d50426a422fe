//! `spirv-pointee-types`: infers what opaque pointers point at, and rewrites byte offsets as walks through those types.
//!
//! ```text
//! %o = shl i64 %i, 2                                 define void @f(ptr %p, …) !spirv.pointees !{float poison, …}
//! %a = getelementptr i8, ptr %p, i64 %o       =>     %a = getelementptr float, ptr %p, i64 %i
//! %x = load float, ptr %a                            %x = load float, ptr %a
//! ```
//!
//! Types flow both ways. Backward, each use *demands* a type of its pointer; a parameter gets the type demanded of it.
//! Forward, variables and parameters *have* a type, and each address computed from one is rewritten to start from that
//! type and to end at the demanded one. Whatever still disagrees gets a cast after selection. A shader has no casts, so
//! there this pass is what makes optimised IR compile at all.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::analysis::KnownBits;
use crate::builtins::callee;
use crate::diagnostic::Result;
use crate::ir::{Attributes, Editor, Flags, Function, GlobalId, Header, Inst, Metadata, Operand, Operands, Type};
use crate::ir::{TypeKind, Value, decline, explain, op};
use crate::pipeline::{Context, ModuleEditor, Pass, Plan, Rule};
use crate::targets::spirv::Spirv;
use crate::targets::spirv::pointees::{METADATA, constant_offset, member_at, of_parameter, path_to, variable_type};
use crate::targets::spirv::types::{Fit, fit};

pub const POINTEE_TYPES: Pass = Pass {
    id: "spirv-pointee-types",
    title: "Infer pointee types",
    explanation: "LLVM's pointers are opaque, but each of SPIR-V's points at one type. This pass gives each pointer \
        parameter the type that its uses ask for, and turns the byte offsets that the optimiser left back into walks \
        through arrays and structs, so that few pointers need a cast.",
    rules: &[&[PARAMETER, TYPED_ADDRESS]],
    module: Some(infer_parameters),
    function: Some(run),
    ..Pass::REQUIRED
};

const PARAMETER: Rule = Rule::essential("parameter-pointee", "A parameter points at the type that its uses ask for.");
const TYPED_ADDRESS: Rule =
    Rule::essential("typed-address", "An address is computed through the type that its base points at.");

/// What the uses of a pointer would like it to point at; void if they do not say.
#[derive(Clone, Copy, Default)]
struct Demand {
    ty: Type,
    /// They step from it to other objects of that type, so it is the start of an array.
    is_stepped: bool,
}

/// Walks backward, so that the first use has the last word, except that an aggregate says more than its members.
fn demands(header: &Header, target: &Spirv, function: &Function) -> SecondaryMap<Value, Demand> {
    let mut demands: SecondaryMap<Value, Demand> = SecondaryMap::new();
    let blocks = std::iter::successors(function.last_block(), |&block| function.previous_block(block));
    for inst in blocks.flat_map(|block| function.insts_backward(block)) {
        let (opcode, sources, ty) = (function.opcode(inst), function.sources(inst), function.attributes(inst).ty);
        let of_result = function.result(inst).map_or(Demand::default(), |result| demands[result]);
        for (index, &source) in sources.iter().enumerate() {
            let Some(pointer) = source.value().filter(|&value| function.ty(value).is_pointer()) else { continue };
            let exactly = |ty| Demand { ty, is_stepped: false };
            let demand = match (opcode, index) {
                (op::LOAD | op::CMPXCHG, 0) | (op::STORE | op::ATOMICRMW, 1) => exactly(ty),
                (op::GEP, _) if ty == Type::I8 => Demand { is_stepped: true, ..of_result },
                (op::GEP, _) => Demand { ty, is_stepped: sources.get(1).is_some_and(|first| !first.is_zero()) },
                (op::PHI | op::SELECT | op::FREEZE | op::ADDRSPACE_CAST | op::BITCAST, _) => of_result,
                (op::CALL, 2..) if let Some(callee) = callee(function, inst) => {
                    match of_parameter(header, callee, index - 2) {
                        Type::I8 => continue,
                        ty => exactly(ty),
                    }
                }
                _ => continue,
            };
            let old = demands[pointer];
            let says_more = demand.ty.is_aggregate() || !old.ty.is_aggregate();
            if says_more && demand.ty != Type::VOID && fit(header, target, demand.ty) == Fit::Plain {
                demands[pointer] =
                    Demand { is_stepped: demand.is_stepped || old.is_stepped && old.ty == demand.ty, ..demand };
            }
        }
    }
    demands
}

/// Callees first, as far as the order of the module allows: a second round serves the callers of later functions.
fn infer_parameters(module: &mut ModuleEditor) -> Result<Plan> {
    let target: &Spirv = module.target.downcast();
    let passed = if target.is_vulkan { passed_variables(module) } else { FxHashMap::default() };
    let is_open = |function: &&Function| function.parameters().iter().any(|&each| function.ty(each).is_pointer());
    let makes_calls = |function: &&Function| function.all_insts().any(|inst| function.opcode(inst) == op::CALL);
    let functions = module.functions.iter().filter(is_open);
    for function in functions.clone().chain(functions.filter(makes_calls).rev()) {
        let demands = demands(module.header(), target, function);
        let pointees = function.parameters().iter().enumerate().map(|(index, parameter)| {
            let demanded = parameter.value().map(|value| demands[value].ty).filter(|&ty| ty != Type::VOID);
            passed.get(&(function.global, index)).copied().or(demanded)
        });
        record(module, function, pointees.collect());
    }
    Ok(None)
}

/// A shader can pass only whole variables, so there a parameter points at what its callers give it.
fn passed_variables(module: &ModuleEditor) -> FxHashMap<(GlobalId, usize), Type> {
    let mut passed = FxHashMap::default();
    for function in module.functions {
        for (call, callee) in function.all_insts().filter_map(|inst| Some((inst, callee(function, inst)?))) {
            for (index, &argument) in function.sources(call)[2..].iter().enumerate() {
                passed.extend(variable_type(module.header(), function, argument).map(|ty| ((callee, index), ty)));
            }
        }
    }
    passed
}

fn record(module: &mut ModuleEditor, function: &Function, pointees: Vec<Option<Type>>) {
    let (header, id) = (module.header(), function.global);
    let stated = &header.prototype(function).signature.parameters;
    let is_news = |(index, pointee): (usize, &Option<Type>)| {
        stated[index].pointee == Type::VOID && pointee.is_some_and(|ty| ty != of_parameter(header, id, index))
    };
    let news: Vec<usize> = pointees.iter().enumerate().filter(|&each| is_news(each)).map(|(index, _)| index).collect();
    for &index in &news {
        let (parameter, ty) = (function.show(function.parameters()[index]), pointees[index].unwrap_or_default());
        let message = format!("{parameter} is used as a pointer to {}", module.header().type_name(ty));
        module.remark(&PARAMETER, true, Some(id), format_args!("{message}"));
    }
    if !news.is_empty() {
        let header = module.header_mut();
        let node = pointees.iter().map(|ty| ty.map_or(Metadata::Null, |ty| Metadata::Constant(Operand::Poison(ty))));
        let node = header.metadata.push(node.collect());
        header[id].metadata.retain(|(name, _)| &**name != METADATA);
        header[id].metadata.push((METADATA.into(), node));
    }
}

struct Retyper<'a, 'f> {
    edit: &'a mut Editor<'f>,
    header: &'a Header,
    is_vulkan: bool,
    demands: SecondaryMap<Value, Demand>,
    /// What each pointer points at; void where that is not known.
    pointees: SecondaryMap<Value, Type>,
    /// Byte offsets that were already divided by a size.
    quotients: FxHashMap<(Value, u64), Operand>,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let (header, target): (_, &Spirv) = (cx.header, cx.subtarget());
    if !(target.is_vulkan || cx.optimizes()) || !edit.all_insts().any(|inst| edit.opcode(inst) == op::GEP) {
        return Ok(());
    }
    let insts: Vec<Inst> = edit.insts_in(cx.cfg(edit).reverse_postorder()).collect();
    let (demands, is_vulkan) = (demands(header, target, edit), target.is_vulkan);
    let mut retyper =
        Retyper { edit, header, is_vulkan, demands, pointees: SecondaryMap::new(), quotients: FxHashMap::default() };
    for (index, parameter) in retyper.edit.parameters().iter().filter_map(|each| each.value()).enumerate() {
        retyper.pointees[parameter] = of_parameter(header, retyper.edit.global, index);
    }
    for inst in insts {
        if let Some(result) = retyper.edit.result(inst).filter(|&result| retyper.edit.ty(result).is_pointer()) {
            retyper.visit(inst, result);
        }
    }
    Ok(())
}

impl Retyper<'_, '_> {
    fn pointee(&self, pointer: Operand) -> Option<Type> {
        let known = pointer.value().map(|value| self.pointees[value]).filter(|&ty| ty != Type::VOID);
        known.or_else(|| variable_type(self.header, self.edit, pointer))
    }

    fn visit(&mut self, inst: Inst, result: Value) {
        match self.edit.opcode(inst) {
            op::GEP => {
                self.retype(inst, self.demands[result]);
                let path = self.edit.sources(inst).get(2..).unwrap_or(&[]);
                self.pointees[result] = member_at(self.header, self.edit.attributes(inst).ty, path);
            }
            op::PHI | op::SELECT | op::FREEZE | op::ADDRSPACE_CAST | op::BITCAST => {
                let first = self.edit.sources(inst).iter().find_map(|&source| self.pointee(source));
                self.pointees[result] = first.unwrap_or_default();
            }
            _ => {}
        }
    }

    fn retype(&mut self, gep: Inst, demand: Demand) {
        let (old, attributes) = (Operands::from_slice(self.edit.sources(gep)), self.edit.attributes(gep));
        let Some(whole) = self.pointee(old[0]).filter(|_| old.len() > 1) else { return };
        let mut attributes = Attributes { ty: whole, ..attributes };
        let indices = match constant_offset(self.header, self.edit.attributes(gep).ty, &old[1..]) {
            _ if whole == self.edit.attributes(gep).ty => Some(Operands::from_slice(&old[1..])),
            Some(offset) => {
                // Stepping back by whole objects may leave the allocation before the member's offset returns into it.
                if offset < 0 && !offset.unsigned_abs().is_multiple_of(self.header.size_of(whole)) {
                    attributes.flags -= Flags::PROMISES;
                }
                self.fixed_walk(whole, offset, demand, self.edit.ty(old[1]))
            }
            None => self.variable_walk(gep, whole, demand, &mut attributes.flags),
        };
        let Some(mut sources) = indices else {
            let whole = self.header.type_name(whole);
            decline!(
                self.edit,
                TYPED_ADDRESS.id,
                gep,
                "the offset does not follow the {whole} that the base points at"
            );
            return;
        };
        sources.insert(0, old[0]);
        if self.is_vulkan {
            self.join_with_base(gep, &mut sources, &mut attributes);
        }
        if sources != old || attributes != self.edit.attributes(gep) {
            self.edit.before(gep).rewrite(gep, op::GEP, &sources);
            self.edit.set_attributes(gep, attributes);
            self.edit.remove_unused(&old, Some(gep));
            explain!(
                self.edit,
                TYPED_ADDRESS.id,
                "the address is computed through the {} at its base",
                self.header.type_name(attributes.ty)
            );
        }
    }

    /// The indices of the member at a constant offset. A shader cannot step on from an element, so it stops at the array.
    fn fixed_walk(&self, whole: Type, offset: i64, demand: Demand, index_type: Type) -> Option<Operands> {
        let size = i64::try_from(self.header.size_of(whole)).ok().filter(|&size| size > 0)?;
        let is_array_of_it =
            |ty: Type| ty.kind() == TypeKind::Array && self.header.types.member(ty, 0) == Some(demand.ty);
        let suits = |ty| ty == demand.ty || self.is_vulkan && demand.is_stepped && is_array_of_it(ty);
        let (mut path, _) = path_to(self.header, whole, offset.rem_euclid(size) as u64, &suits)?;
        let steps = offset.div_euclid(size);
        let index_type = if i32::try_from(steps).is_ok() && index_type == Type::I32 { Type::I32 } else { Type::I64 };
        path.insert(0, Operand::int(index_type, steps));
        Some(path)
    }

    /// The indices for an address whose first index is not constant, and which walks another type than its base has.
    fn variable_walk(&mut self, gep: Inst, whole: Type, demand: Demand, flags: &mut Flags) -> Option<Operands> {
        let (walked, indices) = (self.edit.attributes(gep).ty, Operands::from_slice(&self.edit.sources(gep)[1..]));
        // The walked type may be a plain array of bytes, which LLVM uses to say only how far each step goes.
        let is_bytes =
            self.header.types.member(walked, 0).filter(|_| walked.is_aggregate()).unwrap_or(walked) == Type::I8;
        let may_enter = self.is_vulkan || flags.contains(Flags::INBOUNDS) && self.is_variable(self.edit.source(gep, 0));
        let entry = |unit| self.array_of(whole, unit).filter(|_| may_enter);
        if let Some(mut path) = entry(walked) {
            path.extend(indices);
            return Some(path);
        }
        let (&[offset], true) = (&indices[..], is_bytes && walked.kind() != TypeKind::Struct) else { return None };
        let element = self.header.types.member(whole, 0).unwrap_or(whole);
        let choices = [(whole, Some(Operands::new())), (element, entry(element)), (demand.ty, entry(demand.ty))];
        choices.into_iter().find_map(|(unit, path)| {
            let (mut path, stride, size) = (path?, self.header.size_of(walked), self.header.size_of(unit));
            path.push(if stride == size {
                offset
            } else if stride == 1 {
                self.divide(offset, size, flags)?
            } else {
                return None;
            });
            Some(path)
        })
    }

    fn is_variable(&self, pointer: Operand) -> bool {
        variable_type(self.header, self.edit, pointer).is_some()
    }

    /// The zeros that lead from a pointer to `whole` into an array of `unit` at its start. A kernel's index may run on
    /// past a member, so only a shader enters structs.
    fn array_of(&self, mut whole: Type, unit: Type) -> Option<Operands> {
        let mut path = Operands::from_slice(&[Operand::zero(Type::I32)]);
        while self.is_vulkan && whole.kind() == TypeKind::Struct {
            whole = self.header.types.member(whole, 0)?;
            path.push(Operand::zero(Type::I32));
        }
        (whole.kind() != TypeKind::Struct && self.header.types.member(whole, 0)? == unit).then_some(path)
    }

    /// A byte offset in units of `size`, if it is a whole number of them.
    fn divide(&mut self, offset: Operand, size: u64, flags: &mut Flags) -> Option<Operand> {
        let (ty, inst) = (self.edit.ty(offset), self.edit.definition(offset).filter(|_| size > 0)?);
        let key = (offset.value()?, size);
        let (opcode, operands) = (self.edit.opcode(inst), self.edit.unpack(inst));
        let constant = operands.and_then(|[_, right]| right.as_signed());
        let factor = match (opcode, constant) {
            (op::SHL, Some(count @ 0..63)) => Some(1 << count),
            (op::MUL, factor) => factor,
            _ => None,
        };
        let wraps = !self.edit.flags(inst).contains(Flags::NSW);
        let is_full_width = ty.bits() == self.header.bits_of(Type::PTR);
        let factor = factor.filter(|factor| factor % size as i64 == 0 && (is_full_width || !wraps));
        let shift = Some(size.ilog2()).filter(|_| size.is_power_of_two());
        let (opcode, left, right) = match (factor, operands, constant) {
            (Some(factor), Some([index, _]), _) => {
                // The bytes may have wrapped back into the object, where the count of units does not.
                flags.remove(if wraps { Flags::PROMISES } else { Flags::empty() });
                (op::MUL, index, factor / size as i64)
            }
            _ if KnownBits::of(self.edit, offset).trailing_zeros() < shift? || ty.bits() <= shift? => return None,
            (_, Some([whole, _]), Some(count))
                if opcode == op::ASHR && (0..i64::from(ty.bits() - shift?)).contains(&count) =>
            {
                (op::ASHR, whole, count + i64::from(shift?))
            }
            _ => (op::ASHR, offset, shift?.into()),
        };
        let build = || match (opcode, right) {
            (op::MUL, 1) => left,
            (op::MUL, 2..) if right.count_ones() == 1 => {
                self.edit.after(inst).binary_int(op::SHL, left, right.ilog2().into())
            }
            _ => self.edit.after(inst).binary_int(opcode, left, right),
        };
        Some(*self.quotients.entry(key).or_insert_with(build))
    }

    /// A shader cannot step from one element to another, so the step is added to the index that chose the element.
    fn join_with_base(&mut self, gep: Inst, sources: &mut Operands, attributes: &mut Attributes) -> Option<()> {
        let base =
            self.edit.definition(sources[0]).filter(|&it| self.edit.opcode(it) == op::GEP && !sources[1].is_zero())?;
        let (mut joined, walked) = (Operands::from_slice(self.edit.sources(base)), self.edit.attributes(base).ty);
        let last = joined.pop().filter(|_| joined.len() >= 2)?;
        (member_at(self.header, walked, &joined[2..]).kind() != TypeKind::Struct).then_some(())?;
        let ty = self.edit.ty(last).max(self.edit.ty(sources[1]));
        let terms = [last, sources[1]].map(|term| self.edit.before(gep).resize(op::SEXT, term, ty));
        joined.push(self.edit.fold(op::ADD, ty, &terms).unwrap_or_else(|| self.edit.build(op::ADD, ty, &terms)));
        joined.extend_from_slice(&sources[2..]);
        (*sources, attributes.ty) = (joined, walked);
        Some(())
    }
}
