//! `legalizer`: rewrites what the target lacks with what it has.
//!
//! ```text
//!                                  %3:i32 = G_AND %0, 255
//! %2:i8 = G_LSHR %0, %1      =>    %4:i32 = G_AND %1, 255
//!                                  %5:i32 = G_LSHR %3, %4
//! ```
//!
//! The walk visits definitions before their uses. A step replaces one instruction by simpler ones, and the walk goes
//! on with the first of those, so each step only has to make some progress. A value whose type has no registers is
//! not defined again: it is mapped to its parts, and its users take those when their turn comes.

mod bits;
mod boundaries;
mod expand;
mod memory;
mod narrow;
mod packed;
mod parts;
mod shapes;
mod switches;
mod vectors;
mod widen;

use cranelift_entity::{EntityRef, SecondaryMap};
pub use shapes::{Piece, pieces};

use self::shapes::{Shape, Shapes};
use crate::diagnostic::{Problem, Result};
use crate::ir::{Block, Editor, Inst, Operand, Operands, Properties, Signature, Type, TypeKind, Value, explain, op};
use crate::pipeline::target::Action;
use crate::pipeline::{Context, Pass, Phase, Rule};

pub const LEGALIZER: Pass = Pass {
    id: "legalizer",
    title: "Legalize",
    explanation: "Rewrites every type and operation that the target lacks with ones that it has. A narrow integer is \
        computed in a wider register, a wide one in two halves, a vector lane by lane, and an operation without an \
        instruction by a sequence of simpler ones or a library call. The target only supplies a table of what to do.",
    phase: Phase::Select,
    establishes: Properties::LEGALIZED,
    rules: &[&[WIDEN, NARROW, SCALARIZE, EXPAND, LIBRARY_CALL, IN_PIECES, switches::LOWER_SWITCH]],
    function: Some(run),
    ..Pass::REQUIRED
};

const WIDEN: Rule = Rule::essential("widen", "The operation is done in a wider type.");
const NARROW: Rule = Rule::essential("narrow", "The operation is done in halves.");
const SCALARIZE: Rule = Rule::essential("scalarize", "The operation is done on shorter vectors or single lanes.");
const EXPAND: Rule = Rule::essential("expand", "The operation is written with simpler ones.");
const LIBRARY_CALL: Rule = Rule::essential("library-call", "The operation is left to a library function.");
const IN_PIECES: Rule = Rule::essential("pass-in-pieces", "The value is handed on in the registers that hold it.");

/// A function may grow by so many instructions, and by so many more for each that it has. Multiplying the widest
/// integers takes much of the first.
const MAX_GROWTH: (usize, usize) = (1_000_000, 100);

/// Whether an operation was rewritten where it stands, or else the values that replace its results.
enum Outcome {
    InPlace,
    Replaced(Operands),
}

impl From<Operand> for Outcome {
    fn from(result: Operand) -> Outcome {
        Outcome::Replaced(Operands::from_slice(&[result]))
    }
}

struct Legalizer<'a, 'f> {
    edit: &'a mut Editor<'f>,
    cx: &'a Context<'a>,
    shapes: Shapes,
    /// The most instructions that may be made. A rewrite in place counts as one too, so every walk ends.
    limit: usize,
    /// Where each value's parts lie in `parts`; empty if it has none yet.
    part_ranges: SecondaryMap<Value, (u32, u32)>,
    parts: Vec<Operand>,
    /// What replaced a value. The lists of parts are not uses, so the editor does not update them.
    replacements: SecondaryMap<Value, Option<Operand>>,
    /// Removed phis, whose pieces get their operands once every block is done.
    split_phis: Vec<Inst>,
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    crate::passes::prepare::remove_unreachable_blocks(edit, cx);
    let first_new = edit.inst_count();
    switches::lower_all(edit, cx);
    let (fixed, for_each) = MAX_GROWTH;
    let mut legalizer = Legalizer {
        limit: edit.size().saturating_mul(for_each).saturating_add(edit.inst_count() + fixed),
        edit,
        cx,
        shapes: Shapes::default(),
        part_ranges: SecondaryMap::new(),
        parts: Vec::new(),
        replacements: SecondaryMap::new(),
        split_phis: Vec::new(),
    };
    for &block in cx.cfg(legalizer.edit).reverse_postorder() {
        legalizer.legalize_block(block, first_new)?;
    }
    legalizer.finish_phis();
    let results: Vec<Operand> =
        edit.insts_since(first_new).filter_map(|inst| edit.defs(inst).first().copied()).collect();
    edit.remove_unused(&results, None);
    edit.extend_explanation();
    edit.add_properties(Properties::LEGALIZED);
    Ok(())
}

impl Legalizer<'_, '_> {
    #[inline]
    fn shape(&self, ty: Type) -> Shape {
        self.shapes.of(self.cx.target, ty)
    }

    fn legalize_block(&mut self, block: Block, first_new: usize) -> Result<()> {
        let mut done: Option<Inst> = None;
        while let Some(inst) = done.map_or(self.edit.first(block), |done| self.edit.next(done)) {
            if self.edit.inst_count() > self.limit {
                let message = "with this operation, the function would take over a million instructions on this target";
                return Err(self.edit.error(inst, message));
            }
            if inst.index() >= first_new
                && let Some(simpler) = super::combiner::simplify(self.edit, inst)
            {
                self.finish(inst, &[simpler], usize::MAX);
                self.edit.extend_explanation();
            } else if !self.step(inst)? {
                done = Some(inst);
            }
        }
        Ok(())
    }

    /// Takes one step on an instruction; false if it is legal.
    fn step(&mut self, inst: Inst) -> Result<bool> {
        let (action, awkward_type) = self.choose(inst);
        if action == Action::Legal {
            return Ok(false);
        }
        let first_value = self.edit.value_count();
        let subject = self.edit.is_tracing().then(|| self.edit.describe(inst));
        self.edit.before(inst);
        let (rule, outcome) = match action {
            _ if awkward_type.is_some() && boundaries::only_hands_on(self.edit.opcode(inst)) => {
                (IN_PIECES, self.pass_in_pieces(inst))
            }
            Action::Widen(element) => (WIDEN, self.widen(inst, element)),
            Action::Narrow => (NARROW, self.narrow(inst)),
            Action::Scalarize => (SCALARIZE, self.scalarize(inst, awkward_type.is_none())),
            Action::Expand | Action::Legal => (EXPAND, self.expand(inst)),
            Action::Call(name) => (LIBRARY_CALL, Some(self.call(inst, name))),
            Action::Unsupported(reason) => return Err(self.unsupported(inst).with_help(reason)),
        };
        match outcome {
            Some(Outcome::Replaced(results)) => self.finish(inst, &results, first_value),
            Some(Outcome::InPlace) => self.limit -= 1,
            None => return Err(self.unsupported(inst)),
        }
        let (subject, how) = (subject.unwrap_or_default(), rule.explanation);
        match awkward_type {
            Some(ty) => explain!(self.edit, rule.id, "The target has no registers for {ty}. {how}"),
            None => explain!(self.edit, rule.id, "The target has no instruction for {subject}. {how}"),
        }
        Ok(true)
    }

    fn unsupported(&self, inst: Inst) -> Box<Problem> {
        self.edit.error(inst, format!("{} does not support {}", self.cx.target.name(), self.edit.describe(inst)))
    }

    /// What to do about an instruction, and the type without registers that forces it, if there is one.
    fn choose(&self, inst: Inst) -> (Action, Option<Type>) {
        let types = self.edit.operands(inst).iter().map(|&operand| self.edit.ty(operand));
        let shapes = types.map(|ty| (ty, self.shape(ty)));
        if shapes.clone().all(|(_, shape)| shape == Shape::Legal) {
            return (self.choose_for_legal_types(inst), None);
        }
        // Vectors come apart first, and floats before integers, so that later steps see only what they understand.
        let rank = |(_, shape): &(Type, Shape)| match shape {
            Shape::Chunked(_) => 0,
            Shape::Soft(_) => 1,
            Shape::Widened(_) => 2,
            Shape::Halved(_) => 3,
            Shape::Legal => 4,
        };
        let (ty, shape) = shapes.min_by_key(rank).expect("an operand has no registers");
        let action = match shape {
            _ if self.edit.operands(inst).iter().any(|&operand| self.edit.ty(operand).is_vector()) => Action::Scalarize,
            Shape::Widened(wide) => Action::Widen(wide),
            _ => match self.cx.target.action(self.edit, inst) {
                Action::Call(name) if expand::needs_real_arithmetic(self.edit.opcode(inst)) => Action::Call(name),
                Action::Unsupported(why) if expand::needs_real_arithmetic(self.edit.opcode(inst)) => {
                    Action::Unsupported(why)
                }
                _ if ty.is_float() => Action::Expand,
                _ => Action::Narrow,
            },
        };
        (action, Some(ty))
    }

    /// No target does arithmetic on booleans or has memory of odd widths, so those cases need no row in its table.
    fn choose_for_legal_types(&self, inst: Inst) -> Action {
        let (opcode, target) = (self.edit.opcode(inst), self.cx.target);
        let is_boolean = |operand: &Operand| self.edit.ty(*operand).element() == Type::I1;
        match opcode {
            op::PHI | op::COPY | op::IMPLICIT_DEF | op::LIFETIME_START | op::LIFETIME_END => Action::Legal,
            _ if opcode.is_target() => Action::Legal,
            op::LOAD | op::ZEXTLOAD | op::SEXTLOAD | op::STORE
                if !target.keeps_types() && !memory::is_regular(self.edit.attributes(inst).ty) =>
            {
                Action::Expand
            }
            _ if widen::is_arithmetic(opcode) && self.edit.sources(inst).last().is_some_and(is_boolean) => {
                shapes::wider_register(target, 2).map_or(Action::Expand, Action::Widen)
            }
            _ => target.action(self.edit, inst),
        }
    }

    fn expand(&mut self, inst: Inst) -> Option<Outcome> {
        let opcode = self.edit.opcode(inst);
        let is_soft = |operand: &Operand| matches!(self.shape(self.edit.ty(*operand)), Shape::Soft(_));
        let soft_type =
            self.edit.operands(inst).iter().find(|operand| is_soft(operand)).map(|&operand| self.edit.ty(operand));
        match opcode {
            op::LOAD | op::ZEXTLOAD | op::SEXTLOAD | op::STORE => self.reshape_access(inst),
            op::BITCAST | op::MERGE | op::UNMERGE => self.regroup(inst),
            _ if vectors::moves_lanes(opcode) => self.scalarize(inst, true),
            op::SELECT | op::FREEZE | op::COPY if let Some(ty) = soft_type => {
                let sources = Operands::from_slice(self.edit.sources(inst));
                let sources: Operands = sources.into_iter().map(|source| self.as_int(source)).collect();
                let bits = self.edit.build(opcode, ty.as_int(), &sources);
                Some(self.reinterpret(bits, ty).into())
            }
            _ if let Some(ty) = soft_type.filter(|_| expand::needs_real_arithmetic(opcode)) => match opcode {
                _ if ty.bits() != 16 => None,
                op::FPEXT | op::FPTRUNC => expand::expand(self.edit, inst).map(Outcome::Replaced),
                _ => self.widen(inst, Type::F32),
            },
            _ => expand::expand(self.edit, inst).map(Outcome::Replaced),
        }
    }

    fn call(&mut self, inst: Inst, name: &str) -> Outcome {
        let arguments = self.edit.sources(inst).iter().filter(|&&source| self.edit.ty(source).kind() != TypeKind::Void);
        let arguments: Operands = arguments.copied().collect();
        let types: Vec<Type> = arguments.iter().map(|&argument| self.edit.ty(argument)).collect();
        let signature = self.edit.intern_signature(Signature::plain(self.edit.result_type(inst), &types));
        let mut sources = Operands::from_slice(&[self.edit.symbol(name), signature]);
        sources.extend(arguments);
        let touches_memory = self.edit.traits(inst).intersects(crate::ir::Traits::READS | crate::ir::Traits::WRITES);
        let flags = if touches_memory { crate::ir::Flags::empty() } else { crate::ir::Flags::READ_NONE };
        self.edit.rewrite(inst, op::CALL, &sources);
        self.edit.set_attributes(inst, flags.into());
        Outcome::InPlace
    }

    /// Removes an instruction whose results have been computed anew. Values from `first_value` up are of this step.
    fn finish(&mut self, inst: Inst, results: &[Operand], first_value: usize) {
        let defs = Operands::from_slice(self.edit.defs(inst));
        self.edit.remove(inst);
        for (def, &result) in defs.iter().filter_map(|def| def.value()).zip(results) {
            let heir = self.edit.definition(result);
            if let Some(heir) = heir {
                self.edit.absorb(inst, heir);
            }
            match (result, heir) {
                (Operand::Value(value), _) if self.part_ranges[value].1 > 0 => {
                    self.part_ranges[def] = self.part_ranges[value]
                }
                // The new instruction takes over the old name, which leaves the users as they are.
                (Operand::Value(value), Some(heir))
                    if value.index() >= first_value
                        && self.edit.use_count(value) == 0
                        && defs.len() == 1
                        && self.edit.result(heir).is_some() =>
                {
                    self.edit.set_operand(heir, 0, def.into());
                }
                _ => {
                    self.edit.replace_uses(def, result);
                    self.replacements[def] = Some(result);
                }
            }
        }
    }
}
