//! Sets a run up from a launch.

use std::borrow::Cow;

use super::cpu::{Pending, Record, WorkItem};
use super::groups::Grid;
use super::launch::{Element, refuse};
use super::memory::{Objects, STATICS};
use super::program::Program;
use super::{Argument, Cpu, Launch, Outcome, Stop};
use crate::diagnostic::{Location, Problem, Result};
use crate::ir::eval::{Bits, Datum};
use crate::ir::{Align, DataLayout, Header, Memory, Module, Parameter, bit_mask, sign_extend};
use crate::pipeline::Target;

const DEFAULT_MAX_STEPS: u64 = 50_000_000;
const LARGEST_GROUP: u64 = 1024;

/// Runs a launch to its end, or for `pause_after` instructions. An error means that the launch does not fit the
/// module; what goes wrong in the program is the outcome's [`Fault`](super::outcome::Fault).
pub fn run(module: &Module, target: &dyn Target, launch: &Launch, pause_after: Option<u64>) -> Result<Outcome> {
    let grid = grid(launch)?;
    let entry = launch.function(module)?;
    let header = with_layout(&module.header, target);
    let (mut program, mut statics) = (Program::new(module, &header, target), Objects::new(STATICS));
    program.load_globals(&mut statics).map_err(before_start)?;

    let (global, parameters) = (&module.header[entry.global], &module.header.prototype(entry).signature.parameters);
    if parameters.len() != launch.args.len() {
        let (wanted, given) = (parameters.len(), launch.args.len());
        let message = format!("`{}` takes {wanted} argument(s), but the launch has {given}", global.name);
        return Err(Problem::error(global.location, message));
    }
    let first_buffer = statics.list.len();
    let mut arguments = Vec::new();
    for (index, (argument, parameter)) in launch.args.iter().zip(parameters).enumerate() {
        let name = format!("argument {index}");
        let bits = pass(&program, &mut statics, &name, argument, parameter)
            .map_err(|problem| Problem::error(global.location, format!("{name}: {}", problem.message)))?;
        arguments.push(Datum::new(parameter.ty, bits & bit_mask(header.bits_of(parameter.ty))));
    }

    let code = program.code(entry.global).expect("the entry point has a body");
    let max_steps = launch.max_steps.unwrap_or(DEFAULT_MAX_STEPS);
    let mut cpu = Cpu {
        program: &program,
        statics,
        grid,
        item: WorkItem::new(0, code),
        step: &code.steps[0],
        pending: Pending::default(),
        record: Record::default(),
        fuel: max_steps,
        pause_after: pause_after.unwrap_or(u64::MAX),
        frame_bytes: 0,
        noise: 1,
    };
    let stop = cpu.run_grid(code, &arguments).err();
    cpu.outcome(launch, first_buffer, stop, max_steps)
}

/// A module that states no data layout will get the target's.
fn with_layout<'a>(header: &'a Header, target: &dyn Target) -> Cow<'a, Header> {
    let mut header = Cow::Borrowed(header);
    if header.layout().text.is_empty()
        && let Some(layout) = DataLayout::parse(target.data_layout())
    {
        header.to_mut().set_layout(layout);
    }
    header
}

fn before_start(stop: Stop) -> Box<Problem> {
    Problem::error(Location::UNKNOWN, if let Stop::Fault(message) = stop { message } else { String::new() })
}

fn grid(launch: &Launch) -> Result<Grid> {
    let dimensions = |name: &str, sizes: &[u64], limit: u64| {
        let total = sizes.iter().fold(1, |total: u64, &size| total.saturating_mul(size));
        if sizes.len() > 3 || !(1..=limit).contains(&total) {
            return refuse(format!("`{name}` must be up to three numbers whose product is from 1 to {limit}"));
        }
        Ok([0, 1, 2].map(|dimension| sizes.get(dimension).copied().unwrap_or(1)))
    };
    Ok(Grid {
        group_count: dimensions("groups", &launch.groups, u32::MAX.into())?,
        group_size: dimensions("group_size", &launch.group_size, LARGEST_GROUP)?,
        group: 0,
    })
}

/// The bits that a parameter gets: a scalar's own, or the address of a new buffer.
fn pass(
    program: &Program,
    statics: &mut Objects,
    name: &str,
    argument: &Argument,
    parameter: &Parameter,
) -> Result<u64> {
    let (element, ty) = (Element::parse(&argument.ty)?, parameter.ty);
    match (&argument.value, &argument.buffer, ty.space()) {
        (None, Some(buffer), Some(space)) => {
            let memory = program.memory(space);
            let home = if memory == Memory::Generic { Memory::Global } else { memory };
            let size = (buffer.len() * element.size()) as u64;
            let object = statics.add(name.into(), home, size, Align::natural(256)).map_err(before_start)?;
            for (number, bytes) in buffer.iter().zip(object.bytes.chunks_mut(element.size())) {
                Bits::from(element.encode(number)?).to_bytes(bytes);
            }
            Ok(program.cast(object.base, Memory::Generic, memory))
        }
        // An integer of another width will do, so that one launch serves for 32-bit and 64-bit `size_t`.
        (Some(value), None, _) if element.ty == ty || element.ty.is_int() && (ty.is_int() || ty.is_pointer()) => {
            if ty.bits() > 64 {
                return refuse(format!("a launch cannot give a value of type {ty}"));
            }
            let bits = element.encode(value)?;
            Ok(if element.signed { sign_extend(bits, element.ty.bits()) as u64 } else { bits })
        }
        (Some(_), None, _) => refuse(format!("the parameter has type {ty}, not {}", argument.ty)),
        (None, Some(_), None) => refuse(format!("the parameter has type {ty}, so it takes a `value`, not a `buffer`")),
        _ => refuse("it needs either a `value` or a `buffer`".into()),
    }
}
