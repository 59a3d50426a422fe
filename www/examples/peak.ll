; Load, square, compare: each waits for
; the last, unless three rounds of the
; loop are under way at once.

define i32 @peak(ptr %p, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %best = phi i32 [ 0, %entry ], [ %best.next, %loop ]
  %from = getelementptr inbounds i32, ptr %p, i32 %i
  %x = load i32, ptr %from, align 4
  %square = mul i32 %x, %x
  %best.next = call i32 @llvm.smax.i32(i32 %best, i32 %square)
  %i.next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %best.next
}

declare i32 @llvm.smax.i32(i32, i32)
