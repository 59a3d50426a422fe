//! Atomic built-ins and fences. Each dialect has its own order of arguments and its own numbers for orderings and
//! scopes.

use super::{Meaning, NOTHING, Site};
use crate::ir::{Align, Attributes, Compound, Opcode, Operand, Ordering, RmwOp, Scope, Signature, Type, op};

#[derive(Clone, Copy, Debug)]
pub struct Atomic {
    action: Action,
    dialect: Dialect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Load,
    Store,
    Update(RmwOp),
    /// An update by one.
    Step(RmwOp),
    CompareExchange,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Dialect {
    /// `(pointer, values…)`, as in OpenCL 1 and NVVM.
    Relaxed(Scope),
    /// `(pointer, values…, orderings…, scope)`, whose last ones may be missing. The expected value is in memory.
    C11,
    /// `(pointer, scope, semantics…, values…)`
    Spirv,
}

impl Action {
    fn named(name: &str, signed: bool, float: bool) -> Option<Action> {
        let update = |integer, on_floats| Action::Update(if float { on_floats } else { integer });
        Some(match name {
            "load" | "Load" => Action::Load,
            "store" | "Store" => Action::Store,
            "xchg" | "exch" | "exchange" | "Exchange" => Action::Update(RmwOp::Xchg),
            "cmpxchg" | "cas" | "compare_exchange_strong" | "compare_exchange_weak" => Action::CompareExchange,
            "CompareExchange" | "CompareExchangeWeak" => Action::CompareExchange,
            "inc" | "IIncrement" => Action::Step(RmwOp::Add),
            "dec" | "IDecrement" => Action::Step(RmwOp::Sub),
            "add" | "IAdd" | "FAddEXT" => update(RmwOp::Add, RmwOp::FAdd),
            "sub" | "ISub" => update(RmwOp::Sub, RmwOp::FSub),
            "min" | "SMin" | "UMin" | "FMinEXT" => update(if signed { RmwOp::Min } else { RmwOp::UMin }, RmwOp::FMin),
            "max" | "SMax" | "UMax" | "FMaxEXT" => update(if signed { RmwOp::Max } else { RmwOp::UMax }, RmwOp::FMax),
            "and" | "And" => Action::Update(RmwOp::And),
            "or" | "Or" => Action::Update(RmwOp::Or),
            "xor" | "Xor" => Action::Update(RmwOp::Xor),
            _ => return None,
        })
    }

    fn value_count(self) -> usize {
        match self {
            Action::Load | Action::Step(_) => 0,
            Action::Store | Action::Update(_) => 1,
            Action::CompareExchange => 2,
        }
    }

    fn suits(self, ty: Type) -> bool {
        match self {
            _ if !matches!(ty.bits(), 8 | 16 | 32 | 64) || ty.is_vector() => false,
            Action::Update(RmwOp::Xchg) | Action::Load | Action::Store | Action::CompareExchange => true,
            Action::Update(operation) | Action::Step(operation) => {
                (RmwOp::FAdd..=RmwOp::FMinimum).contains(&operation) == ty.is_float()
            }
        }
    }
}

impl Atomic {
    pub(super) fn opencl(name: &str, signed: bool, signature: &Signature) -> Option<Meaning> {
        let name = name.strip_prefix("atomic_").or(name.strip_prefix("atom_"))?;
        let name = name.strip_suffix("_explicit").unwrap_or(name);
        let fetched = name.strip_prefix("fetch_");
        let action = Action::named(fetched.unwrap_or(name), signed, signature.result.ty.is_float())?;
        let is_c11 = fetched.is_some() || name.contains("exchange") || matches!(action, Action::Load | Action::Store);
        Some(Meaning::Atomic(Atomic {
            action,
            dialect: if is_c11 { Dialect::C11 } else { Dialect::Relaxed(Scope::Device) },
        }))
    }

    pub(super) fn spirv(name: &str) -> Option<Meaning> {
        let name = name.strip_prefix("Atomic")?;
        let action = Action::named(name, !name.starts_with('U'), name.starts_with('F'))?;
        Some(Meaning::Atomic(Atomic { action, dialect: Dialect::Spirv }))
    }

    /// `atomic.load.inc.32`, or `atomic.add.gen.f.cta`.
    pub(super) fn nvvm(name: &str) -> Option<Meaning> {
        let name = name.strip_prefix("atomic.")?;
        let (operation, rest) = name.strip_prefix("load.").unwrap_or(name).split_once('.').unwrap_or(("add", "gen.f"));
        let action = match operation {
            "inc" => Action::Update(RmwOp::UIncWrap),
            "dec" => Action::Update(RmwOp::UDecWrap),
            _ => Action::named(operation, true, rest.starts_with("gen.f"))?,
        };
        let scope = match rest.rsplit('.').next() {
            Some("cta") => Scope::Workgroup,
            Some("sys") => Scope::System,
            _ => Scope::Device,
        };
        Some(Meaning::Atomic(Atomic { action, dialect: Dialect::Relaxed(scope) }))
    }

    pub(super) fn opcode(self) -> Opcode {
        match self.action {
            Action::Load => op::LOAD,
            Action::Store => op::STORE,
            Action::Update(_) | Action::Step(_) => op::ATOMICRMW,
            Action::CompareExchange => op::CMPXCHG,
        }
    }

    /// The values, with the expected one first, and the ordering and scope.
    fn read_arguments(self, rest: &[Operand]) -> Option<(Vec<Operand>, Ordering, Scope)> {
        let count = self.action.value_count();
        let orderings = count.max(1);
        let (values, ordering, scope) = match self.dialect {
            Dialect::Relaxed(scope) => (rest.get(..count)?.to_vec(), Ordering::Monotonic, scope),
            Dialect::C11 => {
                let ordering = rest.get(count).map_or(Ordering::SeqCst, |&order| c11_ordering(order));
                let scope = rest.get(count + orderings).map_or(Scope::Device, |&scope| opencl_scope(scope));
                (rest.get(..count)?.to_vec(), ordering, scope)
            }
            Dialect::Spirv => {
                let values = rest.get(1 + orderings..1 + orderings + count)?;
                (values.iter().rev().copied().collect(), spirv_ordering(rest[1]), spirv_scope(rest[0]))
            }
        };
        let ordering = match self.action {
            Action::Load if matches!(ordering, Ordering::Release | Ordering::AcqRel) => Ordering::SeqCst,
            Action::Store if matches!(ordering, Ordering::Acquire | Ordering::AcqRel) => Ordering::SeqCst,
            _ => ordering,
        };
        Some((values, ordering, scope))
    }

    pub(super) fn emit(self, site: &mut Site) -> Option<Operand> {
        let pointer = site.arguments[0];
        let (values, ordering, scope) = self.read_arguments(&site.arguments[1..])?;
        let ty = values.last().map_or(site.ty, |&value| site.edit.ty(value));
        let expects_in_memory = self.action == Action::CompareExchange && self.dialect == Dialect::C11;
        let is_well_typed = match self.action {
            Action::Store => site.ty == Type::VOID,
            _ if expects_in_memory => site.ty.is_int() && site.edit.ty(values[0]).is_pointer(),
            _ => site.ty == ty && values.iter().all(|&value| site.edit.ty(value) == ty),
        };
        if !is_well_typed || !self.action.suits(ty) {
            return None;
        }
        let align = Align::natural(site.header.store_size(ty));
        let access = Attributes { ordering, scope, align, ..site.access(pointer, ty, ty) };
        let update = |site: &mut Site, operation, value| {
            site.edit.build_with(op::ATOMICRMW, ty, &[Operand::Rmw(operation), pointer, value], access)
        };
        match self.action {
            Action::Load => Some(site.edit.build_with(op::LOAD, ty, &[pointer], access)),
            Action::Store => {
                site.edit.emit_with(op::STORE, &[], &[values[0], pointer], access);
                NOTHING
            }
            Action::Update(operation) => Some(update(site, operation, values[0])),
            Action::Step(operation) => Some(update(site, operation, Operand::int(ty, 1))),
            Action::CompareExchange => compare_exchange(site, [values[0], values[1]], access, expects_in_memory),
        }
    }
}

/// Gives the old value. In C11's form, it stores that over the expected one and gives whether they were equal.
fn compare_exchange(site: &mut Site, values: [Operand; 2], access: Attributes, in_memory: bool) -> Option<Operand> {
    let (pointer, bits) = (site.arguments[0], access.ty.as_int());
    let pair = site.header.types.find(&Compound::tuple(&[bits, Type::I1]))?;
    let expected = match in_memory {
        true => site.edit.build_with(op::LOAD, bits, &values[..1], site.access(values[0], bits, bits)),
        false => site.edit.bitcast(values[0], bits),
    };
    let desired = site.edit.bitcast(values[1], bits);
    let both =
        site.edit.build_with(op::CMPXCHG, pair, &[pointer, expected, desired], Attributes { ty: bits, ..access });
    let old = site.edit.build(op::EXTRACT_VALUE, bits, &[both, Operand::Imm(0)]);
    if !in_memory {
        return Some(site.edit.bitcast(old, site.ty));
    }
    site.store(old, values[0]);
    let succeeded = site.edit.build(op::EXTRACT_VALUE, Type::I1, &[both, Operand::Imm(1)]);
    Some(site.edit.resize(op::ZEXT, succeeded, site.ty))
}

// What is not constant gets the strongest meaning.

fn c11_ordering(order: Operand) -> Ordering {
    use Ordering::*;
    pick(&[Monotonic, Acquire, Acquire, Release, AcqRel], order).unwrap_or(SeqCst)
}

fn opencl_scope(scope: Operand) -> Scope {
    use Scope::*;
    pick(&[Thread, Workgroup, Device, System, Subgroup], scope).unwrap_or(System)
}

fn spirv_scope(scope: Operand) -> Scope {
    use Scope::*;
    pick(&[System, Device, Workgroup, Subgroup, Thread], scope).unwrap_or(System)
}

fn spirv_ordering(semantics: Operand) -> Ordering {
    match semantics.as_unsigned().map(|bits| bits & 0x1E) {
        Some(0) => Ordering::Monotonic,
        Some(2) => Ordering::Acquire,
        Some(4) => Ordering::Release,
        Some(8) => Ordering::AcqRel,
        _ => Ordering::SeqCst,
    }
}

fn pick<T: Copy>(choices: &[T], number: Operand) -> Option<T> {
    choices.get(usize::try_from(number.as_unsigned()?).ok()?).copied()
}

/// A relaxed fence orders nothing.
fn fence(site: &mut Site, ordering: Ordering, scope: Scope) -> Option<Operand> {
    if ordering != Ordering::Monotonic {
        site.edit.emit_with(op::FENCE, &[], &[], Attributes { ordering, scope, ..Attributes::default() });
    }
    NOTHING
}

pub(super) fn full_fence(site: &mut Site, scope: Scope) -> Option<Operand> {
    fence(site, Ordering::SeqCst, scope)
}

/// OpenCL 1 code counts on a fence on global memory being seen by other groups.
pub(super) fn memory_fence(site: &mut Site) -> Option<Operand> {
    let local_only = site.arguments[0].as_unsigned() == Some(1);
    fence(site, Ordering::AcqRel, if local_only { Scope::Workgroup } else { Scope::Device })
}

pub(super) fn opencl_fence(site: &mut Site) -> Option<Operand> {
    fence(site, c11_ordering(site.arguments[1]), opencl_scope(site.arguments[2]))
}

pub(super) fn spirv_fence(site: &mut Site) -> Option<Operand> {
    fence(site, spirv_ordering(site.arguments[1]), spirv_scope(site.arguments[0]))
}
