//! Variables and aliases: their sections and their initial bytes.

use std::fmt::Write;

use super::symbols::{self, define, directive, switch_section};
use crate::diagnostic::{Problem, Result};
use crate::ir::{Constant, Global, GlobalId, GlobalKind, Header, Linkage, Operand, Type, Variable, op, sign_extend};
use crate::pipeline::Listing;

/// The lists of functions that run before and after `main`, and their sections.
const CONSTRUCTORS: [(&str, &str, &str); 2] = [
    ("llvm.global_ctors", ".init_array", "\"aw\",@init_array"),
    ("llvm.global_dtors", ".fini_array", "\"aw\",@fini_array"),
];
const DEFAULT_PRIORITY: u64 = 65535;

pub fn write_global(out: &mut Listing, header: &Header, global: &Global) -> Result<()> {
    let written = match &global.kind {
        _ if global.linkage == Linkage::AvailableExternally => Some(()),
        GlobalKind::Variable(Variable { initializer: Some(list), .. }) if global.name.starts_with("llvm.") => {
            write_constructors(out, header, global, *list)
        }
        GlobalKind::Variable(variable @ Variable { initializer: Some(initializer), .. }) => {
            write_variable(out, header, global, variable, *initializer)
        }
        GlobalKind::Alias { aliasee, .. } => write_alias(out, header, global, *aliasee),
        _ if global.is_declaration() => {
            symbols::write_linkage(out, global);
            Some(())
        }
        _ => Some(()),
    };
    written.ok_or_else(|| {
        let problem = Problem::error(global.location, format!("the linker cannot work out the value of `@{}`", global.name));
        problem.with_help("an initialiser may hold an address plus a constant, or the difference of two addresses, in 32 bits; a variable must be smaller than 4 GiB")
    })
}

fn write_alias(out: &mut Listing, header: &Header, global: &Global, aliasee: Operand) -> Option<()> {
    let address = Address::of(header, aliasee)?;
    let mut value = String::from(",");
    address.write(header, &mut value);
    symbols::write_linkage(out, global);
    if address.plus.is_some_and(|target| header[target].prototype().is_some()) {
        directive(out, ".type", global, ",@function");
    }
    directive(out, ".set", global, &value);
    Some(())
}

/// Other `llvm.*` variables, such as `llvm.used`, only speak to the optimiser.
fn write_constructors(out: &mut Listing, header: &Header, global: &Global, list: Operand) -> Option<()> {
    let Some(&(_, section, flags)) = CONSTRUCTORS.iter().find(|entry| entry.0 == &*global.name) else {
        return Some(());
    };
    let Some(Constant::Elements(entries)) = header.constants.get(list) else { return Some(()) };
    for &entry in entries {
        let field = |index, ty| header.constants.member(entry, index, ty);
        let (priority, function) = (field(0, Type::I32)?.as_unsigned()?, field(1, Type::PTR)?);
        let suffix = if priority == DEFAULT_PRIORITY { String::new() } else { format!(".{priority}") };
        if !function.is_zero() {
            switch_section(out, &format!("{section}{suffix}"), flags);
            out.push("\t.p2align\t2\n");
            write_constant(out, header, function, 4)?;
        }
    }
    Some(())
}

fn write_variable(
    out: &mut Listing,
    header: &Header,
    global: &Global,
    variable: &Variable,
    value: Operand,
) -> Option<()> {
    let (size, align) = (header.size_of(variable.ty), header.variable_align(global).bytes());
    u32::try_from(size).ok()?;
    let is_blank = value.is_zero() || value.is_undefined();
    if global.linkage == Linkage::Common && global.section.is_none() && !variable.thread_local {
        symbols::write_linkage(out, global);
        directive(out, ".comm", global, &format!(",{},{align}", size.max(1)));
        return Some(());
    }
    let (name, flags) = match (global.section.as_deref(), variable.thread_local) {
        (Some("llvm.metadata"), _) => return Some(()),
        (None, true) if is_blank => (".tbss", "\"awT\",@nobits"),
        (name, true) => (name.unwrap_or(".tdata"), "\"awT\""),
        (Some(name), _) => (name, flags_of_section(name)),
        (None, _) if variable.constant => (".rodata", "\"a\",@progbits"),
        (None, _) if is_blank => (".bss", "\"aw\",@nobits"),
        (None, _) => (".data", "\"aw\",@progbits"),
    };
    switch_section(out, name, flags);
    if global.linkage == Linkage::Common {
        directive(out, ".weak", global, "");
    }
    define(out, global, align, ",@object");
    write_constant(out, header, value, size.max(1))?;
    directive(out, ".size", global, &format!(",{size}"));
    Some(())
}

/// All that share a section must agree on its flags, so only the name decides them.
pub fn flags_of_section(name: &str) -> &'static str {
    match name {
        _ if name.starts_with(".text") => "\"ax\"",
        _ if name.starts_with(".rodata") => "\"a\"",
        _ => "\"aw\"",
    }
}

fn pad(out: &mut Listing, bytes: u64) {
    if bytes > 0 {
        writeln!(out, "\t.space\t{bytes}");
    }
}

/// Writes a constant and pads it to `room` bytes.
fn write_constant(out: &mut Listing, header: &Header, constant: Operand, room: u64) -> Option<()> {
    let ty = constant.constant_type()?;
    let mut written = header.store_size(ty);
    match header.constants.get(constant) {
        _ if constant.is_undefined() || constant.is_zero() && (ty.is_aggregate() || written > 8) => written = 0,
        Some(Constant::Bytes(bytes)) => write_bytes(out, bytes),
        Some(Constant::Elements(members)) if ty.is_aggregate() => {
            let start =
                |index: usize| if index < members.len() { header.member_offset(ty, index as u64) } else { written };
            for (index, &member) in members.iter().enumerate() {
                write_constant(out, header, member, start(index + 1) - start(index))?;
            }
        }
        _ if ty.is_vector() => write_vector(out, header, constant, ty)?,
        _ if header.constants.bits_from(constant, 0).is_some() => {
            write_number(out, written, &|start| header.constants.bits_from(constant, start).unwrap_or(0));
        }
        _ => match Address::of(header, constant)? {
            Address { plus: None, minus: None, offset } => {
                write_number(out, written, &|start| (offset >> start.min(63)) as u64)
            }
            _ if written < 4 => return None,
            address => {
                out.push("\t.word\t");
                address.write(header, &mut out.text);
                out.push("\n");
                written = if address.minus.is_none() || written == 4 { 4 } else { return None };
            }
        },
    }
    pad(out, room.saturating_sub(written));
    Some(())
}

/// `bits_from` gives 64 bits from a position up.
fn write_number(out: &mut Listing, size: u64, bits_from: &dyn Fn(u32) -> u64) {
    let mut done = 0;
    while done < size {
        let scale = (size - done).ilog2().min(3);
        out.push(["\t.byte\t", "\t.half\t", "\t.word\t", "\t.quad\t"][scale as usize]);
        out.number(sign_extend(bits_from(8 * done as u32), 8 << scale));
        out.push("\n");
        done += 1 << scale;
    }
}

/// Lanes are packed without padding, even if they are not whole bytes.
fn write_vector(out: &mut Listing, header: &Header, vector: Operand, ty: Type) -> Option<()> {
    let width = header.bits_of(ty.element());
    let lanes = (0..ty.lanes()).map(|index| header.constants.member(vector, index.into(), ty.element()));
    let lanes: Vec<Operand> = lanes.collect::<Option<_>>()?;
    if width.is_multiple_of(8) {
        return lanes.iter().try_for_each(|&lane| write_constant(out, header, lane, u64::from(width / 8)));
    }
    let bit = |at: u32| {
        lanes.get((at / width) as usize).and_then(|&lane| header.constants.bits_from(lane, at % width)).unwrap_or(0) & 1
    };
    write_number(out, header.store_size(ty), &|start| {
        (0..64).fold(0, |bits, index| bits | bit(start + index) << index)
    });
    Some(())
}

fn write_bytes(out: &mut Listing, bytes: &[u8]) {
    for line in bytes.chunks(64) {
        out.push("\t.ascii\t\"");
        for &byte in line {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => out.text.push(byte.into()),
                _ => _ = write!(out.text, "\\{byte:03o}"),
            }
        }
        out.push("\"\n");
    }
}

/// What a linker can work out: one address, less another, plus a number.
#[derive(Clone, Copy, Default)]
struct Address {
    plus: Option<GlobalId>,
    minus: Option<GlobalId>,
    offset: i64,
}

impl Address {
    fn of(header: &Header, constant: Operand) -> Option<Address> {
        let number = |offset| Some(Address { offset, ..Address::default() });
        let (opcode, attributes, operands) = match (constant, header.constants.get(constant)) {
            (Operand::Global(_, global, offset), _) => {
                return Some(Address { plus: Some(global), minus: None, offset: offset.into() });
            }
            (Operand::Const(ty, bits), _) => return number(sign_extend(bits, header.bits_of(ty))),
            (Operand::Undef(_) | Operand::Poison(_), _) => return number(0),
            (_, Some(Constant::Expression { opcode, attributes, operands })) => (*opcode, attributes, operands),
            _ => return None,
        };
        let term = |index: usize| Address::of(header, *operands.get(index)?);
        match opcode {
            op::BITCAST | op::PTRTOINT | op::INTTOPTR | op::ADDRSPACE_CAST | op::TRUNC => {
                let (address, from) = (term(0)?, header.bits_of(operands[0].constant_type()?));
                let widens = header.bits_of(constant.constant_type()?) > from && address.plus.is_none();
                Some(if widens {
                    Address { offset: address.offset & crate::ir::bit_mask(from) as i64, ..address }
                } else {
                    address
                })
            }
            op::ADD => term(0)?.add(term(1)?),
            op::SUB => term(1).and_then(|Address { plus, minus, offset }| {
                term(0)?.add(Address { plus: minus, minus: plus, offset: offset.wrapping_neg() })
            }),
            op::GEP => term(0)?.add(number(element_offset(header, attributes.ty, &operands[1..])?)?),
            _ => None,
        }
    }

    fn add(self, other: Address) -> Option<Address> {
        let one_of =
            |first: Option<GlobalId>, second| if first.and(second).is_some() { None } else { Some(first.or(second)) };
        let (plus, minus) = (one_of(self.plus, other.plus)?, one_of(self.minus, other.minus)?);
        let (plus, minus) = if plus == minus { (None, None) } else { (plus, minus) };
        Some(Address { plus, minus, offset: self.offset.wrapping_add(other.offset) })
    }

    fn write(self, header: &Header, text: &mut String) {
        match self.plus {
            Some(global) => symbols::write_symbol(&header[global], text),
            None => text.push('0'),
        }
        if let Some(global) = self.minus {
            text.push('-');
            symbols::write_symbol(&header[global], text);
        }
        symbols::write_offset((self.offset as i32).into(), text);
    }
}

/// The distance that the indices of a `getelementptr` go.
fn element_offset(header: &Header, mut ty: Type, indices: &[Operand]) -> Option<i64> {
    let Some((first, rest)) = indices.split_first() else { return Some(0) };
    let mut offset = header.size_of(ty).wrapping_mul(first.as_signed()? as u64);
    for index in rest {
        let index = index.as_signed()? as u64;
        let member = header.types.member(ty, index)?;
        (offset, ty) = (offset.wrapping_add(header.member_offset(ty, index)), member);
    }
    Some(offset as i64)
}
