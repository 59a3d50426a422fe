//! What is known about a target before one is made: its names and its processors.

use std::sync::Arc;

use super::Target;
use crate::diagnostic::Result;

/// Targets that share a back end.
pub struct Family {
    /// It answers to every triple that starts with one of these.
    pub architectures: &'static [&'static str],
    pub variants: &'static [Variant],
    pub cpus: &'static [&'static str],
    pub default_cpu: &'static str,
    /// Of the output file, without the dot.
    pub extension: &'static str,
    pub create: Create,
}

/// Gets a whole triple, which it may refuse, one of the family's processors, and `--mattr` as it was typed.
pub type Create = fn(triple: &str, cpu: &str, features: &str) -> Result<Arc<dyn Target>>;

/// One entry of the target picker.
pub struct Variant {
    /// What `--mtriple` and `--march` take as short for the triple.
    pub name: &'static str,
    pub title: &'static str,
    pub triple: &'static str,
}
