//! Blocks and their terminators; in SSA also phis, single definitions and dominance.

use cranelift_entity::EntityRef;

use super::{Verdict, fault, require};
use crate::analysis::{Cfg, Dominators};
use crate::diagnostic::{Problem, Result};
use crate::ir::{Block, Function, Header, Inst, Operand, Properties, Traits, op};

pub(super) fn verify_blocks(header: &Header, function: &Function) -> Result<()> {
    let whole = header[function.global].location;
    if function.last_block().is_none() {
        return Err(Problem::error(whole, "a function needs at least one block"));
    }
    for block in function.blocks() {
        if function.terminator(block).is_none() {
            let location = function.last(block).map_or(whole, |last| function.location(last));
            return Err(Problem::error(location, format!("`{}` does not end with a terminator", function.show(block))));
        }
        for inst in function.insts(block) {
            place(function, inst).map_err(|complaint| fault(function, inst, &complaint))?;
        }
    }
    let starts_with_arguments =
        function.first(function.entry()).map(|first| function.opcode(first)) == Some(op::ARGUMENTS);
    if !starts_with_arguments && !function.is(Properties::SELECTED) {
        return Err(Problem::error(whole, "the entry block must begin with `G_ARGUMENTS`"));
    }
    Ok(())
}

/// Whether an instruction may stand where it does.
#[inline]
fn place(function: &Function, inst: Inst) -> Verdict {
    match function.opcode(inst) {
        op::PHI => {
            require!(!function.is(Properties::NO_SSA), "cannot be in a function that has left SSA");
            let leads = function.previous(inst).is_none_or(|previous| function.opcode(previous) == op::PHI);
            require!(leads, "must come before the other instructions of its block");
        }
        op::ARGUMENTS => require!(function.first(function.entry()) == Some(inst), "must come first in the function"),
        _ if function.info(inst).traits.contains(Traits::TERMINATOR) => {
            require!(function.next(inst).is_none(), "is a terminator, so it must come last in its block");
            let restarts = function.sources(inst).contains(&function.entry().into());
            require!(!restarts || function.is(Properties::NO_SSA), "cannot go to the entry block");
        }
        _ => {}
    }
    Ok(())
}

struct Ssa<'a> {
    function: &'a Function,
    cfg: Cfg,
    dominators: Dominators,
    /// By value: whether the walk has passed its definition.
    defined: Vec<bool>,
    /// By block: the phi that expects an entry from it.
    expected_by: Vec<Option<Inst>>,
}

pub(super) fn verify_ssa(function: &Function) -> Result<()> {
    let cfg = Cfg::new(function);
    let (defined, expected_by) = (vec![false; function.value_count()], vec![None; function.block_count()]);
    let mut ssa = Ssa { function, dominators: Dominators::new(&cfg), cfg, defined, expected_by };
    for block in function.blocks() {
        for inst in function.insts(block) {
            ssa.instruction(block, inst).map_err(|complaint| fault(function, inst, &complaint))?;
        }
    }
    Ok(())
}

impl Ssa<'_> {
    #[inline]
    fn instruction(&mut self, block: Block, inst: Inst) -> Verdict {
        let function = self.function;
        if function.opcode(inst) == op::PHI {
            self.phi(block, inst)?;
        } else {
            function.sources(inst).iter().try_for_each(|&source| self.available(source, block, false))?;
        }
        for value in function.defs(inst).iter().filter_map(|def| def.value()) {
            let again = std::mem::replace(&mut self.defined[value.index()], true);
            require!(!again, "defines `{}` a second time, but the function is in SSA", function.show(value));
        }
        Ok(())
    }

    fn phi(&mut self, block: Block, phi: Inst) -> Verdict {
        let (function, predecessors) = (self.function, self.cfg.predecessors(block));
        for predecessor in predecessors {
            self.expected_by[predecessor.index()] = Some(phi);
        }
        for (value, from) in function.incoming(phi) {
            if self.expected_by[from.index()].take() != Some(phi) {
                require!(!predecessors.contains(&from), "has two entries for `{}`", function.show(from));
                return Err(format!("has an entry for `{}`, which does not lead here", function.show(from)));
            }
            self.available(value, from, true)?;
        }
        match predecessors.iter().find(|predecessor| self.expected_by[predecessor.index()] == Some(phi)) {
            Some(&missing) => Err(format!("lacks an entry for the predecessor `{}`", function.show(missing))),
            None => Ok(()),
        }
    }

    /// Whether an operand can be used where the walk stands in `block`, or at that block's end.
    #[inline]
    fn available(&self, operand: Operand, block: Block, at_end: bool) -> Verdict {
        let Some(value) = operand.value() else { return Ok(()) };
        let shown = self.function.show(value);
        let Some(definition) = self.function.definition(value) else {
            // A second definition is reported where it stands.
            require!(self.function.definitions(value).next().is_some(), "uses `{shown}`, which is never defined");
            return Ok(());
        };
        let home = self.function.block_of(definition);
        if home == block {
            require!(
                at_end || self.defined[value.index()] || !self.cfg.is_reachable(block),
                "uses `{shown}` before its definition"
            );
        } else {
            let dominates = self.dominators.dominates(home, block) || !self.cfg.is_reachable(block);
            require!(
                dominates,
                "uses `{shown}`, whose definition does not dominate this use: some path here avoids it"
            );
        }
        Ok(())
    }
}
