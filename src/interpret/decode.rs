//! Turns a function into a flat list of steps, each with its meaning looked up and its operands located.

use std::cell::Cell;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::compute::AddressSum;
use super::program::Program;
use super::{Cpu, Meaning, Run, Stop, fault, library, operations};
use crate::ir::eval::{Bits, Operation};
use crate::ir::{
    Attributes, Block, Constant, Flags, Function, Inst, Memory, Opcode, Operand, Part, Predicate, Register,
};
use crate::ir::{Traits, Type, Value, bit_mask, op};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Store {
    /// A whole virtual register, from a word of the frame.
    Virtual,
    /// A part of one.
    Part,
    Physical,
    /// A physical register as the packet so far has left it.
    Forwarded,
    /// `number` is the value.
    Constant,
    /// `number` is an index into [`Code::wide_constants`].
    WideConstant,
    /// The address of a slot, plus `number`.
    Slot,
}

/// Where an operand's bits are.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub operand: Operand,
    pub store: Store,
    pub ty: Type,
    /// The type with pointers as integers.
    pub plain: Type,
    /// The first bit in the register file, or the slot's number.
    pub at: u32,
    pub width: u32,
    pub number: u64,
}

pub enum Action {
    /// A pure operation on scalars of at most 64 bits.
    Scalar,
    /// A `getelementptr` of one pointer.
    Address(AddressSum),
    Call(fn(&mut Cpu) -> Run),
    Fault(String),
}

pub struct Step {
    pub inst: Inst,
    /// The instruction that it counts as. Of the steps that a built-in expands to, only the first counts.
    pub counts_as: Option<Inst>,
    pub block: Block,
    pub action: Action,
    pub operation: Operation,
    pub defs: Vec<Place>,
    pub sources: Vec<Place>,
    pub attributes: Attributes,
    /// The memory that its address space stands for.
    pub memory: Memory,
    /// It belongs to a packet or to a block's phis, whose writes all wait until each has read its sources.
    pub is_parallel: bool,
    /// The next step runs together with it.
    pub joins_next: bool,
    pub is_terminator: bool,
    pub count: Cell<u64>,
}

#[derive(Default)]
pub struct Code {
    /// Its place among the module's functions.
    pub index: usize,
    /// The function with its built-ins spelled out, if it calls any.
    expanded: Option<Function>,
    pub steps: Vec<Step>,
    /// The first step of each block.
    pub starts: Vec<u32>,
    /// The first word of each virtual register.
    pub registers: FxHashMap<Value, u32>,
    pub words: u32,
    pub wide_constants: Vec<Bits>,
    /// Enough for the stack arguments of any call that it makes.
    pub outgoing_bytes: u64,
    /// It may reach a byte through the aligned word around it, as machine code and the loops for narrow atomics do.
    pub reads_whole_words: bool,
}

impl Code {
    pub fn new(program: &Program, index: usize) -> Code {
        let original = &program.module.functions[index];
        let expanded = library::expand_builtins(program, original);
        let function = expanded.as_ref().unwrap_or(original);
        let code = Code { index, starts: vec![0; function.block_count()], ..Code::default() };
        let mut decoder = Decoder { program, function, code };
        for block in function.blocks() {
            decoder.code.starts[block.index()] = decoder.code.steps.len() as u32;
            function.insts(block).for_each(|inst| decoder.add_step(inst));
        }
        let mut code = decoder.code;
        if let Some(expanded) = &expanded {
            code.count_expansions_once(original, expanded);
        }
        Code { expanded, ..code }
    }

    pub fn function<'a>(&'a self, program: &Program<'a>) -> &'a Function {
        self.expanded.as_ref().unwrap_or(&program.module.functions[self.index])
    }

    fn count_expansions_once(&mut self, original: &Function, expanded: &Function) {
        let calls = original.all_insts().filter(|&inst| expanded.is_removed(inst));
        let mut calls: FxHashMap<_, _> = calls.map(|call| (original.location(call), call)).collect();
        for step in self.steps.iter_mut().filter(|step| step.inst.index() >= original.inst_count()) {
            step.counts_as = calls.remove(&expanded.location(step.inst));
        }
    }
}

impl Program<'_> {
    pub fn physical(&self, register: Register) -> Place {
        let ty = (self.target.instruction_set().register_type)(register);
        let cell = self.semantics.first_cell(register).unwrap_or_else(|| self.target.units(register).trailing_zeros());
        let store = if self.semantics.is_forwarded(register) { Store::Forwarded } else { Store::Physical };
        Place { operand: register.into(), store, ty, plain: ty, at: cell * 32, width: ty.bits(), number: 0 }
    }

    /// The first bit of a part of a register.
    pub fn part_start(&self, ty: Type, part: Part) -> u32 {
        self.target.part_lanes(ty, part).trailing_zeros() * (ty.bits() / self.target.lane_count(ty).max(1))
    }
}

impl Place {
    fn read_as(&mut self, ty: Type) {
        let is_number = matches!(self.store, Store::Constant | Store::Slot);
        self.width = if is_number { ty.bits() } else { self.width.min(ty.bits()) };
        (self.ty, self.plain) = (ty, ty);
        if self.store == Store::Constant {
            self.number &= bit_mask(self.width);
        }
    }

    fn is_narrow_scalar(&self) -> bool {
        (self.plain.is_int() || self.plain.is_float()) && self.width <= 64
    }
}

struct Decoder<'a> {
    program: &'a Program<'a>,
    function: &'a Function,
    code: Code,
}

impl<'a> Decoder<'a> {
    fn add_step(&mut self, inst: Inst) {
        let (function, attributes) = (self.function, self.function.attributes(inst));
        let is_phi = |inst| function.opcode(inst) == op::PHI;
        let joins_previous = |inst| is_phi(inst) || function.flags(inst).contains(Flags::BUNDLED);
        let joins_next = function.next(inst).is_some_and(joins_previous);
        let mut step = Step {
            inst,
            counts_as: Some(inst),
            block: function.block_of(inst),
            action: Action::Scalar,
            operation: function.opcode(inst).into(),
            defs: Vec::new(),
            sources: Vec::new(),
            attributes,
            memory: self.program.memory(attributes.space),
            is_parallel: joins_next || joins_previous(inst),
            joins_next,
            is_terminator: function.next(inst).is_none(),
            count: Cell::new(0),
        };
        if let Err(Stop::Fault(message)) = self.decode(&mut step) {
            step.action = Action::Fault(message);
        }
        if let Some(signature) = function.call_signature(inst) {
            let size = |ty| self.program.header.size_of(ty).saturating_add(16) & !7;
            let sizes = signature.parameters.iter().map(|parameter| size(parameter.ty).max(size(parameter.pointee)));
            self.code.outgoing_bytes = self.code.outgoing_bytes.max(sizes.fold(0, u64::saturating_add));
        }
        self.code.reads_whole_words |= function.is_machine() || attributes.is_atomic();
        self.code.steps.push(step);
    }

    fn decode(&mut self, step: &mut Step) -> Run {
        let function = self.function;
        let (meaning, sources) = self.meaning(step.inst);
        let is_shared = !matches!(meaning, Meaning::Custom(_));
        for &source in sources.iter().filter(|_| !matches!(meaning, Meaning::Nothing)) {
            match source {
                Operand::Predicate(predicate) if is_shared => step.operation.predicate = predicate,
                Operand::Keyword(_) | Operand::Type(_) if is_shared => {}
                _ => step.sources.push(self.place(source)?),
            }
        }
        step.defs = function.defs(step.inst).iter().map(|&def| self.place(def)).collect::<Run<_>>()?;
        let compare = |predicate: Predicate| if predicate.is_float() { op::FCMP } else { op::ICMP };
        step.action = match meaning {
            Meaning::Same(opcode) => self.shared(step, opcode, None, None),
            Meaning::Typed(opcode, result, source) => self.shared(step, opcode, Some(result), Some(source)),
            Meaning::Compare(predicate, source) => {
                step.operation.predicate = predicate;
                self.shared(step, compare(predicate), None, source)
            }
            Meaning::Nothing => Action::Call(|_| Ok(())),
            Meaning::Custom(run) => Action::Call(run),
            Meaning::Unknown => return fault(format!("the interpreter cannot run {}", function.info(step.inst).name)),
        };
        Ok(())
    }

    /// An instruction's meaning, and the sources that it applies to.
    fn meaning(&self, inst: Inst) -> (Meaning, &'a [Operand]) {
        let (program, sources) = (self.program, self.function.sources(inst));
        match (self.function.opcode(inst), sources) {
            (op::CALL, [Operand::Global(_, callee, 0), _, arguments @ ..])
                if program.header[*callee].is_declaration()
                    && let name = &program.header[*callee].name
                    && let Some(meaning) = program.semantics.intrinsic(name).or_else(|| library::intrinsic(name)) =>
            {
                (meaning, arguments)
            }
            (op::CALL, [callee, _, arguments @ ..])
                if let Some(Constant::InlineAsm { text, .. }) = self.function.constants.get(*callee) =>
            {
                let is_barrier = text.trim().is_empty() && self.function.defs(inst).is_empty();
                let refusal = Meaning::Custom(|_| fault("the interpreter cannot run inline assembly"));
                (
                    if is_barrier { Meaning::Nothing } else { program.semantics.inline_assembly().unwrap_or(refusal) },
                    arguments,
                )
            }
            (opcode, _) if opcode.is_target() => (program.semantics.meaning(self.function, inst), sources),
            (opcode, _) => (Meaning::Same(opcode), sources),
        }
    }

    fn shared(&self, step: &mut Step, opcode: Opcode, result: Option<Type>, source: Option<Type>) -> Action {
        step.operation.opcode = opcode;
        let info = &op::ROWS[usize::from(opcode.0)];
        if let (Some(ty), Some(def)) = (result, step.defs.first_mut()) {
            def.read_as(ty);
        }
        let is_immediate = |place: &Place| place.operand.imm().is_some();
        let values = step.sources.iter().skip(usize::from(opcode == op::SELECT)).filter(|place| !is_immediate(place));
        let neighbour = values.chain(&step.defs).next().map(|place| place.plain).filter(|ty| !ty.is_vector());
        let takes_numbers = info.shape.contains('#') || info.traits.intersects(Traits::PSEUDO | Traits::CALL);
        for place in &mut step.sources {
            let fitting = neighbour.filter(|ty| is_immediate(place) && !takes_numbers && (1..=64).contains(&ty.bits()));
            if let Some(ty) = source.or(fitting) {
                place.read_as(ty);
            }
        }
        let is_scalar = step.defs.len() == 1 && step.defs.iter().chain(&step.sources).all(Place::is_narrow_scalar);
        match operations::special(opcode) {
            Some(run) => Action::Call(run),
            None if is_scalar && opcode == op::GEP && step.sources.len() > 1 => {
                let indices = step.sources[1..].iter().map(|index| index.number);
                Action::Address(AddressSum::new(self.program.header, step.attributes.ty, indices))
            }
            None if is_scalar && operations::is_elementwise(opcode) && step.sources.len() <= 3 => Action::Scalar,
            None => Action::Call(operations::compute),
        }
    }

    fn place(&mut self, operand: Operand) -> Run<Place> {
        let program = self.program;
        let ty = match operand {
            Operand::Imm(_) => Type::I64,
            Operand::Slot(..) => Type::pointer(program.header.layout().alloca_space),
            _ => self.function.ty(operand),
        };
        let (plain, width) = (program.header.layout().pointer_as_int(ty), program.width(ty)?);
        let place = |store, at, number| Place { operand, store, ty, plain, at, width, number };
        Ok(match operand {
            Operand::Value(value) => place(Store::Virtual, self.first_bit(value)?, 0),
            Operand::Part(value, part) => {
                place(Store::Part, self.first_bit(value)? + program.part_start(self.function.ty(value), part), 0)
            }
            Operand::Register(register) => program.physical(register),
            Operand::Slot(slot, offset) => place(Store::Slot, slot.index() as u32, offset as u64),
            _ => {
                let bits = program.constant(&self.function.constants, operand)?.bits;
                if width <= 64 {
                    return Ok(place(Store::Constant, 0, bits.low()));
                }
                self.code.wide_constants.push(bits);
                place(Store::WideConstant, 0, self.code.wide_constants.len() as u64 - 1)
            }
        })
    }

    fn first_bit(&mut self, value: Value) -> Run<u32> {
        if let Some(word) = self.code.registers.get(&value) {
            return Ok(word * 64);
        }
        let word = self.code.words;
        if word > 1 << 24 {
            return fault("out of memory: the function's values are too large to run with");
        }
        self.code.words += self.program.width(self.function.ty(value))?.div_ceil(64).max(1);
        self.code.registers.insert(value, word);
        Ok(word * 64)
    }
}
