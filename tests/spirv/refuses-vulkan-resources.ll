; CHECK: --mtriple=spirv
; HAS: error
; HAS: resource bindings

define spir_kernel void @k(ptr addrspace(1) %buffer) {
  ret void
}
