//! Sizes, alignments and field offsets. Every target is little-endian.

use super::{AddressSpace, Align, Compound, Header, Leaf, Operand, Operands, Type, TypeKind};

/// The parts of a `target datalayout` string that decide where data lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    /// The string as written; empty if the module has none.
    pub text: String,
    pub big_endian: bool,
    pub alloca_space: AddressSpace,
    pub program_space: AddressSpace,
    pointers: Entries,
    ints: Entries,
    floats: Entries,
    vectors: Entries,
}

/// A key, a width and an alignment, in the order of the keys. The key is a pointer's address space, or else the width.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Entries(Vec<(u32, u32, Align)>);

impl Entries {
    fn set(&mut self, key: u32, bits: u32, align: Align) {
        self.0.retain(|entry| entry.0 != key);
        self.0.insert(self.0.partition_point(|entry| entry.0 < key), (key, bits, align));
    }

    fn get(&self, key: u32) -> Option<(u32, Align)> {
        self.0.iter().find(|entry| entry.0 == key).map(|entry| (entry.1, entry.2))
    }
}

const DEFAULTS: &str = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128";

impl Default for DataLayout {
    fn default() -> DataLayout {
        let mut layout = DataLayout {
            text: String::new(),
            big_endian: false,
            alloca_space: 0,
            program_space: 0,
            pointers: Entries::default(),
            ints: Entries::default(),
            floats: Entries::default(),
            vectors: Entries::default(),
        };
        for item in DEFAULTS.split('-') {
            layout.read_item(item);
        }
        layout
    }
}

impl DataLayout {
    /// `None` if the string is malformed.
    pub fn parse(text: &str) -> Option<DataLayout> {
        let mut layout = DataLayout { text: text.to_owned(), ..DataLayout::default() };
        for item in text.split('-').filter(|item| !item.is_empty()) {
            layout.read_item(item)?;
        }
        Some(layout)
    }

    fn read_item(&mut self, item: &str) -> Option<()> {
        let (letter, rest) = (item.as_bytes()[0], item.get(1..)?);
        let mut numbers = rest.split(':').map(|field| if field.is_empty() { Some(0) } else { field.parse().ok() });
        let mut next = || -> Option<u32> { numbers.next()? };
        match letter {
            b'e' | b'E' => self.big_endian = letter == b'E',
            b'A' => self.alloca_space = next()?.try_into().ok()?,
            b'P' => self.program_space = next()?.try_into().ok()?,
            b'p' | b'i' | b'f' | b'v' => {
                let key = next()?;
                let bits = if letter == b'p' { next().filter(|bits| (8..=256).contains(bits))? } else { key };
                let align = Align::of(u64::from(next()? / 8).max(1))?;
                let entries = match letter {
                    b'p' => &mut self.pointers,
                    b'i' => &mut self.ints,
                    b'f' => &mut self.floats,
                    _ => &mut self.vectors,
                };
                entries.set(key, bits, align);
            }
            _ => {}
        }
        Some(())
    }

    fn pointer(&self, space: AddressSpace) -> (u32, Align) {
        self.pointers.get(space.into()).or_else(|| self.pointers.get(0)).unwrap_or((64, Align::natural(8)))
    }

    pub fn pointer_bits(&self, space: AddressSpace) -> u32 {
        self.pointer(space).0
    }

    /// The type with its pointers turned into integers of their width.
    pub fn pointer_as_int(&self, ty: Type) -> Type {
        ty.space().map_or(ty, |space| ty.with_element(Type::int(self.pointer_bits(space))))
    }

    /// A width without an entry takes that of the next wider one, or of the widest.
    fn int_align(&self, bits: u32) -> Align {
        let ints = &self.ints.0;
        ints.iter().find(|entry| entry.0 >= bits).or(ints.last()).map_or(Align::BYTE, |entry| entry.2)
    }
}

/// The layout of one compound type, worked out once.
#[derive(Clone, Debug)]
pub(super) struct CompoundLayout {
    size: u64,
    align: Align,
    leaf_count: u64,
    field_offsets: Box<[u64]>,
}

impl Header {
    pub fn intern_type(&mut self, compound: Compound) -> Type {
        let ty = self.types.intern(compound);
        self.lay_out_new_types();
        ty
    }

    pub fn layout(&self) -> &DataLayout {
        &self.layout
    }

    pub fn set_layout(&mut self, layout: DataLayout) {
        self.layout = layout;
        self.compound_layouts.clear();
        self.lay_out_new_types();
    }

    fn lay_out_new_types(&mut self) {
        for index in self.compound_layouts.len()..self.types.iter().len() {
            let layout = self.lay_out(self.types.at(index));
            self.compound_layouts.push(layout);
        }
    }

    /// Sizes saturate, so that an absurd type is refused by a limit and does not wrap.
    fn lay_out(&self, compound: &Compound) -> CompoundLayout {
        let mut layout = CompoundLayout { size: 0, align: Align::BYTE, leaf_count: 0, field_offsets: Box::default() };
        match compound {
            Compound::Struct { fields, packed, .. } => {
                let mut offsets = Vec::with_capacity(fields.len());
                for &field in fields {
                    let align = if *packed { Align::BYTE } else { self.align_of(field) };
                    let offset = align.round_up(layout.size);
                    offsets.push(offset);
                    layout.size = offset.saturating_add(self.size_of(field));
                    layout.align = layout.align.max(align);
                    layout.leaf_count = layout.leaf_count.saturating_add(self.leaf_count(field));
                }
                layout.size = layout.align.round_up(layout.size);
                layout.field_offsets = offsets.into();
            }
            Compound::Array { element, length } => {
                layout.size = self.size_of(*element).saturating_mul(*length);
                layout.align = self.align_of(*element);
                layout.leaf_count = self.leaf_count(*element).saturating_mul(*length);
            }
            Compound::Target { .. } => {
                (layout.size, layout.align, layout.leaf_count) = (self.size_of(Type::PTR), self.align_of(Type::PTR), 1);
            }
        }
        layout
    }

    fn compound_layout(&self, ty: Type) -> Option<&CompoundLayout> {
        self.compound_layouts.get(ty.compound_index()?)
    }

    /// The width of a scalar or vector, pointers included.
    pub fn bits_of(&self, ty: Type) -> u32 {
        self.layout.pointer_as_int(ty).bits()
    }

    /// The bytes that a store writes: 3 for `i24`.
    pub fn store_size(&self, ty: Type) -> u64 {
        self.compound_layout(ty).map_or_else(|| u64::from(self.bits_of(ty).div_ceil(8)), |layout| layout.size)
    }

    /// The distance between two elements of an array: 4 for `i24`.
    pub fn size_of(&self, ty: Type) -> u64 {
        self.align_of(ty).round_up(self.store_size(ty))
    }

    pub fn align_of(&self, ty: Type) -> Align {
        let listed = |entries: &Entries| entries.get(self.bits_of(ty)).map(|entry| entry.1);
        let natural = || Align::natural(self.store_size(ty));
        match (ty.kind(), ty.space()) {
            _ if ty.is_vector() => listed(&self.layout.vectors).unwrap_or_else(natural),
            (_, Some(space)) => self.layout.pointer(space).1,
            (TypeKind::Int, _) => self.layout.int_align(ty.bits()),
            (TypeKind::Float, _) => listed(&self.layout.floats).unwrap_or_else(natural),
            _ => self.compound_layout(ty).map_or(Align::BYTE, |layout| layout.align),
        }
    }

    /// The byte offset of a field, element or lane.
    pub fn member_offset(&self, ty: Type, index: u64) -> u64 {
        match self.compound_layout(ty) {
            Some(layout) if ty.kind() == TypeKind::Struct => layout.field_offsets[index as usize],
            _ => self.types.member(ty, 0).map_or(0, |element| self.size_of(element).wrapping_mul(index)),
        }
    }

    /// How many scalars and vectors a type holds.
    pub fn leaf_count(&self, ty: Type) -> u64 {
        self.compound_layout(ty).map_or(u64::from(ty != Type::VOID), |layout| layout.leaf_count)
    }

    /// The scalars and vectors of a type in memory order. Check [`Header::leaf_count`] first if it may be huge.
    pub fn leaves(&self, ty: Type) -> smallvec::SmallVec<[Leaf; 2]> {
        let mut leaves = smallvec::SmallVec::new();
        let mut pending = smallvec::SmallVec::<[Leaf; 4]>::from_slice(&[Leaf { ty, offset: 0 }]);
        while let Some(Leaf { ty, offset }) = pending.pop() {
            match self.leaf_count(ty) {
                0 => {}
                _ if !ty.is_aggregate() => leaves.push(Leaf { ty, offset }),
                _ => pending.extend((0..self.types.member_count(ty)).rev().filter_map(|index| {
                    Some(Leaf { ty: self.types.member(ty, index)?, offset: offset + self.member_offset(ty, index) })
                })),
            }
        }
        leaves
    }

    /// The indices that lead to each of [`Header::leaves`], as `extractvalue` takes them.
    pub fn leaf_paths(&self, ty: Type) -> Vec<Operands> {
        let (mut paths, mut pending) = (Vec::new(), vec![(ty, Operands::new())]);
        while let Some((ty, path)) = pending.pop() {
            match self.leaf_count(ty) {
                0 => {}
                _ if !ty.is_aggregate() => paths.push(path),
                _ => pending.extend((0..self.types.member_count(ty)).rev().filter_map(|index| {
                    let longer = path.iter().copied().chain([Operand::Imm(index as i64)]);
                    Some((self.types.member(ty, index)?, longer.collect()))
                })),
            }
        }
        paths
    }
}
