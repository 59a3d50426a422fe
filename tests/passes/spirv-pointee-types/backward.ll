; A whole step back may leave the allocation, so the new address is not `inbounds`.
; CHECK: --mtriple=spirv64 --explain=spirv-pointee-types
; HAS: getelementptr [4 x float], ptr addrspace(1) %p, i64 -1, i32 3

define float @before(ptr addrspace(1) %p, i64 %i) {
  %row = getelementptr inbounds [4 x float], ptr addrspace(1) %p, i64 %i
  store float 0.0, ptr addrspace(1) %row
  %q = getelementptr inbounds i8, ptr addrspace(1) %p, i64 -4
  %x = load float, ptr addrspace(1) %q
  ret float %x
}
