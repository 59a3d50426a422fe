//! The heads of functions: parameters, and a kernel's launch bounds.

use super::Unit;
use crate::ir::{GlobalId, Parameter, Signature, Type};
use crate::pipeline::Listing;
use crate::targets::nvptx::abi::Layout;
use crate::targets::nvptx::device::Version;
use crate::targets::nvptx::{instructions::INSTRUCTION_SET, spaces};

/// A launch bound: its directive, its function attribute, the annotations that older IR has instead, and what it needs.
const BOUNDS: [(&str, &str, &[&str], Version); 6] = [
    (".reqntid", "nvvm.reqntid", &["reqntidx", "reqntidy", "reqntidz"], Version::ANY),
    (".maxntid", "nvvm.maxntid", &["maxntidx", "maxntidy", "maxntidz"], Version::ANY),
    (".minnctapersm", "nvvm.minctasm", &["minctasm"], Version::ANY),
    (".maxnreg", "nvvm.maxnreg", &["maxnreg"], Version::ANY),
    (".reqnctapercluster", "nvvm.cluster_dim", &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"], Version::CLUSTERS),
    (".maxclusterrank", "nvvm.maxclusterrank", &["maxclusterrank"], Version::CLUSTERS),
];

impl Unit<'_> {
    pub(super) fn layout(&self, parameter: &Parameter, in_kernel: bool) -> Layout {
        Layout::of(self.header, self.target, parameter, in_kernel)
    }

    /// The parameters that take up room, with their positions in the signature.
    pub(super) fn parameters<'a>(
        &'a self,
        signature: &'a Signature,
        in_kernel: bool,
    ) -> impl Iterator<Item = (usize, Layout)> + 'a {
        signature
            .parameters
            .iter()
            .map(move |parameter| self.layout(parameter, in_kernel))
            .enumerate()
            .filter(|(_, layout)| layout.size > 0)
    }

    /// Everything up to the body or the semicolon.
    pub(super) fn prototype(&self, global: Option<GlobalId>, name: &str, signature: &Signature, out: &mut Listing) {
        let is_kernel = signature.convention.is_kernel();
        out.push(if is_kernel { ".entry " } else { ".func " });
        let result = self.layout(&signature.result, false);
        if result.size > 0 && !is_kernel {
            out.push("(");
            declare(&result, format_args!("func_retval0"), out);
            out.push(") ");
        }
        out.push(name);
        out.push("(");
        let mut separator = "\n\t";
        for (index, layout) in self.parameters(signature, is_kernel) {
            out.push(std::mem::replace(&mut separator, ",\n\t"));
            let name = format_args!("{name}_param_{index}");
            match global.filter(|_| is_kernel && layout.is_scalar) {
                Some(kernel) => self.kernel_parameter(kernel, index, &signature.parameters[index], &layout, name, out),
                None => declare(&layout, name, out),
            }
        }
        out.push(if separator == "\n\t" { ")" } else { "\n)" });
    }

    fn kernel_parameter(
        &self,
        kernel: GlobalId,
        index: usize,
        parameter: &Parameter,
        layout: &Layout,
        name: std::fmt::Arguments,
        out: &mut Listing,
    ) {
        let bits = layout.size * 8;
        match (self.annotations.parameter_image(kernel, index), parameter.ty.space().and_then(spaces::modifier)) {
            (Some(image), _) if self.target.has_image_handles() => {
                write!(out, ".param .u64 .ptr {} {name}", image.directive())
            }
            (Some(image), _) => write!(out, ".param {} {name}", image.directive()),
            (_, Some(space)) if parameter.ty != Type::pointer(spaces::PARAM) => {
                write!(
                    out,
                    ".param .u{bits} .ptr .{} .align {} {name}",
                    INSTRUCTION_SET.keyword(space),
                    parameter.align.bytes()
                );
            }
            _ => write!(out, ".param .{}{bits} {name}", if parameter.ty.is_float() { 'f' } else { 'u' }),
        }
    }

    pub(super) fn launch_bounds(&self, kernel: GlobalId, out: &mut Listing) {
        let mut has_block_size = false;
        for (directive, attribute, annotations, needed) in BOUNDS {
            let numbers: Vec<Option<u64>> = match self.header[kernel].attribute(attribute) {
                Some(list) => {
                    list.split(',').take(annotations.len()).map(|number| number.trim().parse().ok()).collect()
                }
                None => annotations.iter().map(|key| self.annotations.get(kernel, key)).collect(),
            };
            // ptxas refuses a maximum beside an exact size, which says more anyway.
            let is_block_size = directive.ends_with("ntid");
            if numbers.iter().flatten().any(|&number| number > 0)
                && self.target.has(needed)
                && !(is_block_size && has_block_size)
            {
                let numbers: Vec<String> = numbers.iter().map(|number| number.unwrap_or(1).to_string()).collect();
                write!(out, "\n{directive} {}", numbers.join(", "));
                has_block_size |= is_block_size;
            }
        }
    }
}

/// A variable of `.param` space.
pub(super) fn declare(layout: &Layout, name: std::fmt::Arguments, out: &mut Listing) {
    if layout.is_scalar {
        write!(out, ".param .b{} {name}", layout.size * 8);
    } else {
        write!(out, ".param .align {} .b8 {name}[{}]", layout.align.bytes(), layout.size);
    }
}
