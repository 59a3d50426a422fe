//! `inline-generic-calls`: inlines the functions that take or give generic pointers.
//!
//! ```text
//! define void @clear(ptr %p) { store i32 0, ptr %p }        (gone)
//! %g = addrspacecast ptr addrspace(3) @tile to ptr    =>    %g = addrspacecast ptr addrspace(3) @tile to ptr
//! call void @clear(ptr %g)                                  store i32 0, ptr %g
//! ```
//!
//! Inside its caller, each such pointer can be traced to its memory, which may differ from one call to the next.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::emit::copy_by_value;
use super::flow::{find_backward, is_fixed_alloca, split};
use crate::builtins::callee;
use crate::diagnostic::Result;
use crate::ir::{Block, Constant, ConstantPool, Editor, Flags, Function, GlobalId, GlobalKind, Header, Inst, Memory};
use crate::ir::{Metadata, Operand, Operands, ParameterFlags, Type, Value, decline, explain, op};
use crate::pipeline::{Context, ModuleEditor, Pass, Plan, Rule};

pub const INLINE_GENERIC_CALLS: Pass = Pass {
    id: "inline-generic-calls",
    title: "Inline calls with generic pointers",
    explanation: "This target must know which memory each access reaches, and a function that takes a generic pointer \
        does not say. So such functions are copied into their callers, where the pointer can be traced to its \
        source.",
    rules: &[&[INLINE]],
    module: Some(plan),
    function: Some(run),
    ..Pass::REQUIRED
};

const INLINE: Rule = Rule::essential("inline", "Only the caller knows where the callee's generic pointers lead.");

/// Inlining a chain of functions that each call the next twice doubles the code at every step.
const MAX_GROWTH: usize = 1_000_000;

/// The bodies to copy, and the functions that would be among them if they were not recursive.
struct Callees {
    bodies: FxHashMap<GlobalId, Function>,
    recursive: FxHashSet<GlobalId>,
}

fn callees_of(function: &Function) -> impl Iterator<Item = GlobalId> + '_ {
    function.all_insts().filter_map(|inst| callee(function, inst))
}

fn passes_generic_pointers(header: &Header, function: &Function, generic: Type) -> bool {
    let signature = &header.prototype(function).signature;
    let holds_one =
        |ty: Type| header.leaf_count(ty) <= 256 && header.leaves(ty).iter().any(|leaf| leaf.ty.element() == generic);
    let mut passed = signature.parameters.iter().chain([&signature.result]);
    !signature.convention.is_kernel() && passed.any(|parameter| holds_one(parameter.ty) || holds_one(parameter.pointee))
}

fn plan(module: &mut ModuleEditor) -> Result<Plan> {
    let Some(generic) = module.target.address_spaces().number(Memory::Generic).map(Type::pointer) else {
        return Ok(None);
    };
    let (header, functions) = (module.header(), module.functions);
    let wanted: Vec<&Function> =
        functions.iter().filter(|function| passes_generic_pointers(header, function, generic)).collect();
    if wanted.is_empty() {
        return Ok(None);
    }
    let recursive = reaching_a_cycle(&wanted);
    let inlined = wanted.into_iter().filter(|function| !recursive.contains(&function.global));
    let bodies: FxHashMap<GlobalId, Function> = inlined.map(|function| (function.global, function.clone())).collect();

    // Where there are kernels, nothing outside the module calls the other functions.
    let has_kernels = functions.iter().any(|function| header.prototype(function).signature.convention.is_kernel());
    let named = named_otherwise(header, functions, &bodies);
    let is_spent = |id: GlobalId| {
        bodies.contains_key(&id) && !named.contains(&id) && (has_kernels || header[id].linkage.is_local())
    };
    let spent: FxHashSet<GlobalId> = bodies.keys().copied().filter(|&id| is_spent(id)).collect();
    for id in functions.iter().map(|function| function.global).filter(|id| spent.contains(id)) {
        let name = module.header()[id].name.clone();
        module.remark(&INLINE, true, Some(id), format_args!("@{name} is inlined at every call, and goes"));
    }
    if !spent.is_empty() {
        module.header_mut().retain_globals(&|id, _| !spent.contains(&id));
    }
    Ok(Some(Arc::new(Callees { bodies, recursive })))
}

/// What is left after peeling off, again and again, the functions that call none of the others.
fn reaching_a_cycle(functions: &[&Function]) -> FxHashSet<GlobalId> {
    let mut open_calls: FxHashMap<GlobalId, usize> = functions.iter().map(|function| (function.global, 0)).collect();
    let mut callers: FxHashMap<GlobalId, Vec<GlobalId>> = FxHashMap::default();
    for function in functions {
        let calls: Vec<GlobalId> = callees_of(function).filter(|callee| open_calls.contains_key(callee)).collect();
        open_calls.insert(function.global, calls.len());
        calls.into_iter().for_each(|callee| callers.entry(callee).or_default().push(function.global));
    }
    let mut leaves: Vec<GlobalId> = open_calls.iter().filter(|entry| *entry.1 == 0).map(|entry| *entry.0).collect();
    while let Some(leaf) = leaves.pop() {
        open_calls.remove(&leaf);
        for caller in callers.remove(&leaf).unwrap_or_default() {
            if *open_calls.entry(caller).and_modify(|count| *count -= 1).or_default() == 0 {
                leaves.push(caller);
            }
        }
    }
    open_calls.into_keys().collect()
}

/// The body to copy for a call, if the call has that function's own type.
fn body_for<'a>(
    caller: &Function,
    call: Inst,
    bodies: &'a FxHashMap<GlobalId, Function>,
    header: &Header,
) -> Option<&'a Function> {
    let body = bodies.get(&callee(caller, call)?)?;
    let given = caller.sources(call)[2..].iter().map(|&argument| caller.ty(argument));
    let agrees = given.eq(body.parameters().iter().map(|&parameter| body.ty(parameter)));
    (agrees && caller.result_type(call) == header.prototype(body).signature.result.ty).then_some(body)
}

/// The globals that something besides an inlined call names.
fn named_otherwise(
    header: &Header,
    functions: &[Function],
    bodies: &FxHashMap<GlobalId, Function>,
) -> FxHashSet<GlobalId> {
    let pools = functions.iter().map(|function| &function.constants).chain([&header.constants]);
    let in_pools = pools.flat_map(|pool| pool.iter()).flat_map(|(_, constant)| match constant {
        Constant::Elements(members) | Constant::Expression { operands: members, .. } => members.iter().copied(),
        _ => [].iter().copied(),
    });
    let in_globals = header.globals().filter_map(|(_, global)| match global.kind {
        GlobalKind::Alias { aliasee, .. } => Some(aliasee),
        _ => global.variable()?.initializer,
    });
    let in_metadata = header
        .metadata
        .values()
        .flatten()
        .filter_map(|item| if let Metadata::Constant(constant) = item { Some(*constant) } else { None });
    let in_code = functions.iter().flat_map(|function| {
        let skipped = move |inst| usize::from(body_for(function, inst, bodies, header).is_some());
        function.all_insts().flat_map(move |inst| function.sources(inst)[skipped(inst)..].iter().copied())
    });
    let operands = in_pools.chain(in_globals).chain(in_metadata).chain(in_code);
    operands.filter_map(|operand| if let Operand::Global(_, id, _) = operand { Some(id) } else { None }).collect()
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let Some(callees) = cx.plan::<Callees>() else { return Ok(()) };
    let limit = edit.size() + MAX_GROWTH;
    let mut calls = find_backward(edit, &|inst| edit.opcode(inst) == op::CALL);
    calls.reverse();
    while let Some(call) = calls.pop() {
        let Some(id) = callee(edit, call) else { continue };
        let name = &cx.header[id].name;
        if let Some(body) = body_for(edit, call, &callees.bodies, cx.header) {
            if edit.size() > limit {
                let problem = edit.error(call, format!("inlining `@{name}` makes this function too large"));
                return Err(
                    problem.with_help("give its pointer parameters an address space, so that it can stay a call")
                );
            }
            inline(edit, cx.header, call, body, &mut calls);
            explain!(edit, INLINE.id, "only the caller knows where the generic pointers of @{name} lead");
        } else if callees.recursive.contains(&id) {
            decline!(edit, INLINE.id, call, "@{name} leads to a recursive call, so it cannot be inlined");
        }
    }
    Ok(())
}

/// What the callee's values and blocks are called in the caller.
struct Copier<'a> {
    body: &'a Function,
    values: SecondaryMap<Value, Option<Operand>>,
    blocks: SecondaryMap<Block, Option<Block>>,
}

impl Copier<'_> {
    fn operand(&mut self, edit: &mut Editor, operand: Operand) -> Operand {
        match operand {
            Operand::Value(value) => {
                *self.values[value].get_or_insert_with(|| edit.new_value(self.body.ty(value)).into())
            }
            Operand::Block(block) => self.blocks[block].map_or(operand, Operand::Block),
            Operand::Signature(id) => edit.intern_signature(self.body.signature(id).clone()),
            _ => import(edit.constants_mut(), &self.body.constants, operand),
        }
    }

    fn operands(&mut self, edit: &mut Editor, operands: &[Operand]) -> Operands {
        operands.iter().map(|&operand| self.operand(edit, operand)).collect()
    }
}

fn import(into: &mut ConstantPool, from: &ConstantPool, operand: Operand) -> Operand {
    let Operand::Pooled(ty, id) = operand else { return operand };
    let mut constant = from[id].clone();
    if let Constant::Elements(members) | Constant::Expression { operands: members, .. } = &mut constant {
        members.iter_mut().for_each(|member| *member = import(into, from, *member));
    }
    into.intern(ty, constant)
}

/// Adds the calls in the copy to `calls`.
fn inline(edit: &mut Editor, header: &Header, call: Inst, body: &Function, calls: &mut Vec<Inst>) {
    let mut copier = Copier { body, values: SecondaryMap::new(), blocks: SecondaryMap::new() };
    for (index, parameter) in header.prototype(body).signature.parameters.iter().enumerate() {
        let (argument, is_copied) = (edit.source(call, 2 + index), parameter.flags.contains(ParameterFlags::BYVAL));
        if let Some(value) = body.parameters()[index].value() {
            copier.values[value] =
                Some(if is_copied { copy_by_value(edit, header, call, argument, *parameter) } else { argument });
        }
    }
    let (head, tail) = split(edit, call);
    let mut previous = head;
    for block in body.blocks() {
        previous = if block == body.entry() { head } else { edit.new_block_after(previous) };
        copier.blocks[block] = Some(previous);
    }
    let (entry, mut results) = (edit.entry(), Operands::new());
    for inst in body.all_insts().filter(|&inst| body.opcode(inst) != op::ARGUMENTS) {
        let block = copier.blocks[body.block_of(inst)].unwrap_or(head);
        let (defs, sources) = (copier.operands(edit, body.defs(inst)), copier.operands(edit, body.sources(inst)));
        if is_fixed_alloca(body, inst) && block == head { edit.at_start(entry) } else { edit.at_end(block) }
            .read_from(body.location(inst));
        if body.opcode(inst) == op::RET {
            results.extend(sources.first().into_iter().flat_map(|&result| [result, block.into()]));
            edit.jump(tail);
            continue;
        }
        let mut attributes = body.attributes(inst);
        attributes.flags -= Flags::TAIL | Flags::MUST_TAIL;
        let copy = edit.emit_with(body.opcode(inst), &defs, &sources, attributes);
        calls.extend((body.opcode(inst) == op::CALL).then_some(copy));
    }
    let ty = edit.result_type(call);
    let result = match results[..] {
        [] => Operand::Poison(ty),
        [only, _] => only,
        _ => edit.before(call).build(op::PHI, ty, &results),
    };
    edit.replace(call, result);
}
