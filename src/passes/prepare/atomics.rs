//! `atomic-expand`: builds the atomic updates that the target lacks from the ones that it has.
//!
//! ```text
//!                                       retry: %old = phi [%first, %entry], [%seen, %retry]
//! %r = atomicrmw nand ptr %p, %x   =>          %new = ~(%old & %x)
//!                                              %seen, %done = cmpxchg ptr %p, %old, %new ; br %done, %next, %retry
//! ```
//!
//! An update that is narrower than the target's `cmpxchg` works on the aligned word around it, and puts the
//! neighbouring bytes back as it found them.

use super::emit::{add_bytes, load, store};
use super::flow::{find_backward, repeat};
use crate::analysis::alias::{address_of, origin};
use crate::diagnostic::Result;
use crate::ir::{Align, Attributes, Compound, Editor, Inst, Memory, Operand, Ordering, Predicate, RmwOp, Type};
use crate::ir::{Scope, explain, op};
use crate::pipeline::{Context, Pass, Rule};

pub const ATOMIC_EXPAND: Pass = Pass {
    id: "atomic-expand",
    title: "Expand atomics",
    explanation: "A machine has atomic instructions for only some operations and widths. The others become a loop \
        that computes the new value and tries to install it with compare-and-exchange, until no other thread got in \
        between.",
    rules: &[&[EXCHANGE_LOOP, EQUIVALENT_UPDATE, PRIVATE_ATOMIC]],
    function: Some(run),
    ..Pass::REQUIRED
};

const EXCHANGE_LOOP: Rule =
    Rule::essential("compare-exchange-loop", "The update is retried until a compare-and-exchange succeeds.");
const EQUIVALENT_UPDATE: Rule =
    Rule::essential("equivalent-update", "Another atomic update, which the target has, does the same.");
pub(super) const PRIVATE_ATOMIC: Rule =
    Rule::essential("private-atomic", "No other work-item can reach private memory, so a plain access will do.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    for inst in find_backward(edit, &|inst| edit.attributes(inst).is_atomic()) {
        let Some(pointer) = address_of(edit, inst) else { continue };
        let (access, narrowest) = (edit.attributes(inst), cx.target.narrowest_compare_exchange());
        match (edit.opcode(inst), edit.source(inst, 0)) {
            _ if is_private(edit, cx, pointer) => make_plain(edit, inst),
            (op::ATOMICRMW, Operand::Rmw(operation))
                if !cx.target.has_atomic_rmw(operation, access.ty, access.space) =>
            {
                expand_update(edit, cx, inst, operation)?;
            }
            (op::CMPXCHG, _) if cx.header.bits_of(access.ty) < narrowest => expand_narrow_exchange(edit, cx, inst)?,
            _ => {}
        }
    }
    Ok(())
}

/// On a CPU, another thread may be handed a pointer into this one's stack.
fn is_private(edit: &Editor, cx: &Context, pointer: Operand) -> bool {
    let spaces = cx.target.address_spaces();
    let Some(private) = spaces.number(Memory::Private).filter(|&space| spaces.memory(space) == Some(Memory::Private))
    else {
        return false;
    };
    edit.ty(pointer).space() == Some(private)
        || origin(edit, pointer).is_some_and(|object| edit.defined_by::<1>(object, op::ALLOCA).is_some())
}

/// Rewrites an atomic access to private memory as plain loads and stores.
pub(super) fn make_plain(edit: &mut Editor, inst: Inst) {
    let access = edit.attributes(inst);
    edit.before(inst);
    match (edit.opcode(inst), edit.unpack(inst)) {
        (op::ATOMICRMW, Some([Operand::Rmw(operation), pointer, value])) => {
            let old = load(edit, access.ty, pointer, access.align);
            let new = updated(edit, operation, old, value);
            store(edit, new, pointer, access.align);
            edit.replace(inst, old);
        }
        (op::CMPXCHG, Some([pointer, expected, desired])) => {
            let old = load(edit, access.ty, pointer, access.align);
            let matched = edit.compare(Predicate::EQ, old, expected);
            let new = edit.select(matched, desired, old);
            store(edit, new, pointer, access.align);
            replace_exchange(edit, inst, old, matched);
        }
        _ => edit.set_attributes(inst, Attributes { ordering: Ordering::NotAtomic, scope: Scope::System, ..access }),
    }
    explain!(edit, PRIVATE_ATOMIC.id, "no other work-item can reach private memory, so the access need not be atomic");
}

fn replace_exchange(edit: &mut Editor, inst: Inst, old: Operand, succeeded: Operand) {
    let ty = edit.result_type(inst);
    let first = edit.build(op::INSERT_VALUE, ty, &[Operand::Poison(ty), old, Operand::Imm(0)]);
    let both = edit.build(op::INSERT_VALUE, ty, &[first, succeeded, Operand::Imm(1)]);
    edit.substitute(inst, both);
}

/// What memory holds after an update.
fn updated(edit: &mut Editor, operation: RmwOp, old: Operand, value: Operand) -> Operand {
    match operation {
        _ if let Some(opcode) = operation.opcode() => edit.binary(opcode, old, value),
        RmwOp::Nand => {
            let both = edit.binary(op::AND, old, value);
            edit.binary_int(op::XOR, both, -1)
        }
        RmwOp::UIncWrap => {
            let (wraps, next) = (edit.compare(Predicate::UGE, old, value), edit.binary_int(op::ADD, old, 1));
            edit.select(wraps, Operand::zero(edit.ty(old)), next)
        }
        // Zero wraps round to the largest integer, which is at least `value`.
        RmwOp::UDecWrap => {
            let previous = edit.binary_int(op::SUB, old, 1);
            edit.binary(op::UMIN, previous, value)
        }
        RmwOp::USubCond => {
            let (fits, difference) = (edit.compare(Predicate::UGE, old, value), edit.binary(op::SUB, old, value));
            edit.select(fits, difference, old)
        }
        _ => value,
    }
}

/// The integer that a `cmpxchg` works on, and where a value lies in it.
struct Word {
    pointer: Operand,
    access: Attributes,
    /// The type of a `cmpxchg`'s result.
    outcome: Type,
    ty: Type,
    /// The value's first bit and a mask of all the other bits, if it does not fill the word.
    part: Option<(Operand, Operand)>,
}

impl Word {
    fn around(edit: &mut Editor, cx: &Context, inst: Inst, mut pointer: Operand) -> Result<Word> {
        let access = edit.attributes(inst);
        let bits = cx.header.bits_of(access.ty);
        let word = Type::int(bits.max(cx.target.narrowest_compare_exchange()).min(Type::MAX_BITS));
        let outcome = cx.header.types.find(&Compound::tuple(&[word, Type::I1]));
        let outcome =
            outcome.ok_or_else(|| edit.error(inst, format!("the target has no atomic update of {bits} bits")))?;
        let (align, mut part) = (access.align.max(Align::natural((word.bits() / 8).into())), None);
        edit.before(inst);
        if bits < word.bits() {
            let mut first_bit = Operand::zero(word);
            if access.align < align {
                let address = edit.build(op::PTRTOINT, word, &[pointer]);
                let byte = edit.binary_int(op::AND, address, align.bytes() as i64 - 1);
                let back = edit.binary(op::SUB, Operand::zero(word), byte);
                (pointer, first_bit) = (add_bytes(edit, pointer, back), edit.binary_int(op::SHL, byte, 3));
            }
            let ones = edit.bit_range(word, 0..bits);
            let mask = edit.binary(op::SHL, ones, first_bit);
            part = Some((first_bit, edit.binary_int(op::XOR, mask, -1)));
        }
        Ok(Word { pointer, access: Attributes { ty: word, align, ..access }, outcome, ty: access.ty, part })
    }

    fn extract(&self, edit: &mut Editor, mut word: Operand) -> Operand {
        if let Some((first_bit, _)) = self.part {
            let shifted = edit.binary(op::LSHR, word, first_bit);
            word = edit.resize(op::ZEXT, shifted, Type::int(self.ty.bits()));
        }
        if self.ty.is_pointer() { edit.build(op::INTTOPTR, self.ty, &[word]) } else { edit.bitcast(word, self.ty) }
    }

    /// A value in its place, with zeros around it.
    fn place(&self, edit: &mut Editor, value: Operand) -> Operand {
        if self.ty.is_pointer() {
            return edit.build(op::PTRTOINT, self.access.ty, &[value]);
        }
        let bits = edit.bitcast(value, Type::int(self.ty.bits()));
        let widened = edit.resize(op::ZEXT, bits, self.access.ty);
        self.part.map_or(widened, |(first_bit, _)| edit.binary(op::SHL, widened, first_bit))
    }

    fn insert(&self, edit: &mut Editor, word: Operand, value: Operand) -> Operand {
        let placed = self.place(edit, value);
        self.part.map_or(placed, |(_, others)| {
            let neighbours = edit.binary(op::AND, word, others);
            edit.binary(op::OR, neighbours, placed)
        })
    }

    /// What memory held, and whether that was expected.
    fn exchange(&self, edit: &mut Editor, expected: Operand, desired: Operand) -> (Operand, Operand) {
        let both = edit.build_with(op::CMPXCHG, self.outcome, &[self.pointer, expected, desired], self.access);
        let seen = edit.build(op::EXTRACT_VALUE, self.access.ty, &[both, Operand::Imm(0)]);
        (seen, edit.build(op::EXTRACT_VALUE, Type::I1, &[both, Operand::Imm(1)]))
    }
}

fn expand_update(edit: &mut Editor, cx: &Context, inst: Inst, operation: RmwOp) -> Result<()> {
    let (access, pointer, value) = (edit.attributes(inst), edit.source(inst, 1), edit.source(inst, 2));
    let has = |operation, ty| cx.target.has_atomic_rmw(operation, ty, access.space);
    let addition = if operation == RmwOp::Sub { RmwOp::Add } else { RmwOp::FAdd };
    if matches!(operation, RmwOp::Sub | RmwOp::FSub) && has(addition, access.ty) {
        edit.before(inst);
        let negated = if operation == RmwOp::Sub {
            edit.binary(op::SUB, Operand::zero(access.ty), value)
        } else {
            edit.unary(op::FNEG, value)
        };
        edit.rewrite(inst, op::ATOMICRMW, &[Operand::Rmw(addition), pointer, negated]);
        explain!(edit, EQUIVALENT_UPDATE.id, "the target has no atomic subtraction, so it adds the negated value");
        return Ok(());
    }
    let word = Word::around(edit, cx, inst, pointer)?;
    let spares_neighbours =
        matches!(operation, RmwOp::And | RmwOp::Or | RmwOp::Xor) || operation == RmwOp::Xchg && word.part.is_none();
    if spares_neighbours && has(operation, word.access.ty) {
        let mut operand = word.place(edit, value);
        if let (RmwOp::And, Some((_, others))) = (operation, word.part) {
            operand = edit.binary(op::OR, operand, others);
        }
        let old = edit.build_with(
            op::ATOMICRMW,
            word.access.ty,
            &[Operand::Rmw(operation), word.pointer, operand],
            word.access,
        );
        let old = word.extract(edit, old);
        edit.substitute(inst, old);
        explain!(
            edit,
            EQUIVALENT_UPDATE.id,
            "an atomic {} on {} changes the same bits",
            operation.name(),
            word.access.ty
        );
        return Ok(());
    }
    let first = load(edit, word.access.ty, word.pointer, word.access.align);
    let mut old = first;
    repeat(edit, inst, [first], &mut |edit, [expected]| {
        old = word.extract(edit, *expected);
        let new = updated(edit, operation, old, value);
        let desired = word.insert(edit, *expected, new);
        let (seen, succeeded) = word.exchange(edit, *expected, desired);
        *expected = seen;
        edit.binary(op::XOR, succeeded, Operand::TRUE)
    });
    edit.replace(inst, old);
    explain!(
        edit,
        EXCHANGE_LOOP.id,
        "the target has no atomic {} on {}, so a loop retries a compare-and-exchange",
        operation.name(),
        access.ty
    );
    Ok(())
}

/// The exchange on the word also fails when only a neighbour has changed, and is then tried again.
fn expand_narrow_exchange(edit: &mut Editor, cx: &Context, inst: Inst) -> Result<()> {
    let Some([pointer, expected, desired]) = edit.unpack(inst) else { return Ok(()) };
    let word = Word::around(edit, cx, inst, pointer)?;
    let first = load(edit, word.access.ty, word.pointer, word.access.align);
    let (mut old, mut succeeded) = (first, Operand::FALSE);
    repeat(edit, inst, [first], &mut |edit, [latest]| {
        let [before, after] = [expected, desired].map(|value| word.insert(edit, *latest, value));
        (*latest, succeeded) = word.exchange(edit, before, after);
        old = word.extract(edit, *latest);
        let (matched, failed) =
            (edit.compare(Predicate::EQ, old, expected), edit.binary(op::XOR, succeeded, Operand::TRUE));
        edit.binary(op::AND, matched, failed)
    });
    replace_exchange(edit, inst, old, succeeded);
    explain!(
        edit,
        EXCHANGE_LOOP.id,
        "the target's narrowest compare-and-exchange is on {}, so it works on the word around",
        word.access.ty
    );
    Ok(())
}
