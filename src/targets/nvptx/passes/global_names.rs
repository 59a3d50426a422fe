//! `nvptx-assign-valid-global-names`: PTX names have only letters, digits, `_` and `$`.
//!
//! ```text
//! @.str.1 = private constant …      =>      @_$_str_$_1 = private constant …
//! ```

use crate::diagnostic::{Problem, Result};
use crate::ir::GlobalId;
use crate::pipeline::{ModuleEditor, Pass, Plan, Rule};
use crate::sorting::Sorting;
use crate::targets::nvptx::abi;

pub const PASS: Pass = Pass {
    id: "nvptx-assign-valid-global-names",
    title: "Assign valid names",
    explanation: "LLVM allows any characters in a name, and clang's string constants are called .str, but PTX allows \
        only letters, digits, _ and $. Each name that PTX cannot spell, or that would clash with one that the output \
        uses itself, is replaced by one that no other global has.",
    rules: &[&[RENAME]],
    module: Some(run),
    ..Pass::REQUIRED
};

const RENAME: Rule = Rule::essential("valid-name", "PTX cannot spell this name, or has its own use for it.");

fn run(module: &mut ModuleEditor) -> Result<Plan> {
    let needs_name = |name: &str| !name.starts_with("llvm.") && !is_valid(name);
    let mut invalid: Vec<GlobalId> =
        module.header().globals().filter(|(_, global)| needs_name(&global.name)).map(|(id, _)| id).collect();
    // Other modules must arrive at the same names, so those that they can see get the first choice.
    invalid.order_by(|&id| module.header()[id].linkage.is_local());
    for id in invalid {
        let global = module.header()[id].clone();
        let name = module.header().unused_name(&respell(&global.name));
        module.header_mut().rename(id, &name);
        module.remark(
            &RENAME,
            true,
            Some(id),
            format_args!("PTX cannot use the name `{}`, so it becomes `{name}`.", global.name),
        );
        if !global.linkage.is_local() {
            module.warn(*Problem::warning(
                global.location,
                format!("PTX cannot use the name `{}`; other modules will know it as `{name}`", global.name),
            ));
        }
    }
    Ok(None)
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '$')
}

fn is_valid(name: &str) -> bool {
    let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_numbered = stem.len() < name.len();
    let is_reserved = matches!(name, "_" | "$" | "WARP_SZ" | "generic" | "function_name" | "inlined_at" | abi::DEPOT)
        || is_numbered
            && (matches!(stem, "param" | "retval" | "func_retval" | "prototype_") || stem.ends_with("_param_"))
        || name.starts_with("$L__");
    !stem.is_empty()
        && !name.starts_with(|first: char| first.is_ascii_digit())
        && name.chars().all(is_name_character)
        && !is_reserved
}

fn respell(name: &str) -> String {
    let mut spelled = String::new();
    for character in name.chars() {
        match character {
            '.' => spelled.push_str("_$_"),
            _ if is_name_character(character) => spelled.push(character),
            _ => spelled.push_str(&format!("_${:x}_", u32::from(character))),
        }
    }
    if is_valid(&spelled) { spelled } else { format!("__{spelled}$") }
}
