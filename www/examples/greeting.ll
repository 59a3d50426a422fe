; Plain C for SPIR-V: a printf, an array
; that is cleared whole, a copy of part
; of one, and globals out of order.

@first = global ptr @answer
@answer = global i32 42
@format = private constant [4 x i8] c"%d\0A\00"

define void @greet(ptr %from, i32 %i) {
entry:
  %table = alloca [8 x i32], align 4
  call void @llvm.memset.p0.i64(ptr align 4 %table, i8 0, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %table, ptr align 4 %from, i64 8, i1 false)
  %slot = and i32 %i, 7
  %cell = getelementptr [8 x i32], ptr %table, i32 0, i32 %slot
  %value = load i32, ptr %cell
  call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}

declare i32 @printf(ptr, ...)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
