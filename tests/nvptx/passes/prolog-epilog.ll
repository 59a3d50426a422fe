; RUN: --mtriple=nvptx64 --explain=nvptx-prolog-epilog
; HAS: &__local_depot, 8
; CHECK: --mtriple=nvptx64
; HAS: .local .align 8 .b8 __local_depot[
declare void @fill(ptr, ptr)

define i64 @framed() {
  %bytes = alloca [3 x i8]
  %word = alloca i64
  call void @fill(ptr %bytes, ptr %word)
  %value = load i64, ptr %word
  ret i64 %value
}

define i32 @frameless(i32 %x) {
  ret i32 %x
}

; ---- expected ----
; $ --mtriple=nvptx64 --explain=nvptx-prolog-epilog
; ; *** nvptx-prolog-epilog on @framed ***
;  define i64 @framed() {
; +  fact "frame-size" = 11
; +  fact "frame-align" = 8
;    %stack.0 = local size 3, align 1, offset 8
;    %stack.1 = local size 8, align 8, offset 0
;  bb.0.0:
; -  %5:i64 = MOV_ADDRESS %stack.0, 0, #b64
; +  %5:i64 = MOV_ADDRESS &__local_depot, 8, #b64
;    %0:i64 = CVTA %5, #local, #u64
; -  %4:i64 = MOV_ADDRESS %stack.1, 0, #b64
; +  %4:i64 = MOV_ADDRESS &__local_depot, 0, #b64
;    %1:i64 = CVTA %4, #local, #u64
;    CALL i64 @fill, signature(void (ptr, ptr)), %0, %1
; -  %3:i64 = LD %stack.1, 0, #local, #u64 :: (i64, addrspace(5), align 8)
; +  %3:i64 = LD &__local_depot, 0, #local, #u64 :: (i64, addrspace(5), align 8)
;    RET %3
;  }
; applied depot: The frame's objects take 11 bytes of .local memory, aligned to 8.
