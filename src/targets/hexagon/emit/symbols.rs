//! The names of globals as the assembler reads them, and the directives that say who can see them.

use crate::diagnostic::{Problem, Result};
use crate::ir::{Global, GlobalId, GlobalKind, Header, Linkage, Operand, Visibility};
use crate::pipeline::Listing;

/// How many aliases in a row are followed.
const ALIAS_DEPTH: usize = 16;

pub fn is_thread_local(header: &Header, mut global: GlobalId) -> bool {
    for _ in 0..ALIAS_DEPTH {
        match header[global].kind {
            GlobalKind::Variable(ref variable) => return variable.thread_local,
            GlobalKind::Alias { aliasee: Operand::Global(_, next, _), .. } => global = next,
            _ => break,
        }
    }
    false
}

/// A leading byte 1 is LLVM's mark for a name that must not be decorated.
fn bare(name: &str) -> &str {
    name.strip_prefix('\u{1}').unwrap_or(name)
}

/// Refuses what not even quotes can make a name of.
pub fn check(global: &Global) -> Result<()> {
    let is_unspellable = |name: &str| name.is_empty() || name.contains(char::is_control);
    if is_unspellable(bare(&global.name))
        || global.section.as_deref().is_some_and(|name| name.contains(char::is_control))
    {
        return Err(Problem::error(
            global.location,
            "the assembler cannot spell a name with a control character in it",
        ));
    }
    Ok(())
}

/// Writes a name, in quotes unless it is plain.
pub fn write_name(prefix: &str, name: &str, text: &mut String) {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'))
        && (!prefix.is_empty() || name != "." && !name.starts_with(|first: char| first.is_ascii_digit()));
    if is_plain {
        text.extend([prefix, name]);
    } else {
        text.extend(["\"", prefix, &name.replace('\\', "\\\\").replace('"', "\\\""), "\""]);
    }
}

/// A private name cannot clash with a label of ours, which has a letter after its `.L`.
pub fn write_symbol(global: &Global, text: &mut String) {
    let name = bare(&global.name);
    let prefix = match global.linkage {
        Linkage::Private if name.starts_with('.') => ".L",
        Linkage::Private => ".L_",
        _ => "",
    };
    write_name(prefix, name, text);
}

pub fn write_offset(offset: i64, text: &mut String) {
    if offset != 0 {
        text.extend([if offset > 0 { "+" } else { "" }, itoa::Buffer::new().format(offset)]);
    }
}

pub fn write_address(header: &Header, global: GlobalId, offset: i64, text: &mut String) {
    write_symbol(&header[global], text);
    write_offset(offset, text);
}

/// Writes a line of a directive, the global's name and the rest.
pub fn directive(out: &mut Listing, directive: &str, global: &Global, rest: &str) {
    out.text.extend(["\t", directive, "\t"]);
    write_symbol(global, &mut out.text);
    out.text.extend([rest, "\n"]);
}

pub fn write_linkage(out: &mut Listing, global: &Global) {
    match global.linkage {
        Linkage::Private | Linkage::Internal => return,
        Linkage::Common => {}
        linkage if linkage.is_weak() => directive(out, ".weak", global, ""),
        _ if !global.is_declaration() => directive(out, ".globl", global, ""),
        _ => {}
    }
    match global.visibility {
        Visibility::Hidden => directive(out, ".hidden", global, ""),
        Visibility::Protected => directive(out, ".protected", global, ""),
        Visibility::Default => {}
    }
}

/// Starts a definition: its linkage, alignment, type and label.
pub fn define(out: &mut Listing, global: &Global, align: u64, kind: &str) {
    write_linkage(out, global);
    out.push("\t.p2align\t");
    out.number(align.trailing_zeros().into());
    out.push("\n");
    directive(out, ".type", global, kind);
    write_symbol(global, &mut out.text);
    out.push(":\n");
}

pub fn switch_section(out: &mut Listing, name: &str, flags: &str) {
    out.push("\t.section\t");
    write_name("", name, &mut out.text);
    out.text.extend([",", flags, "\n"]);
}
