; Two phis that feed each other. Leaving
; SSA has to order its copies so that
; neither value is lost.

define i32 @fibonacci(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ %n, %entry ], [ %i.next, %loop ]
  %a = phi i32 [ 0, %entry ], [ %b, %loop ]
  %b = phi i32 [ 1, %entry ], [ %sum, %loop ]
  %sum = add i32 %a, %b
  %i.next = sub i32 %i, 1
  %more = icmp sgt i32 %i, 0
  br i1 %more, label %loop, label %done

done:
  ret i32 %a
}
