; CHECK: --mtriple=nvptx64 --mcpu=sm_52
; HAS: shfl.down.b32
; TOOL: ptxas -arch=sm_52 -c %s -o %t
; RUN: --mtriple=nvptx64 --mcpu=sm_75
; HAS: error: `llvm.nvvm.shfl.down.i32` assumes that a warp runs in step
define i32 @next(i32 %x) {
  %y = call i32 @llvm.nvvm.shfl.down.i32(i32 %x, i32 1, i32 31)
  ret i32 %y
}

; ---- expected ----
; $ --mtriple=nvptx64 --mcpu=sm_75
; error: `llvm.nvvm.shfl.down.i32` assumes that a warp runs in step, which from sm_70 on it does not
;  --> old-shuffle.ll:7:3
;   |
; 7 |   %y = call i32 @llvm.nvvm.shfl.down.i32(i32 %x, i32 1, i32 31)
;   |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
;   |
;   = help: use the `sync` form, which names the lanes that take part
; exit status 1
