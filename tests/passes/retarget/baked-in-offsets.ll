; The byte offset 8 is that of the second field only while a pointer takes 8 bytes, so it keeps that room.
; RUN: --mtriple=hexagon --run-pass=retarget --explain=retarget
; HAS: warning: this IR was made for 64-bit pointers and the target has 32-bit ones
; HAS: p:32:64
; CHECK: run --mtriple=hexagon --at=dce --check-passes --entry=f --args=42
; HAS: "value":42},

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%node = type { ptr, i32 }

@node = global %node { ptr null, i32 40 }, align 8

define i32 @f(i32 %x) {
  %old = load i32, ptr getelementptr (i8, ptr @node, i64 8), align 8
  %sum = add i32 %old, 2
  ret i32 %sum
}

; ---- expected ----
; $ --mtriple=hexagon --run-pass=retarget --explain=retarget
; ; *** retarget on the globals ***
; -target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
; -target triple = "x86_64-unknown-linux-gnu"
; +target datalayout = "e-m:e-a:0-n16:32-p:32:64-i64:64-i128:128-f80:128"
; +target triple = "hexagon-unknown-linux-musl"
;  %node = type { ptr, i32 }
;  @node = global %node { ptr null, i32 40 }, align 8
; applied set-target: the triple becomes hexagon-unknown-linux-musl
; applied set-target: the data layout becomes the target's
; applied set-target: the module keeps its own sizes and alignments, because the target's would move its data
; warning: this IR was made for 64-bit pointers and the target has 32-bit ones; sizes and offsets that depend on that are baked into it, and may be wrong here
;   --> baked-in-offsets.ll:15:1
;    |
; 15 | define i32 @f(i32 %x) {
;    | ^^^^^^^^^^^^^^^^^^^^^^^
;    |
;    = help: compile the source for the chosen target, or for one with the same data layout
