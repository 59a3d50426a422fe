//! Malformed and unsupported LLVM IR gets an error in the right place.

use super::{assert_refused, function};

#[test]
fn malformed_instructions() {
    for (body, message) in [
        ("%r = ‸ad i32 1, 2", "expected an instruction, found `ad`"),
        ("%r = add i32 1 ‸2", "expected `,`"),
        ("%r = add i32 ‸%nope, 2", "the value `%nope` is not defined"),
        ("br label ‸%nope\nnext:", "the block `%nope` is not defined"),
        ("%r = add i32 ‸%x, 2", "`%x` has type `float`, but is used as `i32`"),
        ("%r = add i32 ‸%s, 2\n %s = fneg float %x", "`%s` has type `float`, but is used as `i32`"),
        ("‸%i = add i32 1, 2", "`%i` is defined twice"),
        ("%r = fadd float %x, ‸1", "a `float` constant"),
        ("%r = add i32 ‸1.5, 1", "expected an integer"),
        ("‸%r = store i32 1, ptr %p", "no result to name"),
        ("%r = load i32, ptr %p, align ‸3", "power of two"),
        ("%r = alloca ‸%struct.S", "`%struct.S` is not the name of a type"),
        ("%r = extractvalue { i8 } poison, ‸1", "has no member 1"),
        ("%r = shufflevector <2 x i32> %v, <2 x i32> %v, ‸<2 x i32> %v", "constant vector"),
        ("call void (i32) ‸@g()", "has 1 parameters"),
        ("%r = add i32 1, 2\n‸next:", "expected an instruction"),
        ("%r = add label ‸1, 2", "a value of type `label`"),
    ] {
        assert_refused(&function(body), message);
    }
}

#[test]
fn malformed_modules() {
    for (text, message) in [
        ("‸%r = add i32 1, 2", "top-level item"),
        ("!0 = !{}\n‸defin void @f() { ret void }", "top-level item"),
        ("define void @f() { ret void\n‸define void @g() { ret void }", "the `}` that ends the function"),
        ("define void @f() { ret‸", "but the input ends"),
        ("@s = global [1 x i8] c‸\"a", "never closed"),
        ("@s = global [1 x i8] c‸\"ab\"", "has type `[2 x i8]`"),
        ("@a = global [2 x i8] ‸[i8 1]", "has 2 members"),
        ("@a = global i8 0\n‸@a = global i8 1", "`@a` is defined twice"),
        ("%t = type { [1 x ‸%t] }", "contains itself"),
        ("%t = type opaque\n@g = global ‸%t undef", "has no size"),
        ("target datalayout = ‸\"p:x\"", "malformed"),
        ("‸@a = alias i8, ptr @b\n@b = alias i8, ptr @a", "leads back to itself"),
        ("@a = addrspace(1) global i8 0\n‸@b = global ptr @a", "its type is `ptr addrspace(1)`"),
        ("‸@a = global i8 trunc (ptr @a to i8)", "has a constant whose `trunc`"),
        ("@a = global ptr blockaddress(@f, ‸%b)\ndefine void @f() { ret void }", "has no block `%b`"),
    ] {
        assert_refused(text, message);
    }
}

#[test]
fn ill_typed_instructions() {
    for (body, message) in [
        ("‸%r = add float %x, %x", "`add` needs an integer, not `float`"),
        ("‸%r = icmp eq float %x, %x", "integers or pointers"),
        ("‸%r = zext i32 %i to i8", "must be wider"),
        ("‸%r = sitofp <2 x i32> %v to float", "as many lanes"),
        ("‸%r = bitcast ptr %p to i64", "use `ptrtoint`"),
        ("‸%r = bitcast i32 %i to double", "of one size"),
        ("‸%r = addrspacecast ptr %p to ptr", "two address spaces"),
        ("‸%r = select i32 %i, i8 1, i8 2", "as its condition"),
        ("‸%r = select i1 %c, i8 1, i16 2", "needs `i16` as operand 2"),
        ("‸%r = load i32, i32 %i", "needs a pointer"),
        ("‸%r = load atomic i32, ptr %p release, align 4", "cannot be `release`"),
        ("‸%r = atomicrmw fadd ptr %p, i32 1 monotonic", "needs a float"),
        ("‸%r = atomicrmw add ptr %p, i24 1 monotonic", "power of two"),
        ("‸fence monotonic", "or stronger"),
        ("‸%r = getelementptr { i8 }, ptr %p, i32 0, i32 %i", "constant `i32`"),
        ("‸%r = getelementptr { i8 }, ptr %p, i32 0, i32 1", "no member"),
        ("‸%r = getelementptr i8, ptr %p, i32 0, i32 0", "no member"),
        ("‸%r = extractelement i32 %i, i32 0", "needs a vector"),
        ("‸%r = insertvalue { i8 } poison, i32 1, 0", "a member of type `i8`"),
        ("‸%r = shufflevector <2 x i32> %v, <2 x i32> %v, <1 x i32> <i32 4>", "indices below 4"),
        ("‸%r = call i32 @llvm.smax.i32(i32 1)", "needs 2 operands, not 1"),
        ("‸%r = call i8 @llvm.bswap.i8(i8 1)", "even number of bytes"),
        ("‸%r = call i32 @llvm.uadd.with.overflow.i32(i32 1, i32 1)", "struct of two members"),
        ("‸%r = call <2 x i32> @llvm.matrix.transpose(<2 x i32> %v, i32 2, i32 2)", "dimensions"),
        ("call void @llvm.x(i32 1)\n ‸call void @llvm.x()", "intrinsic's declaration"),
        ("‸store ptr asm \"\", \"\", ptr %p", "without calling it"),
        ("‸br i32 %i, label %b, label %b\nb:", "needs `i1`"),
        ("‸switch i32 %i, label %b [ i32 1, label %b i32 1, label %b ]\nb:", "two cases for 1"),
        ("‸switch i32 %i, label %b [ i32 %i, label %b ]\nb:", "needs a constant"),
        ("‸ret i32 1\nb:", "the signature has 0"),
    ] {
        assert_refused(&function(body), message);
    }
}

#[test]
fn broken_ssa() {
    for (body, message) in [
        ("‸%r = add i32 %r, 1", "uses `%r` before its definition"),
        (
            "br i1 %c, label %a, label %b\na: %r = add i32 1, 1\n br label %b\nb: ‸%s = add i32 %r, 1",
            "does not dominate",
        ),
        (
            "br i1 %c, label %a, label %b\na: %r = add i32 1, 1\n br label %b\nb: ‸%s = phi i32 [%r, %entry], [1, %a]",
            "does not dominate",
        ),
        (
            "br i1 %c, label %a, label %b\na: br label %b\nb: ‸%s = phi i32 [1, %a]",
            "lacks an entry for the predecessor `%entry`",
        ),
        ("br label %b\nb: ‸%s = phi i32 [1, %entry], [2, %b]", "`%b`, which does not lead here"),
        ("br label %b\nb: %s = phi i32 [1, %entry], [2, ‸%entry]", "different values"),
        ("br label %b\nb: %r = add i32 1, 1\n ‸%s = phi i32 [1, %entry]", "must come before"),
        ("‸br label %entry\nb:", "entry block"),
    ] {
        assert_refused(&function(body), message);
    }
}

#[test]
fn unsupported_constructs_are_named() {
    for (body, message) in [
        ("%r = alloca <‸vscale x 4 x i32>", "scalable vector"),
        ("‸callbr void asm \"\", \"\"() to label %b []\nb:", "`callbr`"),
        ("%r = ‸cleanuppad within none []", "exception handling"),
        ("call void %p() [ ‸\"deopt\"() ]", "operand bundle `deopt`"),
        (
            "‸invoke void %p() to label %b unwind label %pad\npad: landingpad i8 catch ptr null\n unreachable\nb:",
            "exception handling is not supported",
        ),
    ] {
        assert_refused(&function(body), message);
    }
}
