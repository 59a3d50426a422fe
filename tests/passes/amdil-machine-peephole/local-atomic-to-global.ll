; Each group starts its counter with a plain store, adds to it atomically, and reads it with a plain load.
; CHECK: --mtriple=amdil --mattr=+debug --explain=amdil-machine-peephole
; HAS: local-atomic-to-global
; HAS: $r1011.x = ADD_i32 i32 @count, $r1017.x
; HAS: ATOM_G_ADD $r1011.x
; CHECK: run --mtriple=amdil --mattr=+debug --entry=k --args=[0,0] --groups=2 --group-size=4 --check-passes
; HAS: [1004,2008]
; CHECK: run --mtriple=amdil --mcpu=rv770 --entry=k --args=[0,0] --groups=2 --group-size=4 --check-passes
; HAS: [1004,2008]
; CHECK: run --mtriple=amdil --mattr=+debug --entry=k --args=[0,0] --groups=2 --group-size=4 --check-passes --disable-rule=local-atomic-to-global
; HAS: error: `amdil-machine-peephole` changed the result
; CHECK: --mtriple=amdil --mcpu=rv770
; HAS: imad r1017.x___, vThreadGrpIdFlat.x, cb0[4].y, cb0[4].x
; HAS: uav_read_add_id(0)
; HAS: ;memory:local:20
; LACKS: lds
; CHECK: --mtriple=amdil --explain=amdil-machine-peephole
; HAS: cypress has local memory in hardware
; CHECK: --mtriple=amdil
; HAS: lds_read_add_resource(1)

@count = internal addrspace(3) global i32 undef

define spir_kernel void @k(ptr addrspace(1) %out) {
  %group = call i32 @_Z12get_group_idj(i32 0)
  %step = add i32 %group, 1
  %start = mul i32 %step, 1000
  store i32 %start, ptr addrspace(3) @count
  call void @_Z7barrierj(i32 1)
  %old = atomicrmw add ptr addrspace(3) @count, i32 %step monotonic
  call void @_Z7barrierj(i32 1)
  %total = load i32, ptr addrspace(3) @count
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %group
  store i32 %total, ptr addrspace(1) %place
  ret void
}

declare i32 @_Z12get_group_idj(i32)
declare void @_Z7barrierj(i32)
