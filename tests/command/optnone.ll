; Optional passes leave an `optnone` function alone, unless told otherwise, and do not run at -O0 or when disabled.
; RUN: --mtriple=nvptx64 --run-pass=dce --explain=dce
; HAS: on @plain
; LACKS: on @marked
; CHECK: --mtriple=nvptx64 --run-pass=dce --explain=dce --ignore-optnone
; HAS: on @marked
; CHECK: --mtriple=nvptx64 --run-pass=dce --explain=dce --disable-pass=dce
; HAS: dce changed nothing
; CHECK: --mtriple=nvptx64 -O0 --list-passes
; HAS: instruction-select
; LACKS: machine-cse
; CHECK: --mtriple=nvptx64 --run-pass=dce --ignore-optnone --print-changed --filter-print-funcs=marked --filetype=null
; HAS: (dce) on @marked
; LACKS: @plain
; CHECK: --mtriple=nvptx64 --time-passes --filetype=null
; HAS: instruction-select
; HAS: 100.0% (total)

define i32 @plain(i32 %x) {
  %unused = mul i32 %x, %x
  ret i32 %x
}

define i32 @marked(i32 %x) noinline optnone {
  %unused = mul i32 %x, %x
  ret i32 %x
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=dce --explain=dce
; ; *** dce on @plain ***
;  define i32 @plain(i32 %x) {
;  0:
; -  %unused = mul i32 %x, %x
;    ret i32 %x
;  }
; applied dead-code: nothing with an effect depends on %unused
