//! What a run gives back.

use cranelift_entity::EntityRef;
use serde::Serialize;

use super::decode::Store;
use super::launch::Element;
use super::{Argument, Cpu, JUNK, Launch, Number, Stop};
use crate::diagnostic::{Location, Problem, Result};
use crate::ir::eval::{Bits, Datum};
use crate::ir::{Block, IndexMap, Inst, Module, Operand, bit_mask};
use crate::syntax::print_inst;

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The arguments as the run left them.
    pub args: Vec<Argument>,
    /// What the first work-item returned, if that is a scalar.
    pub returned: Option<Argument>,
    pub printed: String,
    pub executed: u64,
    /// One for each instruction that ran, in the module's order.
    pub counts: Vec<Count>,
    pub fault: Option<Fault>,
    pub paused: Option<Paused>,
    /// It ran an operation that a correct target may round differently, such as `sin`.
    pub approximate: bool,
    /// The first instruction whose result was poison.
    pub poison: Option<Location>,
}

/// `function` is, here and below, an index into the module's functions.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub function: usize,
    pub block: Block,
    pub inst: Inst,
    pub count: u64,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub message: String,
    pub function: usize,
    pub inst: Inst,
    pub location: Location,
}

#[derive(Clone, Debug)]
pub struct Paused {
    pub function: usize,
    /// The instruction that runs next.
    pub inst: Inst,
    pub work_item: String,
    /// The name and value of each register of the function that has one.
    pub registers: Vec<(String, String)>,
}

/// How often a block was entered, and how many of its instructions ran.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BlockCount {
    pub function: String,
    pub block: String,
    pub entered: u64,
    pub executed: u64,
}

impl Outcome {
    pub fn blocks(&self, module: &Module) -> Vec<BlockCount> {
        let total = |counts: &[Count]| {
            let function = &module.functions[counts[0].function];
            BlockCount {
                function: module.header[function.global].name.to_string(),
                block: function.show(counts[0].block).to_string(),
                entered: counts[0].count,
                executed: counts.iter().map(|count| count.count).sum(),
            }
        };
        self.counts.chunk_by(|a, b| (a.function, a.block) == (b.function, b.block)).map(total).collect()
    }
}

impl Fault {
    /// The error at the source line. In machine IR it also shows the instruction.
    pub fn problem(&self, module: &Module) -> Box<Problem> {
        let (problem, function) = (Problem::error(self.location, &self.message), &module.functions[self.function]);
        if !function.is_machine() || self.inst.index() >= function.inst_count() {
            return problem;
        }
        let (name, text) = (&module.header[function.global].name, print_inst(&module.header, function, self.inst));
        problem.with_help(format!("in `@{name}`, at `{}`", text.trim()))
    }
}

impl Cpu<'_> {
    pub(super) fn outcome(
        self,
        launch: &Launch,
        first_buffer: usize,
        stop: Option<Stop>,
        max_steps: u64,
    ) -> Result<Outcome> {
        let returned = self.record.returned.as_ref().map(|Datum { ty, bits }| Argument {
            ty: Element::name(*ty).unwrap_or_default(),
            value: Some(Element { ty: *ty, signed: true }.decode(bits.low())),
            buffer: None,
        });
        let mut outcome = Outcome {
            args: self.arguments_after(launch, first_buffer)?,
            returned,
            printed: String::from_utf8_lossy(&self.record.printed).into_owned(),
            executed: self.record.executed,
            counts: self.counts(),
            approximate: self.record.approximate,
            poison: self.record.poison,
            ..Outcome::default()
        };
        match stop {
            Some(Stop::Fault(message)) => outcome.fault = Some(self.fault(message)),
            Some(Stop::OutOfSteps) => {
                outcome.fault =
                    Some(self.fault(format!("the program did not end within the limit of {max_steps} steps")));
            }
            Some(Stop::Pause) => outcome.paused = Some(self.paused()),
            _ => {}
        }
        Ok(outcome)
    }

    fn arguments_after(&self, launch: &Launch, first_buffer: usize) -> Result<Vec<Argument>> {
        let mut buffers = self.statics.list[first_buffer..].iter();
        let mut after = Vec::new();
        for argument in &launch.args {
            let element = Element::parse(&argument.ty)?;
            let value = argument.value.as_ref().map(|value| element.encode(value)).transpose()?;
            let buffer = argument.buffer.as_ref().and_then(|_| buffers.next()).map(|object| {
                let elements = object.bytes[..object.size as usize].chunks(element.size());
                elements.map(|bytes| element.decode(Bits::from_bytes(bytes).get(0, element.ty.bits()))).collect()
            });
            after.push(Argument { ty: argument.ty.clone(), value: value.map(|bits| element.decode(bits)), buffer });
        }
        Ok(after)
    }

    fn counts(&self) -> Vec<Count> {
        let codes = self.program.codes.iter().filter_map(|code| code.get());
        let steps = codes.flat_map(|code| code.steps.iter().map(|step| (code.index, step)));
        let count = |(function, step): (usize, &super::decode::Step)| {
            Some(Count { function, block: step.block, inst: step.counts_as?, count: step.count.get() })
        };
        steps.filter_map(count).filter(|count| count.count > 0).collect()
    }

    /// The instruction of the module that the current step is, or is a piece of.
    fn current(&self) -> Inst {
        let earlier = self.item.frame.code.steps.iter().rev().skip_while(|step| !std::ptr::eq(*step, self.step));
        earlier.filter_map(|step| step.counts_as).next().unwrap_or(self.step.inst)
    }

    fn fault(&self, mut message: String) -> Fault {
        // A fault on the way into a function is the call's, and one on the way out is the callee's.
        let mut frames = std::iter::once(&self.item.frame).chain(self.item.callers.last());
        let owner = frames.find(|frame| frame.code.steps.as_ptr_range().contains(&std::ptr::from_ref(self.step)));
        let code = owner.unwrap_or(&self.item.frame).code;
        let (function, inst) = (code.function(self.program), self.current());
        if (self.grid.group_count, self.grid.group_size) != ([1; 3], [1; 3]) {
            message = format!("{message} (in {})", self.describe_item());
        }
        let inst = if owner.is_some() { inst } else { code.steps[0].counts_as.unwrap_or(code.steps[0].inst) };
        let location = function.location(inst).or(self.header()[function.global].location);
        Fault { message, function: code.index, inst, location }
    }

    fn paused(&self) -> Paused {
        let (code, function) = (self.item.frame.code, self.function());
        let value_count = self.program.module.functions[code.index].value_count();
        let mut registers = IndexMap::<Operand, String>::default();
        for place in code.steps.iter().flat_map(|step| step.defs.iter().chain(&step.sources)) {
            let is_set = match place.store {
                Store::Virtual => self.item.frame.registers[place.at as usize / 64] != JUNK,
                Store::Part | Store::Physical => place.width == 1 || self.read(place) != JUNK & bit_mask(place.width),
                _ => false,
            };
            if is_set && place.operand.value().is_none_or(|value| value.index() < value_count) {
                registers.entry(place.operand).or_insert_with(|| self.show(&self.read_datum(place)));
            }
        }
        let registers = registers.into_iter().map(|(name, value)| (function.show(name).to_string(), value)).collect();
        Paused { function: code.index, inst: self.current(), work_item: self.describe_item(), registers }
    }

    fn show(&self, datum: &Datum) -> String {
        let Datum { ty, bits } = datum;
        if ty.is_vector() {
            let plain = Datum { ty: self.header().layout().pointer_as_int(*ty), bits: bits.clone() };
            let lane = |lane| self.show(&Datum { ty: ty.element(), bits: plain.lane(lane).bits });
            return format!("<{}>", (0..ty.lanes()).map(lane).collect::<Vec<_>>().join(", "));
        }
        if ty.is_aggregate() {
            let leaves = self.header().leaves(*ty).into_iter().take(32);
            let leaves = leaves.map(|leaf| {
                self.show(&Datum {
                    ty: leaf.ty,
                    bits: bits.field(leaf.offset as u32 * 8, self.header().bits_of(leaf.ty)),
                })
            });
            return format!("{{ {} }}", leaves.collect::<Vec<_>>().join(", "));
        }
        match Element::name(*ty).map(|_| Element { ty: *ty, signed: true }.decode(bits.low())) {
            Some(Number::Float(number)) => format!("{number:?}"),
            Some(number) => number.to_string(),
            None if ty.is_pointer() => format!("{:#x}", bits.low()),
            None => bits.words().iter().rfold("0x".into(), |text, word| format!("{text}{word:016x}")),
        }
    }
}
