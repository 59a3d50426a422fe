//! Where a module will run: the triple's environment and version, the extensions that it may use, and its entry points.

use super::Spirv;
use crate::diagnostic::{Location, Problem, Result};
use crate::ir::{Global, Header, Metadata};
use crate::pipeline::unknown;

/// An extension is used only if `--mattr` allows it, and declared only if it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    LinkOnceOdr,
    BitInstructions,
    AtomicFloatAdd,
}

const EXTENSIONS: [&str; 3] = ["SPV_KHR_linkonce_odr", "SPV_KHR_bit_instructions", "SPV_EXT_shader_atomic_float_add"];

impl Extension {
    pub fn name(self) -> &'static str {
        EXTENSIONS[self as usize]
    }
}

/// The newest version that PoCL and most OpenCL drivers load.
const DEFAULT_OPENCL_VERSION: u8 = 4;

/// The version of SPIR-V that each version of Vulkan takes. Plain `vulkan` means 1.2.
const VULKAN_VERSIONS: [(&str, u8); 6] = [("", 5), ("1.0", 0), ("1.1", 3), ("1.2", 5), ("1.3", 6), ("1.4", 6)];

impl Spirv {
    /// Reads triples such as `spirv64v1.2-unknown-unknown` and `spirv1.5-unknown-vulkan1.2-compute`.
    pub fn new(triple: &str, features: &str) -> Result<Spirv> {
        let error = |message: String, help: &str| Problem::error(Location::UNKNOWN, message).with_help(help);
        let architecture = triple.split('-').next().unwrap_or(triple);
        let (name, minor) =
            architecture.split_once("1.").map_or((architecture, None), |(name, minor)| (name, Some(minor)));
        let vulkan = triple.split('-').find_map(|word| word.strip_prefix("vulkan"));
        let (is_vulkan, pointer_bits) = match (
            if minor.is_some() { name.strip_suffix('v').filter(|&name| name != "spir") } else { None }.unwrap_or(name),
            vulkan,
        ) {
            ("spirv", _) => (true, 64),
            ("spirv64" | "spir64", None) => (false, 64),
            ("spirv32" | "spir", None) => (false, 32),
            _ => {
                let help = "use `spirv64` or `spirv32` for OpenCL, or `spirv-unknown-vulkan`";
                return Err(error(format!("`{triple}` is not a SPIR-V triple"), help));
            }
        };
        let minor_version = match minor {
            Some(minor) => minor.parse().ok().filter(|&minor| minor <= 6),
            None if is_vulkan => VULKAN_VERSIONS.iter().find(|row| row.0 == vulkan.unwrap_or("")).map(|row| row.1),
            None => Some(DEFAULT_OPENCL_VERSION),
        };
        let help = "SPIR-V's versions are 1.0 to 1.6, and Vulkan's 1.0 to 1.4";
        let minor_version = minor_version.ok_or_else(|| error(format!("`{triple}` names an unknown version"), help))?;
        let extensions = read_features(features)?;
        Ok(Spirv {
            triple: triple.into(),
            features: features.into(),
            is_vulkan,
            pointer_bits,
            minor_version,
            extensions,
        })
    }

    pub fn allows(&self, extension: Extension) -> bool {
        self.extensions[extension as usize]
    }

    pub fn is_entry_point(&self, global: &Global) -> bool {
        global.prototype().is_some_and(|prototype| {
            let is_shader = self.is_vulkan && global.attribute("hlsl.shader").is_some();
            prototype.defined && (is_shader || prototype.signature.convention.is_kernel())
        })
    }
}

fn read_features(features: &str) -> Result<[bool; 3]> {
    let mut allowed = [false; 3];
    for feature in features.split(',').map(str::trim).filter(|feature| !feature.is_empty()) {
        let name = feature.trim_start_matches(['+', '-']);
        let Some(index) = EXTENSIONS.iter().position(|&known| known == name) else {
            let all = format!("the extensions are {}", EXTENSIONS.join(", "));
            return Err(unknown(format!("SPIR-V has no feature `{name}`"), name, &EXTENSIONS, &all));
        };
        allowed[index] = !feature.starts_with('-');
    }
    Ok(allowed)
}

pub fn numbers_in(node: &[Metadata]) -> Vec<u32> {
    let number = |item: &Metadata| if let Metadata::Constant(constant) = item { constant.as_unsigned() } else { None };
    node.iter().filter_map(number).map(|number| number as u32).collect()
}

/// The size that an entry point demands, in HLSL's spelling or in OpenCL's.
pub fn work_group_size(header: &Header, entry: &Global) -> Option<[u32; 3]> {
    let mut numbers = match entry.attribute("hlsl.numthreads") {
        Some(list) => list.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?,
        None => {
            numbers_in(&header.metadata[entry.metadata.iter().find(|(name, _)| &**name == "reqd_work_group_size")?.1])
        }
    };
    numbers.resize(3, 1);
    numbers.try_into().ok().filter(|size: &[u32; 3]| !size.contains(&0))
}
