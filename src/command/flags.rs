//! The flags, in one table from which the parser and `--help` are made.

use clap::{Arg, ArgAction, ArgMatches, Command};

use super::refusal;
use crate::diagnostic::Result;
use crate::ir::IndexMap;
use crate::pipeline::{OptionKind, Options, PassOption, pass_list};
use crate::targets;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Compile,
    Run,
    Serve,
}

/// What a flag takes.
#[derive(Clone, Copy)]
enum Takes {
    Nothing,
    Value(&'static str),
    /// One of these `|`-separated words after `=`. Alone it means the first.
    Perhaps(&'static str),
    OneOf(&'static [&'static str]),
}
use Takes::{Nothing, OneOf, Perhaps, Value};

const SWITCH: Takes = Perhaps("true|false");

type Row = (&'static str, Takes, &'static str);

/// These go to [`Options::set`], as do the options of the passes.
const TARGET: &[Row] = &[
    ("mtriple", Value("TRIPLE"), "The target; by default the input's"),
    ("march", Value("NAME"), "The target's architecture, in place of the triple's"),
    ("mcpu", Value("CPU"), "The processor"),
    ("mattr", Value("+A,-B"), "The target's features"),
    ("O", Value("LEVEL"), "The optimisation level, 0 to 3; by default 2"),
];

const PIPELINE: &[Row] = &[
    ("start-after", Value("PASS"), "Take the input as the result of this pass"),
    ("stop-before", Value("PASS"), "Print the IR that this pass would get, and stop"),
    ("stop-after", Value("PASS"), "Print the IR that this pass leaves, and stop"),
    ("run-pass", Value("PASS,..."), "Run only these passes, and print the IR"),
    ("disable-pass", Value("ID,..."), "Skip passes"),
    ("disable-rule", Value("ID,..."), "Switch off named rewrites"),
    ("ignore-optnone", SWITCH, "Optimise functions that are marked optnone"),
    ("verify-machineinstrs", SWITCH, "Verify after every pass"),
];

const GENERAL: &[Row] = &[
    ("o", Value("FILE"), "The output; by default standard output"),
    ("j", Value("THREADS"), "Compile functions in parallel; 0 is one thread for each core"),
    ("list-passes", Nothing, "Print the pipeline for these options"),
    ("list-rules", Nothing, "Print the rules that --disable-rule takes"),
    ("pass-reference", Nothing, "Print the passes of all targets, in Markdown"),
];

const COMPILE: &[Row] = &[
    ("filetype", OneOf(&["asm", "obj", "null"]), "Text, the SPIR-V binary, or no output"),
    ("explain", Value("PASS,..."), "Print what these passes changed and why, in place of the output"),
    ("print-before", Value("PASS,..."), "Dump the IR before these passes"),
    ("print-after", Value("PASS,..."), "Dump the IR after these passes"),
    ("print-before-all", Nothing, "Dump the IR before every pass"),
    ("print-after-all", Nothing, "Dump the IR after every pass"),
    ("print-changed", Perhaps("quiet|diff"), "Dump each function that a pass changed, or its diff and remarks"),
    ("filter-print-funcs", Value("NAME,..."), "Dump and explain only these functions"),
    ("trace", Value("FILE"), "Write every step's remarks as JSON"),
    ("time-passes", Nothing, "Report the time of each pass"),
    ("verify-resume", Nothing, "Check that each step's text reads back and compiles to the same output"),
];

const RUN: &[Row] = &[
    ("launch", Value("JSON"), "A file with the entry, the grid and the arguments"),
    ("entry", Value("NAME"), "The function to call, if there is no launch"),
    ("args", Value("A,B,..."), "Its arguments: numbers, and buffers such as [1,2] or f32[0,0.5]"),
    ("groups", Value("X,Y,Z"), "The number of work-groups"),
    ("group-size", Value("X,Y,Z"), "The number of work-items in each"),
    ("max-steps", Value("N"), "Stop after this many instructions; by default 50 million"),
    ("at", Value("PASS"), "Run the code after this pass, or `input`; by default the last"),
    ("check-passes", Nothing, "Run every step that changed something, and name the first that differs"),
];

const USAGE: &str =
    "stairwell [OPTIONS] [FILE]\n       stairwell run [OPTIONS] [FILE]\n       stairwell serve [--port N]";

pub struct Flags {
    pub mode: Mode,
    matches: ArgMatches,
    pass_options: Vec<&'static str>,
}

impl Flags {
    pub fn parse(arguments: &[String]) -> std::result::Result<Flags, clap::Error> {
        let (mode, arguments) = match arguments.split_first() {
            Some((first, rest)) if first == "run" => (Mode::Run, rest),
            Some((first, _)) if first == "serve" => (Mode::Serve, &[][..]),
            _ => (Mode::Compile, arguments),
        };
        let passes = targets::every_pass();
        let pass_options: IndexMap<_, _> =
            passes.iter().flat_map(|pass| pass.options).map(|it| (it.name, *it)).collect();
        let own = if mode == Mode::Run { ("Running", RUN) } else { ("Looking inside", COMPILE) };
        let groups = [("Options", GENERAL), ("Target", TARGET), ("Pipeline", PIPELINE), own];
        let command = Command::new("stairwell")
            .version(env!("CARGO_PKG_VERSION"))
            .about(env!("CARGO_PKG_DESCRIPTION"))
            .override_usage(USAGE)
            .after_help("A long flag takes one dash or two. `stairwell run --help` has the flags for running.")
            .no_binary_name(true)
            .arg(Arg::new("input").value_name("FILE").help("LLVM IR or machine IR; by default standard input"))
            .args(
                groups
                    .iter()
                    .flat_map(|&(heading, rows)| rows.iter().map(move |row| argument(row).help_heading(heading))),
            )
            .args(pass_options.values().map(|option| pass_argument(option)));
        let matches = command.try_get_matches_from(arguments.iter().map(|word| with_two_dashes(word)))?;
        Ok(Flags { mode, matches, pass_options: pass_options.into_keys().collect() })
    }

    /// Each value that a flag was given, in order.
    fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.matches.try_get_many::<String>(name).ok().flatten().into_iter().flatten().map(String::as_str)
    }

    /// The last value that a flag was given.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.values(name).last()
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.value(name).is_some()
    }

    /// The members of all the comma-separated lists that a flag was given.
    pub fn list(&self, name: &str) -> Vec<String> {
        self.values(name).flat_map(pass_list).collect()
    }

    pub fn threads(&self) -> Result<usize> {
        let count = self.value("j").unwrap_or("1");
        count.parse().map_err(|_| refusal(format!("`-j` takes a number of threads, not `{count}`")))
    }

    pub fn options(&self) -> Result<Options> {
        let mut options = Options::new();
        for name in TARGET.iter().chain(PIPELINE).map(|row| row.0).chain(self.pass_options.iter().copied()) {
            self.values(name).try_for_each(|value| options.set(name, value))?;
        }
        Ok(options)
    }
}

fn argument(&(name, takes, help): &Row) -> Arg {
    let arg = Arg::new(name).help(help).action(ArgAction::Append);
    let arg = match name.as_bytes() {
        [letter] => arg.short(char::from(*letter)),
        _ => arg.long(name),
    };
    match takes {
        Nothing => arg.num_args(0).default_missing_value("true"),
        Value(placeholder) => arg.value_name(placeholder).allow_hyphen_values(matches!(name, "mattr" | "args")),
        OneOf(values) => arg.value_name("KIND").value_parser(values.to_vec()),
        Perhaps(choices) => {
            let values: Vec<&str> = choices.split('|').collect();
            let arg = arg.value_name(choices).hide_possible_values(true).value_parser(values.clone());
            arg.num_args(0..=1).require_equals(true).default_missing_value(values[0])
        }
    }
}

fn pass_argument(option: &PassOption) -> Arg {
    let arg = Arg::new(option.name).long(option.name).help(option.explanation).action(ArgAction::Append);
    let arg = arg.help_heading("Options of the passes");
    match option.kind {
        OptionKind::Flag => {
            arg.value_name("true|false").num_args(0..=1).require_equals(true).default_missing_value("true")
        }
        OptionKind::Integer { .. } => arg.value_name("N").allow_negative_numbers(true),
        OptionKind::Text => arg.value_name("TEXT"),
    }
}

/// llc's `-mcpu=x` is `--mcpu=x`. Short flags (`-O2`, `-j4`) and negative values (`-1`, `-inf`) stay as they are.
fn with_two_dashes(word: &str) -> String {
    let is_long = matches!(word.as_bytes(), [b'-', b'a'..=b'z', b'a'..=b'z', ..]) && !word.starts_with("-inf");
    if is_long { format!("-{word}") } else { word.to_owned() }
}
