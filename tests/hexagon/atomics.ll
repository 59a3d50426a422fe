; Atomic updates are loops of locked accesses, which work-items may interleave.
; CHECK: --mtriple=hexagon -o -
; HAS: memw_locked(
; HAS: memd_locked(
; HAS: barrier
; TOOL: llvm-mc -triple=hexagon -mcpu=hexagonv67 -filetype=obj %s -o %t
; CHECK: run --mtriple=hexagon --entry=k --args=[0,0,0,0] --group-size=8 --check-passes
; HAS: [24,0,5,0]

define spir_kernel void @k(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 3 seq_cst
  fence seq_cst
  %pair = getelementptr i64, ptr addrspace(1) %p, i32 1
  %swapped = cmpxchg ptr addrspace(1) %pair, i64 0, i64 5 seq_cst seq_cst
  ret void
}
