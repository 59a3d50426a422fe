//! The intrinsics that have instructions of their own: special registers, barriers, shuffles and votes.

use crate::ir::{Editor, Inst, Operand, Operands, Type, op};
use crate::pipeline::Context;
use crate::targets::nvptx::device::{Version, needs};
use crate::targets::nvptx::instructions::{self as ptx, word};
use crate::targets::nvptx::select::{bit_type, choose, number_type};
use crate::targets::nvptx::spaces;

/// Groups of special registers, whether they change while a thread runs, and what they need.
const SPECIAL_REGISTERS: &[(&str, bool, Version)] = &[
    ("tid ntid ctaid nctaid laneid nwarpid nsmid gridid lanemask warpsize", false, Version::ANY),
    ("warpid smid clock clock64 pm0 pm1 pm2 pm3", true, Version::ANY),
    ("globaltimer", true, needs(30, 32)),
    ("total_smem_size dynamic_smem_size", false, needs(20, 41)),
    ("clusterid nclusterid cluster aggr_smem_size", false, Version::CLUSTERS),
];

/// Selects the call if it is one of these, and gives what the instruction needs.
pub(super) fn select(edit: &mut Editor, cx: &Context, inst: Inst, name: &str) -> Option<Version> {
    let arguments = Operands::from_slice(&edit.sources(inst)[2..]);
    let segments: Vec<&str> = name.split('.').collect();
    let result_count = edit.defs(inst).len();
    match (&segments[..], &arguments[..]) {
        (["read", "ptx", "sreg", register @ ..], []) if result_count == 1 => special_register(edit, inst, register),
        (["bar", "sync"] | ["barrier", "n"] | ["barrier", "cta", "sync", "aligned", "all"], [_])
            if result_count == 0 =>
        {
            choose(edit, inst, ptx::BAR, &arguments, &[]).map(|()| Version::ANY)
        }
        (["shfl", "sync", mode, _], &[members, value, lane, clamp]) if result_count > 0 => {
            let modes = [("up", word::UP), ("down", word::DOWN), ("bfly", word::BFLY), ("idx", word::IDX)];
            let mode = modes.into_iter().find(|row| row.0 == *mode)?.1;
            let opcode = if result_count == 1 { ptx::SHFL } else { ptx::SHFL_P };
            choose(edit, inst, opcode, &[value, lane, clamp, members], &[word::SYNC, mode, word::B32])
                .map(|()| needs(30, 60))
        }
        (["vote", mode, "sync"], &[members, predicate]) if result_count == 1 => {
            let modes = [("all", word::ALL), ("any", word::ANY), ("uni", word::UNI), ("ballot", word::BALLOT)];
            let mode = modes.into_iter().find(|row| row.0 == *mode)?.1;
            let ty = bit_type(edit.result_type(inst));
            choose(edit, inst, ptx::VOTE, &[predicate, members], &[word::SYNC, mode, ty]).map(|()| needs(30, 60))
        }
        (["texsurf", "handle", ..] | ["move", ..], [.., value])
            if result_count == 1 && edit.ty(*value) == edit.result_type(inst) =>
        {
            let value = crate::targets::nvptx::select::register(edit, *value);
            edit.rewrite(inst, op::COPY, &[value]);
            Some(Version::ANY)
        }
        (["ptr", from, "to", to, ..], &[pointer]) if edit.ty(pointer) == edit.result_type(inst) => {
            let numbers = [
                ("gen", spaces::GENERIC),
                ("global", spaces::GLOBAL),
                ("shared", spaces::SHARED),
                ("constant", spaces::CONST),
                ("local", spaces::LOCAL),
            ];
            let [from, to] =
                [from, to].map(|name| numbers.iter().find(|row| row.0 == *name).map(|row| Operand::Imm(row.1.into())));
            let cast =
                edit.build(op::ADDRSPACE_CAST, cx.header.layout().pointer_as_int(Type::PTR), &[pointer, from?, to?]);
            edit.substitute(inst, cast);
            Some(Version::ANY)
        }
        _ => None,
    }
}

fn special_register(edit: &mut Editor, inst: Inst, segments: &[&str]) -> Option<Version> {
    let is_environment = segments
        .first()?
        .strip_prefix("envreg")
        .is_some_and(|number| number.parse::<u8>().is_ok_and(|number| number < 32));
    let listed = SPECIAL_REGISTERS.iter().find(|row| row.0.split(' ').any(|name| name == segments[0]));
    let (changes, needs) = listed.map(|row| (row.1, row.2)).or(is_environment.then_some((false, Version::ANY)))?;
    let name = match segments {
        ["warpsize"] => "WARP_SZ".to_owned(),
        [parts @ .., component @ ("x" | "y" | "z" | "w")] => format!("{}.{component}", parts.join("_")),
        _ => segments.join("_"),
    };
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_')).then_some(())?;
    let (symbol, ty) = (edit.symbol(&name), number_type(edit.result_type(inst), false));
    choose(edit, inst, if changes { ptx::MOV_CLOCK } else { ptx::MOV_SPECIAL }, &[symbol], &[ty]).map(|()| needs)
}
