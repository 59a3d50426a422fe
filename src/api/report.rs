//! Diagnostics as callers see them: with lines and columns instead of byte offsets.

use std::fmt;

use serde::Serialize;

use crate::diagnostic::{self, Location, Problem};
use crate::sorting::Sorting;

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// There is no output.
    Error,
    /// There is output, but perhaps not what was meant.
    Warning,
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stopped the compile.
    pub severity: Severity,
    /// What is wrong. For a fault of the compiler it starts with `internal compiler error`.
    pub message: String,
    /// The way out, where there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The line of the input, from 1. A diagnostic about the options has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// In characters, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// How many characters of the line it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some((line, column)) = self.line.zip(self.column) {
            write!(out, "{line}:{column}: ")?;
        }
        out.write_str(&self.message)?;
        self.help.as_ref().map_or(Ok(()), |help| write!(out, " ({help})"))
    }
}

/// The input or the options were refused, or a run failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    /// The error, then the warnings that came before it.
    pub diagnostics: Vec<Diagnostic>,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.diagnostics.first().map_or(Ok(()), |error| error.fmt(out))
    }
}

impl std::error::Error for Error {}

/// Where the lines of an input start.
pub struct LineStarts(Vec<usize>);

/// The part of one line that a problem is about.
pub struct Excerpt<'a> {
    pub number: usize,
    pub line: &'a str,
    pub span: std::ops::Range<usize>,
}

impl LineStarts {
    pub fn of(text: &str) -> LineStarts {
        let first = text.len() - text.trim_start_matches('\u{feff}').len();
        LineStarts(std::iter::once(first).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect())
    }

    /// From 1.
    pub fn line(&self, location: Location) -> Option<usize> {
        let offset = location.offset()?;
        Some(self.0.partition_point(|&start| start <= offset).max(1))
    }

    pub fn excerpt<'a>(&self, text: &'a str, problem: &Problem) -> Option<Excerpt<'a>> {
        let number = self.line(problem.location)?;
        let line_start = self.0[number - 1];
        let line = text[line_start..].lines().next().unwrap_or("");
        let start = line.floor_char_boundary(problem.location.offset()?.saturating_sub(line_start));
        let end = match problem.length {
            0 => line.trim_end().len().max(start),
            length => line.ceil_char_boundary(start + length as usize),
        };
        Some(Excerpt { number, line, span: start..end })
    }
}

/// The error first, then the warnings in the order of the input, each once.
pub fn in_order<'a>(error: Option<&'a Problem>, warnings: &'a [Problem]) -> Vec<&'a Problem> {
    let mut sorted: Vec<&Problem> = warnings.iter().collect();
    sorted.order_by(|problem| (problem.location, &problem.message));
    sorted.dedup();
    error.into_iter().chain(sorted).collect()
}

pub fn diagnose(text: &str, error: Option<&Problem>, warnings: &[Problem]) -> Vec<Diagnostic> {
    if error.is_none() && warnings.is_empty() {
        return Vec::new();
    }
    let starts = LineStarts::of(text);
    let convert = |problem: &Problem| {
        let excerpt = starts.excerpt(text, problem);
        let (severity, prefix) = match problem.severity {
            diagnostic::Severity::Warning => (Severity::Warning, ""),
            diagnostic::Severity::Error => (Severity::Error, ""),
            diagnostic::Severity::Bug => (Severity::Error, "internal compiler error: "),
        };
        Diagnostic {
            severity,
            message: format!("{prefix}{}", problem.message),
            help: problem.help.clone(),
            line: excerpt.as_ref().map(|excerpt| excerpt.number),
            column: excerpt.as_ref().map(|excerpt| excerpt.line[..excerpt.span.start].chars().count() + 1),
            length: excerpt.map(|excerpt| excerpt.line[excerpt.span].chars().count()),
        }
    };
    in_order(error, warnings).into_iter().map(convert).collect()
}

pub fn refuse(text: &str, error: &Problem, warnings: &[Problem]) -> Error {
    Error { diagnostics: diagnose(text, Some(error), warnings) }
}
