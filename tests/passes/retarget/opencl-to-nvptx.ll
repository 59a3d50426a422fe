; Constant memory changes its number, a private pointer is a generic one, and built-ins become shared operations.
; RUN: --mtriple=nvptx64 --run-pass=retarget --explain=retarget
; HAS: define ptx_kernel void @k(ptr addrspace(4) %table
; HAS: @stairwell.local.id
; HAS: atomicrmw umax
; HAS: @llvm.smax
; LACKS: + %generic = addrspacecast

target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(2) %table, ptr addrspace(1) %out) {
  %slot = alloca i32, align 4
  %generic = addrspacecast ptr %slot to ptr addrspace(4)
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %p = getelementptr i32, ptr addrspace(2) %table, i64 %id
  %v = load i32, ptr addrspace(2) %p
  store i32 %v, ptr addrspace(4) %generic, align 4
  call spir_func void @_Z7barrierj(i32 1)
  %m = call spir_func i32 @_Z3maxii(i32 %v, i32 0)
  %old = call spir_func i32 @_Z10atomic_maxPU3AS1Vjj(ptr addrspace(1) %out, i32 %m)
  ret void
}

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)
declare spir_func i32 @_Z3maxii(i32, i32)
declare spir_func i32 @_Z10atomic_maxPU3AS1Vjj(ptr addrspace(1), i32)

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=retarget --explain=retarget
; ; *** retarget on the globals ***
; -target triple = "spir64-unknown-unknown"
; -declare spir_func i64 @_Z12get_local_idj(i32)
; -declare spir_func void @_Z7barrierj(i32)
; -declare spir_func i32 @_Z3maxii(i32, i32)
; -declare spir_func i32 @_Z10atomic_maxPU3AS1Vjj(ptr addrspace(1), i32)
; +target datalayout = "e-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
; +target triple = "nvptx64-nvidia-cuda"
; +declare i64 @_Z12get_local_idj(i32)
; +declare void @_Z7barrierj(i32)
; +declare i32 @_Z3maxii(i32, i32)
; +declare i32 @_Z10atomic_maxPU3AS1Vjj(ptr addrspace(1), i32)
; applied set-target: the triple becomes nvptx64-nvidia-cuda
; applied renumber-spaces: address space 2 becomes 4, the target's constant memory
; applied renumber-spaces: address space 4 becomes 0, the target's generic memory
; applied set-target: the data layout becomes the target's
; ; *** retarget on @k ***
; -define spir_kernel void @k(ptr addrspace(2) %table, ptr addrspace(1) %out) {
; +define ptx_kernel void @k(ptr addrspace(4) %table, ptr addrspace(1) %out) {
;  0:
;    %slot = alloca i32, align 4
; -  %generic = addrspacecast ptr %slot to ptr addrspace(4)
; -  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
; +  %id = call i64 @stairwell.local.id.i64(i32 0)
; -  %p = getelementptr i32, ptr addrspace(2) %table, i64 %id
; +  %p = getelementptr i32, ptr addrspace(4) %table, i64 %id
; -  %v = load i32, ptr addrspace(2) %p
; +  %v = load i32, ptr addrspace(4) %p, align 4
; -  store i32 %v, ptr addrspace(4) %generic, align 4
; +  store i32 %v, ptr %slot, align 4
; -  call spir_func void @_Z7barrierj(i32 1)
; +  call void @stairwell.barrier(i32 1)
; -  %m = call spir_func i32 @_Z3maxii(i32 %v, i32 0)
; +  %m = call i32 @llvm.smax.i32(i32 %v, i32 0)
; -  %old = call spir_func i32 @_Z10atomic_maxPU3AS1Vjj(ptr addrspace(1) %out, i32 %m)
; +  %old = atomicrmw umax ptr addrspace(1) %out, i32 %m syncscope("device") monotonic, align 4
;    ret void
;  }
; applied mark-kernel: @k is a kernel, which on this target is ptx_kernel
; applied renumber-spaces: pointers get the target's address-space numbers, and a cast that changes none goes
; applied built-in: @_Z12get_local_idj is written with operations that all targets share
; applied state-alignment: no alignment is given, so its type's applies: 4
; applied built-in: @_Z7barrierj is written with operations that all targets share
; applied built-in: @_Z3maxii is written with operations that all targets share
; applied built-in: @_Z10atomic_maxPU3AS1Vjj is written with operations that all targets share
