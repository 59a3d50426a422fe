; Hexagon's `vprintf` would read the list as one of its own.
; CHECK: --mtriple=hexagon
; HAS: error: this function reads its variadic arguments as x86_64-unknown-linux-gnu does, and the target's C library

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @say(ptr %format, ...) {
  %list = alloca { i32, i32, ptr, ptr }, align 16
  call void @llvm.va_start.p0(ptr %list)
  %r = call i32 @vprintf(ptr %format, ptr %list)
  ret i32 %r
}

declare i32 @vprintf(ptr, ptr)
