; The byte counter wraps, so its address does not move evenly. The other address is computed on only some trips.
; RUN: --mtriple=nvptx64 --run-pass=loop-reduce --explain=loop-reduce
; HAS: only some trips compute %rare
; LACKS: moves by

define void @f(ptr %ring, ptr %log, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %head = phi i8 [ 0, %entry ], [ %head.next, %latch ]
  %wide = zext i8 %head to i64
  %slot = getelementptr i32, ptr %ring, i64 %wide
  %v = load i32, ptr %slot, align 4
  %odd = icmp slt i32 %v, 0
  br i1 %odd, label %record, label %latch
record:
  %rare = getelementptr i32, ptr %log, i64 %i
  store i32 %v, ptr %rare, align 4
  br label %latch
latch:
  %head.next = add i8 %head, 1
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=loop-reduce --explain=loop-reduce
; ; *** loop-reduce on @f ***
; declined running-pointer: only some trips compute %rare, and all would have to step it
