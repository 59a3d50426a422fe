//! Errors and warnings, located by byte offset in the input. Lines and columns are worked out only for display.

/// A byte offset in the input text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location(u32);

impl Location {
    pub const UNKNOWN: Location = Location(u32::MAX);

    pub fn at(offset: usize) -> Location {
        u32::try_from(offset).map_or(Location::UNKNOWN, Location)
    }

    pub fn offset(self) -> Option<usize> {
        (self != Location::UNKNOWN).then_some(self.0 as usize)
    }

    pub fn or(self, fallback: Location) -> Location {
        if self == Location::UNKNOWN { fallback } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    /// A fault of the compiler, not of its input.
    Bug,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub severity: Severity,
    pub message: String,
    pub location: Location,
    /// Bytes to underline; 0 means the rest of the line.
    pub length: u32,
    /// The way out, where there is one.
    pub help: Option<String>,
}

/// Boxed, so that the successful path stays one word wide.
pub type Result<T> = std::result::Result<T, Box<Problem>>;

impl Problem {
    fn new(severity: Severity, location: Location, message: String) -> Box<Problem> {
        Box::new(Problem { severity, message, location, length: 0, help: None })
    }

    pub fn error(location: Location, message: impl Into<String>) -> Box<Problem> {
        Problem::new(Severity::Error, location, message.into())
    }

    pub fn warning(location: Location, message: impl Into<String>) -> Box<Problem> {
        Problem::new(Severity::Warning, location, message.into())
    }

    pub fn bug(location: Location, message: impl Into<String>) -> Box<Problem> {
        Problem::new(Severity::Bug, location, message.into())
    }

    pub fn with_help(mut self: Box<Self>, help: impl Into<String>) -> Box<Problem> {
        self.help = Some(help.into());
        self
    }

    pub fn with_length(mut self: Box<Self>, length: usize) -> Box<Problem> {
        self.length = u32::try_from(length).unwrap_or(0);
        self
    }
}
