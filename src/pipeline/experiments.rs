//! Checks the passes, rules and pass options that the user named.
//!
//! A name that no target knows is an error. One that only another target knows is a warning, so that the same flags
//! can be tried on each target in turn.

use super::options::no_such_level;
use super::{OptionKind, Options, Pass, PassOption, Rule, Settings, Target, unknown};
use crate::diagnostic::{Location, Problem, Result};

/// Rules that a release had and that are gone. Naming one only warns.
const RETIRED_RULES: &[&str] = &[];

/// The passes of this target at any level, and those of all targets.
struct Known {
    here: Vec<Pass>,
    anywhere: Vec<Pass>,
}

pub fn settle(
    options: &Options,
    level: u8,
    target: &dyn Target,
    every_pass: fn() -> Vec<Pass>,
    warnings: &mut Vec<Problem>,
) -> Result<Settings> {
    if level > 3 {
        return Err(no_such_level(&level.to_string()));
    }
    let mut settings =
        Settings { level, ignore_optnone: options.ignore_optnone, verify: options.verify, ..Settings::default() };
    if options.disabled_passes.is_empty() && options.disabled_rules.is_empty() && options.pass_options.is_empty() {
        return Ok(settings);
    }
    let known =
        Known { here: (0..=3).flat_map(|level| target.pipeline(level).passes).collect(), anywhere: every_pass() };
    let mut idle = |kind: &str, name: &str| {
        let message = format!("{} has no {kind} `{name}`, so naming it changes nothing", target.name());
        warnings.push(*Problem::warning(Location::UNKNOWN, message));
    };
    for id in &options.disabled_passes {
        if !known.can_disable_pass(id)? {
            idle("pass", id);
        }
    }
    for id in &options.disabled_rules {
        match known.can_disable_rule(id)? {
            true => settings.disabled_rules.push(id.clone()),
            false => idle("rule", id),
        }
    }
    for (name, value) in &options.pass_options {
        match known.option(name)? {
            Some(option) => settings.pass_options.push((name.clone(), checked_value(option, value)?)),
            None => idle("option", name),
        }
    }
    Ok(settings)
}

impl Known {
    fn can_disable_pass(&self, id: &str) -> Result<bool> {
        let mut rows = self.here.iter().filter(|pass| pass.id == id).peekable();
        if rows.peek().is_none() {
            let ids: Vec<&str> = self.anywhere.iter().map(|pass| pass.id).collect();
            return elsewhere(id, &ids, "unknown pass", "`--list-passes` names the passes").map(|()| false);
        }
        match rows.all(|pass| pass.required) {
            true => {
                Err(Problem::error(Location::UNKNOWN, format!("correct code needs `{id}`, so it cannot be disabled")))
            }
            false => Ok(true),
        }
    }

    fn can_disable_rule(&self, id: &str) -> Result<bool> {
        match rules(&self.here).find(|rule| rule.id == id) {
            Some(rule) if rule.is_essential() => Err(Problem::error(
                Location::UNKNOWN,
                format!("its pass needs the rule `{id}`, so it cannot be disabled"),
            )),
            Some(_) => Ok(true),
            None if RETIRED_RULES.contains(&id) => Ok(false),
            None => {
                let ids: Vec<&str> = rules(&self.anywhere).map(|rule| rule.id).collect();
                elsewhere(id, &ids, "invalid rule identifier", "`--list-rules` names the rules").map(|()| false)
            }
        }
    }

    fn option(&self, name: &str) -> Result<Option<&'static PassOption>> {
        if let Some(option) = options(&self.here).find(|option| option.name == name) {
            return Ok(Some(option));
        }
        let names: Vec<&str> = options(&self.anywhere).map(|option| option.name).collect();
        elsewhere(name, &names, "unknown option", "`--help` names the options").map(|()| None)
    }
}

fn elsewhere(name: &str, known: &[&str], complaint: &str, otherwise: &str) -> Result<()> {
    match known.contains(&name) {
        true => Ok(()),
        false => Err(unknown(format!("{complaint} `{name}`"), name, known, otherwise)),
    }
}

fn rules(passes: &[Pass]) -> impl Iterator<Item = &'static Rule> {
    passes.iter().flat_map(Pass::all_rules)
}

fn options(passes: &[Pass]) -> impl Iterator<Item = &'static PassOption> {
    passes.iter().flat_map(|pass| pass.options).copied()
}

/// The value in the one spelling that [`Settings`] reads.
fn checked_value(option: &PassOption, value: &str) -> Result<String> {
    let expected = match option.kind {
        OptionKind::Text => return Ok(value.to_owned()),
        OptionKind::Flag => match value.to_ascii_lowercase().as_str() {
            "true" | "1" => return Ok("true".to_owned()),
            "false" | "0" => return Ok("false".to_owned()),
            _ => "`true` or `false`".to_owned(),
        },
        OptionKind::Integer { min, max } => match value.trim().parse::<i64>() {
            Ok(number) if (min..=max).contains(&number) => return Ok(number.to_string()),
            _ if max == i64::MAX => format!("a whole number, {min} or more"),
            _ => format!("a whole number from {min} to {max}"),
        },
    };
    Err(Problem::error(Location::UNKNOWN, format!("`--{}` takes {expected}, not `{value}`", option.name)))
}

impl Pass {
    pub fn all_rules(&self) -> impl Iterator<Item = &'static Rule> + use<> {
        self.rules.iter().copied().flatten()
    }
}

impl Rule {
    /// Whether it was made by [`Rule::essential`].
    pub fn is_essential(&self) -> bool {
        self.lowering && self.apply.is_none()
    }
}
