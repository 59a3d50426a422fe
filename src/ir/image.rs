//! A variable's initial contents as an emitter needs them: bytes, and addresses for the linker to fill in.

use super::{AddressSpace, Constant, Global, GlobalId, Header, Operand, Type, TypeKind, op};
use crate::diagnostic::{Problem, Result};

/// The address of a global plus a number of bytes.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub global: GlobalId,
    pub addend: i64,
    /// The address space that it was last cast to.
    pub space: AddressSpace,
}

#[derive(Clone, Debug)]
pub enum Content {
    Bytes(Vec<u8>),
    Address { address: Address, bytes: u64 },
}

/// Whatever is not listed is zero, so a huge array of zeros takes no memory.
#[derive(Clone, Debug, Default)]
pub struct Image {
    pub size: u64,
    /// Each with its offset, in increasing order.
    pub contents: Vec<(u64, Content)>,
    /// The offset of each address from which another global's must be subtracted, in increasing order.
    pub subtrahends: Vec<(u64, GlobalId)>,
}

/// A constant expression's value: an address, or without one a plain number.
type Symbolic = (Option<(GlobalId, AddressSpace)>, i64);

impl Image {
    /// Empty for a declaration.
    pub fn of(header: &Header, global: &Global) -> Result<Image> {
        let image = Image::with_differences(header, global)?;
        if image.subtrahends.is_empty() { Ok(image) } else { Err(beyond_the_linker(global)) }
    }

    /// The same for a linker that can subtract addresses, as tables of relative pointers need.
    pub fn with_differences(header: &Header, global: &Global) -> Result<Image> {
        let Some(variable) = global.variable() else { return Ok(Image::default()) };
        let mut image = Image { size: header.size_of(variable.ty), ..Image::default() };
        let added = variable.initializer.map_or(Some(()), |initializer| image.add(header, initializer, 0));
        added.map(|()| image).ok_or_else(|| beyond_the_linker(global))
    }

    pub fn addresses(&self) -> impl Iterator<Item = (u64, Address, u64)> + '_ {
        self.contents.iter().filter_map(|(offset, content)| match *content {
            Content::Address { address, bytes } => Some((*offset, address, bytes)),
            Content::Bytes(_) => None,
        })
    }

    /// The offset after the last thing that is listed.
    pub fn end(&self) -> u64 {
        self.contents.last().map_or(0, |(offset, content)| match content {
            Content::Bytes(bytes) => offset + bytes.len() as u64,
            Content::Address { bytes, .. } => offset + bytes,
        })
    }

    /// Short gaps are filled, so that a table with a few zeros in it stays one run.
    fn add_bytes(&mut self, offset: u64, bytes: &[u8]) {
        const LONGEST_GAP: u64 = 16;
        let is_near = offset - self.end() <= LONGEST_GAP;
        match self.contents.last_mut() {
            Some((start, Content::Bytes(run))) if is_near => {
                run.resize((offset - *start) as usize, 0);
                run.extend_from_slice(bytes);
            }
            _ => self.contents.push((offset, Content::Bytes(bytes.to_vec()))),
        }
    }

    fn add(&mut self, header: &Header, constant: Operand, offset: u64) -> Option<()> {
        let ty = constant.constant_type()?;
        match header.constants.get(constant) {
            _ if constant.is_zero() || constant.is_undefined() => {}
            Some(Constant::Bytes(bytes)) => self.add_bytes(offset, bytes),
            _ if ty.is_vector() && header.bits_of(ty.element()) as u64 != 8 * header.size_of(ty.element()) => {
                self.add_bytes(offset, &packed_bits(header, constant, ty)?);
            }
            _ if ty.is_vector() || ty.is_aggregate() => {
                for index in 0..header.types.member_count(ty) {
                    let member = header.constants.member(constant, index, header.types.member(ty, index)?)?;
                    self.add(header, member, offset + header.member_offset(ty, index))?;
                }
            }
            _ if header.constants.bits_from(constant, 0).is_some() => {
                self.add_bytes(offset, &packed_bits(header, constant, ty)?)
            }
            _ if let Some((address, subtrahend)) = difference(header, constant) => {
                self.contents.push((offset, Content::Address { address, bytes: header.store_size(ty) }));
                self.subtrahends.push((offset, subtrahend));
            }
            _ => match (evaluate(header, constant)?, header.store_size(ty)) {
                ((Some((global, space)), addend), bytes) => {
                    let bytes = bytes.min(header.store_size(Type::pointer(space)));
                    self.contents
                        .push((offset, Content::Address { address: Address { global, addend, space }, bytes }));
                }
                ((None, number), bytes) => self.add_bytes(offset, number.to_le_bytes().get(..bytes as usize)?),
            },
        }
        Some(())
    }
}

fn beyond_the_linker(global: &Global) -> Box<Problem> {
    let message = format!("the initialiser of `@{}` computes something that a linker cannot", global.name);
    Problem::error(global.location, message).with_help("an initialiser may hold a whole address plus a constant")
}

/// The distance between two globals, which may be cut to fewer bits.
fn difference(header: &Header, constant: Operand) -> Option<(Address, GlobalId)> {
    let Constant::Expression { opcode, operands, .. } = header.constants.get(constant)? else { return None };
    match (*opcode, &operands[..]) {
        (op::TRUNC, &[wide]) => difference(header, wide),
        (op::SUB, &[to, from]) => {
            let (to, from) = (header.address_in(to)?, header.address_in(from)?);
            (to.global != from.global)
                .then_some((Address { addend: to.addend.wrapping_sub(from.addend), ..to }, from.global))
        }
        _ => None,
    }
}

/// A scalar, or a vector whose lanes follow each other with no padding.
fn packed_bits(header: &Header, constant: Operand, ty: Type) -> Option<Vec<u8>> {
    let (width, mut bytes) = (header.bits_of(ty.element()), vec![0; header.store_size(ty) as usize]);
    for lane in 0..ty.lanes() {
        let scalar =
            if ty.is_vector() { header.constants.member(constant, lane.into(), ty.element())? } else { constant };
        for start in (0..width).step_by(8).filter(|_| !scalar.is_undefined()) {
            let (byte, at) = (header.constants.bits_from(scalar, start)? as u8, lane * width + start);
            let spread = (u16::from(byte) << (at % 8)).to_le_bytes();
            bytes[at as usize / 8..].iter_mut().zip(spread).for_each(|(byte, bits)| *byte |= bits);
        }
    }
    Some(bytes)
}

impl Header {
    /// The address that a constant of the header stands for, if it is one.
    pub fn address_in(&self, constant: Operand) -> Option<Address> {
        evaluate(self, constant)
            .and_then(|(base, addend)| base.map(|(global, space)| Address { global, addend, space }))
    }
}

fn evaluate(header: &Header, constant: Operand) -> Option<Symbolic> {
    let ty = constant.constant_type()?;
    let Some(Constant::Expression { opcode, attributes, operands }) = header.constants.get(constant) else {
        return match constant {
            Operand::Global(_, global, offset) => Some((Some((global, header[global].space)), offset.into())),
            Operand::Const(_, bits) => Some((None, bits as i64)),
            _ => constant.is_undefined().then_some((None, 0)),
        };
    };
    let (base, number) = evaluate(header, *operands.first()?)?;
    let (base, number) = match (*opcode, operands.get(1).and_then(|&second| evaluate(header, second))) {
        (op::ADDRSPACE_CAST, _) => (base.zip(ty.space()).map(|((global, _), space)| (global, space)), number),
        (op::BITCAST | op::PTRTOINT | op::INTTOPTR | op::TRUNC, _) => (base, number),
        (op::GEP, _) => (base, number.wrapping_add(constant_offset(header, attributes.ty, &operands[1..])?)),
        (op::ADD, Some((other, addend))) if base.is_none() || other.is_none() => {
            (base.or(other), number.wrapping_add(addend))
        }
        (op::SUB, Some((None, subtrahend))) => (base, number.wrapping_sub(subtrahend)),
        (op::SUB, Some((other, subtrahend))) if other == base => (None, number.wrapping_sub(subtrahend)),
        (op::MUL, Some((None, factor))) if base.is_none() => (None, number.wrapping_mul(factor)),
        (op::XOR, Some((None, bits))) if base.is_none() => (None, number ^ bits),
        _ => return None,
    };
    match base {
        Some((_, space)) => (header.bits_of(ty) >= header.layout().pointer_bits(space)).then_some((base, number)),
        None => Some((None, number & super::bit_mask(header.bits_of(ty)) as i64)),
    }
}

/// The bytes that the indices of a `getelementptr` move by.
fn constant_offset(header: &Header, mut walked: Type, indices: &[Operand]) -> Option<i64> {
    let mut offset = 0u64;
    for (position, index) in indices.iter().enumerate() {
        let index = index.as_signed()? as u64;
        offset = offset.wrapping_add(if position == 0 {
            header.size_of(walked).wrapping_mul(index)
        } else {
            header.member_offset(walked, index)
        });
        if position > 0 {
            walked = header.types.member(walked, if walked.kind() == TypeKind::Struct { index } else { 0 })?;
        }
    }
    Some(offset as i64)
}
