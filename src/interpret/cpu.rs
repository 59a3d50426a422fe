//! The machine that runs one work-item at a time, and its main loop.

use std::rc::Rc;

use cranelift_entity::EntityRef;

use super::calls::Call;
use super::decode::{Action, Code, Place, Step};
use super::groups::{Grid, Meeting};
use super::memory::{Access, LOCALS, Object, Objects};
use super::program::Program;
use super::{JUNK, Run, Stop, fault};
use crate::diagnostic::Location;
use crate::ir::eval::{self, Bits, Datum, Scalar, Undefined, float};
use crate::ir::{Block, Flags};

/// One call in progress.
pub(super) struct Frame<'a> {
    pub code: &'a Code,
    /// The index of the next step.
    pub next: usize,
    pub previous_block: Option<Block>,
    pub registers: Vec<u64>,
    pub arguments: Vec<Datum>,
    pub parcels: Vec<Datum>,
    pub slots: Vec<u64>,
    /// Where offset 0 of its laid-out slots is.
    pub base: u64,
    /// The buffer that holds its variadic arguments.
    pub variadic: u64,
    /// How many of the work-item's locals are its callers'.
    pub outer_locals: usize,
    /// The physical registers as they were on entry.
    pub saved: Vec<u64>,
    /// The call that it waits for, and whether it returns when that does.
    pub calling: Option<(&'a Step, bool)>,
}

impl<'a> Frame<'a> {
    pub fn new(code: &'a Code, arguments: Vec<Datum>, outer_locals: usize) -> Frame<'a> {
        Frame {
            code,
            next: 0,
            previous_block: None,
            registers: vec![JUNK; code.words as usize],
            arguments,
            parcels: Vec::new(),
            slots: Vec::new(),
            base: 0,
            variadic: 0,
            outer_locals,
            saved: Vec::new(),
            calling: None,
        }
    }
}

pub(super) enum State {
    Running,
    /// It has polled memory for a while, so the others get a turn.
    Yielded,
    Waiting(Meeting),
    Finished,
}

pub(super) struct WorkItem<'a> {
    /// Its number in its group.
    pub number: u64,
    pub state: State,
    pub frame: Frame<'a>,
    pub callers: Vec<Frame<'a>>,
    pub physical: Vec<u64>,
    pub locals: Objects,
    pub stack: Object,
    /// What the others brought to the meeting that it waited for.
    pub received: Option<Rc<[Option<u64>]>>,
    pub polls: u32,
}

impl<'a> WorkItem<'a> {
    pub fn new(number: u64, entry: &'a Code) -> WorkItem<'a> {
        WorkItem {
            number,
            state: State::Running,
            frame: Frame::new(entry, Vec::new(), 0),
            callers: Vec::new(),
            physical: Vec::new(),
            locals: Objects::new(LOCALS),
            stack: Object::stack(),
            received: None,
            polls: 0,
        }
    }
}

/// Where control goes after an instruction or a packet, if not straight on.
pub(super) enum Flow {
    Jump(Block),
    Return(Vec<Datum>),
}

/// What an instruction or a packet has asked for, which happens when it ends.
#[derive(Default)]
pub(super) struct Pending<'a> {
    pub any: bool,
    pub writes: Vec<(Place, Bits)>,
    pub stores: Vec<(Access, Bits)>,
    pub flow: Option<Flow>,
    pub call: Option<Call<'a>>,
}

/// What a run leaves behind, besides memory.
#[derive(Default)]
pub(super) struct Record {
    pub executed: u64,
    pub printed: Vec<u8>,
    /// What the first work-item returned.
    pub returned: Option<Datum>,
    /// It ran an operation that a correct target may round differently.
    pub approximate: bool,
    /// The first instruction whose result was poison.
    pub poison: Option<Location>,
}

/// The running program, as the meaning of an instruction sees it.
pub struct Cpu<'a> {
    pub(super) program: &'a Program<'a>,
    pub(super) statics: Objects,
    pub(super) grid: Grid,
    pub(super) item: WorkItem<'a>,
    pub(super) step: &'a Step,
    pub(super) pending: Pending<'a>,
    pub(super) record: Record,
    /// How many more steps may run. Copying and allocating memory count too.
    pub(super) fuel: u64,
    pub(super) pause_after: u64,
    /// The bytes in the frames of all work-items.
    pub(super) frame_bytes: u64,
    pub(super) noise: u64,
}

impl Cpu<'_> {
    /// Runs the current work-item until it ends or has to wait.
    pub(super) fn run_item(&mut self) -> Run {
        let mut in_packet = false;
        while in_packet || matches!(self.item.state, State::Running) {
            let code = self.item.frame.code;
            let step = &code.steps[self.item.frame.next];
            (self.step, in_packet) = (step, step.joins_next);
            if self.record.executed == self.pause_after && step.counts_as.is_some() {
                return Err(Stop::Pause);
            }
            if self.fuel == 0 {
                return Err(Stop::OutOfSteps);
            }
            self.fuel -= 1;
            match self.execute(step) {
                Err(Stop::Wait) => return Ok(()),
                other => other?,
            }
            step.count.set(step.count.get() + 1);
            self.record.executed += step.counts_as.is_some() as u64;
            self.item.frame.next += 1;
            if !step.joins_next && (self.pending.any || step.is_terminator) {
                self.settle()?;
            }
        }
        Ok(())
    }

    #[inline]
    fn execute(&mut self, step: &Step) -> Run {
        match &step.action {
            Action::Scalar => {
                let mut sources = [Scalar { ty: step.defs[0].plain, bits: 0 }; 3];
                for (scalar, place) in sources.iter_mut().zip(&step.sources) {
                    *scalar = Scalar { ty: place.plain, bits: self.read(place) };
                }
                if sources[0].ty.is_float() {
                    self.note_rounding();
                }
                let bits = match eval::scalar(step.operation, step.defs[0].plain, &sources) {
                    Err(Undefined::Poison) => self.poison(),
                    other => other?,
                };
                self.write(&step.defs[0], bits);
            }
            Action::Address(sum) => {
                let index = |at: usize| (self.read(&step.sources[at + 1]), step.sources[at + 1].width);
                self.write(&step.defs[0], sum.apply(self.read(&step.sources[0]), index));
            }
            Action::Call(run) => return run(self),
            Action::Fault(message) => return fault(message.as_str()),
        }
        Ok(())
    }

    /// Ends a packet: its results and stores appear, and then control moves.
    fn settle(&mut self) -> Run {
        self.pending.any = false;
        for index in 0..self.pending.writes.len() {
            let (place, bits) = self.pending.writes[index].clone();
            self.write_now(&place, &bits);
        }
        self.pending.writes.clear();
        for (access, bits) in std::mem::take(&mut self.pending.stores) {
            bits.to_bytes(self.reach(access, true)?);
        }
        match (self.pending.flow.take(), self.pending.call.take()) {
            (Some(Flow::Return(_)), Some(call)) => self.make_call(call, true),
            (Some(Flow::Return(results)), None) => self.finish_call(results),
            (None, _) if self.step.is_terminator => fault("control runs off the end of the block"),
            (flow, call) => {
                if let Some(Flow::Jump(block)) = flow {
                    let frame = &mut self.item.frame;
                    frame.previous_block = Some(self.step.block);
                    frame.next = frame.code.starts[block.index()] as usize;
                }
                call.map_or(Ok(()), |call| self.make_call(call, false))
            }
        }
    }

    /// Notes whether the current operation lets a target choose how to round.
    pub(super) fn note_rounding(&mut self) {
        let licences = Flags::ARCP | Flags::CONTRACT | Flags::AFN | Flags::REASSOC | Flags::NSZ;
        self.record.approximate |=
            float::is_approximate(self.step.operation.opcode) || self.step.attributes.flags.intersects(licences);
    }

    /// A result for an operation that has none.
    pub(super) fn poison(&mut self) -> u64 {
        self.record.poison = self.record.poison.or(Some(self.function().location(self.step.inst)));
        JUNK
    }

    /// Unspecified bits. They differ from one time to the next, but not from run to run.
    pub fn junk(&mut self) -> u64 {
        self.noise = self.noise.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(0x1405_7B7E_F767_814F);
        self.noise ^ self.noise >> 32
    }

    /// Counts work on memory against the step limit, so that no single step can take long.
    pub(super) fn charge(&mut self, bytes: u64) {
        self.fuel = self.fuel.saturating_sub(bytes / 64);
    }
}
