//! From text and options to a driver that is ready to run.

use std::sync::Arc;

use crate::diagnostic::{Location, Problem, Result};
use crate::ir::{Header, Module};
use crate::passes::generic::check_types;
use crate::passes::machine::check_written;
use crate::pipeline::{Driver, Options, Schedule, Target, settle};
use crate::syntax::{self, Parsed, Stamp};
use crate::targets;

const DEFAULT_LEVEL: u8 = 2;

pub fn open(text: &str, options: &Options) -> Result<Driver> {
    schedule(text, read(text, options)?, options)
}

/// For the interpreter, which needs no target to run LLVM IR: where none is named, no pass is scheduled.
pub fn open_to_run(text: &str, options: &Options) -> Result<Driver> {
    let parsed = read(text, options)?;
    if parsed.stamp.is_some() || has_target(&parsed.module, options) || options.stop_after.is_some() {
        return schedule(text, parsed, options);
    }
    let any = targets::variants().next().map(|(_, variant)| variant.name.to_owned());
    schedule(text, parsed, &Options { triple: any, stop_before: Some("retarget".to_owned()), ..options.clone() })
}

fn read(text: &str, options: &Options) -> Result<Parsed> {
    syntax::parse(text, &|stamp| Ok(stamped_target(stamp, options)?.instruction_set()))
}

fn has_target(module: &Module, options: &Options) -> bool {
    options.triple.is_some() || options.architecture.is_some() || targets::family_of(&module.header.triple).is_some()
}

fn schedule(text: &str, parsed: Parsed, options: &Options) -> Result<Driver> {
    let Parsed { mut module, mut warnings, stamp } = parsed;
    let target = match &stamp {
        Some(stamp) => stamped_target(stamp, options)?,
        None => chosen_target(text, &module, options)?,
    };
    // LLVM IR gets the target's layout in `retarget`, which machine IR is past.
    if stamp.is_some() && module.header.layout().text.is_empty() {
        let layout = crate::ir::DataLayout::parse(target.data_layout()).unwrap_or_default();
        Arc::make_mut(&mut module.header).set_layout(layout);
    }
    let level = options.level.or(stamp.as_ref().map(|stamp| stamp.level)).unwrap_or(DEFAULT_LEVEL);
    let settings = settle(options, level, &*target, targets::every_pass, &mut warnings)?;
    let schedule = Schedule::new(target, settings, options, stamp.as_ref())?;
    if stamp.is_some() {
        schedule.check_properties(&module)?;
        check_types(&module, &*schedule.target)?;
        module.functions.iter().try_for_each(|function| check_written(&*schedule.target, function))?;
    }
    Ok(Driver::new(schedule, module, warnings))
}

/// `--mtriple` wins over the input's triple, and `--march` replaces the first word of either.
fn chosen_triple(options: &Options, stated: &str) -> String {
    let triple = options.triple.as_deref().unwrap_or(stated);
    let Some(architecture) = &options.architecture else { return triple.to_owned() };
    match triple.split_once('-') {
        Some((_, rest)) if same_family(triple, architecture) && !architecture.contains('-') => {
            format!("{architecture}-{rest}")
        }
        _ => architecture.clone(),
    }
}

fn same_family(first: &str, second: &str) -> bool {
    targets::family_of(first).zip(targets::family_of(second)).is_some_and(|(first, second)| std::ptr::eq(first, second))
}

fn chosen_target(text: &str, module: &Module, options: &Options) -> Result<Arc<dyn Target>> {
    let triple = chosen_triple(options, &module.header.triple);
    if !has_target(module, options) {
        return Err(no_target(text, &triple));
    }
    let cpu = options.cpu.as_deref().or_else(|| stated_cpu(&module.header, &triple)).unwrap_or("");
    targets::create(&triple, cpu, options.features.as_deref().unwrap_or(""))
}

fn no_target(text: &str, triple: &str) -> Box<Problem> {
    let names: Vec<&str> = targets::variants().map(|(_, variant)| variant.name).collect();
    let problem = match text.find("target triple").filter(|_| !triple.is_empty()) {
        Some(offset) => Problem::error(Location::at(offset), format!("Stairwell has no back end for `{triple}`")),
        None => Problem::error(Location::UNKNOWN, "the input names no target"),
    };
    problem.with_help(format!("any IR compiles for any target: choose one of {} (`--mtriple`)", names.join(", ")))
}

/// The processor that the front end compiled for, if it is one of this target's.
fn stated_cpu<'a>(header: &'a Header, triple: &str) -> Option<&'a str> {
    let cpu = header.globals().find_map(|(_, global)| global.attribute("target-cpu"))?;
    targets::family_of(triple)?.cpus.contains(&cpu).then_some(cpu)
}

/// Machine IR belongs to the target that it names. The options may repeat that, but not contradict it.
fn stamped_target(stamp: &Stamp, options: &Options) -> Result<Arc<dyn Target>> {
    let at_stamp = |mut problem: Box<Problem>| {
        problem.location = stamp.location;
        problem
    };
    let stated = targets::create(&stamp.triple, &stamp.cpu, &stamp.features).map_err(at_stamp)?;
    let cpu = options.cpu.as_deref().unwrap_or("");
    let asked = targets::create(&chosen_triple(options, &stamp.triple), cpu, "")?;
    let (had, wanted) = match options.cpu {
        _ if asked.name() != stated.name() => (stated.name(), asked.name()),
        Some(_) => (stated.cpu(), asked.cpu()),
        None => ("", ""),
    };
    if had != wanted {
        let message = format!("this machine IR was made for {had}, so it cannot be compiled for {wanted}");
        return Err(Problem::error(stamp.location, message).with_help("start again from the LLVM IR"));
    }
    match &options.features {
        Some(features) => targets::create(&stamp.triple, &stamp.cpu, features),
        None => Ok(stated),
    }
}
