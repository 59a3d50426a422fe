; Each kernel has the LDS to itself, so two tiles that would not fit together are fine. A larger one is not.
; CHECK: --mtriple=amdil
; HAS: error: the kernel `large` needs 40016 bytes of local memory, but there is room for only 32768
; CHECK: --mtriple=amdil --mattr=+debug
; HAS: ;memory:local:20016
; HAS: ;memory:local:40016

@small = internal addrspace(3) global [5000 x i32] undef
@big = internal addrspace(3) global [10000 x i32] undef

define spir_kernel void @fits() {
  store i32 1, ptr addrspace(3) @small
  ret void
}

define spir_kernel void @large() {
  store i32 1, ptr addrspace(3) @big
  ret void
}
