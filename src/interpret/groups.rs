//! Work-groups. They run one after another. Within one, each work-item runs until it ends or waits for the others, so
//! memory is sequentially consistent and the order of its accesses does not depend on the pipeline's step.

use std::rc::Rc;

use super::cpu::{State, WorkItem};
use super::decode::Code;
use super::{Cpu, JUNK, Run, Stop, fault};
use crate::ir::eval::{Bits, Datum};
use crate::ir::{Memory, Opcode, op};

pub const WARP_SIZE: u64 = 32;

pub(super) struct Grid {
    pub group_count: [u64; 3],
    pub group_size: [u64; 3],
    /// The number of the group that is running.
    pub group: u64,
}

/// Who waits for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    Group,
    /// These lanes of the work-item's warp, or those of them that are still running.
    Warp(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Meeting {
    party: Party,
    /// `None` for a plain barrier, which is over when all have arrived.
    value: Option<u64>,
}

fn coordinate(number: u64, sizes: [u64; 3], dimension: usize) -> u64 {
    number / sizes[..dimension].iter().product::<u64>() % sizes[dimension]
}

impl<'a> Cpu<'a> {
    /// The answer to one of the queries from [`op::LOCAL_ID`] to [`op::GLOBAL_SIZE`].
    pub fn position(&self, query: Opcode, dimension: u64) -> u64 {
        let Grid { group_count, group_size, group } = self.grid;
        let at = dimension as usize;
        match query {
            _ if dimension > 2 => matches!(query, op::LOCAL_SIZE | op::GROUP_COUNT | op::GLOBAL_SIZE).into(),
            op::LOCAL_ID => coordinate(self.item.number, group_size, at),
            op::LOCAL_SIZE => group_size[at],
            op::GROUP_ID => coordinate(group, group_count, at),
            op::GROUP_COUNT => group_count[at],
            op::GLOBAL_SIZE => group_count[at] * group_size[at],
            _ => self.position(op::GROUP_ID, dimension) * group_size[at] + self.position(op::LOCAL_ID, dimension),
        }
    }

    /// The work-item's number in its group, with the first dimension varying fastest.
    pub fn item_number(&self) -> u64 {
        self.item.number
    }

    /// Waits, once the instruction is done, until the whole group has reached it.
    pub fn barrier(&mut self) -> Run {
        self.item.state = State::Waiting(Meeting { party: Party::Group, value: None });
        Ok(())
    }

    /// Waits for a party, and gives the value that each member brought, by its number in the group or warp. The
    /// instruction starts over after the wait, so it must call this before it changes anything.
    pub fn exchange(&mut self, party: Party, value: u64) -> Run<Rc<[Option<u64>]>> {
        self.item.received.take().ok_or_else(|| {
            self.item.state = State::Waiting(Meeting { party, value: Some(value) });
            Stop::Wait
        })
    }

    pub(super) fn describe_item(&self) -> String {
        let show = |query, sizes: [u64; 3]| match [0, 1, 2].map(|dimension| self.position(query, dimension)) {
            [x, ..] if sizes[1..] == [1, 1] => x.to_string(),
            [x, y, z] => format!("({x}, {y}, {z})"),
        };
        let (item, group) = (show(op::LOCAL_ID, self.grid.group_size), show(op::GROUP_ID, self.grid.group_count));
        format!("work-item {item} of group {group}")
    }

    pub(super) fn run_grid(&mut self, entry: &'a Code, arguments: &[Datum]) -> Run {
        let shared = self.statics.list.iter().enumerate().filter(|(_, object)| object.memory == Memory::Shared);
        let shared: Vec<usize> = shared.filter(|(_, object)| object.name.starts_with('@')).map(|it| it.0).collect();
        for group in 0..self.grid.group_count.iter().product() {
            self.grid.group = group;
            for &index in shared.iter().filter(|_| group > 0) {
                self.statics.list[index].bytes.fill(JUNK as u8);
                self.charge(self.statics.list[index].size);
            }
            self.run_group(entry, arguments)?;
        }
        Ok(())
    }

    fn run_group(&mut self, entry: &'a Code, arguments: &[Datum]) -> Run {
        let size = self.grid.group_size.iter().product();
        let mut parked = Vec::new();
        for number in 0..size {
            self.item = WorkItem::new(number, entry);
            self.start_item(arguments)?;
            self.take_turn(&mut parked)?;
        }
        while !parked.is_empty() {
            self.release(&mut parked, size)?;
            for (item, step) in std::mem::take(&mut parked) {
                (self.item, self.step) = (item, step);
                self.take_turn(&mut parked)?;
            }
        }
        Ok(())
    }

    fn start_item(&mut self, arguments: &[Datum]) -> Run {
        self.step = &self.item.frame.code.steps[0];
        match self.abi() {
            Some(abi) => self.deliver_arguments(abi, &self.header().prototype(self.function()).signature, arguments)?,
            None => self.item.frame.arguments = arguments.to_vec(),
        }
        self.enter(false)
    }

    fn take_turn(&mut self, parked: &mut Vec<Parked<'a>>) -> Run {
        if matches!(self.item.state, State::Running) {
            self.fill_query_variables();
            self.run_item()?;
        }
        if !matches!(self.item.state, State::Finished) {
            let idle = WorkItem::new(0, self.item.frame.code);
            parked.push((std::mem::replace(&mut self.item, idle), self.step));
        }
        Ok(())
    }

    /// SPIR-V keeps a work-item's position in variables.
    fn fill_query_variables(&mut self) {
        for &(index, query, ty) in &self.program.query_variables {
            let lanes = (0..ty.lanes()).map(|lane| self.position(query, lane.into()).into());
            Bits::join(ty.element_bits(), lanes).to_bytes(&mut self.statics.list[index].bytes);
        }
    }

    /// Lets every work-item go on that can. If none can, the first one's wait is the fault.
    fn release(&mut self, parked: &mut Vec<Parked<'a>>, size: u64) -> Run {
        for warp in parked.chunk_by_mut(|a, b| a.0.number / WARP_SIZE == b.0.number / WARP_SIZE) {
            for index in 0..warp.len() {
                if let Some(party @ Party::Warp(lanes)) = party_of(&warp[index]) {
                    meet(warp, party, WARP_SIZE, &|number| lanes >> (number % WARP_SIZE) & 1 != 0);
                }
            }
        }
        let first = parked[0].1;
        let arrived =
            parked.iter().filter(|it| party_of(it) == Some(Party::Group) && std::ptr::eq(it.1, first)).count();
        if arrived as u64 == size {
            meet(parked, Party::Group, size, &|_| true);
        }
        for (item, _) in parked.iter_mut().filter(|(item, _)| matches!(item.state, State::Yielded)) {
            item.state = State::Running;
        }
        if parked.iter().any(|(item, _)| matches!(item.state, State::Running)) {
            return Ok(());
        }
        let party = party_of(&parked[0]);
        (self.item, self.step) = parked.swap_remove(0);
        match party {
            Some(Party::Warp(_)) => fault("not every lane in the mask reaches this warp operation"),
            _ => fault(format!("only {arrived} of the group's {size} work-items reach this barrier")),
        }
    }
}

/// A work-item that is not running, and the step that it stopped at.
type Parked<'a> = (WorkItem<'a>, &'a super::decode::Step);

fn party_of((item, _): &Parked) -> Option<Party> {
    if let State::Waiting(meeting) = item.state { Some(meeting.party) } else { None }
}

/// If all members of a party have arrived, gives each what the others brought.
fn meet(parked: &mut [Parked], party: Party, size: u64, is_member: &dyn Fn(u64) -> bool) {
    if parked.iter().any(|it| is_member(it.0.number) && party_of(it) != Some(party)) {
        return;
    }
    let mut values = vec![None; size as usize];
    for (item, _) in parked.iter().filter(|it| party_of(it) == Some(party)) {
        if let State::Waiting(meeting) = item.state {
            values[(item.number % size) as usize] = meeting.value;
        }
    }
    let values: Rc<[Option<u64>]> = values.into();
    for (item, _) in parked.iter_mut().filter(|it| party_of(it) == Some(party)) {
        item.received = values[(item.number % size) as usize].map(|_| values.clone());
        item.state = State::Running;
    }
}
