//! Calls of functions, of pointers and of inline assembly.

use cranelift_entity::EntityRef;

use super::attributes::{FunctionAttributes, Place};
use super::body::Body;
use super::intrinsics::Intrinsic;
use crate::diagnostic::Result;
use crate::ir::{Attributes, Constant, Flags, FunctionFlags, Operand, Parameter, ParameterFlags, Signature, Type, op};
use crate::syntax::lexer::{Kind, Token};
use crate::syntax::spelling::CALL_FLAGS;

/// A call up to its attachments. Its arguments are in the sources.
pub(super) struct Call<'a> {
    pub name: Token<'a>,
    callee: Callee,
    pub signature: Signature,
    pub flags: Flags,
    site: FunctionAttributes,
}

#[derive(Clone, Copy)]
enum Callee {
    Intrinsic(Intrinsic),
    /// If it is not declared, the call declares it, with this pointer type.
    Global(Type),
    Other(Operand),
}

impl<'a> Body<'_, 'a> {
    /// After the keyword `call`.
    pub(super) fn call(&mut self, flags: Flags) -> Result<()> {
        let call = self.read_call(flags)?;
        self.attachments(&mut Attributes::default())?;
        self.emit_call(call).map(drop)
    }

    pub(super) fn read_call(&mut self, mut flags: Flags) -> Result<Call<'a>> {
        flags |= self.reader.flags(op::CALL)?;
        let mut signature = Signature { convention: self.reader.convention()?, ..Signature::default() };
        let mut before_type = Parameter::default();
        self.reader.parameter_attributes(&mut before_type)?;
        let space = self.reader.address_space()?.unwrap_or(self.reader.header.layout().program_space);
        signature.result = Parameter { ty: self.reader.result()?.ty, ..before_type };
        let mut stated = None;
        if self.reader.at(b'(') {
            self.reader.parameters(stated.insert(Signature::default()))?;
        }
        let name = self.reader.token();
        let callee = self.callee(Type::pointer(space))?;
        let is_hint = matches!(callee, Callee::Intrinsic(Intrinsic::Hint));
        if is_hint && self.reader.at(b'(') {
            self.reader.skip_group(b'(')?;
        } else {
            self.call_arguments(&mut signature, name)?;
        }
        if let Some(stated) = stated.filter(|_| !is_hint) {
            self.check_arguments(&stated, &signature, name)?;
            signature.variadic_after = stated.variadic_after;
        }
        let mut site = FunctionAttributes::default();
        self.reader.function_attributes(&mut site, Place::Call)?;
        self.operand_bundles(is_hint)?;
        Ok(Call { name, callee, signature, flags, site })
    }

    fn callee(&mut self, pointer: Type) -> Result<Callee> {
        Ok(match self.reader.kind() {
            Kind::Global => {
                let name = self.reader.next();
                self.reader.intrinsic(name).map_or(Callee::Global(pointer), Callee::Intrinsic)
            }
            Kind::Local => {
                let name = self.reader.next();
                Callee::Other(self.local(name, pointer))
            }
            Kind::Word => Callee::Other(self.reader.constant(pointer)?),
            _ => return Err(self.reader.expected("the function to call")),
        })
    }

    fn call_arguments(&mut self, signature: &mut Signature, name: Token) -> Result<()> {
        self.reader.expect(b'(')?;
        while self.reader.list_goes_on(b')', signature.parameters.is_empty())? {
            if self.reader.word() == "..." {
                return Err(self.reader.unsupported("passing on a function's variadic arguments"));
            }
            let parameter = self.reader.parameter()?;
            self.source(parameter.ty)?;
            signature.parameters.push(parameter);
        }
        self.reader.check_parameters_size(signature, name)
    }

    fn check_arguments(&self, stated: &Signature, given: &Signature, name: Token) -> Result<()> {
        let (wanted, count) = (stated.parameters.len(), given.parameters.len());
        let message = match stated
            .parameters
            .iter()
            .zip(&given.parameters)
            .position(|(left, right)| left.ty != right.ty)
        {
            Some(index) => {
                format!("argument {} must have type {}", index + 1, self.reader.type_name(stated.parameters[index].ty))
            }
            None if count == wanted || count > wanted && stated.variadic_after.is_some() => return Ok(()),
            None => format!("the call's type has {wanted} parameters, but it gives {count} arguments"),
        };
        Err(self.reader.error_at(name, message))
    }

    /// Convergence tokens only restrict transformations that no pass makes.
    fn operand_bundles(&mut self, is_hint: bool) -> Result<()> {
        if !self.reader.eat(b'[') {
            return Ok(());
        }
        let mut first = true;
        while self.reader.list_goes_on(b']', std::mem::take(&mut first))? {
            let tag = self.reader.token().text;
            if self.reader.kind() == Kind::String && !is_hint && tag != "convergencectrl" {
                return Err(self.reader.unsupported(&format!("the operand bundle `{tag}`")));
            }
            self.reader.string()?;
            self.reader.skip_group(b'(')?;
        }
        Ok(())
    }

    /// Says whether the callee might throw.
    pub(super) fn emit_call(&mut self, mut call: Call<'a>) -> Result<bool> {
        let callee = match call.callee {
            Callee::Intrinsic(intrinsic) => return self.emit_intrinsic(intrinsic, &call).map(|()| false),
            Callee::Global(pointer) => {
                let id = self.reader.global_named(call.name, pointer, Some(&call.signature))?;
                Operand::Global(Type::pointer(self.reader.header[id].space), id, 0)
            }
            Callee::Other(operand) => operand,
        };
        if let Operand::Global(_, id, _) = callee
            && let Some(prototype) = self.reader.header[id].prototype()
        {
            call.site.flags |= prototype.flags;
            call.site.never_unwinds |= self.reader.never_unwinds.get(id.index()) == Some(&true);
            inherit_passing(&mut call.signature, &prototype.signature);
        }
        if let Some(Constant::InlineAsm { side_effects: true, .. }) = self.reader.pool.get(callee) {
            call.site.flags -= FunctionFlags::READNONE | FunctionFlags::READONLY;
        }
        for &(attribute, flag) in CALL_FLAGS {
            call.flags.set(flag, call.site.flags.contains(attribute));
        }
        if call.flags.contains(Flags::READ_NONE) {
            call.flags -= Flags::READ_ONLY;
        }
        let ty = call.signature.result.ty;
        let signature = self.edit.intern_signature(call.signature);
        self.locals.sources.splice(..0, [callee, signature]);
        self.emit(op::CALL, ty, call.flags.into())?;
        Ok(!call.site.never_unwinds)
    }
}

/// How an argument is passed may be stated on the callee alone.
fn inherit_passing(call: &mut Signature, callee: &Signature) {
    const EXTENSION: ParameterFlags = ParameterFlags::ZEROEXT.union(ParameterFlags::SIGNEXT);
    const IN_MEMORY: ParameterFlags = ParameterFlags::BYVAL.union(ParameterFlags::SRET);
    let pairs = call.parameters.iter_mut().zip(&callee.parameters).chain([(&mut call.result, &callee.result)]);
    for (argument, parameter) in pairs.filter(|(argument, parameter)| argument.ty == parameter.ty) {
        if !argument.flags.intersects(EXTENSION) {
            argument.flags |= parameter.flags & EXTENSION;
        }
        if argument.pointee == Type::VOID && parameter.flags.intersects(IN_MEMORY) {
            argument.flags |= parameter.flags & IN_MEMORY;
            (argument.pointee, argument.align) = (parameter.pointee, argument.align.or(parameter.align));
        }
    }
}
