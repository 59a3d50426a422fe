//! The operations that all targets share. One row gives an operation's spelling in LLVM IR and in generic machine IR.
//!
//! The letters of a shape:
//!
//! | Letter | Operand |
//! |---|---|
//! | `T`; `I`; `F` | Any type; an integer; a float. Scalar or vector, and the same wherever the letter is repeated |
//! | `J`; `G` | A second integer or float type, with as many lanes as the first type of the shape |
//! | `e`; `b` | The element of the shape's capital-letter type; `i1` with its lanes |
//! | `p`; `n` | Any pointer (an integer in most machine IR); any scalar integer |
//! | `c`; `y`; `w` | `i1`; `i8`; `i32` |
//! | `?` | Any value or constant. The verifier has a rule of its own for the operation |
//! | `B`; `P`; `R`; `S`; `#`; `s` | A block; a predicate; an `atomicrmw` operation; a signature; an `Imm`; a slot |
//! | `!` | Not an operand: a last `i1` argument in LLVM IR that is kept as a flag |
//!
//! An operation with two results has one struct result in LLVM IR. An operation on aggregates has one operand for
//! each of their leaves in machine IR, unless the target keeps its types.

use super::{Opcode, OpcodeInfo, Traits};

macro_rules! operations {
    ($($constant:ident $name:literal $spelling:literal $shape:literal [$($traits:ident)*] $summary:literal;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        #[repr(u16)]
        enum Row { $($constant,)* }

        $(#[doc = $summary] pub const $constant: Opcode = Opcode(Row::$constant as u16);)*

        pub static ROWS: &[OpcodeInfo] = &[$(OpcodeInfo {
            name: $name,
            shape: $shape,
            traits: Traits::empty()$(.union(Traits::$traits))*,
            spelling: $spelling,
            summary: $summary,
            extra: 0,
        },)*];
    };
}

operations! {
    ARGUMENTS "G_ARGUMENTS" "" "?*=" [PINNED EFFECTS] "Defines the function's parameters.";
    PHI "PHI" "phi" "T=?*" [KEYWORD PINNED PSEUDO] "Takes the value paired with the block that control came from.";
    COPY "COPY" "" "?=?" [CHEAP PSEUDO] "Copies a register.";
    IMPLICIT_DEF "IMPLICIT_DEF" "" "?=" [CHEAP PSEUDO] "Defines a register without giving it a value.";
    REG_SEQUENCE "REG_SEQUENCE" "" "?=?*" [PSEUDO] "Builds a register from values, each followed by the number of the part it fills.";

    BR "G_BR" "br" "=B" [KEYWORD TERMINATOR] "Goes to a block.";
    BRCOND "G_BRCOND" "br" "=cBB" [KEYWORD TERMINATOR] "Goes to the first block if the condition holds, else to the second.";
    SWITCH "G_SWITCH" "switch" "=nB?*" [KEYWORD TERMINATOR] "Goes to the block paired with the value, or else to the first block.";
    BRJT "G_BRJT" "" "=wB*" [TERMINATOR] "Goes to the block at an index, which must be in range, of a jump table.";
    BRINDIRECT "G_BRINDIRECT" "indirectbr" "=pB*" [KEYWORD TERMINATOR] "Goes to the block with this address.";
    RET "G_RET" "ret" "=?*" [KEYWORD TERMINATOR RETURN] "Returns from the function.";
    UNREACHABLE "G_UNREACHABLE" "unreachable" "=" [KEYWORD TERMINATOR] "Marks a place that control never reaches.";
    CALL "G_CALL" "call" "?*=?S?*" [KEYWORD CALL READS WRITES EFFECTS] "Calls a function with a signature and arguments.";
    TRAP "G_TRAP" "llvm.trap" "=" [EFFECTS] "Stops the program.";
    DEBUGTRAP "G_DEBUGTRAP" "llvm.debugtrap" "=" [EFFECTS] "Stops in the debugger.";

    ADD "G_ADD" "add" "I=II" [KEYWORD COMMUTATIVE] "Adds integers.";
    SUB "G_SUB" "sub" "I=II" [KEYWORD] "Subtracts integers.";
    MUL "G_MUL" "mul" "I=II" [KEYWORD COMMUTATIVE] "Multiplies integers and keeps the low half.";
    UDIV "G_UDIV" "udiv" "I=II" [KEYWORD MAY_TRAP] "Divides unsigned integers.";
    SDIV "G_SDIV" "sdiv" "I=II" [KEYWORD MAY_TRAP] "Divides signed integers, rounding toward zero.";
    UREM "G_UREM" "urem" "I=II" [KEYWORD MAY_TRAP] "The remainder of an unsigned division.";
    SREM "G_SREM" "srem" "I=II" [KEYWORD MAY_TRAP] "The remainder of a signed division, with the dividend's sign.";
    AND "G_AND" "and" "I=II" [KEYWORD COMMUTATIVE] "Bitwise and.";
    OR "G_OR" "or" "I=II" [KEYWORD COMMUTATIVE] "Bitwise or.";
    XOR "G_XOR" "xor" "I=II" [KEYWORD COMMUTATIVE] "Bitwise exclusive or.";
    SHL "G_SHL" "shl" "I=IJ" [KEYWORD] "Shifts left. A count of the width or more gives poison.";
    LSHR "G_LSHR" "lshr" "I=IJ" [KEYWORD] "Shifts right, filling with zeros.";
    ASHR "G_ASHR" "ashr" "I=IJ" [KEYWORD] "Shifts right, filling with the sign.";
    UMULH "G_UMULH" "stairwell.umulh" "I=II" [COMMUTATIVE] "The high half of an unsigned product.";
    SMULH "G_SMULH" "stairwell.smulh" "I=II" [COMMUTATIVE] "The high half of a signed product.";
    SMIN "G_SMIN" "llvm.smin" "I=II" [COMMUTATIVE] "The smaller of two signed integers.";
    SMAX "G_SMAX" "llvm.smax" "I=II" [COMMUTATIVE] "The larger of two signed integers.";
    UMIN "G_UMIN" "llvm.umin" "I=II" [COMMUTATIVE] "The smaller of two unsigned integers.";
    UMAX "G_UMAX" "llvm.umax" "I=II" [COMMUTATIVE] "The larger of two unsigned integers.";
    ABS "G_ABS" "llvm.abs" "I=I!" [] "The absolute value of an integer.";
    SCMP "G_SCMP" "llvm.scmp" "I=JJ" [] "Compares signed integers and gives -1, 0 or 1.";
    UCMP "G_UCMP" "llvm.ucmp" "I=JJ" [] "Compares unsigned integers and gives -1, 0 or 1.";
    CTPOP "G_CTPOP" "llvm.ctpop" "I=I" [] "Counts the bits that are set.";
    CTLZ "G_CTLZ" "llvm.ctlz" "I=I!" [] "Counts leading zeros.";
    CTTZ "G_CTTZ" "llvm.cttz" "I=I!" [] "Counts trailing zeros.";
    BSWAP "G_BSWAP" "llvm.bswap" "I=I" [] "Reverses the bytes.";
    BITREVERSE "G_BITREVERSE" "llvm.bitreverse" "I=I" [] "Reverses the bits.";
    FSHL "G_FSHL" "llvm.fshl" "I=III" [] "Joins two integers, shifts left by a count modulo the width, and keeps the high half.";
    FSHR "G_FSHR" "llvm.fshr" "I=III" [] "Joins two integers, shifts right by a count modulo the width, and keeps the low half.";
    UADDO "G_UADDO" "llvm.uadd.with.overflow" "Ib=II" [COMMUTATIVE] "Adds, and says whether there was a carry.";
    SADDO "G_SADDO" "llvm.sadd.with.overflow" "Ib=II" [COMMUTATIVE] "Adds, and says whether the signed sum overflowed.";
    USUBO "G_USUBO" "llvm.usub.with.overflow" "Ib=II" [] "Subtracts, and says whether there was a borrow.";
    SSUBO "G_SSUBO" "llvm.ssub.with.overflow" "Ib=II" [] "Subtracts, and says whether the signed difference overflowed.";
    UMULO "G_UMULO" "llvm.umul.with.overflow" "Ib=II" [COMMUTATIVE] "Multiplies, and says whether the unsigned product overflowed.";
    SMULO "G_SMULO" "llvm.smul.with.overflow" "Ib=II" [COMMUTATIVE] "Multiplies, and says whether the signed product overflowed.";
    UADDSAT "G_UADDSAT" "llvm.uadd.sat" "I=II" [COMMUTATIVE] "Adds, stopping at the largest unsigned value.";
    SADDSAT "G_SADDSAT" "llvm.sadd.sat" "I=II" [COMMUTATIVE] "Adds, stopping at the ends of the signed range.";
    USUBSAT "G_USUBSAT" "llvm.usub.sat" "I=II" [] "Subtracts, stopping at zero.";
    SSUBSAT "G_SSUBSAT" "llvm.ssub.sat" "I=II" [] "Subtracts, stopping at the ends of the signed range.";
    USHLSAT "G_USHLSAT" "llvm.ushl.sat" "I=II" [] "Shifts left, stopping at the largest unsigned value.";
    SSHLSAT "G_SSHLSAT" "llvm.sshl.sat" "I=II" [] "Shifts left, stopping at the ends of the signed range.";
    SEXT_INREG "G_SEXT_INREG" "" "I=I#" [] "Copies the sign of the lowest bits into the rest.";

    ICMP "G_ICMP" "icmp" "b=PTT" [KEYWORD] "Compares integers or pointers.";
    FCMP "G_FCMP" "fcmp" "b=PFF" [KEYWORD] "Compares floats.";
    SELECT "G_SELECT" "select" "T=?TT" [KEYWORD] "Takes the first value where the condition holds, else the second.";
    FREEZE "G_FREEZE" "freeze" "T=T" [KEYWORD] "Turns an undefined value into an arbitrary but fixed one.";

    FADD "G_FADD" "fadd" "F=FF" [KEYWORD COMMUTATIVE] "Adds floats.";
    FSUB "G_FSUB" "fsub" "F=FF" [KEYWORD] "Subtracts floats.";
    FMUL "G_FMUL" "fmul" "F=FF" [KEYWORD COMMUTATIVE] "Multiplies floats.";
    FDIV "G_FDIV" "fdiv" "F=FF" [KEYWORD] "Divides floats.";
    FREM "G_FREM" "frem" "F=FF" [KEYWORD] "The exact remainder of a float division, as C's fmod.";
    FNEG "G_FNEG" "fneg" "F=F" [KEYWORD] "Flips the sign bit.";
    FABS "G_FABS" "llvm.fabs" "F=F" [] "Clears the sign bit.";
    FCOPYSIGN "G_FCOPYSIGN" "llvm.copysign" "F=FF" [] "The first value with the sign of the second.";
    FMA "G_FMA" "llvm.fma" "F=FFF" [COMMUTATIVE] "Multiplies and adds, rounding once.";
    FMULADD "G_FMULADD" "llvm.fmuladd" "F=FFF" [COMMUTATIVE] "Multiplies and adds, rounding once or twice as the target likes.";
    FSQRT "G_FSQRT" "llvm.sqrt" "F=F" [] "The square root.";
    FRSQRT "G_FRSQRT" "stairwell.rsqrt" "F=F" [] "About one over the square root.";
    FMINNUM "G_FMINNUM" "llvm.minnum" "F=FF" [COMMUTATIVE] "The smaller float; a NaN is ignored.";
    FMAXNUM "G_FMAXNUM" "llvm.maxnum" "F=FF" [COMMUTATIVE] "The larger float; a NaN is ignored.";
    FMINIMUM "G_FMINIMUM" "llvm.minimum" "F=FF" [COMMUTATIVE] "The smaller float; NaN wins, and -0 is below +0.";
    FMAXIMUM "G_FMAXIMUM" "llvm.maximum" "F=FF" [COMMUTATIVE] "The larger float; NaN wins, and -0 is below +0.";
    FMINIMUMNUM "G_FMINIMUMNUM" "llvm.minimumnum" "F=FF" [COMMUTATIVE] "The smaller float; a NaN is ignored, and -0 is below +0.";
    FMAXIMUMNUM "G_FMAXIMUMNUM" "llvm.maximumnum" "F=FF" [COMMUTATIVE] "The larger float; a NaN is ignored, and -0 is below +0.";
    FFLOOR "G_FFLOOR" "llvm.floor" "F=F" [] "Rounds down to a whole number.";
    FCEIL "G_FCEIL" "llvm.ceil" "F=F" [] "Rounds up to a whole number.";
    FTRUNC "G_INTRINSIC_TRUNC" "llvm.trunc" "F=F" [] "Rounds toward zero to a whole number.";
    FROUND "G_INTRINSIC_ROUND" "llvm.round" "F=F" [] "Rounds to the nearest whole number, halves away from zero.";
    FROUNDEVEN "G_INTRINSIC_ROUNDEVEN" "llvm.roundeven" "F=F" [] "Rounds to the nearest whole number, halves to even.";
    FRINT "G_FRINT" "llvm.rint" "F=F" [] "Rounds to a whole number in the current mode, which is to nearest even.";
    FNEARBYINT "G_FNEARBYINT" "llvm.nearbyint" "F=F" [] "Rounds to a whole number in the current mode, quietly.";
    LROUND "G_LROUND" "llvm.lround" "I=G" [] "Rounds to the nearest integer, halves away from zero.";
    LRINT "G_INTRINSIC_LRINT" "llvm.lrint" "I=G" [] "Rounds to the nearest integer, halves to even.";
    FCANONICALIZE "G_FCANONICALIZE" "llvm.canonicalize" "F=F" [] "Gives a float its canonical encoding.";
    IS_FPCLASS "G_IS_FPCLASS" "llvm.is.fpclass" "b=Fw" [] "Tests whether a float is in one of the classes of a mask.";
    FLDEXP "G_FLDEXP" "llvm.ldexp" "F=FJ" [] "Multiplies by a power of two.";
    FFREXP "G_FFREXP" "llvm.frexp" "FJ=F" [] "Splits a float into a fraction and a power of two.";
    FPOWI "G_FPOWI" "llvm.powi" "F=Fn" [] "Raises to an integer power.";
    FPOW "G_FPOW" "llvm.pow" "F=FF" [] "Raises to a power.";
    FEXP "G_FEXP" "llvm.exp" "F=F" [] "Raises e to a power.";
    FEXP2 "G_FEXP2" "llvm.exp2" "F=F" [] "Raises 2 to a power.";
    FEXP10 "G_FEXP10" "llvm.exp10" "F=F" [] "Raises 10 to a power.";
    FLOG "G_FLOG" "llvm.log" "F=F" [] "The natural logarithm.";
    FLOG2 "G_FLOG2" "llvm.log2" "F=F" [] "The logarithm to base 2.";
    FLOG10 "G_FLOG10" "llvm.log10" "F=F" [] "The logarithm to base 10.";
    FSIN "G_FSIN" "llvm.sin" "F=F" [] "The sine.";
    FCOS "G_FCOS" "llvm.cos" "F=F" [] "The cosine.";
    FTAN "G_FTAN" "llvm.tan" "F=F" [] "The tangent.";
    FASIN "G_FASIN" "llvm.asin" "F=F" [] "The arc sine.";
    FACOS "G_FACOS" "llvm.acos" "F=F" [] "The arc cosine.";
    FATAN "G_FATAN" "llvm.atan" "F=F" [] "The arc tangent.";
    FATAN2 "G_FATAN2" "llvm.atan2" "F=FF" [] "The angle of the point whose y and x are given.";
    FSINH "G_FSINH" "llvm.sinh" "F=F" [] "The hyperbolic sine.";
    FCOSH "G_FCOSH" "llvm.cosh" "F=F" [] "The hyperbolic cosine.";
    FTANH "G_FTANH" "llvm.tanh" "F=F" [] "The hyperbolic tangent.";
    FDOT "G_FDOTPROD" "stairwell.dot" "e=FF" [COMMUTATIVE] "The dot product.";
    FLENGTH "G_FLENGTH" "stairwell.length" "e=F" [] "The length of a vector.";
    FDISTANCE "G_FDISTANCE" "stairwell.distance" "e=FF" [] "The distance between two points.";
    FNORMALIZE "G_FNORMALIZE" "stairwell.normalize" "F=F" [] "The vector of length one in the same direction; zero stays zero.";
    FFACEFORWARD "G_FFACEFORWARD" "stairwell.faceforward" "F=FFF" [] "The first vector, negated unless the dot product of the other two is negative.";
    FDEGREES "G_FDEGREES" "stairwell.degrees" "F=F" [] "Turns radians into degrees.";
    FRADIANS "G_FRADIANS" "stairwell.radians" "F=F" [] "Turns degrees into radians.";

    TRUNC "G_TRUNC" "trunc" "I=J" [KEYWORD] "Keeps the low bits.";
    ZEXT "G_ZEXT" "zext" "I=J" [KEYWORD] "Widens with zeros.";
    SEXT "G_SEXT" "sext" "I=J" [KEYWORD] "Widens with copies of the sign.";
    ANYEXT "G_ANYEXT" "" "I=J" [] "Widens, leaving the new bits unspecified.";
    FPTRUNC "G_FPTRUNC" "fptrunc" "F=G" [KEYWORD] "Rounds to a narrower float.";
    FPEXT "G_FPEXT" "fpext" "F=G" [KEYWORD] "Converts to a wider float.";
    FPTOUI "G_FPTOUI" "fptoui" "I=G" [KEYWORD] "Converts to an unsigned integer, rounding toward zero.";
    FPTOSI "G_FPTOSI" "fptosi" "I=G" [KEYWORD] "Converts to a signed integer, rounding toward zero.";
    FPTOUI_SAT "G_FPTOUI_SAT" "llvm.fptoui.sat" "I=G" [] "Converts to an unsigned integer, clamping to its range; NaN gives 0.";
    FPTOSI_SAT "G_FPTOSI_SAT" "llvm.fptosi.sat" "I=G" [] "Converts to a signed integer, clamping to its range; NaN gives 0.";
    UITOFP "G_UITOFP" "uitofp" "F=J" [KEYWORD] "Converts an unsigned integer to the nearest float.";
    SITOFP "G_SITOFP" "sitofp" "F=J" [KEYWORD] "Converts a signed integer to the nearest float.";
    PTRTOINT "G_PTRTOINT" "ptrtoint" "I=?" [KEYWORD] "The address in a pointer, as an integer.";
    INTTOPTR "G_INTTOPTR" "inttoptr" "?=I" [KEYWORD] "A pointer to an address.";
    BITCAST "G_BITCAST" "bitcast" "?=?" [KEYWORD] "Reads the same bits as another type.";
    ADDRSPACE_CAST "G_ADDRSPACE_CAST" "addrspacecast" "?=?#*" [KEYWORD] "Converts a pointer between address spaces, whose numbers follow it where it is a plain integer.";
    MERGE "G_MERGE_VALUES" "" "?=?*" [] "Joins equal pieces, the lowest first, into an integer or a vector.";
    UNMERGE "G_UNMERGE_VALUES" "" "?*=?" [] "Splits an integer or a vector into equal pieces, the lowest first.";

    BUILD_VECTOR "G_BUILD_VECTOR" "" "T=e*" [] "Builds a vector from its lanes.";
    EXTRACT_ELEMENT "G_EXTRACT_VECTOR_ELT" "extractelement" "e=Tn" [KEYWORD] "Reads one lane.";
    INSERT_ELEMENT "G_INSERT_VECTOR_ELT" "insertelement" "T=Ten" [KEYWORD] "A copy of a vector with one lane replaced.";
    SHUFFLE "G_SHUFFLE_VECTOR" "shufflevector" "?=TT#*" [KEYWORD] "Picks lanes of two vectors by index; -1 is poison.";
    EXTRACT_VALUE "G_EXTRACT_VALUE" "extractvalue" "?=?#*" [KEYWORD] "Reads a member of an aggregate.";
    INSERT_VALUE "G_INSERT_VALUE" "insertvalue" "T=T?#*" [KEYWORD] "A copy of an aggregate with one member replaced.";
    REDUCE_ADD "G_VECREDUCE_ADD" "llvm.vector.reduce.add" "e=I" [] "The sum of the lanes.";
    REDUCE_MUL "G_VECREDUCE_MUL" "llvm.vector.reduce.mul" "e=I" [] "The product of the lanes.";
    REDUCE_AND "G_VECREDUCE_AND" "llvm.vector.reduce.and" "e=I" [] "The bitwise and of the lanes.";
    REDUCE_OR "G_VECREDUCE_OR" "llvm.vector.reduce.or" "e=I" [] "The bitwise or of the lanes.";
    REDUCE_XOR "G_VECREDUCE_XOR" "llvm.vector.reduce.xor" "e=I" [] "The exclusive or of the lanes.";
    REDUCE_SMIN "G_VECREDUCE_SMIN" "llvm.vector.reduce.smin" "e=I" [] "The smallest signed lane.";
    REDUCE_SMAX "G_VECREDUCE_SMAX" "llvm.vector.reduce.smax" "e=I" [] "The largest signed lane.";
    REDUCE_UMIN "G_VECREDUCE_UMIN" "llvm.vector.reduce.umin" "e=I" [] "The smallest unsigned lane.";
    REDUCE_UMAX "G_VECREDUCE_UMAX" "llvm.vector.reduce.umax" "e=I" [] "The largest unsigned lane.";
    REDUCE_FADD "G_VECREDUCE_SEQ_FADD" "llvm.vector.reduce.fadd" "e=eF" [] "Adds the lanes to a start value, in order.";
    REDUCE_FMUL "G_VECREDUCE_SEQ_FMUL" "llvm.vector.reduce.fmul" "e=eF" [] "Multiplies a start value by the lanes, in order.";
    REDUCE_FMIN "G_VECREDUCE_FMIN" "llvm.vector.reduce.fmin" "e=F" [] "The smallest lane; a NaN is ignored.";
    REDUCE_FMAX "G_VECREDUCE_FMAX" "llvm.vector.reduce.fmax" "e=F" [] "The largest lane; a NaN is ignored.";
    REDUCE_FMINIMUM "G_VECREDUCE_FMINIMUM" "llvm.vector.reduce.fminimum" "e=F" [] "The smallest lane; NaN wins.";
    REDUCE_FMAXIMUM "G_VECREDUCE_FMAXIMUM" "llvm.vector.reduce.fmaximum" "e=F" [] "The largest lane; NaN wins.";
    MATRIX_TRANSPOSE "G_MATRIX_TRANSPOSE" "llvm.matrix.transpose" "T=Tww" [] "Transposes a column-major matrix with these rows and columns.";
    MATRIX_MULTIPLY "G_MATRIX_MULTIPLY" "llvm.matrix.multiply" "?=??www" [] "Multiplies column-major matrices with these outer rows, inner size and outer columns.";

    ALLOCA "" "alloca" "p=n" [KEYWORD PINNED] "Reserves stack memory for a number of objects.";
    FRAME_INDEX "G_FRAME_INDEX" "" "p=s" [CHEAP] "The address of a frame object.";
    DYN_STACKALLOC "G_DYN_STACKALLOC" "" "p=n" [EFFECTS] "Reserves a number of bytes on the stack.";
    STACKSAVE "G_STACKSAVE" "llvm.stacksave" "p=" [EFFECTS] "Reads the stack pointer.";
    STACKRESTORE "G_STACKRESTORE" "llvm.stackrestore" "=p" [EFFECTS WRITES] "Frees what was reserved since the stack pointer was read.";
    LIFETIME_START "LIFETIME_START" "llvm.lifetime.start" "=?" [WRITES PSEUDO] "A stack object comes into use.";
    LIFETIME_END "LIFETIME_END" "llvm.lifetime.end" "=?" [WRITES PSEUDO] "A stack object goes out of use.";
    GEP "G_GEP" "getelementptr" "?=??*" [KEYWORD] "The address of an element or field.";
    LOAD "G_LOAD" "load" "?=p" [KEYWORD READS MAY_TRAP] "Reads memory. If the result is wider than the access, its other bits are unspecified.";
    ZEXTLOAD "G_ZEXTLOAD" "" "I=p" [READS MAY_TRAP] "Reads memory and widens with zeros.";
    SEXTLOAD "G_SEXTLOAD" "" "I=p" [READS MAY_TRAP] "Reads memory and widens with the sign.";
    STORE "G_STORE" "store" "=?p" [KEYWORD WRITES] "Writes a value, or its low bits if the access is narrower, to memory.";
    LOAD_LANES "G_LOAD_LANES" "" "?*=p" [READS MAY_TRAP] "Reads a vector into one register for each lane. The other bits of a wider register are unspecified.";
    STORE_LANES "G_STORE_LANES" "" "=p?*" [WRITES] "Writes a vector from one register for each lane.";
    ATOMICRMW "G_ATOMICRMW" "atomicrmw" "T=RpT" [KEYWORD READS WRITES EFFECTS] "Updates memory in one indivisible step and gives the old value.";
    CMPXCHG "G_ATOMIC_CMPXCHG_WITH_SUCCESS" "cmpxchg" "Tc=pTT" [KEYWORD READS WRITES EFFECTS] "Writes the last value if memory holds the expected one; gives the old value and whether it did.";
    FENCE "G_FENCE" "fence" "=" [KEYWORD READS WRITES EFFECTS] "Orders the memory accesses around it.";
    MEMCPY "G_MEMCPY" "llvm.memcpy" "=ppn!" [READS WRITES] "Copies bytes to the first address from the second; the ranges are equal or apart.";
    MEMMOVE "G_MEMMOVE" "llvm.memmove" "=ppn!" [READS WRITES] "Copies bytes to the first address from the second; the ranges may overlap.";
    MEMSET "G_MEMSET" "llvm.memset" "=pyn!" [WRITES] "Fills memory with a byte.";
    VASTART "G_VASTART" "llvm.va_start" "=p" [WRITES EFFECTS] "Points a list at the first variadic argument.";
    VACOPY "G_VACOPY" "llvm.va_copy" "=pp" [READS WRITES EFFECTS] "Copies the second argument list to the first.";
    VAEND "G_VAEND" "llvm.va_end" "=p" [WRITES] "Ends the use of an argument list.";
    VAARG "G_VAARG" "va_arg" "?=p" [KEYWORD READS WRITES EFFECTS] "Takes the next variadic argument.";

    LOCAL_ID "G_LOCAL_ID" "stairwell.local.id" "n=w" [] "The work-item's position in its group, along a dimension.";
    LOCAL_SIZE "G_LOCAL_SIZE" "stairwell.local.size" "n=w" [] "The size of a work-group, along a dimension.";
    GROUP_ID "G_GROUP_ID" "stairwell.group.id" "n=w" [] "The work-group's position in the launch, along a dimension.";
    GROUP_COUNT "G_GROUP_COUNT" "stairwell.group.count" "n=w" [] "The number of work-groups, along a dimension.";
    GLOBAL_ID "G_GLOBAL_ID" "stairwell.global.id" "n=w" [] "The work-item's position in the launch, along a dimension.";
    GLOBAL_SIZE "G_GLOBAL_SIZE" "stairwell.global.size" "n=w" [] "The number of work-items, along a dimension.";
    BARRIER "G_BARRIER" "stairwell.barrier" "=w" [READS WRITES EFFECTS CONVERGENT] "Waits for the whole work-group, and orders shared (bit 0) and global (bit 1) memory.";
}

const _: () = assert!(ROWS.len() <= Opcode::FIRST_TARGET as usize);
