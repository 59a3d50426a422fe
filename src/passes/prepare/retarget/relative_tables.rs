//! For position-independent code, clang turns a table of pointers into one of 32-bit distances from the table. No
//! GPU's linker can subtract addresses, so it becomes a table of pointers again.

use crate::builtins::callee;
use crate::ir::{Align, Attributes, Compound, Constant, Editor, Function, GlobalId, GlobalKind, Header, Inst};
use crate::ir::{Opcode, Operand, Type, explain, op};
use crate::pipeline::{ModuleEditor, Rule};
use crate::sorting::Sorting;

pub const ABSOLUTE_TABLE: Rule =
    Rule::essential("absolute-table", "A table of distances between addresses becomes a table of the addresses.");

fn is_lookup(function: &Function, header: &Header, inst: Inst) -> bool {
    callee(function, inst).is_some_and(|global| header[global].name.starts_with("llvm.load.relative."))
        && function.unpack(inst).is_some_and(|[_, _, _, offset]| function.ty(offset).is_int())
        && function.result_type(inst) == Type::PTR
}

/// The pointers in `[trunc (sub (ptrtoint pointer), (ptrtoint table)), …]`.
fn entries(header: &Header, table: GlobalId) -> Option<Box<[Operand]>> {
    let sources = |constant, wanted: Opcode| match header.constants.get(constant)? {
        Constant::Expression { opcode, operands, .. } if *opcode == wanted => Some(operands),
        _ => None,
    };
    let pointer = |&entry: &Operand| {
        let distance = sources(entry, op::TRUNC).map_or(entry, |operands| operands[0]);
        let &[to, from] = &sources(distance, op::SUB)?[..] else { return None };
        let (to, from) = (sources(to, op::PTRTOINT)?[0], sources(from, op::PTRTOINT)?[0]);
        (entry.constant_type() == Some(Type::I32)
            && to.constant_type() == Some(Type::PTR)
            && from == Operand::Global(Type::PTR, table, 0))
        .then_some(to)
    };
    match header.constants.get(header[table].variable().filter(|_| header[table].linkage.is_local())?.initializer?)? {
        Constant::Elements(distances) => distances.iter().map(pointer).collect(),
        _ => None,
    }
}

/// Converts the tables that are only looked up in, and gives them in increasing order.
pub fn convert(module: &mut ModuleEditor) -> Vec<GlobalId> {
    let header = module.header();
    let mut tables: Vec<_> = header.globals().filter_map(|(id, _)| Some((id, entries(header, id)?))).collect();
    tables.order_by(|table| table.0);
    let mut is_exposed = vec![false; tables.len()];
    for function in module.functions.iter().filter(|_| !tables.is_empty()) {
        let direct = function
            .all_insts()
            .filter(|&inst| !is_lookup(function, header, inst))
            .flat_map(|inst| function.sources(inst));
        let nested = function.constants.iter().flat_map(|(_, constant)| match constant {
            Constant::Elements(members) | Constant::Expression { operands: members, .. } => &members[..],
            _ => &[],
        });
        for operand in direct.chain(nested) {
            if let Operand::Global(_, global, _) = operand
                && let Ok(index) = tables.binary_search_by_key(global, |table| table.0)
            {
                is_exposed[index] = true;
            }
        }
    }
    let private = tables.into_iter().zip(is_exposed).filter(|(_, is_exposed)| !is_exposed);
    private.map(|((id, pointers), _)| replace_initializer(module, id, pointers)).collect()
}

fn replace_initializer(module: &mut ModuleEditor, table: GlobalId, pointers: Box<[Operand]>) -> GlobalId {
    let header = module.header_mut();
    let ty = header.intern_type(Compound::Array { element: Type::PTR, length: pointers.len() as u64 });
    let initializer = Some(header.constants.intern(ty, Constant::Elements(pointers)));
    header[table].align = Align::UNSTATED;
    if let GlobalKind::Variable(variable) = &mut header[table].kind {
        (variable.ty, variable.initializer) = (ty, initializer);
    }
    module.remark(&ABSOLUTE_TABLE, true, Some(table), format_args!("{}", ABSOLUTE_TABLE.explanation));
    table
}

pub fn rewrite_lookups(edit: &mut Editor, header: &Header, tables: &[GlobalId]) {
    for call in edit.find_all(op::CALL) {
        let Some([_, _, table @ Operand::Global(_, global, 0), offset]) = edit.unpack(call) else { continue };
        if is_lookup(edit, header, call) && tables.binary_search(&global).is_ok() {
            let index = edit.before(call).binary_int(op::ASHR, offset, 2);
            let of_pointers = Attributes { ty: Type::PTR, ..Attributes::default() };
            let entry = edit.build_with(op::GEP, Type::PTR, &[table, index], of_pointers);
            edit.rewrite(call, op::LOAD, &[entry]);
            edit.set_attributes(call, of_pointers);
            explain!(edit, ABSOLUTE_TABLE.id, "The table now holds the pointers themselves, so one is simply loaded.");
        }
    }
}
