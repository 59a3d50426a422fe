//! Turns an initialiser whose type SPIR-V cannot declare into one of the same bytes whose type it can.

use crate::ir::{Compound, Constant, Header, Operand, Type};
use crate::targets::spirv::types::MAX_FIELDS;

/// One instruction holds at most 65,535 words, so a constant has a few members less.
pub const MAX_MEMBERS: usize = 65_000;

/// A constant as it lies in memory: its bytes, and the addresses among them, which only the loader knows.
pub struct Image {
    bytes: Vec<u8>,
    addresses: Vec<(usize, Operand)>,
}

impl Image {
    const MAX_BYTES: u64 = 1 << 28;

    pub fn of(header: &Header, constant: Operand) -> Option<Image> {
        let size = Some(header.size_of(constant.constant_type()?)).filter(|&size| size <= Image::MAX_BYTES)?;
        let mut image = Image { bytes: vec![0; size.max(1) as usize], addresses: Vec::new() };
        image.write(header, constant, 0).map(|()| image)
    }

    fn write(&mut self, header: &Header, constant: Operand, start_bit: u64) -> Option<()> {
        let (ty, pool) = (constant.constant_type()?, &header.constants);
        if constant.is_zero() || constant.is_undefined() {
            return Some(());
        }
        for index in 0..header.types.member_count(ty) {
            let member = header.types.member(ty, index)?;
            let offset = if ty.is_vector() {
                index * u64::from(header.bits_of(member))
            } else {
                header.member_offset(ty, index) * 8
            };
            self.write(header, pool.member(constant, index, member)?, start_bit + offset)?;
        }
        if ty.is_aggregate() || ty.is_vector() {
            return Some(());
        }
        if pool.bits_from(constant, 0).is_none() {
            self.addresses.push(((start_bit / 8) as usize, constant));
            return Some(());
        }
        for bit in 0..header.bits_of(ty) {
            let at = start_bit + u64::from(bit);
            self.bytes[(at / 8) as usize] |= (pool.bits_from(constant, bit)? as u8 & 1) << (at % 8);
        }
        Some(())
    }

    /// A packed struct of runs of bytes and of addresses; or the one run itself.
    pub fn into_constant(self, header: &mut Header) -> Option<Operand> {
        let (mut members, mut done) = (Vec::new(), 0);
        let addresses = self.addresses.iter().map(|&(start, address)| (start, Some(address)));
        for (start, address) in addresses.chain([(self.bytes.len(), None)]) {
            for run in self.bytes[done..start].chunks(MAX_MEMBERS) {
                let ty = header.intern_type(Compound::Array { element: Type::I8, length: run.len() as u64 });
                members.push(header.constants.intern(ty, Constant::Bytes(run.into())));
            }
            members.extend(address);
            done = start + address.and_then(Operand::constant_type).map_or(0, |ty| header.store_size(ty)) as usize;
        }
        if let [only] = members[..] {
            return Some(only);
        }
        let fields = members.iter().filter_map(|member| member.constant_type()).collect();
        let ty = header.intern_type(Compound::Struct { name: None, fields, packed: true, opaque: false });
        (members.len() <= MAX_FIELDS).then(|| header.constants.intern(ty, Constant::Elements(members.into())))
    }
}
