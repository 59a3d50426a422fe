//! `infer-address-spaces`: finds out which memory a generic pointer leads to, and reaches that memory directly.
//!
//! ```text
//! %g = addrspacecast ptr addrspace(3) @tile to ptr
//! %p = getelementptr float, ptr %g, i32 %i      =>    %p = getelementptr float, ptr addrspace(3) @tile, i32 %i
//! %v = load float, ptr %p                             %v = load float, ptr addrspace(3) %p
//! ```
//!
//! Spaces flow forward from casts, stack objects and a kernel's arguments, through `getelementptr`s, phis and selects.
//! Every pointer starts as "not known yet" and only ever becomes less precise, so a loop keeps the space that enters
//! it. The pointers that lead to an access then change type in place, and any other user of one gets a cast.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::atomics::{PRIVATE_ATOMIC, make_plain};
use super::constants::place_for_use;
use super::intrinsics::expand_all_expressions;
use crate::analysis::alias::address_index;
use crate::diagnostic::Result;
use crate::ir::{
    AddressSpace, Attributes, Editor, Function, Inst, Memory, Operand, ParameterFlags, Type, Value, decline, explain,
    op,
};
use crate::pipeline::{Context, Pass, Rule};

pub const INFER_ADDRESS_SPACES: Pass = Pass {
    id: "infer-address-spaces",
    title: "Infer address spaces",
    explanation: "A generic pointer may lead to any memory, so each access through one costs a check at run time, if \
        the device can do it at all. This pass follows pointers from where their memory is known (a cast, a stack \
        object, a kernel's argument) through address arithmetic, phis and selects, and makes each access name its \
        memory.",
    rules: &[&[SPECIFIC_SPACE, PRIVATE_ATOMIC]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const SPECIFIC_SPACE: Rule = Rule::essential("specific-space", "The pointer can only lead to one kind of memory.");

/// `None` is "not known yet". The generic space itself is "more than one".
type Estimate = Option<AddressSpace>;

/// Sources of one instruction, each with the space that it gets.
type Consumed = smallvec::SmallVec<[(usize, AddressSpace); 2]>;

struct Inference {
    generic: Type,
    generic_space: AddressSpace,
    /// Generic pointers are only a notation on this target: a cast keeps null, and every one that can go must.
    is_notation: bool,
    estimates: Vec<Estimate>,
    /// The pointers to convert, and then what each became.
    wanted: Vec<bool>,
    converted: SecondaryMap<Value, Option<Operand>>,
}

/// The sources from which an instruction's pointer comes.
fn pointer_sources(function: &Function, inst: Inst) -> std::iter::StepBy<std::ops::Range<usize>> {
    match function.opcode(inst) {
        op::GEP | op::FREEZE => (0..1).step_by(1),
        op::SELECT => (1..3).step_by(1),
        op::PHI => (0..function.sources(inst).len()).step_by(2),
        _ => (0..0).step_by(1),
    }
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let Some(generic_space) = cx.target.address_spaces().number(Memory::Generic) else { return Ok(()) };
    expand_all_expressions(edit, &SPECIFIC_SPACE);
    let mut inference = Inference {
        generic: Type::pointer(generic_space),
        generic_space,
        is_notation: generic_space != cx.header.layout().alloca_space,
        estimates: vec![None; edit.value_count()],
        wanted: vec![false; edit.value_count()],
        converted: SecondaryMap::new(),
    };
    let insts = edit.list_insts();
    let pointers = inference.propagate(edit, cx, &insts);
    if pointers.is_empty() {
        return Ok(());
    }
    let consumers: Vec<_> = insts.iter().filter_map(|&inst| Some((inst, inference.claim(edit, cx, inst)?))).collect();
    let pointers: Vec<Value> = pointers.into_iter().filter(|value| inference.wanted[value.index()]).collect();
    inference.convert(edit, &pointers);
    for (inst, consumed) in consumers {
        inference.rewrite_consumer(edit, cx, inst, consumed);
    }
    inference.cast_back(edit, &pointers);
    Ok(())
}

impl Inference {
    fn estimate(&self, operand: Operand) -> Estimate {
        match operand {
            Operand::Value(value) => self.estimates.get(value.index()).copied().unwrap_or(Some(self.generic_space)),
            _ if operand.is_undefined() || operand.is_zero() && self.is_notation => None,
            _ => Some(self.generic_space),
        }
    }

    fn meet(&self, first: Estimate, second: Estimate) -> Estimate {
        if first.zip(second).is_some_and(|(first, second)| first != second) {
            Some(self.generic_space)
        } else {
            first.or(second)
        }
    }

    /// The one space of a generic pointer, if it has one.
    fn known(&self, operand: Operand) -> Option<AddressSpace> {
        self.estimate(operand).filter(|&space| space != self.generic_space)
    }

    fn initial(&self, function: &Function, cx: &Context, inst: Inst, index: usize) -> Estimate {
        let spaces = cx.target.address_spaces();
        let signature = &cx.header.prototype(function).signature;
        let known = match function.opcode(inst) {
            op::GEP | op::FREEZE | op::SELECT | op::PHI => return None,
            op::ADDRSPACE_CAST => function.ty(function.source(inst, 0)).space(),
            op::ALLOCA => spaces.number(Memory::Private),
            op::ARGUMENTS if signature.convention.is_kernel() && signature.parameters[index].pointee == Type::VOID => {
                spaces.number(Memory::Global)
            }
            op::ARGUMENTS
                if !signature.convention.is_kernel()
                    && signature.parameters[index].flags.contains(ParameterFlags::BYVAL) =>
            {
                spaces.number(Memory::Private)
            }
            _ => None,
        };
        known.or(Some(self.generic_space))
    }

    /// Gives all generic pointers, in the order of the listing.
    fn propagate(&mut self, function: &Function, cx: &Context, insts: &[Inst]) -> Vec<Value> {
        let (mut pointers, mut changed) = (Vec::new(), Vec::new());
        for &inst in insts {
            for (index, value) in
                function.defs(inst).iter().enumerate().filter_map(|(index, def)| Some((index, def.value()?)))
            {
                if function.ty(value) == self.generic {
                    let constants = pointer_sources(function, inst)
                        .map(|index| function.source(inst, index))
                        .filter(|source| source.is_constant());
                    let estimate = constants.fold(self.initial(function, cx, inst, index), |so_far, constant| {
                        self.meet(so_far, self.estimate(constant))
                    });
                    self.estimates[value.index()] = estimate;
                    pointers.push(value);
                    changed.push(value);
                }
            }
        }
        while let Some(value) = changed.pop() {
            for user in function.users(value).filter(|&user| pointer_sources(function, user).len() > 0) {
                let Some(result) = function.result(user).filter(|&result| function.ty(result) == self.generic) else {
                    continue;
                };
                let estimate = self.meet(self.estimates[result.index()], self.estimates[value.index()]);
                if std::mem::replace(&mut self.estimates[result.index()], estimate) != estimate {
                    changed.push(result);
                }
            }
        }
        pointers
    }

    /// The sources that an instruction could take in their own space.
    fn consumed(&self, function: &Function, cx: &Context, inst: Inst) -> Consumed {
        let known = |index: usize| Some((index, self.known(function.source(inst, index))?));
        let is_writable = |&(_, space): &(usize, AddressSpace)| {
            !matches!(cx.target.address_spaces().memory(space), Some(Memory::Constant | Memory::Parameter))
        };
        let both = match function.opcode(inst) {
            op::LOAD => [known(0), None],
            op::MEMSET => [known(0).filter(is_writable), None],
            op::MEMCPY | op::MEMMOVE => [known(0).filter(is_writable), known(1)],
            op::ADDRSPACE_CAST => {
                [known(0).filter(|&(_, space)| function.result_type(inst) == Type::pointer(space)), None]
            }
            op::ICMP if function.ty(function.source(inst, 1)) == self.generic => {
                let space = self.meet(self.estimate(function.source(inst, 1)), self.estimate(function.source(inst, 2)));
                let space = space.filter(|&space| space != self.generic_space);
                [1, 2].map(|index| space.map(|space| (index, space)))
            }
            opcode => [address_index(opcode).and_then(known).filter(is_writable), None],
        };
        both.into_iter().flatten().collect()
    }

    /// Marks the pointers that an instruction needs in their own space.
    fn claim(&mut self, edit: &mut Editor, cx: &Context, inst: Inst) -> Option<Consumed> {
        let consumed = self.consumed(edit, cx, inst);
        let mut pending: smallvec::SmallVec<[Operand; 4]> =
            consumed.iter().map(|&(index, _)| edit.source(inst, index)).collect();
        if self.is_notation && pointer_sources(edit, inst).len() > 0 {
            pending.extend(edit.defs(inst).iter().copied());
        }
        while let Some(pointer) = pending.pop() {
            let Some(value) = pointer.value().filter(|_| self.known(pointer).is_some()) else { continue };
            if let Some(definition) =
                edit.definition(value).filter(|_| !std::mem::replace(&mut self.wanted[value.index()], true))
            {
                pending.extend(pointer_sources(edit, definition).map(|index| edit.source(definition, index)));
            }
        }
        let address = address_index(edit.opcode(inst)).map(|index| edit.source(inst, index));
        if let Some(address) = address.filter(|&address| consumed.is_empty() && edit.ty(address) == self.generic) {
            decline!(
                edit,
                SPECIFIC_SPACE.id,
                inst,
                "{} cannot be traced to one kind of memory, so the access stays generic",
                edit.show(address)
            );
        }
        (!consumed.is_empty()).then_some(consumed)
    }

    /// A generic operand as a pointer into `space`. One that has no estimate is null, undefined or computed from those.
    fn specific(&self, edit: &mut Editor, user: Inst, index: usize, space: AddressSpace) -> Operand {
        let (operand, ty) = (edit.source(user, index), Type::pointer(space));
        match operand {
            Operand::Value(value) => self.converted[value].unwrap_or_else(|| {
                place_for_use(edit, user, index);
                edit.build(op::ADDRSPACE_CAST, ty, &[operand])
            }),
            _ if operand.is_zero() => Operand::zero(ty),
            _ => Operand::Undef(ty),
        }
    }

    fn convert(&mut self, edit: &mut Editor, pointers: &[Value]) {
        let mut derived = Vec::new();
        for &value in pointers.iter().rev() {
            let (Some(inst), Some(space)) = (edit.definition(value), self.known(value.into())) else { continue };
            self.converted[value] = Some(match edit.opcode(inst) {
                op::ADDRSPACE_CAST => edit.source(inst, 0),
                op::ALLOCA | op::ARGUMENTS => {
                    edit.after(inst).build(op::ADDRSPACE_CAST, Type::pointer(space), &[value.into()])
                }
                _ => {
                    edit.set_type(value, Type::pointer(space));
                    derived.push((inst, space));
                    value.into()
                }
            });
        }
        for (inst, space) in derived {
            for index in pointer_sources(edit, inst) {
                let source = self.specific(edit, inst, index, space);
                edit.set_source(inst, index, source);
            }
        }
    }

    fn rewrite_consumer(&self, edit: &mut Editor, cx: &Context, inst: Inst, consumed: Consumed) {
        let opcode = edit.opcode(inst);
        for (index, space) in consumed {
            let pointer = self.specific(edit, inst, index, space);
            edit.set_source(inst, index, pointer);
            if address_index(opcode).is_some() || index == 0 && matches!(opcode, op::MEMCPY | op::MEMMOVE | op::MEMSET)
            {
                edit.set_attributes(inst, Attributes { space, ..edit.attributes(inst) });
            }
            let memory = cx.target.address_spaces().memory(space);
            let name = || {
                memory.map_or(format!("address space {space}"), |memory| {
                    format!("{memory:?} memory").to_ascii_lowercase()
                })
            };
            explain!(edit.derive_from(inst), SPECIFIC_SPACE.id, "{} can only lead to {}", edit.show(pointer), name());
            if memory == Some(Memory::Private) && edit.attributes(inst).is_atomic() {
                make_plain(edit, inst);
            }
        }
    }

    /// Whether a source has been given its own space on purpose.
    fn takes_specific(&self, function: &Function, user: Inst, index: usize) -> bool {
        let space = function.ty(function.source(user, index)).space();
        match function.opcode(user) {
            op::GEP | op::FREEZE | op::SELECT | op::PHI => function.result_type(user).space() == space,
            op::ICMP => function.ty(function.source(user, 3 - index)).space() == space,
            op::MEMCPY | op::MEMMOVE if index == 1 => true,
            op::MEMCPY | op::MEMMOVE | op::MEMSET => Some(function.attributes(user).space) == space,
            op::ADDRSPACE_CAST => function.result_type(user).space() == space,
            opcode => address_index(opcode) == Some(index) && Some(function.attributes(user).space) == space,
        }
    }

    /// Gives a generic pointer again to whoever still needs one, and removes the casts that nobody needs.
    fn cast_back(&self, edit: &mut Editor, pointers: &[Value]) {
        for &value in pointers {
            if edit.ty(value) == self.generic {
                edit.remove_unused(&[value.into()], None);
                continue;
            }
            let others: Vec<(Inst, usize)> =
                edit.uses(value).filter(|&(user, index)| !self.takes_specific(edit, user, index)).collect();
            for (user, index) in others {
                place_for_use(edit, user, index);
                let generic = edit.build(op::ADDRSPACE_CAST, self.generic, &[value.into()]);
                edit.set_source(user, index, generic);
            }
        }
        for cast in edit.find_all(op::ADDRSPACE_CAST) {
            if edit.ty(edit.source(cast, 0)) == edit.result_type(cast) {
                edit.replace(cast, edit.source(cast, 0));
            }
        }
        edit.extend_explanation();
    }
}
