//! Pass tables, and what runs them. This module knows a target only through [`Target`].

mod context;
mod driver;
mod emission;
mod experiments;
mod family;
mod listing;
mod nearest;
mod options;
mod pass;
mod rule;
mod schedule;
mod settings;
pub mod target;
#[cfg(test)]
mod tests;
mod trace;

pub use context::{Context, ModuleEditor, Plan};
pub use driver::{Clock, Driver, Outcome};
pub use experiments::settle;
pub use family::{Family, Variant};
pub use listing::{Body, Listing, Mark, Reference, template_parts};
pub use nearest::unknown;
pub use options::{Options, pass_list};
pub use pass::{Constraint, OptionKind, Pass, PassOption, Phase, Pipeline, before};
pub(crate) use rule::roots_of;
pub use rule::{Rule, RuleIndex};
pub use schedule::{Schedule, Stage};
pub use settings::Settings;
pub use target::Target;
pub use trace::{At, Diff, History, Line, Remark, Row, Table, Unit};
