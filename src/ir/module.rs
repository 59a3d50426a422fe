//! The module: a header that all functions share, and the functions' bodies.

use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::attributes::spelled;
use super::layout::CompoundLayout;
use super::{AddressSpace, Align, ConstantPool, DataLayout, Function, FunctionFlags, GlobalId, Operand, Signature};
use super::{Type, TypeTable};
use crate::diagnostic::Location;

#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Copied on write, so that a trace can keep each version cheaply.
    pub header: Arc<Header>,
    /// The definitions, in the order of the input.
    pub functions: Vec<Function>,
}

/// Everything but the functions' bodies. Only module passes change it.
#[derive(Clone, Debug)]
pub struct Header {
    pub source_filename: Option<String>,
    pub triple: String,
    pub inline_asm: Vec<String>,
    pub types: TypeTable,
    pub(super) layout: DataLayout,
    pub(super) compound_layouts: Vec<CompoundLayout>,
    globals: PrimaryMap<GlobalId, Global>,
    by_name: FxHashMap<Arc<str>, GlobalId>,
    /// The globals that exist, in the order in which they print.
    pub order: Vec<GlobalId>,
    /// The constants of initialisers and metadata.
    pub constants: ConstantPool,
    /// Metadata that can affect code. Debug information is not kept.
    pub metadata: PrimaryMap<MetadataId, Vec<Metadata>>,
    pub named_metadata: Vec<(String, Vec<MetadataId>)>,
}

/// A metadata tuple.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MetadataId(u32);
entity_impl!(MetadataId, "!");

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Metadata {
    Null,
    String(Box<str>),
    Constant(Operand),
    Node(MetadataId),
}

spelled! {
    #[derive(Default)]
    Linkage {
        #[default]
        External = "external",
        Private = "private",
        Internal = "internal",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Common = "common",
        Appending = "appending",
        ExternWeak = "extern_weak",
    }
}

impl Linkage {
    /// Invisible outside the module.
    pub fn is_local(self) -> bool {
        matches!(self, Linkage::Private | Linkage::Internal)
    }

    /// Another module may define it too.
    pub fn is_weak(self) -> bool {
        use Linkage::*;
        matches!(self, LinkOnce | LinkOnceOdr | Weak | WeakOdr | Common | ExternWeak)
    }
}

spelled! {
    #[derive(Default)]
    Visibility {
        #[default]
        Default = "default",
        Hidden = "hidden",
        Protected = "protected",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Global {
    /// Without the `@`. Change it with [`Header::rename`].
    pub name: Arc<str>,
    pub kind: GlobalKind,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub space: AddressSpace,
    pub align: Align,
    pub section: Option<Box<str>>,
    /// `"key"="value"` attributes.
    pub attributes: Vec<(Arc<str>, Arc<str>)>,
    /// `!name !node` attachments.
    pub metadata: Vec<(Box<str>, MetadataId)>,
    pub location: Location,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GlobalKind {
    Variable(Variable),
    Function(Prototype),
    Alias { ty: Type, aliasee: Operand },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variable {
    pub ty: Type,
    /// `None` for a declaration.
    pub initializer: Option<Operand>,
    pub constant: bool,
    pub thread_local: bool,
    pub externally_initialized: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prototype {
    pub signature: Signature,
    pub flags: FunctionFlags,
    /// Whether the module has a body for it.
    pub defined: bool,
}

impl Global {
    pub fn new(name: &str, kind: GlobalKind, location: Location) -> Global {
        Global {
            name: name.into(),
            kind,
            linkage: Linkage::External,
            visibility: Visibility::Default,
            space: 0,
            align: Align::UNSTATED,
            section: None,
            attributes: Vec::new(),
            metadata: Vec::new(),
            location,
        }
    }

    pub fn variable(&self) -> Option<&Variable> {
        if let GlobalKind::Variable(variable) = &self.kind { Some(variable) } else { None }
    }

    pub fn prototype(&self) -> Option<&Prototype> {
        if let GlobalKind::Function(prototype) = &self.kind { Some(prototype) } else { None }
    }

    pub fn is_declaration(&self) -> bool {
        match &self.kind {
            GlobalKind::Variable(variable) => variable.initializer.is_none(),
            GlobalKind::Function(prototype) => !prototype.defined,
            GlobalKind::Alias { .. } => false,
        }
    }

    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|entry| &*entry.0 == key).map(|entry| &*entry.1)
    }
}

impl Default for Header {
    fn default() -> Header {
        let mut header = Header {
            source_filename: None,
            triple: String::new(),
            inline_asm: Vec::new(),
            types: TypeTable::default(),
            layout: DataLayout::default(),
            compound_layouts: Vec::new(),
            globals: PrimaryMap::new(),
            by_name: FxHashMap::default(),
            order: Vec::new(),
            constants: ConstantPool::default(),
            metadata: PrimaryMap::new(),
            named_metadata: Vec::new(),
        };
        header.set_layout(DataLayout::default());
        header
    }
}

impl std::ops::Index<GlobalId> for Header {
    type Output = Global;

    fn index(&self, id: GlobalId) -> &Global {
        &self.globals[id]
    }
}

impl std::ops::IndexMut<GlobalId> for Header {
    fn index_mut(&mut self, id: GlobalId) -> &mut Global {
        &mut self.globals[id]
    }
}

impl Header {
    /// Adds a global, last in the order. Its name must be free.
    pub fn add_global(&mut self, global: Global) -> GlobalId {
        self.by_name.insert(global.name.clone(), self.globals.next_key());
        self.order.push(self.globals.next_key());
        self.globals.push(global)
    }

    /// Removes the globals for which `keep` is false. Nothing may still name them.
    pub fn retain_globals(&mut self, keep: &dyn Fn(GlobalId, &Global) -> bool) {
        self.order.retain(|&id| keep(id, &self.globals[id]));
        self.by_name.retain(|_, id| keep(*id, &self.globals[*id]));
    }

    pub fn rename(&mut self, id: GlobalId, name: &str) {
        self.by_name.remove(&self.globals[id].name);
        self.globals[id].name = name.into();
        self.by_name.insert(self.globals[id].name.clone(), id);
    }

    pub fn find(&self, name: &str) -> Option<GlobalId> {
        self.by_name.get(name).copied()
    }

    /// `base`, or `base` with the first numeric suffix that makes it free.
    pub fn unused_name(&self, base: &str) -> String {
        let mut name = base.to_owned();
        let mut suffix = 0;
        while self.find(&name).is_some() {
            suffix += 1;
            name = format!("{base}_{suffix}");
        }
        name
    }

    pub fn globals(&self) -> impl DoubleEndedIterator<Item = (GlobalId, &Global)> {
        self.order.iter().map(|&id| (id, &self.globals[id]))
    }

    /// One more than the largest id, for sizing maps.
    pub fn global_count(&self) -> usize {
        self.globals.len()
    }

    /// The prototype of a function that has a body.
    pub fn prototype(&self, function: &Function) -> &Prototype {
        self[function.global].prototype().expect("a body belongs to a function")
    }

    /// The stated alignment of a variable, or else that of its type.
    pub fn variable_align(&self, global: &Global) -> Align {
        global.align.or(global.variable().map_or(Align::BYTE, |variable| self.align_of(variable.ty)))
    }
}
