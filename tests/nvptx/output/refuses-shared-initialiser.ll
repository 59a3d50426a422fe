; RUN: --mtriple=nvptx64
; HAS: error: shared memory cannot have an initialiser
@tile = addrspace(3) global i32 1

; ---- expected ----
; $ --mtriple=nvptx64
; error: shared memory cannot have an initialiser
;  --> refuses-shared-initialiser.ll:3:1
;   |
; 3 | @tile = addrspace(3) global i32 1
;   | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
; exit status 1
