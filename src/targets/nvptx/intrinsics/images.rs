//! Texture and surface intrinsics. A name lists the geometry and the types, which fix the operands.

use super::{Form, operand_list};
use crate::ir::{Constant, Function, Inst};
use crate::targets::nvptx::device::{Version, needs};

/// How a name spells a geometry, how PTX does, and its number of coordinates, a layer included.
const GEOMETRIES: [(&str, &str, usize); 7] = [
    ("1d.array", "a1d", 2),
    ("2d.array", "a2d", 3),
    ("cube.array", "acube", 4),
    ("1d", "1d", 1),
    ("2d", "2d", 2),
    ("3d", "3d", 3),
    ("cube", "cube", 3),
];

const QUERIES: [&str; 8] = [
    "channel.order",
    "channel.data.type",
    "width",
    "height",
    "depth",
    "array.size",
    "num.samples",
    "num.mipmap.levels",
];

pub(super) fn form(name: &str) -> Option<Form> {
    let (family, rest) = name.split_once('.')?;
    let text = match family {
        "txq" | "suq" if QUERIES.contains(&rest) => format!("{family}.{}.b32 \t$0, [$1]", rest.replace('.', "_")),
        "tex" | "tld4" => texture(family, rest)?,
        "suld" => surface("suld.b", rest)?,
        "sust" => surface(name.get(..6).filter(|head| matches!(*head, "sust.b" | "sust.p"))?, rest.get(2..)?)?,
        _ => return None,
    };
    let needs = if name.contains("level") || name.contains("grad") { needs(30, 43) } else { Version::ANY };
    Some(Form { text, has_effects: true, needs })
}

/// PTX's name for the geometry that `name` starts with, its number of coordinates, and the rest of the name.
fn geometry(name: &str) -> Option<(&'static str, usize, &str)> {
    GEOMETRIES
        .iter()
        .find_map(|&(written, spelled, count)| Some((spelled, count, name.strip_prefix(written)?.strip_prefix('.')?)))
}

/// PTX has no vector of three, so the last operand is repeated.
fn vector(start: usize, count: usize) -> String {
    let padding = if count == 3 { format!(", ${}", start + 2) } else { String::new() };
    format!("{{{}{padding}}}", operand_list(start, count))
}

/// `unified.2d.level.v4f32.f32`; without `unified`, a sampler follows the texture.
fn texture(family: &str, name: &str) -> Option<String> {
    let (handles, name) = name.strip_prefix("unified.").map_or((2, name), |name| (1, name));
    let (component, name) = match family {
        "tld4" => name.split_at_checked(2).filter(|(component, _)| matches!(*component, "r." | "g." | "b." | "a."))?,
        _ => ("", name),
    };
    let (geometry, count, name) = geometry(name)?;
    let (mode, types) = ["level.", "grad.", ""].into_iter().find_map(|mode| Some((mode, name.strip_prefix(mode)?)))?;
    let (result, coordinate) = types.strip_prefix("v4")?.split_once('.')?;
    [result, coordinate].iter().all(|ty| matches!(*ty, "f32" | "s32" | "u32")).then_some(())?;
    let (next, dimensions) = (4 + handles + count, count - usize::from(geometry.starts_with('a')));
    let detail = match mode {
        "level." => format!(", ${next}"),
        "grad." => format!(", {}, {}", vector(next, dimensions), vector(next + dimensions, dimensions)),
        _ => String::new(),
    };
    let place = format!("[{}, {}]", operand_list(4, handles), vector(4 + handles, count));
    Some(format!("{family}.{mode}{component}{geometry}.v4.{result}.{coordinate} \t{}, {place}{detail}", vector(0, 4)))
}

/// `2d.array.v2i16.clamp`
fn surface(instruction: &str, name: &str) -> Option<String> {
    let (geometry, count, name) = geometry(name)?;
    let (ty, bounds) = name.split_once('.').filter(|(_, bounds)| matches!(*bounds, "clamp" | "trap" | "zero"))?;
    let (lanes, bits) = ty.split_once('i').filter(|(_, bits)| matches!(*bits, "8" | "16" | "32" | "64"))?;
    let (shape, lanes) = [("", 1), ("v2", 2), ("v4", 4)].into_iter().find(|row| row.0 == lanes)?;
    let head = format!("{instruction}.{geometry}{}{shape}.b{bits}.{bounds}", if lanes > 1 { "." } else { "" });
    Some(match instruction {
        "suld.b" => format!("{head} \t{}, [${lanes}, {}]", vector(0, lanes), vector(lanes + 1, count)),
        _ => format!("{head} \t[$0, {}], {}", vector(1, count), vector(1 + count, lanes)),
    })
}

/// How many of a selected intrinsic's first operands are textures, surfaces or samplers.
pub fn handle_count(function: &Function, inst: Inst) -> usize {
    let Some(Constant::InlineAsm { text, .. }) = function.constants.get(function.source(inst, 0)) else { return 0 };
    let is_image = ["tex.", "tld4.", "txq.", "suq.", "suld.", "sust."].iter().any(|family| text.starts_with(family));
    let inside = text.split_once('[').map_or("", |(_, inside)| inside.split(['{', ']']).next().unwrap_or(""));
    if is_image { inside.matches('$').count().min(function.sources(inst).len() - 1) } else { 0 }
}
