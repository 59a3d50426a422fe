//! `hexagon-split-double`: replaces register pairs by two independent words where that pays.
//!
//! ```text
//! %2 = A2_combinew %1, %0
//! %3 = S2_lsr_i_p %2, 32        =>      %4 = COPY %1
//! %4 = COPY %3.isub_lo
//! ```
//!
//! Some instructions on pairs work just as well on halves: they are *splittable*, and all others are *fixed*. Pairs
//! that meet in a splittable instruction form a *partition*, which is split whole or not at all. The verdict is a sum
//! over each member's definition and uses.

mod partitions;
mod profit;
mod rewrite;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::partitions::Partitions;
use self::profit::{Term, induction_registers, terms};
use crate::analysis::{Cfg, Dominators, Loops};
use crate::diagnostic::Result;
use crate::ir::{Editor, Function, FunctionFlags, GlobalId, Value, decline, explain};
use crate::pipeline::{Context, ModuleEditor, OptionKind, Pass, PassOption, Phase, Plan, Rule, Settings};

pub const PASS: Pass = Pass {
    id: "hexagon-split-double",
    title: "Split register pairs",
    explanation: "A 64-bit value needs an aligned pair of registers, and its instructions run in only two of the four \
        slots. Where it is only put together, taken apart, masked or shifted by whole words, two separate words do \
        better: they go in any registers, and many of the operations on them fold away. The pass groups the pairs that \
        must be split together, adds up the gain and the cost for each group, and splits those whose sum is above zero.",
    phase: Phase::Optimize,
    options: &[&MAX_PARTITIONS, &NO_MEMORY, &SPLIT_ALL],
    rules: &[&[SPLIT]],
    module: Some(share_budget),
    function: Some(run),
    ..Pass::OPTIONAL
};

const SPLIT: Rule = Rule::named("split-partition", "The pairs of a partition whose profit is above zero become words.");

const MAX_PARTITIONS: PassOption = PassOption {
    name: "max-hsdr",
    kind: OptionKind::Integer { min: -1, max: i64::MAX },
    default: "-1",
    explanation: "Split at most this many partitions in the module; -1 is no limit.",
};
const NO_MEMORY: PassOption = PassOption {
    name: "hsdr-no-mem",
    kind: OptionKind::Flag,
    default: "true",
    explanation: "Treat loads and stores of pairs as fixed.",
};
const SPLIT_ALL: PassOption = PassOption {
    name: "hsdr-split-all",
    kind: OptionKind::Flag,
    default: "false",
    explanation: "Split every partition, whatever its profit.",
};

/// How many partitions each function may split.
struct Budgets(FxHashMap<GlobalId, usize>);

struct Verdict {
    members: Vec<Value>,
    terms: Vec<Term>,
    profit: i64,
    wanted: bool,
}

fn weigh(function: &Function, partitions: Partitions, cfg: &Cfg, loops: &Loops, settings: &Settings) -> Vec<Verdict> {
    let (inductions, splits_all) = (induction_registers(function, cfg, loops), settings.flag(&SPLIT_ALL));
    let judge = |members: Vec<Value>| {
        let terms = terms(function, &members, partitions.splits_memory, &inductions, loops);
        let profit = terms.iter().map(|term| term.profit).sum();
        Verdict { members, terms, profit, wanted: profit > 0 || splits_all }
    };
    partitions.members.into_iter().map(judge).collect()
}

/// The limit counts across the module, in the order of its functions.
fn share_budget(module: &mut ModuleEditor) -> Result<Plan> {
    let settings = module.settings;
    let Ok(mut left) = usize::try_from(settings.integer(&MAX_PARTITIONS)) else { return Ok(None) };
    let mut budgets = FxHashMap::default();
    for function in module.functions {
        budgets.insert(function.global, left);
        if left > 0
            && (settings.ignore_optnone || !module.header().prototype(function).flags.contains(FunctionFlags::OPTNONE))
        {
            let cfg = Cfg::new(function);
            let (partitions, loops) =
                (Partitions::of(function, !settings.flag(&NO_MEMORY)), Loops::new(&cfg, &Dominators::new(&cfg)));
            left = left.saturating_sub(
                weigh(function, partitions, &cfg, &loops, settings).iter().filter(|verdict| verdict.wanted).count(),
            );
        }
    }
    Ok(Some(Arc::new(Budgets(budgets))))
}

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    let partitions = Partitions::of(edit, !cx.settings.flag(&NO_MEMORY));
    if partitions.members.is_empty() || !cx.allows(&SPLIT) {
        return Ok(());
    }
    let splits_memory = partitions.splits_memory;
    let verdicts = weigh(edit, partitions, &cx.cfg(edit), &cx.loops(edit), cx.settings);
    let tables: Vec<_> = verdicts.iter().filter(|_| edit.is_tracing()).map(|verdict| table(edit, verdict)).collect();
    let mut tables = tables.into_iter();
    let mut budget =
        cx.plan::<Budgets>().and_then(|budgets| budgets.0.get(&edit.global).copied()).unwrap_or(usize::MAX);
    let mut splitter = rewrite::Splitter::new(splits_memory);
    for verdict in verdicts {
        let subject = edit.definition(verdict.members[0]);
        match (verdict.wanted, budget) {
            (false, _) => decline!(
                edit,
                SPLIT.id,
                subject,
                "{}, which is not above 0, so it stays whole.",
                summary(edit, &verdict)
            ),
            (true, 0) => decline!(
                edit,
                SPLIT.id,
                subject,
                "{}, but `--max-hsdr` allows no more splits.",
                summary(edit, &verdict)
            ),
            _ => {
                budget -= 1;
                splitter.split(edit, &verdict.members);
                let why = if verdict.profit > 0 { "which is above 0, so" } else { "but `--hsdr-split-all` is set, so" };
                explain!(edit, SPLIT.id, "{}, {why} it is split.", summary(edit, &verdict));
            }
        }
        edit.attach_table(tables.next().unwrap_or_default());
    }
    Ok(())
}

fn summary(function: &Function, verdict: &Verdict) -> String {
    let members: Vec<String> = verdict.members.iter().map(|&member| function.show(member).to_string()).collect();
    let mut sum = String::new();
    for term in &verdict.terms {
        let sign = if sum.is_empty() {
            if term.profit < 0 { "-" } else { "" }
        } else if term.profit < 0 {
            " - "
        } else {
            " + "
        };
        sum += &format!("{sign}{}", term.profit.abs());
    }
    let total = if verdict.terms.len() > 1 { format!(" = {}", verdict.profit) } else { String::new() };
    format!("The partition {{{}}} has a profit of {sum}{total}", members.join(", "))
}

fn table(function: &Function, verdict: &Verdict) -> Vec<Vec<String>> {
    let row = |term: &Term| {
        let name = function.info(term.inst).name;
        vec![function.show(term.member).to_string(), term.reason.into(), name.into(), term.profit.to_string()]
    };
    let heading = ["Member", "Term", "Instruction", "Profit"].map(String::from).to_vec();
    std::iter::once(heading).chain(verdict.terms.iter().map(row)).collect()
}
