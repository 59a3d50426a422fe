//! Variables and aliases: their sections and their initial bytes.

use super::symbols::{self, define, directive, switch_section};
use crate::diagnostic::{Problem, Result};
use crate::ir::image::{Address, Content, Image};
use crate::ir::{Constant, Global, GlobalId, GlobalKind, Header, Linkage, Operand, Type, Variable};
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
        _ if global.is_declaration() => {
            symbols::write_linkage(out, global);
            Some(())
        }
        GlobalKind::Variable(variable) if global.name.starts_with("llvm.") => {
            variable.initializer.and_then(|list| write_constructors(out, header, global, list))
        }
        GlobalKind::Variable(variable) => {
            write_variable(out, header, global, variable, &Image::with_differences(header, global)?)
        }
        GlobalKind::Alias { aliasee, .. } => write_alias(out, header, global, *aliasee),
        GlobalKind::Function(_) => Some(()),
    };
    written.ok_or_else(|| {
        Problem::error(global.location, format!("`@{}` cannot be written with 32-bit addresses", global.name))
    })
}

fn write_alias(out: &mut Listing, header: &Header, global: &Global, aliasee: Operand) -> Option<()> {
    let (address, mut value) = (header.address_in(aliasee)?, String::from(","));
    symbols::write_address(header, address.global, address.addend, &mut value);
    symbols::write_linkage(out, global);
    if header[address.global].prototype().is_some() {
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
            write_word(out, header, header.address_in(function)?, None);
        }
    }
    Some(())
}

fn write_variable(
    out: &mut Listing,
    header: &Header,
    global: &Global,
    variable: &Variable,
    image: &Image,
) -> Option<()> {
    let (size, align) = (image.size, header.variable_align(global).bytes());
    u32::try_from(size).ok()?;
    let is_blank = image.contents.is_empty();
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
    write_image(out, header, image)?;
    directive(out, ".size", global, &format!(",{size}"));
    Some(())
}

/// All that share a section must agree on its flags, so only the name decides them.
fn flags_of_section(name: &str) -> &'static str {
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

fn write_image(out: &mut Listing, header: &Header, image: &Image) -> Option<()> {
    let (mut written, mut subtrahends) = (0, image.subtrahends.iter().peekable());
    for (offset, content) in &image.contents {
        pad(out, offset - written);
        written = offset
            + match *content {
                Content::Bytes(ref bytes) => write_bytes(out, bytes),
                Content::Address { address, bytes: 4 } => {
                    write_word(out, header, address, subtrahends.next_if(|next| next.0 == *offset).map(|next| next.1));
                    4
                }
                Content::Address { .. } => return None,
            };
    }
    pad(out, image.size.max(1) - written);
    Some(())
}

fn write_word(out: &mut Listing, header: &Header, address: Address, subtrahend: Option<GlobalId>) {
    out.push("\t.word\t");
    symbols::write_address(header, address.global, (address.addend as i32).into(), &mut out.text);
    if let Some(subtrahend) = subtrahend {
        out.push("-");
        symbols::write_symbol(&header[subtrahend], &mut out.text);
    }
    out.push("\n");
}

/// Text stays text, and anything else is written as words. Returns the number of bytes.
fn write_bytes(out: &mut Listing, bytes: &[u8]) -> u64 {
    let is_text =
        bytes.strip_suffix(&[0]).unwrap_or(bytes).iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t'));
    let (words, rest) = if is_text { (&[][..], bytes) } else { bytes.as_chunks() };
    for line in words.chunks(8) {
        for (index, &word) in line.iter().enumerate() {
            out.push(if index == 0 { "\t.word\t" } else { ", " });
            out.number(i32::from_le_bytes(word).into());
        }
        out.push("\n");
    }
    for line in rest.chunks(64) {
        out.push("\t.ascii\t\"");
        for &byte in line {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => out.text.push(byte.into()),
                _ => write!(out, "\\{byte:03o}"),
            }
        }
        out.push("\"\n");
    }
    bytes.len() as u64
}
