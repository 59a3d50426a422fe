; Listing the pieces of this struct would take gigabytes.
; RUN: --mtriple=nvptx64
; HAS: error: a `byval` argument of more than 65536 bytes cannot be passed

declare void @callee(ptr byval([1000000000 x i8]))

define void @caller(ptr %struct) {
  call void @callee(ptr byval([1000000000 x i8]) %struct)
  ret void
}

; ---- expected ----
; $ --mtriple=nvptx64
; error: a `byval` argument of more than 65536 bytes cannot be passed
;  --> huge-byval.ll:8:3
;   |
; 8 |   call void @callee(ptr byval([1000000000 x i8]) %struct)
;   |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
;   |
;   = help: pass a pointer to it
; exit status 1
