//! Named rewrite rules, and the engine that tries them. Combiners, selectors and peepholes all use it.

use super::{Context, Settings};
use crate::diagnostic::Result;
use crate::ir::{Editor, Inst, Opcode, explain};

/// Looks at one instruction, with the cursor before it. Returns `None`, having changed nothing, if it does not apply.
pub type Apply = fn(&mut Editor, &Context, Inst) -> Option<()>;

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub id: &'static str,
    /// The opcodes that it is tried on.
    pub roots: &'static [Opcode],
    /// A sentence on what it does and why. It is the remark too, unless the rule writes its own.
    pub explanation: &'static str,
    /// `None` for a rule that its pass applies by its own algorithm, after asking [`Context::allows`].
    pub apply: Option<Apply>,
    /// It runs at `-O0` and under `optnone` too.
    pub lowering: bool,
    /// It may change how floats round.
    pub inexact: bool,
}

impl Rule {
    /// A rule that only makes code better.
    pub const fn optimizing(id: &'static str, roots: &'static [Opcode], apply: Apply, why: &'static str) -> Rule {
        Rule { id, roots, explanation: why, apply: Some(apply), lowering: false, inexact: false }
    }

    /// A rule that correct code needs.
    pub const fn lowering(id: &'static str, roots: &'static [Opcode], apply: Apply, why: &'static str) -> Rule {
        Rule { lowering: true, ..Rule::optimizing(id, roots, apply, why) }
    }

    /// Names a rewrite that a pass makes by its own algorithm, and that `--disable-rule` can switch off.
    pub const fn named(id: &'static str, why: &'static str) -> Rule {
        Rule { id, roots: &[], explanation: why, apply: None, lowering: false, inexact: false }
    }

    /// Names a rewrite without which its pass cannot do its job, so that it cannot be switched off.
    pub const fn essential(id: &'static str, why: &'static str) -> Rule {
        Rule { lowering: true, ..Rule::named(id, why) }
    }

    pub const fn inexact(self) -> Rule {
        Rule { inexact: true, ..self }
    }
}

/// The first column of a table, as the roots of the rule that reads it.
macro_rules! roots_of {
    ($table:ident) => {
        &const {
            let (mut roots, mut index) = ([$table[0].0; $table.len()], 0);
            while index < roots.len() {
                roots[index] = $table[index].0;
                index += 1;
            }
            roots
        }
    };
}
pub(crate) use roots_of;

/// The enabled rules of one pass, by opcode. It is built once for a compile.
#[derive(Debug, Default)]
pub struct RuleIndex {
    by_opcode: Vec<Vec<&'static Rule>>,
}

impl RuleIndex {
    pub fn new(tables: &[&'static [Rule]], settings: &Settings) -> RuleIndex {
        let mut by_opcode: Vec<Vec<&Rule>> = Vec::new();
        let enabled = |rule: &&Rule| !settings.disabled_rules.iter().any(|id| id == rule.id);
        for rule in tables.iter().copied().flatten().filter(enabled) {
            for root in rule.roots {
                let index = usize::from(root.0);
                by_opcode.resize_with(by_opcode.len().max(index + 1), Vec::new);
                by_opcode[index].push(rule);
            }
        }
        RuleIndex { by_opcode }
    }

    /// Tries the rules in the order of their tables, and says whether one fired. After one does, what it left unused
    /// is removed.
    #[inline]
    pub fn apply(&self, edit: &mut Editor, cx: &Context, inst: Inst) -> Result<bool> {
        match self.by_opcode.get(usize::from(edit.opcode(inst).0)) {
            Some(rules) if !rules.is_empty() => apply_first(rules, edit, cx, inst),
            _ => Ok(false),
        }
    }
}

fn apply_first(rules: &[&'static Rule], edit: &mut Editor, cx: &Context, inst: Inst) -> Result<bool> {
    let old_sources = crate::ir::Operands::from_slice(edit.sources(inst));
    for rule in rules.iter().filter(|rule| rule.lowering || cx.optimizes()) {
        let fired = rule.apply.and_then(|apply| apply(edit.before(inst), cx, inst));
        edit.take_refusal()?;
        if fired.is_some() {
            let explained_itself = !edit.has_unexplained_edits();
            edit.remove_unused(&old_sources, Some(inst));
            if explained_itself {
                edit.extend_explanation();
            } else {
                edit.derive_from(inst);
                explain!(edit, rule.id, "{}", rule.explanation);
            }
            if rule.inexact {
                edit.mark_inexact();
            }
            return Ok(true);
        }
    }
    Ok(false)
}
