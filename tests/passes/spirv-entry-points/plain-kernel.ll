; RUN: --mtriple=spirv64 --explain=spirv-entry-points
; LACKS: wrap-kernel
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

define spir_kernel void @k() {
  ret void
}

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-entry-points
; ; *** spirv-entry-points changed nothing ***
