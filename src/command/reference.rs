//! The pass tables as text: `--list-passes`, `--list-rules`, and the manual's pass reference.

use std::fmt::Write;

use crate::diagnostic::Result;
use crate::ir::{IndexMap, IndexSet};
use crate::pipeline::{Family, Pass, PassOption, Rule, Schedule, Stage, Variant};
use crate::targets;

pub fn list_passes(schedule: &Schedule) -> String {
    let width = schedule.stages.iter().map(|stage| stage.pass.id.len()).max().unwrap_or(0);
    let line = |stage: &Stage| {
        let again = format!("again, as {}", stage.label);
        let notes = [
            (stage.pass.required, "required"),
            (stage.pass.analysis, "analysis"),
            (stage.disabled, "disabled"),
            (stage.label != stage.pass.id, again.as_str()),
        ];
        let notes: String = notes.iter().filter(|note| note.0).map(|note| format!(" ({})", note.1)).collect();
        format!("{:width$}  {}{notes}\n", stage.pass.id, stage.pass.title)
    };
    schedule.stages.iter().map(line).collect()
}

pub fn list_rules(schedule: &Schedule) -> String {
    let rules = schedule.stages.iter().flat_map(|stage| stage.pass.all_rules().map(|rule| (stage.pass.id, rule)));
    let line = |(pass, rule): (&str, &Rule)| format!("{}  ({pass})  {}\n", rule.id, rule.explanation);
    rules.filter(|(_, rule)| !rule.is_essential()).map(line).collect::<IndexSet<String>>().into_iter().collect()
}

const INTRODUCTION: &str = "# Pass reference

`stairwell --pass-reference` writes this page from the pass tables.

A pass in **bold** is required for correct code. It runs at `-O0` and under `optnone` too, and cannot be disabled.
`--disable-rule` takes every rule that is not marked *essential*. An *inexact* rule may change how floats round.
";

/// One pass, as all the targets that have it describe it.
struct Entry {
    pass: Pass,
    options: IndexMap<&'static str, &'static PassOption>,
    /// By id and explanation, each with the targets that have it.
    rules: IndexMap<(&'static str, &'static str), (&'static Rule, IndexSet<&'static str>)>,
    targets: IndexSet<&'static str>,
}

pub fn pass_reference() -> Result<String> {
    let mut page = format!("{INTRODUCTION}\n## Pipelines\n");
    let mut entries: IndexMap<&str, Entry> = IndexMap::default();
    let mut pipelines: IndexMap<String, Vec<&str>> = IndexMap::default();
    for (family, variant) in targets::variants() {
        pipelines.entry(describe_pipeline(family, variant, &mut entries)?).or_default().push(variant.name);
    }
    for (text, names) in pipelines {
        let _ = write!(page, "\n### {}\n\n{text}", code_list(names));
    }
    page.push_str("\n## Passes\n");
    entries.values().for_each(|entry| entry.describe(&mut page));
    Ok(page)
}

fn describe_pipeline(
    family: &Family,
    variant: &Variant,
    entries: &mut IndexMap<&'static str, Entry>,
) -> Result<String> {
    let target = targets::create(variant.name, "", "")?;
    let [usual, highest] = [2, 3].map(|level| target.pipeline(level));
    for &pass in usual.passes.iter().chain(&highest.passes) {
        let new =
            || Entry { pass, options: IndexMap::default(), rules: IndexMap::default(), targets: IndexSet::default() };
        entries.entry(pass.id).or_insert_with(new).add(&pass, family.architectures[0]);
    }
    let link = |pass: &Pass| format!("{1}[`{0}`](#{0}){1}", pass.id, if pass.required { "**" } else { "" });
    let mut text = format!("At `-O2`: {}.\n", usual.passes.iter().map(link).collect::<Vec<_>>().join(", "));
    let extra: Vec<String> =
        highest.passes.iter().filter(|pass| usual.passes.iter().all(|it| it.id != pass.id)).map(link).collect();
    if !extra.is_empty() {
        let _ = writeln!(text, "\nOnly at `-O3`: {}.", extra.join(", "));
    }
    let has = |id| usual.passes.iter().chain(&highest.passes).any(|pass| pass.id == id);
    let constraints = highest.constraints.iter().filter(|it| has(it.first) && has(it.then));
    let order = constraints.map(|it| format!("`{}` | `{}` | {}", it.first, it.then, cell(it.reason)));
    table(&mut text, "First | Then | Because", order.collect());
    let absent = usual.absent.iter().map(|(id, reason)| format!("`{id}` | {}", cell(reason)));
    table(&mut text, "Absent | Because", absent.collect());
    Ok(text)
}

impl Entry {
    fn add(&mut self, pass: &Pass, target: &'static str) {
        self.targets.insert(target);
        self.options.extend(pass.options.iter().map(|&option| (option.name, option)));
        for rule in pass.all_rules() {
            self.rules
                .entry((rule.id, rule.explanation))
                .or_insert_with(|| (rule, IndexSet::default()))
                .1
                .insert(target);
        }
    }

    fn describe(&self, page: &mut String) {
        let Pass { id, title, explanation, .. } = self.pass;
        let _ = writeln!(
            page,
            "\n### {id}\n\n**{title}** ({}). {}",
            code_list(self.targets.iter().copied()),
            prose(explanation)
        );
        let options = self
            .options
            .values()
            .map(|it| format!("`--{}` | `{}` | {}", it.name, or_empty(it.default), cell(it.explanation)));
        table(page, "Option | Default | Meaning", options.collect());
        let rules = self.rules.values().map(|(rule, targets)| {
            let only =
                (targets.len() < self.targets.len()).then(|| targets.iter().copied().collect::<Vec<_>>().join(", "));
            let marks =
                [only.as_deref(), rule.is_essential().then_some("essential"), rule.inexact.then_some("inexact")];
            let marks: String = marks.into_iter().flatten().map(|mark| format!(" *{mark}*")).collect();
            format!("`{}`{marks} | {}", rule.id, cell(rule.explanation))
        });
        table(page, "Rule | What it does", rules.collect());
    }
}

fn or_empty(text: &str) -> &str {
    if text.is_empty() { "\"\"" } else { text }
}

fn code_list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

/// On one line, with what Markdown would take for markup escaped outside code.
fn prose(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let escape = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.replace('*', "\\*").replace('<', "\\<"),
        _ => piece.to_owned(),
    };
    line.split('`').enumerate().map(escape).collect::<Vec<_>>().join("`")
}

fn cell(text: &str) -> String {
    prose(text).replace('|', "\\|")
}

fn table(page: &mut String, heading: &str, rows: IndexSet<String>) {
    if !rows.is_empty() {
        let _ = writeln!(page, "\n| {heading} |\n|{}", "---|".repeat(heading.split('|').count()));
        page.extend(rows.iter().map(|row| format!("| {row} |\n")));
    }
}
