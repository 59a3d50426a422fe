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

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-entry-points
; ; *** spirv-entry-points on the globals ***
;  target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
;  target triple = "spirv64-unknown-unknown"
; -@llvm.used = appending addrspace(1) global [1 x ptr] [ptr @helper], section "llvm.metadata"
; -@other_name = alias i8, ptr @helper
; applied drop-bookkeeping: Only LLVM's own tools read this variable.
; ; *** spirv-entry-points on @inner ***
; -define spir_kernel void @inner(ptr addrspace(1) %p) {
; +define internal spir_func void @inner.body(ptr addrspace(1) %p) {
;  0:
;    %x = call i32 @other_name(i32 1)
; ; *** spirv-entry-points on @outer ***
;  define spir_kernel void @outer(ptr addrspace(1) %p) {
;  0:
; -  call spir_kernel void @inner(ptr addrspace(1) %p)
; +  call spir_kernel void @inner.body(ptr addrspace(1) %p)
;    ret void
;  }
; ; *** spirv-entry-points on @other_name ***
; +define i32 @other_name(i32 %t.0) {
; +b.0:
; +  %t.1 = call i32 @helper(i32 %t.0)
; +  ret i32 %t.1
; +}
; applied wrap-alias: SPIR-V has no aliases, so the name gets a function of its own.
; ; *** spirv-entry-points on @inner ***
; +define spir_kernel void @inner(ptr addrspace(1) %t.0) {
; +b.0:
; +  call spir_func void @inner.body(ptr addrspace(1) %t.0)
; +  ret void
; +}
; applied wrap-kernel: An entry point cannot be called, so its body moves to a function.
