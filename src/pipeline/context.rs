//! What a pass may know besides the code that it edits.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::{PassOption, Rule, RuleIndex, Schedule, Settings, Target};
use crate::analysis::{Cfg, Dominators, Loops};
use crate::diagnostic::Problem;
use crate::ir::{Function, FunctionFlags, GlobalId, Header};

/// What the module part of a pass decided, for its function part.
pub type Plan = Option<Arc<dyn Any + Send + Sync>>;

/// One function's analyses. They outlive a pass, and are dropped when the control-flow graph changes.
#[derive(Default)]
pub struct Analyses {
    cfg_version: u64,
    cfg: Option<Rc<Cfg>>,
    dominators: Option<Rc<Dominators>>,
    loops: Option<Rc<Loops>>,
}

/// The surroundings of one pass on one function.
pub struct Context<'a> {
    pub header: &'a Header,
    pub target: &'a dyn Target,
    pub settings: &'a Settings,
    pub rules: &'a RuleIndex,
    pub(super) plan: &'a Plan,
    /// The function's attributes.
    pub(super) flags: FunctionFlags,
    pub(super) analyses: &'a RefCell<Analyses>,
}

impl Context<'_> {
    /// False at `-O0` and under `optnone`.
    #[inline]
    pub fn optimizes(&self) -> bool {
        self.settings.level > 0 && (self.settings.ignore_optnone || !self.flags.contains(FunctionFlags::OPTNONE))
    }

    /// Whether passes that grow code should hold back.
    pub fn prefers_size(&self) -> bool {
        self.flags.intersects(FunctionFlags::OPTSIZE | FunctionFlags::MINSIZE)
    }

    /// Whether even speed gives way to size.
    pub fn minimizes_size(&self) -> bool {
        self.flags.contains(FunctionFlags::MINSIZE)
    }

    /// Whether a pass may use one of its rules here.
    #[inline]
    pub fn allows(&self, rule: &Rule) -> bool {
        (rule.lowering || self.optimizes()) && self.settings.allows(rule)
    }

    pub fn plan<T: Any>(&self) -> Option<&T> {
        self.plan.as_deref()?.downcast_ref()
    }

    /// The target as its own type, for its own passes.
    pub fn subtarget<T: Target>(&self) -> &T {
        self.target.downcast()
    }

    fn current(&self, function: &Function) -> std::cell::RefMut<'_, Analyses> {
        let mut analyses = self.analyses.borrow_mut();
        if analyses.cfg_version != function.cfg_version() {
            *analyses = Analyses { cfg_version: function.cfg_version(), ..Analyses::default() };
        }
        analyses
    }

    pub fn cfg(&self, function: &Function) -> Rc<Cfg> {
        self.current(function).cfg.get_or_insert_with(|| Rc::new(Cfg::new(function))).clone()
    }

    pub fn dominators(&self, function: &Function) -> Rc<Dominators> {
        let cfg = self.cfg(function);
        self.current(function).dominators.get_or_insert_with(|| Rc::new(Dominators::new(&cfg))).clone()
    }

    pub fn loops(&self, function: &Function) -> Rc<Loops> {
        let (cfg, dominators) = (self.cfg(function), self.dominators(function));
        self.current(function).loops.get_or_insert_with(|| Rc::new(Loops::new(&cfg, &dominators))).clone()
    }
}

impl Settings {
    #[inline]
    pub fn allows(&self, rule: &Rule) -> bool {
        !self.disabled_rules.iter().any(|id| id == rule.id)
    }

    pub fn text(&self, option: &PassOption) -> &str {
        self.pass_options.iter().rfind(|given| given.0 == option.name).map_or(option.default, |given| &given.1)
    }

    pub fn flag(&self, option: &PassOption) -> bool {
        self.text(option) == "true"
    }

    pub fn integer(&self, option: &PassOption) -> i64 {
        self.text(option).parse().unwrap_or_default()
    }
}

/// Why the module part of a pass changed a global, or left it alone.
#[derive(Clone, Debug)]
pub struct ModuleRemark {
    pub rule: &'static str,
    pub applied: bool,
    pub subject: Option<GlobalId>,
    pub message: String,
}

/// What the module part of a pass works with. It reads every function and changes only the header.
pub struct ModuleEditor<'a> {
    pub functions: &'a [Function],
    pub target: &'a dyn Target,
    pub settings: &'a Settings,
    pub(super) header: Arc<Header>,
    pub(super) changed: bool,
    /// `None` unless tracing.
    pub(super) remarks: Option<Vec<ModuleRemark>>,
    pub(super) warnings: Vec<Problem>,
    pub(super) new_functions: Vec<Function>,
}

impl<'a> ModuleEditor<'a> {
    pub(super) fn new(header: Arc<Header>, functions: &'a [Function], schedule: &'a Schedule) -> ModuleEditor<'a> {
        ModuleEditor {
            functions,
            target: &*schedule.target,
            settings: &schedule.settings,
            header,
            changed: false,
            remarks: None,
            warnings: Vec::new(),
            new_functions: Vec::new(),
        }
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Counts as a change, so ask only when there is one to make. A function whose global is removed, or is no longer
    /// `defined`, loses its body.
    pub fn header_mut(&mut self) -> &mut Header {
        self.changed = true;
        Arc::make_mut(&mut self.header)
    }

    /// Adds the body of a function that was added to the header.
    pub fn add_function(&mut self, function: Function) {
        self.new_functions.push(function);
    }

    pub fn remark(&mut self, rule: &Rule, applied: bool, subject: Option<GlobalId>, message: std::fmt::Arguments) {
        if let Some(remarks) = &mut self.remarks {
            remarks.push(ModuleRemark { rule: rule.id, applied, subject, message: message.to_string() });
        }
    }

    pub fn warn(&mut self, warning: Problem) {
        self.warnings.push(warning);
    }
}
