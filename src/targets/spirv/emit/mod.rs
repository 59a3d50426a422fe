//! Writes the module, as a binary and as text.
//!
//! Functions are written one after another. Whatever one needs (a type, a constant, an import, a capability) is
//! declared on first use, once, in its own section, and ids are handed out in the order of first mention. The sections
//! are joined at the end, behind the capabilities and entry points that turned out to be needed.

mod constants;
mod entry_points;
mod functions;
mod globals;
mod instructions;
mod section;
mod types;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
pub use section::Word;
pub(crate) use section::word;
use section::{Arg, Args, Id, Section};

use super::Spirv;
use crate::diagnostic::{Location, Problem, Result};
use crate::ir::{GlobalId, Header, IndexMap, Keyword, Module, Operand, Type};
use crate::pipeline::{Listing, Mark};

/// The largest id that every consumer accepts.
const MAX_ID: Id = 0x3F_FFFE;

/// What a function or an initialiser names, for the interfaces of the entry points.
#[derive(Clone, Debug, Default)]
struct References {
    globals: Vec<GlobalId>,
    built_ins: Vec<Id>,
    /// It has float arithmetic that must not be fused.
    is_strict: bool,
}

struct Emitter<'a> {
    header: &'a Header,
    target: &'a Spirv,
    last_id: Id,
    capabilities: Vec<Word>,
    extensions: Vec<&'static str>,
    extended_set: Option<Id>,
    has_entry_point: bool,

    names: Section,
    decorations: Section,
    /// Types, constants and variables.
    declarations: Section,
    imports: Section,
    bodies: Section,
    marks: Option<Vec<Mark>>,

    /// Declarations by their words, so that none is made twice.
    declared: FxHashMap<Vec<u32>, Id>,
    type_ids: FxHashMap<(Type, Type), Id>,
    /// The constants of the function or initialiser being written, each with its pointee type.
    constant_ids: FxHashMap<(Operand, Type), Id>,
    global_ids: SecondaryMap<GlobalId, Id>,
    built_in_ids: IndexMap<Keyword, Id>,
    references: SecondaryMap<GlobalId, References>,

    /// The global being written, and the place in the input that a refusal points at.
    current: Option<GlobalId>,
    location: Location,
    type_depth: u32,
    refusal: Option<Box<Problem>>,
}

pub fn emit(target: &Spirv, module: &Module, listing: &mut Listing) -> Result<()> {
    let mut emitter = Emitter::new(target, &module.header, listing);
    emitter.variables();
    for function in &module.functions {
        emitter.function(function);
    }
    let entry_points = emitter.entry_points();
    emitter.finish(entry_points, listing)
}

impl<'a> Emitter<'a> {
    fn new(target: &'a Spirv, header: &'a Header, listing: &Listing) -> Emitter<'a> {
        let section = || Section::new(!listing.binary_only);
        let capabilities = match target.is_vulkan {
            true => vec![word!(Capability::Shader)],
            false => vec![word!(Capability::Kernel), word!(Capability::Addresses)],
        };
        Emitter {
            header,
            target,
            last_id: 0,
            capabilities,
            extensions: Vec::new(),
            extended_set: None,
            has_entry_point: header.globals().any(|(_, global)| target.is_entry_point(global)),
            names: section(),
            decorations: section(),
            declarations: section(),
            imports: section(),
            bodies: section(),
            marks: listing.marks.as_ref().map(|_| Vec::new()),
            declared: FxHashMap::default(),
            type_ids: FxHashMap::default(),
            constant_ids: FxHashMap::default(),
            global_ids: SecondaryMap::new(),
            built_in_ids: IndexMap::default(),
            references: SecondaryMap::new(),
            current: None,
            location: Location::UNKNOWN,
            type_depth: 0,
            refusal: None,
        }
    }

    fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    /// Fails the compile once everything is written. Gives a stand-in for the id that could not be made.
    fn refuse(&mut self, message: impl Into<String>) -> Id {
        self.refusal.get_or_insert(Problem::error(self.location, message));
        0
    }

    fn require(&mut self, capability: Word) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    fn require_extension(&mut self, name: &'static str) {
        if !self.extensions.contains(&name) {
            self.extensions.push(name);
        }
    }

    fn decorate(&mut self, id: Id, decoration: Word, args: &[Arg]) {
        let mut all = Args::from_slice(&[Arg::Id(id), Arg::Word(decoration)]);
        all.extend_from_slice(args);
        self.decorations.state(word!(Op::Decorate), &all);
    }

    /// The id of a type or constant, which is declared unless an equal one already is.
    fn declare(&mut self, opcode: Word, ty: Option<Id>, args: &[Arg]) -> Id {
        let mut key = vec![opcode.number, ty.unwrap_or(0)];
        args.iter().for_each(|arg| arg.encode(&mut key));
        *self.declared.entry(key).or_insert_with(|| {
            self.last_id += 1;
            self.declarations.put(opcode, ty, Some(self.last_id), args);
            self.last_id
        })
    }

    /// Refuses the global that was just written if one of its instructions cannot be encoded.
    fn check_lengths(&mut self) {
        if [&self.names, &self.decorations, &self.declarations, &self.bodies].iter().any(|section| section.overflowed) {
            self.refuse("this needs an instruction of more than 65,535 words, which SPIR-V cannot encode");
        }
    }

    fn preamble(&mut self) -> Section {
        if !self.has_entry_point {
            self.require(word!(Capability::Linkage));
        }
        let (addressing, memory, set) = match (self.target.is_vulkan, self.target.pointer_bits) {
            (true, _) => (word!(AddressingModel::Logical), word!(MemoryModel::GLSL450), "GLSL.std.450"),
            (_, 32) => (word!(AddressingModel::Physical32), word!(MemoryModel::OpenCL), "OpenCL.std"),
            _ => (word!(AddressingModel::Physical64), word!(MemoryModel::OpenCL), "OpenCL.std"),
        };
        let mut section = Section::new(self.bodies.text.is_some());
        for &capability in &self.capabilities {
            section.state(word!(Op::Capability), &[Arg::Word(capability)]);
        }
        for extension in &self.extensions {
            section.state(word!(Op::Extension), &[Arg::Text(extension)]);
        }
        if self.extended_set.is_some() {
            section.put(word!(Op::ExtInstImport), None, self.extended_set, &[Arg::Text(set)]);
        }
        section.state(word!(Op::MemoryModel), &[Arg::Word(addressing), Arg::Word(memory)]);
        section
    }

    fn finish(mut self, entry_points: [Section; 2], listing: &mut Listing) -> Result<()> {
        if self.last_id > MAX_ID || entry_points[0].overflowed {
            self.refuse("the module is too large for SPIR-V's ids; split it");
        }
        let preamble = self.preamble();
        self.refusal.map_or(Ok(()), Err)?;

        let minor = self.target.minor_version;
        let mut words = vec![spirv::MAGIC_NUMBER, 1 << 16 | u32::from(minor) << 8, 0, self.last_id + 1, 0];
        writeln!(listing, "; SPIR-V\n; Version: 1.{minor}\n; Bound: {}", self.last_id + 1);
        let [entries, modes] = entry_points;
        let bodies_length = self.bodies.text_length();
        for section in
            [preamble, entries, modes, self.names, self.decorations, self.declarations, self.imports, self.bodies]
        {
            words.extend(section.words);
            listing.push(section.text.as_deref().unwrap_or(""));
        }
        listing.binary = Some(words.into_iter().flat_map(u32::to_le_bytes).collect());

        let start = listing.text.len() - bodies_length;
        if let (Some(all), Some(marks)) = (&mut listing.marks, self.marks) {
            all.extend(marks.into_iter().map(|mark| Mark { offset: start + mark.offset, ..mark }));
        }
        Ok(())
    }
}
