//! The command line. It reaches the outside only through a [`Host`], so `npx stairwell` is this same code in wasm.

mod compile;
mod console;
mod dumps;
mod flags;
mod reference;
mod resume;
mod run;

pub use console::Host;

use crate::api;
use crate::diagnostic::{Location, Problem, Result, Severity};
use console::Console;
use flags::{Flags, Mode};

const DONE: u8 = 0;
const REFUSED: u8 = 1;
/// `EX_SOFTWARE`.
pub const INTERNAL_ERROR: u8 = 70;

/// Runs the command line and returns its exit status. `arguments` does not include the program's name.
pub fn main(arguments: &[String], host: &mut dyn Host) -> u8 {
    let mut console = Console::new(host);
    let flags = match Flags::parse(arguments) {
        Ok(flags) => flags,
        Err(complaint) if complaint.use_stderr() => {
            console.note(&complaint.to_string());
            return REFUSED;
        }
        Err(help) => return console.print(&help.to_string()).map_or(REFUSED, |()| DONE),
    };
    let error = dispatch(&flags, &mut console).err();
    console.report(error.as_deref());
    match error.map(|error| error.severity) {
        None => DONE,
        Some(Severity::Bug) => INTERNAL_ERROR,
        Some(_) => REFUSED,
    }
}

fn dispatch(flags: &Flags, console: &mut Console) -> Result<()> {
    if flags.mode == Mode::Serve {
        return Err(refusal("the playground comes with the npm package").with_help("run `npx stairwell serve`"));
    }
    if flags.is_set("pass-reference") {
        return console.print(&reference::pass_reference()?);
    }
    let options = flags.options()?;
    let lists = flags.is_set("list-passes") || flags.is_set("list-rules");
    let names_target = options.triple.is_some() || options.architecture.is_some();
    let text = match flags.value("input") {
        None if lists && names_target => std::rc::Rc::default(),
        None if lists => return Err(refusal("each target has its own passes").with_help("choose one with `--mtriple`")),
        path => console.read_input(path.unwrap_or("-"))?,
    };
    let started = console.clock()();
    let needs_passes = flags.is_set("check-passes") || flags.value("at").is_some_and(|pass| pass != "input");
    let open = if flags.mode == Mode::Run && !needs_passes { api::open_to_run } else { api::open };
    let mut driver = open(&text, &options)?;
    let reading_time = console.clock()() - started;
    console.warnings.append(&mut driver.warnings);
    driver.parallel = console.host.start_threads(flags.threads()?);
    match flags.mode {
        _ if flags.is_set("list-passes") => console.print(&reference::list_passes(&driver.schedule)),
        _ if flags.is_set("list-rules") => console.print(&reference::list_rules(&driver.schedule)),
        Mode::Run => {
            let result = run::run(&mut driver, flags, console);
            console.warnings.append(&mut driver.warnings);
            result
        }
        _ => compile::compile(driver, &options, flags, console, reading_time),
    }
}

fn refusal(message: impl Into<String>) -> Box<Problem> {
    Problem::error(Location::UNKNOWN, message)
}
