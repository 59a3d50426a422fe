//! SPIR-V's instructions, as machine IR holds them. Types and constants are not instructions here: the emitter
//! declares those that the code uses. An instruction with several results returns a struct of them.
//!
//! A row's assembly is empty where it is the row's name. Its `extra` number has the SPIR-V opcode in the low half, and
//! in the high half the shared operation that means the same, if one does.

use spirv::Op;

use super::words;
use crate::ir::{InstructionSet, Opcode, OpcodeInfo, Operand, OperandClass, Predicate, RmwOp, Type, TypeKind};
use crate::ir::{instructions, op};

const fn own(number: Op) -> u32 {
    number as u32
}

const fn like(number: Op, shared: Opcode) -> u32 {
    number as u32 | (shared.0 as u32) << 16
}

instructions! {
    OpFunctionParameter "v*=" [PINNED EFFECTS] "" "Defines the function's parameters." => like(Op::FunctionParameter, op::ARGUMENTS);
    OpFunctionCall "v*=pSv*" [CALL READS WRITES EFFECTS] "" "Calls a function." => like(Op::FunctionCall, op::CALL);
    OpBranch "=B" [TERMINATOR] "" "Goes to a block." => like(Op::Branch, op::BR);
    OpBranchConditional "=bBB" [TERMINATOR] "" "Goes to the first block if the condition holds, else to the second." => like(Op::BranchConditional, op::BRCOND);
    OpSwitch "=iB?*" [TERMINATOR] "" "Goes to the block paired with the value, or else to the first block." => like(Op::Switch, op::SWITCH);
    OpReturn "=" [TERMINATOR RETURN] "" "Returns from a function without a result." => like(Op::Return, op::RET);
    OpReturnValue "=vv*" [TERMINATOR RETURN] "" "Returns a value." => like(Op::ReturnValue, op::RET);
    OpUnreachable "=" [TERMINATOR] "" "Marks a place that control never reaches." => like(Op::Unreachable, op::UNREACHABLE);
    OpSelectionMerge "=B" [PINNED EFFECTS] "" "Names the block where the arms of the next branch meet again." => own(Op::SelectionMerge);
    OpLoopMerge "=BB" [PINNED EFFECTS] "" "Names the block after this loop, and the block that starts its next turn." => own(Op::LoopMerge);

    OpIAdd "i=ii" [COMMUTATIVE] "" "Adds integers." => like(Op::IAdd, op::ADD);
    OpISub "i=ii" [] "" "Subtracts integers." => like(Op::ISub, op::SUB);
    OpIMul "i=ii" [COMMUTATIVE] "" "Multiplies integers and keeps the low half." => like(Op::IMul, op::MUL);
    OpUDiv "i=ii" [MAY_TRAP] "" "Divides unsigned integers." => like(Op::UDiv, op::UDIV);
    OpSDiv "i=ii" [MAY_TRAP] "" "Divides signed integers." => like(Op::SDiv, op::SDIV);
    OpUMod "i=ii" [MAY_TRAP] "" "The remainder of an unsigned division." => like(Op::UMod, op::UREM);
    OpSRem "i=ii" [MAY_TRAP] "" "The remainder of a signed division, with the dividend's sign." => like(Op::SRem, op::SREM);
    OpBitwiseAnd "i=ii" [COMMUTATIVE] "" "Bitwise and." => like(Op::BitwiseAnd, op::AND);
    OpBitwiseOr "i=ii" [COMMUTATIVE] "" "Bitwise or." => like(Op::BitwiseOr, op::OR);
    OpBitwiseXor "i=ii" [COMMUTATIVE] "" "Bitwise exclusive or." => like(Op::BitwiseXor, op::XOR);
    OpShiftLeftLogical "i=ii" [] "" "Shifts left." => like(Op::ShiftLeftLogical, op::SHL);
    OpShiftRightLogical "i=ii" [] "" "Shifts right, filling with zeros." => like(Op::ShiftRightLogical, op::LSHR);
    OpShiftRightArithmetic "i=ii" [] "" "Shifts right, filling with the sign." => like(Op::ShiftRightArithmetic, op::ASHR);
    OpBitCount "i=i" [] "" "Counts the bits that are set." => like(Op::BitCount, op::CTPOP);
    OpBitReverse "i=i" [] "" "Reverses the bits." => like(Op::BitReverse, op::BITREVERSE);

    OpFAdd "f=ff" [COMMUTATIVE] "" "Adds floats." => like(Op::FAdd, op::FADD);
    OpFSub "f=ff" [] "" "Subtracts floats." => like(Op::FSub, op::FSUB);
    OpFMul "f=ff" [COMMUTATIVE] "" "Multiplies floats." => like(Op::FMul, op::FMUL);
    OpFDiv "f=ff" [] "" "Divides floats." => like(Op::FDiv, op::FDIV);
    OpFRem "f=ff" [] "" "The remainder of a float division, with the dividend's sign." => like(Op::FRem, op::FREM);
    OpFNegate "f=f" [] "" "Flips the sign." => like(Op::FNegate, op::FNEG);
    OpDot "f=ff" [COMMUTATIVE] "" "The dot product of two vectors." => like(Op::Dot, op::FDOT);
    OpExtInst "vv*=k?*" [] "" "Computes a function of OpenCL.std or GLSL.std.450." => own(Op::ExtInst);
    OpExtInstMemory "v*=k?*" [READS WRITES EFFECTS] "OpExtInst" "Calls a function of OpenCL.std that takes a pointer." => own(Op::ExtInst);

    OpLogicalAnd "b=bb" [COMMUTATIVE] "" "True if both are." => like(Op::LogicalAnd, op::AND);
    OpLogicalOr "b=bb" [COMMUTATIVE] "" "True if either is." => like(Op::LogicalOr, op::OR);
    OpLogicalNotEqual "b=bb" [COMMUTATIVE] "" "True if the truth values differ." => like(Op::LogicalNotEqual, op::XOR);
    OpSelect "v=bvv" [] "" "Takes the first value where the condition holds, else the second." => like(Op::Select, op::SELECT);
    OpAny "b=b" [] "" "True if any lane is." => like(Op::Any, op::REDUCE_OR);
    OpAll "b=b" [] "" "True if every lane is." => like(Op::All, op::REDUCE_AND);

    OpIEqual "b=ii" [COMMUTATIVE] "" "Whether integers are equal." => own(Op::IEqual);
    OpINotEqual "b=ii" [COMMUTATIVE] "" "Whether integers differ." => own(Op::INotEqual);
    OpUGreaterThan "b=ii" [] "" "Unsigned >." => own(Op::UGreaterThan);
    OpUGreaterThanEqual "b=ii" [] "" "Unsigned >=." => own(Op::UGreaterThanEqual);
    OpULessThan "b=ii" [] "" "Unsigned <." => own(Op::ULessThan);
    OpULessThanEqual "b=ii" [] "" "Unsigned <=." => own(Op::ULessThanEqual);
    OpSGreaterThan "b=ii" [] "" "Signed >." => own(Op::SGreaterThan);
    OpSGreaterThanEqual "b=ii" [] "" "Signed >=." => own(Op::SGreaterThanEqual);
    OpSLessThan "b=ii" [] "" "Signed <." => own(Op::SLessThan);
    OpSLessThanEqual "b=ii" [] "" "Signed <=." => own(Op::SLessThanEqual);
    OpFOrdEqual "b=ff" [COMMUTATIVE] "" "Float ==; false for NaN." => own(Op::FOrdEqual);
    OpFOrdNotEqual "b=ff" [COMMUTATIVE] "" "Float !=; false for NaN." => own(Op::FOrdNotEqual);
    OpFOrdGreaterThan "b=ff" [] "" "Float >; false for NaN." => own(Op::FOrdGreaterThan);
    OpFOrdGreaterThanEqual "b=ff" [] "" "Float >=; false for NaN." => own(Op::FOrdGreaterThanEqual);
    OpFOrdLessThan "b=ff" [] "" "Float <; false for NaN." => own(Op::FOrdLessThan);
    OpFOrdLessThanEqual "b=ff" [] "" "Float <=; false for NaN." => own(Op::FOrdLessThanEqual);
    OpFUnordEqual "b=ff" [COMMUTATIVE] "" "Float ==; true for NaN." => own(Op::FUnordEqual);
    OpFUnordNotEqual "b=ff" [COMMUTATIVE] "" "Float !=; true for NaN." => own(Op::FUnordNotEqual);
    OpFUnordGreaterThan "b=ff" [] "" "Float >; true for NaN." => own(Op::FUnordGreaterThan);
    OpFUnordGreaterThanEqual "b=ff" [] "" "Float >=; true for NaN." => own(Op::FUnordGreaterThanEqual);
    OpFUnordLessThan "b=ff" [] "" "Float <; true for NaN." => own(Op::FUnordLessThan);
    OpFUnordLessThanEqual "b=ff" [] "" "Float <=; true for NaN." => own(Op::FUnordLessThanEqual);
    OpOrdered "b=ff" [COMMUTATIVE] "" "True if neither is NaN." => own(Op::Ordered);
    OpUnordered "b=ff" [COMMUTATIVE] "" "True if either is NaN." => own(Op::Unordered);

    OpUConvert "i=i" [] "" "Truncates an integer, or widens it with zeros." => own(Op::UConvert);
    OpSConvert "i=i" [] "" "Widens an integer with its sign." => like(Op::SConvert, op::SEXT);
    OpFConvert "f=f" [] "" "Converts a float to another width." => own(Op::FConvert);
    OpConvertFToU "i=f" [] "" "Converts to an unsigned integer, rounding toward zero." => like(Op::ConvertFToU, op::FPTOUI);
    OpConvertFToS "i=f" [] "" "Converts to a signed integer, rounding toward zero." => like(Op::ConvertFToS, op::FPTOSI);
    OpConvertUToF "f=i" [] "" "Converts an unsigned integer to a float." => like(Op::ConvertUToF, op::UITOFP);
    OpConvertSToF "f=i" [] "" "Converts a signed integer to a float." => like(Op::ConvertSToF, op::SITOFP);
    OpConvertPtrToU "i=p" [] "" "The address in a pointer." => like(Op::ConvertPtrToU, op::PTRTOINT);
    OpConvertUToPtr "p=i" [] "" "A pointer to an address." => like(Op::ConvertUToPtr, op::INTTOPTR);
    OpPtrCastToGeneric "p=p" [] "" "Makes a generic pointer of one into a known storage class." => like(Op::PtrCastToGeneric, op::ADDRSPACE_CAST);
    OpGenericCastToPtr "p=p" [] "" "Makes a pointer into a known storage class of a generic one." => like(Op::GenericCastToPtr, op::ADDRSPACE_CAST);
    OpBitcast "v=v" [] "" "Reads the same bits as another type, or gives a pointer another pointee type." => like(Op::Bitcast, op::BITCAST);

    OpCompositeConstruct "v=vv*" [] "" "Builds a vector from its lanes." => like(Op::CompositeConstruct, op::BUILD_VECTOR);
    OpCompositeExtract "v=v##*" [] "" "Reads a member of a vector, array or struct." => like(Op::CompositeExtract, op::EXTRACT_VALUE);
    OpCompositeInsert "v=vv##*" [] "" "Puts the first value in place of a member of the second." => own(Op::CompositeInsert);
    OpVectorExtractDynamic "v=vi" [] "" "Reads the lane that a value chooses." => like(Op::VectorExtractDynamic, op::EXTRACT_ELEMENT);
    OpVectorInsertDynamic "v=vvi" [] "" "Replaces the lane that a value chooses." => like(Op::VectorInsertDynamic, op::INSERT_ELEMENT);
    OpVectorShuffle "v=vv#*" [] "" "Picks lanes of two vectors by index." => like(Op::VectorShuffle, op::SHUFFLE);

    OpVariable "p=s" [PINNED] "" "Declares a variable of the function." => like(Op::Variable, op::FRAME_INDEX);
    OpAccessChain "p=pi*" [] "" "Points at a member of an object." => own(Op::AccessChain);
    OpInBoundsAccessChain "p=pi*" [] "" "Points at a member that lies inside an object." => own(Op::InBoundsAccessChain);
    OpPtrAccessChain "p=pii*" [] "" "Steps over whole objects, then points at a member." => like(Op::PtrAccessChain, op::GEP);
    OpInBoundsPtrAccessChain "p=pii*" [] "" "Steps over whole objects of one array, then points at a member." => like(Op::InBoundsPtrAccessChain, op::GEP);
    OpLoad "v=p" [READS MAY_TRAP] "" "Reads memory." => like(Op::Load, op::LOAD);
    OpLoadBuiltIn "i=k" [] "OpLoad" "Reads a built-in variable, which never changes." => own(Op::Load);
    OpStore "=pv" [WRITES] "" "Writes memory." => own(Op::Store);
    OpCopyMemorySized "=ppi" [READS WRITES] "" "Copies bytes to the first address from the second." => like(Op::CopyMemorySized, op::MEMCPY);

    OpControlBarrier "=iii" [READS WRITES EFFECTS CONVERGENT] "" "Waits for all work-items of a scope, and orders memory." => own(Op::ControlBarrier);
    OpMemoryBarrier "=ii" [READS WRITES EFFECTS] "" "Orders the memory accesses around it." => own(Op::MemoryBarrier);
    OpAtomicLoad "v=pii" [READS EFFECTS] "" "Reads memory atomically." => own(Op::AtomicLoad);
    OpAtomicStore "=piiv" [WRITES EFFECTS] "" "Writes memory atomically." => own(Op::AtomicStore);
    OpAtomicCompareExchange "i=piiiii" [READS WRITES EFFECTS] "" "Writes a value if memory holds the last one; gives the old value." => own(Op::AtomicCompareExchange);
    OpAtomicExchange "v=piiv" [READS WRITES EFFECTS] "" "Writes a value; gives the old one." => own(Op::AtomicExchange);
    OpAtomicIAdd "i=piii" [READS WRITES EFFECTS] "" "Adds to memory; gives the old value." => own(Op::AtomicIAdd);
    OpAtomicISub "i=piii" [READS WRITES EFFECTS] "" "Subtracts from memory; gives the old value." => own(Op::AtomicISub);
    OpAtomicAnd "i=piii" [READS WRITES EFFECTS] "" "Clears bits in memory; gives the old value." => own(Op::AtomicAnd);
    OpAtomicOr "i=piii" [READS WRITES EFFECTS] "" "Sets bits in memory; gives the old value." => own(Op::AtomicOr);
    OpAtomicXor "i=piii" [READS WRITES EFFECTS] "" "Flips bits in memory; gives the old value." => own(Op::AtomicXor);
    OpAtomicSMax "i=piii" [READS WRITES EFFECTS] "" "Keeps the larger signed value in memory; gives the old one." => own(Op::AtomicSMax);
    OpAtomicSMin "i=piii" [READS WRITES EFFECTS] "" "Keeps the smaller signed value in memory; gives the old one." => own(Op::AtomicSMin);
    OpAtomicUMax "i=piii" [READS WRITES EFFECTS] "" "Keeps the larger unsigned value in memory; gives the old one." => own(Op::AtomicUMax);
    OpAtomicUMin "i=piii" [READS WRITES EFFECTS] "" "Keeps the smaller unsigned value in memory; gives the old one." => own(Op::AtomicUMin);
    OpAtomicFAddEXT "f=piif" [READS WRITES EFFECTS] "" "Adds a float to memory; gives the old value." => own(Op::AtomicFAddEXT);
}

pub static COMPARISONS: &[(Predicate, Opcode)] = &[
    (Predicate::EQ, OpIEqual),
    (Predicate::NE, OpINotEqual),
    (Predicate::UGT, OpUGreaterThan),
    (Predicate::UGE, OpUGreaterThanEqual),
    (Predicate::ULT, OpULessThan),
    (Predicate::ULE, OpULessThanEqual),
    (Predicate::SGT, OpSGreaterThan),
    (Predicate::SGE, OpSGreaterThanEqual),
    (Predicate::SLT, OpSLessThan),
    (Predicate::SLE, OpSLessThanEqual),
    (Predicate::F_OEQ, OpFOrdEqual),
    (Predicate::F_ONE, OpFOrdNotEqual),
    (Predicate::F_OGT, OpFOrdGreaterThan),
    (Predicate::F_OGE, OpFOrdGreaterThanEqual),
    (Predicate::F_OLT, OpFOrdLessThan),
    (Predicate::F_OLE, OpFOrdLessThanEqual),
    (Predicate::F_UEQ, OpFUnordEqual),
    (Predicate::F_UNE, OpFUnordNotEqual),
    (Predicate::F_UGT, OpFUnordGreaterThan),
    (Predicate::F_UGE, OpFUnordGreaterThanEqual),
    (Predicate::F_ULT, OpFUnordLessThan),
    (Predicate::F_ULE, OpFUnordLessThanEqual),
    (Predicate::F_ORD, OpOrdered),
    (Predicate::F_UNO, OpUnordered),
];

pub static ATOMIC_UPDATES: &[(RmwOp, Opcode)] = &[
    (RmwOp::Xchg, OpAtomicExchange),
    (RmwOp::Add, OpAtomicIAdd),
    (RmwOp::Sub, OpAtomicISub),
    (RmwOp::And, OpAtomicAnd),
    (RmwOp::Or, OpAtomicOr),
    (RmwOp::Xor, OpAtomicXor),
    (RmwOp::Max, OpAtomicSMax),
    (RmwOp::Min, OpAtomicSMin),
    (RmwOp::UMax, OpAtomicUMax),
    (RmwOp::UMin, OpAtomicUMin),
    (RmwOp::FAdd, OpAtomicFAddEXT),
];

/// The shared operation that takes the same operands and means the same.
pub fn meaning(info: &OpcodeInfo) -> Option<Opcode> {
    let shared = Opcode((info.extra >> 16) as u16);
    (shared != op::ARGUMENTS || info.extra == own(Op::FunctionParameter)).then_some(shared)
}

/// The first instruction that means the same as a shared operation.
pub fn counterpart(shared: Opcode) -> Option<Opcode> {
    let row = ROWS.iter().position(|row| meaning(row) == Some(shared))?;
    Some(Opcode(Opcode::FIRST_TARGET + row as u16))
}

pub fn is_access_chain(opcode: Opcode) -> bool {
    (OpAccessChain..=OpInBoundsPtrAccessChain).contains(&opcode)
}

pub fn is_atomic(opcode: Opcode) -> bool {
    (OpAtomicLoad..=OpAtomicFAddEXT).contains(&opcode)
}

const fn class(letter: u8, description: &'static str, accepts: fn(Operand, Type) -> bool) -> OperandClass {
    OperandClass { letter, description, accepts }
}

pub static INSTRUCTION_SET: InstructionSet = InstructionSet {
    rows: ROWS,
    classes: &[
        class(b'i', "an integer", |_, ty| ty.kind() == TypeKind::Int && ty.element() != Type::I1),
        class(b'f', "a float", |_, ty| ty.kind() == TypeKind::Float),
        class(b'b', "a truth value", |_, ty| ty.element() == Type::I1),
        class(b'p', "a pointer", |_, ty| ty.is_pointer()),
        class(b'v', "a value", |_, ty| ty != Type::VOID),
        class(b'?', "an operand", |_, _| true),
        class(b'#', "a literal number", |operand, _| operand.imm().is_some()),
        class(b'B', "a block", |operand, _| operand.block().is_some()),
        class(b'S', "a signature", |operand, _| matches!(operand, Operand::Signature(_))),
        class(b's', "a frame object", |operand, _| matches!(operand, Operand::Slot(_, 0))),
        class(b'k', "the name of a function or a built-in", |operand, _| matches!(operand, Operand::Keyword(_))),
    ],
    keywords: words::KEYWORDS,
    jump: OpBranch,
    ..InstructionSet::SHARED
};
