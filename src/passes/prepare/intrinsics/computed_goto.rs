//! Each block whose address is taken gets a number from 1 up, and `indirectbr` becomes a `switch` on that number.

use rustc_hash::FxHashMap;

use super::super::constants::{Rebuild, expression};
use super::COMPUTED_GOTO;
use crate::ir::{Block, Constant, ConstantPool, Editor, GlobalId, Inst, Operand, Type, explain, op};
use crate::pipeline::ModuleEditor;

/// For each function, the numbers of its blocks, by name.
#[derive(Default)]
pub struct BlockNumbers(FxHashMap<GlobalId, FxHashMap<Box<str>, u64>>);

fn block_addresses(pool: &ConstantPool) -> impl Iterator<Item = (GlobalId, &str)> {
    pool.iter().filter_map(|(_, constant)| match constant {
        Constant::BlockAddress { function, block } => Some((*function, &**block)),
        _ => None,
    })
}

impl BlockNumbers {
    pub fn assign(module: &mut ModuleEditor) -> BlockNumbers {
        let mut numbers = BlockNumbers::default();
        let pools = module.functions.iter().map(|function| &function.constants).chain([&module.header().constants]);
        for (function, block) in pools.flat_map(block_addresses) {
            numbers.0.entry(function).or_default().insert(block.into(), 0);
        }
        for function in module.functions {
            let Some(taken) = numbers.0.get_mut(&function.global) else { continue };
            let mut last = 0;
            for name in function.blocks().filter_map(|block| function.block_name(block)) {
                if let Some(number) = taken.get_mut(name) {
                    last += 1;
                    *number = last;
                }
            }
        }
        if block_addresses(&module.header().constants).next().is_some() {
            numbers.initializers(module.header_mut());
            module.remark(
                &COMPUTED_GOTO,
                true,
                None,
                format_args!("the addresses of blocks in initialisers become numbers"),
            );
        }
        numbers
    }

    fn number(&self, function: GlobalId, block: &str) -> Option<u64> {
        self.0.get(&function)?.get(block).copied()
    }

    /// Replaces the block addresses among a function's operands.
    pub fn apply(&self, edit: &mut Editor) {
        if block_addresses(&edit.constants).next().is_none() {
            return;
        }
        for inst in edit.list_insts() {
            for index in 0..edit.sources(inst).len() {
                let source = edit.source(inst, index);
                let numbered = self.operand(edit.constants_mut(), source);
                edit.set_source(inst, index, numbered);
            }
        }
        explain!(edit, COMPUTED_GOTO.id, "the addresses of blocks become numbers");
    }

    /// A destination whose address nobody takes stays as a case that never comes up, so that its phis stay right.
    pub fn branch_by_number(&self, edit: &mut Editor, branch: Inst) {
        let mut destinations: Vec<Block> = edit.successors(edit.block_of(branch)).collect();
        let mut seen = rustc_hash::FxHashSet::default();
        destinations.retain(|&block| seen.insert(block));
        let Some((&default, others)) = destinations.split_first() else {
            return edit.rewrite(branch, op::UNREACHABLE, &[]);
        };
        let address = edit.source(branch, 0);
        let mut sources = vec![edit.before(branch).build(op::PTRTOINT, Type::I32, &[address]), default.into()];
        for (index, &block) in others.iter().enumerate() {
            let number = edit.block_name(block).and_then(|name| self.number(edit.global, name));
            sources.extend([
                Operand::int(Type::I32, number.map_or(!(index as i64), |number| number as i64)),
                block.into(),
            ]);
        }
        edit.rewrite(branch, op::SWITCH, &sources);
        explain!(edit, COMPUTED_GOTO.id, "the branch to an address becomes a switch on the block's number");
    }
}

impl Rebuild for BlockNumbers {
    fn finish(&self, pool: &mut ConstantPool, constant: Operand) -> Operand {
        match (constant, pool.get(constant)) {
            (Operand::Pooled(ty, _), Some(Constant::BlockAddress { function, block })) => {
                let number = Operand::Const(Type::I32, self.number(*function, block).unwrap_or(0));
                expression(pool, op::INTTOPTR, ty, number)
            }
            _ => constant,
        }
    }
}
