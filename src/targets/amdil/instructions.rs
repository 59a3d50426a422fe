//! AMD IL's instructions.
//!
//! Arithmetic works on as many lanes as its result has, and a source with fewer repeats its own. A row's last
//! column names the shared operation that it does to each, which is all that selection and the interpreter need.

use super::registers::{self, lane_count};
use crate::ir::{InstructionSet, Opcode, Operand, OperandClass, Predicate, RmwOp, Type, instructions, op};

/// The scalars that instructions compute on.
const KINDS: [Type; 4] = [Type::I32, Type::F32, Type::I64, Type::F64];
const INT: u32 = 0;
const FLOAT: u32 = 1;
const LONG: u32 = 2;
const DOUBLE: u32 = 3;

const fn converts(operation: Opcode, from: u32, to: u32) -> u32 {
    operation.0 as u32 | from << 16 | to << 18
}

const fn does(operation: Opcode, kind: u32) -> u32 {
    converts(operation, kind, kind)
}

/// In a row's assembly, these numbers stand for what is not an operand.
pub mod field {
    pub const UAV: usize = 10;
    /// The write mask that fits the value of a store.
    pub const MASK: usize = 11;
    /// `byte` or `short`.
    pub const SIZE: usize = 12;
    /// `x1` or `cb2`.
    pub const ARRAY: usize = 13;
    /// The element and the lanes at a fixed address.
    pub const ELEMENT: usize = 14;
    pub const SWIZZLED: usize = 15;
    pub const POSITION: usize = 16;
}

instructions! {
    MOVE "r=v" [CHEAP] "mov $0, $1" "Puts a constant or a fixed address in a register.";
    LOADCONST_i32 "r=v" [CHEAP] "mov $0, $1" "Puts a 32-bit literal in a lane.";
    DATA_ADDRESS "r=v" [CHEAP] "iadd $0, cb0[8].x, $1" "The address of a variable in the data segment.";
    SWIZZLE "r=vn*" [] "mov $0, $15" "Picks lanes of one register, by their numbers.";
    WORK_ITEM "r=kn" [CHEAP] "mov $0, $16" "Reads the work-item's position or the size of the launch, along a dimension.";

    ADD_i32 "r=vv" [COMMUTATIVE] "iadd $0, $1, $2" "Adds integers." => does(op::ADD, INT);
    SUB_i32 "r=vv" [] "iadd $0, $1, $2_neg(xyzw)" "Subtracts, by adding a negated source." => does(op::SUB, INT);
    MUL_i32 "r=vv" [COMMUTATIVE] "imul $0, $1, $2" "The low word of a product." => does(op::MUL, INT);
    MAD_i32 "r=vvv" [COMMUTATIVE] "imad $0, $1, $2, $3" "Multiplies integers and adds a third.";
    SMULHI_i32 "r=vv" [COMMUTATIVE] "imul_high $0, $1, $2" "The high word of a signed product." => does(op::SMULH, INT);
    UMULHI_i32 "r=vv" [COMMUTATIVE] "umul_high $0, $1, $2" "The high word of an unsigned product." => does(op::UMULH, INT);
    UDIV_i32 "r=vv" [MAY_TRAP] "udiv $0, $1, $2" "Divides unsigned integers." => does(op::UDIV, INT);
    UMOD_i32 "r=vv" [MAY_TRAP] "umod $0, $1, $2" "The remainder of an unsigned division." => does(op::UREM, INT);
    IMIN_i32 "r=vv" [COMMUTATIVE] "imin $0, $1, $2" "The smaller signed integer." => does(op::SMIN, INT);
    IMAX_i32 "r=vv" [COMMUTATIVE] "imax $0, $1, $2" "The larger signed integer." => does(op::SMAX, INT);
    UMIN_i32 "r=vv" [COMMUTATIVE] "umin $0, $1, $2" "The smaller unsigned integer." => does(op::UMIN, INT);
    UMAX_i32 "r=vv" [COMMUTATIVE] "umax $0, $1, $2" "The larger unsigned integer." => does(op::UMAX, INT);
    BINARY_AND_v4i32 "r=vv" [COMMUTATIVE] "iand $0, $1, $2" "Bitwise and, of up to four lanes." => does(op::AND, INT);
    BINARY_OR_v4i32 "r=vv" [COMMUTATIVE] "ior $0, $1, $2" "Bitwise or, of up to four lanes." => does(op::OR, INT);
    BINARY_XOR_v4i32 "r=vv" [COMMUTATIVE] "ixor $0, $1, $2" "Bitwise exclusive or, of up to four lanes." => does(op::XOR, INT);
    SHL "r=vv" [] "ishl $0, $1, $2" "Shifts left by the low five bits of the count." => does(op::SHL, INT);
    SHR "r=vv" [] "ishr $0, $1, $2" "Shifts right, filling with bit 31." => does(op::ASHR, INT);
    USHR "r=vvt" [] "ushr $0, $1, $2" "Shifts a value of this type right by one count. The device shifts the whole lane." => does(op::LSHR, INT);
    USHRVEC "r=vvt" [] "ushr $0, $1, $2" "The same, with a count for each lane." => does(op::LSHR, INT);
    UBIT_EXTRACT "r=vvv" [] "ubit_extract $0, $1, $2, $3" "The field with this width and offset of the third source.";
    IBIT_EXTRACT "r=vvv" [] "ibit_extract $0, $1, $2, $3" "The same field, extended with its sign.";
    BIT_ALIGN "r=vvv" [] "bitalign $0, $1, $2, $3" "Joins two words, the high one first, shifts right and keeps the low word." => does(op::FSHR, INT);
    BIT_COUNT "r=v" [] "icbits $0, $1" "Counts the bits that are set." => does(op::CTPOP, INT);
    BIT_REVERSE "r=v" [] "ubit_reverse $0, $1" "Reverses the bits." => does(op::BITREVERSE, INT);
    FFB_HI "r=v" [] "ffb_hi $0, $1" "Counts leading zeros; -1 for zero." => does(op::CTLZ, INT);
    FFB_LO "r=v" [] "ffb_lo $0, $1" "Counts trailing zeros; -1 for zero." => does(op::CTTZ, INT);
    CMOVLOG "r=vvv" [] "cmov_logical $0, $1, $2, $3" "The second source where the first is not zero, else the third.";

    ADD_i64 "r=vv" [COMMUTATIVE] "i64add $0, $1, $2" "Adds lane pairs." => does(op::ADD, LONG);
    SUB_i64 "r=vv" [] "i64sub $0, $1, $2" "Subtracts lane pairs." => does(op::SUB, LONG);
    MUL_i64 "r=vv" [COMMUTATIVE] "i64mul $0, $1, $2" "The low 64 bits of a product." => does(op::MUL, LONG);
    SDIV_i64 "r=vv" [MAY_TRAP] "i64div $0, $1, $2" "Divides signed 64-bit integers." => does(op::SDIV, LONG);
    UDIV_i64 "r=vv" [MAY_TRAP] "u64div $0, $1, $2" "Divides unsigned 64-bit integers." => does(op::UDIV, LONG);
    SMOD_i64 "r=vv" [MAY_TRAP] "i64mod $0, $1, $2" "The remainder of a signed 64-bit division." => does(op::SREM, LONG);
    UMOD_i64 "r=vv" [MAY_TRAP] "u64mod $0, $1, $2" "The remainder of an unsigned 64-bit division." => does(op::UREM, LONG);
    IMIN_i64 "r=vv" [COMMUTATIVE] "i64min $0, $1, $2" "The smaller signed 64-bit integer." => does(op::SMIN, LONG);
    IMAX_i64 "r=vv" [COMMUTATIVE] "i64max $0, $1, $2" "The larger signed 64-bit integer." => does(op::SMAX, LONG);
    UMIN_i64 "r=vv" [COMMUTATIVE] "u64min $0, $1, $2" "The smaller unsigned 64-bit integer." => does(op::UMIN, LONG);
    UMAX_i64 "r=vv" [COMMUTATIVE] "u64max $0, $1, $2" "The larger unsigned 64-bit integer." => does(op::UMAX, LONG);
    SHL_i64 "r=vv" [] "i64shl $0, $1, $2" "Shifts a lane pair left by a count in one lane." => does(op::SHL, LONG);
    SHR_i64 "r=vv" [] "i64shr $0, $1, $2" "Shifts a lane pair right, filling with the sign." => does(op::ASHR, LONG);
    USHR_i64 "r=vv" [] "u64shr $0, $1, $2" "Shifts a lane pair right, filling with zeros." => does(op::LSHR, LONG);

    ADD_f32 "r=vv" [COMMUTATIVE] "add $0, $1, $2" "Adds floats." => does(op::FADD, FLOAT);
    SUB_f32 "r=vv" [] "sub $0, $1, $2" "Subtracts floats." => does(op::FSUB, FLOAT);
    MUL_IEEE_f32 "r=vv" [COMMUTATIVE] "mul_ieee $0, $1, $2" "Multiplies floats." => does(op::FMUL, FLOAT);
    MAD_f32 "r=vvv" [COMMUTATIVE] "mad_ieee $0, $1, $2, $3" "Multiplies floats and adds a third, rounding twice.";
    FMA_f32 "r=vvv" [COMMUTATIVE] "fma $0, $1, $2, $3" "Multiplies floats and adds a third, rounding once." => does(op::FMA, FLOAT);
    DIV_f32 "r=vv" [] "div_zeroop(infinity) $0, $1, $2" "Divides floats." => does(op::FDIV, FLOAT);
    MOD_f32 "r=vv" [] "mod_ieee $0, $1, $2" "The remainder of a float division." => does(op::FREM, FLOAT);
    NEG_f32 "r=v" [] "mov $0, $1_neg(xyzw)" "Flips the sign bit." => does(op::FNEG, FLOAT);
    ABS_f32 "r=v" [] "abs $0, $1" "Clears the sign bit." => does(op::FABS, FLOAT);
    MIN_f32 "r=vv" [COMMUTATIVE] "min_ieee $0, $1, $2" "The smaller float; a NaN loses." => does(op::FMINNUM, FLOAT);
    MAX_f32 "r=vv" [COMMUTATIVE] "max_ieee $0, $1, $2" "The larger float; a NaN loses." => does(op::FMAXNUM, FLOAT);
    ROUND_NEAREST "r=v" [] "round_nearest $0, $1" "Rounds to a whole number, halves to even." => does(op::FROUNDEVEN, FLOAT);
    ROUND_ZERO "r=v" [] "round_z $0, $1" "Rounds toward zero." => does(op::FTRUNC, FLOAT);
    ROUND_NEGINF "r=v" [] "round_neginf $0, $1" "Rounds down." => does(op::FFLOOR, FLOAT);
    ROUND_POSINF "r=v" [] "round_plusinf $0, $1" "Rounds up." => does(op::FCEIL, FLOAT);
    SQRT_f32 "r=v" [] "sqrt_vec $0, $1" "The square root." => does(op::FSQRT, FLOAT);
    RSQ_f32 "r=v" [] "rsq_vec $0, $1" "About one over the square root." => does(op::FRSQRT, FLOAT);
    SIN_f32 "r=v" [] "sin_vec $0, $1" "About the sine." => does(op::FSIN, FLOAT);
    COS_f32 "r=v" [] "cos_vec $0, $1" "About the cosine." => does(op::FCOS, FLOAT);
    EXP_f32 "r=v" [] "exp_vec $0, $1" "About 2 to a power." => does(op::FEXP2, FLOAT);
    LOG_f32 "r=v" [] "log_vec $0, $1" "About the logarithm to base 2." => does(op::FLOG2, FLOAT);

    ADD_f64 "r=vv" [COMMUTATIVE] "dadd $0, $1, $2" "Adds doubles." => does(op::FADD, DOUBLE);
    SUB_f64 "r=vv" [] "dadd $0, $1, $2_neg(yw)" "Subtracts doubles, by adding a negated source." => does(op::FSUB, DOUBLE);
    MUL_f64 "r=vv" [COMMUTATIVE] "dmul $0, $1, $2" "Multiplies doubles." => does(op::FMUL, DOUBLE);
    MAD_f64 "r=vvv" [COMMUTATIVE] "dmad $0, $1, $2, $3" "Multiplies doubles and adds a third, rounding once." => does(op::FMA, DOUBLE);
    DIV_f64 "r=vv" [] "ddiv $0, $1, $2" "Divides doubles." => does(op::FDIV, DOUBLE);
    NEG_f64 "r=v" [] "mov $0, $1_neg(yw)" "Flips the sign bit of a double." => does(op::FNEG, DOUBLE);
    MIN_f64 "r=vv" [COMMUTATIVE] "dmin $0, $1, $2" "The smaller double." => does(op::FMINNUM, DOUBLE);
    MAX_f64 "r=vv" [COMMUTATIVE] "dmax $0, $1, $2" "The larger double." => does(op::FMAXNUM, DOUBLE);
    SQRT_f64 "r=v" [] "dsqrt $0, $1" "The square root of a double." => does(op::FSQRT, DOUBLE);

    FTOI "r=v" [] "ftoi $0, $1" "Converts a float to a signed integer." => converts(op::FPTOSI, FLOAT, INT);
    FTOU "r=v" [] "ftou $0, $1" "Converts a float to an unsigned integer." => converts(op::FPTOUI, FLOAT, INT);
    ITOF "r=v" [] "itof $0, $1" "Converts a signed integer to a float." => converts(op::SITOFP, INT, FLOAT);
    UTOF "r=v" [] "utof $0, $1" "Converts an unsigned integer to a float." => converts(op::UITOFP, INT, FLOAT);
    FTOD "r=v" [] "f2d $0, $1" "Widens a float to a double." => converts(op::FPEXT, FLOAT, DOUBLE);
    DTOF "r=v" [] "d2f $0, $1" "Rounds a double to a float." => converts(op::FPTRUNC, DOUBLE, FLOAT);

    IEQ "r=vv" [COMMUTATIVE] "ieq $0, $1, $2" "All ones where integers are equal.";
    INE "r=vv" [COMMUTATIVE] "ine $0, $1, $2" "All ones where integers differ.";
    ILT "r=vv" [] "ilt $0, $1, $2" "All ones where a signed integer is less.";
    IGE "r=vv" [] "ige $0, $1, $2" "All ones where a signed integer is not less.";
    ULT "r=vv" [] "ult $0, $1, $2" "All ones where an unsigned integer is less.";
    UGE "r=vv" [] "uge $0, $1, $2" "All ones where an unsigned integer is not less.";
    LEQ "r=vv" [COMMUTATIVE] "i64eq $0, $1, $2" "All ones if 64-bit integers are equal.";
    LNE "r=vv" [COMMUTATIVE] "i64ne $0, $1, $2" "All ones if 64-bit integers differ.";
    LLT "r=vv" [] "i64lt $0, $1, $2" "All ones if a signed 64-bit integer is less.";
    LGE "r=vv" [] "i64ge $0, $1, $2" "All ones if a signed 64-bit integer is not less.";
    ULLT "r=vv" [] "u64lt $0, $1, $2" "All ones if an unsigned 64-bit integer is less.";
    ULGE "r=vv" [] "u64ge $0, $1, $2" "All ones if an unsigned 64-bit integer is not less.";
    FEQ "r=vv" [COMMUTATIVE] "eq $0, $1, $2" "All ones where floats are equal.";
    FNE "r=vv" [COMMUTATIVE] "ne $0, $1, $2" "All ones where floats differ or one is NaN.";
    FLT "r=vv" [] "lt $0, $1, $2" "All ones where a float is less.";
    FGE "r=vv" [] "ge $0, $1, $2" "All ones where a float is greater or equal.";
    DEQ "r=vv" [COMMUTATIVE] "deq $0, $1, $2" "All ones if doubles are equal.";
    DNE "r=vv" [COMMUTATIVE] "dne $0, $1, $2" "All ones if doubles differ or one is NaN.";
    DLT "r=vv" [] "dlt $0, $1, $2" "All ones if a double is less.";
    DGE "r=vv" [] "dge $0, $1, $2" "All ones if a double is greater or equal.";

    LOAD "r=v" [READS MAY_TRAP] "" "Reads any memory. Memory expansion replaces it by the device's instructions.";
    STORE "=vv" [WRITES] "" "Writes a value to an address in any memory, until memory expansion.";
    UAV_LOAD "r=v" [READS MAY_TRAP] "uav_raw_load_id($10) $0, $1" "Reads words of global memory, the first into lane x.";
    UAV_STORE "=vv" [WRITES] "uav_raw_store_id($10) mem0$11, $1, $0" "Writes words of global memory.";
    ARENA_LOAD "r=v" [READS MAY_TRAP] "uav_arena_load_id(8)_size($12) $0, $1" "Reads a byte or two of global memory.";
    ARENA_STORE "=vv" [WRITES] "uav_arena_store_id(8)_size($12) $1, $0" "Writes a byte or two of global memory.";
    LDS_LOAD "r=v" [READS MAY_TRAP] "lds_load_id(1) $0, $1" "Reads a word of local memory.";
    LDS_STORE "=vv" [WRITES] "lds_store_id(1) $1, $0" "Writes a word of local memory.";
    LDS_LOAD_NARROW "r=v" [READS MAY_TRAP] "lds_load_u$12_id(1) $0, $1" "Reads a byte or two of local memory.";
    LDS_STORE_NARROW "=vv" [WRITES] "lds_store_$12_id(1) $1, $0" "Writes a byte or two of local memory.";
    LDS_LOAD_VEC "r=v" [READS MAY_TRAP] "lds_load_vec_id(1) $0, $1, $1" "Reads words of local memory, the first into lane x.";
    LDS_STORE_VEC "=vv" [WRITES] "lds_store_vec_id(1) mem0$11, $1, $0, $0" "Writes words of local memory.";
    GDS_LOAD "r=v" [READS MAY_TRAP] "gds_load_id(1) $0, $1" "Reads a word of region memory.";
    GDS_STORE "=vv" [WRITES] "gds_store_id(1) $1, $0" "Writes a word of region memory.";
    GDS_LOAD_NARROW "r=v" [READS MAY_TRAP] "gds_load_u$12_id(1) $0, $1" "Reads a byte or two of region memory.";
    GDS_STORE_NARROW "=vv" [WRITES] "gds_store_$12_id(1) $1, $0" "Writes a byte or two of region memory.";
    ELEMENT_LOAD "r=r" [READS MAY_TRAP] "mov $0, $13[$1]" "Reads the 16-byte element with this index of private or constant memory.";
    ELEMENT_STORE "=vr" [WRITES] "mov $13[$1]$11, $0" "Writes the 16-byte element with this index of private memory.";
    FIXED_LOAD "r=v" [READS MAY_TRAP] "mov $0, $13$14" "Reads the lanes at a fixed address of private or constant memory.";
    FIXED_STORE "=vv" [WRITES] "mov $13$14, $0" "Writes the lanes at a fixed address of private memory.";

    ATOM_G_ADD "r=vv" [READS WRITES EFFECTS] "uav_read_add_id($10) $0, $1, $2" "Adds to a word of global memory, and gives the old one.";
    ATOM_G_SUB "r=vv" [READS WRITES EFFECTS] "uav_read_sub_id($10) $0, $1, $2" "Subtracts from a word of global memory, and gives the old one.";
    ATOM_G_AND "r=vv" [READS WRITES EFFECTS] "uav_read_and_id($10) $0, $1, $2" "Ands into a word of global memory, and gives the old one.";
    ATOM_G_OR "r=vv" [READS WRITES EFFECTS] "uav_read_or_id($10) $0, $1, $2" "Ors into a word of global memory, and gives the old one.";
    ATOM_G_XOR "r=vv" [READS WRITES EFFECTS] "uav_read_xor_id($10) $0, $1, $2" "Xors into a word of global memory, and gives the old one.";
    ATOM_G_MIN "r=vv" [READS WRITES EFFECTS] "uav_read_min_id($10) $0, $1, $2" "Keeps the signed minimum in a word of global memory, and gives the old one.";
    ATOM_G_MAX "r=vv" [READS WRITES EFFECTS] "uav_read_max_id($10) $0, $1, $2" "Keeps the signed maximum in a word of global memory, and gives the old one.";
    ATOM_G_UMIN "r=vv" [READS WRITES EFFECTS] "uav_read_umin_id($10) $0, $1, $2" "Keeps the unsigned minimum in a word of global memory, and gives the old one.";
    ATOM_G_UMAX "r=vv" [READS WRITES EFFECTS] "uav_read_umax_id($10) $0, $1, $2" "Keeps the unsigned maximum in a word of global memory, and gives the old one.";
    ATOM_G_XCHG "r=vv" [READS WRITES EFFECTS] "uav_read_xchg_id($10) $0, $1, $2" "Replaces a word of global memory, and gives the old one.";
    ATOM_G_CMPXCHG "r=vvv" [READS WRITES EFFECTS] "uav_read_cmp_xchg_id($10) $0, $1, $3, $2" "Writes the last value if global memory holds the one before it.";
    ATOM_L_ADD "r=vv" [READS WRITES EFFECTS] "lds_read_add_resource(1) $0, $1, $2" "Adds to a word of local memory, and gives the old one.";
    ATOM_L_SUB "r=vv" [READS WRITES EFFECTS] "lds_read_sub_resource(1) $0, $1, $2" "Subtracts from a word of local memory, and gives the old one.";
    ATOM_L_AND "r=vv" [READS WRITES EFFECTS] "lds_read_and_resource(1) $0, $1, $2" "Ands into a word of local memory, and gives the old one.";
    ATOM_L_OR "r=vv" [READS WRITES EFFECTS] "lds_read_or_resource(1) $0, $1, $2" "Ors into a word of local memory, and gives the old one.";
    ATOM_L_XOR "r=vv" [READS WRITES EFFECTS] "lds_read_xor_resource(1) $0, $1, $2" "Xors into a word of local memory, and gives the old one.";
    ATOM_L_MIN "r=vv" [READS WRITES EFFECTS] "lds_read_min_resource(1) $0, $1, $2" "Keeps the signed minimum in a word of local memory, and gives the old one.";
    ATOM_L_MAX "r=vv" [READS WRITES EFFECTS] "lds_read_max_resource(1) $0, $1, $2" "Keeps the signed maximum in a word of local memory, and gives the old one.";
    ATOM_L_UMIN "r=vv" [READS WRITES EFFECTS] "lds_read_umin_resource(1) $0, $1, $2" "Keeps the unsigned minimum in a word of local memory, and gives the old one.";
    ATOM_L_UMAX "r=vv" [READS WRITES EFFECTS] "lds_read_umax_resource(1) $0, $1, $2" "Keeps the unsigned maximum in a word of local memory, and gives the old one.";
    ATOM_L_XCHG "r=vv" [READS WRITES EFFECTS] "lds_read_xchg_resource(1) $0, $1, $2" "Replaces a word of local memory, and gives the old one.";
    ATOM_L_CMPXCHG "r=vvv" [READS WRITES EFFECTS] "lds_read_cmp_xchg_resource(1) $0, $1, $2, $3" "Writes the last value if local memory holds the one before it.";
    ATOM_R_ADD "r=vv" [READS WRITES EFFECTS] "gds_read_add_resource(1) $0, $1, $2" "Adds to a word of region memory, and gives the old one.";
    ATOM_R_SUB "r=vv" [READS WRITES EFFECTS] "gds_read_sub_resource(1) $0, $1, $2" "Subtracts from a word of region memory, and gives the old one.";
    ATOM_R_AND "r=vv" [READS WRITES EFFECTS] "gds_read_and_resource(1) $0, $1, $2" "Ands into a word of region memory, and gives the old one.";
    ATOM_R_OR "r=vv" [READS WRITES EFFECTS] "gds_read_or_resource(1) $0, $1, $2" "Ors into a word of region memory, and gives the old one.";
    ATOM_R_XOR "r=vv" [READS WRITES EFFECTS] "gds_read_xor_resource(1) $0, $1, $2" "Xors into a word of region memory, and gives the old one.";
    ATOM_R_MIN "r=vv" [READS WRITES EFFECTS] "gds_read_min_resource(1) $0, $1, $2" "Keeps the signed minimum in a word of region memory, and gives the old one.";
    ATOM_R_MAX "r=vv" [READS WRITES EFFECTS] "gds_read_max_resource(1) $0, $1, $2" "Keeps the signed maximum in a word of region memory, and gives the old one.";
    ATOM_R_UMIN "r=vv" [READS WRITES EFFECTS] "gds_read_umin_resource(1) $0, $1, $2" "Keeps the unsigned minimum in a word of region memory, and gives the old one.";
    ATOM_R_UMAX "r=vv" [READS WRITES EFFECTS] "gds_read_umax_resource(1) $0, $1, $2" "Keeps the unsigned maximum in a word of region memory, and gives the old one.";
    ATOM_R_XCHG "r=vv" [READS WRITES EFFECTS] "gds_read_xchg_resource(1) $0, $1, $2" "Replaces a word of region memory, and gives the old one.";
    ATOM_R_CMPXCHG "r=vvv" [READS WRITES EFFECTS] "gds_read_cmp_xchg_resource(1) $0, $1, $3, $2" "Writes the last value if region memory holds the one before it.";
    FENCE "=" [READS WRITES EFFECTS] "fence_lds_memory_gds" "Orders the accesses to every memory.";
    BARRIER "=k" [READS WRITES EFFECTS CONVERGENT] "fence_threads_$0" "Waits for the whole work-group, and orders this memory.";
    TRAP "=" [EFFECTS] "; trap" "Marks a trap, which the language cannot express.";

    ARGUMENTS "r*=" [PINNED EFFECTS] "" "Takes the parameters from r1 and up.";
    CALL "r*=fv*" [CALL READS WRITES EFFECTS] "" "Puts the arguments in r1 and up, calls, and takes the results from there.";
    RESULTS "=v*" [PINNED READS WRITES EFFECTS] "" "Puts the function's results in r1 and up.";
    RETURN "=" [TERMINATOR RETURN] "ret_dyn" "Returns.";
    UNREACHABLE "=" [TERMINATOR] "" "Marks a place that control never reaches.";
    JUMP "=b" [TERMINATOR] "" "Goes to a block. In structured code that needs no instruction.";
    BRANCH "=vbb" [TERMINATOR] "" "Goes to the first block if the lane is not zero, else to the second, until the structurizer.";
    IF_LOGICALNZ "=vbb" [TERMINATOR] "if_logicalnz $0" "Runs the first arm if the lane is not zero.";
    IF_LOGICALZ "=vbb" [TERMINATOR] "if_logicalz $0" "Runs the first arm if the lane is zero.";
    ELSE "=" [PINNED EFFECTS] "else" "Starts the second arm.";
    ENDIF "=" [PINNED EFFECTS] "endif" "Ends a selection.";
    WHILELOOP "=" [PINNED EFFECTS] "whileloop" "Starts a loop.";
    ENDLOOP "=b" [TERMINATOR] "endloop" "Goes back to the start of the loop.";
    BREAK "=b" [TERMINATOR] "break" "Leaves the innermost loop.";
    BREAK_LOGICALNZ "=vbb" [TERMINATOR] "break_logicalnz $0" "Leaves the innermost loop if the lane is not zero.";
    BREAK_LOGICALZ "=vbb" [TERMINATOR] "break_logicalz $0" "Leaves the innermost loop if the lane is zero.";
    CONTINUE "=b" [TERMINATOR] "continue" "Starts the next trip of the innermost loop.";
    CONTINUE_LOGICALNZ "=vbb" [TERMINATOR] "continue_logicalnz $0" "Starts the next trip if the lane is not zero.";
    CONTINUE_LOGICALZ "=vbb" [TERMINATOR] "continue_logicalz $0" "Starts the next trip if the lane is zero.";
}

pub mod word {
    crate::ir::keywords! {
        LOCAL_ID = "local_id", LOCAL_SIZE = "local_size", GROUP_ID = "group_id", GROUP_COUNT = "group_count",
        GLOBAL_ID = "global_id", GLOBAL_SIZE = "global_size",
        LDS = "lds", MEMORY = "memory", MEMORY_LDS = "memory_lds",
    }
}

/// Each query in the order of its keyword, with the register in which a kernel's wrapper or the runtime leaves it.
pub const QUERIES: [(Opcode, &str); 6] = [
    (op::LOCAL_ID, "r1022"),
    (op::LOCAL_SIZE, "cb0[1]"),
    (op::GROUP_ID, "r1023"),
    (op::GROUP_COUNT, "cb0[2]"),
    (op::GLOBAL_ID, "r1021"),
    (op::GLOBAL_SIZE, "cb0[0]"),
];

const INTEGER_TESTS: &[Predicate] =
    &[Predicate::EQ, Predicate::NE, Predicate::SLT, Predicate::SGE, Predicate::ULT, Predicate::UGE];
const FLOAT_TESTS: &[Predicate] = &[Predicate::F_OEQ, Predicate::F_UNE, Predicate::F_OLT, Predicate::F_OGE];

/// Each comparison with its predicate and the type of its sources.
pub fn comparisons() -> impl Iterator<Item = (Opcode, Predicate, Type)> {
    let runs = [
        (IEQ, INTEGER_TESTS, Type::I32),
        (LEQ, INTEGER_TESTS, Type::I64),
        (FEQ, FLOAT_TESTS, Type::F32),
        (DEQ, FLOAT_TESTS, Type::F64),
    ];
    runs.into_iter()
        .flat_map(|(first, tests, ty)| (first.0..).zip(tests).map(move |(at, &test)| (Opcode(at), test, ty)))
}

/// The updates of each memory's run of atomics, which ends with its compare-and-exchange.
pub const UPDATES: [RmwOp; 10] = {
    use RmwOp::*;
    [Add, Sub, And, Or, Xor, Min, Max, UMin, UMax, Xchg]
};

/// The first atomic of an instruction's memory, and its place after that one.
pub fn as_atomic(opcode: Opcode) -> Option<(Opcode, u16)> {
    let first = [ATOM_R_ADD, ATOM_L_ADD, ATOM_G_ADD].into_iter().find(|&first| first <= opcode)?;
    (opcode <= ATOM_R_CMPXCHG).then_some((first, opcode.0 - first.0))
}

/// The scalar that a lane or a pair of a type is computed as.
pub fn computed_as(ty: Type) -> Type {
    if ty.element_bits() < 32 { Type::I32 } else { ty.element() }
}

/// The instruction that does a shared operation, from sources of one type to a result of another.
pub fn instruction_for(operation: Opcode, from: Type, to: Type) -> Option<Opcode> {
    let kind = |ty| KINDS.iter().position(|&kind| kind == computed_as(ty)).map(|index| index as u32);
    let wanted = converts(operation, kind(from)?, kind(to)?);
    ROWS.iter().position(|row| row.extra == wanted).map(|index| Opcode(Opcode::FIRST_TARGET + index as u16))
}

/// The other way round.
pub fn operation_of(opcode: Opcode) -> Option<(Opcode, Type, Type)> {
    let extra = INSTRUCTION_SET.info(opcode).extra as usize;
    (extra != 0).then(|| (Opcode(extra as u16), KINDS[extra >> 16 & 3], KINDS[extra >> 18 & 3]))
}

fn fills_lanes(ty: Type) -> bool {
    KINDS.contains(&ty.element()) && lane_count(ty) <= 4
}

fn is_register(operand: Operand, ty: Type) -> bool {
    matches!(operand, Operand::Value(_) | Operand::Part(..) | Operand::Register(_)) && fills_lanes(ty)
}

const fn class(letter: u8, description: &'static str, accepts: fn(Operand, Type) -> bool) -> OperandClass {
    OperandClass { letter, description, accepts }
}

pub static INSTRUCTION_SET: InstructionSet = InstructionSet {
    rows: ROWS,
    classes: &[
        class(b'r', "lanes of a register", is_register),
        class(b'v', "lanes of a register, a literal or a fixed address", |operand, ty| {
            is_register(operand, ty) || operand.is_constant() && fills_lanes(ty) || matches!(operand, Operand::Slot(..))
        }),
        class(b'f', "a function", |operand, _| matches!(operand, Operand::Global(..))),
        class(b'n', "a number from 0 to 3", |operand, _| matches!(operand, Operand::Imm(0..4))),
        class(b'k', "a keyword", |operand, _| matches!(operand, Operand::Keyword(_))),
        class(b't', "a type", |operand, _| matches!(operand, Operand::Type(_))),
        class(b'b', "a block", |operand, _| operand.block().is_some()),
    ],
    keywords: word::KEYWORDS,
    jump: JUMP,
    register_name: registers::register_name,
    find_register: registers::find_register,
    register_type: registers::register_type,
    part_name: registers::part_name,
    find_part: registers::find_part,
    part_type: registers::part_type,
};
