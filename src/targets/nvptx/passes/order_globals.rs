//! `nvptx-order-globals`: ptxas allows no forward reference in an initialiser.
//!
//! ```text
//! @a = global ptr @b              @b = global i32 7
//! @b = global i32 7       =>      @a = global ptr @b
//! ```
//!
//! A depth-first search puts each variable after all that it names. A variable that is met again while it is still
//! being searched lies on a cycle, and gets an `.extern` declaration ahead of everything.

use cranelift_entity::SecondaryMap;

use crate::diagnostic::Result;
use crate::ir::image::Image;
use crate::ir::{GlobalId, Header, Linkage};
use crate::pipeline::{ModuleEditor, Pass, Phase, Plan, Rule};
use crate::sorting::Sorting;

pub const PASS: Pass = Pass {
    id: "nvptx-order-globals",
    title: "Order the globals",
    explanation: "ptxas must have seen a variable before another one's initialiser names it, so each variable is put \
        after all that its initialiser names. Where variables name each other in a cycle, one of them is declared \
        .extern first; only a visible variable can be, so an internal one gets a name that is unique to the module.",
    phase: Phase::Finish,
    rules: &[&[DEFINE_FIRST, BREAK_CYCLE]],
    module: Some(run),
    header_only: true,
    ..Pass::REQUIRED
};

const DEFINE_FIRST: Rule =
    Rule::essential("define-before-use", "A variable comes after all that its initialiser names.");
const BREAK_CYCLE: Rule =
    Rule::essential("break-cycle", "Initialisers name each other in a cycle, so one variable is declared first.");

/// The attribute that asks the emitter for the declaration.
pub const FORWARD_DECLARED: &str = "nvptx-forward-declared";

#[derive(Clone, Copy, Default, PartialEq)]
enum Search {
    #[default]
    Unseen,
    Open,
    OpenOnCycle,
    Done,
}

/// The variables that an initialiser names, the first one last.
fn named_by(header: &Header, id: GlobalId) -> Result<Vec<GlobalId>> {
    if header[id].name.starts_with("llvm.") {
        return Ok(Vec::new());
    }
    let mut named = Vec::from_iter(Image::of(header, &header[id])?.addresses().map(|(_, address, _)| address.global));
    named.retain(|&global| header[global].variable().is_some());
    named.reverse();
    Ok(named)
}

fn run(module: &mut ModuleEditor) -> Result<Plan> {
    let header = module.header();
    let mut state: SecondaryMap<GlobalId, Search> = SecondaryMap::new();
    let (mut order, mut hoisted, mut on_cycles) = (Vec::new(), Vec::new(), Vec::new());
    let mut stack = vec![(None, Vec::from_iter(header.order.iter().rev().copied()))];
    while let Some((user, pending)) = stack.last_mut() {
        let Some(next) = pending.pop() else {
            if let Some((Some(finished), _)) = stack.pop() {
                on_cycles.extend(
                    (std::mem::replace(&mut state[finished], Search::Done) == Search::OpenOnCycle).then_some(finished),
                );
                order.push(finished);
            }
            continue;
        };
        match state[next] {
            Search::Unseen => {
                state[next] = Search::Open;
                hoisted.extend(user.map(|user| (next, user)));
                stack.push((Some(next), named_by(header, next)?));
            }
            Search::Open => state[next] = Search::OpenOnCycle,
            Search::OpenOnCycle | Search::Done => {}
        }
    }
    if !hoisted.is_empty() {
        module.header_mut().order = order;
    }
    for (id, user) in hoisted {
        let user = module.header()[user].name.clone();
        module.remark(
            &DEFINE_FIRST,
            true,
            Some(id),
            format_args!("The initialiser of @{user} names it, so it must come first."),
        );
    }
    declare_first(module, &on_cycles);
    Ok(None)
}

fn declare_first(module: &mut ModuleEditor, on_cycles: &[GlobalId]) {
    if on_cycles.is_empty() {
        return;
    }
    let stamp = module_stamp(module.header());
    for &id in on_cycles {
        let header = module.header_mut();
        header[id].attributes.push((FORWARD_DECLARED.into(), "true".into()));
        if header[id].linkage.is_local() {
            let name = header.unused_name(&format!("{}_$_{stamp:08x}", header[id].name));
            header.rename(id, &name);
            header[id].linkage = Linkage::External;
        }
        module.remark(&BREAK_CYCLE, true, Some(id), format_args!("{}", BREAK_CYCLE.explanation));
    }
}

/// Two modules that are linked together differ in the names of their globals. This is the FNV-1a hash of those.
fn module_stamp(header: &Header) -> u32 {
    let mut names: Vec<&str> =
        header.globals().map(|(_, global)| &*global.name).filter(|name| !name.starts_with("llvm.")).collect();
    names.order();
    names
        .iter()
        .flat_map(|name| name.bytes().chain([0]))
        .fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
