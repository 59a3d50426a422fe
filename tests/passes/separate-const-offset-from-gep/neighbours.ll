; RUN: --mtriple=nvptx64 --run-pass=separate-const-offset-from-gep --explain=separate-const-offset-from-gep
; HAS: %right is 4 bytes from
; HAS: the -1 in %before.wide becomes an offset of -4 bytes
; HAS: %wraps may wrap before it is extended
; CHECK: run --mtriple=nvptx64 --at=separate-const-offset-from-gep --check-passes --entry=f --args=[1,20,300,4000],1
; HAS: "value":4301},

define i32 @f(ptr %a, i32 %i) {
  %before = add nsw i32 %i, -1
  %before.wide = sext i32 %before to i64
  %left = getelementptr i32, ptr %a, i64 %before.wide
  %x = load i32, ptr %left, align 4
  %after = add nsw i32 %i, 1
  %right = getelementptr i32, ptr %a, i32 %after
  %y = load i32, ptr %right, align 4
  %wraps = add i32 %i, 2
  %far = getelementptr i32, ptr %a, i32 %wraps
  %z = load i32, ptr %far, align 4
  %xy = add i32 %x, %y
  %sum = add i32 %xy, %z
  ret i32 %sum
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=separate-const-offset-from-gep --explain=separate-const-offset-from-gep
; ; *** separate-const-offset-from-gep on @f ***
;  define i32 @f(ptr %a, i32 %i) {
;  0:
; -  %before = add nsw i32 %i, -1
; -  %before.wide = sext i32 %before to i64
; +  %t.14 = sext i32 %i to i64
; +  %t.15 = getelementptr i32, ptr %a, i64 %t.14
; -  %left = getelementptr i32, ptr %a, i64 %before.wide
; +  %left = getelementptr i8, ptr %t.15, i64 -4
;    %x = load i32, ptr %left, align 4
; -  %after = add nsw i32 %i, 1
; -  %right = getelementptr i32, ptr %a, i32 %after
; +  %t.16 = getelementptr i8, ptr %t.15, i32 4
; -  %y = load i32, ptr %right, align 4
; +  %y = load i32, ptr %t.16, align 4
;    %wraps = add i32 %i, 2
;    %far = getelementptr i32, ptr %a, i32 %wraps
; applied split-offset: the -1 in %before.wide becomes an offset of -4 bytes, which the access adds for free
; applied share-base: %right is 4 bytes from %t.15
; declined split-offset: %wraps may wrap before it is extended, so its constant stays in the index
