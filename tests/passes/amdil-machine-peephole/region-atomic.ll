; CHECK: --mtriple=amdil
; HAS: dcl_gds_id(1) 20
; HAS: gds_read_umax_resource(1)
; CHECK: run --mtriple=amdil --entry=k --args=[0],9 --check-passes
; HAS: [9]
; CHECK: --mtriple=amdil --mattr=+debug
; HAS: error: an atomic on region memory needs that memory in hardware
; HAS: %old = atomicrmw umax
; CHECK: --mtriple=amdil --mcpu=rv730
; HAS: error: an atomic on region memory needs that memory in hardware

target triple = "amdil-pc-amdopencl"

@best = addrspace(4) global i32 undef

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  store i32 5, ptr addrspace(4) @best
  %old = atomicrmw umax ptr addrspace(4) @best, i32 %x monotonic
  %new = load i32, ptr addrspace(4) @best
  store i32 %new, ptr addrspace(1) %out
  ret void
}
