; RUN: --mtriple=spirv64 --explain=spirv-printf
; LACKS: applied
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

@format = private addrspace(2) constant [4 x i8] c"%d\0A\00"

define void @greet(i32 %n) {
  %count = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %n)
  ret void
}

declare i32 @printf(ptr addrspace(2), ...)

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-printf
; ; *** spirv-printf changed nothing ***
