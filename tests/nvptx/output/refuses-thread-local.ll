; RUN: --mtriple=nvptx64
; HAS: error: PTX has no thread-local variables
@mine = thread_local global i32 0

; ---- expected ----
; $ --mtriple=nvptx64
; error: PTX has no thread-local variables
;  --> refuses-thread-local.ll:3:1
;   |
; 3 | @mine = thread_local global i32 0
;   | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
; exit status 1
