; RUN: --mtriple=spirv64 --explain=spirv-plain-types
; LACKS: applied
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

@table = addrspace(1) global { i8, <3 x float>, [2 x ptr addrspace(1)] } zeroinitializer

define float @field(ptr addrspace(1) %p, i64 %i) {
  %q = getelementptr { i8, float }, ptr addrspace(1) %p, i64 %i, i32 1
  %x = load float, ptr addrspace(1) %q
  ret float %x
}

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-plain-types
; ; *** spirv-plain-types changed nothing ***
