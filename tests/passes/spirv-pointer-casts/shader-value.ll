; RUN: --mtriple=spirv --explain=spirv-pointer-casts
; HAS: cast-value
; CHECK: --mtriple=spirv
; TOOL: spirv-as --target-env spv1.5 %s -o %t
; TOOL: spirv-val %t

define i32 @bits(ptr %p) {
  store float 1.0, ptr %p
  %x = load volatile i32, ptr %p
  ret i32 %x
}
