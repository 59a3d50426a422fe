; A shift of a whole lane needs no mask, nor does one to the left, and a plain access needs no fence.
; CHECK: --mtriple=amdil --stop-after=amdil-machine-peephole
; HAS: device_semantics
; HAS: USHR
; LACKS: LOADCONST_i32
; LACKS: FENCE

define void @f(ptr addrspace(1) %words, ptr addrspace(1) %bytes) {
  %word = load i32, ptr addrspace(1) %words
  %half = lshr i32 %word, 1
  store i32 %half, ptr addrspace(1) %words
  %byte = load i8, ptr addrspace(1) %bytes
  %twice = shl i8 %byte, 1
  store i8 %twice, ptr addrspace(1) %bytes
  ret void
}
