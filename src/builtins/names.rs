//! Every spelling of every built-in, and its meaning.

use super::Meaning::{Op, Query, Sequence};
use super::atomics::{self, Atomic};
use super::conversions::Conversion;
use super::{Family, Meaning, Recipe, demangle, formulas as f, work_items as w};
use crate::ir::{Header, Opcode, Predicate as P, Scope, Signature, op::*};

/// A row lists its names with spaces between them.
type Table = &'static [(&'static str, Meaning)];

/// Float functions, by the names that C, OpenCL and libdevice share.
#[rustfmt::skip]
const MATH: Table = &[
    ("sqrt", Op(FSQRT)), ("rsqrt", Op(FRSQRT)), ("fabs", Op(FABS)), ("copysign", Op(FCOPYSIGN)), ("fma", Op(FMA)),
    ("fmin", Op(FMINNUM)), ("fmax", Op(FMAXNUM)), ("fmod", Op(FREM)), ("ldexp scalbn", Op(FLDEXP)),
    ("floor", Op(FFLOOR)), ("ceil", Op(FCEIL)), ("trunc", Op(FTRUNC)), ("round", Op(FROUND)), ("rint", Op(FRINT)),
    ("nearbyint", Op(FNEARBYINT)), ("roundeven", Op(FROUNDEVEN)), ("lround llround", Op(LROUND)),
    ("lrint llrint", Op(LRINT)), ("pow", Op(FPOW)), ("exp", Op(FEXP)), ("exp2", Op(FEXP2)), ("exp10", Op(FEXP10)),
    ("log", Op(FLOG)), ("log2", Op(FLOG2)), ("log10", Op(FLOG10)), ("sin", Op(FSIN)), ("cos", Op(FCOS)),
    ("tan", Op(FTAN)), ("asin", Op(FASIN)), ("acos", Op(FACOS)), ("atan", Op(FATAN)), ("atan2", Op(FATAN2)),
    ("sinh", Op(FSINH)), ("cosh", Op(FCOSH)), ("tanh", Op(FTANH)),
    ("fdim", Sequence("F=FF", f::positive_difference)), ("modf", Sequence("F=Fp", f::modf)),
];

/// What OpenCL and `llvm.spv.*` share.
#[rustfmt::skip]
const GEOMETRY: Table = &[
    ("dot fdot", Op(FDOT)), ("length", Op(FLENGTH)), ("distance", Op(FDISTANCE)), ("normalize", Op(FNORMALIZE)),
    ("degrees", Op(FDEGREES)), ("radians", Op(FRADIANS)), ("cross", Sequence("V=VV", f::cross)),
    ("mix lerp", Sequence("F=FFF", f::mix)), ("step", Sequence("F=FF", f::step)),
    ("smoothstep", Sequence("F=FFF", f::smoothstep)), ("all", Sequence("n=I", |s| f::reduce_signs(s, REDUCE_AND))),
    ("any", Sequence("n=I", |s| f::reduce_signs(s, REDUCE_OR))),
    ("isnan", Sequence("J=F", |s| f::classify(s, f::NAN))), ("isinf", Sequence("J=F", |s| f::classify(s, f::INFINITE))),
];

/// The operation for signed integers, unsigned ones and floats.
const BY_TYPE: &[(&str, [Opcode; 3])] = &[
    ("min", [SMIN, UMIN, FMINNUM]),
    ("max", [SMAX, UMAX, FMAXNUM]),
    ("add_sat", [SADDSAT, UADDSAT, UADDSAT]),
    ("sub_sat", [SSUBSAT, USUBSAT, USUBSAT]),
    ("mul_hi", [SMULH, UMULH, UMULH]),
];

#[rustfmt::skip]
const OPENCL: Table = &[
    ("get_local_id", Query(LOCAL_ID, None)), ("get_local_size get_enqueued_local_size", Query(LOCAL_SIZE, None)),
    ("get_group_id", Query(GROUP_ID, None)), ("get_num_groups", Query(GROUP_COUNT, None)),
    ("get_global_id", Query(GLOBAL_ID, None)), ("get_global_size", Query(GLOBAL_SIZE, None)),
    ("get_global_offset", Sequence("n=n", w::global_offset)),
    ("get_local_linear_id", Sequence("n=", |s| w::linear_id(s, LOCAL_ID, LOCAL_SIZE))),
    ("get_global_linear_id", Sequence("n=", |s| w::linear_id(s, GLOBAL_ID, GLOBAL_SIZE))),
    ("barrier work_group_barrier", Sequence("=*", w::opencl_barrier)),
    ("mem_fence read_mem_fence write_mem_fence", Sequence("=n", atomics::memory_fence)),
    ("atomic_work_item_fence", Sequence("=nnn", atomics::opencl_fence)),
    ("clz", Op(CTLZ)), ("ctz", Op(CTTZ)), ("popcount", Op(CTPOP)), ("mul24", Op(MUL)), ("bit_reverse", Op(BITREVERSE)),
    ("abs", Sequence("I=I", f::absolute)), ("abs_diff", Sequence("I=II", f::absolute_difference)),
    ("hadd", Sequence("I=II", |s| f::average(s, AND, ADD))), ("rhadd", Sequence("I=II", |s| f::average(s, OR, SUB))),
    ("mad24", Sequence("I=III", |s| f::multiply_add(s, MUL))),
    ("mad_hi", Sequence("I=III", |s| f::multiply_add(s, s.by_sign(SMULH, UMULH)))),
    ("mad_sat", Sequence("I=III", f::multiply_add_saturating)), ("rotate", Sequence("I=II", f::rotate)),
    ("upsample", Sequence("I=JJ", f::upsample)), ("clamp fclamp", Sequence("T=TTT", f::clamp)),
    ("mad", Op(FMULADD)), ("pown", Op(FPOWI)), ("prefetch", Sequence("=pn", |_| super::NOTHING)),
    ("powr", Op(FPOW)), ("divide", Op(FDIV)), ("recip", Sequence("F=F", f::reciprocal)),
    ("fmin_common", Op(FMINNUM)), ("fmax_common", Op(FMAXNUM)), ("sign", Sequence("F=F", f::sign)),
    ("sincos", Sequence("F=Fp", f::sincos)), ("fract", Sequence("F=Fp", f::fract)),
    ("select", Sequence("T=TTJ", f::select)), ("bitselect", Sequence("T=TTT", f::bit_select)),
    ("shuffle", Sequence("T=?J", f::shuffle)), ("signbit", Sequence("J=F", f::sign_bit)),
    ("isfinite", Sequence("J=F", |s| f::classify(s, f::FINITE))),
    ("isnormal", Sequence("J=F", |s| f::classify(s, f::NORMAL))),
    ("isequal", Sequence("J=FF", |s| f::relation(s, P::F_OEQ))),
    ("isnotequal", Sequence("J=FF", |s| f::relation(s, P::F_UNE))),
    ("isgreater", Sequence("J=FF", |s| f::relation(s, P::F_OGT))),
    ("isgreaterequal", Sequence("J=FF", |s| f::relation(s, P::F_OGE))),
    ("isless", Sequence("J=FF", |s| f::relation(s, P::F_OLT))),
    ("islessequal", Sequence("J=FF", |s| f::relation(s, P::F_OLE))),
    ("islessgreater", Sequence("J=FF", |s| f::relation(s, P::F_ONE))),
    ("isordered", Sequence("J=FF", |s| f::relation(s, P::F_ORD))),
    ("isunordered", Sequence("J=FF", |s| f::relation(s, P::F_UNO))),
];

#[rustfmt::skip]
const SPIRV: Table = &[
    ("thread.id BuiltInGlobalInvocationId", Query(GLOBAL_ID, None)),
    ("thread.id.in.group BuiltInLocalInvocationId", Query(LOCAL_ID, None)),
    ("group.id BuiltInWorkgroupId", Query(GROUP_ID, None)),
    ("workgroup.size BuiltInWorkgroupSize", Query(LOCAL_SIZE, None)),
    ("num.workgroups BuiltInNumWorkgroups", Query(GROUP_COUNT, None)),
    ("global.size BuiltInGlobalSize", Query(GLOBAL_SIZE, None)),
    ("global.offset BuiltInGlobalOffset", Sequence("n=n", w::global_offset)),
    ("flattened.thread.id.in.group BuiltInLocalInvocationIndex",
     Sequence("n=", |s| w::linear_id(s, LOCAL_ID, LOCAL_SIZE))),
    ("group.memory.barrier.with.group.sync", Sequence("=*", |s| w::barrier(s, 1))),
    ("ControlBarrier", Sequence("=nnn", w::control_barrier)), ("MemoryBarrier", Sequence("=nn", atomics::spirv_fence)),
    ("Dot", Op(FDOT)), ("BitCount", Op(CTPOP)), ("BitReverse", Op(BITREVERSE)), ("rsqrt", Op(FRSQRT)),
    ("faceforward", Op(FFACEFORWARD)), ("reflect", Sequence("F=FF", f::reflect)),
    ("sdot udot", Sequence("e=II", f::integer_dot)), ("nclamp sclamp uclamp", Sequence("T=TTT", f::clamp)),
    ("saturate", Sequence("F=F", f::saturate)), ("frac", Sequence("F=F", f::fraction)),
    ("sign", Sequence("J=T", f::integer_sign)),
];

#[rustfmt::skip]
const NVVM: Table = &[
    ("barrier0 bar.sync barrier.n barrier.cta.sync.aligned.all", Sequence("=*", w::cuda_barrier)),
    ("membar.cta", Sequence("=", |s| atomics::full_fence(s, Scope::Workgroup))),
    ("membar.gl", Sequence("=", |s| atomics::full_fence(s, Scope::Device))),
    ("membar.sys", Sequence("=", |s| atomics::full_fence(s, Scope::System))),
    ("ldg.global.i ldg.global.f ldg.global.p ldu.global.i ldu.global.f ldu.global.p",
     Sequence("?=pw", f::load_invariant)),
    ("sqrt.f sqrt.rn.f sqrt.rn.d sqrt.approx.f", Op(FSQRT)), ("rsqrt.approx.f rsqrt.approx.d", Op(FRSQRT)),
    ("fma.rn.f fma.rn.d", Op(FMA)), ("add.rn.f add.rn.d", Op(FADD)), ("mul.rn.f mul.rn.d", Op(FMUL)),
    ("div.rn.f div.rn.d div.approx.f", Op(FDIV)), ("rcp.rn.f rcp.rn.d", Sequence("F=F", f::reciprocal)),
    ("fabs fabs.f fabs.d", Op(FABS)), ("fmin.f fmin.d", Op(FMINNUM)), ("fmax.f fmax.d", Op(FMAXNUM)),
    ("floor.f floor.d", Op(FFLOOR)), ("ceil.f ceil.d", Op(FCEIL)), ("trunc.f trunc.d", Op(FTRUNC)),
    ("round.f round.d", Op(FROUNDEVEN)), ("saturate.f saturate.d", Sequence("F=F", f::saturate)),
    ("ex2.approx ex2.approx.f", Op(FEXP2)), ("lg2.approx.f", Op(FLOG2)),
    ("sin.approx.f", Op(FSIN)), ("cos.approx.f", Op(FCOS)),
    ("mulhi.s mulhi.i mulhi.ll", Op(SMULH)), ("mulhi.us mulhi.ui mulhi.ull", Op(UMULH)),
    ("min.i min.ll", Op(SMIN)), ("max.i max.ll", Op(SMAX)), ("min.ui min.ull", Op(UMIN)), ("max.ui max.ull", Op(UMAX)),
    ("abs.i abs.ll", Op(ABS)), ("brev32 brev64", Op(BITREVERSE)),
    ("popc.i popc.ll", Sequence("n=n", |s| f::count_bits(s, CTPOP))),
    ("clz.i clz.ll", Sequence("n=n", |s| f::count_bits(s, CTLZ))),
    ("f2i.rz f2ll.rz d2i.rz d2ll.rz", Op(FPTOSI_SAT)), ("f2ui.rz f2ull.rz d2ui.rz d2ull.rz", Op(FPTOUI_SAT)),
    ("i2f.rn ll2f.rn i2d.rn ll2d.rn", Op(SITOFP)), ("ui2f.rn ull2f.rn ui2d.rn ull2d.rn", Op(UITOFP)),
];

#[rustfmt::skip]
const LIBDEVICE: Table = &[
    ("min llmin", Op(SMIN)), ("max llmax", Op(SMAX)), ("umin ullmin", Op(UMIN)), ("umax ullmax", Op(UMAX)),
    ("abs llabs", Op(ABS)), ("brev brevll", Op(BITREVERSE)), ("mulhi mul64hi", Op(SMULH)),
    ("umulhi umul64hi", Op(UMULH)), ("popc popcll", Sequence("n=n", |s| f::count_bits(s, CTPOP))),
    ("clz clzll", Sequence("n=n", |s| f::count_bits(s, CTLZ))), ("powi", Op(FPOWI)),
    ("fdivide fdiv_rn ddiv_rn", Op(FDIV)), ("fadd_rn dadd_rn", Op(FADD)), ("fsub_rn dsub_rn", Op(FSUB)),
    ("fmul_rn dmul_rn", Op(FMUL)), ("fmaf_rn fma_rn", Op(FMA)), ("fsqrt_rn dsqrt_rn", Op(FSQRT)),
    ("frcp_rn drcp_rn", Sequence("F=F", f::reciprocal)), ("saturate", Sequence("F=F", f::saturate)),
    ("isnan isnand", Sequence("J=F", |s| f::classify(s, f::NAN))),
    ("isinf isinfd", Sequence("J=F", |s| f::classify(s, f::INFINITE))),
    ("finite isfinited", Sequence("J=F", |s| f::classify(s, f::FINITE))),
    ("signbit signbitd", Sequence("J=F", f::sign_bit)),
];

#[rustfmt::skip]
const AMDGCN: Table = &[
    ("s.barrier", Sequence("=*", |s| w::barrier(s, 3))), ("sqrt", Op(FSQRT)), ("rsq", Op(FRSQRT)),
    ("rcp", Sequence("F=F", f::reciprocal)), ("exp2", Op(FEXP2)), ("log", Op(FLOG2)), ("ldexp", Op(FLDEXP)),
];

/// Queries whose name goes on with `.x`, `.y` or `.z`.
const SPECIAL_REGISTERS: &[(&str, Opcode)] = &[
    ("read.ptx.sreg.tid", LOCAL_ID),
    ("read.ptx.sreg.ntid", LOCAL_SIZE),
    ("read.ptx.sreg.ctaid", GROUP_ID),
    ("read.ptx.sreg.nctaid", GROUP_COUNT),
    ("workitem.id", LOCAL_ID),
    ("workgroup.id", GROUP_ID),
];

fn find(tables: &[Table], name: &str) -> Option<Meaning> {
    let mut rows = tables.iter().copied().flatten();
    rows.find(|row| row.0.len() >= name.len() && row.0.split(' ').any(|listed| listed == name)).map(|row| row.1)
}

/// Also tries the name without the `f` of a `float` version.
fn find_c_style<'a>(tables: &[Table], name: &'a str) -> Option<(&'a str, Meaning)> {
    [name, name.strip_suffix('f').unwrap_or(name)].into_iter().find_map(|name| Some((name, find(tables, name)?)))
}

fn special_register(name: &str) -> Option<Meaning> {
    let (register, axis) = name.rsplit_once('.')?;
    let dimension = ["x", "y", "z"].iter().position(|&known| known == axis)?;
    SPECIAL_REGISTERS.iter().find(|row| row.0 == register).map(|row| Query(row.1, Some(dimension as u8)))
}

/// The query that a `__spirv_BuiltIn…` variable holds, one lane for each dimension.
pub fn query_in_variable(symbol: &str) -> Option<Opcode> {
    let name = symbol.strip_prefix("__spirv_")?;
    if let Query(opcode, _) = find(&[SPIRV], name)? { Some(opcode) } else { None }
}

/// Drops the `.v4f32` and `.p1` that tell the overloads of an intrinsic apart.
pub fn without_type_suffix(mut name: &str) -> &str {
    let is_type = |word: &str| {
        let mut prefixes = ["v", "i", "f", "p", "bf"].iter();
        prefixes
            .any(|prefix| word.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit())))
    };
    while let Some((stem, _)) = name.rsplit_once('.').filter(|(_, last)| is_type(last)) {
        name = stem;
    }
    name
}

/// In C++ for a CPU, a mangled `max` is the program's own.
fn may_be_opencl(header: &Header) -> bool {
    header.triple.is_empty()
        || ["spir", "nvptx", "amd", "r600"].iter().any(|prefix| header.triple.starts_with(prefix))
        || header.named_metadata.iter().any(|(name, _)| name.starts_with("opencl."))
}

pub(super) fn recognise<'a>(
    header: &Header,
    symbol: &'a str,
    signature: &Signature,
) -> Option<(Family, &'a str, Recipe)> {
    let found = |family, name, meaning, approximate| {
        Some((family, name, Recipe { meaning, signed: name != "uclamp", approximate }))
    };
    if let Some(intrinsic) = symbol.strip_prefix("llvm.") {
        let (vendor, name) = without_type_suffix(intrinsic).split_once('.')?;
        let listed = |table| special_register(name).or_else(|| find(&[table], name));
        return match vendor {
            "nvvm" => found(Family::Nvvm, name, listed(NVVM).or_else(|| Atomic::nvvm(name))?, name.contains("approx")),
            "amdgcn" => found(Family::Amdgcn, name, listed(AMDGCN)?, true),
            "spv" => found(Family::Spirv, name, find(&[SPIRV, GEOMETRY], name)?, false),
            _ => None,
        };
    }
    if let Some(name) = symbol.strip_prefix("__nv_") {
        let fast = name.strip_prefix("fast_");
        let (name, meaning) = find_c_style(&[MATH, LIBDEVICE], fast.unwrap_or(name))?;
        return found(Family::Libdevice, name, meaning, fast.is_some());
    }
    let mangled = demangle(symbol);
    let name = mangled.as_ref().map_or(symbol, |mangled| mangled.name);
    let signed = !mangled.as_ref().and_then(|mangled| mangled.parameters.first()).is_some_and(|first| first.unsigned);
    match name.strip_prefix("__spirv_").map(|name| name.split_once("_R").map_or(name, |(name, _)| name)) {
        Some(name) => match name.strip_prefix("ocl_") {
            Some(name) => {
                let signless = name.strip_prefix("s_").or(name.strip_prefix("u_"));
                opencl(signless.unwrap_or(name), !name.starts_with("u_"), signature)
            }
            None => found(Family::Spirv, name, find(&[SPIRV], name).or_else(|| Atomic::spirv(name))?, false),
        },
        None if mangled.is_some() => opencl(name, signed, signature).filter(|_| may_be_opencl(header)),
        None => find_c_style(&[MATH], name).and_then(|(name, meaning)| found(Family::Libm, name, meaning, false)),
    }
}

fn opencl<'a>(name: &'a str, signed: bool, signature: &Signature) -> Option<(Family, &'a str, Recipe)> {
    let rough = ["native_", "half_", "fast_"].iter().find_map(|prefix| name.strip_prefix(prefix));
    let column = if signature.result.ty.float_format().is_some() { 2 } else { usize::from(!signed) };
    let meaning = (BY_TYPE.iter().find(|row| row.0 == name).map(|row| Op(row.1[column])))
        .or_else(|| find(&[OPENCL, MATH, GEOMETRY], rough.unwrap_or(name)))
        .or_else(|| Atomic::opencl(name, signed, signature))
        .or_else(|| Conversion::named(name).map(Meaning::Convert))?;
    Some((Family::OpenCl, name, Recipe { meaning, signed, approximate: rough.is_some() }))
}
