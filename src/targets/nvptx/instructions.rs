//! PTX's instructions and modifiers.
//!
//! An instruction's modifiers are its last operands, and print after the mnemonic in that order:
//! `%2 = MUL %0, %1, lo, s32` is `mul.lo.s32 %r2, %r0, %r1`.

use crate::ir::{InstructionSet, Operand, OperandClass, Type, instructions};

instructions! {
    MOV "r=vk" [CHEAP] "mov $0, $1" "Puts a constant in a register.";
    MOV_ADDRESS "r=aok" [CHEAP] "mov $0, $1$2" "The address of a variable, function, parameter or frame object, in its own state space.";
    MOV_SPECIAL "r=nk" [] "mov $0, $1" "Reads a special register that is fixed for the thread.";
    MOV_CLOCK "r=nk" [EFFECTS] "mov $0, $1" "Reads a special register that changes over time.";
    PACK2 "r=rrk" [] "mov $0, {$1, $2}" "Joins two registers, the low one first.";
    UNPACK2 "rr=rk" [] "mov {$0, $1}, $2" "Splits a register in two, the low half first.";
    CVT "r=vkk*" [] "cvt $0, $1" "Converts to the first type named from the second.";
    CVTA "r=vkk*" [] "cvta $0, $1" "Converts an address in a state space to a generic one, or with `to`, back.";

    ADD "r=vvkk*" [COMMUTATIVE] "add $0, $1, $2" "Adds.";
    SUB "r=vvkk*" [] "sub $0, $1, $2" "Subtracts.";
    MUL "r=vvkk*" [COMMUTATIVE] "mul $0, $1, $2" "Multiplies. Of integers it keeps the low half, the high half or, with `wide`, all.";
    MAD "r=vvvkk" [COMMUTATIVE] "mad $0, $1, $2, $3" "Multiplies integers and adds a third.";
    FMA "r=vvvkk*" [COMMUTATIVE] "fma $0, $1, $2, $3" "Multiplies floats and adds a third, rounding once.";
    DIV "r=vvkk*" [MAY_TRAP] "div $0, $1, $2" "Divides.";
    REM "r=vvk" [MAY_TRAP] "rem $0, $1, $2" "The remainder of an integer division.";
    NEG "r=vkk*" [] "neg $0, $1" "Negates.";
    ABS "r=vkk*" [] "abs $0, $1" "The absolute value.";
    MIN "r=vvkk*" [COMMUTATIVE] "min $0, $1, $2" "The smaller value. A NaN is ignored, unless the modifier `NaN` is given.";
    MAX "r=vvkk*" [COMMUTATIVE] "max $0, $1, $2" "The larger value. A NaN is ignored, unless the modifier `NaN` is given.";
    COPYSIGN "r=vvk" [] "copysign $0, $1, $2" "The second value with the sign of the first.";
    RCP "r=vkk*" [] "rcp $0, $1" "The reciprocal.";
    SQRT "r=vkk*" [] "sqrt $0, $1" "The square root.";
    RSQRT "r=vkk*" [] "rsqrt $0, $1" "About one over the square root.";
    SIN "r=vkk*" [] "sin $0, $1" "About the sine.";
    COS "r=vkk*" [] "cos $0, $1" "About the cosine.";
    EX2 "r=vkk*" [] "ex2 $0, $1" "About 2 to a power.";
    LG2 "r=vkk*" [] "lg2 $0, $1" "About the logarithm to base 2.";

    AND "r=vvk" [COMMUTATIVE] "and $0, $1, $2" "Bitwise and.";
    OR "r=vvk" [COMMUTATIVE] "or $0, $1, $2" "Bitwise or.";
    XOR "r=vvk" [COMMUTATIVE] "xor $0, $1, $2" "Bitwise exclusive or.";
    NOT "r=vk" [] "not $0, $1" "Inverts every bit.";
    SHL "r=vvk" [] "shl $0, $1, $2" "Shifts left by a 32-bit count, which is clamped to the width.";
    SHR "r=vvk" [] "shr $0, $1, $2" "Shifts right by a 32-bit count, which is clamped to the width. A signed type fills with the sign.";
    SHF "r=vvvkkk" [] "shf $0, $1, $2, $3" "Joins two words, the low one first, shifts them and keeps the word that the bits move into.";
    BFE "r=vvvk" [] "bfe $0, $1, $2, $3" "Extracts the bit field with this start and length.";
    BFI "r=vvvvk" [] "bfi $0, $1, $2, $3, $4" "Inserts the first value into the second as the bit field with this start and length.";
    PRMT "r=vvvk" [] "prmt $0, $1, $2, $3" "Picks four of the eight bytes of two words, one for each hexadecimal digit of the third.";
    POPC "r=vk" [] "popc $0, $1" "Counts the bits that are set. The result has 32 bits.";
    CLZ "r=vk" [] "clz $0, $1" "Counts leading zeros. The result has 32 bits.";
    BREV "r=vk" [] "brev $0, $1" "Reverses the bits.";
    SETP "p=vvkk*" [] "setp $0, $1, $2" "Compares and sets a predicate.";
    SETP_LOGIC "p=vvpkk*" [] "setp $0, $1, $2, $3" "Compares, and combines the outcome with another predicate.";
    SELP "r=vvpk" [] "selp $0, $1, $2, $3" "Takes the first value if the predicate holds, else the second.";

    LD "r=aok*" [READS MAY_TRAP] "ld $0, [$1$2]" "Loads, and extends to the register by the sign of the type.";
    LD_V2 "rr=aok*" [READS MAY_TRAP] "ld {$0, $1}, [$2$3]" "Loads two neighbouring values.";
    LD_V4 "rrrr=aok*" [READS MAY_TRAP] "ld {$0, $1, $2, $3}, [$4$5]" "Loads four neighbouring values.";
    LD_PARAM "r=aok*" [] "ld $0, [$1$2]" "Loads from a parameter, which never changes.";
    ST "=aovk*" [WRITES] "st [$0$1], $2" "Stores a value, or its low bits.";
    ST_V2 "=aovvk*" [WRITES] "st [$0$1], {$2, $3}" "Stores two neighbouring values.";
    ST_V4 "=aovvvvk*" [WRITES] "st [$0$1], {$2, $3, $4, $5}" "Stores four neighbouring values.";
    ATOM "r=aovk*" [READS WRITES EFFECTS] "atom $0, [$1$2], $3" "Updates memory in one indivisible step and gives the old value.";
    ATOM_CAS "r=aovvk*" [READS WRITES EFFECTS] "atom $0, [$1$2], $3, $4" "Writes the second value if memory holds the first, and gives the old value.";
    FENCE "=kk" [READS WRITES EFFECTS] "fence" "Orders memory accesses for the threads of a scope.";
    MEMBAR "=k" [READS WRITES EFFECTS] "membar" "Orders memory accesses, on devices before sm_70.";
    ALLOCA "r=vvk" [EFFECTS] "alloca $0, $1, $2" "Reserves this many bytes of local memory at this alignment.";
    STACKSAVE "r=k" [EFFECTS] "stacksave $0" "Reads the stack pointer.";
    STACKRESTORE "=rk" [WRITES EFFECTS] "stackrestore $0" "Frees what was reserved since the stack pointer was read.";

    BAR "=v" [READS WRITES EFFECTS CONVERGENT] "bar.sync $0" "Waits for all the threads of the block.";
    SHFL "r=vvvvkkk" [EFFECTS CONVERGENT] "shfl $0, $1, $2, $3, $4" "Reads a value from another lane of the warp.";
    SHFL_P "rp=vvvvkkk" [EFFECTS CONVERGENT] "shfl $0|$1, $2, $3, $4, $5" "Reads a value from another lane, and says whether that lane was in range.";
    VOTE "r=pvkkk" [EFFECTS CONVERGENT] "vote $0, $1, $2" "Combines a predicate over the lanes of the warp.";
    INTRINSIC "r*=tx*" [] "" "The instruction, given as text, of an NVVM intrinsic that only computes.";
    INTRINSIC_EFFECTS "r*=tx*" [READS WRITES EFFECTS CONVERGENT] "" "The instruction, given as text, of an NVVM intrinsic with effects.";
    INLINEASM "r*=tx*" [READS WRITES EFFECTS CONVERGENT] "" "Inline assembly from the input.";

    BRA "=b" [TERMINATOR] "bra.uni $0" "Goes to a block.";
    BRA_IF "=pbb" [TERMINATOR] "" "Goes to the first block if the predicate holds, else to the second.";
    BRX "=rb*" [TERMINATOR] "" "Goes to the block at an index of a list.";
    CALL "r*=csv*" [CALL READS WRITES EFFECTS] "" "Stores the arguments in `.param` space, calls, and loads the results from there.";
    RET "=v*" [TERMINATOR RETURN] "" "Stores the results in `.param` space and returns.";
    EXIT "=" [TERMINATOR] "exit" "Ends the thread. It marks a place that control never reaches.";
    TRAP "=" [EFFECTS] "trap" "Aborts the launch.";
    BRKPT "=" [EFFECTS] "brkpt" "Stops in the debugger.";
}

/// The modifiers.
pub mod word {
    crate::ir::keywords! {
        PRED = "pred", B8 = "b8", B16 = "b16", B32 = "b32", B64 = "b64",
        U8 = "u8", U16 = "u16", U32 = "u32", U64 = "u64", S8 = "s8", S16 = "s16", S32 = "s32", S64 = "s64",
        F16 = "f16", BF16 = "bf16", F32 = "f32", F64 = "f64",
        LO = "lo", HI = "hi", WIDE = "wide", LEFT = "l", RIGHT = "r", WRAP = "wrap",
        RN = "rn", RZ = "rz", RNI = "rni", RZI = "rzi", RMI = "rmi", RPI = "rpi",
        FTZ = "ftz", APPROX = "approx", KEEP_NAN = "NaN",
        EQ = "eq", NE = "ne", LT = "lt", LE = "le", GT = "gt", GE = "ge",
        EQU = "equ", NEU = "neu", LTU = "ltu", LEU = "leu", GTU = "gtu", GEU = "geu", NUM = "num", NAN = "nan",
        TO = "to", GLOBAL = "global", SHARED = "shared", CONST = "const", LOCAL = "local", PARAM = "param",
        NC = "nc", V2 = "v2", V4 = "v4", VOLATILE = "volatile",
        RELAXED = "relaxed", ACQUIRE = "acquire", RELEASE = "release", ACQ_REL = "acq_rel", SC = "sc",
        CTA = "cta", CLUSTER = "cluster", GPU = "gpu", GL = "gl", SYS = "sys",
        ADD = "add", AND = "and", OR = "or", XOR = "xor", MIN = "min", MAX = "max", INC = "inc", DEC = "dec",
        EXCH = "exch", CAS = "cas",
        SYNC = "sync", UP = "up", DOWN = "down", BFLY = "bfly", IDX = "idx",
        ALL = "all", ANY = "any", UNI = "uni", BALLOT = "ballot",
    }
}

/// Whether PTX has registers for a type. They are untyped: a float lives in the register of its width.
pub fn is_register_type(ty: Type) -> bool {
    matches!(ty, Type::I1 | Type::I16 | Type::I32 | Type::I64 | Type::F16 | Type::BF16 | Type::F32 | Type::F64)
}

fn is_register(operand: Operand, ty: Type) -> bool {
    matches!(operand, Operand::Value(_)) && is_register_type(ty)
}

fn is_input(operand: Operand, ty: Type) -> bool {
    matches!(operand, Operand::Value(_) | Operand::Const(..) | Operand::Undef(_) | Operand::Poison(_))
        && is_register_type(ty)
}

fn is_address(operand: Operand, ty: Type) -> bool {
    is_input(operand, ty) || matches!(operand, Operand::Global(..) | Operand::Slot(..) | Operand::Symbol(_))
}

const fn class(letter: u8, description: &'static str, accepts: fn(Operand, Type) -> bool) -> OperandClass {
    OperandClass { letter, description, accepts }
}

pub static INSTRUCTION_SET: InstructionSet = InstructionSet {
    rows: ROWS,
    classes: &[
        class(b'r', "a register", is_register),
        class(b'p', "a predicate register", |operand, ty| is_register(operand, ty) && ty == Type::I1),
        class(b'v', "a register or a constant", is_input),
        class(b'a', "a register, a constant, a global, a slot or a parameter", is_address),
        class(b'x', "a register, a constant, a global or a parameter", |operand, ty| {
            is_address(operand, ty) && !matches!(operand, Operand::Slot(..))
        }),
        class(b'c', "a function or a register", |operand, ty| {
            is_register(operand, ty) || matches!(operand, Operand::Global(..) | Operand::Symbol(_))
        }),
        class(b'o', "an offset", |operand, _| operand.imm().is_some()),
        class(b'n', "the name of a special register", |operand, _| matches!(operand, Operand::Symbol(_))),
        class(b'k', "a modifier", |operand, _| matches!(operand, Operand::Keyword(_))),
        class(b'b', "a block", |operand, _| operand.block().is_some()),
        class(b's', "a signature", |operand, _| matches!(operand, Operand::Signature(_))),
        class(b't', "assembly text", |operand, _| matches!(operand, Operand::Pooled(..))),
    ],
    keywords: word::KEYWORDS,
    jump: BRA,
    ..InstructionSet::SHARED
};
