//! `spirv-order-globals`: puts each variable after those that its initialiser names, and breaks the cycles.
//!
//! ```text
//! @ping = global ptr @pong          @pong = global ptr inttoptr (1)
//! @pong = global ptr @ping    =>    @ping = global ptr @pong
//!                                   (on entry to the module) cmpxchg ptr @pong, ptr inttoptr (1), ptr @ping
//! ```
//!
//! SPIR-V has no forward references among variables. An address that would need one starts as a placeholder, and every
//! function that can be entered from outside swaps the real one in. The swap is atomic and happens only while the
//! placeholder is still there, so it never undoes what another work-item or an earlier launch has stored since.
//!
//! PoCL 7.1 initialises only the addresses of a struct or array that holds any, and leaves its other members undefined.
//! So in a module with kernels, those addresses are stored late too.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;

use crate::diagnostic::{Problem, Result};
use crate::ir::{Align, Attributes, Compound, Constant, ConstantPool, Editor, GlobalId, GlobalKind, Header, Operand};
use crate::ir::{Ordering, Scope, Type, Variable, explain, op};
use crate::pipeline::{Context, ModuleEditor, Pass, Plan, Rule};
use crate::targets::spirv::Spirv;
use crate::targets::spirv::types::GLOBAL;

pub const ORDER_GLOBALS: Pass = Pass {
    id: "spirv-order-globals",
    title: "Order variables",
    explanation: "A SPIR-V variable can name only those before it, so the variables are sorted by their initialisers. \
        Where initialisers form a cycle, one address in it is left out, and is stored when the module's code is entered.",
    rules: &[&[ORDER_VARIABLES, LATE_ADDRESS, LATE_MEMBER]],
    module: Some(order_variables),
    function: Some(run),
    ..Pass::REQUIRED
};

const ORDER_VARIABLES: Rule =
    Rule::essential("order-variables", "A variable must come after those that its initialiser names.");
const LATE_ADDRESS: Rule =
    Rule::essential("late-address", "An address that closes a cycle of initialisers is stored on entry.");
const LATE_MEMBER: Rule = Rule::named(
    "late-member",
    "PoCL loses the other members of an aggregate that starts with an address in it, so that is stored on entry.",
);

/// Neither null nor an address, so the program has no reason to store it.
const PLACEHOLDER: u64 = 0xDEAD_0001;

/// An address that was left out of an initialiser.
struct Gap {
    variable: GlobalId,
    offset: u64,
    /// In the header's pool.
    address: Operand,
}

/// A depth-first search that places each global once all that it names are placed or being searched.
fn order_variables(module: &mut ModuleEditor) -> Result<Plan> {
    let header = module.header();
    let named = |id: GlobalId| named_variables(header, header[id].variable().and_then(|variable| variable.initializer));
    let (mut seen, mut placed) = (SecondaryMap::<GlobalId, bool>::new(), SecondaryMap::<GlobalId, usize>::new());
    let mut order = Vec::with_capacity(header.order.len());
    let mut pending: Vec<(GlobalId, bool)> = header.order.iter().rev().map(|&id| (id, false)).collect();
    while let Some((id, is_ready)) = pending.pop() {
        if is_ready {
            placed[id] = order.len();
            order.push(id);
        } else if !std::mem::replace(&mut seen[id], true) {
            pending.push((id, true));
            pending.extend(named(id).into_iter().map(|other| (other, false)));
        }
    }
    if order != header.order {
        module.header_mut().order = order;
        module.remark(&ORDER_VARIABLES, true, None, format_args!("{}", ORDER_VARIABLES.explanation));
    }
    let target: &Spirv = module.target.downcast();
    let has_kernels = module.header().globals().any(|(_, global)| target.is_entry_point(global));
    let spares_aggregates = has_kernels && module.settings.allows(&LATE_MEMBER);
    let mut gaps = Vec::new();
    for id in module.header().order.clone() {
        let header = module.header();
        let Some(variable) = header[id].variable() else { continue };
        let named = named_variables(header, variable.initializer);
        let is_later = |other: GlobalId| placed[other] >= placed[id];
        let is_mixed = spares_aggregates && variable.ty.is_aggregate() && !named.is_empty();
        if is_mixed && leave_gaps(module, id, &|_| true, &LATE_MEMBER, &mut gaps) || !named.into_iter().any(is_later) {
            continue;
        }
        if !leave_gaps(module, id, &is_later, &LATE_ADDRESS, &mut gaps) {
            let global = &module.header()[id];
            let message =
                format!("the initialiser of `@{}` leads back to it, which SPIR-V cannot declare", global.name);
            let help = "a cycle works only through aligned pointers in global memory";
            return Err(Problem::error(global.location, message).with_help(help));
        }
    }
    Ok((!gaps.is_empty()).then(|| Arc::new(gaps) as _))
}

/// The last first.
fn named_variables(header: &Header, constant: Option<Operand>) -> Vec<GlobalId> {
    let (mut named, mut pending) = (Vec::new(), Vec::from_iter(constant));
    while let Some(constant) = pending.pop() {
        match (constant, header.constants.get(constant)) {
            (Operand::Global(_, other, _), _) if header[other].variable().is_some() => named.push(other),
            (_, Some(Constant::Elements(members) | Constant::Expression { operands: members, .. })) => {
                pending.extend(members)
            }
            _ => {}
        }
    }
    named
}

/// Says whether it could: each address must be a whole, aligned word of global memory.
fn leave_gaps(
    module: &mut ModuleEditor,
    id: GlobalId,
    is_late: &dyn Fn(GlobalId) -> bool,
    rule: &Rule,
    gaps: &mut Vec<Gap>,
) -> bool {
    let global = module.header()[id].clone();
    let Some(mut variable) = global.variable().filter(|_| global.space == GLOBAL).cloned() else { return false };
    let (header, mut new) = (module.header_mut(), Vec::new());
    let mut leave = |offset, address| new.push(Gap { variable: id, offset, address });
    variable.initializer = variable.initializer.map(|whole| without_later(header, whole, 0, is_late, &mut leave));
    let size = header.store_size(Type::PTR);
    for gap in &new {
        let ty = gap.address.constant_type().unwrap_or_default();
        if !gap.offset.is_multiple_of(size) || header.store_size(ty) != size {
            return false;
        }
        header.intern_type(Compound::tuple(&[ty, Type::I1]));
    }
    gaps.extend(new);
    header[id].kind = GlobalKind::Variable(Variable { constant: false, ..variable });
    header[id].align = header.variable_align(&global).max(Align::natural(size));
    module.remark(rule, true, Some(id), format_args!("{}", rule.explanation));
    if !global.linkage.is_local() {
        let message =
            format!("the addresses in `@{}` are stored only once a function of this module runs", global.name);
        module.warn(*Problem::warning(global.location, message));
    }
    true
}

fn without_later(
    header: &mut Header,
    constant: Operand,
    offset: u64,
    is_later: &dyn Fn(GlobalId) -> bool,
    leave: &mut dyn FnMut(u64, Operand),
) -> Operand {
    let ty = constant.constant_type().unwrap_or_default();
    if let Some(Constant::Elements(mut members)) = header.constants.get(constant).cloned() {
        for (index, member) in members.iter_mut().enumerate() {
            *member = without_later(header, *member, offset + header.member_offset(ty, index as u64), is_later, leave);
        }
        return header.constants.intern(ty, Constant::Elements(members));
    }
    if !named_variables(header, Some(constant)).into_iter().any(is_later) {
        return constant;
    }
    leave(offset, constant);
    Operand::Const(ty, PLACEHOLDER)
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let global = &cx.header[edit.global];
    let is_entered = !global.linkage.is_local() || cx.header.prototype(edit).signature.convention.is_kernel();
    let Some(gaps) = cx.plan::<Vec<Gap>>().filter(|_| is_entered) else { return Ok(()) };
    let entry = edit.entry();
    edit.at_start(entry).read_from(global.location);
    for gap in gaps {
        let address = compute(edit, &cx.header.constants, gap.address);
        let (ty, start) = (edit.ty(address), Operand::Global(Type::pointer(GLOBAL), gap.variable, 0));
        let place = edit.offset_address(start, gap.offset as i64);
        let access = Attributes::access(ty, GLOBAL, Align::natural(cx.header.store_size(ty)));
        let access = Attributes { ordering: Ordering::AcqRel, scope: Scope::Device, ..access };
        let pair = cx.header.types.find(&Compound::tuple(&[ty, Type::I1])).unwrap_or_default();
        edit.build_with(op::CMPXCHG, pair, &[place, Operand::Const(ty, PLACEHOLDER), address], access);
    }
    explain!(edit, LATE_ADDRESS.id, "the addresses that the initialisers left out are stored, unless they already are");
    Ok(())
}

fn compute(edit: &mut Editor, pool: &ConstantPool, constant: Operand) -> Operand {
    let Some(Constant::Expression { opcode, attributes, operands }) = pool.get(constant) else { return constant };
    let sources: Vec<Operand> = operands.iter().map(|&operand| compute(edit, pool, operand)).collect();
    edit.build_with(*opcode, constant.constant_type().unwrap_or_default(), &sources, *attributes)
}
