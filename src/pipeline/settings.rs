//! The options of one compile, as passes see them.

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// 0 to 3.
    pub level: u8,
    pub ignore_optnone: bool,
    /// `--verify-machineinstrs`: a pass that has a checker of its own runs it.
    pub verify: bool,
    pub disabled_rules: Vec<String>,
    /// The pass options that the user gave, already checked against their kinds.
    pub pass_options: Vec<(String, String)>,
}
