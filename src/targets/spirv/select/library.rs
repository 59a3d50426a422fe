//! Calls of OpenCL's built-in functions, and of their `llvm.spv.*` twins, that the extended instruction set has whole.
//! `retarget` leaves these alone. A declaration that does not have the function's shape stays an ordinary import.

use super::work_items::named_query;
use super::{calling, resize, splat, target};
use crate::builtins::{Builtin, Family, callee, demangle, without_type_suffix};
use crate::ir::{Attributes, Editor, Flags, Global, Inst, Keyword, Operand, Operands, Signature, Type, TypeKind, op};
use crate::pipeline::{Context, Rule};
use crate::targets::spirv::Spirv;
use crate::targets::spirv::instructions::*;
use crate::targets::spirv::types::{CONSTANT, INPUT, is_plain_leaf};
use crate::targets::spirv::words::{self, Set, cl, glsl};

pub const RULES: &[Rule] = &[
    Rule::lowering(
        "spirv-library-function",
        &[op::CALL],
        library_function,
        "The built-in is a function of the extended instruction set. A scalar that stands for a vector is spread.",
    ),
    Rule::lowering(
        "spirv-vector-access",
        &[op::CALL],
        vector_access,
        "`vload` and `vstore` are functions of OpenCL.std; the lanes and the rounding mode become literals.",
    ),
    Rule::lowering("spirv-printf", &[op::CALL], printf, "`printf` is a function of OpenCL.std."),
];

/// The `llvm.spv.*` intrinsics that take several shared operations, with their functions in each environment.
pub static INTRINSICS: &[(&str, Option<Keyword>, Keyword)] = &[
    ("cross", Some(cl::cross), glsl::Cross),
    ("lerp", Some(cl::mix), glsl::FMix),
    ("step", Some(cl::step), glsl::Step),
    ("smoothstep", Some(cl::smoothstep), glsl::SmoothStep),
    ("nclamp", Some(cl::fclamp), glsl::NClamp),
    ("sclamp", Some(cl::s_clamp), glsl::SClamp),
    ("uclamp", Some(cl::u_clamp), glsl::UClamp),
    ("reflect", None, glsl::Reflect),
    ("frac", None, glsl::Fract),
];

/// Whether a built-in is better left as a call for these rules. One that is exactly a shared operation is not, so that
/// the combiner and the constant folder see it.
pub fn keeps(target: &Spirv, builtin: &Builtin, ty: Type) -> bool {
    let name = builtin.name;
    let is_loose = builtin.recipe.approximate || matches!(name, "mad" | "powr");
    match builtin.family {
        Family::OpenCl | Family::Spirv if named_query(target, name).is_some() => true,
        _ if !is_plain_leaf(target, ty) || ty.element() == Type::I1 => false,
        Family::Spirv => intrinsic(target, name).is_some_and(|function| function != glsl::Cross || ty.lanes() == 3),
        Family::OpenCl if !target.is_vulkan && (builtin.opcode.is_none() || is_loose) => {
            name.starts_with("vload") || name.starts_with("vstore") || name != "abs" && opencl(name, ty, true).is_some()
        }
        _ => false,
    }
}

fn intrinsic(target: &Spirv, name: &str) -> Option<Keyword> {
    INTRINSICS.iter().find(|row| row.0 == name).and_then(|row| if target.is_vulkan { Some(row.2) } else { row.1 })
}

/// OpenCL.std puts `s_`, `u_` or `f` before the names that OpenCL C overloads.
fn opencl(name: &str, first: Type, is_signed: bool) -> Option<Keyword> {
    let prefix = match first.kind() {
        TypeKind::Float if name == "clamp" => "f",
        TypeKind::Int if is_signed => "s_",
        TypeKind::Int => "u_",
        _ => "",
    };
    words::find(Set::OpenCl, prefix, name).or_else(|| words::find(Set::OpenCl, "", name))
}

/// A call of a function without a body.
struct Call<'a> {
    symbol: &'a str,
    arguments: Operands,
    ty: Type,
}

impl<'a> Call<'a> {
    fn read(edit: &Editor, cx: &Context<'a>, inst: Inst) -> Option<Call<'a>> {
        let &[Operand::Global(_, callee, 0), _, ref arguments @ ..] = edit.sources(inst) else { return None };
        let global = Some(&cx.header[callee]).filter(|global| global.is_declaration() && edit.defs(inst).len() <= 1)?;
        let is_whole = global.prototype()?.signature.parameters.iter().all(|each| is_plain_leaf(target(cx), each.ty));
        is_whole.then(|| Call { symbol: &global.name, arguments: arguments.into(), ty: edit.result_type(inst) })
    }

    /// Its name in OpenCL C or in OpenCL.std, and whether its first parameter is signed.
    fn opencl_name(&self, cx: &Context) -> Option<(&'a str, bool)> {
        let mangled = demangle(self.symbol).filter(|_| !target(cx).is_vulkan)?;
        let name = mangled.name.strip_prefix("__spirv_ocl_").map(|name| name.split("_R").next().unwrap_or(name));
        Some((name.unwrap_or(mangled.name), !mangled.parameters.first().is_some_and(|first| first.unsigned)))
    }
}

fn library_function(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let call = Call::read(edit, cx, inst)?;
    let first = edit.ty(*call.arguments.first()?);
    let function = match call.symbol.strip_prefix("llvm.spv.") {
        Some(name) => intrinsic(target(cx), without_type_suffix(name))?,
        None => call.opencl_name(cx).and_then(|(name, is_signed)| opencl(name, first, is_signed))?,
    };
    let (result, letters) = words::entry(function).shape.split_once('=')?;
    let main = if matches!(result, "e" | "J") { first } else { call.ty };
    let fits_as_lane = |letter, ty: Type| {
        fits(letter, if ty.is_vector() || ty.is_pointer() { ty } else { main.with_element(ty) }, main)
    };
    let is_right = fits(result.as_bytes()[0], call.ty, main)
        && has_form(function, main)
        && letters.len() == call.arguments.len()
        && letters.bytes().zip(&call.arguments).all(|(letter, &argument)| fits_as_lane(letter, edit.ty(argument)));
    is_right.then_some(())?;

    let pointee = match letters.bytes().last() {
        Some(b'p') => main,
        Some(b'q') => main.with_element(Type::I32),
        _ => Type::VOID,
    };
    let spread =
        |&argument: &Operand| if edit.ty(argument).is_pointer() { argument } else { splat(edit, argument, main) };
    let arguments: Operands = call.arguments.iter().map(spread).collect();
    finish(edit, inst, function, &arguments, pointee)
}

/// See [`words`] for the letters.
fn fits(letter: u8, ty: Type, main: Type) -> bool {
    match letter {
        b'F' => ty == main && ty.kind() == TypeKind::Float,
        b'I' => ty == main && ty.kind() == TypeKind::Int && ty.element() != Type::I1,
        b'T' => ty == main && ty.element_bits() >= 8,
        b'e' => ty == main.element(),
        b'J' => ty == main.with_element(Type::I32),
        b'U' => ty == main.as_int(),
        b'H' => ty.kind() == TypeKind::Int && ty.lanes() == main.lanes() && ty.bits() * 2 == main.bits(),
        _ => ty.is_pointer() && !matches!(ty.space(), Some(CONSTANT | INPUT)),
    }
}

/// The few functions that do not take every type of their shape.
fn has_form(function: Keyword, ty: Type) -> bool {
    match function {
        cl::cross => matches!(ty.lanes(), 3 | 4),
        cl::normalize | cl::length | cl::distance => ty.lanes() <= 4,
        cl::fast_normalize | cl::fast_length | cl::fast_distance => ty.lanes() <= 4,
        cl::s_mul24 | cl::u_mul24 | cl::s_mad24 | cl::u_mad24 => ty.element() == Type::I32,
        _ => true,
    }
}

fn finish(edit: &mut Editor, inst: Inst, function: Keyword, arguments: &[Operand], pointee: Type) -> Option<()> {
    edit.rewrite(inst, if pointee == Type::VOID { OpExtInst } else { OpExtInstMemory }, &calling(function, arguments));
    edit.set_attributes(
        inst,
        Attributes { ty: pointee, flags: edit.flags(inst) & Flags::FAST, ..Attributes::default() },
    );
    Some(())
}

fn vector_access(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let call = Call::read(edit, cx, inst)?;
    let (name, _) = call.opencl_name(cx)?;
    let (rest, value, ty) = match (name.strip_prefix("vload"), name.strip_prefix("vstore")) {
        (Some(rest), _) => (rest, None, call.ty),
        (_, Some(rest)) if call.ty == Type::VOID => {
            (rest, call.arguments.first().copied(), edit.ty(*call.arguments.first()?))
        }
        _ => return None,
    };
    let &[index, pointer, ref literals @ ..] = &call.arguments[usize::from(value.is_some())..] else { return None };
    let (is_aligned, is_half) = (rest.starts_with("a_half"), rest.contains("_half"));
    let rounding =
        ["_rte", "_rtz", "_rtp", "_rtn"].iter().position(|suffix| rest.ends_with(suffix)).map(|mode| mode as u64);
    let rounding = rounding.or(literals.first().filter(|_| value.is_some()).and_then(|mode| mode.as_unsigned()));
    let is_writable = value.is_none() || fits(b'p', edit.ty(pointer), ty);
    let has_type =
        if is_half { matches!(ty.element(), Type::F32 | Type::F64) } else { ty.is_vector() && fits(b'T', ty, ty) };
    let is_index = edit.ty(index).is_int() && edit.ty(index) != Type::I1;
    (is_writable && has_type && is_index && edit.ty(pointer).is_pointer()).then_some(())?;

    let [load, store, rounded] = match (is_half, ty.is_vector(), is_aligned) {
        (false, ..) => [cl::vloadn, cl::vstoren, cl::vstoren],
        (_, false, _) => [cl::vload_half, cl::vstore_half, cl::vstore_half_r],
        (_, _, false) => [cl::vload_halfn, cl::vstore_halfn, cl::vstore_halfn_r],
        _ => [cl::vloada_halfn, cl::vstorea_halfn, cl::vstorea_halfn_r],
    };
    let mut arguments: Operands = value.into_iter().collect();
    arguments.extend([resize(edit, index, target(cx).size_type()), pointer]);
    let (function, literal) = match (value, rounding.filter(|&mode| is_half && mode < 4)) {
        (None, _) => (load, ty.is_vector().then_some(ty.lanes().into())),
        (_, None) => (store, None),
        (_, Some(mode)) => (rounded, Some(mode as i64)),
    };
    arguments.extend(literal.map(Operand::Imm));
    finish(edit, inst, function, &arguments, if is_half { Type::F16 } else { ty.element() })
}

/// Whether a global declares `printf`, under any of its names.
pub fn is_printf(global: &Global) -> bool {
    let name = demangle(&global.name).map_or(&*global.name, |mangled| mangled.name);
    let signature = global.prototype().filter(|prototype| !prototype.defined).map(|prototype| &prototype.signature);
    let has_format = |signature: &Signature| signature.parameters.first().is_some_and(|format| format.ty.is_pointer());
    matches!(name, "printf" | "__spirv_ocl_printf")
        && signature.is_some_and(|it| has_format(it) && it.result.ty == Type::I32)
}

fn printf(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    callee(edit, inst).filter(|&callee| is_printf(&cx.header[callee]) && !target(cx).is_vulkan)?;
    let call = Call::read(edit, cx, inst).filter(|call| call.ty == Type::I32)?;
    (edit.ty(*call.arguments.first()?) == Type::pointer(CONSTANT)).then_some(())?;
    finish(edit, inst, cl::printf, &call.arguments, Type::I8)
}
