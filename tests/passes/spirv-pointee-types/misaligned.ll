; RUN: --mtriple=spirv64 --explain=spirv-pointee-types
; HAS: does not follow the float
; LACKS: applied typed-address
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

define float @any_byte(ptr addrspace(1) %p, i64 %i) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 %i
  %x = load float, ptr addrspace(1) %q, align 1
  ret float %x
}

define float @between(ptr addrspace(1) %p) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 6
  %x = load float, ptr addrspace(1) %q, align 1
  ret float %x
}
