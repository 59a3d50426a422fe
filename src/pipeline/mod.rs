//! Pass tables, and what runs them. This module knows a target only through [`Target`].

mod context;
mod family;
mod listing;
mod nearest;
mod pass;
mod rule;
mod settings;
pub mod target;

pub use context::{Context, ModuleEditor, Plan};
pub use family::{Family, Variant};
pub use listing::Listing;
pub use nearest::unknown;
pub use pass::{Constraint, OptionKind, Pass, PassOption, Phase, Pipeline};
pub use rule::{Rule, RuleIndex};
pub use settings::Settings;
pub use target::Target;
