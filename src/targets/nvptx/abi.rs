//! The `.param` calling convention. Each parameter and the result is one variable in `.param` space: a scalar of at
//! least 32 bits, or an array of bytes that is laid out as in memory.

use smallvec::SmallVec;

use crate::ir::{Align, Header, Parameter, ParameterFlags, Signature, Type};
use crate::passes::generic::{Piece, pieces};
use crate::pipeline::Target;

/// A call copies a struct piece by piece. A larger one can be declared and read, but has no shares.
pub const LARGEST_ARGUMENT: u64 = 64 << 10;

/// One access to a `.param` variable.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub offset: u64,
    pub bytes: u32,
}

/// A register's share of a parameter. It has several fields only where a packed struct misaligns it, and none if it
/// is mere padding.
#[derive(Clone, Debug)]
pub struct Share {
    pub piece: Piece,
    pub fields: SmallVec<[Field; 1]>,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub size: u64,
    pub align: Align,
    /// Declared as a scalar, and not as an array of bytes.
    pub is_scalar: bool,
    /// The generic operand is a pointer, and the shares are the bytes that it points to.
    pub by_value: bool,
    pub shares: SmallVec<[Share; 1]>,
}

impl Layout {
    pub fn of(header: &Header, target: &dyn Target, parameter: &Parameter, in_kernel: bool) -> Layout {
        if parameter.flags.contains(ParameterFlags::BYVAL) {
            return Layout::of_bytes(
                header.size_of(parameter.pointee),
                parameter.align.or(header.align_of(parameter.pointee)),
            );
        }
        let ty = header.layout().pointer_as_int(parameter.ty);
        if (ty.is_int() && ty.bits() <= 64) || matches!(ty, Type::F32 | Type::F64) {
            let size = ty.bits().next_power_of_two().max(if in_kernel { 8 } else { 32 }) / 8;
            let shares = [Share { piece: pieces(target, ty)[0], fields: [Field { offset: 0, bytes: size }].into() }];
            return Layout {
                size: size.into(),
                align: Align::natural(size.into()),
                is_scalar: true,
                by_value: false,
                shares: shares.into(),
            };
        }
        // PTX aligns a parameter to at most 128 bytes.
        let align = header.align_of(ty).max(parameter.align).min(Align::natural(128));
        let mut layout =
            Layout { size: header.size_of(ty), align, is_scalar: false, by_value: false, shares: SmallVec::new() };
        for leaf in header.leaves(ty) {
            layout.add_leaf(target, header.layout().pointer_as_int(leaf.ty), leaf.offset);
        }
        layout
    }

    fn of_bytes(size: u64, align: Align) -> Layout {
        let (mut shares, mut offset) = (SmallVec::new(), 0);
        while offset < size && size <= LARGEST_ARGUMENT {
            let bytes = align.bytes().min(8).min(1 << (size - offset).ilog2()) as u32;
            let piece = Piece { ty: Type::int((bytes * 8).max(16)), bit_offset: 0, bits: bytes * 8 };
            shares.push(Share { piece, fields: [Field { offset, bytes }].into() });
            offset += u64::from(bytes);
        }
        Layout { size, align: align.min(Align::natural(128)), is_scalar: false, by_value: true, shares }
    }

    /// Lanes that are not whole bytes cannot be addressed where they lie, so they go after everything else.
    fn add_leaf(&mut self, target: &dyn Target, ty: Type, start: u64) {
        let is_addressable = !ty.is_vector() || ty.element_bits() >= 8 && ty.element_bits().is_power_of_two();
        for piece in pieces(target, ty) {
            let bytes = if piece.bits == 0 { 0 } else { piece.bits.div_ceil(8).next_power_of_two() };
            let mut offset = start + u64::from(piece.bit_offset / 8);
            if !is_addressable {
                offset = Align::natural(bytes.into()).round_up(self.size);
                self.size = offset + u64::from(bytes);
            }
            let step = self.align.at_offset(offset).bytes().min(bytes.max(1).into()) as u32;
            let fields = (0..bytes / step).map(|index| Field { offset: offset + u64::from(index * step), bytes: step });
            self.shares.push(Share { piece, fields: fields.collect() });
        }
    }

    /// In the order of the operands of a selected call or return.
    pub fn fields(&self) -> impl Iterator<Item = Field> + '_ {
        self.shares.iter().flat_map(|share| share.fields.iter().copied())
    }

    /// How many operands stand for it before selection.
    pub fn generic_operands(&self) -> usize {
        if self.by_value { 1 } else { self.shares.len() }
    }
}

/// The symbol by which machine IR names one of the function's own parameters.
pub fn parameter_symbol(index: usize) -> String {
    format!("param_{index}")
}

pub fn parameter_index(symbol: &str) -> Option<usize> {
    symbol.strip_prefix("param_")?.parse().ok()
}

/// The symbol of the function's frame, once `nvptx-prolog-epilog` has laid it out, and the facts that describe it.
pub const DEPOT: &str = "__local_depot";
pub const FRAME_SIZE: &str = "frame-size";
pub const FRAME_ALIGN: &str = "frame-align";

/// Whether two signatures declare the same `.param` variables.
pub fn agree(header: &Header, target: &dyn Target, first: &Signature, second: &Signature) -> bool {
    let declaration = |parameter: Parameter| {
        let layout = Layout::of(header, target, &parameter, false);
        (layout.size, layout.align, layout.is_scalar)
    };
    let same =
        |(first, second): (&Parameter, &Parameter)| first == second || declaration(*first) == declaration(*second);
    first.parameters.len() == second.parameters.len()
        && first.parameters.iter().zip(&second.parameters).chain([(&first.result, &second.result)]).all(same)
}
