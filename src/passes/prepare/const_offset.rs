//! `separate-const-offset-from-gep`: splits an address into a variable base and a constant offset.
//!
//! ```text
//! %p = getelementptr float, ptr %a, i64 %i           %p = getelementptr float, ptr %a, i64 %i
//! %j = add nsw i64 %i, 1                        =>
//! %q = getelementptr float, ptr %a, i64 %j           %q = getelementptr i8, ptr %p, i32 4
//! ```
//!
//! Each address is written as a pointer, plus a sum of indices times strides, plus a constant. If a dominating access
//! has the same pointer and sum, the address is that one's plus a constant, which the instruction adds for free.
//! Otherwise a constant that is added to an index just for this address moves out of the index.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::index::{Extension, Index, Shape};
use crate::analysis::alias::{Displacement, address_index, base_and_offset};
use crate::diagnostic::Result;
use crate::ir::{
    Attributes, Block, Editor, Flags, Function, Header, Inst, Operand, Type, decline, explain, op, sign_extend,
};
use crate::pipeline::target::Addressing;
use crate::pipeline::{Context, Pass, Rule};
use crate::sorting::Sorting;

pub const SEPARATE_CONST_OFFSET: Pass = Pass {
    id: "separate-const-offset-from-gep",
    title: "Separate constant offsets",
    explanation: "A load or store can add a constant to its address for free. This pass finds the constant part of \
        each address, so that neighbours such as a[i] and a[i + 1] share one base. It looks under a sign or zero \
        extension only where nsw or nuw says that the narrow arithmetic does not wrap.",
    rules: &[&[SHARE_BASE, SPLIT_OFFSET]],
    function: Some(run),
    ..Pass::OPTIONAL
};

const SHARE_BASE: Rule =
    Rule::named("share-base", "The address is a constant distance from one that is already computed.");
const SPLIT_OFFSET: Rule =
    Rule::named("split-offset", "A constant moves out of an index and into the access's offset.");

const MAX_GEPS: usize = 6;
const MAX_DEPTH: u32 = 6;
const MAX_TERMS: usize = 8;

/// The variable part of an address. Its terms are sorted, so equal sums are equal.
#[derive(PartialEq, Eq, Hash)]
struct Variable {
    pointer: Operand,
    terms: SmallVec<[(Index, i64); 3]>,
}

struct Form {
    variable: Variable,
    constant: i64,
    /// A sum with a constant in it that could not be opened, because it may wrap.
    wrapping: Option<Operand>,
}

impl Form {
    fn of(function: &Function, header: &Header, pointer: Operand) -> Option<Form> {
        let width = header.bits_of(function.ty(pointer));
        let mut form = Form { variable: Variable { pointer, terms: SmallVec::new() }, constant: 0, wrapping: None };
        for _ in 0..MAX_GEPS {
            let Some(gep) = function.definition(form.variable.pointer) else { break };
            let Some(moved) = Displacement::of_inst(function, header, gep) else { break };
            form.variable.pointer = function.source(gep, 0);
            form.constant = form.constant.wrapping_add(moved.constant);
            for (index, stride) in moved.scaled {
                form.add(function, Index::of(function, index, width), stride, width, MAX_DEPTH);
            }
        }
        let terms = &mut form.variable.terms;
        terms.retain(|term| term.1 != 0);
        terms.order_by(|(index, _)| (index.value.value(), index.extension));
        form.constant = sign_extend(form.constant as u64, width);
        (1..=MAX_TERMS).contains(&terms.len()).then_some(form)
    }

    fn add(&mut self, function: &Function, index: Index, scale: i64, width: u32, depth: u32) {
        match if depth > 0 || index.value.is_constant() { index.shape(function, width) } else { Shape::Opaque } {
            Shape::Constant(number) => self.constant = self.constant.wrapping_add(number.wrapping_mul(scale)),
            Shape::Sum(first, second, sign) => {
                self.add(function, first, scale, width, depth - 1);
                self.add(function, second, scale.wrapping_mul(sign), width, depth - 1);
            }
            Shape::Scaled(inner, factor) => self.add(function, inner, scale.wrapping_mul(factor), width, depth - 1),
            Shape::Extended(inner) => self.add(function, inner, scale, width, depth - 1),
            shape => {
                if matches!(shape, Shape::Wrapping)
                    && function.defined_by(index.value, op::ADD).is_some_and(|[_, added]| added.is_constant())
                {
                    self.wrapping = Some(index.value);
                }
                match self.variable.terms.iter_mut().find(|term| term.0 == index) {
                    Some(term) => term.1 = term.1.wrapping_add(scale),
                    None => self.variable.terms.push((index, scale)),
                }
            }
        }
    }
}

/// An address that is computed for an access in `block`, and the constant part of its form.
#[derive(Clone, Copy)]
struct Basis {
    pointer: Operand,
    constant: i64,
    block: Block,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let dominators = cx.dominators(edit);
    let mut bases: FxHashMap<Variable, Basis> = FxHashMap::default();
    let mut replaced = Vec::new();
    for &block in dominators.preorder() {
        let mut next = edit.first(block);
        while let Some(access) = next {
            next = edit.next(access);
            let Some(position) = address_index(edit.opcode(access)) else { continue };
            let address = edit.source(access, position);
            let Some(form) = Form::of(edit, cx.header, address) else { continue };
            let basis = bases.get(&form.variable).filter(|basis| dominators.dominates(basis.block, block));
            if basis.is_some_and(|&basis| share_base(edit, cx, access, position, form.constant, basis)) {
                replaced.push(address);
                continue;
            }
            if let Some(sum) = form.wrapping {
                decline!(
                    edit,
                    SPLIT_OFFSET.id,
                    access,
                    "{} may wrap before it is extended, so its constant stays in the index",
                    edit.show(sum)
                );
            }
            split_offset(edit, cx, access, address, &mut replaced);
            let (pointer, offset) = base_and_offset(edit, cx.header, edit.source(access, position), false);
            bases.insert(form.variable, Basis { pointer, constant: form.constant.wrapping_sub(offset), block });
        }
    }
    edit.remove_unused(&replaced, None);
    edit.extend_explanation();
    Ok(())
}

fn is_free(edit: &Editor, cx: &Context, access: Inst, offset: i64) -> bool {
    cx.target.is_legal_address(Addressing { ty: edit.attributes(access).ty, offset })
}

/// Says whether the access now uses the basis.
fn share_base(edit: &mut Editor, cx: &Context, access: Inst, position: usize, constant: i64, basis: Basis) -> bool {
    let (address, distance) = (edit.source(access, position), constant.wrapping_sub(basis.constant));
    if base_and_offset(edit, cx.header, address, false).0 == basis.pointer {
        return true;
    }
    if !cx.allows(&SHARE_BASE) {
        return false;
    }
    if !is_free(edit, cx, access, distance) {
        decline!(
            edit,
            SHARE_BASE.id,
            access,
            "{} is {distance} bytes from {}, which is more than an access can add",
            edit.show(address),
            edit.show(basis.pointer)
        );
        return false;
    }
    let shared = edit.before(access).offset_address(basis.pointer, distance);
    edit.set_source(access, position, shared);
    explain!(edit, SHARE_BASE.id, "{} is {distance} bytes from {}", edit.show(address), edit.show(basis.pointer));
    true
}

/// An index without the constant that is added to it for no other user, and that constant.
fn peel(function: &Function, index: Index, width: u32) -> Option<(Index, i64)> {
    let inner = match index.shape(function, width) {
        Shape::Extended(inner) if function.has_one_use(index.value) => inner,
        _ => index,
    };
    match inner.shape(function, width) {
        Shape::Sum(rest, added, sign) if function.has_one_use(inner.value) => match added.shape(function, width) {
            Shape::Constant(number) => Some((rest, number.wrapping_mul(sign))),
            _ => None,
        },
        _ => None,
    }
}

fn split_offset(
    edit: &mut Editor,
    cx: &Context,
    access: Inst,
    address: Operand,
    replaced: &mut Vec<Operand>,
) -> Option<()> {
    let (base, outer_offset) = base_and_offset(edit, cx.header, address, false);
    let gep = edit.definition(base).filter(|_| cx.allows(&SPLIT_OFFSET))?;
    let (moved, width) = (Displacement::of_inst(edit, cx.header, gep)?, cx.header.bits_of(edit.ty(base)));
    let (old, stride, (rest, added)) = moved
        .scaled
        .iter()
        .rev()
        .find_map(|&(index, stride)| Some((index, stride, peel(edit, Index::of(edit, index, width), width)?)))?;
    let offset =
        added.checked_mul(stride).filter(|&offset| is_free(edit, cx, access, offset.wrapping_add(outer_offset)))?;
    edit.before(gep);
    let index = if rest.extension == Extension::None { rest.value } else { rest.widen(edit, Type::int(width)) };
    let sources: SmallVec<[Operand; 4]> =
        edit.sources(gep).iter().map(|&source| if source == old { index } else { source }).collect();
    // Without its constant, the address may lie outside the object.
    let variable =
        edit.build_with(op::GEP, edit.ty(base), &sources, Attributes { flags: Flags::empty(), ..edit.attributes(gep) });
    edit.rewrite(gep, op::GEP, &[variable, Operand::int(Type::int(width), offset)]);
    edit.set_attributes(gep, Attributes { ty: Type::I8, ..Attributes::default() });
    replaced.push(old);
    explain!(
        edit,
        SPLIT_OFFSET.id,
        "the {added} in {} becomes an offset of {offset} bytes, which the access adds for free",
        edit.show(old)
    );
    Some(())
}
