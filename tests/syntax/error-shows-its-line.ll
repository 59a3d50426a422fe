; An error has its line, its column, the source and a caret.
; RUN: --mtriple=hexagon
; HAS: error: `%x` has type `float`, but is used as `i32`
define i32 @f(float %x) {
  %sum = add i32 1, %x
  ret i32 %sum
}

; ---- expected ----
; $ --mtriple=hexagon
; error: `%x` has type `float`, but is used as `i32`
;  --> error-shows-its-line.ll:5:21
;   |
; 5 |   %sum = add i32 1, %x
;   |                     ^^
; exit status 1
