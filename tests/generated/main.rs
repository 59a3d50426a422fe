//! The property test. For random, well-defined programs, every step of every pipeline must verify, compute what the
//! input does, and read back from its text to give the same output.
//!
//! | Variable | Meaning |
//! |---|---|
//! | `SEEDS=N` or `SEEDS=FROM..TO` | The programs to try on each target |
//! | `STAIRWELL=PATH` | Test this build of the command, and not the library that the test is linked with |
//! | `KEEP=1` | Write every program to `target/tmp`, where the shrunk failures go |

mod builder;
mod control;
mod edges;
mod expressions;
mod graphs;
mod helpers;
mod integers;
mod memory;
mod pointers;
mod program;
mod random;
mod shrink;
mod types;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use builder::Cuts;
use program::{Dialect, generate};
use random::Random;
use stairwell::command::{self, Host};

const QUICK_SEEDS: u64 = 16;

/// Resuming from every step takes most of the time, so beyond the quick seeds only one program in so many does it.
const RESUME_EVERY: u64 = 8;

const ANYTHING: Dialect = Dialect {
    has_call_stack: true,
    has_generic_pointers: true,
    has_dynamic_stack: false,
    has_doubles: true,
    atomic_widths: &[8, 16, 32, 64],
};

#[test]
fn nvptx() {
    let variants = ["--mtriple=nvptx64 --mcpu=sm_75", "--mtriple=nvptx64 --mcpu=sm_50", "--mtriple=nvptx --mcpu=sm_80"];
    check_target("nvptx", &variants.map(|flags| (flags, ANYTHING)));
}

#[test]
fn spirv() {
    let dialect = Dialect { has_call_stack: false, atomic_widths: &[32, 64], ..ANYTHING };
    check_target("spirv", &[("--mtriple=spirv64", dialect), ("--mtriple=spirv32", dialect)]);
}

#[test]
fn hexagon() {
    let variants = [
        "--mtriple=hexagon",
        "--mtriple=hexagon --num-regs=10",
        "--mtriple=hexagon --hsdr-split-all --hsdr-no-mem=false",
    ];
    check_target("hexagon", &variants.map(|flags| (flags, Dialect { has_dynamic_stack: true, ..ANYTHING })));
}

#[test]
fn amdil() {
    let dialect = Dialect { has_call_stack: false, has_generic_pointers: false, atomic_widths: &[32], ..ANYTHING };
    let variants = [
        ("--mtriple=amdil --mcpu=cypress", dialect),
        ("--mtriple=amdil --mcpu=cayman --mattr=+debug", dialect),
        ("--mtriple=amdil --mcpu=barts", Dialect { has_doubles: false, ..dialect }),
    ];
    check_target("amdil", &variants);
}

/// Tries each seed with one of the variants, and shrinks the first program that shows each fault.
fn check_target(name: &str, variants: &[(&str, Dialect)]) {
    let seeds = std::env::var("SEEDS").unwrap_or(QUICK_SEEDS.to_string());
    let (first, end) = seeds.split_once("..").unwrap_or(("0", &seeds));
    let mut faults: BTreeMap<String, Vec<u64>> = BTreeMap::new();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let mut random = Random(seed);
        let (flags, dialect) = variants[random.below(variants.len() as u32 + 1) as usize % variants.len()];
        let flags = format!("{flags} -O{}", random.pick(&[0, 1, 2, 2, 2, 3]));
        let program = generate(seed, dialect, &Cuts::new());
        let run = format!("run {flags} --check-passes {}", program.launch.join(" "));
        let save = |text: &str| {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{seed}.ll"));
            std::fs::write(&path, format!("; CHECK: {run}\n; CHECK: {flags}\n{text}")).unwrap();
            path
        };
        if std::env::var_os("KEEP").is_some() {
            save(&program.text);
        }
        let commands = [format!("{run} --verify-machineinstrs"), format!("{flags} --verify-resume")];
        let commands = &commands[..if seed < QUICK_SEEDS || seed % RESUME_EVERY == 0 { 2 } else { 1 }];
        let Some((command, message)) = commands.iter().find_map(|it| Some((it, failure(it, &program.text)?))) else {
            continue;
        };
        let seeds = faults.entry(kind(&message)).or_default();
        if seeds.is_empty() {
            let fails = |text: &str| failure(command, text).is_some_and(|other| kind(&other) == kind(&message));
            let text = shrink::shrink(&|cuts| generate(seed, dialect, cuts), &fails);
            eprintln!("{}: {flags}\n{}", save(&text).display(), failure(command, &text).unwrap_or(message));
        }
        seeds.push(seed);
    }
    let summary = faults
        .iter()
        .map(|(kind, seeds)| format!("\n{} × {kind}: seeds {:?}", seeds.len(), &seeds[..seeds.len().min(8)]));
    assert!(faults.is_empty(), "{}", summary.collect::<String>());
}

/// What failures with one cause have in common: the message's first words, without numbers.
fn kind(message: &str) -> String {
    let error =
        message.lines().find(|line| line.starts_with("error") || line.starts_with("internal")).unwrap_or(message);
    let error = error.split(": element").next().unwrap().replace("`@k`", "`@f`");
    error.chars().filter(|letter| !letter.is_ascii_digit()).take(110).collect()
}

/// What the command line says, if it fails on this input.
fn failure(command: &str, text: &str) -> Option<String> {
    if let Some(program) = std::env::var_os("STAIRWELL") {
        let mut child = Command::new(program);
        child.args(command.split(' ')).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = child.spawn().unwrap();
        // If it has refused the flags it reads nothing, and its status says so.
        let _ = child.stdin.take().unwrap().write_all(text.as_bytes());
        let output = child.wait_with_output().unwrap();
        return (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned());
    }
    let mut host = Memory { input: text, notes: String::new() };
    let arguments: Vec<String> = command.split(' ').map(String::from).collect();
    (command::main(&arguments, &mut host) != 0).then_some(host.notes)
}

struct Memory<'a> {
    input: &'a str,
    notes: String,
}

impl Host for Memory<'_> {
    fn read(&mut self, _: &str, _: usize) -> io::Result<Vec<u8>> {
        Ok(self.input.into())
    }

    fn write(&mut self, _: &str, _: &[&[u8]]) -> io::Result<()> {
        Ok(())
    }

    fn note(&mut self, text: &str) {
        self.notes += text;
    }

    fn is_colored(&self) -> bool {
        false
    }

    fn clock(&self) -> fn() -> f64 {
        || 0.0
    }
}
