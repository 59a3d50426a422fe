//! `stairwell run`: interprets a step of the pipeline.

use super::{Console, Flags, refusal};
use crate::diagnostic::{Problem, Result};
use crate::interpret::{self, Checked, Launch, Outcome, Verdict};
use crate::ir::Module;
use crate::pipeline::Driver;

pub fn run(driver: &mut Driver, flags: &Flags, console: &mut Console) -> Result<()> {
    let launch = launch(&driver.module, flags, console)?;
    let schedule = &driver.schedule;
    let point = flags.value("at").map_or(Ok(schedule.stages.len()), |pass| schedule.point_after(pass))?;
    let outcome = if flags.is_set("check-passes") {
        let checked = interpret::check_passes(driver, &launch, point)?;
        summarize(&checked, driver, console)?;
        checked.outcome
    } else {
        driver.run_to(point)?;
        interpret::run(&driver.module, &*driver.schedule.target, &launch, None)?
    };
    if let Some(fault) = &outcome.fault {
        console.note(&outcome.printed);
        return Err(fault.problem(&driver.module));
    }
    console.write(flags.value("o").unwrap_or("-"), &[to_json(&outcome, &driver.module).as_bytes()])
}

fn launch(module: &Module, flags: &Flags, console: &mut Console) -> Result<Launch> {
    let entry = flags.value("entry");
    let mut launch = match flags.value("launch") {
        Some(_) if flags.is_set("args") => return Err(refusal("give either `--launch` or `--args`")),
        Some(json) if json.trim_start().starts_with('{') => Launch::from_json(json.as_bytes())?,
        Some(path) => Launch::from_json(&console.read(path)?)?,
        None => Launch::call(module, entry.unwrap_or(""), flags.value("args").unwrap_or(""))?,
    };
    launch.entry = entry.map_or(launch.entry, str::to_owned);
    let numbers = |flag: &str| {
        let parse = |text: &str| text.split(',').map(|number| number.trim().parse()).collect();
        let numbers: Option<std::result::Result<Vec<u64>, _>> = flags.value(flag).map(parse);
        numbers.transpose().map_err(|_| refusal(format!("`--{flag}` takes whole numbers")))
    };
    launch.groups = numbers("groups")?.unwrap_or(launch.groups);
    launch.group_size = numbers("group-size")?.unwrap_or(launch.group_size);
    launch.max_steps = numbers("max-steps")?.map_or(launch.max_steps, |numbers| numbers.first().copied());
    Ok(launch)
}

/// Says how the steps compared, and fails if one differs.
fn summarize(checked: &Checked, driver: &Driver, console: &mut Console) -> Result<()> {
    if let Some(problem) = checked.blame(driver) {
        let excuse = "this result is poison, so a correct pass may change whatever depends on it";
        console.warnings.extend(checked.poison.map(|location| *Problem::warning(location, excuse)));
        return Err(problem);
    }
    for check in &checked.checks {
        if let Verdict::Close(tolerance) = check.verdict {
            let pass = &driver.schedule.stages[check.point - 1].label;
            console.note(&format!("`{pass}` rounds floats differently, within a tolerance of {tolerance}\n"));
        }
    }
    Ok(())
}

/// One line for each argument and for each block.
fn to_json(outcome: &Outcome, module: &Module) -> String {
    fn json(value: &impl serde::Serialize) -> String {
        serde_json::to_string(value).unwrap_or_default()
    }
    let list =
        |rows: Vec<String>| if rows.is_empty() { "[]".into() } else { format!("[\n    {}\n  ]", rows.join(",\n    ")) };
    let fields = [
        Some(("args", list(outcome.args.iter().map(json).collect()))),
        outcome.returned.as_ref().map(|returned| ("returned", json(returned))),
        (!outcome.printed.is_empty()).then(|| ("printed", json(&outcome.printed))),
        Some(("executed", outcome.executed.to_string())),
        Some(("blocks", list(outcome.blocks(module).iter().map(json).collect()))),
    ];
    let fields: Vec<String> =
        fields.into_iter().flatten().map(|(name, text)| format!("  \"{name}\": {text}")).collect();
    format!("{{\n{}\n}}\n", fields.join(",\n"))
}
