; CHECK: --mtriple=amdil
; HAS: fence_lds_memory_gds lds_load_id(1) r65.x___, r65.x fence_lds_memory_gds
; HAS: fence_lds_memory_gds uav_raw_store_id(11) mem0.x___, r65.y, r65.x fence_lds_memory_gds
; CHECK: --mtriple=amdil --disable-rule=fence-volatile
; LACKS: fence

define void @f(ptr addrspace(3) %from, ptr addrspace(1) %to) {
  %value = load volatile i32, ptr addrspace(3) %from
  store volatile i32 %value, ptr addrspace(1) %to
  ret void
}
