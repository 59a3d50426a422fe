//! Variables, aliases and the first lines of functions.

use cranelift_entity::EntityRef;

use super::Reader;
use super::attributes::{FunctionAttributes, Place};
use super::outline::{Item, ItemKind};
use crate::diagnostic::{Problem, Result};
use crate::ir::{
    Compound, Global, GlobalId, GlobalKind, Linkage, Prototype, Signature, Type, Variable, Visibility, op,
};
use crate::sorting::Sorting;
use crate::syntax::lexer::{Kind, Token};
use crate::syntax::spelling::is_data;

const MOST_WARNINGS: usize = 20;

/// A function whose body is still to be read.
pub(super) struct Definition<'a> {
    pub global: GlobalId,
    pub parameter_names: Vec<Option<Token<'a>>>,
    /// Where its `{` is.
    pub body: u32,
    /// Where the next item starts.
    pub end: u32,
}

impl<'a> Reader<'a> {
    pub(super) fn globals(&mut self, items: &[Item]) -> Result<Vec<Definition<'a>>> {
        let items = || items.iter().filter(|item| matches!(item.kind, ItemKind::Variable | ItemKind::Function));
        let ids = items().map(|item| self.announce_global(item)).collect::<Result<Vec<_>>>()?;
        self.never_unwinds = vec![false; self.header.global_count()];
        let mut definitions = Vec::new();
        for (item, id) in items().zip(ids) {
            self.lexer.seek(item.start);
            let mut global = Global::new("", GlobalKind::Variable(Variable::default()), self.location());
            if item.kind == ItemKind::Variable {
                self.variable(&mut global)?;
                self.expect_item_end(item.end)?;
            } else {
                definitions.extend(self.function(&mut global, id, item.end)?);
            }
            if let Some(id) = id {
                self.header[id] = Global { name: self.header[id].name.clone(), ..global };
            }
        }
        // A function that is declared and later defined stands where its body does.
        let mut order = std::mem::take(&mut self.header.order);
        order.order_by(|&id| self.header[id].location);
        self.header.order = order;
        Ok(definitions)
    }

    /// Gives a global its id, in the order of the text. An intrinsic that becomes an opcode needs none, and neither
    /// does a repeated declaration.
    fn announce_global(&mut self, item: &Item) -> Result<Option<GlobalId>> {
        self.lexer.seek(item.start);
        let declared = self.word() == "declare";
        self.lexer.seek(item.name);
        let name = self.token();
        if name.kind != Kind::Global || declared && self.intrinsic(name).is_some() {
            return Ok(None);
        }
        let kind = match item.kind {
            ItemKind::Function => GlobalKind::Function(Prototype { defined: !declared, ..Prototype::default() }),
            _ => GlobalKind::Variable(Variable::default()),
        };
        let Some(earlier) = self.header.find(&name.name()) else {
            return Ok(Some(self.header.add_global(Global::new(&name.name(), kind, name.location()))));
        };
        // Functions that were pasted together often declare each other.
        match self.header[earlier].prototype().map(|prototype| prototype.defined) {
            Some(_) if declared => Ok(None),
            Some(false) if item.kind == ItemKind::Function => {
                self.header[earlier].kind = kind;
                Ok(Some(earlier))
            }
            _ => Err(self.defined_twice(name)),
        }
    }

    pub(super) fn defined_twice(&self, name: Token) -> Box<Problem> {
        self.error_at(name, format!("`{}` is defined twice", self.spelled(name).trim_end_matches(':')))
    }

    /// The global that a use names. One that the text lacks is taken to be in another module.
    pub(super) fn global_named(&mut self, name: Token<'a>, ty: Type, call: Option<&Signature>) -> Result<GlobalId> {
        let text = name.name();
        if let Some(id) = self.header.find(&text) {
            return Ok(id);
        }
        let kind = match call {
            _ if text.is_empty() => return Err(self.error_at(name, "expected a name after `@`")),
            Some(signature) => {
                let mut signature = signature.clone();
                signature.parameters.truncate(signature.variadic_after.map_or(usize::MAX, |count| count as usize));
                GlobalKind::Function(Prototype { signature, ..Prototype::default() })
            }
            None if text.starts_with("llvm.") => return Err(self.error_at(name, "an intrinsic has no address")),
            None => {
                let ty = self.intern(Compound::Array { element: Type::I8, length: 0 }, name.location())?;
                GlobalKind::Variable(Variable { ty, ..Variable::default() })
            }
        };
        if self.warnings.len() >= MOST_WARNINGS {
            self.warn_once(name.location(), "this and more globals are not declared");
        } else if !text.starts_with("llvm.") {
            let spelled = self.spelled(name);
            let message = format!("`{spelled}` is not declared; it is taken to be defined in another module");
            self.warnings.push(*Problem::warning(name.location(), message).with_length(spelled.len()));
        }
        let space = ty.space().unwrap_or(0);
        Ok(self.header.add_global(Global { space, ..Global::new(&text, kind, name.location()) }))
    }

    /// Linkage, visibility and their kin. Says whether the linkage is one that a declaration states.
    fn linkage(&mut self, global: &mut Global) -> bool {
        let linkage = self.eat_named(Linkage::from_name);
        global.linkage = linkage.unwrap_or_default();
        loop {
            if let Some(visibility) = self.eat_named(Visibility::from_name) {
                global.visibility = visibility;
            } else if matches!(self.word(), "dso_local" | "dso_preemptable" | "dllimport" | "dllexport") {
                self.next();
            } else {
                return matches!(linkage, Some(Linkage::External | Linkage::ExternWeak));
            }
        }
    }

    fn skip_unnamed_addr(&mut self) {
        let _ = self.eat_word("unnamed_addr") || self.eat_word("local_unnamed_addr");
    }

    fn variable(&mut self, global: &mut Global) -> Result<()> {
        self.next();
        self.expect(b'=')?;
        let declared = self.linkage(global);
        let mut variable = Variable { thread_local: self.eat_word("thread_local"), ..Variable::default() };
        self.skip_group(b'(')?;
        self.skip_unnamed_addr();
        global.space = self.address_space()?.unwrap_or(0);
        variable.externally_initialized = self.eat_word("externally_initialized");
        match self.word() {
            "alias" => self.alias(global)?,
            "ifunc" => return Err(self.unsupported("an `ifunc`")),
            "global" | "constant" => {
                variable.constant = self.next().text == "constant";
                let token = self.token();
                variable.ty = if declared { self.ty()? } else { self.sized_type()? };
                if !is_data(variable.ty) {
                    return Err(self.error_at(token, format!("a variable cannot have type `{}`", variable.ty)));
                }
                variable.initializer = if declared { None } else { Some(self.constant(variable.ty)?) };
                global.kind = GlobalKind::Variable(variable);
            }
            _ => return Err(self.expected("`global`, `constant` or `alias`")),
        }
        while self.eat(b',') {
            if !self.placement(global)? {
                return Err(self.expected("`align`, `section`, `comdat` or metadata"));
            }
        }
        let mut attributes = FunctionAttributes::default();
        if matches!(self.kind(), Kind::Hash | Kind::String) {
            self.function_attributes(&mut attributes, Place::Global)?;
        }
        global.attributes = attributes.strings;
        Ok(())
    }

    fn alias(&mut self, global: &mut Global) -> Result<()> {
        self.next();
        let mut ty = self.ty()?;
        if self.at(b'(') {
            self.skip_group(b'(')?;
            ty = Type::I8;
        }
        self.expect(b',')?;
        let aliasee = match self.keywords.get(self.word()) {
            Some(&opcode @ (op::BITCAST | op::GEP | op::ADDRSPACE_CAST | op::INTTOPTR)) => {
                self.expression(opcode, None)?
            }
            _ => self.typed_constant()?,
        };
        global.space = aliasee.constant_type().and_then(Type::space).unwrap_or(0);
        global.kind = GlobalKind::Alias { ty, aliasee };
        Ok(())
    }

    /// One of the clauses that say where a global lies, or an attachment. Says whether there was one.
    fn placement(&mut self, global: &mut Global) -> Result<bool> {
        if self.kind() == Kind::Metadata && self.item_kind().is_none() {
            self.global_attachment(global)?;
        } else if self.eat_word("align") {
            global.align = self.alignment()?;
        } else if self.eat_word("section") {
            global.section = Some(self.string()?.into());
        } else if self.eat_word("partition") || self.eat_word("code_model") {
            self.string()?;
        } else if self.word() == "comdat" || self.word().contains("sanitize_") {
            self.next();
            self.skip_group(b'(')?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn function(&mut self, global: &mut Global, id: Option<GlobalId>, end: u32) -> Result<Option<Definition<'a>>> {
        let defined = self.next().text == "define";
        while self.kind() == Kind::Metadata {
            self.global_attachment(global)?;
        }
        self.linkage(global);
        let mut signature = Signature { convention: self.convention()?, ..Signature::default() };
        signature.result = self.result()?;
        let name = self.take(Kind::Global, "the function's name, such as `@f`")?;
        let parameter_names = self.parameters(&mut signature)?;
        if signature.variadic_after.is_some_and(|count| count as usize != parameter_names.len()) {
            return Err(self.error_at(name, "`...` must be the last parameter"));
        }
        if name.text.is_empty() || defined && name.text.starts_with("llvm.") {
            return Err(self.error_at(name, "a function that is defined needs a name that does not begin with `llvm.`"));
        }
        self.skip_unnamed_addr();
        global.space = self.address_space()?.unwrap_or(self.header.layout().program_space);
        let attributes = self.function_clauses(global)?;
        global.align = global.align.or(attributes.align);
        global.attributes = attributes.strings;
        global.kind = GlobalKind::Function(Prototype { signature, flags: attributes.flags, defined });
        if let Some(id) = id {
            self.never_unwinds[id.index()] = attributes.never_unwinds;
        }
        match id {
            Some(global) if defined && self.at(b'{') => {
                Ok(Some(Definition { global, parameter_names, body: self.token().start, end }))
            }
            _ if defined => Err(self.expected("`{`")),
            _ => self.expect_item_end(end).map(|()| None),
        }
    }

    /// All between a function's parameters and its body.
    fn function_clauses(&mut self, global: &mut Global) -> Result<FunctionAttributes> {
        let mut attributes = FunctionAttributes::default();
        loop {
            self.function_attributes(&mut attributes, Place::Global)?;
            match self.word() {
                "gc" => return Err(self.unsupported("garbage collection")),
                "prefix" | "prologue" => return Err(self.unsupported("data in front of a function")),
                "personality" => {
                    self.next();
                    self.ty()?;
                    while self.kind() == Kind::Word {
                        self.next();
                    }
                    self.lexer.skip();
                }
                _ if self.placement(global)? => {}
                _ => return Ok(attributes),
            }
        }
    }
}
