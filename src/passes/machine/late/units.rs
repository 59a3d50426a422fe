//! Which register units are live, once all registers are physical.

use std::collections::BinaryHeap;

use cranelift_entity::SecondaryMap;

use crate::ir::{Block, Function, Inst, Operand, Traits};
use crate::pipeline::target::Units;
use crate::pipeline::{Context, Target};

/// The units of the physical registers among some operands.
pub fn units_of(target: &dyn Target, operands: &[Operand]) -> Units {
    operands
        .iter()
        .fold(0, |all, operand| if let Operand::Register(one) = *operand { all | target.units(one) } else { all })
}

/// The results, and what else the instruction destroys.
pub fn written(target: &dyn Target, function: &Function, inst: Inst) -> Units {
    units_of(target, function.defs(inst)) | target.clobbers(function, inst)
}

/// What is live before an instruction, given what is live after it.
pub fn live_before(target: &dyn Target, function: &Function, inst: Inst, after: Units) -> Units {
    after & !written(target, function, inst) | units_of(target, function.sources(inst))
}

/// What is live at the top of each block. Reserved registers always are.
pub struct LiveUnits(pub SecondaryMap<Block, Units>);

impl LiveUnits {
    pub fn new(function: &Function, cx: &Context) -> LiveUnits {
        let (cfg, target) = (cx.cfg(function), cx.target);
        let reserved = target.register_file().map_or(0, |file| file.reserved);
        let mut live = LiveUnits(SecondaryMap::with_default(reserved));
        let mut killed: SecondaryMap<Block, Units> = SecondaryMap::with_capacity(function.block_count());
        for block in function.blocks() {
            let mut read = 0;
            for inst in function.insts_backward(block) {
                read = live_before(target, function, inst, read);
                killed[block] |= written(target, function, inst);
            }
            live.0[block] = read | reserved;
        }
        let mut pending: BinaryHeap<usize> = (0..cfg.reverse_postorder().len()).collect();
        while let Some(position) = pending.pop() {
            let block = cfg.reverse_postorder()[position];
            for &from in cfg.predecessors(block) {
                let passing = live.0[block] & !killed[from];
                if passing & !live.0[from] != 0 {
                    live.0[from] |= passing;
                    pending.extend(cfg.position(from));
                }
            }
        }
        live
    }

    /// What is live after a block's terminator.
    pub fn out_of(&self, function: &Function, block: Block) -> Units {
        function.successors(block).fold(0, |all, to| all | self.0[to])
    }
}

/// Whether an instruction may run where it need not, provided that nothing live is among its results.
pub fn is_harmless(function: &Function, inst: Inst) -> bool {
    (function.traits(inst) - Traits::COMMUTATIVE - Traits::CHEAP).is_empty()
}
