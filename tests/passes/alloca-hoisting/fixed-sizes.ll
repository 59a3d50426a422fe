; RUN: --mtriple=nvptx64 --run-pass=alloca-hoisting --explain=alloca-hoisting
; HAS: %fixed has a fixed size
; HAS: each trip of the loop makes a new %kept
; LACKS: %variable has a fixed size

define void @f(i32 %n, ptr %list) {
entry:
  br label %loop
loop:
  %fixed = alloca i32, align 4
  %variable = alloca i32, i32 %n, align 4
  %kept = alloca i32, align 4
  store i32 1, ptr %fixed, align 4
  store ptr %kept, ptr %list, align 8
  br label %loop
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=alloca-hoisting --explain=alloca-hoisting
; ; *** alloca-hoisting on @f ***
;  define void @f(i32 %n, ptr %list) {
;  entry:
; >  %fixed = alloca i32, align 4
;    br label %loop
;  loop:
; <  %fixed = alloca i32, align 4
;    %variable = alloca i32, i32 %n, align 4
;    %kept = alloca i32, align 4
; applied hoist-alloca: %fixed has a fixed size, so it can have a fixed place in the frame
; declined hoist-alloca: each trip of the loop makes a new %kept, and an earlier one may still be in use
