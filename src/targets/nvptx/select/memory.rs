//! Addresses, loads, stores and the stack.

use smallvec::SmallVec;

use super::{atomics, bit_type, bits_input, build, calls, choose, number_type, register};
use crate::analysis::KnownBits;
use crate::ir::{AddressSpace, Attributes, Editor, Flags, Inst, Keyword, Operand, Operands, Type, op};
use crate::pipeline::{Context, Rule};
use crate::targets::nvptx::device::Version;
use crate::targets::nvptx::instructions::{self as ptx, word};
use crate::targets::nvptx::{Nvptx, spaces};

pub(super) const RULES: &[Rule] = &[
    Rule::lowering(
        "load",
        &[op::LOAD, op::ZEXTLOAD, op::SEXTLOAD, op::LOAD_LANES],
        load,
        "`ld` names the state space where it is known, takes a constant offset, and extends to its register.",
    ),
    Rule::lowering(
        "store",
        &[op::STORE, op::STORE_LANES],
        store,
        "`st` names the state space where it is known, takes a constant offset, and can store the low bits of a register.",
    ),
    Rule::lowering(
        "frame-address",
        &[op::FRAME_INDEX],
        frame_address,
        "A frame object lives in `.local` space; a generic pointer to it needs `cvta`.",
    ),
    Rule::lowering(
        "address-space-cast",
        &[op::ADDRSPACE_CAST],
        cast,
        "`cvta` converts between a state space and the generic addresses that cover them all.",
    ),
    Rule::lowering(
        "dynamic-stack",
        &[op::DYN_STACKALLOC, op::STACKSAVE, op::STACKRESTORE],
        dynamic_stack,
        "The stack grows in `.local` space.",
    ),
];

/// How many additions and casts an address is searched through.
const MAX_ADDRESS_DEPTH: usize = 6;

/// `[base+offset]` in a state space.
pub(super) struct Address {
    pub base: Operand,
    pub offset: i64,
    pub space: AddressSpace,
}

impl Address {
    pub(super) fn of(edit: &mut Editor, cx: &Context, inst: Inst, pointer: Operand) -> Option<Address> {
        let mut address = Address { base: pointer, offset: 0, space: edit.attributes(inst).space };
        for _ in 0..MAX_ADDRESS_DEPTH {
            if address.step(edit, cx).is_none() {
                break;
            }
        }
        check_space(edit, inst, address.space)?;
        match address.base {
            Operand::Global(ty, global, offset)
                if cx.header[global].variable().is_some() && cx.header[global].space == address.space =>
            {
                address = Address {
                    base: Operand::Global(ty, global, 0),
                    offset: address.offset + i64::from(offset),
                    ..address
                };
            }
            base => address.base = register(edit, base),
        }
        Some(address)
    }

    /// Looks through the definition of the base.
    fn step(&mut self, edit: &mut Editor, cx: &Context) -> Option<()> {
        let inst = edit.definition(self.base)?;
        match (edit.opcode(inst), edit.sources(inst)) {
            (opcode @ (op::ADD | op::OR), &[base, constant @ Operand::Const(..)]) => {
                let adds = opcode == op::ADD || KnownBits::of(edit, base).is_disjoint(KnownBits::of(edit, constant));
                self.offset = self
                    .offset
                    .checked_add(constant.as_signed()?)
                    .filter(|offset| adds && offset.unsigned_abs() < 1 << 30)?;
                self.base = base;
            }
            (op::FRAME_INDEX, &[slot]) if edit.attributes(inst).space == self.space => {
                (self.base, self.space) = (slot, spaces::LOCAL)
            }
            (op::ADDRSPACE_CAST, &[pointer, Operand::Imm(from), _]) if self.space == spaces::PARAM && from == 0 => {
                self.base = calls::parameter_behind(edit, cx, pointer, self.space)?;
            }
            (op::ADDRSPACE_CAST, &[pointer, Operand::Imm(0), _]) if self.space == spaces::LOCAL => {
                [self.base] = edit.defined_by(pointer, op::FRAME_INDEX)?;
            }
            _ => return None,
        }
        Some(())
    }

    pub(super) fn operands(&self) -> Operands {
        Operands::from_slice(&[self.base, Operand::Imm(self.offset)])
    }
}

fn check_space(edit: &mut Editor, inst: Inst, space: AddressSpace) -> Option<()> {
    if space == spaces::GENERIC || spaces::modifier(space).is_some() {
        return Some(());
    }
    let problem = edit.error(inst, format!("address space {space} is not supported on NVPTX"));
    edit.refuse(problem.with_help("the spaces are 0 (generic), 1 (global), 3 (shared), 4 (constant) and 5 (local)"))
}

/// Completes a load or store, whose operands so far are its address and its values.
fn finish_access(edit: &mut Editor, cx: &Context, inst: Inst, mut operands: Operands, space: AddressSpace) {
    let (access, is_load) = (edit.attributes(inst), !edit.defs(inst).is_empty());
    let mut modifiers: SmallVec<[Keyword; 8]> = atomics::order_access(edit, cx, inst, space);
    modifiers.extend(spaces::modifier(space));
    let is_read_only =
        is_load && access.is_simple() && access.flags.contains(Flags::INVARIANT) && space == spaces::GLOBAL;
    if is_read_only && cx.subtarget::<Nvptx>().has(Version::READ_ONLY_CACHE) {
        modifiers.push(word::NC);
    }
    let (load, store, vector) = match access.ty.lanes() {
        1 if space == spaces::PARAM => (ptx::LD_PARAM, ptx::ST, None),
        1 => (ptx::LD, ptx::ST, None),
        2 => (ptx::LD_V2, ptx::ST_V2, Some(word::V2)),
        _ => (ptx::LD_V4, ptx::ST_V4, Some(word::V4)),
    };
    modifiers.extend(vector);
    let is_half = matches!(access.ty.element(), Type::F16 | Type::BF16);
    modifiers.push(if is_half { word::B16 } else { number_type(access.ty, edit.opcode(inst) == op::SEXTLOAD) });
    operands.extend(modifiers.into_iter().map(Operand::Keyword));
    edit.rewrite(inst, if is_load { load } else { store }, &operands);
    edit.set_attributes(inst, Attributes { space, ..access });
}

fn load(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let address = Address::of(edit, cx, inst, edit.source(inst, 0))?;
    finish_access(edit, cx, inst, address.operands(), address.space);
    Some(())
}

fn store(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let mut values = Operands::from_slice(edit.sources(inst));
    let pointer = values.remove(usize::from(edit.opcode(inst) == op::STORE));
    let address = Address::of(edit, cx, inst, pointer)?;
    if matches!(address.space, spaces::CONST | spaces::PARAM) {
        return edit.refuse(
            edit.error(inst, "this store goes to constant memory or a kernel's parameter, which cannot be written"),
        );
    }
    if let [value] = &mut values[..]
        && let Some([wide]) = edit.defined_by(*value, op::TRUNC)
    {
        *value = wide;
    }
    let mut operands = address.operands();
    operands.extend(values.into_iter().map(|value| bits_input(edit, value)));
    finish_access(edit, cx, inst, operands, address.space);
    Some(())
}

/// Gives `inst` the address in `space` of something that lives in `.local` space.
fn from_local(edit: &mut Editor, inst: Inst, local: Operand, space: AddressSpace) -> Option<()> {
    edit.set_attributes(inst, Attributes::default());
    match space {
        spaces::LOCAL => edit.substitute(inst, local),
        spaces::GENERIC => choose(edit, inst, ptx::CVTA, &[local], &[word::LOCAL, number_type(edit.ty(local), false)])?,
        _ => return edit.refuse(edit.error(inst, format!("the stack is not in address space {space}"))),
    }
    Some(())
}

fn slot_address(edit: &mut Editor, slot: Operand, ty: Type) -> Operand {
    build(edit, ptx::MOV_ADDRESS, ty, &[slot, Operand::Imm(0)], &[bit_type(ty)])
}

fn frame_address(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    let local = slot_address(edit, edit.source(inst, 0), edit.result_type(inst));
    from_local(edit, inst, local, edit.attributes(inst).space)
}

fn cast(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let ([mut pointer, from, to], ty) = (edit.unpack(inst)?, edit.result_type(inst));
    let (from, to) = (from.imm()? as AddressSpace, to.imm()? as AddressSpace);
    check_space(edit, inst, from).and(check_space(edit, inst, to))?;
    let known = match (from, to) {
        (spaces::GENERIC, spaces::LOCAL) if let Some([slot]) = edit.defined_by(pointer, op::FRAME_INDEX) => Some(slot),
        (spaces::GENERIC, _) => calls::parameter_behind(edit, cx, pointer, to),
        _ => None,
    };
    if let Some(object) = known {
        return choose(edit, inst, ptx::MOV_ADDRESS, &[object, Operand::Imm(0)], &[bit_type(ty)]);
    }
    if from == spaces::PARAM || to == spaces::PARAM {
        let needs = crate::targets::nvptx::device::needs(70, 77);
        cx.subtarget::<Nvptx>()
            .version
            .require(needs, edit.location(inst), "a generic pointer to a parameter")
            .map_or_else(|problem| edit.refuse(problem), Some)?;
    }
    pointer = register(edit, pointer);
    if let Some(space) = spaces::modifier(from) {
        pointer = build(edit, ptx::CVTA, ty, &[pointer], &[space, number_type(ty, false)]);
    }
    if let Some(space) = spaces::modifier(to) {
        pointer = build(edit, ptx::CVTA, ty, &[pointer], &[word::TO, space, number_type(ty, false)]);
    }
    edit.substitute(inst, pointer);
    Some(())
}

fn dynamic_stack(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let target = cx.subtarget::<Nvptx>();
    if let Err(problem) =
        target.version.require(Version::DYNAMIC_STACK, edit.location(inst), "a stack object of variable size")
    {
        return edit.refuse(problem);
    }
    let (Attributes { space, align, .. }, ty) = (edit.attributes(inst), number_type(target.address, false));
    let local = match edit.opcode(inst) {
        op::STACKRESTORE => {
            let mut pointer = register(edit, edit.source(inst, 0));
            if space == spaces::GENERIC {
                pointer = build(edit, ptx::CVTA, target.address, &[pointer], &[word::TO, word::LOCAL, ty]);
            }
            return choose(edit, inst, ptx::STACKRESTORE, &[pointer], &[ty]);
        }
        op::STACKSAVE => build(edit, ptx::STACKSAVE, target.address, &[], &[ty]),
        _ => {
            let size = register(edit, edit.source(inst, 0));
            build(edit, ptx::ALLOCA, target.address, &[size, super::word_constant(align.bytes().max(8))], &[ty])
        }
    };
    from_local(edit, inst, local, space)
}
