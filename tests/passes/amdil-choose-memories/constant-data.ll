; No instruction could relocate a pointer in a constant buffer.
; CHECK: --mtriple=amdil --explain=amdil-choose-memories
; HAS: @table holds an address that is known only at run time
; CHECK: --mtriple=amdil
; HAS: uav_cmp_id(11)
; HAS: ;#DATASTART:24
; LACKS: cb2
; CHECK: run --mtriple=amdil --entry=k --args=[0] --check-passes
; HAS: [42]

@cell = addrspace(1) global i32 42
@table = addrspace(2) constant ptr addrspace(1) @cell

define spir_kernel void @k(ptr addrspace(1) %out) {
  %pointer = load volatile ptr addrspace(1), ptr addrspace(2) @table
  %value = load i32, ptr addrspace(1) %pointer
  store i32 %value, ptr addrspace(1) %out
  ret void
}
