//! Variables and their initialisers.

use super::{Unit, linkage};
use crate::diagnostic::{Problem, Result};
use crate::ir::image::{Address, Content, Image};
use crate::ir::{Align, Global, GlobalId, Header, Linkage, Type};
use crate::pipeline::Listing;
use crate::targets::nvptx::device::Version;
use crate::targets::nvptx::instructions::INSTRUCTION_SET;
use crate::targets::nvptx::passes::FORWARD_DECLARED;
use crate::targets::nvptx::spaces;

/// PTX must list every zero before the last value of an initialiser.
const LONGEST_INITIALIZER: u64 = 1 << 28;

/// `None` for LLVM's own lists, which are not emitted.
pub(super) fn image(header: &Header, global: &Global) -> Result<Option<Image>> {
    let refuse = |message: &str| Err(Problem::error(global.location, message));
    let is_list = global.name.starts_with("llvm.") || global.name.starts_with("nvvm.");
    let has_entries = global.variable().is_some_and(|variable| {
        header.size_of(variable.ty) > 0 && variable.initializer.is_some_and(|list| !list.is_zero())
    });
    match &*global.name {
        "llvm.global_ctors" | "llvm.global_dtors" if has_entries => {
            return refuse("PTX has no way to run constructors or destructors of globals");
        }
        _ if is_list || global.section.as_deref() == Some("llvm.metadata") => return Ok(None),
        _ if global.variable().is_some_and(|variable| variable.thread_local) => {
            return refuse("PTX has no thread-local variables");
        }
        _ => {}
    }
    let image = Image::of(header, global)?;
    match global.space {
        _ if image.end() > LONGEST_INITIALIZER => {
            refuse("this initialiser would take more than 256 MiB to write out in PTX")
        }
        spaces::SHARED if !image.contents.is_empty() => refuse("shared memory cannot have an initialiser"),
        spaces::GLOBAL | spaces::CONST | spaces::SHARED => Ok(Some(image)),
        space => refuse(&format!(
            "a variable cannot live in address space {space}; PTX has 1 (global), 3 (shared) and 4 (constant)"
        )),
    }
}

impl Unit<'_> {
    pub(super) fn variables(&self, images: &[(GlobalId, Image)], out: &mut Listing) -> Result<()> {
        for (id, image) in images.iter().filter(|(id, _)| self.header[*id].attribute(FORWARD_DECLARED).is_some()) {
            out.mark(Some(*id), None);
            out.push(".extern ");
            self.declarator(&self.header[*id], image, out);
            out.push(";\n");
        }
        for (id, image) in images {
            let global = &self.header[*id];
            out.mark(Some(*id), None);
            if let Some(kind) = self.annotations.variable_image(*id) {
                writeln!(out, ".global {} {};", kind.directive(), global.name);
                continue;
            }
            let is_common =
                global.linkage == Linkage::Common && global.space == spaces::GLOBAL && self.target.version.ptx >= 50;
            out.push(if is_common { ".common " } else { linkage(global) });
            if self.annotations.get(*id, "managed").is_some() && global.space == spaces::GLOBAL {
                out.push(".attribute(.managed) ");
            }
            self.declarator(global, image, out);
            if !image.contents.is_empty() {
                self.initializer(global, image, out)?;
            }
            out.push(";\n");
        }
        Ok(())
    }

    /// The width of the elements that a variable is written in, and whether it is a scalar. Addresses need whole words.
    fn element_bytes(&self, global: &Global, image: &Image) -> (u64, bool) {
        let ty = global.variable().map_or(Type::VOID, |variable| self.header.layout().pointer_as_int(variable.ty));
        let word = u64::from(self.target.address.bits() / 8);
        if (ty.is_int() || ty.is_float()) && image.size <= 8 {
            return (image.size, true);
        }
        let in_words = image.addresses().next().is_some()
            && image.size.is_multiple_of(word)
            && image.addresses().all(|(offset, ..)| offset.is_multiple_of(word));
        (if in_words { word } else { 1 }, false)
    }

    fn declarator(&self, global: &Global, image: &Image, out: &mut Listing) {
        let space = spaces::modifier(global.space).map_or("global", |space| INSTRUCTION_SET.keyword(space));
        let (bytes, is_scalar) = self.element_bytes(global, image);
        let align = self.header.variable_align(global).max(Align::natural(bytes)).bytes();
        let letter = if is_scalar || image.addresses().next().is_some() { 'u' } else { 'b' };
        write!(out, ".{space} .align {align} .{letter}{} {}", bytes * 8, global.name);
        match image.size / bytes {
            _ if is_scalar => {}
            0 if global.is_declaration() => out.push("[]"),
            length => write!(out, "[{}]", length.max(1)),
        }
    }

    fn initializer(&self, global: &Global, image: &Image, out: &mut Listing) -> Result<()> {
        let (width, is_scalar) = self.element_bytes(global, image);
        let mut bytes = vec![0; image.end().next_multiple_of(width) as usize];
        for (offset, content) in &image.contents {
            if let Content::Bytes(run) = content {
                bytes[*offset as usize..][..run.len()].copy_from_slice(run);
            }
        }
        let mut addresses = image.addresses().peekable();
        out.push(if is_scalar { " = " } else { " = {" });
        for (element, offset) in bytes.chunks(width as usize).zip((0..).step_by(width as usize)) {
            out.push(if offset == 0 { "" } else { ", " });
            while addresses.next_if(|&(start, _, size)| start + size <= offset).is_some() {}
            match addresses.peek().filter(|&&(start, ..)| start <= offset) {
                Some(&(_, address, size)) if size == width => self.address(global, address, out)?,
                Some(&(start, address, _)) => {
                    self.target.version.require(
                        Version::BYTES_OF_ADDRESSES,
                        global.location,
                        "a misaligned address in an initialiser",
                    )?;
                    write!(out, "0xFF{}(", "00".repeat((offset - start) as usize));
                    self.address(global, address, out)?;
                    out.push(")");
                }
                None => write!(out, "{}", element.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))),
            }
        }
        out.push(if is_scalar { "" } else { "}" });
        Ok(())
    }

    fn address(&self, holder: &Global, address: Address, out: &mut Listing) -> Result<()> {
        let named = &self.header[address.global];
        match (named.variable().is_some(), address.space) {
            (true, _) if named.space == spaces::SHARED => {
                return Err(Problem::error(
                    holder.location,
                    format!("an initialiser cannot hold the address of `@{}`, which is in shared memory", named.name),
                ));
            }
            (true, spaces::GENERIC) => write!(out, "generic({})", named.name),
            _ => out.push(&named.name),
        }
        if address.addend != 0 {
            write!(out, "{:+}", address.addend);
        }
        Ok(())
    }
}
