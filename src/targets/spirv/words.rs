//! The names that stand as operands in machine IR: the functions of the two extended instruction sets, and the
//! built-in variables.
//!
//! Each function has a shape, `result=operands`, which a call must fit to be selected to it:
//!
//! | Letter | Operand |
//! |---|---|
//! | `F`; `I`; `T` | A float; an integer; either. Scalar or vector, and the same wherever the letter is repeated |
//! | `e` | The element of that type |
//! | `J`; `U`; `H` | With its lanes: `i32`; an integer of its width; an integer of half its width |
//! | `p`; `q` | A pointer to that type; to `J` |
//!
//! An empty shape belongs to a function that has a selection rule of its own.

use crate::ir::{Keyword, Operand};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Set {
    OpenCl,
    Glsl,
    BuiltIn,
}

#[derive(Debug)]
pub struct Entry {
    pub set: Set,
    pub number: u32,
    pub shape: &'static str,
}

macro_rules! words {
    ($($module:ident: $set:ident, $numbers:ident { $($shape:literal: $($name:ident)*;)* })*) => {
        #[allow(non_camel_case_types)]
        enum Row { $($($($name,)*)*)* }

        $(
            #[allow(non_upper_case_globals, dead_code)]
            pub mod $module {
                use super::{Keyword, Row};
                $($(pub const $name: Keyword = Keyword(Row::$name as u16);)*)*
            }
        )*

        pub static KEYWORDS: &[&str] = &[$($($(stringify!($name),)*)*)*];

        static ENTRIES: &[Entry] =
            &[$($($(Entry { set: Set::$set, number: spirv::$numbers::$name as u32, shape: $shape },)*)*)*];
    };
}

words! {
    cl: OpenCl, OpenclStd100Op {
        "F=F": acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2 exp10
            expm1 fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi
            tgamma trunc degrees radians sign normalize fast_normalize
            half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt half_sin
            half_sqrt half_tan native_cos native_exp native_exp2 native_exp10 native_log native_log2 native_log10
            native_recip native_rsqrt native_sin native_sqrt native_tan;
        "F=FF": atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder step cross
            fmax_common fmin_common half_divide half_powr native_divide native_powr;
        "F=FFF": fma mad fclamp mix smoothstep;
        "F=FJ": ldexp pown rootn;
        "J=F": ilogb;
        "F=U": nan;
        "F=Fp": fract modf sincos;
        "F=Fq": frexp lgamma_r;
        "F=FFq": remquo;
        "e=F": length fast_length;
        "e=FF": distance fast_distance;
        "I=I": s_abs u_abs clz ctz popcount;
        "I=II": s_abs_diff u_abs_diff s_add_sat u_add_sat s_sub_sat u_sub_sat s_hadd u_hadd s_rhadd u_rhadd s_max u_max
            s_min u_min s_mul_hi u_mul_hi s_mul24 u_mul24 rotate;
        "I=III": s_clamp u_clamp s_mad_hi u_mad_hi s_mad_sat u_mad_sat s_mad24 u_mad24;
        "I=HH": s_upsample u_upsample;
        "T=TTT": bitselect;
        "T=TTU": select;
        "": vloadn vstoren vload_half vload_halfn vloada_halfn vstore_half vstore_half_r vstore_halfn vstore_halfn_r
            vstorea_halfn vstorea_halfn_r printf;
    }
    glsl: Glsl, GlslStd450Op {
        "F=F": RoundEven Trunc FAbs FSign Floor Ceil Fract Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Exp
            Log Exp2 Log2 Sqrt InverseSqrt Normalize;
        "F=FF": Atan2 Pow NMin NMax Step Cross Reflect;
        "F=FFF": Fma NClamp FMix SmoothStep FaceForward;
        "F=FJ": Ldexp;
        "e=F": Length;
        "e=FF": Distance;
        "I=I": SAbs FindILsb FindUMsb;
        "I=II": SMin SMax UMin UMax;
        "I=III": SClamp UClamp;
        "": FrexpStruct;
    }
    built_in: BuiltIn, BuiltIn {
        "": LocalInvocationId WorkgroupSize WorkgroupId NumWorkgroups GlobalInvocationId GlobalSize GlobalOffset
            EnqueuedWorkgroupSize GlobalLinearId LocalInvocationIndex WorkDim SubgroupSize SubgroupMaxSize NumSubgroups
            NumEnqueuedSubgroups SubgroupId SubgroupLocalInvocationId;
    }
}

pub fn entry(word: Keyword) -> &'static Entry {
    &ENTRIES[usize::from(word.0)]
}

pub fn name(word: Keyword) -> &'static str {
    KEYWORDS[usize::from(word.0)]
}

/// The word of a set that is spelled `prefix` and then `name`.
pub fn find(set: Set, prefix: &str, name: &str) -> Option<Keyword> {
    let mut words = (0..KEYWORDS.len() as u16).map(Keyword);
    words.find(|&word| entry(word).set == set && self::name(word).strip_prefix(prefix) == Some(name))
}

/// The last of the sources of a `vstore_half_r` or its like: 0 to 3 for to nearest, toward zero, up and down.
pub fn rounding_mode(sources: &[Operand]) -> Option<usize> {
    let &[Operand::Keyword(function), .., Operand::Imm(mode @ 0..4)] = sources else { return None };
    name(function).ends_with("_r").then_some(mode as usize)
}
