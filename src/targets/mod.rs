//! The targets. None imports another.

mod amdil;
mod hexagon;
mod nvptx;
mod registry;
mod spirv;

pub use registry::{create, every_pass, family_of, variants};

use crate::pipeline::Family;

/// In the order of the target picker.
static FAMILIES: &[&Family] = &[&nvptx::FAMILY, &spirv::FAMILY, &hexagon::FAMILY, &amdil::FAMILY];
