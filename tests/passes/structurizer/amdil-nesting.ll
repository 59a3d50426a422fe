; A cycle with two entries and a barrier in it, and a loop with two exits. Nothing is copied, and no return is nested.
; CHECK: --mtriple=amdil --explain=structurizer
; HAS: single-entry
; HAS: guard-block
; HAS: single-return
; CHECK: --mtriple=amdil
; HAS: whileloop
; HAS: endif ret_dyn ret endfunc
; CHECK: run --mtriple=amdil --entry=f --args=7 --check-passes
; HAS: 1021
; CHECK: run --mtriple=amdil --entry=f --args=8 -O0 --check-passes
; HAS: 2021

declare void @_Z7barrierj(i32)

define i32 @f(i32 %x) {
entry:
  %odd = trunc i32 %x to i1
  br i1 %odd, label %triple, label %step
triple:
  %a = phi i32 [ %x, %entry ], [ %next, %step ]
  call void @_Z7barrierj(i32 1)
  %more = mul i32 %a, 3
  %is_big = icmp eq i32 %more, 21
  br i1 %is_big, label %first, label %step
step:
  %b = phi i32 [ %x, %entry ], [ %more, %triple ]
  %next = add i32 %b, 13
  %is_done = icmp ugt i32 %next, 20
  br i1 %is_done, label %second, label %triple
first:
  %r = add i32 %more, 1000
  ret i32 %r
second:
  %s = add i32 %next, 2000
  ret i32 %s
}
