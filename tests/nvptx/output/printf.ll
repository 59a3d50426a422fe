; CHECK: --mtriple=nvptx64
; HAS: vprintf, (param0, param1);
; TOOL: ptxas -arch=sm_75 %s -o %t
; CHECK: run --mtriple=nvptx64 --entry=greet --args=7 --check-passes
; HAS: 7 and 1.5
target triple = "x86_64-unknown-linux-gnu"
@format = private constant [11 x i8] c"%d and %g\0A\00"
declare i32 @printf(ptr, ...)

define ptx_kernel void @greet(i32 %n) {
  call i32 (ptr, ...) @printf(ptr @format, i32 %n, double 1.5)
  ret void
}
