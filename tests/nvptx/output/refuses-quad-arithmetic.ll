; RUN: --mtriple=nvptx64
; HAS: error: nvptx64 does not support `fadd` on fp128
define fp128 @add(fp128 %a, fp128 %b) {
  %sum = fadd fp128 %a, %b
  ret fp128 %sum
}

; ---- expected ----
; $ --mtriple=nvptx64
; error: nvptx64 does not support `fadd` on fp128
;  --> refuses-quad-arithmetic.ll:4:3
;   |
; 4 |   %sum = fadd fp128 %a, %b
;   |   ^^^^^^^^^^^^^^^^^^^^^^^^
; exit status 1
