; RUN: --mtriple=hexagon
; HAS: error: this module's data layout is big-endian

target datalayout = "E-m:e-i64:64-n32:64"
target triple = "powerpc64-unknown-linux-gnu"

define i32 @f(i32 %x) {
  ret i32 %x
}

; ---- expected ----
; $ --mtriple=hexagon
; error: this module's data layout is big-endian, and every target is little-endian
;  --> big-endian.ll:7:1
;   |
; 7 | define i32 @f(i32 %x) {
;   | ^^^^^^^^^^^^^^^^^^^^^^^
;   |
;   = help: compile the source for a little-endian machine, such as x86-64
; exit status 1
