; CHECK: --mtriple=amdil
; HAS: error: amdil does not support
; HAS: have at most 32 bits

define i64 @f(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i64 1 monotonic
  ret i64 %old
}
