; CHECK: run --mtriple=hexagon --entry=f --args=100 --check-passes
; HAS: "returned": {"type":"i64","value":"5000000107"}
; CHECK: run --mtriple=nvptx64 --entry=f --args=100 --check-passes
; HAS: "returned": {"type":"i64","value":"5000000107"}

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)

define i64 @sum(i32 %first, ...) {
  %list = alloca [4 x i64]
  call void @llvm.va_start.p0(ptr %list)
  %word = va_arg ptr %list, i32
  %pair = va_arg ptr %list, i64
  call void @llvm.va_end.p0(ptr %list)
  %words = add i32 %first, %word
  %wide = zext i32 %words to i64
  %total = add i64 %wide, %pair
  ret i64 %total
}

define i64 @f(i32 %n) {
  %total = call i64 (i32, ...) @sum(i32 %n, i32 7, i64 5000000000)
  ret i64 %total
}
