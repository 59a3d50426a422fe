//! What the page can look up without a compile: targets and opcodes.

use crate::ir::InstructionSet;
use crate::targets as registry;

shown! {
    pub struct TargetChoice {
        /// As `--mtriple` takes it.
        pub triple: &'static str,
        pub title: &'static str,
        pub cpus: Vec<&'static str>,
        pub default_cpu: &'static str,
        pub extension: &'static str,
        pub absent: Vec<AbsentPass>,
    }

    /// A pass that a reader may look for, and why the target has none.
    pub struct AbsentPass {
        pub id: &'static str,
        pub reason: &'static str,
    }
}

pub fn targets() -> Vec<TargetChoice> {
    let choices = crate::targets().into_iter().map(|target| {
        let absent = registry::create(target.name, "", "").map_or(&[][..], |target| target.pipeline(2).absent);
        TargetChoice {
            triple: target.name,
            title: target.title,
            cpus: target.cpus,
            default_cpu: target.default_cpu,
            extension: target.extension,
            absent: absent.iter().map(|&(id, reason)| AbsentPass { id, reason }).collect(),
        }
    });
    choices.collect()
}

/// A sentence on an opcode, named as in machine IR or in LLVM IR.
pub fn opcode(triple: &str, name: &str) -> Option<&'static str> {
    let isa = registry::create(triple, "", "").map_or(&InstructionSet::SHARED, |target| target.instruction_set());
    let found = isa.opcodes().find(|&opcode| {
        let info = isa.info(opcode);
        !name.is_empty() && (info.name == name || (!opcode.is_target() && info.spelling == name))
    });
    found.map(|opcode| isa.info(opcode).summary)
}
