; RUN: --mtriple=spirv64 --explain=spirv-module-layout
; LACKS: applied
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

define void @f(i1 %c) {
entry:
  br i1 %c, label %second, label %first
first:
  ret void
second:
  ret void
}

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-module-layout
; ; *** spirv-module-layout changed nothing ***
