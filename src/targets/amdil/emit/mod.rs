//! Writes a compilation unit: the declarations, a wrapper and metadata for each kernel, the functions, and the data.

mod body;
mod data;
mod kernel;
mod layout;
mod operands;

use self::layout::Layout;
use super::Amdil;
use super::call_graph::CallGraph;
use crate::diagnostic::Result;
use crate::ir::{Header, IndexSet, Module};
use crate::pipeline::Listing;

/// AMD's compiler numbers functions from here.
const FIRST_FUNCTION: usize = 1024;

struct Writer<'a> {
    target: &'a Amdil,
    module: &'a Module,
    header: &'a Header,
    graph: &'a CallGraph,
    layout: &'a Layout,
    out: &'a mut Listing,
    /// No instruction takes an immediate, so each constant is declared once for the unit.
    literals: IndexSet<[u32; 4]>,
    /// The index of the function that is being written.
    current: usize,
    /// How many constructs are open.
    depth: usize,
}

pub fn unit(target: &Amdil, module: &Module, out: &mut Listing) -> Result<()> {
    let header = &*module.header;
    let graph = CallGraph::new(header, &module.functions)?;
    let layout = Layout::new(target, module, &graph)?;
    let (graph, layout, literals) = (&graph, &layout, IndexSet::default());
    let mut writer = Writer { target, module, header, graph, layout, out, literals, current: 0, depth: 0 };
    let mut wrappers = FIRST_FUNCTION + module.functions.len()..;
    for (index, function) in module.functions.iter().enumerate() {
        writer.current = index;
        writer.out.mark(Some(function.global), None);
        if header.prototype(function).signature.convention.is_kernel() {
            writer.kernel(function, wrappers.next().unwrap_or_default())?;
        }
        writer.function(function)?;
    }
    writer.out.mark(None, None);
    writer.data_segments();
    writer.out.push("end\n");
    writer.prepend_main();
    Ok(())
}

impl Writer<'_> {
    /// The runtime replaces the row of dollar signs by a call of the kernel that it launches.
    fn prepend_main(&mut self) {
        let mut main = Listing::default();
        main.push("il_cs_2_0\ndcl_cb cb0[15]\n");
        for (index, [x, y, z, w]) in self.literals.iter().enumerate() {
            writeln!(main, "dcl_literal l{index}, {x:#010X}, {y:#010X}, {z:#010X}, {w:#010X}");
        }
        main.push(";$$$$$$$$$$\nendmain\n");
        self.out.marks.iter_mut().flatten().for_each(|mark| mark.offset += main.text.len());
        self.out.text.insert_str(0, &main.text);
    }
}

/// A name as it may stand in a comment or between the colons of metadata. Different names stay different.
fn printable(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b":;\\".contains(&byte);
    name.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("\\{byte:02X}") }).collect()
}
