//! Writes a module as assembly for `llvm-mc`.

mod code;
mod data;
pub mod symbols;

use crate::diagnostic::Result;
use crate::ir::{IndexSet, Linkage, Module};
use crate::pipeline::Listing;

pub fn emit(module: &Module, out: &mut Listing) -> Result<()> {
    let header = &*module.header;
    header.globals().try_for_each(|(_, global)| symbols::check(global))?;
    for line in &header.inline_asm {
        out.text.extend([line, "\n"]);
    }
    let mut literals = IndexSet::default();
    let bodies =
        module.functions.iter().filter(|function| header[function.global].linkage != Linkage::AvailableExternally);
    for (number, function) in bodies.enumerate() {
        code::write_function(out, header, function, number, &mut literals)?;
    }
    if !literals.is_empty() {
        symbols::switch_section(out, ".rodata.cst8", "\"aM\",@progbits,8");
        out.push("\t.p2align\t3\n");
    }
    for literal in literals {
        writeln!(out, ".LCONST_{literal:016X}:\n\t.quad\t{literal}");
    }
    for (id, global) in header.globals() {
        out.mark(Some(id), None);
        data::write_global(out, header, global)?;
    }
    out.mark(None, None);
    symbols::switch_section(out, ".note.GNU-stack", "\"\",@progbits");
    Ok(())
}
