//! The address of every variable and frame. Nothing lies at 0, so that no object's address is null.

use cranelift_entity::SecondaryMap;

use super::super::Amdil;
use super::super::call_graph::CallGraph;
use super::super::memory::{LOCAL, PRIVATE, REGION, through_aliases};
use super::super::passes::expansion::{FRAME_ALIGN, FRAME_SIZE};
use crate::diagnostic::{Problem, Result};
use crate::ir::image::Image;
use crate::ir::{AddressSpace, Align, Global, GlobalId, Header, Module, Operand};

pub const FIRST_ADDRESS: u64 = 16;
/// More than any of these devices has.
const LARGEST_SEGMENT: u64 = 1 << 30;

/// Variables that lie one after another.
#[derive(Default)]
pub struct Segment {
    pub variables: Vec<(GlobalId, Image)>,
    /// 0 if it has none.
    pub size: u64,
}

#[derive(Default)]
pub struct Layout {
    addresses: SecondaryMap<GlobalId, u64>,
    /// In global memory, in `cb2`, in local memory for every kernel, and in region memory.
    pub data: Segment,
    pub constants: Segment,
    local: Segment,
    pub region: Segment,
    /// By function: where its local memory ends, and whether an array without a length follows.
    pub local_ends: Vec<u64>,
    pub has_open_array: bool,
    /// By function: where its frame starts and ends. Those of its callees lie below.
    pub frame_starts: Vec<u64>,
    pub frame_ends: Vec<u64>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Users {
    #[default]
    None,
    /// One function that nothing calls.
    Only(usize),
    Any,
}

fn users(module: &Module, graph: &CallGraph) -> SecondaryMap<GlobalId, Users> {
    let mut users: SecondaryMap<GlobalId, Users> = SecondaryMap::new();
    for (index, function) in module.functions.iter().enumerate() {
        for &source in function.all_insts().flat_map(|inst| function.sources(inst)) {
            let Operand::Global(_, global, _) = source else { continue };
            let so_far = &mut users[through_aliases(&module.header, global).0];
            let is_alone = !graph.is_called[index] && [Users::None, Users::Only(index)].contains(so_far);
            *so_far = if is_alone { Users::Only(index) } else { Users::Any };
        }
    }
    users
}

fn refuse<T>(global: &Global, why: &str) -> Result<T> {
    Err(Problem::error(global.location, format!("`{}` {why}", global.name)))
}

impl Layout {
    pub fn new(target: &Amdil, module: &Module, graph: &CallGraph) -> Result<Layout> {
        let (header, mut users) = (&*module.header, users(module, graph));
        let variables = header.globals().filter(|(_, it)| it.variable().is_some() && !it.name.starts_with("llvm."));
        let images: Vec<_> = variables.map(|(id, it)| Ok((id, Image::of(header, it)?))).collect::<Result<_>>()?;
        for (id, image) in &images {
            for (_, address, bytes) in image.addresses() {
                let (named, _) = through_aliases(header, address.global);
                let is_cast = address.space != header[named].space && !target.is_in_data_segment(header, named);
                if header[named].variable().is_none() || is_cast || bytes < 4 {
                    return refuse(&header[*id], "holds an address that AMD IL cannot put in an initialiser");
                }
                users[named] = Users::Any;
            }
        }
        let mut layout = Layout::default();
        let (mut own, mut open) = (Vec::new(), Vec::new());
        for (id, image) in images {
            let global = &header[id];
            match (global.space, users[id]) {
                (_, Users::None) if global.is_declaration() || matches!(global.space, LOCAL | REGION) => {}
                (LOCAL, _) if global.is_declaration() && image.size == 0 => open.push(id),
                (space, _) if space != LOCAL && global.is_declaration() => {
                    return refuse(global, "has no definition in this module, and an AMD IL unit is never linked");
                }
                (PRIVATE, _) => return refuse(global, "is in private memory, which only holds a function's locals"),
                (LOCAL | REGION, _) if has_value(global) => {
                    return refuse(global, "has an initial value, but its memory starts undefined: use `undef`");
                }
                (LOCAL, Users::Only(function)) => own.push((id, function)),
                (space, _) => layout.append(target, header, space, id, image)?,
            }
        }
        layout.place_local(header, module.functions.len(), &own, &open);
        layout.place_frames(module, graph);
        Ok(layout)
    }

    fn append(
        &mut self,
        target: &Amdil,
        header: &Header,
        space: AddressSpace,
        id: GlobalId,
        image: Image,
    ) -> Result<()> {
        let segment = match space {
            _ if target.is_in_data_segment(header, id) => &mut self.data,
            LOCAL => &mut self.local,
            REGION => &mut self.region,
            _ => &mut self.constants,
        };
        self.addresses[id] = reserve(header, id, &mut segment.size);
        segment.variables.push((id, image));
        if segment.size > LARGEST_SEGMENT { refuse(&header[id], "does not fit in the device's memory") } else { Ok(()) }
    }

    /// Kernels never run in one work-group, so the variables that each has to itself overlap those of the others.
    fn place_local(&mut self, header: &Header, functions: usize, own: &[(GlobalId, usize)], open: &[GlobalId]) {
        self.local_ends = vec![self.local.size; functions];
        for &(id, function) in own {
            self.addresses[id] = reserve(header, id, &mut self.local_ends[function]);
        }
        let end = self.local_ends.iter().copied().fold(FIRST_ADDRESS, u64::max);
        let align = open.iter().map(|&id| header.variable_align(&header[id])).fold(Align::natural(16), Align::max);
        open.iter().for_each(|&id| self.addresses[id] = align.round_up(end));
        self.has_open_array = !open.is_empty();
    }

    fn place_frames(&mut self, module: &Module, graph: &CallGraph) {
        self.frame_starts = vec![0; module.functions.len()];
        self.frame_ends = graph.stack(0, &mut |index, lowest| {
            let fact = |name| module.functions[index].fact(name).map(i64::unsigned_abs);
            let Some(size) = fact(FRAME_SIZE) else { return lowest };
            let align = Align::natural(fact(FRAME_ALIGN).unwrap_or(0).max(16));
            self.frame_starts[index] = align.round_up(lowest.max(FIRST_ADDRESS));
            self.frame_starts[index].saturating_add(size)
        });
    }

    /// Counted from the start of its memory, or of the data segment.
    pub fn address(&self, header: &Header, global: GlobalId, offset: i64) -> u32 {
        let (variable, more) = through_aliases(header, global);
        (self.addresses[variable] as u32).wrapping_add(offset.wrapping_add(more) as u32)
    }
}

fn has_value(global: &Global) -> bool {
    global.variable().and_then(|variable| variable.initializer).is_some_and(|value| !value.is_undefined())
}

/// Puts a variable after the `end` of the others. It gets whole words, since a narrow access may touch all of one.
fn reserve(header: &Header, id: GlobalId, end: &mut u64) -> u64 {
    let start = header.variable_align(&header[id]).round_up((*end).max(FIRST_ADDRESS));
    let size = header[id].variable().map_or(0, |variable| header.size_of(variable.ty));
    *end = Align::natural(4).round_up(start.saturating_add(size));
    start
}
