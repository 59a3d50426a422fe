; RUN: --mtriple=nvptx64 --explain=nvptx-order-globals
; HAS: applied break-cycle
; CHECK: --mtriple=nvptx64
; HAS: .extern .global .align 8 .u64 ring_$_
; TOOL: ptxas -arch=sm_75 -c %s -o %t
@first = addrspace(1) global { i32, ptr } { i32 1, ptr addrspacecast (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @second, i64 4) to ptr) }
@second = addrspace(1) global [2 x i32] [i32 2, i32 3]
@ring = internal addrspace(1) global ptr addrspace(1) @back
@back = internal addrspace(1) global ptr addrspace(1) @ring
@self = addrspace(1) global ptr addrspace(1) @self

; ---- expected ----
; $ --mtriple=nvptx64 --explain=nvptx-order-globals
; ; *** nvptx-order-globals on the globals ***
;  target datalayout = "e-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
;  target triple = "nvptx64-nvidia-cuda"
; >@second = addrspace(1) global [2 x i32] [i32 2, i32 3]
;  @first = addrspace(1) global { i32, ptr } { i32 1, ptr addrspacecast (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @second, i64 4) to ptr) }
; <@second = addrspace(1) global [2 x i32] [i32 2, i32 3]
; -@ring = internal addrspace(1) global ptr addrspace(1) @back
; -@back = internal addrspace(1) global ptr addrspace(1) @ring
; -@self = addrspace(1) global ptr addrspace(1) @self
; +@back = internal addrspace(1) global ptr addrspace(1) @ring_$_cc07d7d4
; +@ring_$_cc07d7d4 = addrspace(1) global ptr addrspace(1) @back "nvptx-forward-declared"="true"
; +@self = addrspace(1) global ptr addrspace(1) @self "nvptx-forward-declared"="true"
; applied define-before-use: The initialiser of @first names it, so it must come first.
; applied define-before-use: The initialiser of @ring names it, so it must come first.
; applied break-cycle: Initialisers name each other in a cycle, so one variable is declared first.
; applied break-cycle: Initialisers name each other in a cycle, so one variable is declared first.
