; RUN: --mtriple=spirv64 --explain=spirv-printf
; HAS: @format.format
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

; CHECK: --mtriple=spirv64
; HAS: OpExtInst
; LACKS: OpFunctionCall
; CHECK: run --mtriple=spirv64 --check-passes --entry=greet --args=3
; HAS: 3 stairs

target triple = "x86_64-unknown-linux-gnu"

@format = private constant [7 x i8] c"%d %s\0A\00"
@noun = private constant [7 x i8] c"stairs\00"

define void @greet(i32 %n) {
  %count = call i32 (ptr, ...) @printf(ptr @format, i32 %n, ptr @noun)
  ret void
}

declare i32 @printf(ptr, ...)
