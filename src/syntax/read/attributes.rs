//! Calling conventions, and the attributes of parameters, functions and calls. Those that only advise an optimiser
//! about values are dropped.

use std::sync::Arc;

use super::Reader;
use crate::diagnostic::Result;
use crate::ir::{Align, Convention, FunctionFlags, Parameter, ParameterFlags, Signature, Type};
use crate::limits;
use crate::syntax::lexer::{Kind, Token};
use crate::syntax::spelling::{flag_named, is_data};

#[derive(Clone, Debug, Default)]
pub(super) struct FunctionAttributes {
    pub flags: FunctionFlags,
    pub never_unwinds: bool,
    pub align: Align,
    pub strings: Vec<(Arc<str>, Arc<str>)>,
}

/// Where a list of function attributes stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Group,
    Global,
    Call,
}

/// Front ends put these on every function, and no target reads them.
const IDLE_STRINGS: &[&str] = &[
    "alloc-family",
    "alloc-variant-zeroed",
    "min-legal-vector-width",
    "no-trapping-math",
    "probe-stack",
    "stack-protector-buffer-size",
    "tune-cpu",
    "use-soft-float",
];

impl<'a> Reader<'a> {
    pub(super) fn convention(&mut self) -> Result<Convention> {
        let word = self.word();
        let number = match word.strip_prefix("cc") {
            Some("") => {
                self.next();
                self.token().text
            }
            Some(number) => number,
            None if word.ends_with("cc") || word.starts_with("amdgpu_") || word.ends_with("_pcs") => "",
            None if word.starts_with("ptx_") || word.starts_with("spir_") => "",
            None => return Ok(Convention::C),
        };
        self.next();
        self.skip_group(b'(')?;
        Ok(match number {
            "71" => Convention::PtxKernel,
            "72" => Convention::PtxDevice,
            "75" => Convention::SpirFunction,
            "76" => Convention::SpirKernel,
            "91" => Convention::AmdgpuKernel,
            _ => Convention::from_name(word).unwrap_or_default(),
        })
    }

    /// Attributes and then a type.
    pub(super) fn result(&mut self) -> Result<Parameter> {
        let mut result = Parameter::default();
        self.parameter_attributes(&mut result)?;
        let token = self.token();
        result.ty = self.value_type()?;
        if matches!(result.ty, Type::LABEL | Type::METADATA) {
            return Err(self.error_at(token, format!("a function cannot return `{}`", result.ty)));
        }
        Ok(result)
    }

    /// A type and then attributes.
    pub(super) fn parameter(&mut self) -> Result<Parameter> {
        let token = self.token();
        let mut parameter = Parameter::from(self.value_type()?);
        if matches!(parameter.ty, Type::VOID | Type::LABEL) {
            return Err(self.error_at(token, format!("a parameter cannot have type `{}`", parameter.ty)));
        }
        self.parameter_attributes(&mut parameter)?;
        if parameter.pointee != Type::VOID && !parameter.ty.is_pointer() {
            return Err(self.error_at(token, "only a pointer can have an attribute that names a type"));
        }
        if parameter.flags.contains(ParameterFlags::BYVAL) {
            limits::FRAME_SIZE.check(self.header.size_of(parameter.pointee), token.location())?;
        }
        Ok(parameter)
    }

    pub(super) fn parameter_attributes(&mut self, parameter: &mut Parameter) -> Result<()> {
        loop {
            let word = self.word();
            match word {
                "" if self.kind() == Kind::String => {
                    if self.string_attribute()?.0.text == "nvvm.grid_constant" {
                        parameter.flags |= ParameterFlags::GRID_CONSTANT;
                    }
                    continue;
                }
                "align" | "alignstack" => {
                    self.next();
                    parameter.align = self.alignment()?;
                    continue;
                }
                "byval" | "byref" | "sret" | "elementtype" => {
                    parameter.flags |= flag_named(word).unwrap_or_default();
                    parameter.pointee = self.attribute_type()?;
                    continue;
                }
                "zeroext" | "signext" | "inreg" | "noalias" | "nocapture" | "readonly" | "readnone" | "writeonly"
                | "nonnull" => parameter.flags |= flag_named(word).unwrap_or_default(),
                "captures" => {
                    if self.lexer.source[self.lexer.position..].starts_with("(none)") {
                        parameter.flags |= ParameterFlags::NOCAPTURE;
                    }
                }
                "noundef"
                | "dereferenceable"
                | "dereferenceable_or_null"
                | "range"
                | "nofpclass"
                | "initializes"
                | "immarg"
                | "returned"
                | "nofree"
                | "writable"
                | "dead_on_unwind"
                | "dead_on_return"
                | "allocalign"
                | "allocptr"
                | "noext"
                | "nest"
                | "swiftself"
                | "swiftasync" => {}
                "inalloca" | "preallocated" | "swifterror" => {
                    return Err(self.unsupported(&format!("the attribute `{word}`")));
                }
                _ => return Ok(()),
            }
            self.next();
            self.skip_group(b'(')?;
        }
    }

    /// The type of `byval(T)` and its kin. Before LLVM 12 it was only in the typed pointer.
    fn attribute_type(&mut self) -> Result<Type> {
        let attribute = self.next();
        if self.eat(b'(') {
            let ty = if attribute.text == "elementtype" { self.ty()? } else { self.sized_type()? };
            self.expect(b')')?;
            Ok(ty)
        } else if is_data(self.pointee) {
            Ok(self.pointee)
        } else {
            Err(self.error_at(attribute, format!("`{0}` needs the type that is pointed to: `{0}(T)`", attribute.text)))
        }
    }

    /// `(parameters)`, with the name of each if it has one. In a call's signature, arguments may follow the `...`.
    pub(super) fn parameters(&mut self, signature: &mut Signature) -> Result<Vec<Option<Token<'a>>>> {
        let (start, mut names) = (self.token(), Vec::new());
        self.expect(b'(')?;
        while self.list_goes_on(b')', names.is_empty() && signature.variadic_after.is_none())? {
            if signature.variadic_after.is_none() && self.eat_word("...") {
                signature.variadic_after = Some(names.len() as u32);
            } else {
                signature.parameters.push(self.parameter()?);
                names.push((self.kind() == Kind::Local).then(|| self.next()));
            }
        }
        self.check_parameters_size(signature, start)?;
        Ok(names)
    }

    pub(super) fn check_parameters_size(&self, signature: &Signature, at: Token) -> Result<()> {
        let size = signature.parameters.iter().map(|parameter| self.weight(parameter.ty)).sum();
        limits::PARAMETERS_SIZE.check(size, at.location())
    }

    /// `"key"` or `"key"="value"`.
    fn string_attribute(&mut self) -> Result<(Token<'a>, Option<Token<'a>>)> {
        let key = self.next();
        Ok((key, if self.eat(b'=') { Some(self.take(Kind::String, "a string")?) } else { None }))
    }

    /// `attributes #0 = { … }`
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.next();
        let name = self.take(Kind::Hash, "the number of an attribute group, such as `#0`")?;
        self.expect(b'=')?;
        self.expect(b'{')?;
        let mut attributes = self.groups.remove(name.text).unwrap_or_default();
        self.function_attributes(&mut attributes, Place::Group)?;
        self.groups.insert(name.name(), attributes);
        self.expect(b'}')
    }

    /// LLVM adds attributes with every release, so any word that has no other meaning here counts as one.
    pub(super) fn function_attributes(&mut self, attributes: &mut FunctionAttributes, place: Place) -> Result<()> {
        loop {
            let token = self.token();
            match token.kind {
                Kind::Hash if !token.text.starts_with("dbg_") => self.use_group(attributes, place),
                Kind::String => {
                    let (key, value) = self.string_attribute()?;
                    if place != Place::Call && !IDLE_STRINGS.contains(&key.text) {
                        attributes
                            .strings
                            .push((key.name().into(), value.map_or("".into(), |text| text.name().into())));
                    }
                }
                Kind::Word if !self.ends_attributes(place) => self.word_attribute(attributes)?,
                _ => return Ok(()),
            }
        }
    }

    fn ends_attributes(&self, place: Place) -> bool {
        let word = self.word();
        match place {
            Place::Group => false,
            Place::Global => {
                matches!(word, "section" | "partition" | "comdat" | "gc" | "prefix" | "prologue" | "personality")
                    || self.item_kind().is_some()
                    || self.keywords.contains_key(word)
            }
            Place::Call => {
                self.token().starts_line || matches!(word, "to" | "tail") || self.keywords.contains_key(word)
            }
        }
    }

    fn use_group(&mut self, attributes: &mut FunctionAttributes, place: Place) {
        let name = self.next();
        let Some(group) = self.groups.get(name.text) else {
            return self.warn_once(name.location(), "attribute groups are used but not defined; they count as empty");
        };
        attributes.flags |= group.flags;
        attributes.never_unwinds |= group.never_unwinds;
        attributes.align = group.align.or(attributes.align);
        if place == Place::Global {
            attributes.strings.extend_from_slice(&group.strings);
        }
    }

    fn word_attribute(&mut self, attributes: &mut FunctionAttributes) -> Result<()> {
        match self.next().text {
            "nounwind" => attributes.never_unwinds = true,
            "memory" => attributes.flags |= self.memory_effects()?,
            "align" => {
                self.eat(b'=');
                attributes.align = self.alignment()?;
            }
            word => {
                attributes.flags |= flag_named(word).unwrap_or_default();
                if self.eat(b'=') {
                    self.number(u64::MAX)?;
                }
                self.skip_group(b'(')?;
            }
        }
        Ok(())
    }

    /// `(read, argmem: readwrite)`: the most that is done to any kind of memory.
    fn memory_effects(&mut self) -> Result<FunctionFlags> {
        self.expect(b'(')?;
        let (mut reads, mut writes) = (false, false);
        loop {
            if self.kind() == Kind::Label {
                self.next();
            }
            match self.word() {
                "none" => {}
                "read" => reads = true,
                "write" | "readwrite" => writes = true,
                _ => return Err(self.expected("`none`, `read`, `write` or `readwrite`")),
            }
            self.next();
            if !self.list_goes_on(b')', false)? {
                let harmless = if reads { FunctionFlags::READONLY } else { FunctionFlags::READNONE };
                return Ok(if writes { FunctionFlags::empty() } else { harmless });
            }
        }
    }
}
