; RUN: --mtriple=spirv64 --explain=spirv-pointer-casts
; LACKS: applied
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

define internal float @callee(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  ret float %x
}

define float @caller(ptr addrspace(1) %p) {
  %x = call float @callee(ptr addrspace(1) %p)
  ret float %x
}

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-pointer-casts
; ; *** spirv-pointer-casts changed nothing ***
