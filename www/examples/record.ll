; Keeps the largest score so far, and
; counts how often it changed. The stores
; cannot become selects.

define i32 @record(ptr %scores, ptr %best, i32 %n) {
entry:
  %limit = call i32 @clamp(i32 %n, ptr %best)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %next ]
  %score.p = getelementptr inbounds i32, ptr %scores, i32 %i
  %score = load i32, ptr %score.p
  %old = load i32, ptr %best
  %better = icmp sgt i32 %score, %old
  br i1 %better, label %keep, label %next

keep:
  store i32 %score, ptr %best
  br label %next

next:
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %limit
  br i1 %more, label %loop, label %done

done:
  ret i32 %i.next
}

define i32 @clamp(i32 %n, ptr %best) {
entry:
  switch i32 %n, label %other [ i32 0, label %none
                                i32 1, label %single ]
none:
  store i32 0, ptr %best
  br label %join

single:
  store i32 0, ptr %best
  br label %join

other:
  %small = call i32 @llvm.umin.i32(i32 %n, i32 100)
  br label %join

join:
  %limit = phi i32 [ 1, %none ], [ 1, %single ], [ %small, %other ]
  %old = load i32, ptr %best
  %bumped = add i32 %old, %limit
  store i32 %bumped, ptr %best
  ret i32 %limit
}

declare i32 @llvm.umin.i32(i32, i32)
