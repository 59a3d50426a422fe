; x86-64 keeps its list in a struct and gives each argument 8 bytes. No target does.
; CHECK: run --mtriple=nvptx64 --at=dce --check-passes --entry=f --args=50,8
; HAS: "value":42},
; CHECK: run --mtriple=hexagon --at=dce --check-passes --entry=f --args=50,8
; HAS: "value":42},
; CHECK: run --mtriple=spirv64 --at=dce --check-passes --entry=f --args=50,8
; HAS: "value":42},

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; What clang makes of two `va_arg(list, int)`, without the arm for arguments in registers.
define internal i32 @difference(i32 %count, ...) {
  %list = alloca { i32, i32, ptr, ptr }, align 16
  call void @llvm.va_start.p0(ptr %list)
  %used = load i32, ptr %list, align 16
  %in.memory = icmp ugt i32 %used, 40
  %field = getelementptr i8, ptr %list, i64 8
  %first = load ptr, ptr %field, align 8
  %second = getelementptr i8, ptr %first, i64 8
  %a = load i32, ptr %first, align 8
  %b = load i32, ptr %second, align 8
  %d = sub i32 %a, %b
  %r = select i1 %in.memory, i32 %d, i32 -1
  ret i32 %r
}

define i32 @f(i32 %a, i32 %b) {
  %r = call i32 (i32, ...) @difference(i32 2, i32 %a, i32 %b)
  ret i32 %r
}
