; Two phis that hand one value back and
; forth, so neither is needed.

define i32 @stride(i32 %step, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %same = phi i32 [ %step, %entry ], [ %other, %loop ]
  %other = phi i32 [ %step, %entry ], [ %same, %loop ]
  %i.next = add i32 %i, %same
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %i.next
}
