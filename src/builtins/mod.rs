//! The built-in functions of CUDA, OpenCL, SPIR-V, AMDGPU and the C math library, and what they mean.

use crate::ir::Opcode;

/// Whose spelling a built-in has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// `llvm.nvvm.*`
    Nvvm,
    /// `__nv_*`
    Libdevice,
    /// OpenCL C's mangled names, and `__spirv_ocl_*`.
    OpenCl,
    /// `llvm.spv.*` and the other `__spirv_*`.
    Spirv,
    /// `llvm.amdgcn.*`
    Amdgcn,
    /// `sinf`, `sqrt` and so on.
    Libm,
}

#[derive(Clone, Copy, Debug)]
pub struct Builtin<'a> {
    pub family: Family,
    /// Without the family's prefix, mangling or type suffix.
    pub name: &'a str,
    /// The one operation that it becomes, unless it takes a sequence of them.
    pub opcode: Option<Opcode>,
}
