; %sum is reached through a pointer that is itself in a slot, so it takes a second round. %step needs no phi.
; RUN: --mtriple=nvptx64 --run-pass=mem2reg --explain=mem2reg
; HAS: a phi of several, for %sum
; CHECK: run --mtriple=nvptx64 --at=mem2reg --check-passes --entry=f --args=4
; HAS: "value":20},

define i32 @f(i32 %n) {
entry:
  %i = alloca i32, align 4
  %sum = alloca i32, align 4
  %where = alloca ptr, align 8
  %step = alloca i32, align 4
  store i32 %n, ptr %i, align 4
  store i32 0, ptr %sum, align 4
  store ptr %sum, ptr %where, align 8
  br label %loop
loop:
  %count = load i32, ptr %i, align 4
  %twice = shl i32 %count, 1
  store i32 %twice, ptr %step, align 4
  br label %add
add:
  %p = load ptr, ptr %where, align 8
  %old = load i32, ptr %p, align 4
  %by = load i32, ptr %step, align 4
  %new = add i32 %old, %by
  store i32 %new, ptr %p, align 4
  %less = sub i32 %count, 1
  store i32 %less, ptr %i, align 4
  %done = icmp eq i32 %less, 0
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %sum, align 4
  ret i32 %r
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=mem2reg --explain=mem2reg
; ; *** mem2reg on @f ***
;  define i32 @f(i32 %n) {
;  entry:
; -  %i = alloca i32, align 4
; -  %sum = alloca i32, align 4
; -  %where = alloca ptr, align 8
; -  %step = alloca i32, align 4
; -  store i32 %n, ptr %i, align 4
; -  store i32 0, ptr %sum, align 4
; -  store ptr %sum, ptr %where, align 8
;    br label %loop
;  loop:
; -  %count = load i32, ptr %i, align 4
; +  %t.15 = phi i32 [ 0, %entry ], [ %new, %add ]
; +  %t.14 = phi i32 [ %n, %entry ], [ %less, %add ]
; -  %twice = shl i32 %count, 1
; +  %twice = shl i32 %t.14, 1
; -  store i32 %twice, ptr %step, align 4
;    br label %add
;  add:
; -  %p = load ptr, ptr %where, align 8
; -  %old = load i32, ptr %p, align 4
; -  %by = load i32, ptr %step, align 4
; -  %new = add i32 %old, %by
; +  %new = add i32 %t.15, %twice
; -  store i32 %new, ptr %p, align 4
; -  %less = sub i32 %count, 1
; +  %less = sub i32 %t.14, 1
; -  store i32 %less, ptr %i, align 4
;    %done = icmp eq i32 %less, 0
;    br i1 %done, label %exit, label %loop
;  exit:
; -  %r = load i32, ptr %sum, align 4
; -  ret i32 %r
; +  ret i32 %new
;  }
; applied promote-slot: each load takes the value last stored, or a phi of several, for %i, %where, %step
; applied promote-slot: each load takes the value last stored, or a phi of several, for %sum
