; The arguments run over from the saved registers to the stack. Without musl they all lie on the stack.
; CHECK: run --mtriple=hexagon --entry=f --check-passes
; HAS: "value":"4321"}
; CHECK: run --mtriple=hexagon -O0 --entry=f --check-passes
; HAS: "value":"4321"}
; CHECK: run --mtriple=hexagon-unknown-elf --entry=f --check-passes
; HAS: "value":"4321"}
; CHECK: --mtriple=hexagon -o -
; TOOL: llvm-mc -triple=hexagon -mcpu=hexagonv67 -filetype=obj %s -o %t

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_copy.p0(ptr, ptr)

define i64 @sum(i32 %named, ...) {
  %first = alloca [3 x ptr]
  %list = alloca [3 x ptr]
  call void @llvm.va_start.p0(ptr %first)
  call void @llvm.va_copy.p0(ptr %list, ptr %first)
  %a = va_arg ptr %list, i64
  %b = va_arg ptr %list, i32
  %c = va_arg ptr %list, i64
  %d = va_arg ptr %list, i32
  %words = add i32 %b, %d
  %wide = zext i32 %words to i64
  %pairs = add i64 %a, %c
  %r = add i64 %pairs, %wide
  ret i64 %r
}

define i64 @f() {
  %r = call i64 (i32, ...) @sum(i32 0, i64 1, i32 20, i64 300, i32 4000)
  ret i64 %r
}
