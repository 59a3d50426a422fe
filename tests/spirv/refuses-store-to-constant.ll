; CHECK: --mtriple=spirv64
; HAS: error
; HAS: read-only

define void @f(ptr addrspace(2) %p) {
  store i32 0, ptr addrspace(2) %p
  ret void
}
