; On x86-64 the list is a struct that starts with an offset. On Hexagon it is not.
; RUN: --mtriple=hexagon
; HAS: error: this function reads its variadic arguments in the way of the machine

target triple = "x86_64-unknown-linux-gnu"

define i32 @first(i32 %count, ...) {
  %list = alloca { i32, i32, ptr, ptr }, align 16
  call void @llvm.va_start.p0(ptr %list)
  %offset = load i32, ptr %list, align 16
  ret i32 %offset
}

; ---- expected ----
; $ --mtriple=hexagon
; error: this function reads its variadic arguments in the way of the machine that the IR was made for
;  --> foreign-va-list.ll:9:3
;   |
; 9 |   call void @llvm.va_start.p0(ptr %list)
;   |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
;   |
;   = help: compile the source for the chosen target
; exit status 1
