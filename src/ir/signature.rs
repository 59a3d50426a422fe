//! How a function is called: its parameters, its result and their attributes.

use super::attributes::spelled;
use super::{Align, Type};

spelled! {
    /// Conventions that only tune a CPU's register use are all read as `C`.
    #[derive(Default)]
    Convention {
        #[default]
        C = "ccc",
        PtxKernel = "ptx_kernel",
        PtxDevice = "ptx_device",
        SpirKernel = "spir_kernel",
        SpirFunction = "spir_func",
        AmdgpuKernel = "amdgpu_kernel",
    }
}

impl Convention {
    pub fn is_kernel(self) -> bool {
        matches!(self, Convention::PtxKernel | Convention::SpirKernel | Convention::AmdgpuKernel)
    }
}

bitflags::bitflags! {
    /// Each is spelled as its name in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ParameterFlags: u16 {
        const ZEROEXT = 1 << 0;
        const SIGNEXT = 1 << 1;
        const INREG = 1 << 2;
        const BYVAL = 1 << 3;
        const BYREF = 1 << 4;
        const SRET = 1 << 5;
        const NOALIAS = 1 << 6;
        const NOCAPTURE = 1 << 7;
        const READONLY = 1 << 8;
        const READNONE = 1 << 9;
        const WRITEONLY = 1 << 10;
        const NONNULL = 1 << 11;
        /// Spelled `"nvvm.grid_constant"`.
        const GRID_CONSTANT = 1 << 12;
    }
}

bitflags::bitflags! {
    /// Each is spelled as its name in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FunctionFlags: u16 {
        const OPTNONE = 1 << 0;
        const OPTSIZE = 1 << 1;
        const MINSIZE = 1 << 2;
        const NOINLINE = 1 << 3;
        const ALWAYSINLINE = 1 << 4;
        const CONVERGENT = 1 << 5;
        const NORETURN = 1 << 6;
        const READNONE = 1 << 7;
        const READONLY = 1 << 8;
        const RETURNS_TWICE = 1 << 9;
        const NAKED = 1 << 10;
        const STRICTFP = 1 << 11;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub ty: Type,
    pub flags: ParameterFlags,
    /// The type named by `byval`, `byref`, `sret` or `elementtype`; otherwise void.
    pub pointee: Type,
    /// `align` for a pointer, `alignstack` for anything else.
    pub align: Align,
}

impl From<Type> for Parameter {
    fn from(ty: Type) -> Parameter {
        Parameter { ty, ..Parameter::default() }
    }
}

/// A signature keeps LLVM's types in machine IR too, because calling conventions are stated in them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    pub convention: Convention,
    pub result: Parameter,
    /// At a call, one for each argument, the variadic ones included.
    pub parameters: Vec<Parameter>,
    /// For a variadic function, how many parameters come before the `...`.
    pub variadic_after: Option<u32>,
}

impl Signature {
    pub fn plain(result: Type, parameters: &[Type]) -> Signature {
        let parameters = parameters.iter().map(|&ty| ty.into()).collect();
        Signature { result: result.into(), parameters, ..Signature::default() }
    }
}
