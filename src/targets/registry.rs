//! Finding a target by its name or its triple.

use std::sync::Arc;

use super::FAMILIES;
use crate::diagnostic::Result;
use crate::pipeline::{Family, Pass, Target, Variant, unknown};

pub fn variants() -> impl Iterator<Item = (&'static Family, &'static Variant)> {
    FAMILIES.iter().flat_map(|&family| family.variants.iter().map(move |variant| (family, variant)))
}

pub fn family_of(triple: &str) -> Option<&'static Family> {
    FAMILIES.iter().copied().find(|family| family.architectures.iter().any(|name| triple.starts_with(name)))
}

/// `triple` may be a variant's name. An empty `cpu` is the family's default.
pub fn create(triple: &str, cpu: &str, features: &str) -> Result<Arc<dyn Target>> {
    let Some(family) = family_of(triple) else {
        let names: Vec<&str> = variants().map(|(_, variant)| variant.name).collect();
        let all = format!("the targets are {}", names.join(", "));
        return Err(unknown(format!("there is no target for `{triple}`"), triple, &names, &all));
    };
    let cpu = if matches!(cpu, "" | "generic") { family.default_cpu } else { cpu };
    if cpu != family.default_cpu && !family.cpus.contains(&cpu) {
        let all = format!("its processors are {}", family.cpus.join(", "));
        return Err(unknown(format!("`{triple}` has no processor `{cpu}`"), cpu, &[], &all));
    }
    let variant = family.variants.iter().find(|variant| variant.name == triple);
    (family.create)(variant.map_or(triple, |variant| variant.triple), cpu, features)
}

/// The rows of every target's pipeline at every level, repeats included.
pub fn every_pass() -> Vec<Pass> {
    let targets = variants().filter_map(|(_, variant)| create(variant.name, "", "").ok());
    targets.flat_map(|target| (0..=3).flat_map(move |level| target.pipeline(level).passes)).collect()
}
