//! `amdil-machine-peephole`: makes up for what this device does not do by itself.
//!
//! ```text
//!                                         %3 = LOADCONST_i32 i32 65535
//! %2 = USHR %0, %1, type(i16)      =>     %4 = BINARY_AND_v4i32 %0, %3
//!                                         %2 = USHR %4, %1, type(i16)
//! ```
//!
//! Up to here, narrow shifts and local atomics have their ideal meaning. From here on they have the device's, whether
//! or not a rule fired. So a program that needs a disabled rule goes wrong at this very step.

use super::super::Amdil;
use super::super::instructions::{self as il, as_atomic};
use super::super::memory::{Home, LOCAL, REGION};
use super::super::registers::{DATA, lanes};
use crate::diagnostic::Result;
use crate::ir::{Editor, Flags, Inst, Opcode, Operand, Properties, Type, bit_mask, decline, explain};
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const PASS: Pass = Pass {
    id: "amdil-machine-peephole",
    title: "Device peephole",
    explanation: "Fixes up the instructions whose meaning depends on the device. A narrow value is masked before a \
        logical right shift, which would bring its unspecified upper bits down. An atomic on emulated local memory \
        becomes a global one, and an access to missing region memory is refused. A volatile access gets fences.",
    phase: Phase::Optimize,
    rules: &[RULES],
    function: Some(run),
    ..Pass::REQUIRED
};

/// An atomic for each update, and the compare-and-exchange.
const fn atomics_from(first: Opcode) -> [Opcode; il::UPDATES.len() + 1] {
    let (mut run, mut index) = ([first; il::UPDATES.len() + 1], 0);
    while index < run.len() {
        run[index].0 += index as u16;
        index += 1;
    }
    run
}

const SHIFTS: &[Opcode] = &[il::USHR, il::USHRVEC];

const RULES: &[Rule] = &[
    Rule::lowering(
        "local-atomic-to-global",
        &atomics_from(il::ATOM_L_ADD),
        local_atomic_to_global,
        "Local memory is emulated, so the atomic works on global memory, from the group's base in T2 (r1017).",
    ),
    Rule::lowering(
        "region-atomic",
        &atomics_from(il::ATOM_R_ADD),
        region_atomic,
        "An atomic on region memory has no software form, so it is refused where that memory is emulated or absent.",
    ),
    Rule::lowering(
        "fence-volatile",
        &[il::LOAD, il::STORE],
        fence_volatile,
        "The driver's compiler knows nothing of volatile, so fences keep it from moving or merging the access.",
    ),
    Rule::lowering(
        "mask-short-shift",
        SHIFTS,
        |edit, _, inst| mask_shift(edit, inst, "mask-short-shift", Type::I16),
        "The device shifts all 32 bits of a lane, so the 16 above a short are cleared first.",
    ),
    Rule::lowering(
        "mask-byte-shift",
        SHIFTS,
        |edit, _, inst| mask_shift(edit, inst, "mask-byte-shift", Type::I8),
        "The device shifts all 32 bits of a lane, so the 24 above a byte are cleared first.",
    ),
];

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    if !edit.is(Properties::DEVICE_SEMANTICS) {
        for inst in edit.list_insts() {
            cx.rules.apply(edit, cx, inst)?;
        }
    }
    edit.add_properties(Properties::DEVICE_SEMANTICS);
    Ok(())
}

fn local_atomic_to_global(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let Home::Uav(Some(base)) = cx.subtarget::<Amdil>().home(cx.header, LOCAL) else {
        decline!(edit, "local-atomic-to-global", inst, "{} has local memory in hardware.", cx.target.cpu());
        return None;
    };
    let ((_, index), offset) = (as_atomic(edit.opcode(inst))?, edit.source(inst, 0));
    let address = lanes(DATA, 0, 1).into();
    edit.emit(il::ADD_i32, &[address], &[offset, base.into()]);
    edit.set_opcode(inst, Opcode(il::ATOM_G_ADD.0 + index));
    edit.set_source(inst, 0, address);
    Some(())
}

fn region_atomic(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    if cx.subtarget::<Amdil>().home(cx.header, REGION) == Home::Gds {
        decline!(edit, "region-atomic", inst, "{} has region memory in hardware.", cx.target.cpu());
        return None;
    }
    let problem = edit.error(inst, "an atomic on region memory needs that memory in hardware: it has no software form");
    edit.refuse(problem.with_help("use global memory, or an Evergreen or later device without `--mattr=+debug`"))
}

fn fence_volatile(edit: &mut Editor, _: &Context, inst: Inst) -> Option<()> {
    edit.flags(inst).contains(Flags::VOLATILE).then(|| {
        edit.emit(il::FENCE, &[], &[]);
        edit.after(inst).emit(il::FENCE, &[], &[]);
    })
}

/// No device has 8-bit or 16-bit operations in hardware, so there is nothing to ask of this one.
fn mask_shift(edit: &mut Editor, inst: Inst, rule: &'static str, element: Type) -> Option<()> {
    let [value, _, Operand::Type(ty)] = edit.unpack(inst)? else { return None };
    let (bits, ones) = (element.bits(), bit_mask(element.bits()));
    (ty.element() == element).then(|| {
        let mask = edit.unary(il::LOADCONST_i32, Operand::Const(Type::I32, ones));
        let masked = edit.binary(il::BINARY_AND_v4i32, value, mask);
        edit.set_source(inst, 0, masked);
        explain!(
            edit,
            rule,
            "Only the low {bits} bits of each lane of {} are known, and the device would shift the others down into \
             them, so it is masked with {ones:#X} first.",
            edit.show(value)
        );
    })
}
