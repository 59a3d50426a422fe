; The i64 skips to the next multiple of 8. Hexagon has a convention of its own.
; RUN: --mtriple=nvptx64 --run-pass=expand-variadics --explain=expand-variadics
; HAS: the extra arguments take 16 bytes
; CHECK: run --mtriple=nvptx64 --at=dce --check-passes --entry=f --args=5,30
; HAS: "value":"35"},
; CHECK: --mtriple=hexagon --stop-after=expand-variadics
; HAS: va_arg

define internal i64 @sum(i32 %count, ...) {
  %list = alloca ptr, align 8
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, i64
  call void @llvm.va_end.p0(ptr %list)
  %wide = sext i32 %a to i64
  %sum = add i64 %wide, %b
  ret i64 %sum
}

define i64 @f(i32 %a, i64 %b) {
  %r = call i64 (i32, ...) @sum(i32 2, i32 %a, i64 %b)
  ret i64 %r
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=expand-variadics --explain=expand-variadics
; ; *** expand-variadics on @sum ***
; -define internal i64 @sum(i32 %count, ...) {
; +define internal i64 @sum(i32 %count, ptr %t.6) {
;  0:
;    %list = alloca ptr, align 8
; -  call void @llvm.va_start.p0(ptr %list)
; +  store ptr %t.6, ptr %list, align 8
; -  %a = va_arg ptr %list, i32
; +  %t.7 = load ptr, ptr %list, align 8
; +  %t.8 = ptrtoint ptr %t.7 to i32
; +  %t.9 = sub i32 0, %t.8
; +  %t.10 = and i32 %t.9, 3
; +  %t.11 = getelementptr i8, ptr %t.7, i32 %t.10
; +  %t.12 = getelementptr i8, ptr %t.11, i32 4
; +  store ptr %t.12, ptr %list, align 8
; +  %t.13 = load i32, ptr %t.11, align 4
; -  %b = va_arg ptr %list, i64
; +  %t.14 = load ptr, ptr %list, align 8
; +  %t.15 = ptrtoint ptr %t.14 to i32
; +  %t.16 = sub i32 0, %t.15
; +  %t.17 = and i32 %t.16, 7
; +  %t.18 = getelementptr i8, ptr %t.14, i32 %t.17
; +  %t.19 = getelementptr i8, ptr %t.18, i32 8
; +  store ptr %t.19, ptr %list, align 8
; +  %t.20 = load i64, ptr %t.18, align 8
; -  call void @llvm.va_end.p0(ptr %list)
; -  %wide = sext i32 %a to i64
; +  %wide = sext i32 %t.13 to i64
; -  %sum = add i64 %wide, %b
; +  %sum = add i64 %wide, %t.20
;    ret i64 %sum
;  }
; applied variadic-buffer: @sum takes a pointer to its extra arguments
; applied variadic-buffer: %t.6 points to the extra arguments
; applied variadic-buffer: the list leads into the caller's buffer
; applied variadic-buffer: the list leads into the caller's buffer
; applied variadic-buffer: the list leads into the caller's buffer
; applied variadic-buffer: the list leads into the caller's buffer
; ; *** expand-variadics on @f ***
;  define i64 @f(i32 %a, i64 %b) {
;  0:
; +  %t.3 = alloca i8, i32 16, align 8
; +  store i32 %a, ptr %t.3, align 8
; +  %t.4 = getelementptr i8, ptr %t.3, i32 8
; +  store i64 %b, ptr %t.4, align 8
; -  %r = call i64 (i32, ...) @sum(i32 2, i32 %a, i64 %b)
; +  %r = call i64 @sum(i32 2, ptr %t.3)
;    ret i64 %r
;  }
; applied variadic-buffer: the extra arguments take 16 bytes of a buffer on the stack
