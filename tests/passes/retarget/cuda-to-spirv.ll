; OpenCL has no generic objects, so each gets a home and a cast. The kernel is marked the old way.
; RUN: --mtriple=spirv64 --run-pass=retarget --explain=retarget
; HAS: define spir_kernel void @k(ptr addrspace(1) %out)
; HAS: @count = addrspace(1) global
; HAS: addrspacecast ptr %slot to ptr addrspace(4)
; CHECK: run --mtriple=spirv64 --at=dce --check-passes --entry=k --args=[0]
; HAS: "buffer":[12]

target triple = "nvptx64-nvidia-cuda"

%pair = type { ptr, i32 }

@count = global i32 7, align 4
@link = global %pair { ptr @count, i32 5 }, align 8

define internal i32 @sum(ptr byval(%pair) align 8 %pair) {
  %first = load ptr, ptr %pair, align 8
  %a = load i32, ptr %first, align 4
  %second = getelementptr %pair, ptr %pair, i32 0, i32 1
  %b = load i32, ptr %second, align 8
  %sum = add i32 %a, %b
  ret i32 %sum
}

define void @k(ptr %out) {
  %slot = alloca i32, align 4
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %sum = call i32 @sum(ptr byval(%pair) align 8 @link)
  store i32 %sum, ptr %slot, align 4
  %v = load i32, ptr %slot, align 4
  %p = getelementptr i32, ptr %out, i32 %id
  store i32 %v, ptr %p, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

!nvvm.annotations = !{!0}
!0 = !{ptr @k, !"kernel", i32 1}

; ---- expected ----
; $ --mtriple=spirv64 --run-pass=retarget --explain=retarget
; ; *** retarget on the globals ***
; -target triple = "nvptx64-nvidia-cuda"
; -%pair = type { ptr, i32 }
; -@count = global i32 7, align 4
; -@link = global %pair { ptr @count, i32 5 }, align 8
; +target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
; +target triple = "spirv64-unknown-unknown"
; +%pair = type { ptr addrspace(4), i32 }
; +@count = addrspace(1) global i32 7, align 4
; +@link = addrspace(1) global %pair { ptr addrspace(4) addrspacecast (ptr addrspace(1) @count to ptr addrspace(4)), i32 5 }, align 8
;  declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
;  !nvvm.annotations = !{!0}
; applied set-target: the triple becomes spirv64-unknown-unknown
; applied renumber-spaces: address space 0 becomes 4, the target's generic memory
; applied renumber-spaces: address space 4 becomes 1, the target's global memory
; applied renumber-spaces: address space 5 becomes 0, the target's private memory
; applied renumber-spaces: address space 101 becomes 4, the target's generic memory
; applied cast-to-generic: @count moves to global memory, and its uses are cast
; applied cast-to-generic: @link moves to global memory, and its uses are cast
; applied set-target: the data layout becomes the target's
; ; *** retarget on @sum ***
;  define internal i32 @sum(ptr byval(%pair) align 8 %pair) {
;  0:
; +  %t.6 = addrspacecast ptr %pair to ptr addrspace(4)
; -  %first = load ptr, ptr %pair, align 8
; +  %first = load ptr addrspace(4), ptr addrspace(4) %t.6, align 8
; -  %a = load i32, ptr %first, align 4
; +  %a = load i32, ptr addrspace(4) %first, align 4
; -  %second = getelementptr %pair, ptr %pair, i32 0, i32 1
; +  %second = getelementptr %pair, ptr addrspace(4) %t.6, i32 0, i32 1
; -  %b = load i32, ptr %second, align 8
; +  %b = load i32, ptr addrspace(4) %second, align 8
;    %sum = add i32 %a, %b
;    ret i32 %sum
; applied renumber-spaces: pointers get the target's address-space numbers, and a cast that changes none goes
; applied cast-to-generic: %pair is a ptr on this target, and its users expect a generic pointer
; ; *** retarget on @k ***
; -define void @k(ptr %out) {
; +define spir_kernel void @k(ptr addrspace(1) %out) {
;  0:
; +  %t.8 = alloca %pair, align 8
; +  %t.6 = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
;    %slot = alloca i32, align 4
; +  %t.7 = addrspacecast ptr %slot to ptr addrspace(4)
; -  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
; +  %id = call i32 @stairwell.local.id.i32(i32 0)
; +  call void @llvm.memcpy.p0.p4.i32(ptr align 8 %t.8, ptr addrspace(4) align 8 addrspacecast (ptr addrspace(1) @link to ptr addrspace(4)), i32 16, i1 false)
; -  %sum = call i32 @sum(ptr byval(%pair) align 8 @link)
; +  %sum = call i32 @sum(ptr byval(%pair) align 8 %t.8)
; -  store i32 %sum, ptr %slot, align 4
; +  store i32 %sum, ptr addrspace(4) %t.7, align 4
; -  %v = load i32, ptr %slot, align 4
; +  %v = load i32, ptr addrspace(4) %t.7, align 4
; -  %p = getelementptr i32, ptr %out, i32 %id
; +  %p = getelementptr i32, ptr addrspace(4) %t.6, i32 %id
; -  store i32 %v, ptr %p, align 4
; +  store i32 %v, ptr addrspace(4) %p, align 4
;    ret void
;  }
; applied mark-kernel: @k is a kernel, which on this target is spir_kernel
; applied renumber-spaces: pointers get the target's address-space numbers, and a cast that changes none goes
; applied cast-to-generic: %out is a ptr addrspace(1) on this target, and its users expect a generic pointer
; applied cast-to-generic: %slot is a ptr on this target, and its users expect a generic pointer
; applied cast-to-generic: the callee now takes a ptr
; applied built-in: @llvm.nvvm.read.ptx.sreg.tid.x is written with operations that all targets share
