; RUN: --mtriple=nvptx64 --run-pass=mem2reg --explain=mem2reg
; HAS: %passed stays in memory: its address is used for more than loads and stores
; HAS: %indexed stays in memory: an offset or a size is not a constant
; HAS: %watched stays in memory: an access is volatile or atomic

define void @f(i32 %i) {
  %passed = alloca i32, align 4
  %indexed = alloca [4 x i32], align 4
  %watched = alloca i32, align 4
  call void @g(ptr %passed)
  %p = getelementptr i32, ptr %indexed, i32 %i
  store i32 1, ptr %p, align 4
  store volatile i32 1, ptr %watched, align 4
  ret void
}

declare void @g(ptr)

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=mem2reg --explain=mem2reg
; ; *** mem2reg on @f ***
; declined promote-slot: %passed stays in memory: its address is used for more than loads and stores
; declined promote-slot: %indexed stays in memory: an offset or a size is not a constant
; declined promote-slot: %watched stays in memory: an access is volatile or atomic
