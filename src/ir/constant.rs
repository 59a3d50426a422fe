//! Constants: the small ones live in their operand, the others in a pool.

use cranelift_entity::EntityRef;

use super::{Attributes, ConstantId, FloatFormat, GlobalId, IndexSet, Opcode, Operand, Type, TypeKind, op};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// The bits of an integer or float that needs more than 64, least significant word first.
    Wide(Box<[u64]>),
    /// The members of a vector, array or struct.
    Elements(Box<[Operand]>),
    /// An array of `i8`.
    Bytes(Box<[u8]>),
    /// An instruction on constant operands, such as a cast of a global's address.
    Expression {
        opcode: Opcode,
        attributes: Attributes,
        operands: Box<[Operand]>,
    },
    InlineAsm {
        text: Box<str>,
        constraints: Box<str>,
        side_effects: bool,
    },
    BlockAddress {
        function: GlobalId,
        block: Box<str>,
    },
    /// A `metadata !"…"` argument of an intrinsic.
    MetadataString(Box<str>),
}

/// A constant's members are always interned before it.
#[derive(Clone, Debug, Default)]
pub struct ConstantPool {
    constants: IndexSet<Constant>,
}

impl std::ops::Index<ConstantId> for ConstantPool {
    type Output = Constant;

    fn index(&self, id: ConstantId) -> &Constant {
        &self.constants[id.index()]
    }
}

impl ConstantPool {
    /// The one operand for this constant: an [`Operand::Const`] wherever that can hold it.
    pub fn intern(&mut self, ty: Type, constant: Constant) -> Operand {
        match &constant {
            Constant::Wide(words) if words.iter().skip(1).all(|&word| word == 0) => {
                return Operand::Const(ty, words.first().copied().unwrap_or(0));
            }
            // Every pointer has at least 32 bits. This is also how such a pointer prints.
            Constant::Expression { opcode: op::INTTOPTR, operands, .. }
                if let [Operand::Const(_, address @ ..=0xFFFF_FFFF)] = **operands
                    && ty.is_pointer() =>
            {
                return Operand::Const(ty, address);
            }
            Constant::Bytes(bytes) if bytes.iter().all(|&byte| byte == 0) => return Operand::zero(ty),
            Constant::Elements(elements) if elements.iter().all(|element| element.is_zero()) => {
                return Operand::zero(ty);
            }
            Constant::Elements(elements) if ty.is_vector() && elements.iter().all(|other| *other == elements[0]) => {
                match elements[0] {
                    Operand::Const(_, bits) => return Operand::Const(ty, bits),
                    Operand::Undef(_) => return Operand::Undef(ty),
                    Operand::Poison(_) => return Operand::Poison(ty),
                    _ => {}
                }
            }
            _ => {}
        }
        Operand::Pooled(ty, ConstantId::new(self.constants.insert_full(constant).0))
    }

    pub fn iter(&self) -> impl Iterator<Item = (ConstantId, &Constant)> {
        self.constants.iter().enumerate().map(|(index, constant)| (ConstantId::new(index), constant))
    }

    pub fn get(&self, operand: Operand) -> Option<&Constant> {
        if let Operand::Pooled(_, id) = operand { Some(&self[id]) } else { None }
    }

    /// A member, of type `ty`, of a constant vector or aggregate.
    pub fn member(&self, whole: Operand, index: u64, ty: Type) -> Option<Operand> {
        let index = usize::try_from(index).ok();
        match (whole, self.get(whole)) {
            (Operand::Const(_, bits), _) => Some(Operand::Const(ty, bits)),
            (Operand::Undef(_), _) => Some(Operand::Undef(ty)),
            (Operand::Poison(_), _) => Some(Operand::Poison(ty)),
            (_, Some(Constant::Elements(elements))) => elements.get(index?).copied(),
            (_, Some(Constant::Bytes(bytes))) => bytes.get(index?).map(|&byte| Operand::Const(ty, byte.into())),
            _ => None,
        }
    }

    /// 64 bits of a scalar constant of any width, from bit `start` up.
    pub fn bits_from(&self, scalar: Operand, start: u32) -> Option<u64> {
        let words = match (&scalar, self.get(scalar)) {
            (Operand::Const(_, bits), _) => std::slice::from_ref(bits),
            (_, Some(Constant::Wide(words))) => words,
            _ => return None,
        };
        let word = |index: u32| u128::from(words.get(index as usize).copied().unwrap_or(0));
        Some(((word(start / 64 + 1) << 64 | word(start / 64)) >> (start % 64)) as u64)
    }

    /// An integer, or a splat of one, of any width, from a function that gives each of its words.
    pub fn wide(&mut self, ty: Type, word: &dyn Fn(u32) -> u64) -> Operand {
        let bits = ty.element_bits();
        let words = (0..bits.div_ceil(64)).map(|index| word(index) & bit_mask(bits - index * 64)).collect();
        let scalar = self.intern(ty.element(), Constant::Wide(words));
        if ty.is_vector() {
            self.intern(ty, Constant::Elements(vec![scalar; ty.lanes() as usize].into()))
        } else {
            scalar
        }
    }
}

/// The lowest `bits` bits set; all 64 from there up.
#[inline]
pub const fn bit_mask(bits: u32) -> u64 {
    if bits >= 64 { u64::MAX } else { (1 << bits) - 1 }
}

/// Reads the lowest `bits` bits as a signed number.
#[inline]
pub const fn sign_extend(number: u64, bits: u32) -> i64 {
    let unused = if bits == 0 { 0 } else { 64u32.saturating_sub(bits) };
    (number << unused) as i64 >> unused
}

impl Operand {
    pub const TRUE: Operand = Operand::Const(Type::I1, 1);
    pub const FALSE: Operand = Operand::Const(Type::I1, 0);

    pub const fn zero(ty: Type) -> Operand {
        Operand::Const(ty, 0)
    }

    /// An integer or a splat, truncated to its width. Above 64 bits, a negative number needs
    /// [`Editor::int`](super::Editor::int).
    #[inline]
    pub const fn int(ty: Type, number: i64) -> Operand {
        Operand::Const(ty, number as u64 & bit_mask(ty.element_bits()))
    }

    /// The nearest `half`, `bfloat`, `float` or `double`, or a splat of it.
    pub fn float(ty: Type, number: f64) -> Operand {
        let bits = match ty.float_format() {
            Some(FloatFormat::Half) => half::f16::from_f64(number).to_bits().into(),
            Some(FloatFormat::BFloat) => half::bf16::from_f64(number).to_bits().into(),
            Some(FloatFormat::Single) => (number as f32).to_bits().into(),
            _ => number.to_bits(),
        };
        Operand::Const(ty, bits)
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        matches!(self, Operand::Const(_, 0))
    }

    pub fn is_all_ones(self) -> bool {
        self.as_signed() == Some(-1)
    }

    /// An integer constant or splat, read as unsigned.
    #[inline]
    pub fn as_unsigned(self) -> Option<u64> {
        match self {
            Operand::Const(ty, bits) if ty.kind() == TypeKind::Int => Some(bits),
            _ => None,
        }
    }

    /// An integer constant or splat, read as signed.
    #[inline]
    pub fn as_signed(self) -> Option<i64> {
        let (bits, width) = (self.as_unsigned()?, self.constant_type()?.element_bits());
        if width > 64 { i64::try_from(bits).ok() } else { Some(sign_extend(bits, width)) }
    }

    /// A float constant or splat of at most 64 bits.
    pub fn as_float(self) -> Option<f64> {
        let Operand::Const(ty, bits) = self else { return None };
        match ty.float_format()? {
            FloatFormat::Half => Some(half::f16::from_bits(bits as u16).to_f64()),
            FloatFormat::BFloat => Some(half::bf16::from_bits(bits as u16).to_f64()),
            FloatFormat::Single => Some(f32::from_bits(bits as u32).into()),
            FloatFormat::Double => Some(f64::from_bits(bits)),
            _ => None,
        }
    }
}
