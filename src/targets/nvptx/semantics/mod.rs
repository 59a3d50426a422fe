//! What PTX's instructions do. The modifiers decide how an instruction reads its registers, never the registers' types.

mod arithmetic;
mod calls;
mod memory;
mod text;
mod threads;

use super::Nvptx;
use super::instructions::{self as ptx, word};
use crate::interpret::{Cpu, Meaning, Semantics};
use crate::ir::{Function, Inst, Keyword, Operand, Type, bit_mask, op, sign_extend};

impl Semantics for Nvptx {
    fn meaning(&self, function: &Function, inst: Inst) -> Meaning {
        Meaning::Custom(match function.opcode(inst) {
            ptx::MOV => return Meaning::Same(op::COPY),
            ptx::PACK2 => return Meaning::Same(op::MERGE),
            ptx::UNPACK2 => return Meaning::Same(op::UNMERGE),
            ptx::BRA => return Meaning::Same(op::BR),
            ptx::BRA_IF => return Meaning::Same(op::BRCOND),
            ptx::BRX => return Meaning::Same(op::BRJT),
            ptx::RET => return Meaning::Same(op::RET),
            ptx::EXIT => return Meaning::Same(op::UNREACHABLE),
            ptx::TRAP | ptx::BRKPT => return Meaning::Same(op::TRAP),
            ptx::BAR => return Meaning::Same(op::BARRIER),
            ptx::FENCE | ptx::MEMBAR => return Meaning::Nothing,
            ptx::MOV_ADDRESS => memory::take_address,
            ptx::CVTA => memory::convert_address,
            ptx::LD | ptx::LD_V2 | ptx::LD_V4 | ptx::LD_PARAM => memory::load,
            ptx::ST | ptx::ST_V2 | ptx::ST_V4 => memory::store,
            ptx::ATOM | ptx::ATOM_CAS => memory::atomic,
            ptx::ALLOCA | ptx::STACKSAVE | ptx::STACKRESTORE => memory::stack,
            ptx::CALL => calls::call,
            ptx::MOV_SPECIAL | ptx::MOV_CLOCK => threads::special_register,
            ptx::SHFL | ptx::SHFL_P => threads::shuffle_instruction,
            ptx::VOTE => threads::vote_instruction,
            ptx::INTRINSIC | ptx::INTRINSIC_EFFECTS | ptx::INLINEASM => text::run,
            opcode => return arithmetic::meaning(opcode, Modifiers::of(function.sources(inst))),
        })
    }

    fn intrinsic(&self, name: &str) -> Option<Meaning> {
        Some(Meaning::Custom(threads::intrinsic(name.strip_prefix("llvm.nvvm.")?).unwrap_or(text::run)))
    }

    fn inline_assembly(&self) -> Option<Meaning> {
        Some(Meaning::Custom(text::run))
    }

    fn has_windows(&self) -> bool {
        true
    }
}

/// What a type modifier says.
#[derive(Clone, Copy, Default)]
struct Kind {
    ty: Type,
    signed: bool,
}

impl Kind {
    fn of(modifier: Keyword) -> Option<Kind> {
        let ty = match modifier {
            word::PRED => Type::I1,
            word::B8 | word::U8 | word::S8 => Type::I8,
            word::B16 | word::U16 | word::S16 => Type::I16,
            word::B32 | word::U32 | word::S32 => Type::I32,
            word::B64 | word::U64 | word::S64 => Type::I64,
            word::F16 => Type::F16,
            word::BF16 => Type::BF16,
            word::F32 => Type::F32,
            word::F64 => Type::F64,
            _ => return None,
        };
        Some(Kind { ty, signed: matches!(modifier, word::S8 | word::S16 | word::S32 | word::S64) })
    }

    /// The type's bits of a register, extended to 64.
    fn extend(self, bits: u64) -> u64 {
        if self.signed { sign_extend(bits, self.ty.bits()) as u64 } else { bits & bit_mask(self.ty.bits()) }
    }
}

#[derive(Clone, Copy, Default)]
struct Modifiers {
    /// A bit for each.
    words: u128,
    /// The last type named, which is that of the sources.
    kind: Kind,
    /// The first type named. It differs only for `cvt`, where it is that of the result.
    result: Kind,
}

impl Modifiers {
    fn of(sources: &[Operand]) -> Modifiers {
        let mut modifiers = Modifiers::default();
        for source in sources {
            let Operand::Keyword(keyword) = *source else { continue };
            modifiers.words |= 1 << keyword.0;
            if let Some(kind) = Kind::of(keyword) {
                modifiers.result = if modifiers.kind.ty == Type::VOID { kind } else { modifiers.result };
                modifiers.kind = kind;
            }
        }
        modifiers
    }

    /// From text such as `lo.s32`, if all its words are known.
    fn spelled(text: &str) -> Option<Modifiers> {
        let keyword = |piece| Some(Keyword(word::KEYWORDS.iter().position(|known| *known == piece)? as u16).into());
        Some(Modifiers::of(&text.split('.').map(keyword).collect::<Option<Vec<Operand>>>()?))
    }

    fn current(cpu: &Cpu) -> Modifiers {
        Modifiers::of(cpu.function().sources(cpu.inst()))
    }

    fn has(self, modifier: Keyword) -> bool {
        self.words >> modifier.0 & 1 != 0
    }

    /// What goes with the first of these modifiers that the instruction has.
    fn find<T: Copy>(self, table: &[(Keyword, T)]) -> Option<T> {
        table.iter().find(|row| self.has(row.0)).map(|row| row.1)
    }
}

const _: () = assert!(word::KEYWORDS.len() <= 128);
