//! Types. Scalars and vectors are packed into the id itself, so a pass can make one without touching the module.
//! Only structs, arrays and target types are interned.

use std::fmt;

use super::{AddressSpace, IndexSet};

/// Bits 28 to 31 hold the kind. Scalars and vectors keep their lane count in bits 16 to 27 (0 for a scalar) and
/// their width, format or address space below. Compound types keep an index into the [`TypeTable`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct Type(u32);

/// For a vector, the kind of its elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    Void,
    Int,
    Float,
    Pointer,
    Label,
    Metadata,
    Token,
    Struct,
    Array,
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatFormat {
    Half,
    BFloat,
    Single,
    Double,
    X87,
    Quad,
    DoubleDouble,
}

impl FloatFormat {
    /// Each format with its name, width and stored fraction bits.
    pub const ALL: [(FloatFormat, &str, u32, u32); 7] = [
        (FloatFormat::Half, "half", 16, 10),
        (FloatFormat::BFloat, "bfloat", 16, 7),
        (FloatFormat::Single, "float", 32, 23),
        (FloatFormat::Double, "double", 64, 52),
        (FloatFormat::X87, "x86_fp80", 80, 64),
        (FloatFormat::Quad, "fp128", 128, 112),
        (FloatFormat::DoubleDouble, "ppc_fp128", 128, 52),
    ];

    pub const fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub const fn bits(self) -> u32 {
        Self::ALL[self as usize].2
    }

    pub const fn fraction_bits(self) -> u32 {
        Self::ALL[self as usize].3
    }
}

impl Type {
    pub const MAX_LANES: u32 = 0xFFF;
    pub const MAX_BITS: u32 = 0xFFFF;

    pub const VOID: Type = Type::pack(TypeKind::Void, 0);
    pub const LABEL: Type = Type::pack(TypeKind::Label, 0);
    pub const METADATA: Type = Type::pack(TypeKind::Metadata, 0);
    pub const TOKEN: Type = Type::pack(TypeKind::Token, 0);
    pub const I1: Type = Type::int(1);
    pub const I8: Type = Type::int(8);
    pub const I16: Type = Type::int(16);
    pub const I32: Type = Type::int(32);
    pub const I64: Type = Type::int(64);
    pub const I128: Type = Type::int(128);
    pub const F16: Type = Type::float(FloatFormat::Half);
    pub const BF16: Type = Type::float(FloatFormat::BFloat);
    pub const F32: Type = Type::float(FloatFormat::Single);
    pub const F64: Type = Type::float(FloatFormat::Double);
    pub const PTR: Type = Type::pointer(0);

    const fn pack(kind: TypeKind, payload: u32) -> Type {
        Type((kind as u32) << 28 | payload)
    }

    pub const fn int(bits: u32) -> Type {
        debug_assert!(bits >= 1 && bits <= Type::MAX_BITS);
        Type::pack(TypeKind::Int, bits)
    }

    pub const fn float(format: FloatFormat) -> Type {
        Type::pack(TypeKind::Float, format as u32)
    }

    pub const fn pointer(space: AddressSpace) -> Type {
        Type::pack(TypeKind::Pointer, space as u32)
    }

    /// `<lanes x element>`, where the element is this type's.
    pub const fn vector(self, lanes: u32) -> Type {
        debug_assert!(lanes <= Type::MAX_LANES);
        Type(self.0 & 0xF000_FFFF | lanes << 16)
    }

    #[inline]
    pub const fn kind(self) -> TypeKind {
        match self.0 >> 28 {
            1 => TypeKind::Int,
            2 => TypeKind::Float,
            3 => TypeKind::Pointer,
            4 => TypeKind::Label,
            5 => TypeKind::Metadata,
            6 => TypeKind::Token,
            7 => TypeKind::Struct,
            8 => TypeKind::Array,
            9 => TypeKind::Target,
            _ => TypeKind::Void,
        }
    }

    #[inline]
    pub const fn is_vector(self) -> bool {
        self.0 < Type::LABEL.0 && self.0 & 0x0FFF_0000 != 0
    }

    /// A scalar integer. Use [`Type::kind`] to include vectors.
    #[inline]
    pub const fn is_int(self) -> bool {
        self.0 >> 16 == Type::I1.0 >> 16
    }

    /// A scalar float.
    #[inline]
    pub const fn is_float(self) -> bool {
        self.0 >> 16 == Type::F32.0 >> 16
    }

    /// A scalar pointer.
    #[inline]
    pub const fn is_pointer(self) -> bool {
        self.0 >> 16 == Type::PTR.0 >> 16
    }

    #[inline]
    pub const fn is_aggregate(self) -> bool {
        matches!(self.kind(), TypeKind::Struct | TypeKind::Array)
    }

    /// 1 for anything but a vector.
    #[inline]
    pub const fn lanes(self) -> u32 {
        if self.is_vector() { self.0 >> 16 & Type::MAX_LANES } else { 1 }
    }

    /// A vector's element; any other type itself.
    #[inline]
    pub const fn element(self) -> Type {
        if self.is_vector() { self.vector(0) } else { self }
    }

    /// The same shape, scalar or vector, with another element.
    pub const fn with_element(self, element: Type) -> Type {
        if self.is_vector() { element.vector(self.lanes()) } else { element }
    }

    /// The width of an integer or float element; 0 for others, whose width the data layout knows.
    #[inline]
    pub const fn element_bits(self) -> u32 {
        match self.kind() {
            TypeKind::Int => self.0 & 0xFFFF,
            TypeKind::Float => FloatFormat::ALL[(self.0 & 0xFFFF) as usize].2,
            _ => 0,
        }
    }

    /// The width of all lanes together.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.element_bits() * self.lanes()
    }

    /// The integer type with the same lanes and element width.
    pub const fn as_int(self) -> Type {
        self.with_element(Type::int(self.element_bits()))
    }

    pub fn float_format(self) -> Option<FloatFormat> {
        (self.kind() == TypeKind::Float).then(|| FloatFormat::ALL[(self.0 & 0xFFFF) as usize].0)
    }

    /// The address space of a pointer or a vector of pointers.
    pub fn space(self) -> Option<AddressSpace> {
        (self.kind() == TypeKind::Pointer).then_some(self.0 as AddressSpace)
    }

    /// The position of a struct, array or target type in its table.
    pub fn compound_index(self) -> Option<usize> {
        (self.is_aggregate() || self.kind() == TypeKind::Target).then_some((self.0 & 0x0FFF_FFFF) as usize)
    }
}

/// LLVM's spelling. Compound types need their table to be spelled out, so they only name their kind here.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_vector() {
            return write!(out, "<{} x {}>", self.lanes(), self.element());
        }
        out.write_str(match self.kind() {
            TypeKind::Int => return write!(out, "i{}", self.bits()),
            TypeKind::Pointer if *self != Type::PTR => return write!(out, "ptr addrspace({})", self.0 & 0xFFFF),
            TypeKind::Pointer => "ptr",
            TypeKind::Float => self.float_format().map_or("float", FloatFormat::name),
            TypeKind::Void => "void",
            TypeKind::Label => "label",
            TypeKind::Metadata => "metadata",
            TypeKind::Token => "token",
            TypeKind::Struct => "struct",
            TypeKind::Array => "array",
            TypeKind::Target => "target type",
        })
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Compound {
    /// Pointers are opaque, so no struct contains itself. An opaque struct has no fields.
    Struct {
        name: Option<Box<str>>,
        fields: Box<[Type]>,
        packed: bool,
        opaque: bool,
    },
    Array {
        element: Type,
        length: u64,
    },
    /// `target("name", types…, numbers…)`
    Target {
        name: Box<str>,
        types: Box<[Type]>,
        numbers: Box<[u32]>,
    },
}

/// A scalar or vector inside an aggregate, at its byte offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf {
    pub ty: Type,
    pub offset: u64,
}

/// The compound types of a module. A type's members are always interned before it.
#[derive(Clone, Debug)]
pub struct TypeTable {
    compounds: IndexSet<Compound>,
}

impl Default for TypeTable {
    /// Function passes cannot intern, so the results of `cmpxchg` are there from the start.
    fn default() -> TypeTable {
        let mut table = TypeTable { compounds: IndexSet::default() };
        for ty in [Type::I8, Type::I16, Type::I32, Type::I64, Type::I128] {
            table.intern(Compound::tuple(&[ty, Type::I1]));
        }
        table
    }
}

impl Compound {
    /// An unnamed struct.
    pub fn tuple(fields: &[Type]) -> Compound {
        Compound::Struct { name: None, fields: fields.into(), packed: false, opaque: false }
    }

    fn id(&self, index: usize) -> Type {
        let kind = match self {
            Compound::Struct { .. } => TypeKind::Struct,
            Compound::Array { .. } => TypeKind::Array,
            Compound::Target { .. } => TypeKind::Target,
        };
        Type::pack(kind, index as u32)
    }
}

impl TypeTable {
    pub(super) fn intern(&mut self, compound: Compound) -> Type {
        let (index, _) = self.compounds.insert_full(compound);
        self.compounds[index].id(index)
    }

    pub(super) fn at(&self, index: usize) -> &Compound {
        &self.compounds[index]
    }

    pub fn find(&self, compound: &Compound) -> Option<Type> {
        self.compounds.get_index_of(compound).map(|index| compound.id(index))
    }

    pub fn get(&self, ty: Type) -> Option<&Compound> {
        self.compounds.get_index(ty.compound_index()?)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Type, &Compound)> {
        self.compounds.iter().enumerate().map(|(index, compound)| (compound.id(index), compound))
    }

    /// The number of fields, elements or lanes; 0 for a scalar.
    pub fn member_count(&self, ty: Type) -> u64 {
        match self.get(ty) {
            Some(Compound::Struct { fields, .. }) => fields.len() as u64,
            Some(Compound::Array { length, .. }) => *length,
            _ if ty.is_vector() => u64::from(ty.lanes()),
            _ => 0,
        }
    }

    /// The type of a field, element or lane. Only a struct checks the index, as in `getelementptr`.
    pub fn member(&self, ty: Type, index: u64) -> Option<Type> {
        match self.get(ty) {
            Some(Compound::Struct { fields, .. }) => fields.get(usize::try_from(index).ok()?).copied(),
            Some(Compound::Array { element, .. }) => Some(*element),
            _ => ty.is_vector().then(|| ty.element()),
        }
    }
}
