//! The device and the version of PTX, which decide what may be emitted.

use crate::diagnostic::{Location, Problem, Result};

/// Each device with the first PTX version that knows it, in tenths.
#[rustfmt::skip]
const DEVICES: [(&str, u32); 20] = [
    ("sm_20", 32), ("sm_21", 32), ("sm_30", 32), ("sm_32", 40), ("sm_35", 32), ("sm_37", 41), ("sm_50", 40),
    ("sm_52", 41), ("sm_53", 42), ("sm_60", 50), ("sm_61", 50), ("sm_62", 50), ("sm_70", 60), ("sm_72", 61),
    ("sm_75", 63), ("sm_80", 70), ("sm_86", 71), ("sm_87", 74), ("sm_89", 78), ("sm_90", 78),
];

pub static NAMES: [&str; DEVICES.len()] = {
    let mut names = [""; DEVICES.len()];
    let mut index = 0;
    while index < names.len() {
        names[index] = DEVICES[index].0;
        index += 1;
    }
    names
};

/// The last minor version of each major version of PTX, from 3 up.
const LAST_MINOR: [u32; 7] = [2, 3, 0, 5, 8, 8, 0];
/// Without `+ptxNN`, at least this: it has everything that plain C needs.
const DEFAULT_PTX: u32 = 73;

/// A device and a version of PTX: what is there, or what something needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    pub sm: u32,
    pub ptx: u32,
}

pub const fn needs(sm: u32, ptx: u32) -> Version {
    Version { sm, ptx }
}

impl Version {
    pub const ANY: Version = needs(20, 32);
    pub const FUNNEL_SHIFT: Version = needs(32, 32);
    pub const READ_ONLY_CACHE: Version = needs(32, 32);
    pub const WIDE_ATOMICS: Version = needs(32, 32);
    pub const JUMP_TABLES: Version = needs(30, 60);
    pub const ALIASES: Version = needs(30, 63);
    pub const DYNAMIC_STACK: Version = needs(52, 73);
    pub const HALF_ARITHMETIC: Version = needs(53, 42);
    pub const ATOMIC_SCOPES: Version = needs(60, 50);
    pub const MEMORY_ORDERING: Version = needs(70, 60);
    pub const INDEPENDENT_THREADS: Version = needs(70, 64);
    pub const AMPERE_FLOATS: Version = needs(80, 70);
    pub const CLUSTERS: Version = needs(90, 78);
    pub const BYTES_OF_ADDRESSES: Version = needs(20, 71);

    pub fn parse(cpu: &str, features: &str) -> Result<Version> {
        let error = |message: String| Problem::error(Location::UNKNOWN, message);
        let first = DEVICES.iter().find(|device| device.0 == cpu).map_or(DEFAULT_PTX, |device| device.1);
        let mut asked = None;
        for feature in features.split(',').map(str::trim).filter(|feature| !feature.is_empty()) {
            let number =
                feature.trim_start_matches('+').strip_prefix("ptx").and_then(|digits| digits.parse::<u32>().ok());
            let exists =
                |&ptx: &u32| ptx >= 32 && LAST_MINOR.get(ptx as usize / 10 - 3).is_some_and(|&last| ptx % 10 <= last);
            let unknown = || {
                error(format!("NVPTX has no feature `{feature}`"))
                    .with_help("its features are the PTX versions, from `+ptx32` to `+ptx90`")
            };
            asked = asked.max(Some(number.filter(exists).ok_or_else(unknown)?));
        }
        match asked {
            Some(ptx) if ptx < first => Err(error(format!("PTX {}.{} does not know {cpu}", ptx / 10, ptx % 10))
                .with_help(format!("use `--mattr=+ptx{first}` or later"))),
            _ => Ok(Version { sm: cpu[3..].parse().unwrap_or(75), ptx: asked.unwrap_or(first.max(DEFAULT_PTX)) }),
        }
    }

    pub fn has(self, needed: Version) -> bool {
        self.sm >= needed.sm && self.ptx >= needed.ptx
    }

    /// An error unless `what` is available.
    pub fn require(self, needed: Version, location: Location, what: &str) -> Result<()> {
        if self.has(needed) {
            return Ok(());
        }
        let Version { sm, ptx } = needed;
        let message = format!("{what} needs sm_{sm} and PTX {}.{}", ptx / 10, ptx % 10);
        Err(Problem::error(location, message).with_help(format!("use at least `--mcpu=sm_{sm} --mattr=+ptx{ptx}`")))
    }
}
