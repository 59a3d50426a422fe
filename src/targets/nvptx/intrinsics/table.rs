//! The intrinsics that are simply listed.

use super::Form;
use crate::ir::{Operand, Signature, Type};
use crate::targets::nvptx::device::needs;

const PURE: bool = false;
const EFFECTS: bool = true;

/// A name, its text, whether it has effects, and the device and the PTX version that it needs.
///
/// In a name, `{a|b}` is one of several words, and type suffixes are left out. In a text, `<1>` and `<2>` are the words
/// that were matched, `<bits>`, `<first>` and `<last>` are the widths of the result and of those arguments, and
/// `<half>` is the half that the third argument picks.
#[rustfmt::skip]
const ROWS: &[(&str, &str, bool, u32, u32)] = &[
    ("activemask", "activemask.b32 $0", EFFECTS, 30, 62),
    ("exit", "exit", EFFECTS, 20, 32),
    ("nanosleep", "nanosleep.u32 $0", EFFECTS, 70, 63),
    ("pm.event.mask", "pmevent.mask $0", EFFECTS, 20, 32),
    ("bar.warp.sync", "bar.warp.sync $0", EFFECTS, 30, 60),
    ("barrier", "bar.sync $0, $1", EFFECTS, 20, 32),
    ("barrier.sync", "barrier.sync $0", EFFECTS, 30, 60),
    ("barrier.sync.cnt", "barrier.sync $0, $1", EFFECTS, 30, 60),
    ("barrier.cta.sync.all", "barrier.sync $0", EFFECTS, 30, 60),
    ("barrier.cta.{sync|arrive}.count", "barrier.<1> $0, $1", EFFECTS, 30, 60),
    ("barrier.cta.{sync|arrive}.aligned.count", "bar.<1> $0, $1", EFFECTS, 20, 32),
    ("barrier.cta.red.popc.aligned.all", "bar.red.popc.u32 $0, $1, $2", EFFECTS, 20, 32),
    ("barrier.cta.red.popc.aligned.count", "bar.red.popc.u32 $0, $1, $2, $3", EFFECTS, 20, 32),
    ("barrier.cta.red.popc.all", "barrier.red.popc.u32 $0, $1, $2", EFFECTS, 30, 60),
    ("barrier.cta.red.popc.count", "barrier.red.popc.u32 $0, $1, $2, $3", EFFECTS, 30, 60),
    ("barrier.cta.red.{and|or}.aligned.all", "bar.red.<1>.pred $0, $1, $2", EFFECTS, 20, 32),
    ("barrier.cta.red.{and|or}.aligned.count", "bar.red.<1>.pred $0, $1, $2, $3", EFFECTS, 20, 32),
    ("barrier.cta.red.{and|or}.all", "barrier.red.<1>.pred $0, $1, $2", EFFECTS, 30, 60),
    ("barrier.cta.red.{and|or}.count", "barrier.red.<1>.pred $0, $1, $2, $3", EFFECTS, 30, 60),
    ("barrier0.popc", "{ .reg .pred %q; setp.ne.u32 %q, $1, 0; bar.red.popc.u32 $0, 0, %q; }", EFFECTS, 20, 32),
    ("barrier0.{and|or}", "{ .reg .pred %q; setp.ne.u32 %q, $1, 0; bar.red.<1>.pred %q, 0, %q; selp.u32 $0, 1, 0, %q; }", EFFECTS, 20, 32),
    ("barrier.cluster.{arrive|wait}", "barrier.cluster.<1>", EFFECTS, 90, 78),
    ("barrier.cluster.{arrive|wait}.aligned", "barrier.cluster.<1>.aligned", EFFECTS, 90, 78),
    ("barrier.cluster.arrive.relaxed", "barrier.cluster.arrive.relaxed", EFFECTS, 90, 80),
    ("fence.sc.cluster", "fence.sc.cluster", EFFECTS, 90, 78),
    ("griddepcontrol.wait", "griddepcontrol.wait", EFFECTS, 90, 78),
    ("griddepcontrol.launch.dependents", "griddepcontrol.launch_dependents", EFFECTS, 90, 78),
    ("is_explicit_cluster", "mov.pred $0, %is_explicit_cluster", PURE, 90, 78),
    ("shfl.{up|down|bfly|idx}.{i32|f32}", "shfl.<1>.b32 $0, $1, $2, $3", EFFECTS, 30, 32),
    ("shfl.{up|down|bfly|idx}.{i32p|f32p}", "shfl.<1>.b32 $0|$1, $2, $3, $4", EFFECTS, 30, 32),
    ("vote.{all|any|uni}", "vote.<1>.pred $0, $1", EFFECTS, 20, 32),
    ("vote.ballot", "vote.ballot.b32 $0, $1", EFFECTS, 20, 32),
    ("mbarrier.init.shared", "mbarrier.init.shared.b64 [$0], $1", EFFECTS, 80, 70),
    ("mbarrier.inval.shared", "mbarrier.inval.shared.b64 [$0]", EFFECTS, 80, 70),
    ("mbarrier.arrive.shared", "mbarrier.arrive.shared.b64 $0, [$1]", EFFECTS, 80, 70),
    ("mbarrier.test.wait.shared", "mbarrier.test_wait.shared.b64 $0, [$1], $2", EFFECTS, 80, 70),
    ("match.any.sync", "match.any.sync.b<last> $0, $2, $1", EFFECTS, 70, 60),
    ("match.all.sync.{i32p|i64p}", "match.all.sync.b<last> $0|$1, $3, $2", EFFECTS, 70, 60),
    ("redux.sync.{add|min|max}", "redux.sync.<1>.s32 $0, $1, $2", EFFECTS, 80, 70),
    ("redux.sync.umin", "redux.sync.min.u32 $0, $1, $2", EFFECTS, 80, 70),
    ("redux.sync.umax", "redux.sync.max.u32 $0, $1, $2", EFFECTS, 80, 70),
    ("redux.sync.{and|or|xor}", "redux.sync.<1>.b32 $0, $1, $2", EFFECTS, 80, 70),
    ("elect.sync", "elect.sync $0|$1, $2", EFFECTS, 90, 80),
    ("isspacep.{const|global|local|shared}", "isspacep.<1> $0, $1", PURE, 20, 32),
    ("istypep.texture", "istypep.texref $0, $1", PURE, 30, 40),
    ("istypep.surface", "istypep.surfref $0, $1", PURE, 30, 40),
    ("istypep.sampler", "istypep.samplerref $0, $1", PURE, 30, 40),
    ("prefetch.{L1|L2}", "prefetch.<1> [$0]", EFFECTS, 20, 32),
    ("prefetch.{global|local}.{L1|L2}", "prefetch.<1>.<2> [$0]", EFFECTS, 20, 32),
    ("prefetchu.L1", "prefetchu.L1 [$0]", EFFECTS, 20, 32),
    ("cp.async.{ca|cg}.shared.global.{4|8|16}", "cp.async.<1>.shared.global [$0], [$1], <2>", EFFECTS, 80, 70),
    ("cp.async.{ca|cg}.shared.global.{4|8|16}.s", "cp.async.<1>.shared.global [$0], [$1], <2>, $2", EFFECTS, 80, 70),
    ("cp.async.commit.group", "cp.async.commit_group", EFFECTS, 80, 70),
    ("cp.async.wait.group", "cp.async.wait_group $0", EFFECTS, 80, 70),
    ("cp.async.wait.all", "cp.async.wait_all", EFFECTS, 80, 70),
    ("rotate.b32", "shf.l.wrap.b32 $0, $1, $1, $2", PURE, 32, 32),
    ("rotate.b64", "{ .reg .b32 %n; .reg .b64 %t; and.b32 %n, $2, 63; shl.b64 %t, $1, %n; sub.s32 %n, 64, %n; shr.b64 $0, $1, %n; or.b64 $0, $0, %t; }", PURE, 20, 32),
    ("rotate.right.b64", "{ .reg .b32 %n; .reg .b64 %t; and.b32 %n, $2, 63; shr.b64 %t, $1, %n; sub.s32 %n, 64, %n; shl.b64 $0, $1, %n; or.b64 $0, $0, %t; }", PURE, 20, 32),
    ("swap.lo.hi.b64", "{ .reg .b32 %low, %high; mov.b64 {%low, %high}, $1; mov.b64 $0, {%high, %low}; }", PURE, 20, 32),
    ("prmt", "prmt.b32 $0, $1, $2, $3", PURE, 20, 32),
    ("prmt.{f4e|b4e}", "prmt.b32.<1> $0, $1, $2, $3", PURE, 20, 32),
    ("prmt.{rc8|ecl|ecr|rc16}", "prmt.b32.<1> $0, $1, 0, $2", PURE, 20, 32),
    ("fns", "fns.b32 $0, $1, $2, $3", PURE, 30, 60),
    ("flo.{s|u}", "bfind.<1><first> $0, $1", PURE, 20, 32),
    ("bmsk.{clamp|wrap}", "bmsk.<1>.b32 $0, $1, $2", PURE, 70, 76),
    ("sext.{clamp|wrap}", "szext.<1>.s32 $0, $1, $2", PURE, 70, 76),
    ("zext.{clamp|wrap}", "szext.<1>.u32 $0, $1, $2", PURE, 70, 76),
    ("fshl.clamp", "shf.l.clamp.b32 $0, $2, $1, $3", PURE, 32, 32),
    ("fshr.clamp", "shf.r.clamp.b32 $0, $2, $1, $3", PURE, 32, 32),
    ("sad.{s|i|ll}", "sad.s<bits> $0, $1, $2, $3", PURE, 20, 32),
    ("sad.{us|ui|ull}", "sad.u<bits> $0, $1, $2, $3", PURE, 20, 32),
    ("mul24.i", "mul24.lo.s32 $0, $1, $2", PURE, 20, 32),
    ("mul24.ui", "mul24.lo.u32 $0, $1, $2", PURE, 20, 32),
    ("idp4a.{s|u}.{s|u}", "dp4a.<1>32.<2>32 $0, $1, $2, $3", PURE, 61, 50),
    ("idp2a.{s|u}.{s|u}", "dp2a<half>.<1>32.<2>32 $0, $1, $2, $4", PURE, 61, 50),
    ("lohi.i2d", "mov.b64 $0, {$1, $2}", PURE, 20, 32),
    ("d2i.lo", "{ .reg .b32 %other; mov.b64 {$0, %other}, $1; }", PURE, 20, 32),
    ("d2i.hi", "{ .reg .b32 %other; mov.b64 {%other, $0}, $1; }", PURE, 20, 32),
    ("bitcast.{f2i|i2f|ll2d|d2ll}", "mov.b<bits> $0, $1", PURE, 20, 32),
    ("h2f", "cvt.f32.f16 $0, $1", PURE, 20, 32),
];

/// The words that the choices of a pattern matched.
fn matches<'a>(pattern: &str, name: &'a str) -> Option<Vec<&'a str>> {
    let (mut words, mut chosen) = (name.split('.'), Vec::new());
    for expected in pattern.split('.') {
        let word = words.next()?;
        match expected.strip_prefix('{') {
            Some(choices) if choices.trim_end_matches('}').split('|').any(|choice| choice == word) => chosen.push(word),
            _ if expected == word => {}
            _ => return None,
        }
    }
    let is_type =
        |word: &str| word.starts_with(['i', 'f', 'p', 'v']) && word.ends_with(|last: char| last.is_ascii_digit());
    words.all(is_type).then_some(chosen)
}

pub(super) fn form(name: &str, signature: &Signature, arguments: &[Operand]) -> Option<Form> {
    let (&(_, text, has_effects, sm, ptx), words) = ROWS.iter().find_map(|row| Some((row, matches(row.0, name)?)))?;
    let parameter = |parameter: Option<&crate::ir::Parameter>| parameter.map_or(Type::VOID, |parameter| parameter.ty);
    let (first, last) = (parameter(signature.parameters.first()), parameter(signature.parameters.last()));
    let is_set = |index: usize| arguments.get(index) == Some(&Operand::TRUE);
    let shift_amount = if name.starts_with("flo") && is_set(1) { "shiftamt." } else { "" };
    let fillings = [
        ("<1>", format!("{shift_amount}{}", words.first().unwrap_or(&""))),
        ("<2>", words.get(1).unwrap_or(&"").to_string()),
        ("<bits>", signature.result.ty.bits().to_string()),
        ("<first>", first.bits().to_string()),
        ("<last>", last.bits().to_string()),
        ("<half>", if is_set(2) { ".hi" } else { ".lo" }.to_owned()),
    ];
    let text = fillings.iter().fold(text.to_owned(), |text, (mark, filling)| text.replace(mark, filling));
    Some(Form { text, has_effects, needs: needs(sm, ptx) })
}
