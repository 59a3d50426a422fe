//! Machine IR, for a toy target that has every kind of operand.

use super::{assert_refused, reprinted};
use crate::ir::{InstructionSet, Operand, OperandClass, Part, Register, Type};

#[allow(dead_code)]
mod toy {
    crate::ir::instructions! {
        ANY "?*=?*" [] "" "Takes anything.";
        ACCUMULATE "r=0r" [] "" "Adds to a register.";
        JUMP "=?" [TERMINATOR] "" "Goes to a block.";
        RETURN "=" [TERMINATOR RETURN] "" "Returns.";
    }
}

const REGISTERS: [&str; 3] = ["r0", "r1:0", "cb0[1] + x"];

pub(super) static TOY: InstructionSet = InstructionSet {
    rows: toy::ROWS,
    classes: &[
        OperandClass { letter: b'?', description: "anything", accepts: |_, _| true },
        OperandClass {
            letter: b'r',
            description: "a word",
            accepts: |operand: Operand, ty| !operand.is_constant() && ty == Type::I32,
        },
    ],
    keywords: &["global", "", "global"],
    jump: toy::JUMP,
    register_name: |register| REGISTERS[register.0 as usize].into(),
    find_register: |name| REGISTERS.iter().position(|&known| known == name).map(|index| Register(index as u32)),
    register_type: |_| Type::I32,
    part_name: |_| "lo".into(),
    find_part: |name| (name == "lo").then_some(Part(0)),
    part_type: |whole, _| if whole == Type::I64 { Type::I32 } else { Type::VOID },
};

/// All of version 1. Stored files look like this, so this text must always be read.
const VERSION_1: &str = r#"machine_ir version 1, target "toy", triple "toy-a-b", cpu "one", features "+x", level 1, after "dce,1"

%0 = type { i8, i64 }

@g = addrspace(1) global %0 { i8 1, i64 2 }, align 8

define ptx_kernel void @f(i32 signext, ptr byval(%0) align 8, ...) noinline "key"="value" {
  properties selected no_ssa
  next %40, %bb.9
  fact "frame size" = -16
  %stack.0 = local size 16, align 8, offset -16, type %0
  %stack.1 = spill size 4

bb.3.entry:
  %7:i64, $r1:0, %2:<2 x ptr addrspace(1)> = ANY
  %7.lo:i64 = fast nsw bundled ANY $"cb0[1] + x", %9:float, %7.lo, -5, i1 true, float 1.000000e+00, ptr 64
  ANY i32 @g - 4, ptr addrspace(1) @g + 8, %stack.1 + 2, &__helper, %0 { i8 1, i64 0 }, %0 undef, <2 x i8> splat (i8 1)
  ANY intpred(slt), floatpred(ult), rmw(umax), #global, #"", #global(1), type([2 x i8]), i32 asm sideeffect "a\0A", "=r"
  ANY signature(ptx_device zeroext i8 (ptr, ..., double)), signature(void (...))
  $r0 = volatile ANY $r0 :: (i16, addrspace(3), align 2, syncscope("workgroup"), acquire)
  ANY :: (void, seq_cst)
  JUMP %bb.1

"bb.1.the end":
  RETURN
}
"#;

#[test]
fn every_form_reads_back() {
    assert_eq!(reprinted(VERSION_1), VERSION_1);
}

fn machine_function(properties: &str, body: &str) -> String {
    let (first, last) =
        if properties.is_empty() { ("%0:i32 = G_ARGUMENTS", "G_RET") } else { ("%0:i32 = ANY", "RETURN") };
    let stamp = "machine_ir version 1, target \"toy\", after \"pass\"";
    format!("{stamp}\ndefine void @f(i32) {{\nproperties {properties}\nbb.0:\n{first}\n{body}\n{last}\n}}")
}

#[test]
fn mistakes_are_located() {
    for (properties, body, message) in [
        ("", "%1:i32 = ‸G_AD %0, %0", "expected an opcode"),
        ("", "%1:i32 = G_ADD %0 ‸7", "the end of the line"),
        ("", "‸%1:i32 = G_ADD %0", "needs 2 operands"),
        ("", "‸%1:i32 = G_ADD %0, 1", "needs `i32` as operand 2"),
        ("", "‸%1 = G_ADD %0, %0", "`%1`, which has no type"),
        ("", "‸%1:i32 = G_ADD %0, %5:i32", "never defined"),
        ("", "‸%0:i32 = COPY i32 1", "a second time"),
        ("", "‸%0:i64 = COPY i64 1", "has type `i32` elsewhere"),
        ("", "‸%sum:i32 = COPY %0", "go by number"),
        ("", "‸%1:i32 = G_LOAD %0", "the type in memory"),
        ("", "‸%1:i64 = G_MERGE_VALUES %0", "makes 64 bits from 32"),
        ("", "%1:i32 = G_FRAME_INDEX ‸%stack.0", "the frame has no"),
        ("", "‸G_BR %bb.7\nbb.1:", "`%bb.7`, which is not in the function"),
        ("", "‸G_RET", "must come last"),
        ("", "‸G_TRAP\nbb.1:", "does not end with a terminator"),
        ("", "‸%4000000000:i32 = COPY %0", "unused numbers"),
        ("‸chosen", "", "expected a property"),
        ("selected", "‸%1:i32 = G_ADD %0, %0", "is generic"),
        ("selected", "‸%1:i32 = ACCUMULATE %0, i32 1", "needs a word as operand 2"),
        ("selected", "ANY ‸$r9", "no register of this target"),
        ("selected", "‸ANY %0.lo", "has no type"),
        ("selected no_ssa", "JUMP %bb.1\nbb.1:\n‸%1:i32 = PHI %0, %bb.0", "has left SSA"),
        ("selected no_ssa two_address", "‸%1:i32 = ACCUMULATE %0, %0", "the register of result 1"),
        ("selected no_ssa allocated", "", "the function is `allocated`"),
    ] {
        assert_refused(&machine_function(properties, body), message);
    }
}

#[test]
fn the_stamp_is_checked() {
    assert_refused("machine_ir version ‸2", "version 2 of machine IR");
    assert_refused("‸machine_ir version 1, target \"toy\"", "the pass that it comes `after`");
    assert_refused("define void @f() {\n‸properties selected\n}", "lacks the first line");
}
