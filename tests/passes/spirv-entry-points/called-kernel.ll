; RUN: --mtriple=spirv64 --explain=spirv-entry-points
; HAS: wrap-kernel
; HAS: wrap-alias
; HAS: drop-bookkeeping
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

@llvm.used = appending addrspace(1) global [1 x ptr] [ptr @helper], section "llvm.metadata"
@other_name = alias i32 (i32), ptr @helper

define i32 @helper(i32 %x) {
  ret i32 %x
}

define spir_kernel void @inner(ptr addrspace(1) %p) {
  %x = call i32 @other_name(i32 1)
  store i32 %x, ptr addrspace(1) %p
  ret void
}

define spir_kernel void @outer(ptr addrspace(1) %p) {
  call spir_kernel void @inner(ptr addrspace(1) %p)
  ret void
}
