//! Float intrinsics whose names spell out their modifiers, such as `fma.rz.ftz.f` and `f2ui.rn`.

use super::{Form, float_name, operand_list};
use crate::ir::{Signature, Type};
use crate::targets::nvptx::device::{Version, needs};

/// In the order that PTX wants them.
const MODIFIERS: [&str; 15] = [
    "approx",
    "full",
    "rn",
    "rna",
    "rz",
    "rm",
    "rp",
    "ftz",
    "sat",
    "relu",
    "satfinite",
    "nan",
    "xorsign",
    "abs",
    "NaN",
];

/// The first word of a name, the instruction, and whether that names its type twice.
const OPERATIONS: &[(&str, &str, bool)] = &[
    ("add", "add", false),
    ("mul", "mul", false),
    ("div", "div", false),
    ("fma", "fma", false),
    ("sqrt", "sqrt", false),
    ("rsqrt", "rsqrt", false),
    ("rcp", "rcp", false),
    ("ex2", "ex2", false),
    ("lg2", "lg2", false),
    ("sin", "sin", false),
    ("cos", "cos", false),
    ("tanh", "tanh", false),
    ("neg", "neg", false),
    ("fabs", "abs", false),
    ("abs", "abs", false),
    ("fmin", "min", false),
    ("fmax", "max", false),
    ("floor", "cvt.rmi", true),
    ("ceil", "cvt.rpi", true),
    ("trunc", "cvt.rzi", true),
    ("round", "cvt.rni", true),
    ("saturate", "cvt", true),
];

/// How conversions such as `f2ui` abbreviate types. `ff` is two floats.
const ABBREVIATIONS: &[(&str, &str)] = &[
    ("f", "f32"),
    ("ff", "f32"),
    ("d", "f64"),
    ("h", "f16"),
    ("i", "s32"),
    ("ui", "u32"),
    ("ll", "s64"),
    ("ull", "u64"),
    ("f16", "f16"),
    ("bf16", "bf16"),
    ("f16x2", "f16x2"),
    ("bf16x2", "bf16x2"),
    ("tf32", "tf32"),
];

pub(super) fn form(name: &str, signature: &Signature) -> Option<Form> {
    let mut segments: Vec<&str> = name.split('.').collect();
    let head = segments.remove(0);
    let is_type_suffix = |segment: &str| {
        ABBREVIATIONS.iter().any(|row| row.0 == segment) || matches!(segment, "f32" | "f64" | "v2f16" | "v2bf16")
    };
    segments.retain(|segment| !is_type_suffix(segment));
    segments.iter().all(|segment| MODIFIERS.contains(segment)).then_some(())?;
    if head == "saturate" {
        segments.push("sat");
    }
    let given = MODIFIERS.iter().filter(|modifier| segments.contains(modifier));
    let mut modifiers: String =
        given.map(|&modifier| format!(".{}", if modifier == "nan" { "NaN" } else { modifier })).collect();

    let (instruction, types) = match OPERATIONS.iter().find(|row| row.0 == head) {
        Some(&(_, instruction, twice)) => {
            (instruction, format!(".{}", float_name(signature.result.ty)?).repeat(1 + usize::from(twice)))
        }
        None => {
            let (from, to) = head.split_once('2')?;
            let [from, to] = [from, to].map(|short| ABBREVIATIONS.iter().find(|row| row.0 == short).map(|row| row.1));
            // Rounding to an integer has modifiers of its own: `rzi` and so on.
            if to?.starts_with(['s', 'u']) && modifiers.starts_with(".r") {
                modifiers.insert(3, 'i');
            }
            ("cvt", format!(".{}.{}", to?, from?))
        }
    };
    // The double-precision reciprocal is only approximated with subnormals flushed; a logarithm not at all.
    (signature.result.ty != Type::F64 || !matches!(head, "ex2" | "lg2" | "sin" | "cos" | "tanh")).then_some(())?;
    let text = format!("{instruction}{modifiers}{types} \t{}", operand_list(0, 1 + signature.parameters.len()));
    Some(Form { needs: requirement(instruction, &modifiers, &types), text, has_effects: false })
}

fn requirement(instruction: &str, modifiers: &str, types: &str) -> Version {
    let (is_brain, is_half) = (types.contains("bf16"), types.contains("f16"));
    match instruction {
        _ if modifiers.contains("satfinite") => needs(80, 81),
        _ if modifiers.contains("xorsign") => needs(86, 72),
        "ex2" | "tanh" | "add" | "mul" if is_brain => needs(90, 78),
        _ if is_brain || types.contains("tf32") || modifiers.contains("relu") || modifiers.contains("NaN") => {
            Version::AMPERE_FLOATS
        }
        "min" | "max" if is_half => Version::AMPERE_FLOATS,
        "cvt" if types.contains("x2") => Version::AMPERE_FLOATS,
        "tanh" => needs(75, 70),
        "ex2" if is_half => needs(75, 70),
        "abs" if is_half => needs(53, 65),
        "neg" if is_half => needs(53, 60),
        "add" | "mul" | "fma" if is_half => Version::HALF_ARITHMETIC,
        _ => Version::ANY,
    }
}
