; CHECK: --mtriple=amdil
; HAS: uav_arena_load_id(8)_size(byte)
; HAS: lds_store_byte_id(1)
; HAS: lds_load_ubyte_id(1)
; HAS: uav_arena_store_id(8)_size(byte)
; CHECK: --mtriple=amdil --mattr=-byte_addressable_store
; HAS: error: this device cannot store fewer than four bytes
; HAS: store i8 %back
; CHECK: --mtriple=amdil --mcpu=rv770
; HAS: error: this device cannot store fewer than four bytes

define void @f(ptr addrspace(1) %global, ptr addrspace(3) %local) {
  %byte = load i8, ptr addrspace(1) %global
  store volatile i8 %byte, ptr addrspace(3) %local
  %back = load volatile i8, ptr addrspace(3) %local
  store i8 %back, ptr addrspace(1) %global
  ret void
}
