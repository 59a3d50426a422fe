; A counter that only counts itself goes. The volatile load and the call stay.
; RUN: --mtriple=nvptx64 --run-pass=dce --explain=dce
; HAS: nothing with an effect depends on %i
; HAS: nothing with an effect depends on %plain
; LACKS: depends on %watched
; LACKS: depends on %called

define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %plain = load i32, ptr %p, align 4
  %watched = load volatile i32, ptr %p, align 4
  %called = call i32 @g()
  br label %loop
}

declare i32 @g()

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=dce --explain=dce
; ; *** dce on @f ***
;    br label %loop
;  loop:
; -  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
; -  %next = add i32 %i, 1
; -  %plain = load i32, ptr %p, align 4
;    %watched = load volatile i32, ptr %p, align 4
;    %called = call i32 @g()
; applied dead-code: nothing with an effect depends on %i
; applied dead-code: nothing with an effect depends on %next
; applied dead-code: nothing with an effect depends on %plain
