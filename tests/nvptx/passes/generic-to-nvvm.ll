; RUN: --mtriple=nvptx64 --run-pass=generic-to-nvvm --explain=generic-to-nvvm
; HAS: addrspacecast ptr addrspace(1) @count to ptr
; CHECK: --mtriple=nvptx64
; HAS: pointer = generic(count)
; HAS: .const .align 4 .u32 limit = 9
@count = global i32 0
@pointer = global ptr @count
@limit = addrspace(4) constant i32 9

define i32 @read() {
  %count = load i32, ptr @count
  ret i32 %count
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=generic-to-nvvm --explain=generic-to-nvvm
; ; *** generic-to-nvvm on the globals ***
;  target datalayout = "e-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
;  target triple = "nvptx64-nvidia-cuda"
; -@count = global i32 0
; -@pointer = global ptr @count
; +@count = addrspace(1) global i32 0
; +@pointer = addrspace(1) global ptr addrspacecast (ptr addrspace(1) @count to ptr)
;  @limit = addrspace(4) constant i32 9
; applied move-to-global: A variable needs a real state space, so it moves to global memory.
; applied move-to-global: A variable needs a real state space, so it moves to global memory.
; ; *** generic-to-nvvm on @read ***
;  define i32 @read() {
;  0:
; +  %t.1 = addrspacecast ptr addrspace(1) @count to ptr
; -  %count = load i32, ptr @count, align 4
; +  %count = load i32, ptr %t.1, align 4
;    ret i32 %count
;  }
; applied cast-use: The variable has moved to global memory, and this use expects a generic pointer.
