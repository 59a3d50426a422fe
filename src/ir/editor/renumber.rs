//! Fresh numbers for values and blocks, in the order of the listing. Instructions keep their ids.

use cranelift_entity::{PrimaryMap, SecondaryMap, packed_option::PackedOption};

use super::{Cursor, Editor};
use crate::ir::function::{BlockData, ValueData};
use crate::ir::links::NONE;
use crate::ir::{Block, Operand, Value};

impl Editor<'_> {
    /// Afterwards the ids no longer depend on the function's history. Every used value must have a definition.
    pub fn renumber(&mut self) {
        let insts = self.list_insts();
        let block_ids = self.renumber_blocks();
        let mut values: PrimaryMap<Value, ValueData> = PrimaryMap::with_capacity(insts.len() * 2);
        let mut value_ids: SecondaryMap<Value, PackedOption<Value>> = SecondaryMap::with_capacity(self.value_count());
        value_ids.resize(self.value_count());
        for &inst in &insts {
            for value in self.defs(inst).iter().filter_map(|def| def.value()) {
                let data = ValueData { first_def: NONE, first_use: NONE, use_count: 0, ..self.function.values[value] };
                value_ids[value] = values.push(data).into();
            }
        }
        self.function.values = values;
        self.first_new_value = self.value_count();
        for inst in insts {
            let data = &mut self.function.insts[inst];
            data.block = block_ids[data.block.unwrap()];
            for operand in &mut self.function.operands[data.start as usize..][..data.length as usize] {
                match operand {
                    Operand::Value(value) => *value = value_ids[*value].expect("a used value is defined"),
                    Operand::Block(block) => *block = block_ids[*block].expect("a named block is placed"),
                    _ => {}
                }
            }
            self.link_all(inst);
        }
        self.cursor = Cursor::Nowhere;
        self.function.cfg_version += 1;
    }

    fn renumber_blocks(&mut self) -> SecondaryMap<Block, PackedOption<Block>> {
        let mut ids: SecondaryMap<Block, PackedOption<Block>> = SecondaryMap::with_capacity(self.block_count());
        let mut blocks: PrimaryMap<Block, BlockData> = PrimaryMap::with_capacity(self.block_count());
        for block in self.blocks() {
            ids[block] = blocks.push(self.function.blocks[block]).into();
        }
        let renamed = |block: PackedOption<Block>| block.expand().and_then(|block| ids[block].expand()).into();
        for data in blocks.values_mut() {
            (data.previous, data.next, data.first_branch) = (renamed(data.previous), renamed(data.next), NONE);
        }
        self.function.first_block = renamed(self.function.first_block);
        self.function.last_block = renamed(self.function.last_block);
        self.function.blocks = blocks;
        ids
    }
}
