//! Files and the two output streams, with diagnostics drawn under the source line.

use std::io;
use std::rc::Rc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::refusal;
use crate::api::report::{LineStarts, in_order};
use crate::diagnostic::{Problem, Result, Severity};
use crate::pipeline::Clock;
use crate::syntax;

/// More than this many warnings would only bury the error.
const MOST_DIAGNOSTICS: usize = 50;

/// What the command line needs from the system. The path `-` is standard input or standard output.
pub trait Host {
    /// May stop after `limit` bytes.
    fn read(&mut self, path: &str, limit: usize) -> io::Result<Vec<u8>>;

    /// Writes a whole file, which is these pieces one after the other.
    fn write(&mut self, path: &str, pieces: &[&[u8]]) -> io::Result<()>;

    /// Writes to standard error.
    fn note(&mut self, text: &str);

    /// Whether standard error is a terminal that wants colour.
    fn is_colored(&self) -> bool;

    fn clock(&self) -> Clock;

    /// Readies this many threads, 0 being one for each core, and says whether there are several now.
    fn start_threads(&mut self, _count: usize) -> bool {
        false
    }
}

pub struct Console<'a> {
    pub host: &'a mut dyn Host,
    /// Shown when the command ends.
    pub warnings: Vec<Problem>,
    input_name: String,
    input: Rc<String>,
}

impl<'a> Console<'a> {
    pub fn new(host: &'a mut dyn Host) -> Console<'a> {
        Console { host, warnings: Vec::new(), input_name: String::new(), input: Rc::default() }
    }

    pub fn clock(&self) -> Clock {
        self.host.clock()
    }

    pub fn read(&mut self, path: &str) -> Result<Vec<u8>> {
        // One byte more than the limit is enough for the reader to refuse it.
        let bytes = self.host.read(path, crate::limits::INPUT_SIZE.most as usize + 1);
        bytes.map_err(|error| refusal(format!("cannot read `{path}`: {error}")))
    }

    /// Reads the text that diagnostics point into.
    pub fn read_input(&mut self, path: &str) -> Result<Rc<String>> {
        let bytes = self.read(path)?;
        self.input_name = if path == "-" { "<stdin>" } else { path }.to_owned();
        if let Err(problem) = syntax::decode(&bytes) {
            self.input = Rc::new(String::from_utf8_lossy(&bytes).into_owned());
            return Err(problem);
        }
        self.input = Rc::new(String::from_utf8(bytes).unwrap_or_default());
        Ok(self.input.clone())
    }

    pub fn write(&mut self, path: &str, pieces: &[&[u8]]) -> Result<()> {
        self.host.write(path, pieces).map_err(|error| refusal(format!("cannot write `{path}`: {error}")))
    }

    /// To standard output.
    pub fn print(&mut self, text: &str) -> Result<()> {
        self.write("-", &[text.as_bytes()])
    }

    /// To standard error.
    pub fn note(&mut self, text: &str) {
        self.host.note(text);
    }

    /// Shows the error, if there is one, and the warnings.
    pub fn report(&mut self, error: Option<&Problem>) {
        let problems = in_order(error, &self.warnings);
        if problems.is_empty() {
            return;
        }
        let starts = LineStarts::of(&self.input);
        let renderer = if self.host.is_colored() { Renderer::styled() } else { Renderer::plain() };
        for problem in problems.iter().take(MOST_DIAGNOSTICS) {
            let text = renderer.render(&[self.draw(problem, &starts)]);
            self.host.note(&format!("{text}\n"));
        }
        if problems.len() > MOST_DIAGNOSTICS {
            self.host.note(&format!("and {} more warnings\n", problems.len() - MOST_DIAGNOSTICS));
        }
    }

    fn draw<'p>(&'p self, problem: &'p Problem, starts: &LineStarts) -> Group<'p> {
        let level = match problem.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Bug => Level::ERROR.with_name("internal compiler error"),
        };
        let snippet = starts.excerpt(&self.input, problem).map(|excerpt| {
            let snippet = Snippet::source(excerpt.line).line_start(excerpt.number).path(self.input_name.as_str());
            snippet.annotation(AnnotationKind::Primary.span(excerpt.span))
        });
        let help = problem.help.as_deref().map(|help| Level::HELP.message(help));
        Group::with_title(level.primary_title(&problem.message)).elements(snippet).elements(help)
    }
}
