//! What valid LLVM IR is read as.

use super::{assert_prints, function, read, reprinted};
use crate::ir::{Align, Editor, Flags, Operand, Type, op};
use crate::syntax::print_module;

#[test]
fn constants_keep_their_values() {
    for (given, printed) in [
        ("i8 255", "i8 -1"),
        ("i64 18446744073709551615", "i64 -1"),
        ("i32 u0xFF", "i32 255"),
        ("i32 s0x8", "i32 -8"),
        ("i65 18446744073709551615", "i65 18446744073709551615"),
        ("i128 -170141183460469231731687303715884105728", "i128 -170141183460469231731687303715884105728"),
        ("i200 10000000000000000000000000000000000000007", "i200 10000000000000000000000000000000000000007"),
        ("float -0.0", "float -0.000000e+00"),
        ("float 0.1", "float 0x3FB99999A0000000"),
        ("float 0xFFF0000020000000", "float 0xFFF0000020000000"),
        ("double 1.5e+300", "double 1.500000e+300"),
        ("half 1.0", "half 0xH3C00"),
        ("bfloat 0xR3F80", "bfloat 0xR3F80"),
        ("x86_fp80 0xK3FFFC000000000000000", "x86_fp80 0xK3FFFC000000000000000"),
        ("fp128 0xL00000000000000014000A00000000000", "fp128 0xL00000000000000014000A00000000000"),
        ("<2 x i8> <i8 3, i8 3>", "<2 x i8> splat (i8 3)"),
        ("<{ i8, [1 x i8] }> <{ i8 0, [1 x i8] c\"\\00\" }>", "<{ i8, [1 x i8] }> zeroinitializer"),
        ("[3 x i8] c\"\\\\\\22\\0A\"", "c\"\\5C\\22\\0A\""),
        ("i8* bitcast (i8** @g to i8*)", "ptr @g"),
        ("ptr getelementptr inbounds nuw inrange(-8, 8) (i8, ptr @g, i64 8)", "inbounds nuw (i8, ptr @g, i64 8)"),
    ] {
        assert_prints(&format!("@g = global {given}"), printed);
    }
}

#[test]
fn older_spellings_are_upgraded() {
    for (given, printed) in [
        ("%q = bitcast i32* %p to float*\n store float %x, float* %q", "store float %x, ptr %p\n"),
        ("%q = load void (i32, ...) addrspace(1)*, ptr %p", "load ptr addrspace(1), ptr %p"),
        ("call void @g({ i8, i32 }* byval align 4 %p)", "@g(ptr byval({ i8, i32 }) align 4 %p)"),
        ("call void bitcast (void ()* @f to void (i32)*)(i32 1)", "call void @f(i32 1)"),
        (
            "call void @llvm.memcpy.p0i8.p0i8.i32(i8* %p, i8* %p, i32 %i, i32 8, i1 true)",
            "@llvm.memcpy.p0.p0.i32(ptr align 8 %p, ptr align 8 %p, i32 %i, i1 true)",
        ),
        (
            "call void @llvm.memcpy.inline.p0.p0.i32(ptr align 8 %p, ptr align 2 %p, i32 4, i1 false)",
            "@llvm.memcpy.p0.p0.i32(ptr align 2 %p, ptr align 2 %p, i32 4, i1 false)",
        ),
        (
            "%a = alloca i32\n %b = bitcast i32* %a to i8*\n call void @llvm.lifetime.start.p0i8(i64 4, i8* %b)",
            "call void @llvm.lifetime.start.p0(ptr %a)",
        ),
        (
            "%r = call i32 @llvm.experimental.vector.reduce.add.i32.v2i32(<2 x i32> %v)",
            "@llvm.vector.reduce.add.v2i32(",
        ),
        ("%r = call i64 @llvm.llround.i64.f32(float %x)", "declare i64 @llvm.lround.i64.f32(float)"),
        ("%r = call float @llvm.convert.from.fp16.f32(i16 1)", "%r = fpext half %t."),
        (
            "%r = cmpxchg ptr %p, i32 0, i32 1 syncscope(\"agent\") release acquire",
            "(\"device\") acq_rel acquire, align 4",
        ),
    ] {
        assert_prints(&function(given), printed);
    }
}

#[test]
fn a_struct_may_point_to_itself_and_use_later_types() {
    let text = "%node = type { %node*, [2 x %node]*, %node (i32)*, %later }\n%later = type <{ %node addrspace(1)* }>";
    assert_eq!(reprinted(text), "%later = type <{ ptr addrspace(1) }>\n%node = type { ptr, ptr, ptr, %later }\n");
}

#[test]
fn hints_and_debug_information_leave_no_trace() {
    let noisy = "#dbg_value(i32 %i, !1, !DIExpression(DW_OP_deref), !2)
        call void @llvm.dbg.declare(metadata ptr %p, metadata !1, metadata !DIExpression()), !dbg !2
        call void @llvm.assume(i1 true) [ \"align\"(ptr %p, i64 16) ]
        call void @llvm.lifetime.end.p0(i64 4, ptr %p)
        %e = tail call i32 @llvm.expect.i32(i32 %i, i32 0)
        store i32 %e, ptr %p, !tbaa !2";
    let nodes = "!llvm.dbg.cu = !{!1}\n!1 = distinct !DIFile(filename: \"a);{\")\n!2 = !{}";
    assert_eq!(reprinted(&(function(noisy) + nodes)), reprinted(&function("store i32 %i, ptr %p")));
}

#[test]
fn unnamed_values_and_blocks_take_the_next_number() {
    let text = "define i32 @f(i32, i32) {\n add i32 %0, %1\n br label %4\n ret i32 %3\n}";
    assert_prints(text, "(i32 %0, i32 %1) {\n2:\n  %3 = add i32 %0, %1\n  br label %4\n\n4:\n  ret i32 %3");
}

#[test]
fn only_the_numbers_that_are_out_of_order_are_quoted() {
    let text = function("%9 = add i32 1, 1\n %1 = add i32 %9, 1\n %2 = add i32 %1, 1");
    assert_prints(&text, "%\"9\" = add i32 1, 1\n  %1 = add i32 %\"9\", 1\n  %2 = add i32 %1, 1");
}

#[test]
fn new_values_avoid_the_names_of_the_input() {
    let mut module = read(&function("%t.6 = add i32 1, 1")).unwrap().module;
    let mut edit = Editor::new(&mut module.functions[0], None);
    let entry = edit.entry();
    edit.at_end(entry).binary_int(op::ADD, Operand::zero(Type::I32), 2);
    assert_prints(&print_module(&module, None), "%t.13 = add i32 0, 2");
}

#[test]
fn a_phi_has_one_entry_for_a_predecessor_and_prints_one_for_each_edge() {
    let text = function("br i1 %c, label %b, label %b\nb:\n %r = phi i32 [ 1, %entry ], [ 1, %entry ]");
    let body = &read(&text).unwrap().module.functions[0];
    assert_eq!(body.incoming(body.find_all(op::PHI)[0]).count(), 1);
    assert_prints(&text, "phi i32 [ 1, %entry ], [ 1, %entry ]");
}

#[test]
fn an_unstated_alignment_waits_for_a_data_layout() {
    for (layout, wanted) in [("", Align::UNSTATED), ("target datalayout = \"e-i64:64\"", Align::natural(8))] {
        let body = &read(&(function("%r = load i64, ptr %p") + layout)).unwrap().module.functions[0];
        let access = body.attributes(body.find_all(op::LOAD)[0]);
        assert_eq!((access.ty, access.align), (Type::I64, wanted));
    }
}

#[test]
fn a_call_has_its_own_attributes_and_the_callee_s() {
    for (callee, site, wanted) in [
        ("convergent", "#0", Flags::CONVERGENT | Flags::READ_NONE),
        ("memory(read, argmem: none)", "noreturn", Flags::READ_ONLY | Flags::NO_RETURN),
        ("memory(read, argmem: write)", "", Flags::empty()),
    ] {
        let rest = format!("declare void @g(i8 signext) {callee}\nattributes #0 = {{ argmemonly readnone }}");
        let text = function(&format!("call void @g(i8 1) {site}")) + &rest;
        let body = &read(&text).unwrap().module.functions[0];
        assert_eq!(body.flags(body.find_all(op::CALL)[0]), wanted);
        assert_prints(&text, "call void @g(i8 signext 1)");
    }
}

#[test]
fn an_invoke_that_cannot_catch_is_a_call() {
    for (attribute, clause, warnings) in [("nounwind", "catch ptr null", 0), ("", "cleanup", 1)] {
        let body = format!(
            "invoke void @g() to label %ok unwind label %pad
             pad: %n = phi i32 [ 1, %entry ]\n %e = landingpad {{ ptr, i32 }} {clause}\n resume {{ ptr, i32 }} %e\nok:"
        );
        let text = function(&body) + "declare void @g() " + attribute;
        assert_eq!(read(&text).unwrap().warnings.len(), warnings);
        assert_prints(&text, "call void @g()\n  br label %ok\n\npad:\n  unreachable");
    }
}

#[test]
fn metadata_that_can_affect_code_is_kept() {
    let nodes = "!nvvm.annotations = !{!7}\n!r1\\3A0 = !{}\n!7 = !{ptr @f, !\"kernel\", i32 1, !7}\n";
    assert_prints(&(function("") + nodes + "!8 = !{!\"unused\"}"), nodes);
}
