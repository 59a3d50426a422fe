; A dot product: a counted loop with two
; loads and a multiply-add, which is what a
; DSP is built for.

define i32 @dot(ptr %a, ptr %b, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %a.p = getelementptr inbounds i32, ptr %a, i32 %i
  %b.p = getelementptr inbounds i32, ptr %b, i32 %i
  %x = load i32, ptr %a.p
  %y = load i32, ptr %b.p
  %product = mul nsw i32 %x, %y
  %sum.next = add nsw i32 %sum, %product
  %i.next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done

done:
  %result = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  ret i32 %result
}
