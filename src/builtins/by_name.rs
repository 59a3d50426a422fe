//! Built-ins that no declaration names, as when a target's instruction stands for one.

use super::{Meaning, Site, names};
use crate::ir::{Editor, Flags, Header, Inst, Operand, Signature};

/// Replaces `inst` by what the built-in with this symbol does with these arguments, which must have its types.
pub fn expand_by_name(
    edit: &mut Editor,
    header: &Header,
    inst: Inst,
    symbol: &str,
    arguments: &[Operand],
) -> Option<()> {
    let ty = edit.result_type(inst);
    let types: Vec<_> = arguments.iter().map(|&argument| edit.ty(argument)).collect();
    let (_, _, recipe) = names::recognise(header, symbol, &Signature::plain(ty, &types))?;
    let flags = edit.flags(inst) & Flags::FAST | if recipe.approximate { Flags::AFN } else { Flags::empty() };
    let mut site =
        Site { edit: edit.before(inst), header, arguments: arguments.into(), ty, signed: recipe.signed, flags };
    let result = match recipe.meaning {
        Meaning::Op(opcode) => site.operation(opcode),
        Meaning::Sequence(_, formula) => formula(&mut site)?,
        Meaning::Convert(conversion) => conversion.emit(&mut site)?,
        _ => return None,
    };
    edit.substitute(inst, result);
    Some(())
}
