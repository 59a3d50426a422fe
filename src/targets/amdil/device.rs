//! The device table: what each processor has in hardware.

use crate::diagnostic::{Location, Problem, Result};
use crate::pipeline::unknown;

/// R7xx, then Evergreen, then Northern Islands.
pub const NAMES: [&str; 11] =
    ["rv710", "rv730", "rv770", "cedar", "redwood", "juniper", "cypress", "caicos", "turks", "barts", "cayman"];

const FEATURES: [&str; 3] = ["fp64", "byte_addressable_store", "debug"];

#[derive(Clone, Copy, Debug)]
pub struct Device {
    /// The first generation. It has no LDS, GDS, arena or 64-bit integer instructions, and only one UAV.
    pub is_r7xx: bool,
    pub has_doubles: bool,
    pub has_fma: bool,
    /// Whether it can store less than a word to global memory.
    pub has_byte_stores: bool,
    /// Every memory that can be emulated is.
    pub is_debug: bool,
}

impl Device {
    pub fn parse(triple: &str, cpu: &str, features: &str) -> Result<Device> {
        if triple.split('-').next() != Some("amdil") {
            let problem = Problem::error(Location::UNKNOWN, format!("there is no target for `{triple}`"));
            return Err(problem.with_help("use `amdil`, whose pointers have 32 bits"));
        }
        let is_r7xx = cpu.starts_with("rv7");
        let has_fma = matches!(cpu, "cypress" | "cayman");
        let has_doubles = has_fma || cpu == "rv770";
        let mut device = Device { is_r7xx, has_doubles, has_fma, has_byte_stores: !is_r7xx, is_debug: false };
        for feature in features.split(',').map(str::trim).filter(|feature| !feature.is_empty()) {
            let (name, is_on) = (feature.trim_start_matches(['+', '-']), !feature.starts_with('-'));
            let (switch, is_possible) = match FEATURES.iter().position(|&known| known == name) {
                Some(0) => (&mut device.has_doubles, has_doubles),
                Some(1) => (&mut device.has_byte_stores, !is_r7xx),
                Some(_) => (&mut device.is_debug, true),
                None => {
                    let all = format!("its features are {}", FEATURES.join(", "));
                    return Err(unknown(format!("amdil has no feature `{name}`"), name, &FEATURES, &all));
                }
            };
            if is_on && !is_possible {
                let problem = Problem::error(Location::UNKNOWN, format!("{cpu} has no hardware for `{name}`"));
                return Err(problem.with_help("cypress and cayman have every feature"));
            }
            *switch = is_on;
        }
        Ok(device)
    }

    /// The id of the raw UAV, through which global memory is reached by whole words.
    pub fn raw_uav(self) -> i64 {
        if self.is_r7xx { 0 } else { 11 }
    }
}
