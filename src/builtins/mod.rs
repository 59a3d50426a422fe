//! The built-in functions of CUDA, OpenCL, SPIR-V, AMDGPU and the C math library, and what they mean.
//!
//! [`Builtin::of`] recognises a declaration by its name and type. Its [`Recipe`] rewrites a call as operations of
//! [`op`](crate::ir::op), so `retarget` and the interpreter agree on what a built-in does.

mod atomics;
mod by_name;
mod conversions;
mod formulas;
mod mangling;
mod names;
mod shapes;
mod va_list;
mod work_items;

pub use by_name::expand_by_name;
pub use mangling::demangle;
pub use names::{query_in_variable, without_type_suffix};
pub use shapes::fits;
pub use va_list::VaList;

use crate::analysis::alias::origin;
use crate::ir::{Attributes, Editor, Flags, Function, GlobalId, Header, Inst, Opcode, Operand, Operands, Type, op};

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
    pub recipe: Recipe,
}

/// How to rewrite a call of one built-in.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    meaning: Meaning,
    /// Whether the first argument, or what it points to, is a signed integer.
    signed: bool,
    /// The built-in promises only a few correct digits, so its operation gets the `afn` flag.
    pub approximate: bool,
}

/// Emits a sequence and gives its result. `None`, with nothing emitted, if this call has no translation.
type Formula = fn(&mut Site) -> Option<Operand>;

#[derive(Clone, Copy, Debug)]
enum Meaning {
    /// An operation on the same arguments.
    Op(Opcode),
    /// A shape, in the letters of [`op`], and what to emit.
    Sequence(&'static str, Formula),
    /// A work-item query, along this dimension or along the one in its argument.
    Query(Opcode, Option<u8>),
    /// A variable that holds a query's answers, one lane for each dimension.
    Variable(Opcode),
    Atomic(atomics::Atomic),
    Convert(conversions::Conversion),
}

/// One call that is being rewritten.
struct Site<'a, 'f> {
    edit: &'a mut Editor<'f>,
    header: &'a Header,
    arguments: Operands,
    /// The type of the result.
    ty: Type,
    signed: bool,
    /// The call's fast-math flags.
    flags: Flags,
}

/// What a sequence without a result gives.
const NOTHING: Option<Operand> = Some(Operand::Poison(Type::VOID));

impl<'a> Builtin<'a> {
    /// The built-in that a global declares. A function that the module defines is never one.
    pub fn of(header: &'a Header, global: GlobalId) -> Option<Builtin<'a>> {
        if header[global].variable().is_some() && header[global].is_declaration() {
            let (name, opcode) =
                (header[global].name.strip_prefix("__spirv_")?, query_in_variable(&header[global].name)?);
            let recipe = Recipe { meaning: Meaning::Variable(opcode), signed: false, approximate: false };
            return Some(Builtin { family: Family::Spirv, name, opcode: Some(opcode), recipe });
        }
        let signature = &header[global].prototype().filter(|prototype| !prototype.defined)?.signature;
        let (family, name, recipe) = names::recognise(header, &header[global].name, signature)?;
        let (shape, opcode) = match recipe.meaning {
            Meaning::Op(opcode) => (op::ROWS[usize::from(opcode.0)].shape, Some(opcode)),
            Meaning::Sequence("=*", _) if name.contains("barrier") => ("=*", Some(op::BARRIER)),
            Meaning::Sequence(shape, _) => (shape, None),
            Meaning::Query(opcode, dimension) => (if dimension.is_some() { "n=" } else { "n=n" }, Some(opcode)),
            Meaning::Variable(_) => return None,
            Meaning::Atomic(atomic) => ("?=p*", Some(atomic.opcode())),
            Meaning::Convert(conversion) => (conversion.shape(), None),
        };
        shapes::fits(shape, signature).then_some(Builtin { family, name, opcode, recipe })
    }
}

impl Recipe {
    /// Replaces a call of the built-in, or a load from it, and says whether it could.
    pub fn expand(self, edit: &mut Editor, header: &Header, call: Inst) -> bool {
        if let Meaning::Variable(opcode) = self.meaning {
            return work_items::read_variable(edit, header, call, opcode).is_some();
        }
        if !agrees_with_declaration(edit, header, call) {
            return false;
        }
        let approximate = if self.approximate { Flags::AFN } else { Flags::empty() };
        let mut site = Site {
            arguments: Operands::from_slice(&edit.sources(call)[2..]),
            ty: edit.result_type(call),
            signed: self.signed,
            flags: edit.flags(call) & Flags::FAST | approximate,
            edit: edit.before(call),
            header,
        };
        let result = match self.meaning {
            Meaning::Op(opcode) => Some(site.operation(opcode)),
            Meaning::Sequence(_, formula) => formula(&mut site),
            Meaning::Query(opcode, dimension) => Some(work_items::query(&mut site, opcode, dimension)),
            Meaning::Variable(_) => None,
            Meaning::Atomic(atomic) => atomic.emit(&mut site),
            Meaning::Convert(conversion) => conversion.emit(&mut site),
        };
        result.map(|result| edit.substitute(call, result)).is_some()
    }
}

/// The global that a call names directly.
pub fn callee(function: &Function, inst: Inst) -> Option<GlobalId> {
    match function.sources(inst).first() {
        Some(&Operand::Global(_, global, 0)) if function.opcode(inst) == op::CALL => Some(global),
        _ => None,
    }
}

/// The declaration that an instruction calls or loads from, which may be a built-in.
pub fn subject(function: &Function, header: &Header, inst: Inst) -> Option<GlobalId> {
    if function.opcode(inst) != op::LOAD {
        return callee(function, inst);
    }
    match origin(function, function.source(inst, 0))? {
        Operand::Global(_, global, _) => header[global].variable().map(|_| global),
        _ => None,
    }
}

fn agrees_with_declaration(function: &Function, header: &Header, call: Inst) -> bool {
    let Some(prototype) = callee(function, call).and_then(|global| header[global].prototype()) else { return false };
    let given = function.sources(call)[2..].iter().map(|&argument| function.ty(argument));
    given.eq(prototype.signature.parameters.iter().map(|parameter| parameter.ty))
        && function.result_type(call) == prototype.signature.result.ty
}

/// Rewrites the calls of all built-ins but the C library's, in a function of LLVM IR.
pub fn expand_all(function: &mut Function, header: &Header) {
    let mut edit = Editor::new(function, None);
    for call in edit.list_insts() {
        let builtin = subject(&edit, header, call).and_then(|global| Builtin::of(header, global));
        if let Some(builtin) = builtin.filter(|builtin| builtin.family != Family::Libm) {
            builtin.recipe.expand(&mut edit, header, call);
        }
    }
}

/// A vector with `scalar` in each of the lanes of `shape`. Anything that already has those lanes stays as it is.
pub fn splat(edit: &mut Editor, scalar: Operand, shape: Type) -> Operand {
    let ty = shape.with_element(edit.ty(scalar).element());
    match scalar {
        _ if !shape.is_vector() || edit.ty(scalar).is_vector() => scalar,
        Operand::Const(_, bits) => Operand::Const(ty, bits),
        _ => {
            let first = edit.build(op::INSERT_ELEMENT, ty, &[Operand::Poison(ty), scalar, Operand::zero(Type::I32)]);
            let mut sources = vec![first, Operand::Poison(ty)];
            sources.resize(2 + ty.lanes() as usize, Operand::Imm(0));
            edit.build(op::SHUFFLE, ty, &sources)
        }
    }
}

impl Site<'_, '_> {
    /// The first arguments. OpenCL lets a scalar stand for a vector of copies, so those get the result's lanes.
    fn spread<const N: usize>(&mut self) -> [Operand; N] {
        std::array::from_fn(|index| splat(self.edit, self.arguments[index], self.ty))
    }

    fn operation(&mut self, opcode: Opcode) -> Operand {
        let arguments = std::mem::take(&mut self.arguments);
        let shape = if opcode == op::FPOWI { self.ty.element() } else { self.ty };
        let sources: Operands = arguments.iter().map(|&argument| splat(self.edit, argument, shape)).collect();
        let flags = if self.ty.float_format().is_some() { self.flags } else { Flags::empty() };
        self.edit.build_with(opcode, self.ty, &sources, flags.into())
    }

    /// A float operation, with the call's flags, whose result has the type of its first source.
    fn float(&mut self, opcode: Opcode, sources: &[Operand]) -> Operand {
        self.edit.build_with(opcode, self.edit.ty(sources[0]), sources, self.flags.into())
    }

    fn number(&self, number: f64) -> Operand {
        Operand::float(self.ty, number)
    }

    fn by_sign<T>(&self, signed: T, unsigned: T) -> T {
        if self.signed { signed } else { unsigned }
    }

    /// A plain access, aligned as a `unit`.
    fn access(&self, pointer: Operand, ty: Type, unit: Type) -> Attributes {
        Attributes::access(ty, self.edit.ty(pointer).space().unwrap_or(0), self.header.align_of(unit))
    }

    fn store(&mut self, value: Operand, pointer: Operand) {
        let ty = self.edit.ty(value);
        self.edit.emit_with(op::STORE, &[], &[value, pointer], self.access(pointer, ty, ty));
    }
}
